/* Replacements that do an op's work on fewer dimensions, or by reshaping and transposing. */
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

/* Every target transposes so many. */
enum { SAFE_RANK = 4 };

/* Transposing, by bringing one run of axes after another to its place. */

static Shape permuted(const Shape *shape, const Shape *order) {
    Shape result = *order;
    for (int i = 0; i < order->rank; i++)
        result.dims[i] = shape_dim(shape, order->dims[i]);
    return result;
}

/* The value may have any shape with as many elements as `shape`, and so has the result. */
static Value *transpose_in_steps(Emitter *e, Value *x, const Shape *shape, const Shape *order) {
    Shape present = {order->rank};
    for (int i = 0; i < present.rank; i++)
        present.dims[i] = i;
    for (int done = 0, length = 0; done < order->rank; done += length) {
        int start = shape_find(&present, order->dims[done]);
        for (length = 1; start + length < present.rank &&
                         present.dims[start + length] == order->dims[done + length];)
            length++;
        Shape sizes = permuted(shape, &present), next = {0};
        const int cuts[] = {0, done, start, start + length, present.rank}, swapped[] = {0, 2, 1, 3};
        Shape blocks = {SAFE_RANK};
        for (int i = 0; i < SAFE_RANK; i++) {
            blocks.dims[i] = shape_product(&sizes, cuts[i], cuts[i + 1]);
            shape_extend(&next, &present, cuts[swapped[i]], cuts[swapped[i] + 1]);
        }
        if (blocks.dims[1] != 1 && blocks.dims[2] != 1)
            x = emit_transpose(e, emit_reshape(e, x, blocks), SHAPE(0, 2, 1, 3));
        present = next;
    }
    return x;
}

/* A vector or a matrix of integers, row by row. Unranked if it is not known. */
static Shape known_list(Emitter *e, uint32_t input) {
    const Tensor *known = emit_known(e, emit_input(e, input));
    Shape list = known ? SHAPE_SCALAR : SHAPE_UNRANKED;
    for (size_t i = 0; known && i < known->count; i++)
        shape_append(&list, tensor_integer(known, i));
    return list;
}

static bool split_transpose(Emitter *e, const Replacement *self) {
    Shape shape = emit_shape(e, emit_input(e, 0)), order = known_list(e, 1);
    if (shape.rank <= SAFE_RANK || order.rank != shape.rank)
        return false;
    for (int axis = 0; axis < order.rank; axis++)
        if (shape_find(&order, axis) == order.rank)
            return false;
    Value *moved = transpose_in_steps(e, emit_input(e, 0), &shape, &order);
    return emit_last_result(e, emit_reshape(e, moved, permuted(&shape, &order)));
}

/* Padding and slicing, one axis at a time. */

/* The axis, between all that come before it and all that come after. */
static Value *around_axis(Emitter *e, Value *x, const Shape *shape, int axis) {
    return emit_reshape(e, x,
                        SHAPE(shape_product(shape, 0, axis), shape->dims[axis],
                              shape_product(shape, axis + 1, shape->rank)));
}

static bool pad_each_axis(Emitter *e, const Replacement *self) {
    Value *x = emit_input(e, 0);
    Shape shape = emit_shape(e, x), borders = known_list(e, 1);
    if (shape.rank <= SAFE_RANK || borders.rank != 2 * shape.rank)
        return false;
    const int64_t *widths = borders.dims;
    for (int axis = 0; axis < shape.rank; axis++, widths += 2) {
        if (!widths[0] && !widths[1])
            continue;
        x = emit_pad(e, around_axis(e, x, &shape, axis), 1, widths[0], widths[1], emit_input(e, 2));
        shape.dims[axis] = size_add(shape.dims[axis], size_add(widths[0], widths[1]));
    }
    return emit_last_result(e, emit_reshape(e, x, shape));
}

static bool slice_each_axis(Emitter *e, const Replacement *self) {
    Value *x = emit_input(e, 0);
    Shape shape = emit_shape(e, x), starts = known_list(e, 1), lengths = known_list(e, 2);
    if (shape.rank <= SAFE_RANK || starts.rank != shape.rank || lengths.rank != shape.rank)
        return false;
    for (int axis = 0; axis < shape.rank; axis++) {
        int64_t start = starts.dims[axis], length = lengths.dims[axis];
        if (!start && (length == -1 || length == shape.dims[axis]))
            continue;
        x = emit_slice(e, around_axis(e, x, &shape, axis), 1, start, length);
        shape.dims[axis] = length == -1 ? size_subtract(shape.dims[axis], start) : length;
    }
    return emit_last_result(e, emit_reshape(e, x, shape));
}

/* Blocks between the batch and space. */

/* Space is the batch, each spatial axis and its place in a block, and the rest. Gives those sizes,
 * and the order that puts the places before the batch. */
static bool plan_blocks(Emitter *e, const Shape *batches, Shape *space, Shape *order) {
    Shape blocks = known_list(e, 1);
    int count = blocks.rank;
    if (count < 1 || 2 * count + 2 > MOST_DIMENSIONS || batches->rank <= count ||
        known_list(e, 2).rank != 2 * count)
        return false;
    *space = SHAPE(size_divide(batches->dims[0], shape_count(&blocks)));
    *order = (Shape){2 * count + 2};
    for (int i = 0; i < count; i++) {
        shape_extend(space, &SHAPE(batches->dims[1 + i], blocks.dims[i]), 0, 2);
        order->dims[i] = 2 * i + 2;
        order->dims[count + 1 + i] = 2 * i + 1;
    }
    shape_append(space, shape_product(batches, count + 1, batches->rank));
    order->dims[2 * count + 1] = 2 * count + 1;
    return true;
}

