/* Fits styled text into a space. */
#include "ir/support/escape.h"
#include "tui/screen/palette.h"

#include <curses.h>

/* Reads styled text one character at a time. */
typedef struct Pen {
    Str text;
    Style style;
    Highlight highlight;
} Pen;

/* A visible character or a layout mark; 0 at the end. */
static uint32_t take(Pen *pen) {
    while (pen->text.len > 1 && pen->text.ptr[0] == MARKUP_STYLE) {
        pen->style = (Style)(pen->text.ptr[1] - 'A');
        pen->text = str_skip(pen->text, 2);
    }
    return pen->text.len ? utf8_take(&pen->text) : 0;
}

static int width_of(uint32_t character) {
    return character < ' ' ? 0 : character_width(palette_character(character));
}

static void put(const Pen *pen, uint32_t character) {
    wchar_t wide = (wchar_t)palette_character(character);
    if (character < ' ')
        return;
    palette_use(pen->style, pen->highlight);
    addnwstr(wcwidth(wide) < 0 ? L"?" : &wide, 1);
}

/* Takes up to `width` columns off the pen, drawing them if asked to. Returns how many. */
static int advance(Pen *pen, int width, bool visibly) {
    for (int used = 0;;) {
        Pen next = *pen;
        uint32_t character = take(&next);
        if (!character || used + width_of(character) > width)
            return used;
        *pen = next;
        used += width_of(character);
        if (visibly)
            put(pen, character);
    }
}

static int measure(Str text, int most) {
    return advance(&(Pen){.text = text}, most, false);
}

static void pad(int count, Highlight highlight) {
    palette_use(STYLE_PLAIN, highlight == SELECTED_ELSEWHERE ? NO_HIGHLIGHT : highlight);
    while (count-- > 0)
        addch(' ');
}

/* `tail` is how many columns of the end to keep if the text must be cut. */
static void draw_cut(int y, int x, int width, Pen pen, int tail) {
    enum { LONGEST_MEASURED = 4096 };
    if (width <= 0 || move(y, x) == ERR)
        return;
    int excess = measure(pen.text, tail ? LONGEST_MEASURED : width + 2) - width;
    int used = advance(&pen, excess > 0 ? width - 1 - tail : width, true);
    if (excess > 0) {
        put(&pen, L'…');
        advance(&pen, excess + 1, false);
        used += 1 + (tail ? advance(&pen, width - used - 1, true) : 0);
    }
    pad(width - used, pen.highlight);
}

void draw_line(int y, int x, int width, Str text, Highlight highlight) {
    Str left = str_cut(&text, MARKUP_RIGHT);
    int right = measure(text, MAX(width / 2, width - measure(left, width) - 1));
    int gap = right && right < width && measure(left, width) >= width - right;
    draw_cut(y, x, width - right - gap, (Pen){left, STYLE_PLAIN, highlight},
             right ? (width - right) / 3 : 0);
    pad(gap, highlight);
    draw_cut(y, x + width - right, right, (Pen){text, STYLE_PLAIN, highlight}, 0);
}

/* Where to break a line that has `width` columns: after a space if there is one. */
static const char *line_break(Pen pen, int width) {
    const char *start = pen.text.ptr;
    advance(&pen, width, false);
    const char *end = pen.text.ptr;
    uint32_t next = take(&pen);
    const char *space = next && next != ' ' ? memrchr(start, ' ', (size_t)(end - start)) : NULL;
    if (space && space > start + (end - start) / 2)
        return space + 1;
    return next == ' ' || !next || end == start ? pen.text.ptr : end;
}

/* A line with a part at the right edge. If it may wrap and is too long, that part gets a row. */
static int draw_both_sides(Box box, Str text, bool may_wrap, Highlight highlight) {
    enum { GAP = 2 };
    const char *right = may_wrap ? memchr(text.ptr, MARKUP_RIGHT, text.len) : NULL;
    bool is_long = right && measure(text, box.width) + GAP > box.width,
         wraps = is_long && right + 1 < str_end(text);
    if (box.height > 0 && !is_long)
        draw_line(box.y, box.x, box.width, text, highlight);
    if (box.height > 0 && is_long)
        draw_cut(box.y, box.x, box.width,
                 (Pen){str_between(text.ptr, right), STYLE_PLAIN, highlight}, box.width / 2);
    if (box.height > 1 && wraps)
        draw_line(box.y + 1, box.x, box.width, str_between(right, str_end(text)), highlight);
    return 1 + wraps;
}

int draw_wrapped(Box box, Str text, Highlight highlight) {
    const char *mark = text.len ? memchr(text.ptr, MARKUP_HANG, text.len) : NULL;
    if (!text.len || memchr(text.ptr, MARKUP_RIGHT, text.len))
        return draw_both_sides(box, text, mark != NULL, highlight);
    int hang = mark ? measure(str_between(text.ptr, mark), box.width / 2) : MIN(box.width / 2, 2),
        rows = 0;
    for (Pen pen = {text, STYLE_PLAIN, highlight}; pen.text.len; rows++) {
        int indent = rows ? hang : 0;
        Pen line = pen;
        line.text = str_between(pen.text.ptr, line_break(pen, box.width - indent));
        pen.text = str_skip(pen.text, line.text.len);
        bool visible = rows < box.height && move(box.y + rows, box.x) != ERR;
        pad(visible ? indent : 0, highlight);
        int used = advance(&line, box.width - indent, visible);
        pad(visible ? box.width - indent - used : 0, highlight);
        advance(&line, INT16_MAX, false);
        pen.style = line.style;
    }
    return rows;
}

void draw_rule(Box box) {
    Pen pen = {.style = STYLE_FAINT};
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++)
            if (move(box.y + y, box.x + x) != ERR)
                put(&pen, box.width == 1 ? L'│' : L'─');
}

Box draw_split_below(Box *box, int height) {
    draw_rule((Box){box->y + box->height - height - 1, box->x, 1, box->width});
    *box = (Box){box->y, box->x + 1, box->height - height - 1, box->width - 2};
    return (Box){box->y + box->height + 1, box->x, height, box->width};
}
