/* What islet can tell of a kind of op, without a node of that kind. */
#ifndef TUI_SESSION_OP_HELP_H
#define TUI_SESSION_OP_HELP_H

#include "tui/session/listing.h"

/* A sentence on what it does, or NULL. */
const char *op_kind_summary(const OpKind *kind);
/* The same by a name: Conv2D, tf.Conv2D, Switch or tf_executor.Switch. */
const char *op_summary(Str name);
/* The same for TensorFlow's ops alone, by the name without "tf.". */
const char *tf_op_summary(Str name);

/* The short names of all the kinds that have help: the executor's first. Empty past the last. */
Str op_help_name(size_t index);
/* Takes the same names, in any case. Returns false, and adds nothing, if no op has the name. */
bool list_op_help(Listing *out, Str name);

/* An attribute's value, from MLIR's syntax, without the types of its numbers. Not styled. */
void write_plain_literal(Buf *out, Str literal);

#endif
