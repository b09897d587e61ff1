/* Keeps the tree, the cursor and the details in step with the module. */
#include "tui/screen/progress.h"
#include "tui/screen/view_trace.h"
#include "tui/tree/layers.h"

void screen_set_cursor(Screen *screen, Row *row) {
    if (!row)
        return;
    tree_reveal(&screen->tree, row);
    screen->cursor = row;
    /* In a patched tree, a heading may stand for an op that is gone. */
    screen->session->cursor = op_is_live(row->op) ? row_node(row) : (NodeRef){0};
}

void screen_jump_to_row(Screen *screen, Row *row) {
    screen_close_view(screen);
    if (row && row != screen->cursor)
        vec_push(&screen->jumps, screen->session->cursor);
    screen_set_cursor(screen, row);
}

void screen_jump(Screen *screen, NodeRef node) {
    screen_jump_to_row(screen, tree_find(&screen->tree, node));
}

/* Where the cursor can go if its op is erased: a neighbour, or whatever was around it. */
static void list_fallbacks(Screen *screen, OpList *fallbacks) {
    for (Row *row = screen->cursor; row && row != screen->tree.root; row = row->parent) {
        const Row *near[] = {row, row->next, row->prev};
        for (size_t i = 0; i < COUNT_OF(near); i++)
            if (near[i])
                vec_push(fallbacks, near[i]->op);
    }
}

static Row *shown_row(Tree *tree, NodeRef node) {
    Row *row = tree_find(tree, node);
    return row && !row->is_hidden ? row : NULL;
}

/* An edit may erase the cursor's op. If undo brings that back, the cursor returns to it. */
static void follow_erasure(Screen *screen) {
    Session *s = screen->session;
    OpList *lost = &s->exploring.erased_cursors;
    while (lost->count && op_is_live(vec_last(lost)))
        s->cursor = node_of_op(vec_pop(lost));
    if (screen->cursor && !op_is_live(screen->cursor->op))
        vec_push(lost, screen->cursor->op);
}

/* A heading stands for one of the nodes below it. If the cursor was on one, it stays there. */
static Row *heading_like(Row *row, RowKind kind) {
    for (Row *above = row; kind > ROW_BLOCK && above && above->parent; above = above->parent)
        if (above->kind == kind && above->op == row->op)
            return above;
    return row;
}

/* What is needed to find the cursor's row again among new ones. */
typedef struct Place {
    OpList fallbacks;
    RowKind kind;
} Place;

static Place leave_rows(Screen *screen) {
    Session *s = screen->session;
    Place place = {0};
    if (screen->tree.module == session_module(s)) {
        if (screen->cursor && screen->cursor->op == s->cursor.op)
            place.kind = screen->cursor->kind;
        list_fallbacks(screen, &place.fallbacks);
        follow_erasure(screen);
    } else {
        screen->jumps.count = 0;
        arrangement_suit(&s->exploring.arrangement, &s->document);
    }
    screen->top = screen->cursor = NULL;
    screen->described = NULL;
    screen->is_marked = false;
    return place;
}

static void return_to_rows(Screen *screen, Place place) {
    Tree *tree = &screen->tree;
    if (!tree->is_patched) {
        search_clear(&screen->index);
        flow_free(&screen->outdated_flow);
        screen->has_marks = false;
    }
    Row *row = heading_like(shown_row(tree, screen->session->cursor), place.kind);
    for (size_t i = 0; !row && i < place.fallbacks.count; i++)
        row = shown_row(tree, node_of_op(place.fallbacks.items[i]));
    screen_set_cursor(screen, row ? row : tree_first(tree));
    vec_free(&place.fallbacks);
}

/* The rows point into the analysis that they were made from, so that is put aside for them. */
static bool patch_rows(Screen *screen) {
    Session *s = screen->session;
    Tree *tree = &screen->tree;
    bool has_flow = tree->is_patched || s->flow.version == tree->version;
    if (tree->module != session_module(s) || !screen_is_large(screen) || !has_flow ||
        !tree_patch(tree))
        return false;
    if (tree->flow == &s->flow)
        SWAP(s->flow, screen->outdated_flow);
    tree->flow = &screen->outdated_flow;
    return true;
}

