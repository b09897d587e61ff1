#include "dialects/analysis/trace.h"

#include "dialects/analysis/bodies.h"
#include "dialects/builtin/func.h"

/* Stacks. */

typedef struct Place {
    const void *node;
    const CallStack *stack;
} Place;

static bool same_place(const void *item, const void *key) {
    return memcmp(item, key, sizeof(Place)) == 0;
}

static uint32_t hash_pair(const void *first, const void *second) {
    return hash_mix(hash_mix(0, (uintptr_t)first), (uintptr_t)second);
}

const void *arc_identity(Tracer *tracer, Arc arc) {
    bool is_result = arc.node.value && bodies_kind(arc.node.op);
    Place place = {is_result ? arc.node.value : node_identity(arc.node), arc.stack};
    if (!arc.stack)
        return place.node;
    Slot *slot = table_find(&tracer->places, hash_pair(place.node, arc.stack), same_place, &place);
    if (!slot->item) {
        Place *kept = arena_new(&tracer->arena, Place);
        *kept = place;
        table_put(&tracer->places, slot, kept);
    }
    return slot->item;
}

NodeRef node_as_whole(NodeRef node) {
    return !node_is_argument(node) && bodies_kind(node.op) ? (NodeRef){node.op, NULL} : node;
}

void tracer_free(Tracer *tracer) {
    table_free(&tracer->stacks);
    table_free(&tracer->entered);
    table_free(&tracer->places);
    arena_free(&tracer->arena);
    *tracer = (Tracer){0};
}

static bool same_stack(const void *item, const void *key) {
    const CallStack *a = item, *b = key;
    return a->call == b->call && a->outer == b->outer;
}

/* The first walk of a function is free, and the others share a budget that keeps a trace linear. */
static bool may_enter(Tracer *tracer, CallStack stack) {
    enum { WALKS = 4, SPARE_OPS = 100000 };
    size_t budget = WALKS * (size_t)op_module(stack.call)->op_count + SPARE_OPS;
    for (uint32_t i = 0; i < bodies_count(stack.call); i++) {
        const Op *function = callee_of(op_inner(stack.call), i);
        if (!function)
            return false;
        if (set_add(&tracer->entered, function))
            continue;
        if (tracer->repeated > budget)
            return false;
        for (const CallStack *outer = stack.outer; outer; outer = outer->outer, tracer->repeated++)
            if (outer->call == stack.call)
                return false;
        each_nested (op, function)
            tracer->repeated++;
    }
    return true;
}

/* An op that runs bodies, with the stacks around it and within them. */
typedef struct Crossing {
    Op *op;
    CallKind kind;
    const CallStack *outside, *inside;
} Crossing;

/* Returns false if the op has no bodies, or they are not to be entered. */
static bool cross(Tracer *tracer, Op *op, const CallStack *outside, Crossing *crossing) {
    *crossing = (Crossing){op, bodies_kind(op), outside, outside};
    if (!op || !crossing->kind || op_inner(op)->region_count)
        return crossing->kind != NOT_A_CALL;
    CallStack stack = {op, outside};
    Slot *slot = table_find(&tracer->stacks, hash_pair(op, outside), same_stack, &stack);
    if (!slot->item) {
        CallStack *kept = arena_new(&tracer->arena, CallStack);
        *kept = stack;
        table_put(&tracer->stacks, slot, kept);
        slot->tag = may_enter(tracer, stack);
    }
    crossing->inside = slot->item;
    return slot->tag;
}

typedef Vec(Crossing) Crossings;

/* The ways out of a function, or of an op's regions. */
static void list_exits(Tracer *tracer, Op *owner, const CallStack *stack, Crossings *exits) {
    OpList callers = {0};
    if (!is_function(owner)) {
        if (bodies_kind(owner))
            vec_push(exits, (Crossing){op_outer(owner), bodies_kind(owner), stack, stack});
        return;
    }
    if (stack) {
        vec_push(exits, (Crossing){stack->call, bodies_kind(stack->call), stack->outer, stack});
        return;
    }
    call_index_update(tracer->calls, op_module(owner), tracer->pace);
    if (pace_is_stopped(tracer->pace))
        return;
    if (tracer->takes_any_caller)
        list_callers(tracer->calls, owner, &callers);
    else
        list_usual_callers(tracer->calls, owner, &callers, tracer->pace);
    vec_each (caller, &callers) {
        Crossing exit = {*caller, bodies_kind(*caller)};
        if (exit.kind == CALL_WHILE && !cross(tracer, *caller, NULL, &exit))
            exit.inside = NULL;
        if (exit.kind)
            vec_push(exits, exit);
    }
    vec_free(&callers);
}

/* Arcs. */

static ArcKind kind_of(const Use *use) {
    return type_is_control(use->type)                         ? ARC_CONTROL
           : executor_op(value_op(use->value)) == EXEC_SOURCE ? ARC_BACK
                                                              : ARC_DATA;
}

