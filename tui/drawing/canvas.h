/* A window onto a plane of character cells. What is painted outside it is dropped. */
#ifndef TUI_DRAWING_CANVAS_H
#define TUI_DRAWING_CANVAS_H

#include "tui/session/listing.h"

enum { NO_GAP = INT32_MIN };

typedef enum Stroke { STROKE_DATA, STROKE_CONTROL, STROKE_BACK, STROKE_FRAME } Stroke;

/* Lines of one owner join where they meet. Those of two owners cross. */
typedef struct Brush {
    Stroke stroke;
    Style style;
    int owner;
} Brush;

/* Is told of the rectangles and the text as they are painted. */
typedef struct CanvasListener {
    void (*rectangle)(void *user, Brush brush, int top, int left, int bottom, int right);
    void (*text)(void *user, int y, int x, Str text);
    void *user; /* NULL if nothing listens */
} CanvasListener;

typedef struct Canvas {
    int y, x, height, width;
    struct Cell *cells;
    uint8_t *cut_sides; /* by row: where text was dropped */
    CanvasListener listener;
} Canvas;

Canvas canvas_create(int y, int x, int height, int width);
void canvas_free(Canvas *canvas);

/* The ends may come in either order. */
void canvas_across(Canvas *canvas, Brush brush, int y, int from, int to);
void canvas_down(Canvas *canvas, Brush brush, int x, int from, int to);
void canvas_rectangle(Canvas *canvas, Brush brush, int top, int left, int bottom, int right);
/* Takes styled text. */
void canvas_text(Canvas *canvas, int y, int x, Str text);
/* The first column on the way from `from` to `to` where text of this width would have a blank
 * before it and cover nothing; or NO_GAP. */
int canvas_find_gap(const Canvas *canvas, int y, int from, int to, int width);
/* Puts a sign at each end of a row beyond which there is text. */
void canvas_mark_cuts(Canvas *canvas);
/* Adds one row of the window as styled text, without the blanks at its end. */
void canvas_write_row(const Canvas *canvas, int row, Buf *out);

/* Adds styled text, cut in the middle if it is wider than this. */
void styled_shortened(Buf *out, Str text, int width);

#endif
