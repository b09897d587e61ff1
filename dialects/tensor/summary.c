#include "dialects/tensor/summary.h"

#include <math.h>

Numbers numbers_of_tensor(const Tensor *tensor) {
    size_t parts = !tensor_is_numeric(tensor) ? 0 : dtype_is_complex(tensor->dtype) ? 2 : 1;
    return (Numbers){&dtypes[tensor->dtype].number, tensor->data, tensor->count * parts};
}

static double number_at(Numbers numbers, size_t index) {
    float single = 0;
    if (numbers.type->kind != TYPE_FLOAT || numbers.type->bits != 32)
        return number_to_double(numbers.type,
                                number_load(numbers.type, (const char *)numbers.bytes +
                                                              index * number_size(numbers.type)));
    memcpy(&single, (const char *)numbers.bytes + index * sizeof single, sizeof single);
    return single;
}

static void fill_bins(Summary *summary, Numbers numbers, Pace *pace) {
    /* Halved, so that it cannot overflow. */
    double span = summary->most / 2 - summary->least / 2;
    bool is_short = numbers.type->kind != TYPE_FLOAT && span * 2 < HISTOGRAM_BINS;
    summary->bin_count = span == 0 ? 1 : is_short ? (size_t)(span * 2) + 1 : HISTOGRAM_BINS;
    for (size_t i = 0; i < numbers.count && pace_step(pace); i++) {
        double number = number_at(numbers, i);
        if (!isfinite(number) || (number == 0 && numbers.type->kind == TYPE_FLOAT))
            continue;
        double share = span == 0 ? 0 : (number / 2 - summary->least / 2) / span;
        size_t bin = (size_t)(share * (double)summary->bin_count);
        summary->bins[MIN(bin, summary->bin_count - 1)]++;
    }
}

Summary numbers_summarize(Numbers numbers, Pace *pace) {
    Summary summary = {numbers.count, .least = INFINITY, .most = -INFINITY};
    long double sum = 0;
    for (size_t i = 0; i < numbers.count && pace_step(pace); i++) {
        double number = number_at(numbers, i);
        if (!isfinite(number)) {
            *(isnan(number) ? &summary.nans : &summary.infinities) += 1;
            continue;
        }
        summary.finite++;
        summary.zeros += number == 0;
        summary.least = MIN(summary.least, number);
        summary.most = MAX(summary.most, number);
        sum += number;
    }
    if (summary.finite) {
        summary.mean = (double)(sum / summary.finite);
        fill_bins(&summary, numbers, pace);
    }
    return summary;
}

/* Common floats are judged by their bits, so that the loops vectorise. */
enum { INFINITE_F32 = 0x7F800000, INFINITE_F16 = 0x7C00, INFINITE_BF16 = 0x7F80 };

static Finiteness finiteness_of_bits(int32_t largest, int32_t infinite) {
    return largest > infinite ? HAS_NAN : largest == infinite ? HAS_INFINITY : ALL_FINITE;
}

static Finiteness finiteness_of_singles(Numbers numbers) {
    int32_t largest = 0, bits = 0;
    for (size_t i = 0; i < numbers.count; i++) {
        memcpy(&bits, (const char *)numbers.bytes + i * sizeof bits, sizeof bits);
        largest = MAX(largest, bits & INT32_MAX);
    }
    return finiteness_of_bits(largest, INFINITE_F32);
}

static Finiteness finiteness_of_halves(Numbers numbers, int infinite) {
    int largest = 0;
    for (size_t i = 0; i < numbers.count; i++)
        largest = MAX(largest, ((const int16_t *)numbers.bytes)[i] & INT16_MAX);
    return finiteness_of_bits(largest, infinite);
}

Finiteness tensor_finiteness(const Tensor *tensor) {
    Numbers numbers = numbers_of_tensor(tensor);
    if (!numbers.count || numbers.type->kind != TYPE_FLOAT)
        return ALL_FINITE;
    if (numbers.type->bits == 32)
        return finiteness_of_singles(numbers);
    if (numbers.type->bits == 16)
        return finiteness_of_halves(numbers,
                                    tensor->dtype == DTYPE_F16 ? INFINITE_F16 : INFINITE_BF16);
    Finiteness worst = ALL_FINITE;
    for (size_t i = 0; i < numbers.count && worst != HAS_NAN; i++) {
        double number = number_at(numbers, i);
        worst = isnan(number) ? HAS_NAN : isinf(number) ? HAS_INFINITY : worst;
    }
    return worst;
}
