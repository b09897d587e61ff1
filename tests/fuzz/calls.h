/* Calls of one op, for fuzzing kernels and shape rules. */
#ifndef TESTS_FUZZ_CALLS_H
#define TESTS_FUZZ_CALLS_H

#include "dialects/tf/ops/store.h"

/* samples.c. Valid calls are too rare to be found by chance, so the fuzzer varies those that the
 * tests of the kernels make. */

typedef struct SampleInput {
    Tensor *tensor;
    size_t resource; /* of a handle or a ref: its place in the store */
} SampleInput;

typedef struct Sample {
    const TfOp *signature;
    const char *attrs; /* a dictionary in MLIR */
    Vec(SampleInput) inputs;
    Vec(Dtype) results;
    const struct Sample *earlier; /* the last call before it that had to do with state */
} Sample;

typedef struct SampledOp {
    const TfOp *signature;
    Vec(Sample *) samples;
} SampledOp;

typedef Vec(SampledOp) SampledOps;

/* Each op that has a row and calls no function. */
const SampledOps *sampled_ops(void);

/* vary.c. Each choice takes bytes from the front of the input, and is 0 once they are used up. */

typedef struct OpCall {
    Module *module;
    const TfOp *signature;
    const Attr *attrs;
    TensorList inputs;
    Vec(Dtype) results;
} OpCall;

size_t choose(Str *bytes, size_t count);
/* Makes the attributes, inputs and results that the signature asks for. */
void call_invent(Str *bytes, OpCall *call);
/* Changes one of them. An input may become one of the earlier values. */
void call_vary(Str *bytes, OpCall *call, const TensorList *earlier);

#endif
