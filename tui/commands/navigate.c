/* Commands that move around the screen. */
#include "tui/commands/handlers.h"
#include "tui/screen/views.h"

#include <limits.h>

static bool move_by(Session *s, Direction direction, long distance) {
    s->screen->view->move(s->screen, direction * distance);
    return true;
}

bool cmd_move_row(Session *s, Args args) {
    return move_by(s, args.command->direction, 1);
}

bool cmd_move_page(Session *s, Args args) {
    return move_by(s, args.command->direction, MAX(s->screen->page - 1, 1));
}

bool cmd_move_to_end(Session *s, Args args) {
    return move_by(s, args.command->direction, LONG_MAX);
}

bool cmd_choose(Session *s, Args args) {
    s->screen->view->choose(s->screen);
    return true;
}

bool cmd_collapse(Session *s, Args args) {
    Screen *screen = s->screen;
    Row *row = screen->cursor;
    if (screen_close_view(screen) || !row)
        return true;
    if (row_can_fold(row) && row_is_open(&screen->tree, row))
        row_set_open(&screen->tree, row, false);
    else if (row->parent != screen->tree.root)
        screen_set_cursor(screen, row->parent);
    return true;
}

bool cmd_expand(Session *s, Args args) {
    Screen *screen = s->screen;
    Row *row = screen->cursor;
    if (screen->view != &tree_view || !row || !row_can_fold(row))
        return true;
    if (row_is_open(&screen->tree, row))
        screen_set_cursor(screen, tree_next(&screen->tree, row, REACH_VISIBLE));
    else
        row_set_open(&screen->tree, row, true);
    return true;
}

static bool set_folding(Screen *screen, Folding folding) {
    tree_set_folding(&screen->tree, folding);
    Row *visible = screen->cursor;
    for (Row *row = visible ? visible->parent : NULL; row && row->parent; row = row->parent)
        if (!row_is_open(&screen->tree, row))
            visible = row;
    screen_set_cursor(screen, visible);
    return true;
}

bool cmd_collapse_all(Session *s, Args args) {
    return set_folding(s->screen, FOLD_ALL);
}

bool cmd_expand_all(Session *s, Args args) {
    return set_folding(s->screen, FOLD_NONE);
}

static void focus_details(Screen *screen, size_t line) {
    screen->view = &detail_view;
    screen->detail_pager = (Pager){.selected = line};
}

bool cmd_pane(Session *s, Args args) {
    Screen *screen = s->screen;
    if (screen_close_view(screen) || !screen->cursor)
        return true;
    screen_describe(screen, true);
    focus_details(screen, screen->detail.inputs.count ? screen->detail.inputs.first
                                                      : screen->detail.users.first);
    return true;
}

bool cmd_details(Session *s, Args args) {
    Screen *screen = s->screen;
    screen->shows_all_details = !screen->shows_all_details;
    screen->described = NULL;
    screen->detail_pager = (Pager){0};
    session_remark(s, screen->shows_all_details ? "The details are in full; Tab scrolls them."
                                                : "The details are in brief.");
    return true;
}

bool cmd_edge(Session *s, Args args) {
    Screen *screen = s->screen;
    bool to_users = args.command->direction == FORWARD;
    if (screen->cursor && screen->cursor->kind <= ROW_ARGUMENT &&
        follow_edge_through_call(s, to_users))
        return true;
    screen_describe(screen, true);
    LineRange edges = to_users ? screen->detail.users : screen->detail.inputs;
    if (!edges.count)
        return fail(&s->error, "this row has no %s", to_users ? "users" : "inputs");
    focus_details(screen, edges.first);
    if (edges.count == 1)
        detail_view.choose(screen);
    return true;
}

bool cmd_back(Session *s, Args args) {
    Screen *screen = s->screen;
    Row *row = NULL;
    if (screen_close_view(screen))
        return true;
    while (!row && screen->jumps.count)
        row = tree_find(&screen->tree, vec_pop(&screen->jumps));
    screen_set_cursor(screen, row);
    return row || fail(&s->error, "there is no jump to go back from");
}

static Row *next_match(Screen *screen, const Row *from, Direction direction, Pace pace) {
    return search_rows(&screen->index, &screen->tree, from, direction, buf_str(&screen->search),
                       &pace);
}

