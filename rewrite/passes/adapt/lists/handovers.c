#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/ops/row.h"
#include "rewrite/passes/adapt/lists/lists.h"

typedef struct End {
    const void *use_or_value;
    Handover *first;
} End;

static Handover **first_at(Handovers *handovers, const void *use_or_value) {
    Slot *slot = pointer_slot(&handovers->ends, use_or_value);
    if (!slot->item)
        table_put(&handovers->ends, slot,
                  arena_copy(&handovers->arena, &(End){use_or_value}, sizeof(End)));
    return &((End *)slot->item)->first;
}

/* Only the values that could be a list, a handle or a flow are of interest. */
static void add(Handovers *handovers, Use *from, Value *to) {
    if (!type_is_variant(to->type) && !type_is_resource(to->type) &&
        (dtype_of(to->type) != DTYPE_F32 || to->type->rank > 0))
        return;
    Handover **same_from = first_at(handovers, from), **same_to = first_at(handovers, to);
    *same_from = *same_to = arena_copy(
        &handovers->arena, &(Handover){from, to, *same_from, *same_to}, sizeof(Handover));
}

/* The data operands from `first` on, each to its value. */
static void add_each(Handovers *handovers, const Op *op, uint32_t first, Value *values,
                     uint32_t count) {
    for (uint32_t i = 0; i < count && first + i < op->operand_count; i++)
        if (!type_is_control(op->operands[first + i].type))
            add(handovers, &op->operands[first + i], &values[i]);
}

static void add_arguments(Handovers *handovers, const Op *from, uint32_t first, const Op *call) {
    for (uint32_t i = 0; i < callee_count(call); i++) {
        const BlockHead *head = op_body(callee_of(call, i))->head;
        add_each(handovers, from, first, head->args, head->arg_count);
    }
}

static bool has_plain_callees(const Op *call) {
    for (uint32_t i = 0; i < callee_count(call); i++) {
        const Block *body = callee_of(call, i) ? op_body(callee_of(call, i)) : NULL;
        if (!body || body->next || !op_is(body->last, "func.return"))
            return false;
    }
    return call_kind(call) != CALL_WHILE || callee_count(call) == 2;
}

static void add_call(Handovers *handovers, Op *call) {
    bool is_loop = call_kind(call) == CALL_WHILE;
    add_arguments(handovers, call, first_call_argument(call), call);
    for (uint32_t i = is_loop; i < callee_count(call); i++)
        add_each(handovers, op_body(callee_of(call, i))->last, 0, call->results,
                 call->result_count);
    if (is_loop) {
        add_each(handovers, call, 0, call->results, call->result_count);
        add_arguments(handovers, op_body(callee_of(call, WHILE_BODY))->last, 0, call);
    }
}

static void add_op(Handovers *handovers, Op *op) {
    ExecutorOp which = sound_executor_op(op);
    if (which == EXEC_YIELD || which == EXEC_FETCH) {
        add_each(handovers, op, 0, op_parent(op)->results, op_parent(op)->result_count);
    } else if (is_sound_switch(op) || which == EXEC_ENTER || which == EXEC_EXIT) {
        each_result (result, op)
            add(handovers, op->operands, result);
    } else if (which == EXEC_MERGE) {
        for (uint32_t i = 0, count = data_operand_count(op); i < count; i++)
            add(handovers, &op->operands[i], op->results);
    } else if (which == EXEC_SINK && next_iteration_partner(op)) {
        add(handovers, &op->operands[1], next_iteration_partner(op)->results);
    } else if (op_passes_on(op)) {
        add_each(handovers, op, 0, op->results, op->result_count);
    } else if (call_kind(op) && has_plain_callees(op)) {
        add_call(handovers, op);
    }
}

void handovers_find(Handovers *handovers, Module *module) {
    each_nested (op, module->root)
        add_op(handovers, op);
}

void handovers_free(Handovers *handovers) {
    table_free(&handovers->ends);
    arena_free(&handovers->arena);
}

const Handover *handovers_from(Handovers *handovers, const Use *use) {
    return *first_at(handovers, use);
}

const Handover *handovers_to(Handovers *handovers, const Value *value) {
    return *first_at(handovers, value);
}
