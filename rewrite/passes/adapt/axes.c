#include "rewrite/passes/adapt/axes.h"

#include "dialects/analysis/effects.h"
#include "ir/naming.h"

typedef enum Role {
    DATA = 'd',
    AXES = 'a',     /* a constant that names some */
    PER_AXIS = 'p', /* a constant with an item or a row for each */
    OTHER = '-',
} Role;

typedef enum Outcome { KEEPS_AXES, REDUCES, MEASURES } Outcome;

typedef struct AxisOp {
    const char *kind;
    const char *roles; /* of the last operands. The first serves for any before those too. */
    Outcome outcome;
} AxisOp;

static const AxisOp elementwise = {NULL, "d"};

static const AxisOp axis_ops[] = {
    {"AddN", "d"},
    {"All", "da", REDUCES},
    {"Any", "da", REDUCES},
    {"ConcatV2", "da"},
    {"Cumprod", "da"},
    {"Cumsum", "da"},
    {"Max", "da", REDUCES},
    {"Mean", "da", REDUCES},
    {"Min", "da", REDUCES},
    {"MirrorPad", "dp"},
    {"Pad", "dp"},
    {"PadV2", "dp-"},
    {"Prod", "da", REDUCES},
    {"ReverseV2", "da"},
    {"Shape", "d", MEASURES},
    {"Slice", "dpp"},
    {"Split", "ad"},
    {"SplitV", "d-a"},
    {"StridedSlice", "dppp"},
    {"Sum", "da", REDUCES},
    {"Tile", "dp"},
    {"FakeQuantWithMinMaxArgs", "d"},
    {"FakeQuantWithMinMaxVars", "d--"},
};

static const AxisOp *axis_op(const Op *op) {
    if (row_has(op_row(op), TFOP_ELEMENTWISE))
        return &elementwise;
    for (size_t i = 0; op && i < COUNT_OF(axis_ops); i++)
        if (str_is(op->kind->short_name, axis_ops[i].kind))
            return &axis_ops[i];
    return NULL;
}

static Role role_of(const Use *use) {
    const char *roles = axis_op(use->user)->roles;
    size_t count = strlen(roles), from_end = use->user->operand_count - use_index(use);
    return (Role)roles[from_end < count ? count - from_end : 0];
}

static bool is_slicing(const Op *op) {
    return op_is(op, "tf.StridedSlice");
}

/* New constants. Each gives NULL if the old one does not fit. */

static Tensor *new_data(const AxisOrder *axes, Tensor *old) {
    Shape shape = old->shape;
    if (shape.rank > axes->order.rank)
        return NULL;
    while (shape.rank < axes->order.rank)
        shape_insert(&shape, 0, 1);
    Tensor *full = tensor_view(old, &shape, 0);
    Tensor *result = tensor_transpose(full, axes->inverse.dims);
    tensor_release(full);
    return result;
}

static Tensor *new_axes(const AxisOrder *axes, const Tensor *old) {
    Tensor *result = tensor_zeros(old->dtype, &old->shape);
    for (size_t i = 0; result && i < old->count; i++) {
        int64_t axis = shape_dim(&axes->order, tensor_integer(old, i));
        if (size_is_known(axis))
            tensor_set_integer(result, i, axis);
        else
            tensor_store(&result, NULL);
    }
    return result;
}

/* A StridedSlice may leave out the last axes. Its masks will ignore their 1s, but for strides. */
static Tensor *new_rows(const AxisOrder *axes, const Op *op, const Tensor *old) {
    Shape shape = old->shape;
    int64_t given = shape_dim(&shape, 0), rank = axes->order.rank;
    if (given != rank && !(is_slicing(op) && given > 0 && given < rank))
        return NULL;
    shape.dims[0] = rank;
    Tensor *result = tensor_zeros(old->dtype, &shape);
    size_t run = old->count / (size_t)given;
    for (size_t i = 0; i < result->count; i++) {
        int64_t row = axes->inverse.dims[i / run];
        tensor_set_integer(result, i,
                           row < given ? tensor_integer(old, (size_t)row * run + i % run) : 1);
    }
    return result;
}

static Tensor *new_constant(const AxisOrder *axes, const Use *use) {
    Tensor *old = constant_tensor(use->value);
    Role role = role_of(use);
    Tensor *result = !old || !tensor_is_numeric(old) ? NULL
                     : role == DATA                  ? new_data(axes, old)
                     : role == AXES                  ? new_axes(axes, old)
                                                     : new_rows(axes, use->user, old);
    tensor_release(old);
    return result;
}

/* Which ops can be restated. */

static bool stays_as_it_is(const AxisOrder *axes, const Use *use) {
    Shape shape = inferred_shape(axes->inference, use->value);
    return role_of(use) == OTHER ||
           (role_of(use) == DATA && shape_count(&shape) == 1 && shape.rank < axes->order.rank);
}

static bool is_constant(const Value *value) {
    return op_has(producer_op(value), TRAIT_CONSTANT);
}

bool axes_operand_is_data(const AxisOrder *axes, const Use *use) {
    return role_of(use) == DATA && !is_constant(use->value) && !stays_as_it_is(axes, use);
}

static bool operand_fits(const AxisOrder *axes, const Use *use) {
    if (!dtype_is_number(dtype_of(use->type)) || type_is_ref(use->type))
        return false;
    if (stays_as_it_is(axes, use))
        return true;
    if (axes_operand_is_data(axes, use))
        return inferred_shape(axes->inference, use->value).rank == axes->order.rank;
    Tensor *constant = new_constant(axes, use);
    bool fits = constant;
    tensor_release(constant);
    return fits;
}

