/* Ops, blocks, regions and values. All live in their module's arena and are never freed alone.
 * Broken IR is representable: a use may name no definition, or declare another type than it has. */
#ifndef IR_OP_H
#define IR_OP_H

#include "ir/dialect.h"
#include "ir/support/pace.h"

typedef struct Block Block;
typedef struct Use Use;

typedef enum Definer { FROM_OP, FROM_BLOCK, FROM_NOWHERE } Definer;

typedef struct Value {
    const Type *type;
    Use *uses;        /* those of live ops, in no particular order */
    const char *name; /* what follows '%', ended by a character that no name has; or NULL */
    uint32_t index;   /* among the results or arguments */
    unsigned definer : 2;
    unsigned pack : 30; /* N + 1 if it is written %name#N, else 0 */
} Value;

/* Values lie in rows behind their owner, so they need no pointer to it. Results follow their op,
 * and other values follow one of these. */
typedef struct ValueRow {
    union {
        Block *block;
        const char *wanted;
    } owner;
} ValueRow;

struct Use {
    Value *value;
    const Type *type; /* as the user declares it */
    Op *user;
    Use *next, **link;
};

/* Most blocks have no label and no arguments, and share one empty head. */
typedef struct BlockHead {
    Value *args;
    uint32_t arg_count;
    Str label;
    const Str *arg_locations; /* or NULL */
    uint32_t lead, end;       /* the label line's span in the source; 0 if there is none */
} BlockHead;

typedef struct Region {
    Block *first;
    uint32_t offset; /* in memory, from its op */
    /* The region is [open, close) in the source, and what follows its last op begins at `tail`.
     * `tail` is 0 if it has no braces there. */
    uint32_t open, tail, close;
} Region;

struct Block {
    Region *region;
    Block *next;
    Op *first, *last;
    const BlockHead *head;
};

enum OpFlag {
    OP_LIVE = 1 << 0,     /* reachable from the root; only then are its uses in use lists */
    OP_GENERIC = 1 << 1,  /* the source has it in generic syntax */
    OP_IMPLICIT = 1 << 2, /* a terminator that the source leaves out */
    OP_VERBATIM = 1 << 3, /* syntax not understood: see op_pieces */
    OP_WRAPPED = 1 << 4,  /* its text is the end of its wrapper's, and names no results */
    OP_BROKEN = 1 << 5,   /* has a syntax error, so its kind's rules are not applied */
    OP_IN_ORDER = 1 << 6, /* its operands were last seen to be one op's results, in order */
};

/* The results, the regions and a verbatim op's pieces follow the op in memory. */
struct Op {
    const OpKind *kind;
    Block *block;
    Op *prev, *next;
    Use *operands;
    const Attr *attrs;   /* a dictionary, properties included */
    uint32_t id;         /* dense, for side tables */
    uint32_t start, end; /* in the source; `end` is 0 if it has no text there */
    uint32_t operand_count, result_count;
    uint16_t region_count, flags;
    Value results[];
};

_Static_assert(offsetof(Op, results) == sizeof(Op), "value_op counts on it");

typedef enum Hole { HOLE_OPERAND, HOLE_REGION, HOLE_END } Hole;

/* Text of a verbatim op, then the place of its next operand or region. */
typedef struct Piece {
    Str text;
    Hole hole;
} Piece;

typedef Vec(Op *) OpList;
typedef Vec(Value *) ValueList;

typedef struct OpSpec {
    const OpKind *kind;
    Value *const *operands;
    size_t operand_count;
    const Type *const *result_types;
    size_t result_count;
    size_t region_count, piece_count;
    const Attr *attrs;
    Str location; /* must last as long as the module */
} OpSpec;

static inline Region *op_regions(const Op *op) {
    return (Region *)(op->results + op->result_count);
}

static inline Op *region_op(const Region *region) {
    return (Op *)((const char *)region - region->offset);
}

static inline Op *block_op(const Block *block) {
    return region_op(block->region);
}

static inline Piece *op_pieces(const Op *op) {
    return (Piece *)(op_regions(op) + op->region_count);
}

static inline uint32_t op_piece_count(const Op *op) {
    return op->flags & OP_VERBATIM ? op->operand_count + op->region_count + 1 : 0;
}

#define each_op(op, block) for (Op *op = (block)->first; op; op = op_next(op))
#define each_block(block, region) for (Block *block = (region)->first; block; block = block->next)
#define each_region(region, op) \
    for (Region *region = op_regions(op); region < op_regions(op) + (op)->region_count; region++)
#define each_operand(use, op) \
    for (Use *use = (op)->operands; use < (op)->operands + (op)->operand_count; use++)
#define each_result(value, op) \
    for (Value *value = (Value *)(op)->results; value < (op)->results + (op)->result_count; value++)
