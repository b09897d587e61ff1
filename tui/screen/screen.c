/* The loop that draws the screen and turns keys into commands. */
#include "tui/screen/screen.h"

#include "tui/commands/command.h"
#include "tui/screen/keys.h"
#include "tui/screen/panels.h"
#include "tui/screen/views.h"
#include "tui/session/node_changes.h"

enum { SMALLEST_HEIGHT = 6, SMALLEST_WIDTH = 24, MESSAGE_ROWS = 3 };

bool screen_shows_nodes(const Screen *screen) {
    return screen->view == &tree_view || screen->view == &graph_view;
}

static void problem_text(Buf *out, void *problems, size_t index) {
    write_problem(out, ((Diagnostics *)problems)->list.items[index]);
}

/* Unless the details tell it. */
static void write_problem_at_cursor(Buf *out, Screen *screen) {
    const Row *row = screen->cursor;
    bool lacks_details = screen->change.lines.count || session_is_for_learning(screen->session);
    bool follows_cursor = (!screen->view->title && lacks_details) || screen->view == &graph_view ||
                          screen->view == &source_view;
    if (!follows_cursor || !screen->is_marked || !row || !row->own_problems ||
        row->first_problem >= screen->session->problems.list.count)
        return;
    size_t count = row->own_problems;
    PagerItems list = {{.width = terminal_size().width - 2},
                       screen->session->problems.list.count,
                       problem_text,
                       &screen->session->problems};
    write_with_short_names(out, &list, row->first_problem);
    if (count > 1)
        styledf(out, STYLE_FAINT, " (and %zu more here: p lists all)", count - 1);
}

void screen_draw(Screen *screen) {
    Box all = terminal_size();
    terminal_clear();
    screen->area = (Box){0};
    screen->pager.shown = screen->detail_pager.shown = (PagerItems){0};
    if (all.height < SMALLEST_HEIGHT || all.width < SMALLEST_WIDTH) {
        draw_wrapped(all, STR("The window is too small."), NO_HIGHLIGHT);
        return;
    }
    Buf message = {0};
    buf_add(&message, buf_str(&screen->message));
    if (!message.len)
        write_problem_at_cursor(&message, screen);
    if (!message.len)
        buf_add(&message, buf_str(&screen->lesson.verdict));
    Box below = {.x = 1, .width = all.width - 2};
    below.height = MIN(draw_wrapped(below, buf_str(&message), NO_HIGHLIGHT), MESSAGE_ROWS);
    below.y = all.height - 1 - below.height;
    Box view = {1, 0, below.y - 1, all.width};
    lesson_panel_draw(screen, &view);
    screen->below_lesson = view.y;
    program_panel_draw(screen, &view);
    screen->page = view.height;
    screen->area = view;
    screen->view->draw(screen, view);
    header_draw(screen, all.width);
    draw_wrapped(below, buf_str(&message), NO_HIGHLIGHT);
    draw_footer(screen, (Box){all.height - 1, 0, 1, all.width});
    buf_free(&message);
}

int screen_ask(Screen *screen, const char *question, const char *answers) {
    screen->message.len = 0;
    styled(&screen->message, STYLE_WARNING, str_of(question));
    styled(&screen->message, STYLE_PLAIN,
           str_of(strchr(answers, 'c') ? "  y yes, n no, c cancel" : "  y yes, n no"));
    Key key;
    bool declined = false;
    do {
        screen_draw(screen);
        key = keys_read();
        declined = key.kind >= KEY_IS_INTERRUPT || strcmp(key.name, "Esc") == 0;
    } while (!declined && !(strlen(key.name) == 1 && strchr(answers, key.name[0])));
    screen->message.len = 0;
    return declined ? answers[strlen(answers) - 1] : key.name[0];
}

void screen_show(Screen *screen, const View *view) {
    if (screen_shows_nodes(screen))
        screen->has_left_drawing = screen->view == &graph_view;
    screen->view = view;
    screen->pager = (Pager){0};
}

bool screen_close_view(Screen *screen) {
    bool was_open = screen->view != &tree_view;
    screen->view = &tree_view;
    screen->detail_pager = (Pager){0};
    return was_open;
}

/* A lesson goes on in the drawing, unless the student has left that for the tree. */
static bool returns_to_drawing(const Screen *screen) {
    return screen->session->lesson.steps.count && screen->has_left_drawing &&
           !screen_shows_nodes(screen) && screen->view != &detail_view;
}

bool screen_go_back(Screen *screen) {
    if (screen->view != &results_view && returns_to_drawing(screen)) {
        screen->view = &graph_view;
        return true;
    }
    if (screen->view != &results_view)
        return screen_close_view(screen);
    screen->view = screen->covered.view;
    screen->pager = screen->covered.pager;
    return true;
}

static void show_outcome(Screen *screen, Str command, bool ok) {
    Session *s = screen->session;
    if (!ok || s->remark.len) {
        screen->message.len = 0;
        styled(&screen->message, ok ? STYLE_PLAIN : STYLE_ERROR,
               buf_str(ok ? &s->remark : &s->error));
    }
    s->remark.len = s->error.len = 0;
    if (!s->results.lines.count)
        return;
    listing_free(&screen->results);
    screen->results = s->results;
    s->results = (Listing){0};
    screen->results_title.len = 0;
    buf_add(&screen->results_title, command);
    if (screen->view != &results_view) {
        screen->covered.view = screen->view;
        screen->covered.pager = screen->pager;
    }
    screen_show(screen, &results_view);
}

