#include "tui/tree/tree.h"

#include "dialects/builtin/func.h"
#include "ir/symbols.h"
#include "tui/tree/build.h"

/* The usual module around everything would only cost a level of indentation. */
Op *tree_top_op(const Module *module) {
    Op *only = op_body(module->root)->first;
    bool is_plain_module =
        op_has(only, TRAIT_SYMBOL_TABLE) && !only->next && op_body(only) && op_body(only)->first;
    return is_plain_module ? only : module->root;
}

static void start_over(Tree *tree, Module *module, const Flow *flow) {
    enum { ROOM_FOR_PATCHES = 4096 };
    arena_free(&tree->arena);
    if (tree->module != module)
        tree->toggled.count = 0;
    tree->generation++;
    tree->repeated_calls.count = 0;
    tree->module = module;
    tree->flow = flow;
    tree->version = module->journal.version;
    tree->journal_mark = journal_mark(&module->journal);
    tree->is_patched = tree->is_preview = false;
    tree->op_capacity = (size_t)module->op_count + ROOM_FOR_PATCHES;
    tree->by_op = arena_array(&tree->arena, Row *, tree->op_capacity);
    tree->by_context = arena_array(&tree->arena, ContextRows, flow->contexts.count);
    tree->root = arena_copy(&tree->arena, &(Row){.op = tree_top_op(module)}, sizeof(Row));
    tree->main = main_function(module);
}

void tree_preview(Tree *tree, Module *module, const Flow *flow) {
    start_over(tree, module, flow);
    tree->is_preview = true;
}

void tree_update(Tree *tree, Module *module, const Flow *flow) {
    if (tree->module == module && tree->version == module->journal.version && !tree->is_patched)
        return;
    start_over(tree, module, flow);
    /* The first lookup lists all symbols, which no key should have to wait for. */
    symbol_lookup(module->root, STR("main"));
}

void tree_exchange_rows(Tree *tree, Tree *other) {
    SWAP(*tree, *other);
    SWAP(tree->toggled, other->toggled);
    tree->folding = other->folding;
    tree->pace = other->pace;
    tree->generation = other->generation + 1;
}

void tree_invalidate(Tree *tree) {
    tree->version = UINT64_MAX;
}

void tree_free(Tree *tree) {
    arena_free(&tree->arena);
    vec_free(&tree->toggled);
    vec_free(&tree->repeated_calls);
}

/* Folding. */

bool row_can_fold(const Row *row) {
    if (row->kind != ROW_OP || (row->is_layered && (row->is_built || row->first)))
        return row->first != NULL;
    if (row->calls)
        return !row->is_built || row->first;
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
    if (row->calls == CALLS_AGAIN)
        return false;
    if (row->is_layered && tree->folding != FOLD_NONE)
        return row->starts_open && (tree->folding == FOLD_DEFAULT || row->kind != ROW_OP);
    if (tree->folding == FOLD_NONE || (tree->folding == FOLD_DEFAULT && is_filtered))
        return true;
    if (row->kind == ROW_OP && is_function(row->op))
        return row->op == tree->main ||
               (tree->folding == FOLD_DEFAULT && has_few_siblings(row->op));
    if (row->kind == ROW_OP &&
        (executor_op(row->op) == EXEC_GRAPH || op_has(row->op, TRAIT_SYMBOL_TABLE)))
        return true;
    bool is_construct = row->kind == ROW_OP || row->kind == ROW_LOOP || row->kind == ROW_COND;
    if (is_construct)
        return tree->folding == FOLD_DEFAULT;
    return row->kind == ROW_BRANCH;
}

/* Layers that have one output are told apart by how many of them are around each. */
static uint32_t layer_toggle_bit(const Row *row) {
    enum { FIRST = 20, BITS = 12 };
    uint32_t around = 0, steps = 0;
    for (const Row *above = row->parent; above && ++steps < BITS; above = above->parent)
        around += above->kind == ROW_LAYER && above->op == row->op;
    return 1U << (FIRST + around);
}

