#include "dialects/analysis/likely_outputs.h"

#include "dialects/analysis/shapes/costs.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/ops/row.h"
#include "dialects/tf_executor/executor.h"
#include "ir/naming.h"

/* What a node's elements follow from. As a number, the first two rank the candidates. */
enum { FROM_WEIGHTS = 1, FROM_INPUT = 2, FROM_UPKEEP = 4 };

bool is_gradient_node(const Op *node) {
    Str name = op_node_name(node);
    return str_starts(name, STR("gradients")) || str_find(name, STR("/gradients"));
}

static bool is_summary(const Op *op) {
    return str_ends(op_inner(op)->kind->short_name, STR("Summary"));
}

static bool is_upkeep(const Op *node) {
    const Op *inner = op_inner(node);
    Str name = op_node_name(node), scope = str_cut(&name, '/');
    bool saves = str_is(scope, "saver_filename") ||
                 (name.len && (str_is(scope, "save") || str_starts(scope, STR("save_"))));
    return saves || is_gradient_node(node) || is_summary(node) ||
           row_has(op_row(inner), TFOP_ASSIGNS);
}

static bool reads_only_shape(const Op *op) {
    return op_is(op, "tf.Shape") || op_is(op, "tf.Size") || op_is(op, "tf.Rank") ||
           op_is(op, "tf.ZerosLike");
}

static uint8_t origins_of(const Op *node, const uint8_t *origins, UseList *inputs) {
    const Op *inner = op_inner(node);
    uint8_t found = is_placeholder(node) ? FROM_INPUT : stated_parameters(node) ? FROM_WEIGHTS : 0;
    node_inputs(node, inputs);
    vec_each (use, inputs) {
        const Op *source = value_op((*use)->value);
        if (!type_is_control((*use)->type))
            found |= source ? origins[source->id] : FROM_INPUT;
    }
    if (reads_only_shape(inner))
        found &= FROM_UPKEEP;
    return is_upkeep(node) ? FROM_UPKEEP : found;
}

static bool is_unread(const Op *node) {
    each_result (value, node)
        each_use (use, value)
            if (!is_summary(use->user))
                return false;
    return node->result_count > 1 && executor_op(node) == EXEC_ISLAND &&
           op_inner(node)->operand_count;
}

void list_likely_outputs(const Op *graph, OpList *outputs, Pace *pace) {
    uint8_t *origins = mem_zeroed(op_module(graph)->op_count, 1), best = 0;
    size_t start = outputs->count;
    UseList inputs = {0};
    each_op_paced (node, op_body(graph), pace) {
        uint8_t found = origins[node->id] = origins_of(node, origins, &inputs);
        if (found & FROM_UPKEEP || found < best || !is_unread(node))
            continue;
        if (found > best)
            outputs->count = start;
        best = found;
        vec_push(outputs, node);
    }
    vec_free(&inputs);
    free(origins);
}
