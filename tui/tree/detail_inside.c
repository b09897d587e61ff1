/* What the rows below a scope, a loop or a call add up to. */
#include "dialects/builtin/func.h"
#include "dialects/tf/ops/row.h"
#include "ir/order.h"
#include "tui/tree/detail_parts.h"

/* So that no key waits. */
enum { MOST_NODES = 3000, MOST_ROWS = 30000, MOST_EDGES_SEEN = 64 };

static bool is_node_row(const Row *row) {
    return row->kind == ROW_OP && op_is_live(row->op) && !is_function(row->op) &&
           executor_op(row->op) != EXEC_GRAPH && !op_has(row->op, TRAIT_TERMINATOR);
}

Inside inside_of(const Row *top) {
    Inside inside = {0};
    const Row *row = top->first;
    for (int seen = 0; row && seen < MOST_ROWS && inside.nodes.count < MOST_NODES;
         seen++, row = row_walk(row, top)) {
        if (is_node_row(row))
            vec_push(&inside.nodes, row->op);
        if (is_node_row(row) && row->parameters && !row->first)
            vec_push(&inside.weights, row->op);
    }
    inside.is_partial = row;
    vec_sort(&inside.nodes, ops_by_id);
    return inside;
}

void inside_free(Inside *inside) {
    vec_free(&inside->nodes);
    vec_free(&inside->weights);
}

static bool holds(const Inside *inside, const Op *op) {
    return op && inside->nodes.count &&
           bsearch((const void *)&op, (const void *)inside->nodes.items, inside->nodes.count,
                   sizeof(Op *), ops_by_id);
}

void describe_problem_inside(Detail *detail, const Row *top) {
    const Row *row = top->first;
    for (int seen = 0; row && (top->errors || top->warnings) && seen < MOST_ROWS; seen++) {
        if (top->errors ? row->has_error : row->has_warning) {
            describe_problem(detail, row, top->errors + top->warnings - 1);
            return;
        }
        row = (top->errors ? row->errors : row->warnings) ? row->first : row->next;
    }
}

/* What crosses its edge. */

static void add_once(ValueList *values, Value *value, size_t most) {
    vec_each (known, values)
        if (*known == value)
            return;
    if (values->count <= most)
        vec_push(values, value);
}

/* Weights and settings are not what flows through a layer. */
static bool is_activation(const Value *value) {
    return !type_is_control(value->type) && !type_is_token(value->type) &&
           !type_is_resource(value->type) &&
           !(value_op(value) && op_has(op_inner(value_op(value)), TRAIT_CONSTANT));
}

static bool is_read_outside(const Inside *inside, const Value *value) {
    const Use *use = value->uses;
    for (int seen = 0; use && seen < MOST_EDGES_SEEN; seen++, use = use->next)
        if (!holds(inside, op_outer(use->user)) && !holds(inside, enclosing_node(use->user)))
            return true;
    return false;
}

static LineRange describe_some(Detail *detail, const char *heading, ValueList *values,
                               size_t most) {
    LineRange range = {detail->out->lines.count, MIN(values->count, most)};
    detail->heading = heading;
    for (size_t i = 0; i < range.count; i++)
        describe_value(detail, values->items[i]);
    if (values->count > most)
        detail_say_more(detail);
    vec_free(values);
    return range;
}

/* A few of each leave room for the lines after them, until the cursor is in the details. */
static size_t most_listed(const Detail *detail) {
    enum { AT_A_GLANCE = 4 };
    return detail->most_edges > EDGES_AT_A_GLANCE ? EDGES_AT_A_GLANCE : AT_A_GLANCE;
}

void describe_crossings(Detail *detail, const Inside *inside, Op *member) {
    ValueList inputs = {0}, outputs = {0};
    size_t most = most_listed(detail);
    if (inside->is_partial || !holds(inside, member))
        return;
    vec_each (node, &inside->nodes) {
        if ((*node)->block != member->block)
            continue;
        NumberedOperands operands = numbered_operands_of(*node);
        for (uint32_t i = 0; i < MIN(operands.count, MOST_EDGES_SEEN); i++) {
            Value *value = numbered_operand(operands, i)->value;
            if (is_activation(value) && !holds(inside, value_op(value)))
                add_once(&inputs, value, most);
        }
        for (uint32_t i = 0; i < MIN((*node)->result_count, MOST_EDGES_SEEN); i++)
            if (is_activation(&(*node)->results[i]) &&
                is_read_outside(inside, &(*node)->results[i]))
                add_once(&outputs, &(*node)->results[i], most);
    }
    if (!outputs.count && detail_only_result(member))
        vec_push(&outputs, member->results);
    detail->inputs = describe_some(detail, "in", &inputs, most);
    detail->users = describe_some(detail, "out", &outputs, most);
}

void describe_weights_inside(Detail *detail, const Inside *inside) {
    ValueList weights = {0};
    vec_each (node, &inside->weights)
        if ((*node)->result_count)
            vec_push(&weights, (*node)->results);
    describe_some(detail, "weights", &weights, most_listed(detail));
}

/* The kinds of op. */

typedef struct Tally {
    const OpKind *kind;
    uint32_t count;
    bool is_plumbing;
} Tally;

static bool is_plumbing(const Op *op) {
    return op_has(op, TRAIT_CONSTANT) || executor_op(op) != NOT_EXECUTOR ||
           row_has(op_row(op), TFOP_PASSES_ON | TFOP_VARIABLE) || op_is(op, "tf.ReadVariableOp") ||
           op_is(op, "tf.NoOp");
}

static int by_worth(const void *a, const void *b) {
    const Tally *x = a, *y = b;
    if (x->is_plumbing != y->is_plumbing)
        return x->is_plumbing - y->is_plumbing;
    return x->count != y->count ? (x->count < y->count) - (x->count > y->count)
                                : str_compare(x->kind->name, y->kind->name);
}

void describe_kinds_inside(Detail *detail, const Inside *inside) {
    enum { MOST_KINDS = 10 };
    Vec(Tally) tallies = {0};
    vec_each (node, &inside->nodes) {
        const Op *op = op_inner(*node);
        size_t at = 0;
        while (at < tallies.count && tallies.items[at].kind != op->kind)
            at++;
        if (at == tallies.count)
            vec_push(&tallies, (Tally){op->kind, 0, is_plumbing(op)});
        tallies.items[at].count++;
    }
    if (!tallies.count)
        return;
    vec_sort(&tallies, by_worth);
    Buf *line = detail_section(detail, "ops");
    size_t shown = detail->shows_all ? tallies.count : MIN(tallies.count, MOST_KINDS);
    for (size_t i = 0; i < shown; i++) {
        const Tally *tally = &tallies.items[i];
        styled(line, STYLE_FAINT, str_of(i ? ", " : ""));
        styled(line, tally->is_plumbing ? STYLE_FAINT : STYLE_KIND, tally->kind->short_name);
        if (tally->count > 1)
            styledf(line, STYLE_FAINT, "×%u", tally->count);
    }
    styled(line, STYLE_FAINT, str_of(shown < tallies.count ? ", …" : ""));
    if (inside->is_partial)
        styledf(line, STYLE_FAINT, " in the first %zu nodes", inside->nodes.count);
    detail_end(detail, (NodeRef){0});
    vec_free(&tallies);
}
