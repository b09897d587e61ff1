/* What a graph takes and gives. */
#include "rewrite/edits/edits.h"

#include "dialects/analysis/node_names.h"
#include "dialects/analysis/shapes/inference.h"
#include "dialects/builtin/func.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/entry.h"
#include "ir/name_index.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "rewrite/passes/passes.h"

bool refuse(Buf *error, NodeRef node, const char *format, ...) {
    if (node_is_argument(node))
        value_label(error, op_module(node.op), node.value);
    else
        op_label(error, node.op);
    buf_char(error, ' ');
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(error, format, arguments);
    va_end(arguments);
    return false;
}

/* The function whose graph has all of these as its nodes or arguments. */
static Op *common_function(const NodeRef *nodes, size_t count, Buf *error) {
    Op *function = op_function(nodes[0].op);
    const Op *graph = function_graph(function);
    for (size_t i = 0; i < count; i++) {
        const char *why = NULL;
        if (op_function(nodes[i].op) != function)
            why = "is not in the same function as the others";
        else if (!graph)
            why = "is not in a function that is a single graph; `wrap` makes it one";
        else if (node_is_argument(nodes[i]) ? nodes[i].op != function
                                            : op_parent(nodes[i].op) != graph)
            why = "is not a node of the graph; if it is inside an island, `split` makes it one";
        else if (!nodes[i].value)
            why = "has no results";
        if (why && !refuse(error, nodes[i], "%s", why))
            return NULL;
    }
    return function;
}

static void add_name(Buf *names, NodeRef node) {
    Str name = node_is_argument(node) ? argument_name(node.value) : op_node_name(node.op);
    buf_puts(names, names->len ? "," : "");
    if (name.len)
        value_label(names, op_module(node.op), node.value);
    else
        buf_add(names,
                unique_node_name(node.op, arena_printf(&op_module(node.op)->arena, "%s_%u",
                                                       node_is_argument(node) ? "input" : "output",
                                                       node_is_argument(node) ? node.value->index
                                                                              : node.op->id)));
}

bool declare_outputs(const NodeRef *nodes, size_t count, Buf *error) {
    Op *function = common_function(nodes, count, error);
    if (!function)
        return false;
    if (symbol_is_referenced(function))
        return refuse(error, node_of_op(function),
                      "is called by others, which would not match its new results; "
                      "`rewire` its fetch instead");
    ValueList fetched = {0};
    Buf names[2] = {0};
    for (int controls = 0; controls < 2; controls++) {
        for (size_t i = 0; i < count; i++) {
            if (type_is_control(nodes[i].value->type) != controls)
                continue;
            vec_push(&fetched, nodes[i].value);
            add_name(&names[controls], nodes[i]);
        }
    }
    graph_set_fetched(function_graph(function), fetched.items, fetched.count);
    edit_set_attr(function, STR("res_attrs"), NULL);
    entry_set_names(function, "outputs", buf_str(&names[0]));
    entry_set_names(function, "control_outputs", buf_str(&names[1]));
    buf_free(&names[0]);
    buf_free(&names[1]);
    vec_free(&fetched);
    return true;
}

/* Inputs. */

/* Gives the function one argument for each value, which takes over its uses. */
static void set_arguments(Op *function, const ValueList *values, Str names) {
    Module *module = op_module(function);
    Block *body = op_body(function);
    BlockHead *head = block_head_create(module, body, NULL, values->count);
    Str *locations = arena_array(&module->arena, Str, values->count);
    Entry *attrs = arena_array(&module->arena, Entry, values->count);
    for (size_t i = 0; i < values->count; i++) {
        const Value *old = values->items[i];
        bool was_argument = old->definer == FROM_BLOCK;
        const Attr *own = was_argument ? argument_attrs(function, old->index) : NULL;
        head->args[i].type = type_without_ref(module, old->type);
        head->args[i].name =
            was_argument
                ? old->name
                : arena_printf(&module->arena, "input%u_%u", value_op(old)->id, old->index).ptr;
        locations[i] = was_argument && body->head->arg_locations
                           ? body->head->arg_locations[old->index]
                           : (Str){0};
        attrs[i].value = own ? own : module->no_attrs;
    }
    head->arg_locations = locations;
    edit_set_head(body, head);
    Retyper retyper = {0};
    for (size_t i = 0; i < values->count; i++)
        retyper_replace(&retyper, values->items[i], &head->args[i]);
    retyper_finish(&retyper);
    if (op_attr(function, "arg_attrs"))
        edit_set_attr(function, STR("arg_attrs"), attr_array(module, attrs, head->arg_count));
    edit_set_attr(function, STR("function_type"), function_type_of_body(function));
    if (names.len || op_attr(function, ENTRY_FUNCTION))
        entry_set_names(function, "inputs", names);
}

