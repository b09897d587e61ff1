/* What a call, a While, an If or a Case runs, whether that is functions or regions of its own. */
#ifndef DIALECTS_ANALYSIS_BODIES_H
#define DIALECTS_ANALYSIS_BODIES_H

#include "dialects/tf/calls.h"

/* These take an op or its island. */

CallKind bodies_kind(const Op *op);
uint32_t bodies_count(const Op *op);
/* In the order of callee_of. NULL if it is missing. */
Block *body_of(const Op *op, uint32_t index);
/* Whether it is a While, or the LoopCond of a frame. */
bool op_is_loop(const Op *op);
/* Whether it is an If or a Case. */
bool op_has_branches(const Op *op);

/* What a body gives as a result, seen through its graph; or NULL. */
Value *body_result(const Block *body, uint32_t index);
/* NULL if there is none. */
Value *body_argument(const Block *body, uint32_t index);

#endif
