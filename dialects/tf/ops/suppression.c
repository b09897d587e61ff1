/* Non-maximum suppression: choosing the best boxes that do not overlap. All of it is in f32. */
#include "dialects/tf/ops/budget.h"

#include <float.h>
#include <math.h>

enum { BOXES, SCORES, MOST_CHOSEN, OVERLAP_THRESHOLD, SCORE_THRESHOLD, SOFTNESS };

typedef struct Candidate {
    float score;
    int64_t index;
    size_t compared; /* with this many of the chosen ones */
    int64_t class;
} Candidate;

typedef Vec(Candidate) Candidates;

typedef struct Suppression {
    const float *boxes, *scores;
    int64_t count, box_stride, score_stride;
    bool has_overlaps; /* a matrix of them, in place of boxes */
    int64_t most;
    float overlap_threshold, score_threshold;
    float softness; /* if positive, an overlap lowers a score instead of ruling its box out */
} Suppression;

/* The choice. */

static float shared_length(const float *a, const float *b, int axis) {
    float start = MAX(MIN(a[axis], a[axis + 2]), MIN(b[axis], b[axis + 2]));
    float end = MIN(MAX(a[axis], a[axis + 2]), MAX(b[axis], b[axis + 2]));
    return MAX(end - start, 0);
}

static float shared_area(const float *a, const float *b) {
    return shared_length(a, b, 0) * shared_length(a, b, 1);
}

/* The intersection over the union. */
static float overlap_of(const Suppression *task, int64_t first, int64_t second) {
    if (task->has_overlaps)
        return task->boxes[first * task->count + second];
    const float *a = task->boxes + first * task->box_stride,
                *b = task->boxes + second * task->box_stride;
    float a_area = shared_area(a, a), b_area = shared_area(b, b), both = shared_area(a, b);
    return a_area <= 0 || b_area <= 0 ? 0 : both / (a_area + b_area - both);
}

static int compare_candidates(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    return a->score != b->score   ? (a->score > b->score ? -1 : 1)
           : a->class != b->class ? (a->class < b->class ? -1 : 1)
                                  : (a->index > b->index) - (a->index < b->index);
}

/* Lowers its score for the boxes that were chosen since it was last compared. */
static bool survives(const Suppression *task, Candidate *candidate, const Candidates *chosen) {
    for (size_t i = chosen->count; i > candidate->compared; i--) {
        float overlap = overlap_of(task, candidate->index, chosen->items[i - 1].index);
        if (task->softness > 0)
            candidate->score *= expf(-0.5F / task->softness * overlap * overlap);
        else if (overlap > task->overlap_threshold)
            return false;
        if (!(candidate->score > task->score_threshold))
            return false;
    }
    candidate->compared = chosen->count;
    return true;
}

/* Mends a heap, the best on top, after its first has changed. */
static void sift_down(Candidates *heap) {
    Candidate *items = heap->items;
    for (size_t parent = 0, child = 1; child < heap->count; parent = child, child = 2 * child + 1) {
        child +=
            child + 1 < heap->count && compare_candidates(&items[child + 1], &items[child]) < 0;
        if (compare_candidates(&items[parent], &items[child]) < 0)
            return;
        SWAP(items[parent], items[child]);
    }
}

static Candidates choose_boxes(const Suppression *task) {
    Candidates heap = {0}, chosen = {0};
    for (int64_t i = 0; i < task->count; i++)
        if (task->scores[i * task->score_stride] > task->score_threshold)
            vec_push(&heap, (Candidate){task->scores[i * task->score_stride], i});
    vec_sort(&heap, compare_candidates);
    while (heap.count && (int64_t)chosen.count < task->most) {
        float score = heap.items->score;
        bool has_survived = survives(task, heap.items, &chosen);
        bool is_chosen = has_survived && heap.items->score == score;
        if (is_chosen)
            vec_push(&chosen, heap.items[0]);
        if (is_chosen || !has_survived)
            heap.items[0] = vec_pop(&heap);
        sift_down(&heap);
    }
    vec_free(&heap);
    return chosen;
}

/* The ops for one class. The variant says that they take overlaps. */

static bool need_scalars(OpContext *ctx) {
    for (uint32_t i = MOST_CHOSEN; i < ctx->in_count; i++)
        if (!ctx_need_rank(ctx, i, 0, 0))
            return false;
    return true;
}