static bool go_to_match(Session *s, Direction direction) {
    Screen *screen = s->screen;
    if (!screen->search.len)
        return fail(&s->error, "nothing has been searched for; press / first");
    Pace pace = until_interrupted();
    if (!screen_settle(screen, &pace))
        return session_fail_interrupted(s);
    Row *row = next_match(screen, screen->cursor, direction, pace);
    screen_jump_to_row(screen, row);
    if (interrupted)
        return session_fail_interrupted(s);
    return row || fail(&s->error, "no row has \"%s\" in it", buf_cstr(&screen->search));
}

/* While the user types, the cursor visits the first match. */
typedef struct Search {
    Screen *screen;
    Row *start;
    Buf toggled; /* the tree's folds at the start */
} Search;

static void return_to_start(Search *search) {
    Tree *tree = &search->screen->tree;
    tree->toggled.count = search->toggled.len / sizeof(uint32_t);
    if (search->toggled.len)
        memcpy(tree->toggled.items, search->toggled.data, search->toggled.len);
    screen_set_cursor(search->screen, search->start);
}

static void search_as_typed(void *context, Str text) {
    Search *search = context;
    Screen *screen = search->screen;
    screen->search.len = 0;
    buf_add(&screen->search, text);
    return_to_start(search);
    if (text.len)
        screen_set_cursor(screen, next_match(screen, search->start, FORWARD, until_a_key()));
}

bool cmd_search(Session *s, Args args) {
    Screen *screen = s->screen;
    if (!args.count && screen_shows_list(screen))
        return list_search(screen);
    screen_close_view(screen);
    Pace pace = until_interrupted();
    if (!screen_settle(screen, &pace))
        return session_fail_interrupted(s);
    Search search = {screen, screen->cursor, {0}};
    buf_add(&search.toggled, (Str){(char *)screen->tree.toggled.items,
                                   screen->tree.toggled.count * sizeof(uint32_t)});
    Buf text = {0};
    if (args.count)
        buf_add(&text, args.words[0]);
    bool wanted = args.count || prompt_read(screen, PROMPT_SEARCH, search_as_typed, &search, &text);
    return_to_start(&search);
    buf_free(&screen->search);
    buf_free(&search.toggled);
    screen->search = text;
    return !wanted || !text.len || go_to_match(s, FORWARD);
}

bool cmd_search_again(Session *s, Args args) {
    return screen_shows_list(s->screen) ? list_search_again(s->screen, args.command->direction)
                                        : go_to_match(s, args.command->direction);
}

/* The first row after the cursor's that has an error, or else a warning. It goes round the end. */
static Row *next_problem(Screen *screen, Direction direction) {
    Tree *tree = &screen->tree;
    bool wants_error = screen->session->problems.errors > 0;
    Row *row = screen->cursor;
    for (int laps = 0; row && laps < 2;) {
        row = (direction == BACKWARD ? tree_previous : tree_next)(tree, row, REACH_PROBLEMS);
        laps += !row;
        if (!row)
            row = direction == BACKWARD ? tree_last(tree, REACH_PROBLEMS) : tree_first(tree);
        if (wants_error ? row->has_error : row->has_warning)
            return row;
    }
    return NULL;
}

static bool finish_checking(Session *s) {
    Pace pace = until_interrupted();
    return screen_mark(s->screen, &pace) || session_fail_interrupted(s);
}

bool cmd_problems(Session *s, Args args) {
    if (!finish_checking(s))
        return false;
    if (s->problems.list.count)
        screen_show(s->screen, &problems_view);
    else
        session_remark(s, "No problems were found.");
    return true;
}

bool cmd_next_problem(Session *s, Args args) {
    Screen *screen = s->screen;
    if (!finish_checking(s))
        return false;
    Row *row = s->problems.list.count ? next_problem(screen, args.command->direction) : NULL;
    if (!row)
        return cmd_problems(s, args);
    screen_jump_to_row(screen, row);
    return true;
}

bool cmd_close(Session *s, Args args) {
    screen_go_back(s->screen);
    return true;
}

bool cmd_prompt(Session *s, Args args) {
    prompt_read(s->screen, PROMPT_COMMAND, NULL, NULL, &s->screen->queued);
    return true;
}

bool cmd_keymap(Session *s, Args args) {
    if (!str_is(args.words[0], "vi") && !str_is(args.words[0], "emacs"))
        return fail(&s->error, "usage: keymap emacs|vi");
    prompt_set_keymap(s->screen, args.words[0].ptr);
    session_remark(s, "The prompt has %s keys.", args.words[0].ptr);
    return true;
}
