/* Ops that the converter has no builtin for, but gets rid of: they do nothing, or are part of a
 * pattern that it fuses. */
#include "dialects/checks/targets/tflite.h"

#include <math.h>

#define ROOT_OF_TWO 1.4142135623730951

static Value *source_of(const Op *op, uint32_t index) {
    Value *value = op ? op_operand(op, index) : NULL;
    return value ? value_inside_island(value_source(value)) : NULL;
}

static bool is_all(const TfliteCase *c, const Value *value, double wanted) {
    const Tensor *tensor = tflite_known(c, value);
    for (size_t i = 0; tensor && i < tensor->count; i++)
        if (!(fabs(tensor_real(tensor, i) - wanted) <= 1e-6 * fabs(wanted)))
            return false;
    return tensor;
}

static bool keeps_shape_of(const TfliteCase *c, uint32_t operand) {
    Shape given = tflite_shape(c, op_operand(c->op, operand));
    Shape result = tflite_shape(c, c->op->results);
    return shape_is_known(&given) && shape_equal(&given, &result);
}

static bool keeps_shape(const TfliteCase *c) {
    return keeps_shape_of(c, 0);
}

static bool keeps_dtype(const TfliteCase *c) {
    return dtype_of(op_operand(c->op, 0)->type) == dtype_of(c->op->results->type);
}

static bool is_neutral(const TfliteCase *c, uint32_t operand, double neutral) {
    return is_all(c, op_operand(c->op, operand), neutral) &&
           (keeps_shape_of(c, !operand) || !tflite_shape(c, op_operand(c->op, operand)).rank);
}

static bool adds_zero(const TfliteCase *c) {
    return is_neutral(c, 0, 0) || is_neutral(c, 1, 0);
}

static bool subtracts_zero(const TfliteCase *c) {
    return is_neutral(c, 1, 0);
}

static bool multiplies_by_one(const TfliteCase *c) {
    return is_neutral(c, 0, 1) || is_neutral(c, 1, 1);
}

static bool divides_by_one(const TfliteCase *c) {
    return is_neutral(c, 1, 1);
}

static bool reduces_no_axis(const TfliteCase *c) {
    Shape axes = tflite_shape(c, op_operand(c->op, 1));
    return !shape_count(&axes);
}

static bool keeps_axes(const TfliteCase *c) {
    const Tensor *order = tflite_known(c, op_operand(c->op, 1));
    for (size_t i = 0; order && i < order->count; i++)
        if (tensor_integer(order, i) != (int64_t)i)
            return false;
    return order;
}

static bool has_one_operand(const TfliteCase *c) {
    return c->op->operand_count == 1;
}

static bool has_one_dynamic_operand(const TfliteCase *c) {
    size_t dynamic = 0;
    each_operand (use, c->op) {
        Shape shape = tflite_shape(c, use->value);
        dynamic += !shape_is_known(&shape);
    }
    return dynamic == 1;
}

static bool joins_one_tensor(const TfliteCase *c) {
    for (uint32_t i = 0; i + 1 < c->op->operand_count; i++)
        if (keeps_shape_of(c, i))
            return true;
    return false;
}

static bool gathers_from_strings(const TfliteCase *c) {
    return dtype_of(c->op->results->type) == DTYPE_STRING &&
           tflite_shape(c, op_operand(c->op, 0)).rank <= 1 && tflite_known(c, op_operand(c->op, 2));
}

static bool cannot_fail(const TfliteCase *c) {
    Shape given = tflite_shape(c, op_operand(c->op, 0)), result = tflite_shape(c, c->op->results);
    for (int axis = 0; axis < given.rank; axis++)
        if (size_is_known(shape_dim(&result, axis)) != size_is_known(given.dims[axis]))
            return false;
    return given.rank != UNRANKED;
}

/* The converter turns NCHW into NHWC if it can do that to the sizes too. */
static bool can_move_channels(const TfliteCase *c) {
    return dtype_of(c->op->results->type) == DTYPE_F32 && tflite_known(c, op_operand(c->op, 0));
}

