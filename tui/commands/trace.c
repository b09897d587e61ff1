/* Commands that follow edges and calls. */
#include "dialects/analysis/route.h"
#include "ir/symbols.h"
#include "tui/commands/handlers.h"
#include "tui/screen/view_trace.h"
#include "tui/session/targets.h"

/* These keep a key quick on the screen. Under -c everything is listed. */
enum { EDGES_AT_ONCE = 100, STEPS_AT_EACH_END = 500 };

static bool find_subject(Session *s, Args args, NodeRef *node) {
    return session_find_node(s, args.count ? args.words[args.count - 1] : STR("."), node);
}

/* A call with several results stands for them all, unless the user names one. */
static Arc trace_subject(Session *s, Args args, NodeRef node) {
    Str word = args.count ? args.words[0] : STR(".");
    uint32_t index = 0;
    bool is_one = node_is_argument(node) || node_output_count(node) == 1 ||
                  (node.value && node.value->index) || take_output_index(&word, &index);
    return exploring_arc_at(&s->exploring, is_one ? node : node_as_whole(node));
}

bool follow_edge_through_call(Session *s, bool to_users) {
    Trace *trace = &s->exploring.trace;
    NodeRef node = s->cursor;
    if (!node.op)
        return false;
    Arc start = exploring_arc_at(&s->exploring, node_as_whole(node));
    if (node_identity(trace->arrival.node) == node_identity(node))
        start.node = trace->arrival.node;
    trace_start(trace, start, to_users, EDGES_AT_ONCE);
    trace_set_open(trace, 0, true);
    bool crosses = false;
    vec_each (row, &trace->rows)
        crosses |= row->arc.crosses;
    if (crosses && trace->rows.count > 2) {
        screen_show(s->screen, to_users ? &downstream_view : &upstream_view);
        s->screen->pager.selected = 1;
    } else if (trace->rows.count == 2) {
        trace->arrival = trace->rows.items[1].arc;
        if (crosses)
            screen_jump(s->screen, trace->arrival.node);
    }
    return crosses;
}

bool cmd_trace(Session *s, Args args) {
    NodeRef node;
    if (!find_subject(s, args, &node))
        return false;
    Trace *trace = &s->exploring.trace;
    trace_start(trace, trace_subject(s, args, node), args.command->direction == FORWARD,
                s->screen ? EDGES_AT_ONCE : SIZE_MAX);
    if (s->screen) {
        trace_unfold_levels(trace, (size_t)MAX(terminal_size().height * 2 / 3, 2));
        screen_jump(s->screen, node);
        screen_show(s->screen, trace->is_downstream ? &downstream_view : &upstream_view);
        return true;
    }
    trace_unfold_all(trace, SIZE_MAX);
    for (size_t i = 0; i < trace->rows.count; i++) {
        write_trace_row(&s->results.draft, session_shapes(s), trace, i, 0);
        listing_end_line(&s->results);
    }
    return true;
}

static const char *path_command(Listing *out, NodeRef from, NodeRef to) {
    Buf command = {0};
    buf_puts(&command, "path ");
    write_node_word(&command, from);
    buf_char(&command, ' ');
    write_node_word(&command, to);
    const char *text = arena_str(&out->arena, buf_str(&command)).ptr;
    buf_free(&command);
    return text;
}

/* A step is marked for the edge that leads to it. */
void write_step(Buf *out, const Inference *inference, Arc arc, bool is_first) {
    styled(out, STYLE_FAINT, str_of(is_first ? "  " : arc.kind ? "" : "→ "));
    write_arc(out, inference, arc);
}

static void list_steps(Session *s, const Arcs *route, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        const Arc *before = i ? &route->items[i - 1] : &(Arc){0};
        Arc arc = {route->items[i].node, before->kind, before->crosses, route->items[i].stack};
        write_step(&s->results.draft, session_shapes(s), arc, !i);
        listing_end_line(&s->results)->node = arc.node;
    }
}

/* Lists the route and frees it. Choosing the line for the middle of a long one shows that part. */
static void list_route(Session *s, Arcs *route) {
    Listing *out = &s->results;
    size_t rest = 0;
    if (s->screen && route->count / 3 > STEPS_AT_EACH_END) {
        rest = route->count - STEPS_AT_EACH_END;
        list_steps(s, route, 0, STEPS_AT_EACH_END);
        listing_add(out, STYLE_FAINT, "▸ %zu more", rest - STEPS_AT_EACH_END)->command =
            path_command(out, route->items[STEPS_AT_EACH_END].node, route->items[rest - 1].node);
    }
    list_steps(s, route, rest, route->count);
    vec_free(route);
}

