/* Moves transposes across a whole group of connected ops that can work in any order of axes, if
 * fewer are left afterwards. So it ends, and it looks at a group once for each order. */
#include "dialects/analysis/evaluate.h"
#include "ir/naming.h"
#include "rewrite/passes/adapt/adapt.h"
#include "rewrite/passes/adapt/axes.h"

typedef struct Reordering {
    Flow flow;
    Inference inference;
    Table weighed; /* the Transposes that lead into a group that is better left alone */
} Reordering;

/* A tensor that the group reads or makes. */
typedef struct Edge {
    Value *old;
    Value *reordered; /* once it has been made */
} Edge;

typedef struct Group {
    Reordering *reordering;
    AxisOrder axes;
    OpList members;
    Table member_set, outsiders;
    Vec(Edge *) edges;
    Table edge_of;
    Arena arena;
} Group;

static void group_free(Group *group) {
    vec_free(&group->members);
    vec_free(&group->edges);
    table_free(&group->member_set);
    table_free(&group->outsiders);
    table_free(&group->edge_of);
    arena_free(&group->arena);
}

static bool is_member(Group *group, const Op *node) {
    return node && set_slot(&group->member_set, node)->item;
}

static bool transposes_by(const Op *node, const Shape *order) {
    Shape own = transpose_order(node_op(node));
    return shape_equal(&own, order) && !node_may_be_fed(node) &&
           !aliases_variable(NULL, op_operand(op_inner(node), 0));
}

static bool is_needed_whole(const Op *node) {
    return control_result(node)->uses || node_is_named_outside(node);
}

/* Finding a group. */

static void add_edge(Group *group, Value *value) {
    Slot *slot = pointer_slot(&group->edge_of, value);
    if (slot->item)
        return;
    vec_push(&group->edges, arena_copy(&group->arena, &(Edge){value}, sizeof(Edge)));
    table_put(&group->edge_of, slot, vec_last(&group->edges));
}

/* One Transpose cannot stand for a node that has several results. */
static bool can_join(Group *group, const Op *node) {
    if (!node || is_member(group, node) || set_slot(&group->outsiders, node)->item)
        return false;
    const Op *op = node->id < group->reordering->flow.op_count ? node_op(node) : NULL;
    bool can = op && axes_can_reorder(&group->axes, op) && !node_may_be_fed(node) &&
               (op->result_count == 1 || !is_needed_whole(node));
    if (!can)
        set_add(&group->outsiders, node);
    return can;
}

static void add_member(Group *group, Op *node) {
    const Op *op = op_inner(node);
    set_add(&group->member_set, node);
    vec_push(&group->members, node);
    each_operand (use, op)
        if (axes_operand_is_data(&group->axes, use))
            add_edge(group, use->value);
    for (uint32_t i = 0; axes_reach_results(op) && i < op->result_count; i++)
        add_edge(group, &node->results[i]);
}

static void find_group(Group *group, Rewriter *rewriter, Op *transpose) {
    Reordering *reordering = group->reordering = rewriter->state;
    Shape order = transpose_order(op_inner(transpose));
    inference_carry_over(&reordering->inference, rewriter->module);
    group->axes = (AxisOrder){order, order_inverse(&order), &reordering->inference};
    add_edge(group, transpose->results);
    for (size_t i = 0; i < group->edges.count; i++) {
        Value *value = group->edges.items[i]->old;
        if (can_join(group, value_op(value)) && axes_reach_results(op_inner(value_op(value))))
            add_member(group, value_op(value));
        each_use (use, value)
            if (can_join(group, op_outer(use->user)) && axes_operand_is_data(&group->axes, use))
                add_member(group, op_outer(use->user));
    }
}

/* Weighing it. */

static bool is_made_inside(Group *group, const Value *value) {
    return is_member(group, value_op(value)) && axes_reach_results(op_inner(value_op(value)));
}

static bool is_read_inside(Group *group, const Use *use) {
    return is_member(group, op_outer(use->user)) && axes_operand_is_data(&group->axes, use);
}

static bool is_transposed_back(Group *group, const Use *use) {
    return !use_index(use) && transposes_by(op_outer(use->user), &group->axes.inverse);
}

/* How many fewer transposes the tensor will need. */
static int saving_at(Group *group, const Value *value) {
    const Op *source = value_op(value);
    bool is_inside = is_made_inside(group, value);
    if (!is_inside && !transposes_by(source, &group->axes.order))
        return -1;
    bool old_is_needed = is_needed_whole(source);
    int saved = !is_inside;
    each_use (use, value)
        if (is_inside && is_transposed_back(group, use))
            saved++;
        else
            old_is_needed |= !is_read_inside(group, use);
    return saved - old_is_needed;
}

static bool saves_transposes(Rewriter *rewriter, const Op *node) {
    Reordering *reordering = rewriter->state;
    if (set_slot(&reordering->weighed, node)->item || transpose_order(node_op(node)).rank < 2)
        return false;
    Group group = {0};
    find_group(&group, rewriter, (Op *)node);
    int64_t saved = 0;
    vec_each (edge, &group.edges) {
        saved += saving_at(&group, (*edge)->old);
        if (transposes_by(value_op((*edge)->old), &group.axes.order))
            set_add(&reordering->weighed, value_op((*edge)->old));
    }
    bool saves = group.members.count && saved > 0;
    group_free(&group);
    return saves;
}

/* Changing it. */

static Edge *edge_of(Group *group, const Value *value) {
    return pointer_slot(&group->edge_of, value)->item;
}

