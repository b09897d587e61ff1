/* Lines come from the layout. Boxes, text and tokens come from what the painter puts on a canvas,
 * so that a slide says just what the screen does. */
#include "ir/support/escape.h"
#include "tui/drawing/slides.h"
#include "tui/drawing/svg.h"

enum { BASELINE = 5, CORNER = 8, ARROW_LENGTH = 9, NUDGE = 4 };

#define INK "#1f2937"
#define GREY "#6b7280"
#define BLUE "#1d4ed8"
#define GREEN "#15803d"
#define PURPLE "#9333ea"
#define ORANGE "#c2410c"
#define RED "#dc2626"
#define LIGHT "fill=\"#fde68a\" stroke=\"" INK "\" stroke-width=\"3\""

static const struct {
    const char *colour, *tint;
    bool is_bold;
} looks[STYLE_COUNT] = {
    [STYLE_PLAIN] = {INK, "#fff"},
    [STYLE_FAINT] = {GREY, "#fff"},
    [STYLE_STRONG] = {INK, "#fff", true},
    [STYLE_KIND] = {"#0e7490", "#fff"},
    [STYLE_TYPE] = {GREEN, "#fff"},
    [STYLE_STRUCTURE] = {BLUE, "#fff", true},
    [STYLE_CONTROL] = {PURPLE, "#f6effe"},
    [STYLE_ERROR] = {RED, "#fef2f2", true},
    [STYLE_WARNING] = {ORANGE, "#fff", true},
    [STYLE_ADDED] = {GREEN, "#ecfaf0", true},
    [STYLE_REMOVED] = {RED, "#fff"},
    [STYLE_MATCH] = {ORANGE, "#fff", true},
};

/* What stands for each of the painter's signs, around the origin. */
static const struct {
    const char *sign, *shape, *meaning;
} signs[] = {
    {"●", "<circle r=\"6.5\" fill=\"" GREEN "\"/>", "live"},
    {"†",
     "<path d=\"M-6-6H6V6H-6ZL6 6M6-6-6 6\" fill=\"#fff\" stroke=\"" PURPLE
     "\" stroke-width=\"1.8\" stroke-linejoin=\"round\"/>",
     "dead"},
    {"►", "<path d=\"M-5-8 8 0-5 8Z\" fill=\"" ORANGE "\"/>", "ready"},
    {"✓",
     "<circle r=\"7\" fill=\"#fff\"/><path d=\"M-5 0-1 4 6-5\" fill=\"none\" stroke=\"" GREEN
     "\" stroke-width=\"2.4\"/>",
     "fired"},
    {"✗", "<circle r=\"8\" fill=\"" RED "\"/><path d=\"M0-5V1M0 3V5\" stroke=\"#fff\" "
          "stroke-width=\"2.4\"/>"},
    {"⋮", "<path d=\"M0-7V8\" stroke=\"" GREY "\" stroke-width=\"3\" stroke-dasharray=\"3\"/>"},
    /* Each line has its arrowhead already. */
    {"▼", ""},
    {"▽", ""},
};

typedef struct Artist {
    Slides *slides;
    Buf svg;
} Artist;

static void end_element(Artist *a, Plane plane) {
    Slides *slides = a->slides;
    if (a->svg.len)
        vec_push(&slides->elements,
                 (SlideElement){plane, arena_str(&slides->arena, buf_str(&a->svg)),
                                slides->captions.count});
    a->svg.len = 0;
}

static int centre_x(int column) {
    return column * SLIDE_COLUMN + SLIDE_COLUMN / 2;
}

static int centre_y(int row) {
    return row * SLIDE_ROW + SLIDE_ROW / 2;
}

/* Fonts differ in their widths, so the text is fitted to its columns. */
void slide_write_text(Buf *out, int y, int x, Style style, Str text) {
    Str words = str_trim(text);
    if (!words.len)
        return;
    buf_printf(out,
               "<text x=\"%d\" y=\"%d\" textLength=\"%zu\" lengthAdjust=\"spacingAndGlyphs\" "
               "fill=\"%s\"%s>",
               (x + (int)(words.ptr - text.ptr)) * SLIDE_COLUMN, centre_y(y) + BASELINE,
               text_width(words) * SLIDE_COLUMN, looks[style].colour,
               looks[style].is_bold ? " font-weight=\"bold\"" : "");
    svg_text(out, words);
    buf_puts(out, "</text>");
}

