/* Edits of a call: copies of its functions, and what becomes of its users when those replace it. */
#ifndef REWRITE_GRAPH_CALL_SITE_H
#define REWRITE_GRAPH_CALL_SITE_H

#include "rewrite/graph/surgery.h"

/* A control that comes after all of these; NULL if none is a node's. */
Value *control_after_all(Op *node, const ValueList *values, const ValueList *controls);
/* Gives the users of a node `values`, once the controls have run, and erases it. What could be
 * fetched under its name still can be. */
void replace_node_with_values(Op *node, const ValueList *values, const ValueList *controls);

/* Gives the call a copy of one of its functions, named with the suffix, and returns that. */
Op *copy_callee(Op *call, uint32_t index, const char *suffix);

#endif
