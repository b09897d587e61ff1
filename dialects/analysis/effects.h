/* What ops do beside giving results, and which must stay in order because of that. */
#ifndef DIALECTS_ANALYSIS_EFFECTS_H
#define DIALECTS_ANALYSIS_EFFECTS_H

#include "ir/module.h"

/* The order that TensorFlow keeps among effects. All zeroes is the start of a block. */
typedef struct EffectTracker {
    Table resources;                     /* of the state of each */
    Vec(struct ResourceState *) touched; /* since the last op with unknown effects */
    Op *last_unknown;
    Arena arena;
} EffectTracker;

/* Give it a block's ops in order. Replaces the list with the earlier ops that this one must
 * directly follow, in order. */
void effects_track(EffectTracker *tracker, Op *op, OpList *predecessors);
void effects_free(EffectTracker *tracker);

/* These look into regions and called functions. */

/* Whether running it can do, or depend on, anything beside its operands. */
bool has_effects(const Op *op);
/* Whether it neither has effects nor acts. */
bool is_pure(const Op *op);
/* Whether it shows that it has run even if nothing uses its results: it writes, prints or asserts.
 */
bool acts(const Op *op);
/* Whether it can change a variable, a table or the like for later runs. */
bool writes_state(const Op *op);

/* Whether TensorFlow marks it as stateful, which an op that it does not know may be. */
bool op_is_stateful(const Op *op);

/* Whether a node of a function's graph runs even if the function's results do not need it. Every
 * stateful node of a called function does, provided that the call runs the function whole. */
bool must_run_in_function(const Op *node);
/* Of the function of a PartitionedCall, or of control flow that is marked for lowering, only what
 * the results and control outputs need is run. */
bool call_runs_function_whole(const Op *call);
/* TensorFlow turns such control flow into Switch and Merge before it runs. Each result then waits
 * only for the nodes and operands that it needs. */
bool call_is_lazy(const Op *call);
/* That, or a plain call, which TensorFlow may inline to the same end. Only control edges are then
 * sure to order its effects, so no data edge can stand for one. */
bool call_runs_in_parts(const Op *call);

#endif
