/* Holds back the signals that end the process, while it has temporary files to clear away. */
#ifndef IR_SUPPORT_SIGNALS_H
#define IR_SUPPORT_SIGNALS_H

#include "ir/support/pace.h"

#include <signal.h>

/* Returns the mask for signals_release. */
sigset_t signals_hold(void);
void signals_release(const sigset_t *usual);
/* Whether one that is not ignored has come while it was held. */
bool signals_are_waiting(void);
/* For reading and writing files, which a caller makes stoppable by holding the signals. */
Pace until_a_signal(void);

#endif
