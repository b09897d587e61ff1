/* Activation functions, and the gradients of elementwise ops. */
#include "dialects/tf/ops/elementwise.h"

#include <tgmath.h>

#define SELU_SCALE 1.0507009873554805
#define SELU_SCALED_ALPHA 1.7580993408473768

/* The f32 functions below have neither calls nor branches, so that loops over them vectorise. */

typedef union FloatBits {
    float real;
    uint32_t bits;
} FloatBits;

static ALWAYS_INLINE float pick(bool condition, float yes, float no) {
    uint32_t mask = 0 - (uint32_t)condition;
    return (FloatBits){.bits = ((FloatBits){yes}.bits & mask) | ((FloatBits){no}.bits & ~mask)}
        .real;
}

typedef struct Exponential {
    float scale, excess; /* it is scale * (1 + excess) */
} Exponential;

/* e^-|x|, as 2^n * e^r with |r| <= ln(2) / 2. What is too small to be normal becomes 0. */
static ALWAYS_INLINE Exponential decay(float x) {
    const float rounder = 0x1.8p23F, ln2_high = 0x1.62e4p-1F, ln2_low = 0x1.7f7d1cp-20F;
    x = -pick(fabsf(x) > 88, 88, fabsf(x));
    FloatBits shifted = {x * (float)M_LOG2E + rounder};
    float n = shifted.real - rounder, r = x - n * ln2_high - n * ln2_low;
    float tail = 1.F / 24 + r * (1.F / 120 + r * (1.F / 720 + r * (1.F / 5040)));
    return (Exponential){(FloatBits){.bits = (shifted.bits + 127) << 23}.real,
                         r + r * r * (1.F / 2 + r * (1.F / 6 + r * tail))};
}

static ALWAYS_INLINE float decay_less_one(float x) {
    Exponential e = decay(x);
    return e.scale * e.excess + (e.scale - 1);
}

static ALWAYS_INLINE float quick_sigmoid(float x) {
    Exponential e = decay(x);
    float small = e.scale * (1 + e.excess);
    return pick(x < 0, small, 1) / (1 + small);
}

static ALWAYS_INLINE float quick_tanh(float x) {
    float less_one = decay_less_one(2 * x);
    return copysignf(less_one / (2 + less_one), x);
}

/* clang-format off */
FORMULA(relu, ON_REAL(x < 0 ? 0 : x) ON_SIGNED(MAX(x, 0)) ON_UNSIGNED(x));
FORMULA(relu6, ON_F32(pick(x > 6, 6, pick(x < 0, 0, x))) ON_F64(x > 6 ? 6 : x < 0 ? 0 : x)
        ON_SIGNED(MIN(MAX(x, 0), 6)) ON_UNSIGNED(MIN(x, 6)));
FORMULA(leaky_relu, ON_F32(pick(x > 0, x, x * (float)parameter))
        ON_F64(x > 0 ? x : x * parameter));
FORMULA(elu, ON_F32(pick(x < 0, decay_less_one(x), x)) ON_F64(x < 0 ? expm1(x) : x));
FORMULA(selu, ON_REAL(x < 0 ? SELU_SCALED_ALPHA * expm1(x) : SELU_SCALE * x));
FORMULA(softplus, ON_REAL((x > 0 ? x : 0) + log1p(exp(-fabs(x)))));
FORMULA(softsign, ON_REAL(x / (fabs(x) + 1)));
FORMULA(sigmoid, ON_F32(quick_sigmoid(x)) ON_F64(1 / (1 + exp(-x)))
        ON_COMPLEX(1 / (1 + cexp(-x))));
FORMULA(hyperbolic_tangent, ON_F32(quick_tanh(x)) ON_F64(tanh(x)) ON_COMPLEX(ctanh(x)));

/* Here x is the gradient, and y the activation's input or result. */
FORMULA(relu_gradient, ON_REAL(x * (y > 0 ? 1.F : 0.F)) ON_INTEGER(y > 0 ? x : 0));
FORMULA(relu6_gradient, ON_REAL(x * (y > 0 && y < 6 ? 1.F : 0.F))
        ON_INTEGER(y > 0 && y < 6 ? x : 0));
