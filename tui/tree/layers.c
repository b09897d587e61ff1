/* Puts a model's nodes into name scopes in dataflow order, with functions under their calls. */
#include "tui/tree/layers.h"

#include "dialects/analysis/likely_outputs.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/inputs.h"
#include "ir/naming.h"

enum { DEEPEST_SCOPE = 10, DEEPEST_CALL = 48 };

typedef struct Builder {
    Tree *tree;
    bool *is_seen; /* by op */
    Table scopes;  /* of layers, by their parent and name */
    UseList uses;
    int depth; /* of calls */
} Builder;

/* The nodes of one function, on their way into rows. */
typedef struct Body {
    Builder *builder;
    const Block *block;
    GraphRows rows;
    Row *plumbing;     /* holds what only passes values in and out, or is unused */
    Row *aside;        /* holds the rows of functions themselves */
    Str caller;        /* the name of the call, which the names here often repeat */
    OpList order;      /* each node after those that it reads */
    size_t data_count; /* the first so many are those whose values reach an output */
    bool leads_out;    /* the node being placed is one of those */
    uint32_t output;   /* how many of the model's outputs have been passed */
    Table ends;        /* their nodes */
} Body;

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

static Row *create_layer(Tree *tree, Op *op, ModelLayer layer) {
    Row *row = row_create(tree, ROW_LAYER, op);
    row->of.layer = arena_copy(&tree->arena, &layer, sizeof layer);
    return row;
}

/* Scopes. */

static Str scope_of(Str name) {
    const char *slash = name.len ? memrchr(name.ptr, '/', name.len) : NULL;
    return (Str){name.ptr, slash ? (size_t)(slash - name.ptr) : 0};
}

static Str last_part(Str name) {
    return scope_of(name).len ? str_skip(name, scope_of(name).len + 1) : name;
}

typedef struct ScopeKey {
    const Row *parent;
    Str name;
} ScopeKey;

static bool is_scope(const void *item, const void *key) {
    const Row *row = item;
    const ScopeKey *wanted = key;
    return row->parent == wanted->parent && str_eq(row->of.layer->name, wanted->name);
}

static void move_to_end(Row *parent, Row *row) {
    if (row->parent)
        row_unlink(row);
    row_insert(parent, row, NULL);
}

static Slot *scope_slot(Builder *b, const Row *parent, Str name) {
    return table_find(&b->scopes, hash_mix(hash_str(name), (uintptr_t)parent), is_scope,
                      &(ScopeKey){parent, name});
}

/* A scope stands where its last value is computed, and that is its output. Of the model's own
 * outputs the first that needs it decides, or a head that a later one adds would follow the loss.
 */
static Row *enter_scope(Body *body, Row *parent, Str path, Op *node) {
    Builder *b = body->builder;
    Str name = last_part(path);
    Slot *slot = scope_slot(b, parent, name);
    if (!slot->item)
        table_put(&b->scopes, slot,
                  create_layer(b->tree, node, (ModelLayer){name, LAYER_SCOPE, path}));
    Row *scope = slot->item;
    if (!scope->parent ||
        (body->leads_out && (body->builder->depth || scope->number == body->output))) {
        scope->op = node;
        scope->number = body->output;
        move_to_end(parent, scope);
    }
    return scope;
}

/* How much of the name is scopes that `outer` is in, or is. */
static size_t shared_scopes(Str name, Str outer) {
    size_t shared = 0;
    for (size_t i = 0; i < name.len && i <= outer.len; i++) {
        if (name.ptr[i] != (i < outer.len ? outer.ptr[i] : '/'))
            break;
        shared = name.ptr[i] == '/' ? i + 1 : shared;
    }
    return shared;
}

static Str construct_name(const Context *context) {
    while (context->kind == CONTEXT_BRANCH || context_is_loop_test(context))
        context = context->parent;
    if (context->kind == CONTEXT_FRAME)
        return scope_of(op_node_name(context->loop_cond ? context->loop_cond : context->opener));
    return context->name;
}

