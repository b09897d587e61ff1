/* Two states of a module, compared by structure. */
#ifndef TUI_COMPARISON_H
#define TUI_COMPARISON_H

#include "dialects/difference.h"

/* All zeroes is an empty one. */
typedef struct Comparison {
    Snapshot old, new;
    bool differs;
} Comparison;

void take_module(Snapshot *snapshot, const Module *module);
/* "-1 tf.MatMul  +1 tfl.fully_connected  2 ops changed", styled. */
void write_summary(Buf *out, const Comparison *c);
void comparison_free(Comparison *c);

#endif
