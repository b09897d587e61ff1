/* Makes the rows below a row. */
#include "tui/tree/build.h"

#include "dialects/tf/calls.h"
#include "ir/naming.h"
#include "tui/tree/layers.h"
#include "tui/tree/scopes.h"

static bool hides_any(const Tree *tree) {
    return tree->arrangement && (tree->arrangement->hides_trivia || tree->arrangement->filter.len);
}

/* A filter picks nodes wherever they are, which the functions show best. */
static Grouping grouping_of(const Tree *tree) {
    const Arrangement *arrangement = tree->arrangement;
    return !arrangement || (arrangement->grouping == BY_LAYERS && arrangement->filter.len)
               ? BY_CONTROL
               : arrangement->grouping;
}

Row *row_create(Tree *tree, RowKind kind, Op *op) {
    Row *row = arena_new(&tree->arena, Row);
    row->kind = (uint8_t)kind;
    row->op = op;
    row->is_built = kind != ROW_OP;
    row->is_hidden = kind == ROW_OP && hides_any(tree) && tree_hides(tree, node_of_op(op));
    if (kind == ROW_OP && grouping_of(tree) == BY_LAYERS && callee_count(op_inner(op)))
        row->calls = CALLS_AGAIN;
    return row;
}

void row_insert(Row *parent, Row *row, Row *before) {
    row->parent = parent;
    row->next = before;
    row->prev = before ? before->prev : parent->last;
    *(row->prev ? &row->prev->next : &parent->first) = row;
    *(before ? &before->prev : &parent->last) = row;
}

void row_unlink(Row *row) {
    *(row->prev ? &row->prev->next : &row->parent->first) = row->next;
    *(row->next ? &row->next->prev : &row->parent->last) = row->prev;
}

void row_move_to_end(Row *parent, Row *row) {
    if (row->parent)
        row_unlink(row);
    row_insert(parent, row, NULL);
}

Row *row_add_op(Tree *tree, Row *parent, Op *op) {
    row_insert(parent, tree->by_op[op->id] = row_create(tree, ROW_OP, op), NULL);
    return parent->last;
}

/* Graphs. */

/* A loop shows its parts, and a cond its branches, in one order whatever that of the text. */
static int rank(const Row *row) {
    bool is_body = row->kind == ROW_BRANCH && executor_op(row->op) == EXEC_SWITCH;
    if (row->kind == ROW_BRANCH)
        return ROW_BRANCH + (int)(is_body ? !row->of.context->index : row->of.context->index);
    if (row->kind == ROW_OP)
        return executor_op(row->op) == EXEC_MERGE || executor_op(row->op) == EXEC_EXIT ? INT32_MAX
                                                                                       : 0;
    return row->kind;
}

static Row *insert_ranked(Row *parent, Row *row) {
    Row *before = NULL;
    for (Row *other = parent->last; other && rank(other) > rank(row); other = other->prev)
        before = other;
    row_insert(parent, row, before);
    return row;
}

static Row *context_row(Tree *tree, RowKind kind, const Context *context) {
    Row *row = row_create(tree, kind, context->opener);
    row->of.context = context;
    return row;
}

/* It is made on first need, and placed later: where its first result appears. */
static Row *construct_row(GraphRows *g, const Context *context) {
    if (context_is_loop_test(context))
        context = context->parent;
    ContextRows *rows = &g->tree->by_context[context->id];
    if (!rows->own) {
        rows->own =
            context_row(g->tree, context->kind == CONTEXT_FRAME ? ROW_LOOP : ROW_COND, context);
        vec_push(&g->constructs, context);
    }
    return rows->own;
}

static Row *part_row(GraphRows *g, Row **part, RowKind kind, const Context *context,
                     const Context *construct) {
    if (!*part)
        *part = insert_ranked(construct_row(g, construct), context_row(g->tree, kind, context));
    return *part;
}

/* The row that holds what runs in a context. */
static Row *holder_row(GraphRows *g, const Context *context) {
    ContextRows *rows = &g->tree->by_context[context->id];
    if (context->kind == CONTEXT_BRANCH)
        return part_row(g, &rows->own, ROW_BRANCH, context, context->parent);
    if (context->kind == CONTEXT_FRAME)
        return part_row(g, &rows->condition, ROW_CONDITION, context, context);
    return g->graph;
}

