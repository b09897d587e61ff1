#include "dialects/analysis/node_names.h"

#include "dialects/tf_executor/executor.h"
#include "ir/name_index.h"
#include "ir/naming.h"
#include "ir/text/scan.h"

static bool is_allowed(char c, size_t position) {
    bool may_start = c != '_' && (char_is(c, CHAR_LETTER | CHAR_DIGIT) || c == '.');
    return may_start || (position && (c == '_' || c == '/' || c == '-' || c == '>'));
}

static bool is_valid_from(Str name, size_t start) {
    for (size_t i = start; i < name.len; i++)
        if (!is_allowed(name.ptr[i], i))
            return false;
    return name.len > 0;
}

bool is_valid_node_name(Str name) {
    return is_valid_from(name, 0);
}

Str valid_node_name(Arena *arena, Str name) {
    if (is_valid_node_name(name))
        return name;
    char *copy = (char *)arena_str(arena, name).ptr;
    for (size_t i = 0; i < name.len; i++)
        if (!is_allowed(copy[i], i))
            copy[i] = '.';
    return (Str){copy, name.len};
}

Str unique_node_name(const Op *near, Str wanted) {
    return wanted.len
               ? node_name_make_unique(near, valid_node_name(&op_module(near)->arena, wanted))
               : wanted;
}

Str location_for_node(Module *module, Str op_name, Str node, Str function) {
    Buf *text = &module->scratch;
    text->len = 0;
    buf_puts(text, op_name.len ? "loc(fused[\"" : "loc(\"");
    string_encode(text, op_name);
    buf_puts(text, op_name.len ? ":\", \"" : "");
    string_encode(text, node);
    if (function.len)
        buf_char(text, '@');
    string_encode(text, function);
    buf_puts(text, op_name.len ? "\"])" : "\")");
    return arena_str(&module->arena, buf_str(text));
}

/* The two halves of a NextIteration are one node. */
static Str own_name(const Op *node) {
    bool has_none = op_has(node, TRAIT_TERMINATOR) ||
                    (executor_op(node) == EXEC_SOURCE && next_iteration_partner(node));
    return has_none ? (Str){0} : op_node_name(node);
}

static void report_twin(Diagnostics *d, Op *node, Op *first) {
    Diagnostic *twin =
        op_module(node)->rules.names_every_node
            ? report(d, node,
                     "is the name of two nodes, so inputs that name it read only the first")
            : as_warning(d, report(d, node, "is the name of two nodes, so this one gets a number"));
    add_note(d, twin, first, "this is the first");
}

static void verify_unique_in(Diagnostics *d, const Op *graph) {
    Table names = {0};
    Arena arena = {0};
    each_op_paced (node, op_body(graph), d->pace) {
        Str name = own_name(node);
        Pair *first = name.len ? map_pair(&names, &arena, name) : NULL;
        if (first && first->value)
            report_twin(d, node, first->value);
        else if (first)
            first->value = node;
    }
    table_free(&names);
    arena_free(&arena);
}

void verify_names_are_unique(Diagnostics *d, Module *module) {
    each_nested_paced (op, module->root, d->pace)
        if (executor_op(op) == EXEC_GRAPH && op_body(op))
            verify_unique_in(d, op);
}

void verify_names_for_export(Diagnostics *d, const Op *graph, bool is_main) {
    bool names_are_final = op_module(graph)->rules.names_every_node;
    each_op_paced (node, op_body(graph), d->pace) {
        Str name = own_name(node);
        /* In a function, TensorFlow's own nodes may start with an underscore. */
        if (!name.len || is_valid_from(name, !is_main && name.ptr[0] == '_'))
            continue;
        if (names_are_final)
            report(d, node, "is a name that TensorFlow refuses: " NODE_NAME_RULE);
        else
            as_warning(d, report(d, node, "is no valid name for a node, so it becomes %.*s",
                                 STR_ARG(valid_node_name(&d->arena, name))));
    }
    if (!names_are_final)
        verify_unique_in(d, graph);
}