static void show_change(Screen *screen, Module *module) {
    /* A diff takes the whole change back and makes it again. */
    enum { MOST_CHANGES_UNASKED = 100000 };
    size_t mark = journal_last_revision(&module->journal);
    listing_free(&screen->change);
    if (journal_mark(&module->journal) - mark > MOST_CHANGES_UNASKED)
        listing_add(&screen->change, STYLE_FAINT, "This was a large change; d shows its diff.");
    else
        list_changes(&screen->change, screen->session, mark);
}

/* A jump lands in the tree, but these views follow the cursor just as well. */
static bool stays_open(const View *view, Str command) {
    return (view == &graph_view || view == &source_view) &&
           command_has(command_find(str_cut(&command, ' ')), CMD_JUMPS);
}

void screen_execute(Screen *screen, Str line) {
    for (bool ok = true; ok && line.len && !screen->session->quitting;) {
        Str command = command_take(&line);
        Module *module = session_module(screen->session);
        uint64_t version = module->journal.version;
        const View *view = screen->view;
        ok = command_run(screen->session, command);
        line.len = interrupted ? 0 : line.len;
        if (screen->view == &tree_view && stays_open(view, str_trim(command)))
            screen->view = view;
        /* A revision's serial is the version at which it was made, so this one is new. */
        if (ok && journal_state(&module->journal) > version)
            show_change(screen, module);
        screen_sync(screen);
        lesson_panel_follow(screen);
        show_outcome(screen, command, ok);
    }
}

/* Whether q in the tree may be meant for something else: a view just left, a run or a filter. */
static bool quitting_may_surprise(const Screen *screen) {
    return screen->view == &tree_view && !screen->session->lesson.steps.count &&
           (screen->last_key_was_in_view || session_run(screen->session) ||
            screen->tree.arrangement->filter.len);
}

void screen_handle_key(Screen *screen, Key key) {
    if (key.kind == KEY_IS_RESIZE)
        return;
    const Command *command = *key.name ? command_for_key(key.name) : NULL;
    screen->message.len = 0;
    screen->is_untouched = false;
    if (command && strcmp(command->name, "quit") == 0 && quitting_may_surprise(screen) &&
        screen_ask(screen, "Quit islet?", "yn") != 'y')
        command = NULL;
    const View *view = screen->view;
    screen->last_key_was_in_view = view != &tree_view;
    if (screen_handle_mouse(screen, key) ||
        (command && view->take_command && view->take_command(screen, command)))
        command = NULL;
    listing_free(&screen->change);
    if (key.kind == KEY_IS_INTERRUPT)
        styled(&screen->message, STYLE_PLAIN, STR("To leave islet, press q."));
    else if (command)
        screen_execute(screen, str_of(command->name));
}

static void run_queued(Screen *screen) {
    while (screen->queued.len) {
        Buf line = screen->queued;
        screen->queued = (Buf){0};
        screen_execute(screen, buf_str(&line));
        buf_free(&line);
    }
}

static void free_screen(Screen *screen) {
    prompt_free(screen->prompt);
    graph_view_free(screen);
    source_view_free(screen);
    header_free(&screen->header);
    picker_free(screen);
    buf_free(&screen->list_search);
    buf_free(&screen->lesson.verdict);
    tree_free(&screen->tree);
    flow_free(&screen->outdated_flow);
    search_free(&screen->index);
    vec_free(&screen->stages.rows);
    vec_free(&screen->jumps);
    vec_free(&screen->matches);
    listing_free(&screen->detail_lines);
    listing_free(&screen->results);
    listing_free(&screen->change);
    Buf *buffers[] = {&screen->search, &screen->results_title, &screen->message, &screen->queued};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buf_free(buffers[i]);
}

bool screen_run(Session *s, Str opening, Buf *error) {
    if (!terminal_start(error))
        return false;
    Screen screen = {.session = s,
                     .view = &tree_view,
                     .tree.arrangement = &s->exploring.arrangement,
                     .tree.inference = &s->inference,
                     .cursor_y = terminal_size().height / 3};
    s->screen = &screen;
    screen.is_untouched = !opening.len && s->document.stages.count == 1;
    if (screen.is_untouched && screen_is_large(&screen))
        screen_open_large(&screen);
    screen_sync(&screen);
    screen_mark_if_small(&screen);
    screen_go_to_first_error(&screen);
    program_panel_welcome(&screen);
    show_outcome(&screen, STR(""), true);
    screen_execute(&screen, !opening.len && s->document.stages.count > 1 ? STR("stages") : opening);
    while (!s->quitting) {
        Key key = screen_await_key(&screen);
        if (key.kind == KEY_IS_HANGUP)
            break;
        screen_handle_key(&screen, key);
        run_queued(&screen);
    }
    terminal_stop();
    free_screen(&screen);
    s->screen = NULL;
    return true;
}
