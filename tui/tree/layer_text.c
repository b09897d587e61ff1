/* What the rows say when a model is arranged by layers. */
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/variables.h"
#include "tui/session/shape_text.h"
#include "tui/tree/layers.h"

enum { MOST_SEEN = 32, MOST_WEIGHTS = 3 };

void write_layer_size(Buf *out, const Row *row) {
    static const char units[] = "kMGTPE";
    styledf(out, STYLE_FAINT, "%u node%s", row->nodes, plural(row->nodes));
    if (!row->parameters || (row->kind == ROW_LAYER && row->of.layer->kind == LAYER_ASIDE))
        return;
    double amount = (double)row->parameters / 1000;
    size_t unit = 0;
    for (; amount >= 999.5; unit++)
        amount /= 1000;
    if (row->parameters < 1000)
        styledf(out, STYLE_FAINT, ", %u param%s", (unsigned)row->parameters,
                plural(row->parameters));
    else
        styledf(out, STYLE_FAINT, ", %.*f%c params", amount < 9.95, amount, units[unit]);
}

static Shape shape_of_weights(const Op *node) {
    const Op *inner = op_inner(node);
    return is_variable(inner) ? variable_declared_shape(inner)
                              : shape_of_type(inner->results->type);
}

static bool reads_only_supplies(const Tree *tree, const Op *op) {
    for (uint32_t i = 0; i < MIN(op->operand_count, MOST_SEEN); i++) {
        const Op *source = value_op(op_operand(op, i));
        if (!source || !node_is_supply(tree, source))
            return false;
    }
    return true;
}

static bool applies_matrix(const Tree *tree, const Row *row) {
    if (reads_only_supplies(tree, op_inner(row->op)))
        return false;
    int seen = 0;
    for (const Row *part = row->first; part && seen++ < MOST_SEEN; part = part->next)
        if (part->kind == ROW_OP && !part->first && part->parameters &&
            shape_of_weights(part->op).rank > 1)
            return true;
    return false;
}

/* The op that makes a layer what it is: its only one, or one with most of its parameters. */
static const Op *chief_op(const Tree *tree, const Row *layer) {
    int seen = 0;
    for (const Row *row = layer->first; row && seen++ < MOST_SEEN; row = row->next)
        if (row->kind == ROW_OP && !row->calls &&
            (layer->first == layer->last ||
             (row->parameters > layer->parameters / 2 && applies_matrix(tree, row))))
            return op_inner(row->op);
    return NULL;
}

/* The first result that is read. */
static const Value *output_of(const Op *op) {
    for (uint32_t i = 0; i < MIN(op->result_count, MOST_SEEN); i++)
        if (op->results[i].uses && !type_is_control(op->results[i].type))
            return &op->results[i];
    return op->result_count && !type_is_control(op->results->type) ? op->results : NULL;
}

void describe_layer_row(Tree *tree, const Row *row, RowText *text) {
    const ModelLayer *layer = row->of.layer;
    bool is_scope = layer->kind == LAYER_SCOPE;
    styledf(&text->name, layer->kind == LAYER_ASIDE ? STYLE_FAINT : STYLE_STRUCTURE, "%s%.*s",
            is_scope && row->has_loop && !row_is_open(tree, row) ? "↻ " : "", STR_ARG(layer->name));
    const Op *chief = is_scope ? chief_op(tree, row) : NULL;
    if (chief)
        styledf(&text->what, STYLE_KIND, "%s  ", chief->kind->short_name.ptr);
    if (row->nodes)
        write_layer_size(&text->what, row);
    else if (layer->kind == LAYER_PART)
        styled_op(&text->what, STYLE_FAINT, row->op);
    if (is_scope && output_of(row->op))
        styled_inferred_type(&text->type, tree->inference, output_of(row->op));
}

void describe_port_row(Tree *tree, const Row *row, RowText *text) {
    const Port *port = row->of.port;
    NodeRef node = port->node;
    styled(&text->name, STYLE_STRUCTURE, str_of(port->is_output ? "out " : "in  "));
    if (port->key.len)
        styled(&text->name, STYLE_STRONG, port->key);
    else if (node.value && (node_is_argument(node) || node.value->index))
        styled_value(&text->name, STYLE_STRONG, tree->module, node.value);
    else
        styled_op(&text->name, STYLE_STRONG, node.op);
    if (port->is_guess)
        styled(&text->what, STYLE_FAINT, STR("likely output"));
    if (node.value && !type_is_control(node.value->type))
        styled_inferred_type(&text->type, tree->inference, node.value);
}

static void list_weights(Buf *out, const Row *row) {
    int seen = 0, shown = 0;
    for (const Row *part = row->first; part && seen++ < MOST_SEEN; part = part->next) {
        if (!part->parameters || shown == MOST_WEIGHTS || !shape_of_weights(part->op).rank)
            continue;
        Shape shape = shape_of_weights(part->op);
        styled(out, STYLE_FAINT, str_of(shown++ ? ", " : " ← "));
        shape_print(out, &shape);
    }
}

static void amend_call(const Row *row, RowText *text) {
    static const char *const signs[] = {
        [CALL_PLAIN] = "", [CALL_IF] = "◇ ", [CALL_CASE] = "◇ ", [CALL_WHILE] = "↻ "};
    static const char *const words[] = {
        [CALL_PLAIN] = "call", [CALL_IF] = "If", [CALL_CASE] = "Case", [CALL_WHILE] = "While"};
    CallKind kind = call_kind(op_inner(row->op));
    Buf name = {0};
    if (kind != CALL_PLAIN)
        styled(&name, STYLE_STRUCTURE, str_of(signs[kind]));
    buf_add(&name, buf_str(&text->name));
    SWAP(name, text->name);
    buf_free(&name);
    if (row->calls != CALLS_AT_HOME)
        return;
    text->what.len = 0;
    styledf(&text->what, STYLE_KIND, "%s  ", words[kind]);
    write_layer_size(&text->what, row);
    if (kind == CALL_WHILE)
        text->type.len = 0;
}

void amend_layered_row(Tree *tree, const Row *row, RowText *text) {
    if (row->calls) {
        amend_call(row, text);
    } else if (row->is_layered && (row->kind == ROW_LOOP || row->kind == ROW_COND)) {
        text->what.len = 0;
        styled(&text->what, STYLE_KIND, str_of(row->kind == ROW_LOOP ? "loop  " : "cond  "));
        write_layer_size(&text->what, row);
        if (row->last && executor_op(row->last->op) == EXEC_MERGE && row->kind == ROW_COND &&
            output_of(row->last->op))
            styled_inferred_type(&text->type, tree->inference, output_of(row->last->op));
    } else if (row->is_layered && row->kind == ROW_OP && !op_inner(row->op)->region_count) {
        list_weights(&text->what, row);
    }
}