void keep_arguments(Op *function, const ValueList *kept) {
    Buf names = {0};
    for (size_t i = 0; i < kept->count && entry_names(function, "inputs").len; i++)
        add_name(&names, node_of_value(kept->items[i]));
    if (kept->count < op_body(function)->head->arg_count)
        set_arguments(function, kept, buf_str(&names));
    buf_free(&names);
}

static void drop_unused_arguments(Op *function, size_t first) {
    const BlockHead *head = op_body(function)->head;
    ValueList kept = {0};
    for (uint32_t i = 0; i < head->arg_count; i++)
        if (i < first || head->args[i].uses)
            vec_push(&kept, &head->args[i]);
    keep_arguments(function, &kept);
    vec_free(&kept);
}

static bool is_unused(const Op *node) {
    each_result (value, node)
        if (value->uses)
            return false;
    return true;
}

/* Erases a node whose data nobody reads any more, and then those that only it needed. */
static void cut_above(Op *first) {
    OpList pending = {0};
    UseList inputs = {0};
    bool is_read = false;
    for (uint32_t i = 0; i + 1 < first->result_count; i++)
        is_read |= first->results[i].uses != NULL;
    if (!is_read && control_result(first) && uses_can_be_dropped(control_result(first)))
        drop_uses(control_result(first));
    vec_push(&pending, first);
    while (pending.count) {
        Op *node = vec_pop(&pending);
        if (!is_node(node) || !is_unused(node) || (node != first && op_is_pinned(op_inner(node))))
            continue;
        node_inputs(node, &inputs);
        vec_each (use, &inputs)
            vec_push(&pending, value_op((*use)->value));
        edit_erase(node);
    }
    vec_free(&pending);
    vec_free(&inputs);
}

static bool can_be_inputs(const NodeRef *nodes, size_t count, Table *chosen, Buf *error) {
    for (size_t i = 0; i < count; i++) {
        if (nodes[i].value->type->kind != TYPE_TENSOR)
            return refuse(error, nodes[i], "gives no tensor, so it cannot be an input");
        if (!set_add(chosen, nodes[i].value))
            return refuse(error, nodes[i], "is named twice");
    }
    return true;
}

typedef struct InputNames {
    Vec(Str) names; /* by argument */
    Table taken;    /* of Pair: the names that no argument has yet */
    Arena arena;
} InputNames;

static bool claim(InputNames *inputs, Str name) {
    return !map_get(&inputs->taken, name) && map_pair(&inputs->taken, &inputs->arena, name);
}

/* The name of an input that cannot have its node's: split_1 for split:1. */
static Str own_input_name(InputNames *inputs, NodeRef node) {
    Str base = op_node_name(node.op), name;
    Str wanted = base.len
                     ? arena_printf(&inputs->arena, "%.*s_%u", STR_ARG(base), node.value->index)
                     : arena_printf(&inputs->arena, "input_%zu", inputs->names.count);
    while (!claim(inputs, name = unique_node_name(node.op, wanted)))
        wanted = arena_printf(&inputs->arena, "%.*s_1", STR_ARG(wanted));
    return name;
}

/* A Placeholder has one output, so it takes over a name only from a node's first, and only if that
 * node is gone. */
static void prefer_node_name(InputNames *inputs, const Op *function, NodeRef node, size_t index) {
    Str name = valid_node_name(&inputs->arena, op_node_name(node.op));
    if (name.len && !node.value->index && !op_is_live(node.op) &&
        !node_name_is_taken(function, name) && claim(inputs, name))
        inputs->names.items[index] = name;
}

static void write_input_names(Op *function, const InputNames *inputs) {
    Buf text = {0};
    vec_each (name, &inputs->names) {
        buf_puts(&text, text.len ? "," : "");
        buf_add(&text, *name);
    }
    entry_set_names(function, "inputs", buf_str(&text));
    buf_free(&text);
}

/* An output that has become an input goes by that one's name, and one that was cut off is gone. */
static void rename_outputs(Op *function, const NodeRef *nodes, size_t count) {
    Buf names[2] = {0};
    each_operand (use, op_body(function_graph(function))->last) {
        bool is_control = type_is_control(use->type);
        Str name = entry_name(function, "outputs", use_index(use)), rest = name;
        bool was_cut = use->value->definer == FROM_BLOCK && use->value->index < count &&
                       str_eq(str_cut(&rest, ':'), op_node_name(nodes[use->value->index].op));
        if ((is_control || was_cut) && node_of_value(use->value).op)
            add_name(&names[is_control], node_of_value(use->value));
        else if (!is_control)
            buf_printf(&names[0], "%s%.*s", use_index(use) ? "," : "", STR_ARG(name));
    }
    static const char *const lists[] = {"outputs", "control_outputs"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (entry_names(function, lists[i]).len)
            entry_set_names(function, lists[i], buf_str(&names[i]));
        buf_free(&names[i]);
    }
}

