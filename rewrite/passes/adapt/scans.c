/* Replacements for running totals, and for sums of many inputs. */
#include "rewrite/graph/emit_axes.h"
#include "rewrite/passes/adapt/adapt.h"

#include <float.h>
#include <math.h>

typedef struct Scan {
    Value *(*combine)(Emitter *e, Value *a, Value *b);
    double neutral;
} Scan;

static Value *add(Emitter *e, Value *a, Value *b) {
    return EMIT(e, "AddV2", a, b);
}

static Value *multiply(Emitter *e, Value *a, Value *b) {
    return EMIT(e, "Mul", a, b);
}

static Value *add_in_log_space(Emitter *e, Value *a, Value *b) {
    Value *larger = EMIT(e, "Maximum", a, b), *smaller = EMIT(e, "Minimum", a, b);
    /* Two infinities would differ by NaN. */
    Value *finite = EMIT(e, "Maximum", larger,
                         emit_like(e, a, emit_dtype(a) == DTYPE_F64 ? -DBL_MAX : -FLT_MAX));
    Value *ratio = EMIT(e, "Exp", EMIT(e, "Sub", smaller, finite));
    return add(e, larger, EMIT(e, "Log", add(e, ratio, emit_like(e, a, 1))));
}

/* Moves the elements along the scan's direction, and fills the gap. */
static Value *shifted(Emitter *e, Value *x, int axis, int64_t distance, Value *filling) {
    int64_t size = emit_shape(e, x).dims[axis];
    bool is_reverse = ctx_bool(ATTRS_OF(e), "reverse");
    Value *padded =
        emit_pad(e, x, axis, is_reverse ? 0 : distance, is_reverse ? distance : 0, filling);
    return emit_slice(e, padded, axis, is_reverse ? distance : 0, size);
}

/* Each round doubles the stretch that an element covers. */
static bool scan_by_doubling(Emitter *e, const Replacement *self) {
    const Scan *scan = self->variant;
    Value *x = emit_input(e, 0);
    Shape shape = emit_shape(e, x);
    int64_t given = emit_known_int(e, emit_input(e, 1)), size = shape_dim(&shape, given);
    if (size < 1 || size > INT32_MAX / 2)
        return false;
    int axis = (int)(given < 0 ? given + shape.rank : given);
    Value *neutral = emit_like(e, x, scan->neutral);
    if (ctx_bool(ATTRS_OF(e), "exclusive"))
        x = shifted(e, x, axis, 1, neutral);
    for (int64_t distance = 1; distance < size; distance *= 2)
        x = scan->combine(e, x, shifted(e, x, axis, distance, neutral));
    return emit_last_result(e, x);
}

static bool add_in_turn(Emitter *e, const Replacement *self) {
    Value *sum = emit_input(e, 0);
    for (uint32_t i = 1; i < e->op->operand_count; i++)
        sum = add(e, sum, emit_input(e, i));
    return emit_last_result(e, sum);
}

#define DOUBLING \
    { "scan by doubling", "The operation is associative, so only the rounding differs." }
#define IN_TURN \
    { "sum as additions", "The inputs are added in turn." }

const Replacement scan_replacements[] = {
    {"Cumsum", DOUBLING, scan_by_doubling, &(const Scan){add, 0}},
    {"Cumprod", DOUBLING, scan_by_doubling, &(const Scan){multiply, 1}},
    {"CumulativeLogsumexp", DOUBLING, scan_by_doubling, &(const Scan){add_in_log_space, -INFINITY}},
    {"AccumulateNV2", IN_TURN, add_in_turn},
    {"AddN", IN_TURN, add_in_turn},
    {0},
};
