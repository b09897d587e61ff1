#include "dialects/runtime/equivalence/activity.h"

#include "dialects/tensor/summary.h"

Activity activity_create(const Module *module) {
    return (Activity){.ways = mem_zeroed(module->op_count, sizeof(uint64_t))};
}

void activity_free(Activity *activity) {
    levels_free(&activity->levels);
    levels_free(&activity->fed);
    levels_free(&activity->constants);
    free(activity->ways);
}

bool has_real_numbers(const Tensor *tensor) {
    return tensor_is_dense(tensor) && tensor->count && tensor_finiteness(tensor) == ALL_FINITE;
}

/* On the way to an output, a mask of infinities or an empty shape is a value like any other. */
static Level level_of_token(const Tensor *token) {
    if (token->kind == TENSOR_DEAD)
        return LEVEL_NONE;
    return token->kind == TENSOR_UNKNOWN || tensor_finiteness(token) == HAS_NAN ? LEVEL_LIVE
                                                                                : LEVEL_NUMBERS;
}

uint64_t selected_ways(const Tensor *condition) {
    uint64_t ways = condition->dtype == DTYPE_BOOL ? 0 : way_bit(0) | way_bit(1);
    for (size_t i = 0; condition->dtype == DTYPE_BOOL && i < condition->count; i++)
        ways |= way_bit(tensor_integer(condition, i) != 0);
    return ways;
}

void note_firing(Activity *activity, const Task *task) {
    const Node *node = task->node;
    const Op *op = node->inner;
    if (node->op != op)
        raise_level(&activity->levels, of_op(node->op), LEVEL_LIVE);
    /* Nothing is learnt of an op that islet cannot compute. */
    if (node->which != NOT_EXECUTOR || (node->row && node->row->kernel) || activity->ways[op->id])
        raise_level(&activity->levels, of_op(op), LEVEL_LIVE);
    for (uint32_t i = 0; i < MIN(node->output_count - 1, op->result_count); i++)
        if (level_in(&activity->levels, of_value(&op->results[i])) != LEVEL_NUMBERS)
            raise_level(&activity->levels, of_value(&op->results[i]),
                        level_of_token(node->outputs[i]));
    if (row_has(node->row, TFOP_SELECTS))
        activity->ways[op->id] |= selected_ways(task->inputs[0]);
}
