/* What the rows of the tree say. */
#include "dialects/builtin/func.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "ir/text/print.h"
#include "tui/session/shape_text.h"
#include "tui/tree/detail.h"
#include "tui/tree/layers.h"

enum { MOST_LISTED = 4, MOST_SEEN = 1000, LONGEST_EXCERPT = 200 };

static void list_separator(Buf *out, size_t index, const char *first) {
    styled(out, STYLE_FAINT, str_of(index == MOST_LISTED ? ", …" : index ? ", " : first));
}

static void list_operands(Buf *out, const Op *op, uint32_t from, uint32_t to, Style style) {
    for (uint32_t i = from; i < MIN(to, from + MOST_LISTED + 1); i++) {
        list_separator(out, i - from, "");
        if (i - from < MOST_LISTED)
            styled_value(out, style, op_module(op), op_operand(op, i));
    }
}

/* Up to the last that is read, so that the spare results of an op do not crowd out the first. */
static uint32_t telling_result_count(const Op *op) {
    uint32_t count = MIN(op->result_count, MOST_LISTED + 1), last_read = 0;
    for (uint32_t i = 0; i < count; i++)
        if (op->results[i].uses && !type_is_control(op->results[i].type))
            last_read = i + 1;
    return last_read ? last_read : count;
}

static void list_result_types(Buf *out, const Tree *tree, const Op *op) {
    ExecutorOp which = executor_op(op);
    bool first_says_all = which != NOT_EXECUTOR && which != EXEC_ISLAND && which != EXEC_GRAPH;
    for (uint32_t i = 0; i < MIN(telling_result_count(op), first_says_all ? 1 : UINT32_MAX); i++) {
        const Type *type = op->results[i].type;
        if (type_is_control(type) || type->kind == TYPE_UNKNOWN)
            return;
        list_separator(out, i, "");
        if (i < MOST_LISTED)
            styled_inferred_type(out, tree->inference, &op->results[i]);
    }
}

/* The kind without the dialects that nearly every op has. */
static Str short_kind(const Op *op) {
    bool is_usual = executor_op(op) != NOT_EXECUTOR || str_starts(op->kind->name, STR("tf.")) ||
                    str_starts(op->kind->name, STR("func.")) ||
                    str_starts(op->kind->name, STR("builtin."));
    return is_usual ? op->kind->short_name : op->kind->name;
}

/* What a function returns in one place, if its body agrees with its signature; or NULL. */
static const Value *returned_value(const Op *function, uint32_t index, const Type *stated) {
    const Block *body = op_body(function);
    const Value *value = body && !body->next && op_has(body->last, TRAIT_TERMINATOR)
                             ? op_operand(body->last, index)
                             : NULL;
    return value && value->type == stated ? value : NULL;
}

static void describe_function(const Tree *tree, const Op *op, RowText *text) {
    const Type *type = function_type(op);
    styled_op(&text->name, STYLE_STRONG, op);
    styledf(&text->what, STYLE_FAINT, "%s%s", symbol_is_public(op) ? "" : "private ",
            op_body(op) ? "function" : "declaration");
    for (uint32_t i = 0; type && i < MIN(type->part_count - type->input_count, MOST_LISTED + 1);
         i++) {
        const Type *stated = type->parts[type->input_count + i];
        const Value *returned = returned_value(op, i, stated);
        list_separator(&text->type, i, "");
        if (i < MOST_LISTED && returned)
            styled_inferred_type(&text->type, tree->inference, returned);
        else if (i < MOST_LISTED)
            styled_type(&text->type, stated);
    }
}

static void describe_callees(Buf *out, const Op *op) {
    for (uint32_t i = 0; i < MIN(op->attrs->count, MOST_SEEN); i++) {
        const Attr *attr = op->attrs->entries[i].value;
        if (attr->kind == ATTR_DIALECT && attr->count)
            attr = attr->entries[0].value;
        if (attr->kind == ATTR_SYMBOL)
            styledf(out, STYLE_PLAIN, " @%.*s", STR_ARG(attr->text));
    }
}

