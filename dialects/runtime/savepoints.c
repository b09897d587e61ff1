/* Copies of a run's state, from which it can go on again. They share its tensors. They lie close
 * together near the present and ever further apart before it, so there are few of them, and going
 * back costs about as much as the way from there to here did. */
#include "dialects/runtime/tokens.h"

/* Copying one node or item is worth about a firing, and savepoints take this share of a run. */
enum { WORK_FOR_A_COPY = 32 };

typedef struct Savepoint {
    Run run; /* only its plain numbers count */
    Activation *top;
    Vec(Node) nodes;
    TensorList outputs; /* of all the nodes, end to end */
    FiringList history;
    StoreCopy store;
} Savepoint;

/* The tokens under way. */

static Task *copy_task(Activation *activation, Task *task) {
    Task *copy = task->twin = task_create(activation, task->node, NULL, 0);
    *copy = *task;
    copy->iteration = task->iteration->twin;
    copy->next = copy->sibling = NULL;
    for (uint32_t i = 0; i < task->node->data_count; i++)
        copy->inputs[i] = tensor_share_if_any(task->inputs[i]);
    return copy;
}

static HeldList copy_held(const HeldList *list) {
    HeldList copy = {0};
    vec_each (held, list)
        vec_push(&copy, (Held){held->node, tensor_share(held->token)});
    return copy;
}

static Frame *copy_frame(Activation *activation, const Frame *frame);

static void copy_iteration(Activation *activation, Frame *frame, Iteration *iteration) {
    Iteration *copy = iteration->twin = iteration_create(activation->run, frame);
    copy->tag = iteration->tag;
    copy->ready_count = iteration->ready_count;
    Task **link = &copy->waiting;
    for (Task *task = iteration->waiting; task; task = task->sibling) {
        *link = copy_task(activation, task);
        (*link)->sibling_link = link;
        link = &(*link)->sibling;
    }
    vec_each (child, &iteration->children)
        vec_push(&copy->children, copy_frame(activation, *child));
}

static Frame *copy_frame(Activation *activation, const Frame *frame) {
    Frame *copy =
        frame_create(activation->run, frame->tag, frame->parent ? frame->parent->twin : NULL);
    copy->most_iterations = frame->most_iterations;
    copy->missing_enters = frame->missing_enters;
    copy->invariants = copy_held(&frame->invariants);
    copy->postponed = copy_held(&frame->postponed);
    copy->dead_exits = copy_held(&frame->dead_exits);
    for (Iteration *iteration = frame->oldest; iteration; iteration = iteration->next)
        copy_iteration(activation, copy, iteration);
    return copy;
}

static Activation *copy_activation(const Activation *activation) {
    size_t node_count = activation->plan->nodes.count;
    Activation *copy = activation_blank(activation->run, activation->plan);
    copy->root = copy_frame(copy, activation->root);
    for (size_t i = 0; i < node_count; i++) {
        Task **link = &copy->waiting[i];
        for (const Task *task = activation->waiting[i]; task; task = task->next) {
            *link = task->twin;
            link = &(*link)->next;
        }
    }
    for (size_t i = activation->next_ready; i < activation->ready.count; i++) {
        Task *task = activation->ready.items[i];
        vec_push(&copy->ready, task->is_spent ? task->twin : copy_task(copy, task));
    }
    vec_each (result, &activation->results)
        vec_push(&copy->results, tensor_share_if_any(*result));
    return copy;
}

/* Savepoints. */

static void savepoint_free(Savepoint *savepoint) {
    activation_free(savepoint->top);
    vec_free(&savepoint->nodes);
    tensor_list_free(&savepoint->outputs);
    vec_free(&savepoint->history);
    store_copy_free(&savepoint->store);
    free(savepoint);
}

void savepoints_free(Run *run) {
    vec_each (savepoint, &run->savepoints)
        savepoint_free(*savepoint);
    vec_free(&run->savepoints);
}

