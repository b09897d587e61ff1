/* The order in which the ways to shrink a module are tried. */
#include "dialects/analysis/lookup.h"
#include "dialects/tf/calls.h"
#include "rewrite/passes/passes.h"
#include "rewrite/reduce/search.h"

enum { MOST_SUSPECTS = 3 };

static bool has_sound_graph(const Op *function) {
    return function && function_graph(function) && sound_body(function_graph(function), EXEC_GRAPH);
}

/* Cuts work on graphs with one op to a node. */
static void make_graphs(Search *search) {
    Tryout tryout = tryout_begin(search->module);
    OpList islands = {0};
    each_op (op, main_function(search->module)->block)
        if (function_needs_wrapping(op))
            wrap_function(op);
    each_nested (op, search->module->root)
        if (island_needs_splitting(op))
            vec_push(&islands, op);
    vec_each (island, &islands)
        split_island(*island);
    vec_free(&islands);
    search_settle(search, tryout, false);
}

static void freeze(Search *search) {
    Tryout tryout = tryout_begin(search->module);
    if (search->reduction->freeze(search->reduction))
        search_settle(search, tryout, true);
    else
        tryout_take_back(search->module, tryout);
}

static bool cut_to_node(Search *search, Op *node) {
    Choice choice = choice_of_cut(op_function(node), false);
    bool fails = search_try(search, &choice, &(OpList){.items = &node, .count = 1});
    choice_free(&choice);
    return fails;
}

/* A log names the calls on the way to an op too, so those come last. */
static bool cut_to_a_suspect(Search *search) {
    OpList nodes = {0};
    Table seen = {0};
    for (int calls = 0; calls < 2; calls++) {
        vec_each (op, &search->reduction->suspects) {
            Op *node = op_is_live(*op) ? enclosing_node(*op) : NULL;
            if (executor_op(node) == EXEC_ISLAND && has_sound_graph(op_function(node)) &&
                !is_placeholder_node(node) && (call_kind(op_inner(node)) != NOT_A_CALL) == calls &&
                set_add(&seen, node))
                vec_push(&nodes, node);
        }
    }
    bool fails = false;
    for (size_t i = 0; !fails && i < MIN(nodes.count, MOST_SUSPECTS); i++)
        fails = cut_to_node(search, nodes.items[i]);
    table_free(&seen);
    vec_free(&nodes);
    return fails;
}

static bool has_flow(const Op *function) {
    each_op (node, op_body(function_graph(function)))
        if (node->next && executor_op(node) != EXEC_ISLAND)
            return true;
    return false;
}

static bool cut_whole(Search *search, Op *function, bool keeps_flow) {
    Choice choice = choice_of_cut(function, keeps_flow);
    bool fails = search_try(search, &choice, NULL);
    choice_free(&choice);
    return fails;
}

/* Makes the function the graph, without its v1 loops and conds if the failure does not need them.
 */
static bool promote(Search *search, Op *function) {
    return !search->reduction->was_stopped && has_sound_graph(function) &&
           (cut_whole(search, function, false) ||
            (has_flow(function) && cut_whole(search, function, true)));
}

static void minimize(Search *search, Choice choice) {
    search_minimize(search, &choice);
    choice_free(&choice);
}

/* The last first: a loop's body before its condition. */
static bool promote_a_callee(Search *search, const Op *main) {
    OpList callees = {0};
    Table seen = {0};
    each_nested (op, main)
        for (uint32_t i = call_kind(op) == NOT_A_CALL ? 0 : callee_count(op); i--;)
            if (callee_of(op, i) && callee_of(op, i) != main && set_add(&seen, callee_of(op, i)))
                vec_push(&callees, callee_of(op, i));
    bool fails = false;
    for (size_t i = 0; !fails && i < callees.count; i++)
        fails = promote(search, callees.items[i]);
    table_free(&seen);
    vec_free(&callees);
    return fails;
}

/* For a failure that needs ops on both sides of a call. */
static bool inline_calls(Search *search, const Op *main) {
    Tryout tryout = tryout_begin(search->module);
    Splicer splicer;
    OpList calls = {0};
    splicer_start(&splicer, search->module);
    each_op (node, op_body(function_graph(main)))
        if (call_kind(op_inner(node)) == CALL_PLAIN &&
            !splice_obstacle(&splicer, op_inner(node), 0))
            vec_push(&calls, node);
    vec_each (call, &calls)
        inline_node(&splicer, *call, 0);
    splicer_free(&splicer);
    vec_free(&calls);
    return search_settle(search, tryout, true);
}

/* An invalid candidate makes a node seem needed that only keeps another valid, as an initializer
 * does a table's reader. Once that other has gone, it can go too. */
static void bisect_graph(Search *search, Op *main) {
    size_t invalid_count = 0, size = 0;
    do {
        invalid_count = search->invalid_count;
        size = reduction_size(search->module);
        minimize(search, choice_of_cut(main, has_flow(main)));
    } while (search->invalid_count > invalid_count && reduction_size(search->module) < size);
}

/* Bisects the graph, goes into what the rest of it calls, and so on. */
static void descend(Search *search) {
    Op *main = main_function(search->module);
    /* Only recursion could take more steps than there are functions. */
    size_t steps = 0;
    each_op (op, main->block)
        steps++;
    do
        bisect_graph(search, main);
    while (--steps && (promote_a_callee(search, main) || inline_calls(search, main)));
}

static void share_inputs(Search *search) {
    Op *main = main_function(search->module);
    const BlockHead *head = op_body(main)->head;
    Table types = {0};
    for (uint32_t i = 0; i < head->arg_count; i++)
        set_add(&types, head->args[i].type);
    if (types.count < head->arg_count) {
        Choice choice = choice_of_cut(main, has_flow(main));
        choice.shares_inputs = true;
        search_try(search, &choice, NULL);
        choice_free(&choice);
    }
    table_free(&types);
}

void reduce_module(Reduction *reduction) {
    Module *module = reduction->module;
    Search search;
    search_start(&search, reduction);
    if (main_function(module)) {
        make_graphs(&search);
        if (reduction->freeze)
            freeze(&search);
        Op *main = main_function(module);
        bool is_cut = cut_to_a_suspect(&search) || promote(&search, main);
        if (is_cut)
            descend(&search);
        minimize(&search, choice_of_functions(module));
        if (!is_cut || main->prev || main->next || has_flow(main)) {
            minimize(&search, choice_of_bypasses(module));
            minimize(&search, choice_of_functions(module));
        }
        if (is_cut)
            share_inputs(&search);
    }
    reduction->best_size = reduction_size(module);
    vec_free(&search.had_error);
}