static bool always(const TfliteCase *c) {
    return true;
}

/* GELU. */

/* The other operand of an op of this kind that has the constant on either side; or NULL. */
static Value *beside(const TfliteCase *c, const Op *op, const char *kind, double constant) {
    for (uint32_t i = 0; op_is(op, kind) && i < 2; i++)
        if (is_all(c, op_operand(op, i), constant))
            return source_of(op, !i);
    return NULL;
}

/* x, if the value is x / √2; else NULL. */
static Value *unscaled(const TfliteCase *c, const Value *value) {
    const Op *op = value_op(value);
    if (op_is(op, "tf.RealDiv") && is_all(c, op_operand(op, 1), ROOT_OF_TWO))
        return source_of(op, 0);
    return beside(c, op, "tf.Mul", 1 / ROOT_OF_TWO);
}

static const Op *only_user(const Op *op) {
    const Use *use = op && op->result_count ? op_outer(op)->results->uses : NULL;
    return use && !use->next ? use->user : NULL;
}

/* Whether the op's one use is as the second factor of (x / 2) · op. */
static bool multiplies_half_of(const TfliteCase *c, const Op *op, const Value *x) {
    const Op *product = only_user(op);
    return x && op_is(product, "tf.Mul") && value_op(source_of(product, 1)) == op &&
           beside(c, value_op(source_of(product, 0)), "tf.Mul", 0.5) == x;
}

static bool is_gelu_by_erf(const TfliteCase *c) {
    const Op *sum = only_user(c->op);
    return dtype_of(c->op->results->type) == DTYPE_F32 &&
           (beside(c, sum, "tf.AddV2", 1) || beside(c, sum, "tf.Add", 1)) &&
           multiplies_half_of(c, sum, unscaled(c, source_of(c->op, 0)));
}

static bool is_gelu_by_erfc(const TfliteCase *c) {
    const Op *negation = value_op(unscaled(c, source_of(c->op, 0)));
    return dtype_of(c->op->results->type) == DTYPE_F32 && op_is(negation, "tf.Neg") &&
           multiplies_half_of(c, c->op, source_of(negation, 0));
}

static const struct {
    const char *name;
    bool (*matches)(const TfliteCase *c);
} patterns[] = {
    {"tf.Add", adds_zero},
    {"tf.AddN", has_one_operand},
    {"tf.AddV2", adds_zero},
    {"tf.All", reduces_no_axis},
    {"tf.Any", reduces_no_axis},
    {"tf.BroadcastTo", keeps_shape},
    {"tf.Cast", keeps_dtype},
    {"tf.ConcatV2", joins_one_tensor},
    {"tf.Conv2DBackpropInput", can_move_channels},
    {"tf.Div", divides_by_one},
    {"tf.EnsureShape", cannot_fail},
    {"tf.Erf", is_gelu_by_erf},
    {"tf.Erfc", is_gelu_by_erfc},
    {"tf.GatherV2", gathers_from_strings},
    {"tf.Identity", always},
    {"tf.Max", reduces_no_axis},
    {"tf.Mean", reduces_no_axis},
    {"tf.Min", reduces_no_axis},
    {"tf.Mul", multiplies_by_one},
    {"tf.Pack", has_one_operand},
    {"tf.Pad", keeps_shape},
    {"tf.Prod", reduces_no_axis},
    {"tf.RealDiv", divides_by_one},
    {"tf.ShapeN", has_one_dynamic_operand},
    {"tf.Slice", keeps_shape},
    {"tf.Sub", subtracts_zero},
    {"tf.Sum", reduces_no_axis},
    {"tf.Tile", keeps_shape},
    {"tf.Transpose", keeps_axes},
};

bool tflite_rewrites(const TfliteCase *c) {
    for (size_t i = 0; c->op->operand_count && c->op->result_count && i < COUNT_OF(patterns); i++)
        if (op_is(c->op, patterns[i].name))
            return patterns[i].matches(c);
    return false;
}
