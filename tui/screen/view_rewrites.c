/* The rewrites that apply now, with a preview of the selected one. */
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"

static void item_text(Buf *out, void *matches, size_t index) {
    write_match(out, index + 1, ((MatchList *)matches)->items[index]);
}

static void draw(Screen *screen, Box box) {
    screen_mark(screen, NULL);
    MatchList *matches = &screen->matches;
    if (!matches->count) {
        draw_line(box.y + 1, 1, box.width - 1, STR("No rewrites are left."), NO_HIGHLIGHT);
        return;
    }
    int list_height = (int)MIN(matches->count, (size_t)MAX(box.height / 3, 1));
    Box below = draw_split_below(&box, box.height - list_height - 1);
    screen->page = list_height;
    pager_draw(&screen->pager, box, matches->count, item_text, matches, SELECTED);
    Listing preview = {0};
    write_preview(&preview, screen->session, matches->items[screen->pager.selected]);
    pager_draw_listing(&(Pager){0}, below, &preview, NO_HIGHLIGHT);
    listing_free(&preview);
}

static void move(Screen *screen, long distance) {
    pager_move(&screen->pager, screen->matches.count, distance);
}

static void choose(Screen *screen) {
    if (screen->matches.count)
        buf_printf(&screen->queued, "apply %zu", screen->pager.selected + 1);
}

const View rewrites_view = {"rewrites", "⏎ apply this one  s apply the first  u undo  j/k move",
                            draw, move, choose};
