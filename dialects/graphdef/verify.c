/* The rule of a GraphDef that MLIR does not have: a name belongs to one node. */
#include "dialects/graphdef/graphdef.h"
#include "ir/naming.h"

static void verify_graph(Diagnostics *d, const Op *graph) {
    Table names = {0};
    Arena arena = {0};
    each_op_paced (node, op_body(graph), d->pace) {
        Str name = node_subject(node) == op_inner(node) ? op_node_name(node) : (Str){0};
        Pair *first = name.len ? map_pair(&names, &arena, name) : NULL;
        if (first && first->value)
            add_note(d,
                     report(d, node,
                            "is the name of two nodes, so inputs that name it read only the first"),
                     first->value, "this is the first");
        else if (first)
            first->value = node;
    }
    table_free(&names);
    arena_free(&arena);
}

void verify_node_names(Diagnostics *d, Module *module) {
    each_nested_paced (op, module->root, d->pace)
        if (executor_op(op) == EXEC_GRAPH && op_body(op))
            verify_graph(d, op);
}
