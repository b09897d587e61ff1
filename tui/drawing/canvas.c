#include "tui/drawing/canvas.h"

#include "ir/support/escape.h"

enum Arm { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8 };
enum { LONGEST_CHARACTER = 4 };

typedef struct Cell {
    char bytes[LONGEST_CHARACTER]; /* of text, which hides any line */
    uint8_t length, arms;
    bool is_wide;
    Brush brush;
} Cell;

Canvas canvas_create(int y, int x, int height, int width) {
    return (Canvas){y,
                    x,
                    height,
                    width,
                    mem_zeroed((size_t)height * (size_t)width + 1, sizeof(Cell)),
                    mem_zeroed((size_t)height + 1, 1)};
}

void canvas_free(Canvas *canvas) {
    free(canvas->cells);
    free(canvas->cut_sides);
    *canvas = (Canvas){0};
}

static Cell *cell_at(const Canvas *canvas, int y, int x) {
    y -= canvas->y;
    x -= canvas->x;
    bool inside = y >= 0 && y < canvas->height && x >= 0 && x < canvas->width;
    return inside ? &canvas->cells[y * canvas->width + x] : NULL;
}

/* At a crossing the upright line stays whole, so that a junction always means one value. */
static void add_arms(Cell *cell, Brush brush, int arms) {
    if (!cell)
        return;
    if (cell->arms && cell->brush.owner != brush.owner) {
        if (!(arms & (UP | DOWN)) && cell->brush.stroke != STROKE_FRAME)
            return;
        cell->arms = 0;
    }
    cell->arms |= (uint8_t)arms;
    cell->brush = brush;
}

void canvas_across(Canvas *canvas, Brush brush, int y, int from, int to) {
    int left = MIN(from, to), right = MAX(from, to);
    for (int x = MAX(left, canvas->x); x <= MIN(right, canvas->x + canvas->width); x++)
        add_arms(cell_at(canvas, y, x), brush, (x > left ? LEFT : 0) | (x < right ? RIGHT : 0));
}

void canvas_down(Canvas *canvas, Brush brush, int x, int from, int to) {
    int top = MIN(from, to), bottom = MAX(from, to);
    for (int y = top; y <= bottom; y++)
        add_arms(cell_at(canvas, y, x), brush, (y > top ? UP : 0) | (y < bottom ? DOWN : 0));
}

void canvas_rectangle(Canvas *canvas, Brush brush, int top, int left, int bottom, int right) {
    if (canvas->listener.user)
        canvas->listener.rectangle(canvas->listener.user, brush, top, left, bottom, right);
    canvas_down(canvas, brush, left, top, bottom);
    canvas_down(canvas, brush, right, top, bottom);
    canvas_across(canvas, brush, top, left, right);
    canvas_across(canvas, brush, bottom, left, right);
}

/* Takes one character off styled text, with the marks before it, and returns its width. */
static int take_character(Str *text, Style *style, Str *bytes) {
    for (; text->len > 1 && text->ptr[0] == MARKUP_STYLE; *text = str_skip(*text, 2))
        *style = (Style)(text->ptr[1] - 'A');
    const char *start = text->ptr;
    uint32_t character = text->len ? utf8_take(text) : 0;
    *bytes = str_between(start, text->ptr);
    return character < ' ' ? 0 : character_width(character);
}

void canvas_text(Canvas *canvas, int y, int x, Str text) {
    if (canvas->listener.user)
        canvas->listener.text(canvas->listener.user, y, x, text);
    Style style = STYLE_PLAIN;
    for (Str bytes; text.len;) {
        int width = take_character(&text, &style, &bytes);
        Cell *cell = cell_at(canvas, y, x);
        if (width && cell && cell_at(canvas, y, x + width - 1)) {
            *cell =
                (Cell){.length = (uint8_t)bytes.len, .is_wide = width > 1, .brush.style = style};
            memcpy(cell->bytes, bytes.ptr, bytes.len);
        } else if (width && y >= canvas->y && y < canvas->y + canvas->height) {
            canvas->cut_sides[y - canvas->y] |= x < canvas->x ? LEFT : RIGHT;
        }
        x += width;
    }
}

static bool is_blank(const Cell *cell) {
    return cell && !cell->length && !cell->arms;
}

int canvas_find_gap(const Canvas *canvas, int y, int from, int to, int width) {
    for (int x = from;; x += from < to ? 1 : -1) {
        int end = x - 1;
        while (end < x + width && is_blank(cell_at(canvas, y, end)))
            end++;
        if (end == x + width)
            return x;
        if (x == to)
            return NO_GAP;
    }
}

void canvas_mark_cuts(Canvas *canvas) {
    Buf sign = {0};
    for (int row = 0; row < canvas->height; row++) {
        for (int side = LEFT; side <= RIGHT; side += RIGHT - LEFT) {
            sign.len = 0;
            styled(&sign, STYLE_WARNING, side == LEFT ? STR("←") : STR("→"));
            if (canvas->cut_sides[row] & side)
                canvas_text(canvas, canvas->y + row,
                            canvas->x + (side == LEFT ? 0 : canvas->width - 1), buf_str(&sign));
        }
    }
    buf_free(&sign);
}

static Str glyph_of(const Cell *cell) {
    /* By the sum of the arms. */
    static const char *const lines[][16] = {
        [STROKE_DATA] = {" ", "│", "│", "│", "─", "╯", "╮", "┤", "─", "╰", "╭", "├", "─", "┴", "┬",
                         "┼"},
        [STROKE_CONTROL] = {" ", "╎", "╎", "╎", "╌", "╯", "╮", "┤", "╌", "╰", "╭", "├", "╌", "┴",
                            "┬", "┼"},
        [STROKE_BACK] = {" ", "║", "║", "║", "═", "╝", "╗", "╣", "═", "╚", "╔", "╠", "═", "╩", "╦",
                         "╬"},
        [STROKE_FRAME] = {" ", "┃", "┃", "┃", "━", "┛", "┓", "┃", "━", "┗", "┏", "┃", "━", "━", "━",
                          "━"},
    };
    return cell->length ? (Str){cell->bytes, cell->length}
                        : str_of(lines[cell->brush.stroke][cell->arms]);
}

void canvas_write_row(const Canvas *canvas, int row, Buf *out) {
    const Cell *cells = &canvas->cells[row * canvas->width];
    int end = canvas->width;
    while (end && !cells[end - 1].length && !cells[end - 1].arms)
        end--;
    Style style = STYLE_COUNT;
    for (int x = 0; x < end; x += 1 + cells[x].is_wide) {
        if (cells[x].brush.style != style) {
            style = cells[x].brush.style;
            styled(out, style, STR(""));
        }
        buf_add(out, glyph_of(&cells[x]));
    }
}

void styled_shortened(Buf *out, Str text, int width) {
    int total = (int)text_width(text), head = (width - 1) / 3, tail = width - 1 - head;
    Style style = STYLE_PLAIN;
    bool is_cut = false;
    for (int x = 0; text.len;) {
        Str bytes;
        int next = x + take_character(&text, &style, &bytes);
        if (total <= width || next <= head || x >= total - tail) {
            styled(out, style, bytes);
        } else if (!is_cut) {
            styled(out, style, STR("…"));
            is_cut = true;
        }
        x = next;
    }
}
