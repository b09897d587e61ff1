/* The details of the rows that stand for many nodes. */
#include "tui/tree/detail_parts.h"

static void describe_variable(Detail *detail, const Row *row) {
    static const char *const headings[NOT_EXECUTOR] = {
        [EXEC_ENTER] = "starts", [EXEC_SINK] = "next", [EXEC_EXIT] = "leaves"};
    for (const Row *part = row->first; part; part = part->next) {
        ExecutorOp which = executor_op(part->op);
        Value *value =
            which == EXEC_EXIT ? part->op->results : op_operand(part->op, which == EXEC_SINK);
        if (!headings[which])
            continue;
        styled_value(detail_section(detail, headings[which]), STYLE_PLAIN, detail_module(detail),
                     value);
        detail_end(detail, node_of_value(value));
    }
}

void describe_row(Detail *detail, Tree *tree, Row *row) {
    static const char *const summaries[] = {
        [ROW_LOOP] = "A frame. Its nodes run once in each iteration; values come in through Enter "
                     "and leave through Exit.",
        [ROW_VARIABLE] = "A value that is carried from one iteration to the next.",
        [ROW_INVARIANTS] =
            "Values from outside the loop. A constant Enter hands its value to every iteration.",
        [ROW_CONDITION] = "Runs in every iteration, and once more to find that the loop is done.",
        [ROW_COND] = "Switches send values into one branch and dead tokens into the rest. Merges "
                     "pass on what comes out live.",
        [ROW_BRANCH] = "When this way is not taken, its nodes get dead tokens and do not compute.",
    };
    detail->row = row;
    if (row->kind < ROW_LOOP) {
        describe_node(detail, row_node(row));
        return;
    }
    RowText text = {0};
    row_text(tree, row, &text);
    buf_printf(&detail->out->draft, "%s  %s", buf_cstr(&text.name), buf_cstr(&text.what));
    detail_end(detail, (NodeRef){0});
    row_text_free(&text);
    if (row->kind == ROW_LOOP)
        describe_frame_trips(detail, row->of.context);
    describe_context(detail, row->of.context);
    if (row->kind == ROW_VARIABLE)
        describe_variable(detail, row);
    if (row->kind == ROW_COND) {
        styled_value(detail_section(detail, "tests"), STYLE_PLAIN, tree->module,
                     row->of.context->predicate);
        detail_end(detail, node_of_value(row->of.context->predicate));
    }
    styled(detail_section(detail, "about"), STYLE_FAINT, str_of(summaries[row->kind]));
    detail_end(detail, (NodeRef){0});
}
