/* Ops that the converter takes, but that then give another result or fail in the interpreter. */
#include "dialects/checks/targets/tflite.h"
#include "dialects/tf/calls.h"

/* The builtin always pads its results. */
static bool is_unpadded_suppression(const Op *op) {
    return (op_is(op, "tf.NonMaxSuppressionV3") || op_is(op, "tf.NonMaxSuppressionV4") ||
            op_is(op, "tf.NonMaxSuppressionV5")) &&
           !attr_is_true(op_attr(op, "pad_to_max_output_size"));
}

/* The builtins need blocks along all the axes between the batch and the channels, and only those.
 */
static bool has_odd_blocks(const Judge *judge, const Op *op) {
    if (!(op_is(op, "tf.SpaceToBatchND") || op_is(op, "tf.BatchToSpaceND")) ||
        op->operand_count < 2)
        return false;
    Shape blocks = inferred_shape(judge->inference, op_operand(op, 1));
    int rank = inferred_shape(judge->inference, op_operand(op, 0)).rank;
    return rank != UNRANKED && (rank > 4 || size_differs(shape_count(&blocks), rank - 2));
}

/* Whether a loop's variable may lose a size that it starts with. */
static bool changes_shape(const Judge *judge, const Op *merge) {
    Shape all = inferred_shape(judge->inference, merge->results);
    each_operand (use, merge) {
        if (executor_op(value_op(use->value)) != EXEC_ENTER)
            continue;
        Shape first = inferred_shape(judge->inference, use->value);
        if (first.rank != all.rank)
            return true;
        for (int axis = 0; axis < first.rank; axis++)
            if (size_is_known(first.dims[axis]) && !size_is_known(all.dims[axis]))
                return true;
    }
    return false;
}

static bool hands_a_variable_on(const TfliteCase *c) {
    for (uint32_t i = 0; call_kind(c->op) == CALL_WHILE && i < c->op->result_count; i++)
        if (tflite_variable_takes_other(c, i))
            return true;
    return is_loop_merge(c->op) && tflite_merge_takes_other(c);
}

const char *tflite_mistranslation(const TfliteCase *c) {
    const Judge *judge = c->judge;
    const Op *op = c->op;
    if (is_unpadded_suppression(op))
        return "converts, but TFLite pads its results with zeros";
    if (has_odd_blocks(judge, op))
        return "converts, but TFLite's interpreter fails on blocks along these axes";
    if (is_loop_merge(op) && changes_shape(judge, op))
        return "changes its shape in the loop, where TFLite then fails or gives wrong numbers";
    if (hands_a_variable_on(c))
        return "gives one variable of a loop the old value of another, which TFLite may have "
               "overwritten by then";
    return NULL;
}
