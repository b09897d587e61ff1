/* Begins and ends the executions of a plan. */
#include "dialects/runtime/tokens.h"

/* The task's token for a value, or NULL. A model's graph reads a handle for each of its variables,
 * so many inputs are put in `by_value` first. */
static Tensor *captured_token(const Task *task, const Value *value, Table *by_value) {
    enum { FEW = 16 };
    const Node *node = task->node;
    if (node->data_count <= FEW) {
        for (uint32_t i = 0; i < node->data_count; i++)
            if (node->inputs[i].value == value)
                return task->inputs[i];
        return NULL;
    }
    for (uint32_t i = by_value->count ? 0 : node->data_count; i--;)
        table_put(by_value, pointer_slot(by_value, node->inputs[i].value), &node->inputs[i]);
    const Input *input = pointer_slot(by_value, value)->item;
    return input ? task->inputs[input - node->inputs] : NULL;
}

static Tensor *given_token(const Run *run, const Scope *scope, Value *value, Table *captured) {
    if (value->definer == FROM_BLOCK && value_block(value) == scope->entry &&
        value->index < scope->argument_count)
        return tensor_share(scope->arguments[value->index]);
    Tensor *token = scope->task ? captured_token(scope->task, value, captured) : NULL;
    token = token ? token : fed_tensor(run, value);
    return token ? tensor_share(token) : tensor_unknown(value);
}

static int by_position(const void *a, const void *b) {
    const Op *x = (*(Task *const *)a)->node->op, *y = (*(Task *const *)b)->node->op;
    return (x->id > y->id) - (x->id < y->id);
}

Activation *activation_blank(Run *run, Plan *plan) {
    if (plan->spare_activations.count)
        return vec_pop(&plan->spare_activations);
    Activation *activation = mem_zeroed(1, sizeof(Activation));
    *activation = (Activation){
        run, plan, .waiting = (Task **)mem_zeroed(plan->nodes.count + 1, sizeof(Task *))};
    return activation;
}

static void send_given(Activation *activation, const Scope *scope, Node *node, Table *captured) {
    Run *run = activation->run;
    tensor_store(&node->outputs[0], given_token(run, scope, node->given, captured));
    node->live_count++;
    node->last.tag = scope->tag;
    run->has_large_values |= is_large(node->outputs[0]);
    send_token(activation, activation->root->oldest, node, node->outputs[0]);
    if (run->has_large_values && run->spec.releases_values && run->depth)
        release_outputs(run, node);
}

Activation *activation_create(Run *run, Plan *plan, const Scope *scope) {
    Activation *activation = activation_blank(run, plan);
    activation->serial = run->activations++;
    activation->root = frame_create(run, scope->tag, NULL);
    Iteration *iteration = iteration_create(run, activation->root);
    while (activation->results.count < plan->result_count)
        vec_push(&activation->results, NULL);
    Table captured = {0};
    vec_each (node, &plan->nodes) {
        if (!(*node)->op)
            send_given(activation, scope, *node, &captured);
        else if (!(*node)->input_count)
            make_ready(activation, iteration, *node, task_create(activation, *node, iteration, 0));
    }
    table_free(&captured);
    if (activation->ready.count > 1)
        vec_sort(&activation->ready, by_position);
    return activation;
}

void activation_free(Activation *activation) {
    for (size_t i = activation->next_ready; i < activation->ready.count; i++)
        task_free(activation->ready.items[i]);
    frame_free(activation, activation->root);
    activation->ready.count = activation->next_ready = activation->serial = 0;
    tensor_list_clear(&activation->results);
    vec_push(&activation->plan->spare_activations, activation);
}

void spare_activations_free(Plan *plan) {
    vec_each (spare, &plan->spare_activations) {
        vec_free(&(*spare)->ready);
        vec_free(&(*spare)->results);
        free((void *)(*spare)->waiting);
        free(*spare);
    }
    vec_free(&plan->spare_activations);
}
