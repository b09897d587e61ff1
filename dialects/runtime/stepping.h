/* Steps into the nodes that run other blocks: calls, If, Case, While and islands of several ops.
 * The same ops fire in the same order as when such a node is one step. */
#ifndef DIALECTS_RUNTIME_STEPPING_H
#define DIALECTS_RUNTIME_STEPPING_H

#include "dialects/runtime/run.h"

/* The run's moment, and then the firings so far in each call that has been stepped into. */
typedef Vec(uint64_t) RunPosition;

/* The caller frees it. */
RunPosition run_position(const Run *run);
/* Goes there, or as near as the run gets. */
void run_go_to(Run *run, const RunPosition *position);
/* Both count the firings of the innermost call, and after its end or start those of its caller. */
void run_forward(Run *run, uint64_t count);
void run_backward(Run *run, uint64_t count);

/* Whether a run can step into it. */
bool op_runs_blocks(const Op *op);
/* Whether the first of the ready ops is such a one. */
bool run_can_step_in(const Run *run);
/* Goes into the next ready op if it runs other blocks, and is `only` unless that is NULL. Any other
 * op fires, which sets `firing`. Returns false if none is ready or it failed. */
bool run_step_in(Run *run, const Op *only, const Firing **firing);
/* Fires until no more than so many calls are open. */
void run_step_out(Run *run, size_t depth);

/* How many calls have been stepped into and have not ended. */
size_t run_call_depth(const Run *run);
/* That depth inside the innermost of them that is a While, or 0. */
size_t run_loop_depth(const Run *run);
/* The innermost of them, or NULL. */
const Task *run_open_call(const Run *run);
/* The last firings in that call, or else in the run's own function. */
const FiringList *run_history(const Run *run);

#endif