static Op *whole_node(Op *op) {
    Op *source = executor_op(op) == EXEC_SINK ? next_iteration_partner(op) : NULL;
    return source ? source : op_outer(op);
}

/* An op whose regions compute its results depends on the terminators of those. */
static bool yields_from_regions(const Op *op) {
    return op && op->result_count && !is_function(op) && !op_wrapped(op);
}

/* Of an island of several ops, it is the op that computes the value. */
static NodeRef source_of(Value *value) {
    Op *op = value_op(value);
    if (op && op_is_live(op) && op_wrapped(op))
        return (NodeRef){op, value};
    return node_of_value(value_inside_island(value));
}

typedef struct Walk {
    Tracer *tracer;
    Arc from;
    Portion portion;
    Arcs *arcs;
    bool has_more;
} Walk;

static void add_arc(Walk *walk, Arc arc) {
    if (!arc.node.op)
        return;
    if (walk->portion.skip)
        walk->portion.skip--;
    else if (walk->arcs->count < walk->portion.most)
        vec_push(walk->arcs, arc);
    else
        walk->has_more = true;
}

static void add_near(Walk *walk, NodeRef node, ArcKind kind) {
    add_arc(walk, (Arc){node, kind, .stack = walk->from.stack});
}

/* Takes NULL too. */
static void add_across(Walk *walk, Value *value, ArcKind kind, const CallStack *stack) {
    if (value)
        add_arc(walk, (Arc){source_of(value), kind, true, stack});
}

static uint32_t first_argument(const Crossing *crossing) {
    return crossing->kind == CALL_IF || crossing->kind == CALL_CASE;
}

static Value *passed_value(const Crossing *crossing, uint32_t index) {
    const Op *call = op_inner(crossing->op);
    index += first_argument(crossing);
    return index < call->operand_count ? op_operand(call, index) : NULL;
}

/* Going round a loop leads to the rows that a trace has shown already, if it can. */
static const CallStack *stack_in(const Walk *walk, const Crossing *loop, const Block *body,
                                 size_t exit_count) {
    bool stays =
        body && exit_count == 1 && op_function(body->last) == op_function(walk->from.node.op);
    return stays ? walk->from.stack : loop->inside;
}

/* Upstream. */

static void add_operands(Walk *walk, const Op *op, uint32_t first) {
    NumberedOperands operands = numbered_operands_of(op);
    for (uint32_t i = first; i < operands.count && !walk->has_more && pace_step(walk->tracer->pace);
         i++) {
        const Use *use = numbered_operand(operands, i);
        add_near(walk, source_of(use->value), kind_of(use));
    }
}

static void add_argument_sources(Walk *walk, NodeRef argument) {
    Crossings exits = {0};
    uint32_t index = argument.value->index;
    if (body_argument(op_body(argument.op), index) == argument.value || !is_function(argument.op))
        list_exits(walk->tracer, argument.op, walk->from.stack, &exits);
    vec_each (exit, &exits) {
        add_across(walk, passed_value(exit, index), ARC_DATA, exit->outside);
        const Block *body = exit->kind == CALL_WHILE ? body_of(exit->op, WHILE_BODY) : NULL;
        add_across(walk, body_result(body, index), ARC_BACK,
                   stack_in(walk, exit, body, exits.count));
    }
    if (!exits.count && !is_function(argument.op))
        add_operands(walk, argument.op, 0);
    vec_free(&exits);
}

/* A loop that does not go round gives what it was passed. */
static void add_result_sources(Walk *walk, const Crossing *call, uint32_t index) {
    const Op *inner = op_inner(call->op);
    bool is_loop = call->kind == CALL_WHILE;
    for (uint32_t i = is_loop; i < bodies_count(inner); i++)
        add_across(walk, body_result(body_of(inner, i), index), ARC_DATA, call->inside);
    if (is_loop && passed_value(call, index))
        add_near(walk, source_of(passed_value(call, index)), ARC_DATA);
    if (is_loop)
        add_across(walk, body_result(body_of(inner, WHILE_COND), 0), ARC_DATA, call->inside);
    if (first_argument(call) && inner->operand_count)
        add_near(walk, source_of(op_operand(inner, 0)), ARC_DATA);
    if (inner != call->op)
        add_operands(walk, call->op, inner->operand_count);
}

/* All that its bodies give or wait for, and all its operands. */
static void add_call_sources(Walk *walk, const Crossing *call) {
    for (uint32_t i = 0; i < bodies_count(call->op); i++) {
        const Block *body = body_of(call->op, i);
        if (body && executor_op(body->first) == EXEC_GRAPH && body->first->next == body->last)
            body = op_body(body->first);
        if (body && body->last)
            each_operand (use, body->last)
                add_across(walk, use->value, kind_of(use), call->inside);
    }
    add_operands(walk, call->op, 0);
}

static void add_op_sources(Walk *walk, const Op *op) {
    add_operands(walk, op, 0);
    if (yields_from_regions(op_inner(op)))
        each_region (region, op_inner(op))
            each_block (block, region)
                if (block->last && block->last->operand_count)
                    add_near(walk, node_of_op(block->last), ARC_DATA);
}

