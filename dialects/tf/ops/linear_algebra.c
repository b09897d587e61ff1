/* Factoring and solving, for each matrix of a batch. All dtypes go through LAPACK's routines for
 * complex doubles. A factor that is not unique, as one whose signs are free, is unknown. */
#include "dialects/tf/ops/blas.h"
#include "dialects/tf/ops/budget.h"
#include "dialects/tf/ops/moving.h"

#include <complex.h>
#include <math.h>

/* Fortran takes the length of each string after the other arguments. */
void zgetrf_(const int *rows, const int *columns, double complex *a, const int *stride, int *pivots,
             int *info);
void zgetrs_(const char *transpose, const int *order, const int *count, const double complex *a,
             const int *a_stride, const int *pivots, double complex *b, const int *b_stride,
             int *info, size_t);
void zpotrf_(const char *triangle, const int *order, double complex *a, const int *stride,
             int *info, size_t);
void ztrtrs_(const char *triangle, const char *transpose, const char *diagonal, const int *order,
             const int *count, const double complex *a, const int *a_stride, double complex *b,
             const int *b_stride, int *info, size_t, size_t, size_t);
void zheev_(const char *job, const char *triangle, const int *order, double complex *a,
            const int *stride, double *values, double complex *work, const int *work_size,
            double *real_work, int *info, size_t, size_t);
void zgesvd_(const char *u_job, const char *v_job, const int *rows, const int *columns,
             double complex *a, const int *stride, double *values, double complex *u,
             const int *u_stride, double complex *v, const int *v_stride, double complex *work,
             const int *work_size, double *real_work, int *info, size_t, size_t);

/* Rules. */

typedef struct Matrices {
    Shape batch;
    int64_t rows, columns, least; /* the last is the lesser of the others */
} Matrices;

static bool read_matrices(OpContext *ctx, uint32_t input, bool are_square, Matrices *m) {
    const Shape *shape = ctx_shape(ctx, input);
    *m = (Matrices){SHAPE_SCALAR, shape_dim(shape, -2), shape_dim(shape, -1)};
    shape_extend(&m->batch, shape, 0, shape->rank - 2);
    if (!ctx_need_rank(ctx, input, 2, MOST_DIMENSIONS) ||
        (are_square && !ctx_merge_size(ctx, &m->rows, m->columns, "the rows and the columns")))
        return false;
    m->columns = are_square ? m->rows : m->columns;
    m->least = lesser_size(m->rows, m->columns);
    return true;
}

static bool give_batch_of(OpContext *ctx, uint32_t result, const Matrices *m, Shape item) {
    ctx->shapes[result] = m->batch;
    shape_extend(&ctx->shapes[result], &item, 0, item.rank);
    return true;
}

static bool square_rule(OpContext *ctx) {
    Matrices m;
    return read_matrices(ctx, 0, true, &m) && give_batch_of(ctx, 0, &m, SHAPE(m.rows, m.rows));
}

static bool determinant_rule(OpContext *ctx) {
    Matrices m;
    return read_matrices(ctx, 0, true, &m) && ctx_give_shape(ctx, 0, m.batch) &&
           ctx_give_shape(ctx, ctx->op->result_count - 1, m.batch);
}

static bool lu_rule(OpContext *ctx) {
    Matrices m;
    return read_matrices(ctx, 0, true, &m) && give_batch_of(ctx, 0, &m, SHAPE(m.rows, m.rows)) &&
           give_batch_of(ctx, 1, &m, SHAPE(m.rows));
}

static bool qr_rule(OpContext *ctx) {
    Matrices m;
    if (!read_matrices(ctx, 0, false, &m))
        return false;
    int64_t inner = ctx_bool(ctx, "full_matrices") ? m.rows : m.least;
    return give_batch_of(ctx, 0, &m, SHAPE(m.rows, inner)) &&
           give_batch_of(ctx, 1, &m, SHAPE(inner, m.columns));
}

