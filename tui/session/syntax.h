/* Colours for MLIR and Python text. */
#ifndef TUI_SESSION_SYNTAX_H
#define TUI_SESSION_SYNTAX_H

#include "tui/session/listing.h"

/* These take one line, which need not be valid or whole. */
void styled_mlir(Buf *out, Str line);
void styled_python(Buf *out, Str line);

#endif
