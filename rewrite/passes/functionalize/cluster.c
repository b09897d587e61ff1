/* Gathers the nodes of a construct, and looks for anything that one op could not stand for. */
#include "dialects/tensor/types.h"
#include "dialects/tf/op_table.h"
#include "rewrite/passes/functionalize/construct.h"

#include <math.h>

static bool block(Cluster *cluster, Op *culprit, const Use *edge, const char *obstacle) {
    if (!cluster->obstacle) {
        cluster->obstacle = obstacle;
        cluster->culprit = culprit;
        cluster->edge = edge;
    }
    return false;
}

static bool is_loop(const Cluster *cluster) {
    return cluster->context->kind == CONTEXT_FRAME;
}

static OpList *list_for(Cluster *cluster, const Op *node) {
    if (construct_bounded_by(cluster->f, node) != cluster->context)
        return &cluster->members;
    bool leads_out = executor_op(node) == EXEC_EXIT || executor_op(node) == EXEC_MERGE;
    return leads_out ? &cluster->exits : &cluster->entries;
}

static void take_in(Cluster *cluster, Op *node) {
    if (!op_is_live(node) || is_in_cluster(cluster, node))
        return;
    node_info(cluster->f, node)->cluster = cluster->stamp;
    vec_push(list_for(cluster, node), node);
}

/* Broken IR may use a value outside its graph, for which the fetch then stands. */
static Op *user_node(const Cluster *cluster, const Use *use) {
    Op *node = op_ancestor_in(use->user, op_body(cluster->graph));
    return node ? node : op_body(cluster->graph)->last;
}

static Op *producer_node(const Cluster *cluster, const Value *value) {
    return value_op(value) && value_op(value)->block == op_body(cluster->graph) ? value_op(value)
                                                                                : NULL;
}

static const Context *context_of(const Cluster *cluster, const Value *value) {
    return flow_value_context(&cluster->f->flow, cluster->graph, value);
}

/* Whether the value exists only inside the construct. */
static bool is_inner(const Cluster *cluster, const Value *value) {
    return context_owner(context_of(cluster, value)) == cluster->context;
}

static bool belongs(const Cluster *cluster, const Op *node) {
    const Context *boundary = construct_bounded_by(cluster->f, node);
    return (boundary ? boundary : context_owner(flow_node(&cluster->f->flow, node)->context)) ==
           cluster->context;
}

/* Conds on one predicate that follow each other are told apart by their inner edges. */
static void take_in_connected(Cluster *cluster, Op *first) {
    OpList pending = {0};
    UseList inputs = {0};
    vec_push(&pending, first);
    while (pending.count) {
        Op *node = vec_pop(&pending);
        if (!node || is_in_cluster(cluster, node) || !belongs(cluster, node))
            continue;
        take_in(cluster, node);
        node_inputs(node, &inputs);
        vec_each (use, &inputs)
            if (is_inner(cluster, (*use)->value))
                vec_push(&pending, producer_node(cluster, (*use)->value));
        each_result (value, node)
            each_use (use, value)
                if (is_inner(cluster, value))
                    vec_push(&pending, user_node(cluster, use));
    }
    vec_free(&pending);
    vec_free(&inputs);
}

/* Edges. */

static bool check_input(Cluster *cluster, Op *node, const Use *use, Table *seen) {
    Op *producer = producer_node(cluster, use->value);
    bool is_entry = list_for(cluster, node) == &cluster->entries;
    if (is_in_cluster(cluster, producer) && is_inner(cluster, use->value))
        return true;
    if (is_in_cluster(cluster, producer))
        return (type_is_control(use->type) && list_for(cluster, producer) == &cluster->entries) ||
               block(cluster, node, use, "it reads one of its own results");
    if (is_loop(cluster) && !is_entry)
        return block(cluster, node, use, "this edge comes into the loop without an Enter");
    if (!context_within(cluster->context->parent, context_of(cluster, use->value)))
        return block(cluster, node, use, "this edge comes from another branch or loop");
    if (type_is_control(use->type) && executor_op(node) != EXEC_MERGE && set_add(seen, use->value))
        vec_push(&cluster->controls, use->value);
    cluster->rank = fmax(cluster->rank, producer ? node_info(cluster->f, producer)->rank : 0);
    return true;
}