/* What was inferred of a value would be lost with the nodes before it. */
static void set_shaped_arguments(Op *function, const ValueList *values) {
    Module *module = op_module(function);
    Inference inference = inference_with(module, (InferenceOptions){.takes_every_branch = true});
    TypeList types = {0};
    vec_each (value, values)
        vec_push(&types, type_without_ref(module, inferred_type(&inference, module, *value)));
    inference_free(&inference);
    set_arguments(function, values, STR(""));
    Retyper retyper = {0};
    for (size_t i = 0; i < types.count; i++)
        retyper_set(&retyper, &op_body(function)->head->args[i], types.items[i]);
    retyper_finish(&retyper);
    vec_free(&types);
}

static void cut_at(Op *function, const NodeRef *nodes, size_t count, const ValueList *values) {
    InputNames inputs = {0};
    vec_each (value, values) {
        NodeRef node = node_of_value(*value);
        Str name = node_is_argument(node) ? argument_name(*value) : STR("");
        name = name.len ? name : own_input_name(&inputs, node);
        vec_push(&inputs.names, name);
    }
    set_shaped_arguments(function, values);
    write_input_names(function, &inputs);
    for (size_t i = 0; i < count; i++)
        if (!node_is_argument(nodes[i]))
            cut_above(nodes[i].op);
    for (size_t i = 0; i < count; i++)
        if (!node_is_argument(nodes[i]))
            prefer_node_name(&inputs, function, nodes[i], i);
    write_input_names(function, &inputs);
    rename_outputs(function, nodes, count);
    vec_free(&inputs.names);
    table_free(&inputs.taken);
    arena_free(&inputs.arena);
}

bool declare_inputs(const NodeRef *nodes, size_t count, Buf *error) {
    Op *function = common_function(nodes, count, error);
    if (!function || (symbol_is_referenced(function) &&
                      !refuse(error, node_of_op(function),
                              "is called by others, which would not match its new arguments")))
        return false;
    Table chosen = {0};
    bool ok = can_be_inputs(nodes, count, &chosen, error);
    ValueList values = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(&values, nodes[i].value);
    const BlockHead *head = op_body(function)->head;
    for (uint32_t i = 0; i < head->arg_count; i++)
        if (set_add(&chosen, &head->args[i]))
            vec_push(&values, &head->args[i]);
    if (ok) {
        Module *module = op_module(function);
        size_t mark = journal_mark(&module->journal);
        cut_at(function, nodes, count, &values);
        revise_stale_types(&(Batch){0}, module, mark);
        drop_unused_arguments(function, count);
    }
    vec_free(&values);
    table_free(&chosen);
    return ok;
}

/* Extracts. */

void keep_only_callees(Op *function) {
    Table others = {0};
    for (Op *op = function->block->first, *next = NULL; op; op = next) {
        next = op->next;
        if (op_is(op, "tf_saved_model.session_initializer"))
            edit_erase(op);
        else if (op != function && op_symbol(op).len)
            set_add(&others, op);
    }
    symbols_erase_unreferenced(op_module(function), &others);
    table_free(&others);
}

bool reduce_to_node(NodeRef node, Buf *error) {
    Op *root = enclosing_node(node.op), *function = op_function(node.op);
    if (!root || op_parent(root) != function_graph(function))
        return refuse(
            error, node,
            "is not a node of a function that is a single graph; `wrap` and `split` make it one");
    Flow flow = {0};
    flow_update(&flow, op_module(root));
    /* A value in a loop or a branch cannot be an output, so such a node is only kept. */
    bool can_be_output =
        root->result_count > 1 &&
        flow_value_context(&flow, op_parent(root), root->results)->kind == CONTEXT_GRAPH;
    flow_free(&flow);
    Buf name = {0};
    if (can_be_output)
        add_name(&name, node_of_op(root));
    prune_graph(graph_set_fetched(op_parent(root), (Value *[]){root->results}, can_be_output),
                root);
    edit_set_attr(function, STR("res_attrs"), NULL);
    edit_set_attr(function, STR("sym_visibility"), NULL);
    entry_set_names(function, "outputs", buf_str(&name));
    entry_set_names(function, "control_outputs", STR(""));
    buf_free(&name);
    drop_unused_arguments(function, 0);
    keep_only_callees(function);
    return true;
}
