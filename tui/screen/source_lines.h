/* The lines of a module as MLIR. An unedited text file is shown as it is. Any other module is
 * printed line by line, with long constants elided. Lines are reached from their neighbours, so
 * nothing has to list them all. */
#ifndef TUI_SCREEN_SOURCE_LINES_H
#define TUI_SCREEN_SOURCE_LINES_H

#include "ir/module.h"

/* It holds only until the module changes. */
typedef struct SourceLine {
    Module *module;
    Op *op; /* that is printed on it; in a file, one near it. NULL if the module has none. */
    uint32_t number; /* in a file, from 0; or else N for the text before the op's region N */
} SourceLine;

SourceLine source_first_line(Module *module);
SourceLine source_last_line(Module *module);
SourceLine source_line_of(Op *op);
/* Returns false, and stays, if there is no further line. */
bool source_line_step(SourceLine *line, bool forward);
/* The op that the line belongs to, or NULL. */
Op *source_line_op(SourceLine line);
void write_source_line(Buf *out, SourceLine line);

#endif
