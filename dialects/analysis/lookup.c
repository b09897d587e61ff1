#include "dialects/analysis/lookup.h"

#include "dialects/builtin/func.h"
#include "dialects/tf_executor/executor.h"
#include "ir/naming.h"
#include "ir/support/suggest.h"
#include "ir/symbols.h"
#include "ir/text/print.h"

typedef struct Search {
    Module *module;
    Str name;
    Suggestion suggestion;
    Buf printed;
    NodeRef found;
    const Op *also_in; /* another function that has the name */
    Table *wanted;     /* in place of `name`: pairs of many, each with a NodeRef to fill */
    size_t filled;
    bool wants_values; /* one of the wanted names begins with % */
} Search;

Op *main_function(const Module *module) {
    Op *first = NULL;
    for (Op *op = module->root; op; op = op_has(op, TRAIT_SYMBOL_TABLE)
                                             ? op_walk(op, module->root)
                                             : op_walk_past(op, module->root)) {
        if (!is_function(op) || !op_body(op))
            continue;
        if (str_is(op_symbol(op), "main") && symbol_is_public(op))
            return op;
        if (!first || (!symbol_is_public(first) && symbol_is_public(op)))
            first = op;
    }
    return first;
}

NodeRef node_of_value(Value *value) {
    if (value->definer == FROM_BLOCK)
        return (NodeRef){value_owner(value), value};
    Op *op = value_op(value);
    if (!op || !op_is_live(op))
        return (NodeRef){0};
    Op *outer = op_outer(op);
    return (NodeRef){outer,
                     value->index < outer->result_count ? &outer->results[value->index] : NULL};
}

/* Tells the search of a node that goes by a name, and returns whether the search is over. */
static bool offer(Search *search, Str name, NodeRef node) {
    if (!search->wanted)
        return str_eq(name, search->name);
    NodeRef *place = map_value(search->wanted, name);
    if (!place || place->op || !node.op)
        return false;
    *place = node;
    return ++search->filled == search->wanted->count;
}

static bool offer_node_name(Search *search, Str name, NodeRef node) {
    if (offer(search, name, node))
        return true;
    if (!search->wanted)
        suggestion_consider(&search->suggestion, name);
    return false;
}

static bool seeks_values(const Search *search) {
    return search->wanted ? search->wants_values : search->name.ptr[0] == '%';
}

static bool seeks_nodes(const Search *search) {
    return search->wanted || search->name.ptr[0] != '%';
}

/* `%0` also means `%0#0`. */
static bool value_matches(Search *search, Value *value) {
    if (!seeks_values(search))
        return false;
    search->printed.len = 0;
    print_value_to(&search->printed, search->module, value);
    Str rest = buf_str(&search->printed);
    NodeRef node = node_of_value(value);
    return offer(search, rest, node) || offer(search, str_cut(&rest, '#'), node);
}

static bool argument_matches(Search *search, Value *argument) {
    if (!seeks_nodes(search))
        return false;
    Str name = argument_name(argument);
    NodeRef node = node_of_value(argument);
    return offer_node_name(search, name, node) || offer(search, str_cut(&name, ':'), node);
}

static Value *matching_value(Search *search, const Op *op) {
    each_region (region, op)
        each_block (block, region)
            for (Value *arg = block->head->args;
                 arg && arg < block->head->args + block->head->arg_count; arg++)
                if (value_matches(search, arg) || argument_matches(search, arg))
                    return arg;
    each_result (value, op)
        if (value_matches(search, value))
            return value;
    return NULL;
}

/* A merged island has the location of one of its ops, and the name belongs to that op. */
static Op *bearer_of(Op *op, Str name) {
    if (executor_op(op) == EXEC_ISLAND && !op_wrapped(op))
        each_nested (inner, op)
            if (!op_has(inner, TRAIT_TERMINATOR) && str_eq(op_node_name(inner), name))
                return op_outer(inner);
    return op;
}

static NodeRef match(Search *search, Op *op) {
    uint32_t id = 0;
    if (str_starts(search->name, STR("#")) && str_to_count(str_skip(search->name, 1), &id))
        return node_of_op(op->id == id ? op_outer(op) : NULL);
    Value *value = matching_value(search, op);
    if (value)
        return node_of_value(value);
    if (!seeks_nodes(search) || op_has(op, TRAIT_TERMINATOR) || op_outer(op) != op ||
        (executor_op(op) == EXEC_SINK && next_iteration_partner(op)))
        return (NodeRef){0};
    Str name = op_node_name(op);
    NodeRef node = node_of_op(bearer_of(op, name));
    return offer_node_name(search, name, node) ? node : (NodeRef){0};
}

static bool search_in(Search *search, Op *root) {
    for (Op *op = root; op; op = op_walk(op, root)) {
        NodeRef found = match(search, op);
        if (!found.op)
            continue;
        if (!search->found.op)
            search->found = found;
        else if (op_function(found.op) != op_function(search->found.op))
            search->also_in = op_function(found.op);
        if (root->block || search->also_in)
            break;
    }
    return search->found.op != NULL;
}

