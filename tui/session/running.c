#include "tui/session/running.h"

#include "dialects/analysis/dependence.h"
#include "dialects/tf/entry.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"

Run *session_bare_run(const Session *s) {
    return s->running.version == session_module(s)->journal.version ? s->running.run : NULL;
}

Run *session_run(const Session *s) {
    Run *run = session_bare_run(s);
    if (run)
        run_keep_values(run);
    return run;
}

Str running_name(Session *s, NodeRef node) {
    Buf name = {0};
    if (node.value && (!node.op || !type_is_control(node.value->type)))
        value_label(&name, session_module(s), node.value);
    else if (node.op)
        op_label(&name, node.op);
    const Op *function = node.op ? op_function(node.op) : NULL;
    if (function && function != main_function(session_module(s)))
        buf_printf(&name, "@%.*s", STR_ARG(op_symbol(function)));
    Str kept = arena_str(&s->running.arena, buf_str(&name));
    buf_free(&name);
    return kept;
}

void running_outputs(Session *s, const Run *run, Outputs *outputs) {
    const Running *running = &s->running;
    for (size_t i = 0; i < running->targets.count; i++)
        vec_push(outputs, (Output){running->targets.items[i], running->target_words.items[i],
                                   run->targets.items[i]});
    ValueList results = {0};
    for (size_t i = 0; !running->targets.count && i < run->spec.target_count; i++)
        vec_push(&results, run->targets.items[i].value);
    if (!run->spec.target_count)
        function_targets(run->spec.function, &results);
    vec_each (result, &results) {
        Str name = running_name(s, node_of_value(*result));
        vec_push(outputs, (Output){name, name, node_of_value(*result)});
    }
    vec_free(&results);
}

static int64_t ask_user(void *session, const Op *op, const Value *cause, uint32_t ways) {
    Session *s = session;
    Buf question = {0};
    int64_t way = -1;
    for (uint32_t i = ways - 1; way < 0 && i > 0; i--) {
        question.len = 0;
        op_label(&question, op);
        buf_puts(&question, " depends on ");
        value_label(&question, session_module(s), cause);
        buf_printf(&question,
                   ways == 2 ? ", which is not known. Take it as true?"
                             : ", which is not known. Take branch %u?",
                   i);
        int answer = screen_ask(s->screen, buf_cstr(&question), "ync");
        if (answer == 'c')
            break;
        way = answer == 'y' ? (int64_t)i : i == 1 ? 0 : -1;
    }
    buf_free(&question);
    return way;
}

static Op *function_to_run(Session *s, const RunPlan *plan) {
    Op *main = main_function(session_module(s)), *here = op_function(s->cursor.op);
    if (plan->targets.count)
        return op_function(plan->targets.items[0].op);
    /* The cursor may have followed a call into a private function. */
    return here && op_body(here) && (!main || symbol_is_public(here)) ? here : main;
}

static void add_usual_targets(const Op *function, RunPlan *plan) {
    const Op *graph = function_graph(function);
    if (!graph || !op_body(graph) || !op_body(graph)->last || !graph_lacks_outputs(graph))
        return;
    each_op (node, op_body(graph))
        for (uint32_t i = 0; op_is_usual_output(node) && i < node->result_count; i++)
            if (!type_is_control(node->results[i].type))
                vec_push(&plan->targets, node_of_value(&node->results[i]));
}

bool run_plan_make(Session *s, const NameList *targets, const NamedFeeds *feeds, RunPlan *plan) {
    NodeRef node, outside = {main_function(session_module(s))};
    vec_each (name, targets) {
        if (!session_find_node_near(s, outside, *name, &node))
            return false;
        vec_push(&plan->targets, node);
    }
    Op *function = function_to_run(s, plan);
    if (!function || !op_body(function) || !op_body(function)->last)
        return fail(&s->error, "there is no function to run");
    if (!plan->targets.count)
        add_usual_targets(function, plan);
    vec_each (target, &plan->targets)
        if (op_function(target->op) != function || (target->op == function && !target->value))
            return fail(&s->error, "the nodes to run must be inside one function");
    /* A feed whose node has been pruned is not needed. */
    vec_each (feed, feeds)
        if (session_find_node_near(s, outside, feed->node, &node) && node.value)
            vec_push(&plan->feeds, (Feed){node.value, feed->tensor});
    s->error.len = 0;
    plan->spec = (RunSpec){function,
                           plan->targets.items,
                           plan->targets.count,
                           plan->feeds.items,
                           plan->feeds.count,
                           s->running.seed,
                           s->running.most_firings,
                           s->screen ? ask_user : NULL,
                           s,
                           &interrupted};
    const Op *graph = function_graph(function);
    const Op *fetch = graph && op_body(graph) ? op_body(graph)->last : NULL;
    return plan->targets.count || !graph || (fetch && fetch->operand_count) ||
           fail(&s->error, "the graph has no outputs, so name the nodes to run");
}

void run_plan_free(RunPlan *plan) {
    vec_free(&plan->targets);
    vec_free(&plan->feeds);
}

static void on_firing(void *session, const Task *task) {
    nan_watch_note(((Session *)session)->running.watch, task);
}

void running_watch(Session *s, NanWatch *watch) {
    static const Observer observer = {on_firing};
    Running *running = &s->running;
    running->watch = watch;
    running->run->spec.observer = watch ? &observer : NULL;
    if (watch && !running->has_watched_feeds)
        nan_watch_note_feeds(watch, running->run);
    running->has_watched_feeds |= watch != NULL;
}

void running_stop(Session *s) {
    s->running.has_watched_feeds = false;
    run_free(s->running.run);
    s->running.run = NULL;
    if (s->screen)
        s->screen->described = NULL;
}

bool running_restart(Session *s) {
    running_stop(s);
    RunPlan plan = {0};
    if (run_plan_make(s, &s->running.targets, &s->running.feeds, &plan)) {
        plan.spec.takes_savepoints = true;
        s->running.run = run_create(&plan.spec);
    }
    s->running.version = session_module(s)->journal.version;
    run_plan_free(&plan);
    return s->running.run != NULL;
}

void running_free(Running *running) {
    run_free(running->run);
    feeds_free(&running->feeds);
    vec_free(&running->targets);
    vec_free(&running->target_words);
    vec_free(&running->breakpoints);
    arena_free(&running->arena);
    *running = (Running){0};
}