static void nest(void *user, Row *holder, Row *row, Op *node) {
    Body *body = user;
    Str name = row->kind == ROW_OP ? op_node_name(node) : construct_name(row->of.context);
    bool is_part = holder->kind == ROW_BRANCH || holder->kind == ROW_CONDITION;
    Str outer = is_part ? construct_name(holder->of.context) : body->caller;
    size_t shared = shared_scopes(name, outer);
    if (!shared)
        shared = shared_scopes(name, last_part(outer));
    Str scopes = scope_of(str_skip(name, shared));
    for (int depth = 0; scopes.len && depth < DEEPEST_SCOPE; depth++)
        holder =
            enter_scope(body, holder, str_between(name.ptr, str_end(str_cut(&scopes, '/'))), node);
    /* The op that ends a scope often takes the scope's own name. */
    if (row->kind == ROW_OP && !row->calls &&
        scope_slot(body->builder, holder, last_part(name))->item)
        holder = enter_scope(body, holder, name, node);
    if (!row->parent)
        row_insert(holder, row, NULL);
}

/* The order. */

typedef struct Visit {
    Op *node;
    bool is_done; /* with the nodes that it reads */
} Visit;

static void order_from(Body *body, Op *start, bool follows_control) {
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
        for (size_t i = b->uses.count; i--;)
            if (follows_control || !type_is_control(b->uses.items[i]->type))
                vec_push(&stack, (Visit){value_op(b->uses.items[i]->value)});
    }
    vec_free(&stack);
}

/* Goes on from the nodes so far to those that they only wait for. */
static void order_waited_for(Body *body) {
    body->data_count = body->order.count;
    for (size_t i = 0; i < body->data_count; i++)
        each_operand (use, body->order.items[i])
            if (type_is_control(use->type))
                order_from(body, value_op(use->value), true);
}

/* Functions. */

static void place_nodes(Body *body);

/* Also makes the rows of its arguments, its graph and what ends them. */
static Body begin_body(Builder *b, Op *function, Row *holder, Row *aside, const Op *call) {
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
    Body body = begin_body(b, function, holder, aside, call);
    Row *own = aside->last;
    body.caller = caller;
    each_operand (use, body.block->last)
        if (!type_is_control(use->type))
            order_from(&body, value_op(use->value), false);
    order_waited_for(&body);
    order_from(&body, body.block->last, true);
    b->depth++;
    place_nodes(&body);
    b->depth--;
    each_op_paced (node, body.block, b->tree->pace)
        if (!b->tree->by_op[node->id])
            row_add_op(b->tree, body.plumbing, node);
    move_to_end(aside, own);
}

static bool is_homeless(const Builder *b, const Op *function) {
    return layers_node_block(function) && op_parent(function) == b->tree->root->op &&
           !b->tree->by_op[function->id] && b->depth < DEEPEST_CALL;
}

static Str part_name(Tree *tree, CallKind kind, uint32_t index) {
    if (kind == CALL_CASE)
        return arena_printf(&tree->arena, "branch %u", index);
    return str_of(kind == CALL_IF ? index ? "true" : "false" : index ? "body" : "condition");
}

