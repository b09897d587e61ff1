/* Commands that move around the screen. */
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"

#include <limits.h>

bool cmd_move(Session *s, Args args) {
    int motion = abs(args.command->parameter);
    long distance = motion == MOVE_ALL    ? LONG_MAX
                    : motion == MOVE_PAGE ? MAX(s->screen->page - 1, 1)
                                          : 1;
    s->screen->view->move(s->screen, args.command->parameter < 0 ? -distance : distance);
    return true;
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

bool cmd_fold_all(Session *s, Args args) {
    Screen *screen = s->screen;
    tree_set_folding(&screen->tree, args.command->parameter ? FOLD_NONE : FOLD_ALL);
    Row *visible = screen->cursor;
    for (Row *row = visible ? visible->parent : NULL; row && row->parent; row = row->parent)
        if (!row_is_open(&screen->tree, row))
            visible = row;
    screen_set_cursor(screen, visible);
    return true;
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

bool cmd_edge(Session *s, Args args) {
    Screen *screen = s->screen;
    screen_describe(screen, true);
    LineRange edges = args.command->parameter ? screen->detail.users : screen->detail.inputs;
    if (!edges.count)
        return fail(&s->error, "this row has no %s", args.command->parameter ? "users" : "inputs");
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

static Row *next_match(Screen *screen, const Row *from, int direction, Pace pace) {
    return search_rows(&screen->index, &screen->tree, from, direction, buf_str(&screen->search),
                       &pace);
}

static bool go_to_match(Session *s, int direction) {
    Screen *screen = s->screen;
    if (!screen->search.len)
        return fail(&s->error, "nothing has been searched for; press / first");
    screen_settle(screen, NULL);
    Row *row = next_match(screen, screen->cursor, direction, until_interrupted());
    screen_jump_to_row(screen, row);
    if (interrupted)
        return give_up(s);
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
    tree->toggled.count = search->toggled.len / sizeof(uint16_t);
    if (search->toggled.len)
        memcpy(tree->toggled.items, search->toggled.data, search->toggled.len);
    screen_set_cursor(search->screen, search->start);
}

static bool no_key_is_due(void *user) {
    return !interrupted && !terminal_key_is_due();
}

static void search_as_typed(void *context, Str text) {
    Search *search = context;
    Screen *screen = search->screen;
    screen->search.len = 0;
    buf_add(&screen->search, text);
    return_to_start(search);
    if (text.len)
        screen_set_cursor(screen, next_match(screen, search->start, 1, (Pace){no_key_is_due}));
}

bool cmd_find(Session *s, Args args) {
    Screen *screen = s->screen;
    screen_close_view(screen);
    screen_settle(screen, NULL);
    Search search = {screen, screen->cursor, {0}};
    buf_add(&search.toggled, (Str){(char *)screen->tree.toggled.items,
                                   screen->tree.toggled.count * sizeof(uint16_t)});
    Buf text = {0};
    if (args.count)
        buf_add(&text, args.words[0]);
    bool wanted = args.count || prompt_read(screen, PROMPT_SEARCH, search_as_typed, &search, &text);
    return_to_start(&search);
    buf_free(&screen->search);
    buf_free(&search.toggled);
    screen->search = text;
    return !wanted || !text.len || go_to_match(s, 1);
}

bool cmd_find_again(Session *s, Args args) {
    return go_to_match(s, args.command->parameter);
}

/* The first row after the cursor's that has an error, or else a warning. It goes round the end. */
static Row *next_problem(Screen *screen, int direction) {
    Tree *tree = &screen->tree;
    bool wants_error = screen->session->problems.errors > 0;
    Row *row = screen->cursor;
    for (int laps = 0; row && laps < 2;) {
        row = (direction < 0 ? tree_previous : tree_next)(tree, row, REACH_PROBLEMS);
        laps += !row;
        if (!row)
            row = direction < 0 ? tree_last(tree, REACH_PROBLEMS) : tree_first(tree);
        if (wants_error ? row->has_error : row->has_warning)
            return row;
    }
    return NULL;
}

static bool finish_checking(Session *s) {
    Pace pace = until_interrupted();
    return screen_mark(s->screen, &pace) || give_up(s);
}

bool cmd_problems(Session *s, Args args) {
    if (!finish_checking(s))
        return false;
    if (s->problems.list.count)
        screen_show(s->screen, &problems_view);
    else
        remark(s, "No problems were found.");
    return true;
}

bool cmd_next_problem(Session *s, Args args) {
    Screen *screen = s->screen;
    if (!finish_checking(s))
        return false;
    Row *row = s->problems.list.count ? next_problem(screen, args.command->parameter) : NULL;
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
    remark(s, "The prompt has %s keys.", args.words[0].ptr);
    return true;
}
