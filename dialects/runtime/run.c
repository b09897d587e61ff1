/* A run from outside: its schedule, going back, and what can be asked of it. */
#include "dialects/runtime/engine.h"
#include "dialects/runtime/stepping.h"
#include "dialects/tf/entry.h"
#include "ir/support/random.h"

/* The graph of a function that is only that, for there are the nodes to step through. */
static const Block *outermost_block(const Op *function) {
    const Op *graph = function_graph(function);
    return op_body(graph && op_body(graph) ? graph : function);
}

static Value *inside_graph(const Op *function, Value *value) {
    const Op *graph = function_graph(function);
    if (!graph || value_op(value) != graph || !op_body(graph) || !op_body(graph)->last)
        return value;
    Value *fetched = op_operand(op_body(graph)->last, value->index);
    return fetched ? fetched : value;
}

void function_targets(const Op *function, ValueList *values) {
    const Op *last = op_body(function)->last;
    for (uint32_t i = 0; op_has(last, TRAIT_TERMINATOR) && i < last->operand_count; i++)
        vec_push(values, inside_graph(function, op_operand(last, i)));
}

NodeRef function_end(const Op *function) {
    return (NodeRef){outermost_block(function)->last};
}

static void start(Run *run) {
    const Op *function = run->spec.function;
    run->random = run->spec.seed;
    run->next_savepoint = run->spec.takes_savepoints ? LEAST_SAVEPOINT_GAP : UINT64_MAX;
    run->context = (OpContext){.stop = run->spec.stop,
                               .complaint = &run->complaint,
                               .store = &run->store,
                               .pool = tensor_pool_create()};
    run->dead = tensor_token(TENSOR_DEAD, DTYPE_NONE);
    run->control = tensor_token(TENSOR_CONTROL, DTYPE_NONE);
    run->released = tensor_unknown(NULL);
    run->node_of_op = (Node **)mem_zeroed(op_module(function)->op_count, sizeof(Node *));
    run_set_up(run);
    Plan *plan = plan_block(run, outermost_block(function), run->targets.items, run->targets.count);
    run->top = activation_create(run, plan, &(Scope){0});
}

static void stop(Run *run) {
    drop_calls(run);
    savepoints_free(run);
    activation_free(run->top);
    plans_free(run);
    run_leave_store(run);
    tensor_release(run->dead);
    tensor_release(run->control);
    tensor_release(run->released);
    tensor_list_free(&run->indices);
    free((void *)run->node_of_op);
    vec_free(&run->history);
    buf_free(&run->error);
    buf_free(&run->complaint.text);
    tensor_pool_release(run->context.pool);
    arena_free(&run->arena);
    size_t kept = offsetof(Run, picks_used);
    memset((char *)run + kept, 0, sizeof(Run) - kept);
}

Run *run_create(const RunSpec *spec) {
    Run *run = mem_zeroed(1, sizeof(Run));
    run->spec = *spec;
    run->spec.most_firings = spec->most_firings ? spec->most_firings : DEFAULT_MOST_FIRINGS;
    for (size_t i = 0; i < spec->target_count; i++) {
        NodeRef target = spec->targets[i];
        vec_push(&run->targets, target.value && target.op == function_graph(spec->function)
                                    ? node_of_value(inside_graph(spec->function, target.value))
                                    : target);
    }
    if (!spec->target_count)
        vec_push(&run->targets, function_end(spec->function));
    for (size_t i = 0; i < spec->feed_count; i++)
        vec_push(&run->feeds, (Feed){spec->feeds[i].value, tensor_share(spec->feeds[i].tensor)});
    index_feeds(run);
    start(run);
    return run;
}

Run *run_create_like(const Run *model) {
    RunSpec spec = model->spec;
    spec.targets = model->targets.items;
    spec.feeds = model->feeds.items;
    spec.observer = NULL;
    spec.initialized = NULL;
    spec.releases_values = spec.takes_savepoints = false;
    Run *run = run_create(&spec);
    vec_each (pick, &model->picks)
        vec_push(&run->picks, *pick);
    vec_each (answer, &model->answers)
        vec_push(&run->answers, *answer);
    return run;
}

void run_free(Run *run) {
    if (!run)
        return;
    stop(run);
    vec_each (feed, &run->feeds)
        tensor_release(feed->tensor);
    vec_free(&run->feeds);
    table_free(&run->feeds_by_value);
    vec_free(&run->targets);
    vec_free(&run->picks);
    vec_free(&run->answers);
    free(run);
}

size_t run_ready_count(const Run *run) {
    const Activation *activation = current_activation(run);
    return activation->ready.count - activation->next_ready;
}

const Task *run_ready_task(const Run *run, size_t index) {
    const Activation *activation = current_activation(run);
    return activation->ready.items[activation->next_ready + index];
}

void run_pick(Run *run, size_t index) {
    run->picks.count = run->picks_used;
    run->answers.count = run->answers_used;
    vec_push(&run->picks, (Choice){run->moment, (int64_t)index});
}

