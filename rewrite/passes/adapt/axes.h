/* How an op is restated for inputs whose axes lie in another order. Throughout, each old value is
 * the Transpose by `order` of the new one. */
#ifndef REWRITE_PASSES_ADAPT_AXES_H
#define REWRITE_PASSES_ADAPT_AXES_H

#include "rewrite/passes/optimize/transposes.h"

typedef struct AxisOrder {
    Shape order, inverse;
    const Inference *inference;
} AxisOrder;

/* Whether the op can work on the new values. Takes NULL too. */
bool axes_can_reorder(const AxisOrder *axes, const Op *op);

/* The rest are for such an op. */

/* Whether the operand is one of the values, and not a constant or something that names axes. */
bool axes_operand_is_data(const AxisOrder *axes, const Use *use);
/* Whether its results come in the new order. Else they stay as they were. */
bool axes_reach_results(const Op *op);
/* Inserts the restated op before the node, with the old data operands. Gives the node that has its
 * results. `restated` gets the one that reads those operands. */
Op *axes_restate(const AxisOrder *axes, Op *node, Op **restated);
const Type *axes_new_type(const AxisOrder *axes, Module *module, const Type *old);

#endif