/* Of vectors that are not asked for, TensorFlow infers one shape and makes another. */
static bool svd_rule(OpContext *ctx) {
    Matrices m;
    if (!read_matrices(ctx, 0, false, &m))
        return false;
    bool is_full = ctx_bool(ctx, "full_matrices");
    give_batch_of(ctx, 0, &m, SHAPE(m.least));
    return !ctx_bool(ctx, "compute_uv") ||
           (give_batch_of(ctx, 1, &m, SHAPE(m.rows, is_full ? m.rows : m.least)) &&
            give_batch_of(ctx, 2, &m, SHAPE(m.columns, is_full ? m.columns : m.least)));
}

static bool eigen_rule(OpContext *ctx) {
    Matrices m;
    return read_matrices(ctx, 0, true, &m) && give_batch_of(ctx, 0, &m, SHAPE(m.rows)) &&
           (!ctx_bool(ctx, "compute_v") || give_batch_of(ctx, 1, &m, SHAPE(m.rows, m.rows)));
}

static bool system_fits(OpContext *ctx, bool is_square, bool broadcasts) {
    Matrices a, b;
    return read_matrices(ctx, 0, is_square, &a) && read_matrices(ctx, 1, false, &b) &&
           ctx_merge_size(ctx, &b.rows, a.rows, "the rows of the two sides") &&
           (broadcasts ? ctx_broadcast(ctx, &a.batch, &b.batch)
                       : ctx_merge_shape(ctx, &a.batch, &b.batch, "the batches")) &&
           give_batch_of(ctx, 0, &a, SHAPE(is_square ? b.rows : a.columns, b.columns));
}

static bool solve_rule(OpContext *ctx) {
    return system_fits(ctx, true, false);
}

static bool triangular_solve_rule(OpContext *ctx) {
    return system_fits(ctx, true, true);
}

static bool least_squares_rule(OpContext *ctx) {
    return system_fits(ctx, false, false);
}

/* Kernels. */

/* One matrix of a batch, by columns. */
typedef struct Work {
    double complex *values;
    int rows, columns;
} Work;

typedef struct Problem {
    OpContext *ctx;
    size_t item; /* of the batch */
    Work a, b;   /* the second is the right side, or else room for a result */
    int *pivots;
    double *reals;         /* six for each row or column */
    double complex *spare; /* three for each */
} Problem;

typedef struct Method {
    bool (*solve)(Problem *p); /* may fail without a complaint, if it has no sure answer */
    uint32_t results;          /* the others are unknown */
} Method;

static double complex *entry(const Work *work, int row, int column) {
    return &work->values[(size_t)column * (size_t)work->rows + (size_t)row];
}

static Work new_work(OpContext *ctx, const Shape *shape) {
    int64_t rows = shape_dim(shape, -2), columns = shape_dim(shape, -1);
    return (Work){arena_array(&ctx->scratch, double complex, (size_t)(rows * columns)), (int)rows,
                  (int)columns};
}

/* False unless all are finite, since what becomes of the others depends on the method. */
static bool load(const Work *work, const Tensor *tensor, size_t item) {
    size_t index = item * (size_t)work->rows * (size_t)work->columns;
    for (int row = 0; row < work->rows; row++)
        for (int column = 0; column < work->columns; column++) {
            double complex value = *entry(work, row, column) = tensor_complex(tensor, index++);
            if (!isfinite(creal(value)) || !isfinite(cimag(value)))
                return false;
        }
    return true;
}

static bool give_matrix(const Problem *p, const Work *work) {
    size_t index = p->item * (size_t)work->rows * (size_t)work->columns;
    for (int row = 0; row < work->rows; row++)
        for (int column = 0; column < work->columns; column++)
            tensor_set_complex(p->ctx->out[0], index++, *entry(work, row, column));
    return true;
}

