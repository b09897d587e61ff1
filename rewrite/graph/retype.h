/* Many changes of type at once. Following one through a fetch or a return costs all of that op's
 * operands, so such wide ops wait, and are followed once for all. */
#ifndef REWRITE_GRAPH_RETYPE_H
#define REWRITE_GRAPH_RETYPE_H

#include "ir/op.h"

/* All zeroes has nothing left to do. */
typedef struct Retyper {
    OpList pending, wide;
} Retyper;

/* As propagate_types, replace_and_propagate and set_type_and_propagate, up to the wide ops. */
void retyper_follow(Retyper *retyper, Op *user);
void retyper_replace(Retyper *retyper, Value *old, Value *replacement);
void retyper_set(Retyper *retyper, Value *value, const Type *type);
/* Follows the rest, and leaves all zeroes. */
void retyper_finish(Retyper *retyper);

#endif