static void describe_kind(Buf *out, const Op *op) {
    if (op->flags & OP_VERBATIM && op->flags & OP_BROKEN) {
        Str text = op_pieces(op)->text;
        text.len = MIN(text.len, LONGEST_EXCERPT);
        styled(out, STYLE_ERROR, STR("syntax error: "));
        styled(out, STYLE_FAINT, str_cut(&text, '\n'));
        return;
    }
    styled(out, STYLE_KIND, short_kind(op));
    const Attr *value = op_attr(op, "value");
    Str wrapped = attr_to_str(op_attr(op, "op_name"));
    if (value || wrapped.len)
        buf_char(out, ' ');
    if (value)
        preview_attr(out, op_module(op), value);
    else
        styled(out, STYLE_KIND, wrapped);
    describe_callees(out, op);
}

static size_t count_ops(const Block *block, size_t most) {
    size_t count = 0;
    for (const Op *op = block ? block->first : NULL; op && count < most; op = op->next)
        count += !op_has(op, TRAIT_TERMINATOR);
    return count;
}

static void describe_op(const Tree *tree, const Op *op, RowText *text) {
    enum { MOST_COUNTED = 10000 };
    const Op *inner = op_inner(op);
    ExecutorOp which = executor_op(inner);
    uint32_t data_count =
        executor_op(op) == NOT_EXECUTOR ? op->operand_count : data_operand_count(op);
    if (op_has(op, TRAIT_TERMINATOR) || which == EXEC_GRAPH) {
        styled(&text->name, STYLE_STRUCTURE, short_kind(op));
        list_operands(&text->what, op, 0, data_count, STYLE_PLAIN);
    } else {
        if (op->result_count || op_symbol(op).len || op_node_name(op).len)
            styled_op(&text->name, STYLE_PLAIN, op);
        else
            styled(&text->name, STYLE_FAINT, STR("·"));
        describe_kind(&text->what, inner);
    }
    if (which == EXEC_ISLAND) {
        size_t count = count_ops(op_body(op), MOST_COUNTED);
        styledf(&text->what, STYLE_FAINT, " of %zu%s op%s", count, count == MOST_COUNTED ? "+" : "",
                plural(count));
    }
    list_result_types(&text->type, tree, op);
    if (data_count < op->operand_count)
        styled(&text->controls, STYLE_CONTROL, STR("┄ "));
    list_operands(&text->controls, op, data_count, op->operand_count, STYLE_CONTROL);
}

/* The values of the constants that it reads, whose own rows are hidden. */
static void describe_constants(Buf *out, const Op *op) {
    size_t shown = 0;
    const Op *inner = op_inner(op);
    for (uint32_t i = 0; i < MIN(inner->operand_count, MOST_SEEN); i++) {
        const Use *use = &inner->operands[i];
        const Op *source = value_op(use->value);
        const Attr *value = source ? op_attr(op_inner(source), "value") : NULL;
        if (!value || type_is_control(use->type) || shown > MOST_LISTED)
            continue;
        list_separator(out, shown, " ← ");
        if (shown++ < MOST_LISTED)
            preview_attr(out, op_module(op), value);
    }
}

static void describe_op_row(Tree *tree, const Row *row, RowText *text) {
    if (is_function(row->op))
        describe_function(tree, row->op, text);
    else
        describe_op(tree, row->op, text);
    if (tree->arrangement && tree->arrangement->hides_trivia)
        describe_constants(&text->what, row->op);
}

static void describe_argument(Tree *tree, const Row *row, RowText *text) {
    styled_value(&text->name, STYLE_PLAIN, tree->module, row->of.argument);
    styled(&text->what, STYLE_FAINT, STR("argument"));
    styled_inferred_type(&text->type, tree->inference, row->of.argument);
}

static void describe_block(Tree *tree, const Row *row, RowText *text) {
    const Region *region = row->of.block->region;
    if (region_op(region)->region_count > 1)
        styledf(&text->name, STYLE_STRUCTURE, "region %td ",
                region - op_regions(region_op(region)));
    if (row->of.block->head->label.len)
        styledf(&text->name, STYLE_STRUCTURE, "^%.*s", STR_ARG(row->of.block->head->label));
}

static void describe_loop(Tree *tree, const Row *row, RowText *text) {
    size_t count = row->number;
    styledf(&text->name, STYLE_STRUCTURE, "↻ %.*s", STR_ARG(row->of.context->name));
    styledf(&text->what, STYLE_FAINT, "loop, %zu variable%s", count, plural(count));
}

