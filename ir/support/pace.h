/* Lets the caller of a long job answer the user in the middle of it, or call it off. */
#ifndef IR_SUPPORT_PACE_H
#define IR_SUPPORT_PACE_H

#include <stdbool.h>

typedef struct Pace {
    /* It may read the IR, but not change it. Returns false to stop the job. */
    bool (*go_on)(void *user);
    void *user;
    unsigned steps;
    bool is_stopped;
} Pace;

/* A job calls this for each op or the like, and ends at once if it returns false. Its result is
 * then incomplete. With no pace, a job runs to its end. */
static inline bool pace_step(Pace *pace) {
    enum { STEPS_BETWEEN_PAUSES = 1024 };
    if (pace && !pace->is_stopped && ++pace->steps % STEPS_BETWEEN_PAUSES == 0)
        pace->is_stopped = !pace->go_on(pace->user);
    return !pace || !pace->is_stopped;
}

static inline bool pace_is_stopped(const Pace *pace) {
    return pace && pace->is_stopped;
}

#endif
