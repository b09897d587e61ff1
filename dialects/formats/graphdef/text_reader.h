/* Between the strict reader of text protos and the one that goes on after an error. */
#ifndef DIALECTS_FORMATS_GRAPHDEF_TEXT_READER_H
#define DIALECTS_FORMATS_GRAPHDEF_TEXT_READER_H

#include "dialects/formats/graphdef/proto.h"
#include "ir/support/signals.h"
#include "ir/support/table.h"

typedef struct TextReader {
    Arena *arena;
    const char *at;
    const char *last_end;
    const char *problem; /* NULL while all is well */
    Buf bytes;
    Buf comments; /* that no message has taken yet */
    int depth;
    Table *attrs; /* of Pair: the short attributes of nodes so far, by their text; or NULL */
    Pace *pace;   /* or NULL */
} TextReader;

#define TEXT_ENDS_EARLY "the text ends before its last '}'"

/* Moves to the first token at or after this place. */
void text_advance(TextReader *r, const char *token_end);
bool text_accept(TextReader *r, char c);
void text_keep_comments(TextReader *r, Message *message);
/* Reads a name and its value. A message that has an error in it is not stored. */
bool text_read_field(TextReader *r, Message *message);
/* NULL if there is none. */
const Field *text_find_field(const Schema *schema, Str name);

#endif
