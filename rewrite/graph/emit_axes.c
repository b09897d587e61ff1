#include "rewrite/graph/emit_axes.h"

Tensor *table_of_shape(Dtype dtype, Shape shape) {
    int64_t count = shape_count(&shape);
    return count >= 0 && count <= LARGEST_TABLE ? tensor_zeros(dtype, &shape) : NULL;
}

Value *emit_like(Emitter *e, const Value *value, double number) {
    return emit_scalar(e, emit_dtype(value), number);
}

Value *emit_size(Emitter *e, Value *value, int axis) {
    Shape shape = emit_shape(e, value);
    if (size_is_known(shape_dim(&shape, axis)))
        return emit_int(e, shape.dims[axis]);
    Value *sizes = EMIT_WITH(e, "Shape", emit_attrs(e, "out_type = i32"), value);
    return emit_gather(e, sizes, emit_int(e, axis), 0);
}

Value *emit_range(Emitter *e, Value *limit) {
    return EMIT(e, "Range", emit_int(e, 0), limit, emit_int(e, 1));
}

static Value *measure_in_inputs(Emitter *e, int64_t size) {
    for (uint32_t i = 0; size_symbol(size) && i < e->op->operand_count; i++) {
        Shape shape = emit_shape(e, emit_input(e, i));
        for (int axis = 0; axis < shape.rank; axis++) {
            int64_t own = shape.dims[axis];
            if (size_symbol(own) != size_symbol(size) || size_factor(size) % size_factor(own))
                continue;
            Value *measured = emit_size(e, emit_input(e, i), axis);
            return own == size ? measured
                               : EMIT(e, "Mul", measured,
                                      emit_int(e, size_factor(size) / size_factor(own)));
        }
    }
    return NULL;
}

static Value *emit_sizes(Emitter *e, const Shape *shape) {
    Value *sizes[MOST_DIMENSIONS];
    int left_open = 0;
    for (int axis = 0; axis < shape->rank; axis++) {
        int64_t size = shape->dims[axis];
        sizes[axis] = size_is_known(size) ? emit_int(e, size) : measure_in_inputs(e, size);
        if (!sizes[axis] && !left_open++)
            sizes[axis] = emit_int(e, -1);
    }
    return emit_pack(e, sizes, (size_t)shape->rank, 0);
}

Value *emit_reshape(Emitter *e, Value *value, Shape shape) {
    Shape own = emit_shape(e, value), written = shape;
    if (shape_is_known(&shape) && shape_equal(&own, &shape))
        return value;
    int unknown = 0;
    for (int axis = 0; axis < shape.rank; axis++) {
        unknown += !size_is_known(shape.dims[axis]);
        written.dims[axis] = size_is_known(shape.dims[axis]) ? shape.dims[axis] : -1;
    }
    /* Beside a size of 0, a -1 could stand for anything. */
    e->failed |= unknown && shape_count(&shape) == 0;
    return EMIT(e, "Reshape", value, unknown > 1 ? emit_sizes(e, &shape) : emit_ints(e, written));
}

Value *emit_transpose(Emitter *e, Value *value, Shape order) {
    for (int axis = 0; axis < order.rank; axis++)
        if (order.dims[axis] != axis)
            return EMIT(e, "Transpose", value, emit_ints(e, order));
    return order.rank == UNRANKED ? NULL : value;
}

Value *emit_expand(Emitter *e, Value *value, int axis) {
    return EMIT(e, "ExpandDims", value, emit_int(e, axis));
}

Value *emit_gather(Emitter *e, Value *value, Value *indices, int axis) {
    return EMIT(e, "GatherV2", value, indices, emit_int(e, axis));
}

/* A number for each axis of the value. */
static Value *emit_per_axis(Emitter *e, const Value *value, int axis, int64_t there,
                            int64_t elsewhere) {
    Shape list = {emit_shape(e, value).rank};
    for (int i = 0; i < list.rank; i++)
        list.dims[i] = i == axis ? there : elsewhere;
    return emit_ints(e, list);
}

Value *emit_slice(Emitter *e, Value *value, int axis, int64_t start, int64_t length) {
    Shape shape = emit_shape(e, value);
    if (!start && length == shape_dim(&shape, axis))
        return value;
    return EMIT(e, "Slice", value, emit_per_axis(e, value, axis, start, 0),
                emit_per_axis(e, value, axis, length, -1));
}

Value *emit_pad(Emitter *e, Value *value, int axis, int64_t before, int64_t after, Value *filling) {
    int rank = emit_shape(e, value).rank;
    if (!before && !after)
        return value;
    bool fits = axis < rank && before >= 0 && after >= 0 && MAX(before, after) <= INT32_MAX;
    Tensor *widths = fits ? tensor_zeros(DTYPE_I32, &SHAPE(rank, 2)) : NULL;
    if (widths) {
        tensor_set_integer(widths, 2 * (size_t)axis, before);
        tensor_set_integer(widths, 2 * (size_t)axis + 1, after);
    }
    return filling ? EMIT(e, "PadV2", value, emit_constant(e, widths), filling)
                   : EMIT(e, "Pad", value, emit_constant(e, widths));
}

Value *emit_concat(Emitter *e, Value *const *values, size_t count, int axis) {
    if (count == 1)
        return values[0];
    ValueList operands = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(&operands, values[i]);
    vec_push(&operands, emit_int(e, axis));
    Value *joined = emit_op(e, "ConcatV2", NULL, operands.items, operands.count);
    vec_free(&operands);
    return joined;
}

Value *emit_split(Emitter *e, Value *value, int axis, int64_t count) {
    return EMIT_WITH(e, "Split", emit_attrs(e, "num_split = %lld", (long long)count),
                     emit_int(e, axis), value);
}

Value *emit_unpack(Emitter *e, Value *value, int axis) {
    Shape shape = emit_shape(e, value);
    int64_t count = shape_dim(&shape, axis);
    e->failed |= count < 1;
    return EMIT_WITH(e, "Unpack", emit_attrs(e, "axis = %d, num = %lld", axis, (long long)count),
                     value);
}

Value *emit_pack(Emitter *e, Value *const *values, size_t count, int axis) {
    return emit_op(e, "Pack", emit_attrs(e, "axis = %d", axis), values, count);
}

Value *emit_reduce(Emitter *e, const char *kind, Value *value, int axis) {
    return EMIT(e, kind, value, emit_int(e, axis));
}

Value *emit_clamp(Emitter *e, Value *value, double least, double most) {
    Value *raised = EMIT(e, "Maximum", value, emit_like(e, value, least));
    return EMIT(e, "Minimum", raised, emit_like(e, value, most));
}
