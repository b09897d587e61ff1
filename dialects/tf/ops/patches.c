/* Ops that take patches without a product: extracting them, and morphological dilation. */
#include "dialects/tf/ops/window.h"

#include <float.h>

static bool plan_patches(OpContext *ctx, Window *window) {
    const int *rank = ctx->row->variant;
    return window_open(ctx, window, *rank, ctx_shape(ctx, 0)) && window_fit(ctx, window);
}

static bool patches_rule(OpContext *ctx) {
    Window window;
    if (!plan_patches(ctx, &window))
        return false;
    window.output.dims[window.rank - 1] =
        size_multiply(window_area(&window), window_channels(&window));
    return ctx_give_shape(ctx, 0, window.output);
}

static bool extract_patches(OpContext *ctx) {
    Window window;
    if (!plan_patches(ctx, &window) || !ctx_output(ctx, 0))
        return false;
    if (ctx->out[0]->count)
        window_gather(&window, (Patches){0, window_positions(&window), 0, window_channels(&window)},
                      ctx->out[0], ctx->in[0]);
    return true;
}

/* Dilation. A gradient's variant is the number of the input that it is for. */

static bool plan_dilation(OpContext *ctx, Window *window) {
    Shape filter;
    if (!window_open(ctx, window, 4, ctx_shape(ctx, 0)) || !ctx_shape_of_rank(ctx, 1, 3, &filter))
        return false;
    window->sizes = SHAPE(1, filter.dims[0], filter.dims[1], 1);
    return ctx_merge_size(ctx, &window->input.dims[3], filter.dims[2],
                          "the channels of the input and of the filter") &&
           window_fit(ctx, window) && (!ctx->row->variant || window_match_output(ctx, window, 2));
}

static bool dilation_rule(OpContext *ctx) {
    const uint32_t *gradient_of = ctx->row->variant;
    Window window;
    return plan_dilation(ctx, &window) &&
           ctx_give_shape(ctx, 0, gradient_of ? *ctx_shape(ctx, *gradient_of) : window.output);
}

/* The largest sum of an element of the input and one of the filter, and their indices. */
typedef struct Peak {
    double sum;
    size_t indices[2];
} Peak;

static Peak find_peak(const OpContext *ctx, const Taps *taps, int64_t channels, int64_t channel) {
    Peak peak = {-DBL_MAX, {SIZE_MAX}};
    vec_each (tap, taps) {
        size_t pixel = (size_t)(tap->pixel * channels + channel);
        size_t place = (size_t)(tap->place * channels + channel);
        double sum = tensor_real(ctx->in[0], pixel) + tensor_real(ctx->in[1], place);
        if (sum > peak.sum)
            peak = (Peak){sum, {pixel, place}};
    }
    return peak;
}

static bool dilate(OpContext *ctx) {
    const uint32_t *gradient_of = ctx->row->variant;
    Window window;
    if (!plan_dilation(ctx, &window) || window_is_too_costly(ctx, &window) ||
        !ctx_output_zeros(ctx, 0))
        return false;
    int64_t channels = window_channels(&window), count = shape_count(&window.output);
    Taps taps = {0};
    bool is_known = true;
    for (int64_t i = 0; is_known && i < count; i++) {
        if (i % channels == 0)
            window_taps(&window, i / channels, &taps);
        Peak peak = find_peak(ctx, &taps, channels, i % channels);
        if (!gradient_of && ctx->given[0]->dtype == DTYPE_F32) {
            tensor_set_real(ctx->out[0], (size_t)i, MAX(peak.sum, -FLT_MAX));
            continue;
        }
        /* A double does not hold every integer. */
        is_known = peak.indices[0] != SIZE_MAX &&
                   (dtype_is_real(ctx->dtypes[0]) || (peak.sum < 0x1p31 && peak.sum > -0x1p31));
        if (is_known && gradient_of)
            tensor_add_scaled(ctx->out[0], (int64_t)peak.indices[*gradient_of], ctx->in[2], i, 1,
                              1);
        else if (is_known)
            tensor_set_real(ctx->out[0], (size_t)i, peak.sum);
    }
    vec_free(&taps);
    return is_known;
}

const OpRow patches_rows[] = {
    {"ExtractImagePatches", patches_rule, extract_patches, 0, &(const int){4}},
    {"ExtractVolumePatches", patches_rule, extract_patches, 0, &(const int){5}},
    {"Dilation2D", dilation_rule, dilate, TFOP_WIDENS},
    {"Dilation2DBackpropInput", dilation_rule, dilate, TFOP_WIDENS, &(const uint32_t){0}},
    {"Dilation2DBackpropFilter", dilation_rule, dilate, TFOP_WIDENS, &(const uint32_t){1}},
    {0},
};
