/* The special functions of mathematics, all computed in double precision. */
#include "dialects/tf/ops/elementwise.h"

#include <float.h>
#include <tgmath.h>

enum { MOST_TERMS = 2000 };

#define EULER_GAMMA 0.5772156649015329

/* B(2), B(4) and so on. */
static const double bernoulli[] = {1. / 6,  -1. / 30,     1. / 42, -1. / 30,
                                   5. / 66, -691. / 2730, 7. / 6,  -3617. / 510};

static double log_gamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

static double digamma(double x) {
    if (x <= 0)
        return x == floor(x) ? NAN : digamma(1 - x) - M_PI / tan(M_PI * (x - round(x)));
    if (x < 10)
        return digamma(x + 1) - 1 / x;
    double sum = log(x) - 0.5 / x, power = 1;
    for (size_t i = 0; i < COUNT_OF(bernoulli); i++) {
        power *= x * x;
        sum -= bernoulli[i] / (2 * (double)(i + 1) * power);
    }
    return sum;
}

/* Hurwitz's, by the Euler-Maclaurin formula. */
static double zeta(double s, double q) {
    enum { SUMMED = 12 };
    if (s <= 1)
        return s == 1 ? INFINITY : NAN;
    if (q <= 0) {
        double part = q - floor(q);
        bool is_even = fmod(s, 2) == 0;
        if (part == 0 || s != floor(s))
            return part == 0 && is_even ? INFINITY : NAN;
        return zeta(s, part) + (is_even ? 1 : -1) * (zeta(s, 1 - part) - zeta(s, 1 - q));
    }
    double sum = 0, end = q + SUMMED, term = s / 2 * pow(end, -s - 1);
    for (int i = 0; i < SUMMED; i++)
        sum += pow(q + i, -s);
    sum += pow(end, 1 - s) / (s - 1) + pow(end, -s) / 2;
    for (size_t i = 0; i < COUNT_OF(bernoulli) && term > 0; i++) {
        double n = 2 * (double)(i + 1);
        sum += bernoulli[i] * term;
        term *= (s + n - 1) * (s + n) / ((n + 1) * (n + 2) * end * end);
    }
    return sum;
}

static double polygamma(double n, double x) {
    if (n < 0 || n != floor(n))
        return NAN;
    return n == 0 ? digamma(x) : (fmod(n, 2) == 0 ? -1 : 1) * tgamma(n + 1) * zeta(n + 1, x);
}

/* A continued fraction, evaluated from the front by Lentz's method. */
typedef struct Fraction {
    double value, upper, lower;
} Fraction;

static double nonzero(double x) {
    return x == 0 ? 1e-300 : x;
}

/* Goes on with a / (b + ...). False once that changes nothing. */
static bool fraction_extend(Fraction *f, double a, double b) {
    f->upper = nonzero(b + a / f->upper);
    f->lower = 1 / nonzero(b + a * f->lower);
    f->value *= f->upper * f->lower;
    return fabs(f->upper * f->lower - 1) > DBL_EPSILON;
}

static double gamma_density(double a, double x) {
    return exp((a - 1) * log(x) - x - log_gamma(a));
}

/* The regularised one, or its complement. */
static double incomplete_gamma(double a, double x, bool is_upper) {
    if (!(a > 0 && x >= 0))
        return x == 0 && !is_upper ? 0 : NAN;
    if (x == 0 || isinf(x))
        return (x == 0) == is_upper;
    double front = x * gamma_density(a, x);
    if (x < a + 1) {
        double term = 1 / a, sum = term;
        for (int n = 1; n < MOST_TERMS && term > sum * DBL_EPSILON; n++)
            sum += term *= x / (a + n);
        return is_upper ? 1 - front * sum : front * sum;
    }
    Fraction f = {x + 1 - a, x + 1 - a};
    for (int n = 1; n < MOST_TERMS && fraction_extend(&f, n * (a - n), x + 1 - a + 2 * n);)
        n++;
    return is_upper ? front / f.value : 1 - front / f.value;
}

/* Its derivative by a, from central differences of whichever side is small. */
static double incomplete_gamma_slope(double a, double x) {
    double h = fmin(a, sqrt(a)) / 2048;
    bool up = x > a;
    double near = incomplete_gamma(a + h, x, up) - incomplete_gamma(a - h, x, up),
           far = incomplete_gamma(a + 2 * h, x, up) - incomplete_gamma(a - 2 * h, x, up);
    return (up ? -1 : 1) * (8 * near - far) / (12 * h);
}

