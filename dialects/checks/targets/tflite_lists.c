/* The converter lowers a TensorList to a tensor whose first axis counts the elements. */
#include "dialects/checks/targets/tflite.h"

#include "dialects/tf/calls.h"
#include "dialects/tf/ops/row.h"

/* What is written to the list by this use, or NULL. */
static Value *written_item(const Use *use) {
    if (use_index(use))
        return NULL;
    return op_is(use->user, "tf.TensorListSetItem")    ? op_operand(use->user, 2)
           : op_is(use->user, "tf.TensorListPushBack") ? op_operand(use->user, 1)
                                                       : NULL;
}

/* The value that a list goes on as after this use, or NULL. */
static Value *passed_on(const Use *use) {
    Op *user = use->user;
    uint32_t index = use_index(use);
    if (executor_op(user) == EXEC_YIELD)
        user = op_parent(user);
    else if (is_sound_switch(user))
        index = 1;
    else if (executor_op(user) != NOT_EXECUTOR)
        index = 0;
    else if (call_kind(user)) {
        const Op *callee = callee_of(user, callee_count(user) - 1);
        const BlockHead *head = callee ? op_body(callee)->head : NULL;
        index -= first_call_argument(user);
        return head && index < head->arg_count ? &head->args[index] : NULL;
    } else if (!op_passes_on(user))
        return NULL;
    return index < user->result_count ? &user->results[index] : NULL;
}

/* A use that writes to a new list, or NULL. */
static const Use *first_write(Value *list) {
    ValueList pending = {0};
    Table seen = {0};
    const Use *write = NULL;
    vec_push(&pending, list);
    while (pending.count && !write) {
        const Value *value = vec_pop(&pending);
        each_use (use, value) {
            Value *next = passed_on(use);
            write = written_item(use) ? use : write;
            if (next && type_is_variant(next->type) && set_add(&seen, next))
                vec_push(&pending, next);
        }
    }
    vec_free(&pending);
    table_free(&seen);
    return write;
}

static Refusal refuse_elements(const TfliteCase *c, const Use *write) {
    buf_puts(c->why, "needs a static element_shape in TFLite");
    if (!write)
        return REFUSED_DYNAMIC;
    Shape item = tflite_shape(c, written_item(write));
    int axis = 0;
    while (axis < item.rank && size_is_known(item.dims[axis]))
        axis++;
    if (axis == item.rank) {
        buf_puts(c->why, ", which would be ");
        shape_print(c->why, &item);
    } else {
        tflite_explain_unknown_size(c, &item, axis);
    }
    return REFUSED_DYNAMIC;
}

static Refusal check_element_dtype(const TfliteCase *c, Dtype dtype) {
    static const Dtype lowered[] = {DTYPE_NONE, DTYPE_F32, DTYPE_I32, DTYPE_I64,
                                    DTYPE_I8,   DTYPE_U8,  DTYPE_U32, DTYPE_BOOL};
    for (size_t i = 0; i < COUNT_OF(lowered); i++)
        if (dtype == lowered[i])
            return NOT_REFUSED;
    buf_printf(c->why, "writes to a list of %s, which TFLite cannot", dtype_name(dtype));
    return REFUSED_DTYPE;
}

static bool reads_directly(const Use *use, const Op *source) {
    return value_op(value_inside_island(use->value)) == source;
}

/* A shape that is computed in the run will do. For one of unknown rank, the converter takes that of
 * the item that is written next, or else a static one. */
static Refusal check_new_list(const TfliteCase *c) {
    const Tensor *declared = tflite_known(c, op_operand(c->op, 0));
    bool is_static = !declared || declared->shape.rank;
    for (size_t i = 0; declared && i < declared->count; i++)
        is_static &= tensor_integer(declared, i) >= 0;
    if (is_static || !c->op->result_count)
        return NOT_REFUSED;
    const Use *write = first_write((Value *)c->op->results);
    if (!declared->shape.rank && write && op_is(write->user, "tf.TensorListSetItem")) {
        Shape item = tflite_shape(c, written_item(write));
        if (shape_is_known(&item) || reads_directly(write, c->op))
            return NOT_REFUSED;
    }
    return refuse_elements(c, write);
}

