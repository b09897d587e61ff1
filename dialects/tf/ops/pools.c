/* The largest or the mean of each window, and the gradients of those. */
#include "dialects/tf/ops/window.h"

#include <float.h>
#include <math.h>

typedef struct Pool Pool;

typedef struct PoolKind {
    int rank;
    void (*step)(const Pool *pool); /* does the work of one position */
    /* 1 for a gradient, which has the input's shape; 2 for the gradient of that. */
    int order;
    bool takes_window; /* from its last two inputs */
} PoolKind;

/* Its tensors have their channels last. */
struct Pool {
    const PoolKind *kind;
    Window window;
    Tensor *input, *gradient, *result;
    Tensor *argmax;       /* or NULL */
    int64_t argmax_range; /* the elements through which it counts */
    int64_t channels;
    int64_t start; /* of this position's channels in the output */
    Taps taps;
};

/* The steps. */

static bool exceeds(const Tensor *tensor, int64_t a, int64_t b) {
    if (tensor->dtype == DTYPE_I64)
        return tensor_integer(tensor, (size_t)a) > tensor_integer(tensor, (size_t)b);
    return tensor_real(tensor, (size_t)a) > tensor_real(tensor, (size_t)b);
}

/* The index in the input of the first of the largest. */
static int64_t find_largest(const Pool *pool, int64_t channel) {
    int64_t best = pool->taps.items->pixel * pool->channels + channel;
    vec_each (tap, &pool->taps) {
        int64_t index = tap->pixel * pool->channels + channel;
        best = exceeds(pool->input, index, best) ? index : best;
    }
    return best;
}

VECTORISED static void take_largest_floats(const Pool *pool) {
    float *result = (float *)pool->result->data + pool->start;
    int64_t channels = pool->channels;
    for (int64_t i = 0; i < channels; i++)
        result[i] = pool->kind->rank == 4 ? -FLT_MAX : -INFINITY;
    vec_each (tap, &pool->taps) {
        const float *pixel = (const float *)pool->input->data + tap->pixel * channels;
        for (int64_t i = 0; i < channels; i++)
            result[i] = MAX(pixel[i], result[i]);
    }
}

static void take_largest(const Pool *pool) {
    if (pool->input->dtype == DTYPE_F32 && !pool->argmax) {
        take_largest_floats(pool);
        return;
    }
    for (int64_t i = 0; i < pool->channels; i++) {
        int64_t best = find_largest(pool, i);
        tensor_add_scaled(pool->result, pool->start + i, pool->input, best, 1, 1);
        if (pool->argmax)
            tensor_set_integer(pool->argmax, (size_t)(pool->start + i), best % pool->argmax_range);
    }
}

static void send_to_largest(const Pool *pool) {
    for (int64_t i = 0; i < pool->channels; i++)
        tensor_add_scaled(pool->result, find_largest(pool, i), pool->gradient, pool->start + i, 1,
                          1);
}

/* In a volume, every element that ties with the largest gets the whole gradient. */
static void send_to_all_largest(const Pool *pool) {
    for (int64_t i = 0; i < pool->channels; i++) {
        double largest = tensor_real(pool->input, (size_t)find_largest(pool, i));
        vec_each (tap, &pool->taps) {
            int64_t index = tap->pixel * pool->channels + i;
            if (largest - tensor_real(pool->input, (size_t)index) < 1e-5)
                tensor_add_scaled(pool->result, index, pool->gradient, pool->start + i, 1, 1);
        }
    }
}

static void take_at_largest(const Pool *pool) {
    for (int64_t i = 0; i < pool->channels; i++)
        tensor_add_scaled(pool->result, pool->start + i, pool->gradient, find_largest(pool, i), 1,
                          1);
}

/* It divides last, so that the mean of equal integers is exact. */
static void take_mean(const Pool *pool) {
    vec_each (tap, &pool->taps)
        tensor_add_scaled(pool->result, pool->start, pool->input, tap->pixel * pool->channels,
                          pool->channels, 1);
    for (int64_t i = pool->start; i < pool->start + pool->channels; i++) {
        if (pool->result->dtype == DTYPE_F32)
            ((float *)pool->result->data)[i] /= (float)pool->taps.count;
        else
            ((double *)pool->result->data)[i] /= (double)pool->taps.count;
    }
}

static void spread_evenly(const Pool *pool) {
    vec_each (tap, &pool->taps)
        tensor_add_scaled(pool->result, tap->pixel * pool->channels, pool->gradient, pool->start,
                          pool->channels, 1 / (double)pool->taps.count);
}

/* Shapes. */

/* The gradient of a mean needs only the input's sizes. */
static bool takes_sizes(const PoolKind *kind) {
    return kind->step == spread_evenly;
}

