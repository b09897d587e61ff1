/* Edits of what a node is: its value, kind, attributes, type and name. */
#include "dialects/func.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/literal.h"
#include "dialects/tf/types.h"
#include "ir/naming.h"
#include "ir/text/scan.h"
#include "rewrite/edits.h"

/* The op whose attributes are meant, or NULL if they cannot be edited. */
static Op *editable(NodeRef node, Buf *error) {
    if (node_is_argument(node))
        refuse(error, node, "is an argument, not an op; `edit` its function");
    else if (op_inner(node.op)->flags & OP_VERBATIM)
        refuse(error, node, "is kept as text, since islet does not know its syntax; use `edit`");
    return error->len ? NULL : op_inner(node.op);
}

/* Binding. */

/* A constant has no data input to keep it in the node's frame and branch, so it waits for one. */
static void list_anchors(const Flow *flow, Op *node, const Value *result, ValueList *controls) {
    list_controls(node, controls);
    if (node->id >= flow->op_count || !flow_node(flow, node)->context)
        return;
    const Context *context = flow_value_context(flow, op_parent(node), result);
    UseList inputs = {0};
    node_inputs(node, &inputs);
    Value *anchor = context == flow_node(flow, node)->context ? NULL : (Value *)result;
    vec_each (use, &inputs) {
        const Op *producer = value_op((*use)->value);
        if (!anchor && (!producer || producer->id >= flow->op_count ||
                        flow_value_context(flow, op_parent(node), (*use)->value) == context))
            anchor = (*use)->value;
    }
    vec_free(&inputs);
    if (context->kind == CONTEXT_GRAPH || (anchor && type_is_control(anchor->type)))
        return;
    vec_push(controls, control_for(node->next, anchor ? anchor : (Value *)result));
}

static bool bind_argument(Batch *batch, NodeRef node, const Attr *value, Buf *error) {
    Op *first = value_block(node.value)->first, *graph = function_graph(node.op);
    if (!is_function(node.op) || !first)
        return refuse(error, node, "is not an argument of a function");
    Str name = argument_name(node.value);
    Op *constant =
        insert_constant(graph ? op_body(graph)->first : first, str_cut(&name, ':'), value, NULL, 0);
    replace_and_propagate(node.value, constant->results);
    if (!is_referenced(node.op))
        retire_argument(batch, node.value);
    return true;
}

bool bind_node(Batch *batch, const Flow *flow, NodeRef node, Str text, Buf *error) {
    Op *op = node.op, *inner = op_inner(op);
    if (!node.value || type_is_control(node.value->type) || (!node_is_argument(node) && !op->next))
        return refuse(error, node, "gives no value that a constant could stand for");
    const Attr *value = parse_tensor_literal(op_module(op), text, node.value->type,
                                             !op_has(inner, TRAIT_CONSTANT), error);
    if (!value || node_is_argument(node))
        return value && bind_argument(batch, node, value, error);
    UseList uses = {0};
    each_use (use, node.value)
        vec_push(&uses, use);
    ValueList controls = {0};
    if (is_node(op))
        list_anchors(flow, op, node.value, &controls);
    bool stays = executor_op(op) == EXEC_SOURCE;
    each_result (other, op)
        stays |= other->uses && other != node.value && !type_is_control(other->type);
    vec_each (control, &controls)
        stays |= value_op(*control) == op ||
                 (value_op(*control) && op_operand(op_inner(value_op(*control)), 0) == node.value);
    Str name = stays
                   ? unused_name(batch, op, derived_name(op_module(op), op_node_name(op), "bound"))
                   : op_node_name(op);
    Op *constant = insert_constant(op->next, name, value, controls.items, controls.count);
    vec_each (use, &uses) {
        edit_set_operand(*use, constant->results);
        propagate_types((*use)->user);
    }
    if (!stays) {
        op_inherit(op_inner(constant), inner);
        edit_set_attr(op_inner(constant), STR("device"), op_attr(inner, "device"));
        if (is_node(op) && control_result(op))
            edit_replace_uses(control_result(op), control_result(constant));
        edit_erase(op);
    }
    vec_free(&uses);
    vec_free(&controls);
    return true;
}

/* Kinds and attributes. */

