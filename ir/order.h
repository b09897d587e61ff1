/* Keeps definitions before their uses. */
#ifndef IR_ORDER_H
#define IR_ORDER_H

#include "ir/module.h"

/* Moves, through the journal, each op in the bodies of these that is used too early to just before
 * its first user. A cycle is left as it is. */
void sort_bodies(Module *module, const OpList *holders);
/* Does so for each block in which the changes since a journal mark have set an operand. */
void sort_changed_blocks(Module *module, size_t mark);

#endif
