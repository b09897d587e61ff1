/* Computes in i32 what a target lacks for booleans or for integers of 8 or 16 bits. */
#include "dialects/tf/ops/row.h"
#include "rewrite/passes/adapt/adapt.h"

/* Beside those that only move or compare elements: ops whose result, once the Cast back has dropped
 * its high bits, is the one that wraps around in the narrow type. */
static const char *const exact_kinds[] = {
    "Abs",
    "Add",
    "AddN",
    "AddV2",
    "ArgMax",
    "ArgMin",
    "BiasAdd",
    "BitwiseAnd",
    "BitwiseOr",
    "BitwiseXor",
    "ClipByValue",
    "Cumprod",
    "Cumsum",
    "FloorDiv",
    "FloorMod",
    "Invert",
    "Maximum",
    "Minimum",
    "Mul",
    "Neg",
    "OnesLike",
    "Prod",
    "Relu",
    "Relu6",
    "Sign",
    "Square",
    "SquaredDifference",
    "Sub",
    "Sum",
    "TopKV2",
    "Unique",
    "Where",
    "ZerosLike",
    "DepthToSpace",
    "SpaceToDepth",
    "BatchToSpaceND",
    "SpaceToBatchND",
};

/* The maximum of no elements depends on the type. */
static bool reduces_some(Emitter *e) {
    Shape shape = emit_shape(e, emit_input(e, 0));
    const Tensor *axes = emit_known(e, emit_input(e, 1));
    for (size_t i = 0; axes && i < axes->count; i++)
        if (shape_dim(&shape, tensor_integer(axes, i)) <= 0)
            return false;
    return axes;
}

/* TFLite's converter moves a gather before the Cast again, and then refuses it. */
static bool would_be_undone(const Emitter *e) {
    return (op_is(e->op, "tf.Gather") || op_is(e->op, "tf.GatherV2")) &&
           emit_dtype(emit_input(e, 0)) == DTYPE_U16;
}

static bool is_exact_in_i32(Emitter *e) {
    if (row_has(op_row(e->op), TFOP_MOVES | TFOP_COMPARES | TFOP_SELECTS))
        return !row_has(op_row(e->op), TFOP_HAS_STATE);
    for (size_t i = 0; i < COUNT_OF(exact_kinds); i++)
        if (str_is(e->op->kind->short_name, exact_kinds[i]))
            return true;
    return (op_is(e->op, "tf.Max") || op_is(e->op, "tf.Min")) && reduces_some(e);
}

static bool is_narrow(Dtype dtype) {
    return dtype == DTYPE_BOOL || dtype == DTYPE_I8 || dtype == DTYPE_U8 || dtype == DTYPE_I16 ||
           dtype == DTYPE_U16;
}

static bool holds_elements(const TfArg *arg) {
    return arg && arg->type_attr &&
           (!strcmp(arg->type_attr, "T") || !strcmp(arg->type_attr, "Tparams"));
}

static bool compute_in_i32(Emitter *e, const Replacement *self) {
    if (!is_exact_in_i32(e) || would_be_undone(e))
        return false;
    const char *kind = tf_signature(e->op)->name;
    ValueList operands = {0};
    bool widens = false;
    each_operand (use, e->op) {
        bool is_widened = is_narrow(emit_dtype(use->value)) && holds_elements(use_argument(use));
        vec_push(&operands, is_widened ? emit_cast(e, use->value, DTYPE_I32) : use->value);
        widens |= is_widened;
    }
    Value *results =
        widens ? emit_op(e, kind, carried_attrs(e, kind), operands.items, operands.count) : NULL;
    vec_free(&operands);
    for (uint32_t i = 0; results && i < e->op->result_count; i++)
        emit_result(e, emit_cast(e, results + i, emit_dtype(&e->op->results[i])));
    return results;
}

const Replacement widening_replacements[] = {
    {ANY_KIND,
     {"compute in i32",
      "Each value fits, and the Cast back wraps around just as the narrow type does."},
     compute_in_i32},
    {0},
};