static uint32_t gradient_input(const PoolKind *kind) {
    return takes_sizes(kind) ? 1 : 2;
}

static bool take_window(OpContext *ctx, Window *window) {
    uint32_t sizes = ctx->in_count - 2, strides = sizes + 1;
    return window_take(ctx, window, ctx_sizes(ctx, sizes), "ksize", &window->sizes) &&
           window_take(ctx, window, ctx_sizes(ctx, strides), "strides", &window->strides);
}

static bool check_channel_window(OpContext *ctx, const Window *window) {
    int64_t size = shape_dim(&window->sizes, -1), stride = shape_dim(&window->strides, -1);
    int64_t channels = window_channels(window);
    if (size <= 1)
        return true;
    return (!size_differs(window_area(window), 1) && !size_differs(stride, size) &&
            (!size_is_known(channels) || channels % size == 0)) ||
           ctx_reject(ctx, "a window over channels must lie in one pixel, and divide them evenly");
}

static bool plan_pool(OpContext *ctx, Window *window) {
    const PoolKind *kind = ctx->row->variant;
    Shape input = *ctx_shape(ctx, 0);
    if ((takes_sizes(kind) && !ctx_sizes_as_shape(ctx, 0, &input)) ||
        !window_open(ctx, window, kind->rank, &input) ||
        (kind->takes_window && !take_window(ctx, window)))
        return false;
    window->may_span_channels = kind->step == take_largest && kind->rank == 4 &&
                                ctx->op->result_count == 1 && shape_dim(&window->sizes, -1) != 1;
    if (!window_fit(ctx, window) || !check_channel_window(ctx, window))
        return false;
    if (kind->order == 2)
        return window_match_output(ctx, window, 1) &&
               ctx_merge_shape(ctx, &input, ctx_shape(ctx, 2), "the input and its gradient");
    return !kind->order || (window_match_output(ctx, window, 1) &&
                            window_match_output(ctx, window, gradient_input(kind)));
}

static Shape result_shape(const PoolKind *kind, const Window *window) {
    return kind->order == 1 ? window->input : window->output;
}

static bool pool_rule(OpContext *ctx) {
    Window window;
    if (window_is_packed(ctx))
        return true;
    if (!plan_pool(ctx, &window))
        return false;
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        ctx->shapes[i] = window_formatted(&window, result_shape(ctx->row->variant, &window));
    return true;
}

/* The kernel. */

/* Makes a window over channels an ordinary one, over a row of pixels that have one channel. */
static Window over_channels(const Window *window) {
    int64_t size = shape_dim(&window->sizes, -1), count = shape_count(&window->input);
    return (Window){3,
                    .input = SHAPE(1, count, 1),
                    .output = SHAPE(1, count / size, 1),
                    .sizes = SHAPE(1, size, 1),
                    .strides = SHAPE(1, size, 1),
                    .dilations = SHAPE(1, 1, 1)};
}

static bool visit_positions(OpContext *ctx, Pool *pool, const Window *window) {
    int64_t count = shape_count(&window->output);
    pool->channels = window_channels(window);
    for (int64_t position = 0; pool->start < count; pool->start += pool->channels) {
        window_taps(window, position++, &pool->taps);
        if (!pool->taps.count)
            return ctx_reject(ctx, "a window lies wholly over padding");
        pool->kind->step(pool);
    }
    return true;
}

static int64_t argmax_range(const OpContext *ctx) {
    return shape_product(ctx_shape(ctx, 0), !ctx_bool(ctx, "include_batch_in_index"), 4);
}

static bool run_pool(OpContext *ctx) {
    Pool pool = {ctx->row->variant};
    Window *window = &pool.window;
    if (window_is_packed(ctx) || !plan_pool(ctx, window) || window_is_too_costly(ctx, window) ||
        (window->may_span_channels && shape_product(&window->strides, 1, 3) > 1))
        return false;
    Shape shape = result_shape(pool.kind, window);
    pool.result = tensor_clear(ctx_output_shaped(ctx, 0, &shape));
    if (!pool.result)
        return false;
    if (ctx->op->result_count > 1) {
        pool.argmax = ctx_output(ctx, 1);
        pool.argmax_range = argmax_range(ctx);
    }
    pool.input = takes_sizes(pool.kind) ? NULL : window_operand(ctx, window, 0);
    pool.gradient =
        pool.kind->order ? window_operand(ctx, window, gradient_input(pool.kind)) : NULL;
    Window walked = window->may_span_channels ? over_channels(window) : *window;
    bool ok = visit_positions(ctx, &pool, &walked);
    tensor_release(pool.input);
    tensor_release(pool.gradient);
    vec_free(&pool.taps);
    return ok && window_finish(ctx, window);
}

