#include "ir/order.h"

enum State { WAITING, ON_PATH, PLACED };

typedef struct Visit {
    Op *op;
    const Op *reader; /* the op itself or one inside it, whose operands are being followed */
    uint32_t operand;
} Visit;

/* The next op of the same block that the visited one needs and that is not yet in place. */
static Op *next_needed(Visit *visit, const uint8_t *states) {
    for (; visit->reader; visit->reader = op_walk(visit->reader, visit->op), visit->operand = 0) {
        while (visit->operand < visit->reader->operand_count) {
            Op *needed = value_op(op_operand(visit->reader, visit->operand++));
            if (needed && needed->block == visit->op->block && states[needed->id] == WAITING &&
                needed->next)
                return needed;
        }
    }
    return NULL;
}

static void sort_with(Block *block, uint8_t *states) {
    Vec(Visit) path = {0};
    each_op (start, block) {
        states[start->id] = ON_PATH;
        vec_push(&path, (Visit){start, start});
        while (path.count) {
            Op *needed = next_needed(&vec_last(&path), states);
            if (needed) {
                states[needed->id] = ON_PATH;
                vec_push(&path, (Visit){needed, needed});
                continue;
            }
            Op *ready = vec_pop(&path).op;
            states[ready->id] = PLACED;
            edit_insert_before(ready, start);
        }
    }
    vec_free(&path);
}

void sort_bodies(Module *module, const OpList *holders) {
    uint8_t *states = mem_zeroed(module->op_count, 1);
    vec_each (holder, holders)
        sort_with(op_body(*holder), states);
    free(states);
}

void sort_changed_blocks(Module *module, size_t mark) {
    const Journal *journal = &module->journal;
    Table seen = {0};
    uint8_t *states = mem_zeroed(module->op_count, 1);
    for (size_t i = mark, end = journal->changes.count; i < end; i++) {
        Change change = journal->changes.items[i];
        if (change.kind > CHANGE_OPERAND_RESTORE || !op_is_live(change.op))
            continue;
        for (const Op *op = change.op;
             !op_has(op_parent(op), TRAIT_SYMBOL_TABLE) && set_add(&seen, op->block);
             op = op_parent(op))
            if (op_parent(op)->kind->def)
                sort_with(op->block, states);
    }
    free(states);
    table_free(&seen);
}
