/* Arranges a whole model by layers: its inputs, what computes its outputs, those, and the rest. */
#include "dialects/analysis/likely_outputs.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/inputs.h"
#include "tui/tree/layer_body.h"

static Row *create_port(Tree *tree, Port port, bool is_own_row) {
    Row *row = row_create(tree, ROW_PORT, port.node.op);
    row->of.port = arena_copy(&tree->arena, &port, sizeof port);
    if (is_own_row && !node_is_argument(port.node) && !tree->by_op[row->op->id] &&
        op_inner(row->op) != row->op)
        tree->by_op[row->op->id] = row;
    return row;
}

static void add_inputs(Body *body, const Ports *keyed) {
    Tree *tree = body->builder->tree;
    vec_each (port, keyed)
        if (node_is_argument(port->node) || body->builder->is_seen[port->node.op->id])
            row_insert(tree->root, create_port(tree, *port, is_placeholder(port->node.op)), NULL);
    const BlockHead *head = op_body(tree->main)->head;
    for (uint32_t i = 0; !keyed->count && i < head->arg_count; i++)
        row_insert(tree->root,
                   create_port(tree, (Port){.node = node_of_value(&head->args[i])}, false), NULL);
    for (size_t i = 0; i < body->order.count && pace_step(tree->pace); i++) {
        Op *node = body->order.items[i];
        if (is_placeholder(node) && !tree->by_op[node->id])
            row_insert(tree->root, create_port(tree, (Port){.node = node_of_op(node)}, true), NULL);
    }
}

static void fill_rest(Body *body, Row *rest) {
    Tree *tree = body->builder->tree;
    bool has_training = false;
    body->rows.graph = rest;
    each_op_paced (node, body->block, tree->pace) {
        if (tree->by_op[node->id])
            continue;
        has_training = has_training || is_gradient_node(node);
        if (op_has(node, TRAIT_TERMINATOR))
            row_add_op(tree, body->plumbing, node);
        else
            body_place_by_name(body, node);
    }
    rest->of.layer->name = layers_name_rest(tree, has_training);
    each_op_paced (op, tree->main->block, tree->pace)
        if (!tree->by_op[op->id])
            row_add_op(tree, body->aside, op);
    row_insert(rest, body->aside, rest->first);
    row_insert(tree->root, rest, NULL);
}

static Builder create_builder(Tree *tree) {
    return (Builder){tree, mem_zeroed(tree->op_capacity, sizeof(bool))};
}

static void free_builder(Builder *b) {
    free(b->is_seen);
    scopes_free(&b->scopes);
    vec_free(&b->uses);
}

/* They follow the layers, unless that would put them off the first screen. */
static void add_outputs(Tree *tree, Row *outputs, size_t count, Row *last_input) {
    Row *rest = tree->root->last;
    Row *before = layers_open_first_screen(tree, count) ? rest
                  : last_input                          ? last_input->next
                                                        : tree->root->first;
    for (Row *row = outputs->first; row && pace_step(tree->pace); row = outputs->first) {
        row_unlink(row);
        row_insert(tree->root, row, before);
    }
}

bool layers_build(Tree *tree) {
    Op *main = (Op *)tree->main;
    if (!layers_node_block(main) || op_parent(main) != tree->root->op ||
        main->block->region->first->next)
        return false;
    Ports inputs = {0}, outputs = {0};
    layers_find_ports(tree, &inputs, &outputs);
    if (!outputs.count) {
        vec_free(&inputs);
        return false;
    }
    Builder b = create_builder(tree);
    Row *functions = layer_create(tree, main, (ModelLayer){STR("functions"), LAYER_ASIDE});
    Body body = body_begin(&b, main, tree->root, functions, NULL);
    for (size_t i = 0; i < outputs.count && pace_step(tree->pace); i++) {
        body_order_from(&body, outputs.items[i].node.op, false);
        set_add(&body.ends, outputs.items[i].node.op);
    }
    body_order_waited_for(&body);
    add_inputs(&body, &inputs);
    Row *last_input = tree->root->last, waiting = {0};
    for (size_t i = 0; i < outputs.count && pace_step(tree->pace); i++) {
        Port port = outputs.items[i];
        row_insert(&waiting, create_port(tree, port, op_is(op_inner(port.node.op), "tf.Identity")),
                   NULL);
    }
    body_place_nodes(&body);
    fill_rest(&body, layer_create(tree, main, (ModelLayer){.kind = LAYER_ASIDE}));
    layers_sum_up(tree, tree->root);
    add_outputs(tree, &waiting, outputs.count, last_input);
    vec_free(&inputs);
    vec_free(&outputs);
    free_builder(&b);
    return true;
}

/* The tables that find rows are put aside meanwhile, so that they keep leading home. */
void layers_build_repeat(Tree *tree, Row *call) {
    Row **by_op = mem_zeroed(tree->op_capacity, sizeof(Row *));
    ContextRows *by_context = mem_zeroed(tree->flow->contexts.count + 1, sizeof(ContextRows));
    SWAP(tree->by_op, by_op);
    SWAP(tree->by_context, by_context);
    Builder b = create_builder(tree);
    b.depth = DEEPEST_CALL - 1;
    builder_place_callees(&b, call, false);
    layers_sum_up(tree, call);
    for (Row *row = call->first; row; row = row_walk(row, call)) {
        row->is_repeat = true;
        row->is_built |= !row->calls;
    }
    vec_push(&tree->repeated_calls, call);
    free_builder(&b);
    SWAP(tree->by_op, by_op);
    SWAP(tree->by_context, by_context);
    free(by_op);
    free(by_context);
}
