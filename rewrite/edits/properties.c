/* Edits of a node's attributes and type. */
#include "dialects/formats/graphdef/graphdef.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/literal.h"
#include "dialects/tf/verify.h"
#include "ir/support/suggest.h"
#include "rewrite/edits/edits.h"
#include "rewrite/edits/results.h"

Op *editable_op(NodeRef node, Buf *error) {
    if (node_is_argument(node))
        refuse(error, node, "is an argument, not an op; `edit` its function");
    else if (op_inner(node.op)->flags & OP_VERBATIM)
        refuse(error, node, "is kept as text, since islet does not know its syntax; use `edit`");
    return error->len ? NULL : op_inner(node.op);
}

/* Types. */

static void state_type(Batch *batch, Value *value, const Type *type) {
    set_add(&batch->stated, value);
    retyper_set(&batch->retyper, value, type);
    restate_type(value);
}

static void set_constant(Batch *batch, Op *op, const Attr *value) {
    edit_set_attr(op, STR("value"), value);
    state_type(batch, op->results, value->type);
    vec_push(&batch->altered, op);
}

bool set_type(Batch *batch, NodeRef node, const Type *type, Buf *error) {
    if (!node.value || type_is_control(node.value->type))
        return refuse(error, node, "has no data result to give a type");
    Value *value = value_inside_island(node.value);
    Op *op = value_op(value);
    Module *module = op_module(node.op);
    if (value->definer == FROM_NOWHERE || (op && !editable_op(node_of_op(op), error)))
        return error->len ? false : refuse(error, node, "passes on a value that is not defined");
    if (op_has(op, TRAIT_CONSTANT) && op_attr(op, "value")) {
        const Attr *converted = convert_constant(module, op_attr(op, "value"), type, error);
        if (converted)
            set_constant(batch, op, converted);
        return converted;
    }
    bool is_held = !type_is_resource(type);
    if (module->rules.derives_types && is_held && held_type(value->type) != value->type &&
        !(op && declares_shape(op)))
        return refuse(error, node, "only passes a variable on; change the variable itself");
    /* A variable's result stays a ref. */
    const TfArg *output = op ? output_of_result(op, value->index) : NULL;
    if (output && output->is_ref && type->kind == TYPE_TENSOR && !type_is_ref(type))
        type = with_output_element(module, type, output, type->element);
    state_type(batch, value, is_held ? with_held_type(module, value->type, type) : type);
    return true;
}

bool check_element_type(NodeRef node, Buf *error) {
    const Value *value = value_inside_island(node.value);
    const Op *op = value_op(value);
    if (!op || !op_module(op)->rules.derives_types)
        return true;
    const TfArg *output = output_of_result(op, value->index);
    const Type *forced = output ? forced_element(op, output) : NULL;
    if (!custom_output_types(op) && (!node_signature(op) || op_is(op, "tf.LegacyCall")))
        return refuse(
            error, node,
            "has no attribute that islet knows to give its element type; `set` the one that does");
    if (!forced || with_output_element(op_module(op), value->type, output, forced) == value->type)
        return true;
    return refuse(error, node, "%s %s; %s`insert` a Cast after it",
                  output->dtype ? "always gives" : "has the element type of its input,",
                  forced->text.ptr, output->dtype ? "" : "change that, or ");
}

/* Attributes. */

void set_on_both_halves(Op *op, Str name, const Attr *value) {
    edit_set_attr(op, name, value);
    if (next_iteration_partner(op))
        edit_set_attr(next_iteration_partner(op), name, value);
}

/* TensorFlow ignores an attribute that an op does not have, so a misspelt one would do nothing. */
static bool check_attr_name(const TfOp *signature, Str name, Buf *why) {
    if (!signature || strcmp(signature->name, "LegacyCall") == 0 ||
        tf_attr_named(signature, name) || str_is(name, "device") || str_starts(name, STR("_")) ||
        str_find(name, STR(".")))
        return true;
    Suggestion suggestion = {.typed = name};
    vec_each (attr, &signature->attrs)
        suggestion_consider(&suggestion, str_of(attr->name));
    fail(why, "is a %s, which has no attribute %.*s", signature->name, STR_ARG(name));
    return suggestion_offer(&suggestion, why);
}

