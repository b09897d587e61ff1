#include "tui/session/node_changes.h"

#include "dialects/tensor/tensor.h"
#include "dialects/tf_executor/executor.h"
#include "ir/diff.h"
#include "ir/naming.h"
#include "ir/order.h"
#include "ir/text/print.h"

enum { MOST_LINES = 1000, MOST_ELEMENTS = 8 };

/* A node or a function, as it was before the changes or is after them. */
typedef struct NodeFacts {
    Str name; /* first, as a map's key; empty if it is not there */
    Str kind, types;
    Str *inputs; /* the control inputs come last, and begin with ^ */
    uint32_t data_count, input_count;
    const Attr *attrs;
    bool is_constant, is_fetch;
    struct NodeFacts *partner; /* on the other side, or NULL */
} NodeFacts;

typedef struct Report {
    Listing *out;
    Module *module;
    const Op *main; /* whose nodes need no @function */
    size_t line_count;
    Buf text;
    Arena arena;
} Report;

bool write_small_constant(Buf *out, const Attr *value, size_t most) {
    bool is_small = attr_is(value, ATTR_DENSE) && value->type &&
                    (uint64_t)type_element_count(value->type) <= most;
    Tensor *tensor = is_small ? tensor_from_attr(value) : NULL;
    bool is_written = tensor && tensor->count;
    if (is_written)
        tensor_print(out, tensor, most);
    tensor_release(tensor);
    return is_written;
}

static Str take_text(Report *r) {
    Str text = arena_str(&r->arena, buf_str(&r->text));
    r->text.len = 0;
    return text;
}

static Str type_text(const Type *type) {
    return type->kind == TYPE_TENSOR
               ? str_between(type->text.ptr + strlen("tensor<"), str_end(type->text) - 1)
               : type->text;
}

/* Finding what was touched. */

static bool is_reported(const Op *op) {
    return op_is_live(op) && (enclosing_node(op) == op || op_function(op) == op);
}

/* Returns false if some are in an island of several ops, for which a GraphDef has no words. */
static bool add_touched(OpList *ops, const Journal *journal, size_t mark, size_t end) {
    for (size_t i = mark; i < end; i++) {
        Op *op = journal->changes.items[i].op;
        Op *node = op_is_live(op) ? enclosing_node(op) : NULL;
        if (node && node->region_count && !op_wrapped(node))
            return false;
        if (op_is_live(op) && !node && op_function(op) && op_function(op) != op &&
            !function_graph(op_function(op)))
            return false;
        vec_push(ops, node ? node : op);
    }
    return true;
}

static void sort_and_drop_repeats(OpList *ops) {
    size_t count = 0;
    vec_sort(ops, ops_by_id);
    vec_each (op, ops)
        if (!count || ops->items[count - 1] != *op)
            ops->items[count++] = *op;
    ops->count = count;
}

/* Recording a state. */

static void record_inputs(Report *r, NodeFacts *state, const Op *op) {
    NumberedOperands operands = numbered_operands_of(op);
    state->inputs = arena_array(&r->arena, Str, operands.count);
    for (int controls = 0; controls < 2; controls++) {
        state->data_count = state->input_count;
        for (uint32_t i = 0; i < operands.count; i++) {
            const Use *use = numbered_operand(operands, i);
            if ((use->type == control_type(r->module)) != controls)
                continue;
            buf_puts(&r->text, controls ? "^" : "");
            if (controls && value_op(use->value))
                op_label(&r->text, value_op(use->value));
            else
                value_label(&r->text, r->module, use->value);
            state->inputs[state->input_count++] = take_text(r);
        }
    }
}

static void record(Report *r, NodeFacts *state, const Op *op) {
    const Op *inner = op_inner(op), *function = op_function(op);
    state->is_fetch = op_has(op, TRAIT_TERMINATOR);
    if (state->is_fetch)
        buf_puts(&r->text, "(outputs)");
    else
        op_label(&r->text, op);
    if (function && function != op && function != r->main)
        op_label(&r->text, function);
    state->name = take_text(r);
    state->kind = function == op ? STR("") : inner->kind->short_name;
    state->attrs = inner->attrs;
    state->is_constant = op_has(inner, TRAIT_CONSTANT);
    each_result (value, inner)
        if (value != control_result(inner) && !type_is_token(value->type))
            buf_printf(&r->text, "%s%.*s", r->text.len ? ", " : "",
                       STR_ARG(type_text(value->type)));
    if (function == op && op_body(op))
        for (uint32_t i = 0; i < op_body(op)->head->arg_count; i++) {
            const Value *argument = &op_body(op)->head->args[i];
            buf_puts(&r->text, i ? ", " : "");
            value_label(&r->text, r->module, argument);
            buf_printf(&r->text, " %.*s", STR_ARG(type_text(argument->type)));
        }
    state->types = take_text(r);
    record_inputs(r, state, op);
}