bool axes_reach_results(const Op *op) {
    Outcome outcome = axis_op(op)->outcome;
    return outcome == KEEPS_AXES || (outcome == REDUCES && attr_is_true(op_attr(op, "keep_dims")));
}

static bool leaves_axes_in_order(const AxisOrder *axes, const Op *reduction) {
    Tensor *reduced = new_constant(axes, &reduction->operands[1]);
    uint32_t gone = 0;
    for (size_t i = 0; i < reduced->count; i++)
        gone |= 1U << tensor_integer(reduced, i);
    tensor_release(reduced);
    int64_t last = -1;
    for (int i = 0; i < axes->order.rank; i++) {
        int64_t axis = axes->order.dims[i];
        if (!(gone >> axis & 1) && axis < last)
            return false;
        last = gone >> axis & 1 ? last : axis;
    }
    return true;
}

static bool changes_rank(const Op *slice) {
    return attr_to_int(op_attr(slice, "ellipsis_mask"), 0) ||
           attr_to_int(op_attr(slice, "new_axis_mask"), 0) ||
           attr_to_int(op_attr(slice, "shrink_axis_mask"), 0);
}

bool axes_can_reorder(const AxisOrder *axes, const Op *op) {
    const AxisOp *known = axis_op(op);
    if (!known || !op->result_count || op->operand_count < strlen(known->roles) ||
        has_effects(op) || (is_slicing(op) && changes_rank(op)))
        return false;
    bool has_data = false;
    each_operand (use, op) {
        if (!operand_fits(axes, use))
            return false;
        has_data |= axes_operand_is_data(axes, use);
    }
    return has_data &&
           (known->outcome != REDUCES || axes_reach_results(op) || leaves_axes_in_order(axes, op));
}

/* Restating. */

const Type *axes_new_type(const AxisOrder *axes, Module *module, const Type *old) {
    Shape shape = shape_of_type(old);
    shape = shape.rank == axes->order.rank ? order_apply(&axes->inverse, &shape)
                                           : shape_of_rank(axes->order.rank);
    return shape_to_type(module, &shape, type_element(old));
}

static const Attr *with_new_mask(const AxisOrder *axes, const Op *op, const Attr *attrs,
                                 const char *name) {
    Tensor *begin = constant_tensor(op_operand(op, 1));
    uint64_t old = (uint64_t)attr_to_int(op_attr(op, name), 0) | ~UINT64_C(0) << begin->count;
    tensor_release(begin);
    uint64_t mask = 0;
    for (int i = 0; i < axes->order.rank; i++)
        mask |= (old >> i & 1) << axes->order.dims[i];
    return dict_with(op_module(op), attrs,
                     (Entry){str_of(name), attr_integer(op_module(op), (int64_t)mask, "i64")});
}

static const Attr *new_attrs(const AxisOrder *axes, const Op *op) {
    const Attr *attrs = dict_with(op_module(op), op->attrs, (Entry){STR("_output_shapes")});
    attrs = dict_with(op_module(op), attrs, (Entry){STR("name")});
    return is_slicing(op)
               ? with_new_mask(axes, op, with_new_mask(axes, op, attrs, "begin_mask"), "end_mask")
               : attrs;
}

static Value *new_operand(const AxisOrder *axes, Op *node, const Use *use) {
    if (stays_as_it_is(axes, use) || axes_operand_is_data(axes, use))
        return use->value;
    Module *module = op_module(node);
    Tensor *tensor = new_constant(axes, use);
    ValueList controls = {0};
    gather_controls(value_op(use->value), &controls);
    Op *constant =
        insert_constant(node, derived_name(module, op_node_name(value_op(use->value)), "reordered"),
                        tensor_to_attr(module, tensor), controls.items, controls.count);
    vec_free(&controls);
    tensor_release(tensor);
    return constant->results;
}

static Op *insert_old_shape(const AxisOrder *axes, Op *node, Value *sizes) {
    Module *module = op_module(node);
    Str name = derived_name(module, op_node_name(node), "order");
    /* Waiting for the sizes keeps the constant in their loop and branch. */
    Value *gate = control_result(value_op(sizes));
    Value *operands[] = {sizes, insert_integers(node, name, &axes->order, &(ValueList){&gate, 1})};
    return insert_tf_op(node, (NewOp){"Gather", .operands = operands, 2, &sizes->type, 1});
}

Op *axes_restate(const AxisOrder *axes, Op *node, Op **restated) {
    Module *module = op_module(node);
    const Op *op = op_inner(node);
    ValueList operands = {0}, controls = {0};
    TypeList types = {0};
    each_operand (use, op)
        vec_push(&operands, new_operand(axes, node, use));
    each_result (value, op)
        vec_push(&types,
                 axes_reach_results(op) ? axes_new_type(axes, module, value->type) : value->type);
    gather_controls(node, &controls);
    *restated = insert_tf_op(node, (NewOp){tf_signature(op)->name,
                                           derived_name(module, op_node_name(node), "reordered"),
                                           operands.items, operands.count, types.items, types.count,
                                           new_attrs(axes, op), controls.items, controls.count});
    vec_free(&operands);
    vec_free(&controls);
    vec_free(&types);
    return axis_op(op)->outcome == MEASURES ? insert_old_shape(axes, node, (*restated)->results)
                                            : *restated;
}
