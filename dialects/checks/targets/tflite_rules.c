/* Limits on combinations of attributes, operands and results. */
#include "dialects/checks/targets/tflite.h"
#include "dialects/tf/op_table.h"

enum { HIGHEST_SLICED_RANK = 5, FEWEST_QUANTIZED_BITS = 5 };

static Str text_attr(const TfliteCase *c, const char *name) {
    const Attr *attr = tf_attr(c->op, name);
    return attr_is(attr, ATTR_STRING) ? attr->text : (Str){0};
}

static int64_t integer_attr(const TfliteCase *c, const char *name) {
    const Attr *attr = tf_attr(c->op, name);
    return attr_is(attr, ATTR_INTEGER) ? attr->number.integer : 0;
}

static Integers integers_attr(const TfliteCase *c, const char *name) {
    const Attr *attr = tf_attr(c->op, name);
    return attr ? attr_integers(attr) : (Integers){0};
}

static bool has_channels_first(const TfliteCase *c) {
    return str_is(text_attr(c, "data_format"), "NCHW");
}

static Refusal check_window(const TfliteCase *c) {
    static const char *const names[] = {"ksize", "strides", "dilations"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Integers steps = integers_attr(c, names[i]);
        size_t channels = has_channels_first(c) ? 1 : steps.count - 1;
        if (steps.count > 2 && (steps.items[0] != 1 || steps.items[channels] != 1)) {
            buf_printf(c->why, "needs %s of 1 for the batch and the channels in TFLite", names[i]);
            return REFUSED_ATTRIBUTE;
        }
    }
    return NOT_REFUSED;
}

static Refusal check_max_pool(const TfliteCase *c) {
    if (str_is(text_attr(c, "padding"), "EXPLICIT"))
        return tflite_refuse(c, REFUSED_ATTRIBUTE, "has no TFLite builtin for padding = EXPLICIT");
    return check_window(c);
}

static Refusal check_transposed_convolution(const TfliteCase *c) {
    Integers dilations = integers_attr(c, "dilations");
    vec_each (dilation, &dilations)
        if (*dilation != 1)
            return tflite_refuse(c, REFUSED_ATTRIBUTE, "has no TFLite builtin with dilations");
    return check_max_pool(c);
}

static Refusal check_volume_convolution(const TfliteCase *c) {
    Shape input = tflite_shape(c, op_operand(c->op, 0));
    Shape filter = tflite_shape(c, op_operand(c->op, 1));
    if (size_differs(shape_dim(&input, -1), shape_dim(&filter, -2)))
        return tflite_refuse(c, REFUSED_ATTRIBUTE, "has no TFLite builtin for groups of channels");
    return check_window(c);
}

static Refusal check_bias(const TfliteCase *c) {
    int rank = tflite_shape(c, op_operand(c->op, 0)).rank;
    if (!has_channels_first(c) || rank == 4 || rank == UNRANKED)
        return NOT_REFUSED;
    return tflite_refuse(c, REFUSED_ATTRIBUTE, "has a TFLite builtin for NCHW only at rank 4");
}

static bool is_read(const Op *op, uint32_t index) {
    return op_outer(op)->results[index].uses;
}

static Refusal check_batch_norm(const TfliteCase *c) {
    for (uint32_t i = 1; i < c->op->result_count; i++)
        if (is_read(c->op, i))
            return tflite_refuse(c, REFUSED_KIND,
                                 "has its statistics used, but TFLite computes only its first "
                                 "result");
    return NOT_REFUSED;
}

/* The builtin takes no more indices than the input has axes. For more, the converter first adds
 * the new axes with a Reshape, which can work out only one size. */
static Refusal check_strided_slice(const TfliteCase *c) {
    Shape input = tflite_shape(c, op_operand(c->op, 0));
    int added = __builtin_popcountll((uint64_t)integer_attr(c, "new_axis_mask"));
    int rank = input.rank, unknown = 0;
    for (int axis = 0; axis < rank; axis++)
        unknown += !size_is_known(input.dims[axis]);
    Shape begin = tflite_shape(c, op_operand(c->op, 1));
    if (added && unknown > 1 && (integer_attr(c, "ellipsis_mask") || shape_count(&begin) > rank))
        return tflite_refuse(c, REFUSED_DYNAMIC,
                             "adds an axis, which TFLite can only with at most one unknown size");
    if (rank == UNRANKED || rank + added <= HIGHEST_SLICED_RANK)
        return NOT_REFUSED;
    buf_printf(c->why, "has no TFLite builtin for rank %d, counting its new axes", rank + added);
    return REFUSED_RANK;
}

