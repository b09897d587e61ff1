#include "dialects/runtime/equivalence/samples.h"

#include "ir/support/random.h"

#include <math.h>

typedef struct Range {
    double low, high;
    int least, most; /* for integers */
    bool is_whole;   /* so that floats can be equal */
} Range;

static const Range ranges[SAMPLE_RANGES] = {
    {-1, 1, 0, 5},      {0.01, 1, 1, 4},     {-10, 10, -8, 8},    {1, 100, 2, 30},
    {-2, -0.01, -4, 0}, {-2, 2, 0, 2, true}, {-1e-3, 1e-3, 0, 1}, {-1e3, 1e3, -100, 100},
};

void sampler_add_threshold(Sampler *sampler, const Op *constant) {
    const Attr *value = op_has(constant, TRAIT_CONSTANT) ? op_attr(constant, "value") : NULL;
    bool is_single = value && value->type && type_element_count(value->type) == 1;
    Tensor *tensor = is_single ? tensor_from_attr(value) : NULL;
    if (tensor && tensor_is_numeric(tensor) && isfinite(tensor_real(tensor, 0)))
        vec_push(&sampler->thresholds, tensor_real(tensor, 0));
    tensor_release(tensor);
}

static size_t below(Sampler *sampler, size_t bound) {
    return random_next(&sampler->random) % bound;
}

static double from_range(Sampler *sampler, const Range *range, Dtype dtype) {
    if (dtype == DTYPE_BOOL)
        return (double)below(sampler, 2);
    if (!dtype_is_real(dtype))
        return range->least + (double)below(sampler, (size_t)(range->most - range->least) + 1);
    double fraction = (uint32_t)random_next(&sampler->random) / (double)UINT32_MAX,
           real = range->low + fraction * (range->high - range->low);
    return range->is_whole ? round(real) : real;
}

static double near_threshold(Sampler *sampler) {
    static const struct {
        double factor, offset;
    } moves[] = {{1, 0}, {1, 0}, {1, 1}, {1, -1}, {1.01, 0}, {0.99, 0}, {3, 0}, {-1, 0}};
    size_t move = below(sampler, COUNT_OF(moves));
    return sampler->thresholds.items[below(sampler, sampler->thresholds.count)] *
               moves[move].factor +
           moves[move].offset;
}

static void fill(Sampler *sampler, Tensor *tensor) {
    bool is_early = sampler->trial < SAMPLE_RANGES;
    /* Some graphs need all their inputs from one range, and some a mixture. */
    const Range *range = &ranges[is_early             ? sampler->trial
                                 : sampler->trial % 2 ? below(sampler, SAMPLE_RANGES)
                                                      : sampler->trial / 2 % SAMPLE_RANGES];
    bool is_near = !is_early && sampler->thresholds.count && tensor->dtype != DTYPE_BOOL &&
                   below(sampler, 3) == 0,
         is_uniform = !is_early && below(sampler, 4) == 0;
    double real = 0;
    for (size_t i = 0; i < tensor->count; i++) {
        if (!i || !is_uniform)
            real = is_near ? near_threshold(sampler) : from_range(sampler, range, tensor->dtype);
        tensor_set_real(tensor, i, real);
    }
}

static void fill_strings(Sampler *sampler, Tensor *tensor) {
    static const char *const words[] = {"0", "1", "2",   "42",        "-7",
                                        "a", "b", "the", "Two words", ""};
    /* The first trials have only numbers, which some graphs parse. */
    size_t choices = sampler->trial < 2 ? COUNT_OF(words) / 2 : COUNT_OF(words);
    for (size_t i = 0; i < tensor->count; i++)
        ((Str *)tensor->data)[i] = str_of(words[below(sampler, choices)]);
}

/* As a network is initialised, so that values neither blow up nor fade on their way through many
 * layers. A vector may be a variance, so it is positive. */
static void fill_weights(Sampler *sampler, Tensor *tensor) {
    int64_t outputs = MAX(shape_dim(&tensor->shape, -1), 1);
    /* A depthwise filter has its channels before its last dimension. */
    if (tensor->shape.rank > 2 && outputs == 1)
        outputs = MAX(shape_dim(&tensor->shape, -2), 1);
    double bound = sqrt(4.0 * (double)outputs / (double)tensor->count);
    Range range = tensor->shape.rank > 1 ? (Range){-bound, bound} : (Range){0.25, 1};
    for (size_t i = 0; i < tensor->count; i++)
        tensor_set_real(tensor, i, from_range(sampler, &range, tensor->dtype));
}

void sampler_try_larger(Sampler *sampler) {
    sampler->growth++;
}

static int64_t unknown_size(const Sampler *sampler, int axis) {
    /* One size serves a whole trial, since unknown dimensions often have to be equal. */
    static const int64_t small[] = {2, 2, 3, 2, 1}, large[] = {0, 0, 8, 32, 0, 96};
    int64_t size = axis ? large[sampler->growth % COUNT_OF(large)] : 0;
    return size ? size : small[sampler->trial % COUNT_OF(small)];
}

static Tensor *allocate(const Sampler *sampler, const Type *type) {
    Shape shape = {type->kind == TYPE_TENSOR ? MAX(type->rank, 0) : 0};
    if (shape.rank > MOST_DIMENSIONS)
        return NULL;
    for (int i = 0; i < shape.rank; i++)
        shape.dims[i] = type->dims[i] == DYNAMIC ? unknown_size(sampler, i) : type->dims[i];
    return mem_has_room(tensor_bytes_needed(dtype_of(type), &shape))
               ? tensor_allocate(NULL, dtype_of(type), &shape)
               : NULL;
}

Tensor *sample_input(Sampler *sampler, const Type *type) {
    Tensor *tensor = allocate(sampler, type);
    if (tensor)
        (tensor->dtype == DTYPE_STRING ? fill_strings : fill)(sampler, tensor);
    return tensor;
}

Tensor *sample_variable(Sampler *sampler, const Type *type) {
    /* Some late trials go without, which only a small graph gets. */
    bool are_weights = dtype_is_real(dtype_of(type)) && type->rank > 0 &&
                       (sampler->trial < SAMPLE_RANGES || sampler->trial / SAMPLE_RANGES % 2 == 0);
    Tensor *tensor = are_weights ? allocate(sampler, type) : sample_input(sampler, type);
    if (tensor && are_weights)
        fill_weights(sampler, tensor);
    return tensor;
}