static bool give_reals(const Problem *p, int count) {
    for (size_t i = 0; i < (size_t)count; i++)
        tensor_set_real(p->ctx->out[0], p->item * (size_t)count + i, p->reals[i]);
    return true;
}

/* False if the matrix is singular. */
static bool factor(Problem *p) {
    int info = 0;
    if (p->a.rows)
        BLAS_CALL(zgetrf_, &p->a.rows, &p->a.rows, p->a.values, &p->a.rows, p->pivots, &info);
    return !info;
}

static bool factor_invertible(Problem *p) {
    return factor(p) || ctx_reject(p->ctx, "a matrix is singular");
}

/* LAPACK chooses complex pivots by another measure than TensorFlow does. */
static bool lu(Problem *p) {
    if (dtype_is_complex(p->ctx->dtypes[0]) || !factor_invertible(p))
        return false;
    Tensor *order = p->ctx->out[1];
    size_t first = p->item * (size_t)p->a.rows;
    for (int i = 0; i < p->a.rows; i++)
        tensor_set_integer(order, first + (size_t)i, i);
    for (size_t i = 0; i < (size_t)p->a.rows; i++) {
        size_t other = first + (size_t)p->pivots[i] - 1;
        int64_t row = tensor_integer(order, other);
        tensor_set_integer(order, other, tensor_integer(order, first + i));
        tensor_set_integer(order, first + i, row);
    }
    return give_matrix(p, &p->a);
}

/* Gives either the determinant, or its sign and the logarithm of its magnitude. */
static bool determinant(Problem *p) {
    double complex sign = factor(p);
    double logarithm = 0;
    for (int i = 0; i < p->a.rows; i++) {
        double complex pivot = *entry(&p->a, i, i);
        logarithm += log(cabs(pivot));
        sign *= pivot == 0 ? 0 : (p->pivots[i] == i + 1 ? pivot : -pivot) / cabs(pivot);
    }
    bool has_parts = p->ctx->op->result_count > 1;
    tensor_set_complex(p->ctx->out[0], p->item, has_parts ? sign : sign * exp(logarithm));
    if (has_parts)
        tensor_set_real(p->ctx->out[1], p->item, logarithm);
    return true;
}

static const char *transposition(const Problem *p) {
    return ctx_bool(p->ctx, "adjoint") ? "C" : "N";
}

static bool solve(Problem *p) {
    if (!factor_invertible(p))
        return false;
    BLAS_CALL(zgetrs_, transposition(p), &p->a.rows, &p->b.columns, p->a.values, &p->a.rows,
              p->pivots, p->b.values, &p->a.rows, &(int){0}, 1);
    return give_matrix(p, &p->b);
}

static bool invert(Problem *p) {
    for (int column = 0; column < p->b.columns; column++)
        for (int row = 0; row < p->b.rows; row++)
            *entry(&p->b, row, column) = row == column;
    return solve(p);
}

static bool triangular_solve(Problem *p) {
    int info = 0;
    BLAS_CALL(ztrtrs_, ctx_bool(p->ctx, "lower") ? "L" : "U", transposition(p), "N", &p->a.rows,
              &p->b.columns, p->a.values, &p->a.rows, p->b.values, &p->a.rows, &info, 1, 1, 1);
    return !info && give_matrix(p, &p->b);
}

/* The factor of a matrix that is not positive definite has NaN in its lower triangle. */
static bool cholesky(Problem *p) {
    int info = 0;
    BLAS_CALL(zpotrf_, "L", &p->a.rows, p->a.values, &p->a.rows, &info, 1);
    for (int column = 0; column < p->a.columns; column++)
        for (int row = 0; row < (info ? p->a.rows : column); row++)
            *entry(&p->a, row, column) = row < column ? 0 : NAN;
    return give_matrix(p, &p->a);
}