static void schedule(Run *run) {
    size_t index = run->spec.seed ? random_next(&run->random) % run_ready_count(run) : 0;
    if (run->picks_used < run->picks.count &&
        run->picks.items[run->picks_used].moment == run->moment)
        index = (size_t)run->picks.items[run->picks_used++].value;
    Task **ready = run->top->ready.items + run->top->next_ready;
    if (index)
        SWAP(ready[0], ready[index]);
}

bool run_schedule(Run *run) {
    if (run_has_failed(run) || !run_ready_count(run))
        return false;
    if (run->calls.count)
        return true;
    if (run->firings + run->work >= run->next_savepoint)
        savepoint_take(run);
    schedule(run);
    return true;
}

const Firing *run_fire_scheduled(Run *run) {
    if (run->calls.count)
        return fire_inside(run);
    const Node *node = run_ready_task(run, 0)->node;
    if (!fire_until(run->top, run->moment + 1))
        return NULL;
    return run->spec.releases_values ? &node->last : &vec_last(&run->history);
}

const Firing *run_fire(Run *run) {
    return run_schedule(run) ? run_fire_scheduled(run) : NULL;
}

void run_seek(Run *run, uint64_t moment) {
    bool has_begun = run_has_failed(run) || run->calls.count;
    bool goes_back = moment < run->moment || (moment == run->moment && has_begun);
    if (goes_back && !savepoint_restore(run, moment)) {
        stop(run);
        start(run);
    }
    run_step_out(run, 0);
    while (run->moment < moment && !run_is_interrupted(run) && run_schedule(run)) {
        bool is_in_order = !run->spec.seed && run->picks_used == run->picks.count;
        fire_until(run->top, is_in_order ? moment : run->moment + 1);
    }
}

void run_keep_values(Run *run) {
    if (!run->spec.releases_values)
        return;
    run->spec.releases_values = false;
    uint64_t moment = run->moment + run_has_failed(run);
    /* If only the history is missing, the last stretch is enough. */
    if (run->has_released || !savepoint_restore(run, moment)) {
        stop(run);
        start(run);
    }
    run_seek(run, moment);
}

bool run_to_end(Run *run) {
    run_seek(run, UINT64_MAX);
    return !run_has_failed(run);
}

static bool is_in_plan(const Plan *plan, const Node *node) {
    return node->index < plan->nodes.count && plan->nodes.items[node->index] == node;
}

/* The innermost that can be seen and runs this node's block. */
static const Activation *activation_of(const Run *run, const Node *node) {
    for (size_t i = run->calls.count; node->op && i--;) {
        const Activation *activation = run->calls.items[i]->activation;
        if (activation && activation->plan->block == node->op->block)
            return activation;
    }
    return is_in_plan(run->top->plan, node) ? run->top : NULL;
}

/* A block that is run in several ways has several nodes for an op. */
static const Node *node_under_way(const Run *run, const Node *node) {
    const Activation *activation = node && run->calls.count ? activation_of(run, node) : NULL;
    if (!activation || is_in_plan(activation->plan, node))
        return node;
    vec_each (other, &activation->plan->nodes)
        if ((*other)->op == node->op)
            return *other;
    return NULL;
}

const Op *firing_op(const Op *op) {
    op = op_outer(op);
    return executor_op(op) == EXEC_SOURCE && next_iteration_partner(op) ? next_iteration_partner(op)
                                                                        : op;
}

const Node *run_node(const Run *run, NodeRef node) {
    const Node *given = node.value ? given_node(run, node.value) : NULL;
    if (given || node_is_argument(node) || !node.op)
        return given;
    return node_under_way(run, run->node_of_op[firing_op(node.op)->id]);
}

const Task *run_waiting_task(const Run *run, const Node *node) {
    const Activation *activation = activation_of(run, node);
    const Task *task =
        activation && is_in_plan(activation->plan, node) ? activation->waiting[node->index] : NULL;
    while (task && task->is_spent)
        task = task->next;
    return task;
}

/* A node's own count includes the outer calls of a recursive function. */
static bool is_ready_in(const Activation *activation, const Node *node) {
    size_t plan_uses = 0;
    vec_each (call, &activation->run->calls)
        plan_uses += (*call)->activation && (*call)->activation->plan == activation->plan;
    if (!node->ready_count || plan_uses < 2)
        return node->ready_count;
    for (size_t i = activation->next_ready; i < activation->ready.count; i++)
        if (activation->ready.items[i]->node == node)
            return true;
    return false;
}

NodeState run_state(const Run *run, const Node *node) {
    if (!node)
        return NOT_NEEDED;
    const Activation *activation = activation_of(run, node);
    if (activation && is_ready_in(activation, node))
        return READY;
    if ((activation && node->last_activation < activation->serial) ||
        (!node->live_count && !node->dead_count) ||
        (node->which == EXEC_EXIT && !node->has_left && !run_ready_count(run)))
        return WAITING;
    return node->last.is_dead ? DEAD : FIRED;
}

Tensor *run_value(const Run *run, NodeRef ref) {
    const Node *node = run_node(run, ref);
    if (!node || !node->live_count)
        return run_state(run, node) == DEAD ? tensor_share(run->dead) : NULL;
    Tensor *token = node->outputs[output_index(node, ref.value)];
    if (!token)
        return tensor_share(run->control);
    return token_read(token, false);
}
