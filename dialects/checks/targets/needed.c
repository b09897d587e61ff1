/* One walk from the outputs builds a graph of dependences. Its vertices are ops, and the values
 * that stand for others: arguments, and the results of calls and graphs. That something varies then
 * spreads forward along its data edges, and that it is used spreads back. */
#include "dialects/checks/targets/needed.h"

#include "dialects/analysis/dependence.h"
#include "dialects/analysis/effects.h"
#include "dialects/analysis/evaluate.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/ops/row.h"
#include "ir/symbols.h"

typedef struct Edge {
    struct Vertex *to;
    struct Edge *next;
} Edge;

typedef struct Vertex {
    const Value *value; /* or NULL for an op */
    const Op *op;
    Edge *sources, *readers;
    bool varies, is_used;
} Vertex;

typedef Vec(Vertex *) Vertices;

struct Needed {
    Vertex **of_op;
    uint32_t op_count;
    Table of_value;
    Arena arena;
};

typedef struct Builder {
    Needed *needed;
    const Judge *judge;
    TreatmentRule *rule;
    Vertices pending, varying, used;
} Builder;

static bool results_are_known(const Judge *judge, const Op *op) {
    each_result (value, op) {
        const Tensor *tensor = inferred_tensor(judge->inference, value);
        if (!tensor || !tensor_is_dense(tensor))
            return false;
    }
    return op->result_count;
}

Treatment usual_treatment(const Judge *judge, const Op *op) {
    if (op_has(op, TRAIT_CONSTANT))
        return FOLDED_ALWAYS;
    if (acts(op))
        return KEPT_IF_REACHED;
    if (call_kind(op) || op->region_count || op_is_stateful(op) ||
        row_has(op_row(op), TFOP_INPUT | TFOP_HAS_STATE))
        return KEPT_IF_USED;
    return results_are_known(judge, op) ? FOLDED_ALWAYS : FOLDED_WITH_OPERANDS;
}

/* Vertices. */

static Vertex *new_vertex(Builder *b, Vertex vertex) {
    Vertex *made = arena_copy(&b->needed->arena, &vertex, sizeof vertex);
    vec_push(&b->pending, made);
    return made;
}

static Vertex *reach_op(Builder *b, const Op *op) {
    Vertex **place = &b->needed->of_op[op->id];
    if (!*place)
        *place = new_vertex(b, (Vertex){.op = op});
    return *place;
}

static bool has_own_vertex(const Value *value) {
    const Op *op = value_op(value);
    return !op || call_kind(op) || executor_op(op) == EXEC_GRAPH;
}

static Vertex *reach_value(Builder *b, Value *value) {
    value = value_inside_island(value);
    if (!has_own_vertex(value))
        return reach_op(b, value_op(value));
    Slot *slot = pointer_slot(&b->needed->of_value, value);
    if (!slot->item)
        table_put(&b->needed->of_value, slot, new_vertex(b, (Vertex){value}));
    return slot->item;
}

static void link_vertices(Builder *b, Vertex *reader, Vertex *source) {
    Arena *arena = &b->needed->arena;
    reader->sources = arena_copy(arena, &(Edge){source, reader->sources}, sizeof(Edge));
    source->readers = arena_copy(arena, &(Edge){reader, source->readers}, sizeof(Edge));
}

/* Takes NULL for the value, which malformed IR may lack. */
static void read_value(Builder *b, Vertex *reader, Value *value) {
    if (!value)
        return;
    Vertex *source = reach_value(b, value);
    if (!type_is_control(value->type))
        link_vertices(b, reader, source);
}

static void read_operands(Builder *b, Vertex *reader, const Op *op) {
    each_operand (use, op)
        read_value(b, reader, use->value);
}

static void reach_operands(Builder *b, const Op *op) {
    each_operand (use, op)
        reach_value(b, use->value);
}

/* Functions and calls. */

static const Op *terminator_of(const Op *op) {
    return op && op_body(op) ? op_body(op)->last : NULL;
}

static Value *returned_value(const Op *op, uint32_t index) {
    return terminator_of(op) ? op_operand(terminator_of(op), index) : NULL;
}

static Use *returning_use(const Op *op, uint32_t index) {
    return returned_value(op, index) ? &terminator_of(op)->operands[index] : NULL;
}

Use *function_result_use(const Op *function, uint32_t index) {
    Use *use = returning_use(function, index);
    return use && executor_op(value_op(use->value)) == EXEC_GRAPH
               ? returning_use(value_op(use->value), use->value->index)
               : use;
}

Value *function_result_source(const Op *function, uint32_t index) {
    const Use *use = function_result_use(function, index);
    return use ? value_source(use->value) : NULL;
}

bool body_keeps_argument(const Op *body, uint32_t index) {
    const Value *value = function_result_source(body, index);
    return value && value->definer == FROM_BLOCK && value_owner(value) == body &&
           value->index == index;
}

/* NULL if nothing is known of it. A converter may take an input's default for its value. */
static const Tensor *known_selector(const Builder *b, Value *selector) {
    const Op *source = value_op(value_inside_island(value_source(selector)));
    if (source && source->operand_count && is_placeholder_with_default(source) &&
        b->rule(b->judge, source) == FOLDED_WITH_OPERANDS)
        selector = op_operand(source, 0);
    return inferred_tensor(b->judge->inference, selector);
}

