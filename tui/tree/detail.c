/* Which lines a node gets, and in what order. */
#include "dialects/builtin/func.h"
#include "rewrite/edits/fixes.h"
#include "tui/session/op_help.h"
#include "tui/session/short_names.h"
#include "tui/tree/detail_parts.h"

enum { MOST_CONDITIONS = 6, LEAST_NAME_WIDTH = 36 };

const TfOp *detail_signature(const Op *op) {
    ExecutorOp which = executor_op(op);
    return which == NOT_EXECUTOR ? tf_signature(op) : tf_op_named(op->kind->short_name);
}

/* Where it runs. */

static const Context *context_of(const Detail *detail, const Op *op) {
    const Op *node = enclosing_node(op);
    return node && node->id < detail->flow->op_count ? flow_node(detail->flow, node)->context
                                                     : NULL;
}

static void describe_test(Detail *detail, const Context *branch) {
    bool is_loop = context_is_loop_test(branch);
    Value *predicate = context_predicate(branch);
    Buf *line = detail_line(detail);
    styled(line, STYLE_PLAIN, str_of(!is_loop ? "if " : branch->index ? "while " : "once "));
    styled_value(line, STYLE_PLAIN, detail_module(detail), predicate);
    buf_puts(line, " is ");
    branch_name(line, branch);
    detail_end(detail, node_of_value(predicate));
}

static void describe_conditions(Detail *detail, const Context *context, size_t most) {
    if (context->frame->kind == CONTEXT_FRAME) {
        styled(detail_section(detail, "frame"), STYLE_STRUCTURE, context->frame->name);
        detail_end(detail, (NodeRef){0});
    }
    detail->heading = "runs";
    for (size_t shown = 0; context && shown < most; context = context->parent) {
        if (context->kind == CONTEXT_BRANCH) {
            describe_test(detail, context);
            shown++;
        }
    }
}

void describe_context(Detail *detail, const Context *context) {
    if (context)
        describe_conditions(detail, context, MOST_CONDITIONS);
}

void describe_when(Detail *detail, NodeRef node) {
    const Context *context = context_of(detail, node.op);
    styled_op(&detail->out->draft, STYLE_STRONG, node.op);
    listing_add(detail->out, STYLE_PLAIN,
                context && context->kind != CONTEXT_GRAPH
                    ? ""
                    : " is in no loop and behind no Switch, so it runs whenever it is needed");
    if (context)
        describe_conditions(detail, context, SIZE_MAX);
}

/* What is wrong with it. */

static void write_message(Buf *out, const Diagnostic *problem) {
    bool is_error = problem->severity == SEVERITY_ERROR;
    styled(out, is_error ? STYLE_ERROR : STYLE_WARNING, str_of(is_error ? "✗ " : "! "));
    buf_char(out, MARKUP_HANG);
    styled(out, STYLE_PLAIN, str_of(problem->message));
}

void write_problem(Buf *out, const Diagnostic *problem) {
    write_message(out, problem);
    if (fix_title(problem))
        styledf(out, STYLE_ADDED, "   f: %s", fix_title(problem));
}

void describe_problem(Detail *detail, const Row *row, uint32_t others) {
    const Diagnostics *problems = &detail->session->problems;
    if (!row->own_problems || !session_problems_are_current(detail->session) ||
        row->first_problem >= problems->list.count)
        return;
    Buf *line = &detail->out->draft, text = {0};
    Rivals names = {0};
    const Diagnostic *problem = problems->list.items[row->first_problem];
    write_message(&text, problem);
    list_scoped_names(&names, buf_str(&text));
    shorten_scoped_names(line, buf_str(&text), &names, MAX(detail->width / 2, LEAST_NAME_WIDTH));
    if (others)
        styledf(line, STYLE_FAINT, " (and %u more %s: p lists all)", others,
                row == detail->row ? "here" : "inside");
    detail_end(detail, row == detail->row ? (NodeRef){0} : row_node(row));
    if (row == detail->row && fix_title(problem))
        listing_add(detail->out, STYLE_ADDED, "  f: %s", fix_title(problem));
    vec_free(&names);
    buf_free(&text);
}

static void describe_problems(Detail *detail) {
    const Row *row = detail->row;
    if (row && row->own_problems)
        describe_problem(detail, row, row->own_problems - 1);
    else if (row)
        describe_problem_inside(detail, row);
}

