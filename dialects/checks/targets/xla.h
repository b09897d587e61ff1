/* Between the files of the target `xla`: tf.function(jit_compile=True) on the CPU. */
#ifndef DIALECTS_CHECKS_TARGETS_XLA_H
#define DIALECTS_CHECKS_TARGETS_XLA_H

#include "dialects/checks/targets/needed.h"

/* What keeps XLA from knowing a value. One that has none of these is folded to a constant. */
enum Taint {
    TAINT_INPUT = 1 << 0, /* XLA can still know it, by compiling again for each value */
    TAINT_RANDOM = 1 << 1,
    TAINT_LOOP = 1 << 2,
    TAINT_PASSED = 1 << 3,   /* it comes from an input, but through a While or a Case */
    TAINT_UNSHAPED = 1 << 4, /* a list, or an array's flow, whose elements have no shape yet */
};

typedef struct XlaAnalysis XlaAnalysis;

extern const Target xla_target;

/* xla_analysis.c */

XlaAnalysis *xla_analyse(const Judge *judge);
void xla_analysis_free(XlaAnalysis *analysis);
/* Whether pruning leaves the op. */
bool xla_reaches(XlaAnalysis *analysis, const Op *op);
/* Takes a value that was made after the analysis too. */
unsigned xla_taints(XlaAnalysis *analysis, const Value *value);

/* xla_rules.c */

/* What the kernel of an op refuses, beside types and operands that are not constant. */
Refusal xla_kernel_refusal(const Judge *judge, const Op *op, Buf *why);
/* Whether the kernel does without an operand's value, though its registration asks for it. */
bool xla_tolerates_unknown(const Op *op, const char *operand);
/* Whether it is a write that may make its list longer. */
bool xla_may_drop_write(const Judge *judge, const Op *op);

#endif
