/* Reading and writing parts of a variable, mostly by the ops that do that for a tensor. */
#include "dialects/tf/ops/indexing.h"
#include "dialects/tf/ops/variables.h"

enum { MOST_INPUTS = 5 };

/* The row's variant names the op, which gets the variable's value and the other inputs. */
static Tensor *on_value(OpContext *ctx, Tensor *extra) {
    Tensor *in[MOST_INPUTS + 1] = {variable_value(ctx, 0)};
    uint32_t count = 1;
    for (; count < MIN(ctx->in_count, MOST_INPUTS); count++)
        in[count] = ctx->in[count];
    in[count] = extra;
    Tensor *result = ctx_delegate(ctx, ctx->row->variant, in, count + (extra != NULL));
    tensor_release(in[0]);
    return result;
}

/* Reading. Only ResourceGather has batch dimensions, and it gathers along the next axis. */

static bool read_part(OpContext *ctx) {
    bool has_axis = tf_attr_named(tf_signature(ctx->op), STR("batch_dims"));
    int64_t batch = ctx_int(ctx, "batch_dims"), rank = ctx_shape(ctx, 1)->rank;
    if (batch < 0 && rank == UNRANKED)
        return true;
    Tensor *axis =
        has_axis ? tensor_scalar(DTYPE_I64, (Number){batch < 0 ? batch + rank : batch}) : NULL;
    Tensor *part = on_value(ctx, axis);
    tensor_release(axis);
    if (!part)
        return false;
    ctx->shapes[0] = part->shape;
    bool fits = ctx_match_dtype(ctx, ctx->dtypes[0], part->dtype, "a variable");
    if (tensor_is_dense(part))
        tensor_store(&ctx->out[0], tensor_share(part));
    ctx_give_unknown(ctx, part);
    tensor_release(part);
    return fits;
}

/* In a run, the kernel's call to the other op checks as much. */
static bool read_part_rule(OpContext *ctx) {
    return !ctx->infers || read_part(ctx);
}

/* Writing. */

static bool keep_shape(OpContext *ctx) {
    return variable_accepts(ctx, 0, ctx->in_count - 1) &&
           (!ctx->op->result_count || ctx_give_shape(ctx, 0, variable_shape(ctx, 0)));
}

static bool write_part_rule(OpContext *ctx) {
    Tensor *result = ctx->infers ? on_value(ctx, NULL) : NULL;
    bool fits = result || !ctx->infers;
    tensor_release(result);
    return fits && keep_shape(ctx);
}

static bool write_part(OpContext *ctx) {
    return variable_assign(ctx, 0, on_value(ctx, NULL));
}

/* Scattering whole rows, which leaves the others where they are. */

static bool scatter_rule(OpContext *ctx) {
    Shape held = variable_shape(ctx, 0);
    if (!held.rank)
        return ctx_reject(ctx, "its variable has no rows");
    return scatter_fits(ctx, &held, ctx_shape(ctx, 1), ctx_shape(ctx, 2)) && keep_shape(ctx);
}

static Tensor *writable_value(Resource *variable) {
    const Tensor *value = variable->value;
    if (value->references > 1 || !value->owned) {
        Layout layout = layout_of(&value->shape);
        tensor_store(&variable->value, tensor_gather(value, &layout, &value->shape));
    }
    return variable->value;
}

/* The row's variant names the op that combines the old elements with the new, if any does. */
static bool scatter_row(OpContext *ctx, Tensor *value, size_t place, const Shape *row) {
    int64_t index = tensor_integer(ctx->in[1], place), size = shape_count(row);
    if (index < 0 || index >= value->shape.dims[0])
        return ctx_fail(ctx, "writes row %lld of a variable with %lld", (long long)index,
                        (long long)value->shape.dims[0]);
    Tensor *updates = ctx->in[2];
    Tensor *in[] = {tensor_view(value, row, (size_t)(index * size)),
                    updates->shape.rank ? tensor_view(updates, row, place * (size_t)size)
                                        : tensor_broadcast(updates, row)};
    Tensor *result = ctx->row->variant ? ctx_delegate(ctx, ctx->row->variant, in, COUNT_OF(in))
                                       : tensor_share(in[1]);
    bool is_known = result && tensor_is_dense(result);
    if (is_known && value->dtype == DTYPE_STRING && !updates->shape.rank)
        for (int64_t i = 0; i < size; i++)
            ((Str *)in[0]->data)[i] = *(Str *)updates->data;
    else if (is_known)
        memmove(in[0]->data, result->data, (size_t)size * dtypes[value->dtype].size);
    tensor_release(result);
    tensor_release(in[0]);
    tensor_release(in[1]);
    return is_known;
}

static bool scatter_rows(OpContext *ctx) {
    if (ctx->op->result_count)
        ctx->out[0] = tensor_share(ctx->in[0]);
    Resource *variable = ctx_known_resource(ctx, RESOURCE_VARIABLE, 3, true);
    if (!variable || !variable->value || !tensor_is_dense(variable->value))
        return true;
    Tensor *value = writable_value(variable);
    Shape row = value->shape;
    shape_remove(&row, 0);
    bool ok = value->dtype == ctx->in[2]->dtype;
    for (size_t i = 0; ok && i < ctx->in[1]->count; i++)
        ok = scatter_row(ctx, value, i, &row);
    if (value->dtype == DTYPE_STRING)
        tensor_own_strings(value);
    if (!ok)
        store_forget_touched(ctx);
    return ok;
}

#define BOTH(name, rule, kernel, kind)                   \
    {name, rule, kernel, SETS_REF, kind}, {              \
        "Resource" name, rule, kernel, SETS_HANDLE, kind \
    }

const OpRow updates_rows[] = {
    {"ResourceGather", read_part_rule, read_part, ON_HANDLE, "tf.GatherV2"},
    {"ResourceGatherNd", read_part_rule, read_part, ON_HANDLE, "tf.GatherNd"},
    BOTH("ScatterUpdate", scatter_rule, scatter_rows, NULL),
    BOTH("ScatterAdd", scatter_rule, scatter_rows, "tf.Add"),
    BOTH("ScatterSub", scatter_rule, scatter_rows, "tf.Sub"),
    BOTH("ScatterMul", scatter_rule, scatter_rows, "tf.Mul"),
    BOTH("ScatterDiv", scatter_rule, scatter_rows, "tf.Div"),
    BOTH("ScatterMin", scatter_rule, scatter_rows, "tf.Minimum"),
    BOTH("ScatterMax", scatter_rule, scatter_rows, "tf.Maximum"),
    BOTH("ScatterNdUpdate", write_part_rule, write_part, "tf.TensorScatterUpdate"),
    BOTH("ScatterNdAdd", write_part_rule, write_part, "tf.TensorScatterAdd"),
    BOTH("ScatterNdSub", write_part_rule, write_part, "tf.TensorScatterSub"),
    BOTH("ScatterNdMin", write_part_rule, write_part, "tf.TensorScatterMin"),
    BOTH("ScatterNdMax", write_part_rule, write_part, "tf.TensorScatterMax"),
    BOTH("StridedSliceAssign", write_part_rule, write_part, "tf.TensorStridedSliceUpdate"),
    {0},
};
