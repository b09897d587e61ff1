/* Convolutions and their gradients, as products of patches and the filter. A depthwise one is a
 * grouped one with a group for each channel. */
#include "dialects/tf/ops/budget.h"
#include "dialects/tf/ops/fused.h"
#include "dialects/tf/ops/window.h"
#include "dialects/tf/verifiers/verifiers.h"

/* In the order of the operands. */
typedef enum Part { PART_INPUT, PART_FILTER, PART_OUTPUT } Part;

typedef struct ConvolutionKind {
    int rank;         /* 0 if it is the filter's */
    Part computed;    /* the output, or the gradient of another part */
    bool takes_sizes; /* of that other part, instead of the part itself */
    bool is_depthwise;
} ConvolutionKind;

typedef struct Convolution {
    const ConvolutionKind *kind;
    Window window;
    Shape filter;
    int64_t groups, depth; /* the input's channels, and those in a group */
    Tensor *parts[3];
} Convolution;

/* Shapes. */

static bool read_part_shape(OpContext *ctx, Part part, Shape *shape) {
    const ConvolutionKind *kind = ctx->row->variant;
    *shape = *ctx_shape(ctx, part);
    if (part != kind->computed || !kind->takes_sizes)
        return true;
    if (!ctx_need_rank(ctx, part, 1, 1) || !ctx_sizes_as_shape(ctx, part, shape))
        return false;
    /* The height and the width will do. */
    if (part == PART_INPUT && shape->rank == 2 && kind->rank == 4 && !kind->is_depthwise) {
        shape_insert(shape, 0, SIZE_UNKNOWN);
        shape_insert(shape, ctx_is_channels_first(ctx) ? 1 : 3,
                     shape_dim(ctx_shape(ctx, PART_FILTER), 2));
    }
    return true;
}

static bool plan_channels(OpContext *ctx, Convolution *conv) {
    static const char *const clashing = "the channels of the input and of the filter";
    int last = conv->window.rank - 1;
    int64_t *channels = &conv->window.input.dims[last], *depth = &conv->filter.dims[last - 1];
    int64_t *results = &conv->window.output.dims[last];
    if (conv->kind->is_depthwise) {
        if (!ctx_merge_size(ctx, channels, *depth, clashing))
            return false;
        conv->groups = *depth = *channels;
        conv->depth = 1;
        *results = size_multiply(*channels, conv->filter.dims[last]);
        return true;
    }
    if (*depth == 0)
        return ctx_reject(ctx, "its filter takes no channels");
    conv->groups = size_divide(*channels, *depth);
    conv->depth = *depth;
    *results = conv->filter.dims[last];
    if (!size_is_known(*channels) || !size_is_known(*depth))
        return true;
    if (*channels % *depth || !conv->groups || (*results > 0 && *results % conv->groups))
        return ctx_merge_size(ctx, channels, *depth, clashing);
    return true;
}

static bool plan_convolution(OpContext *ctx, Convolution *conv, int rank) {
    *conv = (Convolution){ctx->row->variant};
    Window *window = &conv->window;
    Shape input, filter;
    if (!read_part_shape(ctx, PART_INPUT, &input) || !read_part_shape(ctx, PART_FILTER, &filter) ||
        !window_open(ctx, window, rank, &input))
        return false;
    window->centers_windows = rank == 5 && conv->kind->computed == PART_OUTPUT;
    conv->filter = shape_of_rank(rank);
    if (!shape_merge(&conv->filter, &filter))
        return ctx_reject(ctx, "its filter must have %d dimensions", rank);
    for (int axis = 1; axis < rank - 1; axis++)
        window->sizes.dims[axis] = conv->filter.dims[axis - 1];
    return window_fit(ctx, window) && plan_channels(ctx, conv) &&
           fused_merge_bias(ctx, &window->output.dims[rank - 1]) &&
           (conv->kind->computed == PART_OUTPUT || window_match_output(ctx, window, PART_OUTPUT));
}

/* 0 if it is not known, and for the forms that only accelerators take. */
static int convolution_rank(const OpContext *ctx) {
    const ConvolutionKind *kind = ctx->row->variant;
    Str format = ctx_string(ctx, "filter_format");
    if (kind->rank)
        return !window_is_packed(ctx) && (!format.len || str_is(format, "HWIO")) ? kind->rank : 0;
    int rank = ctx_shape(ctx, PART_FILTER)->rank;
    return ctx_int(ctx, "batch_dims") == 1 && (rank == 4 || rank == 5) ? rank : 0;
}

static const Shape *part_shape(const Convolution *conv, Part part) {
    return part == PART_FILTER  ? &conv->filter
           : part == PART_INPUT ? &conv->window.input
                                : &conv->window.output;
}