void screen_sync(Screen *screen) {
    Session *s = screen->session;
    Module *module = session_module(s);
    progress_be_prompt(screen_is_large(screen));
    screen->is_marked &= screen->marked_check == s->check && screen->marked_pass == s->pass &&
                         session_problems_are_current(s);
    if (screen->tree.module == module && screen->tree.version == module->journal.version) {
        if (screen->cursor && s->cursor.op != screen->cursor->op)
            screen_set_cursor(screen, tree_find(&screen->tree, s->cursor));
        if (!screen->cursor || !screen->cursor->is_hidden || screen->view->title)
            return;
        /* The tree is shown with the cursor on a hidden node, which comes out of hiding. */
        arrangement_show(screen->tree.arrangement, row_node(screen->cursor));
        tree_invalidate(&screen->tree);
    }
    Place place = leave_rows(screen);
    if (!patch_rows(screen))
        tree_update(&screen->tree, module, session_flow(s));
    return_to_rows(screen, place);
    if (screen->view == &results_view || screen->view == &detail_view || screen_shows_trace(screen))
        screen_close_view(screen);
}

bool screen_make_rows(Screen *screen, Pace *pace) {
    enum { LEVELS_TO_A_GRAPH = 4 };
    Session *s = screen->session;
    if (!session_analyse(s, pace))
        return false;
    Tree fresh = {
        .arrangement = screen->tree.arrangement, .inference = &s->inference, .pace = pace};
    tree_update(&fresh, session_module(s), &s->flow);
    const Block *nodes = layers_node_block(fresh.main);
    Row *row = tree_find(&fresh, s->cursor.op || !nodes ? s->cursor : node_of_op(nodes->first));
    row = row ? row : tree_first(&fresh);
    for (int i = 0; row && i < LEVELS_TO_A_GRAPH; i++)
        row = tree_next(&fresh, row, REACH_ALL);
    if (!pace_is_stopped(pace)) {
        Place place = leave_rows(screen);
        tree_exchange_rows(&screen->tree, &fresh);
        return_to_rows(screen, place);
    }
    tree_free(&fresh);
    return !pace_is_stopped(pace);
}

bool screen_settle(Screen *screen, Pace *pace) {
    return screen->tree.is_patched ? screen_make_rows(screen, pace) : !pace_is_stopped(pace);
}

/* The start of the file, which needs no analysis. These rows are gone before any key is handled. */
static void show_preview(Screen *screen) {
    Tree *tree = &screen->tree;
    Arrangement *arrangement = tree->arrangement;
    int cursor_y = screen->cursor_y;
    tree->arrangement = &(Arrangement){.grouping = BY_ORDER};
    tree_preview(tree, session_module(screen->session), &screen->outdated_flow);
    screen->cursor = tree_first(tree);
    screen_draw(screen);
    terminal_show();
    tree->arrangement = arrangement;
    tree_invalidate(tree);
    screen->cursor = NULL;
    screen->cursor_y = cursor_y;
}

void screen_open_large(Screen *screen) {
    Session *s = screen->session;
    Pace pace = until_interrupted();
    show_preview(screen);
    progress_be_prompt(true);
    progress_start();
    arrangement_suit(screen->tree.arrangement, &s->document);
    /* Whoever will not wait for the layers gets the plain tree. */
    if (!screen_make_rows(screen, &pace))
        screen->tree.arrangement->grouping = BY_CONTROL;
}

static void describe_cursor(Screen *screen, size_t most_edges, Pace *pace) {
    listing_free(&screen->detail_lines);
    screen->detail = (Detail){.out = &screen->detail_lines,
                              .session = screen->session,
                              .flow = screen->tree.flow,
                              .most_edges = most_edges,
                              .shows_all = screen->shows_all_details,
                              .width = screen->detail_width,
                              .pace = pace};
    screen->described = screen->cursor;
    if (screen->cursor)
        describe_row(&screen->detail, &screen->tree, screen->cursor);
    screen->detail.pace = NULL;
}

void screen_describe(Screen *screen, bool all_edges) {
    size_t most_edges = all_edges ? EDGES_IN_FOCUS : EDGES_AT_A_GLANCE;
    if (!screen->described || screen->described != screen->cursor ||
        screen->detail.most_edges < most_edges || screen->detail.width != screen->detail_width)
        describe_cursor(screen, most_edges, NULL);
}

bool screen_finish_details(Screen *screen) {
    size_t at = screen->detail.put_off_at, count = screen->detail_lines.lines.count;
    if (!at || screen->described != screen->cursor)
        return false;
    Pace pace = until_a_key();
    describe_cursor(screen, screen->detail.most_edges, &pace);
    /* The selection stays on its edge. */
    if (screen->detail_pager.selected > at)
        screen->detail_pager.selected += screen->detail_lines.lines.count - count;
    return !pace.is_stopped;
}
