#include "tui/drawing/folds.h"

#include "ir/naming.h"

enum { SMALLEST_FOLD = 3 };

/* A node, with what decides its group. With neither a name nor a context it stays alone. */
typedef struct Member {
    NodeRef node;
    Str name;
    const Context *context;
} Member;

bool enter_is_invariant(const Op *op) {
    return executor_op(op) == EXEC_ENTER && !loop_variable_of(op);
}

static Member by_role(const Flow *flow, NodeRef node, const Context *construct) {
    if (construct_around(flow, node) == construct) {
        if (enter_is_invariant(node.op))
            return (Member){node, STR("invariants")};
        if (executor_op(node.op) != EXEC_ISLAND && executor_op(node.op) != EXEC_CONTROL_TRIGGER)
            return (Member){node};
    }
    const Context *branch = construct_branch_of(flow, node, construct);
    if (construct->kind == CONTEXT_COND)
        return (Member){node, .context = branch};
    if (!branch)
        return (Member){node, construct->loop_cond ? STR("condition") : STR("body")};
    return (Member){node, branch->index ? STR("body") : STR("on leaving")};
}

/* The length of the name scope, with its last slash, that the construct's own nodes share. */
static size_t shared_scope(const Flow *flow, const Fold *all, const Context *construct) {
    Str shared = {0};
    for (size_t i = 0; i < all->count; i++) {
        Str name = op_node_name(all->nodes[i].op);
        if (!name.len || construct_around(flow, all->nodes[i]) != construct)
            continue;
        shared = shared.ptr ? shared : name;
        while (shared.len && (shared.ptr[shared.len - 1] != '/' || !str_starts(name, shared)))
            shared.len--;
    }
    return shared.len;
}

static Member by_scope(const Flow *flow, NodeRef node, const Context *construct, size_t shared) {
    const Context *nested = construct_below(flow, node, construct);
    Str name = op_node_name(node.op);
    if (nested || name.len <= shared)
        return (Member){node, .context = nested};
    const char *slash = memchr(name.ptr + shared, '/', name.len - shared);
    return (Member){node, slash ? str_between(name.ptr + shared, slash + 1) : STR("")};
}

static int compare_numbers(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_groups(const Member *a, const Member *b) {
    int order = compare_numbers(a->context ? (int64_t)a->context->id : -1,
                                b->context ? (int64_t)b->context->id : -1);
    return order ? order : str_compare(a->name, b->name);
}

static int compare_members(const void *a, const void *b) {
    const Member *first = a, *second = b;
    int order = compare_groups(first, second);
    return order ? order : compare_numbers(first->node.op->id, second->node.op->id);
}

static void add_group(FoldList *folds, Arena *arena, const Member *members, size_t count) {
    NodeRef *nodes = arena_array(arena, NodeRef, count);
    for (size_t i = 0; i < count; i++)
        nodes[i] = members[i].node;
    if (count >= SMALLEST_FOLD && (members->name.len || members->context))
        vec_push(folds, (Fold){members->name, members->context, nodes, count});
    else
        for (size_t i = 0; i < count; i++)
            vec_push(folds, (Fold){.nodes = &nodes[i], .count = 1});
}

void fold_nodes(FoldList *folds, Arena *arena, const Flow *flow, const Fold *all,
                const Context *construct, Division division) {
    Vec(Member) members = {0};
    size_t shared = division == DIVIDE_BY_SCOPE ? shared_scope(flow, all, construct) : 0;
    for (size_t i = 0; i < all->count; i++) {
        NodeRef node = all->nodes[i];
        vec_push(&members, division == DIVIDE_BY_ROLE    ? by_role(flow, node, construct)
                           : division == DIVIDE_BY_SCOPE ? by_scope(flow, node, construct, shared)
                                                         : (Member){node});
    }
    vec_sort(&members, compare_members);
    folds->count = 0;
    for (size_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count && !compare_groups(&members.items[first], &members.items[end]))
            end++;
        add_group(folds, arena, &members.items[first], end - first);
    }
    vec_free(&members);
}

static int compare_to_node(const void *op, const void *node) {
    return compare_numbers(((const Op *)op)->id, ((const NodeRef *)node)->op->id);
}

static int compare_nodes(const void *a, const void *b) {
    return compare_to_node(((const NodeRef *)a)->op, b);
}

void fold_sort(Fold *fold) {
    qsort(fold->nodes, fold->count, sizeof *fold->nodes, compare_nodes);
}

bool fold_has(const Fold *fold, const Op *op) {
    return op && bsearch(op, fold->nodes, fold->count, sizeof *fold->nodes, compare_to_node);
}