#define each_use(use, value) for (Use *use = (value)->uses; use; use = use->next)
/* Every op inside `root`, in the order of the text. */
#define each_nested(op, root) for (Op *op = op_walk(root, root); op; op = op_walk(op, root))

/* These end early if the pace says so. */
#define each_nested_paced(op, root, pace) \
    for (Op *op = op_walk(root, root); op && pace_step(pace); op = op_walk(op, root))
#define each_operand_paced(use, op, pace)                                                          \
    for (Use *use = (op)->operands; use < (op)->operands + (op)->operand_count && pace_step(pace); \
         use++)
#define each_op_paced(op, block, pace) \
    for (Op *op = (block)->first; op && pace_step(pace); op = op_next(op))

/* Building. These bypass the journal, so they are for readers and for ops not yet inserted. */
Op *op_create(const OpSpec *spec);
Block *block_create(Module *module);
/* Appends a new block to a region. */
Block *region_add_block(Region *region);
/* A head with unnamed arguments of these types, for `block`. */
BlockHead *block_head_create(Module *module, Block *block, const Type *const *types, size_t count);
/* `wanted` is the node name that was asked for, or NULL. */
Value *value_undefined(Module *module, const char *wanted, const Type *type);
/* Puts an op before `before`, or at the end; with no block, takes it out of the IR. */
void op_place(Op *op, Block *block, Op *before);
void use_set(Use *use, Value *value, const Type *type);
void use_unlink(Use *use);
void op_link_operands(Op *op);
void op_unlink_operands(Op *op);

/* A walk over a large module mostly waits for memory. Ops lie there much as they do in the text, so
 * this fetches what a walk will reach some lines later. A line is an op and its wrapper. */
static ALWAYS_INLINE void op_prefetch_ahead(const Op *op) {
    enum { DISTANCE = 4096, LINE_SIZE = 512 };
    mem_prefetch((const char *)op + DISTANCE, LINE_SIZE);
}

static inline Op *op_next(const Op *op) {
    op_prefetch_ahead(op);
    return op->next;
}

static inline Module *op_module(const Op *op) {
    return op->kind->module;
}

static inline Op *op_parent(const Op *op) {
    return op->block ? block_op(op->block) : NULL;
}

static inline bool op_is_live(const Op *op) {
    return op->flags & OP_LIVE;
}

static inline bool op_has(const Op *op, unsigned trait) {
    return op && (op->kind->traits & trait);
}

static inline bool op_is(const Op *op, const char *name) {
    return op && str_is(op->kind->name, name);
}

static inline const Attr *op_attr(const Op *op, const char *name) {
    return dict_get(op->attrs, name);
}

/* The first block of the first region, or NULL. */
static inline Block *op_body(const Op *op) {
    return op->region_count ? op_regions(op)->first : NULL;
}

/* The op that defines a value; NULL for an argument, an undefined value or no value. */
static inline Op *value_op(const Value *value) {
    return value && value->definer == FROM_OP ? (Op *)(value - value->index) - 1 : NULL;
}

/* The value must be an argument. */
static inline Block *value_block(const Value *argument) {
    return ((const ValueRow *)(argument - argument->index) - 1)->owner.block;
}

/* The op that has the value as a result, or in one of its blocks as an argument. The value must be
 * defined. */
static inline Op *value_owner(const Value *value) {
    return value->definer == FROM_BLOCK ? block_op(value_block(value))
                                        : (Op *)(value - value->index) - 1;
}

/* The node name that an undefined value was asked for by; else NULL. */
static inline const char *value_wanted(const Value *value) {
    return value->definer == FROM_NOWHERE ? ((const ValueRow *)value - 1)->owner.wanted : NULL;
}

static inline Value *op_operand(const Op *op, uint32_t index) {
    return index < op->operand_count ? op->operands[index].value : NULL;
}

static inline uint32_t use_index(const Use *use) {
    return (uint32_t)(use - use->user->operands);
}

/* The op after `op` in a preorder walk of `root`. */
Op *op_walk(const Op *op, const Op *root);
/* The same, without entering `op`. */
Op *op_walk_past(const Op *op, const Op *root);
bool op_contains(const Op *outer, const Op *inner);
/* The op itself, or the one around it, that stands directly in `block`; or NULL. */
Op *op_ancestor_in(const Op *op, const Block *block);
/* Whether it has as many operands, results and regions as its kind asks for. */
bool op_fits_its_kind(const Op *op);
/* Whether its syntax was understood too. */
bool op_is_well_formed(const Op *op);
/* The one op that a wrapper holds and whose results it passes on unchanged; or NULL. */
Op *op_wrapped(const Op *op);
/* The wrapped op, or else the op itself. */
Op *op_inner(const Op *op);
/* The wrapper that stands for this op or its terminator, or else the op itself. */
Op *op_outer(const Op *op);

#endif
