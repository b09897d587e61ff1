/* What a node does when it fires. */
#include "dialects/analysis/evaluate.h"
#include "dialects/runtime/engine.h"
#include "dialects/tf/calls.h"
#include "ir/naming.h"

/* Computing so many takes about as long as one firing of a scalar op. */
enum { ELEMENTS_FOR_A_FIRING = 16 };

bool run_fail(Run *run, const Op *op, const char *format, ...) {
    if (run_has_failed(run))
        return false;
    run->failed = op_outer(op);
    run->next_check = 0;
    op_label(&run->error, op);
    buf_char(&run->error, ' ');
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&run->error, format, arguments);
    va_end(arguments);
    return false;
}

static bool ask_way(Run *run, const Op *op, const Value *cause, uint32_t ways, uint32_t *way) {
    if (run->answers_used == run->answers.count) {
        int64_t answer = run->spec.decide ? run->spec.decide(run->spec.user, op, cause, ways) : -1;
        if (answer < 0) {
            run_fail(run, op, "cannot tell which way to go: feed ");
            value_label(&run->error, op_module(op), cause);
            return false;
        }
        vec_push(&run->answers, (Choice){run->moment, answer});
    }
    *way = (uint32_t)MIN(run->answers.items[run->answers_used].value, ways - 1);
    run->answers_used++;
    return true;
}

bool choose_way(Run *run, const Op *op, const Tensor *selector, uint32_t ways, bool is_index,
                uint32_t *way) {
    if (selector->kind == TENSOR_UNKNOWN)
        return ask_way(run, op, selector->about.cause, ways, way);
    return select_branch(op, selector, way) ||
           run_fail(run, op, "needs one %s to choose by", is_index ? "integer" : "boolean");
}

/* The executor's own ops write their node's outputs in place. */

static inline void set_output(Node *node, uint32_t index, Tensor *token) {
    if (node->outputs[index] != token)
        tensor_store(&node->outputs[index], tensor_share(token));
}

static bool fire_switch_n(Run *run, Task *task) {
    Node *node = task->node;
    uint32_t ways = node->output_count - 1;
    if (!choose_way(run, node->op, task->inputs[1], ways, node->which == EXEC_SWITCH_N, &task->way))
        return false;
    for (uint32_t i = 0; i < ways; i++)
        set_output(node, i, i == task->way ? task->inputs[0] : run->dead);
    return true;
}

static bool fire_switch(Run *run, Task *task) {
    Node *node = task->node;
    const Tensor *selector = task->inputs[1];
    if (!tensor_is_dense(selector) || selector->dtype != DTYPE_BOOL || selector->shape.rank ||
        node->output_count != 3)
        return fire_switch_n(run, task);
    bool way = *(const uint8_t *)selector->data;
    task->way = way;
    set_output(node, way, task->inputs[0]);
    set_output(node, !way, run->dead);
    return true;
}

static bool fire_merge(Run *run, Task *task) {
    while (run->indices.count <= task->way)
        vec_push(&run->indices, tensor_scalar(DTYPE_I32, (Number){(int64_t)run->indices.count}));
    set_output(task->node, 0, task->inputs[task->way]);
    set_output(task->node, 1, run->indices.items[task->way]);
    return true;
}

static bool fire_forward(Run *run, Task *task) {
    set_output(task->node, 0, task->inputs[0]);
    return true;
}

/* The predicate is settled here, so that all the loop's Switches go the same way. */
static bool fire_loop_cond(Run *run, Task *task) {
    if (task->inputs[0]->kind != TENSOR_UNKNOWN)
        return fire_forward(run, task);
    if (!choose_way(run, task->node->op, task->inputs[0], 2, false, &task->way))
        return false;
    tensor_store(task->node->outputs, tensor_scalar(DTYPE_BOOL, (Number){task->way}));
    return true;
}

static bool fire_idly(Run *run, Task *task) {
    return true;
}

static bool fire_malformed(Run *run, Task *task) {
    return run_fail(run, task->node->op, "is malformed; verify tells how");
}

/* The others compute theirs. */

/* Kernels read attributes from the op, so it has the call's values for as long as one runs. */
static bool compute_generic(const Run *run, OpContext *ctx) {
    Op *op = (Op *)ctx->op;
    const Attr *generic = op->attrs;
    op->attrs = bound_attrs(run, op);
    if (op_has_placeholders(op))
        ctx->row = NULL;
    bool ok = op_compute(ctx);
    op->attrs = generic;
    return ok;
}

static bool survive_complaint(Run *run, const Node *node) {
    const Observer *observer = run->spec.observer;
    if (!observer || !observer->forgives ||
        !observer->forgives(run->spec.user, node, buf_str(&run->complaint.text)))
        return run_fail(run, node->inner, "%s", buf_cstr(&run->complaint.text));
    run->complaint.text.len = 0;
    return true;
}

static bool compute_op(Run *run, Task *task, Tensor **outputs) {
    Node *node = task->node;
    if (node->live_count && !node->memo && !node->is_generic)
        node->memo = arena_new(&run->arena, OpMemo);
    OpContext *ctx = &run->context;
    ctx->op = node->inner;
    ctx->row = node->row;
    ctx->in = task->inputs;
    ctx->in_count = node->data_count;
    ctx->out = outputs;
    ctx->memo = node->memo;
    ctx->may_overwrite = !run->spec.observer;
    bool ok = node->is_generic ? compute_generic(run, ctx) : op_compute(ctx);
    if (outputs[0] && !run->spec.releases_values)
        run->work += outputs[0]->count / ELEMENTS_FOR_A_FIRING;
    return ok || survive_complaint(run, node);
}

