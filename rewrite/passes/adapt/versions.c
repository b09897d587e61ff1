/* Replaces an op with an older or a newer form of itself. */
#include "rewrite/passes/adapt/adapt.h"

#include "dialects/tf/op_table.h"

#include <math.h>

/* Hints for taking gradients, which do not change a result. */
static bool is_hint(const TfAttr *attr) {
    return str_starts(str_of(attr->name), STR("grad_"));
}

const Attr *carried_attrs(Emitter *e, const char *kind) {
    const TfOp *old = tf_signature(e->op), *new = tf_op_named(str_of(kind));
    const Attr *attrs = attr_dict(e->module, NULL, 0);
    vec_each (attr, &old->attrs) {
        Str name = str_of(attr->name);
        const TfAttr *known = tf_attr_named(new, name);
        if (!known || tf_attr_describes(&new->inputs, name))
            continue;
        const Attr *value = attr->role == ROLE_DERIVED || tf_attr_describes(&old->outputs, name)
                                ? tf_derive_attr(e->op, old, attr)
                                : tf_attr(e->op, attr->name);
        bool goes_unsaid = known->role != ROLE_REQUIRED && value == tf_default(e->module, known);
        if (value && !goes_unsaid)
            attrs = dict_with(e->module, attrs, (Entry){name, value});
    }
    return attrs;
}

/* Whether each attribute that the other kind lacks has its default. */
static bool loses_nothing(Emitter *e, const char *kind) {
    const TfOp *old = tf_signature(e->op), *new = tf_op_named(str_of(kind));
    vec_each (attr, &old->attrs) {
        Str name = str_of(attr->name);
        bool is_implied =
            tf_attr_describes(&old->inputs, name) || tf_attr_describes(&old->outputs, name);
        if (!is_implied && !is_hint(attr) && !tf_attr_named(new, name) &&
            tf_attr(e->op, attr->name) != tf_default(e->module, attr))
            return false;
    }
    return true;
}

static bool give_results(Emitter *e, Value *first) {
    uint32_t count = first ? MIN(op_inner(value_op(first))->result_count, e->op->result_count) : 0;
    for (uint32_t i = 0; i < count; i++)
        emit_result(e, !i || emit_needs_result(e, i) ? first + i : NULL);
    return first;
}

/* The other kind, on the first so many operands. */
static Value *emit_as(Emitter *e, const char *kind, const Attr *attrs, uint32_t count) {
    ValueList operands = {0};
    for (uint32_t i = 0; i < count; i++)
        vec_push(&operands, emit_input(e, i));
    Value *first = emit_op(e, kind, attrs, operands.items, count);
    vec_free(&operands);
    return first;
}

static bool become(Emitter *e, const char *kind, uint32_t operand_count) {
    return give_results(e, emit_as(e, kind, carried_attrs(e, kind), operand_count));
}

#define BECOME(e, kind, ...) \
    give_results(e, EMIT_WITH(e, kind, carried_attrs(e, kind), __VA_ARGS__))

/* Whether it is known, and each element is this number. */
static bool is_all(Emitter *e, uint32_t input, double number) {
    const Tensor *known = emit_known(e, emit_input(e, input));
    bool is_equal = known && tensor_is_numeric(known);
    for (size_t i = 0; is_equal && i < known->count; i++)
        is_equal = tensor_complex(known, i) == number;
    return is_equal;
}

static bool as_other_kind(Emitter *e, const Replacement *self) {
    return loses_nothing(e, self->variant) && become(e, self->variant, e->op->operand_count);
}

static bool as_other_division(Emitter *e, const Replacement *self) {
    return !dtype_is_integer(emit_dtype(emit_input(e, 0))) && as_other_kind(e, self);
}

/* The reserved results differ between the versions. */
static bool as_other_batch_norm(Emitter *e, const Replacement *self) {
    enum { FIRST_RESERVED = 3 };
    for (uint32_t i = FIRST_RESERVED; i < e->op->result_count; i++)
        if (e->node->results[i].uses)
            return false;
    return emit_shape(e, emit_input(e, 0)).rank <= 4 && as_other_kind(e, self);
}

static bool without_zero_operand(Emitter *e, const Replacement *self) {
    uint32_t last = e->op->operand_count - 1;
    return is_all(e, last, 0) && loses_nothing(e, self->variant) && become(e, self->variant, last);
}

static bool with_zero_axis(Emitter *e, const Replacement *self) {
    return BECOME(e, "GatherV2", emit_input(e, 0), emit_input(e, 1), emit_int(e, 0));
}

static bool with_count_as_operand(Emitter *e, const Replacement *self) {
    return BECOME(e, "TopKV2", emit_input(e, 0), emit_int(e, attr_to_int(op_attr(e->op, "k"), -1)));
}

