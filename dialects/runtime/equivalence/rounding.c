#include "dialects/runtime/equivalence/rounding.h"

#include "dialects/runtime/explain.h"
#include "dialects/tensor/summary.h"
#include "ir/support/random.h"

#include <complex.h>
#include <float.h>
#include <math.h>

/* A difference may be this many times the drift. */
enum { MARGIN = 3 };
/* More than any tensor has, and still safe to multiply. */
#define ALL_ELEMENTS (SIZE_MAX / 16)

typedef struct Precision {
    Dtype dtype;
    double tolerance; /* as a share of the number */
    uint64_t exponent_bits;
    uint64_t last_bits; /* if these are all clear, the number is taken to be exact */
    /* Noise moves a number by up to so many units of the last place, one time in so many. A long
     * sum of singles is off by several, but halves are summed as singles and rounded once. */
    uint64_t most_units, one_in;
} Precision;

static const Precision precisions[] = {
    {DTYPE_F32, 1e-5, 0x7F800000, 0xFF, 8, 1},
    {DTYPE_C64, 1e-5, 0x7F800000, 0xFF, 8, 1},
    {DTYPE_F64, 1e-11, 0x7FF0000000000000, 0xFFFF, 8, 1},
    {DTYPE_C128, 1e-11, 0x7FF0000000000000, 0xFFFF, 8, 1},
    {DTYPE_F16, 0x1p-10, 0x7C00, 0xF, 1, 3},
    {DTYPE_BF16, 0x1p-7, 0x7F80, 0x7, 1, 3},
};

/* NULL for a dtype whose values must be equal. */
static const Precision *precision_of(Dtype dtype) {
    for (size_t i = 0; i < COUNT_OF(precisions); i++)
        if (precisions[i].dtype == dtype)
            return &precisions[i];
    return NULL;
}

/* Measuring. */

static double magnitude(double complex number) {
    return cimag(number) == 0 ? fabs(creal(number)) : cabs(number);
}

static ALWAYS_INLINE double size_at(const Tensor *tensor, size_t index) {
    return tensor->dtype == DTYPE_F32 ? fabsf(((const float *)tensor->data)[index])
                                      : magnitude(tensor_complex(tensor, index));
}

static double any_error_at(const Tensor *was, const Tensor *is, size_t index) {
    if (was->dtype == DTYPE_STRING)
        return str_eq(((const Str *)was->data)[index], ((const Str *)is->data)[index]) ? 0
                                                                                       : INFINITY;
    if (memcmp(tensor_at(was, index), tensor_at(is, index), dtypes[was->dtype].size) == 0)
        return 0;
    double complex x = tensor_complex(was, index), y = tensor_complex(is, index);
    double error = magnitude(x - y);
    if (x == y || (isnan(magnitude(x)) && isnan(magnitude(y))))
        return dtype_is_integer(was->dtype); /* those too large for a double to tell apart */
    return isnan(error) ? INFINITY : error;
}

static ALWAYS_INLINE double error_at(const Tensor *was, const Tensor *is, size_t index) {
    double error =
        was->dtype == DTYPE_F32
            ? fabs((double)((const float *)was->data)[index] - ((const float *)is->data)[index])
            : NAN;
    return isnan(error) ? any_error_at(was, is, index) : error;
}

static double largest_finite(const Tensor *tensor) {
    double largest = 0;
    for (size_t i = 0; i < tensor->count; i++) {
        double size = size_at(tensor, i);
        largest = isfinite(size) && size > largest ? size : largest;
    }
    return largest;
}