static bool may_be_all(const TfliteCase *c, uint32_t operand, double wanted) {
    const Tensor *tensor = tflite_known(c, op_operand(c->op, operand));
    for (size_t i = 0; tensor && i < tensor->count; i++)
        if (tensor_real(tensor, i) != wanted)
            return false;
    return true;
}

static Refusal check_diagonal(const TfliteCase *c) {
    if (may_be_all(c, 1, 0) && may_be_all(c, 2, -1) && may_be_all(c, 3, -1) && may_be_all(c, 4, 0))
        return NOT_REFUSED;
    return tflite_refuse(c, REFUSED_ATTRIBUTE,
                         "has a TFLite builtin only for the main diagonal of a square of zeros");
}

static Refusal check_set_diagonal(const TfliteCase *c) {
    if (may_be_all(c, 2, 0))
        return NOT_REFUSED;
    return tflite_refuse(c, REFUSED_ATTRIBUTE, "has a TFLite builtin only for the main diagonal");
}

static Refusal check_fake_quantization(const TfliteCase *c) {
    if (integer_attr(c, "num_bits") >= FEWEST_QUANTIZED_BITS)
        return NOT_REFUSED;
    buf_printf(c->why, "needs num_bits of at least %d in TFLite", FEWEST_QUANTIZED_BITS);
    return REFUSED_ATTRIBUTE;
}

static Refusal check_same_shapes(const TfliteCase *c) {
    Shape x = tflite_shape(c, op_operand(c->op, 0)), y = tflite_shape(c, op_operand(c->op, 1));
    if (shape_merge(&x, &y))
        return NOT_REFUSED;
    return tflite_refuse(c, REFUSED_RANK, "cannot broadcast in TFLite");
}

/* The converter makes a matrix product of two operands, and a sum or a transposition of one. */
static Refusal check_einsum(const TfliteCase *c) {
    enum { RESULT = 2 };
    unsigned counts[RESULT + 1][UINT8_MAX + 1] = {0}, part = 0;
    Str equation = text_attr(c, "equation");
    for (size_t i = 0; i < equation.len; i++) {
        part = equation.ptr[i] == ',' ? 1 : equation.ptr[i] == '>' ? RESULT : part;
        counts[part][(uint8_t)equation.ptr[i]]++;
    }
    bool is_binary = c->op->operand_count == 2;
    for (int label = 'A'; label <= 'z'; label++) {
        unsigned x = counts[0][label], y = counts[1][label];
        if (x > 1 || y > 1 || counts[RESULT][label] > 1)
            return tflite_refuse(c, REFUSED_ATTRIBUTE, "repeats a label, which TFLite cannot");
        if (is_binary && x + y == 1 && !counts[RESULT][label])
            return tflite_refuse(c, REFUSED_ATTRIBUTE,
                                 "sums over an axis of only one operand, which TFLite cannot");
    }
    if (is_binary && equation.len && equation.ptr[equation.len - 1] == '>')
        return tflite_refuse(c, REFUSED_ATTRIBUTE, "has no TFLite builtin for a scalar result");
    return NOT_REFUSED;
}

static const struct {
    const char *name;
    Refusal (*check)(const TfliteCase *c);
} rules[] = {
    {"tf.Atan2", check_same_shapes},
    {"tf.AvgPool", check_window},
    {"tf.BiasAdd", check_bias},
    {"tf.Conv2D", check_window},
    {"tf.Conv2DBackpropInput", check_transposed_convolution},
    {"tf.Conv3D", check_volume_convolution},
    {"tf.DepthwiseConv2dNative", check_window},
    {"tf.Einsum", check_einsum},
    {"tf.FakeQuantWithMinMaxArgs", check_fake_quantization},
    {"tf.FakeQuantWithMinMaxVars", check_fake_quantization},
    {"tf.FusedBatchNorm", check_batch_norm},
    {"tf.FusedBatchNormV3", check_batch_norm},
    {"tf.MatrixDiagV2", check_diagonal},
    {"tf.MatrixDiagV3", check_diagonal},
    {"tf.MatrixSetDiagV2", check_set_diagonal},
    {"tf.MatrixSetDiagV3", check_set_diagonal},
    {"tf.MaxPool", check_max_pool},
    {"tf.StridedSlice", check_strided_slice},
};

Refusal tflite_check_rules(const TfliteCase *c) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (op_is(c->op, rules[i].name))
            return rules[i].check(c);
    return NOT_REFUSED;
}
