/* Carries tokens along edges, and into, around and out of frames. */
#include "dialects/runtime/engine.h"

/* Tasks. */

Task *task_create(Activation *activation, Node *node, Iteration *iteration) {
    Task *task = node->spare_tasks;
    if (task)
        node->spare_tasks = task->next;
    else
        task = arena_alloc(&activation->run->arena,
                           sizeof(Task) + node->data_count * sizeof(Tensor *));
    /* Its links are set only if it has to wait. */
    task->node = node;
    task->iteration = iteration;
    task->missing = node->input_count - (node->which == EXEC_MERGE ? node->data_count : 0);
    task->dead_data = task->way = 0;
    task->is_dead = task->has_way = task->is_spent = false;
    return task;
}

void task_free(Task *task) {
    for (uint32_t i = 0; i < task->node->data_count; i++)
        tensor_store(&task->inputs[i], NULL);
    task->next = task->node->spare_tasks;
    task->node->spare_tasks = task;
}

static Tag iteration_tag(const Iteration *iteration) {
    const Frame *frame = iteration->frame;
    return (Tag){frame->name, frame->entry, iteration->number, frame->outer};
}

Tag task_tag(const Task *task) {
    return iteration_tag(task->iteration);
}

const Tag *keep_outer_tag(Run *run, Tag tag) {
    if (!tag.frame)
        return NULL;
    run->has_released |= run->spec.releases_values;
    return run->spec.releases_values ? NULL : arena_copy(&run->arena, &tag, sizeof tag);
}

static Task *waiting_task(Activation *activation, Node *node, Iteration *iteration) {
    Task **link = &activation->waiting[node->index];
    while (*link && (*link)->iteration != iteration)
        link = &(*link)->next;
    if (*link)
        return *link;
    Task *task = *link = task_create(activation, node, iteration);
    task->next = NULL;
    task->link = link;
    task->sibling = iteration->waiting;
    task->sibling_link = &iteration->waiting;
    if (task->sibling)
        task->sibling->sibling_link = &task->sibling;
    return iteration->waiting = task;
}

static void stop_waiting(Task *task) {
    *task->link = task->next;
    *task->sibling_link = task->sibling;
    if (task->next)
        task->next->link = task->link;
    if (task->sibling)
        task->sibling->sibling_link = task->sibling_link;
}

static void make_ready(Activation *activation, Task *task) {
    task->iteration->ready_count++;
    task->node->ready_count++;
    vec_push(&activation->ready, task);
}

/* A Merge needs all its controls, live or dead, and one live input or only dead ones. A dead Enter
 * counts as all, for no token will come round the loop; but TensorFlow forgets that if a control is
 * still to come, and the Merge is then stuck. Its task stays, to absorb later tokens. */
static void deliver_to_merge(Activation *activation, Task *task, uint32_t slot, Tensor *token) {
    Node *node = task->node;
    if (task->is_spent)
        return;
    if (slot >= node->data_count) {
        task->missing--;
    } else if (token->kind == TENSOR_DEAD) {
        bool is_all = node->inputs[slot].from->which == EXEC_ENTER && !task->missing;
        task->dead_data += is_all ? node->data_count : 1;
        task->way = task->has_way ? task->way : slot;
    } else if (!task->has_way) {
        task->inputs[slot] = tensor_share(token);
        task->way = slot;
        task->has_way = true;
    }
    if (task->missing || (!task->has_way && task->dead_data < node->data_count))
        return;
    Task *ready = task_create(activation, node, task->iteration);
    ready->way = task->way;
    ready->is_dead = !task->has_way;
    if (task->has_way)
        ready->inputs[task->way] = tensor_share(task->inputs[task->way]);
    task->is_spent = true;
    make_ready(activation, ready);
}

static ALWAYS_INLINE void deliver(Activation *activation, Iteration *iteration, const Edge *edge,
                                  Tensor *token) {
    Node *node = edge->to;
    if (!node) {
        tensor_store(vec_reach(&activation->results, edge->slot), tensor_share(token));
        return;
    }
    if (node->input_count == 1 && node->which != EXEC_MERGE) {
        Task *task = task_create(activation, node, iteration);
        if (node->data_count)
            task->inputs[0] = tensor_share(token);
        task->missing = 0;
        task->is_dead = token->kind == TENSOR_DEAD && node->which != EXEC_CONTROL_TRIGGER;
        make_ready(activation, task);
        return;
    }
    Task *task = waiting_task(activation, node, iteration);
    if (node->which == EXEC_MERGE) {
        deliver_to_merge(activation, task, edge->slot, token);
        return;
    }
    if (edge->slot < node->data_count)
        tensor_store(&task->inputs[edge->slot], tensor_share(token));
    if (token->kind == TENSOR_DEAD && !task->is_dead && node->which != EXEC_CONTROL_TRIGGER) {
        task->is_dead = true;
        task->way = edge->slot;
    }
    if (--task->missing)
        return;
    stop_waiting(task);
    make_ready(activation, task);
}

