/* Removes control edges and empty islands that order nothing new. Needs no analysis. */
#include "dialects/analysis/effects.h"
#include "dialects/tf/inputs.h"
#include "rewrite/graph/surgery.h"
#include "rewrite/passes/passes.h"

enum { MOST_SEARCHED = 64, MOST_NEW_EDGES = 64 };

static void list_repeated_controls(const Op *op, UseList *repeats) {
    Table seen = {0};
    each_operand (use, op)
        if (type_is_control(use->type) && !set_add(&seen, use->value))
            vec_push(repeats, use);
    table_free(&seen);
}

static bool has_repeated_control(Rewriter *rewriter, const Op *op) {
    UseList repeats = {0};
    if (is_node(op) && op->operand_count > 1 && has_flexible_operands(op))
        list_repeated_controls(op, &repeats);
    bool has_any = repeats.count > 0;
    vec_free(&repeats);
    return has_any;
}

static void drop_repeated_control(Rewriter *rewriter, Op *op) {
    UseList repeats = {0};
    list_repeated_controls(op, &repeats);
    for (bool more = true; more && repeats.count; more = rewriter->runs_to_end)
        edit_drop_operand(vec_pop(&repeats));
    vec_free(&repeats);
}

static bool island_joins_controls(Rewriter *rewriter, const Op *op) {
    const Block *body = sound_body(op, EXEC_ISLAND);
    if (!body || body->first != body->last || op->result_count != 1 || op->operand_count < 2 ||
        !uses_can_be_dropped(op->results))
        return false;
    size_t users = 0;
    each_use (use, op->results)
        users += use->user == op ? MOST_NEW_EDGES : 1;
    return users < 2 || users * op->operand_count <= MOST_NEW_EDGES;
}

static void pass_controls_on(Rewriter *rewriter, Op *island) {
    while (island->results->uses) {
        Op *user = island->results->uses->user;
        edit_drop_operand(island->results->uses);
        each_operand (use, island)
            add_control(user, use->value);
    }
    edit_erase(island);
}

/* Whether a node runs live only after all its inputs, in the same iteration. */
static bool waits_for_all(const Op *node) {
    ExecutorOp which = sound_executor_op(node);
    return (which == EXEC_ISLAND && !call_runs_in_parts(op_inner(node))) || which == EXEC_SWITCH ||
           which == EXEC_SWITCH_N || which == EXEC_LOOP_COND;
}

/* Whether another input of the user already comes after the node that `control` waits for. */
static bool is_implied(const Use *control) {
    const Op *awaited = value_op(control->value);
    OpList near = {0};
    UseList inputs = {0};
    bool found = false;
    vec_push(&near, control->user);
    for (size_t i = 0; awaited && !found && i < MIN(near.count, MOST_SEARCHED); i++) {
        node_inputs(near.items[i], &inputs);
        vec_each (use, &inputs) {
            Op *input = *use == control ? NULL : value_op((*use)->value);
            found |= input == awaited && !type_is_token((*use)->type) &&
                     (type_is_control((*use)->type) || !call_runs_in_parts(op_inner(awaited)));
            /* An input that is fed waits for nothing. */
            if (waits_for_all(input) && input != control->user && !is_placeholder(input))
                vec_push(&near, input);
        }
    }
    vec_free(&near);
    vec_free(&inputs);
    return found;
}

static Use *implied_control(const Op *op) {
    ExecutorOp which = sound_executor_op(op);
    bool needs_all_inputs =
        waits_for_all(op) || which == EXEC_ENTER || which == EXEC_EXIT || which == EXEC_SINK;
    if (!needs_all_inputs || !is_node(op) || op->operand_count > MOST_SEARCHED)
        return NULL;
    each_operand (use, op)
        if (type_is_control(use->type) && is_implied(use))
            return use;
    return NULL;
}

static bool has_implied_control(Rewriter *rewriter, const Op *op) {
    return implied_control(op);
}

static void drop_implied_control(Rewriter *rewriter, Op *op) {
    edit_drop_operand(implied_control(op));
}

static const Pattern patterns[] = {
    {"drop repeated control", "Waiting for a node twice is the same as waiting for it once.",
     has_repeated_control, drop_repeated_control},
    {"forward island's controls",
     "The island only waits for several nodes, so its users can wait for those instead.",
     island_joins_controls, pass_controls_on},
    {"drop implied control",
     "Another input already comes after the node that this edge waits for, and is dead whenever "
     "that is.",
     has_implied_control, drop_implied_control},
    {0},
};

const Pass simplify_pass = {"simplify", "simplify", patterns};
