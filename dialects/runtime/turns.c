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

/* A quick test for settle_inputs. Most values are known, and no variable's. */
static ALWAYS_INLINE bool has_plain_inputs(const Task *task) {
    if (task->has_way)
        return !task->inputs[task->way]->about.resource;
    for (Tensor *const *input = task->inputs, *const *end = input + task->node->data_count;
         input != end; input++)
        if (!*input || (*input)->about.resource)
            return false;
    return true;
}

static ALWAYS_INLINE bool begin(Run *run, Task *task) {
    if (++run->firings > run->spec.most_firings)
        return run_fail(run, task->node->op,
                        "is still going after %llu firings, the limit; is the loop endless?",
                        (unsigned long long)run->spec.most_firings);
    return !run_has_failed(run) &&
           (task->is_dead || has_plain_inputs(task) || settle_inputs(run, task));
}

static ALWAYS_INLINE void write_firing(Firing *firing, const Run *run, const Task *task) {
    firing->node = task->node;
    firing->tag = task->iteration->tag;
    firing->moment = run->moment + 1;
    firing->way = task->way;
    firing->is_dead = task->is_dead;
}

static void send_dead(Activation *activation, Iteration *iteration, Node *node) {
    Tensor *dead = activation->run->dead;
    if (node->cross)
        node->cross(activation, iteration, node, dead);
    else
        each_edge (edge, node)
            deliver(activation, iteration, edge, dead);
}

static ALWAYS_INLINE void send_outputs(Run *run, Activation *activation, Iteration *iteration,
                                       Node *node) {
    if (node->cross)
        node->cross(activation, iteration, node, node->outputs[0]);
    else
        each_edge (edge, node)
            deliver(activation, iteration, edge, node->outputs[edge->output]);
    if (run->has_large_values && run->spec.releases_values)
        release_outputs(run, node);
}

static ALWAYS_INLINE bool end(Run *run, Activation *activation, Task *task, bool keeps_history) {
    Node *node = task->node;
    Iteration *iteration = task->iteration;
    if (task->is_dead) {
        node->dead_count++;
        send_dead(activation, iteration, node);
    } else {
        if (!node->fire(run, task))
            return false;
        if (run->spec.observer)
            run->spec.observer->fired(run->spec.user, task);
        node->live_count++;
        send_outputs(run, activation, iteration, node);
    }
    write_firing(&node->last, run, task);
    node->last_activation = activation->serial;
    if (keeps_history)
        write_firing(next_in_history(&run->history), run, task);
    activation->next_ready++;
    node->ready_count--;
    task_free(task);
    if (!--iteration->ready_count)
        retire_iterations(activation, iteration->frame);
    return true;
}

static bool keeps_history(const Run *run) {
    return !run->depth && !run->spec.releases_values;
}

bool begin_firing(Run *run, Task *task) {
    return begin(run, task);
}

void end_firing(Run *run, Activation *activation) {
    end(run, activation, activation->ready.items[activation->next_ready], keeps_history(run));
}

static bool must_pause(const Run *run, uint64_t moment) {
    return run->moment >= moment || run->firings + run->work >= run->next_savepoint ||
           run_is_interrupted(run);
}

bool fire_until(Activation *activation, uint64_t moment) {
    Run *run = activation->run;
    bool has_history = keeps_history(run);
    while (activation->next_ready < activation->ready.count) {
        Task *task = activation->ready.items[activation->next_ready];
        if (!begin(run, task) || !end(run, activation, task, has_history))
            return false;
        run->moment++;
        if (must_pause(run, moment))
            break;
    }
    return true;
}

void fire_to_end(Activation *activation) {
    Run *run = activation->run;
    while (activation->next_ready < activation->ready.count) {
        Task *task = activation->ready.items[activation->next_ready];
        if (run_is_interrupted(run))
            run_fail(run, task->node->op, "was interrupted");
        if (!begin(run, task) || !end(run, activation, task, false))
            return;
    }
}
