#include "dialects/tf/ops/numerics.h"

#include <cblas.h>

static void *element_at(Matrix matrix, int64_t offset) {
    return (char *)matrix.data + offset * (int64_t)dtypes[matrix.dtype].size;
}

Matrix matrix_at(const Tensor *tensor, int64_t offset, int64_t rows, int64_t columns) {
    return (Matrix){tensor->dtype, tensor_at(tensor, (size_t)offset), rows, columns, columns};
}

Matrix matrix_rows(Matrix matrix, int64_t first, int64_t count) {
    matrix.data = element_at(matrix, matrix.is_transposed ? first : first * matrix.stride);
    matrix.rows = count;
    return matrix;
}

Matrix matrix_columns(Matrix matrix, int64_t first, int64_t count) {
    matrix.data = element_at(matrix, first);
    matrix.columns = count;
    return matrix;
}

Matrix matrix_transposed(Matrix matrix) {
    SWAP(matrix.rows, matrix.columns);
    matrix.is_transposed = !matrix.is_transposed;
    return matrix;
}

/* The product. */

static uint64_t integer_at(Matrix matrix, int64_t row, int64_t column) {
    if (matrix.is_transposed)
        SWAP(row, column);
    const void *element = element_at(matrix, row * matrix.stride + column);
    return matrix.dtype == DTYPE_I32 ? *(const uint32_t *)element : *(const uint64_t *)element;
}

static void add_integer_product(Matrix result, Matrix a, Matrix b) {
    for (int64_t row = 0; row < result.rows; row++)
        for (int64_t column = 0; column < result.columns; column++) {
            uint64_t sum = integer_at(result, row, column);
            for (int64_t i = 0; i < a.columns; i++)
                sum += integer_at(a, row, i) * integer_at(b, i, column);
            void *element = element_at(result, row * result.stride + column);
            if (result.dtype == DTYPE_I32)
                *(uint32_t *)element = (uint32_t)sum;
            else
                *(uint64_t *)element = sum;
        }
}

static enum CBLAS_TRANSPOSE orientation(Matrix matrix) {
    return !matrix.is_transposed  ? CblasNoTrans
           : matrix.is_conjugated ? CblasConjTrans
                                  : CblasTrans;
}

/* `kept` is 1 to add to the result, and 0 to overwrite it. */
static void call_blas(Matrix result, Matrix a, Matrix b, float kept) {
    int m = (int)result.rows, n = (int)result.columns, k = (int)a.columns;
    int a_stride = (int)a.stride, b_stride = (int)b.stride, stride = (int)result.stride;
    /* With one row, a matrix product would spend most of its time on packing b. */
    if (result.dtype == DTYPE_F32 && m == 1 && !a.is_transposed)
        BLAS_CALL(cblas_sgemv, CblasRowMajor, b.is_transposed ? CblasNoTrans : CblasTrans,
                  b.is_transposed ? n : k, b.is_transposed ? k : n, 1, b.data, b_stride, a.data, 1,
                  kept, result.data, 1);
    /* With one column it would also sum in one long chain, and round more than TensorFlow. */
    else if (result.dtype == DTYPE_F32 && n == 1 && !a.is_transposed)
        BLAS_CALL(cblas_sgemv, CblasRowMajor, CblasNoTrans, m, k, 1, a.data, a_stride, b.data,
                  b.is_transposed ? 1 : b_stride, kept, result.data, stride);
    else if (result.dtype == DTYPE_F32)
        BLAS_CALL(cblas_sgemm, CblasRowMajor, orientation(a), orientation(b), m, n, k, 1, a.data,
                  a_stride, b.data, b_stride, kept, result.data, stride);
    else if (result.dtype == DTYPE_F64)
        BLAS_CALL(cblas_dgemm, CblasRowMajor, orientation(a), orientation(b), m, n, k, 1, a.data,
                  a_stride, b.data, b_stride, kept, result.data, stride);
    else
        BLAS_CALL(cblas_zgemm, CblasRowMajor, orientation(a), orientation(b), m, n, k,
                  (double[]){1, 0}, a.data, a_stride, b.data, b_stride, (double[]){kept, 0},
                  result.data, stride);
}

static bool suits_blas(Matrix result, Matrix a) {
    return !dtype_is_integer(result.dtype) && result.rows && result.columns && a.columns;
}

static void add_product(Matrix result, Matrix a, Matrix b) {
    if (suits_blas(result, a))
        call_blas(result, a, b, 1);
    else if (a.columns)
        add_integer_product(result, a, b);
}

