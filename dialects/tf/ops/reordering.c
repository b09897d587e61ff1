/* Ops that put the same elements in another order. */
#include "dialects/tf/ops/moving.h"
#include "dialects/tf/verifiers/verifiers.h"

#include <complex.h>

/* Gives each entry of the order that is known as an axis from 0, and the others as -1. */
static bool read_order(OpContext *ctx, Shape *own, Shape *order) {
    *own = *ctx_shape(ctx, 0);
    if (!ctx_size_per_axis(ctx, 1, own, order))
        return false;
    bool is_taken[MOST_DIMENSIONS] = {0};
    for (int i = 0, axis = -1; i < order->rank; order->dims[i++] = axis) {
        if (!ctx_axis(ctx, order->dims[i], own->rank, &axis))
            return false;
        if (axis >= 0 && is_taken[axis])
            return ctx_reject(ctx, "its order names axis %d twice", axis);
        if (axis >= 0)
            is_taken[axis] = true;
    }
    return true;
}

static bool transpose_rule(OpContext *ctx) {
    Shape own, order;
    if (!read_order(ctx, &own, &order))
        return false;
    ctx->shapes[0] = own;
    for (int i = 0; own.rank > 1 && i < own.rank; i++)
        ctx->shapes->dims[i] = order.dims[i] < 0 ? SIZE_UNKNOWN : own.dims[order.dims[i]];
    return true;
}

static bool transpose(OpContext *ctx) {
    Shape own, order;
    if (!read_order(ctx, &own, &order))
        return false;
    Layout packed = layout_of(&own), moved = {0};
    for (int i = 0; i < own.rank; i++)
        moved.strides[i] = packed.strides[order.dims[i]];
    return ctx_give_block(ctx, 0, ctx->in[0], &moved, ctx->shapes);
}

static bool conjugate_transpose(OpContext *ctx) {
    if (!transpose(ctx))
        return false;
    if (!dtype_is_complex(ctx->dtypes[0]))
        return true;
    Tensor *moved = tensor_share(ctx->out[0]), *result = ctx_output(ctx, 0);
    for (size_t i = 0; result && i < result->count; i++)
        tensor_set_complex(result, i, conj(tensor_complex(moved, i)));
    tensor_release(moved);
    return result;
}

static bool invert_permutation_rule(OpContext *ctx) {
    return ctx_shape_of_rank(ctx, 0, 1, ctx->shapes);
}

static bool invert_permutation(OpContext *ctx) {
    Tensor *result = ctx_output(ctx, 0);
    if (!result)
        return false;
    bool *is_taken = arena_array(&ctx->scratch, bool, result->count);
    for (size_t i = 0; i < result->count; i++) {
        size_t place = (size_t)tensor_integer(ctx->in[0], i);
        if (place >= result->count || is_taken[place])
            return ctx_reject(ctx, "it needs each of the numbers below %zu once", result->count);
        is_taken[place] = true;
        tensor_set_integer(result, place, (int64_t)i);
    }
    return true;
}

/* Reverse has a boolean for each axis, and ReverseV2 a list of axes. */
static bool read_reversed(OpContext *ctx, Shape *shape, bool *is_reversed) {
    const Tensor *axes = ctx->in[1];
    *shape = *ctx_shape(ctx, 0);
    /* The kernels pass a scalar on whatever the axes are, and any unranked input may be one. */
    if (shape->rank <= 0)
        return !ctx->infers || ctx_need_rank(ctx, 1, 1, 1);
    if (!ctx_need_rank(ctx, 1, 1, 1))
        return false;
    bool has_flags = axes->dtype == DTYPE_BOOL;
    if (has_flags && !ctx_merge_rank(ctx, shape, shape_count(&axes->shape), "a flag"))
        return false;
    for (size_t i = 0; i < axes->count; i++) {
        int axis = has_flags && tensor_is_dense(axes) && tensor_integer(axes, i) ? (int)i : -1;
        if (!has_flags && !ctx_axis(ctx, ctx_size(ctx, 1, i), shape->rank, &axis))
            return false;
        if (axis >= 0 && is_reversed[axis])
            return ctx_reject(ctx, "it names axis %d twice", axis);
        if (axis >= 0)
            is_reversed[axis] = true;
    }
    return true;
}

static bool reverse_rule(OpContext *ctx) {
    return read_reversed(ctx, ctx->shapes, (bool[MOST_DIMENSIONS]){0});
}

static bool reverse(OpContext *ctx) {
    bool is_reversed[MOST_DIMENSIONS] = {0};
    Shape shape;
    if (!read_reversed(ctx, &shape, is_reversed))
        return false;
    Layout layout = layout_of(&shape);
    for (int i = 0; i < shape.rank; i++)
        if (is_reversed[i]) {
            layout.offset += (shape.dims[i] - 1) * layout.strides[i];
            layout.strides[i] *= -1;
        }
    return ctx_give_block(ctx, 0, ctx->in[0], &layout, &shape);
}

