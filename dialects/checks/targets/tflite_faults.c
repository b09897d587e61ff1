/* Ops that the converter takes, but that then give another result or fail in the interpreter. */
#include "dialects/checks/targets/tflite.h"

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

bool tflite_mistranslates(const Judge *judge, const Op *op) {
    return is_unpadded_suppression(op) || has_odd_blocks(judge, op);
}
