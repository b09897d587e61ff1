/* The ops on lists, as ops on the rows of a tensor. A write is a ConcatV2 and a Gather, which copy
 * whole rows and keep the shape static, whatever the index. */
#include "dialects/tf/op_table.h"
#include "rewrite/passes/adapt/lists/lists.h"
#include "rewrite/passes/optimize/optimize.h"

static Value *pack(Emitter *e, Value *scalar) {
    return EMIT(e, "Pack", scalar);
}

static Value *join(Emitter *e, Value *a, Value *b) {
    return EMIT(e, "ConcatV2", a, b, emit_int(e, 0));
}

static Value *pick(Emitter *e, Value *rows, Value *indices) {
    return EMIT(e, "GatherV2", rows, indices, emit_int(e, 0));
}

static Value *count_to(Emitter *e, Value *end) {
    return EMIT(e, "Range", emit_int(e, 0), end, emit_int(e, 1));
}

static Value *successor(Emitter *e, Value *integer) {
    return EMIT(e, "AddV2", integer, emit_int(e, 1));
}

static Value *row_count(Emitter *e, Value *rows) {
    Shape shape = emit_shape(e, rows);
    if (size_is_known(shape_dim(&shape, 0)))
        return emit_int(e, shape.dims[0]);
    return pick(e, EMIT(e, "Shape", rows), emit_int(e, 0));
}

/* The shape of so many items. */
static Value *rows_shape(ListStep *step, Value *count) {
    Emitter *e = &step->emitter;
    Shape shape = step->web->element;
    const Tensor *known = emit_known(e, count);
    if (!known || known->count != 1)
        return shape.rank ? join(e, pack(e, count), emit_ints(e, shape)) : pack(e, count);
    shape_insert(&shape, 0, tensor_integer(known, 0));
    return emit_ints(e, shape);
}

static Value *zero_rows(ListStep *step, Value *count) {
    Emitter *e = &step->emitter;
    Value *shape = rows_shape(step, count);
    return EMIT(e, "Fill", shape, emit_constant(e, tensor_zeros(step->web->dtype, &SHAPE_SCALAR)));
}

static Value *item_as_rows(ListStep *step, Value *count) {
    return EMIT(&step->emitter, "Reshape", step->item, rows_shape(step, count));
}

/* Cut off, or filled up with zeros. */
static Value *resized(ListStep *step, Value *rows, Value *count) {
    Emitter *e = &step->emitter;
    Value *indices = count_to(e, count), *padded = join(e, rows, zero_rows(step, emit_int(e, 1)));
    return pick(e, padded, EMIT(e, "Minimum", indices, row_count(e, rows)));
}

static Value *grown(ListStep *step, Value *rows, Value *last_index) {
    Emitter *e = &step->emitter;
    Value *needed = successor(e, last_index);
    return resized(step, rows, EMIT(e, "Maximum", row_count(e, rows), needed));
}

static bool may_grow(const ListStep *step) {
    return list_op(step->emitter.op)->flags & LIST_OF_ARRAY
               ? step->web->changes_length
               : attr_is_true(op_attr(step->emitter.op, "resize_if_index_out_of_bounds"));
}

static bool is_integer(Emitter *e, const Value *value, int64_t integer) {
    const Tensor *known = emit_known(e, value);
    return known && known->count == 1 && tensor_integer(known, 0) == integer;
}

static bool counts_from_zero(Emitter *e, const Value *indices) {
    const Op *range = producer_op(indices);
    if (op_is(range, "tf.Range"))
        return is_integer(e, op_operand(range, 0), 0) && is_integer(e, op_operand(range, 2), 1);
    const Tensor *known = emit_known(e, indices);
    for (size_t i = 0; known && i < known->count; i++)
        if (tensor_integer(known, i) != (int64_t)i)
            return false;
    return known;
}

/* Whether the indices are those of all the items, in order, as when a list is stacked. */
static bool counts_whole_list(ListStep *step) {
    Emitter *e = &step->emitter;
    Shape indices = emit_shape(e, step->item ? step->item : step->index);
    int64_t length = web_length(step->web, step->list);
    return length != SIZE_UNKNOWN && shape_dim(&indices, 0) == length &&
           counts_from_zero(e, step->index);
}

