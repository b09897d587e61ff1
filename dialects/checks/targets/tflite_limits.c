/* The builtin ops, and the limits that probing the converter has found for each. */
#include "dialects/checks/targets/tflite.h"
#include "dialects/tf/op_table.h"

typedef enum LimitKind {
    LIMIT_BUILT_IN,
    LIMIT_CONSTANT,
    LIMIT_DTYPES,                  /* those that it takes */
    LIMIT_VARYING_DTYPES,          /* the same, for an operand that is no constant */
    LIMIT_ATTRIBUTE,               /* a value that it refuses */
    LIMIT_RANKS,                   /* those that it refuses */
    LIMIT_BROADCAST_RANKS,         /* of a result whose operands have different static shapes */
    LIMIT_DYNAMIC_BROADCAST_RANKS, /* and of one whose operands have dynamic shapes */
    LIMIT_STATIC,                  /* the parts of a shape that must be known */
    LIMIT_ALIAS, /* what the converter has made of the op by the time that it complains */
} LimitKind;

typedef struct Limit {
    const char *op;
    LimitKind kind;
    const char *subject; /* the name of an argument or an attribute */
    uint64_t set;
    const char *text;
} Limit;

/* Parts of a shape. */
enum { THE_RANK = 1, FIRST_SIZE = 2, INNER_SIZES = 4, LAST_SIZE = 8 };

#define AS_BIT(name, ...) name = 1 << DTYPE_##name,
enum { DTYPES(AS_BIT) };
#define RANK(rank) (1U << (rank))
/* This one stands for those above it too. */
enum { HIGHEST_PROBED_RANK = 8 };

/* Sorted by op. */
static const Limit limits[] = {
#include "dialects/checks/targets/tflite_table.inc"
};

static const Limit *first_limit(const char *op) {
    size_t low = 0, high = COUNT_OF(limits);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(limits[middle].op, op) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return &limits[low];
}

static bool is_limit_of(const Limit *limit, const char *op) {
    return limit < limits + COUNT_OF(limits) && strcmp(limit->op, op) == 0;
}

static Refusal check_constant(const TfliteCase *c, const Limit *limit, const Value *value) {
    if (value_folds(c->needed, value))
        return NOT_REFUSED;
    buf_printf(c->why, "needs its operand '%s' to be a constant in TFLite", limit->subject);
    return REFUSED_NOT_CONSTANT;
}

static Refusal check_dtype(const TfliteCase *c, const Limit *limit, const Value *value) {
    Dtype dtype = dtype_of(value->type);
    if (dtypes[dtype].class == CLASS_NONE || dtypes[dtype].class == CLASS_OPAQUE ||
        limit->set & (1U << dtype) ||
        (limit->kind == LIMIT_VARYING_DTYPES && value_folds(c->needed, value)))
        return NOT_REFUSED;
    buf_printf(c->why, "has no TFLite builtin for '%s' of %s, only of", limit->subject,
               dtype_name(dtype));
    const char *separator = " ";
    for (Dtype other = DTYPE_F32; other < DTYPE_COUNT; other++)
        if (limit->set & (1U << other)) {
            buf_printf(c->why, "%s%s", separator, dtype_name(other));
            separator = ", ";
        }
    return REFUSED_DTYPE;
}

static bool refuses_rank(const Limit *limit, int rank) {
    return rank != UNRANKED && limit->set & RANK(MIN(rank, HIGHEST_PROBED_RANK));
}

static Refusal check_rank(const TfliteCase *c, const Limit *limit, const Value *value) {
    int rank = tflite_shape(c, value).rank;
    if (!refuses_rank(limit, rank))
        return NOT_REFUSED;
    buf_printf(c->why, "has no TFLite builtin for '%s' of rank %d", limit->subject, rank);
    return REFUSED_RANK;
}

static Refusal check_broadcast(const TfliteCase *c, const Limit *limit, const Value *value) {
    if (c->op->operand_count != 2)
        return NOT_REFUSED;
    Shape x = tflite_shape(c, value), y = tflite_shape(c, op_operand(c->op, 1));
    bool is_static = shape_is_known(&x) && shape_is_known(&y);
    if (is_static != (limit->kind == LIMIT_BROADCAST_RANKS) || shape_equal(&x, &y) ||
        !refuses_rank(limit, MAX(x.rank, y.rank)))
        return NOT_REFUSED;
    buf_printf(c->why, "cannot broadcast %sshapes of rank %d in TFLite",
               is_static ? "" : "dynamic ", MAX(x.rank, y.rank));
    return REFUSED_RANK;
}

