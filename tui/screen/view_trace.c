#include "tui/screen/view_trace.h"
#include "tui/commands/handlers.h"

enum { ROWS_PER_KEY = 2000 };

static Trace *trace_of(const Screen *screen) {
    return &screen->session->exploring.trace;
}

static void item_text(Buf *out, void *items, size_t index) {
    const Screen *screen = items;
    Trace *trace = trace_of(screen);
    uint32_t room = (uint32_t)MIN(screen->area.width / 5, 24),
             depth = trace->rows.items[screen->pager.selected].depth;
    write_trace_row(out, &screen->session->inference, trace, index, depth - MIN(depth, room));
    /* This keeps a long row from wrapping, which would hide the shape of the tree. */
    buf_char(out, MARKUP_RIGHT);
}

/* Commands that take the cursor's node mean the selected one. */
static void select_node(Screen *screen) {
    Trace *trace = trace_of(screen);
    trace->arrival = trace->rows.items[screen->pager.selected].arc;
    screen_set_cursor(screen, tree_find(&screen->tree, trace->arrival.node));
}

static void draw(Screen *screen, Box box) {
    pager_draw(&screen->pager, (Box){box.y, 1, box.height, box.width - 2},
               trace_of(screen)->rows.count, item_text, screen, SELECTED);
}

static void move(Screen *screen, long distance) {
    pager_move(&screen->pager, trace_of(screen)->rows.count, distance);
    select_node(screen);
}

static void choose(Screen *screen) {
    const TraceRow *row = &trace_of(screen)->rows.items[screen->pager.selected];
    if (!row->listed) {
        trace_of(screen)->arrival = row->arc;
        screen_jump(screen, row->arc.node);
        return;
    }
    trace_set_open(trace_of(screen), screen->pager.selected, true);
    select_node(screen);
}

/* If the row is as asked already, goes to its parent or its first child. */
static void fold(Screen *screen, bool open) {
    Trace *trace = trace_of(screen);
    size_t *selected = &screen->pager.selected;
    TraceRow row = trace->rows.items[*selected];
    if (!row.is_leaf && row.is_open != open)
        trace_set_open(trace, *selected, open);
    else if (open)
        *selected += row.is_open;
    else
        while (*selected && trace->rows.items[*selected].depth >= row.depth)
            --*selected;
    select_node(screen);
}

static void fold_all(Screen *screen, bool open) {
    Trace *trace = trace_of(screen);
    if (!open) {
        trace_set_open(trace, 0, false);
        trace_set_open(trace, 0, true);
    } else if (!trace_unfold_all(trace, ROWS_PER_KEY)) {
        styledf(&screen->message, STYLE_PLAIN, "%zu rows so far; + opens more.", trace->rows.count);
    }
    screen->pager = (Pager){0};
    select_node(screen);
}

static bool take_command(Screen *screen, const Command *command) {
    if (command->run == cmd_expand || command->run == cmd_collapse)
        fold(screen, command->run == cmd_expand);
    else if (command->run == cmd_expand_all || command->run == cmd_collapse_all)
        fold_all(screen, command->run == cmd_expand_all);
    else
        return false;
    return true;
}

#define HINTS "⏎ go there  l/h open/collapse  + all  O path from an input"

const View upstream_view = {"what it depends on", HINTS, draw, move, choose, take_command};
const View downstream_view = {"what depends on it", HINTS, draw, move, choose, take_command};