/* Making lists. */

static void reserve(ListStep *step) {
    emit_result(&step->emitter, zero_rows(step, step->index));
}

/* Nothing reads the handle any more, but it may still be passed around. */
static void create_array(ListStep *step) {
    emit_result(&step->emitter, emit_int(&step->emitter, 0));
    reserve(step);
}

static void create_empty(ListStep *step) {
    emit_result(&step->emitter, zero_rows(step, emit_int(&step->emitter, 0)));
}

static void take_rows(ListStep *step) {
    emit_result(&step->emitter, EMIT(&step->emitter, "Identity", step->item));
}

/* Writing. */

static void write_item(ListStep *step) {
    Emitter *e = &step->emitter;
    Value *rows = may_grow(step) ? grown(step, step->list, step->index) : step->list;
    Value *count = row_count(e, rows), *places = count_to(e, count);
    Value *indices = EMIT(e, "SelectV2", EMIT(e, "Equal", places, step->index), count, places);
    emit_result(e, pick(e, join(e, rows, item_as_rows(step, emit_int(e, 1))), indices));
}

/* The greatest of a vector of indices, or -1 if there are none. */
static Value *last_index(Emitter *e, Value *indices) {
    Value *all = join(e, indices, emit_ints(e, SHAPE(-1)));
    return EMIT(e, "Max", all, emit_int(e, 0));
}

/* Each place takes the last of the rows that are meant for it; its own old row comes first. */
static Value *scattered(ListStep *step, Value *rows) {
    Emitter *e = &step->emitter;
    Value *count = row_count(e, rows), *places = join(e, count_to(e, count), step->index);
    Value *sources = count_to(e, row_count(e, places));
    return pick(e, join(e, rows, step->item),
                EMIT(e, "UnsortedSegmentMax", sources, places, count));
}

static void scatter(ListStep *step) {
    Emitter *e = &step->emitter;
    const Op *source = value_op(step->list);
    bool waits_for_nothing = node_op(source) && !source->operand_count;
    if (waits_for_nothing && counts_whole_list(step))
        take_rows(step);
    else if (may_grow(step) || list_op(e->op)->flags & LIST_RESIZES)
        emit_result(e, scattered(step, grown(step, step->list, last_index(e, step->index))));
    else
        emit_result(e, scattered(step, step->list));
}

/* The second version has a fourth operand, the length or -1. */
static void scatter_anew(ListStep *step) {
    Emitter *e = &step->emitter;
    Value *count = successor(e, last_index(e, step->index));
    count = emit_input(e, 3) ? EMIT(e, "Maximum", count, emit_input(e, 3)) : count;
    emit_result(e, scattered(step, zero_rows(step, count)));
}

static void split(ListStep *step) {
    emit_result(&step->emitter, item_as_rows(step, row_count(&step->emitter, step->index)));
}

/* The Gather changes nothing, but TFLite fails on a loop whose ConcatV2 alone makes it grow. */
static void push(ListStep *step) {
    Emitter *e = &step->emitter;
    Value *rows = join(e, step->list, item_as_rows(step, emit_int(e, 1)));
    emit_result(e, pick(e, rows, count_to(e, successor(e, row_count(e, step->list)))));
}

static void pop(ListStep *step) {
    Emitter *e = &step->emitter;
    Value *last = EMIT(e, "Sub", row_count(e, step->list), emit_int(e, 1));
    emit_result(e, pick(e, step->list, count_to(e, last)));
    emit_result(e, pick(e, step->list, last));
}

static void resize(ListStep *step) {
    emit_result(&step->emitter, resized(step, step->list, step->index));
}

/* Reading. */

static void stack(ListStep *step) {
    emit_result(&step->emitter, EMIT(&step->emitter, "Identity", step->list));
}

static void read_items(ListStep *step) {
    emit_result(&step->emitter, pick(&step->emitter, step->list, step->index));
}

