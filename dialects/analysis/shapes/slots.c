/* Where the facts about values are kept, and what their stated types add to them. */
#include "dialects/analysis/shapes/engine.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf_executor/executor.h"

/* An op's slots are for its results, its callees, and the arguments that begin its regions. */

static uint32_t own_slot_count(const Op *op) {
    return MAX(op->result_count, 1) + callee_count(op);
}

static uint32_t argument_count(const Region *region) {
    return region->first ? region->first->head->arg_count : 0;
}

static uint32_t add_unit(Inferrer *e, Op *op) {
    Unit *unit = arena_new(&e->arena, Unit);
    *unit = (Unit){op, op->region_count ? argument_count(op_regions(op)) : 0,
                   .is_generic = op_attr(op, GENERIC_SIGNATURE) != NULL};
    vec_push(&e->units, unit);
    return (uint32_t)e->units.count;
}

void infer_number_slots(Inferrer *e) {
    Op *root = e->module->root;
    e->op_count = e->module->op_count;
    e->places = mem_zeroed(e->op_count, sizeof *e->places);
    e->places[root->id].unit = add_unit(e, root);
    each_nested_paced (op, root, e->pace) {
        if (op->region_count && is_function(op)) {
            e->places[op->id].unit = add_unit(e, op);
            continue;
        }
        uint32_t number = e->places[op_parent(op)->id].unit;
        Unit *unit = e->units.items[number - 1];
        e->places[op->id] = (Place){number, unit->slot_count};
        unit->slot_count += own_slot_count(op);
        each_region (region, op)
            unit->slot_count += argument_count(region);
        if (call_kind(op))
            vec_push(&unit->calls, op);
    }
}

Unit *infer_unit_of(const Inferrer *e, const Op *op) {
    uint32_t number = op->id < e->op_count ? e->places[op->id].unit : 0;
    return number ? e->units.items[number - 1] : NULL;
}

Fact *infer_slot(const Inferrer *e, const Unit *unit, Fact *facts, const Value *value) {
    const Op *owner = value->definer == FROM_NOWHERE ? NULL : value_owner(value);
    if (!owner || !unit || infer_unit_of(e, owner) != unit)
        return NULL;
    uint32_t slot = e->places[owner->id].slot + value->index;
    if (value->definer == FROM_OP)
        return owner == unit->op ? NULL : &facts[slot];
    const Block *block = value_block(value);
    if (block != block->region->first || block->head->args + value->index != value)
        return NULL;
    if (owner == unit->op)
        return block == op_body(owner) ? &facts[slot] : NULL;
    for (const Region *region = op_regions(owner); region < block->region; region++)
        slot += argument_count(region);
    return &facts[slot + own_slot_count(owner)];
}

bool infer_distrusts(const Inferrer *e, const Value *value) {
    return e->options.distrusted && set_slot(e->options.distrusted, value)->item;
}

Fact infer_fact(Inferrer *e, const Instance *instance, const Value *value) {
    const Fact *known = infer_slot(e, instance->unit, instance->facts, value);
    if (known && known->tensor)
        return (Fact){{known->tensor}, known->liveness, known->is_doubted};
    return (Fact){{infer_stated(e, value->type)}};
}

static bool has_one_use(const Value *value) {
    return value->uses && !value->uses->next;
}

/* The call that alone reads a placeholder, if nothing in the graph reads what it gives; or NULL.
 * Each signature of a SavedModel is such a call. */
static const Op *signature_call(const Value *input) {
    const Op *node = value_op(input) ? op_outer(value_op(input)) : NULL;
    const Op *call = node && has_one_use(node->results) ? node->results->uses->user : NULL;
    if (!call || call_kind(call) != CALL_PLAIN)
        return NULL;
    each_result (result, op_outer(call))
        each_use (use, result)
            if (!op_has(use->user, TRAIT_TERMINATOR))
                return NULL;
    return call;
}

static bool takes_only_its_own_inputs(const Op *call) {
    each_operand (use, call) {
        const Op *source = value_op(use->value);
        if (value_is_input(use->value) ? !source || !has_one_use(use->value)
                                       : !source || op_inner(source)->operand_count ||
                                             executor_op(op_inner(source)) != NOT_EXECUTOR)
            return false;
    }
    return true;
}