static void write_styled_text(Buf *out, int y, int x, Str text) {
    Style style = STYLE_PLAIN;
    Buf stretch = {0};
    while (text.len) {
        buf_add(&stretch, str_cut(&text, MARKUP_STYLE));
        Style next = text.len ? (Style)(text.ptr[0] - 'A') : STYLE_COUNT;
        text = str_skip(text, text.len > 0);
        if (next == style && text.len)
            continue;
        slide_write_text(out, y, x, style, buf_str(&stretch));
        x += (int)text_width(buf_str(&stretch));
        stretch.len = 0;
        style = next;
    }
    buf_free(&stretch);
}

static void write_sign(Buf *out, int y, int x, const char *shape) {
    if (*shape)
        buf_printf(out, "<g transform=\"translate(%d %d)\">%s</g>", centre_x(x), centre_y(y),
                   shape);
}

/* Leaves the element open for more attributes. */
static void begin_rectangle(Buf *out, int top, int left, int bottom, int right) {
    buf_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"%d\" ", centre_x(left),
               centre_y(top), (right - left) * SLIDE_COLUMN, (bottom - top) * SLIDE_ROW, CORNER);
}

void slide_write_legend(Buf *out, int y, int x) {
    for (size_t i = 0; signs[i].meaning; i++) {
        write_sign(out, y, x, signs[i].shape);
        slide_write_text(out, y, x + 2, STYLE_FAINT, str_of(signs[i].meaning));
        x += (int)strlen(signs[i].meaning) + 5;
    }
    buf_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"20\" height=\"14\" rx=\"4\" " LIGHT "/>",
               x * SLIDE_COLUMN, centre_y(y) - 7);
    slide_write_text(out, y, x + 3, STYLE_FAINT, STR("fires now"));
}

static void draw_rectangle(void *artist, Brush brush, int top, int left, int bottom, int right) {
    Artist *a = artist;
    bool is_outline = brush.stroke == STROKE_FRAME;
    begin_rectangle(&a->svg, top, left, bottom, right);
    buf_printf(&a->svg, "fill=\"%s\" stroke=\"%s\" stroke-width=\"1.5\"%s/>",
               is_outline ? looks[brush.style].colour : looks[brush.style].tint,
               looks[brush.style].colour,
               is_outline                     ? " fill-opacity=\".03\" stroke-opacity=\".55\""
               : brush.style == STYLE_CONTROL ? " stroke-dasharray=\"5 3\""
                                              : "");
    end_element(a, is_outline ? PLANE_OUTLINES : PLANE_BOXES);
}

static bool is_only_border(Str text) {
    while (text.len) {
        uint32_t character = utf8_take(&text);
        if (character != ' ' && (character < L'─' || character > L'╿'))
            return false;
    }
    return true;
}

static bool is_label(const Diagram *d, Str text) {
    vec_each (box, &d->boxes)
        if ((*box)->label.ptr == text.ptr)
            return true;
    return false;
}

/* Returns false for text that is neither a sign nor a piece of a border. */
static bool draw_sign(Artist *a, int y, int x, Str text) {
    Buf plain = {0};
    strip_markup(&plain, text);
    bool is_sign = is_only_border(buf_str(&plain));
    for (size_t i = 0; !is_sign && i < COUNT_OF(signs); i++) {
        is_sign = str_is(buf_str(&plain), signs[i].sign);
        if (is_sign)
            write_sign(&a->svg, y, x, signs[i].shape);
    }
    end_element(a, PLANE_SIGNS);
    buf_free(&plain);
    return is_sign;
}

static bool is_port(const Diagram *d, int y, int x) {
    vec_each (net, &d->nets)
        if ((*net)->x == x && y == d->layers.items[(*net)->from->layer].y + BORDERED - 1)
            return true;
    return false;
}