static bool check_users(Cluster *cluster, const Op *node) {
    each_result (value, node) {
        each_use (use, value) {
            Op *user = user_node(cluster, use);
            bool is_control_output =
                !is_loop(cluster) && executor_op(user) == EXEC_FETCH && type_is_control(use->type);
            if (type_is_ref(use->type) && tf_has(use->user, TF_TAKES_REFS))
                return block(cluster, user, use, "a ref variable cannot pass through a function");
            if (is_inner(cluster, value) && !is_in_cluster(cluster, user) && !is_control_output)
                return block(cluster, user, use,
                             is_loop(cluster) ? "this edge leaves the loop without an Exit"
                                              : "this edge leaves a branch without a Merge");
        }
    }
    return true;
}

/* The body recomputes the values that it reads from the condition, so those must have no effects.
 */
static void check_runs_once(Cluster *cluster, Op *first) {
    uint32_t visit = ++cluster->f->stamps;
    OpList pending = {0};
    vec_push(&pending, first);
    while (pending.count) {
        const Op *node = vec_pop(&pending);
        each_result (value, node) {
            for (Use *use = type_is_control(value->type) ? NULL : value->uses; use;
                 use = use->next) {
                Op *user = user_node(cluster, use);
                if (executor_op(user) == EXEC_SWITCH ? !use_index(use) : is_in_body(cluster, user))
                    block(cluster, user, use,
                          "the body reads a value that the condition makes with an effect");
                if (executor_op(user) == EXEC_ISLAND && node_info(cluster->f, user)->visit != visit)
                    vec_push(&pending, user);
                node_info(cluster->f, user)->visit = visit;
            }
        }
    }
    vec_free(&pending);
}

static bool is_pinned_within(const Op *node) {
    for (const Op *op = node; op; op = op_walk(op, node))
        if (op_is_pinned(op))
            return true;
    return false;
}

static bool check_member(Cluster *cluster, Op *node) {
    ExecutorOp which = executor_op(node);
    const Op *test = which == EXEC_SWITCH ? value_op(op_operand(node, 1)) : node;
    bool is_machinery =
        is_loop(cluster) && (test == cluster->context->loop_cond || loop_variable_of(node));
    if (which != EXEC_ISLAND && !is_machinery)
        return block(cluster, node, NULL, "this op has no place in a function's body");
    if (is_pinned_within(node))
        return block(cluster, node, NULL, "the model around the graph needs this node by its name");
    if (!is_loop(cluster) && is_fed_in_branch(cluster->f, node))
        return block(cluster, node, NULL, "this input could not be fed inside a function");
    if (is_loop(cluster) && which == EXEC_ISLAND && !is_in_body(cluster, node) &&
        node_has_effects(node))
        check_runs_once(cluster, node);
    if (which == EXEC_MERGE && (data_operand_count(node) != 2 || node->results[1].uses ||
                                (executor_op(value_op(op_operand(node, 0))) != EXEC_ENTER &&
                                 executor_op(value_op(op_operand(node, 1))) != EXEC_ENTER)))
        return block(cluster, node, NULL,
                     "a variable's Merge must have one Enter and one "
                     "NextIteration, and its index must be unused");
    if (context_is_loop_exit(flow_node(&cluster->f->flow, node)->context) &&
        !op_is(op_inner(node), "tf.Identity"))
        return block(cluster, node, NULL, "this op stands between a Switch and an Exit");
    each_operand (use, op_inner(node))
        if (type_is_ref(use->type) && tf_has(op_inner(node), TF_TAKES_REFS))
            return block(cluster, node, use, "a ref variable cannot pass through a function");
    return true;
}

static bool check_enter(Cluster *cluster, Op *enter) {
    if (!str_eq(attr_to_str(op_attr(enter, "frame_name")), cluster->context->name))
        return block(cluster, enter, NULL, "this Enter names another frame");
    each_use (use, enter->results)
        if (!attr_is_true(op_attr(enter, "is_constant")) && !is_loop_merge(use->user))
            return block(cluster, user_node(cluster, use), use,
                         "this Enter is not constant, so it reaches only the first iteration");
    return true;
}

static bool check_merge(Cluster *cluster, Op *merge) {
    Table branches = {0};
    uint32_t count = data_operand_count(merge);
    for (uint32_t i = 0; i < count; i++)
        if (is_inner(cluster, op_operand(merge, i)))
            set_add(&branches, context_of(cluster, op_operand(merge, i)));
    bool is_complete = count == cluster->context->index && branches.count == count;
    table_free(&branches);
    return is_complete ||
           block(cluster, merge, NULL, "this Merge must have one input from each branch");
}

