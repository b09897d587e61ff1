#include "tui/screen/view_stages.h"
#include "tui/commands/handlers.h"

/* Keys wait while a stage is compared, so larger ones are compared only on request. */
enum { MOST_OPS_UNASKED = 100000, DETAIL_ROWS = 5 };

void write_stage(Buf *out, const Document *document, size_t index) {
    const Stage *stage = &document->stages.items[index];
    styledf(out, STYLE_FAINT, "%s%3zu  ", index == document->current ? "*" : " ", index + 1);
    styledf(out, STYLE_PLAIN, "%s%s", stage->title, stage_is_modified(stage) ? " [+]" : "");
}

/* NULL if the stage has not been compared yet. */
static const StageChange *change_of(const Session *s, size_t index) {
    return index < s->history.changes.count ? &s->history.changes.items[index] : NULL;
}

static Str summary_of(const Session *s, size_t index) {
    return change_of(s, index) ? change_of(s, index)->summary : STR("");
}

static bool is_too_large(const Session *s) {
    return session_module(s)->op_count > MOST_OPS_UNASKED;
}

/* The MetaGraphs of a SavedModel are alternatives and not passes, so they all stay. */
static bool is_hidden(const Screen *screen, size_t index) {
    const Session *s = screen->session;
    return !screen->stages.shows_all && change_of(s, index) && change_of(s, index)->is_unchanged &&
           index != screen->stages.selected && index != s->document.current &&
           !s->document.stages.items[index].graph_index;
}

static void list_rows(Screen *screen) {
    Session *s = screen->session;
    history_refresh(&s->history, &s->document);
    screen->stages.selected = MIN(screen->stages.selected, s->document.stages.count - 1);
    screen->stages.rows.count = 0;
    for (size_t i = 0; i < s->document.stages.count; i++) {
        if (i == screen->stages.selected)
            screen->pager.selected = screen->stages.rows.count;
        if (!is_hidden(screen, i))
            vec_push(&screen->stages.rows, i);
    }
}

static void title_text(Buf *out, void *items, size_t row) {
    const Screen *screen = items;
    write_stage(out, &screen->session->document, screen->stages.rows.items[row]);
    /* This keeps it to one line, beside its summary. */
    buf_char(out, MARKUP_RIGHT);
}

static void draw_list(Screen *screen, Box box) {
    Box titles = {box.y, box.x, box.height, box.width / 2};
    Pager *pager = &screen->pager;
    pager_draw(pager, titles, screen->stages.rows.count, title_text, screen, SELECTED);
    Buf text = {0};
    for (size_t row = pager->top; row < screen->stages.rows.count && box.height-- > 0; row++) {
        text.len = 0;
        buf_spaces(&text, 2);
        buf_add(&text, summary_of(screen->session, screen->stages.rows.items[row]));
        draw_line(box.y++, box.x + titles.width, box.width - titles.width, buf_str(&text),
                  row == pager->selected ? SELECTED : NO_HIGHLIGHT);
    }
    buf_free(&text);
}

static void write_status(Buf *out, const Screen *screen) {
    const Session *s = screen->session;
    size_t count = s->document.stages.count, hidden = count - screen->stages.rows.count;
    styledf(out, STYLE_FAINT, "%zu stage%s", count, plural(count));
    if (hidden)
        styledf(out, STYLE_FAINT, "; %zu changed nothing (+ shows them)", hidden);
    if (s->history.changes.count < count && count > 1)
        styledf(out, STYLE_FAINT, "; %zu compared%s", s->history.changes.count,
                is_too_large(s) ? " (:history compares all)" : " so far");
}

/* The list cuts long titles and summaries, so those of the selected stage stand below it. */
static void draw_details(const Screen *screen, Box box) {
    const Session *s = screen->session;
    Buf text = {0};
    styled(&text, STYLE_STRONG, str_of(s->document.stages.items[screen->stages.selected].title));
    int rows = MIN(draw_wrapped(box, buf_str(&text), NO_HIGHLIGHT), box.height);
    draw_wrapped((Box){box.y + rows, box.x, box.height - rows, box.width},
                 summary_of(s, screen->stages.selected), NO_HIGHLIGHT);
    buf_free(&text);
}

static void draw(Screen *screen, Box box) {
    list_rows(screen);
    draw_details(screen, draw_split_below(&box, MIN(DETAIL_ROWS, box.height / 4)));
    Buf status = {0};
    write_status(&status, screen);
    if (box.height > 1)
        draw_line(box.y + --box.height, box.x, box.width, buf_str(&status), NO_HIGHLIGHT);
    buf_free(&status);
    screen->page = box.height;
    draw_list(screen, box);
}

static void move(Screen *screen, long distance) {
    list_rows(screen);
    pager_move(&screen->pager, screen->stages.rows.count, distance);
    screen->stages.selected = screen->stages.rows.items[screen->pager.selected];
}

static void choose(Screen *screen) {
    buf_printf(&screen->queued, "stage %zu", screen->stages.selected + 1);
}

static void show_diff(Screen *screen) {
    size_t index = screen->stages.selected;
    const StageChange *change = change_of(screen->session, index);
    if (change && !change->differs)
        styled(&screen->message, STYLE_PLAIN, STR("This stage has no differences to show."));
    else
        buf_printf(&screen->queued, "stage %zu; diff previous", index + 1);
}

static bool take_command(Screen *screen, const Command *command) {
    if (command->run == cmd_diff)
        show_diff(screen);
    else if (command->run == cmd_expand_all || command->run == cmd_collapse_all)
        screen->stages.shows_all = command->run == cmd_expand_all;
    else
        return false;
    return true;
}

static bool compare_next(Screen *screen) {
    Session *s = screen->session;
    if (interrupted || is_too_large(s))
        return false;

    return history_advance(&s->history, &s->document);
}

static const View stages_view = {
    .title = "stages",
    .hints = "⏎ open  = its changes  +/- all or changed  j/k move",
    .draw = draw,
    .move = move,
    .choose = choose,
    .take_command = take_command,
    .work = compare_next,
};

void stages_view_open(Screen *screen, bool shows_all) {
    screen_show(screen, &stages_view);
    screen->stages.selected = screen->session->document.current;
    screen->stages.shows_all = shows_all;
}
