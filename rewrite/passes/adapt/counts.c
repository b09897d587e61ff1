/* Replacements for ops that rank, count, or reduce by segment. */
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

#include <math.h>

/* Ranking. */

static bool count_better_classes(Emitter *e, const Replacement *self) {
    Value *scores = emit_input(e, 0), *infinity = emit_like(e, scores, INFINITY);
    Value *k = emit_input(e, 2) ? emit_input(e, 2) : emit_int(e, ctx_int(ATTRS_OF(e), "k"));
    Value *targets = emit_expand(e, emit_input(e, 1), 1);
    Value *classes = emit_cast(e, emit_range(e, emit_size(e, scores, 1)), emit_dtype(targets));
    Value *is_target = EMIT(e, "Equal", classes, targets);
    Value *own = EMIT(e, "SelectV2", is_target, scores, emit_like(e, scores, 0));
    Value *is_better = EMIT(e, "Greater", scores, emit_expand(e, emit_reduce(e, "Sum", own, 1), 1));
    Value *place = emit_reduce(e, "Sum", emit_cast(e, is_better, DTYPE_I32), 1);
    Value *is_finite = emit_reduce(e, "All", EMIT(e, "Less", EMIT(e, "Abs", scores), infinity), 1);
    Value *is_valid = EMIT(e, "LogicalAnd", is_finite, emit_reduce(e, "Any", is_target, 1));
    Value *is_near_top = EMIT(e, "Less", emit_cast(e, place, emit_dtype(k)), k);
    return emit_last_result(e, EMIT(e, "LogicalAnd", is_valid, is_near_top));
}

static bool take_last_of_top(Emitter *e, const Replacement *self) {
    Value *x = emit_input(e, 0), *place = emit_input(e, 1);
    int axis = emit_shape(e, x).rank - 1;
    if (axis < 0)
        return false;
    if (!ctx_bool(ATTRS_OF(e), "reverse"))
        place = EMIT(e, "Sub", EMIT(e, "Sub", emit_size(e, x, axis), emit_int(e, 1)), place);
    Value *top = EMIT(e, "TopKV2", x, EMIT(e, "AddV2", place, emit_int(e, 1)));
    return emit_last_result(e, emit_gather(e, top, place, axis));
}

/* A NaN is above nothing and below nothing, as it is to TensorFlow's binary search. */
static bool count_those_before(Emitter *e, const Replacement *self) {
    Value *sorted = emit_expand(e, emit_input(e, 0), 1),
          *sought = emit_expand(e, emit_input(e, 1), 2);
    Value *is_before = op_is(e->op, "tf.LowerBound")
                           ? EMIT(e, "Less", sorted, sought)
                           : EMIT(e, "LogicalNot", EMIT(e, "Less", sought, sorted));
    Shape pairs = emit_shape(e, is_before);
    Value *places = emit_reduce(e, "Sum", emit_cast(e, is_before, DTYPE_I32), 2);
    return shape_product(&pairs, 1, 3) <= LARGEST_TABLE &&
           emit_last_result(e, emit_cast(e, places, emit_dtype(e->op->results)));
}

/* Counting. */

static Value *count_ids(Emitter *e, Value *ids, Value *segments) {
    Value *ones = EMIT(e, "AddV2", EMIT(e, "ZerosLike", ids), emit_int(e, 1));
    return EMIT(e, "UnsortedSegmentSum", ones, ids, segments);
}

/* Gives the sum for each of a flat list of bins. */
static Value *sum_weights(Emitter *e, Value *ids, Value *bins) {
    Value *weights = emit_input(e, 2);
    Shape shape = emit_shape(e, weights), counted = emit_shape(e, emit_input(e, 0));
    int64_t weight_count = shape_count(&shape);
    /* Weights that may turn out empty stand for ones, unless the numbers are as few. */
    if (!size_is_known(weight_count) &&
        !(size_symbol(weight_count) && weight_count == shape_count(&counted)))
        return NULL;
    bool is_binary = attr_is_true(op_attr(e->op, "binary_output"));
    ids = emit_reshape(e, ids, SHAPE(SIZE_UNKNOWN));
    if (weight_count && !is_binary)
        return EMIT(e, "UnsortedSegmentSum", emit_reshape(e, weights, SHAPE(SIZE_UNKNOWN)), ids,
                    bins);
    Value *counts = count_ids(e, ids, bins);
    return emit_cast(e, is_binary ? EMIT(e, "Minimum", counts, emit_int(e, 1)) : counts,
                     emit_dtype(weights));
}

