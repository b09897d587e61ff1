/* Finds a node name that is free. */
#ifndef IR_NAME_INDEX_H
#define IR_NAME_INDEX_H

#include "ir/op.h"

/* Whether an op or an argument of the function around `near` has this node name. */
bool node_name_is_taken(const Op *near, Str name);
/* `wanted` if it is free there, or else that with a number. It is taken once an op has it. */
Str node_name_make_unique(const Op *near, Str wanted);

/* After a rollback of the changes up to `end`, for an index that had followed `reversals`. */
void name_index_follow_rollback(Module *module, uint64_t reversals, size_t end);
void name_index_free(Module *module);

#endif
