/* Commands that start a run and move it forwards and backwards. */
#include "dialects/runtime/explain.h"
#include "dialects/runtime/stepping.h"
#include "tui/commands/handlers.h"
#include "tui/screen/progress.h"
#include "tui/screen/screen.h"

static bool set_targets(Session *s, Args args) {
    Running *running = &s->running;
    if (args.count) {
        running_stop(s);
        running->targets.count = running->target_words.count = 0;
    }
    for (size_t i = 0; i < args.count; i++) {
        NodeRef node;
        if (!session_find_node(s, args.words[i], &node))
            return false;
        Str name = running_name(s, node), word = args.words[i];
        vec_push(&running->targets, name);
        vec_push(&running->target_words,
                 str_is(word, ".") ? name : arena_str(&running->arena, word));
    }
    return true;
}

Run *require_run(Session *s) {
    return session_run(s) || running_restart(s) ? s->running.run : NULL;
}

/* On the screen the outputs are a remark, so that the tree stays in view. */
static void report_outputs(Session *s, Run *run) {
    Outputs outputs = {0};
    running_outputs(s, run, &outputs);
    if (!s->screen)
        listing_add_text(&s->results, buf_str(&run->store.printed), false);
    else
        session_remark(s, "%.*sFinished.", STR_ARG(buf_str(&run->store.printed)));
    Buf line = {0};
    vec_each (output, &outputs) {
        line.len = 0;
        write_run_output(&line, run, output->name, output->node,
                         s->screen ? ELEMENTS_AT_A_GLANCE : SIZE_MAX);
        if (s->screen)
            session_remark(s, " %s", buf_cstr(&line));
        else
            listing_add(&s->results, STYLE_PLAIN, "%s", buf_cstr(&line));
    }
    buf_free(&line);
    vec_free(&outputs);
}

/* To the last firing; in a call that has had none, to the first to come. */
static void follow_run(Session *s, const Run *run) {
    if (run_history(run)->count)
        s->cursor = node_ref(vec_last(run_history(run)).node);
    else if (run_open_call(run))
        s->cursor = node_ref(run_ready_task(run, 0)->node);
}

/* Tells what happened last, and puts the cursor there. */
static bool tell_progress(Session *s, Run *run, bool tells_firing) {
    progress_count(NULL, NULL);
    if (s->screen)
        s->screen->described = NULL;
    if (run_has_failed(run)) {
        s->cursor = s->screen ? node_of_op((Op *)run->failed) : s->cursor;
        return fail(&s->error, "%s", buf_cstr(&run->error));
    }
    if (interrupted && !s->screen)
        return fail(&s->error, "interrupted");
    if (interrupted)
        session_remark(s, "Stopped after %llu firings; x goes on.",
                       (unsigned long long)run->firings);
    if (tells_firing || run_ready_count(run)) {
        Buf sentence = {0};
        run_keep_values(run);
        explain_firing(&sentence, run);
        if (s->screen)
            session_remark(s, "%s", buf_cstr(&sentence));
        else
            listing_add(&s->results, STYLE_PLAIN, "%s", buf_cstr(&sentence));
        buf_free(&sentence);
        if (s->screen)
            follow_run(s, run);
    }
    if (!run_ready_count(run))
        report_outputs(s, run);
    return true;
}

/* The newest iteration that has fired in the frame of this firing. */
static Tag furthest_before(const Run *run, const Firing *firing) {
    Tag furthest = {0};
    for (const Firing *earlier = firing; earlier-- > run_history(run)->items;) {
        if (earlier->tag.entry != firing->tag.entry)
            continue;
        furthest = earlier->tag.iteration >= furthest.iteration ? earlier->tag : furthest;
        if (furthest.iteration >= firing->tag.iteration)
            break;
    }
    return furthest;
}

static bool begins_iteration(const Run *run, const Firing *firing) {
    const Task *call = run_open_call(run);
    if (!firing->tag.frame || (call && task_tag(call).entry == firing->tag.entry))
        return false;
    Tag before = furthest_before(run, firing);
    return !before.frame || before.iteration < firing->tag.iteration;
}

static bool is_breakpoint(const Running *running, const Run *run, const Firing *firing,
                          Table *ops) {
    return (running->breaks_on_dead && firing->is_dead) ||
           (ops->count && !firing->is_dead && set_slot(ops, firing->node->op)->item) ||
           (running->breaks_on_iteration && firing->tag.iteration == running->break_iteration &&
            begins_iteration(run, firing));
}

static bool tell_nan(Session *s, NanWatch *watch) {
    progress_count(NULL, NULL);
    if (s->screen) {
        s->screen->described = NULL;
        s->cursor = watch->node;
        session_remark(s, "%s.", buf_cstr(&watch->sentence));
    } else {
        listing_add(&s->results, STYLE_PLAIN, "%s.", buf_cstr(&watch->sentence));
    }
    buf_free(&watch->sentence);
    return true;
}

static bool has_breakpoints(const Running *running) {
    return running->breakpoints.count || running->breaks_on_dead || running->breaks_on_iteration ||
           running->breaks_on_nan;
}

