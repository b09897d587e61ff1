#include "dialects/tf/ops/budget.h"

/* Each is about a minute's work. */
#define MOST_STEPS 0x1p35
#define MOST_STEPS_OF_BLAS 0x1p42

enum { MOST_TEXT = 1 << 28, STEPS_FOR_AN_ELEMENT = 1024, TEXT_FOR_AN_ELEMENT = 64, MIB = 1 << 20 };

static bool are_within(const OpContext *ctx, double steps, double most) {
    return steps <= most &&
           (!ctx->most_elements || steps <= (double)ctx->most_elements * STEPS_FOR_AN_ELEMENT);
}

bool steps_are_affordable(const OpContext *ctx, double steps) {
    return are_within(ctx, steps, MOST_STEPS);
}

/* The mean is nearer the truth, but only the longest bounds what a Gather makes. */
static double length_of_a_string(const OpContext *ctx, const Tensor *texts) {
    size_t total = 0, longest = 0;
    for (size_t i = 0; i < texts->count; i++) {
        total += tensor_string(texts, i)->len;
        longest = MAX(longest, tensor_string(texts, i)->len);
    }
    return ctx->most_elements ? (double)longest : (double)total / (double)MAX(texts->count, 1U);
}

/* The bytes of an input's strings, once broadcast to the result and joined. A chain of ops could
 * otherwise double them at each step. */
static double text_to_handle(const OpContext *ctx, const Tensor *input) {
    int64_t given = (int64_t)input->count,
            results = ctx->op->result_count ? shape_count(ctx->shapes) : 0;
    size_t separator = ctx_string(ctx, "separator").len;
    /* A loop may pick from a large vocabulary in each iteration. */
    if (!ctx->most_elements && !separator && results >= 0 && results < given)
        return 0;
    return (length_of_a_string(ctx, input) + (double)separator) * (double)MAX(given, results);
}

static bool text_is_affordable(const OpContext *ctx) {
    double bytes = 0;
    for (uint32_t i = 0; i < ctx->in_count; i++)
        if (ctx->in[i]->dtype == DTYPE_STRING && tensor_is_dense(ctx->in[i]))
            bytes += text_to_handle(ctx, ctx->in[i]);
    return bytes <=
           (ctx->most_elements ? (double)ctx->most_elements * TEXT_FOR_AN_ELEMENT : MOST_TEXT);
}

/* An empty tensor costs nothing to state, but a kernel may loop over its other sizes. */
static bool has_vast_empty_input(const OpContext *ctx) {
    for (uint32_t i = 0; i < ctx->in_count; i++)
        for (int axis = 0; !ctx->in[i]->count && axis < ctx_shape(ctx, i)->rank; axis++)
            if (tensor_is_dense(ctx->in[i]) && ctx_shape(ctx, i)->dims[axis] > ctx->most_elements)
                return true;
    return false;
}

bool kernel_is_affordable(const OpContext *ctx) {
    if (ctx->multiply_adds &&
        !are_within(ctx, (double)ctx->multiply_adds,
                    dtype_is_integer(ctx->dtypes[0]) ? MOST_STEPS : MOST_STEPS_OF_BLAS))
        return false;
    if (!ctx->most_elements)
        return row_has(ctx->row, TFOP_PASSES_ON | TFOP_HAS_STATE) || text_is_affordable(ctx);
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        if (shape_count(&ctx->shapes[i]) > ctx->most_elements)
            return false;
    return !has_vast_empty_input(ctx) && text_is_affordable(ctx);
}

bool kernel_has_memory(OpContext *ctx) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        bytes += tensor_bytes_needed(ctx->dtypes[i], &ctx->shapes[i]);
    return row_has(ctx->row, TFOP_PASSES_ON) || mem_has_room(bytes) ||
           ctx_fail(ctx, "needs %zu MiB, which would fill more than three quarters of the memory",
                    bytes / MIB);
}
