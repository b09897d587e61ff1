/* Chooses the nodes to draw, breadth first and within fixed bounds, and finds their edges. */
#include "dialects/func.h"
#include "dialects/tf/entry.h"
#include "ir/naming.h"
#include "tui/detail.h"
#include "tui/drawing/diagram.h"

enum {
    MOST_NEARBY = 40,
    MOST_IN_CONSTRUCT = 60,
    MOST_NEW_NEIGHBOURS = 8, /* that one node brings in, so that a hub does not fill the picture */
    MOST_INPUTS = 24,
    MOST_USES_SEEN = 256,
    NAME_WIDTH = 22,
    KIND_WIDTH = 22,
};

typedef struct Gathering {
    Diagram *d;
    const Flow *flow;
    const Block *block;
    const Context *construct;
    size_t most;
    UseList uses;
    Vec(NodeRef) neighbours;
} Gathering;

static NodeRef box_node(Op *op) {
    Op *sink = executor_op(op) == EXEC_SOURCE ? next_iteration_partner(op) : NULL;
    return node_of_op(sink ? sink : op);
}

NodeRef diagram_subject(NodeRef node) {
    if (!node.op || node_is_argument(node))
        return node;
    Op *op = node.op;
    if (op_has(op, TRAIT_SYMBOL_TABLE))
        op = main_function(op_module(op));
    if (op && is_function(op) && function_graph(op))
        op = function_graph(op);
    if (op && (is_function(op) || executor_op(op) == EXEC_GRAPH))
        op = op_body(op) ? op_body(op)->first : NULL;
    if (!op || !op->block)
        return (NodeRef){0};
    return box_node(enclosing_node(op) ? enclosing_node(op) : op_outer(op));
}

/* An Enter counts as part of its frame, and a Switch or Merge as part of its cond. */
static const Context *context_of(const Flow *flow, NodeRef node) {
    if (node_is_argument(node) || node.op->id >= flow->op_count)
        return NULL;
    const FlowNode *place = flow_node(flow, node.op);
    return place->construct ? place->construct : place->context;
}

const Context *construct_around(const Flow *flow, NodeRef node) {
    const Context *context = context_of(flow, node);
    while (context && context->kind != CONTEXT_FRAME &&
           (context->kind != CONTEXT_COND || context_is_loop_test(context)))
        context = context->parent;
    return context;
}

Figure *diagram_find(const Diagram *d, NodeRef subject) {
    vec_each (box, &d->boxes) {
        NodeRef node = (*box)->node;
        if (node.op == subject.op &&
            (node.value == subject.value || !(node_is_argument(node) || node_is_argument(subject))))
            return *box;
    }
    return NULL;
}

/* The last part of a long name says the most, and often says the kind as well. */
static void write_label(Buf *out, NodeRef node) {
    Buf name = {0}, part = {0};
    const Op *inner = op_inner(node.op);
    Str kind = executor_op(inner) == EXEC_SINK ? STR("NextIteration") : inner->kind->short_name;
    if (node_is_argument(node))
        value_label(&name, op_module(node.op), node.value);
    else if (node.op->result_count || op_node_name(node.op).len)
        op_label(&name, node.op);
    const char *slash = name.len ? memrchr(name.data, '/', name.len - 1) : NULL;
    Str last = slash ? str_between(slash + 1, name.data + name.len) : buf_str(&name);
    bool says_kind = str_starts(last, kind);
    styled(&part, says_kind ? STYLE_KIND : STYLE_STRONG, last);
    add_shortened(out, buf_str(&part), NAME_WIDTH);
    part.len = 0;
    if (!says_kind && !node_is_argument(node))
        styledf(&part, STYLE_KIND, "%s%.*s", last.len ? " " : "", STR_ARG(kind));
    if (op_attr(inner, "value") && !node_is_argument(node)) {
        buf_char(&part, ' ');
        preview_attr(&part, op_module(inner), op_attr(inner, "value"));
    }
    add_shortened(out, buf_str(&part), KIND_WIDTH);
    buf_free(&name);
    buf_free(&part);
}

static bool is_omitted(const Diagram *d, NodeRef node) {
    if (!d->omits_constants || !node.op || node_is_argument(node))
        return false;
    const Op *inner = op_inner(node.op);
    return !inner->operand_count && op_attr(inner, "value");
}

static bool add_box(Gathering *g, NodeRef node) {
    if (!node.op || g->d->boxes.count >= g->most || diagram_find(g->d, node))
        return false;
    const Context *context = context_of(g->flow, node);
    Buf label = {0};
    write_label(&label, node);
    Figure *box = arena_new(&g->d->arena, Figure);
    *box = (Figure){.node = node, .label = arena_str(&g->d->arena, buf_str(&label))};
    if (context && context->frame && context->frame->kind == CONTEXT_FRAME)
        box->frame = context->frame;
    vec_push(&g->d->boxes, box);
    buf_free(&label);
    return true;
}

static NodeRef sender_of(const Gathering *g, Value *value) {
    NodeRef node = node_of_value(value);
    if (!node.op || node_is_argument(node))
        return node;
    Op *sibling = op_ancestor_in(node.op, g->block);
    return box_node(sibling ? sibling : node.op);
}

/* The token between the halves of a NextIteration is no edge. */
static void list_inputs(Gathering *g, NodeRef node) {
    g->uses.count = 0;
    if (!node_is_argument(node) && node.op->block == g->block)
        node_inputs(node.op, &g->uses);
    size_t kept = 0;
    vec_each (use, &g->uses)
        if (!type_is_token((*use)->value->type))
            g->uses.items[kept++] = *use;
    g->uses.count = kept;
}