static bool convolution_rule(OpContext *ctx) {
    Convolution conv;
    int rank = convolution_rank(ctx);
    if (!rank)
        return true;
    if (!plan_convolution(ctx, &conv, rank))
        return false;
    ctx->multiply_adds = size_multiply(window_positions(&conv.window), shape_count(&conv.filter));
    Shape shape = *part_shape(&conv, conv.kind->computed);
    return ctx_give_shape(
        ctx, 0, conv.kind->computed == PART_FILTER ? shape : window_formatted(&conv.window, shape));
}

/* The depthwise loop, for f32 with one result for each of several channels. */

enum { NARROW = 4, WIDE = 32 };

/* Takes `width` channels at a time, of which the last may overlap those before. Unrolling keeps
 * their sums in registers. */
static ALWAYS_INLINE void sum_taps(float *result, const Convolution *conv, const Taps *taps,
                                   int64_t width) {
    const float *input = conv->parts[PART_INPUT]->data, *filter = conv->parts[PART_FILTER]->data;
    int64_t channels = conv->groups;
    for (int64_t next = 0; next < channels; next += width) {
        int64_t first = MIN(next, channels - width);
        float sums[WIDE] = {0};
        for (size_t tap = 0; tap < taps->count; tap++) {
            const float *pixel = input + taps->items[tap].pixel * channels + first;
            const float *weights = filter + taps->items[tap].place * channels + first;
#pragma GCC unroll 32
            for (int64_t i = 0; i < width; i++)
                sums[i] += pixel[i] * weights[i];
        }
#pragma GCC unroll 32
        for (int64_t i = 0; i < width; i++)
            result[first + i] = sums[i];
    }
}

VECTORISED static void convolve_channels(const Convolution *conv) {
    float *result = conv->parts[PART_OUTPUT]->data;
    int64_t channels = conv->groups, positions = window_positions(&conv->window);
    Taps taps = {0};
    for (int64_t position = 0; position < positions; position++, result += channels) {
        window_taps(&conv->window, position, &taps);
        if (channels >= WIDE)
            sum_taps(result, conv, &taps, WIDE);
        else if (channels >= NARROW)
            sum_taps(result, conv, &taps, NARROW);
        else
            sum_taps(result, conv, &taps, 1);
    }
    vec_free(&taps);
}

/* The general way. */

/* Whether the input is its own matrix of patches. */
static bool is_pointwise(const Window *window) {
    return window_area(window) == 1 && shape_count(&window->strides) == 1 &&
           window_positions(window) == shape_product(&window->input, 0, window->rank - 1);
}

/* `buffer` is NULL for a pointwise one. */
static void multiply_patches(OpContext *ctx, const Convolution *conv, Patches patches,
                             Tensor *buffer) {
    const Window *window = &conv->window;
    Tensor *input = conv->parts[PART_INPUT];
    int64_t length = window_area(window) * conv->depth, results = shape_dim(&window->output, -1);
    int64_t columns = results / conv->groups, column = patches.channel / conv->depth * columns;
    Matrix rows = buffer
                      ? matrix_at(buffer, 0, patches.count, length)
                      : matrix_columns(matrix_at(input, 0, patches.count, window_channels(window)),
                                       patches.channel, length);
    Matrix filter =
        matrix_columns(matrix_at(conv->parts[PART_FILTER], 0, length, results), column, columns);
    Matrix output = matrix_columns(
        matrix_at(conv->parts[PART_OUTPUT], patches.position * results, patches.count, results),
        column, columns);
    if (conv->kind->computed == PART_INPUT) {
        matrix_multiply(ctx, rows, output, matrix_transposed(filter));
        if (buffer)
            window_scatter(window, patches, buffer, input);
        return;
    }
    if (buffer)
        window_gather(window, patches, buffer, input);
    if (conv->kind->computed == PART_OUTPUT)
        matrix_multiply(ctx, output, rows, filter);
    else
        matrix_multiply_add(ctx, filter, matrix_transposed(rows), output);
}

/* How many patches of this length to build at once. They should stay in the cache, but each product
 * packs the filter anew, which only many rows repay. */
static int64_t patches_at_once(int64_t length) {
    enum { CACHED = 1 << 17, LARGEST = 1 << 22, ENOUGH_ROWS = 512 };
    return MAX(CACHED / length, MIN(ENOUGH_ROWS, LARGEST / length + 1));
}

