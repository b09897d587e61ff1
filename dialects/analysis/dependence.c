#include "dialects/analysis/dependence.h"

#include "dialects/analysis/effects.h"
#include "dialects/analysis/tables.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/op_table.h"

typedef struct Spread {
    Masks *masks;
    const Block *block;
    Mask added;
    OpList pending;
} Spread;

static void reach(Spread *spread, const Op *op) {
    Op *node = op_ancestor_in(op, spread->block);
    if (!node || !(spread->added & ~mask_of(spread->masks, node)))
        return;
    *vec_reach(spread->masks, node->id) |= spread->added;
    vec_push(&spread->pending, node);
}

void spread_to_inputs(Masks *masks, const Op *node, Mask added) {
    Spread spread = {masks, node->block, added};
    UseList inputs = {0};
    for (reach(&spread, node); spread.pending.count;) {
        node = vec_pop(&spread.pending);
        reach(&spread, next_iteration_partner(node));
        node_inputs(node, &inputs);
        vec_each (use, &inputs)
            reach(&spread, value_op((*use)->value));
    }
    vec_free(&inputs);
    vec_free(&spread.pending);
}

void spread_to_users(Masks *masks, const Op *node, Mask added) {
    Spread spread = {masks, node->block, added};
    for (reach(&spread, node); spread.pending.count;) {
        node = vec_pop(&spread.pending);
        reach(&spread, next_iteration_partner(node));
        each_result (value, node)
            each_use (use, value)
                reach(&spread, use->user);
    }
    vec_free(&spread.pending);
}

void mark_new_users(Masks *masks, const Module *module, size_t mark) {
    UseList inputs = {0};
    for (size_t i = mark; masks->count && i < module->journal.changes.count; i++) {
        const Change *change = &module->journal.changes.items[i];
        if (change->kind != CHANGE_PLACE || !op_is_live(change->op))
            continue;
        node_inputs(change->op, &inputs);
        vec_each (use, &inputs)
            spread_to_users(masks, change->op, mask_of(masks, value_op((*use)->value)));
    }
    vec_free(&inputs);
}

bool is_entry_graph(const Op *graph) {
    return op_function(graph) && op_function(graph) == op_parent(graph) &&
           is_entry_function(op_parent(graph));
}

bool graph_lacks_outputs(const Op *graph) {
    return is_entry_graph(graph) && !op_body(graph)->last->operand_count;
}

bool results_run_apart(const Op *graph) {
    return op_module(graph)->rules.fetches_nodes && (is_entry_graph(graph) || acts(graph));
}

/* To a session, the dialect's MustExecute trait means nothing. */
static bool is_root(const Op *node) {
    for (const Op *op = node; op; op = op_walk(op, node))
        if (op_is_pinned(op) ||
            (tf_has(op, TF_MUST_EXECUTE) && !op_module(op)->rules.fetches_nodes))
            return true;
    return false;
}

typedef struct Roots {
    Masks *needs;
    bool run_apart;
    size_t count;
    Mask all;
} Roots;

static void add_root(Roots *roots, const Op *node) {
    Mask mask = nth_mask(roots->run_apart ? roots->count++ : 0);
    roots->all |= mask;
    spread_to_inputs(roots->needs, node, mask);
}

static void add_table_initializers(Roots *roots, const Op *graph) {
    OpList initializers = {0};
    list_table_initializers(graph, roots->needs, &initializers);
    vec_each (node, &initializers)
        if (!*vec_reach(roots->needs, (*node)->id))
            add_root(roots, *node);
    vec_free(&initializers);
}

Mask mark_needs(Masks *needs, const Op *graph) {
    const Op *fetch = op_body(graph)->last;
    Roots roots = {needs, results_run_apart(graph)};
    each_op (node, op_body(graph))
        *vec_reach(needs, node->id) = node == fetch ? ~(Mask)0 : 0;
    each_operand (use, fetch)
        if (value_op(use->value) && value_op(use->value)->block == fetch->block)
            add_root(&roots, value_op(use->value));
    each_op (node, op_body(graph))
        if (is_root(node))
            add_root(&roots, node);
    if (op_module(graph)->rules.fetches_nodes && is_entry_graph(graph))
        add_table_initializers(&roots, graph);
    for (const Op *node = is_entry_graph(graph) ? NULL : fetch; node; node = node->prev)
        if (!mask_of(needs, node) && must_run_in_function(node))
            spread_to_inputs(needs, node, MASK_OF_OTHERS);
    return roots.all;
}