static Deviation measure_elements(const Tensor *was, const Tensor *is, double slack) {
    const Precision *precision = precision_of(was->dtype);
    double share = precision ? precision->tolerance : 0, furthest = 0;
    Deviation deviation = {.size = precision ? largest_finite(was) : 0};
    /* An element near zero may carry the rounding errors of large ones that cancelled. */
    slack += share / 10 * deviation.size;
    /* Subnormal numbers have few digits, and TensorFlow takes them for zero. */
    slack += was->dtype == DTYPE_F32 ? FLT_MIN : 0;
    for (size_t i = 0; i < was->count; i++) {
        double error = error_at(was, is, i);
        deviation.largest = MAX(deviation.largest, error);
        if (error == 0 ||
            (precision && isfinite(error) && error <= slack + share * size_at(was, i)))
            continue;
        deviation.count++;
        deviation.worst = error > furthest ? i : deviation.worst;
        furthest = MAX(furthest, error);
    }
    return deviation;
}

static Deviation measure(const Tensor *was, const Tensor *is, double slack);

static Deviation measure_items(const TensorList *was, const TensorList *is, double slack) {
    Deviation all = {0};
    for (size_t i = 0; i < MAX(was->count, is->count); i++) {
        Deviation item = i < MIN(was->count, is->count)
                             ? measure(was->items[i], is->items[i], slack)
                             : (Deviation){INFINITY, .count = ALL_ELEMENTS};
        all = (Deviation){MAX(all.largest, item.largest), MAX(all.size, item.size),
                          MIN(all.count + item.count, ALL_ELEMENTS)};
    }
    return all;
}

static bool have_one_type(const Tensor *a, const Tensor *b) {
    return a->kind == b->kind &&
           (!tensor_is_dense(a) || (a->dtype == b->dtype && shape_equal(&a->shape, &b->shape)));
}

static Deviation measure(const Tensor *was, const Tensor *is, double slack) {
    if (was == is)
        return (Deviation){0};
    if (!was || !is || !have_one_type(was, is))
        return (Deviation){INFINITY, .count = ALL_ELEMENTS};
    if (was->kind == TENSOR_LIST)
        return measure_items(&was->contents->items, &is->contents->items, slack);
    return tensor_is_dense(was) ? measure_elements(was, is, slack) : (Deviation){0};
}

Deviation deviation_of(const Tensor *was, const Tensor *is) {
    bool are_identical = was && is && tensor_is_numeric(was) && have_one_type(was, is) &&
                         memcmp(was->data, is->data, was->count * dtypes[was->dtype].size) == 0;
    return are_identical ? (Deviation){0} : measure(was, is, 0);
}

void drift_add(Drift *drift, const Tensor *was, const Tensor *noisy) {
    Deviation deviation = deviation_of(was, noisy);
    *drift = (Drift){MAX(drift->largest, deviation.largest), MAX(drift->count, deviation.count)};
}

Closeness closeness_of(const Tensor *was, const Tensor *is, Drift drift, const Noise *noise) {
    Deviation deviation = deviation_of(was, is);
    if (!deviation.count || drift.largest == 0)
        return deviation.count ? APART : CLOSE;
    /* Where rounding makes elements jump, as at a tie for an ArgMax, only their number tells. */
    if (isinf(drift.largest) || deviation.size == 0)
        return deviation.count > MARGIN * drift.count ? APART : TOO_SENSITIVE;
    double slack = MARGIN * drift.largest;
    if (measure(was, is, slack).count)
        return APART;
    return is_beyond_rounding(slack, deviation.size, noise) ? TOO_SENSITIVE : CLOSE;
}

/* Noise. */

/* Equal numbers stay equal, since graphs compare them. */
static ALWAYS_INLINE uint64_t moved(uint64_t bits, const Precision *precision, uint64_t seed) {
    uint64_t state = bits + (seed << 40), mask = precision->exponent_bits;
    uint64_t random = random_next(&state), units = precision->most_units;
    if ((random >> 32) * precision->one_in >> 32)
        return bits;
    uint64_t other = bits + ((uint32_t)random * (2 * units + 1) >> 32) - units;
    bool are_normal = (bits & mask) && (bits & mask) != mask && (other & mask) != mask;
    return are_normal && (bits & precision->last_bits) ? other : bits;
}

