/* What the edits of one command share, so that none of them goes over a long list of operands
 * again. */
#ifndef REWRITE_EDITS_BATCH_H
#define REWRITE_EDITS_BATCH_H

#include "ir/module.h"
#include "rewrite/graph/retype.h"

/* All zeroes is a batch that has done nothing. */
typedef struct Batch {
    Table retired;    /* controls of erased nodes, and arguments that are to go */
    Table successors; /* of those controls */
    OpList waiters;   /* that still have retired controls */
    OpList functions; /* that still have retired arguments */
    OpList altered;   /* ops that now compute something else from the same operands */
    Table stated;     /* values whose type the user has given */
    Retyper retyper;
    Arena arena;
} Batch;

/* Whether anything waits for the node, or will when the batch is finished. */
bool batch_is_waited_for(Batch *batch, const Op *node);
/* Erases a node with the other half of its pair. Whoever waits for it will wait for the successors.
 */
void batch_erase_node(Batch *batch, Op *node, const ValueList *successors);
/* The argument must have no uses. */
void batch_erase_argument(Batch *batch, Value *argument);
/* Brings one op's control operands up to date, ahead of the others. */
void batch_update_controls(Batch *batch, Op *waiter);
/* Removes the edges and arguments that are retired, and frees the batch. */
void batch_finish(Batch *batch);

#endif
