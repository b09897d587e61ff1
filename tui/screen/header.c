#include "tui/screen/header.h"

#include "dialects/builtin/func.h"
#include "dialects/runtime/stepping.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/entry.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/screen/views.h"
#include "tui/session/cost_text.h"
#include "tui/session/short_names.h"

enum { GAP = 2, NARROWEST_PATH = 12 };

/* The model. */

/* Every SavedModel's file has the same name, and its folder is often just `saved` or `1`. */
static void write_title(Buf *out, const char *path) {
    bool is_saved_model = str_starts(str_of(file_base_name(path)), STR("saved_model.pb"));
    Arena arena = {0};
    char *folder = is_saved_model ? realpath(file_folder(&arena, path), NULL) : NULL;
    if (folder && folder[1]) {
        const char *slash = memrchr(folder, '/', (size_t)(strrchr(folder, '/') - folder));
        buf_puts(out, slash ? slash + 1 : folder);
    } else {
        buf_puts(out, file_base_name(path));
    }
    free(folder);
    arena_free(&arena);
}

static Str title_of(Header *header, const char *path) {
    if (!str_is(buf_str(&header->path), path)) {
        header->path.len = header->title.len = 0;
        buf_puts(&header->path, path);
        write_title(&header->title, path);
    }
    return buf_str(&header->title);
}

static bool is_current(const Header *header, const Module *module) {
    return header->module == module && header->version == module->journal.version;
}

static bool counts_as_node(const Op *op) {
    return !op_wrapped(op) && !op_has(op, TRAIT_TERMINATOR | TRAIT_ISOLATED) &&
           executor_op(op) != EXEC_GRAPH && executor_op(op) != EXEC_SINK;
}

static void count_nodes_and_loops(Header *header, Session *s, Pace *pace) {
    size_t nodes = 0, loops = 0;
    each_nested_paced (op, session_module(s)->root, pace) {
        nodes += counts_as_node(op);
        loops += call_kind(op) == CALL_WHILE || (op->region_count && op_is(op, "tf.WhileRegion"));
    }
    vec_each (context, &s->flow.contexts)
        loops += (*context)->kind == CONTEXT_FRAME;
    header->nodes = nodes;
    header->loops = loops;
}

static void count_weights(Header *header, Session *s, Pace *pace) {
    /* Finding what the outputs need cannot pause for a key. */
    enum { MOST_OPS = 200000 };
    Module *module = session_module(s);
    const Op *main = module->op_count <= MOST_OPS ? main_function(module) : NULL;
    Costs costs = {0};
    const char *signature = main ? count_model_costs(s, main, &costs, pace) : NULL;
    header->signature.len = 0;
    buf_puts(&header->signature, signature ? signature : "");
    header->weight_bytes = costs.all.cost.bytes;
    header->has_unsized_weights = costs.all.cost.unsized_parameters || costs.is_partial;
    costs_free(&costs);
}

bool header_count(Header *header, Session *s, Pace *pace) {
    const Module *module = session_module(s);
    if (is_current(header, module) || !session_analyse(s, pace))
        return false;
    header->module = NULL;
    count_nodes_and_loops(header, s, pace);
    if (!pace_is_stopped(pace))
        count_weights(header, s, pace);
    if (pace_is_stopped(pace))
        return false;
    header->module = module;
    header->version = module->journal.version;
    return true;
}

void header_free(Header *header) {
    buf_free(&header->path);
    buf_free(&header->title);
    buf_free(&header->signature);
}

/* Its parts. */

static void write_model(Buf *out, Screen *screen, int room) {
    const Session *s = screen->session;
    Header *header = &screen->header;
    Buf title = {0}, rest = {0};
    styled(&title, STYLE_STRONG, title_of(header, session_file(s)));
    styled(&rest, STYLE_STRONG,
           str_of(stage_is_modified(document_stage(&s->document)) ? " [+]" : ""));
    if (s->document.stages.count > 1)
        styledf(&rest, STYLE_PLAIN, "  stage %zu/%zu", s->document.current + 1,
                s->document.stages.count);
    buf_char(out, ' ');
    shorten_name(out, buf_str(&title), &(Rivals){0}, MAX(room - columns_of(&rest), room / 2));
    buf_add(out, buf_str(&rest));
    Str signature = header->module == session_module(s) ? buf_str(&header->signature) : STR("");
    if (signature.len && columns_of(out) + GAP + (int)text_width(signature) <= room)
        styledf(out, STYLE_PLAIN, "  %.*s", STR_ARG(signature));
    buf_free(&title);
    buf_free(&rest);
}

