/* Edits of a node's edges, and those that copy or remove a node. */
#include "dialects/analysis/node_names.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/ops/row.h"
#include "ir/clone.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "rewrite/edits/edits.h"
#include "rewrite/edits/results.h"

/* A Merge has each input from another branch. Any other node runs where its innermost one is. */
static Value *anchor_for_use(const Flow *flow, const Op *before, const UseList *operands,
                             const Use *use) {
    ValueList values = {0};
    vec_each (other, operands)
        if (*other != use && executor_op(before) != EXEC_MERGE)
            vec_push(&values, (*other)->value);
    vec_push(&values, use->value);
    Value *anchor = innermost_value(flow, before, &values);
    vec_free(&values);
    return anchor ? earlier_value(flow, before, anchor) : NULL;
}

static Value *constant_for_use(const Flow *flow, const UseList *uses, uint32_t index,
                               const Operand *literal, Buf *error) {
    const Use *use = uses->items[index];
    Op *before = op_outer(use->user);
    Operands operands = {0};
    vec_each (other, uses)
        if (!type_is_control((*other)->type) || *other == use)
            vec_push(&operands,
                     *other == use ? *literal : (Operand){.node = {before, (*other)->value}});
    const TfOp *signature = node_signature(use->user);
    Call call = {op_module(before),
                 signature,
                 {use->user, signature ? &signature->inputs : NULL, (uint32_t)operands.count},
                 operands.items,
                 dtype_of(use->type)};
    Constants constants = {0};
    Value *value = NULL;
    if (index < operands.count && call_constants(&call, &constants, error)) {
        const TfArg *argument = call_argument(&call, index);
        Value *anchor = anchor_for_use(flow, before, uses, use);
        Value *gate = anchor ? control_of_value(before, anchor) : NULL;
        Str name =
            derived_name(call.module, op_node_name(before), argument ? argument->name : "Const");
        value = insert_constant(before, name, constants.items[index], &gate, gate != NULL)->results;
    }
    vec_free(&operands);
    vec_free(&constants);
    return value;
}

static Value *new_input(const Flow *flow, NodeRef node, const UseList *uses, uint32_t index,
                        const Operand *source, Buf *error) {
    const Use *use = uses->items[index];
    bool is_control = type_is_control(use->type);
    NodeRef from = source->node;
    if (from.op && is_control && !node_is_argument(from) && control_result(from.op))
        from.value = control_result(from.op);
    Value *value = from.op       ? reach_node(from, use->user, error)
                   : !is_control ? constant_for_use(flow, uses, index, source, error)
                                 : NULL;
    if (error->len ||
        (value && (type_is_control(value->type) == is_control || use->type->kind == TYPE_UNKNOWN)))
        return value;
    refuse(error, node, "needs %s as input %u; `wait` and `unwait` add and remove control edges",
           is_control ? "a node" : "data", index);
    return NULL;
}

bool rewire_node(Batch *batch, const Flow *flow, NodeRef node, uint32_t index,
                 const Operand *source, Buf *error) {
    UseList uses = {0};
    if (!node_is_argument(node))
        numbered_operands(node.op, &uses);
    Value *value = NULL;
    if (index < uses.count)
        value = new_input(flow, node, &uses, index, source, error);
    else
        refuse(error, node, "has %zu input%s, numbered from 0", uses.count, plural(uses.count));
    if (value) {
        edit_set_operand(uses.items[index], value);
        retyper_follow(&batch->retyper, uses.items[index]->user);
    }
    vec_free(&uses);
    return value;
}

/* The node whose operands hold the control inputs. */
static Op *waiter_of(NodeRef node, Buf *error) {
    Op *op = node_is_argument(node) ? NULL : enclosing_node(node.op);
    op = executor_op(op) == EXEC_SOURCE ? next_iteration_partner(op) : op;
    if (!op || !has_flexible_operands(op))
        refuse(error, node, "is not a node of a graph, so it has no control edges");
    return error->len ? NULL : op;
}

bool add_control_edge(NodeRef node, NodeRef source, Buf *error) {
    Op *waiter = waiter_of(node, error),
       *awaited = node_is_argument(source) ? NULL : enclosing_node(source.op);
    if (!waiter)
        return false;
    if (!awaited || !control_result(awaited) || awaited->block != waiter->block ||
        awaited == waiter)
        return refuse(error, source, "is not another node of the same graph");
    add_control(waiter, control_result(awaited));
    return true;
}

bool remove_control_edge(NodeRef node, NodeRef source, Buf *error) {
    Op *waiter = waiter_of(node, error);
    bool found = false;
    for (uint32_t i = waiter ? waiter->operand_count : 0; i--;) {
        if (type_is_control(waiter->operands[i].type) &&
            value_op(op_operand(waiter, i)) == enclosing_node(source.op)) {
            edit_drop_operand(&waiter->operands[i]);
            found = true;
        }
    }
    return found || (waiter && refuse(error, node, "has no control edge from that node"));
}

