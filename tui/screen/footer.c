/* The bottom line: the keys that matter now, the most useful first. */
#include "dialects/runtime/stepping.h"
#include "rewrite/edits/fixes.h"
#include "tui/screen/screen.h"
#include "tui/screen/views.h"

enum { MOST_HINTS = 12 };

static const Diagnostic *problem_at_cursor(const Screen *screen, size_t index) {
    const Diagnostics *problems = &screen->session->problems;
    const Row *row = screen->cursor;
    bool exists = screen->is_marked && row && index < row->own_problems &&
                  row->first_problem + index < problems->list.count;
    return exists ? problems->list.items[row->first_problem + index] : NULL;
}

static bool is_in_lesson(const Screen *screen) {
    return screen->session->lesson.steps.count;
}

static bool is_for_learning(const Screen *screen) {
    return session_is_for_learning(screen->session);
}

static bool is_on_curable_problem(const Screen *screen) {
    const Diagnostic *problem = NULL;
    for (size_t i = 0; (problem = problem_at_cursor(screen, i)); i++)
        if (fix_title(problem))
            return true;
    return false;
}

static bool is_running(const Screen *screen) {
    return session_run(screen->session);
}

static bool is_before_call(const Screen *screen) {
    const Run *run = session_run(screen->session);
    return run && run_can_step_in(run);
}

static bool is_inside_call(const Screen *screen) {
    const Run *run = session_run(screen->session);
    return run && run_open_call(run);
}

static bool has_problems(const Screen *screen) {
    return screen->is_marked && screen->session->problems.list.count;
}

static bool is_modified(const Screen *screen) {
    return !is_in_lesson(screen) && stage_is_modified(document_stage(&screen->session->document));
}

static bool is_on_constant(const Screen *screen) {
    const Row *row = screen->cursor;
    return row && row->kind == ROW_OP && op_has(op_inner(row->op), TRAIT_CONSTANT);
}

static bool has_jumped(const Screen *screen) {
    return screen->jumps.count;
}

static bool has_rewrites(const Screen *screen) {
    return screen->is_marked && screen->matches.count;
}

/* In the tree and the drawing, these hints come before the view's own. */
static const struct {
    bool (*holds)(const Screen *screen);
    const char *hints;
    bool is_for_tree_only;
} situations[] = {
    {is_in_lesson, "} next part"},
    {is_on_curable_problem, "f fix"},
    {is_before_call, "( into"},
    {is_inside_call, ") out"},
    {is_running, ". fire  , unfire  x continue  Z stop  y why  t iteration  > wave  P pick  "
                 "T timeline  * break"},
    {is_for_learning, "R run  . fire"},
    {has_problems, "e next problem", true},
    {is_modified, "u undo  w save", true},
    {is_on_constant, "c change value", true},
    {has_rewrites, "r rewrites", true},
    {has_jumped, "b back", true},
};

typedef struct Footer {
    Str keys[MOST_HINTS];
    size_t count;
    size_t room; /* in columns */
} Footer;

static bool has_key(const Footer *footer, Str key) {
    for (size_t i = 0; i < footer->count; i++)
        if (str_eq(footer->keys[i], key))
            return true;
    return false;
}

/* Leaves out a hint that does not fit whole, or whose key has one already. */
static void add_hints(Buf *out, Footer *footer, const char *text) {
    for (Str hints = str_of(text); hints.len && footer->count < MOST_HINTS;) {
        const char *gap = str_find(hints, STR("  "));
        Str meaning = str_between(hints.ptr, gap ? gap : str_end(hints));
        hints = str_skip(hints, meaning.len + (gap ? 2 : 0));
        size_t width = text_width(meaning) + 2;
        Str key = str_cut(&meaning, ' ');
        if (width > footer->room || has_key(footer, key))
            continue;
        footer->room -= width;
        footer->keys[footer->count++] = key;
        styledf(out, STYLE_STRONG, " %.*s", STR_ARG(key));
        styledf(out, STYLE_FAINT, " %.*s ", STR_ARG(meaning));
    }
}

void draw_footer(const Screen *screen, Box box) {
    Footer footer = {.room = (size_t)box.width};
    Buf line = {0}, picker = {0}, help = {0}, way_out = {0};
    /* These stand last, but have the first claim to room. In the picker they would be text. */
    if (screen->view != &picker_view) {
        add_hints(&help, &footer, "? help");
        add_hints(&picker, &footer, "Ctrl-P anything");
        add_hints(&way_out, &footer, screen->view == &tree_view ? "" : "q close");
    }
    for (size_t i = 0; screen_shows_nodes(screen) && i < COUNT_OF(situations); i++)
        if ((screen->view == &tree_view || !situations[i].is_for_tree_only) &&
            situations[i].holds(screen))
            add_hints(&line, &footer, situations[i].hints);
    add_hints(&line, &footer, screen->view->hints);
    Buf *last[] = {&way_out, &picker, &help};
    for (size_t i = 0; i < COUNT_OF(last); i++) {
        buf_add(&line, buf_str(last[i]));
        buf_free(last[i]);
    }
    draw_line(box.y, 0, box.width, buf_str(&line), NO_HIGHLIGHT);
    buf_free(&line);
}
