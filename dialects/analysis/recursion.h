/* Which functions call themselves, even through others. */
#ifndef DIALECTS_ANALYSIS_RECURSION_H
#define DIALECTS_ANALYSIS_RECURSION_H

#include "ir/module.h"

/* What has been learnt so far. All zeroes is nothing. It stays true while calls are inlined, since
 * only functions that are on no cycle can be. */
typedef struct Recursion {
    Table functions;
    Arena arena;
} Recursion;

bool calls_itself(Recursion *known, const Op *function);
/* Its ops, with those of a copy for each call that is not recursive, and so on down; at most
 * UINT32_MAX. */
uint64_t expanded_size(Recursion *known, const Op *function);
void recursion_free(Recursion *known);

#endif
