/* An array is changed in place, so a read sees every write that has run. A tensor that goes the way
 * of the flow holds only the writes on that way. The two agree if the writes lie on one line, and
 * if a read that leaves the line does not wait for what comes later on it. */
#include "rewrite/passes/adapt/lists/lists.h"

typedef struct Order {
    Web *web;
    Table advancing; /* the uses of a flow that lead to a write */
} Order;

static bool is_write(const Op *op) {
    return list_op(op) && list_op(op)->flags & LIST_WRITES;
}

static void find_advancing(Order *order) {
    UseList pending = {0};
    vec_each (op, &order->web->ops)
        if (is_write(*op))
            vec_push(&pending, &(*op)->operands[list_op(*op)->list - 1]);
    while (pending.count) {
        const Use *use = vec_pop(&pending);
        if (set_add(&order->advancing, use))
            each_handover_to(each, order->web->handovers, use->value)
                vec_push(&pending, each->from);
    }
    vec_free(&pending);
}

/* Whether they are Switches of one cond, which pass the flow to different branches. */
static bool exclude_each_other(const Op *a, const Op *b) {
    if (!is_sound_switch(a) || a->kind != b->kind || a->result_count != b->result_count ||
        value_source(op_operand(a, 1)) != value_source(op_operand(b, 1)))
        return false;
    for (uint32_t i = 0; i + 1 < a->result_count; i++)
        if (a->results[i].uses && b->results[i].uses)
            return false;
    return true;
}

static uint32_t loop_depth(const Order *order, const Op *node) {
    const Flow *flow = &order->web->adapting->flow;
    const Context *context = node->id < flow->op_count ? flow_node(flow, node)->context : NULL;
    return context ? context->frame->frame_depth : 0;
}

/* The nodes that wait for `first` in the same iteration of its loop, and itself. */
static void find_later(const Order *order, Op *first, Table *later) {
    OpList pending = {0};
    vec_push(&pending, first);
    while (pending.count) {
        Op *node = vec_pop(&pending);
        if (!node || !set_add(later, node))
            continue;
        if (executor_op(node) == EXEC_SINK && loop_depth(order, node) > loop_depth(order, first))
            vec_push(&pending, next_iteration_partner(node));
        each_result (value, node)
            each_use (use, value)
                vec_push(&pending, op_ancestor_in(use->user, first->block));
    }
    vec_free(&pending);
}

/* Follows a flow that has left the line. It may not outlast its iteration or its function. */
static bool stays_early(Order *order, Use *start, const Block *graph, Table *later) {
    Table seen = {0};
    UseList pending = {0};
    Op *late = NULL;
    vec_push(&pending, start);
    while (pending.count && !late) {
        const Use *use = vec_pop(&pending);
        Op *node = op_ancestor_in(use->user, graph);
        if (!node || !set_add(&seen, use))
            continue;
        if (set_slot(later, node)->item || executor_op(node) == EXEC_SINK || !node->next)
            late = node;
        each_handover_from(each, order->web->handovers, use) each_use (next, each->to)
            vec_push(&pending, next);
    }
    table_free(&seen);
    vec_free(&pending);
    return !late ||
           web_refuse(order->web, late, "may come after a write that its flow does not show");
}

static bool check_other_uses(Order *order, const Use *onward) {
    Op *node = op_outer(onward->user);
    Table later = {0};
    bool ok = true;
    each_use (use, onward->value) {
        if (!ok || use == onward || exclude_each_other(use->user, onward->user))
            continue;
        if (set_slot(&order->advancing, use)->item || !is_node(node)) {
            ok = web_refuse(order->web, use->user,
                            "takes a flow that also leads to a write, so the two have no order");
            continue;
        }
        if (!later.count)
            find_later(order, node, &later);
        ok = stays_early(order, use, node->block, &later);
    }
    table_free(&later);
    return ok;
}

static bool check_line(Order *order, const Use *onward) {
    Op *user = onward->user;
    if (executor_op(user) == EXEC_ENTER && attr_is_true(op_attr(user, "is_constant")))
        return web_refuse(order->web, user, "gives each iteration's write the same flow");
    /* If something else can read the array, that is a race which the write may well win. */
    if (is_write(user) && !op_outer(user)->results->uses && onward->value->uses->next)
        return web_refuse(order->web, user, "is a write whose flow no read takes");
    return check_other_uses(order, onward);
}

bool web_is_ordered(Web *web) {
    Order order = {web};
    find_advancing(&order);
    bool ok = true;
    vec_each (version, &web->versions)
        each_use (use, *version)
            ok = ok && (!set_slot(&order.advancing, use)->item || check_line(&order, use));
    table_free(&order.advancing);
    return ok;
}
