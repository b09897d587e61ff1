/* The parts of SVG that any picture needs: its root, text, and frames that take turns. */
#ifndef TUI_DRAWING_SVG_H
#define TUI_DRAWING_SVG_H

#include "ir/support/str.h"

typedef struct SvgPage {
    int left, top, width, height, font_size;
    const char *background;
} SvgPage;

/* A picture that is larger than a browser's window shrinks to fit. */
void svg_begin(Buf *out, SvgPage page);
void svg_end(Buf *out);
/* Both write ASCII. What XML forbids, or a reader could not see, becomes U+FFFD. */
void svg_character(Buf *out, uint32_t character);
void svg_text(Buf *out, Str text);
/* Opens a group that shows in those of `count` frames for which `shows` is set, over and over.
 * A viewer that does not animate stays at the first frame. */
void svg_begin_timed_group(Buf *out, const bool *shows, size_t count, size_t frame_ms);

#endif
