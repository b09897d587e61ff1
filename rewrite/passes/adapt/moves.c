/* Replacements for ops that only move elements about. None multiplies, so infinities and NaN stay
 * where they are. */
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

/* Roll. */

static bool roll_by_slices(Emitter *e, const Replacement *self) {
    const Tensor *shifts = emit_known(e, emit_input(e, 1)), *axes = emit_known(e, emit_input(e, 2));
    Value *x = emit_input(e, 0);
    Shape shape = emit_shape(e, x);
    if (!shifts || !axes || shifts->count != axes->count)
        return false;
    for (size_t i = 0; i < axes->count; i++) {
        int64_t given = tensor_integer(axes, i), size = shape_dim(&shape, given);
        if (!size_is_known(size))
            return false;
        int axis = (int)(given < 0 ? given + shape.rank : given);
        int64_t shift = size ? tensor_integer(shifts, i) % size : 0;
        int64_t cut = shift > 0 ? size - shift : -shift;
        if (!cut)
            continue;
        Value *parts[] = {emit_slice(e, x, axis, cut, -1), emit_slice(e, x, axis, 0, cut)};
        x = emit_concat(e, parts, 2, axis);
    }
    return emit_last_result(e, x);
}

static bool may_roll_along(Emitter *e, int axis, int rank) {
    const Tensor *axes = emit_known(e, emit_input(e, 2));
    for (size_t i = 0; axes && i < axes->count; i++)
        if (tensor_integer(axes, i) == axis || tensor_integer(axes, i) == axis - rank)
            return true;
    return !axes;
}

/* The sum of the shifts that name this axis, each less than the period. */
static Value *total_shift(Emitter *e, int axis, int rank, Value *period) {
    Value *shifts = emit_reshape(e, emit_input(e, 1), SHAPE(SIZE_UNKNOWN));
    Value *axes = emit_cast(e, emit_reshape(e, emit_input(e, 2), SHAPE(SIZE_UNKNOWN)), DTYPE_I32);
    /* A look-up fails on an axis that is out of range, as the op does. */
    Value *all = EMIT(e, "Range", emit_int(e, -rank), emit_int(e, rank), emit_int(e, 1));
    axes = emit_gather(e, all, EMIT(e, "AddV2", axes, emit_int(e, rank)), 0);
    Value *is_here =
        EMIT(e, "Equal", EMIT(e, "FloorMod", axes, emit_int(e, rank)), emit_int(e, axis));
    shifts = EMIT(e, "FloorMod", shifts, emit_cast(e, period, emit_dtype(shifts)));
    shifts = EMIT(e, "SelectV2", is_here, emit_cast(e, shifts, DTYPE_I32), emit_int(e, 0));
    return emit_reduce(e, "Sum", shifts, 0);
}

static bool roll_by_gathers(Emitter *e, const Replacement *self) {
    Value *x = emit_input(e, 0);
    int rank = emit_shape(e, x).rank;
    for (int axis = 0; axis < rank; axis++) {
        if (!may_roll_along(e, axis, rank))
            continue;
        Value *size = emit_size(e, x, axis), *period = EMIT(e, "Maximum", size, emit_int(e, 1));
        Value *sources = EMIT(e, "Sub", emit_range(e, size), total_shift(e, axis, rank, period));
        x = emit_gather(e, x, EMIT(e, "FloorMod", sources, period), axis);
    }
    return rank > 0 && emit_last_result(e, x);
}

/* Bands. */

/* A negative width has no limit. */
static Value *is_within(Emitter *e, Value *distances, Value *width) {
    width = emit_cast(e, width, DTYPE_I32);
    return EMIT(e, "LogicalOr", EMIT(e, "LessEqual", distances, width),
                EMIT(e, "Less", width, emit_int(e, 0)));
}

static bool mask_band(Emitter *e, const Replacement *self) {
    Value *x = emit_input(e, 0);
    int rank = emit_shape(e, x).rank;
    if (rank < 2)
        return false;
    Value *rows = emit_expand(e, emit_range(e, emit_size(e, x, rank - 2)), 1);
    Value *columns = emit_range(e, emit_size(e, x, rank - 1));
    Value *below = is_within(e, EMIT(e, "Sub", rows, columns), emit_input(e, 1));
    Value *above = is_within(e, EMIT(e, "Sub", columns, rows), emit_input(e, 2));
    Value *is_kept = EMIT(e, "LogicalAnd", below, above);
    return emit_last_result(e, EMIT(e, "SelectV2", is_kept, x, emit_like(e, x, 0)));
}

