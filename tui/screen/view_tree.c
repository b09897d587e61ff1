/* The tree, and beside or below it the details of the cursor's row. */
#include "tui/screen/screen.h"

#include <limits.h>

enum { SIDE_BY_SIDE_WIDTH = 110, MARGIN = 3, SCROLL_MARGIN = 2 };

/* How far below the top the cursor is, or -1 if it is not within a page of it. */
static int cursor_offset(Screen *screen, int height) {
    Row *row = screen->top;
    for (Row *above = row ? row->parent : NULL; above && above->parent; above = above->parent)
        if (!row_is_open(&screen->tree, above))
            row = above;
    for (int offset = 0; row && offset < height + 1;
         offset++, row = tree_next(&screen->tree, row, REACH_VISIBLE))
        if (row == screen->cursor)
            return offset;
    bool just_above =
        screen->top && tree_next(&screen->tree, screen->cursor, REACH_VISIBLE) == screen->top;
    return just_above ? 0 : -1;
}

static void scroll_to_cursor(Screen *screen, int height) {
    Tree *tree = &screen->tree;
    int offset = cursor_offset(screen, height), margin = MIN(SCROLL_MARGIN, (height - 1) / 2),
        below = 0;
    if (offset < 0)
        offset = screen->top ? height / 2 : screen->cursor_y;
    for (Row *row = screen->cursor; below < height && (row = tree_next(tree, row, REACH_VISIBLE));)
        below++;
    offset = MAX(MIN(MAX(offset, margin), height - 1 - margin), height - 1 - below);
    screen->top = screen->cursor;
    for (screen->cursor_y = 0;
         screen->cursor_y < offset && tree_previous(tree, screen->top, REACH_VISIBLE);
         screen->cursor_y++)
        screen->top = tree_previous(tree, screen->top, REACH_VISIBLE);
}

/* A tree that is not the usual one says so in its last line, with the keys that change it. */
static void draw_arrangement(const Arrangement *arrangement, Box *box) {
    Buf line = {0};
    if (arrangement->filter.len) {
        styledf(&line, STYLE_WARNING, " only %.*s", STR_ARG(buf_str(&arrangement->filter)));
        styledf(&line, STYLE_FAINT, ": %zu node%s (& shows all) ", arrangement->match_count,
                plural(arrangement->match_count));
    }
    if (arrangement->is_chosen && arrangement->grouping != BY_CONTROL)
        styledf(&line, STYLE_FAINT, " by %s (#) ", grouping_names[arrangement->grouping]);
    if (arrangement->hides_trivia)
        styled(&line, STYLE_FAINT, STR(" no constants or Identities (H)"));
    if (line.len && box->height > 1)
        draw_line(box->y + --box->height, 0, box->width, buf_str(&line), NO_HIGHLIGHT);
    buf_free(&line);
}

/* The width of the tree beside the details, or else all of it. */
static int tree_width(int width) {
    return width < SIDE_BY_SIDE_WIDTH ? width : width - MIN(width * 36 / 100, 64) - 3;
}

void draw_rows(Screen *screen, Box box) {
    draw_arrangement(screen->tree.arrangement, &box);
    scroll_to_cursor(screen, box.height);
    draw_page(screen, box);
}

static void draw(Screen *screen, Box box) {
    if (!screen->cursor) {
        draw_line(box.y + 1, MARGIN, box.width - MARGIN, STR("This module has no ops."),
                  NO_HIGHLIGHT);
        return;
    }
    if (screen->change.lines.count) {
        Box below =
            draw_split_below(&box, listing_height(&screen->change, box.width - 2, box.height / 2));
        pager_draw_listing(&(Pager){0}, below, &screen->change, NO_HIGHLIGHT);
        draw_rows(screen, (Box){box.y, 0, box.height, tree_width(box.width + 2)});
        return;
    }
    bool focused = screen->view == &detail_view;
    /* In a narrow window, a lesson's text or a program takes the place of the details. */
    if (session_is_for_learning(screen->session) && !focused && box.width < SIDE_BY_SIDE_WIDTH) {
        draw_rows(screen, box);
        return;
    }
    Box details = box;
    if (box.width >= SIDE_BY_SIDE_WIDTH) {
        box.width = tree_width(box.width);
        details.x = box.width + 3;
        details.width -= details.x;
        draw_rule((Box){box.y, box.width + 1, box.height, 1});
    } else {
        details.height = focused ? box.height / 2 : box.height / 3;
        details.y = box.y + box.height - details.height;
        details.x = 1;
        box.height -= details.height + 1;
        draw_rule((Box){details.y - 1, 0, 1, box.width});
    }
    details.width -= 1 + (details.x == 1);
    screen->page = focused ? details.height : box.height;
    draw_rows(screen, box);
    screen->detail_width = details.width;
    screen_describe(screen, focused);
    pager_draw_listing(&screen->detail_pager, details, &screen->detail_lines,
                       focused ? SELECTED : NO_HIGHLIGHT);
}

static void move_in_tree(Screen *screen, long distance) {
    Tree *tree = &screen->tree;
    Row *row = screen->cursor;
    if (labs(distance) == LONG_MAX)
        row = distance < 0 ? tree_first(tree) : tree_last(tree, REACH_VISIBLE);
    for (long steps = labs(distance); row && steps && steps < LONG_MAX; steps--) {
        Row *next = (distance < 0 ? tree_previous : tree_next)(tree, row, REACH_VISIBLE);
        row = next ? next : row;
    }
    /* A page turns under the cursor, which keeps its line. */
    if (labs(distance) > 1)
        screen->top = NULL;
    screen_set_cursor(screen, row);
}

static void toggle(Screen *screen) {
    Row *row = screen->cursor;
    if (row && row_can_fold(row))
        row_set_open(&screen->tree, row, !row_is_open(&screen->tree, row));
    else if (row)
        buf_puts(&screen->queued, "pane");
}

const View tree_view = {
    .hints = "⏎ open  / search  V draw  I info  q quit  i/o input/user  a trace  Tab details  "
             ": command",
    .draw = draw,
    .move = move_in_tree,
    .choose = toggle,
    .work = screen_finish_details,
};

static void move_in_details(Screen *screen, long distance) {
    pager_move(&screen->detail_pager, screen->detail_lines.lines.count, distance);
}

static void follow_edge(Screen *screen) {
    const Listing *lines = &screen->detail_lines;
    size_t selected = screen->detail_pager.selected;
    if (selected < lines->lines.count && lines->lines.items[selected].node.op)
        screen_jump(screen, lines->lines.items[selected].node);
}

const View detail_view = {
    .hints = "⏎ follow the edge  j/k move  Tab tree",
    .draw = draw,
    .move = move_in_details,
    .choose = follow_edge,
    .work = screen_finish_details,
};
