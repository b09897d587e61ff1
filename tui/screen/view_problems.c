/* All errors and warnings, with the notes of the selected one. */
#include "tui/screen/screen.h"

static void whole_item_text(Buf *out, void *problems, size_t index) {
    const Diagnostic *problem = ((Diagnostics *)problems)->list.items[index];
    styledf(out, STYLE_FAINT, "%-9s ", problem->check);
    write_problem(out, problem);
}

/* The notes have the full name. */
static void item_text(Buf *out, void *user, size_t index) {
    Screen *screen = user;
    Diagnostics *problems = &screen->session->problems;
    PagerItems list = {screen->pager.shown.box, problems->list.count, whole_item_text, problems};
    write_with_short_names(out, &list, index);
}

static void draw_notes(const Diagnostic *problem, Box box) {
    Listing notes = {0};
    styled_op(&notes.draft, STYLE_STRONG, problem->op);
    if (op_position(problem->op).line)
        styledf(&notes.draft, STYLE_FAINT, "  line %u", op_position(problem->op).line);
    listing_end_line(&notes);
    for (const Note *note = problem->notes; note; note = note->next) {
        styled(&notes.draft, STYLE_PLAIN, str_of(note->message));
        if (op_position(note->op).line)
            styledf(&notes.draft, STYLE_FAINT, "  line %u", op_position(note->op).line);
        listing_end_line(&notes);
    }
    pager_draw_listing(&(Pager){0}, box, &notes, NO_HIGHLIGHT);
    listing_free(&notes);
}

static void draw(Screen *screen, Box box) {
    screen_mark(screen, NULL);
    Diagnostics *problems = &screen->session->problems;
    if (!problems->list.count) {
        draw_line(box.y + 1, 1, box.width - 1, STR("No problems are left."), NO_HIGHLIGHT);
        return;
    }
    Box notes = draw_split_below(&box, box.height / 4);
    pager_draw(&screen->pager, box, problems->list.count, item_text, screen, SELECTED);
    const Diagnostic *selected = problems->list.items[screen->pager.selected];
    draw_notes(selected, notes);
    screen_set_cursor(screen, tree_find(&screen->tree, node_of_op(selected->op)));
}

static void move(Screen *screen, long distance) {
    pager_move(&screen->pager, screen->session->problems.list.count, distance);
}

static void choose(Screen *screen) {
    const Diagnostics *problems = session_problems(screen->session);
    if (screen->pager.selected < problems->list.count)
        screen_jump(screen, node_of_op(problems->list.items[screen->pager.selected]->op));
}

const View problems_view = {"problems", "⏎ go to the op  f fix  j/k move  u undo", draw, move,
                            choose};