static void add_users_of(Gathering *g, const Value *value) {
    size_t seen = 0;
    for (Use *use = value->uses; use && seen < MOST_USES_SEEN; use = use->next, seen++) {
        Op *user = op_ancestor_in(use->user, g->block);
        if (user && !type_is_token(value->type))
            vec_push(&g->neighbours, box_node(user));
    }
}

/* Adds to `neighbours`. */
static void list_users(Gathering *g, NodeRef node) {
    const Op *op = executor_op(node.op) == EXEC_SINK ? next_iteration_partner(node.op) : node.op;
    if (node_is_argument(node))
        add_users_of(g, node.value);
    else if (op)
        for (uint32_t i = 0; i < op->result_count && g->neighbours.count < MOST_USES_SEEN; i++)
            add_users_of(g, &op->results[i]);
}

static void add_listed(Gathering *g) {
    size_t added = 0;
    vec_each (node, &g->neighbours)
        if ((added < MOST_NEW_NEIGHBOURS || g->construct) && !is_omitted(g->d, *node))
            added += add_box(g, *node);
    g->neighbours.count = 0;
}

static void add_inputs(Gathering *g, NodeRef node) {
    list_inputs(g, node);
    for (size_t i = 0; i < MIN(g->uses.count, MOST_INPUTS); i++)
        vec_push(&g->neighbours, sender_of(g, g->uses.items[i]->value));
    add_listed(g);
}

static Net *net_of(Diagram *d, Figure *from, Value *value) {
    vec_each (net, &d->nets)
        if ((*net)->value == value)
            return *net;
    Net *net = arena_new(&d->arena, Net);
    *net = (Net){from, value,
                 executor_op(value_op(value)) == EXEC_SOURCE ? STROKE_BACK
                 : type_is_control(value->type)              ? STROKE_CONTROL
                                                             : STROKE_DATA,
                 (int)d->nets.count + 1};
    vec_push(&d->nets, net);
    return net;
}

static void link_box(Gathering *g, Figure *box) {
    list_inputs(g, box->node);
    box->has_hidden_inputs = g->uses.count > MOST_INPUTS;
    for (size_t i = 0; i < MIN(g->uses.count, MOST_INPUTS); i++) {
        Value *value = g->uses.items[i]->value;
        NodeRef source = sender_of(g, value);
        Figure *from = diagram_find(g->d, source);
        if (from)
            vec_push(&g->d->links, (Link){net_of(g->d, from, value), box});
        box->has_hidden_inputs |= source.op && !from && !is_omitted(g->d, source);
    }
    list_users(g, box->node);
    vec_each (user, &g->neighbours)
        if (!box->has_hidden_users && !is_omitted(g->d, *user))
            box->has_hidden_users = !diagram_find(g->d, *user);
    g->neighbours.count = 0;
}

static const Block *block_of(NodeRef subject) {
    if (!node_is_argument(subject))
        return subject.op->block;
    const Op *graph = is_function(subject.op) ? function_graph(subject.op) : NULL;
    return graph && op_body(graph) ? op_body(graph) : value_block(subject.value);
}

static bool is_small(const Block *block) {
    size_t count = 0;
    each_op (op, block)
        if (++count > MOST_NEARBY)
            return false;
    return true;
}

static int64_t position_of(NodeRef node) {
    return node_is_argument(node) ? (int64_t)node.value->index - UINT32_MAX : node.op->id;
}

static int compare_positions(const void *a, const void *b) {
    int64_t first = position_of((*(Figure *const *)a)->node),
            second = position_of((*(Figure *const *)b)->node);
    return (first > second) - (first < second);
}

void diagram_gather(Diagram *d, const Flow *flow, NodeRef subject, const Context *construct) {
    Gathering g = {d, flow, block_of(subject), construct};
    d->omits_constants = !is_small(g.block);
    bool takes_all = !construct && !d->omits_constants;
    g.most = construct || takes_all ? MOST_IN_CONSTRUCT : MOST_NEARBY;
    add_box(&g, subject);
    for (Op *op = g.block->first; takes_all && op; op = op->next)
        add_box(&g, box_node(op));
    for (size_t i = 0; i < d->boxes.count; i++) {
        NodeRef node = d->boxes.items[i]->node;
        if (frame_within(context_of(flow, node), construct)) {
            add_inputs(&g, node);
            list_users(&g, node);
            add_listed(&g);
        }
    }
    /* Below its Enter, a Merge has room for its back edge inside the outline. */
    g.most += MOST_NEARBY;
    for (size_t i = d->boxes.count; i--;)
        if (is_loop_merge(d->boxes.items[i]->node.op))
            add_inputs(&g, d->boxes.items[i]->node);
    /* The same nodes give the same picture, whichever of them the cursor was on. */
    vec_sort(&d->boxes, compare_positions);
    vec_each (box, &d->boxes)
        link_box(&g, *box);
    vec_free(&g.uses);
    vec_free(&g.neighbours);
}

void diagram_free(Diagram *d) {
    vec_each (layer, &d->layers)
        vec_free(&layer->figures);
    vec_free(&d->boxes);
    vec_free(&d->nets);
    vec_free(&d->links);
    vec_free(&d->hops);
    vec_free(&d->layers);
    vec_free(&d->outlines);
    arena_free(&d->arena);
    *d = (Diagram){0};
}