/* The gradients that are told where the largest elements were. */

static bool argmax_gradient_rule(OpContext *ctx) {
    const PoolKind *kind = ctx->row->variant;
    Window window;
    if (!window_open(ctx, &window, kind->rank, ctx_shape(ctx, 0)) || !window_fit(ctx, &window) ||
        !window_match_output(ctx, &window, 2))
        return false;
    return ctx_merge_shape(ctx, kind->order == 1 ? &window.output : &window.input,
                           ctx_shape(ctx, 1), "the gradient and what it is for") &&
           ctx_give_shape(ctx, 0, result_shape(kind, &window));
}

static bool follow_argmax(OpContext *ctx) {
    const PoolKind *kind = ctx->row->variant;
    const Tensor *argmax = ctx->in[2];
    Tensor *result = ctx_output_zeros(ctx, 0);
    int64_t range = argmax_range(ctx), image = shape_product(ctx_shape(ctx, 0), 1, 4);
    int64_t pooled = shape_product(&argmax->shape, 1, 4);
    for (int64_t i = 0; result && i < (int64_t)argmax->count; i++) {
        int64_t index = tensor_integer(argmax, (size_t)i);
        if (index < 0 || index >= range)
            return ctx_fail(ctx, "has the argmax %lld, outside its input", (long long)index);
        index += range == image ? i / pooled * image : 0;
        tensor_add_scaled(result, kind->order == 1 ? index : i, ctx->in[1],
                          kind->order == 1 ? i : index, 1, 1);
    }
    return result;
}

/* The fractional pools, whose windows are random. */

static bool fractional_rule(OpContext *ctx) {
    const Attr *ratios = op_attr(ctx->op, "pooling_ratio");
    Shape shape;
    if (!ctx_shape_of_rank(ctx, 0, 4, &shape))
        return false;
    if (!attr_is(ratios, ATTR_ARRAY) || ratios->count != 4)
        return ctx_reject(ctx, "it needs 4 numbers in pooling_ratio");
    for (int axis = 0; axis < 4; axis++) {
        float ratio = (float)attr_to_double(ratios->entries[axis].value, 0);
        int64_t *size = &shape.dims[axis];
        if (!(ratio >= 1))
            return ctx_reject(ctx, "its pooling_ratio cannot be below 1");
        if (ratio > 1)
            *size = *size >= 0 && *size <= INT32_MAX ? (int64_t)floorf((float)*size / ratio)
                                                     : SIZE_UNKNOWN;
    }
    ctx->shapes[1] = SHAPE(size_add(shape.dims[1], 1));
    ctx->shapes[2] = SHAPE(size_add(shape.dims[2], 1));
    return ctx_give_shape(ctx, 0, shape);
}

#define POOL(name, ...)                                             \
    {                                                               \
        name, pool_rule, run_pool, TFOP_WIDENS, &(const PoolKind) { \
            __VA_ARGS__                                             \
        }                                                           \
    }

const OpRow pools_rows[] = {
    POOL("AvgPool", 4, take_mean),
    POOL("AvgPoolGrad", 4, spread_evenly, 1),
    POOL("AvgPool3D", 5, take_mean),
    POOL("AvgPool3DGrad", 5, spread_evenly, 1),
    POOL("MaxPool", 4, take_largest),
    POOL("MaxPoolGrad", 4, send_to_largest, 1),
    POOL("MaxPoolGradGrad", 4, take_at_largest, 2),
    POOL("MaxPoolV2", 4, take_largest, .takes_window = true),
    POOL("MaxPoolGradV2", 4, send_to_largest, 1, .takes_window = true),
    POOL("MaxPoolGradGradV2", 4, take_at_largest, 2, .takes_window = true),
    POOL("MaxPool3D", 5, take_largest),
    POOL("MaxPool3DGrad", 5, send_to_all_largest, 1),
    POOL("MaxPool3DGradGrad", 5, take_at_largest, 2),
    POOL("MaxPoolWithArgmax", 4, take_largest),
    {"MaxPoolGradWithArgmax", argmax_gradient_rule, follow_argmax, TFOP_WIDENS,
     &(const PoolKind){4, .order = 1}},
    {"MaxPoolGradGradWithArgmax", argmax_gradient_rule, follow_argmax, TFOP_WIDENS,
     &(const PoolKind){4, .order = 2}},
    {"FractionalAvgPool", fractional_rule},
    {"FractionalMaxPool", fractional_rule},
    {"FractionalMaxPoolGrad", rule_like_input},
    {0},
};