static Refusal check_set_item(const TfliteCase *c) {
    if (attr_is_true(op_attr(c->op, "resize_if_index_out_of_bounds")))
        return tflite_refuse(c, REFUSED_ATTRIBUTE, "may grow its list, which TFLite cannot");
    const Value *item = op_operand(c->op, 2);
    /* The converter writes with a Slice of the whole list, which may have five axes. */
    if (item && tflite_shape(c, item).rank > 4)
        return tflite_refuse(c, REFUSED_RANK,
                             "writes an item of more than 4 axes, which TFLite cannot");
    return item ? check_element_dtype(c, dtype_of(item->type)) : NOT_REFUSED;
}

/* NULL if nothing was inferred. */
static const Contents *list_contents(const TfliteCase *c) {
    const Value *list = op_operand(c->op, 0);
    const Tensor *tensor = list ? inferred_tensor(c->judge->inference, list) : NULL;
    return tensor ? tensor->contents : NULL;
}

static Refusal check_push_back(const TfliteCase *c) {
    if (!list_contents(c) || size_is_known(list_contents(c)->length))
        return NOT_REFUSED;
    return tflite_refuse(c, REFUSED_DYNAMIC, "grows a list in a loop, which TFLite cannot");
}

/* Without an element_shape to reshape to, the converter needs the types to agree as they are. */
static Refusal check_stack(const TfliteCase *c) {
    const Tensor *declared = tflite_known(c, op_operand(c->op, 1));
    const Attr *count = tf_attr(c->op, "num_elements");
    const Contents *contents = list_contents(c);
    const Op *source = contents ? value_op(value_inside_island(op_operand(c->op, 0))) : NULL;
    if ((declared && declared->shape.rank) || !contents || !attr_is(count, ATTR_INTEGER) ||
        size_is_known(contents->length) == (count->number.integer >= 0) || !contents->fixed_axes ||
        op_is(source, "tf.TensorListPushBack") || op_is(source, "tf.TensorListResize"))
        return NOT_REFUSED;
    buf_printf(c->why, "needs a constant element_shape in TFLite, or num_elements = %lld",
               size_is_known(contents->length) ? (long long)contents->length : -1);
    return REFUSED_ATTRIBUTE;
}

static Refusal check_concat(const TfliteCase *c) {
    const Tensor *declared = tflite_known(c, op_operand(c->op, 1));
    if (!declared || declared->shape.rank)
        return NOT_REFUSED;
    return tflite_refuse(c, REFUSED_DYNAMIC, "needs an element_shape of known rank in TFLite");
}

typedef struct ListOp {
    const char *name;
    Refusal (*check)(const TfliteCase *c); /* NULL if it is always lowered */
} ListOp;

static const ListOp list_ops[] = {
    {"tf.EmptyTensorList", check_new_list},
    {"tf.TensorListConcatV2", check_concat},
    {"tf.TensorListFromTensor"},
    {"tf.TensorListGetItem"},
    {"tf.TensorListLength"},
    {"tf.TensorListPushBack", check_push_back},
    {"tf.TensorListReserve", check_new_list},
    {"tf.TensorListResize"},
    {"tf.TensorListSetItem", check_set_item},
    {"tf.TensorListStack", check_stack},
};

static const ListOp *list_op(const Op *op) {
    for (size_t i = 0; i < COUNT_OF(list_ops); i++)
        if (op_is(op, list_ops[i].name))
            return &list_ops[i];
    return NULL;
}

bool tflite_lowers_list_kind(const char *name) {
    for (size_t i = 0; i < COUNT_OF(list_ops); i++)
        if (strcmp(list_ops[i].name + strlen("tf."), name) == 0)
            return true;
    return false;
}

bool tflite_lowers_list_op(const Op *op) {
    return list_op(op);
}

Refusal tflite_check_list_op(const TfliteCase *c) {
    const ListOp *row = list_op(c->op);
    return row && row->check ? row->check(c) : NOT_REFUSED;
}
