/* What is inferred of a value, as styled text. While the analysis is out of date, these show what
 * the value's type states. */
#ifndef TUI_SESSION_SHAPE_TEXT_H
#define TUI_SESSION_SHAPE_TEXT_H

#include "dialects/analysis/shapes/inference.h"
#include "tui/session/listing.h"

/* `3x3x8` or `batch x 28x28x8`. Nothing for a scalar. */
void styled_shape(Buf *out, const Inference *inference, const Shape *shape);
/* `batch x 28x28x8xf32`, or `resource<3x3xf32>` with what a handle stands for. */
void styled_inferred_type(Buf *out, const Inference *inference, const Value *value);
/* `Conv2D  batch x 28x28x8xf32`, for a node whose name has been given. */
void styled_kind_and_type(Buf *out, const Inference *inference, NodeRef node);
/* `[batch, 784]`. Returns false, and writes nothing, unless they are few and some are known. */
bool styled_known_elements(Buf *out, const Inference *inference, const Value *value);

#endif
