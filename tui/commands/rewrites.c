/* Passes, single rewrites, and the way back. */
#include "ir/tryout.h"
#include "rewrite/guard.h"
#include "rewrite/passes/passes.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"
#include "tui/session/node_changes.h"

static const Pass *find_pass(Session *s, Str name) {
    const Pass *pass = pass_named(name);
    if (pass && pass->needs_target && !session_target(s)) {
        fail(&s->error, "%s needs a target; choose one first, as with `verify tflite`",
             pass->command);
        return NULL;
    }
    if (pass)
        return pass;
    fail(&s->error, "there is no pass called %.*s; there are", STR_ARG(name));
    for (const Pass *const *known = all_passes; *known; known++)
        fail(&s->error, "%s %s", known == all_passes ? "" : ",", (*known)->command);
    return NULL;
}

void write_match(Buf *out, size_t number, Match match) {
    styledf(out, STYLE_FAINT, "%3zu  ", number);
    styledf(out, STYLE_STRONG, "%-26s ", match.pattern->name);
    styled_op(out, STYLE_PLAIN, match.op);
    const Op *function = op_function(match.op);
    if (function && function != match.op) {
        styled(out, STYLE_FAINT, STR(" in "));
        styled_op(out, STYLE_FAINT, function);
    }
    if (op_position(match.op).line)
        styledf(out, STYLE_FAINT, ", line %u", op_position(match.op).line);
}

void write_preview(Listing *out, Session *s, Match match) {
    listing_add(out, STYLE_PLAIN, "%s", match.pattern->why_safe);
    Tryout tryout = tryout_begin(session_module(s));
    pass_apply_match(session_rewriter(s, s->pass), match);
    list_changes(out, s, tryout.mark);
    tryout_take_back(session_module(s), tryout);
}

static bool none_applies(Session *s) {
    session_remark(s, "No rewrite of %s applies.", s->pass->command);
    return true;
}

bool cmd_rewrites(Session *s, Args args) {
    const Pass *pass = args.count ? find_pass(s, args.words[0]) : s->pass;
    if (!pass)
        return false;
    s->pass = pass;
    MatchList matches = {0};
    Pace pace = until_interrupted();
    Rewriter rewriter = session_rewriter(s, pass);
    rewriter.pace = &pace;
    pass_find_matches(rewriter, &matches);
    if (pace.is_stopped) {
        vec_free(&matches);
        return session_fail_interrupted(s);
    }
    for (size_t i = 0; !s->screen && i < matches.count; i++) {
        write_match(&s->results.draft, i + 1, matches.items[i]);
        listing_end_line(&s->results);
    }
    if (!matches.count)
        none_applies(s);
    else if (s->screen)
        screen_show(s->screen, &rewrites_view);
    vec_free(&matches);
    return true;
}

static bool numbered_match(Session *s, Args args, Match *match) {
    size_t number = 0;
    if (!count_argument(s, args, &number))
        return false;
    MatchList matches = {0};
    pass_find_matches(session_rewriter(s, s->pass), &matches);
    bool exists = number <= matches.count;
    if (exists)
        *match = matches.items[number - 1];
    else
        fail(&s->error, "%s has %zu rewrite%s to apply", s->pass->command, matches.count,
             plural(matches.count));
    vec_free(&matches);
    return exists;
}

bool cmd_preview(Session *s, Args args) {
    Match match;
    if (!numbered_match(s, args, &match))
        return false;
    listing_add(&s->results, STYLE_STRONG, "%s", match.pattern->name)->node = node_of_op(match.op);
    write_preview(&s->results, s, match);
    return true;
}

/* The cursor goes to the first thing that the changes since `mark` have left in the module. */
static void follow_changes(Session *s, size_t mark) {
    const Journal *journal = &session_module(s)->journal;
    for (size_t i = mark; s->screen && i < journal->changes.count; i++) {
        if (op_is_live(journal->changes.items[i].op)) {
            s->cursor = node_of_op(op_outer(journal->changes.items[i].op));
            return;
        }
    }
}

void tell_inexact(Session *s, const Pattern *told) {
    vec_each (pattern, &s->inexact)
        if (*pattern != told)
            session_remark(s, "\"%s\" is not exact. %s", (*pattern)->name, (*pattern)->why_safe);
    s->remark_matters |= s->inexact.count > 0;
    s->changes_behaviour |= s->inexact.count > 0;
}

static void report_applied(Session *s, size_t count, Match last, size_t mark) {
    if (count == 1) {
        session_remark(s, "Applied \"%s\". %s", last.pattern->name, last.pattern->why_safe);
        follow_changes(s, mark);
    } else {
        session_remark(s, "Applied %zu rewrites.", count);
    }
    tell_inexact(s, count == 1 ? last.pattern : NULL);
}

void replay_verify(Session *s, const char *check) {
    buf_printf(&s->replay_prefix, "%s; ", command_line(&s->results.arena, "verify", str_of(check)));
}

/* A script must choose the target before it takes a step towards it. */
static void replay_target(Session *s, const Pass *pass) {
    if (pass->needs_target)
        replay_verify(s, session_target(s)->name);
}