/* It hides a border that it lies on. The name of a port keeps clear of the label above it, and
 * other text of a token on its left. */
static void write_loose_text(Buf *out, int y, int x, Str text, bool names_port) {
    buf_printf(out,
               "<g transform=\"translate(%d %d)\">"
               "<rect x=\"%d\" y=\"%d\" width=\"%zu\" height=\"%d\" rx=\"4\" fill=\"#fff\"/>",
               names_port ? 0 : NUDGE, names_port ? NUDGE : 0, x * SLIDE_COLUMN - 1,
               y * SLIDE_ROW + 1, text_width(text) * SLIDE_COLUMN + 2, SLIDE_ROW - 2);
    write_styled_text(out, y, x, text);
    buf_puts(out, "</g>");
}

static void draw_text(void *artist, int y, int x, Str text) {
    Artist *a = artist;
    if (is_label(a->slides->diagram, text))
        write_styled_text(&a->svg, y, x, text);
    else if (!draw_sign(a, y, x, text))
        write_loose_text(&a->svg, y, x, text, is_port(a->slides->diagram, y, x));
    end_element(a, PLANE_TEXT);
}

static const char *colour_of(const Net *net) {
    return net->stroke == STROKE_CONTROL ? PURPLE : net->stroke == STROKE_BACK ? ORANGE : "#475569";
}

static int towards(int from, int to, int distance) {
    return from + MAX(-distance, MIN(to - from, distance));
}

static void draw_hop(Artist *a, const Hop *hop) {
    const Diagram *d = a->slides->diagram;
    int from_x = centre_x(hop_start(hop)), from_y = centre_y(hop_row(d, hop, hop->from));
    int to_x = centre_x(hop_end(hop)), to_y = centre_y(hop_row(d, hop, hop->to));
    int y = centre_y(d->layers.items[hop->gap].track_y + hop->track);
    int radius = MIN(CORNER, abs(to_x - from_x) / 2);
    const char *colour = colour_of(hop->net);
    bool is_control = hop->net->stroke == STROKE_CONTROL;
    buf_printf(&a->svg, "<path d=\"M%d %d", from_x, from_y);
    if (radius)
        buf_printf(&a->svg, "V%dQ%d %d %d %dH%dQ%d %d %d %d", towards(y, from_y, radius), from_x, y,
                   towards(from_x, to_x, radius), y, towards(to_x, from_x, radius), to_x, y, to_x,
                   towards(y, to_y, radius));
    buf_printf(&a->svg, "V%d\" fill=\"none\" stroke=\"%s\" stroke-width=\"%s\"%s/>",
               hop->link ? to_y - ARROW_LENGTH : to_y, colour,
               hop->net->stroke == STROKE_BACK ? "2.5" : "1.5",
               is_control ? " stroke-dasharray=\"4 3\"" : "");
    if (hop->link)
        buf_printf(&a->svg, "<path d=\"M%d %dl-4 -%dh8z\" fill=\"%s\" stroke=\"%s\"/>", to_x,
                   to_y - 2, ARROW_LENGTH - 2, is_control ? "#fff" : colour, colour);
    end_element(a, PLANE_LINES);
}

static void draw_light(Artist *a, const Figure *box) {
    int top = a->slides->diagram->layers.items[box->layer].y;
    begin_rectangle(&a->svg, top, box->x, top + BORDERED - 1, box->x + box->width - 1);
    buf_puts(&a->svg, LIGHT "/>");
    end_element(a, PLANE_LIGHT);
}

void slide_draw(Slides *slides, const Session *s, const Figure *lit) {
    const Diagram *d = slides->diagram;
    Artist artist = {slides};
    Canvas canvas = canvas_create(0, d->left, d->height, d->width);
    canvas.listener = (CanvasListener){draw_rectangle, draw_text, &artist};
    diagram_paint(d, &canvas, s, NULL);
    vec_each (hop, &d->hops)
        draw_hop(&artist, hop);
    if (lit)
        draw_light(&artist, lit);
    canvas_free(&canvas);
    buf_free(&artist.svg);
}
