#include "dialects/tf/ops/window.h"

#include "dialects/tf/ops/budget.h"

enum { MOST_SPATIAL_AXES = 3 };

/* Shapes. */

static Shape moved_axis(Shape shape, int from, int to) {
    int64_t size = shape.dims[from];
    shape_remove(&shape, from);
    shape_insert(&shape, to, size);
    return shape;
}

Shape window_formatted(const Window *window, Shape shape) {
    return window->is_channels_first ? moved_axis(shape, window->rank - 1, 1) : shape;
}

bool window_take(OpContext *ctx, const Window *window, Shape given, const char *what, Shape *list) {
    *list = given.rank == window->rank ? given : shape_of_rank(window->rank);
    if (window->is_channels_first)
        *list = moved_axis(*list, 1, window->rank - 1);
    return given.rank == UNRANKED || given.rank == window->rank ||
           ctx_reject(ctx, "its %s must have %d dimensions, not %d", what, window->rank,
                      given.rank);
}

/* An attribute that has either name. Without one, the list is all ones. */
static bool read_list(OpContext *ctx, const Window *window, const char *name, const char *other,
                      Shape *list) {
    name = ctx_ints(ctx, name).count || !other ? name : other;
    Integers given = ctx_ints(ctx, name);
    if (given.count && given.count != (size_t)window->rank)
        return ctx_reject(ctx, "it needs %d numbers in %s, not %zu", window->rank, name,
                          given.count);
    Shape numbers = {window->rank};
    for (int i = 0; i < window->rank; i++)
        numbers.dims[i] = given.count ? MAX(given.items[i], 0) : 1;
    return window_take(ctx, window, numbers, name, list);
}

bool window_is_packed(const OpContext *ctx) {
    return str_is(ctx_string(ctx, "data_format"), "NCHW_VECT_C");
}

bool window_open(OpContext *ctx, Window *window, int rank, const Shape *input) {
    *window = (Window){rank, ctx_is_channels_first(ctx),
                       .centers_windows = rank == 5 && ctx->op->operand_count == 1};
    return window_take(ctx, window, *input, "input", &window->input) &&
           read_list(ctx, window, "ksize", "ksizes", &window->sizes) &&
           read_list(ctx, window, "strides", NULL, &window->strides) &&
           read_list(ctx, window, "dilations", "rates", &window->dilations);
}

static bool check_list(OpContext *ctx, const Window *window, const Shape *list, const char *what) {
    for (int axis = 0; axis < window->rank; axis++) {
        int64_t number = list->dims[axis];
        bool slides = axis > 0 && (axis < window->rank - 1 || window->may_span_channels);
        if (!slides && size_differs(number, 1))
            return ctx_reject(ctx, "its %s must be 1 along the %s", what,
                              axis ? "channels" : "batch");
        if (size_is_known(number) && (number < 1 || number > INT32_MAX))
            return ctx_reject(ctx, "its %s must be positive, and fit 32 bits", what);
    }
    return true;
}

/* Gives the stated padding before each axis, and after it. */
static bool read_padding(OpContext *ctx, Window *window, Shape *after) {
    Str kind = ctx_string(ctx, "padding");
    Integers stated = ctx_ints(ctx, "explicit_paddings");
    Shape sides[2] = {{window->rank}, {window->rank}};
    if (str_is(kind, "EXPLICIT")) {
        if (stated.count != 2 * (size_t)window->rank)
            return ctx_reject(ctx, "it needs %d explicit_paddings", 2 * window->rank);
        for (size_t i = 0; i < stated.count; i++) {
            if (stated.items[i] < 0 || stated.items[i] > INT32_MAX)
                return ctx_reject(ctx, "it cannot pad by %lld", (long long)stated.items[i]);
            sides[i % 2].dims[i / 2] = stated.items[i];
        }
    } else if (!str_is(kind, "SAME") && !str_is(kind, "VALID")) {
        return ctx_reject(ctx, "its padding must be SAME, VALID or EXPLICIT");
    }
    window_take(ctx, window, sides[0], "padding", &window->padding);
    window_take(ctx, window, sides[1], "padding", after);
    int last = window->rank - 1;
    return !(window->padding.dims[0] | window->padding.dims[last] | after->dims[0] |
             after->dims[last]) ||
           ctx_reject(ctx, "it cannot pad the batch or the channels");
}

