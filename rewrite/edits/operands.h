/* The operands that a user gives an op: nodes, and literals that become constants. */
#ifndef REWRITE_EDITS_OPERANDS_H
#define REWRITE_EDITS_OPERANDS_H

#include "dialects/analysis/flow.h"
#include "dialects/analysis/lookup.h"
#include "dialects/formats/numpy/numpy.h"
#include "dialects/tf/op_table.h"

typedef struct Operand {
    NodeRef node; /* a literal has no op */
    Str text;     /* of a literal, unless it is an array */
    const NumpyArray *array;
    const Type *type; /* that was written after a literal, or NULL */
} Operand;

typedef Vec(Operand) Operands;

static inline bool operand_is_literal(const Operand *operand) {
    return !operand->node.op;
}

/* The value that stands for a node where `user` is: itself, or the result of its island. */
Value *reach_node(NodeRef source, const Op *user, Buf *error);
bool value_is_visible(const Value *value, const Op *user);
/* Where new constants must wait to be in the innermost frame and branch that these values are in,
 * at a node before `before`. The first of equals wins. NULL if they need not wait. */
Value *innermost_value(const Flow *flow, const Op *before, const ValueList *values);
/* A value of the same frame and branch from further up, so that what waits for it does not keep
 * alive all that `value` needs. */
Value *earlier_value(const Flow *flow, const Op *before, Value *value);

/* literals.c */

/* Splits `0.5:f16` into its text and its type. */
Operand literal_operand(Module *module, Str word);
/* Whether the text is a number, a truth value, a list, a quoted string or dense<...>. */
bool looks_like_literal(Module *module, Str text);

/* The data operands of an op, of which some are literals. */
typedef struct Call {
    Module *module;
    const TfOp *signature; /* or NULL */
    TfSide side;           /* its op need have no more than attributes */
    const Operand *operands;
    Dtype usual; /* for a literal that the op leaves free; or DTYPE_NONE */
} Call;

/* The argument that an operand belongs to, or NULL. */
const TfArg *call_argument(const Call *call, uint32_t index);
/* Appends the constant for each operand, in the dtype that the op calls for, or NULL for a node. */
typedef Vec(const Attr *) Constants;
bool call_constants(const Call *call, Constants *constants, Buf *error);

#endif
