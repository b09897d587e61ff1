/* What islet knows of each op beyond its signature. It is one row, in the file of its family. */
#ifndef DIALECTS_TF_OPS_ROW_H
#define DIALECTS_TF_OPS_ROW_H

#include "dialects/tf/op_table.h"

typedef struct OpContext OpContext;

enum TfOpFlag {
    /* What the op is. */
    TFOP_PASSES_ON = 1 << 0,    /* each result is the operand in the same place */
    TFOP_INPUT = 1 << 1,        /* a session feeds it; with an operand, that is its default */
    TFOP_VARIABLE = 1 << 2,     /* its result is a variable's handle or ref */
    TFOP_HAS_STATE = 1 << 3,    /* its kernel needs the store, so it is never folded */
    TFOP_SCRATCH = 1 << 4,      /* that state lasts only for one run */
    TFOP_ASSIGNS = 1 << 5,      /* to the variable that is its first input */
    TFOP_ASSERTS = 1 << 6,      /* it is there to fail */
    TFOP_COMPARES = 1 << 7,     /* it tests its inputs, and gives booleans */
    TFOP_SELECTS = 1 << 8,      /* from its second and third inputs, by its first */
    TFOP_READS_SHAPE = 1 << 9,  /* of its inputs, and not their elements */
    TFOP_ELEMENTWISE = 1 << 10, /* a result's element comes from the inputs' in the same place */
    /* It only copies elements of the inputs that have its result's type attribute, and zeros, so
     * inference can run its kernel on sizes that are not all known. */
    TFOP_MOVES = 1 << 11,
    TFOP_STATES_SHAPE = 1 << 12, /* its `shape` attribute is that of its result */
    TFOP_CALLS = 1 << 13,        /* its variant is a CallOp */
    TFOP_SENDS = 1 << 14,        /* its input to another part of a partitioned graph */
    TFOP_RECEIVES = 1 << 15,     /* what a node with the same attributes sends */
    TFOP_CHECKS = 1 << 16,       /* it passes its input on, or fails because of its elements */
    TFOP_UNIFORM = 1 << 17,      /* it draws from [0, 1), in the shape that its first input gives */
    TFOP_BATCH_NORM = 1 << 18,   /* of its first input, by a scale, offset, mean and variance */
    TFOP_COPIES = 1 << 19,       /* what it passes on no longer shares memory with a ref variable */
    TFOP_STATIC_TABLE = 1 << 22, /* it makes a table that must be filled before a lookup */
    TFOP_LOOKS_UP = 1 << 23,     /* in the table that is its first input */

    /* How its kernel is called. Without these, all inputs are dense and in their own dtypes. */
    TFOP_TAKES_ANY = 1 << 24, /* it also gets handles, lists and unknown values */
    TFOP_TAKES_REF = 1 << 25, /* it gets its first input as a ref, not as the variable's value */
    /* It gets its inputs, and makes its results, in dtype_widened of their dtypes. */
    TFOP_WIDENS = 1 << 26,
};

typedef struct OpRow {
    const char *name; /* without "tf." */
    /* Checks the inputs and attributes as far as they are known, and gives the results' shapes. The
     * kernel runs only after it has passed, and may rely on it. If NULL, the op table may know. */
    bool (*shape)(OpContext *ctx);
    bool (*kernel)(OpContext *ctx); /* NULL if the results are unknown */
    unsigned flags;
    const void *variant; /* tells apart the rows that share functions */
    /* Optional. What the dialect's own verifier demands of the stated types and attributes: see
     * verifiers/stated.h. It reports the first fault, and returns whether there is none. */
    bool (*verify)(Diagnostics *d, Op *op);
    /* Optional. The op on two sizes, for arithmetic on shapes that are not all known. */
    int64_t (*on_sizes)(int64_t a, int64_t b);
    /* Optional. For an op that writes through a ref: the one that only computes the new value. */
    const char *plain;
} OpRow;

/* NULL if there is none. */
const OpRow *op_row_named(Str name);

/* NULL for an op that has none, and for NULL. A constant of any dialect has that of Const. */
const OpRow *op_row(const Op *op);

static inline bool row_has(const OpRow *row, unsigned flag) {
    return row && (row->flags & flag);
}

/* Whether the op's results are its operands, unless they are fed. Takes NULL too. */
static inline bool op_passes_on_unless_fed(const Op *op) {
    return row_has(op_row(op), TFOP_PASSES_ON) && op->result_count &&
           op->operand_count == op->result_count;
}

/* The same, whatever is fed. */
static inline bool op_passes_on(const Op *op) {
    return op_passes_on_unless_fed(op) && !row_has(op_row(op), TFOP_INPUT);
}

#endif
