/* A private temporary folder, which is removed however islet ends. Signals are held back while it
 * exists. After SIGKILL or a crash, its watcher removes it. */
#ifndef TUI_SESSION_SCRATCH_H
#define TUI_SESSION_SCRATCH_H

#include "tui/session/process.h"

#include <signal.h>

/* All zeroes is none. */
typedef struct Scratch {
    char *folder;
    Watcher watcher;
    sigset_t usual_signals;
} Scratch;

/* Call scratch_remove even if it fails. */
bool scratch_create(Scratch *scratch, Buf *error);
void scratch_remove(Scratch *scratch);

#endif