static NodeFacts *record_all(Report *r, const OpList *ops) {
    NodeFacts *states = arena_array(&r->arena, NodeFacts, ops->count);
    r->main = main_function(r->module);
    for (size_t i = 0; i < ops->count; i++) {
        states[i] = (NodeFacts){0};
        if (is_reported(ops->items[i]))
            record(r, &states[i], ops->items[i]);
    }
    return states;
}

static void pair(NodeFacts *old, NodeFacts *new) {
    old->partner = new;
    new->partner = old;
}

/* A node is the same one if it is the same op, or has taken the name of one that is gone. */
static void pair_all(NodeFacts *old, NodeFacts *new, size_t count) {
    Table gone = {0};
    for (size_t i = 0; i < count; i++) {
        if (old[i].name.len && new[i].name.len)
            pair(&old[i], &new[i]);
        else if (old[i].name.len && !map_get(&gone, old[i].name))
            table_put(&gone, map_slot(&gone, old[i].name), &old[i]);
    }
    for (size_t i = 0; i < count; i++) {
        NodeFacts *namesake =
            new[i].name.len && !new[i].partner ? map_get(&gone, new[i].name) : NULL;
        if (namesake && !namesake->partner)
            pair(namesake, &new[i]);
    }
    table_free(&gone);
}

/* Telling the differences. */

static void end_line(Report *r, Style style) {
    if (r->line_count++ < MOST_LINES)
        listing_add(r->out, style, "%s", buf_cstr(&r->text));
    r->text.len = 0;
}

static void tell(Report *r, const NodeFacts *node, Str what, Str old, Str new) {
    old = old.len ? old : STR("none");
    new = new.len ? new : STR("none");
    buf_printf(&r->text, "%.*s: %.*s %.*s → %.*s", STR_ARG(node->name), STR_ARG(what), STR_ARG(old),
               STR_ARG(new));
    end_line(r, STYLE_PLAIN);
}

static Str attr_text(Report *r, const Attr *attr) {
    if (!attr)
        return STR("");
    if (attr_is(attr, ATTR_INTEGER) || attr_is(attr, ATTR_FLOAT))
        return attr->text;
    if (write_small_constant(&r->text, attr, MOST_ELEMENTS))
        return take_text(r);
    if (attr_is(attr, ATTR_DENSE) && attr->type)
        buf_printf(&r->text, "(%.*s)", STR_ARG(type_text(attr->type)));
    else
        print_attr_excerpt(&r->text, r->module, attr);
    return take_text(r);
}

static void tell_attr(Report *r, const NodeFacts *node, Str name, const Attr *old,
                      const Attr *new) {
    /* A function's name and type show in other lines. */
    if (old == new || str_is(name, "sym_name") || str_is(name, "function_type"))
        return;
    /* An empty string says no more than no attribute. */
    if ((!old || !new) && attr_is(old ? old : new, ATTR_STRING) && !(old ? old : new)->text.len)
        return;
    Str old_text = attr_text(r, old), new_text = attr_text(r, new);
    tell(r, node, name, old_text, str_eq(old_text, new_text) ? STR("another") : new_text);
}

static void tell_attrs(Report *r, const NodeFacts *node, const Attr *old, const Attr *new) {
    old = old ? old : r->module->no_attrs;
    each_entry (entry, new) {
        const Attr *before = dict_find(old, entry->name);
        if (attr_is(entry->value, ATTR_DICT) && (!before || attr_is(before, ATTR_DICT)))
            tell_attrs(r, node, before, entry->value);
        else
            tell_attr(r, node, entry->name, before, entry->value);
    }
    each_entry (entry, old)
        if (!dict_find(new, entry->name))
            tell_attr(r, node, entry->name, entry->value, NULL);
}