static bool eigenvalues(Problem *p) {
    int info = 0;
    BLAS_CALL(zheev_, "N", "L", &p->a.rows, p->a.values, &p->a.rows, p->reals, p->spare,
              &(int){2 * p->a.rows}, p->reals + p->a.rows, &info, 1, 1);
    return !info && give_reals(p, p->a.rows);
}

static bool singular_values(Problem *p) {
    int info = 0, one = 1, least = MIN(p->a.rows, p->a.columns);
    BLAS_CALL(zgesvd_, "N", "N", &p->a.rows, &p->a.columns, p->a.values, &p->a.rows, p->reals, NULL,
              &one, NULL, &one, p->spare, &(int){2 * least + MAX(p->a.rows, p->a.columns)},
              p->reals + least, &info, 1, 1);
    return !info && give_reals(p, least);
}

/* Which of the input's matrices goes with an item of the result's batch. */
static size_t broadcast_item(const Shape *input, const Shape *result, size_t item) {
    size_t own = 0, stride = 1;
    for (int axis = -3; axis >= -input->rank; axis--) {
        size_t size = (size_t)shape_dim(input, axis), wide = (size_t)shape_dim(result, axis);
        own += item % wide % size * stride;
        stride *= size;
        item /= wide;
    }
    return own;
}

static bool for_each_matrix(OpContext *ctx) {
    const Method *method = ctx->row->variant;
    for (uint32_t i = 0; i < method->results; i++)
        if (!ctx_output(ctx, i))
            return false;
    if (!ctx->out[0]->count)
        return true;
    if (!blas_load(ctx))
        return false;
    bool is_system = ctx->in_count > 1;
    const Shape *a = ctx_shape(ctx, 0), *b = ctx_shape(ctx, is_system),
                *whole = is_system ? ctx->shapes : a;
    size_t side = (size_t)MAX(shape_dim(a, -2), shape_dim(a, -1));
    double elements = (double)MAX(ctx->in[0]->count, ctx->out[0]->count);
    if (!steps_are_affordable(ctx, elements * (double)MIN(shape_dim(a, -2), shape_dim(a, -1))))
        return false;
    Problem p = {ctx,
                 0,
                 new_work(ctx, a),
                 new_work(ctx, b),
                 arena_array(&ctx->scratch, int, side),
                 arena_array(&ctx->scratch, double, 6 * side),
                 arena_array(&ctx->scratch, double complex, 3 * side)};
    for (; p.item < (size_t)shape_product(whole, 0, whole->rank - 2); p.item++)
        if (!load(&p.a, ctx->in[0], broadcast_item(a, whole, p.item)) ||
            (is_system && !load(&p.b, ctx->in[1], broadcast_item(b, whole, p.item))) ||
            !method->solve(&p))
            return false;
    return true;
}

#define METHOD(solve, results)            \
    for_each_matrix, 0, &(const Method) { \
        solve, results                    \
    }

const OpRow linear_algebra_rows[] = {
    {"Cholesky", square_rule, METHOD(cholesky, 1)},
    {"CholeskyGrad", square_rule},
    {"Lu", lu_rule, METHOD(lu, 2)},
    {"Qr", qr_rule},
    {"Svd", svd_rule, METHOD(singular_values, 1)},
    {"SelfAdjointEigV2", eigen_rule, METHOD(eigenvalues, 1)},
    {"Eig", eigen_rule},
    {"MatrixDeterminant", determinant_rule, METHOD(determinant, 1)},
    {"LogMatrixDeterminant", determinant_rule, METHOD(determinant, 2)},
    {"MatrixInverse", square_rule, METHOD(invert, 1)},
    {"MatrixSolve", solve_rule, METHOD(solve, 1)},
    {"MatrixTriangularSolve", triangular_solve_rule, METHOD(triangular_solve, 1)},
    {"MatrixSolveLs", least_squares_rule},
    {"MatrixSquareRoot", square_rule},
    {"MatrixLogarithm", square_rule},
    {0},
};
