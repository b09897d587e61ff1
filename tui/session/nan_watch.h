/* Finds the firings of a run at which NaNs and infinities arise, also inside its calls. */
#ifndef TUI_SESSION_NAN_WATCH_H
#define TUI_SESSION_NAN_WATCH_H

#include "dialects/runtime/run.h"
#include "dialects/tensor/summary.h"

/* All zeroes has seen none. */
typedef struct NanWatch {
    NodeRef node;
    Buf sentence;
} NanWatch;

/* After a live firing. It tells of the first that makes a value worse than those it was given. */
void nan_watch_note(NanWatch *watch, const Task *task);
/* A feed never fires, so this is for the start of a run. */
void nan_watch_note_feeds(NanWatch *watch, const Run *run);

#endif
