/* Carries tokens into, around and out of frames. */
#include "dialects/runtime/tokens.h"

const Tag *keep_outer_tag(Run *run, Tag tag) {
    if (!tag.frame)
        return NULL;
    run->has_released |= run->spec.releases_values;
    return run->spec.releases_values ? NULL : arena_copy(&run->arena, &tag, sizeof tag);
}

static void hold(HeldList *list, Node *node, Tensor *token) {
    vec_push(list, (Held){node, tensor_share(token)});
}

static void release_held(HeldList *list) {
    vec_each (held, list)
        tensor_release(held->token);
    list->count = 0;
}

static void send_held(Activation *activation, Iteration *iteration, const HeldList *list) {
    vec_each (held, list)
        send_token(activation, iteration, held->node, held->token);
}

/* Frames and iterations. */

Iteration *iteration_create(Run *run, Frame *frame) {
    Iteration *iteration =
        run->spare_iterations ? run->spare_iterations : arena_new(&run->arena, Iteration);
    run->spare_iterations = iteration->next;
    *iteration = (Iteration){frame, .tag = frame->tag};
    if (frame->newest)
        iteration->tag.iteration = frame->newest->tag.iteration + 1;
    *(frame->newest ? &frame->newest->next : &frame->oldest) = iteration;
    return frame->newest = iteration;
}

static Iteration *add_iteration(Activation *activation, Frame *frame) {
    Iteration *iteration = iteration_create(activation->run, frame);
    release_held(&frame->dead_exits);
    send_held(activation, iteration, &frame->postponed);
    release_held(&frame->postponed);
    send_held(activation, iteration, &frame->invariants);
    return iteration;
}

Frame *frame_create(Run *run, Tag tag, Iteration *parent) {
    Frame *frame = run->spare_frames ? run->spare_frames : arena_new(&run->arena, Frame);
    run->spare_frames = frame->next_spare;
    frame->tag = tag;
    frame->parent = parent;
    frame->newest = NULL;
    return frame;
}

static void drop_oldest(Activation *activation, Frame *frame) {
    Run *run = activation->run;
    Iteration *iteration = frame->oldest;
    drop_waiting_tasks(activation, iteration);
    if (iteration->children.capacity) {
        vec_each (child, &iteration->children)
            frame_free(activation, *child);
        vec_free(&iteration->children);
    }
    frame->oldest = iteration->next;
    iteration->next = run->spare_iterations;
    run->spare_iterations = iteration;
}

void frame_free(Activation *activation, Frame *frame) {
    while (frame->oldest)
        drop_oldest(activation, frame);
    HeldList *lists[] = {&frame->invariants, &frame->postponed, &frame->dead_exits};
    for (size_t i = 0; frame->parent && i < COUNT_OF(lists); i++) {
        release_held(lists[i]);
        vec_free(lists[i]);
    }
    frame->next_spare = activation->run->spare_frames;
    activation->run->spare_frames = frame;
}

static void leave_frame(Activation *activation, const Frame *frame, Node *node, Tensor *token) {
    node->has_left = true;
    send_token(activation, frame->parent, node, token);
}

/* A Send gives its Recv a value and a control. TensorFlow starts a Recv that has all else, live or
 * dead, and no run ends while one listens. */
static bool lacks_only_its_send(const Task *task) {
    const Node *node = task->node;
    return row_has(node->row, TFOP_RECEIVES) && node->data_count == 1 && !task->inputs[0] &&
           task->missing == 2;
}

static void note_starvation(Run *run, const Task *task) {
    if (lacks_only_its_send(task))
        run_fail(run, task->node->op,
                 "waits for ever: its Send does not run in iteration %llu of this loop",
                 (unsigned long long)task_tag(task).iteration);
    if (run->starved.node)
        return;
    uint32_t input = 0;
    while (input < task->node->data_count && task->inputs[input])
        input++;
    run->starved = (Firing){task->node, task_tag(task), .way = input};
}

