#include "dialects/analysis/tables.h"

#include "dialects/analysis/flow.h"
#include "dialects/analysis/setup.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/ops/context.h"
#include "dialects/tf/variables.h"
#include "ir/naming.h"
#include "ir/symbols.h"

static bool makes_table(const Op *op) {
    return !op->operand_count && tf_has(op, TF_STATEFUL) && !is_variable(op) &&
           tf_attr_named(tf_signature(op), STR("shared_name"));
}

const void *table_identity(const Op *node) {
    return makes_table(op_inner(node)) ? variable_identity(op_inner(node)) : NULL;
}

/* A function may make its own handle to a table of the same name. */
void find_needed_tables(const Op *graph, const Masks *masks, Mask bits, Table *needed) {
    Table seen = {0};
    OpList pending = {0};
    each_op (node, op_body(graph))
        if (mask_of(masks, node) & bits)
            vec_push(&pending, node);
    while (pending.count) {
        const Op *root = vec_pop(&pending);
        for (const Op *op = set_add(&seen, root) ? root : NULL; op; op = op_walk(op, root)) {
            symbols_referenced_by(op, &pending);
            if (table_identity(op))
                set_add(needed, table_identity(op));
        }
    }
    vec_free(&pending);
    table_free(&seen);
}

/* All that can be done to a static table, beside reading it, is to fill it. */
static const Op *table_filled_by(const Op *node) {
    const Op *op = op_inner(node);
    if (!tf_signature(op) || op->result_count || !op->operand_count ||
        tf_has(op, TF_NAMES_FUNCTIONS))
        return NULL;
    const Op *table = value_op(value_source(op_operand(op, 0)));
    return table && row_has(op_row(op_inner(table)), TFOP_STATIC_TABLE) ? table : NULL;
}

static bool is_needed_table(const Op *node, Table *needed) {
    return node && table_identity(node) && set_slot(needed, table_identity(node))->item;
}

static bool depends_on_needed_table(const Op *root, Table *needed) {
    Masks inputs = {0};
    bool depends = false;
    spread_to_inputs(&inputs, root, 1);
    each_op (node, root->block)
        depends |= mask_of(&inputs, node) && is_needed_table(node, needed);
    vec_free(&inputs);
    return depends;
}

static bool only_groups(const Op *node, Table *members) {
    if (!op_is(op_inner(node), "tf.NoOp"))
        return false;
    each_operand (use, node)
        if (!value_op(use->value) || !set_slot(members, value_op(use->value))->item)
            return false;
    return node->operand_count > 0;
}

static bool has_tables(const Op *graph) {
    each_op (node, op_body(graph))
        if (table_identity(node))
            return true;
    return false;
}

void list_table_initializers(const Op *graph, const Masks *needs, OpList *initializers) {
    if (!has_tables(graph))
        return;
    Table needed = {0}, listed = {0};
    const Op *conventional = find_table_initializer(op_module(graph));
    find_needed_tables(graph, needs, ~(Mask)0, &needed);
    each_op (node, op_body(graph)) {
        if (is_needed_table(table_filled_by(node), &needed) || only_groups(node, &listed) ||
            (node == conventional && depends_on_needed_table(node, &needed))) {
            set_add(&listed, node);
            vec_push(initializers, node);
        }
    }
    table_free(&needed);
    table_free(&listed);
}

bool runs_table_initializers(const Op *node) {
    enum { MOST_NESTED_GROUPS = 4 };
    if (!op_is(op_inner(node), "tf.NoOp") || !op_module(node)->rules.fetches_nodes ||
        !is_entry_graph(op_parent(node)))
        return false;
    const Op *first = node;
    for (int i = 0; first && i < MOST_NESTED_GROUPS && op_is(op_inner(first), "tf.NoOp"); i++)
        first = value_op(op_operand(first, 0));
    return (first && table_filled_by(first)) || str_is(op_node_name(node), TABLE_INITIALIZER);
}