/* From its first place to its last. */
static int64_t extent_along(const Window *window, int axis) {
    int64_t gaps = size_subtract(window->sizes.dims[axis], 1);
    return size_add(size_multiply(gaps, window->dilations.dims[axis]), 1);
}

static void fit_same(Window *window, int axis) {
    int64_t input = window->input.dims[axis], stride = window->strides.dims[axis];
    int64_t output = size_divide(
        size_is_known(input) ? size_add(input, size_subtract(stride, 1)) : input, stride);
    int64_t covered =
        size_add(size_multiply(size_subtract(output, 1), stride), extent_along(window, axis));
    window->output.dims[axis] = output;
    int64_t lacking = size_subtract(covered, input);
    window->padding.dims[axis] =
        (window->centers_windows && size_is_known(lacking) ? lacking : MAX(lacking, 0)) / 2;
}

static bool fit_padded(OpContext *ctx, Window *window, int axis, int64_t padding) {
    int64_t input = window->input.dims[axis], stride = window->strides.dims[axis];
    int64_t extent = extent_along(window, axis), padded = size_add(input, padding);
    int64_t spare = size_add(size_subtract(padding, extent), stride);
    int64_t *output = &window->output.dims[axis];
    if (!size_is_known(padded) || !size_is_known(spare)) {
        /* A multiple of the stride keeps its identity. */
        *output = spare >= 0 && spare < stride ? size_divide(input, stride) : SIZE_UNKNOWN;
        return true;
    }
    *output = (padded - extent + stride) / stride;
    /* TensorFlow refuses a window that it knows to be too large, but runs one that nearly fits. */
    if (ctx->infers ? padded >= extent : *output >= 0)
        return true;
    *ctx->complaint = (Complaint){ctx->complaint->text, true, {input, window->sizes.dims[axis]}};
    return ctx_reject(ctx, "a window of %lld does not fit in a size of %lld", (long long)extent,
                      (long long)padded);
}

bool window_fit(OpContext *ctx, Window *window) {
    Shape after = {0};
    if (!check_list(ctx, window, &window->sizes, "window") ||
        !check_list(ctx, window, &window->strides, "strides") ||
        !check_list(ctx, window, &window->dilations, "dilations") ||
        !read_padding(ctx, window, &after))
        return false;
    window->output = window->input;
    bool is_same = str_is(ctx_string(ctx, "padding"), "SAME");
    for (int axis = 1; axis < window->rank - !window->may_span_channels; axis++) {
        if (is_same)
            fit_same(window, axis);
        else if (!fit_padded(ctx, window, axis, window->padding.dims[axis] + after.dims[axis]))
            return false;
    }
    return true;
}

bool window_match_output(OpContext *ctx, Window *window, uint32_t input) {
    Shape given;
    if (!window_take(ctx, window, *ctx_shape(ctx, input), "gradient", &given) ||
        !ctx_merge_shape(ctx, &window->output, &given, "the output and its gradient"))
        return false;
    size_merge(window->input.dims, window->output.dims[0]);
    return true;
}

/* Operands and results. */

Tensor *window_operand(OpContext *ctx, const Window *window, uint32_t input) {
    return tensor_move_axis(ctx->in[input], window->is_channels_first ? 1 : window->rank - 1,
                            window->rank - 1);
}

bool window_finish(OpContext *ctx, const Window *window) {
    return !window->is_channels_first ||
           ctx_give(ctx, 0, tensor_move_axis(ctx->out[0], window->rank - 1, 1));
}

bool window_is_too_costly(const OpContext *ctx, const Window *window) {
    double taps = (double)shape_count(&window->output);
    for (int axis = 1; axis < window->rank; axis++)
        taps *= (double)MIN(window->sizes.dims[axis], window->input.dims[axis]);
    return !steps_are_affordable(ctx, taps);
}

/* The loop. */

