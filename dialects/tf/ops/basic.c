/* Constants, inputs, and the ops that pass a value on. */
#include "dialects/tf/ops/context.h"
#include "dialects/tf/verifiers/verifiers.h"

static bool constant_rule(OpContext *ctx) {
    const Attr *value = op_attr(ctx->op, "value");
    /* The kernel gives the value as it is, whatever else the op states. */
    if (attr_is(value, ATTR_DENSE) && dtype_of(value->type))
        ctx->dtypes[0] = dtype_of(value->type);
    return ctx_give_shape(
        ctx, 0, shape_of_type(value && value->type ? value->type : ctx->op->results->type));
}

static bool constant(OpContext *ctx) {
    ctx->out[0] = tensor_from_attr(op_attr(ctx->op, "value"));
    return true;
}

/* The import has already settled what an old Placeholder means by an empty shape. */
static bool input_rule(OpContext *ctx) {
    Shape shape = shape_of_type(ctx->op->results->type), stated = ctx_shape_attr(ctx, "shape");
    if (stated.rank > 0)
        shape_merge(&shape, &stated);
    return ctx_give_shape(ctx, 0, shape);
}

static bool default_rule(OpContext *ctx) {
    Shape stated = ctx_shape_attr(ctx, "shape"), both = stated;
    return ctx_merge_shape(ctx, &both, ctx_shape(ctx, 0), "the default and the stated shape") &&
           ctx_give_shape(ctx, 0, stated);
}

static bool pass_on(OpContext *ctx) {
    for (uint32_t i = 0; i < MIN(ctx->in_count, ctx->op->result_count); i++)
        ctx->out[i] = tensor_share(ctx->in[i]);
    return true;
}

/* Inference learns all that it knew of the input. */
static bool pass_on_rule(OpContext *ctx) {
    for (uint32_t i = 0; i < MIN(ctx->in_count, ctx->op->result_count); i++)
        ctx->shapes[i] = *ctx_shape(ctx, i);
    return !ctx->infers || pass_on(ctx);
}

static bool ensure_shape_rule(OpContext *ctx) {
    Shape stated = ctx_shape_attr(ctx, "shape");
    ctx->shapes[0] = *ctx_shape(ctx, 0);
    return ctx_merge_shape(ctx, ctx->shapes, &stated, "the input and the shape to ensure") &&
           (!ctx->infers || !ctx->in[0]->count || pass_on(ctx));
}

static bool to_bool(OpContext *ctx) {
    return ctx_give(ctx, 0, tensor_scalar(DTYPE_BOOL, (Number){tensor_is_true(ctx->in[0])}));
}

enum { PASSES = TFOP_PASSES_ON | TFOP_TAKES_ANY, INPUT = TFOP_INPUT | TFOP_STATES_SHAPE };

const OpRow basic_rows[] = {
    {"Const", constant_rule, constant, .verify = verify_const},
    {"HostConst", constant_rule, constant},
    {"Placeholder", input_rule, NULL, INPUT},
    {"PlaceholderV2", input_rule, NULL, INPUT},
    {"PlaceholderWithDefault", default_rule, pass_on, INPUT | PASSES},
    {"NoOp", NULL, pass_on, TFOP_TAKES_ANY},
    {"Identity", pass_on_rule, pass_on, PASSES},
    {"IdentityN", pass_on_rule, pass_on, PASSES},
    {"RefIdentity", pass_on_rule, pass_on, PASSES | TFOP_TAKES_REF, .plain = "Identity"},
    {"StopGradient", pass_on_rule, pass_on, PASSES},
    {"PreventGradient", pass_on_rule, pass_on, PASSES},
    {"Snapshot", pass_on_rule, pass_on, PASSES | TFOP_COPIES},
    {"DeepCopy", pass_on_rule, pass_on, PASSES | TFOP_COPIES},
    {"GuaranteeConst", pass_on_rule, pass_on, PASSES},
    {"DebugGradientIdentity", pass_on_rule, pass_on, PASSES},
    {"ToBool", rule_scalar, to_bool},
    {"EnsureShape", ensure_shape_rule, pass_on, TFOP_TAKES_ANY},
    {0},
};
