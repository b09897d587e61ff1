/* Batch normalization and local response normalization, with their gradients. */
#include "dialects/tf/ops/budget.h"
#include "dialects/tf/ops/numerics.h"

#include <math.h>

static bool merge_channels(OpContext *ctx, int64_t *channels, uint32_t first, uint32_t end) {
    for (uint32_t input = first; input < end; input++) {
        Shape vector;
        if (!ctx_shape_of_rank(ctx, input, 1, &vector) ||
            !ctx_merge_size(ctx, channels, vector.dims[0], "the numbers of channels"))
            return false;
    }
    return true;
}

/* The first result has the batch's shape, and the inputs from `first` up to `end` an element for
 * each channel. The kernels take 4 dimensions or 5, whatever the data_format. */
static bool merge_batch_channels(OpContext *ctx, uint32_t first, uint32_t end, int64_t *channels) {
    Shape *batch = ctx->shapes;
    int axis = ctx_is_channels_first(ctx) ? 1 : batch->rank - 1;
    *channels = shape_dim(batch, axis);
    if (!ctx_need_rank(ctx, 0, 4, 5) || !merge_channels(ctx, channels, first, end))
        return false;
    if (batch->rank >= 4)
        batch->dims[axis] = *channels;
    return true;
}

/* Batch normalization. It works on f32 with the channels last. */

typedef struct Batch {
    Tensor *tensor;
    const float *x;
    size_t channels, count; /* the count is of the elements in each channel */
} Batch;

static Batch read_batch(OpContext *ctx, uint32_t input) {
    int last = ctx_shape(ctx, input)->rank - 1;
    Tensor *tensor = tensor_move_axis(ctx->in[input], ctx_is_channels_first(ctx) ? 1 : last, last);
    return (Batch){tensor, tensor->data, (size_t)tensor->shape.dims[last],
                   (size_t)shape_product(&tensor->shape, 0, last)};
}

static bool restore_format(OpContext *ctx) {
    return !ctx_is_channels_first(ctx) ||
           ctx_give(ctx, 0, tensor_move_axis(ctx->out[0], ctx->out[0]->shape.rank - 1, 1));
}

/* For each channel, the sum of (a - a_centre) · (b - b_centre). NULL stands for ones as a factor,
 * and for zeros as a centre. */
static double *sum_products(OpContext *ctx, const Batch *a, const double *a_centre, const Batch *b,
                            const double *b_centre) {
    double *sums = arena_array(&ctx->scratch, double, a->channels);
    for (size_t start = 0; start < a->tensor->count; start += a->channels)
        for (size_t i = 0; i < a->channels; i++)
            sums[i] += (a->x[start + i] - (a_centre ? a_centre[i] : 0)) *
                       (b ? b->x[start + i] - (b_centre ? b_centre[i] : 0) : 1);
    return sums;
}

static double *divided(double *sums, const Batch *batch) {
    for (size_t i = 0; i < batch->channels; i++)
        sums[i] /= (double)batch->count;
    return sums;
}

/* Gives (x - mean) · scale / √(variance + epsilon) + offset. Without a scale it takes ones. */
static bool give_normalized(OpContext *ctx, const Batch *batch, const double *mean,
                            const double *variance, const float *scale, const float *offset,
                            double epsilon) {
    Tensor *result = ctx_output_shaped(ctx, 0, &batch->tensor->shape);
    if (!result)
        return false;
    size_t channels = batch->channels;
    float *centre = arena_array(&ctx->scratch, float, channels);
    float *gain = arena_array(&ctx->scratch, float, channels), *y = result->data;
    for (size_t i = 0; i < channels; i++) {
        centre[i] = (float)mean[i];
        gain[i] = (float)((scale ? scale[i] : 1) / sqrt(variance[i] + epsilon));
    }
    for (size_t start = 0; start < result->count; start += channels)
        for (size_t i = 0; i < channels; i++)
            y[start + i] = (batch->x[start + i] - centre[i]) * gain[i] + offset[i];
    return restore_format(ctx);
}

enum { SCALE = 1, OFFSET, MEAN, VARIANCE };
enum { RUNNING_MEAN = 1, RUNNING_VARIANCE, SAVED_MEAN, SAVED_VARIANCE, RESERVE };

static bool reads_moments(const OpContext *ctx) {
    return !ctx_bool(ctx, "is_training") || ctx_float(ctx, "exponential_avg_factor") != 1;
}

static bool batch_norm_rule(OpContext *ctx) {
    int64_t channels = 0;
    ctx->shapes[0] = *ctx_shape(ctx, 0);
    if (!merge_batch_channels(ctx, SCALE, reads_moments(ctx) ? VARIANCE + 1 : OFFSET + 1,
                              &channels))
        return false;
    for (uint32_t i = RUNNING_MEAN; i <= SAVED_VARIANCE; i++)
        ctx->shapes[i] = SHAPE(channels);
    /* Only in training does a GPU keep anything there. */
    if (ctx->op->result_count > RESERVE && !ctx_bool(ctx, "is_training"))
        ctx->shapes[RESERVE] = SHAPE_SCALAR;
    return true;
}

