/* Replacements for ops that slide a window: pools of volumes, patches and dilation. */
#include "dialects/tf/ops/window.h"
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

#include <float.h>
#include <math.h>

static bool open_window(Emitter *e, int rank, const Shape *sizes, Window *window) {
    Complaint complaint = {0};
    OpContext ctx = {e->op, .complaint = &complaint, .infers = true};
    Shape input = emit_shape(e, emit_input(e, 0));
    bool ok = window_open(&ctx, window, rank, &input);
    if (sizes)
        window->sizes = *sizes;
    ok = ok && window_fit(&ctx, window);
    buf_free(&complaint.text);
    return ok;
}

/* Pools of volumes. A mean splits as a maximum does, because the part of a window that lies over
 * the input is a box. */

static bool slides_along(const Window *window, int axis) {
    return window->sizes.dims[axis] > 1 || window->strides.dims[axis] > 1;
}

static Value *pool_images(Emitter *e, const char *kind, Value *images, const int64_t *sizes,
                          const int64_t *strides) {
    const Attr *attrs = emit_attrs(
        e, "ksize = [1, %lld, %lld, 1], strides = [1, %lld, %lld, 1], padding = \"%.*s\"",
        (long long)sizes[0], (long long)sizes[1], (long long)strides[0], (long long)strides[1],
        STR_ARG(ctx_string(ATTRS_OF(e), "padding")));
    return EMIT_WITH(e, kind, attrs, images);
}

/* It reads the sizes at run time only if several are unknown. */
static Value *reshape_as_measured(Emitter *e, Value *value, Value *const *sizes, size_t count) {
    Shape known = {(int)count};
    int unknown = 0;
    for (size_t i = 0; i < count; i++)
        unknown += !size_is_known(known.dims[i] = emit_known_int(e, sizes[i]));
    return unknown > 1 ? EMIT(e, "Reshape", value, emit_pack(e, sizes, count, 0))
                       : emit_reshape(e, value, known);
}

/* Merges an axis with the next. */
static Value *merge_axes(Emitter *e, Value *volumes, int first) {
    Shape shape = emit_shape(e, volumes);
    Value *sizes[4];
    for (int i = 0; i < 4; i++)
        sizes[i] = emit_size(e, volumes, i + (i > first));
    int64_t merged = shape_product(&shape, first, first + 2);
    sizes[first] = size_is_known(merged)
                       ? emit_int(e, merged)
                       : EMIT(e, "Mul", sizes[first], emit_size(e, volumes, first + 1));
    return reshape_as_measured(e, volumes, sizes, 4);
}

/* Undoes that, for images that were made from the volumes. */
static Value *split_axis(Emitter *e, Value *images, Value *volumes, int first) {
    Value *sizes[5];
    for (int i = 0; i < 5; i++)
        sizes[i] = i == first || i == first + 1 ? emit_size(e, volumes, i)
                                                : emit_size(e, images, i - (i > first));
    return reshape_as_measured(e, images, sizes, 5);
}

/* A pool of images starts at the edge, so what lies before a centered window is cut off. */
static Value *skip_margins(Emitter *e, const Window *window, Value *volumes) {
    bool is_same = str_is(ctx_string(ATTRS_OF(e), "padding"), "SAME");
    for (int axis = 1; is_same && axis <= 3; axis++) {
        if (!size_is_known(window->input.dims[axis]) &&
            window->strides.dims[axis] > window->sizes.dims[axis] + 1)
            return NULL;
        if (window->padding.dims[axis] < 0)
            volumes = emit_slice(e, volumes, axis, -window->padding.dims[axis], -1);
    }
    return volumes;
}