void tflite_explain_unknown_size(const TfliteCase *c, const Shape *shape, int axis) {
    if (shape->rank == UNRANKED) {
        buf_puts(c->why, ", and the rank is unknown");
        return;
    }
    buf_printf(c->why, ", and the size of axis %d is ", axis);
    if (inference_names_a_size(c->judge->inference, &SHAPE(shape->dims[axis])))
        inference_print_size(c->why, c->judge->inference, shape->dims[axis]);
    else
        buf_puts(c->why, "unknown");
}

static unsigned part_at(const Shape *shape, int axis) {
    return !axis ? FIRST_SIZE : axis == shape->rank - 1 ? LAST_SIZE : INNER_SIZES;
}

static Refusal check_static(const TfliteCase *c, const Limit *limit, const Value *value) {
    uint64_t parts = limit->set;
    Shape shape = tflite_shape(c, value);
    int axis = 0;
    while (axis < shape.rank &&
           (size_is_known(shape.dims[axis]) || !(parts & part_at(&shape, axis))))
        axis++;
    if (shape.rank == UNRANKED ? !(parts & THE_RANK) : axis == shape.rank)
        return NOT_REFUSED;
    buf_printf(c->why, "needs a static shape for '%s' in TFLite", limit->subject);
    tflite_explain_unknown_size(c, &shape, axis);
    return REFUSED_DYNAMIC;
}

static Refusal check_attribute(const TfliteCase *c, const Limit *limit) {
    const Attr *attr = tf_attr(c->op, limit->subject);
    Str text =
        attr_is(attr, ATTR_STRING) ? attr->text : str_of(attr_is_true(attr) ? "true" : "false");
    if (!attr || !str_is(text, limit->text))
        return NOT_REFUSED;
    buf_printf(c->why, "has no TFLite builtin for %s = %s", limit->subject, limit->text);
    return REFUSED_ATTRIBUTE;
}

static Refusal (*const value_checks[])(const TfliteCase *, const Limit *, const Value *) = {
    [LIMIT_CONSTANT] = check_constant,
    [LIMIT_DTYPES] = check_dtype,
    [LIMIT_VARYING_DTYPES] = check_dtype,
    [LIMIT_RANKS] = check_rank,
    [LIMIT_BROADCAST_RANKS] = check_broadcast,
    [LIMIT_DYNAMIC_BROADCAST_RANKS] = check_broadcast,
    [LIMIT_STATIC] = check_static,
};

/* Checks each value of the argument that the limit names, if it is on this side. */
static Refusal check_side(const TfliteCase *c, const Limit *limit, TfSide side) {
    Refusal refusal = NOT_REFUSED;
    uint32_t start = 0;
    vec_each (arg, side.args) {
        uint32_t end = MIN(start + tf_arg_size(side, arg), side.count);
        for (uint32_t i = start; i < end && !refusal && !strcmp(arg->name, limit->subject); i++)
            refusal = value_checks[limit->kind](
                c, limit, side.is_results ? &c->op->results[i] : op_operand(c->op, i));
        start = end;
    }
    return refusal;
}

static Refusal check_limit(const TfliteCase *c, const Limit *limit) {
    if (limit->kind == LIMIT_BUILT_IN || limit->kind == LIMIT_ALIAS)
        return NOT_REFUSED;
    if (limit->kind == LIMIT_ATTRIBUTE)
        return check_attribute(c, limit);
    Refusal refusal = check_side(c, limit, tf_operands(c->op, tf_signature(c->op)));
    return refusal ? refusal : check_side(c, limit, tf_results(c->op, tf_signature(c->op)));
}

bool tflite_has_builtin(const char *name) {
    return is_limit_of(first_limit(name), name);
}

Refusal tflite_check_limits(const TfliteCase *c) {
    const char *name = tf_signature(c->op) ? tf_signature(c->op)->name : "";
    const Limit *limit = first_limit(name);
    if (!is_limit_of(limit, name)) {
        buf_puts(c->why, "has no TFLite builtin");
        return REFUSED_KIND;
    }
    Refusal refusal = NOT_REFUSED;
    for (; is_limit_of(limit, name); limit++)
        if (!refusal)
            refusal = check_limit(c, limit);
        else if (limit->kind == LIMIT_ALIAS)
            buf_printf(c->why, "; the converter calls it %s", limit->subject);
    return refusal;
}
