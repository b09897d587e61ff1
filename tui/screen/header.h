/* The top line: which model this is, where the cursor is, and the model in figures. */
#ifndef TUI_SCREEN_HEADER_H
#define TUI_SCREEN_HEADER_H

#include "tui/session/session.h"

/* What takes too long to find for each key. All zeroes is nothing. */
typedef struct Header {
    Buf path, title; /* of the file, and what it is called */

    const Module *module; /* that the rest is about */
    uint64_t version;
    Buf signature;
    size_t nodes, loops;
    int64_t weight_bytes;
    bool has_unsized_weights;
} Header;

/* Brings the figures up to date, and returns whether they are new. The shapes must be current. */
bool header_count(Header *header, Session *s, Pace *pace);
void header_draw(Screen *screen, int width);
void header_free(Header *header);

#endif
