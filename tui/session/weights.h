/* The values of variables, for those who only look at them. */
#ifndef TUI_SESSION_WEIGHTS_H
#define TUI_SESSION_WEIGHTS_H

#include "dialects/analysis/shapes/inference.h"
#include "tui/session/listing.h"

/* The variable that a node is or reads, even through calls; or NULL. */
Op *variable_of_node(const Inference *inference, NodeRef node);
/* Borrowed from the module. NULL, with an error, if the model saves none or it cannot be read. */
const Tensor *saved_value(const Op *variable, Buf *error);

/* A few lines on a variable's saved value. Unless it may wait, it reads only what can be summed up
 * between two keys. */
void list_weights(Listing *out, const Inference *inference, NodeRef node, bool may_wait);

#endif
