/* How much counts of each op, value and operand. */
#ifndef DIALECTS_RUNTIME_EQUIVALENCE_LEVELS_H
#define DIALECTS_RUNTIME_EQUIVALENCE_LEVELS_H

#include "ir/op.h"
#include "ir/support/table.h"

/* Nothing, only that it is live, or its numbers too. */
typedef enum Level { LEVEL_NONE, LEVEL_LIVE, LEVEL_NUMBERS } Level;

enum { RESULTS_BY_OP = 3, OPERANDS_BY_OP = 4 };

typedef struct OpLevels {
    uint8_t of[1 + RESULTS_BY_OP + OPERANDS_BY_OP]; /* the op, its first results and operands */
} OpLevels;

/* Of one module. Each firing of each trial raises some, so most lie side by side, where a hash
 * table would miss the cache. All zeroes is empty. */
typedef struct Levels {
    Vec(OpLevels) by_op;
    Table others; /* of pointers, with a Level in each tag */
} Levels;

/* What has a level. */
typedef struct Subject {
    const void *item;
    const Op *op; /* whose OpLevels has it at `place`; or NULL */
    uint32_t place;
} Subject;

static inline Subject of_op(const Op *op) {
    return (Subject){op, op};
}

static inline Subject of_value(const Value *value) {
    return (Subject){value, value->index < RESULTS_BY_OP ? value_op(value) : NULL,
                     1 + value->index};
}

static inline Subject of_use(const Use *use) {
    uint32_t index = use_index(use);
    return (Subject){use, index < OPERANDS_BY_OP ? use->user : NULL, 1 + RESULTS_BY_OP + index};
}

Level level_in(const Levels *levels, Subject subject);
/* Returns false if it was that high already. */
bool raise_level(Levels *levels, Subject subject, Level level);
void levels_free(Levels *levels);

#endif
