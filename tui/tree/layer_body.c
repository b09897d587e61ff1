/* Puts a function's nodes into rows in dataflow order, with functions under their calls. */
#include "tui/tree/layer_body.h"

#include "dialects/builtin/func.h"
#include "ir/naming.h"

static Block *node_block(const Op *function) {
    const Op *graph = function_graph(function);
    return op_regions(graph ? graph : function)->first;
}

Block *layers_node_block(const Op *function) {
    if (!function || !function_type(function) || !op_body(function) || op_body(function)->next)
        return NULL;
    Block *block = node_block(function);
    return block && !block->next && block->first ? block : NULL;
}

/* The order. */

typedef struct Visit {
    Op *node;
    bool is_done; /* with the nodes that it reads */
} Visit;

void body_order_from(Body *body, Op *start, bool follows_control) {
    Builder *b = body->builder;
    Vec(Visit) stack = {0};
    vec_push(&stack, (Visit){start});
    while (stack.count && pace_step(b->tree->pace)) {
        Visit visit = vec_pop(&stack);
        Op *node = visit.node;
        if (visit.is_done)
            vec_push(&body->order, node);
        if (!node || node->block != body->block || b->is_seen[node->id])
            continue;
        b->is_seen[node->id] = true;
        vec_push(&stack, (Visit){node, true});
        if (executor_op(node) == EXEC_SOURCE)
            vec_push(&stack, (Visit){next_iteration_partner(node)});
        node_inputs(node, &b->uses);
        for (size_t i = b->uses.count; i-- && pace_step(b->tree->pace);)
            if (follows_control || !type_is_control(b->uses.items[i]->type))
                vec_push(&stack, (Visit){value_op(b->uses.items[i]->value)});
    }
    vec_free(&stack);
}

void body_order_waited_for(Body *body) {
    body->data_count = body->order.count;
    for (size_t i = 0; i < body->data_count && pace_step(body->builder->tree->pace); i++)
        each_operand_paced (use, body->order.items[i], body->builder->tree->pace)
            if (type_is_control(use->type))
                body_order_from(body, value_op(use->value), true);
}

/* Functions. */

Body body_begin(Builder *b, Op *function, Row *holder, Row *aside, const Op *call) {
    Tree *tree = b->tree;
    Body body = {b, node_block(function), {tree, holder}, .aside = aside};
    Row *row = body.plumbing = row_add_op(tree, aside, function);
    row->is_built = true;
    row->of.call = call;
    row_add_arguments(tree, row, op_body(function));
    each_op (op, op_body(function)) {
        if (op == block_op(body.block))
            body.plumbing = row_add_op(tree, row, op);
        else if (op_body(function) != body.block)
            row_add_op(tree, row, op);
    }
    body.plumbing->is_built = true;
    return body;
}

static void place_function(Builder *b, Op *function, Row *holder, Row *aside, const Op *call,
                           Str caller) {
    Body body = body_begin(b, function, holder, aside, call);
    Row *own = aside->last;
    body.caller = caller;
    each_operand (use, body.block->last)
        if (!type_is_control(use->type))
            body_order_from(&body, value_op(use->value), false);
    body_order_waited_for(&body);
    body_order_from(&body, body.block->last, true);
    b->depth++;
    body_place_nodes(&body);
    b->depth--;
    each_op_paced (node, body.block, b->tree->pace)
        if (!b->tree->by_op[node->id])
            row_add_op(b->tree, body.plumbing, node);
    row_move_to_end(aside, own);
}

static bool is_homeless(const Builder *b, const Op *function) {
    return layers_node_block(function) && op_parent(function) == b->tree->root->op &&
           !b->tree->by_op[function->id] && b->depth < DEEPEST_CALL;
}

void builder_place_callees(Builder *b, Row *row, bool passes_weights) {
    const Op *call = op_inner(row->op);
    for (uint32_t i = 0; i < callee_count(call); i++) {
        Op *function = callee_of(call, i);
        Row *holder = row;
        if (function && call_kind(call) != CALL_PLAIN) {
            holder = layer_create(b->tree, function,
                                  (ModelLayer){callee_title(&b->tree->arena, call_kind(call), i),
                                               LAYER_PART, name_last_part(op_node_name(call))});
            holder->starts_open = call_kind(call) != CALL_WHILE || i;
            row_insert(row, holder, NULL);
        }
        if (function && is_homeless(b, function))
            place_function(b, function, holder, holder, passes_weights ? call : NULL,
                           op_node_name(call));
    }
}

