/* Nodes that run other blocks: islands of several ops, calls, If, Case and While. Each is one
 * firing of the block that it stands in. */
#include "dialects/tf/calls.h"

#include "dialects/analysis/effects.h"
#include "dialects/runtime/engine.h"
#include "dialects/tf/instantiation.h"
#include "ir/naming.h"

/* An entry whose placeholder has no value stays as it is. */
static const Attr *bind_entries(const Caller *caller, const Attr *dict) {
    if (!caller || !dict)
        return dict;
    Module *module = op_module(caller->op);
    const Attr *bindings = bind_entries(caller->outer, call_bindings(caller->op, caller->which)),
               *bound = dict;
    each_entry (entry, dict) {
        const Attr *value = with_bindings(module, entry->value, bindings);
        if (value && value != entry->value)
            bound = dict_with(module, bound, (Entry){entry->name, value});
    }
    return bound;
}

const Attr *bound_attrs(const Run *run, const Op *op) {
    return bind_entries(run->caller, op->attrs);
}

static void begin_block(Run *run, Call *call, const Block *block, Scope scope) {
    if (!block || run->depth == DEEPEST_NESTING) {
        run_fail(run, call->task->node->inner,
                 block ? "is nested more than %d deep" : "has no body", DEEPEST_NESTING);
        return;
    }
    run->depth++;
    run->caller = call->caller.op ? &call->caller : run->caller;
    scope.tag = call->tag;
    call->activation = activation_create(run, plan_block(run, block, NULL, 0), &scope);
}

static void drop_block(Run *run, Call *call) {
    run->depth--;
    run->caller = call->caller.op ? call->caller.outer : run->caller;
    activation_free(call->activation);
    call->activation = NULL;
}

/* Replaces the list with the block's results. */
static bool end_block(Run *run, Call *call, TensorList *results) {
    const Op *op = call->task->node->inner;
    tensor_list_clear(results);
    SWAP(*results, call->activation->results);
    drop_block(run, call);
    vec_each (result, results)
        if (!*result)
            return run_fail(run, op, "is stuck: result %td never arrives", result - results->items);
    vec_each (result, results)
        if (call->caller.op && (*result)->kind == TENSOR_DEAD)
            return run_fail(run, op, "gets a dead value back from @%.*s",
                            STR_ARG(callee_name(op, call->caller.which)));
    return !run_has_failed(run);
}

static void begin_function(Run *run, Call *call, uint32_t which) {
    const Op *op = call->task->node->inner, *callee = callee_of(op, which);
    if (!callee) {
        run_fail(run, op, "calls @%.*s, which has no body here", STR_ARG(callee_name(op, which)));
        return;
    }
    if (run->spec.observer && run->spec.observer->calls)
        run->spec.observer->calls(run->spec.user, op, which);
    call->caller = (Caller){op, which, call_runs_function_whole(op), run->caller};
    begin_block(run, call, op_body(callee),
                (Scope){op_body(callee), call->values.items, call->values.count});
}

enum { CONDITION, BODY };

static const Attr *loop_name(Node *node) {
    if (!node->loop_name) {
        Buf label = {0};
        op_label(&label, node->op);
        node->loop_name = attr_string(op_module(node->op), buf_str(&label));
        buf_free(&label);
    }
    return node->loop_name;
}

/* Returns whether the body is to run. */
static bool end_condition(Run *run, Call *call) {
    const Op *op = call->caller.op;
    TensorList *test = &call->test;
    uint32_t goes_on = false;
    if (end_block(run, call, test) && !test->count)
        run_fail(run, op, "has a condition that returns nothing");
    /* A loop whose functions have no ops must reach the limit too. */
    if (!run_has_failed(run) && choose_way(run, op, test->items[0], 2, false, &goes_on) &&
        run->firings++ >= run->spec.most_firings)
        run_fail(run, op, "is still going at the limit of firings; is the loop endless?");
    tensor_list_clear(test);
    return goes_on && !run_has_failed(run);
}

void call_begin(Run *run, Call *call) {
    Task *task = call->task;
    const Op *op = task->node->inner;
    call->tag = task_tag(task);
    if (task->node->which != NOT_EXECUTOR) {
        begin_block(run, call, op_body(op), (Scope){.task = task});
        return;
    }
    if (task->node->data_count < first_call_argument(op) || !callee_count(op)) {
        run_fail(run, op, "is malformed; verify tells how");
        return;
    }
    for (uint32_t i = first_call_argument(op); i < task->node->data_count; i++)
        vec_push(&call->values, tensor_share(task->inputs[i]));
    CallKind kind = call_kind(op);
    if (kind == CALL_WHILE) {
        call->tag =
            (Tag){loop_name(task->node), ++run->entries, .outer = keep_outer_tag(run, call->tag)};
        begin_function(run, call, CONDITION);
    } else if (kind == CALL_PLAIN || choose_way(run, op, task->inputs[0], callee_count(op),
                                                kind == CALL_CASE, &task->way)) {
        begin_function(run, call, task->way);
    }
}

void call_go_on(Run *run, Call *call) {
    bool is_loop = call->task->node->loop_name;
    if (is_loop && call->caller.which == CONDITION) {
        if (end_condition(run, call))
            begin_function(run, call, BODY);
    } else if (end_block(run, call, &call->values) && is_loop) {
        call->tag.iteration++;
        begin_function(run, call, CONDITION);
    }
}

void call_free(Run *run, Call *call) {
    if (call->activation)
        drop_block(run, call);
    tensor_list_free(&call->values);
    tensor_list_free(&call->test);
    vec_free(&call->history);
}

bool compute_nested(Run *run, Task *task, Tensor **outputs) {
    Call whole = {task}, *call = &whole;
    if (run->calls.count && vec_last(&run->calls)->task == task)
        call = vec_last(&run->calls); /* it has been stepped through */
    else
        for (call_begin(run, call); call->activation; call_go_on(run, call))
            fire_to_end(call->activation);
    bool ok = !run_has_failed(run);
    for (size_t i = 0; ok && i < MIN(call->values.count, task->node->output_count - 1); i++)
        outputs[i] = tensor_share(call->values.items[i]);
    call_free(run, &whole);
    return ok;
}