/* Moves a running moment towards the batch's. */
static bool give_running(OpContext *ctx, uint32_t result, uint32_t input, const double *moment,
                         double correction) {
    double *running = ctx_result_reals(ctx, result),
           rate = ctx_float(ctx, "exponential_avg_factor");
    for (size_t i = 0; i < ctx->in[SCALE]->count; i++)
        running[i] = rate * moment[i] * correction +
                     (rate == 1 ? 0 : (1 - rate) * tensor_real(ctx->in[input], i));
    return ctx_give_reals(ctx, result, running);
}

static bool normalize_batch(OpContext *ctx, const Batch *x) {
    /* The moments of an empty batch are NaN, even in inference. */
    bool trains = ctx_bool(ctx, "is_training") || !x->count;
    double *mean =
        trains ? divided(sum_products(ctx, x, NULL, NULL, NULL), x) : ctx_reals(ctx, MEAN);
    double *variance =
        trains ? divided(sum_products(ctx, x, mean, x, mean), x) : ctx_reals(ctx, VARIANCE);
    if (!give_normalized(ctx, x, mean, variance, ctx->in[SCALE]->data, ctx->in[OFFSET]->data,
                         ctx_float(ctx, "epsilon")) ||
        !ctx_give_reals(ctx, SAVED_MEAN, mean) || !ctx_give_reals(ctx, SAVED_VARIANCE, variance))
        return false;
    if (ctx->op->result_count > RESERVE)
        tensor_clear(ctx_output_shaped(ctx, RESERVE, &SHAPE_SCALAR));
    if (!trains)
        return ctx_give_reals(ctx, RUNNING_MEAN, mean) &&
               ctx_give_reals(ctx, RUNNING_VARIANCE, variance);
    double unbiasing = (double)x->count / (double)(MAX(x->count, 2) - 1);
    return give_running(ctx, RUNNING_MEAN, MEAN, mean, 1) &&
           give_running(ctx, RUNNING_VARIANCE, VARIANCE, variance, unbiasing);
}

static bool batch_norm(OpContext *ctx) {
    Batch x = read_batch(ctx, 0);
    bool ok = normalize_batch(ctx, &x);
    tensor_release(x.tensor);
    return ok;
}

/* Its inputs are the result's gradient, x, the scale, the mean and the variance. */
static bool batch_norm_gradient_rule(OpContext *ctx) {
    int64_t channels = 0;
    ctx->shapes[0] = *ctx_shape(ctx, 0);
    if (!ctx_merge_shape(ctx, ctx->shapes, ctx_shape(ctx, 1), "x and its gradient") ||
        !merge_batch_channels(ctx, 2, 5, &channels))
        return false;
    ctx->shapes[1] = ctx->shapes[2] = SHAPE(channels);
    ctx->shapes[3] = ctx->shapes[4] = SHAPE(0);
    return true;
}

static bool give_batch_gradients(OpContext *ctx, const Batch *dy, const Batch *x) {
    Tensor *result = ctx_output_shaped(ctx, 0, &x->tensor->shape);
    if (!result)
        return false;
    double *scale = ctx_reals(ctx, 2), *mean = ctx_reals(ctx, 3), *variance = ctx_reals(ctx, 4);
    double *sums = sum_products(ctx, dy, NULL, NULL, NULL);
    double *moments = sum_products(ctx, dy, NULL, x, mean), epsilon = ctx_float(ctx, "epsilon");
    double *precision = ctx_result_reals(ctx, 1);
    bool trains = ctx_bool(ctx, "is_training");
    for (size_t i = 0; i < x->channels; i++) {
        precision[i] = 1 / sqrt(variance[i] + epsilon);
        moments[i] *= precision[i];
    }
    for (size_t at = 0; at < result->count; at++) {
        size_t i = at % x->channels;
        double through_moments = sums[i] + (x->x[at] - mean[i]) * precision[i] * moments[i];
        double own = dy->x[at] - (trains ? through_moments / (double)x->count : 0);
        ((float *)result->data)[at] = (float)(own * scale[i] * precision[i]);
    }
    return restore_format(ctx) && ctx_give_reals(ctx, 1, moments) && ctx_give_reals(ctx, 2, sums) &&
           ctx_output(ctx, 3) && ctx_output(ctx, 4);
}

static bool batch_norm_gradient(OpContext *ctx) {
    Batch dy = read_batch(ctx, 0), x = read_batch(ctx, 1);
    bool ok = give_batch_gradients(ctx, &dy, &x);
    tensor_release(dy.tensor);
    tensor_release(x.tensor);
    return ok;
}

/* The op of the first versions: its inputs are x, the mean, the variance, the offset and the scale.
 */
static bool global_norm_rule(OpContext *ctx) {
    return ctx_shape_of_rank(ctx, 0, 4, ctx->shapes) &&
           merge_channels(ctx, &ctx->shapes->dims[3], 1, 5);
}

