/* The types of a node's inputs and outputs, as far as its attributes give them. */
#include "dialects/formats/graphdef/import_node.h"
#include "dialects/tf/ops/row.h"

const AttrValue *import_node_attr(const Node *node, const char *name) {
    return name ? attr_entries_find(node->def->attr, node->def->n_attr, str_of(name)) : NULL;
}

static const Attr *attr_or_default(Scope *scope, const Node *node, const char *name) {
    const AttrValue *value = import_node_attr(node, name);
    return value ? import_value(scope->module, value)
                 : tf_default(scope->module, tf_attr_named(node->kind->signature, str_of(name)));
}

uint32_t import_arg_size(Scope *scope, const Node *node, const TfArg *arg) {
    if (!arg->is_list)
        return 1;
    const char *name = arg->count_attr ? arg->count_attr : arg->type_attr;
    /* Each use of a result asks, so a long list must not be imported for its length. */
    const AttrValue *value = import_node_attr(node, name);
    if (value && value->value_case == ATTR_VALUE__VALUE_LIST && value->list->n_type)
        return (uint32_t)MIN(value->list->n_type, (size_t)MAX_RESULTS);
    const Attr *attr = name ? attr_or_default(scope, node, name) : NULL;
    int64_t size = attr_is(attr, ATTR_ARRAY) ? attr->count : attr_to_int(attr, 0);
    return (uint32_t)MIN(MAX(size, 0), MAX_RESULTS);
}

bool import_has_undefined_input(const Node *node) {
    for (size_t i = 0; i < node->input_count; i++)
        if (!node->inputs[i].node && !node->inputs[i].argument && !node->inputs[i].is_control)
            return true;
    return false;
}

/* A text graph that leaves out its weights, as OpenCV's do, often leaves out T too. The first
 * input then tells it. */
static const Type *element_of_first_input(const Node *node, const char *type_attr) {
    const TfOp *signature = node->kind->signature;
    const char *first =
        signature && signature->inputs.count ? signature->inputs.items->type_attr : NULL;
    if (!first || !type_attr || strcmp(first, type_attr) != 0 || !import_has_undefined_input(node))
        return NULL;
    Input input = node->inputs[0];
    const Op *producer = input.node && !input.is_control ? input.node->op : NULL;
    return producer && input.index + 1 < producer->result_count
               ? producer->results[input.index].type->element
               : NULL;
}

static const Type *arg_element(Scope *scope, const Node *node, const TfArg *arg, uint32_t index) {
    const AttrValue *value = import_node_attr(node, arg->type_attr);
    int dtype = arg->dtype;
    if (value && value->value_case == ATTR_VALUE__VALUE_TYPE)
        dtype = (int)value->type;
    else if (value && value->value_case == ATTR_VALUE__VALUE_LIST && index < value->list->n_type)
        dtype = (int)value->list->type[index];
    else if (!value && arg->type_attr &&
             attr_is(attr_or_default(scope, node, arg->type_attr), ATTR_TYPE))
        dtype = type_to_dtype(attr_or_default(scope, node, arg->type_attr)->type);
    if (!dtype)
        return arg->is_list ? NULL : element_of_first_input(node, arg->type_attr);
    return import_dtype(scope->module, arg->is_ref && dtype > 0 && dtype < DTYPE_REF_OFFSET
                                           ? dtype + DTYPE_REF_OFFSET
                                           : dtype);
}

const Type *import_wanted_element(Scope *scope, const Node *node, uint32_t index) {
    const NodeKind *kind = node->kind;
    if (kind->callee && index < kind->callee->signature->n_input_arg &&
        kind->callee->signature->input_arg[index]->type)
        return import_dtype(scope->module, (int)kind->callee->signature->input_arg[index]->type);
    for (size_t i = 0; kind->signature && i < kind->signature->inputs.count; i++) {
        const TfArg *arg = &kind->signature->inputs.items[i];
        uint32_t size = import_arg_size(scope, node, arg);
        if (index < size)
            return arg_element(scope, node, arg, index);
        index -= size;
    }
    return NULL;
}

static const Type *own_guess(Scope *scope, const Node *node) {
    static const char *const likely[] = {"out_type", "dtype", "T"};
    for (size_t i = 0; i < COUNT_OF(likely); i++) {
        const AttrValue *value = import_node_attr(node, likely[i]);
        if (value && value->value_case == ATTR_VALUE__VALUE_TYPE)
            return import_dtype(scope->module, (int)value->type);
    }
    return NULL;
}

