/* Cancels or merges a Transpose of a Transpose. */
#include "rewrite/passes/optimize/transposes.h"

#include "dialects/analysis/evaluate.h"
#include "ir/naming.h"

Shape transpose_order(const Op *op) {
    Tensor *given = op_is(op, "tf.Transpose") ? constant_tensor(op_operand(op, 1)) : NULL;
    bool is_valid = given && given->shape.rank == 1 && given->count <= MOST_DIMENSIONS &&
                    dtype_is_integer(given->dtype);
    Shape order = {is_valid ? (int)given->count : 0};
    uint32_t seen = 0;
    for (int i = 0; is_valid && i < order.rank; i++) {
        int64_t axis = order.dims[i] = tensor_integer(given, (size_t)i);
        is_valid = axis >= 0 && axis < order.rank && !(seen >> axis & 1);
        seen |= is_valid ? 1U << axis : 0;
    }
    tensor_release(given);
    return is_valid ? order : SHAPE_UNRANKED;
}

Shape order_inverse(const Shape *order) {
    Shape inverse = {order->rank};
    for (int i = 0; i < order->rank; i++)
        inverse.dims[order->dims[i]] = i;
    return inverse;
}

Shape order_apply(const Shape *order, const Shape *list) {
    Shape result = {order->rank};
    for (int i = 0; i < order->rank; i++)
        result.dims[i] = list->dims[order->dims[i]];
    return result;
}

bool order_is_identity(const Shape *order) {
    for (int i = 0; i < order->rank; i++)
        if (order->dims[i] != i)
            return false;
    return order->rank != UNRANKED;
}

void gather_transpose_controls(const Op *node, ValueList *controls) {
    gather_controls(node, controls);
    gather_controls(value_op(op_operand(op_inner(node), 1)), controls);
}

Value *insert_integers(Op *before, Str name, const Shape *list, const ValueList *controls) {
    Tensor *vector = tensor_zeros(DTYPE_I32, &SHAPE(list->rank));
    for (int i = 0; i < list->rank; i++)
        tensor_set_integer(vector, (size_t)i, list->dims[i]);
    Op *constant = insert_constant(before, name, tensor_to_attr(op_module(before), vector),
                                   controls->items, controls->count);
    tensor_release(vector);
    return constant->results;
}

static Op *inner_transpose(const Op *node) {
    return producer_op(op_operand(op_inner(node), 0));
}

/* The one order that does the work of both; or unranked. */
static Shape joint_order(const Op *node) {
    Shape outer = transpose_order(node_op(node));
    Shape inner = transpose_order(outer.rank == UNRANKED ? NULL : inner_transpose(node));
    bool is_pair = inner.rank != UNRANKED && inner.rank == outer.rank &&
                   !node_may_be_fed(op_outer(inner_transpose(node))) &&
                   !aliases_variable(NULL, op_operand(inner_transpose(node), 0));
    return is_pair ? order_apply(&outer, &inner) : SHAPE_UNRANKED;
}

static bool cancels(Rewriter *rewriter, const Op *node) {
    Shape order = joint_order(node);
    return order_is_identity(&order);
}

static bool merges(Rewriter *rewriter, const Op *node) {
    if (joint_order(node).rank == UNRANKED)
        return false;
    const Op *inner = op_outer(inner_transpose(node));
    return !inner->results->uses->next && !control_result(inner)->uses &&
           !node_is_named_outside(inner);
}

static void replace_pair(Rewriter *rewriter, Op *node) {
    Shape order = joint_order(node);
    Value *source = op_operand(inner_transpose(node), 0);
    ValueList controls = {0};
    gather_transpose_controls(node, &controls);
    gather_transpose_controls(op_outer(inner_transpose(node)), &controls);
    if (order_is_identity(&order)) {
        succeed_node(node, insert_identity(node, (Str){0}, source, controls.items, controls.count));
    } else {
        Str name = derived_name(rewriter->module, op_node_name(node), "perm");
        Value *operands[] = {source, insert_integers(node, name, &order, &controls)};
        succeed_node(node, insert_tf_op(node, (NewOp){"Transpose", .operands = operands, 2,
                                                      &node->results->type, 1}));
    }
    vec_free(&controls);
}

bool is_transpose_node(const Op *op) {
    return is_node(op) && op_is(op_inner(op), "tf.Transpose");
}

static const Pattern patterns[] = {
    {"cancel transposes", "The second puts each axis back where it was.", cancels, replace_pair},
    {"merge transposes", "One Transpose does the work of both.", merges, replace_pair},
    {0},
};

const Pass transposes_part = {"optimize", "optimize", patterns, .may_match = is_transpose_node};
