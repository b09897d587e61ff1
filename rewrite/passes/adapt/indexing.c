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

#define INTO_ZEROS \
    { "scatter into zeros", "ScatterNd adds up the updates of each place, up to rounding." }

const Replacement indexing_replacements[] = {
    {"GatherV2",
     {"gather by coordinates", "Each index is paired with its own place in the batch."},
     gather_by_coordinates},
    {"TensorScatterAdd", INTO_ZEROS, combine_with_scattered, "AddV2"},
    {"TensorScatterSub", INTO_ZEROS, combine_with_scattered, "Sub"},
    {0},
};