static void place_in(GraphRows *g, const Context *context, Row *row, Op *node) {
    if (g->nest)
        g->nest(g->user, holder_row(g, context), row, node);
    else if (!row->parent)
        row_insert(holder_row(g, context), row, NULL);
}

static void place_construct(GraphRows *g, const Context *context, Op *result) {
    Row *row = construct_row(g, context);
    place_in(g, row->of.context->parent, row, result);
}

/* A variable reads in the order that a value flows through it. */
static void add_to_variable(GraphRows *g, Op *node, Op *merge, const Context *frame) {
    static const int order[NOT_EXECUTOR + 1] = {
        [EXEC_ENTER] = 1,  [EXEC_SOURCE] = 2, [EXEC_MERGE] = 3,
        [EXEC_SWITCH] = 4, [EXEC_SINK] = 5,   [EXEC_EXIT] = 6};
    Row **merge_row = &g->tree->by_op[merge->id];
    if (!*merge_row) {
        Row *variable = row_create(g->tree, ROW_VARIABLE, merge);
        variable->of.context = frame;
        variable->number = construct_row(g, frame)->number++;
        row_add_op(g->tree, insert_ranked(construct_row(g, frame), variable), merge);
    }
    Row *variable = (*merge_row)->parent, *before = NULL;
    if (node == merge)
        return;
    for (Row *other = variable->last;
         other && order[executor_op(other->op)] > order[executor_op(node)]; other = other->prev)
        before = other;
    row_insert(variable, g->tree->by_op[node->id] = row_create(g->tree, ROW_OP, node), before);
}

/* A faulty Merge is part of no cond, but should still follow those that it reads. */
static void place_merged_conds(GraphRows *g, Op *merge, const Context *around) {
    each_operand (use, merge) {
        const Context *context = flow_value_context(g->tree->flow, op_parent(merge), use->value);
        if (context->kind == CONTEXT_BRANCH && !context_is_loop_test(context) &&
            context->parent->parent == around)
            place_construct(g, context->parent, merge);
    }
}

void graph_rows_add(GraphRows *g, Op *node) {
    Tree *tree = g->tree;
    const FlowNode *info = flow_node(tree->flow, node);
    const Context *construct = executor_op(node) == EXEC_GRAPH ? NULL : info->construct;
    Op *merge = loop_variable_of(node);
    const Context *frame =
        merge && merge->block == node->block ? flow_node(tree->flow, merge)->context->frame : NULL;
    if (executor_op(node) == EXEC_MERGE && !construct && !merge)
        place_merged_conds(g, node, info->context);
    if (frame && frame->kind == CONTEXT_FRAME)
        add_to_variable(g, node, merge, frame);
    else if (construct && executor_op(node) == EXEC_ENTER)
        row_add_op(tree,
                   part_row(g, &tree->by_context[construct->id].invariants, ROW_INVARIANTS,
                            construct, construct),
                   node);
    else if (construct)
        insert_ranked(construct_row(g, construct),
                      tree->by_op[node->id] = row_create(tree, ROW_OP, node));
    else
        place_in(g, info->context, tree->by_op[node->id] = row_create(tree, ROW_OP, node), node);
    if (construct && (executor_op(node) == EXEC_MERGE || executor_op(node) == EXEC_EXIT))
        place_construct(g, construct, node);
}

void graph_rows_finish(GraphRows *g) {
    for (size_t i = 0; i < g->constructs.count; i++)
        place_construct(g, g->constructs.items[i], g->constructs.items[i]->opener);
    vec_free(&g->constructs);
}

static void build_graph(Tree *tree, Row *row) {
    GraphRows g = {.tree = tree, .graph = row};
    const Block *body = op_body(row->op);
    Op *fetch = executor_op(body->last) == EXEC_FETCH ? body->last : NULL;
    const OpList *nodes = &tree->flow->nodes;
    for (size_t i = flow_node(tree->flow, row->op)->construct->first_node;
         i < nodes->count && nodes->items[i]->block == body && pace_step(tree->pace); i++) {
        if (nodes->items[i] != fetch)
            graph_rows_add(&g, nodes->items[i]);
    }
    graph_rows_finish(&g);
    if (fetch)
        row_add_op(tree, row, fetch);
}

/* Name scopes and devices. */

