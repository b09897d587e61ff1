/* Queries, and the arrangement of the tree. */
#include "ir/symbols.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/session/targets.h"

enum { MOST_ON_SCREEN = 10000 };

bool parse_query(Session *s, Args args, Query *query) {
    for (size_t i = 0; i < args.count; i++)
        if (!query_add(query, args.words[i], &s->error))
            return false;
    return true;
}

bool find_matches(Session *s, Args args, NodeRefs *matches) {
    Query query = {0};
    Pace pace = until_interrupted();
    bool ok = parse_query(s, args, &query);
    query.pace = &pace;
    if (ok && (!query.needs_shapes || session_infer(s, &pace)) &&
        (!query.needs_flow || session_analyse(s, &pace)) &&
        (!query.needs_problems || session_check(s, &pace)))
        query_run(&query, session_module(s), query.needs_flow ? &s->flow : NULL, &s->inference,
                  query.needs_problems ? &s->problems : NULL, matches);
    query_free(&query);
    return ok && (!pace.is_stopped || session_fail_interrupted(s));
}

static bool require_matches(Session *s, Args args, NodeRefs *matches) {
    return find_matches(s, args, matches) &&
           (matches->count || fail(&s->error, "no node matches; `help find` lists the terms"));
}

/* A key cannot carry terms, so it opens the prompt with the command begun. */
static bool ask_for_terms(Session *s, Args args) {
    Screen *screen = s->screen;
    if (!screen)
        return fail(&s->error, "%s needs a term, such as op=Const", args.command->name);
    screen->message.len = 0;
    styled(&screen->message, STYLE_FAINT,
           STR("TEXT  op=Conv*  name=/regex/  dialect=  type=  rank=  dim=  device=  frame=  "
               "function=  "
               "ATTRIBUTE=  is=dynamic|unranked|unused|error  !TERM"));
    Buf line = {0};
    buf_printf(&line, "%s ", args.command->name);
    if (prompt_read(screen, PROMPT_COMMAND, NULL, NULL, &line) &&
        !str_is(str_trim(buf_str(&line)), args.command->name))
        buf_add(&screen->queued, buf_str(&line));
    screen->message.len = 0;
    buf_free(&line);
    return true;
}

bool cmd_find(Session *s, Args args) {
    if (!args.count)
        return ask_for_terms(s, args);
    NodeRefs matches = {0};
    bool ok = (s->screen ? require_matches : find_matches)(s, args, &matches);
    size_t listed = s->screen ? MIN(matches.count, MOST_ON_SCREEN) : matches.count;
    const Op *main = main_function(session_module(s));
    for (size_t i = 0; i < listed; i++) {
        NodeRef node = matches.items[i];
        const Op *function = op_function(node.op);
        write_arc(&s->results.draft, session_shapes(s), (Arc){node, ARC_DATA});
        if (function && function != main && (function != node.op || node_is_argument(node)))
            styledf(&s->results.draft, STYLE_FAINT, "  in @%.*s", STR_ARG(op_symbol(function)));
        listing_end_line(&s->results)->node = node;
    }
    if (ok)
        session_remark(s, "%zu match%s.", matches.count, matches.count == 1 ? "" : "es");
    if (listed < matches.count)
        session_remark(s, "These are the first %zu; `filter` shows all.", listed);
    vec_free(&matches);
    return ok;
}

bool cmd_select(Session *s, Args args) {
    NodeRefs matches = {0};
    size_t count = 0;
    bool ok = require_matches(s, args, &matches);
    if (ok)
        s->marked.count = 0;
    vec_each (node, &matches) {
        if (node_is_argument(*node))
            continue;
        session_set_marked(s, node->op, true);
        count++;
    }
    if (ok)
        session_remark(s, "Marked %zu node%s.", count, plural(count));
    vec_free(&matches);
    return ok;
}

/* A lesson's commands may have changed the stage, whose rows are then yet to be made. */
static bool has_rows(const Session *s) {
    return s->screen && s->screen->tree.module == session_module(s);
}

/* Takes over `wanted`, which may share the present filter. If it is stopped, nothing changes. */
static bool rearrange(Session *s, Arrangement wanted) {
    Arrangement *arrangement = &s->exploring.arrangement;
    Pace pace = until_interrupted();
    SWAP(*arrangement, wanted);
    bool ok = !interrupted && (!has_rows(s) || screen_make_rows(s->screen, &pace));
    if (!ok)
        SWAP(*arrangement, wanted);
    else if (s->screen)
        screen_close_view(s->screen);
    if (wanted.shown.slots != arrangement->shown.slots)
        table_free(&wanted.shown);
    if (wanted.filter.data != arrangement->filter.data)
        buf_free(&wanted.filter);
    return ok || session_fail_interrupted(s);
}

/* The present choices, with no filter, and without the nodes that a jump brought out of hiding. */
static Arrangement unfiltered(const Session *s) {
    Arrangement arrangement = s->exploring.arrangement;
    arrangement.filter = (Buf){0};
    arrangement.shown = (Table){0};
    return arrangement;
}

static void reset_folds(Session *s) {
    if (s->screen)
        tree_set_folding(&s->screen->tree, FOLD_DEFAULT);
    if (has_rows(s))
        screen_set_cursor(s->screen, s->screen->cursor);
}

static bool filter_by(Session *s, Args args, const NodeRefs *matches) {
    Arrangement wanted = unfiltered(s);
    Pace pace = until_interrupted();
    for (size_t i = 0; i < args.count; i++)
        buf_printf(&wanted.filter, "%s%s", i ? " " : "", args.words[i].ptr);
    wanted.match_count = matches->count;
    wanted.first_new_id = session_module(s)->op_count;
    for (size_t i = 0; i < matches->count && pace_step(&pace); i++)
        arrangement_show(&wanted, matches->items[i]);
    NodeRef cursor = s->cursor;
    if (s->screen && matches->count)
        s->cursor = matches->items[0];
    if (!rearrange(s, wanted)) {
        s->cursor = cursor;
        return false;
    }
    if (matches->count)
        reset_folds(s);
    return true;
}

bool cmd_filter(Session *s, Args args) {
    if (!args.count && !s->exploring.arrangement.filter.len && s->screen)
        return ask_for_terms(s, args);
    NodeRefs matches = {0};
    bool ok = (!args.count || require_matches(s, args, &matches)) && filter_by(s, args, &matches);
    vec_free(&matches);
    return ok;
}

bool cmd_group(Session *s, Args args) {
    Arrangement wanted = s->exploring.arrangement;
    size_t grouping = args.count ? 0 : (wanted.grouping + 1) % GROUPING_COUNT;
    while (args.count && !str_is(args.words[0], grouping_names[grouping]))
        if (++grouping == GROUPING_COUNT)
            return fail(&s->error, "usage: group %s", args.command->usage);
    wanted.grouping = (Grouping)grouping;
    wanted.is_chosen = true;
    wanted.document = &s->document;
    if (!rearrange(s, wanted))
        return false;
    reset_folds(s);
    return true;
}

bool cmd_trivia(Session *s, Args args) {
    if (args.count && !str_is(args.words[0], "hide") && !str_is(args.words[0], "show"))
        return fail(&s->error, "usage: trivia %s", args.command->usage);
    const Arrangement *present = &s->exploring.arrangement;
    Arrangement wanted = present->filter.len ? *present : unfiltered(s);
    wanted.hides_trivia = args.count ? str_is(args.words[0], "hide") : !wanted.hides_trivia;
    return rearrange(s, wanted);
}
