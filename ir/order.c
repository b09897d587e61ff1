#include "ir/order.h"

enum State { WAITING, ON_PATH, PLACED };

typedef struct Sorter {
    uint8_t *states; /* by op */
    Pace *pace;
    bool only_looks, found_cycle;
} Sorter;

typedef struct Visit {
    Op *op;
    const Op *reader; /* the op itself or one inside it, whose operands are being followed */
    uint32_t operand;
} Visit;

/* The next op of the same block that the visited one needs and that is not yet in place. */
static Op *next_needed(Sorter *sorter, Visit *visit) {
    for (; visit->reader; visit->reader = op_walk(visit->reader, visit->op), visit->operand = 0) {
        while (visit->operand < visit->reader->operand_count) {
            Op *needed = value_op(op_operand(visit->reader, visit->operand++));
            if (!needed || needed->block != visit->op->block)
                continue;
            if (sorter->states[needed->id] == WAITING && needed->next)
                return needed;
            sorter->found_cycle |= sorter->states[needed->id] != PLACED;
        }
    }
    return NULL;
}

static void sort_block(Sorter *sorter, const Block *block) {
    Vec(Visit) path = {0};
    each_op_paced (start, block, sorter->pace) {
        if (sorter->states[start->id] == WAITING)
            vec_push(&path, (Visit){start, start});
        while (path.count) {
            sorter->states[vec_last(&path).op->id] = ON_PATH;
            Op *needed = next_needed(sorter, &vec_last(&path));
            if (needed) {
                vec_push(&path, (Visit){needed, needed});
                continue;
            }
            Op *ready = vec_pop(&path).op;
            sorter->states[ready->id] = PLACED;
            if (!sorter->only_looks)
                edit_insert_before(ready, start);
        }
    }
    vec_free(&path);
}

bool block_has_cycle(const Block *block, uint8_t *states, Pace *pace) {
    Sorter sorter = {.pace = pace, .only_looks = true};
    sorter.states = states;
    sort_block(&sorter, block);
    return sorter.found_cycle;
}

void order_sort_blocks(Module *module, const BlockList *blocks) {
    Sorter sorter = {mem_zeroed(module->op_count, 1)};
    vec_each (block, blocks)
        sort_block(&sorter, *block);
    module->may_be_unsorted |= sorter.found_cycle;
    free(sorter.states);
}

/* Most edits leave the order as it is, and that can be seen near them. These functions look at no
 * more ops than the budget allows, and return false if it runs out. */

static bool is_defined_earlier(const Use *use, ptrdiff_t *budget) {
    const Op *definer = value_op(use->value);
    const Op *user = definer && definer->block ? op_ancestor_in(use->user, definer->block) : NULL;
    for (const Op *a = definer, *b = user; --*budget > 0; a = a->prev, b = b->prev) {
        if (!user)
            return true;
        if (a == user || !b)
            return false;
        if (b == definer || !a)
            return true;
    }
    return false;
}

static bool reads_in_order(const Op *op, ptrdiff_t *budget) {
    each_operand (use, op)
        if (!is_defined_earlier(use, budget))
            return false;
    return true;
}

static bool keeps_order(const Change *change, ptrdiff_t *budget) {
    const Op *op = change->op;
    if (change->kind == CHANGE_OPERAND && change->index < op->operand_count)
        return is_defined_earlier(&op->operands[change->index], budget);
    if (change->kind != CHANGE_PLACE)
        return reads_in_order(op, budget);
    each_result (value, op)
        each_use (use, value)
            if (!is_defined_earlier(use, budget))
                return false;
    for (const Op *inner = op; inner; inner = op_walk(inner, op))
        if (--*budget <= 0 || !reads_in_order(inner, budget))
            return false;
    return true;
}

static bool concerns_order(const Change *change) {
    return change->kind <= CHANGE_OPERAND_RESTORE && op_is_live(change->op);
}

static bool is_still_sorted(const Module *module, size_t mark) {
    const Journal *journal = &module->journal;
    ptrdiff_t budget = module->op_count / 4;
    for (size_t i = mark; i < journal->changes.count; i++)
        if (concerns_order(&journal->changes.items[i]) &&
            !keeps_order(&journal->changes.items[i], &budget))
            return false;
    return !module->may_be_unsorted;
}

void order_sort_changed_blocks(Module *module, size_t mark) {
    if (is_still_sorted(module, mark))
        return;
    const Journal *journal = &module->journal;
    Table seen = {0};
    BlockList blocks = {0};
    for (size_t i = mark; i < journal->changes.count; i++) {
        if (!concerns_order(&journal->changes.items[i]))
            continue;
        for (const Op *op = journal->changes.items[i].op;
             !op_has(op_parent(op), TRAIT_SYMBOL_TABLE) && set_add(&seen, op->block);
             op = op_parent(op))
            if (op_parent(op)->kind->def)
                vec_push(&blocks, op->block);
    }
    order_sort_blocks(module, &blocks);
    vec_free(&blocks);
    table_free(&seen);
}

int ops_by_id(const void *a, const void *b) {
    const Op *x = *(Op *const *)a, *y = *(Op *const *)b;
    return (x->id > y->id) - (x->id < y->id);
}
