/* Sorts parts into name scopes, and takes out the groups that only wrap another. */
#include "dialects/analysis/flow.h"
#include "dialects/tf/calls.h"
#include "tui/drawing/parts.h"
#include "tui/tree/scopes.h"

enum {
    MOST_CHILDREN = 160, /* more are cut into runs */
    RUNS = 16,
    FEW_BOXES = 10,
};

typedef struct Nesting {
    Parts *parts;
    Scopes scopes;
} Nesting;

Part *part_shown_for(Part *part) {
    while (part && !part->is_shown)
        part = part->reader ? part->reader : part->parent;
    return part;
}

static void enter_scopes(Nesting *n, Part *part) {
    Str name;
    for (int depth = 0; depth < DEEPEST_SCOPE && name_take_scope(&part->name, &name); depth++) {
        void **scope = scopes_place(&n->scopes, part->parent, name);
        if (!*scope)
            *scope = part_create(n->parts, PART_SCOPE, (NodeRef){0}, name, part->parent);
        part->parent = *scope;
        part->parent->position = MAX(part->parent->position, part->position);
    }
}

static void enter_namesake(Nesting *n, Part *node) {
    Part *scope = scopes_find(&n->scopes, node->parent, node->name);
    if (scope) {
        node->parent = scope;
        node->name = STR("");
        scope->position = MAX(scope->position, node->position);
    }
}

static void add_to_groups(Nesting *n, Part *part) {
    for (; part->parent; part = part->parent) {
        if (part->node.op && part_is_group(part))
            enter_scopes(n, part);
        vec_push(&part->parent->children, part);
        if (part->parent->is_shown)
            return;
        part->parent->is_shown = true;
    }
}

static Str joined(Parts *parts, Str first, const char *between, Str second) {
    return arena_printf(&parts->arena, "%.*s%s%.*s", STR_ARG(first), between, STR_ARG(second));
}

static int compare_positions(const void *a, const void *b) {
    const Part *first = *(Part *const *)a, *second = *(Part *const *)b;
    return first->position != second->position ? (first->position > second->position ? 1 : -1)
                                               : str_compare(first->name, second->name);
}

static void adopt(Part *group, Part *child) {
    child->parent = group;
    group->size += child->size;
    vec_push(&group->children, child);
}

static void cut_into_runs(Parts *parts, Part *group) {
    size_t count = group->children.count, length = (count + RUNS - 1) / RUNS;
    if (count <= MOST_CHILDREN)
        return;
    Part whole = *group;
    group->children = (PartList){0};
    group->size = 0;
    for (size_t first = 0; first < count; first += length) {
        size_t end = MIN(first + length, count);
        Str name = joined(parts, whole.children.items[first]->name, " … ",
                          whole.children.items[end - 1]->name);
        Part *run = part_create(parts, PART_SCOPE, (NodeRef){0}, name, group);
        for (size_t i = first; i < end; i++) {
            Part *child = whole.children.items[i];
            adopt(child->kind == PART_INPUT || child->kind == PART_OUTPUT ? group : run, child);
        }
        run->is_run = true;
        run->is_shown = run->children.count > 0;
        cut_into_runs(parts, run);
        if (run->is_shown)
            adopt(group, run);
    }
    vec_free(&whole.children);
}

/* Such a name says nothing. It stays as a scope where a call was inlined. */
static bool is_named_for_call(const Part *part) {
    return str_find(part->name, STR("PartitionedCall")) != NULL;
}

static void give_way(Part *part, Part *to) {
    part->is_shown = false;
    part->reader = to;
}

/* Returns what takes the place of a group that has one child. */
static Part *unwrap(Parts *parts, Part *group) {
    Part *only = group->children.items[0];
    Str name = group->kind == PART_CALL || is_named_for_call(group) ? only->name
               : only->kind == PART_CALL                            ? group->name
                                         : joined(parts, group->name, "/", only->name);
    if (group->kind != PART_BRANCH) {
        only->name = name;
        only->position = group->position;
        give_way(group, only);
        return only;
    }
    if (only->kind == PART_SCOPE || only->kind == PART_CALL) {
        SWAP(group->children, only->children);
        vec_each (child, &group->children)
            (*child)->parent = group;
        give_way(only, group);
    }
    return group;
}

/* A scope is the loop or cond whose LoopCond or Merges it holds. */
static void note_control_flow(Part *scope, const Part *child) {
    ExecutorOp which = child->kind == PART_NODE ? executor_op(child->node.op) : NOT_EXECUTOR;
    if (which == EXEC_LOOP_COND)
        scope->kind = PART_LOOP;
    else if (which == EXEC_MERGE && scope->kind == PART_SCOPE && !is_loop_merge(child->node.op))
        scope->kind = PART_COND;
}

/* The recursion is as deep as the calls and scopes, which are bounded. */
static Part *settle(Parts *parts, Part *part) {
    part->size = !part_is_group(part);
    vec_each (child, &part->children) {
        *child = settle(parts, *child);
        (*child)->parent = part;
        part->size += (*child)->size;
    }
    if (part->kind == PART_CALL && part->node.op && is_named_for_call(part))
        part->name = callee_name(op_inner(part->node.op), 0);
    if (part->children.count == 1 && part->parent && part->kind < PART_LOOP)
        return unwrap(parts, part);
    if (part->kind == PART_SCOPE)
        vec_each (child, &part->children)
            note_control_flow(part, *child);
    vec_sort(&part->children, compare_positions);
    cut_into_runs(parts, part);
    return part;
}

/* A picture of one box would say nothing. */
static void open_bulk(Part *group) {
    size_t boxes = 0;
    for (uint32_t total = group->size; group;) {
        group->is_open = true;
        Part *largest = NULL;
        vec_each (child, &group->children) {
            boxes += (*child)->kind != PART_INPUT && (*child)->kind != PART_OUTPUT;
            if (part_is_group(*child) && (!largest || (*child)->size > largest->size))
                largest = *child;
        }
        bool is_bulk = largest && (boxes == 1 || (boxes < FEW_BOXES && largest->kind < PART_LOOP &&
                                                  largest->size > total / 4 * 3));
        group = is_bulk ? largest : NULL;
        boxes--;
    }
}

void parts_nest(Parts *parts) {
    Nesting n = {parts};
    PartList leaves = {0};
    vec_each (part, &parts->all)
        if ((*part)->is_shown)
            vec_push(&leaves, *part);
    vec_each (leaf, &leaves)
        if ((*leaf)->kind == PART_NODE)
            enter_scopes(&n, *leaf);
    vec_each (leaf, &leaves)
        if ((*leaf)->kind == PART_NODE)
            enter_namesake(&n, *leaf);
    vec_each (leaf, &leaves)
        add_to_groups(&n, *leaf);
    settle(parts, parts->root);
    open_bulk(parts->root);
    vec_free(&leaves);
    scopes_free(&n.scopes);
}
