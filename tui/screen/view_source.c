/* The module as MLIR, with the cursor's op selected; in a wide window, beside the tree. */
#include "tui/screen/source_lines.h"
#include "tui/screen/views.h"

#include <limits.h>

enum { BESIDE_TREE_WIDTH = 130, WIDEST_TREE = 64 };

typedef struct SourceView {
    SourceLine selected;
    uint64_t version;       /* of the journal, when that line was found */
    const Op *cursor;       /* that it stands for */
    long lines_above;       /* between it and the top of the view */
    Vec(SourceLine) nearby; /* all that the pager sees: a page before it and a page after */
} SourceView;

void source_view_free(Screen *screen) {
    if (screen->source)
        vec_free(&screen->source->nearby);
    free(screen->source);
    screen->source = NULL;
}

/* Brings the selected line up to date with the module and the cursor. */
static SourceView *current_view(Screen *screen) {
    if (!screen->source)
        screen->source = mem_zeroed(1, sizeof(SourceView));
    SourceView *view = screen->source;
    Module *module = session_module(screen->session);
    Op *op = screen->session->cursor.op;
    if (view->selected.module != module || view->version != module->journal.version ||
        view->cursor != op) {
        view->selected = op ? source_line_of(op) : source_first_line(module);
        view->version = module->journal.version;
        view->cursor = op;
        view->lines_above = screen->page / 4;
    }
    return view;
}

/* Returns how many steps there was room for. */
static long walk(SourceLine *line, long distance) {
    long steps = 0;
    while (steps < labs(distance) && source_line_step(line, distance > 0))
        steps++;
    return steps;
}

/* Returns the index of the selected line among them. */
static size_t gather_nearby(SourceView *view, int page) {
    SourceLine line = view->selected;
    size_t before = (size_t)walk(&line, -page);
    view->nearby.count = 0;
    do
        vec_push(&view->nearby, line);
    while (view->nearby.count <= before + (size_t)page && source_line_step(&line, true));
    return before;
}

static void line_text(Buf *out, void *view, size_t index) {
    write_source_line(out, ((SourceView *)view)->nearby.items[index]);
}

/* Returns the rest of the box. */
static Box draw_tree_beside(Screen *screen, Box box) {
    int width = MIN(box.width * 2 / 5, WIDEST_TREE);
    if (screen->cursor->is_hidden)
        draw_line(box.y, 1, width - 1, STR("The tree hides this node."), NO_HIGHLIGHT);
    else
        draw_rows(screen, (Box){box.y, 0, box.height, width});
    draw_rule((Box){box.y, width + 1, box.height, 1});
    return (Box){box.y, width + 2, box.height, box.width - width - 2};
}

static void draw(Screen *screen, Box box) {
    SourceView *view = current_view(screen);
    Pager *pager = &screen->pager;
    if (box.width >= BESIDE_TREE_WIDTH && screen->cursor)
        box = draw_tree_beside(screen, box);
    pager->selected = gather_nearby(view, box.height);
    pager->top = pager->selected - MIN(pager->selected, (size_t)MAX(view->lines_above, 0));
    pager_draw(pager, (Box){box.y, box.x + 1, box.height, box.width - 2}, view->nearby.count,
               line_text, view, SELECTED);
    view->lines_above = (long)(pager->selected - pager->top);
}

static void move(Screen *screen, long distance) {
    SourceView *view = current_view(screen);
    if (labs(distance) == LONG_MAX) {
        Module *module = view->selected.module;
        view->selected = distance < 0 ? source_first_line(module) : source_last_line(module);
        view->lines_above = screen->page;
    } else {
        view->lines_above += walk(&view->selected, distance) * (distance < 0 ? -1 : 1);
    }
    Op *op = source_line_op(view->selected);
    if (op)
        screen_set_cursor(screen, tree_find(&screen->tree, node_of_op(op)));
    view->cursor = screen->session->cursor.op;
}

static void choose(Screen *screen) {
    screen_close_view(screen);
}

const View source_view = {"source", "⏎ tree  j/k move  / search  c change  V draw", draw, move,
                          choose};
