#include "tui/tree.h"

#include "dialects/func.h"
#include "ir/naming.h"

/* The rows that stand for one context. */
typedef struct ContextRows {
    Row *own, *invariants, *condition;
} ContextRows;

static Row *new_row(Tree *tree, RowKind kind, Op *op) {
    Row *row = arena_new(&tree->arena, Row);
    row->kind = (uint8_t)kind;
    row->op = op;
    row->is_built = kind != ROW_OP;
    return row;
}

static void insert(Row *parent, Row *row, Row *before) {
    row->parent = parent;
    row->next = before;
    row->prev = before ? before->prev : parent->last;
    *(row->prev ? &row->prev->next : &parent->first) = row;
    *(before ? &before->prev : &parent->last) = row;
}

static void add_op(Tree *tree, Row *parent, Op *op) {
    insert(parent, tree->by_op[op->id] = new_row(tree, ROW_OP, op), NULL);
}

/* Graphs. */

typedef struct GraphRows {
    Tree *tree;
    Row *graph;
    Vec(const Context *) constructs;
} GraphRows;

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
    insert(parent, row, before);
    return row;
}

static Row *context_row(Tree *tree, RowKind kind, const Context *context) {
    Row *row = new_row(tree, kind, context->opener);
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

static void place_construct(GraphRows *g, const Context *context) {
    Row *row = construct_row(g, context);
    if (!row->parent)
        insert(holder_row(g, row->of.context->parent), row, NULL);
}

/* A variable reads in the order that a value flows through it. */
static void add_to_variable(GraphRows *g, Op *node, Op *merge, const Context *frame) {
    static const int order[NOT_EXECUTOR] = {[EXEC_ENTER] = 1,  [EXEC_SOURCE] = 2, [EXEC_MERGE] = 3,
                                            [EXEC_SWITCH] = 4, [EXEC_SINK] = 5,   [EXEC_EXIT] = 6};
    Row **merge_row = &g->tree->by_op[merge->id];
    if (!*merge_row) {
        Row *variable = new_row(g->tree, ROW_VARIABLE, merge);
        variable->of.context = frame;
        variable->number = construct_row(g, frame)->number++;
        add_op(g->tree, insert_ranked(construct_row(g, frame), variable), merge);
    }
    Row *variable = (*merge_row)->parent, *before = NULL;
    if (node == merge)
        return;
    for (Row *other = variable->last;
         other && order[executor_op(other->op)] > order[executor_op(node)]; other = other->prev)
        before = other;
    insert(variable, g->tree->by_op[node->id] = new_row(g->tree, ROW_OP, node), before);
}

/* A faulty Merge is part of no cond, but should still follow those that it reads. */
static void place_merged_conds(GraphRows *g, const Op *merge, const Context *around) {
    each_operand (use, merge) {
        const Context *context = flow_value_context(g->tree->flow, g->graph->op, use->value);
        if (context->kind == CONTEXT_BRANCH && !context_is_loop_test(context) &&
            context->parent->parent == around)
            place_construct(g, context->parent);
    }
}

static void add_node(GraphRows *g, Op *node) {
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
        add_op(tree,
               part_row(g, &tree->by_context[construct->id].invariants, ROW_INVARIANTS, construct,
                        construct),
               node);
    else if (construct)
        insert_ranked(construct_row(g, construct),
                      tree->by_op[node->id] = new_row(tree, ROW_OP, node));
    else
        add_op(tree, holder_row(g, info->context), node);
    if (construct && (executor_op(node) == EXEC_MERGE || executor_op(node) == EXEC_EXIT))
        place_construct(g, construct);
}

static void build_graph(Tree *tree, Row *row) {
    GraphRows g = {.tree = tree, .graph = row};
    const Block *body = op_body(row->op);
    Op *fetch = executor_op(body->last) == EXEC_FETCH ? body->last : NULL;
    each_op (node, body) {
        prefetch_inputs_beyond(node);
        if (node != fetch)
            add_node(&g, node);
    }
    for (size_t i = 0; i < g.constructs.count; i++)
        place_construct(&g, g.constructs.items[i]);
    if (fetch)
        add_op(tree, row, fetch);
    vec_free(&g.constructs);
}

/* Name scopes and devices. */

enum { DEEPEST_GROUP = 12 };

static Grouping grouping_of(const Tree *tree) {
    return tree->arrangement ? tree->arrangement->grouping : BY_CONTROL;
}

static Row *enter_group(Tree *tree, Table *groups, Row *parent, Str name, Op *op) {
    Pair *pair = map_pair(groups, &tree->arena, name);
    if (!pair->value) {
        Group *group = arena_new(&tree->arena, Group);
        *group = (Group){name, parent->kind == ROW_GROUP ? parent->of.group->level + 1 : 0};
        insert(parent, pair->value = new_row(tree, ROW_GROUP, op), NULL);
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
    for (size_t i = 0, level = 0; i < name.len && level < DEEPEST_GROUP; i++) {
        if (name.ptr[i] != '/')
            continue;
        row = enter_group(tree, groups, row, (Str){name.ptr, i + 1}, op);
        level++;
    }
    return row;
}

/* Hiding. */

static bool tree_hides(const Tree *tree, NodeRef node) {
    return tree->arrangement && node.op && arrangement_hides(tree->arrangement, node);
}

static void remove_if_hidden(Tree *tree, Row *row) {
    bool is_node = row->kind == ROW_OP || row->kind == ROW_ARGUMENT;
    if (is_node ? !tree_hides(tree, row_node(row)) : row->first || row->kind == ROW_BLOCK)
        return;
    *(row->prev ? &row->prev->next : &row->parent->first) = row->next;
    *(row->next ? &row->next->prev : &row->parent->last) = row->prev;
    if (row->kind == ROW_OP)
        tree->by_op[row->op->id] = NULL;
}

/* A heading goes when its last row has gone. */
static void remove_hidden_rows(Tree *tree, Row *top) {
    for (Row *row = top->first; row;) {

        Row *next = row->first;
        for (; !next && row != top; row = row->parent) {
            next = row->next;
            remove_if_hidden(tree, row);
        }
        row = next;
    }
}

/* Everything else. */

static void add_block(Tree *tree, Row *row, const Block *block) {
    const Op *owner = block_op(block);
    if (owner->region_count > 1 || block->region->first->next) {
        insert(row, new_row(tree, ROW_BLOCK, row->op), NULL);
        row->last->of.block = block;
    }
    for (uint32_t i = 0; i < block->head->arg_count; i++) {
        insert(row, new_row(tree, ROW_ARGUMENT, block_op(block)), NULL);
        row->last->of.argument = &block->head->args[i];
    }
    Table groups = {0};
    each_op (op, block)
        if (!tree_hides(tree, node_of_op(op)))
            add_op(tree, group_row(tree, &groups, row, op), op);
    table_free(&groups);
}

static Row *first_child(Tree *tree, Row *row) {
    if (row->is_built)
        return row->first;
    row->is_built = true;
    const Op *op = op_inner(row->op);
    if (grouping_of(tree) == BY_CONTROL && executor_op(op) == EXEC_GRAPH && op == row->op &&
        op_body(op) && !op_body(op)->next) {
        build_graph(tree, row);
    } else {
        each_region (region, op)
            each_block (block, region)
                add_block(tree, row, block);
    }
    const Arrangement *arrangement = tree->arrangement;
    if (arrangement && (arrangement->hides_trivia || arrangement->filter.len))
        remove_hidden_rows(tree, row);
    return row->first;
}

/* The usual module around everything would only cost a level of indentation. */
static Op *top_op(const Module *module) {
    Op *only = op_body(module->root)->first;
    bool is_plain_module =
        op_has(only, TRAIT_SYMBOL_TABLE) && !only->next && op_body(only) && op_body(only)->first;
    return is_plain_module ? only : module->root;
}

static void drop_rows(Tree *tree) {
    arena_free(&tree->arena);
    free(tree->by_op);
    free(tree->by_context);
}

bool tree_update(Tree *tree, Module *module, const Flow *flow) {
    if (tree->module == module && tree->version == module->journal.version)
        return false;
    drop_rows(tree);
    if (tree->module != module)
        tree->toggled.count = 0;
    tree->generation++;
    tree->module = module;
    tree->flow = flow;
    tree->version = module->journal.version;
    tree->root = (Row){.op = top_op(module)};
    tree->by_op =
        memset(mem_bulk(module->op_count * sizeof(Row *)), 0, module->op_count * sizeof(Row *));
    tree->by_context = mem_zeroed(flow->contexts.count, sizeof *tree->by_context);
    tree->main = main_function(module);
    /* The first lookup lists all symbols, which no key should have to wait for. */
    symbol_lookup(module->root, STR("main"));
    return true;
}

void tree_invalidate(Tree *tree) {
    tree->version = UINT64_MAX;
}

void tree_free(Tree *tree) {
    drop_rows(tree);
    vec_free(&tree->toggled);
}

/* Folding. */

bool row_can_fold(const Row *row) {
    if (row->kind != ROW_OP)
        return row->first != NULL;
    each_region (region, op_inner(row->op))
        if (region->first && region->first->first)
            return true;
    return false;
}

static bool has_few_siblings(const Op *op) {
    enum { FEW = 4 };
    int count = 0;
    for (const Op *other = op->block->first; other && count <= FEW; other = other->next)
        count++;
    return count <= FEW;
}

static bool is_open_by_default(const Tree *tree, const Row *row) {
    bool is_filtered = tree->arrangement && tree->arrangement->filter.len;
    if (tree->folding == FOLD_NONE || (tree->folding == FOLD_SENSIBLY && is_filtered))
        return true;
    if (row->kind == ROW_OP && is_function(row->op))
        return row->op == tree->main ||
               (tree->folding == FOLD_SENSIBLY && has_few_siblings(row->op));
    if (row->kind == ROW_OP &&
        (executor_op(row->op) == EXEC_GRAPH || op_has(row->op, TRAIT_SYMBOL_TABLE)))
        return true;
    bool is_construct = row->kind == ROW_OP || row->kind == ROW_LOOP || row->kind == ROW_COND;
    if (is_construct)
        return tree->folding == FOLD_SENSIBLY;
    return row->kind == ROW_BRANCH;
}

static uint16_t toggle_bit(const Row *row) {
    /* A tree with groups has no loops or conds, so their bits are free. */
    if (row->kind == ROW_GROUP)
        return (uint16_t)(1U << (ROW_LOOP + row->of.group->level));
    uint32_t position = row->kind + (row->kind == ROW_BRANCH ? MIN(row->of.context->index, 7) : 0);
    return (uint16_t)(1U << position);
}

bool row_is_open(const Tree *tree, const Row *row) {
    bool toggled =
        row->op->id < tree->toggled.count && (tree->toggled.items[row->op->id] & toggle_bit(row));
    return is_open_by_default(tree, row) != toggled;
}

void row_set_open(Tree *tree, const Row *row, bool open) {
    if (row_is_open(tree, row) == open)
        return;
    *vec_reach(&tree->toggled, row->op->id) ^= toggle_bit(row);
}

void tree_set_folding(Tree *tree, Folding folding) {
    tree->folding = folding;
    tree->toggled.count = 0;
}

void tree_reveal(Tree *tree, const Row *row) {
    for (row = row->parent; row != &tree->root; row = row->parent)
        row_set_open(tree, row, true);
}

/* Walking. */

Row *tree_first(Tree *tree) {
    return first_child(tree, &tree->root);
}

static bool can_enter(Tree *tree, Row *row, Reach reach) {
    if (reach == REACH_PROBLEMS)
        return row->first && (row->errors || row->warnings);
    return row_can_fold(row) && (reach == REACH_ALL || row_is_open(tree, row)) &&
           first_child(tree, row);
}

static Row *last_below(Tree *tree, Row *row, Reach reach) {
    while (row && can_enter(tree, row, reach))
        row = row->last;
    return row;
}

Row *tree_last(Tree *tree, Reach reach) {
    return tree_first(tree) ? last_below(tree, tree->root.last, reach) : NULL;
}

Row *tree_next(Tree *tree, Row *row, Reach reach) {
    if (can_enter(tree, row, reach))
        return row->first;
    while (row && !row->next)
        row = row->parent;
    return row ? row->next : NULL;
}

Row *tree_previous(Tree *tree, Row *row, Reach reach) {
    if (row->prev)
        return last_below(tree, row->prev, reach);
    return row->parent == &tree->root ? NULL : row->parent;
}

static Row *row_of_op(Tree *tree, const Op *op) {
    if (!op || op == tree->root.op)
        return op ? &tree->root : NULL;
    op = op_outer(op);
    Row *above = tree->by_op[op->id] ? NULL : row_of_op(tree, op_parent(op));
    if (above)
        first_child(tree, above);
    return tree->by_op[op->id] ? tree->by_op[op->id] : above;
}

static Row *stand_in(Tree *tree, Row *parent, NodeRef node) {
    Row *row = new_row(tree, node_is_argument(node) ? ROW_ARGUMENT : ROW_OP, op_outer(node.op));
    row->of.argument = node.value;
    row->parent = parent;
    row->is_built = row->is_hidden = true;
    return row;
}

Row *tree_find(Tree *tree, NodeRef node) {
    Row *row = node.op && op_is_live(node.op) ? row_of_op(tree, node.op) : NULL;
    if (row && node.op != tree->root.op &&
        tree_hides(tree, (NodeRef){op_outer(node.op), node.value}))
        return stand_in(tree, row, node);
    if (row && node_is_argument(node))
        for (Row *child = first_child(tree, row); child; child = child->next)
            if (child->kind == ROW_ARGUMENT && child->of.argument == node.value)
                return child;
    return row == &tree->root ? NULL : row;
}

uint32_t row_depth(Row *row) {
    uint32_t level = 0;
    const Row *known = row;
    for (; !known->level && known->parent; known = known->parent)
        level++;
    level += known->level;
    for (uint32_t own = level; row != known; row = row->parent)
        row->level = own--;
    return level - 1;
}

NodeRef row_node(const Row *row) {
    return row->kind == ROW_ARGUMENT ? (NodeRef){row->op, row->of.argument} : node_of_op(row->op);
}
