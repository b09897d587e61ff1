#include "rewrite/edits/results.h"

#include "dialects/builtin/func.h"
#include "dialects/formats/graphdef/graphdef.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/ops/row.h"
#include "dialects/tf/verify.h"
#include "ir/text/parse.h"
#include "rewrite/edits/edits.h"

/* Element types. */

const TfOp *node_signature(const Op *op) {
    const char *name = executor_node_op(executor_op(op));
    return name ? tf_op_named(str_of(name)) : tf_signature(op);
}

const TfArg *output_of_result(const Op *op, uint32_t index) {
    const TfOp *signature = node_signature(op);
    if (!signature || (signature->traits & TF_OTHER_ARGUMENTS))
        return NULL;
    vec_each (output, &signature->outputs) {
        uint32_t size = tf_arg_size(tf_results(op, signature), output);
        if (index < size)
            return output;
        index -= size;
    }
    return NULL;
}

static const Type *plain_element(Module *module, const Type *type) {
    return type_element(type_without_subtypes(module, type_without_ref(module, type)));
}

static bool is_type_list(const TfArg *arg) {
    return arg->is_list && !arg->count_attr;
}

static bool share_type_attr(const TfArg *a, const TfArg *b) {
    return a->type_attr && b->type_attr && strcmp(a->type_attr, b->type_attr) == 0;
}

/* Appends the types of the operands that share an output's type attribute. */
static void list_tied_operands(const Op *op, const TfArg *output, TypeList *types) {
    TfSide side = tf_operands(op, node_signature(op));
    uint32_t index = 0;
    vec_each (input, side.args)
        for (uint32_t size = tf_arg_size(side, input); size && index < side.count; size--, index++)
            if (share_type_attr(input, output))
                vec_push(types, op->operands[index].type);
}

const Type *forced_element(const Op *op, const TfArg *output) {
    Module *module = op_module(op);
    if (output->dtype || is_type_list(output))
        return dtype_to_type(module, output->dtype);
    TypeList tied = {0};
    list_tied_operands(op, output, &tied);
    const Type *element = tied.count ? plain_element(module, tied.items[0]) : NULL;
    vec_each (type, &tied)
        element = (*type)->kind == TYPE_TENSOR && plain_element(module, *type) == element ? element
                                                                                          : NULL;
    vec_free(&tied);
    return element;
}

const Type *with_output_element(Module *module, const Type *type, const TfArg *output,
                                const Type *element) {
    int dtype = type_to_dtype(element);
    if (plain_element(module, type) == element && (!output->is_ref || type_is_ref(type)))
        return type;
    const Type *ref =
        output->is_ref && dtype ? dtype_to_type(module, dtype + DTYPE_REF_OFFSET) : NULL;
    return type_with_element(module, type, ref ? ref : element);
}

/* All the results of an op. */

static const Type *chosen_element(const Op *op, const TfArg *output, const Type *present,
                                  bool keeps_choices) {
    Module *module = op_module(op);
    const TfAttr *attr =
        output->type_attr ? tf_attr_named(tf_signature(op), str_of(output->type_attr)) : NULL;
    const Attr *stated = attr ? op_attr(op, attr->name) : NULL, *usual = tf_default(module, attr);
    if (forced_element(op, output))
        return forced_element(op, output);
    if (attr_is(stated, ATTR_TYPE))
        return stated->type;
    if (attr_is(usual, ATTR_TYPE) && !(keeps_choices && tf_attr_allows_type(attr, present)))
        return usual->type;
    return plain_element(module, present);
}

/* The present type of a result, or else a guess that has no shape. */
static const Type *present_type(const Op *op, size_t index) {
    Module *module = op_module(op);
    if (index < op->result_count && op->results[index].type->kind == TYPE_TENSOR)
        return type_without_ref(module, op->results[index].type);
    const Type *like = op->result_count    ? op->results->type
                       : op->operand_count ? op->operands->type
                                           : type_named(module, "f32");
    return type_tensor(module, plain_element(module, like), UNRANKED, NULL);
}

/* How many results a list has that no attribute counts: those that the other outputs leave. */
static size_t spare_results(const Op *op, size_t taken, const TfArg *output) {
    const TfArgs *outputs = &tf_signature(op)->outputs;
    size_t others = taken + (size_t)(outputs->items + outputs->count - output - 1);
    return op->result_count > others ? op->result_count - others : 0;
}

