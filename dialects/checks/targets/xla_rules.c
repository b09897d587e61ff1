/* What XLA's kernels refuse beyond what they are registered for. */
#include "dialects/checks/targets/xla.h"

#include "dialects/tf/calls.h"
#include "dialects/tf/op_table.h"

typedef struct Rule {
    const char *kind;
    Refusal (*refusal)(const Judge *judge, const Op *op, const struct Rule *rule, Buf *why);
    const char *name; /* of the attribute or the operand that it is about */
    const char *text; /* a value of the attribute */
} Rule;

/* Attributes. */

static bool attr_reads(const Attr *attr, const char *text) {
    if (attr_is(attr, ATTR_BOOL))
        return attr_is_true(attr) == (strcmp(text, "true") == 0);
    return attr && str_is(attr->text, text);
}

static Refusal needs_value(const Judge *judge, const Op *op, const Rule *rule, Buf *why) {
    const Attr *attr = tf_attr(op, rule->name);
    if (!attr || attr_reads(attr, rule->text))
        return NOT_REFUSED;
    buf_printf(why, "compiles with XLA only if %s is %s", rule->name, rule->text);
    return REFUSED_ATTRIBUTE;
}

static Refusal refuses_value(const Judge *judge, const Op *op, const Rule *rule, Buf *why) {
    if (!attr_reads(tf_attr(op, rule->name), rule->text))
        return NOT_REFUSED;
    buf_printf(why, "does not compile with XLA if %s is %s", rule->name, rule->text);
    return REFUSED_ATTRIBUTE;
}

static Refusal truncates(const Judge *judge, const Op *op, const Rule *rule, Buf *why) {
    if (!op->operand_count || !op->result_count)
        return NOT_REFUSED;
    Dtype from = dtype_of(op->operands[0].type), to = dtype_of(op->results[0].type);
    bool narrows = dtype_is_real(from) && dtype_is_real(to) &&
                   dtype_fraction_bits(to) < dtype_fraction_bits(from);
    if (!attr_is_true(tf_attr(op, rule->name)) || from == to || narrows || to == DTYPE_BOOL)
        return NOT_REFUSED;
    buf_puts(why, "sets Truncate, which XLA takes only from a float to a narrower float");
    return REFUSED_ATTRIBUTE;
}

/* Lists, arrays and stacks. Each is one buffer of a fixed shape. */

static const Value *operand_named(const Op *op, const char *name) {
    each_operand (use, op)
        if (use_argument(use) && strcmp(use_argument(use)->name, name) == 0)
            return use->value;
    return NULL;
}

static Refusal needs_bound(const Judge *judge, const Op *op, const Rule *rule, Buf *why) {
    const Value *value = operand_named(op, rule->name);
    const Tensor *bound = value ? inferred_tensor(judge->inference, value) : NULL;
    if (!bound || !tensor_is_numeric(bound) || bound->count != 1 || tensor_integer(bound, 0) >= 0)
        return NOT_REFUSED;
    buf_printf(why,
               "can grow without bound, and XLA needs its %s; for the gradient of a loop, give the "
               "loop maximum_iterations",
               rule->name);
    return REFUSED_DYNAMIC;
}

static Refusal needs_shape(const Judge *judge, const Op *op, const Rule *rule, Buf *why) {
    const Value *list = operand_named(op, rule->name);
    if (!list || !(xla_taints(judge->state, list) & TAINT_UNSHAPED))
        return NOT_REFUSED;
    buf_puts(why, "reads elements whose shape XLA cannot know: none has been written, and the "
                  "element_shape that they were made with is not static");
    return REFUSED_DYNAMIC;
}

static int64_t list_length(const Judge *judge, const Value *list) {
    const Tensor *known = inferred_tensor(judge->inference, list);
    return known && known->contents ? known->contents->length : SIZE_UNKNOWN;
}

bool xla_may_drop_write(const Judge *judge, const Op *op) {
    if (!op_is(op, "tf.TensorListSetItem") || !op->operand_count || !op->result_count ||
        !attr_is_true(op_attr(op, "resize_if_index_out_of_bounds")))
        return false;
    int64_t length = list_length(judge, op->results);
    return !size_is_known(length) || length != list_length(judge, op_operand(op, 0));
}

