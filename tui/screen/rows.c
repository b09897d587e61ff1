/* Draws a page of the tree's rows, in columns that share the width by what those rows need. */
#include "dialects/runtime/explain.h"
#include "tui/screen/screen.h"
#include "tui/session/short_names.h"
#include "tui/session/targets.h"

enum { GUTTER = 3, GAP = 2, FOLD_SIGN = 2, KEPT_OF_OP = 16, KEPT_OF_TYPES = 28, SCROLL_BAR = 2 };

typedef struct ShownRow {
    Row *row;
    RowText text; /* `what` has the controls too */
    Buf short_name;
    int indent;
} ShownRow;

typedef Vec(ShownRow) Page;

/* What the rows say. */

static void write_gutter(Buf *out, const Screen *screen, const Row *row) {
    bool hides = row_can_fold(row) && !row_is_open(&screen->tree, row);
    if (session_run(screen->session) && row->kind <= ROW_ARGUMENT) {
        styled(out, STYLE_ERROR, str_of(row->has_error ? "✗" : " "));
        write_run_sign(out, screen->session, row_node(row));
    } else if (row->has_error || (hides && row->errors)) {
        styled(out, STYLE_ERROR, STR(" ✗"));
    } else if (row->has_warning || (hides && row->warnings)) {
        styled(out, STYLE_WARNING, STR(" !"));
    } else if (row->has_rewrite) {
        styled(out, STYLE_ADDED, STR(" »"));
    }
    if (row->kind == ROW_OP && session_is_marked(screen->session, row->op))
        styled(out, STYLE_STRONG, str_of(out->len ? "*" : "  *"));
}

static void write_hidden_counts(Buf *out, const Row *row) {
    uint32_t errors = row->errors - row->has_error, warnings = row->warnings - row->has_warning;
    if (errors)
        styledf(out, STYLE_ERROR, "%u error%s inside  ", errors, plural(errors));
    else if (warnings)
        styledf(out, STYLE_WARNING, "%u warning%s inside  ", warnings, plural(warnings));
}

static bool shows_own_value(const Run *run, const Row *row) {
    const Op *op = op_inner(row->op);
    if (row->kind != ROW_OP || op->operand_count || !op_attr(op, "value"))
        return false;
    const Node *node = run_node(run, row_node(row));
    const Tensor *token = run_state(run, node) == FIRED ? node->outputs[0] : NULL;
    return token && tensor_is_dense(token) && token->count <= ELEMENTS_AT_A_GLANCE;
}

/* The value takes the place of the type. A constant that has fired need not say it twice. */
static void write_run_state(RowText *text, const Run *run, const Row *row, bool is_open) {
    text->type.len = 0;
    if (row->kind <= ROW_ARGUMENT || (row->kind == ROW_VARIABLE && !is_open))
        write_run_value(&text->type, run, row_node(row));
    Str what = buf_str(&text->what);
    if (shows_own_value(run, row))
        text->what.len = str_cut(&what, ' ').len;
}

static ShownRow read_row(Screen *screen, Row *row) {
    ShownRow shown = {row};
    RowText *text = &shown.text;
    bool folds = row_can_fold(row), is_open = folds && row_is_open(&screen->tree, row);
    row_relative_text(&screen->tree, row, text);
    if (session_run(screen->session))
        write_run_state(text, session_run(screen->session), row, is_open);
    Buf what = {0};
    if (folds && !is_open)
        write_hidden_counts(&what, row);
    buf_add(&what, buf_str(&text->what));
    buf_puts(&what, columns_of(&what) && text->controls.len ? "  " : "");
    buf_add(&what, buf_str(&text->controls));
    SWAP(what, text->what);
    buf_free(&what);
    return shown;
}

typedef Row *Step(Tree *tree, Row *row, Reach reach);

/* Returns the row after those that it adds. */
static Row *read_rows(Page *page, Screen *screen, Row *row, Step *step, int count) {
    for (; row && count-- > 0; row = step(&screen->tree, row, REACH_VISIBLE))
        vec_push(page, read_row(screen, row));
    return row;
}

static void free_page(Page *page) {
    vec_each (shown, page) {
        row_text_free(&shown->text);
        buf_free(&shown->short_name);
    }
    vec_free(page);
}

/* Columns. */

/* Deep in the tree, the outer levels are not indented. */
static void indent_rows(Page *page, Row *cursor, int width) {
    uint32_t room = (uint32_t)width / 8, hidden = row_depth(cursor) - MIN(row_depth(cursor), room);
    vec_each (shown, page) {
        uint32_t depth = row_depth(shown->row) - MIN(row_depth(shown->row), hidden);
        shown->indent = FOLD_SIGN + 2 * (int)MIN(depth, room + 2);
    }
}

/* What a row needs after its name, if no more than the start of its op and types is kept. */
static int least_rest(const ShownRow *shown) {
    int what = MIN(columns_of(&shown->text.what), KEPT_OF_OP),
        type = MIN(columns_of(&shown->text.type), KEPT_OF_TYPES);
    return GAP + what + (type ? GAP + type : 0);
}

/* Names get what the rest leaves, and at least their share if they need it. */
static int room_for_names(const Screen *screen, const Page *page, int width) {
    /* A program's text tells what its ops do, and its types are short. */
    int percent = session_program(screen->session).len ? 62 : 45;
    int rest = 0;
    vec_each (shown, page)
        rest = MAX(rest, least_rest(shown));
    return MAX(width - rest, width * percent / 100);
}