static void place_callees(Builder *b, Row *row, bool passes_weights) {
    const Op *call = op_inner(row->op);
    for (uint32_t i = 0; i < callee_count(call); i++) {
        Op *function = callee_of(call, i);
        Row *holder = row;
        if (function && call_kind(call) != CALL_PLAIN) {
            holder = create_layer(b->tree, function,
                                  (ModelLayer){part_name(b->tree, call_kind(call), i), LAYER_PART,
                                               last_part(op_node_name(call))});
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
    place_callees(b, row, true);
}

/* "Func" is where TensorFlow puts the arguments and results of a function that it inlines. */
static bool is_plumbing(const Body *body, const Op *node) {
    if (op_has(node, TRAIT_TERMINATOR) || op_is(op_inner(node), "tf.NoOp"))
        return true;
    if (!op_is(op_inner(node), "tf.Identity"))
        return false;
    Str name = op_node_name(node);
    bool is_inlined_result = str_ends(scope_of(name), STR("PartitionedCall")) &&
                             str_starts(last_part(name), STR("Identity"));
    bool is_waiting_result = node->operand_count && str_starts(last_part(name), STR("Identity"));
    return is_inlined_result || str_starts(name, STR("Func/")) ||
           (body->builder->depth && (str_starts(name, STR("Identity")) || is_waiting_result));
}

/* The call that is all that the nodes do, or NULL. */
static Op *lone_call(const Body *body) {
    Op *call = NULL;
    vec_each (node, &body->order) {
        const Tree *tree = body->builder->tree;
        if (tree->by_op[(*node)->id] || is_plumbing(body, *node) || node_is_supply(tree, *node))
            continue;
        if (call || call_kind(op_inner(*node)) != CALL_PLAIN)
            return NULL;
        call = *node;
    }
    return call && is_homeless(body->builder, callee_of(op_inner(call), 0)) ? call : NULL;
}

static void place_by_name(Body *body, Op *node) {
    Tree *tree = body->builder->tree;
    nest(body, body->rows.graph, tree->by_op[node->id] = row_create(tree, ROW_OP, node), node);
}

static void place_node(Body *body, Op *node) {
    Tree *tree = body->builder->tree;
    if (executor_op(block_op(body->block)) == EXEC_GRAPH && !tree->is_patched)
        graph_rows_add(&body->rows, node);
    else
        place_by_name(body, node);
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
    vec_each (node, &body->order) {
        Row *row = tree->by_op[(*node)->id];
        if (row && row->kind == ROW_OP && (row->calls == CALLS_AT_HOME || node_only_routes(*node)))
            row_claim_supplies(tree, row);
    }
    vec_each (node, &body->order)
        if (!tree->by_op[(*node)->id])
            row_add_op(tree, body->plumbing, *node);
}

static void place_nodes(Body *body) {
    Tree *tree = body->builder->tree;
    Op *wrapper = lone_call(body);
    body->rows.nest = nest;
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

/* The whole model. */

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
    vec_each (node, &body->order)
        if (is_placeholder(*node) && !tree->by_op[(*node)->id])
            row_insert(tree->root, create_port(tree, (Port){.node = node_of_op(*node)}, true),
                       NULL);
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
            place_by_name(body, node);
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
    table_free(&b->scopes);
    vec_free(&b->uses);
}

/* They follow the layers, unless that would put them off the first screen. */
static void add_outputs(Tree *tree, Row *outputs, Row *last_input) {
    Row *rest = tree->root->last;
    size_t count = 0;
    for (const Row *row = outputs->first; row; row = row->next)
        count++;
    Row *before = layers_open_first_screen(tree, count) ? rest
                  : last_input                          ? last_input->next
                                                        : tree->root->first;
    for (Row *row = outputs->first; row; row = outputs->first) {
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
    Row *functions = create_layer(tree, main, (ModelLayer){STR("functions"), LAYER_ASIDE});
    Body body = begin_body(&b, main, tree->root, functions, NULL);
    vec_each (port, &outputs) {
        order_from(&body, port->node.op, false);
        set_add(&body.ends, port->node.op);
    }
    order_waited_for(&body);
    add_inputs(&body, &inputs);
    Row *last_input = tree->root->last, waiting = {0};
    vec_each (port, &outputs)
        row_insert(&waiting,
                   create_port(tree, *port, op_is(op_inner(port->node.op), "tf.Identity")), NULL);
    place_nodes(&body);
    fill_rest(&body, create_layer(tree, main, (ModelLayer){.kind = LAYER_ASIDE}));
    layers_sum_up(tree, tree->root);
    add_outputs(tree, &waiting, last_input);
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
    place_callees(&b, call, false);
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
