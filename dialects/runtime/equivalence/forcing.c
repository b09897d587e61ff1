#include "dialects/runtime/equivalence/forcing.h"

#include "dialects/analysis/flow.h"
#include "dialects/tf/calls.h"
#include "ir/naming.h"
#include "ir/support/random.h"

enum { FORCED_ONE_IN = 3 };

typedef struct Decider {
    Str name;
    uint32_t ways; /* of the Case whose index it computes, or 0 */
    bool is_lost;
} Decider;

static void add_decider(Forcing *forcing, const Op *op, uint32_t ways, bool can_be_lost) {
    Str name = op ? op_node_name(op) : (Str){0};
    forcing->has_lost_comparison |= can_be_lost && !name.len;
    if (!name.len)
        return;
    Slot *slot = map_slot(&forcing->deciders, name);
    if (!slot->item)
        table_put(&forcing->deciders, slot,
                  arena_copy(&forcing->arena, &(Decider){name}, sizeof(Decider)));
    Decider *decider = slot->item;
    decider->ways = MAX(decider->ways, ways);
    decider->is_lost |= can_be_lost;
}

static bool varies(const Activity *possible, const Op *op) {
    return op->result_count && (possible->is_unlimited || level_in(&possible->levels, of_op(op))) &&
           !level_in(&possible->constants, of_value(op->results));
}

void forcing_prepare(Forcing *forcing, const Module *module, const Activity *possible) {
    ValueMap sources = {0};
    each_nested (op, module->root) {
        bool is_switch = sound_executor_op(op) == EXEC_SWITCH_N;
        if (row_has(op_row(op), TFOP_COMPARES))
            add_decider(forcing, op, 0, varies(possible, op));
        else if (is_switch || (call_kind(op) == CALL_CASE && op->operand_count))
            add_decider(forcing, value_op(value_source_cached(&sources, op_operand(op, is_switch))),
                        is_switch ? op->result_count - 1 : callee_count(op), false);
    }
    value_map_free(&sources);
}

/* A pass that copies a node puts scopes before its name. */
static Decider *decider_for(Forcing *forcing, const Op *op) {
    Decider *decider = NULL;
    for (Str name = op_node_name(op); name.len && !decider; str_cut(&name, '/'))
        decider = map_get(&forcing->deciders, name);
    return decider;
}

void forcing_match(Forcing *forcing, const Module *module) {
    each_nested (op, module->root) {
        Decider *decider = row_has(op_row(op), TFOP_COMPARES) ? decider_for(forcing, op) : NULL;
        if (decider)
            decider->is_lost = false;
    }
    for (size_t i = 0; i < forcing->deciders.capacity; i++) {
        const Decider *decider = forcing->deciders.slots[i].item;
        forcing->has_lost_comparison |= decider && decider->is_lost;
    }
}

/* A sum, so that a < b goes with b > a. */
static uint64_t hash_operands(const Task *task) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < task->node->data_count; i++)
        if (tensor_is_numeric(task->inputs[i]) && task->inputs[i]->count)
            hash += random_next(&(uint64_t){(uint64_t)tensor_integer(task->inputs[i], 0)});
    return hash;
}

static Tensor *negated(const Tensor *truths) {
    Tensor *opposite = tensor_zeros(DTYPE_BOOL, &truths->shape);
    for (size_t i = 0; i < truths->count; i++)
        tensor_set_integer(opposite, i, !tensor_integer(truths, i));
    return opposite;
}

void force_result(Forcing *forcing, const Task *task) {
    const Node *node = task->node;
    const Tensor *result = node->outputs[0];
    if (!node->row || !tensor_is_dense(result))
        return;
    bool compares = row_has(node->row, TFOP_COMPARES) && result->dtype == DTYPE_BOOL;
    if (!compares && (result->shape.rank || !dtype_is_integer(result->dtype)))
        return;
    const Decider *decider = decider_for(forcing, node->inner);
    if (decider ? !compares && !decider->ways
                : !compares || result->shape.rank || !forcing->has_lost_comparison)
        return;
    uint64_t hash =
        forcing->seed + hash_operands(task) +
        (forcing->goes_by_name && decider ? (uint64_t)hash_str(decider->name) << 32 : 0);
    if (random_next(&hash) % FORCED_ONE_IN)
        return;
    tensor_store(node->outputs,
                 compares ? negated(result)
                          : tensor_scalar(result->dtype,
                                          (Number){(int64_t)(random_next(&hash) % decider->ways)}));
}

void forcing_free(Forcing *forcing) {
    table_free(&forcing->deciders);
    arena_free(&forcing->arena);
}