static void write_counts(Buf *out, const Screen *screen) {
    const Diagnostics *problems = &screen->session->problems;
    const Run *run = session_run(screen->session);
    if (run)
        write_run_progress(out, run);
    if (!screen->is_marked) {
        styled(out, STYLE_PLAIN, STR(" checking… "));
        return;
    }
    const Check *check = screen->session->check;
    if (check && check->target && problems->errors)
        styledf(out, STYLE_ERROR, " %s: %zu to mend ", target_label(check->target),
                problems->errors);
    else if (check && check->target)
        styledf(out, STYLE_PLAIN, " %s: nothing to mend ", target_label(check->target));
    else if (problems->errors)
        styledf(out, STYLE_ERROR, " %zu error%s ", problems->errors, plural(problems->errors));
    else
        styled(out, STYLE_PLAIN, STR(" no errors "));
    if (problems->warnings)
        styledf(out, STYLE_PLAIN, "· %zu warning%s ", problems->warnings,
                plural(problems->warnings));
    if (screen->matches.count)
        styledf(out, STYLE_PLAIN, "· %zu rewrite%s ", screen->matches.count,
                plural(screen->matches.count));
}

static void write_counted(Buf *out, size_t count, const char *noun) {
    if (!count)
        return;
    write_count(out, (int64_t)count);
    buf_printf(out, " %s%s", noun, plural(count));
}

/* As many as fit. */
static void write_figures(Buf *out, const Header *header, int room) {
    Buf figures[3] = {0};
    write_counted(&figures[0], header->nodes, "node");
    write_counted(&figures[1], header->loops, "loop");
    if (header->weight_bytes) {
        buf_puts(&figures[2], header->has_unsized_weights ? ">" : "");
        write_bytes(&figures[2], header->weight_bytes);
        buf_puts(&figures[2], " of weights");
    }
    for (size_t i = 0; i < COUNT_OF(figures); buf_free(&figures[i++])) {
        if (!figures[i].len)
            continue;
        room -= columns_of(&figures[i]) + (int)text_width(STR("  ·"));
        if (room >= 0)
            styledf(out, STYLE_PLAIN, " %s ·", buf_cstr(&figures[i]));
    }
}

/* Of a heading that shows only its end; or empty. */
static Str whole_scope(const Row *row) {
    return row->kind == ROW_GROUP   ? row->of.group->name
           : row->kind == ROW_LAYER ? row->of.layer->path
                                    : STR("");
}

/* The view's title, or else the full name of the cursor's row. An input or output has that in
 * its row, and leaves the room to the figures on a model's first screen. */
static void write_place(Buf *out, Screen *screen) {
    RowText text = {0};
    Row *row = screen->cursor;
    styled(out, STYLE_PLAIN, STR(""));
    if (screen->view == &results_view) {
        styled(out, STYLE_PLAIN, buf_str(&screen->results_title));
    } else if (screen->view->title) {
        styled(out, STYLE_PLAIN, str_of(screen->view->title));
    } else if (row && whole_scope(row).len) {
        styled(out, STYLE_PLAIN, whole_scope(row));
    } else if (row && row->kind != ROW_PORT) {
        row_text(&screen->tree, row, &text);
        strip_markup(out, buf_str(&text.name));
    }
    row_text_free(&text);
}

/* The rows around the cursor, as far out as fits. Name scopes are in its own name already. */
static void write_rows_around(Buf *out, Screen *screen, Row *row, int room) {
    while (row && whole_scope(row).len)
        row = row->parent;
    if (!row || row == screen->tree.root)
        return;
    RowText text = {0};
    row_relative_text(&screen->tree, row, &text);
    buf_puts(&text.name, " › ");
    if (columns_of(&text.name) <= room) {
        write_rows_around(out, screen, row->parent, room - columns_of(&text.name));
        strip_markup(out, buf_str(&text.name));
    }
    row_text_free(&text);
}

/* Room goes to the cursor's name, the figures and the path, in that order. */
static void write_middle(Buf *line, Buf *figures, Screen *screen, int room) {
    Buf place = {0};
    write_place(&place, screen);
    styled(line, STYLE_PLAIN, str_of(columns_of(&place) ? "  " : ""));
    room -= columns_of(&place) ? GAP : 0;
    if (is_current(&screen->header, session_module(screen->session)))
        write_figures(figures, &screen->header, room - columns_of(&place));
    room -= columns_of(figures);
    if (!screen->view->title && columns_of(&place))
        write_rows_around(line, screen, screen->cursor->parent, room - columns_of(&place));
    shorten_name(line, buf_str(&place), &(Rivals){0}, room);
    buf_free(&place);
}

/* Room goes first to the problems and the model. A run's open calls take all the rest. */
void header_draw(Screen *screen, int width) {
    Buf line = {0}, figures = {0}, counts = {0};
    const Run *run = session_run(screen->session);
    bool shows_calls =
        run && run_open_call(run) && (!screen->view->title || screen->view == &graph_view);
    write_counts(&counts, screen);
    int room = width - columns_of(&counts) - 1;
    write_model(&line, screen,
                shows_calls ? room / 3 : MAX(room - GAP - NARROWEST_PATH, width / 3));
    room -= columns_of(&line);
    if (shows_calls) {
        styled(&line, STYLE_PLAIN, STR("  "));
        write_run_stack(&line, run, room - GAP);
    } else {
        write_middle(&line, &figures, screen, room);
    }
    buf_char(&line, MARKUP_RIGHT);
    buf_add(&line, buf_str(&figures));
    buf_add(&line, buf_str(&counts));
    draw_line(0, 0, width, buf_str(&line), IN_BAR);
    buf_free(&line);
    buf_free(&figures);
    buf_free(&counts);
}
