/* Merges islands wherever that cannot make a cycle. An island joins the first node that uses it, or
 * the last one that it uses, if that is an island; this repeats until nothing changes. The groups
 * of a graph are planned once, on plain arrays, and each is then one rewrite.
 *
 * An island runs as a whole. So, unlike in TensorFlow, islands merge only if they are in one branch
 * and frame, and the same outputs need them. Needs the flow analysis. */
#include "dialects/analysis/dependence.h"
#include "dialects/analysis/effects.h"
#include "rewrite/graph/surgery.h"
#include "rewrite/passes/passes.h"

#define NONE UINT32_MAX

/* A node, by its position in the graph. A group of islands sits at the position of its leader. */
typedef struct Member {
    Op *op;
    uint32_t leader, next;
    uint32_t first, last;   /* of a leader: its members */
    uint32_t edges[2];      /* where its inputs and its users begin in the plan's lists */
    const Context *context; /* NULL if it must stay apart */
    Mask needs;
    bool is_island;
} Member;

enum Side { INPUTS, USERS };

typedef struct Plan {
    Vec(Member) members; /* of every graph planned so far, each followed by one that is no node */
    Vec(uint32_t) edges[2];
    Vec(uint32_t) position; /* by op; 0 if it has none. A graph has one once it is planned. */
    Flow flow;
    Masks needs;
    const Op *searched_graph; /* the last one that was searched for effects */
    bool found_effects;
    bool like_tensorflow;
} Plan;

static uint32_t leader_of(Plan *plan, uint32_t position) {
    Member *members = plan->members.items;
    while (members[position].leader != position)
        position = members[position].leader = members[members[position].leader].leader;
    return position;
}

static uint32_t position_of(const Plan *plan, const Op *op) {
    return op && op->id < plan->position.count ? plan->position.items[op->id] : 0;
}

/* Its inputs are listed by op, since some may have no position yet. */
static void add_member(Plan *plan, Op *node, UseList *inputs) {
    uint32_t at = plan->position.items[node->id] = (uint32_t)plan->members.count;
    vec_push(&plan->members, (Member){node,
                                      at,
                                      NONE,
                                      at,
                                      at,
                                      {(uint32_t)plan->edges[INPUTS].count},
                                      .is_island = sound_body(node, EXEC_ISLAND) != NULL});
    node_inputs(node, inputs);
    vec_each (use, inputs)
        if (value_op((*use)->value) && value_op((*use)->value)->block == node->block)
            vec_push(&plan->edges[INPUTS], value_op((*use)->value)->id);
}

static void list_members(Plan *plan, const Op *graph) {
    size_t first_input = plan->edges[INPUTS].count;
    UseList inputs = {0};
    each_op (node, op_body(graph))
        add_member(plan, node, &inputs);
    vec_free(&inputs);
    vec_push(&plan->members, (Member){.edges = {(uint32_t)plan->edges[INPUTS].count}});
    for (size_t e = first_input; e < plan->edges[INPUTS].count; e++)
        plan->edges[INPUTS].items[e] = plan->position.items[plan->edges[INPUTS].items[e]];
}

/* Turns the inputs around by a counting sort, which spares a visit to every user in the IR. */
static void list_users(Plan *plan, uint32_t begin, uint32_t end) {
    Member *members = plan->members.items;
    const uint32_t *inputs = plan->edges[INPUTS].items;
    uint32_t listed = members[begin].edges[INPUTS];
    for (uint32_t e = listed; e < members[end].edges[INPUTS]; e++)
        members[inputs[e]].edges[USERS]++;
    for (uint32_t i = begin; i <= end; i++)
        members[i].edges[USERS] = listed += members[i].edges[USERS];
    (void)vec_reach(&plan->edges[USERS], listed);
    for (uint32_t i = begin; i < end; i++)
        for (uint32_t e = members[i].edges[INPUTS]; e < members[i + 1].edges[INPUTS]; e++)
            plan->edges[USERS].items[--members[inputs[e]].edges[USERS]] = i;
}

