#include "tui/drawing/slides.h"

#include "ir/support/escape.h"
#include "tui/drawing/svg.h"

enum {
    FONT_SIZE = 16,
    MARGIN = 20,
    CAPTION_COLUMNS = 64, /* at least */
    MOST_CAPTION_LINES = 6,
    LINE_SPACING = 4, /* the pixels that a line of a caption has beyond a row */
    SLIDE_MS = 1200,
    PAUSE = 2, /* the turns for which the last slide stays, beyond its own */
};

static int page_columns(const Slides *slides, bool has_caption) {
    return MAX(slides->diagram->width, has_caption ? CAPTION_COLUMNS : 0);
}

/* Takes what fits in so many columns, up to a blank if there is one. */
static Str take_line(Str *text, int columns) {
    Str rest = *text;
    const char *end = NULL;
    for (int width = 0; rest.len && width < columns && *rest.ptr != '\n';) {
        width += character_width(utf8_take(&rest));
        end = !rest.len || *rest.ptr == ' ' || *rest.ptr == '\n' ? rest.ptr : end;
    }
    Str line = str_between(text->ptr, end ? end : rest.ptr);
    *text = str_trim(str_skip(*text, line.len));
    return line;
}

static Str wrapped(Arena *arena, Str text, int columns) {
    Buf lines = {0};
    for (int count = 1; text.len && count <= MOST_CAPTION_LINES; count++) {
        buf_add(&lines, take_line(&text, columns));
        buf_puts(&lines, text.len && count == MOST_CAPTION_LINES ? "…\n" : "\n");
    }
    Str kept = arena_str(arena, buf_str(&lines));
    buf_free(&lines);
    return kept;
}

void slides_add(Slides *slides, const Session *s, const Figure *lit, Str caption) {
    slide_draw(slides, s, lit);
    vec_push(&slides->captions, wrapped(&slides->arena, caption, page_columns(slides, true)));
}

/* The captions stand above row 0, and the legend below the last. */
typedef struct Sheet {
    int left, columns;
    int caption_top; /* in pixels; 0 if there is no caption */
} Sheet;

static Sheet sheet_of(const Slides *slides) {
    int most = 0;
    vec_each (caption, &slides->captions) {
        int lines = 0;
        for (Str rest = *caption; rest.len; lines++)
            str_cut(&rest, '\n');
        most = MAX(most, lines);
    }
    int columns = page_columns(slides, most > 0);
    return (Sheet){slides->diagram->left - (columns - slides->diagram->width) / 2, columns,
                   -most * (SLIDE_ROW + LINE_SPACING)};
}

static Sheet begin_page(const Slides *slides, Buf *out) {
    Sheet sheet = sheet_of(slides);
    int rows = slides->diagram->height + (sheet.caption_top ? 2 : 0);
    svg_begin(out, (SvgPage){sheet.left * SLIDE_COLUMN - MARGIN, sheet.caption_top - MARGIN,
                             sheet.columns * SLIDE_COLUMN + 2 * MARGIN,
                             rows * SLIDE_ROW - sheet.caption_top + 2 * MARGIN, FONT_SIZE, "#fff"});
    if (sheet.caption_top)
        slide_write_legend(out, rows - 1, sheet.left);
    buf_char(out, '\n');
    return sheet;
}

static void write_caption(Buf *out, Sheet sheet, Str caption) {
    for (int line = 0; caption.len; line++) {
        buf_printf(out, "<g transform=\"translate(0 %d)\">",
                   sheet.caption_top + line * (SLIDE_ROW + LINE_SPACING));
        slide_write_text(out, 0, sheet.left, line ? STYLE_PLAIN : STYLE_STRONG,
                         str_cut(&caption, '\n'));
        buf_puts(out, "</g>");
    }
}

void slides_write_one(const Slides *slides, size_t index, Buf *out) {
    Sheet sheet = begin_page(slides, out);
    for (Plane plane = PLANE_OUTLINES; plane <= PLANE_SIGNS; plane++)
        vec_each (element, &slides->elements)
            if (element->slide == index && element->plane == plane)
                buf_printf(out, "%s\n", element->svg.ptr);
    write_caption(out, sheet, slides->captions.items[index]);
    svg_end(out);
}

static int compare_elements(const void *a, const void *b) {
    const SlideElement *first = a, *second = b;
    return first->plane == second->plane ? str_compare(first->svg, second->svg)
                                         : (int)first->plane - (int)second->plane;
}

/* Writes what shows in some of `count` slides, and clears `shows`. */
static void write_timed(Buf *out, Str svg, bool *shows, size_t count) {
    bool is_still = !memchr(shows, false, count);
    memset(shows + count, shows[count - 1], PAUSE);
    if (!is_still)
        svg_begin_timed_group(out, shows, count + PAUSE, SLIDE_MS);
    buf_add(out, svg);
    buf_puts(out, is_still ? "\n" : "</g>\n");
    memset(shows, false, count);
}

/* Each element is written once, with the times at which it shows. */
void slides_write_animation(const Slides *slides, Buf *out) {
    Sheet sheet = begin_page(slides, out);
    size_t count = slides->captions.count;
    bool *shows = mem_zeroed(count + PAUSE, sizeof *shows);
    Vec(SlideElement) sorted = {0};
    vec_each (element, &slides->elements)
        vec_push(&sorted, *element);
    vec_sort(&sorted, compare_elements);
    vec_each (element, &sorted) {
        shows[element->slide] = true;
        if (element == &vec_last(&sorted) || compare_elements(element, element + 1) != 0)
            write_timed(out, element->svg, shows, count);
    }
    Buf caption = {0};
    for (size_t i = 0; i < count; i++, caption.len = 0) {
        write_caption(&caption, sheet, slides->captions.items[i]);
        shows[i] = true;
        write_timed(out, buf_str(&caption), shows, count);
    }
    svg_end(out);
    buf_free(&caption);
    vec_free(&sorted);
    free(shows);
}

void slides_free(Slides *slides) {
    vec_free(&slides->elements);
    vec_free(&slides->captions);
    arena_free(&slides->arena);
}
