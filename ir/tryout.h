/* Changes that are made only to see what they do. Taking them back keeps the module's indexes and
 * analyses valid, so a tryout costs what its changes cost. */
#ifndef IR_TRYOUT_H
#define IR_TRYOUT_H

#include "ir/module.h"

typedef struct Tryout {
    size_t mark;
    uint64_t version;
} Tryout;

static inline Tryout tryout_begin(const Module *module) {
    return (Tryout){journal_mark(&module->journal), module->journal.version};
}

void tryout_take_back(Module *module, Tryout tryout);

#endif
