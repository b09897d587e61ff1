#include "dialects/analysis/route.h"

#include "dialects/tf/inputs.h"

typedef struct Visit {
    Arc arc;
    uint32_t user; /* the visit that led to it */
    bool is_input;
} Visit;

/* Breadth first, against the edges. */
typedef struct Search {
    Tracer *tracer;
    Vec(Visit) visits;
    bool *seen_ops; /* by id, which on a large graph is much faster than a table */
    Table seen_others;
} Search;

static void visit(Search *search, Arc arc, uint32_t user) {
    const void *identity = arc_identity(search->tracer, arc);
    bool is_op = identity == arc.node.op, *seen = &search->seen_ops[arc.node.op->id];
    if (is_op ? !*seen : set_add(&search->seen_others, identity))
        vec_push(&search->visits, (Visit){arc, user});
    *seen |= is_op;
}

static bool is_input(NodeRef node, const Arcs *sources) {
    return node_is_argument(node) ? !sources->count && value_is_input(node.value)
                                  : value_is_input(node_of_op(node.op).value);
}

/* Returns the visit of `goal`. If that is none of them, all upstream of `to` has been visited. */
static size_t search_upstream(Search *search, Arc to, const void *goal, bool follows_control) {
    Arcs inputs = {0};
    search->seen_ops = mem_zeroed(op_module(to.node.op)->op_count, sizeof(bool));
    vec_reserve(&search->visits, op_module(to.node.op)->op_count);
    visit(search, (Arc){to.node, .stack = to.stack}, UINT32_MAX);
    uint32_t at = 0;
    for (; at < search->visits.count && pace_step(search->tracer->pace); at++) {
        Arc arc = search->visits.items[at].arc;
        if (node_identity(arc.node) == goal)
            break;
        arcs_upstream(search->tracer, arc, ALL_ARCS, &inputs);
        search->visits.items[at].is_input = !goal && is_input(arc.node, &inputs);
        for (size_t i = 0; i < inputs.count && pace_step(search->tracer->pace); i++)
            if (follows_control || inputs.items[i].kind != ARC_CONTROL)
                visit(search, inputs.items[i], at);
    }
    vec_free(&inputs);
    return at;
}

/* Frees the search. */
static bool take_route(Search *search, size_t from, Arcs *route) {
    Pace *pace = search->tracer->pace;
    vec_reserve(route, search->visits.count);
    for (size_t at = from; at < search->visits.count && pace_step(pace);
         at = search->visits.items[at].user)
        vec_push(route, search->visits.items[at].arc);
    vec_free(&search->visits);
    free(search->seen_ops);
    table_free(&search->seen_others);
    if (pace_is_stopped(pace))
        route->count = 0;
    return route->count > 0;
}

static bool find_route(Tracer *tracer, NodeRef from, Arc to, bool follows_control, Arcs *route) {
    Search search = {tracer};
    size_t start = search_upstream(&search, to, node_identity(from), follows_control);
    return take_route(&search, start, route);
}

bool route_between(Tracer *tracer, NodeRef from, Arc to, Arcs *route) {
    if (!node_is_argument(from) && executor_op(from.op) == EXEC_SINK &&
        next_iteration_partner(from.op))
        from = node_of_op(next_iteration_partner(from.op));
    else if (!node_is_argument(from))
        from = node_of_op(op_outer(from.op));
    Arc whole = {node_as_whole(to.node), .stack = to.stack};
    return find_route(tracer, from, to, false, route) ||
           (whole.node.value != to.node.value && find_route(tracer, from, whole, false, route)) ||
           find_route(tracer, from, whole, true, route);
}

bool route_from_input(Tracer *tracer, Arc to, NodeRefs *inputs, Arcs *route) {
    Search search = {tracer};
    Table listed = {0};
    size_t nearest = search_upstream(&search, to, NULL, true);
    for (size_t at = 0; at < search.visits.count && pace_step(tracer->pace); at++) {
        const Visit *found = &search.visits.items[at];
        if (found->is_input && set_add(&listed, node_identity(found->arc.node))) {
            vec_push(inputs, found->arc.node);
            nearest = MIN(nearest, at);
        }
    }
    table_free(&listed);
    take_route(&search, nearest, route);
    bool has_control = false;
    vec_each (arc, route)
        has_control |= arc->kind == ARC_CONTROL;
    if (!has_control || !inputs->count)
        return route->count > 0;
    route->count = 0;
    return route_between(tracer, inputs->items[0], to, route);
}
