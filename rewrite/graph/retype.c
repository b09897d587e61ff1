/* Keeps the types that must match a changed one: those of islands, graphs, functions and Sources
 * in full, and the element types of the ops that pass a value on. */
#include "rewrite/graph/retype.h"

#include "dialects/builtin/func.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/ops/row.h"
#include "rewrite/graph/surgery.h"

static void retype(Value *value, const Type *type, OpList *pending) {
    if (type == value->type || type->kind == TYPE_UNKNOWN)
        return;
    edit_set_type(value, type);
    each_use (use, value)
        vec_push(pending, use->user);
}

/* A result keeps its shape, and stays plain if it was no ref. */
static const Type *followed_type(Module *module, const Type *in, const Type *out) {
    if (!type_is_shaped(in) || !type_is_shaped(out))
        return out;
    in = type_is_ref(out) ? in : type_without_ref(module, in);
    bool same_element =
        type_without_subtypes(module, in)->element == type_without_subtypes(module, out)->element;
    return same_element ? out : type_with_element(module, out, in->element);
}

static void follow(Op *op, const Type *in, Value *result, OpList *pending) {
    Module *module = op_module(op);
    retype(result, followed_type(module, in, result->type), pending);
    const Type *element =
        type_element(type_without_subtypes(module, type_without_ref(module, result->type)));
    if (attr_is(op_attr(op, "T"), ATTR_TYPE))
        edit_set_attr(op, STR("T"), attr_type(module, element));
}

static void follow_terminator(Op *op, OpList *pending) {
    Op *parent = op_parent(op);
    ExecutorOp which = executor_op(op);
    uint32_t passed =
        which == EXEC_YIELD || which == EXEC_FETCH
            ? MIN(data_operand_count(op), parent->result_count - (which == EXEC_YIELD))
            : 0;
    for (uint32_t i = 0; i < passed; i++)
        retype(&parent->results[i], op->operands[i].type, pending);
    if (op_is(op, "func.return") && is_function(parent) && !op_body(parent)->next)
        edit_set_attr(parent, STR("function_type"), function_type_of_body(parent));
}

static void visit(Op *op, OpList *pending) {
    ExecutorOp which = sound_executor_op(op);
    Op *source = which == EXEC_SINK ? next_iteration_partner(op) : NULL;
    if (op_has(op, TRAIT_TERMINATOR) && op_parent(op)->result_count + is_function(op_parent(op))) {
        follow_terminator(op, pending);
    } else if (source) {
        retype(source->results, op->operands[1].type, pending);
        follow(op, op->operands[1].type, source->results, pending);
        follow(source, op->operands[1].type, source->results, pending);
    } else if (which == EXEC_SWITCH || which == EXEC_SWITCH_N || which == EXEC_ENTER ||
               which == EXEC_EXIT) {
        for (uint32_t i = 0; i + 1 < op->result_count; i++)
            follow(op, op->operands->type, &op->results[i], pending);
    } else if (which == EXEC_MERGE) {
        /* The first input alone gives the element type, or a loop's two would undo each other. */
        follow(op, op->operands->type, op->results, pending);
    } else if (op_passes_on_unless_fed(op)) {
        each_result (result, op)
            follow(op, op->operands[result->index].type, result, pending);
    }
}

/* A return is as wide as its function's type. */
static bool is_wide(const Op *op) {
    enum { MOST_FOLLOWED_AT_ONCE = 16 };
    uint32_t arguments = op->block && !op->next ? op->block->head->arg_count : 0;
    return op->operand_count + arguments > MOST_FOLLOWED_AT_ONCE && op_is_live(op);
}

/* Broken input can pass a value round in a circle, so the visits are counted. */
static size_t visit_budget(const OpList *ops) {
    return ops->count ? 8 * (size_t)op_module(ops->items[0])->op_count + ops->count : 0;
}

static void drain(Retyper *retyper, size_t *budget) {
    for (; retyper->pending.count && *budget; --*budget) {
        Op *op = vec_pop(&retyper->pending);
        if (is_wide(op))
            vec_push(&retyper->wide, op);
        else
            visit(op, &retyper->pending);
    }
    retyper->pending.count = 0;
}

static void follow_pending(Retyper *retyper) {
    size_t budget = visit_budget(&retyper->pending);
    drain(retyper, &budget);
}

void retyper_follow(Retyper *retyper, Op *user) {
    vec_push(&retyper->pending, user);
    follow_pending(retyper);
}

void retyper_set(Retyper *retyper, Value *value, const Type *type) {
    Op *owner = value_owner(value);
    retype(value, type, &retyper->pending);
    if (value->definer == FROM_BLOCK && is_function(owner) && op_body(owner)->last)
        vec_push(&retyper->pending, op_body(owner)->last);
    follow_pending(retyper);
}

void retyper_replace(Retyper *retyper, Value *old, Value *replacement) {
    each_use (use, old)
        if (use->type != replacement->type)
            vec_push(&retyper->pending, use->user);
    edit_replace_uses(old, replacement);
    follow_pending(retyper);
}

void retyper_finish(Retyper *retyper) {
    for (size_t budget = visit_budget(&retyper->wide); retyper->wide.count && budget;) {
        Table seen = {0};
        vec_each (op, &retyper->wide)
            if (op_is_live(*op) && set_add(&seen, *op))
                visit(*op, &retyper->pending);
        table_free(&seen);
        retyper->wide.count = 0;
        drain(retyper, &budget);
    }
    vec_free(&retyper->pending);
    vec_free(&retyper->wide);
}

void propagate_types(Op *user) {
    Retyper retyper = {0};
    retyper_follow(&retyper, user);
    retyper_finish(&retyper);
}

void set_type_and_propagate(Value *value, const Type *type) {
    Retyper retyper = {0};
    retyper_set(&retyper, value, type);
    retyper_finish(&retyper);
}

void replace_and_propagate(Value *old, Value *replacement) {
    Retyper retyper = {0};
    retyper_replace(&retyper, old, replacement);
    retyper_finish(&retyper);
}