/* A call that shares only some of its functions is shown as a repeat of all. */
static void make_home(Builder *b, Row *row) {
    const Op *call = op_inner(row->op);
    for (uint32_t i = 0; i < callee_count(call); i++)
        if (!is_homeless(b, callee_of(call, i)))
            return;
    row->is_built = true;
    row->calls = CALLS_AT_HOME;
    builder_place_callees(b, row, true);
}

/* "Func" is where TensorFlow puts the arguments and results of a function that it inlines. */
static bool is_plumbing(const Body *body, const Op *node) {
    if (op_has(node, TRAIT_TERMINATOR) || op_is(op_inner(node), "tf.NoOp"))
        return true;
    if (!op_is(op_inner(node), "tf.Identity"))
        return false;
    Str name = op_node_name(node);
    bool is_inlined_result = str_ends(name_scope(name), STR("PartitionedCall")) &&
                             str_starts(name_last_part(name), STR("Identity"));
    bool is_waiting_result =
        node->operand_count && str_starts(name_last_part(name), STR("Identity"));
    return is_inlined_result || str_starts(name, STR("Func/")) ||
           (body->builder->depth && (str_starts(name, STR("Identity")) || is_waiting_result));
}

/* The call that is all that the nodes do, or NULL. */
static Op *lone_call(const Body *body) {
    Op *call = NULL;
    const Tree *tree = body->builder->tree;
    for (size_t i = 0; i < body->order.count && pace_step(tree->pace); i++) {
        Op *node = body->order.items[i];
        if (tree->by_op[node->id] || is_plumbing(body, node) || node_is_supply(tree, node))
            continue;
        if (call || call_kind(op_inner(node)) != CALL_PLAIN)
            return NULL;
        call = node;
    }
    return call && is_homeless(body->builder, callee_of(op_inner(call), 0)) ? call : NULL;
}

void body_place_by_name(Body *body, Op *node) {
    Tree *tree = body->builder->tree;
    body_nest(body, body->rows.graph, tree->by_op[node->id] = row_create(tree, ROW_OP, node), node);
}

static void place_node(Body *body, Op *node) {
    Tree *tree = body->builder->tree;
    if (executor_op(block_op(body->block)) == EXEC_GRAPH && !tree->is_patched)
        graph_rows_add(&body->rows, node);
    else
        body_place_by_name(body, node);
    Row *row = tree->by_op[node->id];
    if (row->calls)
        make_home(body->builder, row);
    else if (!node_only_routes(node) && !op_inner(node)->region_count)
        row_claim_supplies(tree, row);
}

/* A supply goes to an op that computes with it, and only failing that to one that passes it on. */
static void place_left_supplies(Body *body) {
    Tree *tree = body->builder->tree;
    body->leads_out = false;
    for (size_t i = 0; i < body->order.count && pace_step(tree->pace); i++) {
        Row *row = tree->by_op[body->order.items[i]->id];
        if (row && row->kind == ROW_OP &&
            (row->calls == CALLS_AT_HOME || node_only_routes(row->op)))
            row_claim_supplies(tree, row);
    }
    for (size_t i = 0; i < body->order.count && pace_step(tree->pace); i++)
        if (!tree->by_op[body->order.items[i]->id])
            row_add_op(tree, body->plumbing, body->order.items[i]);
}

void body_place_nodes(Body *body) {
    Tree *tree = body->builder->tree;
    Op *wrapper = lone_call(body);
    body->rows.nest = body_nest;
    body->rows.user = body;
    for (size_t i = 0; i < body->order.count && pace_step(tree->pace); i++) {
        Op *node = body->order.items[i];
        body->leads_out = i < body->data_count;
        if (node == wrapper)
            place_function(body->builder, callee_of(op_inner(node), 0), body->rows.graph,
                           body->aside, op_inner(node), body->caller);
        else if (!tree->by_op[node->id] && !node_is_supply(tree, node) && !is_plumbing(body, node))
            place_node(body, node);
        body->output += body->ends.count && set_slot(&body->ends, node)->item;
    }
    body->leads_out = false;
    graph_rows_finish(&body->rows);
    place_left_supplies(body);
    vec_free(&body->order);
    table_free(&body->ends);
}
