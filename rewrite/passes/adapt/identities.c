/* Replacements for ops that only pass their input on. */
#include "rewrite/passes/adapt/adapt.h"

static bool pass_on(Emitter *e, const Replacement *self) {
    emit_result(e, emit_input(e, 0));
    return true;
}

const Replacement identity_replacements[] = {
    {"DeepCopy", {"copy as Identity", "A copy holds the same values."}, pass_on},
    {0},
};