static bool run_together(const Member *a, const Member *b) {
    return a->context && a->context == b->context && a->needs == b->needs;
}

/* Joins the group with its nearest neighbour on one side, if that is a group of islands. */
static bool join_nearest(Plan *plan, uint32_t leader, enum Side side) {
    Member *members = plan->members.items, *group = &members[leader];
    if (!group->is_island || group->leader != leader)
        return false;
    uint32_t nearest = NONE;
    for (uint32_t m = group->first; m != NONE; m = members[m].next) {
        for (uint32_t e = members[m].edges[side]; e < members[m + 1].edges[side]; e++) {
            uint32_t other = leader_of(plan, plan->edges[side].items[e]);
            if (other != leader && (nearest == NONE || (other < nearest) == (side == USERS)))
                nearest = other;
        }
    }
    if (nearest == NONE || !members[nearest].is_island || (nearest > leader) != (side == USERS) ||
        !(plan->like_tensorflow || run_together(group, &members[nearest])))
        return false;
    Member *host = &members[nearest], *front = side == USERS ? group : host,
           *back = side == USERS ? host : group;
    members[front->last].next = back->first;
    host->first = front->first;
    host->last = back->last;
    group->leader = nearest;
    return true;
}

/* No rewrite of this pass changes the answer. */
static bool any_has_effects(Plan *plan, const Op *graph) {
    if (plan->searched_graph != graph) {
        const Op *node = op_body(graph)->first;
        while (node && is_pure(node))
            node = op_next(node);
        plan->searched_graph = graph;
        plan->found_effects = node != NULL;
    }
    return plan->found_effects;
}

/* With no outputs declared any node may be fetched alone, and must not come to have an effect. */
static bool needs_outputs(Plan *plan, const Op *graph) {
    return graph_lacks_outputs(graph) && any_has_effects(plan, graph);
}

/* The island that gathers the fetched values is new. */
static const Context *context_of(const Plan *plan, uint32_t position) {
    const Member *member = &plan->members.items[position];
    bool is_new = member->op->id >= plan->flow.op_count;
    return is_new ? flow_node(&plan->flow, op_parent(member->op))->construct
                  : flow_node(&plan->flow, member->op)->context;
}

/* What no output needs, such as an initializer, is still fetched apart from the outputs. */
static void mark_all_needs(Plan *plan, const Op *graph) {
    Masks *needs = &plan->needs;
    size_t roots = (size_t)__builtin_popcountll(mark_needs(needs, graph));
    if (!results_run_apart(graph) && !any_has_effects(plan, graph))
        return;
    for (const Op *node = op_body(graph)->last; node; node = node->prev)
        if (!mask_of(needs, node))
            spread_to_inputs(needs, node, nth_mask(roots++));
}

static void classify(Plan *plan, const Op *graph, uint32_t begin, uint32_t end) {
    if (needs_outputs(plan, graph))
        return;
    if (!graph_lacks_outputs(graph))
        mark_all_needs(plan, graph);
    for (uint32_t i = begin; i < end; i++) {
        Member *member = &plan->members.items[i];
        member->needs = mask_of(&plan->needs, member->op);
        member->context = member->needs & MASK_OF_OTHERS ? NULL : context_of(plan, i);
    }
}

static void plan_graph(Plan *plan, const Op *graph) {
    (void)vec_reach(&plan->position, op_module(graph)->op_count);
    uint32_t begin = plan->position.items[graph->id] = (uint32_t)plan->members.count;
    list_members(plan, graph);
    uint32_t end = (uint32_t)plan->members.count - 1;
    classify(plan, graph, begin, end);
    list_users(plan, begin, end);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = end; i-- > begin;)
            changed |= join_nearest(plan, i, USERS);
        for (uint32_t i = begin; i < end; i++)
            changed |= join_nearest(plan, i, INPUTS);
    }
}