bool set_kind(NodeRef node, Str name, Buf *error) {
    Op *op = editable(node, error);
    if (!op)
        return false;
    Module *module = op_module(op);
    const OpKind *kind = module_kind(
        module,
        str_find(name, STR(".")) ? name : arena_printf(&module->arena, "tf.%.*s", STR_ARG(name)));
    const TfOp *old = tf_signature(op), *new = kind->dialect == &tf_dialect ? kind->info : NULL;
    bool is_control_flow =
        executor_op(op) != NOT_EXECUTOR || kind->dialect == &executor_dialect ||
        module_kind(module, arena_printf(&module->arena, "tf_executor.%.*s", STR_ARG(name)))->def;
    if (is_control_flow || op->region_count || op_has(op, TRAIT_TERMINATOR) || !is_bare_word(name))
        return refuse(error, node,
                      "can become only another plain op; for control flow, `insert` the new op and "
                      "`bypass` the old");
    edit_set_kind(op, kind);
    /* What is a property of one kind need not be one of the other. */
    EntryList kept = {0};
    each_entry (entry, op->attrs)
        if (!new || !tf_attr_named(old, entry->name) || tf_attr_named(new, entry->name))
            vec_push(&kept, (Entry){entry->name, entry->value, IN_ATTRIBUTES});
    edit_set_attrs(op, attr_dict(module, kept.items, kept.count));
    vec_free(&kept);
    return true;
}

static void set_on_both_halves(Op *op, Str name, const Attr *value) {
    edit_set_attr(op, name, value);
    if (next_iteration_partner(op))
        edit_set_attr(next_iteration_partner(op), name, value);
}

static void set_constant(Op *op, const Attr *value) {
    edit_set_attr(op, STR("value"), value);
    if (op_attr(op, "dtype"))
        edit_set_attr(op, STR("dtype"), attr_type(op_module(op), value->type->element));
    set_type_and_propagate(op->results, value->type);
}

bool set_attribute(NodeRef node, Str name, Str text, Buf *error) {
    Op *op = editable(node, error);
    if (!op)
        return false;
    Module *module = op_module(op);
    if (op_has(op, TRAIT_CONSTANT) && op->result_count == 1 && str_is(name, "value")) {
        const Attr *constant = parse_tensor_literal(module, text, op->results->type, false, error);
        if (constant)
            set_constant(op, constant);
        return constant;
    }
    const TfOp *signature =
        executor_op(op) == NOT_EXECUTOR ? tf_signature(op) : tf_op_named(op->kind->short_name);
    const TfAttr *known =
        str_is(name, "device") ? &(TfAttr){.kind = "string"} : tf_attr_named(signature, name);
    const Attr *value = parse_attr_literal(module, text, known, error);
    if (value)
        set_on_both_halves(op, name, value);
    if (value && known && known->name && op->result_count &&
        str_starts(op->kind->short_name, STR("Placeholder")) && attr_is_shape(value))
        set_type_and_propagate(
            op->results, type_with_shape_attr(module, type_element(op->results->type), value));
    /* An attribute such as DstT is the type of a result. */
    for (size_t i = 0; attr_is(value, ATTR_TYPE) && signature &&
                       i < MIN(signature->outputs.count, op->result_count);
         i++)
        if (signature->outputs.items[i].type_attr &&
            str_is(name, signature->outputs.items[i].type_attr))
            set_type_and_propagate(&op->results[i],
                                   type_with_element(module, op->results[i].type, value->type));
    return value;
}

bool unset_attribute(NodeRef node, Str name, Buf *error) {
    Op *op = editable(node, error);
    if (op && !dict_find(op->attrs, name))
        return refuse(error, node, "has no attribute %.*s", STR_ARG(name));
    if (op)
        set_on_both_halves(op, name, NULL);
    return op;
}

/* Types. */

/* Attributes that state a result's type follow it. */
static void restate_type(Op *op, uint32_t index) {
    Module *module = op_module(op);
    const TfOp *signature = tf_signature(op);
    const Type *type = op->results[index].type;
    const char *name = signature && index < signature->outputs.count
                           ? signature->outputs.items[index].type_attr
                           : NULL;
    if (name && attr_is(op_attr(op, name), ATTR_TYPE))
        edit_set_attr(op, str_of(name),
                      attr_type(module, type_element(type_without_ref(module, type))));
    if (str_starts(op->kind->name, STR("tf.Placeholder")))
        edit_set_attr(op, STR("shape"), shape_attr_of(module, type));
}

bool set_type(NodeRef node, const Type *type, Buf *error) {
    if (!node.value || type_is_control(node.value->type))
        return refuse(error, node, "has no data result to give a type");
    Value *value = value_inside_island(node.value);
    Op *op = value_op(value);
    if (value->origin == FROM_NOWHERE || (op && !editable(node_of_op(op), error)))
        return error->len ? false : refuse(error, node, "passes on a value that is not defined");
    if (op_has(op, TRAIT_CONSTANT) && op_attr(op, "value")) {
        const Attr *converted = convert_constant(op_module(op), op_attr(op, "value"), type, error);
        if (converted)
            set_constant(op, converted);
        return converted;
    }
    set_type_and_propagate(value, type);
    if (op)
        restate_type(op, value->index);
    return true;
}

/* Names. */

