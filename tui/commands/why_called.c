/* The part of `why` that leads out of functions and regions. */
#include "dialects/analysis/bodies.h"
#include "dialects/builtin/func.h"
#include "ir/symbols.h"
#include "tui/commands/handlers.h"
#include "tui/tree/detail.h"

/* An op that runs a body. */
typedef struct Reason {
    Op *op;
    const Block *body;
    size_t other_callers;
} Reason;

/* Takes the caller off the stack, or else takes the model's own. No op if nothing runs it. */
static Reason reason_for(CallIndex *calls, Op *op, const CallStack **stack) {
    while (op && !is_function(op)) {
        const Block *body = op->block;
        op = op_parent(op);
        if (op && op == op_inner(op) && bodies_kind(op))
            return (Reason){op_outer(op), body};
    }
    if (!op)
        return (Reason){0};
    OpList all = {0}, usual = {0};
    list_callers(calls, op, &all);
    list_usual_callers(calls, op, &usual, NULL);
    Op *caller = *stack ? (*stack)->call : usual.count ? usual.items[0] : NULL;
    Reason reason = {caller, op_body(op), all.count - 1};
    *stack = *stack ? (*stack)->outer : NULL;
    vec_free(&all);
    vec_free(&usual);
    return reason;
}

static Buf *start_line(Listing *out, const char *heading) {
    styledf(&out->draft, STYLE_FAINT, "%-8s", heading);
    buf_char(&out->draft, MARKUP_HANG);
    return &out->draft;
}

static void list_caller(Listing *out, Reason reason) {
    const char *heading = op_is_loop(reason.op)        ? "loop"
                          : op_has_branches(reason.op) ? "cond"
                                                       : "call";
    Buf *line = start_line(out, heading);
    styled_op(line, STYLE_STRUCTURE, reason.op);
    styledf(line, STYLE_KIND, "  %s", op_inner(reason.op)->kind->name.ptr);
    if (op_function(reason.op))
        styledf(line, STYLE_FAINT, "  in @%.*s", STR_ARG(op_symbol(op_function(reason.op))));
    if (reason.other_callers)
        styledf(line, STYLE_FAINT, "  (one of %zu callers)", reason.other_callers + 1);
    listing_end_line(out)->node = node_of_op(reason.op);
}

/* The last branch of a Case also takes any index that is out of range. */
static void list_condition(Listing *out, const Op *op, uint32_t index) {
    CallKind kind = bodies_kind(op);
    Value *predicate = kind == CALL_WHILE ? body_result(body_of(op, WHILE_COND), 0)
                       : op_has_branches(op) && op->operand_count ? op_operand(op, 0)
                                                                  : NULL;
    if (!predicate)
        return;
    Buf *line = start_line(out, "runs");
    if (kind == CALL_WHILE && index == WHILE_COND) {
        styled(line, STYLE_PLAIN, STR("before each iteration, and once more to end the loop"));
        listing_end_line(out);
        return;
    }
    styled(line, STYLE_PLAIN, str_of(kind == CALL_WHILE ? "while " : "if "));
    styled_value(line, STYLE_PLAIN, op_module(op), predicate);
    if (kind == CALL_CASE)
        buf_printf(line, " is %u%s", index,
                   index + 1 == bodies_count(op) ? " or out of range" : "");
    else
        buf_puts(line, index ? " is true" : " is false");
    listing_end_line(out)->node = node_of_value(predicate);
}

/* Whether it is in a frame or behind a Switch of its own graph. */
static bool has_context(Session *s, const Op *op) {
    const Op *node = enclosing_node(op);
    const Context *context = node ? flow_node(session_flow(s), node)->context : NULL;
    return context && context->kind != CONTEXT_GRAPH;
}

static void list_subject(Session *s, NodeRef node) {
    if (has_context(s, node.op)) {
        describe_when(&(Detail){&s->results, s, session_flow(s)}, node);
        return;
    }
    if (node_is_argument(node))
        styled_value(&s->results.draft, STYLE_STRONG, session_module(s), node.value);
    else
        styled_op(&s->results.draft, STYLE_STRONG, node.op);
    listing_end_line(&s->results);
}

bool list_why_called(Session *s, NodeRef node) {
    CallIndex *calls = &s->exploring.calls;
    const CallStack *stack = exploring_arc_at(&s->exploring, node).stack;
    call_index_update(calls, session_module(s), NULL);
    Reason reason = reason_for(calls, node.op, &stack);
    if (!reason.op)
        return false;
    list_subject(s, node);
    Table listed = {0};
    for (; reason.op && set_add(&listed, reason.op);
         reason = reason_for(calls, reason.op, &stack)) {
        list_caller(&s->results, reason);
        for (uint32_t i = 0; i < bodies_count(reason.op); i++)
            if (body_of(reason.op, i) == reason.body)
                list_condition(&s->results, op_inner(reason.op), i);
        if (has_context(s, reason.op))
            list_subject(s, node_of_op(reason.op));
    }
    table_free(&listed);
    return true;
}
