/* Nodes that an exercise may not change. They are compared as text, since they lie in different
 * modules, and a student's may have come through a GraphDef. */
#include "ir/naming.h"
#include "ir/text/print.h"
#include "tui/lessons/exercise.h"
#include "tui/session/targets.h"

typedef void Describe(Buf *out, Op *node);

static void describe_kind(Buf *out, Op *node) {
    buf_add(out, op_inner(node)->kind->name);
}

/* A GraphDef spells out some that MLIR leaves to the types or to a default. */
static bool is_incidental(Str name, const Attr *value) {
    return value->kind == ATTR_TYPE || str_starts(name, STR("_")) ||
           (value->kind == ATTR_STRING && !attr_to_str(value).len);
}

static void describe_attributes(Buf *out, Op *node) {
    each_entry (entry, op_inner(node)->attrs) {
        if (is_incidental(entry->name, entry->value))
            continue;
        buf_printf(out, "%.*s=", STR_ARG(entry->name));
        print_attr_to(out, op_module(node), entry->value);
        buf_char(out, '\n');
    }
}

static void describe_inputs(Buf *out, Op *node) {
    NumberedOperands operands = numbered_operands_of(node);
    for (uint32_t i = 0; i < operands.count; i++) {
        value_label(out, op_module(node), numbered_operand(operands, i)->value);
        buf_char(out, '\n');
    }
}

static bool agree(Describe *describe, Op *a, Op *b) {
    Buf first = {0}, second = {0};
    describe(&first, a);
    describe(&second, b);
    bool same = str_eq(buf_str(&first), buf_str(&second));
    buf_free(&first);
    buf_free(&second);
    return same;
}

/* It has no op if there is none. */
static NodeRef node_called(Session *s, Str name) {
    NodeRef node = {0};
    Buf ignored = {0};
    bool found = node_lookup(session_module(s), NULL, name, &node, &ignored);
    buf_free(&ignored);
    return found ? node : (NodeRef){0};
}

static bool keeps_node(Session *s, Session *opened, Session *model, Str name) {
    static const struct {
        Describe *describe;
        const char *change;
    } aspects[] = {{describe_kind, "is another op"},
                   {describe_attributes, "has other attributes"},
                   {describe_inputs, "has other inputs"}};
    NodeRef before = node_called(opened, name), after = node_called(model, name),
            own = node_called(s, name);
    if (!own.op)
        return fail(&s->error, "Not yet: %s must stay, but it is gone.", name.ptr);
    if (node_is_argument(after) && !node_is_argument(own))
        return fail(&s->error, "Not yet: %s must stay an input.", name.ptr);
    /* Of a node that a solution has made, only the kind is certain. */
    size_t count = node_is_argument(after) ? 0 : before.op ? COUNT_OF(aspects) : 1;
    for (size_t i = 0; i < count; i++)
        if ((i == 0 && !before.op) || agree(aspects[i].describe, before.op, after.op))
            if (!agree(aspects[i].describe, after.op, own.op))
                return fail(&s->error, "Not yet: %s must stay as it was, but it %s.", name.ptr,
                            aspects[i].change);
    return true;
}

static bool names_a_node(Session *s, Str word) {
    NodeRefs nodes = {0};
    bool found = session_find_targets_near(s, (NodeRef){0}, word, &nodes);
    vec_free(&nodes);
    return found;
}

bool exercise_keeps_nodes(Session *s, Session *opened, Session *model, Str words) {
    NodeRefs nodes = {0};
    bool ok = true;
    while (ok && words.len) {
        Str word = lesson_take_word(&words);
        ok = !word.len || session_find_targets_near(model, (NodeRef){0}, word, &nodes) ||
             names_a_node(opened, word) ||
             fail(&s->error, "the lesson keeps %.*s, but has no such node", STR_ARG(word));
    }
    vec_each (node, &nodes)
        ok = ok &&
             keeps_node(s, opened, model,
                        running_name(model, node_is_argument(*node) ? *node : (NodeRef){node->op}));
    vec_free(&nodes);
    return ok;
}