static bool reverse_sequence_rule(OpContext *ctx) {
    int64_t time = ctx_int(ctx, "seq_dim"), batch = ctx_int(ctx, "batch_dim");
    Shape *shape = ctx->shapes, lengths;
    *shape = *ctx_shape(ctx, 0);
    if (time < 0 || batch < 0 || time == batch)
        return ctx_reject(ctx, "seq_dim and batch_dim must be two axes, counted from 0");
    return ctx_shape_of_rank(ctx, 1, 1, &lengths) &&
           ctx_axis(ctx, MAX(time, batch), shape->rank, &(int){0}) &&
           (shape->rank == UNRANKED || ctx_merge_size(ctx, &shape->dims[batch], lengths.dims[0],
                                                      "the batch and the number of lengths"));
}

static bool reverse_sequence(OpContext *ctx) {
    Tensor *result = ctx_output_copy(ctx, 0, ctx->in[0]);
    if (!result)
        return false;
    int64_t time = ctx_int(ctx, "seq_dim"), batch = ctx_int(ctx, "batch_dim");
    Shape block = result->shape;
    Layout to = layout_of(&block), from = to;
    from.strides[time] *= -1;
    block.dims[batch] = 1;
    for (size_t i = 0; i < ctx->in[1]->count; i++) {
        int64_t length = block.dims[time] = tensor_integer(ctx->in[1], i);
        if (length < 0 || length > result->shape.dims[time])
            return ctx_reject(ctx, "the length %lld is not from 0 to %lld", (long long)length,
                              (long long)result->shape.dims[time]);
        to.offset = (int64_t)i * to.strides[batch];
        from.offset = to.offset + (length - 1) * to.strides[time];
        tensor_copy_block(result, &to, ctx->in[0], &from, &block);
    }
    return true;
}

static bool roll_rule(OpContext *ctx) {
    Shape shifts = *ctx_shape(ctx, 1);
    for (size_t i = 0; i < ctx->in[2]->count; i++)
        if (!ctx_axis(ctx, ctx_size(ctx, 2, i), ctx_shape(ctx, 0)->rank, &(int){0}))
            return false;
    return ctx_need_rank(ctx, 0, 1, MOST_DIMENSIONS) && ctx_need_rank(ctx, 1, 0, 1) &&
           ctx_merge_shape(ctx, &shifts, ctx_shape(ctx, 2), "the shifts and the axes") &&
           rule_like_input(ctx);
}

/* Each axis that is shifted has two parts, which change places. */
static void roll_from(Tensor *result, const Tensor *source, const int64_t *shifts, int axis,
                      Layout to, Layout from, Shape block) {
    if (axis == block.rank) {
        tensor_copy_block(result, &to, source, &from, &block);
        return;
    }
    int64_t shift = shifts[axis], kept = block.dims[axis] - shift;
    Layout later = to;
    later.offset += shift * to.strides[axis];
    block.dims[axis] = kept;
    roll_from(result, source, shifts, axis + 1, later, from, block);
    from.offset += kept * from.strides[axis];
    block.dims[axis] = shift;
    if (shift)
        roll_from(result, source, shifts, axis + 1, to, from, block);
}

static bool roll(OpContext *ctx) {
    Tensor *result = ctx_output(ctx, 0);
    if (!result || !result->count)
        return result;
    const Shape *shape = &result->shape;
    int64_t shifts[MOST_DIMENSIONS] = {0};
    for (size_t i = 0; i < ctx->in[2]->count; i++) {
        int64_t axis = (tensor_integer(ctx->in[2], i) + shape->rank) % shape->rank,
                size = shape->dims[axis];
        shifts[axis] = (shifts[axis] + tensor_integer(ctx->in[1], i) % size + size) % size;
    }
    roll_from(result, ctx->in[0], shifts, 0, layout_of(shape), layout_of(shape), *shape);
    return true;
}

const OpRow reordering_rows[] = {
    {"Transpose", transpose_rule, transpose, TFOP_MOVES, .verify = verify_transpose},
    {"ConjugateTranspose", transpose_rule, conjugate_transpose},
    {"InvertPermutation", invert_permutation_rule, invert_permutation},
    {"Reverse", reverse_rule, reverse, TFOP_MOVES},
    {"ReverseV2", reverse_rule, reverse, TFOP_MOVES},
    {"ReverseSequence", reverse_sequence_rule, reverse_sequence, TFOP_MOVES},
    {"Roll", roll_rule, roll, TFOP_MOVES},
    {0},
};