static void begin(Rewriter *rewriter) {
    Plan *plan = rewriter->state = mem_zeroed(1, sizeof(Plan));
    plan->like_tensorflow = rewriter->hazards;
    if (!rewriter->only_explains)
        flow_update(&plan->flow, rewriter->module);
    vec_reserve(&plan->members, rewriter->module->op_count);
    vec_push(&plan->members, (Member){0});
}

static void end(Rewriter *rewriter) {
    Plan *plan = rewriter->state;
    vec_free(&plan->members);
    vec_free(&plan->edges[INPUTS]);
    vec_free(&plan->edges[USERS]);
    vec_free(&plan->position);
    flow_free(&plan->flow);
    vec_free(&plan->needs);
    free(plan);
}

/* The fetch. */

static bool has_repeated_operand(const Op *op) {
    Table seen = {0};
    bool repeats = false;
    each_operand (use, op)
        repeats |= !set_add(&seen, use->value);
    table_free(&seen);
    return repeats;
}

/* The island would make each result wait for the others, and die with any of them. */
static bool can_gather(Plan *plan, const Op *graph) {
    const Op *fetch = op_body(graph)->last;
    each_operand (use, fetch)
        if (flow_value_context(&plan->flow, graph, use->value)->kind != CONTEXT_GRAPH)
            return false;
    return fetch->operand_count ? !results_run_apart(graph) : !needs_outputs(plan, graph);
}

static bool fetch_is_scattered(Rewriter *rewriter, const Op *graph) {
    const Block *body = position_of(rewriter->state, graph) ? NULL : sound_body(graph, EXEC_GRAPH);
    if (!body)
        return false;
    const Op *fetch = body->last, *island = fetch->prev;
    if (!rewriter->hazards && !can_gather(rewriter->state, graph))
        return false;
    if (!sound_body(island, EXEC_ISLAND) || fetch->operand_count + 1 < island->result_count)
        return true;
    each_operand (use, fetch)
        if (use->value != &island->results[use_index(use)])
            return true;
    return has_repeated_operand(island) ||
           (!fetch->operand_count && (island->operand_count || op_body(island)->first->next));
}

static void gather_fetch(Rewriter *rewriter, Op *graph) {
    Op *fetch = op_body(graph)->last;
    if (rewriter->hazards && fetch->operand_count > 1 && !can_gather(rewriter->state, graph))
        rewriter_warn(rewriter, fetch, "now makes each output wait for the others");
    ValueList values = {0};
    each_operand (use, fetch)
        vec_push(&values, use->value);
    uint32_t count = data_operand_count(fetch);
    Op *island = island_create(rewriter->module, values.items, count, vec_from(&values, count),
                               values.count - count, op_location(fetch));
    edit_insert_before(island, fetch);
    values.count = MIN(values.count, count + 1);
    for (size_t i = 0; i < values.count; i++)
        values.items[i] = &island->results[i];
    edit_set_operands(fetch, values.items, values.count);
    vec_free(&values);
    plan_graph(rewriter->state, graph);
    rewriter_revisit(rewriter, island);
}

/* Groups. */

static bool leads_a_group(Rewriter *rewriter, const Op *op) {
    Plan *plan = rewriter->state;
    if (executor_op(op) != EXEC_ISLAND)
        return false;
    if (!position_of(plan, op_parent(op)) && sound_body(op_parent(op), EXEC_GRAPH))
        plan_graph(plan, op_parent(op));
    const Member *member = &plan->members.items[position_of(plan, op)];
    return member->op == op && member->leader == position_of(plan, op) &&
           member->first != member->last;
}

static bool is_in_group(Plan *plan, const Op *op, const Op *leader) {
    uint32_t position = position_of(plan, op_ancestor_in(op, leader->block));
    return position && leader_of(plan, position) == position_of(plan, leader);
}

typedef struct Merged {
    ValueList controls, exported, yielded;
    Table seen;
} Merged;

/* The controls of one group are one control, whether or not it has been merged yet. */
static const void *control_identity(Plan *plan, const Value *control) {
    uint32_t position = position_of(plan, value_op(control));
    return position ? (const void *)&plan->members.items[leader_of(plan, position)] : control;
}