static bool suppression_rule(OpContext *ctx) {
    Shape boxes, scores;
    if (!ctx_shape_of_rank(ctx, BOXES, 2, &boxes) || !ctx_shape_of_rank(ctx, SCORES, 1, &scores) ||
        !ctx_merge_size(ctx, boxes.dims, scores.dims[0], "the numbers of boxes and of scores") ||
        !ctx_merge_size(ctx, &boxes.dims[1], ctx->row->variant ? boxes.dims[0] : 4,
                        "the given and the needed numbers for a box") ||
        !need_scalars(ctx))
        return false;
    int64_t most = ctx_size(ctx, MOST_CHOSEN, 0);
    if (size_is_known(most) && most < 0)
        return ctx_reject(ctx, "its max_output_size cannot be negative");
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        ctx->shapes[i] = i && i == ctx->op->result_count - 1       ? SHAPE_SCALAR
                         : ctx_bool(ctx, "pad_to_max_output_size") ? SHAPE(most)
                                                                   : SHAPE(SIZE_UNKNOWN);
    return true;
}

static float scalar_or(const OpContext *ctx, uint32_t input, double absent) {
    return (float)(input < ctx->in_count ? tensor_real(ctx->in[input], 0) : absent);
}

static bool check_threshold(OpContext *ctx, const Suppression *task) {
    return task->has_overlaps || (task->overlap_threshold >= 0 && task->overlap_threshold <= 1) ||
           ctx_reject(ctx, "its iou_threshold must be from 0 to 1");
}

static bool can_compare_boxes(const OpContext *ctx, const Suppression *task) {
    return steps_are_affordable(ctx, (double)ctx->in[SCORES]->count *
                                         (double)MIN(task->most, task->count));
}

static bool give_chosen(OpContext *ctx, const Candidates *chosen) {
    uint32_t last = ctx->op->result_count - 1;
    for (uint32_t i = 0; i <= last; i++) {
        if (!shape_is_known(&ctx->shapes[i]))
            ctx->shapes[i] = SHAPE((int64_t)chosen->count);
        if (!ctx_output_zeros(ctx, i))
            return false;
    }
    for (size_t i = 0; i < chosen->count; i++) {
        tensor_set_integer(ctx->out[0], i, chosen->items[i].index);
        if (last == 2)
            tensor_set_real(ctx->out[1], i, chosen->items[i].score);
    }
    if (last)
        tensor_set_integer(ctx->out[last], 0, (int64_t)chosen->count);
    return true;
}

static bool suppress(OpContext *ctx) {
    Suppression task = {
        ctx->in[BOXES]->data,
        ctx->in[SCORES]->data,
        .count = (int64_t)ctx->in[SCORES]->count,
        .box_stride = 4,
        .score_stride = 1,
        .has_overlaps = ctx->row->variant,
        .most = ctx_size(ctx, MOST_CHOSEN, 0),
        .overlap_threshold = scalar_or(ctx, OVERLAP_THRESHOLD, ctx_float(ctx, "iou_threshold")),
        .score_threshold = scalar_or(ctx, SCORE_THRESHOLD, -FLT_MAX),
        .softness = scalar_or(ctx, SOFTNESS, 0),
    };
    if (!check_threshold(ctx, &task) || !can_compare_boxes(ctx, &task))
        return false;
    if (!(task.softness >= 0))
        return ctx_reject(ctx, "its soft_nms_sigma cannot be negative");
    Candidates chosen = choose_boxes(&task);
    bool ok = give_chosen(ctx, &chosen);
    vec_free(&chosen);
    return ok;
}

/* The op for a batch with many classes. One more input comes before its thresholds. */

enum { MOST_IN_ALL = MOST_CHOSEN + 1 };

