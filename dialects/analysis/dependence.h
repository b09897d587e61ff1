/* Which of a graph's roots need which nodes. */
#ifndef DIALECTS_ANALYSIS_DEPENDENCE_H
#define DIALECTS_ANALYSIS_DEPENDENCE_H

#include "dialects/tf_executor/executor.h"

/* A set of chosen nodes. The first 63 have a bit each, and all the others share the last. */
typedef uint64_t Mask;
#define MASK_OF_OTHERS ((Mask)1 << 63)

/* By op. All zeroes has an empty mask for each. */
typedef Vec(Mask) Masks;

static inline Mask mask_of(const Masks *masks, const Op *op) {
    return op && op->id < masks->count ? masks->items[op->id] : 0;
}

static inline Mask nth_mask(size_t index) {
    return (Mask)1 << MIN(index, 63);
}

/* These add to the mask of a node, and of all that it depends on or that depends on it. */
void spread_to_inputs(Masks *masks, const Op *node, Mask added);
void spread_to_users(Masks *masks, const Op *node, Mask added);
/* Gives each node that was made since a journal mark the masks of its inputs. */
void mark_new_users(Masks *masks, const Module *module, size_t mark);

/* Whether it is the graph of an entry function, whose nodes a session can fetch. */
bool is_entry_graph(const Op *graph);
/* Whether it is such a graph and declares no outputs, so that any node may be one. */
bool graph_lacks_outputs(const Op *graph);
/* Whether it matters that one of its results can be asked for without the others. A session fetches
 * any node of a GraphDef, and does the same to a function's results where it inlines the call. */
bool results_run_apart(const Op *graph);
/* Gives each node of a sound graph the roots that need it, and returns them all. Roots are what it
 * fetches, pinned nodes, and what fills the tables of those; unless they run apart, they share a
 * bit. Any other node that must run counts among the others, since not every call runs it. */
Mask mark_needs(Masks *needs, const Op *graph);

#endif