/* What is known of an attribute of an op of this kind, or NULL. */
static const TfAttr *known_attr(Str kind, Str name) {
    static const TfAttr device = {"device", "string"};
    if (str_is(name, "device"))
        return &device;
    if (tf_op_named(kind))
        return tf_attr_named(tf_op_named(kind), name);
    return custom_attr_named(name) ? custom_attr_named(name)
                                   : tf_attr_named(converter_op_named(kind), name);
}

static const Attr *parse_attr_value(Module *module, Str kind, Setting setting, Buf *why) {
    const TfAttr *known = known_attr(kind, setting.name);
    Buf cause = {0};
    const Attr *value = parse_attr_literal(module, setting.text, known, &cause);
    if (!value)
        fail(why, "cannot have that %.*s: %s", STR_ARG(setting.name), buf_cstr(&cause));
    else if (known && !tf_attr_accepts(known, value, &cause))
        fail(why, "would be broken: it %s", buf_cstr(&cause));
    else if (known && value->kind == ATTR_TYPE && !tf_attr_allows_type(known, value->type))
        fail(why, "cannot have %s as its %s", value->type->text.ptr, known->name);
    buf_free(&cause);
    return why->len ? NULL : value;
}

const Attr *parse_attribute(Module *module, Str kind, Setting setting, Buf *why) {
    return check_attr_name(tf_op_named(kind), setting.name, why)
               ? parse_attr_value(module, kind, setting, why)
               : NULL;
}

/* One that the op has already may be set, whatever its name. */
static const Attr *parse_own_attribute(NodeRef node, Setting setting, Buf *error) {
    const Op *op = op_inner(node.op);
    Str kind = node_signature(op) ? str_of(node_signature(op)->name) : op->kind->short_name;
    if (!node_signature(op) && op->kind->dialect != &tf_dialect)
        kind = op->kind->name;
    Buf why = {0};
    const Attr *value = (dict_find(op->attrs, setting.name) ? parse_attr_value : parse_attribute)(
        op_module(op), kind, setting, &why);
    if (!value)
        refuse(error, node, "%s", buf_cstr(&why));
    buf_free(&why);
    return value;
}

static bool check_count(NodeRef node, const TfAttr *known, const Attr *value, Buf *error) {
    const Op *op = op_inner(node.op);
    const TfOp *signature = node_signature(op);
    /* An executor op's results are made with it. */
    bool is_counted =
        value->kind == ATTR_INTEGER &&
        (tf_attr_describes(&signature->inputs, str_of(known->name)) ||
         (!tf_signature(op) && tf_attr_describes(&signature->outputs, str_of(known->name))));
    if (is_counted &&
        attr_to_int(value, 0) != attr_to_int(tf_derive_attr(op, signature, known), -1))
        return refuse(error, node, "has its %s from the number of its edges; `edit` changes those",
                      known->name);
    return true;
}

static bool set_constant_value(Batch *batch, Op *op, Str text, Buf *error) {
    const Attr *value = parse_tensor_literal(op_module(op), text, op->results->type, false, error);
    if (value)
        set_constant(batch, op, value);
    return value;
}

/* The type that an attribute gives the op's one result outright, or NULL. */
static const Type *declared_type(const Op *op, Str name, const Attr *value) {
    Module *module = op_module(op);
    const Type *type = op->result_count == 1 ? held_type(op->results->type) : NULL;
    if (type && declares_shape(op) && str_is(name, "shape") && (!value || attr_is_shape(value)))
        return type_with_shape_attr(module, type_element(type), value);
    if (type && (declares_shape(op) || op_has(op, TRAIT_CONSTANT)) && str_is(name, "dtype") &&
        attr_is(value, ATTR_TYPE))
        return type_with_element(module, type, value->type);
    return NULL;
}