static void tell_inputs(Report *r, const NodeFacts *old, const NodeFacts *new) {
    for (uint32_t i = 0; i < MAX(old->data_count, new->data_count); i++) {
        Str before = i < old->data_count ? old->inputs[i] : STR("");
        Str after = i < new->data_count ? new->inputs[i] : STR("");
        if (!str_eq(before, after))
            tell(r, new, arena_printf(&r->arena, "%s %u", new->is_fetch ? "output" : "input", i),
                 before, after);
    }
}

/* The control inputs that `node` has and `other` lacks. */
static void tell_controls(Report *r, const NodeFacts *node, const NodeFacts *other, Str name,
                          const char *verb) {
    Table shared = {0};
    for (uint32_t i = other->data_count; i < other->input_count; i++)
        if (!map_get(&shared, other->inputs[i]))
            table_put(&shared, map_slot(&shared, other->inputs[i]), &other->inputs[i]);
    for (uint32_t i = node->data_count; i < node->input_count; i++) {
        if (map_get(&shared, node->inputs[i]))
            continue;
        buf_printf(&r->text, "%.*s: %s %s", STR_ARG(name), verb, node->inputs[i].ptr + 1);
        end_line(r, STYLE_PLAIN);
    }
    table_free(&shared);
}

static void tell_changed(Report *r, const NodeFacts *old, const NodeFacts *new) {
    if (!str_eq(old->name, new->name))
        tell(r, new, STR("name"), old->name, new->name);
    if (!str_eq(old->kind, new->kind))
        tell(r, new, STR("kind"), old->kind, new->kind);
    tell_inputs(r, old, new);
    tell_controls(r, new, old, new->name, "waits for");
    tell_controls(r, old, new, new->name, "no longer waits for");
    tell_attrs(r, new, old->attrs, new->attrs);
    if (!str_eq(old->types, new->types))
        tell(r, new, str_of(new->kind.len ? "type" : "arguments"), old->types, new->types);
}

static void tell_added(Report *r, const NodeFacts *node) {
    Str value = attr_text(r, node->is_constant ? dict_get(node->attrs, "value") : NULL);
    buf_printf(&r->text, "+ %.*s", STR_ARG(node->name));
    if (node->kind.len) {
        buf_printf(&r->text, " = %.*s(%.*s", STR_ARG(node->kind), STR_ARG(value));
        for (uint32_t i = 0; i < node->input_count; i++)
            buf_printf(&r->text, "%s%s", i || value.len ? ", " : "", node->inputs[i].ptr);
        buf_char(&r->text, ')');
    }
    end_line(r, STYLE_ADDED);
}

static void tell_all(Report *r, const NodeFacts *old, const NodeFacts *new, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (new[i].name.len && !new[i].partner)
            tell_added(r, &new[i]);
    for (size_t i = 0; i < count; i++) {
        if (!old[i].name.len || old[i].partner)
            continue;
        buf_printf(&r->text, "- %.*s", STR_ARG(old[i].name));
        end_line(r, STYLE_REMOVED);
    }
    for (size_t i = 0; i < count; i++)
        if (new[i].partner)
            tell_changed(r, new[i].partner, &new[i]);
    if (r->line_count > MOST_LINES)
        listing_add(r->out, STYLE_FAINT, "… and %zu more", r->line_count - MOST_LINES);
}

/* Returns false, and lists nothing, if the changes cannot be told in nodes. */
static bool list_node_changes(Listing *out, Module *module, size_t mark) {
    Report r = {out, module};
    Journal *journal = &module->journal;
    uint64_t version = journal->version;
    size_t end = journal_mark(journal);
    OpList ops = {0};
    bool are_nodes = add_touched(&ops, journal, mark, end);
    journal_rewind(journal, mark);
    are_nodes = are_nodes && add_touched(&ops, journal, mark, end);
    ops.count = are_nodes ? ops.count : 0;
    sort_and_drop_repeats(&ops);
    NodeFacts *old = record_all(&r, &ops);
    journal_forward(journal, mark);
    NodeFacts *new = record_all(&r, &ops);
    journal->version = version;

    pair_all(old, new, ops.count);
    tell_all(&r, old, new, ops.count);
    vec_free(&ops);
    buf_free(&r.text);
    arena_free(&r.arena);
    return r.line_count;
}

void list_changes(Listing *out, const Session *s, size_t mark) {
    Module *module = session_module(s);
    if (s->screen && module->rules.names_every_node && list_node_changes(out, module, mark))
        return;
    Buf diff = {0};
    diff_changes(&diff, module, mark);
    listing_add_text(out, buf_str(&diff), true);
    buf_free(&diff);
}
