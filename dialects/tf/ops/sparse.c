/* Ops on sparse tensors, which are a matrix of indices, a vector of values and a dense shape. */
#include "dialects/tf/ops/indexing.h"
#include "dialects/tf/ops/moving.h"

#include <complex.h>

enum { INDICES, VALUES, DENSE_SHAPE, OTHER };

/* Gives the shape of the indices, as far as any of the three inputs tells it. */
static bool sparse_fits(OpContext *ctx, Shape *indices) {
    return ctx_shape_of_rank(ctx, INDICES, 2, indices) && ctx_need_rank(ctx, VALUES, 1, 1) &&
           ctx_need_rank(ctx, DENSE_SHAPE, 1, 1) &&
           ctx_merge_size(ctx, &indices->dims[0], shape_count(ctx_shape(ctx, VALUES)),
                          "the numbers of indices and of values") &&
           ctx_merge_size(ctx, &indices->dims[1], shape_count(ctx_shape(ctx, DENSE_SHAPE)),
                          "the ranks of the indices and of the dense shape");
}

static int64_t index_at(const OpContext *ctx, int64_t row, int64_t axis) {
    return tensor_integer(ctx->in[INDICES],
                          (size_t)(row * ctx_shape(ctx, INDICES)->dims[1] + axis));
}

/* The offset of an entry in the dense tensor; negative after a complaint. */
static int64_t dense_offset(OpContext *ctx, const Shape *dense, int64_t row) {
    int64_t offset = slice_offset(dense, ctx->in[INDICES], row, dense->rank);
    if (offset < 0)
        ignores_bad_row(ctx, dense, ctx->in[INDICES], row, dense->rank);
    return offset;
}

static int64_t entry_count(const OpContext *ctx) {
    return ctx_shape(ctx, INDICES)->rank ? shape_dim(ctx_shape(ctx, INDICES), 0) : 1;
}

/* Its inputs are the indices, the shape, the values and the default. */
static bool to_dense_rule(OpContext *ctx) {
    const Shape *indices = ctx_shape(ctx, INDICES);
    int64_t depth = indices->rank == 0 || indices->rank == 1 ? 1 : shape_dim(indices, 1);
    return ctx_need_rank(ctx, INDICES, 0, 2) && ctx_need_rank(ctx, 1, 1, 1) &&
           ctx_need_rank(ctx, 2, 0, 1) && ctx_need_rank(ctx, 3, 0, 0) &&
           ctx_sizes_as_shape(ctx, 1, ctx->shapes) &&
           ctx_merge_rank(ctx, ctx->shapes, depth, "an index") &&
           ctx_merge_size(ctx, &(int64_t){entry_count(ctx)}, shape_dim(ctx_shape(ctx, 2), 0),
                          "the numbers of indices and of values");
}

static bool to_dense(OpContext *ctx) {
    Tensor *result = ctx_output(ctx, 0);
    if (!result)
        return false;
    fill_elements(result, ctx->in[3]);
    bool must_ascend = ctx_bool(ctx, "validate_indices");
    for (int64_t row = 0, count = entry_count(ctx), last = -1; row < count; row++) {
        int64_t offset = dense_offset(ctx, &result->shape, row);
        if (offset < 0)
            return false;
        if (must_ascend && offset <= last)
            return ctx_reject(ctx, "its index in row %lld is %s", (long long)row,
                              offset == last ? "repeated" : "out of order");
        copy_elements(result, offset, ctx->in[2], ctx_shape(ctx, 2)->rank ? row : 0, 1);
        last = offset;
    }
    return true;
}

static bool dense_add_rule(OpContext *ctx) {
    Shape indices;
    return sparse_fits(ctx, &indices) && ctx_sizes_as_shape(ctx, DENSE_SHAPE, ctx->shapes) &&
           ctx_merge_rank(ctx, &(Shape[]){*ctx_shape(ctx, OTHER)}[0], indices.dims[1],
                          "an index") &&
           ctx_merge_shape(ctx, ctx->shapes, ctx_shape(ctx, OTHER), "the two terms");
}

static bool dense_add(OpContext *ctx) {
    Tensor *result = ctx_output_copy(ctx, 0, ctx->in[OTHER]);
    for (int64_t row = 0; result && row < entry_count(ctx); row++) {
        int64_t offset = dense_offset(ctx, &result->shape, row);
        if (offset < 0)
            return false;
        combine_elements(COMBINE_ADD, result, offset, ctx->in[VALUES], row, 1);
    }
    return result;
}

static bool dense_product_rule(OpContext *ctx) {
    Shape indices, a, b;
    bool turns_a = ctx_bool(ctx, "adjoint_a"), turns_b = ctx_bool(ctx, "adjoint_b");
    return sparse_fits(ctx, &indices) &&
           ctx_merge_size(ctx, &indices.dims[1], 2, "the ranks of the factors") &&
           ctx_sizes_as_shape(ctx, DENSE_SHAPE, &a) && ctx_shape_of_rank(ctx, OTHER, 2, &b) &&
           ctx_merge_size(ctx, &b.dims[turns_b], shape_dim(&a, !turns_a), "the inner sizes") &&
           ctx_give_shape(ctx, 0, SHAPE(shape_dim(&a, turns_a), b.dims[!turns_b]));
}

