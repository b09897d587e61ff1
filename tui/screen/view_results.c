/* What a command printed. */
#include "tui/screen/screen.h"

/* A line about a node has its full names while it is selected. */
static void item_text(Buf *out, void *user, size_t index) {
    Screen *screen = user;
    Listing *results = &screen->results;
    PagerItems list = {screen->pager.shown.box, results->lines.count, listing_item_text, results};
    if (index == screen->pager.selected || !results->lines.items[index].node.op)
        listing_item_text(out, results, index);
    else
        write_with_short_names(out, &list, index);
}

static void draw(Screen *screen, Box box) {
    pager_draw(&screen->pager, (Box){box.y, 1, box.height, box.width - 2},
               screen->results.lines.count, item_text, screen, SELECTED);
}

static void move(Screen *screen, long distance) {
    pager_move(&screen->pager, screen->results.lines.count, distance);
}

static void choose(Screen *screen) {
    const Line *line = &screen->results.lines.items[screen->pager.selected];
    if (line->command)
        buf_puts(&screen->queued, line->command);
    else if (line->node.op)
        screen_jump(screen, line->node);
}

const View results_view = {"results", "⏎ go there  j/k move  PgDn page  : command", draw, move,
                           choose};
