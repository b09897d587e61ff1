/* Replacements for non-maximum suppression. All use the padded form of V4 or V5, since TFLite's
 * builtin pads its results whatever the op asks for. */
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

#include <float.h>
#include <math.h>

enum { BOXES, SCORES, MOST_CHOSEN, OVERLAP_THRESHOLD, SCORE_THRESHOLD, SOFTNESS };
enum { MOST_SUPPRESSIONS = 1024 };

static Value *suppress_padded(Emitter *e, Value *const *operands, size_t count) {
    return emit_op(e, count > SOFTNESS ? "NonMaxSuppressionV5" : "NonMaxSuppressionV4",
                   emit_attrs(e, "pad_to_max_output_size = true"), operands, count);
}

static Value *input_or(Emitter *e, uint32_t index, double absent) {
    return emit_input(e, index) ? emit_input(e, index) : emit_scalar(e, DTYPE_F32, absent);
}

static bool suppress_and_trim(Emitter *e, const Replacement *self) {
    if (ctx_bool(ATTRS_OF(e), "pad_to_max_output_size"))
        return false;
    Value *operands[] = {
        emit_input(e, BOXES),
        emit_input(e, SCORES),
        emit_input(e, MOST_CHOSEN),
        input_or(e, OVERLAP_THRESHOLD, ctx_float(ATTRS_OF(e), "iou_threshold")),
        input_or(e, SCORE_THRESHOLD, -FLT_MAX),
        emit_input(e, SOFTNESS),
    };
    int lists = operands[SOFTNESS] ? 2 : 1;
    Value *padded = suppress_padded(e, operands, (size_t)SCORE_THRESHOLD + (size_t)lists);
    Value *count = emit_part(padded, lists), *places = emit_range(e, count);
    /* TFLite's Python interpreter cannot hand out the result of a Slice if that is empty. */
    for (int i = 0; i < lists; i++)
        emit_result(e, emit_gather(e, emit_part(padded, i), places, 0));
    if (e->op->result_count > 1)
        emit_result(e, count);
    return true;
}

/* CombinedNonMaxSuppression, which has one more input before its thresholds. */

enum { OUT_BOXES, OUT_SCORES, OUT_CLASSES, OUT_COUNT, COMBINED_RESULTS };

typedef struct Detector {
    int64_t classes, each_class, room;
    bool shares_boxes;
} Detector;

/* Gives `each_class` candidates for each class. The score of one that is padding is -inf. */
static void choose_by_class(Emitter *e, const Detector *detector, Value **boxes, Value **scores) {
    Value *class_boxes = emit_unpack(e, *boxes, 1), *class_scores = emit_unpack(e, *scores, 1);
    Value *most = emit_int(e, detector->each_class), *places = emit_range(e, most);
    Value *no_score = emit_like(e, *scores, -INFINITY);
    size_t count = (size_t)detector->classes;
    Value **chosen_boxes = arena_array(&e->arena, Value *, count);
    Value **chosen_scores = arena_array(&e->arena, Value *, count);
    for (int64_t i = 0; i < detector->classes; i++) {
        Value *operands[] = {emit_part(class_boxes, detector->shares_boxes ? 0 : i),
                             emit_part(class_scores, i), most, emit_input(e, OVERLAP_THRESHOLD + 1),
                             emit_input(e, SCORE_THRESHOLD + 1)};
        Value *chosen = suppress_padded(e, operands, COUNT_OF(operands));
        Value *is_valid = EMIT(e, "Less", places, emit_part(chosen, 1));
        chosen_boxes[i] = emit_gather(e, operands[BOXES], chosen, 0);
        chosen_scores[i] =
            EMIT(e, "SelectV2", is_valid, emit_gather(e, operands[SCORES], chosen, 0), no_score);
    }
    *boxes = emit_concat(e, chosen_boxes, count, 0);
    *scores = emit_concat(e, chosen_scores, count, 0);
}

static void detect(Emitter *e, const Detector *detector, Value *boxes, Value *scores, Value **out) {
    choose_by_class(e, detector, &boxes, &scores);
    int64_t kept = MIN(detector->room, detector->classes * detector->each_class);
    Value *best = EMIT(e, "TopKV2", scores, emit_int(e, kept)), *order = emit_part(best, 1);
    Value *is_valid = EMIT(e, "Greater", best, emit_like(e, best, -INFINITY));
    boxes = emit_gather(e, boxes, order, 0);
    Value *classes = EMIT(e, "FloorDiv", order, emit_int(e, detector->each_class));
    out[OUT_BOXES] = ctx_bool(ATTRS_OF(e), "clip_boxes") ? emit_clamp(e, boxes, 0, 1) : boxes;
    out[OUT_SCORES] = best;
    out[OUT_CLASSES] = emit_cast(e, classes, DTYPE_F32);
    out[OUT_COUNT] = emit_reduce(e, "Sum", emit_cast(e, is_valid, DTYPE_I32), 0);
    for (int i = 0; i < OUT_COUNT; i++) {
        Value *mask = i == OUT_BOXES ? emit_expand(e, is_valid, 1) : is_valid;
        Value *valid = EMIT(e, "SelectV2", mask, out[i], emit_like(e, out[i], 0));
        out[i] = emit_pad(e, valid, 0, 0, detector->room - kept, NULL);
    }
}

static bool suppress_each_class(Emitter *e, const Replacement *self) {
    Shape boxes = emit_shape(e, emit_input(e, BOXES)),
          scores = emit_shape(e, emit_input(e, SCORES));
    Shape result = emit_result_shape(e, OUT_SCORES);
    int64_t batch = shape_dim(&result, 0), count = shape_dim(&scores, 1);
    Detector detector = {shape_dim(&scores, 2),
                         MIN(emit_known_int(e, emit_input(e, MOST_CHOSEN)), count),
                         shape_dim(&result, 1), shape_dim(&boxes, 2) == 1};
    int64_t suppressions = size_multiply(batch, detector.classes);
    if (suppressions < 1 || suppressions > MOST_SUPPRESSIONS || detector.each_class < 1 ||
        detector.room < 1)
        return false;
    Value *image_boxes = emit_unpack(e, emit_input(e, BOXES), 0);
    Value *image_scores = emit_unpack(e, emit_input(e, SCORES), 0);
    ValueList images[COMBINED_RESULTS] = {0};
    for (int64_t image = 0; image < batch; image++) {
        Value *out[COMBINED_RESULTS];
        detect(e, &detector, emit_part(image_boxes, image), emit_part(image_scores, image), out);
        for (size_t i = 0; i < COMBINED_RESULTS; i++)
            vec_push(&images[i], out[i]);
    }
    for (size_t i = 0; i < COMBINED_RESULTS; i++) {
        emit_result(e, emit_pack(e, images[i].items, images[i].count, 0));
        vec_free(&images[i]);
    }
    return true;
}

#define TRIMMED                                                          \
    {                                                                    \
        "suppression padded and trimmed",                                \
            "The padded form chooses the same boxes, and says how many." \
    }

const Replacement suppression_replacements[] = {
    {"NonMaxSuppression", TRIMMED, suppress_and_trim},
    {"NonMaxSuppressionV2", TRIMMED, suppress_and_trim},
    {"NonMaxSuppressionV3", TRIMMED, suppress_and_trim},
    {"NonMaxSuppressionV4", TRIMMED, suppress_and_trim},
    {"NonMaxSuppressionV5", TRIMMED, suppress_and_trim},
    {"CombinedNonMaxSuppression",
     {"suppression by class", "Each class is suppressed alone, and the best of all are kept."},
     suppress_each_class},
    {0},
};