static void list_output_elements(Scope *scope, const Node *node) {
    const NodeKind *kind = node->kind;
    scope->types.count = 0;
    for (size_t i = 0; kind->callee && i < kind->callee->signature->n_output_arg; i++) {
        const ArgDef *arg = kind->callee->signature->output_arg[i];
        vec_push(&scope->types,
                 arg_element(scope, node,
                             &(TfArg){.dtype = (int)arg->type,
                                      .type_attr = *arg->type_attr ? arg->type_attr : NULL},
                             0));
    }
    for (size_t i = 0; kind->signature && i < kind->signature->outputs.count; i++) {
        const TfArg *arg = &kind->signature->outputs.items[i];
        uint32_t size = node->has_too_many_results ? 1 : import_arg_size(scope, node, arg);
        for (uint32_t k = 0; k < size; k++)
            vec_push(&scope->types, arg_element(scope, node, arg, k));
    }
    vec_each (guess, &node->guesses)
        vec_push(&scope->types, *guess ? *guess : own_guess(scope, node));
}

/* A handle's attribute is about what it holds, and that of an old Variable is ambiguous. */
static bool states_own_shape(const Node *node) {
    return row_has(op_row_named(node->kind->name), TFOP_INPUT) ||
           str_is(node->kind->name, "VariableV2");
}

/* Only what the file says. Inference works out the rest. */
static const ShapeProto *stated_shape(const Node *node, size_t index, bool *is_stated) {
    const AttrValue *value =
        str_is(node->kind->name, "Const") ? import_node_attr(node, "value") : NULL;
    *is_stated = true;
    if (value && value->value_case == ATTR_VALUE__VALUE_TENSOR)
        return value->tensor->tensor_shape;
    value = import_node_attr(node, "_output_shapes");
    if (value && value->value_case == ATTR_VALUE__VALUE_LIST && index < value->list->n_shape)
        return value->list->shape[index];
    value = import_node_attr(node, "shape");
    if (value && value->value_case == ATTR_VALUE__VALUE_SHAPE && states_own_shape(node))
        return value->shape;
    *is_stated = node->kind->executor == EXEC_LOOP_COND ||
                 (node->kind->executor == EXEC_MERGE && index == 1);
    return NULL;
}

/* The dialect keeps the type of what a variable or a list holds in its handle's type. */
static void add_subtype(Scope *scope, const Node *node) {
    Module *module = scope->module;
    const char *name = str_is(node->kind->name, "VarHandleOp") ? "dtype"
                       : str_is(node->kind->name, "TensorListReserve") ||
                               str_is(node->kind->name, "EmptyTensorList")
                           ? "element_dtype"
                           : NULL;
    const Attr *dtype = name ? attr_or_default(scope, node, name) : NULL;
    if (!attr_is(dtype, ATTR_TYPE))
        return;
    const Type *held =
        type_with_shape_attr(module, dtype->type, attr_or_default(scope, node, "shape"));
    scope->types.items[0] = type_tensor(
        module, type_dialect(module, scope->types.items[0]->element->name, &held, 1), 0, NULL);
}

bool import_afford_results(Scope *scope, size_t count) {
    enum { SPARE = 1 << 18 };
    size_t *listed = &scope->importer->listed_results;
    if (count >= MAX_RESULTS ||
        (count > FEW_RESULTS && *listed + count > SPARE + scope->importer->inputs_read))
        return false;
    *listed += count > FEW_RESULTS ? count : 0;
    return true;
}

static size_t count_listed_outputs(Scope *scope, const Node *node) {
    size_t count = 0;
    for (size_t i = 0; node->kind->signature && i < node->kind->signature->outputs.count; i++)
        count += import_arg_size(scope, node, &node->kind->signature->outputs.items[i]);
    return count;
}

void import_output_types(Scope *scope, Node *node) {
    node->has_too_many_results = !import_afford_results(scope, count_listed_outputs(scope, node));
    list_output_elements(scope, node);
    for (size_t i = 0; node->is_damaged && i < node->guesses.count; i++)
        if (!*vec_reach(&scope->types, i))
            scope->types.items[i] = node->guesses.items[i];
    for (size_t i = 0; i < scope->types.count; i++) {
        const Type *element = scope->types.items[i] ? scope->types.items[i] : scope->anything;
        bool is_stated = false;
        const ShapeProto *shape = stated_shape(node, i, &is_stated);
        if (shape && !shape->n_dim && str_is(node->kind->name, "Placeholder") &&
            !import_node_attr(node, "_output_shapes") &&
            has_legacy_placeholders(scope->importer->source->graph))
            is_stated = false;
        scope->types.items[i] = is_stated ? import_shaped_type(scope->module, element, shape)
                                          : type_tensor(scope->module, element, UNRANKED, NULL);
    }
    add_subtype(scope, node);
}