static const Attr *with_replaced(Module *module, const Attr *attr, const Attr *old,
                                 const Attr *new) {
    if (attr == old || !attr->count)
        return attr == old ? new : attr;
    Attr copy = *attr;
    Entry *entries = mem_zeroed(attr->count, sizeof *entries);
    for (uint32_t i = 0; i < attr->count; i++)
        entries[i] =
            (Entry){attr->entries[i].name, with_replaced(module, attr->entries[i].value, old, new),
                    attr->entries[i].placement};
    copy.entries = entries;
    const Attr *result = attr_intern(module, &copy);
    free(entries);
    return result;
}

static void replace_in_attrs(const Op *root, const Attr *old, const Attr *new) {
    each_nested (op, root)
        if (!(op->flags & OP_VERBATIM))
            edit_set_attrs(op, with_replaced(op_module(root), op->attrs, old, new));
}

static void rename_in_list(Op *function, const char *list, Str old, Str name) {
    Buf names = {0};
    for (Str rest = entry_names(function, list); rest.len;) {
        Str index = str_trim(str_cut(&rest, ',')), node = str_cut(&index, ':');
        buf_printf(&names, "%.*s%s%.*s%s", STR_ARG(str_eq(node, old) ? name : node),
                   index.len ? ":" : "", STR_ARG(index), rest.len ? "," : "");
    }
    if (!str_eq(buf_str(&names), entry_names(function, list)))
        entry_set_names(function, list, buf_str(&names));
    buf_free(&names);
}

static bool rename_value(NodeRef node, Str name, Buf *error) {
    Module *module = op_module(node.op);
    name = arena_str(&module->arena, name);
    if (node_is_argument(node) || !node.value || !node.value->name || node.value->pack ||
        !module->source.len)
        return refuse(error, node,
                      "is not a result with a %%name of its own; `edit` can change any name");
    if (!char_is(name.ptr[1], CHAR_LETTER) || scan_name(name.ptr + 1).len + 1 != name.len)
        return fail(error,
                    "a %%name starts with a letter, and goes on with letters, digits and _ . $ -");
    edit_set_name(node.value, name.ptr + 1);
    return true;
}

static bool is_node_name(Str name) {
    for (size_t i = 0; i < name.len; i++)
        if (!char_is(name.ptr[i], CHAR_LETTER | CHAR_DIGIT) &&
            !strchr(i ? "./->" : ".", name.ptr[i]))
            return false;
    return name.len > 0;
}

static bool rename_symbol(Op *op, Str name, Buf *error) {
    Module *module = op_module(op);
    name = str_skip(name, str_starts(name, STR("@")));
    if (!name.len || symbol_lookup(op_parent(op), name))
        return fail(error, "the name @%.*s is empty or taken", STR_ARG(name));
    replace_in_attrs(op_parent(op), attr_symbol(module, op_symbol(op)), attr_symbol(module, name));
    edit_set_attr(op, STR("sym_name"), attr_string(module, name));
    return true;
}

bool rename_node(NodeRef node, Str name, Buf *error) {
    Module *module = op_module(node.op);
    Op *function = op_function(node.op);
    NodeRef other;
    Buf ignored = {0};
    bool is_taken = function && node_lookup(module, NULL,
                                            arena_printf(&module->arena, "%.*s@%.*s", STR_ARG(name),
                                                         STR_ARG(op_symbol(function))),
                                            &other, &ignored);
    buf_free(&ignored);
    if (!node_is_argument(node) && op_symbol(node.op).len)
        return editable(node, error) && rename_symbol(node.op, name, error);
    if (is_taken)
        return fail(error, "the name %.*s is taken", STR_ARG(name));
    if (str_starts(name, STR("%")))
        return rename_value(node, name, error);
    if (!is_node_name(name))
        return fail(error, "TensorFlow allows only letters, digits and _ . / - > in a node's name");
    Str old = node_is_argument(node) ? entry_name(node.op, "inputs", node.value->index)
                                     : op_node_name(node.op);
    if (node_is_argument(node)
            ? !old.len &&
                  !refuse(error, node, "has no name in tf.entry_function; `inputs` gives it one")
            : !editable(node, error))
        return false;
    if (!node_is_argument(node))
        set_node_name(node.op, name);
    static const char *const lists[] = {"inputs", "outputs", "control_outputs"};
    for (size_t i = 0; function && old.len && i < COUNT_OF(lists); i++)
        rename_in_list(function, lists[i], str_cut(&(Str){old.ptr, old.len}, ':'), name);
    if (function && old.len)
        replace_in_attrs(
            function, attr_string(module, arena_printf(&module->arena, "loc:@%.*s", STR_ARG(old))),
            attr_string(module, arena_printf(&module->arena, "loc:@%.*s", STR_ARG(name))));
    return true;
}