static Op *function_named(Module *module, Str name, Buf *error) {
    Suggestion suggestion = {.typed = name};
    for (Op *op = module->root; op;
         op = (is_function(op) ? op_walk_past : op_walk)(op, module->root)) {
        if (!op_has(op_parent(op), TRAIT_SYMBOL_TABLE))
            continue;
        if (str_eq(op_symbol(op), name))
            return op;
        suggestion_consider(&suggestion, op_symbol(op));
    }
    fail(error, "there is no function called %.*s", STR_ARG(name));
    suggestion_offer(&suggestion, error);
    return NULL;
}

static bool find_by_name(Search *search, Op *function, const NodeRef *cursor, Buf *error) {
    Op *near = cursor && cursor->op ? op_function(cursor->op) : NULL,
       *main = main_function(search->module);
    if (function ? search_in(search, function)
                 : (near && search_in(search, near)) ||
                       (main && main != near && search_in(search, main)) ||
                       search_in(search, search->module->root))
        return !search->also_in ||
               fail(error, "%.*s is in several functions; say which, as in %.*s@%.*s",
                    STR_ARG(search->name), STR_ARG(search->name),
                    STR_ARG(op_symbol(search->also_in)));
    fail(error, "there is no node called %.*s", STR_ARG(search->name));
    return suggestion_offer(&search->suggestion, error);
}

bool take_output_index(Str *name, uint32_t *index) {
    const char *colon = name->len ? memrchr(name->ptr, ':', name->len) : NULL;
    if (!colon || colon == name->ptr ||
        !str_to_count(str_between(colon + 1, str_end(*name)), index))
        return false;
    *name = str_between(name->ptr, colon);
    return true;
}

uint32_t node_output_count(NodeRef node) {
    return node_is_argument(node) ? 1 : node.op->result_count - (control_result(node.op) != NULL);
}

static bool pick_result(NodeRef *node, Str text, bool is_control, const uint32_t *index,
                        Buf *error) {
    bool is_argument = node_is_argument(*node);
    if (is_control) {
        if (!is_argument && enclosing_node(node->op))
            node->op = enclosing_node(node->op);
        node->value = is_argument ? NULL : control_result(node->op);
        return node->value || fail(error, "%.*s has no control result", STR_ARG(text));
    }
    if (!index || (is_argument && *index == 0))
        return true;
    uint32_t outputs = node_output_count(*node);
    if (*index >= outputs)
        return fail(error, "%.*s has %u output%s, numbered from 0", STR_ARG(text), outputs,
                    plural(outputs));
    node->value = &node->op->results[*index];
    return true;
}

bool node_lookup(Module *module, const NodeRef *cursor, Str text, NodeRef *found, Buf *error) {
    bool is_control = str_starts(text, STR("^"));
    Str function_name = str_skip(text, is_control), name = str_cut(&function_name, '@');
    uint32_t index = 0;
    bool indexed = take_output_index(&name, &index) || take_output_index(&function_name, &index);
    Op *function = function_name.len ? function_named(module, function_name, error) : NULL;
    if (function_name.len && !function)
        return false;
    if (!name.len || str_is(name, ".")) {
        *found = name.len && cursor ? *cursor : node_of_op(name.len ? NULL : function);
        if (!found->op)
            return fail(error, name.len ? "the cursor is on no node" : "a node's name is missing");
        return pick_result(found, name, is_control, indexed ? &index : NULL, error);
    }
    Search search = {.module = module, .name = name, .suggestion.typed = name};
    bool ok = find_by_name(&search, function, cursor, error);
    *found = search.found;
    buf_free(&search.printed);
    return ok && pick_result(found, name, is_control, indexed ? &index : NULL, error);
}

void nodes_lookup_in(Op *function, const Str *names, size_t count, NodeRef *found) {
    Table wanted = {0};
    Arena arena = {0};
    Search search = {op_module(function), .wanted = &wanted};
    uint32_t index = 0;
    for (size_t i = 0; i < count; i++) {
        Str name = names[i];
        search.wants_values |= str_starts(name, STR("%"));
        take_output_index(&name, &index);
        map_pair(&wanted, &arena, name)->value = arena_new(&arena, NodeRef);
    }
    if (count)
        search_in(&search, function);
    Buf ignored = {0};
    for (size_t i = 0; i < count; i++, ignored.len = 0) {
        Str name = names[i];
        bool indexed = take_output_index(&name, &index);
        found[i] = *(NodeRef *)map_value(&wanted, name);
        if (!name.len || !found[i].op ||
            !pick_result(&found[i], name, false, indexed ? &index : NULL, &ignored))
            found[i] = (NodeRef){0};
    }
    buf_free(&ignored);
    buf_free(&search.printed);
    table_free(&wanted);
    arena_free(&arena);
}
