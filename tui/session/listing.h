/* Styled text, and lists of lines that lead somewhere. Knows nothing of the terminal. */
#ifndef TUI_SESSION_LISTING_H
#define TUI_SESSION_LISTING_H

#include "dialects/analysis/lookup.h"
#include "rewrite/driver.h"

typedef enum Style {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_STRONG,
    STYLE_KIND,
    STYLE_TYPE,
    STYLE_STRUCTURE,
    STYLE_CONTROL,
    STYLE_ERROR,
    STYLE_WARNING,
    STYLE_ADDED,
    STYLE_REMOVED,
    STYLE_MATCH, /* the letters that a search has found */
    STYLE_COUNT,
} Style;

/* Styled text is UTF-8 with these marks in it. Text from files is escaped as it is added, so it
 * can never hold one. */
enum Markup {
    MARKUP_STYLE = 1, /* the next byte is 'A' + a Style */
    MARKUP_RIGHT = 2, /* the rest of the line goes to the right edge */
    MARKUP_HANG = 3,  /* a line that is wrapped continues in this column */
};

void styled(Buf *out, Style style, Str text);
void styledf(Buf *out, Style style, const char *format, ...) PRINTF_LIKE(3);
void styled_op(Buf *out, Style style, const Op *op);
void styled_value(Buf *out, Style style, Module *module, const Value *value);
/* A type as people say it: 1x4xf32, or nothing if it is unknown. */
void styled_type(Buf *out, const Type *type);
/* The text of a type, without the name of TensorFlow's dialect. */
void styled_element_type(Buf *out, Str text);
void strip_markup(Buf *out, Str text);
/* In terminal columns. */
size_t text_width(Str text);
int character_width(uint32_t character);

typedef struct Line {
    Str text;            /* styled */
    NodeRef node;        /* that choosing it goes to, or none */
    const char *command; /* that choosing it runs instead, or NULL */
} Line;

/* All zeroes is an empty listing. Write a line into `draft`, then end it. */
typedef struct Listing {
    Vec(Line) lines;
    Buf draft;
    Arena arena;
} Listing;

Line *listing_end_line(Listing *listing);
/* A whole line in one style. */
Line *listing_add(Listing *listing, Style style, const char *format, ...) PRINTF_LIKE(3);
/* A line for each line of the text. In a diff they are coloured by their first character. */
void listing_add_text(Listing *listing, Str text, bool is_diff);
void listing_free(Listing *listing);

#endif
