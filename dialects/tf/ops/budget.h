/* How much a kernel may cost. A context with `most_elements` computes what nobody has asked for,
 * and gets only as much as goes with results of that size. */
#ifndef DIALECTS_TF_OPS_BUDGET_H
#define DIALECTS_TF_OPS_BUDGET_H

#include "dialects/tf/ops/context.h"

/* As far as the rule's results and the inputs tell. If it is not, its results are unknown. */
bool kernel_is_affordable(const OpContext *ctx);
/* For a kernel whose work is more than its inputs and results show. */
bool steps_are_affordable(const OpContext *ctx, double steps);
/* Complains if the results that the rule gave would not fit. */
bool kernel_has_memory(OpContext *ctx);

#endif
