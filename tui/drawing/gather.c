/* Chooses the nodes to draw, breadth first and within fixed bounds, and finds their edges. */
#include "dialects/analysis/query.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/entry.h"
#include "tui/drawing/diagram.h"
#include "tui/drawing/labels.h"

enum {
    MOST_UNFOLDED = 50, /* nodes of a construct, or of an opened fold */
    MOST_IN_FOLD = 100, /* boxes */
    MOST_BOXES = 240,
    MOST_SEARCHED = 4000,    /* nodes of a construct */
    MOST_NEW_NEIGHBOURS = 8, /* that one node brings in, so that a hub does not fill the picture */
    MOST_INPUTS = 24,
    MOST_USES_SEEN = 256,
};

typedef struct Gathering {
    Diagram *d;
    const Flow *flow;
    const Block *block;
    size_t most;
    bool has_missed_nodes, omits_invariants;
    UseList uses;
    NodeRefs neighbours;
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

/* A constant that goes to a Merge stays, or one side of its cond would seem to be missing. */
static bool is_omitted(const Diagram *d, NodeRef node) {
    if (!d->omits_constants || !node.op || node_is_argument(node))
        return false;
    const Op *inner = op_inner(node.op);
    const Use *use = node.value ? node.value->uses : NULL;
    return !inner->operand_count && op_attr(inner, "value") &&
           !(use && executor_op(use->user) == EXEC_MERGE);
}

/* A folded loop or cond lies in the construct around it. */
static const Context *construct_of_box(const Flow *flow, const Fold *fold, const Context *base) {
    return fold->count > 1 ? base : construct_around(flow, *fold->nodes);
}

static const Enclosure *enclosure_of(Diagram *d, const Context *construct) {
    if (!construct)
        return NULL;
    vec_each (box, &d->boxes)
        if ((*box)->enclosure && (*box)->enclosure->construct == construct)
            return (*box)->enclosure;
    Enclosure enclosure = {construct, .first = construct->first, .last = construct->last};
    return arena_copy(&d->arena, &enclosure, sizeof enclosure);
}

static void add_fold(Gathering *g, const Fold *fold, const Context *base) {
    const Context *construct = construct_of_box(g->flow, fold, base);
    Figure *box = arena_new(&g->d->arena, Figure);
    *box = (Figure){*fold->nodes, *fold, .enclosure = enclosure_of(g->d, construct),
                    .is_folded = fold->count > 1};
    if (construct && construct->kind == CONTEXT_COND)
        box->branch = construct_branch_of(g->flow, box->node, construct);
    vec_push(&g->d->boxes, box);
}

static bool add_box(Gathering *g, NodeRef node) {
    if (!node.op || g->d->boxes.count >= g->most || diagram_find(g->d, node))
        return false;
    add_fold(g, &(Fold){.nodes = arena_copy(&g->d->arena, &node, sizeof node), .count = 1}, NULL);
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
        node_first_inputs(node.op, &g->uses, MOST_USES_SEEN);
    size_t kept = 0;
    vec_each (use, &g->uses)
        if (!type_is_token((*use)->value->type))
            g->uses.items[kept++] = *use;
    g->uses.count = kept;
}

static void add_users_of(Gathering *g, const Value *value) {
    size_t seen = 0;
    Use *use = value->uses;
    for (; use && seen < MOST_USES_SEEN; use = use->next, seen++) {
        Op *user = op_ancestor_in(use->user, g->block);
        if (user && !type_is_token(value->type))
            vec_push(&g->neighbours, box_node(user));
    }
    g->has_missed_nodes |= use != NULL;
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

/* Adds to `neighbours`. */
static void list_senders(Gathering *g, NodeRef node) {
    list_inputs(g, node);
    for (size_t i = 0; i < MIN(g->uses.count, MOST_INPUTS); i++)
        vec_push(&g->neighbours, sender_of(g, g->uses.items[i]->value));
}

static void add_listed(Gathering *g) {
    size_t added = 0;
    vec_each (node, &g->neighbours)
        if (added < MOST_NEW_NEIGHBOURS && !is_omitted(g->d, *node) &&
            !(g->omits_invariants && enter_is_invariant(node->op)))
            added += add_box(g, *node);
    g->neighbours.count = 0;
}

static void add_neighbours(Gathering *g, NodeRef node) {
    list_senders(g, node);
    add_listed(g);
    list_users(g, node);
    add_listed(g);
}

static Net *net_of(Diagram *d, Figure *from, Value *value) {
    vec_each (net, &d->nets)
        if ((*net)->value == value)
            return *net;
    return diagram_add_net(d, from, value,
                           executor_op(value_op(value)) == EXEC_SOURCE ? STROKE_BACK
                           : type_is_control(value->type)              ? STROKE_CONTROL
                                                                       : STROKE_DATA);
}

/* One line stands for all the edges of a kind from a fold to a box, and for all the uses of a value
 * in a fold. The box's links begin at `first`. Returns false if the edge needs a line of its own.
 */
static bool join_bundle(const Diagram *d, size_t first, const Figure *from, const Value *value) {
    for (size_t i = first; i < d->links.count; i++) {
        const Link *link = &d->links.items[i];
        if (link->net->from == from &&
            (from->is_folded
                 ? type_is_control(link->net->value->type) == type_is_control(value->type)
                 : link->to->is_folded && link->net->value == value)) {
            link->net->has_more |= link->net->value != value;
            return true;
        }
    }
    return false;
}

static void link_inputs(Gathering *g, Figure *box, NodeRef node, size_t first_link) {
    list_inputs(g, node);
    box->has_hidden_inputs |= g->uses.count > MOST_INPUTS;
    for (size_t i = 0; i < MIN(g->uses.count, MOST_INPUTS); i++) {
        Value *value = g->uses.items[i]->value;
        NodeRef source = sender_of(g, value);
        Figure *from = diagram_find(g->d, source);
        bool is_inner = from == box && box->is_folded;
        if (from && !is_inner && !join_bundle(g->d, first_link, from, value))
            vec_push(&g->d->links, (Link){net_of(g->d, from, value), box, node});
        box->has_hidden_inputs |= source.op && !from && !is_omitted(g->d, source);
    }
}

static void link_box(Gathering *g, Figure *box) {
    size_t first_link = g->d->links.count;
    for (size_t i = 0; i < box->fold.count; i++) {
        link_inputs(g, box, box->fold.nodes[i], first_link);
        list_users(g, box->fold.nodes[i]);
        vec_each (user, &g->neighbours)
            if (!box->has_hidden_users && !is_omitted(g->d, *user))
                box->has_hidden_users = !diagram_find(g->d, *user);
        g->neighbours.count = 0;
    }
}

static const Block *block_of(NodeRef subject) {
    if (!node_is_argument(subject))
        return subject.op->block;
    const Op *graph = is_function(subject.op) ? function_graph(subject.op) : NULL;
    return graph && op_body(graph) ? op_body(graph) : value_block(subject.value);
}

static bool has_at_most(const Block *block, size_t most) {
    size_t count = 0;
    each_op (op, block)
        if (++count > most)
            return false;
    return true;
}

bool block_is_small(const Block *block) {
    return has_at_most(block, MOST_NEARBY);
}

static int64_t position_of(NodeRef node) {
    return node_is_argument(node) ? (int64_t)node.value->index - UINT32_MAX : node.op->id;
}

static int compare_positions(const void *a, const void *b) {
    int64_t first = position_of((*(Figure *const *)a)->node),
            second = position_of((*(Figure *const *)b)->node);
    return (first > second) - (first < second);
}

/* One box alone says nothing. It gets its constants, and else the nodes that follow in the text. */
static void add_company(Gathering *g, NodeRef subject) {
    g->d->omits_constants = false;
    add_neighbours(g, subject);
    g->d->omits_constants = g->d->boxes.count == 1;
    Op *op = node_is_argument(subject) || !subject.op->next ? g->block->first : subject.op->next;
    for (int seen = 0; op && g->d->boxes.count == 1 && seen < MOST_SEARCHED; op = op->next, seen++)
        if (!is_omitted(g->d, box_node(op)))
            add_box(g, box_node(op));
}

static bool has_only_arguments_beside(const Diagram *d) {
    for (size_t i = 1; i < d->boxes.count; i++)
        if (!node_is_argument(d->boxes.items[i]->node))
            return false;
    return true;
}

static void gather_nearby(Gathering *g, NodeRef subject) {
    Diagram *d = g->d;
    bool takes_all = !d->omits_constants;
    g->most = takes_all ? MOST_IN_FOLD : MOST_NEARBY;
    add_box(g, subject);
    for (Op *op = g->block->first; takes_all && op; op = op->next)
        add_box(g, box_node(op));
    for (size_t i = 0; i < d->boxes.count; i++) {
        add_neighbours(g, d->boxes.items[i]->node);
        if (!i && !takes_all && has_only_arguments_beside(d))
            add_company(g, subject);
    }
    /* Below its Enter, a Merge has room for its back edge inside the outline. */
    g->most += MOST_NEARBY;
    for (size_t i = d->boxes.count; i--;) {
        if (is_loop_merge(d->boxes.items[i]->node.op)) {
            list_senders(g, d->boxes.items[i]->node);
            add_listed(g);
        }
    }
}

/* Adds to `neighbours` what ties a construct together: its LoopCond, or all its Switches. */
static void list_anchors(Gathering *g, const Context *construct) {
    vec_push(&g->neighbours,
             box_node(construct->loop_cond ? construct->loop_cond : construct->opener));
    if (construct->kind == CONTEXT_COND) {
        add_users_of(g, op_operand(construct->opener, 1));
        add_users_of(g, construct->predicate);
    }
}

/* Searches from the anchors as well as from the subject, so that the variables of a loop are found
 * however long its body is. */
static void find_members(Gathering *g, NodeRef subject, const Context *construct,
                         NodeRefs *members) {
    Table seen = {0};
    NodeRefs queue = {0};
    set_add(&seen, subject.op);
    vec_push(&queue, subject);
    list_anchors(g, construct);
    g->has_missed_nodes = false;
    for (size_t i = 0; i < queue.count && queue.count < MOST_SEARCHED; i++) {
        list_senders(g, queue.items[i]);
        list_users(g, queue.items[i]);
        vec_each (node, &g->neighbours)
            if (node->op && set_add(&seen, node->op) &&
                construct_within(construct_around(g->flow, *node), construct))
                vec_push(&queue, *node);
        g->neighbours.count = 0;
    }
    g->has_missed_nodes |= queue.count >= MOST_SEARCHED;
    vec_each (node, &queue)
        if (node->op == subject.op || !is_omitted(g->d, *node))
            vec_push(members, *node);
    vec_free(&queue);
    table_free(&seen);
}

static Fold fold_around(const FoldList *folds, NodeRef subject) {
    vec_each (fold, folds)
        if (fold_has(fold, subject.op))
            return *fold;
    return (Fold){0};
}

/* Opens folds around the subject, and returns the construct that the last of them is part of. */
static const Context *open_folds(Gathering *g, FoldList *folds, NodeRef subject,
                                 const Context *construct, int depth) {
    NodeRefs members = {0};
    find_members(g, subject, construct, &members);
    Fold open = {.context = construct, .nodes = members.items, .count = members.count};
    for (int level = 0; level <= depth; level++) {
        styled(&g->d->trail, STYLE_FAINT, level ? STR(" › ") : STR(""));
        write_fold_name(&g->d->trail, &open);
        bool is_construct = open.context && open.context->kind != CONTEXT_BRANCH;
        construct = is_construct ? open.context : construct;
        fold_nodes(folds, &g->d->arena, g->flow, &open, construct,
                   open.count <= MOST_UNFOLDED ? DIVIDE_NONE
                   : is_construct              ? DIVIDE_BY_ROLE
                                               : DIVIDE_BY_SCOPE);
        open = fold_around(folds, subject);
    }
    g->d->has_partial_folds = g->has_missed_nodes;
    vec_free(&members);
    return construct;
}

static void add_folds(Gathering *g, const FoldList *folds, NodeRef subject, const Context *base) {
    vec_each (fold, folds)
        if (g->d->boxes.count < MOST_BOXES || fold->count > 1 || fold_has(fold, subject.op))
            add_fold(g, fold, base);
}

static bool has_folded_box(const Diagram *d) {
    vec_each (box, &d->boxes)
        if ((*box)->is_folded)
            return true;
    return false;
}

/* It shows where values come from and go to. */
static void add_rim(Gathering *g) {
    size_t count = g->d->boxes.count;
    g->most = count + MOST_NEARBY;
    for (size_t i = 0; i < count; i++) {
        const Fold *fold = &g->d->boxes.items[i]->fold;
        for (size_t j = 0; j < fold->count; j++)
            add_neighbours(g, fold->nodes[j]);
    }
}

static void gather_construct(Gathering *g, NodeRef subject, const Context *construct, int depth) {
    FoldList folds = {0};
    const Context *base = open_folds(g, &folds, subject, construct, depth);
    if (!depth || folds.count <= MOST_IN_FOLD) {
        g->d->construct = construct;
        g->omits_invariants = depth > 0;
        add_folds(g, &folds, subject, base);
        /* A summary has no room for it. */
        if (depth || !has_folded_box(g->d))
            add_rim(g);
    }
    vec_free(&folds);
}

void diagram_gather(Diagram *d, const Flow *flow, NodeRef subject, const Context *construct,
                    int depth) {
    Gathering g = {d, flow, block_of(subject)};
    d->omits_constants = !has_at_most(g.block, d->is_for_learning ? MOST_IN_FOLD : MOST_NEARBY);
    if (construct)
        gather_construct(&g, subject, construct, depth);
    if (!d->construct)
        gather_nearby(&g, subject);
    /* The same nodes give the same picture, whichever of them the cursor was on. */
    vec_sort(&d->boxes, compare_positions);
    vec_each (box, &d->boxes)
        link_box(&g, *box);
    diagram_name_boxes(d);
    vec_free(&g.uses);
    vec_free(&g.neighbours);
}