/* In a loop or a branch, what keeps a new constant beside the value. */
static ValueList gate_for(Group *group, const Op *member, Op *before, Value *value) {
    ValueList gate = {0};
    if (flow_node(&group->reordering->flow, member)->context->kind != CONTEXT_GRAPH)
        vec_push(&gate, control_of_value(before, value));
    return gate;
}

static Op *insert_transpose(Group *group, const Op *member, Op *before, Value *value,
                            const Shape *order, const Type *type) {
    Module *module = op_module(member);
    Str name = derived_name(module, op_node_name(member), "Transpose");
    ValueList gate = gate_for(group, member, before, value);
    Value *operands[] = {value,
                         insert_integers(before, derived_name(module, name, "perm"), order, &gate)};
    vec_free(&gate);
    return insert_tf_op(before, (NewOp){"Transpose", name, operands, 2, &type, 1});
}

static Value *reordered_input(Group *group, const Op *member, Value *old) {
    Op *source = value_op(old);
    if (transposes_by(source, &group->axes.order))
        return op_operand(op_inner(source), 0);
    Op *before = source && source->block == member->block ? source->next : member->block->first;
    return insert_transpose(group, member, before, old, &group->axes.inverse,
                            axes_new_type(&group->axes, op_module(member), old->type))
        ->results;
}

static void connect(Group *group, const Op *member, Op *restated) {
    ValueList controls = {0};
    each_operand (use, op_inner(member)) {
        if (!axes_operand_is_data(&group->axes, use))
            continue;
        Edge *edge = edge_of(group, use->value);
        if (!edge->reordered)
            edge->reordered = reordered_input(group, member, edge->old);
        edit_set_operand(&op_inner(restated)->operands[use_index(use)], edge->reordered);
        if (transposes_by(value_op(edge->old), &group->axes.order))
            gather_transpose_controls(value_op(edge->old), &controls);
    }
    vec_each (control, &controls)
        add_control(restated, *control);
    vec_free(&controls);
}

static void cancel_transposes_of(Group *group, const Edge *edge) {
    OpList users = {0};
    each_use (use, edge->old)
        if (is_transposed_back(group, use))
            vec_push(&users, op_outer(use->user));
    vec_each (user, &users) {
        ValueList controls = {0};
        gather_transpose_controls(*user, &controls);
        succeed_node(*user, insert_identity(*user, (Str){0}, edge->reordered, controls.items,
                                            controls.count));
        vec_free(&controls);
    }
    vec_free(&users);
}

static bool has_outside_users(Group *group, const Value *value) {
    each_use (use, value)
        if (!is_read_inside(group, use))
            return true;
    return false;
}

/* What is outside the group gets the old values, under their old names. */
static void serve_outsiders(Group *group, Op *member, Op *successor) {
    const Op *op = op_inner(member);
    if (!axes_reach_results(op)) {
        succeed_node(member, successor);
        return;
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        Value *old = &member->results[i];
        cancel_transposes_of(group, edge_of(group, old));
        if (!has_outside_users(group, old) && !is_needed_whole(member))
            continue;
        Op *back = insert_transpose(group, member, member, &successor->results[i],
                                    &group->axes.order, old->type);
        if (op->result_count == 1)
            succeed_node(member, back);
        else
            replace_and_propagate(old, back->results);
    }
}

static Op *restate(Group *group, Op *member, Op **restated) {
    const Op *op = op_inner(member);
    Op *successor = axes_restate(&group->axes, member, restated);
    for (uint32_t i = 0; axes_reach_results(op) && i < op->result_count; i++)
        edge_of(group, &member->results[i])->reordered = &successor->results[i];
    return successor;
}

static void erase_unused(Group *group) {
    vec_each (member, &group->members)
        if (op_is_live(*member))
            edit_erase(*member);
    vec_each (edge, &group->edges) {
        Op *source = value_op((*edge)->old);
        if (source && op_is_live(source) && transposes_by(source, &group->axes.order) &&
            !source->results->uses && !is_needed_whole(source))
            edit_erase(source);
    }
}

static void reorder_group(Rewriter *rewriter, Op *node) {
    Group group = {0};
    find_group(&group, rewriter, node);
    OpList successors = {0}, restated = {0};
    for (size_t i = 0; i < group.members.count; i++)
        vec_push(&successors, restate(&group, group.members.items[i], vec_reach(&restated, i)));
    for (size_t i = 0; i < group.members.count; i++)
        connect(&group, group.members.items[i], restated.items[i]);
    for (size_t i = 0; i < group.members.count; i++)
        serve_outsiders(&group, group.members.items[i], successors.items[i]);
    erase_unused(&group);
    vec_free(&successors);
    vec_free(&restated);
    group_free(&group);
}

static void begin(Rewriter *rewriter) {
    Reordering *reordering = rewriter->state = mem_zeroed(1, sizeof(Reordering));
    size_t transposes = 0;
    each_nested (op, rewriter->module->root)
        transposes += is_transpose_node(op);
    if (!transposes)
        return;
    flow_update(&reordering->flow, rewriter->module);
    reordering->inference = infer_from_inputs(rewriter->module);
}

static void end(Rewriter *rewriter) {
    Reordering *reordering = rewriter->state;
    flow_free(&reordering->flow);
    inference_free(&reordering->inference);
    table_free(&reordering->weighed);
    free(reordering);
}

static const Pattern patterns[] = {
    {"move transposes",
     "The ops after it compute the same with their axes in the other order, which takes fewer "
     "transposes.",
     saves_transposes, reorder_group},
    {0},
};

const Pass reorder_part = {"adapt",
                           "adapt",
                           patterns,
                           .visits = VISITS_ONCE_BACKWARDS,
                           .may_match = is_transpose_node,
                           .begin = begin,
                           .end = end};
