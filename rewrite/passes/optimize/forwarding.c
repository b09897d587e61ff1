/* Removes nodes that only pass on a value or an order, and edges that wait for nothing. */
#include "dialects/analysis/dependence.h"
#include "dialects/analysis/effects.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/ops/row.h"
#include "rewrite/passes/optimize/optimize.h"

/* An Identity of a ref reads the variable at that moment. */
static bool only_forwards(const Op *op) {
    if (!op_passes_on(op))
        return op_is(op, "tf.NoOp");
    each_operand (use, op)
        if (type_is_ref(use->value->type))
            return false;
    return true;
}

/* Nodes that do nothing, cannot fail and are never dead, and whose inputs are all like that. */
static void find_idle_nodes(Rewriter *rewriter) {
    Masks *idle = rewriter->state = mem_zeroed(1, sizeof(Masks));
    UseList inputs = {0};
    each_nested (node, rewriter->module->root) {
        const Op *op = node_op(node);
        bool is_idle =
            op && (op_has(op, TRAIT_CONSTANT) || is_placeholder(op) || only_forwards(op));
        if (!is_idle)
            continue;
        node_inputs(node, &inputs);
        vec_each (use, &inputs)
            is_idle &=
                (*use)->value->definer == FROM_BLOCK || mask_of(idle, value_op((*use)->value));
        *vec_reach(idle, node->id) = is_idle;
    }
    vec_free(&inputs);
}

static void end(Rewriter *rewriter) {
    vec_free((Masks *)rewriter->state);
    free(rewriter->state);
}

static void list_idle_controls(Rewriter *rewriter, const Op *node, UseList *uses) {
    bool is_output = executor_op(node) == EXEC_FETCH && is_entry_graph(op_parent(node));
    for (uint32_t i = 0; !is_output && has_flexible_operands(node) && i < node->operand_count; i++)
        if (type_is_control(node->operands[i].type) &&
            mask_of(rewriter->state, value_op(op_operand(node, i))))
            vec_push(uses, &node->operands[i]);
}

static bool has_idle_controls(Rewriter *rewriter, const Op *node) {
    UseList uses = {0};
    list_idle_controls(rewriter, node, &uses);
    bool has_any = uses.count > 0;
    vec_free(&uses);
    return has_any;
}

static void drop_idle_controls(Rewriter *rewriter, Op *node) {
    UseList uses = {0};
    list_idle_controls(rewriter, node, &uses);
    drop_operands(node, &uses);
    vec_free(&uses);
}

/* Whether a control edge holds the node back, and kills it, just as a data edge does. */
static bool heeds_controls(const Op *node) {
    return has_flexible_operands(node) &&
           (executor_op(node) == EXEC_ISLAND ? !call_runs_in_parts(op_inner(node))
                                             : is_sound_switch(node));
}

/* The control of a Switch is live on both sides, and that of a call waits for more. */
static bool control_stands_for(const Value *value) {
    const Op *node = value_op(value);
    return is_node(node) && executor_op(node) == EXEC_ISLAND && control_result(node) &&
           !call_runs_in_parts(op_inner(node));
}

static bool can_be_skipped(Rewriter *rewriter, const Op *node) {
    const Op *op = node_op(node);
    if (!op || !only_forwards(op) || node_is_named_outside(node))
        return false;
    if (row_has(op_row(op), TFOP_COPIES) && aliases_variable(NULL, op_operand(op, 0)))
        return false;
    /* Its users drop such edges, all at once. */
    if (!op->operand_count && !node->operand_count && control_result(node)->uses)
        return false;
    /* Each result of an IdentityN waits for all the inputs, which may have done something. */
    if (op->operand_count > 1 && !mask_of(rewriter->state, node))
        return false;
    size_t users = 0;
    each_result (value, node) {
        bool is_control = type_is_control(value->type);
        if (is_control && value->uses && op->operand_count &&
            !control_stands_for(op_operand(op, 0)))
            return false;
        each_use (use, value) {
            const Op *user = op_ancestor_in(use->user, node->block);
            if (!user || ((node->operand_count || is_control) && !heeds_controls(user)))
                return false;
            users++;
        }
    }
    return node->operand_count < 2 || users * node->operand_count <= MOST_NEW_EDGES;
}

static void skip_node(Rewriter *rewriter, Op *node) {
    const Op *op = op_inner(node);
    OpList users = {0};
    each_result (value, node)
        each_use (use, value)
            vec_push(&users, op_ancestor_in(use->user, node->block));
    if (control_result(node)->uses)
        edit_replace_uses(control_result(node), op->operand_count
                                                    ? control_result(value_op(op_operand(op, 0)))
                                                    : op_operand(node, 0));
    for (uint32_t i = 0; i < op->operand_count; i++)
        replace_and_propagate(&node->results[i], op_operand(op, i));
    vec_each (user, &users)
        each_operand (control, node)
            add_control(*user, control->value);
    edit_erase(node);
    vec_free(&users);
}

static const Pattern patterns[] = {
    {"drop idle control",
     "It waits for a node that does nothing, and that waits for nothing that does.",
     has_idle_controls, drop_idle_controls},
    {"skip Identity or NoOp", "It only passes its inputs on, so its users can have those instead.",
     can_be_skipped, skip_node},
    {0},
};

const Pass forwarding_part = {
    "optimize", "optimize", patterns, .may_match = is_node, .begin = find_idle_nodes, .end = end};
