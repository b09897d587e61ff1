/* The details of the rows that stand for many nodes. */
#include "tui/tree/detail_parts.h"
#include "tui/tree/layers.h"

static void describe_variable(Detail *detail, const Row *row) {
    static const char *const headings[NOT_EXECUTOR + 1] = {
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

static void describe_contents(Detail *detail, const Row *row, bool has_edges) {
    Inside inside = inside_of(row);
    if (has_edges)
        describe_crossings(detail, &inside, row->op);
    describe_kinds_inside(detail, &inside);
    if (has_edges)
        describe_weights_inside(detail, &inside);
    inside_free(&inside);
}

static void describe_construct(Detail *detail, Tree *tree, Row *row) {
    static const char *const summaries[] = {
        [ROW_LOOP] = "A frame. Values come in through Enter, go round, and leave through Exit.",
        [ROW_VARIABLE] = "A value that is carried from one iteration to the next.",
        [ROW_INVARIANTS] =
            "Values from outside the loop. A constant Enter hands its value to every iteration.",
        [ROW_CONDITION] = "Runs in every iteration, and once more to find that the loop is done.",
        [ROW_COND] = "Switches send values into one branch, and Merges pass on what comes out.",
        [ROW_BRANCH] = "When this way is not taken, its nodes get dead tokens and do not compute.",
    };
    RowText text = {0};
    row_text(tree, row, &text);
    buf_printf(&detail->out->draft, "%s  %s", buf_cstr(&text.name), buf_cstr(&text.what));
    detail_end(detail, (NodeRef){0});
    row_text_free(&text);
    describe_problem_inside(detail, row);
    describe_summary(detail, summaries[row->kind]);
    if (row->kind == ROW_LOOP)
        describe_frame_trips(detail, row->of.context);
    if (row->kind == ROW_VARIABLE)
        describe_variable(detail, row);
    if (row->kind == ROW_COND) {
        styled_value(detail_section(detail, "tests"), STYLE_PLAIN, tree->module,
                     row->of.context->predicate);
        detail_end(detail, node_of_value(row->of.context->predicate));
    }
    describe_context(detail, row->of.context);
    if (row->kind != ROW_VARIABLE)
        describe_contents(detail, row, row->kind == ROW_LOOP || row->kind == ROW_COND);
}

static void describe_group(Detail *detail, const Row *row) {
    styled(&detail->out->draft, STYLE_STRUCTURE, row->of.group->name);
    listing_add(detail->out, STYLE_FAINT, "  %u node%s", row->number, plural(row->number));
    describe_problem_inside(detail, row);
    describe_contents(detail, row, true);
}

static void describe_layer(Detail *detail, const Row *row) {
    const ModelLayer *layer = row->of.layer;
    styledf(&detail->out->draft, STYLE_STRUCTURE, "%.*s  ", STR_ARG(layer->name));
    write_layer_size(&detail->out->draft, row);
    detail_end(detail, (NodeRef){0});
    describe_problem_inside(detail, row);
    if (layer->kind == LAYER_ASIDE)
        describe_summary(detail, "What is not on the way from the inputs to the outputs.");
    if (layer->kind == LAYER_PART && op_is_live(row->op)) {
        styled_op(detail_section(detail, "is"), STYLE_PLAIN, row->op);
        detail_end(detail, node_of_op(row->op));
    }
    describe_contents(detail, row, layer->kind == LAYER_SCOPE);
    if (layer->kind == LAYER_PART && op_is_live(row->op))
        describe_function(detail, row->op);
}

static void describe_port(Detail *detail, Tree *tree, const Port *port) {
    Buf *line = &detail->out->draft;
    if (port->key.len) {
        styled(line, STYLE_FAINT, str_of(port->is_output ? "The output " : "The input "));
        styled(line, STYLE_STRONG, port->key);
        listing_add(detail->out, STYLE_FAINT, " of the signature is");
    } else if (port->is_guess) {
        listing_add(detail->out, STYLE_FAINT, "Nothing reads it, so it is taken for an output.");
    }
    detail->row = tree_find(tree, port->node);
    describe_node(detail, port->node);
}

void describe_row(Detail *detail, Tree *tree, Row *row) {
    detail->row = row;
    if (row->kind == ROW_GROUP) {
        describe_group(detail, row);
    } else if (row->kind == ROW_LAYER) {
        describe_layer(detail, row);
    } else if (row->kind == ROW_PORT) {
        if (op_is_live(row->op))
            describe_port(detail, tree, row->of.port);
    } else if (row->kind < ROW_LOOP) {
        describe_node(detail, row_node(row));
    } else {
        describe_construct(detail, tree, row);
    }
}