static void describe_variable(Tree *tree, const Row *row, RowText *text) {
    styledf(&text->name, STYLE_STRUCTURE, "variable %u", row->number);
    size_t shown = 0;
    for (const Row *part = row->first; part && shown < MOST_LISTED; part = part->next) {
        ExecutorOp which = executor_op(part->op);
        if (which != EXEC_SOURCE && which != EXEC_SINK)
            styledf(&text->what, STYLE_FAINT, "%s%s", shown++ ? " → " : "",
                    part->op->kind->short_name.ptr);
    }
    styled(&text->what, STYLE_FAINT, STR(" ⟲"));
    list_result_types(&text->type, tree, row->op);
}

static void describe_invariants(Tree *tree, const Row *row, RowText *text) {
    styled(&text->name, STYLE_STRUCTURE, STR("invariants"));
    size_t index = 0;
    for (const Row *enter = row->first; enter && index <= MOST_LISTED; enter = enter->next) {
        list_separator(&text->what, index, "");
        if (index++ < MOST_LISTED)
            list_operands(&text->what, enter->op, 0, 1, STYLE_FAINT);
    }
}

static void describe_condition(Tree *tree, const Row *row, RowText *text) {
    styled(&text->name, STYLE_STRUCTURE, STR("condition"));
    if (row->of.context->loop_cond)
        list_operands(&text->what, row->of.context->loop_cond, 0, 1, STYLE_FAINT);
}

static void describe_cond(Tree *tree, const Row *row, RowText *text) {
    const Context *cond = row->of.context;
    styledf(&text->name, STYLE_STRUCTURE, "◇ %.*s",
            STR_ARG(cond->name.len ? cond->name : STR("cond")));
    styled(&text->what, STYLE_FAINT, str_of(executor_op(row->op) == EXEC_SWITCH ? "if " : "case "));
    styled_value(&text->what, STYLE_PLAIN, tree->module, cond->predicate);
}

static void describe_branch(Tree *tree, const Row *row, RowText *text) {
    styled(&text->name, STYLE_STRUCTURE, STR(""));
    if (context_is_loop_test(row->of.context))
        buf_puts(&text->name, row->of.context->index ? "body" : "on leaving");
    else
        branch_name(&text->name, row->of.context);
}

static void describe_group(Tree *tree, const Row *row, RowText *text) {
    size_t outer = row->parent->kind == ROW_GROUP ? row->parent->of.group->name.len : 0;
    styled(&text->name, STYLE_STRUCTURE, str_skip(row->of.group->name, outer));
    styledf(&text->what, STYLE_FAINT, "%u node%s", row->number, plural(row->number));
}

void row_text(Tree *tree, Row *row, RowText *text) {
    static void (*const by_kind[])(Tree *, const Row *, RowText *) = {
        [ROW_OP] = describe_op_row,           [ROW_ARGUMENT] = describe_argument,
        [ROW_BLOCK] = describe_block,         [ROW_LOOP] = describe_loop,
        [ROW_VARIABLE] = describe_variable,   [ROW_INVARIANTS] = describe_invariants,
        [ROW_CONDITION] = describe_condition, [ROW_COND] = describe_cond,
        [ROW_BRANCH] = describe_branch,       [ROW_GROUP] = describe_group,
        [ROW_PORT] = describe_port_row,       [ROW_LAYER] = describe_layer_row,
    };
    text->name.len = text->what.len = text->type.len = text->controls.len = 0;
    by_kind[row->kind](tree, row, text);
    amend_layered_row(tree, row, text);
}

void row_text_free(RowText *text) {
    buf_free(&text->name);
    buf_free(&text->what);
    buf_free(&text->type);
    buf_free(&text->controls);
}

void row_search_text(Buf *out, const Row *row) {
    const Op *op = row->op;
    if (row->kind == ROW_LOOP)
        buf_add(out, row->of.context->name);
    if (row->kind == ROW_ARGUMENT)
        buf_add(out, argument_name(row->of.argument));
    if (row->kind == ROW_LAYER)
        buf_add(out, row->of.layer->name);
    if (row->kind == ROW_PORT)
        buf_printf(out, "%.*s\n", STR_ARG(row->of.port->key));
    if (row->kind > ROW_PORT)
        return;
    buf_add(out, op_node_name(op));
    buf_char(out, '\n');
    buf_add(out, short_kind(op_inner(op)));
    if (op_symbol(op).len) {
        buf_puts(out, "\n@");
        buf_add(out, op_symbol(op));
    }
}
