/* Turns a node into a constant. */
#include "dialects/builtin/func.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/literal.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "rewrite/edits/edits.h"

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
    vec_push(controls, control_of_value(node->next, anchor ? anchor : (Value *)result));
}

static bool bind_argument(Batch *batch, NodeRef node, const Attr *value, Buf *error) {
    Op *first = value_block(node.value)->first, *graph = function_graph(node.op);
    if (!is_function(node.op) || !first)
        return refuse(error, node, "is not an argument of a function");
    Str tensor = argument_name(node.value), name = str_cut(&tensor, ':');
    bool stays = symbol_is_referenced(node.op);
    Op *constant = insert_constant(graph ? op_body(graph)->first : first,
                                   derived_name(op_module(first), name, "bound"), value, NULL, 0);
    retyper_replace(&batch->retyper, node.value, constant->results);
    if (!stays) {
        set_node_name(constant, name);
        batch_erase_argument(batch, node.value);
    }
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
    Str name = stays ? derived_name(op_module(op), op_node_name(op), "bound") : (Str){0};
    Op *constant = insert_constant(op->next, name, value, controls.items, controls.count);
    vec_each (use, &uses) {
        edit_set_operand(*use, constant->results);
        retyper_follow(&batch->retyper, (*use)->user);
    }
    if (!stays) {
        take_over_name(constant, op);
        edit_set_attr(op_inner(constant), STR("device"), op_attr(inner, "device"));
        if (is_node(op) && control_result(op))
            edit_replace_uses(control_result(op), control_result(constant));
        edit_erase(op);
    }
    vec_free(&uses);
    vec_free(&controls);
    return true;
}
