/* A diagram at one or more moments, as SVG. slide_shapes.c draws each moment, and slides.c adds the
 * captions and writes the files. */
#ifndef TUI_DRAWING_SLIDES_H
#define TUI_DRAWING_SLIDES_H

#include "tui/drawing/diagram.h"

/* The pixels of one cell of the diagram. */
enum { SLIDE_COLUMN = 10, SLIDE_ROW = 18 };

/* From the back to the front. */
typedef enum Plane {
    PLANE_OUTLINES,
    PLANE_LINES,
    PLANE_BOXES,
    PLANE_LIGHT,
    PLANE_TEXT,
    PLANE_SIGNS,
} Plane;

typedef struct SlideElement {
    Plane plane;
    Str svg;
    size_t slide;
} SlideElement;

/* Starts as all zeroes, but for the diagram, which is placed with borders. */
typedef struct Slides {
    const Diagram *diagram;
    Vec(SlideElement) elements;
    Vec(Str) captions; /* one for each slide: plain lines, the first a heading; or empty */
    Arena arena;
} Slides;

/* Adds the diagram as the session now has it. `lit` may be NULL. */
void slides_add(Slides *slides, const Session *s, const Figure *lit, Str caption);
/* All slides have the same size. */
void slides_write_one(const Slides *slides, size_t index, Buf *out);
void slides_write_animation(const Slides *slides, Buf *out);
void slides_free(Slides *slides);

/* slide_shapes.c */

/* Adds the elements of the next slide. */
void slide_draw(Slides *slides, const Session *s, const Figure *lit);
/* Takes a cell of the diagram. */
void slide_write_text(Buf *out, int y, int x, Style style, Str text);
/* A row that says what the signs of a run mean. */
void slide_write_legend(Buf *out, int y, int x);

#endif
