/* TensorFlow's ops: their signatures from its registry, and what the tf dialect says of them. */
#ifndef DIALECTS_TF_OP_TABLE_H
#define DIALECTS_TF_OP_TABLE_H

#include "dialects/dialects.h"
#include "ir/module.h"

enum TfTrait {
    TF_IN_REGISTRY = 1 << 0,
    TF_IN_DIALECT = 1 << 1,
    TF_STATEFUL = 1 << 2,
    TF_PURE = 1 << 3,
    TF_KNOWN_EFFECTS = 1 << 4,
    TF_OPERANDS_SAME_OR_REF = 1 << 5,
    TF_SAME_ELEMENT_TYPE = 1 << 6,
    TF_SAME_TYPE = 1 << 7,
    TF_SAME_SHAPE = 1 << 8,
    TF_BROADCASTS = 1 << 9,
    TF_CANNOT_DUPLICATE = 1 << 10,
    TF_NO_CONSTANT_FOLD = 1 << 11,
    TF_LAYOUT_AGNOSTIC = 1 << 12,
    TF_CWISE_UNARY = 1 << 13,
    TF_CWISE_BINARY = 1 << 14,
    TF_OPERAND_SEGMENTS = 1 << 15,
    TF_RESULT_SEGMENTS = 1 << 16,
    TF_TAKES_REFS = 1 << 17,
    TF_WRITES = 1 << 18, /* its known effects include a write */
    TF_MUST_EXECUTE = 1 << 19,
    TF_HAS_STATE = 1 << 20,       /* reads or writes something outside its operands */
    TF_OTHER_ARGUMENTS = 1 << 21, /* the dialect's operands or results are not the registry's */
    TF_NAMES_FUNCTIONS = 1 << 22,
};

/* Sets of types have a bit for each DataType number. An empty set allows any. */
typedef uint32_t TypeSet;

/* In a set of ranks, this one stands for those above it too. */
enum { HIGHEST_RANK = 7 };

/* How an output's shape follows from the inputs', for an op without a rule of its own. */
typedef enum TfShapeRule {
    SHAPE_RULE_NONE,
    SHAPE_RULE_SCALAR,
    SHAPE_RULE_LIKE_INPUT,
    SHAPE_RULE_BROADCAST, /* of its two inputs */
} TfShapeRule;

typedef struct TfArg {
    const char *name;
    const char *type_attr; /* a list of types if the argument is a list with no count_attr */
    const char *count_attr;
    int dtype; /* if it is fixed */
    TypeSet dialect_types;
    TfShapeRule shape_rule; /* only of an output that no list precedes */
    uint8_t shape_input;
    uint8_t refused_ranks; /* by the dialect: a bit for each */
    bool shares_element;   /* in the dialect, such arguments all have one element type */
    bool is_list, is_ref;
} TfArg;

/* What an attribute is to the dialect. MLIR leaves out a derived one, since types imply it. */
typedef enum TfRole { ROLE_NONE, ROLE_DERIVED, ROLE_OPTIONAL, ROLE_REQUIRED } TfRole;

typedef struct TfLimits {
    const char *choices; /* "SAME|VALID", or NULL */
    const char *number;  /* the type of a number, or of those in a list: "i64"; or NULL */
    int minimum;         /* of an integer, or of the length of a list; 0 for none */
} TfLimits;

typedef struct TfAttr {
    const char *name;
    const char *kind;          /* "int", "list(type)" */
    const char *default_value; /* in MLIR's syntax; NULL if there is none, or it is a tensor */
    TfLimits registry, dialect;
    TypeSet types;
    TfRole role;
    bool has_default, only_in_dialect;
} TfAttr;

typedef struct TfArgs {
    const TfArg *items;
    size_t count;
} TfArgs;

typedef struct TfOp {
    const char *name;
    unsigned traits;
    Arity regions;
    TfArgs inputs, outputs;
    struct {
        const TfAttr *items;
        size_t count;
    } attrs;
} TfOp;

/* By the name without "tf."; NULL if there is none. */
const TfOp *tf_op_named(Str name);
/* In the order of their names; NULL past the last. */
const TfOp *tf_op_at(size_t index);
/* The op that a name most likely misspells, or empty. */
Str tf_similar_op(Str name);
const TfAttr *tf_attr_named(const TfOp *signature, Str name);
/* Whether an attribute of this name gives the type or the length of one of the arguments. */
bool tf_attr_describes(const TfArgs *args, Str name);
/* NULL if it has none that can be spelt. */
const Attr *tf_default(Module *module, const TfAttr *attr);

/* What the dialect has resolved a kind of op to. */
typedef struct TfKind {
    const TfOp *signature;
    const struct OpRow *row; /* or NULL */
} TfKind;

/* These give NULL for an op of another dialect, or one that the table lacks. */

static inline const TfKind *tf_kind(const OpKind *kind) {
    return kind->dialect == &tf_dialect ? kind->info : NULL;
}

static inline const TfOp *tf_signature(const Op *op) {
    return tf_kind(op->kind) ? tf_kind(op->kind)->signature : NULL;
}

static inline bool tf_has(const Op *op, unsigned trait) {
    return tf_signature(op) && (tf_signature(op)->traits & trait);
}

/* The op's attribute, or else its default, or else NULL. */
const Attr *tf_attr(const Op *op, const char *name);

/* The operands or the results of an op, as its signature groups them. */
typedef struct TfSide {
    const Op *op;
    const TfArgs *args;
    uint32_t count; /* of values */
    bool is_results;
} TfSide;

TfSide tf_operands(const Op *op, const TfOp *signature);
/* The argument of its op's signature that an operand belongs to, or NULL. */
const TfArg *use_argument(const Use *use);
TfSide tf_results(const Op *op, const TfOp *signature);
/* How many values belong to an argument. The sizes add up to `count` only in a valid op. */
uint32_t tf_arg_size(TfSide side, const TfArg *arg);

static inline const Type *tf_side_type(TfSide side, uint32_t index) {
    return side.is_results ? side.op->results[index].type : side.op->operands[index].type;
}

/* The value that the op's operands and results imply for an attribute such as T or N; or NULL. */
const Attr *tf_derive_attr(const Op *op, const TfOp *signature, const TfAttr *attr);

/* Whether the op's attribute `shape` gives that of its result, or of what its handle holds. */
bool declares_shape(const Op *op);

/* Shapes as attributes: #tf_type.shape<2x?>. */
const Attr *shape_attr_of(Module *module, const Type *type);
/* A tensor type with the attribute's shape; unranked if it is NULL or no shape. */
const Type *type_with_shape_attr(Module *module, const Type *element, const Attr *shape);
bool attr_is_shape(const Attr *attr);
/* The name in @f or #tf_type.func<@f, {...}>, or empty. */
Str attr_callee(const Attr *attr);
/* The integers of array<i32: 1, 2>, dense<[1, 2]> or [1, 2]. Returns false past the end. */
bool attr_nth_integer(const Attr *attr, size_t index, int64_t *value);

#endif
