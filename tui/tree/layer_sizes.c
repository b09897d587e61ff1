/* How large the layers are, and so which of them start open. */
#include "dialects/analysis/shapes/costs.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "tui/tree/layers.h"

/* What a window of 24 lines leaves for the tree. */
enum { FIRST_SCREEN_ROWS = 14 };

static bool is_scope(const Row *row) {
    return row->kind == ROW_LAYER && row->of.layer->kind == LAYER_SCOPE;
}

static bool is_block(const Row *row) {
    return is_scope(row) || row->calls == CALLS_AT_HOME;
}

/* Whether it is mostly other blocks, and not a layer's own ops. */
static bool holds_layers(const Row *row) {
    uint32_t in_blocks = 0, blocks = 0;
    for (const Row *child = row->first; child; child = child->next) {
        in_blocks += is_block(child) ? child->nodes : 0;
        blocks += is_block(child);
    }
    return blocks > 1 && in_blocks > row->nodes / 2;
}

static uint32_t own_nodes(const Row *row) {
    if (row->kind != ROW_OP || op_has(row->op, TRAIT_TERMINATOR))
        return 0;
    if (!is_function(row->op))
        return executor_op(row->op) != EXEC_GRAPH && executor_op(row->op) != EXEC_SINK;
    uint32_t count = 0;
    const Block *block = row->is_built ? NULL : layers_node_block(row->op);
    for (const Op *op = block ? block->first : NULL; op; op = op_next(op))
        count += !op_has(op, TRAIT_TERMINATOR);
    return count;
}

/* The one row below it, apart from those of functions and supplies after that; or NULL. */
static Row *lone_child(const Row *row) {
    const Row *second = row->first ? row->first->next : NULL;
    return !second || (second->kind == ROW_OP && is_function(second->op)) ? row->first : NULL;
}

static void join_scopes(Tree *tree, Row *outer, const Row *inner) {
    Str name = outer->of.layer->name, rest = inner->of.layer->name;
    if (str_ends(name, STR("PartitionedCall")))
        outer->of.layer->name = rest;
    else if (holds_layers(inner))
        outer->of.layer->name =
            arena_printf(&tree->arena, "%.*s/%.*s", STR_ARG(name), STR_ARG(rest));
    outer->of.layer->path = inner->of.layer->path;
    outer->first = inner->first;
    outer->last = inner->last;
    for (Row *row = outer->first; row; row = row->next)
        row->parent = outer;
}

/* What a loop computes comes before what carries its values. */
static void put_body_first(Row *loop) {
    Row *carriers = loop->first;
    for (Row *row = carriers, *next; row; row = next) {
        next = row->next;
        if (row == carriers || (row->kind != ROW_CONDITION && row->kind != ROW_BRANCH))
            continue;
        row_unlink(row);
        row_insert(loop, row, carriers);
    }
}

static void sum_up_row(Tree *tree, Row *row) {
    if (row->kind == ROW_LOOP && row->first && row->first->kind < ROW_CONDITION)
        put_body_first(row);
    row->is_layered = true;
    row->starts_open |=
        row->kind == ROW_BRANCH || (row->kind == ROW_OP && executor_op(row->op) == EXEC_GRAPH);
    row->nodes = own_nodes(row);
    row->parameters = row->kind == ROW_OP ? stated_parameters(row->op) : 0;
    row->has_loop =
        row->kind == ROW_LOOP || (row->calls && call_kind(op_inner(row->op)) == CALL_WHILE);
    for (const Row *child = row->first; child; child = child->next) {
        row->nodes += child->nodes;
        row->parameters += child->parameters;
        row->has_loop |= child->has_loop;
    }
    Row *only = lone_child(row);
    if (only && is_scope(row) && is_scope(only))
        join_scopes(tree, row, only);
    else if (only && only->first && (only->kind != ROW_OP || only->calls))
        only->starts_open |= is_scope(row) || row->calls;
}

void layers_sum_up(Tree *tree, Row *top) {
    for (Row *row = top->first; row && pace_step(tree->pace);) {
        Row *next = row->first;
        for (; !next && row != top; row = row->parent) {
            next = row->next;
            sum_up_row(tree, row);
        }
        row = next;
    }
}

/* How many rows show below it when it is open, up to a screenful. */
static size_t rows_below(const Row *row, size_t depth) {
    size_t count = 0;
    for (row = row->first; row && depth + count <= FIRST_SCREEN_ROWS; row = row->next)
        count += 1 + (row->starts_open ? rows_below(row, depth + count + 1) : 0);
    return count;
}

static Row *largest_block(const Row *parent) {
    Row *largest = NULL;
    for (Row *row = parent->first; row; row = row->next)
        if (is_block(row) && (!largest || row->nodes > largest->nodes))
            largest = row;
    return largest;
}

/* Whether it is so much of the model that it tells nothing while it is folded. */
static bool is_whole_model(const Row *row, uint64_t nodes, uint64_t parameters) {
    return row->nodes == nodes || (holds_layers(row) && row->nodes >= nodes - nodes / 5 &&
                                   row->parameters >= parameters - parameters / 10);
}

bool layers_open_first_screen(Tree *tree, size_t output_count) {
    uint64_t nodes = 0, parameters = 0;
    for (const Row *row = tree->root->first; row != tree->root->last; row = row->next) {
        nodes += row->nodes;
        parameters += row->parameters;
    }
    for (Row *row = largest_block(tree->root); row; row = largest_block(row)) {
        size_t height = output_count + rows_below(tree->root, 0) + rows_below(row, 0);
        row->starts_open |= is_whole_model(row, nodes, parameters) ||
                            (holds_layers(row) && height <= FIRST_SCREEN_ROWS);
        if (!row->starts_open)
            break;
    }
    return output_count + rows_below(tree->root, 0) <= FIRST_SCREEN_ROWS;
}
