/* Gathers and scatters in terms of the older and plainer ones. */
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

/* For each index, its own place along one axis. */
static Value *places_along(Emitter *e, Value *indices, int axis) {
    Shape line = emit_shape(e, indices);
    for (int i = 0; i < line.rank; i++)
        line.dims[i] = i == axis ? -1 : 1;
    Value *range = emit_range(e, emit_size(e, indices, axis));
    Value *places =
        EMIT(e, "Reshape", emit_cast(e, range, emit_dtype(indices)), emit_ints(e, line));
    return EMIT(e, "AddV2", EMIT(e, "ZerosLike", indices), places);
}

/* The order that moves `count` axes from one place to an earlier one. */
static Shape moving_up(int rank, int from, int count, int to) {
    Shape order = {rank};
    for (int i = 0; i < rank; i++)
        order.dims[i] = i < to || i >= from + count ? i
                        : i < to + count            ? from + i - to
                                                    : i - count;
    return order;
}

static bool gather_by_coordinates(Emitter *e, const Replacement *self) {
    Value *params = emit_input(e, 0), *indices = emit_input(e, 1);
    const Tensor *given = emit_known(e, emit_input(e, 2));
    int rank = emit_shape(e, params).rank, index_rank = emit_shape(e, indices).rank;
    if (!given || given->count != 1 || rank == UNRANKED || index_rank == UNRANKED)
        return false;
    int64_t axis = tensor_integer(given, 0), batch = attr_to_int(op_attr(e->op, "batch_dims"), 0);
    axis += axis < 0 ? rank : 0;
    batch += batch < 0 ? index_rank : 0;
    int64_t result_rank = rank - 1 + index_rank - batch;
    if (batch <= 0 || batch > axis || batch > index_rank || axis >= rank ||
        result_rank > MOST_DIMENSIONS)
        return false;
    Value *coordinates[MOST_DIMENSIONS];
    for (int i = 0; i <= batch; i++)
        coordinates[i] = i < batch ? places_along(e, indices, i) : indices;
    Value *packed = emit_pack(e, coordinates, (size_t)batch + 1, index_rank);
    Value *rows = emit_transpose(e, params, moving_up(rank, (int)axis, 1, (int)batch));
    emit_result(e, emit_transpose(
                       e, EMIT(e, "GatherNd", rows, packed),
                       moving_up((int)result_rank, index_rank, (int)(axis - batch), (int)batch)));
    return true;
}

static bool combine_with_scattered(Emitter *e, const Replacement *self) {
    Value *tensor = emit_input(e, 0), *indices = emit_input(e, 1);
    Value *sizes = emit_cast(e, EMIT(e, "Shape", tensor), emit_dtype(indices));
    emit_result(
        e, EMIT(e, self->variant, tensor, EMIT(e, "ScatterNd", indices, emit_input(e, 2), sizes)));
    return true;
}

/* The segments are the places that the indices can name, and each has the tensor's own element. */
static bool take_extreme_by_place(Emitter *e, const Replacement *self) {
    Value *tensor = emit_input(e, 0), *indices = emit_cast(e, emit_input(e, 1), DTYPE_I32);
    Shape shape = emit_shape(e, tensor), index_shape = emit_shape(e, indices);
    int64_t depth = index_shape.rank > 1 ? shape_dim(&index_shape, -1) : 0;
    if (!shape_is_known(&shape) || depth < 1 || depth > shape.rank || !shape_count(&shape))
        return false;
    Shape strides = {(int)depth};
    for (int axis = 0; axis < depth; axis++)
        strides.dims[axis] = shape_product(&shape, axis + 1, (int)depth);
    Shape flat = SHAPE(SIZE_UNKNOWN, shape_product(&shape, (int)depth, shape.rank));
    Value *count = emit_int(e, shape_product(&shape, 0, (int)depth));
    Value *places =
        emit_reduce(e, "Sum", EMIT(e, "Mul", indices, emit_ints(e, strides)), index_shape.rank - 1);
    Value *ids[] = {emit_range(e, count), emit_reshape(e, places, SHAPE(SIZE_UNKNOWN))};
    Value *rows[] = {emit_reshape(e, tensor, flat), emit_reshape(e, emit_input(e, 2), flat)};
    Value *extremes =
        EMIT(e, self->variant, emit_concat(e, rows, 2, 0), emit_concat(e, ids, 2, 0), count);
    return emit_last_result(e, emit_reshape(e, extremes, shape));
}

