/* Runs a line of the shell away from the terminal, and gathers what it writes. */
#ifndef TUI_SESSION_PROCESS_H
#define TUI_SESSION_PROCESS_H

#include "ir/support/str.h"

#include <sys/types.h>

/* A shell that outlives islet. Unless it was dismissed, it then ends the process that was running
 * and removes a folder. All zeroes is none. */
typedef struct Watcher {
    pid_t id;
    int socket;
} Watcher;

bool watcher_start(Watcher *watcher, const char *folder, Buf *error);
void watcher_dismiss(Watcher *watcher);

typedef enum ProcessEnd {
    PROCESS_EXITED,
    PROCESS_SIGNALLED,
    PROCESS_TIMED_OUT,
    PROCESS_INTERRUPTED,
} ProcessEnd;

/* All zeroes is an empty one. Its owner frees the log. */
typedef struct ProcessResult {
    ProcessEnd end;
    int code; /* the status, or the signal */
    double seconds;
    Buf log; /* both streams; of a long one, the start and the end */
} ProcessResult;

typedef struct ProcessSpec {
    const char *line;
    const char *const *variables; /* each NAME=VALUE, and then NULL */
    double most_seconds;          /* or 0 for no limit */
    const char *progress;         /* shown before the count of seconds; or NULL */
    const Watcher *watcher;
} ProcessSpec;

/* Call it between signals_hold and signals_release: a signal that is held ends the process. Nothing
 * of its process group outlives the call. Fails only if the shell cannot be started. */
bool process_run(const ProcessSpec *spec, ProcessResult *result, Buf *error);

static inline bool process_succeeded(const ProcessResult *result) {
    return result->end == PROCESS_EXITED && result->code == 0;
}

/* Continues a sentence: "failed with status 1", "crashed (Segmentation fault)". */
void process_describe_end(Buf *out, const ProcessResult *result);

#endif