static const Rule rules[] = {
    {"tf.Cast", truncates, "Truncate"},
    {"tf.Dequantize", needs_value, "mode", "MIN_COMBINED"},
    {"tf.Dequantize", needs_value, "axis", "-1"},
    {"tf.Dequantize", needs_value, "narrow_range", "false"},
    {"tf.EmptyTensorList", needs_bound, "max_num_elements"},
    {"tf.MaxPool", refuses_value, "padding", "EXPLICIT"},
    {"tf.MaxPoolGrad", refuses_value, "padding", "EXPLICIT"},
    {"tf.NonMaxSuppressionV4", needs_value, "pad_to_max_output_size", "true"},
    {"tf.StackV2", needs_bound, "max_size"},
    {"tf.TensorArrayConcatV3", needs_shape, "flow_in"},
    {"tf.TensorArrayGatherV3", needs_shape, "flow_in"},
    {"tf.TensorArrayReadV3", needs_shape, "flow_in"},
    {"tf.TensorArrayV3", needs_value, "dynamic_size", "false"},
    {"tf.TensorListConcatV2", needs_shape, "input_handle"},
    {"tf.TensorListElementShape", needs_shape, "input_handle"},
    {"tf.TensorListGather", needs_shape, "input_handle"},
    {"tf.TensorListGetItem", needs_shape, "input_handle"},
    {"tf.TensorListPopBack", needs_shape, "input_handle"},
    {"tf.TensorListReserve", needs_bound, "num_elements"},
    {"tf.TensorListStack", needs_shape, "input_handle"},
    {"tf.TridiagonalSolve", needs_value, "partial_pivoting", "false"},
};

/* Control flow. */

static Shape result_shape(const Judge *judge, const Op *function, uint32_t index) {
    const Value *value = function_result_source(function, index);
    return value ? inferred_shape(judge->inference, value) : SHAPE_UNRANKED;
}

/* Sizes may differ, since XLA pads the smaller. */
static Refusal branches_refusal(const Judge *judge, const Op *op, Buf *why) {
    for (uint32_t result = 0; result < op->result_count; result++) {
        int first = UNRANKED;
        for (uint32_t branch = 0; branch < callee_count(op); branch++) {
            int rank = result_shape(judge, callee_of(op, branch), result).rank;
            first = first == UNRANKED ? rank : first;
            if (rank == UNRANKED || rank == first)
                continue;
            buf_printf(why,
                       "gives result %u rank %d in one branch and %d in another, and XLA needs one",
                       result, first, rank);
            return REFUSED_CONTROL_FLOW;
        }
    }
    return NOT_REFUSED;
}

/* Inference gives up on a size that changes, but also on others. These ops show that it does. */
static bool resizes_argument(const Op *body, uint32_t index) {
    const Value *result = function_result_source(body, index);
    const Op *op = result ? value_op(value_inside_island((Value *)result)) : NULL;
    if (!op_is(op, "tf.ConcatV2") || op->operand_count < 3 ||
        index >= op_body(body)->head->arg_count)
        return false;
    each_operand (use, op)
        if (value_source(use->value) == &op_body(body)->head->args[index])
            return true;
    return false;
}

static Refusal loop_refusal(const Judge *judge, const Op *op, Buf *why) {
    const Op *body = callee_of(op, WHILE_BODY);
    for (uint32_t i = 0; body && i < op->operand_count; i++) {
        Shape first = inferred_shape(judge->inference, op_operand(op, i));
        Shape next = result_shape(judge, body, i);
        if (shape_merge(&first, &next) && (shape_is_known(&next) || !resizes_argument(body, i)))
            continue;
        buf_printf(why,
                   "changes the shape of its variable %u from one iteration to the next, and "
                   "XLA needs it fixed",
                   i);
        return REFUSED_DYNAMIC;
    }
    return NOT_REFUSED;
}

Refusal xla_kernel_refusal(const Judge *judge, const Op *op, Buf *why) {
    if (call_kind(op) == CALL_WHILE)
        return loop_refusal(judge, op, why);
    if (call_kind(op))
        return branches_refusal(judge, op, why);
    Refusal refusal = NOT_REFUSED;
    for (const Rule *rule = rules; !refusal && rule < rules + COUNT_OF(rules); rule++)
        if (op_is(op, rule->kind))
            refusal = rule->refusal(judge, op, rule, why);
    return refusal;
}

bool xla_tolerates_unknown(const Op *op, const char *operand) {
    static const struct {
        const char *kind, *operand;
    } tolerated[] = {
        {"tf.EmptyTensorList", "element_shape"},
        {"tf.Slice", "begin"},
        {"tf.Slice", "size"},
        {"tf.StridedSlice", "begin"},
        {"tf.StridedSlice", "end"},
        {"tf.StridedSliceGrad", "begin"},
        {"tf.StridedSliceGrad", "end"},
        {"tf.TensorListFromTensor", "element_shape"},
        {"tf.TensorListReserve", "element_shape"},
        {"tf.TopKV2", "k"},
    };
    for (size_t i = 0; i < COUNT_OF(tolerated); i++)
        if (op_is(op, tolerated[i].kind) && strcmp(operand, tolerated[i].operand) == 0)
            return true;
    return false;
}
