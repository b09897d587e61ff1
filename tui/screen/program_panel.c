/* The Python that the graph came from, with the line of the cursor's node lit. */
#include "dialects/formats/program/program.h"
#include "dialects/tf/entry.h"
#include "ir/naming.h"
#include "tui/screen/panels.h"
#include "tui/screen/views.h"
#include "tui/session/syntax.h"

enum {
    LONGEST_LINE = 600,
    LEAST_ROWS = 3,
    WIDTH_FOR_BOTH = 110, /* the drawing and a short program */
    LEAST_TREE_WIDTH = 44,
    LEAST_DRAWING_WIDTH = 72,
};

typedef struct ProgramLine {
    Str text;
    uint32_t number;
    bool is_prose, has_error;
} ProgramLine;

typedef Vec(ProgramLine) ProgramLines;

typedef struct Light {
    const char *sign;
    Style style;
} Light;

/* Whether a line is part of a docstring. `is_open` carries that from line to line. */
static bool is_in_docstring(Str code, bool *is_open) {
    const Str quotes = STR("\"\"\"");
    bool opens = !*is_open && str_starts(code, quotes), is_inside = *is_open || opens;
    *is_open = is_inside && !str_find(str_skip(code, opens ? quotes.len : 0), quotes);
    return is_inside;
}

/* Runs of blank lines become one, since a lesson's comments leave many. */
static void list_lines(ProgramLines *lines, const Session *s) {
    uint32_t number = 0;
    bool has_open_docstring = false;
    for (Str rest = session_program(s); rest.len;) {
        Str text = str_cut(&rest, '\n'), code = str_trim(text);
        bool follows_gap = !lines->count || !str_trim(vec_last(lines).text).len;
        bool is_prose = is_in_docstring(code, &has_open_docstring);
        number++;
        if (code.len || !follows_gap)
            vec_push(lines,
                     (ProgramLine){{text.ptr, MIN(text.len, LONGEST_LINE)}, number, is_prose});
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

/* An op that passes a dead token on does not execute its line. */
static Light light_at_cursor(const Session *s) {
    const Run *run = session_run(s);
    bool is_dead = run && s->cursor.op && shown_state(run, run_node(run, s->cursor)) == DEAD;
    return is_dead ? (Light){"†", STYLE_CONTROL} : (Light){"→", STYLE_WARNING};
}

/* `light` is NULL unless the line is lit. */
static void write_line(Buf *out, const ProgramLine *line, const Light *light) {
    styled(out, STYLE_ERROR, str_of(line->has_error ? "✗" : " "));
    styledf(out, light ? light->style : STYLE_FAINT, "%s%3u ", light ? light->sign : " ",
            line->number);
    Str text = line->text;
    for (; text.len && text.ptr[0] == '\t'; text = str_skip(text, 1))
        buf_spaces(out, 4);
    if (light || line->is_prose)
        styled(out, light ? light->style : STYLE_FAINT, text);
    else
        styled_python(out, text);
}

/* Comments and docstrings do not count, as they matter less than the room. */
static int width_of(const ProgramLines *lines) {
    size_t width = 0;
    Buf text = {0};
    vec_each (line, lines) {
        Str rest = line->text, code = str_trim(str_cut(&rest, '#'));
        if (line->is_prose || !code.len)
            continue;
        text.len = 0;
        write_line(&text, &(ProgramLine){str_between(line->text.ptr, str_end(code))}, NULL);
        width = MAX(width, text_width(buf_str(&text)));
    }
    buf_free(&text);
    return (int)width + 1;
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
    int most = MAX(box->height / (screen->view == &source_view ? 2 : 4), LEAST_ROWS);
    Box above = {box->y, 0, MIN((int)lines->count, most), box->width};
    draw_rule((Box){box->y + above.height, 0, 1, box->width});
    box->y += above.height + 1;
    box->height -= above.height + 1;
    return above;
}

static void draw_lines(ProgramPanel *panel, const ProgramLines *lines, const Session *s) {
    const ProgramLine *lit = line_of(lines, s->cursor.op);
    Light light = light_at_cursor(s);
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
        write_line(&text, line, line == lit ? &light : NULL);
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
        draw_lines(&screen->program, &lines, s);
    }
    vec_free(&lines);
}

void program_panel_welcome(Screen *screen) {
    const Session *s = screen->session;
    Op *function = session_program(s).len ? main_function(session_module(s)) : NULL;
    if (!function || s->lesson.steps.count)
        return;
    if (terminal_size().width >= WIDTH_FOR_BOTH)
        graph_view_open(screen, false);
    const Block *body = op_body(function);
    Buf feeds = {0};
    for (uint32_t i = 0; i < body->head->arg_count; i++) {
        const Value *parameter = &body->head->args[i];
        buf_puts(&feeds, i ? " " : "Give it input, as in :feed ");
        value_label(&feeds, session_module(s), parameter);
        buf_puts(&feeds, dtype_of(parameter->type) == DTYPE_BOOL ? "=true" : "=6");
    }
    styledf(&screen->message, STYLE_PLAIN, "%s%s . fires one op, and R runs all.", buf_cstr(&feeds),
            feeds.len ? ", and then" : "The key");
    buf_free(&feeds);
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
