/* Carries tokens along edges, to the tasks that gather them. What every firing does is inline. */
#ifndef DIALECTS_RUNTIME_TOKENS_H
#define DIALECTS_RUNTIME_TOKENS_H

#include "dialects/runtime/engine.h"

/* Gives a node that has no spare task one. */
Task *add_spare_task(Run *run, Node *node);
/* Makes room for one more ready task. */
void extend_ready(Activation *activation);
void deliver_to_merge(Activation *activation, Iteration *iteration, const Edge *edge,
                      Tensor *token);
void deliver_result(Activation *activation, const Edge *edge, Tensor *token);
/* For a node with one data output. */
void send_token(Activation *activation, Iteration *iteration, const Node *node, Tensor *token);
/* Frees the tasks that still wait in an iteration. */
void drop_waiting_tasks(Activation *activation, Iteration *iteration);
/* Lets go of the large outputs of a node that has sent them, unless they are wanted later. */
void release_outputs(Run *run, Node *node);

/* Its links are set only if it has to wait. */
static ALWAYS_INLINE Task *task_create(Activation *activation, Node *node, Iteration *iteration,
                                       uint32_t missing) {
    Task *task = node->spare_tasks ? node->spare_tasks : add_spare_task(activation->run, node);
    node->spare_tasks = task->next;
    task->iteration = iteration;
    task->missing = missing;
    task->dead_data = task->way = 0;
    task->is_dead = task->has_way = task->is_spent = false;
    return task;
}

static ALWAYS_INLINE void release_inputs(Task *task, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        tensor_store(&task->inputs[i], NULL);
}

/* It has no inputs left. A spent one stays, and goes with its iteration. */
static ALWAYS_INLINE void task_recycle(Task *task) {
    if (task->is_spent)
        return;
    task->next = task->node->spare_tasks;
    task->node->spare_tasks = task;
}

static inline void task_free(Task *task) {
    release_inputs(task, task->node->data_count);
    task_recycle(task);
}

/* The link to the node's task in that iteration, or else the end of its list. */
static ALWAYS_INLINE Task **waiting_link(const Activation *activation, const Node *node,
                                         const Iteration *iteration) {
    Task **link = &activation->waiting[node->index];
    while (*link && (*link)->iteration != iteration)
        link = &(*link)->next;
    return link;
}

static ALWAYS_INLINE Task *start_waiting(Task **link, Task *task, Iteration *iteration) {
    Task *sibling = iteration->waiting;
    task->next = NULL;
    task->sibling = sibling;
    task->sibling_link = &iteration->waiting;
    if (sibling)
        sibling->sibling_link = &task->sibling;
    return *link = iteration->waiting = task;
}

static ALWAYS_INLINE void stop_waiting(Task **link, const Task *task) {
    Task *sibling = task->sibling, **sibling_link = task->sibling_link;
    *link = task->next;
    *sibling_link = sibling;
    if (sibling)
        sibling->sibling_link = sibling_link;
}

static ALWAYS_INLINE void make_ready(Activation *activation, Iteration *iteration, Node *node,
                                     Task *task) {
    iteration->ready_count++;
    node->ready_count++;
    if (activation->ready.count == activation->ready.capacity)
        extend_ready(activation);
    activation->ready.items[activation->ready.count++] = task;
}

static ALWAYS_INLINE void note_if_dead(Task *task, const Edge *edge, const Tensor *token) {
    if (token->kind == TENSOR_DEAD && !task->is_dead && edge->to->which != EXEC_CONTROL_TRIGGER) {
        task->is_dead = true;
        task->way = edge->slot;
    }
}

static ALWAYS_INLINE void deliver_only_input(Activation *activation, Iteration *iteration,
                                             const Edge *edge, Tensor *token) {
    Node *node = edge->to;
    Task *task = task_create(activation, node, iteration, 0);
    if (edge->is_data)
        task->inputs[0] = tensor_share(token);
    note_if_dead(task, edge, token);
    make_ready(activation, iteration, node, task);
}

static ALWAYS_INLINE void deliver_one_of_several(Activation *activation, Iteration *iteration,
                                                 const Edge *edge, Tensor *token) {
    Node *node = edge->to;
    Task **link = waiting_link(activation, node, iteration), *task = *link;
    if (!task) {
        task = task_create(activation, node, iteration, node->input_count - 1);
        start_waiting(link, task, iteration);
    } else if (!--task->missing) {
        stop_waiting(link, task);
        make_ready(activation, iteration, node, task);
    }
    if (edge->is_data)
        tensor_store(&task->inputs[edge->slot], tensor_share(token));
    note_if_dead(task, edge, token);
}

static ALWAYS_INLINE void deliver(Activation *activation, Iteration *iteration, const Edge *edge,
                                  Tensor *token) {
    if (edge->arrival == AT_ONE_OF_SEVERAL)
        deliver_one_of_several(activation, iteration, edge, token);
    else if (edge->arrival == AT_ONLY_INPUT)
        deliver_only_input(activation, iteration, edge, token);
    else if (edge->arrival == AT_MERGE)
        deliver_to_merge(activation, iteration, edge, token);
    else
        deliver_result(activation, edge, token);
}

#define each_edge(edge, node) for (const Edge *edge = (node)->edges; edge->token; edge++)

#endif
