#include "dialects/checks/targets/tflite.h"

#include "dialects/tf/calls.h"
#include "dialects/tf/ops/row.h"

static Treatment treatment(const Judge *judge, const Op *op) {
    if (row_has(op_row(op), TFOP_INPUT) && op->operand_count)
        return FOLDED_WITH_OPERANDS;
    return op_is(op, "tf.Assert") ? FOLDED_ALWAYS : usual_treatment(judge, op);
}

static void begin(Judge *judge) {
    judge->state = needed_analyse(judge, treatment);
}

static void end(Judge *judge) {
    needed_free(judge->state);
}

static Refusal refusal(Judge *judge, const Op *op, Buf *why) {
    if (op->kind->dialect != &tf_dialect || call_kind(op) ||
        (!op->operand_count && !tf_has(op, TF_STATEFUL) && tf_signature(op)) ||
        !op_is_needed(judge->state, op))
        return NOT_REFUSED;
    static const char *const lowered[] = {
        "tf.TensorListFromTensor", "tf.TensorListGetItem", "tf.TensorListSetItem",
        "tf.TensorListStack",      "tf.TensorListReserve", "tf.TensorListLength",
        "tf.TensorListPushBack",   "tf.TensorListResize",  "tf.TensorListConcatV2",
        "tf.EmptyTensorList",
    };
    for (size_t i = 0; i < COUNT_OF(lowered); i++)
        if (op_is(op, lowered[i]))
            return NOT_REFUSED;
    return tflite_check_limits(&(TfliteCase){judge, judge->state, op, why});
}

const Target tflite_target = {"tflite",
                              begin,
                              end,
                              refusal,
                              .has_channels_last = true,
                              .mistranslates = tflite_mistranslates};
