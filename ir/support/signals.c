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

static bool is_any_held(bool counts_handled) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        sigaction(ending_signals[i], NULL, &action);
        if (sigismember(&pending, ending_signals[i]) &&
            (counts_handled ? action.sa_handler != SIG_IGN : action.sa_handler == SIG_DFL))
            return true;
    }
    return false;
}

bool signals_are_pending(void) {
    return is_any_held(false);
}

bool signals_are_waiting(void) {
    return is_any_held(true);
}
