/* Leads a run into branches that no input is known to reach, by falsifying some comparisons and
 * branch indexes. Two graphs that compute alike are led the same way. */
#ifndef DIALECTS_RUNTIME_EQUIVALENCE_FORCING_H
#define DIALECTS_RUNTIME_EQUIVALENCE_FORCING_H

#include "dialects/runtime/equivalence/activity.h"

/* All zeroes forces nothing. */
typedef struct Forcing {
    uint64_t seed;
    /* Comparisons go by their operands alone, so that an edit may replace one. With this they go by
     * name too, since a branch may need two results from the same operands. */
    bool goes_by_name;
    Table deciders; /* by name: the ops of the graph as opened that may be falsified */
    /* Some comparison has no successor of its name, so a new one may stand for it. Else new ones,
     * such as those that a Case becomes, are left to follow their operands. */
    bool has_lost_comparison;
    Arena arena;
} Forcing;

/* Finds the comparisons and branch indexes of the graph as opened, and then which the new one has.
 */
void forcing_prepare(Forcing *forcing, const Module *module, const Activity *possible);
void forcing_match(Forcing *forcing, const Module *module);
/* May change the result of an op that has just fired. */
void force_result(Forcing *forcing, const Task *task);
void forcing_free(Forcing *forcing);

#endif