static ALWAYS_INLINE void move_each(Numbers numbers, size_t size, const Precision *precision,
                                    uint64_t seed, char *out) {
    for (size_t i = 0; i < numbers.count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)numbers.bytes + i * size, size);
        bits = moved(bits, precision, seed);
        memcpy(out + i * size, &bits, size);
    }
}

static Tensor *with_noise(const Tensor *tensor, const Precision *precision, uint64_t seed) {
    Numbers numbers = numbers_of_tensor(tensor);
    Tensor *result = tensor_allocate(NULL, tensor->dtype, &tensor->shape);
    if (tensor->dtype == DTYPE_F32)
        move_each(numbers, sizeof(float), precision, seed, result->data);
    else
        move_each(numbers, number_size(numbers.type), precision, seed, result->data);
    return result;
}

static bool may_round(const Node *node) {
    return node->row && node->data_count &&
           !row_has(node->row,
                    TFOP_PASSES_ON | TFOP_MOVES | TFOP_SELECTS | TFOP_HAS_STATE | TFOP_CALLS);
}

void noise_add(Noise *noise, const Task *task) {
    const Node *node = task->node;
    for (uint32_t i = 0; may_round(node) && i + 1 < node->output_count; i++) {
        const Tensor *result = node->outputs[i];
        const Precision *precision = tensor_is_dense(result) ? precision_of(result->dtype) : NULL;
        if (!precision)
            continue;
        noise->is_coarse |= dtypes[result->dtype].size == 2;
        if (noise->seed)
            tensor_store(&node->outputs[i], with_noise(result, precision, noise->seed));
    }
}

/* In words. */

static void write_element(Buf *out, const Tensor *tensor, size_t index) {
    Tensor *element = tensor_view((Tensor *)tensor, &SHAPE_SCALAR, index);
    token_print(out, element);
    tensor_release(element);
}

static void write_position(Buf *out, const Shape *shape, size_t index) {
    Layout layout = layout_of(shape);
    for (int i = 0; i < shape->rank; i++)
        buf_printf(out, "%c%lld", i ? ',' : '[',
                   (long long)((int64_t)index / layout.strides[i] % shape->dims[i]));
    buf_char(out, ']');
}

static bool differ_in_some_elements(const Tensor *was, const Tensor *is) {
    return tensor_is_dense(was) && have_one_type(was, is) && was->count > 1;
}

void describe_deviation_briefly(Buf *out, const Tensor *was, const Tensor *is) {
    if (!differ_in_some_elements(was, is)) {
        bool has_other_type =
            tensor_is_dense(was) && tensor_is_dense(is) && !have_one_type(was, is);
        buf_puts(out, " was ");
        (has_other_type ? tensor_print_type : token_print)(out, was);
        buf_puts(out, " and is now ");
        (has_other_type ? tensor_print_type : token_print)(out, is);
        return;
    }
    Deviation deviation = deviation_of(was, is);
    buf_printf(out, " is off in %zu of %zu elements", deviation.count, was->count);
    if (isfinite(deviation.largest) && was->dtype != DTYPE_BOOL)
        buf_printf(out, ", by up to %.3g", error_at(was, is, deviation.worst));
}

void describe_deviation(Buf *out, const Tensor *was, const Tensor *is) {
    describe_deviation_briefly(out, was, is);
    if (!differ_in_some_elements(was, is))
        return;
    size_t worst = deviation_of(was, is).worst;
    buf_puts(out, " (");
    write_position(out, &was->shape, worst);
    buf_puts(out, " was ");
    write_element(out, was, worst);
    buf_puts(out, " and is now ");
    write_element(out, is, worst);
    buf_char(out, ')');
}

void describe_rounding(Buf *out, double largest) {
    if (largest > 0)
        buf_printf(out, "; rounding moved them by up to %.2g", largest);
}

void describe_sensitivity(Buf *out) {
    buf_puts(out, " differs, but rounding alone moves it as far; check nodes before it, or feed "
                  "other inputs");
}