static bool may_take_branch(const Builder *b, const Op *op, Value *selector, uint32_t index) {
    const Tensor *known = selector ? known_selector(b, selector) : NULL;
    uint32_t taken = 0;
    return !known || !select_branch(op, known, &taken) || taken == index;
}

static bool may_call(const Builder *b, const Op *call, uint32_t index) {
    return !first_call_argument(call) || may_take_branch(b, call, op_operand(call, 0), index);
}

/* An argument of a loop's function, or a result of the loop. Each variable is followed apart. */
static void read_loop_variable(Builder *b, Vertex *reader, const Op *loop, uint32_t index) {
    read_value(b, reader, op_operand(loop, index));
    if (body_keeps_argument(callee_of(loop, WHILE_BODY), index))
        return;
    read_value(b, reader, returned_value(callee_of(loop, WHILE_BODY), index));
    vec_push(&b->varying, reader);
}

static void pass_arguments(Builder *b, const Op *call, const Op *callee) {
    const BlockHead *head = op_body(callee)->head;
    for (uint32_t i = 0; i < head->arg_count; i++) {
        Vertex *argument = reach_value(b, &head->args[i]);
        if (call_kind(call) == CALL_WHILE)
            read_loop_variable(b, argument, call, i);
        else
            read_value(b, argument, op_operand(call, first_call_argument(call) + i));
    }
}

/* A call itself reads only what decides which functions run. */
static void expand_call(Builder *b, Vertex *vertex) {
    const Op *call = vertex->op;
    bool is_opaque = false;
    for (uint32_t i = 0; i < callee_count(call); i++) {
        const Op *callee = callee_of(call, i);
        is_opaque |= !callee;
        if (callee && may_call(b, call, i)) {
            pass_arguments(b, call, callee);
            reach_op(b, callee);
        }
    }
    reach_operands(b, call);
    if (first_call_argument(call))
        read_value(b, vertex, op_operand(call, 0));
    if (call_kind(call) == CALL_WHILE)
        read_value(b, vertex, returned_value(callee_of(call, 0), 0));
    if (is_opaque)
        read_operands(b, vertex, call);
    if (is_opaque || call_kind(call) == CALL_WHILE)
        vec_push(&b->varying, vertex);
}

/* An op with regions reads what they yield. All in them runs, but for a graph's nodes. */
static void expand_regions(Builder *b, Vertex *vertex) {
    each_region (region, vertex->op)
        each_block (block, region)
            each_op (inner, block)
                if (op_has(inner, TRAIT_TERMINATOR))
                    read_operands(b, vertex, inner);
                else if (executor_op(vertex->op) != EXEC_GRAPH || must_run_in_function(inner))
                    reach_op(b, inner);
}

/* The walk. */

/* Only the innermost counts. What is nested deeper is reached through ops that are not. */
static bool is_in_untaken_branch(const Builder *b, const Op *op) {
    const Op *node = enclosing_node(op);
    const Flow *flow = b->judge->flow;
    const Context *branch =
        node && node->id < flow->op_count ? flow_node(flow, node)->context : NULL;
    return branch && branch->kind == CONTEXT_BRANCH && !context_is_loop_test(branch) &&
           !may_take_branch(b, branch->parent->opener, context_predicate(branch), branch->index);
}

static bool is_dead(const Builder *b, const Op *op) {
    if (executor_op(op) == NOT_EXECUTOR && is_in_untaken_branch(b, op))
        return true;
    return op->result_count && !is_sound_switch(op) && !call_kind(op) &&
           !type_is_control(op->results[0].type) &&
           inferred_dead(b->judge->inference, &op->results[0]);
}

static Treatment treatment_of(const Builder *b, const Op *op) {
    if (executor_op(op) == EXEC_SOURCE || is_function(op))
        return KEPT_IF_USED;
    return executor_op(op) != NOT_EXECUTOR ? FOLDED_WITH_OPERANDS : b->rule(b->judge, op);
}

static void expand_op(Builder *b, Vertex *vertex) {
    const Op *op = vertex->op;
    if (is_dead(b, op))
        return;
    Treatment treatment = treatment_of(b, op);
    if (executor_op(op_parent(op)) == EXEC_ISLAND)
        reach_op(b, op_parent(op));
    if (treatment == KEPT_IF_REACHED)
        vec_push(&b->used, vertex);
    if (call_kind(op)) {
        expand_call(b, vertex);
        return;
    }
    if (treatment >= KEPT_IF_USED)
        vec_push(&b->varying, vertex);
    if (treatment == FOLDED_ALWAYS)
        reach_operands(b, op);
    else
        read_operands(b, vertex, op);
    if (executor_op(op) == EXEC_SOURCE && next_iteration_partner(op))
        link_vertices(b, vertex, reach_op(b, next_iteration_partner(op)));
    expand_regions(b, vertex);
}