static uint64_t effort(const Run *run) {
    return run->firings + run->work;
}

/* One goes if the gap that it leaves is no wider than the way from that gap to the present. */
static void thin_out(Run *run) {
    Savepoint **all = run->savepoints.items;
    size_t kept = 0;
    for (size_t i = 0; i + 1 < run->savepoints.count; i++) {
        uint64_t before = kept ? effort(&all[kept - 1]->run) : 0, after = effort(&all[i + 1]->run);
        if (after - before <= effort(run) - MIN(after, effort(run)))
            savepoint_free(all[i]);
        else
            all[kept++] = all[i];
    }
    all[kept] = vec_last(&run->savepoints);
    run->savepoints.count = kept + 1;
}

static uint64_t gap_after(const Run *run) {
    uint64_t size = run->nodes.count;
    vec_each (resource, &run->store.resources)
        size += 1 + (*resource)->items.count;
    return MAX(size * WORK_FOR_A_COPY, (uint64_t)LEAST_SAVEPOINT_GAP);
}

void savepoint_take(Run *run) {
    run->next_savepoint = effort(run) + gap_after(run);
    Savepoint *savepoint = mem_zeroed(1, sizeof(Savepoint));
    *savepoint = (Savepoint){*run, copy_activation(run->top), .store = store_copy(&run->store)};
    vec_each (node, &run->nodes) {
        vec_push(&savepoint->nodes, **node);
        for (uint32_t i = 0; i < (*node)->output_count; i++)
            vec_push(&savepoint->outputs, tensor_share_if_any((*node)->outputs[i]));
    }
    vec_each (firing, &run->history)
        vec_push(&savepoint->history, *firing);
    vec_push(&run->savepoints, savepoint);
    thin_out(run);
}

static void restore_nodes(Run *run, const Savepoint *savepoint) {
    Tensor *const *output = savepoint->outputs.items;
    for (size_t i = 0; i < savepoint->nodes.count; i++) {
        Node *node = run->nodes.items[i], earlier = savepoint->nodes.items[i];
        earlier.spare_tasks = node->spare_tasks;
        earlier.memo = node->memo;
        *node = earlier;
        for (uint32_t k = 0; k < node->output_count; k++)
            tensor_store(&node->outputs[k], tensor_share_if_any(*output++));
    }
}

static void restore_numbers(Run *run, const Run *earlier) {
    run->picks_used = earlier->picks_used;
    run->answers_used = earlier->answers_used;
    run->moment = earlier->moment;
    run->firings = earlier->firings;
    run->overlap = earlier->overlap;
    run->random = earlier->random;
    run->entries = earlier->entries;
    run->work = earlier->work;
    run->next_savepoint = earlier->next_savepoint;
    run->starved = earlier->starved;
    run->error.len = run->complaint.text.len = 0;
    run->failed = NULL;
}

/* One that has no history must lie far enough back for the run to make a new one. */
static bool leads_to(const Savepoint *savepoint, uint64_t moment) {
    return savepoint->run.moment + (savepoint->history.count ? 0 : FIRINGS_REMEMBERED) <= moment;
}

bool savepoint_restore(Run *run, uint64_t moment) {
    while (run->savepoints.count && !leads_to(vec_last(&run->savepoints), moment))
        savepoint_free(vec_pop(&run->savepoints));
    if (!run->savepoints.count)
        return false;
    const Savepoint *savepoint = vec_last(&run->savepoints);
    drop_calls(run);
    activation_free(run->top);
    run->top = copy_activation(savepoint->top);
    plans_truncate(run, savepoint->run.plans.count);
    restore_nodes(run, savepoint);
    store_restore(&run->store, &savepoint->store);
    run->history.count = 0;
    vec_each (firing, &savepoint->history)
        vec_push(&run->history, *firing);
    restore_numbers(run, &savepoint->run);
    return true;
}