static void gather_member(Plan *plan, Merged *merged, Op *island, const Op *leader) {
    op_prefetch_ahead(island);
    each_operand (use, island)
        if (!is_in_group(plan, value_op(use->value), leader) &&
            set_add(&merged->seen, control_identity(plan, use->value)))
            vec_push(&merged->controls, use->value);
    for (uint32_t i = 0; i + 1 < island->result_count; i++) {
        Value *result = &island->results[i], *inside = value_inside_island(result);
        for (Use *use = result->uses, *next = NULL; use; use = next) {
            next = use->next;
            if (is_in_group(plan, use->user, leader))
                edit_set_operand(use, inside);
        }
        if (result->uses) {
            vec_push(&merged->exported, result);
            vec_push(&merged->yielded, inside);
        }
    }
}

static void warn_of_unrelated_members(const Rewriter *rewriter, uint32_t first) {
    const Member *members = ((const Plan *)rewriter->state)->members.items;
    uint32_t m = members[first].next;
    while (m != NONE && run_together(&members[first], &members[m]))
        m = members[m].next;
    if (m != NONE)
        rewriter_warn(rewriter, members[m].op, "now runs with nodes that could run without it");
}

static void merge_group(Rewriter *rewriter, Op *leader) {
    Plan *plan = rewriter->state;
    leads_a_group(rewriter, leader);
    const Member *members = plan->members.items;
    uint32_t first = members[position_of(plan, leader)].first;
    if (rewriter->hazards)
        warn_of_unrelated_members(rewriter, first);
    Merged merged = {0};
    for (uint32_t m = first; m != NONE; m = members[m].next)
        gather_member(plan, &merged, members[m].op, leader);
    Op *island = island_create(rewriter->module, merged.yielded.items, merged.yielded.count,
                               merged.controls.items, merged.controls.count, op_location(leader));
    edit_insert_before(island, leader);
    for (uint32_t m = first; m != NONE; m = members[m].next) {
        const Block *body = op_body(members[m].op);
        while (body->first != body->last)
            edit_insert_before(body->first, op_body(island)->last);
        edit_erase(members[m].op);
    }
    for (size_t i = 0; i < merged.exported.count; i++)
        edit_replace_uses(merged.exported.items[i], &island->results[i]);
    for (uint32_t m = first; m != NONE; m = members[m].next)
        edit_replace_uses(&members[m].op->results[members[m].op->result_count - 1],
                          control_result(island));
    vec_free(&merged.controls);
    vec_free(&merged.exported);
    vec_free(&merged.yielded);
    table_free(&merged.seen);
}

static bool may_match(const Op *op) {
    return executor_op(op) == EXEC_ISLAND || executor_op(op) == EXEC_GRAPH;
}

static void explain(Rewriter *rewriter, Diagnostics *d) {
    for (Op *op = rewriter->module->root; op && !rewriter->hazards;
         op = (executor_op(op) == EXEC_GRAPH ? op_walk_past : op_walk)(op, rewriter->module->root))
        if (sound_body(op, EXEC_GRAPH) && needs_outputs(rewriter->state, op))
            as_warning(d,
                       report(d, op_parent(op),
                              "was not coarsened: it has side effects, and declares no outputs "
                              "to tell which belong together; name them with `outputs NODE...`"));
}

static const Pattern patterns[] = {
    {"gather fetched values",
     "An island that only passes the outputs on changes nothing, and gives the islands behind them "
     "something to join.",
     fetch_is_scattered, gather_fetch},
    {"merge islands",
     "These islands always run together, and no other node lies between them, so their ops can run "
     "in order as one.",
     leads_a_group, merge_group},
    {0},
};

const Pass coarsen_pass = {
    "tf-executor-island-coarsening", "coarsen",      patterns,   .visits = VISITS_ONCE,
    .may_match = may_match,          .begin = begin, .end = end, .explain = explain};
