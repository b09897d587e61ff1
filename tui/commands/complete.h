/* Completion of commands, node names and paths. */
#ifndef TUI_COMMANDS_COMPLETE_H
#define TUI_COMMANDS_COMPLETE_H

#include "tui/session/session.h"

typedef struct Offer {
    Str label;       /* styled */
    Str word;        /* quoted, to stand in the line from `start` on */
    Str description; /* styled */
} Offer;

typedef Vec(Offer) Offers;

/* All zeroes is none. */
typedef struct Completions {
    size_t start;   /* where in the line the name that is being typed begins */
    Buf certain;    /* what is to stand there in any case */
    Offers choices; /* the ways to go on, if there are several */
    bool has_more;  /* than are listed */
    Arena arena;
} Completions;

/* For a line typed so far. Names that begin with what is typed come before those that have it
 * inside. */
void complete_line(Session *s, Str line, Completions *out);
void completions_free(Completions *completions);

#endif