static bool with_axis_at_other_end(Emitter *e, const Replacement *self) {
    uint32_t count = e->op->operand_count, shift = op_is(e->op, "tf.Concat") ? 1 : count - 1;
    ValueList operands = {0};
    for (uint32_t i = 0; i < count; i++)
        vec_push(&operands, emit_input(e, (i + shift) % count));
    emit_result(e, emit_op(e, self->variant, NULL, operands.items, count));
    vec_free(&operands);
    return true;
}

static bool with_sizes_for_input(Emitter *e, const Replacement *self) {
    return BECOME(e, "Conv2DBackpropInput", EMIT(e, "Shape", emit_input(e, 0)), emit_input(e, 1),
                  emit_input(e, 2));
}

static bool compare_with_zero(Emitter *e, const Replacement *self) {
    Value *input = emit_input(e, 0);
    Dtype dtype = emit_dtype(input);
    emit_result(e,
                dtype == DTYPE_BOOL ? input : EMIT(e, "NotEqual", input, emit_scalar(e, dtype, 0)));
    return !emit_shape(e, input).rank;
}

/* Another op with state would stand for another resource, or draw other numbers. */
static bool without_defaults(Emitter *e, const Replacement *self) {
    const TfOp *signature = tf_signature(e->op);
    const Attr *attrs = carried_attrs(e, signature->name);
    bool drops = false;
    each_entry (entry, e->op->attrs)
        drops |= !dict_find(attrs, entry->name) &&
                 entry->value == tf_default(e->module, tf_attr_named(signature, entry->name));
    return drops && !tf_has(e->op, TF_STATEFUL) && become(e, signature->name, e->op->operand_count);
}

static bool as_stateful(Emitter *e, const Replacement *self) {
    const Attr *attrs = dict_with(e->module, carried_attrs(e, self->kind),
                                  (Entry){STR("is_stateless"), attr_bool(e->module, false)});
    return attr_is_true(op_attr(e->op, "is_stateless")) &&
           give_results(e, emit_as(e, self->kind, attrs, e->op->operand_count));
}

/* Broadcasting. */

/* A size that is unknown may be 1, unless it has an identity. */
static bool is_same_shape(const Shape *a, const Shape *b) {
    bool is_same = a->rank != UNRANKED && shape_equal(a, b);
    for (int i = 0; is_same && i < a->rank; i++)
        is_same = a->dims[i] != SIZE_UNKNOWN;
    return is_same;
}

static Value *sizes_of(Emitter *e, Value *value) {
    Shape shape = emit_shape(e, value);
    return shape_is_known(&shape) ? emit_ints(e, shape) : EMIT(e, "Shape", value);
}

static bool select_without_broadcasting(Emitter *e, const Replacement *self) {
    Shape wide = emit_shape(e, e->node->results);
    Value *inputs[3], *sizes = shape_is_known(&wide) ? emit_ints(e, wide) : NULL;
    for (uint32_t i = 0; i < COUNT_OF(inputs); i++) {
        Shape own = emit_shape(e, inputs[i] = emit_input(e, i));
        if (!sizes && is_same_shape(&own, &wide))
            sizes = sizes_of(e, inputs[i]);
    }
    if (!sizes)
        sizes = EMIT(e, "BroadcastArgs", sizes_of(e, inputs[0]),
                     EMIT(e, "BroadcastArgs", sizes_of(e, inputs[1]), sizes_of(e, inputs[2])));
    for (uint32_t i = 0; i < COUNT_OF(inputs); i++) {
        Shape own = emit_shape(e, inputs[i]);
        if (!is_same_shape(&own, &wide) && (i || own.rank))
            inputs[i] = EMIT(e, "BroadcastTo", inputs[i], sizes);
    }
    emit_result(e, emit_op(e, "Select", NULL, inputs, COUNT_OF(inputs)));
    return true;
}

/* To Select, a vector chooses whole rows. */
static bool select_with_broadcasting(Emitter *e, const Replacement *self) {
    Value *condition = emit_input(e, 0);
    int own = emit_shape(e, condition).rank, rank = emit_shape(e, emit_input(e, 1)).rank;
    if (own == UNRANKED || (own == 1 && rank == UNRANKED))
        return false;
    for (int axis = 1; own == 1 && axis < rank; axis++)
        condition = EMIT(e, "ExpandDims", condition, emit_int(e, axis));
    return BECOME(e, "SelectV2", condition, emit_input(e, 1), emit_input(e, 2));
}

static Shape batch_shape(Emitter *e, const Value *matrices) {
    Shape shape = emit_shape(e, matrices);
    shape.rank = shape.rank < 2 ? UNRANKED : shape.rank - 2;
    return shape;
}

