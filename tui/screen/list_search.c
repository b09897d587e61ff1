/* Searches the lines of whichever list is shown. */
#include "tui/screen/views.h"

bool screen_shows_list(const Screen *screen) {
    return screen->view->title && screen->view != &source_view && screen->pager.shown.count;
}

static void select_line(Screen *screen, size_t line) {
    screen->view->move(screen, (long)line - (long)screen->pager.selected);
}

static bool select_match(Screen *screen, Direction direction, Pace pace) {
    size_t line = screen->pager.selected;
    screen->pager.lit = &screen->list_search;
    Pager whole = screen->pager;
    if (screen->view == &results_view) { /* which shows names shortened */
        whole.shown.text = listing_item_text;
        whole.shown.items = &screen->results;
    }
    bool is_found = pager_find(&whole, buf_str(&screen->list_search), direction, &pace, &line);
    if (is_found)
        select_line(screen, line);
    return is_found;
}

bool list_search_again(Screen *screen, Direction direction) {
    Session *s = screen->session;
    if (!screen->list_search.len)
        return fail(&s->error, "no list has been searched; press / first");
    return select_match(screen, direction, until_interrupted()) ||
           (interrupted
                ? session_fail_interrupted(s)
                : fail(&s->error, "no line has \"%s\" in it", buf_cstr(&screen->list_search)));
}

typedef struct ListSearch {
    Screen *screen;
    size_t top, selected; /* at the start */
} ListSearch;

static void start_over(const ListSearch *search, Str text) {
    Screen *screen = search->screen;
    select_line(screen, search->selected);
    screen->pager.top = search->top;
    screen->list_search.len = 0;
    buf_add(&screen->list_search, text);
}

static void search_as_typed(void *context, Str text) {
    const ListSearch *search = context;
    start_over(search, text);
    if (text.len)
        select_match(search->screen, FORWARD, until_a_key());
}

bool list_search(Screen *screen) {
    ListSearch search = {screen, screen->pager.top, screen->pager.selected};
    Buf text = {0};
    prompt_read(screen, PROMPT_SEARCH, search_as_typed, &search, &text);
    start_over(&search, buf_str(&text));
    buf_free(&text);
    return !screen->list_search.len || list_search_again(screen, FORWARD);
}
