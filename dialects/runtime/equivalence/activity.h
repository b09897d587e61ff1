/* What ran in one run of a function, or what can run in any. */
#ifndef DIALECTS_RUNTIME_EQUIVALENCE_ACTIVITY_H
#define DIALECTS_RUNTIME_EQUIVALENCE_ACTIVITY_H

#include "dialects/runtime/equivalence/levels.h"
#include "dialects/runtime/run.h"

typedef struct Activity {
    Levels levels;     /* of ops, and of the results of those that compute or steer */
    uint64_t *ways;    /* by op: a bit for each function of a call, or side of a Select, in use */
    Levels fed;        /* values that are given and not computed */
    Levels constants;  /* values that are the same in every run, if this is about every run */
    bool is_unlimited; /* anything may run */
} Activity;

static inline uint64_t way_bit(uint32_t way) {
    return (uint64_t)1 << MIN(way, 63);
}

static inline bool takes_way(const Activity *activity, const Op *op, uint32_t way) {
    return activity->is_unlimited || activity->ways[op->id] & way_bit(way);
}

Activity activity_create(const Module *module);
void activity_free(Activity *activity);
/* Whether it has elements, and none is NaN or infinite. */
bool has_real_numbers(const Tensor *tensor);
/* Adds a live firing, whose outputs are in its node. */
void note_firing(Activity *activity, const Task *task);
/* The sides of a Select that a condition takes, as ways: 0 for false and 1 for true. */
uint64_t selected_ways(const Tensor *condition);

/* reach.c. Adds what can run, whatever values the inputs have that are unknown in `feeds`. */
void note_what_can_run(Activity *activity, const Op *function, const Feed *feeds, size_t count);

#endif
