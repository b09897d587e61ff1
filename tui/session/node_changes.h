/* What a run of journal changes did to a graph, told node by node. */
#ifndef TUI_SESSION_NODE_CHANGES_H
#define TUI_SESSION_NODE_CHANGES_H

#include "tui/session/session.h"

/* Lists the changes since a journal mark: in nodes for a GraphDef on the screen, and otherwise as a
 * diff of the MLIR. */
void list_changes(Listing *out, const Session *s, size_t mark);
/* Writes the elements of a constant as users type them, unless there are more than `most`. */
bool write_small_constant(Buf *out, const Attr *value, size_t most);

#endif