/* An Exit is dead outside the frame only if it was dead in the very last iteration. */
static void close_frame(Activation *activation, Frame *frame) {
    Iteration *parent = frame->parent;
    vec_each (held, &frame->dead_exits)
        leave_frame(activation, frame, held->node, held->token);
    Frame **child = parent->children.items;
    while (*child != frame)
        child++;
    *child = vec_pop(&parent->children);
    frame_free(activation, frame);
}

void retire_iterations(Activation *activation, Frame *frame) {
    while (frame->parent && frame->oldest && !frame->missing_enters &&
           !frame->oldest->ready_count && !frame->oldest->children.count) {
        for (const Task *task = frame->oldest->waiting; task; task = task->sibling)
            if (task->node->which != EXEC_MERGE)
                note_starvation(activation->run, task);
        if (frame->postponed.count)
            add_iteration(activation, frame);
        if (frame->oldest->next) {
            drop_oldest(activation, frame);
            continue;
        }
        Frame *outer = frame->parent->frame;
        close_frame(activation, frame);
        frame = outer;
    }
}

/* Crossings. */

static Frame *entered_frame(Activation *activation, Iteration *from, const Node *enter) {
    vec_each (child, &from->children)
        if ((*child)->tag.frame == enter->frame)
            return *child;
    Run *run = activation->run;
    Tag tag = {enter->frame, ++run->entries, .outer = keep_outer_tag(run, from->tag)};
    Frame *frame = frame_create(run, tag, from);
    frame->most_iterations = enter->most_iterations;
    frame->missing_enters = enter->enter_count;
    iteration_create(run, frame);
    vec_push(&from->children, frame);
    return frame;
}

static void send_into_frame(Activation *activation, Iteration *from, Node *node, Tensor *token) {
    Frame *frame = entered_frame(activation, from, node);
    if (node->is_constant)
        hold(&frame->invariants, node, token);
    for (Iteration *to = frame->oldest; to; to = node->is_constant ? to->next : NULL)
        send_token(activation, to, node, token);
    frame->missing_enters -= frame->missing_enters > 0;
    retire_iterations(activation, frame);
}

static void send_out_of_frame(Activation *activation, Iteration *from, Node *node, Tensor *token) {
    Frame *frame = from->frame;
    if (!frame->parent)
        run_fail(activation->run, node->op, "got a token that is in no frame");
    else if (token->kind != TENSOR_DEAD)
        leave_frame(activation, frame, node, token);
    else if (from == frame->newest)
        hold(&frame->dead_exits, node, token);
}

static uint64_t under_way(const Frame *frame) {
    return frame->newest->tag.iteration - frame->oldest->tag.iteration + 1;
}

/* A dead token goes no further, which is what ends a loop. */
static void send_to_next_iteration(Activation *activation, Iteration *from, Node *node,
                                   Tensor *token) {
    Frame *frame = from->frame;
    if (token->kind == TENSOR_DEAD)
        return;
    if (!frame->parent)
        run_fail(activation->run, node->op, "got a token that is in no frame");
    else if (from->next)
        send_token(activation, from->next, node, token);
    else if (under_way(frame) >= frame->most_iterations)
        hold(&frame->postponed, node, token);
    else {
        send_token(activation, add_iteration(activation, frame), node, token);
        activation->run->overlap = MAX(activation->run->overlap, under_way(frame));
    }
}

/* A Recv that no edge of its own leads into a loop listens outside all loops. */
static void send_outside_frames(Activation *activation, Iteration *from, Node *node,
                                Tensor *token) {
    if (from->frame->parent)
        run_fail(activation->run, node->op,
                 "waits for ever: its Send is in a loop, and it has no control edge from there");
    else
        send_token(activation, from, node, token);
}

static bool has_only_its_send(const Node *node) {
    return row_has(node->row, TFOP_RECEIVES) && !node->inner->operand_count &&
           !node->op->operand_count && node->data_count && node->output_count == 2;
}

void choose_crossing(Node *node) {
    node->cross = node->which == EXEC_ENTER  ? send_into_frame
                  : node->which == EXEC_EXIT ? send_out_of_frame
                  : node->which == EXEC_SINK ? send_to_next_iteration
                  : has_only_its_send(node)  ? send_outside_frames
                                             : NULL;
}