FORMULA(leaky_relu_gradient, ON_REAL(y > 0 ? x : x * parameter));
FORMULA(elu_gradient, ON_REAL(y < 0 ? (y + 1) * x : x));
FORMULA(selu_gradient, ON_REAL(x * (y < 0 ? y + SELU_SCALED_ALPHA : SELU_SCALE)));
FORMULA(softplus_gradient, ON_REAL(x / (exp(-y) + 1)));
FORMULA(softsign_gradient, ON_REAL(x / ((fabs(y) + 1) * (fabs(y) + 1))));

/* Here x is the op's result, and y the gradient. */
FORMULA(sigmoid_gradient, ON_REAL(y * (x * (1 - x))) ON_COMPLEX(y * x * (1 - x)));
FORMULA(tanh_gradient, ON_REAL(y * ((1 - x) * (1 + x))) ON_COMPLEX(y * (1 - x * x)));
FORMULA(reciprocal_gradient, ON_REAL(y == 0 ? 0 : -y * (x * x)) ON_COMPLEX(-y * conj(x * x)));
FORMULA(root_gradient, ON_REAL(y == 0 ? 0 : y / 2 / x) ON_COMPLEX(y / 2 / conj(x)));
FORMULA(reciprocal_root_gradient, ON_REAL(y == 0 ? 0 : -(x * x) / 2 * (y * x))
        ON_COMPLEX(-y / 2 * conj(x * x * x)));
/* clang-format on */

static bool leak(OpContext *ctx) {
    return elementwise_kernel_with(ctx, (float)ctx_float(ctx, "alpha"));
}

static bool same_count_rule(OpContext *ctx) {
    int64_t count = shape_count(ctx_shape(ctx, 0));
    return ctx_merge_size(ctx, &count, shape_count(ctx_shape(ctx, 1)), "the numbers of elements") &&
           rule_like_input(ctx);
}

const OpRow activations_rows[] = {
    UNARY_ROW("Relu", relu),
    UNARY_ROW("Relu6", relu6),
    {"LeakyRelu", rule_like_input, leak, BY_FORMULA, &leaky_relu},
    UNARY_ROW("Elu", elu),
    UNARY_ROW("Selu", selu),
    UNARY_ROW("Softplus", softplus),
    UNARY_ROW("Softsign", softsign),
    UNARY_ROW("Sigmoid", sigmoid),
    UNARY_ROW("Tanh", hyperbolic_tangent),
    {"ReluGrad", rule_same_shapes, elementwise_kernel, BY_FORMULA, &relu_gradient},
    {"Relu6Grad", rule_same_shapes, elementwise_kernel, BY_FORMULA, &relu6_gradient},
    {"LeakyReluGrad", rule_same_shapes, leak, BY_FORMULA, &leaky_relu_gradient},
    {"EluGrad", rule_same_shapes, elementwise_kernel, BY_FORMULA, &elu_gradient},
    {"SeluGrad", rule_same_shapes, elementwise_kernel, BY_FORMULA, &selu_gradient},
    {"SoftplusGrad", rule_same_shapes, elementwise_kernel, BY_FORMULA, &softplus_gradient},
    {"SoftsignGrad", rule_same_shapes, elementwise_kernel, BY_FORMULA, &softsign_gradient},
    {"SigmoidGrad", same_count_rule, elementwise_kernel, BY_FORMULA, &sigmoid_gradient},
    {"TanhGrad", same_count_rule, elementwise_kernel, BY_FORMULA, &tanh_gradient},
    {"ReciprocalGrad", same_count_rule, elementwise_kernel, BY_FORMULA, &reciprocal_gradient},
    {"InvGrad", same_count_rule, elementwise_kernel, BY_FORMULA, &reciprocal_gradient},
    {"SqrtGrad", same_count_rule, elementwise_kernel, BY_FORMULA, &root_gradient},
    {"RsqrtGrad", same_count_rule, elementwise_kernel, BY_FORMULA, &reciprocal_root_gradient},
    {0},
};
