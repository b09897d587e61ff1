/* Replacements for resizing and cropping images. */
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

/* Resizing, one axis after the other. The op's own kernel gives the weights, by resizing an image
 * that has a channel for each old pixel. */

static Tensor *probe_weights(Emitter *e, const char *kind, int64_t from, int64_t to) {
    Tensor *in[] = {table_of_shape(DTYPE_F32, SHAPE(1, from, 1, from)),
                    tensor_zeros(DTYPE_I32, &SHAPE(2))};
    for (int64_t i = 0; in[0] && i < from; i++)
        tensor_set_real(in[0], (size_t)(i * from + i), 1);
    tensor_set_integer(in[1], 0, to);
    tensor_set_integer(in[1], 1, 1);
    Tensor *weights =
        in[0] && to > 0 && to <= LARGEST_TABLE / MAX(from, 1) ? emit_probe(e, kind, in) : NULL;
    tensor_release(in[0]);
    tensor_release(in[1]);
    return weights;
}

static int64_t most_sources(const float *weights, int64_t from, int64_t to) {
    int64_t most = 1;
    for (int64_t row = 0; row < to; row++) {
        int64_t count = 0;
        for (int64_t i = 0; i < from; i++)
            count += weights[row * from + i] != 0;
        most = MAX(most, count);
    }
    return most;
}

/* To fill the row, its last source shares its weight: a weight of 0 would make NaN of infinity. */
static void list_sources(const float *row, int64_t from, int64_t room, int32_t *sources,
                         float *weights) {
    int64_t count = 0;
    for (int32_t i = 0; i < from; i++)
        if (row[i] != 0) {
            sources[count] = i;
            weights[count++] = row[i];
        }
    for (; count && count < room; count++) {
        sources[count] = sources[count - 1];
        weights[count] = weights[count - 1] /= 2;
    }
}

static Value *resize_axis(Emitter *e, const char *kind, Value *images, int axis) {
    Shape shape = emit_shape(e, images), result = emit_result_shape(e, 0);
    int64_t from = shape_dim(&shape, axis), to = shape_dim(&result, axis);
    Tensor *matrix = probe_weights(e, kind, from, to);
    if (!matrix)
        return NULL;
    int64_t room = most_sources(matrix->data, from, to);
    Tensor *sources = tensor_zeros(DTYPE_I32, &SHAPE(to, room));
    Tensor *weights =
        tensor_zeros(DTYPE_F32, axis == 1 ? &SHAPE(to, room, 1, 1) : &SHAPE(to, room, 1));
    for (size_t i = 0; i < (size_t)to; i++)
        list_sources(tensor_at(matrix, i * (size_t)from), from, room,
                     tensor_at(sources, i * (size_t)room), tensor_at(weights, i * (size_t)room));
    tensor_release(matrix);
    Value *pixels = emit_gather(e, images, emit_constant(e, sources), axis);
    return emit_reduce(e, "Sum", EMIT(e, "Mul", pixels, emit_constant(e, weights)), axis + 1);
}

static bool resize_by_weights(Emitter *e, const Replacement *self) {
    Value *images = emit_cast(e, emit_input(e, 0), DTYPE_F32);
    return emit_last_result(e,
                            resize_axis(e, self->kind, resize_axis(e, self->kind, images, 1), 2));
}

/* CropAndResize. */

enum { IMAGES, BOXES, BOX_IMAGES };

/* For each box, and each row or column of its crop. */
typedef struct Sampling {
    Value *is_inside;
    Value *lower, *upper; /* the pixels on both sides; or the nearest, and NULL */
    Value *share;         /* of the upper one */
} Sampling;

static Value *coordinates(Emitter *e, int axis, int64_t count, Value *last) {
    Value *start = emit_slice(e, emit_input(e, BOXES), 1, axis - 1, 1);
    Value *end = emit_slice(e, emit_input(e, BOXES), 1, axis + 1, 1);
    if (count == 1)
        return EMIT(e, "Mul", EMIT(e, "Mul", EMIT(e, "AddV2", start, end), emit_like(e, last, 0.5)),
                    last);
    Value *length = EMIT(e, "Mul", EMIT(e, "Sub", end, start), last);
    Value *step = EMIT(e, "RealDiv", length, emit_like(e, last, (double)(count - 1)));
    Value *numbers = emit_cast(e, emit_range(e, emit_int(e, count)), DTYPE_F32);
    return EMIT(e, "AddV2", EMIT(e, "Mul", start, last), EMIT(e, "Mul", numbers, step));
}