static double incomplete_beta(double a, double b, double x) {
    if (!(a > 0 && b > 0 && x >= 0 && x <= 1))
        return NAN;
    if (x == 0 || x == 1)
        return x;
    bool is_mirrored = x > (a + 1) / (a + b + 2);
    if (is_mirrored) {
        SWAP(a, b);
        x = 1 - x;
    }
    Fraction f = {1, 1};
    for (int m = 0; m < MOST_TERMS; m++) {
        double n = a + 2 * m;
        if (!fraction_extend(&f, -(a + m) * (a + b + m) * x / (n * (n + 1)), 1) ||
            !fraction_extend(&f, (m + 1) * (b - m - 1) * x / ((n + 1) * (n + 2)), 1))
            break;
    }
    double log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b),
           share = exp(a * log(x) + b * log1p(-x) - log_beta) / (a * f.value);
    return is_mirrored ? 1 - share : share;
}

enum { NEWTON_STEPS = 8 };

/* By Newton's method on the logarithm of the distribution, which is concave. */
static double normal_quantile(double p) {
    if (p > 0.5)
        return -normal_quantile(1 - p);
    if (p == 0 || p == 0.5)
        return p == 0 ? -INFINITY : 0;
    double x = -sqrt(-2 * log(2 * p));
    for (int i = 0; i < NEWTON_STEPS; i++) {
        double below = erfc(-x * M_SQRT1_2) / 2;
        x -= log(below / p) * below / exp(-x * x / 2) * sqrt(2 * M_PI);
    }
    return x;
}

static double inverse_erf(double y) {
    if (fabs(y) > 0.5)
        return copysign(normal_quantile((1 - fabs(y)) / 2) * M_SQRT1_2, y);
    double x = y;
    for (int i = 0; i < NEWTON_STEPS; i++)
        x -= (erf(x) - y) / (M_2_SQRTPI * exp(-x * x));
    return x;
}

/* Beyond this, the asymptotic series below reach full precision within as many terms. */
enum { FAR = 40 };

/* Bessel's I of order 0 or 1, times e^-|x|. */
static double scaled_bessel_i(int order, double x) {
    if (x < 0)
        return (order ? -1 : 1) * scaled_bessel_i(order, -x);
    double term = x >= FAR ? 1 / sqrt(2 * M_PI * x) : exp(-x) * (order ? x / 2 : 1), sum = term;
    for (int k = 1; fabs(term) > sum * DBL_EPSILON; k++)
        sum += term *= x >= FAR ? ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * x)
                                : x * x / (4 * k * (k + order));
    return sum;
}

/* Bessel's K of order 0 or 1, times e^x: the trapezoidal rule on its integral over cosh. */
static double scaled_bessel_k(int order, double x) {
    if (!(x > 0) || isinf(x))
        return x == 0 ? INFINITY : x > 0 ? 0 : NAN;
    double step = fmin(0.2, 0.4 / sqrt(x)), sum = 0.5, term = 1;
    for (int k = 1; term > sum * DBL_EPSILON; k++)
        sum += term = exp(-x * (2 * pow(sinh(k * step / 2), 2))) * cosh(order * k * step);
    return sum * step;
}

static double dawson(double x) {
    bool is_far = x * x >= FAR;
    double term = is_far ? 1 / (2 * x) : x * exp(-x * x), sum = term;
    for (int k = 1; fabs(term) > fabs(sum) * DBL_EPSILON && (!is_far || k < FAR); k++)
        sum += term *= (2 * k - 1) * (is_far ? 1 / (2 * x * x) : x * x / (k * (2 * k + 1)));
    return sum;
}

static double exponential_integral(double x) {
    bool is_far = x >= FAR;
    double term = is_far ? exp(x) / x : x, sum = term;
    for (int k = 1; term > sum * DBL_EPSILON && (!is_far || k < FAR); k++)
        sum += term *= is_far ? k / x : x * k / ((k + 1) * (k + 1));
    return is_far ? sum : EULER_GAMMA + log(x) + sum;
}