static void add_siblings(Rivals *names, const Page *page, const Row *row) {
    vec_each (other, page)
        if (other->row->parent == row->parent)
            vec_push(names, buf_str(&other->text.name));
}

/* Returns the width that the names then take. */
static int shorten_names(Page *page, const Page *around, int room) {
    int widest = 0;
    Rivals siblings = {0};
    vec_each (shown, page) {
        siblings.count = 0;
        add_siblings(&siblings, page, shown->row);
        add_siblings(&siblings, around, shown->row);
        shorten_name(&shown->short_name, buf_str(&shown->text.name), &siblings,
                     room - shown->indent);
        widest = MAX(widest, shown->indent + columns_of(&shown->short_name));
    }
    vec_free(&siblings);
    return widest;
}

/* Drawing. */

static Highlight highlight_of(const Screen *screen, const Row *row) {
    if (row != screen->cursor)
        return NO_HIGHLIGHT;
    return screen->view != &tree_view ? SELECTED_ELSEWHERE
           : row->has_error           ? SELECTED_ERROR
                                      : SELECTED;
}

static void draw_name_column(Screen *screen, Box line, const ShownRow *shown) {
    const Row *row = shown->row;
    Highlight highlight = highlight_of(screen, row);
    int x = GUTTER + shown->indent;
    Buf cell = {0};
    write_gutter(&cell, screen, row);
    buf_spaces(&cell, (size_t)MAX(x - FOLD_SIGN - columns_of(&cell), 0));
    if (row_can_fold(row))
        styled(&cell, STYLE_FAINT, str_of(row_is_open(&screen->tree, row) ? "▾" : "▸"));
    draw_line(line.y, 0, x, buf_str(&cell),
              highlight == SELECTED_ELSEWHERE ? NO_HIGHLIGHT : highlight);
    cell.len = 0;
    if (row->has_error) {
        styled(&cell, STYLE_ERROR, STR(""));
        strip_markup(&cell, buf_str(&shown->short_name));
    }
    draw_line(line.y, x, line.width - x, buf_str(row->has_error ? &cell : &shown->short_name),
              highlight);
    buf_free(&cell);
}

/* Types end at the right edge, so that their element types and last sizes line up. A long one takes
 * room from the op, but not from the first words about it. */
static void draw_other_columns(Box box, const RowText *text, Highlight highlight) {
    int what = columns_of(&text->what), kept = MIN(MIN(what, KEPT_OF_OP), box.width / 2);
    int type = MAX(MIN(columns_of(&text->type), box.width - (kept ? kept + GAP : 0)), 0);
    draw_line(box.y, box.x, box.width - (type ? type + GAP : 0), buf_str(&text->what), highlight);
    draw_line(box.y, box.x + box.width - type, type, buf_str(&text->type), highlight);
}

/* The scroll bar. */

typedef struct Scroll {
    size_t above, total; /* rows; there are none in all if that is not known yet */
} Scroll;

static size_t count_rows(Tree *tree, Row *row, Step *step, size_t most) {
    size_t count = 0;
    while (count < most && (row = step(tree, row, REACH_VISIBLE)))
        count++;
    return count;
}

/* A short tree is counted. In a long one the search index tells, though it has folded rows too. */
static Scroll scroll_of_page(Screen *screen) {
    enum { MOST_COUNTED = 1000 };
    size_t above = count_rows(&screen->tree, screen->top, tree_previous, MOST_COUNTED),
           below = count_rows(&screen->tree, screen->top, tree_next, MOST_COUNTED);
    if (above + below < MOST_COUNTED)
        return (Scroll){above, above + 1 + below};
    size_t place = screen->top->place, total = screen->index.rows.count;
    if (!screen->index.is_complete || !place || place > total)
        return (Scroll){0};
    above = above < MOST_COUNTED ? above : place - 1;
    return (Scroll){above, above + 1 + (below < MOST_COUNTED ? below : total - place)};
}

static void draw_scroll_bar(Box box, Scroll scroll) {
    size_t height = (size_t)box.height;
    if (!scroll.total || scroll.total <= height)
        return;
    size_t length = MAX(height * height / scroll.total, 1), most = scroll.total - height,
           top = (MIN(scroll.above, most) * (height - length) + most / 2) / most;
    Buf thumb = {0};
    styled(&thumb, STYLE_FAINT, STR("┃"));
    for (size_t y = top; y < top + length; y++)
        draw_line(box.y + (int)y, box.width - 1, 1, buf_str(&thumb), NO_HIGHLIGHT);
    buf_free(&thumb);
}

void draw_page(Screen *screen, Box box) {
    /* A name must differ from those just off the page, too. */
    enum { ROWS_AROUND = 12 };
    Page page = {0}, around = {0};
    Row *above = tree_previous(&screen->tree, screen->top, REACH_VISIBLE),
        *below = read_rows(&page, screen, screen->top, tree_next, box.height);
    read_rows(&around, screen, above, tree_previous, ROWS_AROUND);
    read_rows(&around, screen, below, tree_next, ROWS_AROUND);
    if (above || below) {
        draw_scroll_bar(box, scroll_of_page(screen));
        box.width -= SCROLL_BAR;
    }
    indent_rows(&page, screen->cursor, box.width - GUTTER);
    int x = GUTTER +
            shorten_names(&page, &around, room_for_names(screen, &page, box.width - GUTTER)) + GAP;
    vec_each (shown, &page) {
        draw_name_column(screen, box, shown);
        draw_other_columns((Box){box.y++, x, 1, box.width - x}, &shown->text,
                           highlight_of(screen, shown->row));
    }
    free_page(&page);
    free_page(&around);
}
