/* Text protos as people paste them: wrapped in something, cut short or damaged. All texts must be
 * terminated. */
#ifndef DIALECTS_FORMATS_GRAPHDEF_PASTED_H
#define DIALECTS_FORMATS_GRAPHDEF_PASTED_H

#include "dialects/formats/graphdef/proto.h"

/* The op of a node that stands for text which could not be read. */
#define UNREADABLE_OP "Unreadable"

/* Whether the line begins or ends a block of code in Markdown. */
bool pasted_is_fence(Str line);
/* Copies it with plain quotes and spaces for typographic ones, but for those in strings, and in
 * comments, which begin so. */
void pasted_remove_typography(Buf *out, Str text, const char *comment, const char *quotes);
/* Copies the text without its fence, its `> ` marks, the Python string around it, curly quotes and
 * non-breaking spaces. Lines keep their numbers, and what stood outside becomes comments. */
void pasted_unwrap(Buf *out, Str text);
/* Where the first `node {` or `node_def {` is, if the text is not MLIR or binary; or NULL. */
const char *pasted_first_node(Str text);
/* Each error is a TextFault on some node. NULL if there is no graph to show them in, or if
 * messages nest too deeply. The text has no NUL, and is the same again afterwards. */
Message *pasted_salvage(Arena *arena, const Schema *schema, Buf *text);

#endif