static Row *enter_group(Tree *tree, Table *groups, Row *parent, Str name, Op *op) {
    Pair *pair = map_pair(groups, &tree->arena, name);
    if (!pair->value) {
        Group *group = arena_new(&tree->arena, Group);
        *group = (Group){name, parent->kind == ROW_GROUP ? parent->of.group->level + 1 : 0};
        row_insert(parent, pair->value = row_create(tree, ROW_GROUP, op), NULL);
        parent->last->of.group = group;
    }
    Row *row = pair->value;
    row->number += executor_op(op) != EXEC_SINK;
    return row;
}

/* The row that an op goes into, which is made if need be. */
static Row *group_row(Tree *tree, Table *groups, Row *row, Op *op) {
    if (op_has(op, TRAIT_TERMINATOR | TRAIT_ISOLATED) || executor_op(op) == EXEC_GRAPH)
        return row;
    if (grouping_of(tree) == BY_DEVICE)
        return enter_group(tree, groups, row, op_device(op).len ? op_device(op) : STR("no device"),
                           op);
    Str name = grouping_of(tree) == BY_SCOPE ? op_node_name(op) : STR("");
    for (size_t i = 0, level = 0; i < name.len && level < DEEPEST_SCOPE; i++) {
        if (name.ptr[i] != '/')
            continue;
        row = enter_group(tree, groups, row, (Str){name.ptr, i + 1}, op);
        level++;
    }
    return row;
}

/* Hiding. */

bool tree_hides(const Tree *tree, NodeRef node) {
    return hides_any(tree) && node.op && arrangement_hides(tree->arrangement, node);
}

static void remove_if_hidden(Tree *tree, Row *row) {
    bool goes = row->kind == ROW_ARGUMENT ? tree_hides(tree, row_node(row))
                : row->kind == ROW_OP     ? row->is_hidden && !(row->is_layered && row->first)
                                          : !row->first && row->kind > ROW_BLOCK;
    if (!goes)
        return;
    row_unlink(row);
    if (tree->by_op[row->op->id] == row)
        tree->by_op[row->op->id] = NULL;
}

/* A heading goes when its last row has gone. */
static void remove_hidden_rows(Tree *tree, Row *top) {
    for (Row *row = top->first; row && pace_step(tree->pace);) {
        Row *next = row->first;
        for (; !next && row != top; row = row->parent) {
            next = row->next;
            remove_if_hidden(tree, row);
        }
        row = next;
    }
}

/* Everything else. */

void row_add_arguments(Tree *tree, Row *row, const Block *block) {
    for (uint32_t i = 0; i < block->head->arg_count; i++) {
        row_insert(row, row_create(tree, ROW_ARGUMENT, block_op(block)), NULL);
        row->last->of.argument = &block->head->args[i];
    }
}

static void add_block(Tree *tree, Row *row, const Block *block) {
    enum { OPS_IN_A_PREVIEW = 1024 };
    const Op *owner = block_op(block);
    if (owner->region_count > 1 || block->region->first->next) {
        row_insert(row, row_create(tree, ROW_BLOCK, row->op), NULL);
        row->last->of.block = block;
    }
    row_add_arguments(tree, row, block);
    Table groups = {0};
    size_t room = tree->is_preview ? OPS_IN_A_PREVIEW : SIZE_MAX;
    for (Op *op = block->first; op && room-- && pace_step(tree->pace); op = op_next(op))
        if (!tree_hides(tree, node_of_op(op)))
            row_add_op(tree, group_row(tree, &groups, row, op), op);
    table_free(&groups);
}

Row *tree_first_child(Tree *tree, Row *row) {
    if (row->is_built)
        return row->first;
    row->is_built = true;
    const Op *op = op_inner(row->op);
    bool by_layers = grouping_of(tree) == BY_LAYERS;
    if (row->calls) {
        layers_build_repeat(tree, row);
    } else if ((by_layers || grouping_of(tree) == BY_CONTROL) && !tree->is_patched &&
               executor_op(op) == EXEC_GRAPH && op == row->op && op_body(op) &&
               !op_body(op)->next) {
        build_graph(tree, row);
    } else if (!by_layers || row != tree->root || !layers_build(tree)) {
        each_region (region, op)
            each_block (block, region)
                add_block(tree, row, block);
    }
    if (hides_any(tree))
        remove_hidden_rows(tree, row);
    return row->first;
}
