/* Variables. One that was never assigned has its saved value, and is unknown if it has none. */
#include "dialects/tf/ops/variables.h"

#include "dialects/tf/variables.h"
#include "dialects/tf/verifiers/verifiers.h"

Tensor *variable_value(const OpContext *ctx, uint32_t input) {
    Tensor *token = ctx->in[input];
    const Resource *variable = ctx_resource(ctx, input, RESOURCE_VARIABLE);
    if (variable)
        return resource_read(variable);
    /* Inference knows a ref as it knows a value. */
    if (token->dtype != DTYPE_RESOURCE && token->kind <= TENSOR_UNKNOWN)
        return tensor_share(token);
    Tensor *value = token->contents
                        ? tensor_abstract(token->contents->dtype, &token->contents->element)
                        : tensor_unknown(NULL);
    value->about.cause = token->kind == TENSOR_UNKNOWN ? token->about.cause : NULL;
    return value;
}

Shape variable_shape(const OpContext *ctx, uint32_t input) {
    Tensor *value = variable_value(ctx, input);
    Shape shape = value->shape;
    tensor_release(value);
    return shape;
}

static Dtype variable_dtype(const OpContext *ctx, uint32_t input) {
    Tensor *value = variable_value(ctx, input);
    Dtype dtype = value->dtype;
    tensor_release(value);
    return dtype;
}

bool variable_accepts(OpContext *ctx, uint32_t variable, uint32_t value) {
    return ctx_match_dtype(ctx, ctx->in[value]->dtype, variable_dtype(ctx, variable), "a variable");
}

bool variable_assign(OpContext *ctx, uint32_t input, Tensor *owned) {
    Resource *variable = ctx_resource(ctx, input, RESOURCE_VARIABLE);
    if (!owned)
        return false;
    if (!variable) {
        tensor_release(owned);
        return !tensor_is_dense(ctx->in[input]) || ctx_reject(ctx, "it can only change a variable");
    }
    if (owned->kind == TENSOR_UNKNOWN && !owned->about.cause)
        tensor_store(&owned, tensor_unknown(variable->creator));
    tensor_store(&variable->value, owned);
    tensor_store(&variable->unknown, NULL);
    return !ctx->op->result_count || ctx_give(ctx, 0, tensor_share(ctx->in[0]));
}

/* Making them. */

static bool ref_rule(OpContext *ctx) {
    return ctx_give_shape(ctx, 0, ctx_shape_attr(ctx, "shape"));
}

/* The first version could not tell a scalar from an unknown shape. */
static bool old_ref_rule(OpContext *ctx) {
    Shape shape = ctx_shape_attr(ctx, "shape");
    return ctx_give_shape(ctx, 0, shape.rank ? shape : SHAPE_UNRANKED);
}

static bool give_ref(OpContext *ctx, Resource *variable) {
    if (!variable->dtype) {
        variable->dtype = ctx->dtypes[0];
        variable->element = ctx->shapes[0];
    }
    return ctx_give(ctx, 0, resource_token(TENSOR_REF, variable));
}

/* NULL if its saved value cannot be read. */
static Resource *restored_variable(OpContext *ctx) {
    Resource *variable = store_find(ctx, RESOURCE_VARIABLE);
    SavedValues saved = {0};
    if (!variable->value && !variable->unknown && !ctx_saved_values(ctx, &saved))
        return NULL;
    if (saved.count == 1)
        variable->value = tensor_share(saved.items[0]);
    return variable;
}

static bool ref(OpContext *ctx) {
    Resource *variable = restored_variable(ctx);
    return variable && give_ref(ctx, variable);
}

static bool temporary(OpContext *ctx) {
    return give_ref(ctx, store_add(ctx, NULL));
}

static bool handle_rule(OpContext *ctx) {
    return ctx_give_contents(
        ctx, 0, SHAPE_SCALAR,
        ctx->infers ? &(Contents){ctx_dtype(ctx, "dtype"), ctx_shape_attr(ctx, "shape"), 1} : NULL);
}

static bool handle(OpContext *ctx) {
    Resource *variable =
        is_anonymous_resource(ctx->op) ? store_add(ctx, NULL) : restored_variable(ctx);
    return variable && ctx_give_handle(ctx, variable);
}

/* Reading them. */

static bool read_rule(OpContext *ctx) {
    for (uint32_t i = 0; i < MIN(ctx->in_count, ctx->op->result_count); i++) {
        if (!ctx_match_dtype(ctx, ctx->dtypes[i], variable_dtype(ctx, i), "a variable"))
            return false;
        ctx->shapes[i] = variable_shape(ctx, i);
    }
    return true;
}

static bool read_variables(OpContext *ctx) {
    for (uint32_t i = 0; i < MIN(ctx->in_count, ctx->op->result_count); i++)
        if (ctx_resource(ctx, i, RESOURCE_VARIABLE))
            ctx->out[i] = variable_value(ctx, i);
    return true;
}

static bool destroy(OpContext *ctx) {
    read_variables(ctx);
    if (ctx->in[0]->kind == TENSOR_HANDLE || ctx->in[0]->kind == TENSOR_REF) {
        Resource *resource = ctx->in[0]->about.resource;
        resource_clear(resource);
        resource->unknown = tensor_unknown(resource->creator);
    }
    return true;
}

static bool is_initialized(OpContext *ctx) {
    const Resource *variable = ctx_known_resource(ctx, RESOURCE_VARIABLE, 0, false);
    if (!variable || (!variable->value && variable->identity))
        return true;
    return ctx_give(ctx, 0, tensor_scalar(DTYPE_BOOL, (Number){variable->value != NULL}));
}

