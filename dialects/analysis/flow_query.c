/* Questions about contexts, and the local patterns that make a loop variable. */
#include "dialects/analysis/flow.h"

typedef struct Kin {
    Context *next_child, *sibling;
} Kin;

static uint32_t number_from(Context *context, Kin *kin, uint32_t number, Pace *pace) {
    context->first = ++number;
    while (context && pace_step(pace)) {
        Context *child = kin[context->id].next_child;
        if (child) {
            kin[context->id].next_child = kin[child->id].sibling;
            child->first = ++number;
        }
        context->last = number;
        context = child ? child : context->parent;
    }
    return number;
}

void number_contexts(Flow *flow, Pace *pace) {
    Kin *kin = mem_zeroed(flow->contexts.count + 1, sizeof(Kin));
    for (size_t id = flow->contexts.count; id-- && pace_step(pace);) {
        Context *context = flow->contexts.items[id];
        if (context->parent) {
            kin[id].sibling = kin[context->parent->id].next_child;
            kin[context->parent->id].next_child = context;
        }
    }
    uint32_t number = 0;
    for (size_t id = 0; id < flow->contexts.count && pace_step(pace); id++)
        if (!flow->contexts.items[id]->parent)
            number = number_from(flow->contexts.items[id], kin, number, pace);
    free(kin);
}

bool context_within(const Context *inner, const Context *outer) {
    return inner && outer ? outer->first <= inner->first && inner->first <= outer->last
                          : inner == outer;
}

const Context *context_common(const Context *a, const Context *b) {
    if (a->frame == b->frame && (context_within(a, b) || context_within(b, a)))
        return a->depth < b->depth ? a : b;
    while (a != b && (a->depth || b->depth)) {
        const Context **deeper = a->depth > b->depth ? &a : &b;
        *deeper = (*deeper)->parent;
    }
    return a;
}

bool context_is_loop_exit(const Context *context) {
    return context->kind == CONTEXT_BRANCH && context->index == 0 && context_is_loop_test(context);
}

Value *context_predicate(const Context *branch) {
    return context_is_loop_test(branch) ? op_operand(branch->frame->loop_cond, 0)
                                        : branch->parent->predicate;
}

bool context_is_loop_test(const Context *context) {
    const Context *cond = context->kind == CONTEXT_BRANCH ? context->parent : context;
    return cond->kind == CONTEXT_COND && cond->parent->kind == CONTEXT_FRAME && cond->index == 2 &&
           cond->parent->loop_cond && value_op(cond->predicate) == cond->parent->loop_cond;
}

bool context_is_cond(const Context *context) {
    return context->kind == CONTEXT_COND && !context->same_as && !context_is_loop_test(context);
}

void branch_name(Buf *out, const Context *branch) {
    if (executor_op(branch->opener) == EXEC_SWITCH)
        buf_puts(out, branch->index ? "true" : "false");
    else
        buf_int(out, branch->index);
}

bool is_loop_merge(const Op *op) {
    if (sound_executor_op(op) == EXEC_MERGE)
        each_operand (use, op)
            if (executor_op(value_op(use->value)) == EXEC_SOURCE)
                return true;
    return false;
}

static Op *loop_merge_using(const Op *node) {
    each_use (use, node->results)
        if (is_loop_merge(use->user))
            return use->user;
    return NULL;
}

static Op *loop_merge_of_switch(const Op *node) {
    if (sound_executor_op(node) != EXEC_SWITCH ||
        executor_op(value_op(op_operand(node, 1))) != EXEC_LOOP_COND)
        return NULL;
    Op *merge = value_op(op_operand(node, 0));
    return is_loop_merge(merge) ? merge : NULL;
}

Op *loop_variable_of(const Op *node) {
    switch (sound_executor_op(node)) {
    case EXEC_MERGE:
        return is_loop_merge(node) ? (Op *)node : NULL;
    case EXEC_ENTER:
    case EXEC_SOURCE:
        return loop_merge_using(node);
    case EXEC_SINK:
        return next_iteration_partner(node) ? loop_merge_using(next_iteration_partner(node)) : NULL;
    case EXEC_SWITCH:
        return loop_merge_of_switch(node);
    case EXEC_EXIT:
        return loop_merge_of_switch(value_op(op_operand(node, 0)));
    default:
        return NULL;
    }
}