/* The whole. */

void describe_summary(Detail *detail, const char *summary) {
    if (!summary)
        return;
    styled(detail->shows_all ? detail_section(detail, "about") : &detail->out->draft, STYLE_FAINT,
           str_of(summary));
    detail_end(detail, (NodeRef){0});
}

static void describe_op_attrs(Detail *detail, const Op *op) {
    detail->heading = "attrs";
    describe_attrs(detail, op, op_inner(op)->attrs);
    describe_attrs(detail, op, op_inner(op) != op ? op->attrs : NULL);
}

static void describe_op_in_full(Detail *detail, Op *op) {
    const Op *inner = op_inner(op);
    styled_op(&detail->out->draft, STYLE_STRONG, op);
    listing_add(detail->out, STYLE_KIND, "  %s", inner->kind->name.ptr);
    describe_problems(detail);
    describe_context(detail, context_of(detail, op));
    describe_run(detail, op);
    describe_values(detail, node_of_op(op));
    describe_inputs(detail, op);
    describe_users(detail, op->results, op->result_count);
    describe_results(detail, op);
    describe_weights(detail, node_of_op(op));
    describe_op_attrs(detail, op);
    describe_call(detail, inner);
    describe_signature(detail, inner);
    describe_source(detail, inner);
    describe_summary(detail, op_kind_summary(inner->kind));
}

/* The type of a single result joins the title where it fits, which saves a line. */
static bool describe_title(Detail *detail, const Op *op) {
    const OpKind *kind = op_inner(op)->kind;
    Buf *line = &detail->out->draft, type = {0};
    styled_op(line, STYLE_STRONG, op);
    buf_puts(line, "  ");
    styled(line, STYLE_KIND, detail_signature(op_inner(op)) ? kind->short_name : kind->name);
    if (detail_only_result(op))
        detail_write_inferred(&type, detail, op->results);
    bool has_type =
        type.len && text_width(buf_str(line)) + strlen("  ") + text_width(buf_str(&type)) <=
                        (size_t)detail->width;
    if (has_type) {
        buf_char(line, MARKUP_RIGHT);
        buf_add(line, buf_str(&type));
    }
    detail_end(detail, (NodeRef){0});
    buf_free(&type);
    return has_type;
}

/* A low window shows only the first lines, so the order is that of their worth. */
static void describe_op_in_brief(Detail *detail, Op *op) {
    const Op *inner = op_inner(op);
    bool has_told_result = describe_title(detail, op);
    describe_problems(detail);
    describe_run(detail, op);
    describe_summary(detail, op_kind_summary(inner->kind));
    describe_call(detail, inner);
    if (detail->row && detail->row->calls == CALLS_AT_HOME) {
        Inside inside = inside_of(detail->row);
        describe_kinds_inside(detail, &inside);
        inside_free(&inside);
    }
    describe_values(detail, node_of_op(op));
    describe_slice(detail, inner);
    if (is_function(op))
        describe_function(detail, op);
    describe_inputs(detail, op);
    describe_op_attrs(detail, op);
    describe_weights(detail, node_of_op(op));
    if (!has_told_result)
        describe_results(detail, op);
    describe_users(detail, op->results, op->result_count);
    describe_context(detail, context_of(detail, op));
    if (inner->flags & OP_VERBATIM)
        describe_source(detail, inner);
}

void describe_node(Detail *detail, NodeRef node) {
    if (!node_is_argument(node)) {
        (detail->shows_all ? describe_op_in_full : describe_op_in_brief)(detail, node.op);
        return;
    }
    styled_value(&detail->out->draft, STYLE_STRONG, detail_module(detail), node.value);
    listing_add(detail->out, STYLE_KIND, "  argument %u", node.value->index);
    describe_problems(detail);
    detail_write_inferred(detail_section(detail, "type"), detail, node.value);
    detail_end(detail, (NodeRef){0});
    if (detail->shows_all)
        describe_stated(detail, node.value);
    describe_values(detail, node);
    describe_users(detail, node.value, 1);
    describe_weights(detail, node);
    detail->heading = "attrs";
    describe_attrs(detail, node.op, argument_attrs(node.op, node.value->index));
}
