/* A terminal's cells as a picture. */
#include "tui/drawing/svg.h"
#include "tests/support/terminal.h"

enum { CELL_WIDTH = 9, CELL_HEIGHT = 19, FONT_SIZE = 15, BASELINE = 14, MARGIN = 12 };

#define BACKGROUND "#1b1e24"
#define FOREGROUND "#d7dae0"

static const char *colour_of(const VTermColor *colour) {
    static const char *const basic[] = {"#3b4048", "#f0727c", "#98c379", "#e5c07b",
                                        "#6cb2f5", "#c98be0", "#5cc2cf", FOREGROUND};
    if (VTERM_COLOR_IS_DEFAULT_FG(colour) || !VTERM_COLOR_IS_INDEXED(colour))
        return FOREGROUND;
    return colour->indexed.idx < COUNT_OF(basic) ? basic[colour->indexed.idx] : "#868d99";
}

void terminal_begin_svg(Buf *out, int columns, int rows) {
    svg_begin(out, (SvgPage){0, 0, columns * CELL_WIDTH + 2 * MARGIN,
                             rows * CELL_HEIGHT + 2 * MARGIN, FONT_SIZE, BACKGROUND});
}

static bool same_look(const VTermScreenCell *a, const VTermScreenCell *b) {
    return colour_of(&a->fg) == colour_of(&b->fg) && a->attrs.bold == b->attrs.bold &&
           a->attrs.reverse == b->attrs.reverse && a->attrs.underline == b->attrs.underline;
}

static bool is_blank(const VTermScreenCell *cell) {
    return cell->chars[0] <= ' ' || cell->chars[0] == UINT32_MAX;
}

/* Each word and each sign is placed by itself, since fonts differ in their widths. */
static void draw_word(Buf *out, const VTermScreenCell *cells, int from, int to, int row) {
    const VTermScreenCell *first = &cells[from];
    buf_printf(out, "<text x=\"%d\" y=\"%d\" fill=\"%s\"%s%s>", MARGIN + from * CELL_WIDTH,
               MARGIN + row * CELL_HEIGHT + BASELINE,
               first->attrs.reverse ? BACKGROUND : colour_of(&first->fg),
               first->attrs.bold ? " font-weight=\"bold\"" : "",
               first->attrs.underline ? " text-decoration=\"underline\"" : "");
    for (int column = from; column < to; column++)
        svg_character(out, cells[column].chars[0]);
    buf_puts(out, "</text>");
}

static void draw_row(Buf *out, const VTermScreenCell *cells, int columns, int row) {
    for (int from = 0, to = 1; from < columns; from = to++) {
        while (to < columns && same_look(&cells[from], &cells[to]))
            to++;
        if (cells[from].attrs.reverse)
            buf_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>",
                       MARGIN + from * CELL_WIDTH, MARGIN + row * CELL_HEIGHT,
                       (to - from) * CELL_WIDTH, CELL_HEIGHT, colour_of(&cells[from].fg));
    }
    for (int from = 0, to = 1; from < columns; from = to++) {
        if (is_blank(&cells[from]))
            continue;
        uint32_t first = cells[from].chars[0];
        while (to < columns && same_look(&cells[from], &cells[to]) && !is_blank(&cells[to]) &&
               (first <= '~' ? cells[to].chars[0] <= '~'
                             : first == L'─' && cells[to].chars[0] == first))
            to++;
        draw_word(out, cells, from, to, row);
    }
    buf_char(out, '\n');
}

void terminal_draw_svg(Terminal *terminal, Buf *out) {
    int rows = 0, columns = 0;
    vterm_get_size(terminal->vterm, &rows, &columns);
    VTermScreenCell *cells = mem_zeroed((size_t)columns, sizeof *cells);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++)
            vterm_screen_get_cell(terminal->screen, (VTermPos){row, column}, &cells[column]);
        draw_row(out, cells, columns, row);
    }
    free(cells);
}
