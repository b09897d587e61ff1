/* A window that slides over a batch of images or volumes: what convolutions, pools and patches
 * have in common. */
#ifndef DIALECTS_TF_OPS_WINDOW_H
#define DIALECTS_TF_OPS_WINDOW_H

#include "dialects/tf/ops/numerics.h"

/* Every list here has a place for each axis, with the batch first and the channels last, whatever
 * the op's data_format. */
typedef struct Window {
    int rank; /* from 3 to 5 */
    bool is_channels_first;
    bool may_span_channels;
    /* With SAME padding, windows that leave some of the input over lie in its middle, so that the
     * padding is negative. TensorFlow does that for volumes on a CPU, though not in gradients. */
    bool centers_windows;
    Shape input, output;
    Shape sizes, strides, dilations;
    Shape padding; /* before the input */
} Window;

/* For rules. */

/* Whether channels are packed into a further axis, for accelerators. Nothing is known of those. */
bool window_is_packed(const OpContext *ctx);
/* Reads the attributes. The caller may then set what the op takes from its inputs instead. */
bool window_open(OpContext *ctx, Window *window, int rank, const Shape *input);
/* Puts a shape or a list, given in the op's data_format, in the window's order. */
bool window_take(OpContext *ctx, const Window *window, Shape given, const char *what, Shape *list);
/* Checks it all, and works out the padding and the output. */
bool window_fit(OpContext *ctx, Window *window);
/* Merges the output with the shape of an input that must be like it. */
bool window_match_output(OpContext *ctx, Window *window, uint32_t input);
/* A shape in the op's data_format. */
Shape window_formatted(const Window *window, Shape shape);

static inline int64_t window_channels(const Window *window) {
    return window->input.dims[window->rank - 1];
}

/* How many places the window has, and in how many positions it stops in the whole batch. */
static inline int64_t window_area(const Window *window) {
    return shape_product(&window->sizes, 1, window->rank - 1);
}

static inline int64_t window_positions(const Window *window) {
    return shape_product(&window->output, 0, window->rank - 1);
}

/* For kernels, which work with the channels last. */

/* The caller releases it. */
Tensor *window_operand(OpContext *ctx, const Window *window, uint32_t input);
/* Puts the first result in the op's data_format. */
bool window_finish(OpContext *ctx, const Window *window);
/* Whether visiting every tap would take too long. */
bool window_is_too_costly(const OpContext *ctx, const Window *window);

/* A place in the window that lies over a pixel of the input, and not over padding. Both count in
 * row-major order, the pixel through the whole batch. */
typedef struct Tap {
    int64_t place, pixel;
} Tap;

typedef Vec(Tap) Taps;

/* The one windowed loop: replaces the list with the taps of a position, in order. */
void window_taps(const Window *window, int64_t position, Taps *taps);

/* Some positions and channels. As a matrix, it has a row for each position, which holds those
 * channels for each place. */
typedef struct Patches {
    int64_t position, count;
    int64_t channel, depth;
} Patches;

/* Fills that matrix from the input, with zeros for padding; or adds it to the input. */
void window_gather(const Window *window, Patches patches, Tensor *matrix, const Tensor *input);
void window_scatter(const Window *window, Patches patches, const Tensor *matrix, Tensor *input);

#endif