/* One more bin takes the numbers that are too large. DenseBincount counts each row of a matrix. */
static bool sum_into_bins(Emitter *e, const Replacement *self) {
    Value *numbers = emit_input(e, 0), *size = emit_cast(e, emit_input(e, 1), DTYPE_I32);
    Value *ids = emit_cast(e, EMIT(e, "Minimum", numbers, emit_input(e, 1)), DTYPE_I32);
    Value *bins = EMIT(e, "AddV2", size, emit_int(e, 1));
    int rank = op_is(e->op, "tf.DenseBincount") ? emit_shape(e, numbers).rank : 1;
    if (rank != 2)
        return rank == 1 && emit_last_result(e, emit_gather(e, sum_weights(e, ids, bins),
                                                            emit_range(e, size), 0));
    Value *rows = emit_size(e, numbers, 0);
    Value *starts = emit_expand(e, EMIT(e, "Mul", emit_range(e, rows), bins), 1);
    Value *sums = sum_weights(e, EMIT(e, "AddV2", ids, starts), EMIT(e, "Mul", rows, bins));
    return emit_last_result(e,
                            emit_gather(e, sums, EMIT(e, "AddV2", starts, emit_range(e, size)), 0));
}

/* TensorFlow subtracts in the values' dtype, and divides in f64. */
static bool count_in_bins(Emitter *e, const Replacement *self) {
    Value *values = emit_reshape(e, emit_input(e, 0), SHAPE(SIZE_UNKNOWN));
    Value *low = emit_gather(e, emit_input(e, 1), emit_int(e, 0), 0);
    Value *high = emit_gather(e, emit_input(e, 1), emit_int(e, 1), 0);
    Value *count = emit_input(e, 2), *bins = emit_cast(e, count, DTYPE_F64);
    Value *step = EMIT(e, "RealDiv", emit_cast(e, EMIT(e, "Sub", high, low), DTYPE_F64), bins);
    Value *above = emit_cast(e, EMIT(e, "Sub", EMIT(e, "Maximum", values, low), low), DTYPE_F64);
    Value *last = EMIT(e, "Sub", bins, emit_like(e, bins, 1));
    Value *ids = emit_cast(e, EMIT(e, "Minimum", EMIT(e, "RealDiv", above, step), last), DTYPE_I32);
    return emit_last_result(e, emit_cast(e, count_ids(e, ids, count), emit_dtype(e->op->results)));
}

static bool count_unique(Emitter *e, const Replacement *self) {
    Dtype index = emit_dtype(&e->op->results[1]);
    Value *values = EMIT_WITH(e, "Unique", emit_attrs(e, "out_idx = i32"), emit_input(e, 0));
    Value *ids = emit_part(values, 1);
    emit_result(e, values);
    emit_result(e, emit_cast(e, ids, index));
    return emit_last_result(e, emit_cast(e, count_ids(e, ids, emit_size(e, values, 0)), index));
}

/* Sorted segments. */

typedef enum Afterwards { KEEP, CLEAR_EMPTY, DIVIDE_BY_COUNT, DIVIDE_BY_ROOT } Afterwards;

typedef struct Segmenting {
    const char *unsorted;
    Afterwards afterwards;
    bool is_sparse; /* it takes the numbers of rows before the segments' */
} Segmenting;

