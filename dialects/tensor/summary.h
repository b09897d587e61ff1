/* What many numbers are like. */
#ifndef DIALECTS_TENSOR_SUMMARY_H
#define DIALECTS_TENSOR_SUMMARY_H

#include "dialects/tensor/tensor.h"
#include "ir/support/pace.h"

enum { HISTOGRAM_BINS = 16 };

/* Packed numbers of one type. The halves of a complex element are two. */
typedef struct Numbers {
    const Type *type;
    const void *bytes;
    size_t count;
} Numbers;

typedef struct Summary {
    size_t count, zeros, nans, infinities;
    size_t finite; /* the rest is about these */
    double least, most, mean;
    size_t bin_count; /* fewer than all for a short range of integers, which get one each */
    size_t bins[HISTOGRAM_BINS]; /* of floats, without the zeros, which would dwarf the rest */
} Summary;

/* None, unless it is numeric. */
Numbers numbers_of_tensor(const Tensor *tensor);
Summary numbers_summarize(Numbers numbers, Pace *pace);

typedef enum Finiteness { ALL_FINITE, HAS_INFINITY, HAS_NAN } Finiteness;

/* The worst that it holds. Takes any kind of tensor. */
Finiteness tensor_finiteness(const Tensor *tensor);

#endif