static bool global_norm(OpContext *ctx) {
    Batch x = read_batch(ctx, 0);
    bool ok = x.tensor->dtype == DTYPE_F32 &&
              give_normalized(ctx, &x, ctx_reals(ctx, 1), ctx_reals(ctx, 2),
                              ctx_bool(ctx, "scale_after_normalization") ? ctx->in[4]->data : NULL,
                              ctx->in[3]->data, ctx_float(ctx, "variance_epsilon"));
    tensor_release(x.tensor);
    return ok;
}

/* Local response normalization. */

static bool response_rule(OpContext *ctx) {
    ctx->shapes[0] = shape_of_rank(4);
    for (uint32_t i = 0; i < ctx->in_count; i++)
        if (!ctx_need_rank(ctx, i, 4, 4) ||
            !ctx_merge_shape(ctx, ctx->shapes, ctx_shape(ctx, i), "the inputs"))
            return false;
    return ctx_int(ctx, "depth_radius") >= 0 ||
           ctx_reject(ctx, "its depth_radius cannot be negative");
}

/* For each element, the sum of the terms of the channels around it. */
static double *sum_neighbours(OpContext *ctx, const double *terms) {
    int64_t channels = ctx->shapes->dims[3], radius = MIN(ctx_int(ctx, "depth_radius"), channels);
    double *sums = ctx_result_reals(ctx, 0);
    for (int64_t start = 0; start < (int64_t)ctx->in[0]->count; start += channels)
        for (int64_t i = 0; i < channels; i++)
            for (int64_t j = MAX(i - radius, 0); j < MIN(i + radius + 1, channels); j++)
                sums[start + i] += terms[start + j];
    return sums;
}

static bool can_sum_neighbours(const OpContext *ctx) {
    double width = MIN(2 * (double)ctx_int(ctx, "depth_radius") + 1, (double)ctx->shapes->dims[3]);
    return steps_are_affordable(ctx, width * (double)ctx->in[0]->count);
}

static double *response_norms(OpContext *ctx, uint32_t input) {
    double *squares = ctx_reals(ctx, input), bias = ctx_float(ctx, "bias");
    double alpha = ctx_float(ctx, "alpha");
    for (size_t i = 0; i < ctx->in[0]->count; i++)
        squares[i] *= squares[i];
    double *norms = sum_neighbours(ctx, squares);
    for (size_t i = 0; i < ctx->in[0]->count; i++)
        norms[i] = bias + alpha * norms[i];
    return norms;
}

static bool normalize_response(OpContext *ctx) {
    if (!can_sum_neighbours(ctx))
        return false;
    double *x = ctx_reals(ctx, 0), *norms = response_norms(ctx, 0), beta = ctx_float(ctx, "beta");
    for (size_t i = 0; i < ctx->in[0]->count; i++)
        x[i] *= pow(norms[i], -beta);
    return ctx_give_reals(ctx, 0, x);
}

static bool response_gradient(OpContext *ctx) {
    if (!can_sum_neighbours(ctx))
        return false;
    double *gradient = ctx_reals(ctx, 0), *x = ctx_reals(ctx, 1), *terms = ctx_reals(ctx, 2);
    double *norms = response_norms(ctx, 1), beta = ctx_float(ctx, "beta");
    double slope = 2 * ctx_float(ctx, "alpha") * beta;
    for (size_t i = 0; i < ctx->in[0]->count; i++)
        terms[i] *= gradient[i] / norms[i];
    double *sums = sum_neighbours(ctx, terms);
    for (size_t i = 0; i < ctx->in[0]->count; i++)
        gradient[i] = gradient[i] * pow(norms[i], -beta) - slope * x[i] * sums[i];
    return ctx_give_reals(ctx, 0, gradient);
}

const OpRow normalization_rows[] = {
    {"FusedBatchNorm", batch_norm_rule, batch_norm, TFOP_WIDENS | TFOP_BATCH_NORM},
    {"FusedBatchNormV2", batch_norm_rule, batch_norm, TFOP_WIDENS | TFOP_BATCH_NORM},
    {"FusedBatchNormV3", batch_norm_rule, batch_norm, TFOP_WIDENS | TFOP_BATCH_NORM},
    {"_FusedBatchNormEx", batch_norm_rule},
    {"FusedBatchNormGrad", batch_norm_gradient_rule, batch_norm_gradient, TFOP_WIDENS},
    {"FusedBatchNormGradV2", batch_norm_gradient_rule, batch_norm_gradient, TFOP_WIDENS},
    {"FusedBatchNormGradV3", batch_norm_gradient_rule, batch_norm_gradient, TFOP_WIDENS},
    {"BatchNormWithGlobalNormalization", global_norm_rule, global_norm, TFOP_WIDENS},
    {"LRN", response_rule, normalize_response},
    {"LRNGrad", response_rule, response_gradient},
    {0},
};