static void check_nodes(Cluster *cluster) {
    Table seen = {0};
    UseList inputs = {0};
    const OpList *lists[] = {&cluster->entries, &cluster->members, &cluster->exits};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        vec_each (node, lists[i]) {
            node_inputs(*node, &inputs);
            vec_each (use, &inputs)
                check_input(cluster, *node, *use, &seen);
            check_users(cluster, *node);
        }
    }
    vec_each (node, &cluster->members)
        check_member(cluster, *node);
    for (size_t i = 0; is_loop(cluster) && i < cluster->entries.count; i++)
        check_enter(cluster, cluster->entries.items[i]);
    vec_each (exit, &cluster->exits)
        if (is_loop(cluster) ? !exit_variable(*exit) : !check_merge(cluster, *exit))
            block(cluster, *exit, NULL, "this Exit does not take the last value of a variable");
    vec_free(&inputs);
    table_free(&seen);
}

/* Order. One node can stand for the construct only if nothing leads from it back into it. Only
 * nodes ranked no later than its last input can lie on such a path. */

static void follow_users(Cluster *cluster, const Op *node, uint32_t visit) {
    each_result (value, node) {
        each_use (use, value) {
            Op *user = user_node(cluster, use);
            NodeInfo *info = node_info(cluster->f, user);
            if (is_in_cluster(cluster, user) && !is_in_cluster(cluster, node))
                block(cluster, user, use, "this input depends on one of its own results");
            if (is_in_cluster(cluster, user) || info->visit == visit)
                continue;
            info->visit = visit;
            if (info->rank <= cluster->rank)
                vec_push(&cluster->delayed, user);
            else
                cluster->next_rank = fmin(cluster->next_rank, info->rank);
        }
    }
}

static bool can_be_one_node(Cluster *cluster) {
    check_nodes(cluster);
    cluster->hazard = cluster_added_dependence(cluster);
    if (cluster->hazard && !cluster->f->like_tensorflow)
        block(cluster, (cluster->exits.count ? &cluster->exits : &cluster->entries)->items[0], NULL,
              cluster->hazard);
    uint32_t visit = ++cluster->f->stamps;
    cluster->next_rank = cluster->rank + 1;
    const OpList *lists[] = {&cluster->entries, &cluster->exits, &cluster->delayed};
    for (size_t i = 0; !cluster->obstacle && i < COUNT_OF(lists); i++)
        for (size_t k = 0; k < lists[i]->count; k++)
            follow_users(cluster, lists[i]->items[k], visit);
    return !cluster->obstacle;
}

static void begin_cluster(Cluster *cluster, Functionalizer *f, Context *construct) {
    *cluster = (Cluster){f, construct, op_parent(first_live_boundary(f, construct)), ++f->stamps};
}

bool cluster_gather(Cluster *cluster, Functionalizer *f, Context *context) {
    Construct *construct = &f->constructs[context->id];
    Op *first = first_live_boundary(f, context);
    begin_cluster(cluster, f, context);
    if (flow_node(&f->flow, cluster->graph)->construct->is_unsound)
        return block(cluster, first, NULL, "the graph is malformed; verify tells how");
    if (construct->inner_boundary_count)
        return block(cluster, first, NULL, "a loop or cond inside it is not converted");
    if (is_loop(cluster) && !context->loop_cond)
        return block(cluster, first, NULL, "its frame has no LoopCond");
    if (!construct->is_divided) {
        vec_each (node, &construct->boundary_nodes)
            take_in(cluster, *node);
        vec_each (node, &construct->members)
            take_in(cluster, *node);
        if (can_be_one_node(cluster) || is_loop(cluster))
            return !cluster->obstacle;
        construct->is_divided = true;
        cluster_free(cluster);
        begin_cluster(cluster, f, context);
    }
    take_in_connected(cluster, first);
    return can_be_one_node(cluster);
}

void cluster_free(Cluster *cluster) {
    vec_free(&cluster->entries);
    vec_free(&cluster->exits);
    vec_free(&cluster->members);
    vec_free(&cluster->controls);
    vec_free(&cluster->delayed);
}