static void set_product(Matrix result, Matrix a, Matrix b) {
    /* Some versions of gemv scale what is there by zero, and so keep a NaN. */
    if (suits_blas(result, a) && result.rows > 1 && result.columns > 1) {
        call_blas(result, a, b, 0);
        return;
    }
    for (int64_t row = 0; row < result.rows; row++)
        memset(element_at(result, row * result.stride), 0,
               (size_t)result.columns * dtypes[result.dtype].size);
    add_product(result, a, b);
}

/* A piece is about a tenth of a second's work. An op that takes less is never cut short, so that a
 * run can go on after it. */
static void multiply_in_pieces(OpContext *ctx, void (*multiply)(Matrix, Matrix, Matrix),
                               Matrix result, Matrix a, Matrix b) {
    int64_t piece = INT64_C(1) << (dtype_is_integer(result.dtype) ? 26 : 34);
    int64_t step = piece / MAX(b.rows * b.columns, 1) + 1;
    for (int64_t row = 0; row < result.rows; row += step) {
        ctx->was_stopped |= ctx->stop && *ctx->stop && ctx->multiply_adds > piece;
        if (ctx->was_stopped)
            return;
        int64_t count = MIN(step, result.rows - row);
        multiply(matrix_rows(result, row, count), matrix_rows(a, row, count), b);
    }
}

void matrix_multiply(OpContext *ctx, Matrix result, Matrix a, Matrix b) {
    multiply_in_pieces(ctx, set_product, result, a, b);
}

void matrix_multiply_add(OpContext *ctx, Matrix result, Matrix a, Matrix b) {
    multiply_in_pieces(ctx, add_product, result, a, b);
}

/* Runs of elements. */

void tensor_add_scaled(Tensor *to, int64_t to_offset, const Tensor *from, int64_t from_offset,
                       int64_t count, double weight) {
    if (to->dtype == DTYPE_F32) {
        float *sums = (float *)to->data + to_offset;
        const float *terms = (const float *)from->data + from_offset;
        for (int64_t i = 0; i < count; i++)
            sums[i] += terms[i] * (float)weight;
        return;
    }
    for (size_t i = 0, at = (size_t)to_offset; i < (size_t)count; i++, at++) {
        size_t term = (size_t)from_offset + i;
        if (dtype_is_integer(to->dtype))
            tensor_set_integer(to, at,
                               (int64_t)((uint64_t)tensor_integer(to, at) +
                                         (uint64_t)tensor_integer(from, term) * (uint64_t)weight));
        else
            tensor_set_real(to, at, tensor_real(to, at) + tensor_real(from, term) * weight);
    }
}

Tensor *tensor_clear(Tensor *tensor) {
    if (tensor)
        memset(tensor->data, 0, tensor->count * dtypes[tensor->dtype].size);
    return tensor;
}

Tensor *tensor_move_axis(Tensor *source, int from, int to) {
    Shape order = {0};
    for (int axis = 0; axis < source->shape.rank; axis++)
        if (axis != from)
            shape_append(&order, axis);
    shape_insert(&order, to, from);
    return tensor_transpose(source, order.dims);
}

bool ctx_is_channels_first(const OpContext *ctx) {
    Str format = ctx_string(ctx, "data_format");
    return str_starts(format, STR("NC")) || str_is(format, "CHANNELS_FIRST");
}

double *ctx_reals(OpContext *ctx, uint32_t input) {
    const Tensor *tensor = ctx->in[input];
    double *reals = arena_array(&ctx->scratch, double, tensor->count);
    for (size_t i = 0; i < tensor->count; i++)
        reals[i] =
            tensor->dtype == DTYPE_F32 ? ((const float *)tensor->data)[i] : tensor_real(tensor, i);
    return reals;
}

double *ctx_result_reals(OpContext *ctx, uint32_t result) {
    return arena_array(&ctx->scratch, double, (size_t)shape_count(&ctx->shapes[result]));
}

bool ctx_give_reals(OpContext *ctx, uint32_t result, const double *reals) {
    Tensor *tensor = ctx_output(ctx, result);
    for (size_t i = 0; tensor && i < tensor->count; i++) {
        if (tensor->dtype == DTYPE_F32)
            ((float *)tensor->data)[i] = (float)reals[i];
        else
            tensor_set_real(tensor, i, reals[i]);
    }
    return tensor;
}