static void add_type_list(const Op *op, const TfArg *output, TypeList *types) {
    Module *module = op_module(op);
    const Attr *stated = output->type_attr ? op_attr(op, output->type_attr) : NULL;
    TypeList elements = {0};
    list_tied_operands(op, output, &elements);
    bool is_stated = !elements.count && attr_is(stated, ATTR_ARRAY);
    for (uint32_t i = 0; is_stated && i < stated->count; i++)
        if (attr_is(stated->entries[i].value, ATTR_TYPE))
            vec_push(&elements, stated->entries[i].value->type);
    size_t count =
        elements.count || is_stated ? elements.count : spare_results(op, types->count, output);
    for (size_t i = 0; i < count; i++) {
        const Type *type = present_type(op, types->count);
        vec_push(types, with_output_element(
                            module, type, output,
                            plain_element(module, elements.count ? elements.items[i] : type)));
    }
    vec_free(&elements);
}

static size_t output_size(const Op *op, size_t taken, const TfArg *output) {
    if (!output->count_attr)
        return 1;
    const TfOp *signature = tf_signature(op);
    TfSide operands = tf_operands(op, signature);
    vec_each (input, &signature->inputs)
        if (input->count_attr && strcmp(input->count_attr, output->count_attr) == 0)
            return tf_arg_size(operands, input);
    int64_t size =
        attr_to_int(op_attr(op, output->count_attr), (int64_t)spare_results(op, taken, output));
    return (size_t)MIN(MAX(size, 0), MAX_RESULTS);
}

const Attr *custom_output_types(const Op *op) {
    const Attr *list = op_attr(op, OUTPUT_TYPES);
    if (op->kind->dialect != &tf_dialect || tf_signature(op) || !attr_is(list, ATTR_ARRAY))
        return NULL;
    each_entry (entry, list)
        if (!attr_is(entry->value, ATTR_TYPE))
            return NULL;
    return list;
}

const Op *model_op(Module *module, NewOp spec) {
    return op_create(
        &(OpSpec){.kind = module_kind(module, arena_printf(&module->arena, "tf.%s", spec.op)),
                  .operands = spec.operands,
                  .operand_count = spec.operand_count,
                  .result_types = spec.result_types,
                  .result_count = spec.result_count,
                  .attrs = spec.attrs});
}

void list_result_types(const Op *op, bool keeps_choices, TypeList *types) {
    if (custom_output_types(op)) {
        each_entry (entry, custom_output_types(op))
            vec_push(types, type_with_element(op_module(op), present_type(op, types->count),
                                              entry->value->type));
        return;
    }
    if (!tf_signature(op) || tf_has(op, TF_OTHER_ARGUMENTS)) {
        each_result (value, op)
            vec_push(types, value->type);
        return;
    }
    vec_each (output, &tf_signature(op)->outputs) {
        if (is_type_list(output)) {
            add_type_list(op, output, types);
            continue;
        }
        for (size_t left = output_size(op, types->count, output); left; left--) {
            const Type *type = present_type(op, types->count);
            vec_push(types, with_output_element(op_module(op), type, output,
                                                chosen_element(op, output, type, keeps_choices)));
        }
    }
}

/* An op's results are part of its memory, so another number of them takes another op. */
static Op *remake(Retyper *retyper, Op *node, const TypeList *types) {
    Op *old = op_inner(node);
    ValueList operands = {0}, controls = {0};
    each_operand (use, old)
        vec_push(&operands, use->value);
    Op *op = op_create(&(OpSpec){.kind = old->kind,
                                 .operands = operands.items,
                                 .operand_count = operands.count,
                                 .result_types = types->items,
                                 .result_count = types->count,
                                 .attrs = old->attrs,
                                 .location = op_location(op_location(old).len ? old : node)});
    op_inherit(op, old);
    if (old != node) {
        list_controls(node, &controls);
        op = island_around(op, controls.items, controls.count);
        op->attrs = node->attrs;
        op_inherit(op, node);
    }
    edit_insert_before(op, node);
    for (uint32_t i = 0; i < MIN(types->count, old->result_count); i++)
        retyper_replace(retyper, &node->results[i], &op->results[i]);
    if (old != node && control_result(node))
        edit_replace_uses(control_result(node), control_result(op));
    edit_erase(node);
    vec_free(&operands);
    vec_free(&controls);
    return op;
}

bool set_result_types(Retyper *retyper, NodeRef *node, const TypeList *types, Buf *error) {
    Op *op = op_inner(node->op);
    for (size_t i = types->count; i < MIN(op->result_count, node->op->result_count); i++)
        if (node->op->results[i].uses)
            return refuse(error, *node,
                          "would be left with %zu output%s, but its output %zu is read; `rewire` "
                          "or `delete` the readers first",
                          types->count, plural(types->count), i);
    if (types->count != op->result_count)
        *node = node_of_op(remake(retyper, node->op, types));
    op = op_inner(node->op);
    each_result (value, op) {
        /* A loop's output_shapes may say more than its results do. */
        if (value->type == types->items[value->index] && lists_result_shapes(op))
            continue;
        retyper_set(retyper, value, types->items[value->index]);
        restate_type(value);
    }
    return true;
}