bool arcs_upstream(Tracer *tracer, Arc from, Portion portion, Arcs *arcs) {
    Walk walk = {tracer, from, portion, arcs};
    NodeRef node = from.node;
    Crossing call;
    arcs->count = 0;
    if (node_is_argument(node))
        add_argument_sources(&walk, node);
    else if (!cross(tracer, node.op, from.stack, &call))
        add_op_sources(&walk, node.op);
    else if (node.value && !type_is_control(node.value->type))
        add_result_sources(&walk, &call, node.value->index);
    else
        add_call_sources(&walk, &call);
    return walk.has_more;
}

/* Downstream. */

static void add_call_result(Walk *walk, const Crossing *call, uint32_t index, bool crosses) {
    if (index < op_inner(call->op)->result_count)
        add_arc(walk,
                (Arc){{call->op, &call->op->results[index]}, ARC_DATA, crosses, call->outside});
}

static void add_parameters(Walk *walk, const Crossing *call, uint32_t index) {
    for (uint32_t i = 0; i < bodies_count(call->op); i++)
        add_across(walk, body_argument(body_of(call->op, i), index), ARC_DATA, call->inside);
    if (call->kind == CALL_WHILE)
        add_call_result(walk, call, index, false);
}

static void add_exit(Walk *walk, const Crossing *exit, const Use *use, size_t exit_count) {
    bool is_loop = exit->kind == CALL_WHILE;
    if (type_is_control(use->type) ||
        (is_loop && use->user->block != body_of(exit->op, WHILE_BODY))) {
        add_arc(walk, (Arc){{exit->op, NULL}, kind_of(use), true, exit->outside});
        return;
    }
    add_call_result(walk, exit, use_index(use), true);
    for (uint32_t i = 0; is_loop && i < bodies_count(exit->op); i++) {
        const Block *body = body_of(exit->op, i);
        add_across(walk, body_argument(body, use_index(use)), ARC_BACK,
                   stack_in(walk, exit, body, exit_count));
    }
}

/* Returns false unless the use gives a value back to some call. */
static bool add_returns(Walk *walk, const Use *use) {
    Op *owner = op_parent(use->user);
    const Op *graph = executor_op(owner) == EXEC_GRAPH ? owner : NULL;
    const Value *fetched =
        graph && use_index(use) < graph->result_count ? &graph->results[use_index(use)] : NULL;
    Crossings exits = {0};
    if (executor_op(owner) != EXEC_ISLAND)
        list_exits(walk->tracer, graph ? op_parent(graph) : owner, walk->from.stack, &exits);
    bool is_returned = exits.count > 0;
    if (fetched)
        each_use (later, fetched)
            is_returned &= later->user == graph->block->last;
    for (size_t i = 0; is_returned && i < exits.count; i++) {
        if (!fetched)
            add_exit(walk, &exits.items[i], use, exits.count);
        else
            each_use (later, fetched)
                add_exit(walk, &exits.items[i], later, exits.count);
    }
    vec_free(&exits);
    return is_returned;
}

static void add_user(Walk *walk, const Use *use) {
    Op *user = whole_node(use->user);
    Crossing call;
    if (op_has(user, TRAIT_TERMINATOR) && add_returns(walk, use))
        return;
    if (!cross(walk->tracer, user, walk->from.stack, &call) || use->user != op_inner(user) ||
        use_index(use) < first_argument(&call))
        add_near(walk, node_as_whole(node_of_op(user)), kind_of(use));
    else
        add_parameters(walk, &call, use_index(use) - first_argument(&call));
}

static void add_users(Walk *walk, const Value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        for (const Use *use = values[i].uses; use && !walk->has_more; use = use->next)
            if (!type_is_token(use->type))
                add_user(walk, use);
}

static int by_position(const void *a, const void *b) {
    uint32_t first = ((const Arc *)a)->node.op->id, second = ((const Arc *)b)->node.op->id;
    return (first > second) - (first < second);
}

bool arcs_downstream(Tracer *tracer, Arc from, Portion portion, Arcs *arcs) {
    Walk walk = {tracer, from, portion, arcs};
    NodeRef node = from.node;
    Op *op = whole_node(node.op);
    arcs->count = 0;
    if (node_is_argument(node)) {
        add_users(&walk, node.value, 1);
    } else if (node.value && bodies_kind(op) && !type_is_control(node.value->type)) {
        add_users(&walk, node.value, 1);
        add_users(&walk, control_result(op), control_result(op) != NULL);
    } else {
        add_users(&walk, op->results, op->result_count);
        if (op->block && op == op->block->last && !op->result_count &&
            yields_from_regions(op_parent(op)))
            add_near(&walk, node_as_whole(node_of_op(op_outer(op_parent(op)))), ARC_DATA);
    }
    vec_sort(arcs, by_position);
    return walk.has_more;
}