/* Not in place, as a recursive call fires this same node. */
static ALWAYS_INLINE bool fire_by(Run *run, Task *task, bool (*compute)(Run *, Task *, Tensor **)) {
    enum { FEW = 4 };
    Node *node = task->node;
    uint32_t count = node->output_count - 1;
    Tensor *few[FEW] = {0}, **outputs = count < FEW ? few : mem_zeroed(count + 1, sizeof(Tensor *));
    bool ok = compute(run, task, outputs);
    run->next_check = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (ok && outputs[i]) {
            tensor_store(&node->outputs[i], outputs[i]);
            run->has_large_values |= is_large(outputs[i]);
        } else if (ok) {
            tensor_store(&node->outputs[i], tensor_unknown(&node->op->results[i]));
        } else {
            tensor_release(outputs[i]);
        }
    }
    /* A plain op may declare a control as its last result, and its kernel then fills that too. */
    tensor_release(outputs[count]);
    if (outputs != few)
        free((void *)outputs);
    return ok;
}

static bool fire_kernel(Run *run, Task *task) {
    return fire_by(run, task, compute_op);
}

static bool fire_op(Run *run, Task *task) {
    Node *node = task->node;
    Tensor *result = node->memo && node->memo->formula && node->output_count == 2
                         ? op_compute_scalar(node->memo, task->inputs[0],
                                             task->inputs[node->data_count - 1], run->context.pool)
                         : NULL;
    if (!result)
        return fire_kernel(run, task);
    tensor_store(node->outputs, result);
    return true;
}

static bool fire_constant(Run *run, Task *task) {
    return task->node->live_count || fire_kernel(run, task);
}

static bool fire_nested(Run *run, Task *task) {
    return fire_by(run, task, compute_nested);
}

static const struct Rule {
    bool (*fire)(Run *run, Task *task);
    uint32_t inputs, outputs;
} rules[NOT_EXECUTOR + 1] = {
    [EXEC_GRAPH] = {fire_nested},         [EXEC_ISLAND] = {fire_nested},
    [EXEC_SWITCH] = {fire_switch, 2, 2},  [EXEC_SWITCH_N] = {fire_switch_n, 2, 1},
    [EXEC_MERGE] = {fire_merge, 1, 2},    [EXEC_ENTER] = {fire_forward, 1, 1},
    [EXEC_SINK] = {fire_forward, 1, 1},   [EXEC_EXIT] = {fire_forward, 1, 1},
    [EXEC_CONTROL_TRIGGER] = {fire_idly}, [EXEC_LOOP_COND] = {fire_loop_cond, 1, 1},
    [NOT_EXECUTOR] = {fire_op},
};

static bool only_forwards(const Node *node) {
    return node->data_count == 1 && node->output_count == 2 && node->inner->result_count == 1 &&
           (row_has(node->row, TFOP_RECEIVES) || op_passes_on(node->inner));
}

void choose_firing(Run *run, Node *node) {
    const struct Rule *rule = &rules[node->which];
    if (!rule->fire || node->data_count < rule->inputs || node->output_count <= rule->outputs)
        node->fire = fire_malformed;
    else if (node->which != NOT_EXECUTOR)
        node->fire = rule->fire;
    else
        node->fire = node->is_constant        ? fire_constant
                     : call_kind(node->inner) ? fire_nested
                     : only_forwards(node)    ? fire_forward
                                              : fire_op;
    /* The executor's own ops leave alone any results beyond those of their kind. */
    uint32_t control = node->output_count - 1;
    for (uint32_t i = rule->outputs; node->which != NOT_EXECUTOR && i < control; i++)
        node->outputs[i] = tensor_unknown(&node->op->results[i]);
    node->outputs[control] = tensor_share(run->control);
}

static bool keeps_ref(const Node *node, uint32_t input) {
    if (!node->takes_ref || !input)
        return node->takes_ref;
    if (!node->row || !node->row->kernel)
        return node->which != EXEC_SWITCH;
    const TfOp *signature = tf_signature(node->inner);
    return signature && input < signature->inputs.count && signature->inputs.items[input].is_ref;
}

static bool shares_memory(const Node *node) {
    return node->which == NOT_EXECUTOR
               ? op_passes_on(node->inner) && !row_has(node->row, TFOP_COPIES)
               : node->which >= EXEC_SWITCH;
}

/* A ref is read when its user fires, not when it was sent. */
static bool settle_input(Run *run, Task *task, uint32_t index) {
    Tensor **input = &task->inputs[index];
    if (*input && ((*input)->kind != TENSOR_REF || !keeps_ref(task->node, index))) {
        tensor_store(input, token_read(*input, shares_memory(task->node)));
        run->has_large_values |= is_large(*input);
    }
    return *input || run_fail(run, task->node->op, "got two tokens on one edge in one iteration");
}

bool settle_inputs(Run *run, Task *task) {
    const Node *node = task->node;
    bool is_merge = node->which == EXEC_MERGE && node->data_count;
    for (uint32_t i = is_merge ? task->way : 0, end = is_merge ? i + 1 : node->data_count; i < end;
         i++)
        if ((!task->inputs[i] || tensor_follows_variable(task->inputs[i])) &&
            !settle_input(run, task, i))
            return false;
    return true;
}
