/* Reading the equation of an Einsum. */
#ifndef DIALECTS_TF_OPS_EINSUM_H
#define DIALECTS_TF_OPS_EINSUM_H

#include "dialects/tf/ops/context.h"

/* Gives a label for each axis of the two inputs and of the result, with the ellipsis spelt out. */
bool einsum_read_labels(OpContext *ctx, Shape labels[3]);

#endif