/* Whoever read the node still comes after what it waited for. */
static void pass_controls_to_readers(Op *node) {
    OpList readers = {0};
    ValueList controls = {0};
    list_controls(node, &controls);
    for (uint32_t i = 0; controls.count && i < node->result_count; i++)
        each_use (use, &node->results[i])
            if (!type_is_control(use->value->type))
                vec_push(&readers, op_ancestor_in(use->user, node->block));
    vec_each (reader, &readers)
        vec_each (control, &controls)
            if (*reader && *reader != node)
                add_control(*reader, *control);
    vec_free(&readers);
    vec_free(&controls);
}

/* Whoever waited for the node must still come after all its inputs. */
static void list_successors(Op *node, const UseList *operands, ValueList *successors) {
    vec_each (operand, operands) {
        Value *input = (*operand)->value;
        if (type_is_control(input->type))
            vec_push(successors, input);
        else if (is_node(value_op(input)))
            vec_push(successors, control_of_value(node, input));
    }
}

/* The first input can stand for only one output: not for TopK's indices, or both sides of a Switch.
 */
static bool has_one_meaning(NodeRef node, Buf *error) {
    const Value *read = NULL;
    each_result (value, node.op) {
        if (!value->uses || type_is_control(value->type) ||
            op_passes_on_unless_fed(op_inner(node.op)))
            continue;
        if (read && is_sound_switch(node.op))
            return refuse(
                error, node,
                "has readers on two sides, which would both run; `bind` its predicate and `fold`");
        if (value->index && !is_sound_switch(node.op))
            return refuse(error, node,
                          "has readers of its output %u, for which its input cannot stand; "
                          "`rewire` them first",
                          value->index);
        read = value;
    }
    return true;
}

bool bypass_node(Batch *batch, NodeRef node, Buf *error) {
    Op *op = node.op;
    UseList operands = {0};
    batch_update_controls(batch, op);
    if (!node_is_argument(node) && executor_op(op) != EXEC_SOURCE && !op_has(op, TRAIT_TERMINATOR))
        numbered_operands(op, &operands);
    size_t data_count = 0;
    vec_each (use, &operands)
        data_count += !type_is_control((*use)->type);
    bool is_read = false;
    each_result (value, op)
        is_read |= value->uses && !type_is_control(value->type);
    bool ok = (!is_read && is_node(op) && op->result_count) ||
              (data_count && value_op(operands.items[0]->value) != op) ||
              refuse(error, node, "has no input to pass on in its place");
    ok = ok && has_one_meaning(node, error);
    ValueList successors = {0};
    if (ok && is_node(op))
        pass_controls_to_readers(op);
    if (ok && is_node(op) && batch_is_waited_for(batch, op))
        list_successors(op, &operands, &successors);
    for (uint32_t i = 0; ok && data_count && i < op->result_count; i++)
        if (!type_is_control(op->results[i].type))
            retyper_replace(
                &batch->retyper, &op->results[i],
                operands.items[op_passes_on(op_inner(op)) && i < data_count ? i : 0]->value);
    if (ok)
        batch_erase_node(batch, op, &successors);
    vec_free(&successors);
    vec_free(&operands);
    return ok;
}

bool delete_node(Batch *batch, NodeRef node, Buf *error) {
    if (node_is_argument(node)) {
        if (node.value->uses || !op_is(node.op, "func.func") || symbol_is_referenced(node.op))
            return refuse(error, node,
                          "is an argument that is still used, or whose function is called");
        batch_erase_argument(batch, node.value);
        return true;
    }
    if (!node.op->block)
        return refuse(error, node, "is the whole module");
    if (op_has(node.op, TRAIT_TERMINATOR) && !node.op->next)
        return refuse(error, node, "ends its block, which cannot do without it");
    batch_erase_node(batch, node.op, &(ValueList){0});
    return true;
}

bool duplicate_node(NodeRef node, NodeRef *copy, Buf *error) {
    Op *op = node.op;
    if (node_is_argument(node) || op_has(op, TRAIT_TERMINATOR | TRAIT_ISOLATED) ||
        next_iteration_partner(op))
        return refuse(error, node, "is not something of which there can be two");
    for (const Op *inner = op; inner; inner = op_walk(inner, op))
        if (tf_has(inner, TF_CANNOT_DUPLICATE))
            return refuse(error, node,
                          "cannot be duplicated: a %s keeps state of its own (CannotDuplicate)",
                          inner->kind->name.ptr);
    ValueMap map = {0};
    Op *clone = op_clone(op, &map);
    value_map_free(&map);
    Str name = unique_node_name(op, op_node_name(op));
    edit_place(clone, op->block, op->next);
    if (name.len && !(op_inner(op)->flags & OP_VERBATIM))
        set_node_name(clone, name);
    *copy = node_of_op(clone);
    return true;
}
