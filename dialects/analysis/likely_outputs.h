/* Guesses what a graph is meant to compute, when nothing says so. */
#ifndef DIALECTS_ANALYSIS_LIKELY_OUTPUTS_H
#define DIALECTS_ANALYSIS_LIKELY_OUTPUTS_H

#include "ir/module.h"

/* Whether it is in a scope that TensorFlow makes for gradients. */
bool is_gradient_node(const Op *node);
/* Appends the nodes that nothing reads, but none for saving, training or summaries. Where some
 * follow from both inputs and weights, or else from inputs, only those. */
void list_likely_outputs(const Op *graph, OpList *outputs, Pace *pace);

#endif