/* For a node with one data output. */
static void send_held(Activation *activation, Iteration *iteration, Held held) {
    Run *run = activation->run;
    Tensor *control = held.token == run->dead ? run->dead : run->control;
    for (const Edge *edge = held.node->edges, *end = edge + held.node->edge_count; edge < end;
         edge++)
        if (!edge->output || edge->output == held.node->output_count - 1)
            deliver(activation, iteration, edge, edge->output ? control : held.token);
}

static void hold(HeldList *list, Held held) {
    tensor_share(held.token);
    vec_push(list, held);
}

static void release_held(HeldList *list) {
    vec_each (held, list)
        tensor_release(held->token);
    list->count = 0;
}

/* Frames and iterations. */

Iteration *iteration_create(Run *run, Frame *frame) {
    Iteration *iteration =
        run->spare_iterations ? run->spare_iterations : arena_new(&run->arena, Iteration);
    run->spare_iterations = iteration->next;
    *iteration = (Iteration){frame, .number = frame->newest ? frame->newest->number + 1 : 0};
    *(frame->newest ? &frame->newest->next : &frame->oldest) = iteration;
    return frame->newest = iteration;
}

static Iteration *add_iteration(Activation *activation, Frame *frame) {
    Iteration *iteration = iteration_create(activation->run, frame);
    release_held(&frame->dead_exits);
    vec_each (held, &frame->postponed)
        send_held(activation, iteration, *held);
    release_held(&frame->postponed);
    vec_each (held, &frame->invariants)
        send_held(activation, iteration, *held);
    return iteration;
}

static Frame *frame_create(Activation *activation, Frame prototype) {
    Frame *frame = mem_zeroed(1, sizeof(Frame));
    *frame = prototype;
    add_iteration(activation, frame);
    return frame;
}

static void frame_free(Run *run, Frame *frame);

static void drop_oldest(Run *run, Frame *frame) {
    Iteration *iteration = frame->oldest;
    for (Task *task = iteration->waiting, *next = NULL; task; task = next) {
        next = task->sibling;
        stop_waiting(task);
        task_free(task);
    }
    vec_each (child, &iteration->children)
        frame_free(run, *child);
    vec_free(&iteration->children);
    frame->oldest = iteration->next;
    iteration->next = run->spare_iterations;
    run->spare_iterations = iteration;
}

static void frame_free(Run *run, Frame *frame) {
    while (frame->oldest)
        drop_oldest(run, frame);
    HeldList *lists[] = {&frame->invariants, &frame->postponed, &frame->dead_exits};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        release_held(lists[i]);
        vec_free(lists[i]);
    }
    free(frame);
}

static void leave_frame(Activation *activation, const Frame *frame, Held held) {
    held.node->has_left = true;
    send_held(activation, frame->parent, held);
}

static void note_starvation(Run *run, const Iteration *iteration) {
    for (const Task *task = iteration->waiting; task && !run->starved.node; task = task->sibling) {
        uint32_t input = 0;
        while (input < task->node->data_count && task->inputs[input])
            input++;
        if (task->node->which != EXEC_MERGE)
            run->starved = (Firing){task->node, task_tag(task), .way = input};
    }
}

/* An Exit is dead outside the frame only if it was dead in the very last iteration. */
static void close_frame(Activation *activation, Frame *frame) {
    Iteration *parent = frame->parent;
    vec_each (held, &frame->dead_exits)
        leave_frame(activation, frame, *held);
    Frame **child = parent->children.items;
    while (*child != frame)
        child++;
    *child = vec_pop(&parent->children);
    frame_free(activation->run, frame);
}

/* Ends the iterations, oldest first, in which nothing more can happen; and frames with them. */
static void retire(Activation *activation, Frame *frame) {
    while (frame->parent && frame->oldest && !frame->missing_enters &&
           !frame->oldest->ready_count && !frame->oldest->children.count) {
        note_starvation(activation->run, frame->oldest);
        if (frame->postponed.count)
            add_iteration(activation, frame);
        if (frame->oldest->next) {
            drop_oldest(activation->run, frame);
            continue;
        }
        Frame *outer = frame->parent->frame;
        close_frame(activation, frame);
        frame = outer;
    }
}

static Frame *entered_frame(Activation *activation, Iteration *from, const Node *enter) {
    const Attr *name = op_attr(enter->op, "frame_name");
    vec_each (child, &from->children)
        if ((*child)->name == name)
            return *child;
    int64_t most =
        attr_to_int(op_attr(enter->op, "parallel_iterations"), DEFAULT_PARALLEL_ITERATIONS);
    const Tag *outer = keep_outer_tag(activation->run, iteration_tag(from));
    vec_push(
        &from->children,
        frame_create(activation, (Frame){name, ++activation->run->entries, from,
                                         .most_iterations = (uint64_t)MAX(most, 1),
                                         .missing_enters = enter->enter_count, .outer = outer}));
    return vec_last(&from->children);
}

static void send_into_frame(Activation *activation, Iteration *from, Held held) {
    Frame *frame = entered_frame(activation, from, held.node);
    if (held.node->is_constant)
        hold(&frame->invariants, held);
    for (Iteration *to = frame->oldest; to; to = held.node->is_constant ? to->next : NULL)
        send_held(activation, to, held);
    frame->missing_enters -= frame->missing_enters > 0;
    retire(activation, frame);
}

