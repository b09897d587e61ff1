/* Builds the subgraph that takes the place of one node. The new nodes get their names, types,
 * frame, branch and control inputs from it. After a failure every function does nothing and gives
 * NULL, so a builder need not check each step; the caller rolls the journal back. */
#ifndef REWRITE_GRAPH_EMIT_H
#define REWRITE_GRAPH_EMIT_H

#include "dialects/analysis/shapes/inference.h"
#include "dialects/tf/ops/context.h"
#include "rewrite/graph/surgery.h"

typedef struct Emitter {
    Module *module;
    Op *node;             /* that is replaced; or a plain op, outside any graph */
    const Op *op;         /* the tf op in it */
    Inference *inference; /* which the emitter keeps valid for the values that it knew */
    bool is_confined;     /* the node is in a loop or a branch */
    Value *anchor;        /* an input from that very loop or branch, or NULL */
    Value *gate;          /* its control, once one is needed */
    ValueList results;
    OpList made; /* the new nodes */
    bool failed;
    Table facts; /* of the new values */
    TensorList held;
    Arena arena;
} Emitter;

/* The analyses describe the module as it was before any replacement that has been made since. */
Emitter emitter_for(Op *node, const Flow *flow, Inference *inference);
/* The same for a node that `outer` has made. */
Emitter emitter_within(const Emitter *outer, Op *node);
/* Whether the node can take its inputs, for all that is known. Builders rely on that. */
bool emitter_check_node(Emitter *e);
/* Puts the results in the node's place, under its name. Fails if one that is needed is missing. */
bool emitter_finish(Emitter *e);
void emitter_free(Emitter *e);

/* What is known of a value, old or new. These take NULL too. */

Value *emit_input(const Emitter *e, uint32_t index);
Shape emit_shape(Emitter *e, const Value *value);
Dtype emit_dtype(const Value *value);
/* For an old value that has been given another meaning, which inference does not know. */
void emit_assume(Emitter *e, const Value *value, Shape shape);
/* Its elements, or NULL if they are not all known. */
const Tensor *emit_known(Emitter *e, const Value *value);
/* Its one integer, or SIZE_UNKNOWN. */
int64_t emit_known_int(Emitter *e, const Value *value);
Shape emit_result_shape(Emitter *e, uint32_t index);
/* What an op of this kind, with the node's attributes, computes from other inputs; or NULL. The
 * result has the dtype of the first input, and the caller releases it. */
Tensor *emit_probe(Emitter *e, const char *kind, Tensor *const *inputs);
/* For reading the node's attributes with ctx_int and its kin, which apply defaults. */
#define ATTRS_OF(e) (&(OpContext){(e)->op})
/* Whether anything reads this result of the node, or may ask for it by name. */
bool emit_needs_result(const Emitter *e, uint32_t index);

/* New nodes. */

/* Attributes in MLIR's syntax, without braces. One such as DstT chooses a result's type. */
const Attr *emit_attrs(Emitter *e, const char *format, ...) PRINTF_LIKE(2);
/* Gives the first result, which the others follow. Fails if the op cannot take the operands. */
Value *emit_op(Emitter *e, const char *kind, const Attr *attrs, Value *const *operands,
               size_t count);
#define EMIT_WITH(e, kind, attrs, ...)                \
    emit_op(e, kind, attrs, (Value *[]){__VA_ARGS__}, \
            sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *))
#define EMIT(e, kind, ...) EMIT_WITH(e, kind, NULL, __VA_ARGS__)

/* Takes over the tensor, which may be NULL for being too large. */
Value *emit_constant(Emitter *e, Tensor *owned);
Value *emit_scalar(Emitter *e, Dtype dtype, double number);
Value *emit_int(Emitter *e, int64_t integer);
/* A vector of i32, as in emit_ints(e, SHAPE(0, 2, 1)). Fails on an unknown size. */
Value *emit_ints(Emitter *e, Shape integers);
/* The value itself, if it has that dtype. */
Value *emit_cast(Emitter *e, Value *value, Dtype dtype);

/* Gives the node's next result. One that is not needed may be NULL, or left off the end. */
void emit_result(Emitter *e, Value *value);

#endif
