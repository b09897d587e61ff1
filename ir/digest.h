/* A checksum of what a command did, which is the same in another process that does the same. */
#ifndef IR_DIGEST_H
#define IR_DIGEST_H

#include "ir/module.h"

/* It costs as much as the revision is large, whatever the size of the module. Neither the ids of
 * ops nor the order of the changes make a difference. */
uint32_t digest_of_last_revision(const Module *module);

#endif