static void send_out_of_frame(Activation *activation, Iteration *from, Held held) {
    Frame *frame = from->frame;
    if (!frame->parent)
        run_fail(activation->run, held.node->op, "got a token that is in no frame");
    else if (held.token->kind != TENSOR_DEAD)
        leave_frame(activation, frame, held);
    else if (from == frame->newest)
        hold(&frame->dead_exits, held);
}

static uint64_t under_way(const Frame *frame) {
    return frame->newest->number - frame->oldest->number + 1;
}

/* A dead token goes no further, which is what ends a loop. */
static void send_to_next_iteration(Activation *activation, Iteration *from, Held held) {
    Frame *frame = from->frame;
    if (held.token->kind == TENSOR_DEAD)
        return;
    if (!frame->parent)
        run_fail(activation->run, held.node->op, "got a token that is in no frame");
    else if (from->next)
        send_held(activation, from->next, held);
    else if (under_way(frame) >= frame->most_iterations)
        hold(&frame->postponed, held);
    else {
        send_held(activation, add_iteration(activation, frame), held);
        activation->run->overlap = MAX(activation->run->overlap, under_way(frame));
    }
}

static void release_outputs(Run *run, Node *node) {
    if (node->is_target || (node->is_constant && node->which == NOT_EXECUTOR))
        return;
    for (uint32_t i = 0; i + 1 < node->output_count; i++) {
        if (is_large(node->outputs[i])) {
            tensor_store(&node->outputs[i], tensor_share(run->released));
            run->has_released = true;
        }
    }
}

void finish_task(Activation *activation, Task *task) {
    static void (*const crossings[NOT_EXECUTOR + 1])(Activation *, Iteration *, Held) = {
        [EXEC_ENTER] = send_into_frame,
        [EXEC_EXIT] = send_out_of_frame,
        [EXEC_SINK] = send_to_next_iteration,
    };
    Node *node = task->node;
    Iteration *iteration = task->iteration;
    Tensor *dead = task->is_dead ? activation->run->dead : NULL;
    if (crossings[node->which])
        crossings[node->which](activation, iteration, (Held){node, dead ? dead : node->outputs[0]});
    else
        for (const Edge *edge = node->edges, *end = edge + node->edge_count; edge < end; edge++)
            deliver(activation, iteration, edge, dead ? dead : node->outputs[edge->output]);
    if (activation->run->has_large_values && !dead && activation->run->spec.releases_values)
        release_outputs(activation->run, node);
    node->ready_count--;
    task_free(task);
    if (!--iteration->ready_count)
        retire(activation, iteration->frame);
}

/* Activations. */

static Tensor *given_token(const Run *run, const Scope *scope, Value *value) {
    if (value->definer == FROM_BLOCK && value_block(value) == scope->entry &&
        value->index < scope->argument_count)
        return tensor_share(scope->arguments[value->index]);
    for (uint32_t i = 0; scope->task && i < scope->task->node->data_count; i++)
        if (scope->task->node->inputs[i].value == value)
            return tensor_share(scope->task->inputs[i]);
    Tensor *fed = fed_tensor(run, value);
    return fed ? tensor_share(fed) : tensor_unknown(value);
}

static int by_position(const void *a, const void *b) {
    const Op *x = (*(Task *const *)a)->node->op, *y = (*(Task *const *)b)->node->op;
    return (x->id > y->id) - (x->id < y->id);
}

Activation *activation_create(Run *run, const Plan *plan, const Scope *scope) {
    Activation *activation = mem_zeroed(1, sizeof(Activation));
    *activation =
        (Activation){run, plan, .waiting = mem_zeroed(plan->nodes.count + 1, sizeof(Task *))};
    activation->serial = run->activations++;
    activation->root = frame_create(
        activation, (Frame){scope->tag.frame, scope->tag.entry, .outer = scope->tag.outer});
    activation->root->oldest->number = scope->tag.iteration;
    while (activation->results.count < plan->result_count)
        vec_push(&activation->results, NULL);
    vec_each (each, &plan->nodes) {
        Node *node = *each;
        if (!node->op) {
            tensor_store(&node->outputs[0], given_token(run, scope, node->given));
            node->live_count++;
            node->last.tag = scope->tag;
            run->has_large_values |= is_large(node->outputs[0]);
            send_held(activation, activation->root->oldest, (Held){node, node->outputs[0]});
            if (run->spec.releases_values && run->depth)
                release_outputs(run, node);
        } else if (!node->input_count) {
            make_ready(activation, task_create(activation, node, activation->root->oldest));
        }
    }
    vec_sort(&activation->ready, by_position);
    return activation;
}

void activation_free(Activation *activation) {
    for (size_t i = activation->next_ready; i < activation->ready.count; i++)
        task_free(activation->ready.items[i]);
    frame_free(activation->run, activation->root);
    vec_free(&activation->ready);
    tensor_list_free(&activation->results);
    free(activation->waiting);
    free(activation);
}
