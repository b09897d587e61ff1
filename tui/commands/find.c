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
    bool ok = parse_query(s, args, &query) &&
              (!query.needs_shapes || session_infer(s, &pace) || session_fail_interrupted(s));
    if (ok)
        query_run(&query, session_module(s), query.needs_flow ? session_flow(s) : NULL,
                  &s->inference, query.needs_problems ? session_problems(s) : NULL, matches);
    query_free(&query);
    return ok;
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

static void rearrange(Session *s) {
    if (!s->screen)
        return;
    screen_close_view(s->screen);
    tree_invalidate(&s->screen->tree);
}

bool cmd_filter(Session *s, Args args) {
    Arrangement *arrangement = &s->exploring.arrangement;
    if (!args.count && !arrangement->filter.len && s->screen)
        return ask_for_terms(s, args);
    NodeRefs matches = {0};
    if (args.count && !require_matches(s, args, &matches))
        return false;
    arrangement_drop_filter(arrangement);
    for (size_t i = 0; i < args.count; i++)
        buf_printf(&arrangement->filter, "%s%s", i ? " " : "", args.words[i].ptr);
    arrangement->match_count = matches.count;
    arrangement->first_new_id = session_module(s)->op_count;
    vec_each (node, &matches)
        arrangement_show(arrangement, *node);
    if (s->screen && matches.count) {
        s->cursor = matches.items[0];
        tree_set_folding(&s->screen->tree, FOLD_DEFAULT);
    }
    rearrange(s);
    vec_free(&matches);
    return true;
}

bool cmd_group(Session *s, Args args) {
    Arrangement *arrangement = &s->exploring.arrangement;
    size_t grouping = args.count ? 0 : (arrangement->grouping + 1) % GROUPING_COUNT;
    while (args.count && !str_is(args.words[0], grouping_names[grouping]))
        if (++grouping == GROUPING_COUNT)
            return fail(&s->error, "usage: group %s", args.command->usage);
    arrangement->grouping = (Grouping)grouping;
    arrangement->is_chosen = true;
    arrangement->document = &s->document;
    if (s->screen)
        tree_set_folding(&s->screen->tree, FOLD_DEFAULT);
    rearrange(s);
    return true;
}

bool cmd_trivia(Session *s, Args args) {
    Arrangement *arrangement = &s->exploring.arrangement;
    if (args.count && !str_is(args.words[0], "hide") && !str_is(args.words[0], "show"))
        return fail(&s->error, "usage: trivia %s", args.command->usage);
    arrangement->hides_trivia =
        args.count ? str_is(args.words[0], "hide") : !arrangement->hides_trivia;
    /* This also forgets the nodes that a jump brought out of hiding. */
    if (!arrangement->filter.len)
        arrangement_drop_filter(arrangement);
    rearrange(s);
    return true;
}