static Value *with_batch(Emitter *e, Value *matrices, const Shape *batch) {
    Shape own = batch_shape(e, matrices), shape = emit_shape(e, matrices), wide = *batch;
    if (is_same_shape(&own, batch))
        return matrices;
    if (own.rank == UNRANKED)
        return NULL;
    shape_extend(&wide, &shape, own.rank, shape.rank);
    return EMIT(e, "BroadcastTo", matrices, emit_ints(e, wide));
}

static bool multiply_without_broadcasting(Emitter *e, const Replacement *self) {
    Shape batch = batch_shape(e, emit_input(e, 0)), other = batch_shape(e, emit_input(e, 1));
    if (!shape_broadcast(&batch, &other))
        return false;
    Value *left = with_batch(e, emit_input(e, 0), &batch);
    return BECOME(e, "BatchMatMul", left, with_batch(e, emit_input(e, 1), &batch));
}

/* Windows. */

static bool with_window_as_attributes(Emitter *e, const Replacement *self) {
    static const char *const names[] = {"ksize", "strides"};
    const Attr *attrs = carried_attrs(e, "MaxPool");
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        const Tensor *known = emit_known(e, emit_input(e, i + 1));
        Entry items[4] = {0};
        if (!known || known->count != COUNT_OF(items))
            return false;
        for (size_t axis = 0; axis < COUNT_OF(items); axis++)
            items[axis].value = attr_integer(e->module, tensor_integer(known, axis), "i64");
        attrs = dict_with(e->module, attrs,
                          (Entry){str_of(names[i]), attr_array(e->module, items, COUNT_OF(items))});
    }
    return give_results(e, emit_as(e, "MaxPool", attrs, 1));
}

static bool with_padding_apart(Emitter *e, const Replacement *self) {
    Integers given = attr_integers(op_attr(e->op, "explicit_paddings"));
    Value *image = emit_input(e, 0);
    bool pools = e->op->operand_count == 1;
    if (!str_is(attr_to_str(op_attr(e->op, "padding")), "EXPLICIT") || given.count != 8 ||
        !dtype_is_real(emit_dtype(image)))
        return false;
    Tensor *rows = tensor_zeros(DTYPE_I32, &SHAPE(4, 2));
    for (size_t i = 0; i < given.count; i++)
        tensor_set_integer(rows, i, given.items[i]);
    Value *paddings = emit_constant(e, rows);
    Value *operands[] = {
        pools ? EMIT(e, "PadV2", image, paddings, emit_scalar(e, emit_dtype(image), -INFINITY))
              : EMIT(e, "Pad", image, paddings),
        emit_input(e, 1)};
    const Attr *attrs = dict_with(e->module, carried_attrs(e, self->kind),
                                  (Entry){STR("padding"), attr_string(e->module, STR("VALID"))});
    attrs = dict_with(e->module, attrs, (Entry){STR("explicit_paddings")});
    return give_results(e, emit_op(e, self->kind, attrs, operands, pools ? 1 : 2));
}

/* Diagonals. `k` follows the operands of the first version. */

static uint32_t diagonal_operands(const Emitter *e) {
    return str_starts(e->op->kind->short_name, STR("MatrixSetDiag")) ? 2 : 1;
}

/* Alignment matters only to a band of several diagonals. */
static bool without_alignment(Emitter *e, const Replacement *self) {
    uint32_t index = diagonal_operands(e);
    const Tensor *k = emit_known(e, emit_input(e, index));
    bool is_single = k && k->count && is_all(e, index, tensor_real(k, 0));
    return (is_single || str_is(attr_to_str(tf_attr(e->op, "align")), "LEFT_LEFT")) &&
           become(e, self->variant, e->op->operand_count);
}

static bool as_main_diagonal(Emitter *e, const Replacement *self) {
    bool is_plain = !str_is(str_of(self->variant), "MatrixDiag") ||
                    (is_all(e, 2, -1) && is_all(e, 3, -1) && is_all(e, 4, 0));
    return is_plain && is_all(e, diagonal_operands(e), 0) &&
           become(e, self->variant, diagonal_operands(e));
}

/* Non-maximum suppression. */

static bool suppress_as_v3(Emitter *e, const Replacement *self) {
    enum { V3_OPERANDS = 5 };
    bool has_scores = e->op->operand_count > V3_OPERANDS;
    if (!loses_nothing(e, "NonMaxSuppressionV3") || (has_scores && !is_all(e, V3_OPERANDS, 0)))
        return false;
    Value *indices = emit_as(e, "NonMaxSuppressionV3", NULL, V3_OPERANDS);
    emit_result(e, indices);
    if (has_scores)
        emit_result(e, emit_needs_result(e, 1)
                           ? EMIT(e, "GatherV2", emit_input(e, 1), indices, emit_int(e, 0))
                           : NULL);
    if (emit_needs_result(e, e->op->result_count - 1))
        emit_result(e, EMIT(e, "Size", indices));
    return true;
}