/* The places along one axis that lie over the input. */
typedef struct Reach {
    int64_t first, end;
    int64_t origin; /* where place 0 lies */
    int64_t dilation, size, input;
} Reach;

static Reach reach_along(const Window *window, int axis, int64_t position) {
    Reach reach = {0,
                   window->sizes.dims[axis],
                   position * window->strides.dims[axis] - window->padding.dims[axis],
                   window->dilations.dims[axis],
                   window->sizes.dims[axis],
                   window->input.dims[axis]};
    if (reach.origin < 0)
        reach.first = (reach.dilation - 1 - reach.origin) / reach.dilation;
    if (reach.origin + (reach.size - 1) * reach.dilation >= reach.input)
        reach.end = (reach.input - reach.origin + reach.dilation - 1) / reach.dilation;
    reach.end = MAX(reach.end, reach.first);
    return reach;
}

static Tap tap_within(Tap outer, const Reach *reach, int64_t place) {
    return (Tap){outer.place * reach->size + place,
                 outer.pixel * reach->input + reach->origin + place * reach->dilation};
}

void window_taps(const Window *window, int64_t position, Taps *taps) {
    Reach reaches[MOST_SPATIAL_AXES];
    size_t count = 1;
    for (int i = MOST_SPATIAL_AXES - 1, axis = window->rank - 2; i >= 0; i--, axis--) {
        int64_t size = axis > 0 ? window->output.dims[axis] : 1;
        reaches[i] =
            axis > 0 ? reach_along(window, axis, position % size) : (Reach){0, 1, 0, 1, 1, 1};
        position /= size;
        count *= (size_t)(reaches[i].end - reaches[i].first);
    }
    vec_reserve(taps, count);
    taps->count = count;
    Tap *next = taps->items;
    for (int64_t z = reaches[0].first; z < reaches[0].end; z++) {
        Tap plane = tap_within((Tap){0, position}, &reaches[0], z);
        for (int64_t y = reaches[1].first; y < reaches[1].end; y++) {
            Tap row = tap_within(plane, &reaches[1], y);
            for (int64_t x = reaches[2].first; x < reaches[2].end; x++)
                *next++ = tap_within(row, &reaches[2], x);
        }
    }
}

/* Patches. */

/* How many taps from this one on are neighbours both in the window and in the input. */
static size_t count_adjacent(const Taps *taps, size_t first) {
    const Tap *tap = &taps->items[first];
    int64_t count = 1;
    while (first + (size_t)count < taps->count && tap[count].place == tap->place + count &&
           tap[count].pixel == tap->pixel + count)
        count++;
    return (size_t)count;
}

void window_gather(const Window *window, Patches patches, Tensor *matrix, const Tensor *input) {
    size_t area = (size_t)window_area(window), width = dtypes[input->dtype].size;
    size_t place_bytes = (size_t)patches.depth * width;
    size_t pixel_bytes = (size_t)window_channels(window) * width;
    const char *pixels = tensor_at(input, (size_t)patches.channel);
    char *row = matrix->data;
    Taps taps = {0};
    for (int64_t i = 0; i < patches.count; i++, row += area * place_bytes) {
        window_taps(window, patches.position + i, &taps);
        if (taps.count < area)
            memset(row, 0, area * place_bytes);
        for (size_t next = 0, count = 0; next < taps.count; next += count) {
            count = place_bytes == pixel_bytes ? count_adjacent(&taps, next) : 1;
            memcpy(row + (size_t)taps.items[next].place * place_bytes,
                   pixels + (size_t)taps.items[next].pixel * pixel_bytes, count * place_bytes);
        }
    }
    vec_free(&taps);
}

void window_scatter(const Window *window, Patches patches, const Tensor *matrix, Tensor *input) {
    int64_t area = window_area(window);
    Taps taps = {0};
    for (int64_t i = 0; i < patches.count; i++) {
        window_taps(window, patches.position + i, &taps);
        vec_each (tap, &taps)
            tensor_add_scaled(input, tap->pixel * window_channels(window) + patches.channel, matrix,
                              (i * area + tap->place) * patches.depth, patches.depth, 1);
    }
    vec_free(&taps);
}
