/* Which ops name which functions. Any op that names one counts as its caller, so those of unknown
 * dialects do too. */
#ifndef DIALECTS_ANALYSIS_CALL_INDEX_H
#define DIALECTS_ANALYSIS_CALL_INDEX_H

#include "ir/module.h"

typedef struct CallSite {
    Op *caller;
    const Op *function;
    uint32_t next; /* the next site of the function, or 0 */
} CallSite;

/* All zeroes is an index of no module. */
typedef struct CallIndex {
    Vec(CallSite) sites;
    Table first_sites; /* of each function; a slot's tag is the site */
    bool *in_model;    /* by id, for functions and the main graph's nodes; NULL until found */
    uint64_t version;
} CallIndex;

/* Brings the index up to date, unless the pace stops that. */
void call_index_update(CallIndex *index, Module *module, Pace *pace);
/* Appends the ops that name the function. */
void list_callers(CallIndex *index, const Op *function, OpList *callers);
/* The same, but only those that the model's outputs need, if there are any such. */
void list_usual_callers(CallIndex *index, const Op *function, OpList *callers, Pace *pace);
/* Brings the index up to date, and finds what the model's outputs need: the declared ones, or else
 * those of its usual signature. If there are neither, all of the main function counts. */
void call_index_find_model(CallIndex *index, Module *module, Pace *pace);
/* After that. Every op of a function that the model calls is part of it. */
bool op_is_in_model(const CallIndex *index, const Op *op);
/* Marks, by id, the functions that these ops name, directly or not. Empties the list. */
void mark_functions_reached(OpList *ops, bool *is_reached, Pace *pace);
void call_index_free(CallIndex *index);

#endif
