/* How a converter fails on the module, and whether it still does after a change. */
#ifndef TUI_SESSION_FAILURE_H
#define TUI_SESSION_FAILURE_H

#include "rewrite/reduce/gist.h"
#include "rewrite/reduce/reduce.h"
#include "tui/session/converter.h"

/* All zeroes but for the first two is one that has not been seen yet. */
typedef struct Failure {
    Session *session;
    Str command;
    double most_seconds; /* for the next run; 0 for the usual limit of a first one */

    ProcessResult first; /* without its log */
    bool is_bare;        /* edits have left nothing that the model around the graph could hold */
    Gist gist;
    OpList suspects; /* that the last log with this failure names */
    size_t runs, timeouts;
} Failure;

/* The first run. Fails, with a sentence in the session's `error`, unless the converter does. */
bool failure_observe(Failure *failure);
/* `size` is for the sign of progress. A bare module is saved without the model around it. */
Judgement failure_judge(Failure *failure, bool is_bare, size_t size);
void failure_free(Failure *failure);

#endif
