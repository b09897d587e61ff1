/* Programs in a small subset of Python, which open as the graph that TensorFlow 1 would build. */
#ifndef DIALECTS_FORMATS_PROGRAM_PROGRAM_H
#define DIALECTS_FORMATS_PROGRAM_PROGRAM_H

#include "dialects/formats/document.h"

/* Adds the MLIR text of the program's main function to `mlir`. The locations in it name `file`.
 * An error begins with "line N: ". */
bool program_compile(Str text, const char *file, Buf *mlir, Buf *error);
/* A terminated copy without a byte order mark, whose lines end in line feeds. */
Str program_plain_text(Arena *arena, Str text);
/* As document_open_text, for a program. Its stage keeps the text as `program`. */
bool document_open_program(Document *document, const char *name, Str text, Buf *error);
/* The line of the program that a node was made from, counted from 1; or 0. */
uint32_t program_line(const Op *op);

#endif