static bool space_to_batch(Emitter *e, const Replacement *self) {
    Shape result = emit_result_shape(e, 0), borders = known_list(e, 2), space, order;
    if (!plan_blocks(e, &result, &space, &order))
        return false;
    Value *x = emit_input(e, 0);
    for (int i = 0; i < borders.rank; i += 2)
        x = emit_pad(e, x, 1 + i / 2, borders.dims[i], borders.dims[i + 1], NULL);
    return emit_last_result(e, emit_reshape(e, transpose_in_steps(e, x, &space, &order), result));
}

static bool batch_to_space(Emitter *e, const Replacement *self) {
    Shape input = emit_shape(e, emit_input(e, 0)), borders = known_list(e, 2), space, order;
    if (!plan_blocks(e, &input, &space, &order))
        return false;
    Shape batches = permuted(&space, &order), back = order, result = emit_result_shape(e, 0),
          whole = result;
    for (int i = 0; i < order.rank; i++)
        back.dims[i] = shape_find(&order, i);
    for (int i = 0; i < borders.rank; i += 2)
        whole.dims[1 + i / 2] = shape_product(&space, i + 1, i + 3);
    Value *x = emit_reshape(e, transpose_in_steps(e, emit_input(e, 0), &batches, &back), whole);
    for (int i = 0; i < borders.rank; i += 2)
        x = emit_slice(e, x, 1 + i / 2, borders.dims[i], result.dims[1 + i / 2]);
    return emit_last_result(e, emit_reshape(e, x, result));
}

/* Broadcasting. Neighbouring axes can be one if the same operands stretch along both. */

enum { MOST_OPERANDS = 3 };

/* A bit for each operand that has more than one element along the axis, which counts from the end.
 * Negative if it is not known which of them stretches. */
static int spanning_operands(const Shape *shapes, uint32_t count, int axis) {
    int spanning = 0;
    int64_t common = 1;
    for (uint32_t i = 0; i < count; i++) {
        int64_t size = -axis > shapes[i].rank ? 1 : shape_dim(&shapes[i], axis);
        if (size == 1)
            continue;
        if (spanning && (size != common || size == SIZE_UNKNOWN))
            return -1;
        spanning |= 1 << i;
        common = size;
    }
    return spanning;
}

static bool merge_broadcast_axes(Emitter *e, const Replacement *self) {
    Shape result = emit_result_shape(e, 0), shapes[MOST_OPERANDS], merged[MOST_OPERANDS] = {0};
    uint32_t count = e->op->operand_count;
    if (result.rank <= SAFE_RANK || count > MOST_OPERANDS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        shapes[i] = emit_shape(e, emit_input(e, i));
    for (int axis = -result.rank, previous = 0; axis < 0; axis++) {
        int spanning = spanning_operands(shapes, count, axis);
        if (spanning < 0)
            return false;
        for (uint32_t i = 0; spanning && i < count; i++) {
            if (spanning != previous)
                shape_append(&merged[i], 1);
            int64_t *last = &merged[i].dims[merged[i].rank - 1];
            *last = size_multiply(*last, spanning >> i & 1 ? shape_dim(&shapes[i], axis) : 1);
        }
        previous = spanning ? spanning : previous;
    }
    Value *operands[MOST_OPERANDS];
    for (uint32_t i = 0; i < count; i++)
        operands[i] = emit_reshape(e, emit_input(e, i), merged[i]);
    return merged->rank < result.rank &&
           emit_last_result(e,
                            emit_reshape(e, emit_op(e, self->kind, NULL, operands, count), result));
}

#define AS_TRANSPOSES \
    { "blocks as transposes", "Splitting each axis into blocks leaves only a change of order." }
#define BY_AXIS \
    { "one axis at a time", "The axes on either side of it can be merged." }
#define MERGED(kind)                                                                             \
    {                                                                                            \
        kind, {"broadcast on fewer axes", "Neighbouring axes that broadcast alike can be one."}, \
            merge_broadcast_axes                                                                 \
    }

const Replacement rank_replacements[] = {
    {"Transpose",
     {"transpose in steps", "Each step exchanges two runs of axes, which takes only four."},
     split_transpose},
    {"Pad", BY_AXIS, pad_each_axis},
    {"PadV2", BY_AXIS, pad_each_axis},
    {"Slice", BY_AXIS, slice_each_axis},
    {"SpaceToBatchND", AS_TRANSPOSES, space_to_batch},
    {"BatchToSpaceND", AS_TRANSPOSES, batch_to_space},
    MERGED("Add"),
    MERGED("AddV2"),
    MERGED("Sub"),
    MERGED("Mul"),
    MERGED("Div"),
    MERGED("RealDiv"),
    MERGED("DivNoNan"),
    MERGED("MulNoNan"),
    MERGED("FloorDiv"),
    MERGED("FloorMod"),
    MERGED("Pow"),
    MERGED("SquaredDifference"),
    MERGED("Maximum"),
    MERGED("Minimum"),
    MERGED("Equal"),
    MERGED("NotEqual"),
    MERGED("Less"),
    MERGED("LessEqual"),
    MERGED("Greater"),
    MERGED("GreaterEqual"),
    MERGED("LogicalAnd"),
    MERGED("LogicalOr"),
    MERGED("SelectV2"),
    {0},
};