static bool combined_rule(OpContext *ctx) {
    Shape boxes, scores;
    if (!ctx_shape_of_rank(ctx, BOXES, 4, &boxes) || !ctx_shape_of_rank(ctx, SCORES, 3, &scores) ||
        !ctx_merge_size(ctx, &boxes.dims[0], scores.dims[0], "the batch sizes") ||
        !ctx_merge_size(ctx, &boxes.dims[1], scores.dims[1],
                        "the numbers of boxes and of scores") ||
        (size_differs(boxes.dims[2], 1) &&
         !ctx_merge_size(ctx, &scores.dims[2], boxes.dims[2], "the numbers of classes")) ||
        !ctx_merge_size(ctx, &boxes.dims[3], 4, "the corners of a box") || !need_scalars(ctx))
        return false;
    int64_t each = ctx_size(ctx, MOST_CHOSEN, 0), most = ctx_size(ctx, MOST_IN_ALL, 0);
    if ((size_is_known(each) && each <= 0) || (size_is_known(most) && most <= 0))
        return ctx_reject(ctx, "it must choose at least one box");
    if (ctx_bool(ctx, "pad_per_class")) {
        int64_t all = size_multiply(each, scores.dims[2]);
        most = size_is_known(all) && size_is_known(most) ? MIN(most, all) : SIZE_UNKNOWN;
    }
    ctx->shapes[0] = SHAPE(boxes.dims[0], most, 4);
    ctx->shapes[1] = ctx->shapes[2] = SHAPE(boxes.dims[0], most);
    return ctx_give_shape(ctx, 3, SHAPE(boxes.dims[0]));
}

/* Of the first box of an image, for a class. */
static const float *first_box(const OpContext *ctx, int64_t image, int64_t class) {
    const Shape *shape = ctx_shape(ctx, BOXES);
    return tensor_at(ctx->in[BOXES], (size_t)(image * shape_product(shape, 1, 4) +
                                              (shape->dims[2] > 1 ? 4 * class : 0)));
}

static void detect_in_image(OpContext *ctx, Suppression task, int64_t image) {
    Candidates all = {0};
    for (int64_t class = 0; class < task.score_stride; class ++) {
        task.boxes = first_box(ctx, image, class);
        task.scores =
            tensor_at(ctx->in[SCORES], (size_t)(image * task.count * task.score_stride + class));
        Candidates chosen = choose_boxes(&task);
        vec_each (one, &chosen)
            vec_push(&all, (Candidate){one->score, one->index, .class = class});
        vec_free(&chosen);
    }
    vec_sort(&all, compare_candidates);
    size_t room = (size_t)ctx->shapes[1].dims[1], count = MIN(all.count, room);
    bool clips = ctx_bool(ctx, "clip_boxes");
    for (size_t i = 0, at = (size_t)image * room; i < count; i++, at++) {
        const Candidate *best = &all.items[i];
        const float *box = first_box(ctx, image, best->class) + best->index * task.box_stride;
        for (size_t j = 0; j < 4; j++)
            tensor_set_real(ctx->out[0], 4 * at + j, clips ? MAX(0, MIN(1, box[j])) : box[j]);
        tensor_set_real(ctx->out[1], at, best->score);
        tensor_set_integer(ctx->out[2], at, best->class);
    }
    tensor_set_integer(ctx->out[3], (size_t)image, (int64_t)count);
    vec_free(&all);
}

static bool suppress_combined(OpContext *ctx) {
    const Shape *scores = ctx_shape(ctx, SCORES);
    Suppression task = {
        .count = scores->dims[1],
        .box_stride = 4 * ctx_shape(ctx, BOXES)->dims[2],
        .score_stride = scores->dims[2],
        .most = ctx_size(ctx, MOST_CHOSEN, 0),
        .overlap_threshold = scalar_or(ctx, OVERLAP_THRESHOLD + 1, 0),
        .score_threshold = scalar_or(ctx, SCORE_THRESHOLD + 1, 0),
    };
    if (!check_threshold(ctx, &task) || !can_compare_boxes(ctx, &task))
        return false;
    for (uint32_t i = 0; i < ctx->op->result_count; i++)
        if (!ctx_output_zeros(ctx, i))
            return false;
    for (int64_t image = 0; task.count && image < scores->dims[0]; image++)
        detect_in_image(ctx, task, image);
    return true;
}

const OpRow suppression_rows[] = {
    {"NonMaxSuppression", suppression_rule, suppress, TFOP_WIDENS},
    {"NonMaxSuppressionV2", suppression_rule, suppress, TFOP_WIDENS},
    {"NonMaxSuppressionV3", suppression_rule, suppress, TFOP_WIDENS},
    {"NonMaxSuppressionV4", suppression_rule, suppress, TFOP_WIDENS},
    {"NonMaxSuppressionV5", suppression_rule, suppress, TFOP_WIDENS},
    {"NonMaxSuppressionWithOverlaps", suppression_rule, suppress, TFOP_WIDENS, "overlaps"},
    {"CombinedNonMaxSuppression", combined_rule, suppress_combined},
    {0},
};