static bool continue_run(Session *s, Run *run) {
    Running *running = &s->running;
    Table ops = {0};
    NodeRef node;
    vec_each (name, &running->breakpoints)
        if (session_find_node(s, *name, &node) && node.op && !node_is_argument(node))
            set_add(&ops, firing_op(node.op));
    s->error.len = 0;
    NanWatch watch = {0};
    running_watch(s, running->breaks_on_nan ? &watch : NULL);
    progress_count(&run->firings, "firings");
    if (!has_breakpoints(running))
        run_to_end(run);
    const Firing *firing = NULL;
    while (!interrupted && !watch.node.op && run_step_in(run, NULL, &firing))
        if (firing && is_breakpoint(running, run, firing, &ops))
            break;
    running_watch(s, NULL);
    table_free(&ops);
    return watch.node.op ? tell_nan(s, &watch) : tell_progress(s, run, false);
}

bool cmd_run(Session *s, Args args) {
    Running *running = &s->running;
    if (!set_targets(s, args) || !running_restart(s))
        return false;
    running->run->spec.releases_values = !s->screen && !has_breakpoints(running);
    return continue_run(s, running->run);
}

bool cmd_start(Session *s, Args args) {
    return set_targets(s, args) && running_restart(s) && tell_progress(s, s->running.run, true);
}

bool cmd_continue(Session *s, Args args) {
    return require_run(s) && continue_run(s, s->running.run);
}

static bool move_and_tell(Session *s, Run *run, void (*move)(Run *, uint64_t), uint64_t count) {
    progress_count(&run->firings, "firings");
    move(run, count);
    return tell_progress(s, run, true);
}

bool cmd_fire(Session *s, Args args) {
    size_t count = 1;
    Run *run = count_argument(s, args, &count) ? require_run(s) : NULL;
    return run && move_and_tell(s, run, run_forward, count);
}

bool cmd_unfire(Session *s, Args args) {
    size_t count = 1;
    Run *run = count_argument(s, args, &count) ? require_run(s) : NULL;
    return run && move_and_tell(s, run, run_backward, count);
}

/* A call whose blocks have ended has only itself left to fire. */
static size_t wave_size(const Run *run) {
    size_t count = run_ready_count(run);
    return count && run_ready_task(run, 0) == run_open_call(run) ? 1 : count;
}

bool cmd_wave(Session *s, Args args) {
    Run *run = require_run(s);
    return run && move_and_tell(s, run, run_forward, wave_size(run));
}

bool cmd_into(Session *s, Args args) {
    NodeRef call = {0};
    if (args.count && !session_find_node(s, args.words[0], &call))
        return false;
    if (args.count && (!call.op || !op_runs_blocks(call.op)))
        return fail(&s->error,
                    "%s is not a call, an If, a Case, a While or an island of several ops",
                    running_name(s, call).ptr);
    Run *run = require_run(s);
    if (!run)
        return false;
    /* The way to a call in another function may lead through any other call. */
    const Op *only = call.op && op_function(call.op) == run->spec.function ? call.op : NULL;
    progress_count(&run->firings, "firings");
    for (const Firing *firing = NULL; !interrupted && run_step_in(run, only, &firing);)
        if (!call.op || (!firing && run_open_call(run)->node->op == op_outer(call.op)))
            break;
    return tell_progress(s, run, true);
}

bool cmd_out(Session *s, Args args) {
    Run *run = session_run(s);
    if (!run || !run_open_call(run))
        return fail(&s->error, "no run is inside a call; into goes into one");
    progress_count(&run->firings, "firings");
    run_step_out(run, run_call_depth(run) - 1);
    return tell_progress(s, run, true);
}

bool cmd_iterate(Session *s, Args args) {
    Run *run = require_run(s);
    size_t loop_depth = run ? run_loop_depth(run) : 0;
    for (const Firing *firing = NULL; run && !interrupted && (firing = run_fire(run));)
        if (begins_iteration(run, firing) || run_call_depth(run) < loop_depth)
            break;
    return run && tell_progress(s, run, true);
}

/* Numbers with dots between them. */
static bool read_position(Str word, RunPosition *position) {
    for (size_t from = 0, to = 0; to <= word.len; to++) {
        uint32_t count = 0;
        if (to < word.len && word.ptr[to] != '.')
            continue;
        if (!str_to_count((Str){word.ptr + from, to - from}, &count))
            return false;
        vec_push(position, count);
        from = to + 1;
    }
    return true;
}

bool cmd_moment(Session *s, Args args) {
    RunPosition position = {0};
    bool ok =
        read_position(args.count ? args.words[0] : STR("0"), &position) ||
        fail(&s->error, "moment takes a number of firings, or one such as 3.12 inside a call");
    Run *run = ok ? require_run(s) : NULL;
    if (run) {
        progress_count(&run->firings, "firings");
        run_go_to(run, &position);
    }
    vec_free(&position);
    return run && tell_progress(s, run, true);
}

bool cmd_pick(Session *s, Args args) {
    NodeRef node;
    Run *run =
        session_find_node(s, args.count ? args.words[0] : STR("."), &node) ? require_run(s) : NULL;
    if (run && run_open_call(run))
        return fail(&s->error, "inside a call, ops fire in the order in which they become ready");
    for (size_t i = 0; run && i < run_ready_count(run); i++) {
        if (run_ready_task(run, i)->node == run_node(run, node)) {
            run_pick(run, i);
            run_fire(run);
            return tell_progress(s, run, true);
        }
    }
    return run && fail(&s->error, "%s is not ready to fire", running_name(s, node).ptr);
}

bool cmd_stop(Session *s, Args args) {
    running_stop(s);
    s->running.targets.count = s->running.target_words.count = 0;
    return true;
}
