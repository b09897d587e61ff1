/* Runs a function as it is now and as it was, and compares what comes out: values, the variables
 * that they leave, and failures. */
#ifndef DIALECTS_RUNTIME_EQUIVALENCE_EQUIVALENCE_H
#define DIALECTS_RUNTIME_EQUIVALENCE_EQUIVALENCE_H

#include "dialects/runtime/run.h"

typedef enum Verdict { OUTPUTS_AGREE, OUTPUTS_DIFFER, CANNOT_COMPARE } Verdict;

/* Another file to compare with. All zeroes stands for the module as it was opened. */
typedef struct Reference {
    Module *module;
    const char *name;
} Reference;

/* All zeroes is an empty one. Its owner frees the sentence. */
typedef struct CheckReport {
    Buf sentence;
    NodeRef node;         /* where the two part, or none */
    double largest_error; /* where check_expected finds agreement */
    uint64_t runs;        /* counts up meanwhile */
} CheckReport;

/* The spec's targets may be none, for the function's results. Inputs that it does not feed get
 * random values, in several trials; one that has been bound since gets the value that it was bound
 * to. The two agree only if the trials have tested every change. */
Verdict check_equivalence(const RunSpec *spec, Reference reference, CheckReport *report);

/* expected.c. Compares each of the spec's targets with a dense tensor. */
Verdict check_expected(const RunSpec *spec, Tensor *const *expected, CheckReport *report);

#endif