static bool dense_product(OpContext *ctx) {
    const Tensor *b = ctx->in[OTHER];
    bool has_kernel = dtype_is_real(b->dtype) || dtype_is_complex(b->dtype);
    Tensor *result = has_kernel ? ctx_output_zeros(ctx, 0) : NULL;
    if (!result || !result->count || !b->count)
        return result;
    bool turns_a = ctx_bool(ctx, "adjoint_a"), turns_b = ctx_bool(ctx, "adjoint_b");
    int64_t width = result->shape.dims[1], depth = b->shape.dims[turns_b];
    for (int64_t row = 0; row < entry_count(ctx); row++) {
        int64_t i = index_at(ctx, row, turns_a), k = index_at(ctx, row, !turns_a);
        if (!ctx_need_index(ctx, i, result->shape.dims[0]) || !ctx_need_index(ctx, k, depth))
            return false;
        double complex x = tensor_complex(ctx->in[VALUES], (size_t)row);
        for (int64_t j = 0; j < width; j++) {
            size_t at = (size_t)(i * width + j);
            double complex y = tensor_complex(b, (size_t)(turns_b ? j * depth + k : k * width + j));
            tensor_set_complex(result, at,
                               tensor_complex(result, at) +
                                   (turns_a ? conj(x) : x) * (turns_b ? conj(y) : y));
        }
    }
    return true;
}

/* Its inputs are the indices, the shape and the new shape. */
static bool reshape_rule(OpContext *ctx) {
    Shape indices;
    if (!ctx_shape_of_rank(ctx, INDICES, 2, &indices) || !ctx_need_rank(ctx, 1, 1, 1) ||
        !ctx_shape_of_rank(ctx, 2, 1, &ctx->shapes[1]))
        return false;
    ctx->shapes[0] = SHAPE(indices.dims[0], ctx->shapes[1].dims[0]);
    return ctx_merge_size(ctx, &indices.dims[1], shape_count(ctx_shape(ctx, 1)),
                          "the ranks of the indices and of the dense shape");
}

static bool reshape(OpContext *ctx) {
    Shape old, shape;
    if (!ctx_sizes_as_shape(ctx, 1, &old) || !size_is_known(shape_count(&old)) ||
        !reshaped(ctx, &old, 2, &shape) || !shape_is_known(&shape) || !ctx_output(ctx, 0) ||
        !ctx_output(ctx, 1))
        return false;
    for (int i = 0; i < shape.rank; i++)
        tensor_set_integer(ctx->out[1], (size_t)i, shape.dims[i]);
    for (int64_t row = 0; row < entry_count(ctx); row++) {
        /* TensorFlow passes on an index out of range, so nothing can be said of it. */
        int64_t offset =
            shape_count(&old) ? slice_offset(&old, ctx->in[INDICES], row, old.rank) : -1;
        if (offset < 0)
            return false;
        unravel(ctx->out[0], (size_t)(row * shape.rank), 1, &shape, offset);
    }
    return true;
}

/* Gives the entries in these rows as results 0 and 1. */
static bool give_entries(OpContext *ctx, const int64_t *rows, int64_t count) {
    int64_t rank = ctx_shape(ctx, INDICES)->dims[1];
    if (!ctx_output_shaped(ctx, INDICES, &SHAPE(count, rank)) ||
        !ctx_output_shaped(ctx, VALUES, &SHAPE(count)))
        return false;
    for (int64_t i = 0; i < count; i++) {
        copy_elements(ctx->out[INDICES], i * rank, ctx->in[INDICES], rows[i] * rank, rank);
        copy_elements(ctx->out[VALUES], i, ctx->in[VALUES], rows[i], 1);
    }
    return true;
}

static bool reorder_rule(OpContext *ctx) {
    return sparse_fits(ctx, ctx->shapes) &&
           ctx_give_shape(ctx, VALUES, SHAPE(ctx->shapes->dims[0]));
}

static int compare_entries(const void *a, const void *b, void *context) {
    const OpContext *ctx = context;
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    for (int64_t axis = 0; axis < ctx_shape(ctx, INDICES)->dims[1]; axis++)
        if (index_at(ctx, first, axis) != index_at(ctx, second, axis))
            return index_at(ctx, first, axis) < index_at(ctx, second, axis) ? -1 : 1;
    return (first > second) - (first < second);
}

