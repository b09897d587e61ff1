#include "dialects/analysis/bodies.h"

#include "dialects/analysis/shapes/engine.h"
#include "dialects/tf_executor/executor.h"

CallKind bodies_kind(const Op *op) {
    op = op_inner(op);
    return op->region_count ? infer_region_kind(op) : call_kind(op);
}

uint32_t bodies_count(const Op *op) {
    op = op_inner(op);
    return op->region_count && bodies_kind(op) ? op->region_count : callee_count(op);
}

Block *body_of(const Op *op, uint32_t index) {
    op = op_inner(op);
    if (op->region_count)
        return op_regions(op)[bodies_kind(op) == CALL_IF ? !index : index].first;
    const Op *function = callee_of(op, index);
    return function ? op_body(function) : NULL;
}

bool op_is_loop(const Op *op) {
    return bodies_kind(op) == CALL_WHILE || executor_op(op) == EXEC_LOOP_COND;
}

bool op_has_branches(const Op *op) {
    CallKind kind = bodies_kind(op);
    return kind == CALL_IF || kind == CALL_CASE;
}

Value *body_result(const Block *body, uint32_t index) {
    if (!body || !body->last || index >= body->last->operand_count)
        return NULL;
    Value *value = op_operand(body->last, index);
    const Op *graph = value_op(value);
    const Op *fetch =
        executor_op(graph) == EXEC_GRAPH && op_body(graph) ? op_body(graph)->last : NULL;
    return fetch && value->index < fetch->operand_count ? op_operand(fetch, value->index) : value;
}

Value *body_argument(const Block *body, uint32_t index) {
    return body && index < body->head->arg_count ? &body->head->args[index] : NULL;
}
