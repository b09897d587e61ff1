/* The line below the drawn graph: what is selected, what is out of sight, and the legend. */
#ifndef TUI_SCREEN_GRAPH_CAPTION_H
#define TUI_SCREEN_GRAPH_CAPTION_H

#include "tui/drawing/diagram.h"

typedef struct Caption {
    const Diagram *diagram;
    const Figure *selected;
    size_t above, below; /* boxes beyond the window */
    int width;
} Caption;

void write_caption(Buf *out, const Caption *caption, const Session *s);

#endif