static uint32_t toggle_bit(const Row *row) {
    if (row->kind == ROW_LAYER)
        return layer_toggle_bit(row);
    /* A tree with groups has no loops or conds, so their bits are free. */
    if (row->kind == ROW_GROUP)
        return 1U << (ROW_LOOP + row->of.group->level);
    uint32_t position = row->kind + (row->kind == ROW_BRANCH ? MIN(row->of.context->index, 7) : 0);
    return 1U << position;
}

bool row_is_open(const Tree *tree, const Row *row) {
    bool toggled = row->is_repeat ? row->is_toggled
                                  : row->op->id < tree->toggled.count &&
                                        (tree->toggled.items[row->op->id] & toggle_bit(row));
    return is_open_by_default(tree, row) != toggled;
}

void row_set_open(Tree *tree, Row *row, bool open) {
    if (row_is_open(tree, row) == open)
        return;
    if (row->is_repeat)
        row->is_toggled = !row->is_toggled;
    else
        *vec_reach(&tree->toggled, row->op->id) ^= toggle_bit(row);
}

void tree_set_folding(Tree *tree, Folding folding) {
    tree->folding = folding;
    tree->toggled.count = 0;
}

void tree_reveal(Tree *tree, const Row *row) {
    for (Row *above = row->parent; above != tree->root; above = above->parent)
        row_set_open(tree, above, true);
}

/* Walking. */

Row *tree_first(Tree *tree) {
    return tree_first_child(tree, tree->root);
}

static bool can_enter(Tree *tree, Row *row, Reach reach) {
    if (reach == REACH_PROBLEMS)
        return row->first && (row->errors || row->warnings);
    if (reach == REACH_ALL && row->calls == CALLS_AGAIN)
        return false;
    return row_can_fold(row) && (reach == REACH_ALL || row_is_open(tree, row)) &&
           tree_first_child(tree, row);
}

static Row *last_below(Tree *tree, Row *row, Reach reach) {
    while (row && can_enter(tree, row, reach))
        row = row->last;
    return row;
}

Row *tree_last(Tree *tree, Reach reach) {
    return tree_first(tree) ? last_below(tree, tree->root->last, reach) : NULL;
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
    return row->parent == tree->root ? NULL : row->parent;
}

Row *row_walk(const Row *row, const Row *top) {
    if (row->first)
        return row->first;
    while (row != top && !row->next)
        row = row->parent;
    return row == top ? NULL : row->next;
}

static Row *row_of_op(Tree *tree, const Op *op) {
    if (!op || op == tree->root->op)
        return op ? tree->root : NULL;
    op = op_outer(op);
    Row *above = tree->by_op[op->id] ? NULL : row_of_op(tree, op_parent(op));
    if (above)
        tree_first_child(tree, above);
    return tree->by_op[op->id] ? tree->by_op[op->id] : above;
}

static Row *stand_in(Tree *tree, Row *parent, NodeRef node) {
    Row *row = row_create(tree, node_is_argument(node) ? ROW_ARGUMENT : ROW_OP, op_outer(node.op));
    row->of.argument = node.value;
    row->parent = parent;
    row->is_built = row->is_hidden = true;
    return row;
}

Row *tree_find(Tree *tree, NodeRef node) {
    Row *row = node.op && op_is_live(node.op) ? row_of_op(tree, node.op) : NULL;
    if (row && node.op != tree->root->op &&
        tree_hides(tree, (NodeRef){op_outer(node.op), node.value}))
        return stand_in(tree, row, node);
    if (row && node_is_argument(node))
        for (Row *child = tree_first_child(tree, row); child; child = child->next)
            if (child->kind == ROW_ARGUMENT && child->of.argument == node.value)
                return child;
    return row == tree->root ? NULL : row;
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
    if (row->kind == ROW_PORT)
        return row->of.port->node;
    return row->kind == ROW_ARGUMENT ? (NodeRef){row->op, row->of.argument} : node_of_op(row->op);
}