#define OTHER_VERSION \
    { "use another version", "That one computes the same for these operands." }
#define PADDING_APART \
    { "pad first", "The windows see the same elements in a padded image." }
#define STATEFUL \
    { "use the stateful form", "It runs the same functions, and only promises less." }

const Replacement version_replacements[] = {
    {"Add", OTHER_VERSION, as_other_kind, "AddV2"},
    {"AddV2", OTHER_VERSION, as_other_kind, "Add"},
    {"BatchMatMul", OTHER_VERSION, as_other_kind, "BatchMatMulV2"},
    {"BatchMatMulV2", OTHER_VERSION, multiply_without_broadcasting},
    {"BatchMatMulV3", OTHER_VERSION, as_other_kind, "BatchMatMulV2"},
    {"BiasAddV1", OTHER_VERSION, as_other_kind, "BiasAdd"},
    {"Case", STATEFUL, as_stateful},
    {"CheckNumericsV2", OTHER_VERSION, as_other_kind, "CheckNumerics"},
    {"Concat", OTHER_VERSION, with_axis_at_other_end, "ConcatV2"},
    {"ConcatV2", OTHER_VERSION, with_axis_at_other_end, "Concat"},
    {"Conv2D", PADDING_APART, with_padding_apart},
    {"Conv2DBackpropInputV2", OTHER_VERSION, with_sizes_for_input},
    {"DepthwiseConv2dNative", PADDING_APART, with_padding_apart},
    {"Div", OTHER_VERSION, as_other_division, "RealDiv"},
    {"FusedBatchNorm", OTHER_VERSION, as_other_batch_norm, "FusedBatchNormV3"},
    {"FusedBatchNormV2", OTHER_VERSION, as_other_batch_norm, "FusedBatchNormV3"},
    {"FusedBatchNormV2", OTHER_VERSION, as_other_batch_norm, "FusedBatchNorm"},
    {"FusedBatchNormV3", OTHER_VERSION, as_other_batch_norm, "FusedBatchNorm"},
    {"FusedBatchNormV3", OTHER_VERSION, as_other_batch_norm, "FusedBatchNormV2"},
    {"Gather", OTHER_VERSION, with_zero_axis},
    {"GatherV2", OTHER_VERSION, without_zero_operand, "Gather"},
    {"If", STATEFUL, as_stateful},
    {"ImageProjectiveTransformV3", OTHER_VERSION, without_zero_operand,
     "ImageProjectiveTransformV2"},
    {"Inv", OTHER_VERSION, as_other_kind, "Reciprocal"},
    {"MatrixDiagPartV2", OTHER_VERSION, as_main_diagonal, "MatrixDiagPart"},
    {"MatrixDiagPartV3", OTHER_VERSION, as_main_diagonal, "MatrixDiagPart"},
    {"MatrixDiagPartV3", OTHER_VERSION, without_alignment, "MatrixDiagPartV2"},
    {"MatrixDiagV2", OTHER_VERSION, as_main_diagonal, "MatrixDiag"},
    {"MatrixDiagV3", OTHER_VERSION, as_main_diagonal, "MatrixDiag"},
    {"MatrixDiagV3", OTHER_VERSION, without_alignment, "MatrixDiagV2"},
    {"MatrixSetDiagV2", OTHER_VERSION, as_main_diagonal, "MatrixSetDiag"},
    {"MatrixSetDiagV3", OTHER_VERSION, as_main_diagonal, "MatrixSetDiag"},
    {"MatrixSetDiagV3", OTHER_VERSION, without_alignment, "MatrixSetDiagV2"},
    {"MaxPool", PADDING_APART, with_padding_apart},
    {"MaxPoolV2", OTHER_VERSION, with_window_as_attributes},
    {"NonMaxSuppressionV4", OTHER_VERSION, suppress_as_v3},
    {"NonMaxSuppressionV5", OTHER_VERSION, suppress_as_v3},
    {"PadV2", OTHER_VERSION, without_zero_operand, "Pad"},
    {"QuantizeAndDequantizeV4", OTHER_VERSION, as_other_kind, "QuantizeAndDequantizeV2"},
    {"RealDiv", OTHER_VERSION, as_other_division, "Div"},
    {"SegmentProdV2", OTHER_VERSION, as_other_kind, "UnsortedSegmentProd"},
    {"SegmentSumV2", OTHER_VERSION, as_other_kind, "UnsortedSegmentSum"},
    {"Select", OTHER_VERSION, select_with_broadcasting},
    {"SelectV2", OTHER_VERSION, select_without_broadcasting},
    {"ToBool", OTHER_VERSION, compare_with_zero},
    {"TopK", OTHER_VERSION, with_count_as_operand},
    {"While", STATEFUL, as_stateful},
    {ANY_KIND, {"drop default attributes", "They say what holds without them."}, without_defaults},
    {0},
};
