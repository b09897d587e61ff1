/* Finds the weights that an op reads, through the calls that pass them in. */
#include "dialects/analysis/flow.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/variables.h"
#include "tui/tree/layers.h"

enum { LONGEST_SUPPLY = 24 };

static bool is_store(const Op *node) {
    const Op *inner = op_inner(node);
    return is_variable(inner) || (!inner->operand_count && op_attr(inner, "value"));
}

static bool only_fetches(const Op *node) {
    return op_is(op_inner(node), "tf.Identity") || op_is(op_inner(node), "tf.ReadVariableOp");
}

bool node_only_routes(const Op *node) {
    return executor_op(node) == EXEC_ENTER || executor_op(node) == EXEC_SWITCH;
}

/* What the function's home passes for an argument, if that holds throughout the call; or NULL. */
static Value *passed_value(const Tree *tree, Value *argument) {
    const Op *function = value_owner(argument);
    const Row *row = is_function(function) ? tree->by_op[function->id] : NULL;
    const Op *call = row ? row->of.call : NULL;
    if (!call)
        return NULL;
    if (call_kind(call) == CALL_WHILE) {
        Value *next = op_operand(layers_node_block(function)->last, argument->index);
        if (callee_of(call, WHILE_BODY) != function || !next || value_source(next) != argument)
            return NULL;
    }
    return op_operand(call, first_call_argument(call) + argument->index);
}

/* The node that gives a value, in this function or in one that calls it; or NULL. */
static Op *giver_of(const Tree *tree, Value *value) {
    while (value && value->definer == FROM_BLOCK)
        value = passed_value(tree, value);
    return value_op(value) && op_is_live(value_op(value)) ? op_outer(value_op(value)) : NULL;
}

static Op *giver_before(const Tree *tree, const Op *node) {
    return only_fetches(node) || node_only_routes(node)
               ? giver_of(tree, op_operand(op_inner(node), 0))
               : NULL;
}

bool node_is_supply(const Tree *tree, const Op *node) {
    for (int i = 0; node && i < LONGEST_SUPPLY; i++, node = giver_before(tree, node)) {
        if (is_store(node) || op_is(op_inner(node), "tf.ReadVariableOp"))
            return true;
        if (!only_fetches(node))
            return false;
    }
    return false;
}

void row_claim_supplies(Tree *tree, Row *row) {
    each_operand_paced (use, op_inner(row->op), tree->pace) {
        Op *node = type_is_control(use->type) ? NULL : giver_of(tree, use->value);
        for (int i = 0; node && i < LONGEST_SUPPLY; i++, node = giver_before(tree, node))
            if (!tree->by_op[node->id] && node_is_supply(tree, node))
                row_add_op(tree, row, node)->is_supply = true;
    }
}
