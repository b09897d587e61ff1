/* Matches what a user types against names. As in all searches, case counts if there are capitals
 * in what was typed. */
#ifndef TUI_SESSION_FUZZY_H
#define TUI_SESSION_FUZZY_H

#include "tui/session/listing.h"

enum { NO_MATCH = INT32_MIN / 2 };

/* Each word of the text must be in a name, with its letters in order. All zeroes is no words. */
typedef struct Fuzzy {
    Str text;
    uint64_t letters;
    bool minds_case;
    Vec(int) scores; /* for the word in hand: a row for each letter, a column for each byte */
} Fuzzy;

/* The text is not copied. */
void fuzzy_set(Fuzzy *fuzzy, Str text);
/* A digest of a name. It cannot match unless this has all the bits of the `letters` above. */
uint64_t fuzzy_letters(Str name);
/* Higher for letters that begin words, follow each other, or end the name; or NO_MATCH. */
int fuzzy_score(Fuzzy *fuzzy, Str name);
/* Writes the name with the matched letters lit. */
void fuzzy_write(Buf *out, Fuzzy *fuzzy, Style style, Str name);
/* Where the whole text first stands in another, unbroken; or NULL. */
const char *fuzzy_find_exact(const Fuzzy *fuzzy, Str text);
void fuzzy_free(Fuzzy *fuzzy);

#endif
