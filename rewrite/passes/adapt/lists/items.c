/* Items of different shapes fit in no one tensor. But where the writes come straight before a read
 * and have constant indices, the read can take what they were given. */
#include "rewrite/passes/adapt/lists/lists.h"
#include "rewrite/passes/optimize/optimize.h"

static bool known_index(Emitter *e, const Op *op, int64_t *index) {
    const Tensor *known = emit_known(e, list_operand(op, list_op(op)->index));
    *index = known && known->count == 1 ? tensor_integer(known, 0) : -1;
    return *index >= 0;
}

/* The op that gives this version of a list, unless it waits for something that would be skipped. */
static const Op *maker_of(const Op *user) {
    const Op *node = value_op(list_operand(user, list_op(user)->list));
    return node_op(node) && !node->operand_count && list_op(node_op(node)) ? node_op(node) : NULL;
}

static Value *piece_of_split(Emitter *e, const Op *split, int64_t index) {
    const Tensor *lengths = emit_known(e, list_operand(split, list_op(split)->index));
    if (!lengths || (size_t)index >= lengths->count)
        return NULL;
    int64_t start = 0;
    for (int64_t i = 0; i < index; i++)
        start += tensor_integer(lengths, (size_t)i);
    int64_t end = start + tensor_integer(lengths, (size_t)index);
    return EMIT(e, "StridedSlice", list_operand(split, list_op(split)->item),
                emit_ints(e, SHAPE(start)), emit_ints(e, SHAPE(end)), emit_ints(e, SHAPE(1)));
}

/* NULL if the writes before the emitter's op do not tell. */
static Value *find_item(Emitter *e, int64_t wanted) {
    for (const Op *op = maker_of(e->op); op && list_op(op)->item; op = maker_of(op)) {
        int64_t index = 0;
        if (list_op(op)->flags & LIST_SPLITS)
            return piece_of_split(e, op, wanted);
        if (list_op(op)->flags & LIST_TAKES_ROWS || !known_index(e, op, &index))
            return NULL;
        if (index == wanted)
            return list_operand(op, list_op(op)->item);
    }
    return NULL;
}

static bool read_item(Emitter *e, const Replacement *self) {
    int64_t index = 0;
    Value *item = list_op(e->op) && known_index(e, e->op, &index) ? find_item(e, index) : NULL;
    emit_result(e, item);
    return item;
}

static bool concat_items(Emitter *e, const Replacement *self) {
    const Value *list = list_op(e->op) ? list_operand(e->op, list_op(e->op)->list) : NULL;
    inference_carry_over(e->inference, e->module);
    const Tensor *known = list ? inferred_tensor(e->inference, list) : NULL;
    int64_t count = known && known->contents ? known->contents->length : 0;
    if (count < 1)
        return false;
    ValueList items = {0}, heights = {0};
    for (int64_t i = 0; i < count && !e->failed; i++) {
        vec_push(&items, find_item(e, i));
        vec_push(&heights, EMIT(e, "GatherV2", EMIT(e, "Shape", vec_last(&items)), emit_int(e, 0),
                                emit_int(e, 0)));
    }
    vec_push(&items, emit_int(e, 0));
    emit_result(e, count == 1 ? items.items[0]
                              : emit_op(e, "ConcatV2", NULL, items.items, items.count));
    emit_result(e, emit_cast(e, emit_op(e, "Pack", NULL, heights.items, heights.count), DTYPE_I64));
    vec_free(&items);
    vec_free(&heights);
    return true;
}

#define READ \
    { "read as the item", "A write just before it has the same constant index." }
#define CONCAT \
    { "concat of the items", "The writes just before it give each item, by constant indices." }

const Replacement item_replacements[] = {
    {"TensorArrayReadV3", READ, read_item},        {"TensorListGetItem", READ, read_item},
    {"TensorArrayConcatV3", CONCAT, concat_items}, {"TensorListConcat", CONCAT, concat_items},
    {"TensorListConcatV2", CONCAT, concat_items},  {0},
};
