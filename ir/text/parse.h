/* Reading MLIR text. Reading never verifies: an op that cannot be parsed keeps its text and gets a
 * syntax error, and reading goes on. */
#ifndef IR_TEXT_PARSE_H
#define IR_TEXT_PARSE_H

#include "ir/module.h"

enum { MAX_NESTING = 500, MAX_RESULTS = 1 << 16, MAX_ALIAS_GROWTH = 1 << 14 };

/* Fills an empty module from its `source`. Fails only on text that is past a limit, or if
 * a signal is waiting. */
bool parse_module(Module *module, Buf *error);

/* These parse the whole of a terminated string, or return NULL. `error` may be NULL. */
const Type *parse_type_text(Module *module, const char *text, Buf *error);
const Attr *parse_attr_text(Module *module, const char *text, Buf *error);

/* Parses ops that are not yet inserted. The values that they use but do not define are undefined,
 * for the caller to bind by name. Fails on any syntax error. */
bool parse_loose_ops(Module *module, Str text, OpList *ops, Buf *error);

#endif
