#include "rewrite/passes/adapt/cuts.h"

#include "dialects/analysis/dependence.h"
#include "dialects/analysis/lookup.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/ops/context.h"
#include "rewrite/graph/surgery.h"

enum {
    AFTER_A_LAYER = 1 << 0,
    BEFORE_A_LAYER = 1 << 1,
    FROM_AN_INPUT = 1 << 2,
    NEEDED = 1 << 3,
    CUT_FROM_FRONT = 1 << 4,
    CUT_FROM_BACK = 1 << 5,
};

typedef struct Cutter {
    Op *graph;
    const Flow *flow;
    const Inference *inference;
    Masks masks;
    Table refused, entered; /* ops; and the functions that have been looked into */
} Cutter;

typedef struct Holding {
    size_t refusals;
    bool has_layer;
} Holding;

static bool is_layer(const Cutter *c, const Op *op) {
    enum { MOST_OPERANDS = 16 };
    Shape shapes[MOST_OPERANDS];
    if (op->operand_count > MOST_OPERANDS || !op_row(op))
        return false;
    each_operand (use, op)
        shapes[use_index(use)] = inferred_shape(c->inference, use->value);
    return op_multiply_adds(op, shapes) != 0;
}

/* A function counts at the first node that calls it. */
static Holding held_by(Cutter *c, Op *node) {
    Holding holding = {0};
    OpList pending = {0};
    vec_push(&pending, node);
    while (pending.count) {
        Op *root = vec_pop(&pending);
        for (Op *op = root; op; op = op_walk(op, root)) {
            holding.refusals += set_slot(&c->refused, op)->item != NULL;
            holding.has_layer = holding.has_layer || is_layer(c, op);
            for (uint32_t i = 0; i < callee_count(op); i++)
                if (callee_of(op, i) && set_add(&c->entered, callee_of(op, i)))
                    vec_push(&pending, callee_of(op, i));
        }
    }
    vec_free(&pending);
    return holding;
}

static bool has(const Cutter *c, const Op *node, Mask mask) {
    return mask_of(&c->masks, node) & mask;
}

static bool reads_an_input(const Op *node) {
    for (const Op *op = node; op; op = op_walk(op, node))
        each_operand (use, op)
            if (use->value->definer == FROM_BLOCK)
                return true;
    return is_placeholder(node);
}

/* A cut cannot go through a loop or a cond, so one that it touches goes whole. */
static void widen_to_constructs(Cutter *c, Mask side) {
    Table constructs = {0};
    for (int sweep = 0; sweep < 2; sweep++) {
        each_op (node, op_body(c->graph)) {
            const FlowNode *place = flow_node(c->flow, node);
            const Context *outermost = place->construct ? place->construct : place->context;
            while (outermost && outermost->parent && outermost->parent->kind != CONTEXT_GRAPH)
                outermost = outermost->parent;
            if (!outermost || outermost->kind == CONTEXT_GRAPH)
                continue;
            if (!sweep && has(c, node, side))
                set_add(&constructs, outermost);
            else if (sweep && set_slot(&constructs, outermost)->item)
                (side == CUT_FROM_FRONT ? spread_to_inputs : spread_to_users)(&c->masks, node,
                                                                              side);
        }
    }
    table_free(&constructs);
}

static bool varies(const Cutter *c, const Value *value) {
    return value->type->kind == TYPE_TENSOR &&
           (value->definer == FROM_BLOCK || has(c, value_op(value), FROM_AN_INPUT));
}

/* Appends the varying values that the node reads from the other side of the cut. */
static void list_crossing(const Cutter *c, const Op *node, Mask side, Table *known,
                          ValueList *values) {
    for (const Op *op = node; op; op = op_walk(op, node)) {
        each_operand (use, op) {
            const Op *from = value_op(use->value);
            bool is_inner = from && !is_node(from);
            bool crosses = side == CUT_FROM_FRONT ? has(c, from, side) : !has(c, from, side);
            if (!is_inner && crosses && varies(c, use->value) && set_add(known, use->value))
                vec_push(values, use->value);
        }
    }
}

static void list_cut(Cutter *c, Mask side, ValueList *values) {
    Table known = {0};
    widen_to_constructs(c, side);
    each_op (node, op_body(c->graph)) {
        bool is_reader =
            side == CUT_FROM_FRONT ? !has(c, node, side) : has(c, node, side) || !node->next;
        if (is_reader && has(c, node, NEEDED))
            list_crossing(c, node, side, &known, values);
    }
    table_free(&known);
}

typedef struct Culprit {
    Op *node;
    size_t refusals;
} Culprit;

static void sort_refusals(Cutter *c, Cuts *cuts) {
    Vec(Culprit) culprits = {0};
    spread_to_inputs(&c->masks, op_body(c->graph)->last, NEEDED);
    each_op (node, op_body(c->graph)) {
        Holding holding = has(c, node, NEEDED) ? held_by(c, node) : (Holding){0};
        if (reads_an_input(node))
            spread_to_users(&c->masks, node, FROM_AN_INPUT);
        if (holding.has_layer) {
            spread_to_users(&c->masks, node, AFTER_A_LAYER);
            spread_to_inputs(&c->masks, node, BEFORE_A_LAYER);
        }
        if (holding.refusals)
            vec_push(&culprits, (Culprit){node, holding.refusals});
    }
    vec_each (culprit, &culprits) {
        Mask place = mask_of(&c->masks, culprit->node) & (AFTER_A_LAYER | BEFORE_A_LAYER);
        if (place == BEFORE_A_LAYER) {
            spread_to_inputs(&c->masks, culprit->node, CUT_FROM_FRONT);
            cuts->before += culprit->refusals;
        } else if (place == AFTER_A_LAYER) {
            spread_to_users(&c->masks, culprit->node, CUT_FROM_BACK);
            cuts->after += culprit->refusals;
        }
    }
    vec_free(&culprits);
}

Cuts cuts_around(const OpList *refused, Module *module, const Flow *flow,
                 const Inference *inference) {
    const Op *main = main_function(module);
    Cutter c = {main ? function_graph(main) : NULL, flow, inference};
    Cuts cuts = {0};
    vec_each (op, refused)
        set_add(&c.refused, *op);
    if (c.graph && sound_body(c.graph, EXEC_GRAPH))
        sort_refusals(&c, &cuts);
    if (cuts.before)
        list_cut(&c, CUT_FROM_FRONT, &cuts.inputs);
    if (cuts.after)
        list_cut(&c, CUT_FROM_BACK, &cuts.outputs);
    vec_free(&c.masks);
    table_free(&c.refused);
    table_free(&c.entered);
    return cuts;
}

void cuts_free(Cuts *cuts) {
    vec_free(&cuts->inputs);
    vec_free(&cuts->outputs);
}