static void expand_value(Builder *b, Vertex *vertex) {
    const Value *value = vertex->value;
    const Op *op = value_op(value);
    if (!op) {
        /* The calls of a function tell whether its arguments vary. */
        if (value->definer != FROM_BLOCK || !is_function(value_owner(value)))
            vec_push(&b->varying, vertex);
    } else if (executor_op(op) == EXEC_GRAPH) {
        reach_op(b, op);
        read_value(b, vertex, returned_value(op, value->index));
    } else {
        link_vertices(b, vertex, reach_op(b, op));
        if (call_kind(op) == CALL_WHILE)
            read_loop_variable(b, vertex, op, value->index);
        for (uint32_t i = 0; call_kind(op) != CALL_WHILE && i < callee_count(op); i++)
            if (may_call(b, op, i))
                read_value(b, vertex, returned_value(callee_of(op, i), value->index));
    }
}

static void add_undeclared_outputs(Builder *b, const Op *graph) {
    size_t before = b->used.count;
    each_op (node, op_body(graph))
        for (uint32_t i = 0; op_is_usual_output(node) && i < node->result_count; i++)
            if (!type_is_control(node->results[i].type))
                vec_push(&b->used, reach_value(b, &node->results[i]));
    if (b->used.count == before)
        each_nested (op, graph)
            vec_push(&b->used, reach_op(b, op));
}

static void add_entry(Builder *b, const Op *function) {
    const BlockHead *head = op_body(function)->head;
    for (uint32_t i = 0; i < head->arg_count; i++)
        vec_push(&b->varying, reach_value(b, &head->args[i]));
    vec_push(&b->used, reach_op(b, function));
    const Op *graph = function_graph(function);
    if (graph && terminator_of(graph) && graph_lacks_outputs(graph))
        add_undeclared_outputs(b, graph);
}

void list_entry_functions(const Module *module, OpList *entries) {
    const Op *root = module->root;
    OpList functions = {0};
    bool has_entry = false;
    for (Op *op = op_walk(root, root); op;
         op = is_function(op) ? op_walk_past(op, root) : op_walk(op, root))
        if (is_function(op) && op_body(op)) {
            vec_push(&functions, op);
            has_entry |= is_entry_function(op);
        }
    vec_each (function, &functions)
        if (has_entry ? is_entry_function(*function) : symbol_is_public(*function))
            vec_push(entries, *function);
    vec_free(&functions);
}

static void add_entries(Builder *b) {
    OpList entries = {0};
    list_entry_functions(b->judge->module, &entries);
    vec_each (function, &entries)
        add_entry(b, *function);
    vec_free(&entries);
}

static void spread_varying(Vertices *pending) {
    while (pending->count) {
        Vertex *vertex = vec_pop(pending);
        for (Edge *edge = vertex->varies ? NULL : vertex->readers; edge; edge = edge->next)
            vec_push(pending, edge->to);
        vertex->varies = true;
    }
}

static void spread_use(Vertices *pending) {
    while (pending->count) {
        Vertex *vertex = vec_pop(pending);
        bool goes_on = vertex->varies && !vertex->is_used;
        for (Edge *edge = goes_on ? vertex->sources : NULL; edge; edge = edge->next)
            vec_push(pending, edge->to);
        vertex->is_used = true;
    }
}

Needed *needed_analyse(const Judge *judge, TreatmentRule *rule) {
    Needed *needed = mem_zeroed(1, sizeof *needed);
    needed->op_count = judge->module->op_count;
    needed->of_op = mem_zeroed(needed->op_count, sizeof(Vertex *));
    Builder b = {needed, judge, rule};
    for (add_entries(&b); b.pending.count && pace_step(judge->pace);) {
        Vertex *vertex = vec_pop(&b.pending);
        (vertex->op ? expand_op : expand_value)(&b, vertex);
    }
    spread_varying(&b.varying);
    spread_use(&b.used);
    vec_free(&b.pending);
    vec_free(&b.varying);
    vec_free(&b.used);
    return needed;
}

void needed_free(Needed *needed) {
    free((void *)needed->of_op);
    table_free(&needed->of_value);
    arena_free(&needed->arena);
    free(needed);
}

bool op_is_reached(const Needed *needed, const Op *op) {
    return op->id >= needed->op_count || needed->of_op[op->id];
}

bool op_is_needed(const Needed *needed, const Op *op) {
    if (op->id >= needed->op_count)
        return true;
    const Vertex *vertex = needed->of_op[op->id];
    return vertex && vertex->is_used && (vertex->varies || call_kind(op));
}

bool value_folds(const Needed *needed, const Value *value) {
    Value *inner = value_inside_island((Value *)value);
    const Op *op = value_op(inner);
    const Vertex *vertex = NULL;
    if (has_own_vertex(inner))
        vertex = pointer_slot((Table *)&needed->of_value, inner)->item;
    else if (op->id < needed->op_count)
        vertex = needed->of_op[op->id];
    if (vertex)
        return !vertex->varies;
    if (op_has(value_op(value_inside_island(value_source(inner))), TRAIT_CONSTANT))
        return true;
    Tensor *tensor = evaluate_constant(inner, &(bool){false});
    tensor_release(tensor);
    return tensor;
}