static void convolve_groups(OpContext *ctx, const Convolution *conv) {
    int64_t length = window_area(&conv->window) * conv->depth;
    int64_t positions = window_positions(&conv->window), step = positions;
    Tensor *buffer = NULL;
    if (!is_pointwise(&conv->window)) {
        int64_t rounds = (positions - 1) / patches_at_once(length) + 1;
        step = (positions - 1) / rounds + 1;
        buffer = tensor_allocate(ctx->pool, ctx->out[0]->dtype, &SHAPE(step, length));
    }
    for (int64_t first = 0; first < positions && !ctx->was_stopped; first += step)
        for (int64_t group = 0; group < conv->groups; group++)
            multiply_patches(
                ctx, conv,
                (Patches){first, MIN(step, positions - first), group * conv->depth, conv->depth},
                buffer);
    tensor_release(buffer);
}

static void fill_computed_part(OpContext *ctx, const Convolution *conv) {
    bool is_empty = false, is_forward = conv->kind->computed == PART_OUTPUT;
    for (Part part = PART_INPUT; part <= PART_OUTPUT; part++)
        is_empty |= !conv->parts[part]->count;
    if (is_empty || !is_forward)
        tensor_clear(ctx->out[0]);
    if (is_empty)
        return;
    if (is_forward && ctx->out[0]->dtype == DTYPE_F32 && conv->depth == 1 && conv->groups > 1 &&
        conv->groups == shape_dim(&conv->window.output, -1))
        convolve_channels(conv);
    else
        convolve_groups(ctx, conv);
}

static bool convolve(OpContext *ctx) {
    Convolution conv;
    int rank = convolution_rank(ctx);
    if (!rank || !blas_load(ctx) || !plan_convolution(ctx, &conv, rank))
        return false;
    double patch = (double)window_area(&conv.window) * (double)window_channels(&conv.window);
    if (!steps_are_affordable(ctx, patch * (double)window_positions(&conv.window)))
        return false;
    Part computed = conv.kind->computed;
    Tensor *result = ctx_output_shaped(ctx, 0, part_shape(&conv, computed));
    if (!result)
        return false;
    for (Part part = PART_INPUT; part <= PART_OUTPUT; part++)
        conv.parts[part] = part == computed      ? tensor_share(result)
                           : part == PART_FILTER ? tensor_share(ctx->in[part])
                                                 : window_operand(ctx, &conv.window, part);
    fill_computed_part(ctx, &conv);
    for (Part part = PART_INPUT; part <= PART_OUTPUT; part++)
        tensor_release(conv.parts[part]);
    return computed == PART_FILTER || (fused_apply(ctx) && window_finish(ctx, &conv.window));
}

#define VERIFIED(name, verify, ...) \
    { name, convolution_rule, convolve, TFOP_WIDENS, &(const ConvolutionKind){__VA_ARGS__}, verify }
#define CONVOLUTION(name, ...) VERIFIED(name, NULL, __VA_ARGS__)

const OpRow convolutions_rows[] = {
    CONVOLUTION("Conv", 0, PART_OUTPUT),
    VERIFIED("Conv2D", verify_convolution, 4, PART_OUTPUT),
    CONVOLUTION("_FusedConv2D", 4, PART_OUTPUT),
    VERIFIED("Conv2DBackpropInput", verify_convolution_input_gradient, 4, PART_INPUT,
             .takes_sizes = true),
    CONVOLUTION("Conv2DBackpropInputV2", 4, PART_INPUT),
    CONVOLUTION("Conv2DBackpropFilter", 4, PART_FILTER, .takes_sizes = true),
    CONVOLUTION("Conv2DBackpropFilterV2", 4, PART_FILTER),
    VERIFIED("Conv3D", verify_convolution, 5, PART_OUTPUT),
    CONVOLUTION("Conv3DBackpropInput", 5, PART_INPUT),
    CONVOLUTION("Conv3DBackpropInputV2", 5, PART_INPUT, .takes_sizes = true),
    CONVOLUTION("Conv3DBackpropFilter", 5, PART_FILTER),
    CONVOLUTION("Conv3DBackpropFilterV2", 5, PART_FILTER, .takes_sizes = true),
    CONVOLUTION("DepthwiseConv2dNative", 4, PART_OUTPUT, .is_depthwise = true),
    CONVOLUTION("_FusedDepthwiseConv2dNative", 4, PART_OUTPUT, .is_depthwise = true),
    CONVOLUTION("DepthwiseConv2dNativeBackpropInput", 4, PART_INPUT, .takes_sizes = true,
                .is_depthwise = true),
    CONVOLUTION("DepthwiseConv2dNativeBackpropFilter", 4, PART_FILTER, .takes_sizes = true,
                .is_depthwise = true),
    {0},
};
