/* Holds back the signals that end the process, while it has temporary files to clear away. */
#ifndef IR_SUPPORT_SIGNALS_H
#define IR_SUPPORT_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Returns the mask for signals_release. */
sigset_t signals_hold(void);
void signals_release(const sigset_t *usual);
/* Whether a signal that is being held will end the process once it is let through. */
bool signals_are_pending(void);
/* The same, but one that has a handler counts too. */
bool signals_are_waiting(void);

#endif
