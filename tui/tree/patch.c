/* Takes a small edit into the rows that there are, without the flow analysis. */
#include "tui/tree/build.h"

enum { MOST_CHANGES = 1000, FARTHEST_NEIGHBOUR = 64 };

typedef struct Changes {
    const Change *items;
    size_t count;
} Changes;

/* Each change moves the version on by one, whether it is made or taken back. So if the numbers
 * agree, the journal has gone in one direction only. */
static bool find_changes(const Tree *tree, Changes *changes) {
    const Journal *journal = &tree->module->journal;
    size_t now = journal_mark(journal), then = tree->journal_mark;
    size_t count = now > then ? now - then : then - now;
    if (!count || count > MOST_CHANGES || journal->version - tree->version != count ||
        (now < then && count > journal->undone_changes.count))
        return false;
    *changes = (Changes){now > then ? &journal->changes.items[then]
                                    : &vec_last(&journal->undone_changes) + 1 - count,
                         count};
    return true;
}

static void remove_row_of(Tree *tree, const Op *op) {
    Row *top = tree->by_op[op->id];
    if (!top)
        return;
    /* The weights that were shown at an op outlive it. */
    while (top->is_layered && top->first && top->first->is_supply) {
        Row *supply = top->first;
        row_unlink(supply);
        row_insert(top->parent, supply, top);
        supply->level = 0;
    }
    row_unlink(top);
    for (const Row *row = top; row; row = row_walk(row, top))
        if (tree->by_op[row->op->id] == row)
            tree->by_op[row->op->id] = NULL;
}

static Row *nearest_row(const Tree *tree, const Op *op, bool is_above) {
    for (int i = 0; op && i < FARTHEST_NEIGHBOUR; i++, op = is_above ? op->prev : op->next)
        if (tree->by_op[op->id])
            return tree->by_op[op->id];
    return NULL;
}

static bool lacks_row(const Tree *tree, Op *op) {
    if (!op_is_live(op) || op_outer(op) != op || tree->by_op[op->id] ||
        tree_hides(tree, node_of_op(op)))
        return false;
    const Op *owner = op_outer(op_parent(op));
    const Row *holder = owner == tree->root->op ? tree->root : tree->by_op[owner->id];
    return holder && holder->is_built;
}

static bool add_beside_neighbour(Tree *tree, Op *op) {
    Row *above = nearest_row(tree, op, true), *below = nearest_row(tree, op, false);
    if (!above && !below)
        return false;
    Row *near = above ? above : below;
    /* These two headings describe themselves by what they hold. */
    if (near->parent->kind == ROW_VARIABLE || near->parent->kind == ROW_INVARIANTS)
        near = near->parent;
    tree->by_op[op->id] = row_create(tree, ROW_OP, op);
    row_insert(near->parent, tree->by_op[op->id], above ? near->next : near);
    return true;
}

/* By layers, a function's rows are below a call of it, and would be lost with either. */
static bool moves_a_home(const Tree *tree, const Change *change) {
    const Row *row = change->kind == CHANGE_PLACE ? tree->by_op[change->op->id] : NULL;
    return row && row->is_layered &&
           (row->calls == CALLS_AT_HOME || (row->is_built && op_inner(row->op)->region_count));
}

static void forget_repeats(Tree *tree) {
    vec_each (call, &tree->repeated_calls) {
        (*call)->first = (*call)->last = NULL;
        (*call)->is_built = false;
    }
    tree->repeated_calls.count = 0;
}

bool tree_patch(Tree *tree) {
    Module *module = tree->module;
    Changes changes;
    if (!find_changes(tree, &changes) || module->op_count > tree->op_capacity ||
        tree_top_op(module) != tree->root->op)
        return false;
    forget_repeats(tree);
    vec_each (change, &changes) {
        if (change->kind == CHANGE_HEAD || moves_a_home(tree, change))
            return false;
        if (change->kind == CHANGE_PLACE)
            remove_row_of(tree, change->op);
    }
    vec_each (change, &changes)
        if (change->kind == CHANGE_PLACE && lacks_row(tree, change->op) &&
            !add_beside_neighbour(tree, change->op))
            return false;
    tree->version = module->journal.version;
    tree->journal_mark = journal_mark(&module->journal);
    tree->is_patched = true;
    return true;
}