/* Choosing one of these lines shows the way from that input. */
static void list_other_inputs(Session *s, const NodeRefs *inputs, NodeRef to) {
    Listing *out = &s->results;
    for (size_t i = 1; i < inputs->count; i++) {
        if (i == 1)
            listing_add(out, STYLE_STRONG, "Other inputs that lead there");
        buf_puts(&out->draft, "  ");
        write_arc(&out->draft, session_shapes(s), (Arc){inputs->items[i], ARC_DATA});
        listing_end_line(out)->command = path_command(out, inputs->items[i], to);
    }
}

static bool list_way_from_input(Session *s, Tracer *tracer, Arc end) {
    NodeRefs inputs = {0};
    NodeRef to = end.node;
    Arcs route = {0};
    bool ok =
        route_from_input(tracer, end, &inputs, &route) ||
        route_from_input(tracer, (Arc){node_as_whole(to), .stack = end.stack}, &inputs, &route);
    inputs.count = ok ? inputs.count : 0;
    list_route(s, &route);
    list_other_inputs(s, &inputs, to);
    if (s->screen && inputs.count > 1)
        session_remark(s, "This is from the nearest of %zu inputs. G goes to the others.",
                       inputs.count);
    vec_free(&inputs);
    return ok || fail(&s->error, "no argument or Placeholder leads to this node");
}

/* The model's own callers come first, but a way by any other is a way too. */
static bool find_way(Tracer *tracer, NodeRef from, Arc to, Arcs *route) {
    tracer->takes_any_caller = false;
    if (route_between(tracer, from, to, route))
        return true;
    tracer->takes_any_caller = true;
    return tracer->calls->sites.count + (to.stack != NULL) &&
           route_between(tracer, from, (Arc){to.node}, route);
}

static bool list_way(Session *s, Tracer *tracer, Args args, Arc to) {
    NodeRef from;
    Arcs route = {0};
    if (!session_find_node_near(s, to.node, args.words[0], &from))
        return false;
    if (!find_way(tracer, from, to, &route)) {
        bool is_reversed = find_way(tracer, to.node, (Arc){from}, &route);
        vec_free(&route);
        return fail(&s->error, "no edges lead from %s to %s%s", args.words[0].ptr,
                    args.words[1].ptr, is_reversed ? ", but some lead the other way" : "");
    }
    session_remark(s, "%zu edge%s.", route.count - 1, plural(route.count - 1));
    list_route(s, &route);
    return true;
}

bool cmd_path(Session *s, Args args) {
    NodeRef node;
    if (!find_subject(s, args, &node))
        return false;
    Arc to = exploring_arc_at(&s->exploring, node);
    Pace pace = until_interrupted();
    Tracer tracer = {&s->exploring.calls, &pace};
    bool ok = args.count < 2 ? list_way_from_input(s, &tracer, to) : list_way(s, &tracer, args, to);
    tracer_free(&tracer);
    if (ok || !pace.is_stopped)
        return ok;
    s->error.len = 0;
    return session_fail_interrupted(s);
}

/* Calls. */

/* Goes to the only one, or lists them. Frees the list. */
static bool offer(Session *s, OpList *ops, const char *if_none) {
    size_t count = ops->count;
    bool goes = s->screen && count == 1;
    if (goes)
        screen_jump(s->screen, node_of_op(ops->items[0]));
    for (size_t i = 0; !goes && i < count; i++) {
        Op *op = ops->items[i], *function = op_function(op);
        write_arc(&s->results.draft, session_shapes(s), (Arc){node_of_op(op), ARC_DATA});
        if (function && function != op)
            styledf(&s->results.draft, STYLE_FAINT, "  in @%.*s", STR_ARG(op_symbol(function)));
        listing_end_line(&s->results)->node = node_of_op(op);
    }
    vec_free(ops);
    return count || fail(&s->error, "%s", if_none);
}

bool cmd_callees(Session *s, Args args) {
    NodeRef node;
    OpList functions = {0};
    if (!find_subject(s, args, &node))
        return false;
    symbols_referenced_by(op_inner(node.op), &functions);
    return offer(s, &functions, "this node calls no function of the module");
}

bool cmd_callers(Session *s, Args args) {
    NodeRef node;
    if (!find_subject(s, args, &node))
        return false;
    OpList callers = {0};
    Pace pace = until_interrupted();
    call_index_update(&s->exploring.calls, session_module(s), &pace);
    if (pace.is_stopped)
        return session_fail_interrupted(s);
    list_callers(&s->exploring.calls, op_function(node.op), &callers);
    return offer(s, &callers, "nothing calls this function");
}
