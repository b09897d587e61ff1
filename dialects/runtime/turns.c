/* Gives each ready task its turn: fires it, notes that, and sends its outputs. */
#include "dialects/runtime/tokens.h"

Firing *next_in_history(FiringList *history) {
    if (history->count == 2 * (size_t)FIRINGS_REMEMBERED) {
        history->count = FIRINGS_REMEMBERED;
        memcpy(history->items, history->items + FIRINGS_REMEMBERED,
               FIRINGS_REMEMBERED * sizeof(Firing));
    }
    vec_reserve(history, history->count + 1);
    return &history->items[history->count++];
}

static bool may_fire(Run *run, const Task *task) {
    if (run->firings >= run->spec.most_firings) {
        run->firings++;
        run_fail(run, task->node->op,
                 "is still going after %llu firings, the limit; is the loop endless?",
                 (unsigned long long)run->spec.most_firings);
    }
    return !run_has_failed(run);
}

/* Firing. These take the number of data inputs, so that their loops vanish where it is constant. */

/* A quick test for settle_inputs. Most values are known, and no variable's. */
static ALWAYS_INLINE bool has_plain_inputs(const Task *task, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (task->inputs[i] ? task->inputs[i]->about.resource != NULL : !task->has_way)
            return false;
    return true;
}

static ALWAYS_INLINE bool fire_with(Run *run, Task *task, uint32_t count, bool is_settled) {
    Node *node = task->node;
    if (!is_settled && !has_plain_inputs(task, count) && !settle_inputs(run, task))
        return false;
    if (!node->fire(run, task))
        return false;
    if (run->spec.observer) {
        run->spec.observer->fired(run->spec.user, task);
        run->next_check = 0;
    }
    node->live_count++;
    release_inputs(task, count);
    return true;
}

static ALWAYS_INLINE bool fire(Run *run, Task *task) {
    uint32_t count = task->node->data_count;
    return count == 2   ? fire_with(run, task, 2, false)
           : count == 1 ? fire_with(run, task, 1, false)
           : count == 0 ? fire_with(run, task, 0, false)
                        : fire_with(run, task, count, false);
}

/* After a firing. */

static ALWAYS_INLINE void write_firing(Firing *firing, const Run *run, const Task *task) {
    firing->node = task->node;
    firing->tag = task->iteration->tag;
    firing->moment = run->moment + 1;
    firing->way = task->way;
    firing->is_dead = task->is_dead;
}

static ALWAYS_INLINE void note_firing(Run *run, Activation *activation, Task *task) {
    Node *node = task->node;
    write_firing(&node->last, run, task);
    node->last_activation = activation->serial;
    node->ready_count--;
    if (!run->spec.releases_values && !run->depth)
        write_firing(next_in_history(&run->history), run, task);
    activation->next_ready++;
    task_recycle(task);
}

static ALWAYS_INLINE void leave_iteration(Activation *activation, Iteration *iteration) {
    if (!--iteration->ready_count)
        retire_iterations(activation, iteration->frame);
}

static void pass_dead(Run *run, Activation *activation, Task *task) {
    Node *node = task->node;
    Iteration *iteration = task->iteration;
    node->dead_count++;
    release_inputs(task, node->data_count);
    note_firing(run, activation, task);
    if (node->cross)
        node->cross(activation, iteration, node, run->dead);
    else
        each_edge (edge, node)
            deliver(activation, iteration, edge, run->dead);
    leave_iteration(activation, iteration);
}

static ALWAYS_INLINE void pass_outputs(Run *run, Activation *activation, Task *task) {
    Node *node = task->node;
    Iteration *iteration = task->iteration;
    note_firing(run, activation, task);
    if (node->cross)
        node->cross(activation, iteration, node, node->outputs[0]);
    else
        each_edge (edge, node)
            deliver(activation, iteration, edge, *edge->token);
    if (run->has_large_values && run->spec.releases_values)
        release_outputs(run, node);
    leave_iteration(activation, iteration);
}

/* Turns. */

static Task *next_ready(const Activation *activation) {
    return activation->ready.items[activation->next_ready];
}

static bool has_ready(const Activation *activation) {
    return activation->next_ready < activation->ready.count;
}

bool begin_firing(Run *run, Task *task) {
    if (!may_fire(run, task))
        return false;
    run->firings++;
    return task->is_dead || settle_inputs(run, task);
}

void end_firing(Run *run, Activation *activation) {
    Task *task = next_ready(activation);
    if (task->is_dead)
        pass_dead(run, activation, task);
    else if (fire_with(run, task, task->node->data_count, true))
        pass_outputs(run, activation, task);
}

/* Fires from one to that many tasks, without looking for a reason to stop between them. */
static bool fire_burst(Activation *activation, uint64_t most) {
    enum { LONGEST = 1024 };
    Run *run = activation->run;
    if (!may_fire(run, next_ready(activation)))
        return false;
    run->next_check = MIN(run->firings + MIN(most, (uint64_t)LONGEST), run->spec.most_firings);
    do {
        Task *task = next_ready(activation);
        run->firings++;
        if (task->is_dead)
            pass_dead(run, activation, task);
        else if (fire(run, task))
            pass_outputs(run, activation, task);
        else
            return false;
        run->moment += !run->depth;
    } while (run->firings < run->next_check && has_ready(activation));
    return true;
}

/* 0 if it is time to pause. */
static uint64_t firings_before_pause(const Run *run, uint64_t moment) {
    uint64_t effort = run->firings + run->work;
    if (run->moment >= moment || effort >= run->next_savepoint || run_is_interrupted(run))
        return 0;
    return MIN(moment - run->moment, run->next_savepoint - effort);
}

bool fire_until(Activation *activation, uint64_t moment) {
    uint64_t most = firings_before_pause(activation->run, moment);
    while (has_ready(activation)) {
        if (!fire_burst(activation, most))
            return false;
        most = firings_before_pause(activation->run, moment);
        if (!most)
            break;
    }
    return true;
}

void fire_to_end(Activation *activation) {
    Run *run = activation->run;
    while (has_ready(activation)) {
        if (run_is_interrupted(run))
            run_fail(run, next_ready(activation)->node->op, "was interrupted");
        if (!fire_burst(activation, UINT64_MAX))
            return;
    }
}
