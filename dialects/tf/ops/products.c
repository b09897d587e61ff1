/* Products of matrices, of batches of them, and of vectors. */
#include "dialects/tf/ops/elementwise.h"
#include "dialects/tf/ops/fused.h"
#include "dialects/tf/ops/numerics.h"
#include "dialects/tf/verifiers/verifiers.h"

typedef struct Product {
    const char *transposes[2]; /* the attributes that say so */
    bool is_batched;           /* which makes a transpose an adjoint */
    bool broadcasts;
} Product;

static const Product plain = {{"transpose_a", "transpose_b"}};
static const Product batched = {{"adj_x", "adj_y"}, true};
static const Product broadcasting = {{"adj_x", "adj_y"}, true, true};

/* An input as a batch of matrices, after any transposing. */
typedef struct Factor {
    Shape batch;
    int64_t rows, columns;
    bool is_transposed;
} Factor;

static Factor read_factor(const OpContext *ctx, uint32_t input) {
    const Product *product = ctx->row->variant;
    const Shape *shape = ctx_shape(ctx, input);
    bool is_transposed = ctx_bool(ctx, product->transposes[input]);
    Factor factor = {SHAPE_SCALAR, shape_dim(shape, is_transposed ? -1 : -2),
                     shape_dim(shape, is_transposed ? -2 : -1), is_transposed};
    if (product->is_batched)
        shape_extend(&factor.batch, shape, 0, shape->rank - 2);
    return factor;
}

static bool product_rule(OpContext *ctx) {
    const Product *product = ctx->row->variant;
    int most = product->is_batched ? MOST_DIMENSIONS : 2;
    Factor a = read_factor(ctx, 0), b = read_factor(ctx, 1);
    if (!ctx_need_rank(ctx, 0, 2, most) || !ctx_need_rank(ctx, 1, 2, most) ||
        !ctx_merge_size(ctx, &a.columns, b.rows, "the inner sizes") ||
        !(product->broadcasts ? ctx_broadcast(ctx, &a.batch, &b.batch)
                              : ctx_merge_shape(ctx, &a.batch, &b.batch, "the batches")))
        return false;
    if (!fused_merge_bias(ctx, &b.columns))
        return false;
    shape_extend(&a.batch, &SHAPE(a.rows, b.columns), 0, 2);
    ctx->multiply_adds = size_multiply(shape_count(&a.batch), a.columns);
    return ctx_give_shape(ctx, 0, a.batch);
}

/* The factor's matrix for the one at `index` in the result's batch. */
static Matrix matrix_for(const Tensor *tensor, const Factor *factor, const Shape *batch,
                         int64_t index, bool is_adjoint) {
    Layout layout = layout_broadcast(&factor->batch, batch);
    int64_t own = 0;
    for (int axis = batch->rank - 1; axis >= 0; index /= batch->dims[axis--])
        own += index % batch->dims[axis] * layout.strides[axis];
    Matrix matrix = matrix_at(tensor, own * factor->rows * factor->columns,
                              shape_dim(&tensor->shape, -2), shape_dim(&tensor->shape, -1));
    matrix.is_conjugated = is_adjoint;
    return factor->is_transposed ? matrix_transposed(matrix) : matrix;
}

static bool multiply(OpContext *ctx) {
    const Product *product = ctx->row->variant;
    Tensor *result = ctx_output(ctx, 0);
    if (!result || !result->count)
        return result;
    if (!blas_load(ctx))
        return false;
    /* BatchMatMulV3 takes other dtypes than it gives. */
    Tensor *left = tensor_cast(ctx->in[0], result->dtype);
    Tensor *right = tensor_cast(ctx->in[1], result->dtype);
    Factor a = read_factor(ctx, 0), b = read_factor(ctx, 1);
    Shape batch = result->shape;
    batch.rank -= 2;
    int64_t count = shape_count(&batch);
    if (shape_count(&b.batch) == 1 && !a.is_transposed)
        matrix_multiply(ctx, matrix_at(result, 0, count * a.rows, b.columns),
                        matrix_at(left, 0, count * a.rows, a.columns),
                        matrix_for(right, &b, &batch, 0, product->is_batched));
    else
        for (int64_t i = 0; i < count; i++)
            matrix_multiply(ctx, matrix_at(result, i * a.rows * b.columns, a.rows, b.columns),
                            matrix_for(left, &a, &batch, i, product->is_batched),
                            matrix_for(right, &b, &batch, i, product->is_batched));
    tensor_release(left);
    tensor_release(right);
    return fused_apply(ctx);
}

static bool cross_rule(OpContext *ctx) {
    if (!rule_same_shapes(ctx) || !ctx_need_rank(ctx, 0, 1, MOST_DIMENSIONS))
        return false;
    return ctx->shapes->rank < 1 ||
           ctx_merge_size(ctx, &ctx->shapes->dims[ctx->shapes->rank - 1], 3, "the last sizes");
}

static bool cross(OpContext *ctx) {
    const Tensor *a = ctx->in[0], *b = ctx->in[1];
    Tensor *result = ctx_output(ctx, 0);
    for (size_t i = 0; result && i < result->count; i++) {
        size_t j = i - i % 3 + (i + 1) % 3, k = i - i % 3 + (i + 2) % 3;
        if (dtype_is_real(a->dtype)) {
            tensor_set_real(result, i,
                            tensor_real(a, j) * tensor_real(b, k) -
                                tensor_real(a, k) * tensor_real(b, j));
            continue;
        }
        uint64_t forwards = (uint64_t)tensor_integer(a, j) * (uint64_t)tensor_integer(b, k),
                 backwards = (uint64_t)tensor_integer(a, k) * (uint64_t)tensor_integer(b, j);
        tensor_set_integer(result, i, (int64_t)(forwards - backwards));
    }
    return result != NULL;
}

const OpRow products_rows[] = {
    {"MatMul", product_rule, multiply, TFOP_WIDENS, &plain},
    {"_FusedMatMul", product_rule, multiply, TFOP_WIDENS, &plain},
    {"SparseMatMul", product_rule, multiply, TFOP_WIDENS, &plain},
    {"BatchMatMul", product_rule, multiply, TFOP_WIDENS, &batched, .verify = verify_batch_matmul},
    {"BatchMatMulV2", product_rule, multiply, TFOP_WIDENS, &broadcasting,
     .verify = verify_broadcast_matmul},
    {"BatchMatMulV3", product_rule, multiply, TFOP_WIDENS, &broadcasting},
    {"Cross", cross_rule, cross},
    {0},
};
