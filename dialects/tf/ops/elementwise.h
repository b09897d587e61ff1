/* Formulas: what an op does to one or two numbers, as a loop for each widened dtype. Elementwise
 * ops, reductions, scans and segments are all built on them. */
#ifndef DIALECTS_TF_OPS_ELEMENTWISE_H
#define DIALECTS_TF_OPS_ELEMENTWISE_H

#include "dialects/tf/ops/context.h"

/* For each i below count, result[i] = formula(x[i * x_step], y[i * y_step]). */
typedef struct Span {
    Dtype dtype; /* of x and y */
    size_t count;
    void *result; /* may be x or y */
    const void *x, *y;
    size_t x_step, y_step; /* 0 or 1 */
    double parameter;      /* such as LeakyRelu's alpha */
} Span;

typedef struct Formula {
    bool (*loop)(const Span *span); /* false if it has none for the dtype */
} Formula;

extern const Formula formula_add, formula_subtract, formula_multiply, formula_divide,
    formula_maximum, formula_minimum, formula_and, formula_or;

/* Fills a result to whose shape x and y broadcast. False if there is no loop for their dtype. */
bool formula_apply(const Formula *formula, Tensor *result, const Tensor *x, const Tensor *y,
                   double parameter);
/* Combines `count` elements of y into those of x, in place. Both have a widened dtype. */
bool formula_accumulate(const Formula *formula, Tensor *x, size_t x_offset, const Tensor *y,
                        size_t y_offset, size_t count);

/* For rows whose variant is a formula. With one input, that is both x and y. */
enum { BY_FORMULA = TFOP_ELEMENTWISE | TFOP_WIDENS };
bool elementwise_kernel(OpContext *ctx);
bool elementwise_kernel_with(OpContext *ctx, double parameter);
bool rule_binary(OpContext *ctx);         /* rule_broadcast, and quick for two scalars */
bool rule_same_shapes(OpContext *ctx);    /* all the inputs have the result's shape */
bool rule_same_or_scalar(OpContext *ctx); /* or else are scalars */
/* Where the channels are in the first input of BiasAdd or its gradient, which has a rank. */
int bias_axis(const OpContext *ctx);

/* clang-format off */
#define UNARY_ROW(name, formula) {name, rule_like_input, elementwise_kernel, BY_FORMULA, &formula}
#define BINARY_ROW(name, formula) {name, rule_binary, elementwise_kernel, BY_FORMULA, &formula}
/* clang-format on */

/* A formula is defined by its cases, each an expression in x, y and parameter:
 * `FORMULA(square, ON_REAL(x * x) ON_BITS(x * x));` */
#define DEFINE_FORMULA(linkage, name, ...)                 \
    VECTORISED static bool name##_loop(const Span *span) { \
        __VA_ARGS__;                                       \
        return false;                                      \
    }                                                      \
    linkage const Formula name = {name##_loop}
#define FORMULA(name, ...) DEFINE_FORMULA(static, name, __VA_ARGS__)
#define SHARED_FORMULA(name, ...) DEFINE_FORMULA(, name, __VA_ARGS__)

#define SPAN_LOOP(condition, In, Out, x_stride, y_stride, expression)                 \
    if (condition) {                                                                  \
        const Span own = *span;                                                       \
        for (size_t i = 0; i < own.count; i++) {                                      \
            __attribute__((unused)) const In x = ((const In *)own.x)[i * (x_stride)], \
                                             y = ((const In *)own.y)[i * (y_stride)]; \
            __attribute__((unused)) const double parameter = own.parameter;           \
            ((Out *)own.result)[i] = (Out)(expression);                               \
        }                                                                             \
        return true;                                                                  \
    }
#define ON_DTYPE(id, In, Out, expression) \
    SPAN_LOOP(span->dtype == DTYPE_##id, In, Out, own.x_step, own.y_step, expression)

#define ON_F32(expression) ON_DTYPE(F32, float, float, expression)
#define ON_F64(expression) ON_DTYPE(F64, double, double, expression)
#define ON_REAL(expression) ON_F32(expression) ON_F64(expression)
#define ON_COMPLEX(expression) ON_DTYPE(C128, double _Complex, double _Complex, expression)
#define ON_BOOL(expression) ON_DTYPE(BOOL, uint8_t, uint8_t, expression)
#define ON_SIGNED(expression) \
    ON_DTYPE(I32, int32_t, int32_t, expression) ON_DTYPE(I64, int64_t, int64_t, expression)
#define ON_UNSIGNED(expression) ON_DTYPE(U64, uint64_t, uint64_t, expression)
#define ON_INTEGER(expression) ON_SIGNED(expression) ON_UNSIGNED(expression)
/* Any integer as unsigned, so that it wraps around. */
#define ON_BITS(expression)                                                             \
    ON_DTYPE(I32, uint32_t, uint32_t, expression)                                       \
    SPAN_LOOP(span->dtype == DTYPE_I64 || span->dtype == DTYPE_U64, uint64_t, uint64_t, \
              own.x_step, own.y_step, expression)
/* ON_REAL, with loops that also vectorise where one side is broadcast. */
#define ON_REAL_QUICKLY(expression)                                                        \
    SPAN_LOOP(span->dtype == DTYPE_F32 && span->x_step > span->y_step, float, float, 1, 0, \
              expression)                                                                  \
    SPAN_LOOP(span->dtype == DTYPE_F32 && span->x_step < span->y_step, float, float, 0, 1, \
              expression)                                                                  \
    ON_REAL(expression)

/* These give booleans. */
#define TEST_REAL(expression) \
    ON_DTYPE(F32, float, bool, expression) ON_DTYPE(F64, double, bool, expression)
#define TEST_ORDERED(expression)             \
    ON_DTYPE(I32, int32_t, bool, expression) \
    ON_DTYPE(I64, int64_t, bool, expression) \
    ON_DTYPE(U64, uint64_t, bool, expression) TEST_REAL(expression)

#endif