static bool pool_volumes(Emitter *e, const Replacement *self) {
    Window window;
    if (!open_window(e, 5, NULL, &window) || emit_shape(e, emit_input(e, 0)).rank != 5)
        return false;
    const int64_t *sizes = window.sizes.dims, *strides = window.strides.dims;
    Value *x = emit_input(e, 0);
    if (window.is_channels_first)
        x = emit_transpose(e, x, SHAPE(0, 2, 3, 4, 1));
    x = skip_margins(e, &window, x);
    if (slides_along(&window, 2) || slides_along(&window, 3)) {
        Value *frames = merge_axes(e, x, 0);
        x = split_axis(e, pool_images(e, self->variant, frames, sizes + 2, strides + 2), x, 0);
    }
    if (slides_along(&window, 1)) {
        Value *pooled = pool_images(e, self->variant, merge_axes(e, x, 2), (int64_t[]){sizes[1], 1},
                                    (int64_t[]){strides[1], 1});
        x = split_axis(e, pooled, x, 2);
    }
    return emit_last_result(e, window.is_channels_first ? emit_transpose(e, x, SHAPE(0, 4, 1, 2, 3))
                                                        : x);
}

/* Gathering windows. */

static int64_t pixel_count(const Window *window) {
    return shape_product(&window->input, 1, window->rank - 1);
}

/* The pixel under each place of the window, for each position in one image. For padding it has the
 * number after the last pixel's, or else repeats the window's first pixel. */
static Tensor *list_pixels(const Window *window, bool repeats_first) {
    int64_t area = window_area(window), pixels = pixel_count(window);
    int64_t positions = shape_product(&window->output, 1, window->rank - 1);
    Tensor *table = pixels > 0 && pixels < INT32_MAX && positions > 0
                        ? table_of_shape(DTYPE_I32, SHAPE(positions, area))
                        : NULL;
    Taps taps = {0};
    for (int64_t position = 0; table && position < positions; position++) {
        int32_t *row = tensor_at(table, (size_t)(position * area));
        window_taps(window, position, &taps);
        for (int64_t place = 0; place < area; place++)
            row[place] = (int32_t)(repeats_first && taps.count ? taps.items->pixel : pixels);
        vec_each (tap, &taps)
            row[tap->place] = (int32_t)tap->pixel;
    }
    vec_free(&taps);
    return table;
}

static bool reaches_padding(const Tensor *table, int64_t pixels) {
    for (size_t i = 0; table && i < table->count; i++)
        if (tensor_integer(table, i) == pixels)
            return true;
    return false;
}

/* Its axes are the batch, the position, the place and the channel. */
static Value *gather_windows(Emitter *e, const Window *window, Value *table, double filling) {
    int64_t pixels = pixel_count(window);
    Value *x = emit_reshape(e, emit_input(e, 0),
                            SHAPE(window->input.dims[0], pixels, window_channels(window)));
    if (reaches_padding(emit_known(e, table), pixels))
        x = emit_pad(e, x, 1, 0, 1, filling == 0 ? NULL : emit_like(e, x, filling));
    return emit_gather(e, x, table, 1);
}

static bool gather_patches(Emitter *e, const Replacement *self) {
    Window window;
    if (!open_window(e, *(const int *)self->variant, NULL, &window))
        return false;
    Value *windows = gather_windows(e, &window, emit_constant(e, list_pixels(&window, false)), 0);
    return emit_last_result(e, emit_reshape(e, windows, emit_result_shape(e, 0)));
}

static bool tiles_along(const Window *window, int axis) {
    int64_t size = window->sizes.dims[axis], input = window->input.dims[axis];
    return size == window->strides.dims[axis] && window->dilations.dims[axis] == 1 && input > 0 &&
           input % size == 0;
}

static bool cut_tiles(Emitter *e, const Replacement *self) {
    Window window;
    if (!open_window(e, 4, NULL, &window) || !tiles_along(&window, 1) || !tiles_along(&window, 2))
        return false;
    const int64_t *sizes = window.sizes.dims, *output = window.output.dims;
    Value *strips = emit_reshape(e, emit_input(e, 0),
                                 SHAPE(size_multiply(output[0], output[1]), sizes[1], output[2],
                                       size_multiply(sizes[2], output[3])));
    Value *tiles = emit_transpose(e, strips, SHAPE(0, 2, 1, 3));
    return emit_last_result(e, emit_reshape(e, tiles, emit_result_shape(e, 0)));
}

