/* Commands that look at the module. */
#include "rewrite/edits/fixes.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/tree/detail.h"
#include "tui/tree/tree.h"

static bool choose_checks(Session *s, Args args) {
    const Check *check = args.count ? check_named(args.words[0]) : DEFAULT_CHECKS;
    if (args.count && !check)
        return session_choose_target(s, args.words[0]);
    if (check != s->check)
        s->problems_version = 0;
    s->check = check;
    return true;
}

void write_problems(const Session *s, const Diagnostics *problems, const char *check) {
    if (s->is_quiet)
        return;
    Buf out = {.sink = stderr};
    fflush(stdout);
    vec_each (problem, &problems->list)
        if (!check || strcmp((*problem)->check, check) == 0)
            (s->json ? diagnostic_write_json : diagnostic_write)(&out, *problem, session_file(s),
                                                                 fix_title(*problem));
    buf_flush(&out);
    buf_free(&out);
}

void list_refused_kinds(Session *s) {
    KindCounts counts = {0};
    if (s->check->target)
        count_refused(&counts, &s->problems);
    else
        s->check->count_kinds(&counts, session_module(s));
    vec_each (item, &counts.list)
        listing_add(&s->results, STYLE_PLAIN, "%s (count: %zu)", item->kind->name.ptr, item->count)
            ->command = command_line(&s->results.arena, "instances", item->kind->name);
    kind_counts_free(&counts);
}

/* On the screen the list of problems says more, so the kinds go in one line below it. */
static void remark_on_refused_kinds(Session *s) {
    KindCounts counts = {0};
    Buf line = {0};
    count_refused(&counts, &s->problems);
    vec_each (item, &counts.list)
        buf_printf(&line, "%s %zu %s", line.len ? "," : "Refused:", item->count,
                   item->kind->short_name.ptr);
    if (line.len)
        session_remark(s, "%s.", buf_cstr(&line));
    buf_free(&line);
    kind_counts_free(&counts);
}

bool cmd_verify(Session *s, Args args) {
    if (!choose_checks(s, args))
        return false;
    Pace pace = until_interrupted();
    if (!session_check(s, &pace))
        return session_fail_interrupted(s);
    const Diagnostics *problems = &s->problems;
    s->found_errors |= problems->errors > 0;
    if (s->screen && s->check && s->check->target)
        remark_on_refused_kinds(s);
    else if (s->check && (s->check->count_kinds || s->check->target))
        list_refused_kinds(s);
    if (!s->screen)
        write_problems(s, problems, NULL);
    return !s->screen || s->results.lines.count || cmd_problems(s, args);
}

size_t mark_what_log_names(Session *s, const char *model_path, Str text) {
    error_log_free(&s->log);
    Pace pace = until_interrupted();
    s->log.pace = &pace;
    error_log_read(&s->log, session_module(s), model_path, text);
    s->log.pace = NULL;
    if (pace_is_stopped(&pace))
        error_log_free(&s->log);
    s->problems_version = 0;
    return go_to_findings(s);
}

size_t go_to_findings(Session *s) {
    if (!s->log.findings.count)
        return 0;
    s->cursor = node_of_op(s->log.findings.items[0].op);
    if (s->screen)
        screen_jump(s->screen, s->cursor);
    else
        write_problems(s, session_problems(s), "log");
    return s->log.findings.count;
}

/* On the screen a remark covers the problem at the cursor, so it gives the reason itself. */
static void remark_on_findings(Session *s) {
    const Finding *first = &s->log.findings.items[0];
    size_t count = s->log.findings.count;
    session_remark(s, "The log names %s%zu node%s.", first->is_by_kind ? "the kind of " : "", count,
                   plural(count));
    if (s->screen)
        session_remark(s, "Of this one it says: %s", first->message);
}

bool cmd_errors(Session *s, Args args) {
    Buf text = {0}, path = {0}, cause = {0};
    bool ok = read_log(path_argument(&path, args.words[0]), &text, &cause) ||
              fail(&s->error, "cannot read %s: %s", path.data, buf_cstr(&cause));
    size_t count = mark_what_log_names(s, session_file(s), buf_str(&text));
    if (!count && interrupted)
        ok = ok && session_fail_interrupted(s);
    else if (count)
        remark_on_findings(s);
    else
        session_remark(s, "The log names no node of this module. `verify` may find the cause, "
                          "or `verify tflite` or `verify xla`.");
    s->remark_matters |= !count;
    buf_free(&text);
    buf_free(&path);
    buf_free(&cause);
    return ok;
}

bool cmd_why(Session *s, Args args) {
    NodeRef node;
    if (!session_find_node(s, args.count ? args.words[0] : STR("."), &node))
        return false;
    if (!list_why_called(s, node))
        describe_when(&(Detail){&s->results, s, session_flow(s)}, node);
    if (session_run(s))
        list_causes(&s->results, session_run(s), node);
    return true;
}

bool cmd_goto(Session *s, Args args) {
    NodeRef node;
    if (!session_find_node(s, args.words[0], &node))
        return false;
    if (s->screen)
        screen_jump(s->screen, node);
    s->cursor = node;
    return true;
}

bool cmd_show(Session *s, Args args) {
    NodeRef node;
    if (!session_find_node(s, args.count ? args.words[0] : STR("."), &node))
        return false;
    session_shapes(s);
    describe_node(
        &(Detail){&s->results, s, session_flow(s), .most_edges = SIZE_MAX, .shows_all = true},
        node);
    return true;
}

bool cmd_tree(Session *s, Args args) {
    enum { NAME_WIDTH = 44, DEEPEST = 40 };
    Tree tree = {.arrangement = &s->exploring.arrangement, .inference = session_shapes(s)};
    tree_update(&tree, session_module(s), session_flow(s));
    Buf *line = &s->results.draft;
    RowText text = {0};
    for (Row *row = tree_first(&tree); row && !interrupted;
         row = tree_next(&tree, row, REACH_ALL)) {
        row_text(&tree, row, &text);
        size_t indent = 2 * MIN(row_depth(row), DEEPEST),
               used = indent + text_width(buf_str(&text.name));
        buf_spaces(line, indent);
        buf_add(line, buf_str(&text.name));
        const Buf *columns[] = {&text.what, &text.type, &text.controls};
        for (size_t i = 0; i < COUNT_OF(columns); i++, used = NAME_WIDTH) {
            if (!text_width(buf_str(columns[i])))
                continue;
            buf_spaces(line, 2 + NAME_WIDTH - MIN(used, NAME_WIDTH));
            buf_add(line, buf_str(columns[i]));
        }
        listing_end_line(&s->results)->node = row_node(row);
    }
    row_text_free(&text);
    tree_free(&tree);
    return !interrupted || session_fail_interrupted(s);
}
