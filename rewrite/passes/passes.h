/* The passes. Each file says which analyses its pass needs. */
#ifndef REWRITE_PASSES_PASSES_H
#define REWRITE_PASSES_PASSES_H

#include "rewrite/driver.h"
#include "rewrite/graph/splice.h"

extern const Pass canonicalize_pass, coarsen_pass, split_pass, prune_pass, unwrap_pass, wrap_pass,
    inline_pass, fold_pass, simplify_pass, functionalize_pass, lower_pass, optimize_pass,
    infer_pass, adapt_pass;

/* `adapt` without `optimize`, so that each op stays in its function. */
extern const Pass cure_pass;

/* It changes behaviour, so it is not among all_passes. */
extern const Pass drop_checks_pass;

/* Ends with NULL. */
extern const Pass *const all_passes[];

/* By either of its names; or NULL. */
const Pass *pass_named(Str name);

/* Rewrites that other passes and the fixes use too. */

/* Replaces a node that calls functions with a copy of one, which must have no obstacle. */
void inline_node(Splicer *splicer, Op *node, uint32_t callee);
bool island_needs_splitting(const Op *op);
/* With no analysis, it takes every input for one that can be dead. */
void split_island(Op *island);
bool function_needs_wrapping(const Op *op);
void wrap_function(Op *function);
/* The first node that keeps a graph from being unwrapped, the graph itself if it is malformed, or
 * NULL. */
Op *unwrap_obstacle(const Op *graph);
void unwrap_graph(Op *graph);
/* Erases the nodes that neither the fetch nor `root` needs. */
void prune_graph(Op *graph, const Op *root);

#endif
