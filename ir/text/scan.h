/* The characters of MLIR text. Each function takes a place in a terminated string, and most return
 * the place just past what they skip. */
#ifndef IR_TEXT_SCAN_H
#define IR_TEXT_SCAN_H

#include "ir/support/str.h"

enum CharClass {
    CHAR_SPACE = 1 << 0,
    CHAR_DIGIT = 1 << 1,
    CHAR_LETTER = 1 << 2, /* begins a word */
    CHAR_WORD = 1 << 3,   /* continues one */
    CHAR_NAME = 1 << 4,   /* may follow %, ^, # or ! */
    CHAR_NESTING = 1 << 5,
};

extern const uint8_t char_classes[256];

static inline bool char_is(char c, unsigned classes) {
    return char_classes[(unsigned char)c] & classes;
}

static inline const char *scan_while(const char *at, unsigned classes) {
    while (char_is(*at, classes))
        at++;
    return at;
}

static inline bool scan_at_comment(const char *at) {
    return at[0] == '/' && at[1] == '/';
}

/* Stops at the line's break, before its carriage return if it has one. */
static inline const char *scan_line(const char *at) {
    return at + strcspn(at, "\r\n");
}

static inline const char *scan_blanks(const char *at) {
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

/* White space and comments. */
static inline const char *scan_trivia(const char *at) {
    at = scan_while(at, CHAR_SPACE);
    while (scan_at_comment(at))
        at = scan_while(scan_line(at), CHAR_SPACE);
    return at;
}

/* A comment that follows on the same line, if there is one. */
static inline const char *scan_trailing_comment(const char *at) {
    const char *next = scan_blanks(at);
    return scan_at_comment(next) ? scan_line(next) : at;
}

/* The name that starts here, just after its sigil. */
static inline Str scan_name(const char *at) {
    return str_between(at, scan_while(at, CHAR_NAME));
}

static inline bool scan_at_word(const char *at, const char *word) {
    size_t length = strlen(word);
    return at[0] == word[0] && strncmp(at, word, length) == 0 && !char_is(at[length], CHAR_WORD);
}

/* Whether the definition of an alias begins here: `#name =` or `!name =`. */
static inline bool scan_at_alias(const char *at) {
    return (*at == '#' || *at == '!') && char_is(at[1], CHAR_LETTER) &&
           *scan_blanks(scan_while(at + 1, CHAR_NAME)) == '=';
}

/* From an opening quote; NULL if the line ends first. */
const char *scan_string(const char *at);
/* From an opening bracket of any kind to past its partner; NULL if that is not found within about
 * `limit` bytes. */
const char *scan_brackets(const char *at, size_t limit);
/* Whether results being defined stand here: `%a, %b:2 = op`. */
bool scan_at_definition(const char *at);
bool is_bare_word(Str text);
/* `words` has spaces between them. */
bool word_is_among(Str word, const char *words);

/* Between a string's bytes and what stands between its quotes. Decoding fails on a bad escape. */
bool string_decode(Buf *out, Str escaped);
void string_encode(Buf *out, Str bytes);
int hex_digit(char c);

#endif