static Value *finish_segments(Emitter *e, Afterwards afterwards, Value *totals, Value *counts) {
    Shape column = {emit_shape(e, totals).rank, {SIZE_UNKNOWN}};
    for (int axis = 1; axis < column.rank; axis++)
        column.dims[axis] = 1;
    counts = emit_reshape(e, counts, column);
    if (afterwards == CLEAR_EMPTY)
        return EMIT(e, "SelectV2", EMIT(e, "Greater", counts, emit_int(e, 0)), totals,
                    emit_like(e, totals, 0));
    Value *divisors = emit_cast(e, EMIT(e, "Maximum", counts, emit_int(e, 1)), emit_dtype(totals));
    return EMIT(e, dtype_is_real(emit_dtype(totals)) ? "RealDiv" : "Div", totals,
                afterwards == DIVIDE_BY_ROOT ? EMIT(e, "Sqrt", divisors) : divisors);
}

static bool reduce_unsorted(Emitter *e, const Replacement *self) {
    const Segmenting *how = self->variant;
    Value *rows =
        how->is_sparse ? emit_gather(e, emit_input(e, 0), emit_input(e, 1), 0) : emit_input(e, 0);
    Value *ids = emit_cast(e, emit_input(e, 1 + how->is_sparse), DTYPE_I32);
    Value *segments = emit_input(e, 3) ? emit_cast(e, emit_input(e, 3), DTYPE_I32) : NULL;
    if (!segments) {
        Value *last = EMIT(e, "Maximum", emit_reduce(e, "Max", ids, 0), emit_int(e, -1));
        segments = EMIT(e, "AddV2", last, emit_int(e, 1));
    }
    Value *totals = EMIT(e, how->unsorted, rows, ids, segments);
    return emit_last_result(
        e, how->afterwards == KEEP
               ? totals
               : finish_segments(e, how->afterwards, totals, count_ids(e, ids, segments)));
}

#define BY_COUNTING \
    { "top k by counting", "A class is among the top k if fewer than k beat it." }
#define AS_SEGMENTS \
    { "bins as segments", "Each number is the id of its bin." }
#define BY_COMPARING \
    { "search by counting", "A value's place in a sorted row is the number of those before it." }
#define UNSORTED(kind, reduction, ...)                                                        \
    {                                                                                         \
        kind,                                                                                 \
            {"segments as unsorted",                                                          \
             "Sorted segments are a special case, in which the last id tells their number."}, \
            reduce_unsorted, &(const Segmenting) {                                            \
            "UnsortedSegment" reduction, __VA_ARGS__                                          \
        }                                                                                     \
    }

const Replacement count_replacements[] = {
    {"InTopK", BY_COUNTING, count_better_classes},
    {"InTopKV2", BY_COUNTING, count_better_classes},
    {"NthElement",
     {"nth element from TopKV2", "It is the last of those that are at least as large."},
     take_last_of_top},
    {"LowerBound", BY_COMPARING, count_those_before},
    {"UpperBound", BY_COMPARING, count_those_before},
    {"Bincount", AS_SEGMENTS, sum_into_bins},
    {"DenseBincount", AS_SEGMENTS, sum_into_bins},
    {"HistogramFixedWidth",
     {"histogram as segments", "The bin that a value falls in is the id of its segment."},
     count_in_bins},
    {"UniqueWithCounts",
     {"counts as segments", "Unique gives each element the id of its value."},
     count_unique},
    UNSORTED("SegmentSum", "Sum", KEEP),
    UNSORTED("SegmentProd", "Prod", KEEP),
    UNSORTED("SegmentMin", "Min", CLEAR_EMPTY),
    UNSORTED("SegmentMax", "Max", CLEAR_EMPTY),
    UNSORTED("SegmentMean", "Sum", DIVIDE_BY_COUNT),
    UNSORTED("SparseSegmentSum", "Sum", KEEP, true),
    UNSORTED("SparseSegmentSumWithNumSegments", "Sum", KEEP, true),
    UNSORTED("SparseSegmentMean", "Sum", DIVIDE_BY_COUNT, true),
    UNSORTED("SparseSegmentMeanWithNumSegments", "Sum", DIVIDE_BY_COUNT, true),
    UNSORTED("SparseSegmentSqrtN", "Sum", DIVIDE_BY_ROOT, true),
    UNSORTED("SparseSegmentSqrtNWithNumSegments", "Sum", DIVIDE_BY_ROOT, true),
    {0},
};