/* Attributes that state types. */

const Type *with_held_type(Module *module, const Type *type, const Type *held) {
    if (held_type(type) == type)
        return held;
    return type_with_element(module, type,
                             type_dialect(module, type_element(type)->name, &held, 1));
}

/* The dictionary with one item of a list replaced, if it has that. */
static const Attr *with_item(Module *module, const Attr *dict, const char *name, uint32_t index,
                             const Attr *item) {
    const Attr *list = dict_get(dict, name);
    if (!attr_is(list, ATTR_ARRAY) || index >= list->count || list->entries[index].value == item)
        return dict;
    EntryList items = {0};
    each_entry (entry, list)
        vec_push(&items, (Entry){.value = items.count == index ? item : entry->value});
    list = attr_array(module, items.items, items.count);
    vec_free(&items);
    return dict_with(module, dict, (Entry){str_of(name), list});
}

/* A handle whose type does not say what it holds claims nothing. */
static const Attr *with_handle_shapes(Module *module, const Attr *dict, const char *name,
                                      const Type *type) {
    const Attr *shapes = dict_get(dict, name);
    const Type *handle = type_element(type);
    for (uint32_t i = 0; attr_is(shapes, ATTR_ARRAY) && i < shapes->count; i++)
        dict = with_item(module, dict, name, i,
                         shape_attr_of(module, i < handle->part_count ? handle->parts[i] : handle));
    return dict;
}

static void restate_argument(Op *function, const Value *argument) {
    Module *module = op_module(function);
    /* For a resource, these may give the shape of what it holds. */
    const Type *type =
        type_is_resource(argument->type) ? held_type(argument->type->element) : argument->type;
    const Attr *shape = shape_attr_of(module, type),
               *own = argument_attrs(function, argument->index);
    const Attr *attrs =
        with_item(module, function->attrs, "tf._input_shapes", argument->index, shape);
    if (own) {
        own = with_item(module, own, "tf._output_shapes", 0, shape);
        own = with_handle_shapes(module, own, "tf._handle_shapes", argument->type);
        attrs = with_item(module, attrs, "arg_attrs", argument->index, own);
    }
    edit_set_attrs(function, attrs);
}

bool lists_result_shapes(const Op *op) {
    const TfArg *output = output_of_result(op, 0);
    return output && is_type_list(output) && node_signature(op)->outputs.count == 1;
}

/* An attribute that is left out stays so, if the type implies it or it would say nothing. */
static const Attr *with_declared_type(const Op *op, const Attr *attrs) {
    Module *module = op_module(op);
    const Type *held = held_type(op->results->type);
    bool is_implied = tf_attr_named(tf_signature(op), STR("shape"))->role == ROLE_DERIVED;
    if (op_attr(op, "shape") || (held->rank != UNRANKED && !is_implied))
        attrs = dict_with(module, attrs, (Entry){STR("shape"), shape_attr_of(module, held)});
    if (held != op->results->type && op_attr(op, "dtype"))
        attrs =
            dict_with(module, attrs, (Entry){STR("dtype"), attr_type(module, type_element(held))});
    return attrs;
}

static void restate_result(Op *op, const Value *result) {
    Module *module = op_module(op);
    const TfArg *output = output_of_result(op, result->index);
    const Attr *shape = shape_attr_of(module, result->type), *attrs = op->attrs;
    const Attr *element = attr_type(module, plain_element(module, result->type));
    if (output && output->type_attr && attr_is(op_attr(op, output->type_attr), ATTR_TYPE))
        attrs = dict_with(module, attrs, (Entry){str_of(output->type_attr), element});
    if (output && output->type_attr && node_signature(op)->outputs.count == 1)
        attrs = with_item(module, attrs, output->type_attr, result->index, element);
    attrs = with_item(module, attrs, OUTPUT_TYPES, result->index, element);
    attrs = with_item(module, attrs, "_output_shapes", result->index, shape);
    if (lists_result_shapes(op))
        attrs = with_item(module, attrs, "output_shapes", result->index, shape);
    attrs = with_handle_shapes(module, attrs, "_handle_shapes", result->type);
    if (declares_shape(op))
        attrs = with_declared_type(op, attrs);
    /* It is the Sink's attributes that are saved. */
    Op *sink = result->index == 0 ? next_iteration_partner(op) : NULL;
    if (sink && attr_is(op_attr(sink, "T"), ATTR_TYPE))
        edit_set_attr(sink, STR("T"), element);
    edit_set_attrs(op, attrs);
}

void restate_type(const Value *value) {
    Op *owner = value_owner(value);
    if (value->definer == FROM_OP)
        restate_result(owner, value);
    else if (is_function(owner) && value_block(value) == op_body(owner))
        restate_argument(owner, value);
}