static bool measure_rule(OpContext *ctx) {
    Shape shape = variable_shape(ctx, 0);
    return shape.rank == UNRANKED ? ctx_give_shape(ctx, 0, shape_of_rank(1))
                                  : ctx_give_sizes(ctx, 0, SHAPE(shape.rank), shape.dims);
}

static bool measure(OpContext *ctx) {
    Tensor *value = variable_value(ctx, 0);
    Tensor *sizes = shape_is_known(&value->shape) ? ctx_output(ctx, 0) : NULL;
    for (size_t i = 0; sizes && i < sizes->count; i++)
        tensor_set_integer(sizes, i, value->shape.dims[i]);
    ctx_give_unknown(ctx, value);
    tensor_release(value);
    return true;
}

/* Assigning to them. */

static bool fit_value(OpContext *ctx, Shape held) {
    if (!variable_accepts(ctx, 0, 1) ||
        !ctx_merge_shape(ctx, &held, ctx_shape(ctx, 1), "the variable and the value"))
        return false;
    return !ctx->op->result_count || ctx_give_shape(ctx, 0, held);
}

static bool assign_ref_rule(OpContext *ctx) {
    const Resource *variable = ctx_resource(ctx, 0, RESOURCE_VARIABLE);
    if (!ctx_bool(ctx, "validate_shape"))
        return fit_value(ctx, SHAPE_UNRANKED);
    bool is_new = variable && variable->dtype && !variable->value && !variable->unknown;
    return fit_value(ctx, is_new ? variable->element : variable_shape(ctx, 0));
}

/* TensorFlow holds a value to the declared shape when it loads the graph, not when it runs it. */
static bool assign_handle_rule(OpContext *ctx) {
    bool validates = ctx->infers || attr_is_true(op_attr(ctx->op, "validate_shape"));
    return fit_value(ctx, validates ? variable_shape(ctx, 0) : SHAPE_UNRANKED);
}

static bool assign(OpContext *ctx) {
    return variable_assign(ctx, 0, tensor_share(ctx->in[1]));
}

static bool combine_rule(OpContext *ctx) {
    return fit_value(ctx, variable_shape(ctx, 0));
}

static bool combine(OpContext *ctx) {
    Tensor *in[] = {variable_value(ctx, 0), ctx->in[1]};
    Tensor *result = ctx_delegate(ctx, ctx->row->variant, in, COUNT_OF(in));
    tensor_release(in[0]);
    return variable_assign(ctx, 0, result);
}

static bool count_rule(OpContext *ctx) {
    return (variable_shape(ctx, 0).rank <= 0 || ctx_reject(ctx, "it counts only in a scalar")) &&
           rule_scalar(ctx);
}

static bool count_up(OpContext *ctx) {
    Resource *variable = ctx_known_resource(ctx, RESOURCE_VARIABLE, 0, true);
    Tensor *old = variable ? ctx->out[0] = resource_read(variable) : NULL;
    if (!old || !tensor_is_dense(old))
        return true;
    if (!ctx_match_dtype(ctx, ctx->dtypes[0], old->dtype, "a variable"))
        return false;
    if (!dtype_is_integer(old->dtype))
        return ctx_fail(ctx, "counts only in integers");
    if (tensor_integer(old, 0) >= ctx_int(ctx, "limit"))
        return ctx_fail(ctx, "has reached its limit, %lld", (long long)ctx_int(ctx, "limit"));
    tensor_store(&variable->value, tensor_scalar(old->dtype, (Number){tensor_integer(old, 0) + 1}));
    return true;
}

static bool do_nothing(OpContext *ctx) {
    return true;
}

enum { VARIABLE = ON_HANDLE | TFOP_VARIABLE | TFOP_STATES_SHAPE };

const OpRow variables_rows[] = {
    {"Variable", old_ref_rule, ref, VARIABLE},
    {"VariableV2", ref_rule, ref, VARIABLE},
    {"VarHandleOp", handle_rule, handle, VARIABLE, .verify = verify_one_subtype},
    {"TemporaryVariable", ref_rule, temporary, ON_HANDLE | TFOP_STATES_SHAPE},
    {"DestroyTemporaryVariable", read_rule, destroy, ON_REF},
    {"DestroyResourceOp", NULL, destroy, ON_HANDLE},
    {"ReadVariableOp", read_rule, read_variables, ON_HANDLE},
    {"_ReadVariablesOp", read_rule, read_variables, ON_HANDLE},
    {"DisableCopyOnRead", NULL, do_nothing, ON_HANDLE},
    {"IsVariableInitialized", rule_scalar, is_initialized, ON_REF},
    {"VarIsInitializedOp", rule_scalar, is_initialized, ON_HANDLE},
    {"VariableShape", measure_rule, measure, ON_HANDLE, .verify = verify_variable_shape},
    {"Assign", assign_ref_rule, assign, SETS_REF, .plain = "Identity"},
    {"AssignAdd", combine_rule, combine, SETS_REF, "tf.Add", .plain = "Add"},
    {"AssignSub", combine_rule, combine, SETS_REF, "tf.Sub", .plain = "Sub"},
    {"AssignVariableOp", assign_handle_rule, assign, SETS_HANDLE},
    {"AssignAddVariableOp", combine_rule, combine, SETS_HANDLE, "tf.Add"},
    {"AssignSubVariableOp", combine_rule, combine, SETS_HANDLE, "tf.Sub"},
    {"CountUpTo", count_rule, count_up, SETS_REF},
    {"ResourceCountUpTo", count_rule, count_up, SETS_HANDLE},
    {0},
};
