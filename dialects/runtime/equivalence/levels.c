#include "dialects/runtime/equivalence/levels.h"

Level level_in(const Levels *levels, Subject subject) {
    if (subject.op)
        return subject.op->id < levels->by_op.count
                   ? levels->by_op.items[subject.op->id].of[subject.place]
                   : LEVEL_NONE;
    const Slot *slot =
        levels->others.count ? set_slot((Table *)&levels->others, subject.item) : NULL;
    return slot && slot->item ? (Level)slot->tag : LEVEL_NONE;
}

bool raise_level(Levels *levels, Subject subject, Level level) {
    if (level <= level_in(levels, subject))
        return false;
    if (subject.op) {
        vec_reach(&levels->by_op, subject.op->id)->of[subject.place] = (uint8_t)level;
    } else {
        Slot *slot = set_slot(&levels->others, subject.item);
        table_put(&levels->others, slot, (void *)subject.item);
        slot->tag = level;
    }
    return true;
}

void levels_free(Levels *levels) {
    vec_free(&levels->by_op);
    table_free(&levels->others);
}