static bool dilate(Emitter *e, const Replacement *self) {
    Value *filter = emit_input(e, 1);
    Shape shape = emit_shape(e, filter);
    Window window;
    if (!shape_is_known(&shape) || emit_dtype(filter) != DTYPE_F32 ||
        !open_window(e, 4, &SHAPE(1, shape.dims[0], shape.dims[1], 1), &window))
        return false;
    Value *table = emit_constant(e, list_pixels(&window, false));
    Value *sums = EMIT(e, "AddV2", gather_windows(e, &window, table, -INFINITY),
                       emit_reshape(e, filter, SHAPE(window_area(&window), shape.dims[2])));
    Value *peaks = EMIT(e, "Maximum", emit_reduce(e, "Max", sums, 2), emit_like(e, sums, -FLT_MAX));
    return emit_last_result(e, emit_reshape(e, peaks, emit_result_shape(e, 0)));
}

/* 0, step, 2 * step and so on, followed by axes of size 1. */
static Value *count_in_steps(Emitter *e, Value *count, int64_t step, int inner_axes) {
    Value *numbers = EMIT(e, "Mul", emit_range(e, count), emit_int(e, step));
    for (int i = 0; i < inner_axes; i++)
        numbers = emit_expand(e, numbers, 1);
    return numbers;
}

static Value *index_of_largest(Emitter *e, const Window *window, Value *table, Value *windows) {
    int64_t channels = window_channels(window);
    Value *places =
        EMIT_WITH(e, "ArgMax", emit_attrs(e, "output_type = i32"), windows, emit_int(e, 2));
    Value *rows = count_in_steps(e, emit_size(e, table, 0), window_area(window), 1);
    Value *entries = emit_reshape(e, table, SHAPE(SIZE_UNKNOWN));
    Value *pixels = emit_gather(e, entries, EMIT(e, "AddV2", places, rows), 0);
    Value *starts = EMIT(e, "Mul", pixels, emit_int(e, channels));
    Value *indices = EMIT(e, "AddV2", starts, emit_range(e, emit_int(e, channels)));
    if (!ctx_bool(ATTRS_OF(e), "include_batch_in_index"))
        return indices;
    int64_t image_size = size_multiply(pixel_count(window), channels);
    return EMIT(e, "AddV2", indices, count_in_steps(e, emit_size(e, windows, 0), image_size, 2));
}

static bool pool_with_argmax(Emitter *e, const Replacement *self) {
    Window window;
    if (!open_window(e, 4, NULL, &window))
        return false;
    if (!emit_needs_result(e, 1))
        return emit_last_result(e, pool_images(e, "MaxPool", emit_input(e, 0),
                                               window.sizes.dims + 1, window.strides.dims + 1));
    Value *table = emit_constant(e, list_pixels(&window, true));
    Value *windows = gather_windows(e, &window, table, 0);
    Value *indices = emit_reshape(e, index_of_largest(e, &window, table, windows), window.output);
    emit_result(e, emit_reshape(e, emit_reduce(e, "Max", windows, 2), window.output));
    return emit_last_result(e, emit_cast(e, indices, emit_dtype(&e->op->results[1])));
}

#define AS_TWO_POOLS                                                             \
    {                                                                            \
        "3-D pool as 2-D pools",                                                 \
            "A box can be pooled within each frame, and then across the frames." \
    }
#define AS_GATHER \
    { "windows as a gather", "A table names the pixels that each window covers." }

const Replacement window_replacements[] = {
    {"AvgPool3D", AS_TWO_POOLS, pool_volumes, "AvgPool"},
    {"MaxPool3D", AS_TWO_POOLS, pool_volumes, "MaxPool"},
    {"ExtractImagePatches", {"patches as a transpose", "The patches tile the image."}, cut_tiles},
    {"ExtractImagePatches", AS_GATHER, gather_patches, &(const int){4}},
    {"ExtractVolumePatches", AS_GATHER, gather_patches, &(const int){5}},
    {"Dilation2D", AS_GATHER, dilate},
    {"MaxPoolWithArgmax", AS_GATHER, pool_with_argmax},
    {0},
};