/* Takes a trailing PASS off the words, and makes a script name the pass in any case. */
static bool choose_pass(Session *s, Args *args) {
    uint32_t number = 0;
    const Str *last = args->count ? &args->words[args->count - 1] : NULL;
    if (!last || str_to_count(*last, &number) || str_is(*last, "all")) {
        if (s->pass != &canonicalize_pass)
            buf_printf(&s->replay, " %s", s->pass->command);
        return args->count < 2 ||
               fail(&s->error, "usage: %s %s", args->command->name, args->command->usage);
    }
    const Pass *pass = find_pass(s, *last);
    s->pass = pass ? pass : s->pass;
    args->count--;
    return pass;
}

bool cmd_apply(Session *s, Args args) {
    Match match;
    if (!choose_pass(s, &args) || !numbered_match(s, args, &match))
        return false;
    size_t mark = journal_mark(&session_module(s)->journal);
    replay_target(s, s->pass);
    pass_apply_match(session_rewriter(s, s->pass), match);
    if (!guard_check_changes(session_module(s), mark, &s->error))
        return false;
    report_applied(s, 1, match, mark);
    return true;
}

/* Returns whether the pass has left an error behind. */
static bool show_obstacles(Session *s, Rewriter rewriter) {
    Diagnostics obstacles = {0};
    pass_explain(rewriter, &obstacles);
    if (obstacles.list.count && s->screen) {
        s->explaining = rewriter.pass;
        s->explained_op = rewriter.only;
        s->explained_version = rewriter.module->journal.version;
        s->problems_version = 0;
        s->cursor = node_of_op(op_outer(obstacles.list.items[0]->op));
        session_remark(s, "%s.", obstacles.list.items[0]->message);
    } else {
        write_problems(s, &obstacles, NULL);
    }
    bool any_error = obstacles.errors > 0;
    diagnostics_free(&obstacles);
    return any_error;
}

static bool run_pass(Session *s, Rewriter rewriter, size_t limit) {
    Match last = {0};
    size_t mark = journal_mark(&rewriter.module->journal);
    size_t count = pass_run(rewriter, limit, &last);
    if (!interrupted && !guard_check_changes(rewriter.module, mark, &s->error))
        return false;
    if (count)
        report_applied(s, count, last, mark);
    if (rewriter.hazards && rewriter.hazards->list.count) {
        s->changes_behaviour = true;
        write_problems(s, rewriter.hazards, NULL);
    }
    if (count < limit && !interrupted && show_obstacles(s, rewriter) && !count && !s->screen)
        return fail(&s->error, "%s could change nothing", rewriter.pass->command);
    if (!s->remark.len)
        session_remark(s, "No rewrite of %s applies.", rewriter.pass->command);
    return true;
}

bool cmd_step(Session *s, Args args) {
    size_t limit = 0;
    if (!choose_pass(s, &args) || !count_argument(s, args, &limit))
        return false;
    replay_target(s, s->pass);
    return run_pass(s, session_rewriter(s, s->pass), limit);
}

bool cmd_pass(Session *s, Args args) {
    Rewriter rewriter = session_rewriter(s, find_pass(s, args.words[0]));
    if (!rewriter.pass)
        return false;
    replay_target(s, rewriter.pass);
    /* Under TensorFlow's name a pass does what TensorFlow's does, and warns where that is unsafe.
     */
    Diagnostics hazards = {0};
    if (!str_is(args.words[0], rewriter.pass->command))
        rewriter.hazards = &hazards;
    bool ok = run_pass(s, rewriter, SIZE_MAX);
    diagnostics_free(&hazards);
    return ok;
}

bool cure_refusals(Session *s, Op *only) {
    Rewriter rewriter = session_rewriter(s, &cure_pass);
    Match last = {0};
    size_t mark = journal_mark(&rewriter.module->journal);
    rewriter.only = only;
    size_t count = pass_run(rewriter, SIZE_MAX, &last);
    if (count)
        report_applied(s, count, last, mark);
    return guard_check_changes(rewriter.module, mark, &s->error);
}

bool cmd_own_pass(Session *s, Args args) {
    Rewriter rewriter = session_rewriter(s, args.command->pass);
    NodeRef only = {0};
    if (args.count && !session_find_node(s, args.words[0], &only))
        return false;
    rewriter.only = only.op;
    return run_pass(s, rewriter, SIZE_MAX);
}

static bool travel(Session *s, Args args, const char *(*move)(Journal *), const char *done) {
    size_t limit = 0, count = 0;
    if (!count_argument(s, args, &limit))
        return false;
    const char *last = NULL;
    for (const char *label = NULL; count < limit && (label = move(&session_module(s)->journal));
         count++)
        last = label;
    if (count == 1)
        session_remark(s, "%s \"%s\".", done, last);
    else if (count)
        session_remark(s, "%s %zu commands.", done, count);
    else
        session_remark(s, "There is nothing to %s.", args.command->name);
    return true;
}

bool cmd_undo(Session *s, Args args) {
    return travel(s, args, journal_undo, "Undid");
}

bool cmd_redo(Session *s, Args args) {
    return travel(s, args, journal_redo, "Redid");
}

bool cmd_changes(Session *s, Args args) {
    Module *module = session_module(s);
    if (!module->journal.revisions.count) {
        session_remark(s, "Nothing has been changed.");
        return true;
    }
    listing_add(&s->results, STYLE_STRONG, "%s", vec_last(&module->journal.revisions).label);
    list_changes(&s->results, s, journal_last_revision(&module->journal));
    return true;
}