/* Any move as a gather. The op's own kernel makes the table, by moving the elements' numbers. */

typedef struct Move {
    int axes;    /* how many of the last it works on; 0 for all */
    int filling; /* the input that has the value for the gaps; 0 if they hold zeros */
} Move;

/* The elements count from 1, so that 0 stands for a gap. */
static Tensor *trace_move(Emitter *e, const char *kind, const Move *move, Shape block) {
    TensorList in = {0};
    vec_push(&in, table_of_shape(DTYPE_I32, block));
    for (size_t i = 0; in.items[0] && i < in.items[0]->count; i++)
        tensor_set_integer(in.items[0], i, (int64_t)i + 1);
    bool is_known = in.items[0];
    for (uint32_t i = 1; i < e->op->operand_count; i++) {
        vec_push(&in, (int)i == move->filling
                          ? tensor_zeros(DTYPE_I32, &SHAPE_SCALAR)
                          : tensor_share_if_any((Tensor *)emit_known(e, emit_input(e, i))));
        is_known &= vec_last(&in) != NULL;
    }
    Tensor *sources = is_known ? emit_probe(e, kind, in.items) : NULL;
    tensor_list_free(&in);
    return sources;
}

/* Says whether there are gaps; if not, it makes the table count from 0. */
static bool settle_gaps(Tensor *sources) {
    int32_t *numbers = sources->data;
    for (size_t i = 0; i < sources->count; i++)
        if (!numbers[i])
            return true;
    for (size_t i = 0; i < sources->count; i++)
        numbers[i]--;
    return false;
}

static bool move_by_gather(Emitter *e, const Replacement *self) {
    const Move *move = self->variant;
    Shape input = emit_shape(e, emit_input(e, 0)), result = emit_result_shape(e, 0), block = {0};
    int outer = move->axes ? input.rank - move->axes : 0;
    if (input.rank == UNRANKED || outer < 0 || result.rank < outer)
        return false;
    shape_extend(&block, &input, outer, input.rank);
    int64_t moved = shape_product(&result, outer, result.rank);
    Tensor *traced =
        moved > 0 && moved <= LARGEST_TABLE ? trace_move(e, self->kind, move, block) : NULL;
    if (!traced)
        return false;
    Tensor *sources = tensor_zeros(DTYPE_I32, &SHAPE((int64_t)traced->count));
    memcpy(sources->data, traced->data, traced->count * sizeof(int32_t));
    tensor_release(traced);
    Value *x = emit_reshape(e, emit_input(e, 0),
                            SHAPE(shape_product(&input, 0, outer), shape_count(&block)));
    if (settle_gaps(sources))
        x = emit_pad(e, x, 1, 1, 0, move->filling ? emit_input(e, (uint32_t)move->filling) : NULL);
    return emit_last_result(
        e, emit_reshape(e, emit_gather(e, x, emit_constant(e, sources), 1), result));
}

#define GATHERED(kind, ...)                                                                      \
    {                                                                                            \
        kind, {"move as a gather", "A table names the source of each element."}, move_by_gather, \
            &(const Move) {                                                                      \
            __VA_ARGS__                                                                          \
        }                                                                                        \
    }

const Replacement move_replacements[] = {
    {"Roll", {"roll as two slices", "The end of the axis goes before its start."}, roll_by_slices},
    {"Roll",
     {"roll as a gather", "Each element comes from its index less the shift, modulo the size."},
     roll_by_gathers},
    {"MatrixBandPart",
     {"band as a mask", "An element stays if it is near enough to the diagonal."},
     mask_band},
    GATHERED("MatrixDiagPart", 2),
    GATHERED("MatrixDiagPartV2", 2, 2),
    GATHERED("MatrixDiagPartV3", 2, 2),
    GATHERED("MatrixDiag", 1),
    GATHERED("MatrixDiagV2", 0, 4),
    GATHERED("MatrixDiagV3", 0, 4),
    GATHERED("Diag", 0),
    GATHERED("DiagPart", 0),
    GATHERED("StridedSlice", 0),
    GATHERED("Slice", 0),
    GATHERED("Pad", 0),
    GATHERED("PadV2", 0, 2),
    GATHERED("MirrorPad", 0),
    GATHERED("ReverseV2", 0),
    GATHERED("Tile", 0),
    GATHERED("SpaceToBatch", 0),
    GATHERED("SpaceToBatchND", 0),
    GATHERED("BatchToSpace", 0),
    GATHERED("BatchToSpaceND", 0),
    GATHERED("SpaceToDepth", 0),
    GATHERED("DepthToSpace", 0),
    {0},
};
