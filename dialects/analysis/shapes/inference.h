/* What holds of each value in every run: its shape, and its elements where they are few and known.
 * Inference only reads the module. It follows loops to a fixed point, and each call into its
 * function. A stated shape counts as a promise, unless what comes before it contradicts it. */
#ifndef DIALECTS_ANALYSIS_SHAPES_INFERENCE_H
#define DIALECTS_ANALYSIS_SHAPES_INFERENCE_H

#include "dialects/tensor/tensor.h"
#include "ir/module.h"

/* All zeroes is an analysis that has not run. */
typedef struct Inference {
    struct Inferrer *state;
    uint64_t version; /* of the journal */
} Inference;

/* Analyses the module, unless it has not changed since the last time. The pace's callback may use
 * this same analysis. Returns false, and leaves the analysis as it was, if the pace stops it. */
bool inference_update(Inference *inference, Module *module, Pace *pace);

/* For those who write what is inferred into the module. */
typedef struct InferenceOptions {
    bool takes_every_branch; /* whatever its predicate, since stated types must fit them all */
    bool opens_pinned;       /* a pinned function may also be called from outside the module */
    Table *distrusted;       /* a set of values whose stated shapes are ignored; or NULL */
} InferenceOptions;

Inference inference_with(Module *module, InferenceOptions options);
void inference_free(Inference *inference);

static inline bool inference_is_current(const Inference *inference, const Module *module) {
    return inference->state && inference->version == module->journal.version;
}

/* For a pass whose changes keep the meaning of each value: goes on answering for the old ones. */
static inline void inference_carry_over(Inference *inference, const Module *module) {
    inference->version = module->journal.version;
}

/* Gives types, one for each result, the shapes that the op's rule makes of the stated types of its
 * operands. The op need not be in the module yet. */
void shape_by_rule(const Op *op, const Type **types);

/* These may be asked of an analysis that is out of date or has not run. They then answer from the
 * stated type, so a view can draw at once. In a function they tell what holds for all its calls. */

/* NULL if nothing was inferred. It is dense if the elements are known, and lasts as long as the
 * analysis. */
const Tensor *inferred_tensor(const Inference *inference, const Value *value);
Shape inferred_shape(const Inference *inference, const Value *value);
/* The value's type with that shape. What a handle's type says that it holds stays, unless that is
 * in doubt. */
const Type *inferred_type(const Inference *inference, Module *module, const Value *value);
/* Whether its stated shape, or one on the way to it, has turned out false. */
bool inferred_misstated(const Inference *inference, const Value *value);
/* Whether the op cannot take its inputs, in some call at least. */
bool inferred_rejection(const Inference *inference, const Op *op);
/* Whether no run computes it, as in the branch that a constant predicate does not take. */
bool inferred_dead(const Inference *inference, const Value *value);

/* Whether it is a multiple of the size that is called `batch`. */
bool inference_is_batch(const Inference *inference, int64_t size);
/* Whether one of the sizes is known to follow from an input's. */
bool inference_names_a_size(const Inference *inference, const Shape *shape);
/* `28`, `batch`, `batch×2`, `tokens.1` for axis 1 of the input `tokens`, or `?`. */
void inference_print_size(Buf *out, const Inference *inference, int64_t size);
/* `batch x 28 x 28`, and without names `?x28x28`, `scalar` or `*`. Names are raw text from the
 * file. */
void inference_print_shape(Buf *out, const Inference *inference, const Shape *shape);

#endif