static bool reorder(OpContext *ctx) {
    size_t count = ctx->in[VALUES]->count;
    int64_t *rows = arena_array(&ctx->scratch, int64_t, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = (int64_t)i;
    qsort_r(rows, count, sizeof *rows, compare_entries, ctx);
    return give_entries(ctx, rows, (int64_t)count);
}

enum { SLICE_START = OTHER, SLICE_SIZE };

static bool slice_rule(OpContext *ctx) {
    Shape indices;
    if (!sparse_fits(ctx, &indices))
        return false;
    Shape *rank = &ctx->shapes[DENSE_SHAPE];
    *rank = SHAPE(indices.dims[1]);
    return ctx_merge_shape(ctx, rank, ctx_shape(ctx, SLICE_START), "the shape and the start") &&
           ctx_merge_shape(ctx, rank, ctx_shape(ctx, SLICE_SIZE), "the shape and the size") &&
           ctx_give_shape(ctx, INDICES, SHAPE(SIZE_UNKNOWN, rank->dims[0])) &&
           ctx_give_shape(ctx, VALUES, SHAPE(SIZE_UNKNOWN));
}

static bool slice(OpContext *ctx) {
    Shape dense, start, size;
    if (!ctx_sizes_as_shape(ctx, DENSE_SHAPE, &dense) || dense.rank <= 0 ||
        !ctx_sizes_as_shape(ctx, SLICE_START, &start) ||
        !ctx_sizes_as_shape(ctx, SLICE_SIZE, &size) || !ctx_output(ctx, DENSE_SHAPE))
        return false;
    for (int i = 0; i < dense.rank; i++)
        tensor_set_integer(ctx->out[DENSE_SHAPE], (size_t)i,
                           MIN(MAX(dense.dims[i] - start.dims[i], 0), size.dims[i]));
    int64_t *rows = arena_array(&ctx->scratch, int64_t, ctx->in[VALUES]->count), count = 0;
    for (int64_t row = 0; row < entry_count(ctx); row++) {
        bool is_inside = true;
        for (int i = 0; is_inside && i < dense.rank; i++)
            is_inside = index_at(ctx, row, i) >= start.dims[i] &&
                        index_at(ctx, row, i) - start.dims[i] < size.dims[i];
        if (is_inside)
            rows[count++] = row;
    }
    if (!give_entries(ctx, rows, count))
        return false;
    for (size_t i = 0; i < ctx->out[INDICES]->count; i++)
        ((int64_t *)ctx->out[INDICES]->data)[i] -= start.dims[i % (size_t)dense.rank];
    return true;
}

enum { WAS_EMPTY = 2, NEW_ROWS };

static bool fill_empty_rows_rule(OpContext *ctx) {
    Shape indices, dense;
    return sparse_fits(ctx, &indices) && ctx_need_rank(ctx, OTHER, 0, 0) &&
           ctx_sizes_as_shape(ctx, DENSE_SHAPE, &dense) &&
           (indices.dims[1] || ctx_reject(ctx, "a scalar has no rows")) &&
           ctx_give_shape(ctx, INDICES, SHAPE(SIZE_UNKNOWN, indices.dims[1])) &&
           ctx_give_shape(ctx, VALUES, SHAPE(SIZE_UNKNOWN)) &&
           ctx_give_shape(ctx, WAS_EMPTY, SHAPE(shape_dim(&dense, 0))) &&
           ctx_give_shape(ctx, NEW_ROWS, SHAPE(indices.dims[0]));
}

static bool fill_empty_rows(OpContext *ctx) {
    if (!ctx_output(ctx, WAS_EMPTY) || !ctx_output(ctx, NEW_ROWS))
        return false;
    int64_t height = (int64_t)ctx->out[WAS_EMPTY]->count, rank = ctx_shape(ctx, INDICES)->dims[1],
            *next = arena_array(&ctx->scratch, int64_t, (size_t)height), count = 0;
    for (int64_t row = 0; row < entry_count(ctx); row++) {
        if (!ctx_need_index(ctx, index_at(ctx, row, 0), height))
            return false;
        next[index_at(ctx, row, 0)]++;
    }
    for (int64_t i = 0; i < height; i++) {
        int64_t length = next[i];
        tensor_set_integer(ctx->out[WAS_EMPTY], (size_t)i, !length);
        next[i] = count;
        count += MAX(length, 1);
    }
    ctx->shapes[INDICES].dims[0] = ctx->shapes[VALUES].dims[0] = count;
    if (!ctx_output_zeros(ctx, INDICES) || !ctx_output(ctx, VALUES))
        return false;
    fill_elements(ctx->out[VALUES], ctx->in[OTHER]);
    for (int64_t i = 0; i < height; i++)
        tensor_set_integer(ctx->out[INDICES], (size_t)(next[i] * rank), i);
    for (int64_t row = 0; row < entry_count(ctx); row++) {
        int64_t place = next[index_at(ctx, row, 0)]++;
        copy_elements(ctx->out[INDICES], place * rank, ctx->in[INDICES], row * rank, rank);
        copy_elements(ctx->out[VALUES], place, ctx->in[VALUES], row, 1);
        tensor_set_integer(ctx->out[NEW_ROWS], (size_t)row, place);
    }
    return true;
}

const OpRow sparse_rows[] = {
    {"SparseToDense", to_dense_rule, to_dense, TFOP_MOVES},
    {"SparseTensorDenseAdd", dense_add_rule, dense_add},
    {"SparseTensorDenseMatMul", dense_product_rule, dense_product, TFOP_WIDENS},
    {"SparseReshape", reshape_rule, reshape},
    {"SparseReorder", reorder_rule, reorder},
    {"SparseSlice", slice_rule, slice},
    {"SparseFillEmptyRows", fill_empty_rows_rule, fill_empty_rows},
    {0},
};
