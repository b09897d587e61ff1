/* Transposes by a constant order. An order is a permutation of axes, held in a Shape. */
#ifndef REWRITE_PASSES_OPTIMIZE_TRANSPOSES_H
#define REWRITE_PASSES_OPTIMIZE_TRANSPOSES_H

#include "rewrite/passes/optimize/optimize.h"

extern const Pass transposes_part;

bool is_transpose_node(const Op *op);
/* Unranked unless the op, which may be NULL, is a Transpose by a valid constant. */
Shape transpose_order(const Op *op);
Shape order_inverse(const Shape *order);
/* Item i of the result is item order[i] of the list, which must be as long. */
Shape order_apply(const Shape *order, const Shape *list);
bool order_is_identity(const Shape *order);
/* Appends what a Transpose's node, and the constant that gives its order, wait for. */
void gather_transpose_controls(const Op *node, ValueList *controls);
/* A new Const, before `before`, with the integers of a list. */
Value *insert_integers(Op *before, Str name, const Shape *list, const ValueList *controls);

#endif
