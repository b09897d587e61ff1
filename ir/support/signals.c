#include "ir/support/signals.h"

#include "ir/support/memory.h"

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

sigset_t signals_hold(void) {
    sigset_t held, usual;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        sigaddset(&held, ending_signals[i]);
    sigprocmask(SIG_BLOCK, &held, &usual);
    return usual;
}

void signals_release(const sigset_t *usual) {
    sigprocmask(SIG_SETMASK, usual, NULL);
}

static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool signals_are_waiting(void) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (sigismember(&pending, ending_signals[i]) && !is_ignored(ending_signals[i]))
            return true;
    return false;
}

static bool no_signal_waits(void *user) {
    return !signals_are_waiting();
}

Pace until_a_signal(void) {
    return (Pace){no_signal_waits};
}