static void state_shapes(Batch *batch, Op *op, const Attr *shapes) {
    for (uint32_t i = 0; i < MIN(shapes->count, op->result_count); i++)
        state_type(batch, &op->results[i],
                   type_with_shape_attr(op_module(op), type_element(op->results[i].type),
                                        shapes->entries[i].value));
}

/* An attribute such as DstT or num_split says what the results are. */
static bool follow_attr(Batch *batch, NodeRef *node, Str name, Buf *error) {
    const Op *op = op_inner(node->op);
    if (tf_signature(op) ? !tf_attr_describes(&tf_signature(op)->outputs, name)
                         : !str_is(name, OUTPUT_TYPES) || !custom_output_types(op))
        return true;
    TypeList types = {0};
    list_result_types(op, true, &types);
    bool ok = set_result_types(&batch->retyper, node, &types, error);
    vec_free(&types);
    return ok;
}

/* Notes such as _class change nothing that the op computes, and a call's shapes are its callees'.
 */
static void note_alteration(Batch *batch, Op *op, const TfAttr *known, Str name) {
    const char *kind = known ? known->kind : "";
    bool keeps_shapes = call_kind(op) ? !strstr(kind, "func")
                                      : strcmp(kind, "float") == 0 || strcmp(kind, "type") == 0;
    if (tf_signature(op) && !keeps_shapes && !str_is(name, "device") && !str_starts(name, STR("_")))
        vec_push(&batch->altered, op);
}

bool set_attribute(Batch *batch, NodeRef *node, Str name, Str text, Buf *error) {
    Op *op = editable_op(*node, error);
    if (!op)
        return false;
    if (str_is(name, "_output_shapes"))
        return refuse(error, *node,
                      "has its _output_shapes from its results; `shape` changes those");
    if (op_has(op, TRAIT_CONSTANT) && op->result_count == 1 && str_is(name, "value"))
        return set_constant_value(batch, op, text, error);
    const TfAttr *known = str_is(name, "device") ? NULL : tf_attr_named(node_signature(op), name);
    const Attr *value = parse_own_attribute(*node, (Setting){name, text}, error);
    if (!value || (known && !check_count(*node, known, value, error)))
        return false;
    const Type *type = declared_type(op, name, value);
    if (type)
        return set_type(batch, node_of_op(node->op), type, error);
    if (value == dict_find(op->attrs, name))
        return true;
    set_on_both_halves(op, name, value);
    if (str_is(name, "output_shapes") && lists_result_shapes(op))
        state_shapes(batch, op, value);
    if (!follow_attr(batch, node, name, error))
        return false;
    if (known && value->kind == ATTR_TYPE && dict_find(op_inner(node->op)->attrs, name) != value)
        return refuse(error, *node,
                      "has its %s from its inputs; change their `type`, or `insert` a Cast",
                      known->name);
    note_alteration(batch, op_inner(node->op), known, name);
    return true;
}

bool unset_attribute(Batch *batch, NodeRef node, Str name, Buf *error) {
    Op *op = editable_op(node, error);
    if (!op)
        return false;
    const TfOp *signature = node_signature(op);
    const TfAttr *known = tf_attr_named(signature, name);
    if (!dict_find(op->attrs, name) &&
        (str_is(name, "_output_shapes") || (known && tf_derive_attr(op, signature, known))))
        return refuse(error, node, "has its %.*s from its types; `type` and `shape` change those",
                      STR_ARG(name));
    if (!dict_find(op->attrs, name))
        return refuse(error, node, "has no attribute %.*s", STR_ARG(name));
    const Type *type = declared_type(op, name, NULL);
    if (type && !set_type(batch, node_of_op(node.op), type, error))
        return false;
    set_on_both_halves(op, name, NULL);
    note_alteration(batch, op, known, name);
    return true;
}
