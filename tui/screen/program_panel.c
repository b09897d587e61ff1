/* The Python that the graph came from, with the line of the cursor's node lit. */
#include "dialects/formats/program/program.h"
#include "tui/screen/panels.h"
#include "tui/screen/views.h"
#include "tui/session/syntax.h"

enum {
    GUTTER = 6, /* two signs and a line's number */
    LONGEST_LINE = 600,
    LEAST_ROWS = 3,
    LEAST_TREE_WIDTH = 44,
    LEAST_DRAWING_WIDTH = 72,
};

typedef struct ProgramLine {
    Str text;
    uint32_t number;
    bool has_error;
} ProgramLine;

typedef Vec(ProgramLine) ProgramLines;

static Str program_of(const Session *s) {
    return document_stage(&s->document)->program;
}

/* A lesson's comments hold its text and its answers. Runs of blank lines become one. */
static void list_lines(ProgramLines *lines, const Session *s) {
    uint32_t number = 0;
    for (Str rest = program_of(s); rest.len;) {
        Str text = str_cut(&rest, '\n'), code = str_trim(text);
        bool follows_gap = !lines->count || !str_trim(vec_last(lines).text).len;
        number++;
        if (code.len ? code.ptr[0] != '#' || !s->lesson.steps.count : !follows_gap)
            vec_push(lines, (ProgramLine){{text.ptr, MIN(text.len, LONGEST_LINE)}, number});
    }
    if (lines->count && !str_trim(vec_last(lines).text).len)
        lines->count--;
}

static int compare_to_line(const void *number, const void *line) {
    uint32_t a = *(const uint32_t *)number, b = ((const ProgramLine *)line)->number;
    return (a > b) - (a < b);
}

/* NULL if the op has none. */
static ProgramLine *line_of(const ProgramLines *lines, const Op *op) {
    uint32_t number = op && op_is_live(op) ? program_line(op) : 0;
    return bsearch(&number, lines->items, lines->count, sizeof *lines->items, compare_to_line);
}

static void mark_errors(const ProgramLines *lines, const Session *s) {
    for (size_t i = 0; session_problems_are_current(s) && i < s->problems.list.count; i++) {
        const Diagnostic *problem = s->problems.list.items[i];
        ProgramLine *line = line_of(lines, problem->op);
        if (line && problem->severity == SEVERITY_ERROR)
            line->has_error = true;
    }
    const Run *run = session_run(s);
    ProgramLine *failed = run && run_has_failed(run) ? line_of(lines, run->failed) : NULL;
    if (failed)
        failed->has_error = true;
}

static void write_line(Buf *out, const ProgramLine *line, bool is_lit) {
    styled(out, STYLE_ERROR, str_of(line->has_error ? "✗" : " "));
    styled(out, STYLE_WARNING, str_of(is_lit ? "→" : " "));
    styledf(out, is_lit ? STYLE_WARNING : STYLE_FAINT, "%3u ", line->number);
    Str text = line->text;
    for (; text.len && text.ptr[0] == '\t'; text = str_skip(text, 1))
        buf_spaces(out, 4);
    if (is_lit)
        styled(out, STYLE_WARNING, text);
    else
        styled_python(out, text);
}

/* Comments do not count, as they matter less than the room. */
static int width_of(const ProgramLines *lines) {
    size_t width = 0;
    vec_each (line, lines) {
        Str text = line->text, code = str_cut(&text, '#');
        size_t tabs = 0;
        while (tabs < code.len && code.ptr[tabs] == '\t')
            tabs++;
        code = str_trim(code);
        if (code.len)
            width = MAX(width,
                        4 * tabs + (size_t)(code.ptr - line->text.ptr) - tabs + text_width(code));
    }
    return GUTTER + (int)width + 1;
}

/* To the right of the view if that leaves it room, and else above it. */
static Box take_room(const Screen *screen, const ProgramLines *lines, Box *box) {
    bool is_tree = screen->view == &tree_view || screen->view == &detail_view;
    int room = box->width - 1 - (is_tree ? LEAST_TREE_WIDTH : LEAST_DRAWING_WIDTH);
    int width = MIN(width_of(lines), box->width * 9 / 20);
    if (width <= room) {
        box->width -= width + 1;
        draw_rule((Box){box->y, box->width, box->height, 1});
        return (Box){box->y, box->width + 1, box->height, width};
    }
    if (box->height < 3 * LEAST_ROWS)
        return (Box){0};
    Box above = {box->y, 0, MIN((int)lines->count, MAX(box->height / 4, LEAST_ROWS)), box->width};
    draw_rule((Box){box->y + above.height, 0, 1, box->width});
    box->y += above.height + 1;
    box->height -= above.height + 1;
    return above;
}

static void draw_lines(ProgramPanel *panel, const ProgramLines *lines, const ProgramLine *lit) {
    Box box = panel->box;
    size_t height = MIN((size_t)box.height, lines->count);
    if (lit && height) {
        size_t index = (size_t)(lit - lines->items), margin = height > 2;
        panel->top = MIN(panel->top, index - MIN(index, margin));
        panel->top = MAX(panel->top + height, index + margin + 1) - height;
    }
    panel->top = MIN(panel->top, lines->count - height);
    Buf text = {0};
    for (size_t row = 0; row < height; row++, text.len = 0) {
        const ProgramLine *line = &lines->items[panel->top + row];
        write_line(&text, line, line == lit);
        draw_line(box.y + (int)row, box.x, box.width, buf_str(&text), NO_HIGHLIGHT);
    }
    buf_free(&text);
}

void program_panel_draw(Screen *screen, Box *box) {
    const Session *s = screen->session;
    ProgramLines lines = {0};
    screen->program.box = (Box){0};
    if (screen_shows_nodes(screen) || screen->view == &detail_view || screen->view == &source_view)
        list_lines(&lines, s);
    if (lines.count) {
        mark_errors(&lines, s);
        screen->program.box = take_room(screen, &lines, box);
        draw_lines(&screen->program, &lines, line_of(&lines, s->cursor.op));
    }
    vec_free(&lines);
}

/* The next row after the cursor's that comes from the line, going round the end; or NULL. */
static Row *next_row_of_line(Screen *screen, uint32_t number) {
    Row *row = screen->cursor;
    for (int laps = 0; row && laps < 2;) {
        row = tree_next(&screen->tree, row, REACH_ALL);
        laps += !row;
        row = row ? row : tree_first(&screen->tree);
        if (row && row->kind == ROW_OP && program_line(row->op) == number)
            return row;
    }
    return NULL;
}

bool program_panel_click(Screen *screen, int y, int x) {
    Box box = screen->program.box;
    if (y < box.y || y >= box.y + box.height || x < box.x)
        return false;
    ProgramLines lines = {0};
    list_lines(&lines, screen->session);
    size_t index = screen->program.top + (size_t)(y - box.y);
    if (index < lines.count)
        screen_set_cursor(screen, next_row_of_line(screen, lines.items[index].number));
    vec_free(&lines);
    return true;
}