/* Its axes are the box, the row and the column, of which one has a size of 1. */
static Sampling sample_along(Emitter *e, int axis) {
    Value *size = emit_size(e, emit_input(e, IMAGES), axis);
    Value *last = emit_cast(e, EMIT(e, "Sub", size, emit_int(e, 1)), DTYPE_F32);
    Value *wanted =
        emit_expand(e, coordinates(e, axis, emit_result_shape(e, 0).dims[axis], last), 3 - axis);
    Value *at = EMIT(e, "Minimum", EMIT(e, "Maximum", wanted, emit_like(e, last, 0)), last);
    Value *floor = EMIT(e, "Floor", at), *share = EMIT(e, "Sub", at, floor);
    Sampling sampling = {EMIT(e, "Equal", at, wanted), emit_cast(e, floor, DTYPE_I32)};
    if (str_is(ctx_string(ATTRS_OF(e), "method"), "nearest")) {
        Value *rounds_up = EMIT(e, "GreaterEqual", share, emit_like(e, share, 0.5));
        sampling.lower = EMIT(e, "AddV2", sampling.lower, emit_cast(e, rounds_up, DTYPE_I32));
    } else {
        sampling.upper = emit_cast(e, EMIT(e, "Ceil", at), DTYPE_I32);
        sampling.share = emit_expand(e, share, 3);
    }
    return sampling;
}

static Value *interpolate(Emitter *e, Value *lower, Value *upper, Value *share) {
    return EMIT(e, "AddV2", lower, EMIT(e, "Mul", EMIT(e, "Sub", upper, lower), share));
}

/* The pixels of all the images are in one list. */
static Value *sample_rows(Emitter *e, Value *pixels, Value *rows, const Sampling *columns) {
    Value *images = emit_input(e, IMAGES);
    Value *image = emit_reshape(e, emit_input(e, BOX_IMAGES), SHAPE(SIZE_UNKNOWN, 1, 1));
    Value *lines = EMIT(e, "AddV2", EMIT(e, "Mul", image, emit_size(e, images, 1)), rows);
    Value *starts = EMIT(e, "Mul", lines, emit_size(e, images, 2));
    Value *left = emit_gather(e, pixels, EMIT(e, "AddV2", starts, columns->lower), 0);
    if (!columns->upper)
        return left;
    Value *right = emit_gather(e, pixels, EMIT(e, "AddV2", starts, columns->upper), 0);
    return interpolate(e, left, right, columns->share);
}

static bool crop_by_gathers(Emitter *e, const Replacement *self) {
    Shape result = emit_result_shape(e, 0);
    if (shape_dim(&result, 1) < 1 || shape_dim(&result, 2) < 1)
        return false;
    Value *pixels = emit_reshape(e, emit_cast(e, emit_input(e, IMAGES), DTYPE_F32),
                                 SHAPE(SIZE_UNKNOWN, result.dims[3]));
    Sampling rows = sample_along(e, 1), columns = sample_along(e, 2);
    Value *crops = sample_rows(e, pixels, rows.lower, &columns);
    if (rows.upper)
        crops = interpolate(e, crops, sample_rows(e, pixels, rows.upper, &columns), rows.share);
    Value *is_inside = emit_expand(e, EMIT(e, "LogicalAnd", rows.is_inside, columns.is_inside), 3);
    Value *outside = emit_like(e, crops, ctx_float(ATTRS_OF(e), "extrapolation_value"));
    return emit_last_result(e, EMIT(e, "SelectV2", is_inside, crops, outside));
}

#define WEIGHTED \
    { "resize as weighted sums", "With fixed sizes, each new pixel has fixed sources and weights." }

const Replacement resize_replacements[] = {
    {"ResizeBicubic", WEIGHTED, resize_by_weights},
    {"ResizeArea", WEIGHTED, resize_by_weights},
    {"CropAndResize",
     {"crop as gathers",
      "It samples the same points. Rounding decides whether one on the very edge is inside."},
     crop_by_gathers},
    {0},
};
