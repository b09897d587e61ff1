/* Emits the common ops along axes, with their index operands. An axis is never negative here. */
#ifndef REWRITE_GRAPH_EMIT_AXES_H
#define REWRITE_GRAPH_EMIT_AXES_H

#include "rewrite/graph/emit.h"

/* Of a table that is worked out for a replacement, and so becomes part of the model. */
enum { LARGEST_TABLE = 1 << 22 };

/* Zeros; or NULL if the shape is unknown or too large for a table. */
Tensor *table_of_shape(Dtype dtype, Shape shape);

/* A scalar of the value's dtype. */
Value *emit_like(Emitter *e, const Value *value, double number);
/* An i32 scalar, which is a constant if it can be. */
Value *emit_size(Emitter *e, Value *value, int axis);
/* The i32 vector from 0 up to the limit. */
Value *emit_range(Emitter *e, Value *limit);

/* One size may be unknown, and so may any that is a multiple of a size of the node's inputs. */
Value *emit_reshape(Emitter *e, Value *value, Shape shape);
Value *emit_transpose(Emitter *e, Value *value, Shape order);
Value *emit_expand(Emitter *e, Value *value, int axis);
Value *emit_gather(Emitter *e, Value *value, Value *indices, int axis);
/* A length of -1 reaches to the end. */
Value *emit_slice(Emitter *e, Value *value, int axis, int64_t start, int64_t length);
/* With zeros, if `filling` is NULL. */
Value *emit_pad(Emitter *e, Value *value, int axis, int64_t before, int64_t after, Value *filling);
Value *emit_concat(Emitter *e, Value *const *values, size_t count, int axis);
/* These give the first part, which emit_part follows. */
Value *emit_split(Emitter *e, Value *value, int axis, int64_t count);
Value *emit_unpack(Emitter *e, Value *value, int axis);
Value *emit_pack(Emitter *e, Value *const *values, size_t count, int axis);
/* The kind is Sum, Max or the like. */
Value *emit_reduce(Emitter *e, const char *kind, Value *value, int axis);
Value *emit_clamp(Emitter *e, Value *value, double least, double most);

/* Another result of the same op. */
static inline Value *emit_part(Value *first, int64_t index) {
    return first ? first + index : NULL;
}

/* Gives a node's last result, and true, for a builder to return. */
static inline bool emit_last_result(Emitter *e, Value *value) {
    emit_result(e, value);
    return true;
}

#endif
