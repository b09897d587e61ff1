/* Finds all that belongs to one list, and the one shape that its items have. */
#include "dialects/builtin/func.h"
#include "dialects/tf/ops/items.h"
#include "ir/symbols.h"
#include "rewrite/passes/adapt/lists/lists.h"
#include "rewrite/passes/optimize/optimize.h"

bool web_refuse(Web *web, Op *culprit, const char *obstacle) {
    if (!web->obstacle) {
        web->culprit = culprit;
        web->obstacle = obstacle;
    }
    return false;
}

void web_free(Web *web) {
    vec_free(&web->ops);
    vec_free(&web->versions);
    vec_free(&web->handles);
    table_free(&web->members);
}

/* Gathering. */

static void add_value(Web *web, Value *value) {
    if (set_add(&web->members, value))
        vec_push(type_is_resource(value->type) ? &web->handles : &web->versions, value);
}

static bool gives_list(const ListOp *row) {
    return row->flags & (LIST_CREATES | LIST_WRITES);
}

/* An array is made with a handle and then a flow. */
static Value *list_result(Op *op) {
    unsigned flags = list_op(op)->flags;
    return &op->results[flags & LIST_CREATES && flags & LIST_OF_ARRAY];
}

static bool takes_as_list(const Use *use) {
    const ListOp *row = list_op(use->user);
    return row && row->list == use_index(use) + 1;
}

static bool takes_as_handle(const Use *use) {
    return list_op(use->user) && type_is_resource(use->type) && !use_index(use);
}

static void add_op(Web *web, Op *op) {
    const ListOp *row = list_op(op);
    if (!set_add(&web->members, op))
        return;
    vec_push(&web->ops, op);
    if (op_outer(op) != op ? !node_op(op_outer(op)) : executor_op(op_parent(op)) == EXEC_ISLAND)
        web_refuse(web, op, "shares its island with other ops; `split` parts them");
    if (row->flags & LIST_OF_ARRAY)
        add_value(web, row->flags & LIST_CREATES ? op->results : op_operand(op, 0));
    if (row->list)
        add_value(web, op_operand(op, row->list - 1));
    if (gives_list(row))
        add_value(web, list_result(op));
    web->changes_length |= row->flags & LIST_RESIZES || attr_is_true(op_attr(op, "dynamic_size")) ||
                           attr_is_true(op_attr(op, "resize_if_index_out_of_bounds"));
}

static void add_sources(Web *web, Value *value) {
    Op *owner = value_owner(value);
    const ListOp *row = list_op(value_op(value));
    if (row && gives_list(row) && value <= list_result(owner))
        add_op(web, owner);
    else if (!handovers_to(web->handovers, value))
        web_refuse(web, owner, "gives a list, a handle or a flow that cannot be followed further");
    if (op_is_pinned(owner) || (is_function(owner) && symbol_is_public(owner)))
        web_refuse(web, owner, "holds the list, and can be asked for by name");
    each_handover_to(each, web->handovers, value) add_value(web, each->from->value);
}

static void add_users(Web *web, const Value *value) {
    each_use (use, value) {
        if (takes_as_list(use) || takes_as_handle(use))
            add_op(web, use->user);
        else if (op_is(use->user, "func.return") && !handovers_from(web->handovers, use))
            web_refuse(web, op_parent(use->user), "returns the list, its handle or its flow");
        else if (!handovers_from(web->handovers, use))
            web_refuse(web, use->user, "uses the list in a way that no plain tensor allows");
        each_handover_from(each, web->handovers, use) add_value(web, each->to);
    }
}

static bool gather_members(Web *web, Op *creator) {
    add_op(web, creator);
    for (size_t v = 0, h = 0; v < web->versions.count || h < web->handles.count;) {
        Value *value = v < web->versions.count ? web->versions.items[v++] : web->handles.items[h++];
        if (value->definer == FROM_NOWHERE)
            return web_refuse(web, creator, "is joined to a value that is not defined");
        add_sources(web, value);
        add_users(web, value);
    }
    vec_each (op, &web->ops)
        if (*op != creator && list_op(*op)->flags & LIST_CREATES &&
            list_op(*op)->flags & LIST_OF_ARRAY)
            web_refuse(web, *op, "shares its handle's or its flow's way with another array");
    return !web->obstacle;
}

/* Shapes. */

static Contents contents_of(const Web *web, const Value *version) {
    const Tensor *known = inferred_tensor(&web->adapting->inference, version);
    return known ? held_by(known) : (Contents){DTYPE_NONE, SHAPE_UNRANKED, SIZE_UNKNOWN};
}

int64_t web_length(const Web *web, const Value *version) {
    return contents_of(web, version).length;
}

Shape web_shape(const Web *web, const Value *version) {
    Shape shape = web->element;
    int64_t length = web_length(web, version);
    shape_insert(&shape, 0, size_is_known(length) ? length : SIZE_UNKNOWN);
    return shape;
}

static bool lack_shape(Web *web, Op *culprit) {
    web->lacks_shape = true;
    return web_refuse(web, culprit, "has items whose shape is not static");
}

/* Unless the array itself demands one shape, each write must be known to have it. */
static bool find_element(Web *web, Op *creator) {
    bool is_uniform = attr_is_true(op_attr(creator, "identical_element_shapes"));
    Op *vague = NULL;
    web->element = SHAPE_UNRANKED;
    web->dtype = contents_of(web, list_result(creator)).dtype;
    vec_each (op, &web->ops) {
        if (inferred_rejection(&web->adapting->inference, *op))
            return web_refuse(web, *op, "cannot take its inputs");
        if (!gives_list(list_op(*op)))
            continue;
        Contents contents = contents_of(web, list_result(*op));
        if (contents.dtype != web->dtype || !shape_merge(&web->element, &contents.element))
            return web_refuse(web, *op, "has items that differ in shape from the others");
        if (!vague && list_op(*op)->item && !shape_is_known(&contents.element))
            vague = *op;
    }
    if (!dtype_is_number(web->dtype) && web->dtype != DTYPE_STRING)
        return web_refuse(web, creator, "holds neither numbers nor strings");
    if (!shape_is_known(&web->element) || (vague && !is_uniform))
        return lack_shape(web, vague ? vague : creator);
    return true;
}

bool web_gather(Web *web, Op *creator) {
    inference_carry_over(&web->adapting->inference, op_module(creator));
    return gather_members(web, creator) && (!web->handles.count || web_is_ordered(web)) &&
           find_element(web, creator);
}
