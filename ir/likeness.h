/* Most ops of a large module are like an earlier one in all but their edges, so what was worked out
 * for that one need not be worked out again. */
#ifndef IR_LIKENESS_H
#define IR_LIKENESS_H

#include "ir/op.h"
#include "ir/support/table.h"

enum { LIKENESS_PLACES = 256 };

/* Whether they have the same kind, attributes, and declared types of operands and results. */
static inline bool ops_are_alike(const Op *a, const Op *b) {
    if (!a || a->kind != b->kind || a->attrs != b->attrs || a->operand_count != b->operand_count ||
        a->result_count != b->result_count)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (a->operands[i].type != b->operands[i].type)
            return false;
    for (uint32_t i = 0; i < a->result_count; i++)
        if (a->results[i].type != b->results[i].type)
            return false;
    return true;
}

/* An index into a cache of LIKENESS_PLACES entries. It is the same for ops that are alike. */
static inline size_t likeness_place(const Op *op) {
    uintptr_t types =
        (op->operand_count ? (uintptr_t)op->operands[op->operand_count - 1].type : 0) * 3 +
        (op->result_count ? (uintptr_t)op->results->type : 0) * 5;
    return hash_mix(op->operand_count, (uintptr_t)op->kind + (uintptr_t)op->attrs * 7 + types) %
           LIKENESS_PLACES;
}

#endif
