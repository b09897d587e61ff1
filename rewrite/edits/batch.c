#include "rewrite/edits/batch.h"

#include "rewrite/edits/edits.h"

typedef struct Retired {
    const Value *value;
    size_t successor_count;
    Value *successors[];
} Retired;

static void retire(Batch *batch, const Value *value, const ValueList *successors) {
    Retired *retired =
        arena_alloc(&batch->arena, sizeof(Retired) + successors->count * sizeof(Value *));
    retired->value = value;
    vec_each (successor, successors) {
        retired->successors[retired->successor_count++] = *successor;
        set_add(&batch->successors, *successor);
    }
    table_put(&batch->retired, pointer_slot(&batch->retired, value), retired);
}

bool batch_is_waited_for(Batch *batch, const Op *node) {
    const Value *control = control_result(node);
    return control && (control->uses || set_slot(&batch->successors, control)->item);
}

void batch_erase_node(Batch *batch, Op *node, const ValueList *successors) {
    Op *halves[] = {node, next_iteration_partner(node)};
    for (size_t i = 0; i < COUNT_OF(halves) && halves[i]; i++) {
        if (batch_is_waited_for(batch, halves[i])) {
            const Value *control = control_result(halves[i]);
            retire(batch, control, successors);
            each_use (use, control)
                vec_push(&batch->waiters, use->user);
        }
        edit_erase(halves[i]);
    }
}

void batch_erase_argument(Batch *batch, Value *argument) {
    retire(batch, argument, &(ValueList){0});
    vec_push(&batch->functions, value_owner(argument));
}

/* A successor may have been retired in its turn. */
static void list_successors(Batch *batch, const Op *waiter, const UseList *stale,
                            ValueList *successors) {
    Table seen = {0};
    ValueList found = {0};
    each_operand (use, waiter)
        set_add(&seen, use->value);
    vec_each (use, stale)
        vec_push(&found, (*use)->value);
    for (size_t i = 0; i < found.count; i++) {
        const Retired *retired = pointer_slot(&batch->retired, found.items[i])->item;
        if (!retired)
            vec_push(successors, found.items[i]);
        for (size_t k = 0; retired && k < retired->successor_count; k++)
            if (set_add(&seen, retired->successors[k]))
                vec_push(&found, retired->successors[k]);
    }
    table_free(&seen);
    vec_free(&found);
}

void batch_update_controls(Batch *batch, Op *waiter) {
    UseList stale = {0};
    ValueList successors = {0};
    each_operand (use, waiter)
        if (type_is_control(use->type) && pointer_slot(&batch->retired, use->value)->item)
            vec_push(&stale, use);
    if (stale.count && has_flexible_operands(waiter)) {
        list_successors(batch, waiter, &stale, &successors);
        exchange_operands(waiter, &stale, &successors);
    }
    vec_free(&stale);
    vec_free(&successors);
}

static void settle_arguments(Batch *batch, Op *function) {
    const BlockHead *head = op_body(function)->head;
    ValueList kept = {0};
    for (uint32_t i = 0; i < head->arg_count; i++)
        if (!pointer_slot(&batch->retired, &head->args[i])->item)
            vec_push(&kept, &head->args[i]);
    keep_arguments(function, &kept);
    vec_free(&kept);
}

void batch_finish(Batch *batch) {
    retyper_finish(&batch->retyper);
    Table settled = {0};
    vec_each (waiter, &batch->waiters)
        if (op_is_live(*waiter) && set_add(&settled, *waiter))
            batch_update_controls(batch, *waiter);
    vec_each (function, &batch->functions)
        if (set_add(&settled, *function))
            settle_arguments(batch, *function);
    table_free(&settled);
    table_free(&batch->retired);
    table_free(&batch->successors);
    vec_free(&batch->waiters);
    vec_free(&batch->functions);
    vec_free(&batch->altered);
    table_free(&batch->stated);
    arena_free(&batch->arena);
}
