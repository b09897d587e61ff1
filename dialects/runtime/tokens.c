#include "dialects/runtime/tokens.h"

Task *add_spare_task(Run *run, Node *node) {
    Task *task = arena_alloc(&run->arena, sizeof(Task) + node->data_count * sizeof(Tensor *));
    task->node = node;
    return node->spare_tasks = task;
}

Tag task_tag(const Task *task) {
    return task->iteration->tag;
}

/* The tasks that have fired give up their room once they are many, and more than those left. */
void extend_ready(Activation *activation) {
    enum { MANY = 256 };
    Task **ready = activation->ready.items;
    size_t left = activation->ready.count - activation->next_ready;
    if (activation->next_ready > left + MANY) {
        memcpy((void *)ready, (void *)(ready + activation->next_ready), left * sizeof(Task *));
        activation->ready.count = left;
        activation->next_ready = 0;
    }
    vec_reserve(&activation->ready, activation->ready.count + 1);
}

/* A Merge needs all its controls, live or dead, and one live input or only dead ones. A dead Enter
 * counts as all, for no token will come round the loop; but TensorFlow forgets that if a control is
 * still to come, and the Merge is then stuck. */
void deliver_to_merge(Activation *activation, Iteration *iteration, const Edge *edge,
                      Tensor *token) {
    Node *node = edge->to;
    Task **link = waiting_link(activation, node, iteration), *task = *link;
    if (!task) {
        task = task_create(activation, node, iteration, node->input_count - node->data_count);
        start_waiting(link, task, iteration);
    } else if (task->is_spent) {
        return;
    }
    if (!edge->is_data) {
        task->missing--;
    } else if (token->kind == TENSOR_DEAD) {
        bool is_all = node->inputs[edge->slot].from->which == EXEC_ENTER && !task->missing;
        task->dead_data += is_all ? node->data_count : 1;
        task->way = task->has_way ? task->way : edge->slot;
    } else if (!task->has_way) {
        task->inputs[edge->slot] = tensor_share(token);
        task->way = edge->slot;
        task->has_way = true;
    }
    if (task->missing || (!task->has_way && task->dead_data < node->data_count))
        return;
    task->is_dead = !task->has_way;
    task->is_spent = true;
    make_ready(activation, iteration, node, task);
}

void deliver_result(Activation *activation, const Edge *edge, Tensor *token) {
    tensor_store(&activation->results.items[edge->slot], tensor_share(token));
}

void send_token(Activation *activation, Iteration *iteration, const Node *node, Tensor *token) {
    const Run *run = activation->run;
    each_edge (edge, node) {
        if (!edge->output)
            deliver(activation, iteration, edge, token);
        else if (edge->output == node->output_count - 1)
            deliver(activation, iteration, edge, token == run->dead ? run->dead : run->control);
    }
}

void drop_waiting_tasks(Activation *activation, Iteration *iteration) {
    for (Task *task = iteration->waiting; task; task = task->sibling) {
        *waiting_link(activation, task->node, iteration) = task->next;
        task->is_spent = false;
        task_free(task);
    }
}

void release_outputs(Run *run, Node *node) {
    if (node->is_target || (node->is_constant && node->which == NOT_EXECUTOR))
        return;
    for (uint32_t i = 0; i + 1 < node->output_count; i++) {
        if (is_large(node->outputs[i])) {
            tensor_store(&node->outputs[i], tensor_share(run->released));
            run->has_released = true;
        }
    }
}