static void gather(ListStep *step) {
    (counts_whole_list(step) ? stack : read_items)(step);
}

static void concat(ListStep *step) {
    Emitter *e = &step->emitter;
    Shape shape = step->web->element;
    int64_t height = shape_dim(&shape, 0);
    shape.dims[0] = -1;
    emit_result(e, EMIT(e, "Reshape", step->list, emit_ints(e, shape)));
    Value *count = pack(e, row_count(e, step->list));
    emit_result(e, EMIT(e, "Fill", count, emit_cast(e, emit_int(e, height), DTYPE_I64)));
}

/* Even a known length is left to `optimize`, which keeps what the writes wait for. */
static void measure(ListStep *step) {
    Emitter *e = &step->emitter;
    emit_result(e, pick(e, EMIT(e, "Shape", step->list), emit_int(e, 0)));
}

static void close_array(ListStep *step) {}

enum {
    ARRAY = LIST_OF_ARRAY,
    CREATES = LIST_CREATES,
    WRITES = LIST_WRITES,
    RESIZES = LIST_WRITES | LIST_RESIZES,
    ROWS = LIST_TAKES_ROWS,
};

static const ListOp list_ops[] = {
    {"TensorArrayV3", create_array, ARRAY | CREATES, .index = 1},
    {"TensorArrayWriteV3", write_item, ARRAY | WRITES, .list = 4, .index = 2, .item = 3},
    {"TensorArrayScatterV3", scatter, ARRAY | WRITES | ROWS, .list = 4, .index = 2, .item = 3},
    {"TensorArraySplitV3", split, ARRAY | WRITES | LIST_SPLITS, .list = 4, .index = 3, .item = 2},
    {"TensorArrayReadV3", read_items, ARRAY, .list = 3, .index = 2},
    {"TensorArrayGatherV3", gather, ARRAY, .list = 3, .index = 2},
    {"TensorArrayConcatV3", concat, ARRAY, .list = 2},
    {"TensorArraySizeV3", measure, ARRAY, .list = 2},
    {"TensorArrayCloseV3", close_array, ARRAY},
    {"TensorListReserve", reserve, CREATES, .index = 2},
    {"EmptyTensorList", create_empty, CREATES},
    {"TensorListFromTensor", take_rows, CREATES | ROWS, .item = 1},
    {"TensorListScatter", scatter_anew, CREATES | ROWS, .index = 2, .item = 1},
    {"TensorListScatterV2", scatter_anew, CREATES | ROWS, .index = 2, .item = 1},
    {"TensorListSplit", split, CREATES | LIST_SPLITS, .index = 3, .item = 1},
    {"TensorListSetItem", write_item, WRITES, .list = 1, .index = 2, .item = 3},
    {"TensorListScatterIntoExistingList", scatter, RESIZES | ROWS, .list = 1, .index = 3,
     .item = 2},
    {"TensorListPushBack", push, RESIZES, .list = 1, .item = 2},
    {"TensorListPopBack", pop, RESIZES, .list = 1},
    {"TensorListResize", resize, RESIZES, .list = 1, .index = 2},
    {"TensorListGetItem", read_items, .list = 1, .index = 2},
    {"TensorListGather", gather, .list = 1, .index = 2},
    {"TensorListStack", stack, .list = 1},
    {"TensorListConcat", concat, .list = 1},
    {"TensorListConcatV2", concat, .list = 1},
    {"TensorListLength", measure, .list = 1},
};

static bool is_complete(const Op *op) {
    const TfOp *signature = tf_signature(op);
    return signature && !(op->flags & (OP_VERBATIM | OP_BROKEN)) &&
           op->operand_count == signature->inputs.count &&
           op->result_count == signature->outputs.count;
}

const ListOp *list_op(const Op *op) {
    for (size_t i = 0; op && i < COUNT_OF(list_ops); i++)
        if (str_is(op->kind->short_name, list_ops[i].kind))
            return is_complete(op) ? &list_ops[i] : NULL;
    return NULL;
}
