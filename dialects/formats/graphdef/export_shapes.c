/* The shapes that a GraphDef states beside its nodes. The IR has them as types, and they are
 * written where the source had them, or where an edit has changed them. */
#include "dialects/formats/graphdef/graphdef.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/op_table.h"

static bool same_shapes(const Type *a, const Type *b) {
    return !type_is_shaped(a) || !type_is_shaped(b) || (shape_refines(a, b) && shape_refines(b, a));
}

const uint8_t *export_find_retyped_ops(const Module *module, Arena *arena) {
    uint8_t *retyped = arena_array(arena, uint8_t, module->op_count);
    Table seen = {0};
    vec_each (change, &module->journal.changes) {
        /* The first change of a value holds the type that it began with. */
        if (change->kind != CHANGE_TYPE || !set_add(&seen, change->other.use.value))
            continue;
        const Type *old = change->other.use.type, *now = change->other.use.value->type;
        uint8_t how = (old != now ? RETYPED : 0) | (same_shapes(old, now) ? 0 : RESHAPED);
        retyped[change->op->id] |= how;
        if (op_function(change->op))
            retyped[op_function(change->op)->id] |= how;
    }
    table_free(&seen);
    return retyped;
}

static uint32_t output_count(const Op *op) {
    return executor_op(op) == EXEC_SOURCE ? 1 : op->result_count - (control_result(op) != NULL);
}

/* Such an op has only the results that are read. */
static bool is_custom(const Op *op) {
    return executor_op(op) == NOT_EXECUTOR && !tf_signature(op);
}

static bool still_holds(const Op *op, const AttrValue *shapes) {
    if (shapes->value_case != ATTR_VALUE__VALUE_LIST)
        return shapes->value_case != ATTR_VALUE__VALUE__NOT_SET;
    for (size_t i = 0; i < MIN(shapes->list->n_shape, output_count(op)); i++) {
        const Type *type = op->results[i].type;
        if (shape_is_malformed(shapes->list->shape[i]))
            return false;
        if (type_is_shaped(type) &&
            !shape_refines(
                type, import_shaped_type(op_module(op), type->element, shapes->list->shape[i])))
            return false;
    }
    return shapes->list->n_shape == output_count(op) || is_custom(op);
}

/* To an old graph, a Placeholder's empty shape means any shape. */
static bool has_shape_of_its_own(const Exporter *e, const Op *op) {
    const GraphDef *graph = e->source->graph;
    if (op_is(op, "tf.Placeholder") && op->results->type->rank == 0 && graph &&
        has_legacy_placeholders(graph))
        return false;
    return op_has(op, TRAIT_CONSTANT) || is_placeholder(op) || op_is(op, "tf.VariableV2");
}

static bool states_a_shape(const Op *op) {
    for (uint32_t i = 0; i < output_count(op); i++)
        if (op->results[i].type->kind == TYPE_TENSOR && op->results[i].type->rank != UNRANKED)
            return true;
    return false;
}

AttrValue *export_output_shapes(Exporter *e, const Op *op, AttrValue *old) {
    op = next_iteration_partner(op) ? next_iteration_partner(op) : op;
    bool is_reshaped = e->retyped[op->id] & RESHAPED;
    if (!is_reshaped && (!old || still_holds(op, old)))
        return old;
    if (!states_a_shape(op) || (!old && has_shape_of_its_own(e, op)))
        return NULL;
    Arena *arena = e->writer.arena;
    AttrValue *shapes = proto_new(arena, &attr_value__descriptor);
    shapes->value_case = ATTR_VALUE__VALUE_LIST;
    shapes->list = proto_new(arena, &attr_list__descriptor);
    for (uint32_t i = 0; i < output_count(op); i++)
        proto_append(arena, shapes->list, shape, export_shape(arena, op->results[i].type));
    bool may_have_more = is_custom(op) && old && old->value_case == ATTR_VALUE__VALUE_LIST;
    while (may_have_more && shapes->list->n_shape < old->list->n_shape)
        proto_append(arena, shapes->list, shape, export_shape(arena, op_module(op)->unknown_type));
    return shapes;
}

void export_handle_data(Exporter *e, const Op *function, const Type *type, ArgDef *arg) {
    const Type *handle = type_element(type);
    /* Nothing tells whether the elements of a list have changed with the rest. */
    bool is_doubtful = type_is_variant(type) && e->retyped[function->id];
    if (!is_doubtful && !(handle->part_count && (e->retyped[function->id] & RETYPED)))
        return;
    HandleData **old = arg->handle_data;
    size_t count = arg->n_handle_data;
    arg->n_handle_data = 0;
    for (size_t i = 0; i < count; i++) {
        HandleData *data = proto_copy(e->writer.arena, &handle_data__descriptor, old[i]);
        data->shape =
            export_shape(e->writer.arena, i < handle->part_count ? handle->parts[i] : handle);
        if (i < handle->part_count)
            data->dtype = export_dtype(&e->writer, type_element(handle->parts[i]));
        proto_append(e->writer.arena, arg, handle_data, data);
    }
}
