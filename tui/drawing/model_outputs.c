#include "tui/drawing/model_outputs.h"

#include "dialects/tf/inputs.h"
#include "dialects/tf/ops/row.h"
#include "dialects/tf_executor/executor.h"
#include "ir/naming.h"

static void add_data_results(Op *node, ValueList *outputs, uint32_t most) {
    for (uint32_t i = 0; i < MIN(node->result_count, most); i++)
        if (!type_is_control(node->results[i].type))
            vec_push(outputs, &node->results[i]);
}

static bool is_housekeeping(const Op *node) {
    Str name = op_node_name(node);
    return str_starts(name, STR("save")) || str_find(name, STR("gradients")) ||
           row_has(op_row(op_inner(node)), TFOP_ASSIGNS | TFOP_ASSERTS);
}

static void list_ends(const Block *body, ValueList *outputs) {
    Table reached = {0}, used = {0};
    UseList uses = {0};
    each_op (node, body) {
        bool is_reached = is_placeholder(node), is_dropped = is_housekeeping(node);
        node_inputs(node, &uses);
        vec_each (use, &uses) {
            const Op *sender = value_op((*use)->value);
            if (sender && !type_is_control((*use)->value->type)) {
                is_reached |= set_slot(&reached, sender)->item != NULL;
                is_dropped |= is_housekeeping(sender);
            }
        }
        if (!is_reached || is_dropped)
            continue;
        set_add(&reached, node);
        vec_each (use, &uses)
            if (value_op((*use)->value))
                set_add(&used, value_op((*use)->value));
    }
    each_op (node, body)
        if (set_slot(&reached, node)->item && !set_slot(&used, node)->item &&
            executor_op(node) == EXEC_ISLAND && !is_placeholder(node))
            add_data_results(node, outputs, 1);
    table_free(&reached);
    table_free(&used);
    vec_free(&uses);
}

bool list_model_outputs(const Op *function, ValueList *outputs) {
    const Op *graph = function_graph(function);
    const Block *body = op_body(graph ? graph : function);
    if (!body || !body->last)
        return false;
    each_operand (use, body->last)
        if (op_has(body->last, TRAIT_TERMINATOR) && !type_is_control(use->value->type))
            vec_push(outputs, use->value);
    if (outputs->count)
        return true;
    each_op (node, body)
        if (op_is_usual_output(node))
            add_data_results(node, outputs, UINT32_MAX);
    if (!outputs->count)
        list_ends(body, outputs);
    return false;
}
