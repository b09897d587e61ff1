/* Which ops are left once a converter has pruned a module to its outputs and folded its constants.
 * The outputs are those of the entry functions, or else of the public ones. Where a graph declares
 * none, they are its usual ones, or else every node is one. What holds in a function holds for all
 * its calls together. */
#ifndef DIALECTS_CHECKS_TARGETS_NEEDED_H
#define DIALECTS_CHECKS_TARGETS_NEEDED_H

#include "dialects/checks/targets/target.h"

/* What a converter does with an op. */
typedef enum Treatment {
    FOLDED_ALWAYS,
    FOLDED_WITH_OPERANDS, /* if those are all constant */
    KEPT_IF_USED,
    KEPT_IF_REACHED, /* even by a control edge alone */
} Treatment;

typedef Treatment TreatmentRule(const Judge *judge, const Op *op);

/* Ops without state fold, as do those whose results inference knows. Those that act are kept. */
Treatment usual_treatment(const Judge *judge, const Op *op);

typedef struct Needed Needed;

Needed *needed_analyse(const Judge *judge, TreatmentRule *rule);
void needed_free(Needed *needed);
/* Appends the functions that the analysis starts from. */
void list_entry_functions(const Module *module, OpList *entries);

/* These take the op inside a node. One that was made after the analysis is reached and needed. */

/* Whether pruning leaves it, which follows control edges too, but no branch that is never taken. */
bool op_is_reached(const Needed *needed, const Op *op);
/* Whether it is still there when constants are folded, and what nothing uses is dropped. */
bool op_is_needed(const Needed *needed, const Op *op);
/* Whether a value that is reached becomes a constant. A newer one does if it is a small expression
 * of constants. */
bool value_folds(const Needed *needed, const Value *value);

/* These take NULL for the function. */

/* The operand that gives a result: of its graph's fetch, or else of its return; or NULL. */
Use *function_result_use(const Op *function, uint32_t index);
/* What it returns, seen through its graph and through Identity; or NULL. */
Value *function_result_source(const Op *function, uint32_t index);
/* Whether a loop's body gives an argument back as it is. */
bool body_keeps_argument(const Op *body, uint32_t index);

#endif
