/* An open call stays the first ready task of its block until its own blocks have ended. Savepoints
 * hold no open calls, so going back inside one runs it again from its start. */
#include "dialects/runtime/stepping.h"

#include "dialects/runtime/engine.h"
#include "dialects/tf/calls.h"

Activation *current_activation(const Run *run) {
    for (size_t i = run->calls.count; i--;)
        if (run->calls.items[i]->activation)
            return run->calls.items[i]->activation;
    return run->top;
}

static Call *shown_call(const Run *run) {
    for (size_t i = run->calls.count; i--;)
        if (!run->calls.items[i]->is_hidden)
            return run->calls.items[i];
    return NULL;
}

size_t run_call_depth(const Run *run) {
    size_t depth = 0;
    vec_each (call, &run->calls)
        depth += !(*call)->is_hidden;
    return depth;
}

size_t run_loop_depth(const Run *run) {
    size_t depth = 0, loop_depth = 0;
    vec_each (call, &run->calls) {
        depth += !(*call)->is_hidden;
        loop_depth = (*call)->task->node->loop_name ? depth : loop_depth;
    }
    return loop_depth;
}

const Task *run_open_call(const Run *run) {
    const Call *call = shown_call(run);
    return call ? call->task : NULL;
}

const FiringList *run_history(const Run *run) {
    const Call *call = shown_call(run);
    return call ? &call->history : &run->history;
}

/* Opening and closing calls. */

static Task *next_task(const Run *run) {
    return (Task *)run_ready_task(run, 0);
}

bool op_runs_blocks(const Op *op) {
    const Op *inner = op_inner(op);
    return call_kind(inner) || executor_op(inner) == EXEC_ISLAND ||
           executor_op(inner) == EXEC_GRAPH;
}

bool run_can_step_in(const Run *run) {
    const Task *task = run_ready_count(run) ? next_task(run) : NULL;
    return task && !task->is_dead && op_runs_blocks(task->node->op) && task != run_open_call(run);
}

static void open_call(Run *run, bool is_hidden) {
    Call *call = mem_zeroed(1, sizeof(Call));
    *call = (Call){next_task(run), .is_hidden = is_hidden};
    if (begin_firing(run, call->task))
        call_begin(run, call);
    vec_push(&run->calls, call);
}

static void drop_call(Run *run) {
    Call *call = vec_pop(&run->calls);
    call_free(run, call);
    free(call);
}

void drop_calls(Run *run) {
    while (run->calls.count)
        drop_call(run);
    vec_free(&run->calls);
}

static void close_call(Run *run) {
    end_firing(run, current_activation(run));
    drop_call(run);
}

/* Passes what is no step: the end of a block, the start of the next, and a function's graph. */
static void reach_next_step(Run *run) {
    while (run->calls.count && !run_has_failed(run)) {
        Call *call = vec_last(&run->calls);
        if (!call->activation && call->is_hidden)
            close_call(run);
        else if (call->activation && !run_ready_count(run))
            call_go_on(run, call);
        else if (call->activation && next_task(run)->node->which == EXEC_GRAPH &&
                 run_can_step_in(run))
            open_call(run, true);
        else
            break;
    }
}

const Firing *fire_inside(Run *run) {
    Task *task = next_task(run);
    const Node *node = task->node;
    if (task == run_open_call(run))
        close_call(run);
    else if (begin_firing(run, task))
        end_firing(run, current_activation(run));
    if (run_has_failed(run))
        return NULL;
    Call *call = shown_call(run);
    if (!call) {
        run->moment++;
        return &vec_last(&run->history);
    }
    Firing *firing = next_in_history(&call->history);
    *firing = node->last;
    firing->moment = call->moment + 1;
    reach_next_step(run);
    /* A step that fails does not count, so that going back by one comes to before it. */
    if (run_has_failed(run))
        return NULL;
    call->moment++;
    return firing;
}

bool run_step_in(Run *run, const Op *only, const Firing **firing) {
    *firing = NULL;
    if (!run_schedule(run))
        return false;
    if (!run_can_step_in(run) || (only && next_task(run)->node->op != op_outer(only))) {
        *firing = run_fire_scheduled(run);
        return *firing != NULL;
    }
    size_t outer_count = run->calls.count;
    open_call(run, false);
    reach_next_step(run);
    while (run_has_failed(run) && run->calls.count > outer_count)
        drop_call(run);
    return !run_has_failed(run);
}

void run_step_out(Run *run, size_t depth) {
    while (run_call_depth(run) > depth && !run_is_interrupted(run))
        if (!run_fire(run))
            break;
}

/* Positions. */

RunPosition run_position(const Run *run) {
    RunPosition position = {0};
    vec_push(&position, run->moment);
    vec_each (call, &run->calls)
        if (!(*call)->is_hidden)
            vec_push(&position, (*call)->moment);
    return position;
}

void run_go_to(Run *run, const RunPosition *position) {
    run_seek(run, position->items[0]);
    for (size_t depth = 1; depth < position->count && !run_is_interrupted(run); depth++) {
        const Firing *firing = NULL;
        if (!run_step_in(run, NULL, &firing) || firing)
            return;
        for (uint64_t i = 0; i < position->items[depth]; i++)
            if (run_is_interrupted(run) || !run_fire(run) || run_call_depth(run) < depth)
                return;
    }
}

void run_forward(Run *run, uint64_t count) {
    for (; count && run->calls.count; count--)
        if (run_is_interrupted(run) || !run_fire(run))
            return;
    if (!run->calls.count)
        run_seek(run, run->moment + MIN(count, UINT64_MAX - run->moment));
}

void run_backward(Run *run, uint64_t count) {
    RunPosition position = run_position(run);
    count -= count && run_has_failed(run);
    while (position.count > 1 && count > vec_last(&position))
        count -= vec_pop(&position) + 1;
    vec_last(&position) -= MIN(count, vec_last(&position));
    run_go_to(run, &position);
    vec_free(&position);
}
