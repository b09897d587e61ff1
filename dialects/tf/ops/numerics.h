/* Arithmetic on parts of tensors, on which the kernels of networks are built. Tensors here have
 * a dtype that dtype_widened gives. */
#ifndef DIALECTS_TF_OPS_NUMERICS_H
#define DIALECTS_TF_OPS_NUMERICS_H

#include "dialects/tf/ops/blas.h"

/* Part of a tensor, which it borrows. */
typedef struct Matrix {
    Dtype dtype;
    void *data;
    int64_t rows, columns;
    int64_t stride;     /* between rows; or between columns, if it is transposed */
    bool is_transposed; /* with `is_conjugated`, an adjoint */
    bool is_conjugated;
} Matrix;

/* The packed matrix that starts at this element. */
Matrix matrix_at(const Tensor *tensor, int64_t offset, int64_t rows, int64_t columns);
Matrix matrix_rows(Matrix matrix, int64_t first, int64_t count);
/* Of a matrix that is not transposed. */
Matrix matrix_columns(Matrix matrix, int64_t first, int64_t count);
Matrix matrix_transposed(Matrix matrix);

/* The one matrix product, after blas_load. The result is not transposed, and integers wrap around.
 * A long one that is asked to stop leaves some rows unset, and the op then fails. */
void matrix_multiply(OpContext *ctx, Matrix result, Matrix a, Matrix b);
void matrix_multiply_add(OpContext *ctx, Matrix result, Matrix a, Matrix b);

/* Adds `count` elements of one tensor, times a weight, to those of another. Not for complex ones.
 */
void tensor_add_scaled(Tensor *to, int64_t to_offset, const Tensor *from, int64_t from_offset,
                       int64_t count, double weight);

/* Takes NULL too, and returns it. */
Tensor *tensor_clear(Tensor *tensor);
/* It shares the source if nothing moves. */
Tensor *tensor_move_axis(Tensor *source, int from, int to);
/* By its data_format. */
bool ctx_is_channels_first(const OpContext *ctx);

/* A copy of an input's elements, and zeros for those of a result, in the context's scratch. */
double *ctx_reals(OpContext *ctx, uint32_t input);
double *ctx_result_reals(OpContext *ctx, uint32_t result);
/* Rounds them into a result of the shape that the rule gave. */
bool ctx_give_reals(OpContext *ctx, uint32_t result, const double *reals);

#endif