/* Two sizes have that name only if they never meet. */
static bool claims_batch(Instance *instance, const Value *input) {
    const Op *call = signature_call(input);
    for (uint32_t i = 0; call && i < call->operand_count; i++) {
        const Value *operand = op_operand(call, i);
        if (!value_is_input(operand) || operand->type->rank < 1 ||
            operand->type->dims[0] != DYNAMIC)
            continue;
        if (op_inner(value_owner(operand)) != value_op(input))
            return false;
        if (takes_only_its_own_inputs(call))
            return true;
    }
    bool is_first = !instance->has_batch;
    instance->has_batch = true;
    return is_first;
}

/* A value keeps its symbols when it is visited again, or no loop would come to rest. */
static int64_t size_arising_at(Inferrer *e, Instance *instance, Value *value, int axis,
                               const Tensor *before) {
    uint32_t symbol = before ? size_symbol(shape_dim(&before->shape, axis)) : 0;
    const Symbol *old = &e->symbols.items[symbol];
    if (old->value != value || old->axis != axis) {
        symbol = (uint32_t)e->symbols.count;
        bool is_input = !instance->arguments && value_is_input(value);
        bool is_batch = is_input && !axis && claims_batch(instance, value);
        vec_push(&e->symbols, (Symbol){value, axis, is_input, is_batch});
    }
    return size_of_symbol(symbol, 1);
}

static Tensor *with_shape(Inferrer *e, Tensor *tensor, const Shape *shape,
                          const Contents *contents) {
    if (contents == tensor->contents && shape_equal(shape, &tensor->shape))
        return tensor;
    Tensor *refined = tensor_abstract(tensor->dtype, shape);
    refined->about = tensor->about;
    if (contents)
        tensor_set_contents(refined, contents);
    return infer_intern(e, refined);
}

/* Shapes that attributes state. */

/* As of an IteratorGetNext, or of a While with custom ops inside. */
static Shape shape_in_attribute(const Value *value) {
    const Op *op = value_op(value);
    const TfOp *signature = op ? tf_signature(op) : NULL;
    const TfArg *output =
        signature && signature->outputs.count == 1 ? signature->outputs.items : NULL;
    return output && output->is_list && !output->count_attr
               ? listed_shape(op, "output_shapes", value->index)
               : SHAPE_UNRANKED;
}

static const Contents *stated_contents(Inferrer *e, const Value *handle) {
    const Op *owner = value_owner(handle);
    const Attr *shapes = handle->definer == FROM_OP
                             ? op_attr(owner, "_handle_shapes")
                             : dict_get(argument_attrs(owner, handle->index), "tf._handle_shapes");
    if (handle->type->element->part_count || !attr_is(shapes, ATTR_ARRAY) || shapes->count != 1)
        return infer_stated(e, handle->type)->contents;
    Tensor *tensor = tensor_abstract(DTYPE_RESOURCE, &SHAPE_SCALAR);
    tensor_set_contents(
        tensor, &(Contents){DTYPE_NONE, shape_of_attr(shapes->entries->value), SIZE_UNKNOWN});
    return infer_intern(e, tensor)->contents;
}

void infer_settle(Inferrer *e, Instance *instance, Value *value, Fact fact) {
    Fact *slot = infer_slot(e, instance->unit, instance->facts, value);
    if (!slot)
        return;
    const Type *type = value->type;
    Shape shape = fact.tensor->shape;
    const Contents *contents = fact.tensor->contents;
    fact.contradicts = fact.is_rejection = false;
    if (type->kind == TYPE_TENSOR && !fact.is_doubted && !infer_distrusts(e, value)) {
        Shape stated = shape_of_type(type);
        fact.contradicts = fact.is_doubted = !shape_merge(&shape, &stated);
        if (shape.rank == UNRANKED)
            shape = shape_in_attribute(value);
        if (!contents && fact.tensor->dtype == DTYPE_RESOURCE)
            contents = stated_contents(e, value);
    }
    if (fact.contradicts)
        vec_push(&instance->suspects, value_owner(value));
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.dims[axis] == SIZE_UNKNOWN)
            shape.dims[axis] = size_arising_at(e, instance, value, axis, slot->tensor);
    fact.tensor = with_shape(e, fact.tensor, &shape, contents);
    *slot = fact;
}

void infer_reject(Inferrer *e, Instance *instance, Op *op, Liveness liveness) {
    Fact *first = infer_op_slots(e, instance, op);
    first->is_rejection = true;
    first->liveness = liveness;
    vec_push(&instance->suspects, op);
}