FORMULA(by_erf, ON_REAL(erf(x)));
FORMULA(by_erfc, ON_REAL(erfc(x)));
FORMULA(by_inverse_erf, ON_REAL(inverse_erf(x)));
FORMULA(by_normal_quantile, ON_REAL(normal_quantile(x)));
FORMULA(by_log_gamma, ON_REAL(log_gamma(x)));
FORMULA(by_digamma, ON_REAL(digamma(x)));
FORMULA(by_polygamma, ON_REAL(polygamma(x, y)));
FORMULA(by_zeta, ON_REAL(zeta(x, y)));
FORMULA(lower_gamma, ON_REAL(incomplete_gamma(x, y, false)));
FORMULA(upper_gamma, ON_REAL(incomplete_gamma(x, y, true)));
FORMULA(gamma_slope, ON_REAL(incomplete_gamma_slope(x, y)));
FORMULA(sample_slope, ON_REAL(y == 0 ? 0 : -incomplete_gamma_slope(x, y) / gamma_density(x, y)));
FORMULA(bessel_i0, ON_REAL(scaled_bessel_i(0, x) * exp(fabs(x))));
FORMULA(bessel_i1, ON_REAL(scaled_bessel_i(1, x) * exp(fabs(x))));
FORMULA(bessel_i0e, ON_REAL(scaled_bessel_i(0, x)));
FORMULA(bessel_i1e, ON_REAL(scaled_bessel_i(1, x)));
FORMULA(bessel_k0, ON_REAL(scaled_bessel_k(0, x) * exp(-x)));
FORMULA(bessel_k1, ON_REAL(scaled_bessel_k(1, x) * exp(-x)));
FORMULA(bessel_k0e, ON_REAL(scaled_bessel_k(0, x)));
FORMULA(bessel_k1e, ON_REAL(scaled_bessel_k(1, x)));
FORMULA(bessel_j0, ON_REAL(j0(x)));
FORMULA(bessel_j1, ON_REAL(j1(x)));
FORMULA(bessel_y0, ON_REAL(y0(x)));
FORMULA(bessel_y1, ON_REAL(y1(x)));
FORMULA(by_dawson, ON_REAL(dawson(x)));
FORMULA(by_exponential_integral, ON_REAL(exponential_integral(x)));

static bool beta(OpContext *ctx) {
    Tensor *result = ctx_output(ctx, 0);
    for (size_t i = 0; result && i < result->count; i++) {
        double in[3];
        for (size_t j = 0; j < COUNT_OF(in); j++)
            in[j] = tensor_real(ctx->in[j], ctx->in[j]->shape.rank ? i : 0);
        tensor_set_real(result, i, incomplete_beta(in[0], in[1], in[2]));
    }
    return result;
}

const OpRow special_rows[] = {
    UNARY_ROW("Erf", by_erf),
    UNARY_ROW("Erfc", by_erfc),
    UNARY_ROW("Erfinv", by_inverse_erf),
    UNARY_ROW("Ndtri", by_normal_quantile),
    UNARY_ROW("Lgamma", by_log_gamma),
    UNARY_ROW("Digamma", by_digamma),
    BINARY_ROW("Polygamma", by_polygamma),
    BINARY_ROW("Zeta", by_zeta),
    BINARY_ROW("Igamma", lower_gamma),
    BINARY_ROW("Igammac", upper_gamma),
    BINARY_ROW("IgammaGradA", gamma_slope),
    BINARY_ROW("RandomGammaGrad", sample_slope),
    {"Betainc", rule_same_or_scalar, beta, TFOP_ELEMENTWISE},
    UNARY_ROW("BesselI0", bessel_i0),
    UNARY_ROW("BesselI1", bessel_i1),
    UNARY_ROW("BesselI0e", bessel_i0e),
    UNARY_ROW("BesselI1e", bessel_i1e),
    UNARY_ROW("BesselK0", bessel_k0),
    UNARY_ROW("BesselK1", bessel_k1),
    UNARY_ROW("BesselK0e", bessel_k0e),
    UNARY_ROW("BesselK1e", bessel_k1e),
    UNARY_ROW("BesselJ0", bessel_j0),
    UNARY_ROW("BesselJ1", bessel_j1),
    UNARY_ROW("BesselY0", bessel_y0),
    UNARY_ROW("BesselY1", bessel_y1),
    UNARY_ROW("Dawsn", by_dawson),
    UNARY_ROW("Expint", by_exponential_integral),
    {"FresnelCos", rule_like_input, NULL, TFOP_ELEMENTWISE},
    {"FresnelSin", rule_like_input, NULL, TFOP_ELEMENTWISE},
    {"Spence", rule_like_input, NULL, TFOP_ELEMENTWISE},
    {0},
};