static bool gather_each_partition(Emitter *e, const Replacement *self) {
    Value *partitions = emit_input(e, 1);
    if (emit_shape(e, partitions).rank < 1)
        return false;
    for (uint32_t i = 0; i < e->op->result_count; i++)
        emit_result(e, EMIT(e, "GatherNd", emit_input(e, 0),
                            EMIT(e, "Where", EMIT(e, "Equal", partitions, emit_int(e, i)))));
    return true;
}

/* Rows count from 1, behind one of zeros for the places that no index names. */
static bool gather_last_rows(Emitter *e, const Replacement *self) {
    uint32_t count = e->op->operand_count / 2;
    Value **operands = arena_array(&e->arena, Value *, e->op->operand_count);
    for (uint32_t i = 0; i < e->op->operand_count; i++) {
        operands[i] = emit_input(e, i);
        if (i < count && emit_shape(e, operands[i]).rank != 1)
            return false;
    }
    Value *ids = emit_concat(e, operands, count, 0), *one = emit_int(e, 1);
    Value *rows = emit_pad(e, emit_concat(e, operands + count, count, 0), 0, 1, 0, NULL);
    Value *highest = EMIT(e, "Maximum", emit_reduce(e, "Max", ids, 0), emit_int(e, -1));
    Value *last =
        EMIT(e, "UnsortedSegmentMax", EMIT(e, "AddV2", emit_range(e, emit_size(e, ids, 0)), one),
             ids, EMIT(e, "AddV2", highest, one));
    return emit_last_result(e, emit_gather(e, rows, EMIT(e, "Maximum", last, emit_int(e, 0)), 0));
}

/* x[..., None] is a whole slice of an axis of size 1, once that has been put in. */
static bool expand_before_slicing(Emitter *e, const Replacement *self) {
    enum { MOST_ITEMS = 31 };
    OpContext *attrs = ATTRS_OF(e);
    int64_t ellipsis = ctx_int(attrs, "ellipsis_mask");
    Value *x = emit_input(e, 0);
    Shape begin = emit_shape(e, emit_input(e, 1));
    int64_t items = shape_count(&begin), rank = emit_shape(e, x).rank;
    if (rank == UNRANKED || !size_is_known(items) || items > MOST_ITEMS)
        return false;
    int64_t added = ctx_int(attrs, "new_axis_mask") & ~ellipsis & ((INT64_C(1) << items) - 1);
    rank += __builtin_popcountll((uint64_t)added);
    for (int64_t item = 0; item < items; item++) {
        bool follows_ellipsis = ellipsis & ((INT64_C(1) << item) - 1);
        if (added >> item & 1)
            x = emit_expand(e, x, (int)(follows_ellipsis ? rank - items + item : item));
    }
    const Attr *masks = emit_attrs(
        e, "begin_mask = %lld, end_mask = %lld, ellipsis_mask = %lld, shrink_axis_mask = %lld",
        (long long)(ctx_int(attrs, "begin_mask") | added),
        (long long)(ctx_int(attrs, "end_mask") | added), (long long)ellipsis,
        (long long)(ctx_int(attrs, "shrink_axis_mask") & ~added));
    return added && emit_last_result(e, EMIT_WITH(e, "StridedSlice", masks, x, emit_input(e, 1),
                                                  emit_input(e, 2), emit_input(e, 3)));
}

#define BY_PLACE \
    { "scatter as segments", "A place's element and its updates are one segment." }
#define AS_GATHER \
    { "stitch as a gather", "Each place takes the last row whose index names it." }
#define INTO_ZEROS \
    { "scatter into zeros", "ScatterNd adds up the updates of each place, up to rounding." }

const Replacement indexing_replacements[] = {
    {"GatherV2",
     {"gather by coordinates", "Each index is paired with its own place in the batch."},
     gather_by_coordinates},
    {"TensorScatterAdd", INTO_ZEROS, combine_with_scattered, "AddV2"},
    {"TensorScatterSub", INTO_ZEROS, combine_with_scattered, "Sub"},
    {"StridedSlice",
     {"new axes first", "ExpandDims adds the axes, and the slice then takes all of each."},
     expand_before_slicing},
    {"TensorScatterMax", BY_PLACE, take_extreme_by_place, "UnsortedSegmentMax"},
    {"TensorScatterMin", BY_PLACE, take_extreme_by_place, "UnsortedSegmentMin"},
    {"DynamicPartition",
     {"partitions as gathers", "Each result has the rows, in order, that bear its number."},
     gather_each_partition},
    {"DynamicStitch", AS_GATHER, gather_last_rows},
    {"ParallelDynamicStitch", AS_GATHER, gather_last_rows},
    {0},
};
