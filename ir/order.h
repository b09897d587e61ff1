/* Keeps definitions before their uses. */
#ifndef IR_ORDER_H
#define IR_ORDER_H

#include "ir/module.h"
#include "ir/support/pace.h"

typedef Vec(const Block *) BlockList;

/* Moves, through the journal, each op in these that is used too early to just before its first
 * user. One edge of a cycle still points backwards. */
void order_sort_blocks(Module *module, const BlockList *blocks);
/* Does so for each block in which the changes since a journal mark have set an operand. */
void order_sort_changed_blocks(Module *module, size_t mark);
/* Whether no order would do. `states` has a byte for each op, and starts as zeroes for those of the
 * block. */
bool block_has_cycle(const Block *block, uint8_t *states, Pace *pace);
/* For sorting an OpList in the order in which the ops were made. */
int ops_by_id(const void *a, const void *b);

#endif
