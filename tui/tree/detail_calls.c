/* What a call, a While, an If or a Case runs, and what a function takes and gives. */
#include "dialects/analysis/trip_count.h"
#include "dialects/tf/calls.h"
#include "tui/session/shape_text.h"
#include "tui/tree/detail_parts.h"

static void describe_trips(Detail *detail, TripCount trips) {
    if (trips.bound == TRIPS_UNKNOWN)
        return;
    styledf(detail_section(detail, "loops"), STYLE_PLAIN, "%s%lld time%s",
            trips.bound == TRIPS_AT_MOST ? "at most " : "", (long long)trips.count,
            plural((size_t)trips.count));
    detail_end(detail, (NodeRef){0});
}

void describe_frame_trips(Detail *detail, const Context *frame) {
    if (frame->loop_cond && op_is_live(frame->loop_cond))
        describe_trips(detail, frame_trip_count(&detail->session->inference, frame->loop_cond));
}

typedef struct Carried {
    Buf type;
    uint32_t count;
} Carried;

/* The types of the values that change, each once with its count. */
static void describe_carried(Detail *detail, const Op *loop) {
    Vec(Carried) carried = {0};
    uint32_t count = (uint32_t)MIN(loop->result_count, detail->most_edges), unchanged = 0;
    for (uint32_t i = 0; i < MIN(count, EDGES_IN_FOCUS); i++) {
        if (while_keeps_value(loop, i)) {
            unchanged++;
            continue;
        }
        Buf type = {0};
        styled_inferred_type(&type, &detail->session->inference, &loop->results[i]);
        size_t at = 0;
        while (at < carried.count && !str_eq(buf_str(&carried.items[at].type), buf_str(&type)))
            at++;
        if (at == carried.count)
            vec_push(&carried, (Carried){type});
        else
            buf_free(&type);
        carried.items[at].count++;
    }
    Buf *line = detail_section(detail, "carries");
    vec_each (item, &carried) {
        styled(line, STYLE_FAINT, str_of(item > carried.items ? ", " : ""));
        if (item->count > 1)
            styledf(line, STYLE_PLAIN, "%u × ", item->count);
        buf_add(line, buf_str(&item->type));
        buf_free(&item->type);
    }
    if (unchanged)
        styledf(line, STYLE_FAINT, "%s%u unchanged", carried.count ? "; " : "", unchanged);
    styled(line, STYLE_FAINT, str_of(MIN(count, EDGES_IN_FOCUS) < loop->result_count ? " …" : ""));
    detail_end(detail, (NodeRef){0});
    vec_free(&carried);
}

static void describe_callee(Detail *detail, const Op *op, uint32_t index) {
    static const char *const roles[][2] = {
        [CALL_IF] = {"else", "then"}, [CALL_WHILE] = {"cond", "body"}};
    Buf *line = detail_line(detail), name = {0}, right = {0};
    if (call_kind(op) == CALL_CASE)
        styledf(line, STYLE_KIND, "%u ", index);
    else if (call_kind(op) != CALL_PLAIN)
        styledf(line, STYLE_KIND, "%s ", roles[call_kind(op)][index]);
    styledf(&name, STYLE_PLAIN, "@%.*s", STR_ARG(callee_name(op, index)));
    if (!callee_of(op, index))
        styled(&right, STYLE_FAINT, STR("has no body here"));
    detail_end_fitted(detail, &name, &right, node_of_op(callee_of(op, index)));
}

void describe_call(Detail *detail, const Op *op) {
    if (!call_kind(op))
        return;
    if (call_kind(op) == CALL_WHILE && op->result_count) {
        describe_trips(detail, while_trip_count(&detail->session->inference, op));
        describe_carried(detail, op);
    }
    detail->heading = "calls";
    for (uint32_t i = 0; i < MIN(callee_count(op), detail->most_edges); i++)
        describe_callee(detail, op, i);
    if (callee_count(op) > detail->most_edges)
        detail_say_more(detail);
}

void describe_function(Detail *detail, Op *function) {
    const Block *body = op_body(function);
    if (!body)
        return;
    detail->heading = "takes";
    for (uint32_t i = 0; i < MIN(body->head->arg_count, detail->most_edges); i++)
        describe_value(detail, &body->head->args[i]);
    if (body->head->arg_count > detail->most_edges)
        detail_say_more(detail);
    detail->heading = "gives";
    uint32_t count = op_has(body->last, TRAIT_TERMINATOR) ? body->last->operand_count : 0;
    for (uint32_t i = 0; i < MIN(count, detail->most_edges); i++)
        describe_value(detail, value_inside_graph(op_operand(body->last, i)));
    if (count > detail->most_edges)
        detail_say_more(detail);
}
