/* Turns the ops that a block's results need into nodes and edges. */
#include "dialects/analysis/effects.h"
#include "dialects/runtime/engine.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/inputs.h"

typedef struct PlannedEdge {
    Node *from;
    Edge edge;
} PlannedEdge;

typedef struct Planner {
    Run *run;
    Plan *plan;
    Table outer; /* the given nodes of a block that is not the run's own */
    Vec(PlannedEdge) edges;
    Table senders; /* of Sender; filled when the first Recv is planned */
    bool is_top;
} Planner;

static Node *add_node(Planner *planner, Node prototype) {
    Run *run = planner->run;
    Node *node = arena_copy(&run->arena, &prototype, sizeof(Node));
    node->index = (uint32_t)planner->plan->nodes.count;
    node->outputs = arena_array(&run->arena, Tensor *, node->output_count);
    vec_push(&planner->plan->nodes, node);
    vec_push(&run->nodes, node);
    return node;
}

static bool is_given(const void *item, const void *key) {
    return ((const Node *)item)->given == key;
}

static Slot *given_slot(Table *table, const Value *value) {
    return table_find(table, hash_mix(0, (uintptr_t)value), is_given, value);
}

static Node *find_given(const Table *table, const Value *value) {
    return table->count ? given_slot((Table *)table, value)->item : NULL;
}

Node *given_node(const Run *run, const Value *value) {
    Node *node = find_given(&run->given, value);
    return node ? node : find_given(&run->arguments, value);
}

static void index_arguments(Run *run, const Plan *plan) {
    vec_each (node, &plan->nodes) {
        const Value *value = (*node)->given;
        if (value && value->definer == FROM_BLOCK && !given_node(run, value))
            table_put(&run->arguments, given_slot(&run->arguments, value), *node);
    }
}

static Node *need_given(Planner *planner, Value *value) {
    Table *table = planner->is_top ? &planner->run->given : &planner->outer;
    Slot *slot = given_slot(table, value);
    if (!slot->item)
        table_put(
            table, slot,
            add_node(planner, (Node){.given = value, .which = NOT_EXECUTOR, .output_count = 2}));
    return slot->item;
}

static uint32_t data_result_count(const Op *op) {
    return executor_op(op) == EXEC_SINK ? 1 : op->result_count - (control_result(op) != NULL);
}

static Node *need_op(Planner *planner, Op *op) {
    Run *run = planner->run;
    if (executor_op(op) == EXEC_SOURCE && next_iteration_partner(op))
        op = next_iteration_partner(op);
    if (run->node_of_op[op->id] && run->node_of_op[op->id]->index < planner->plan->nodes.count &&
        planner->plan->nodes.items[run->node_of_op[op->id]->index] == run->node_of_op[op->id])
        return run->node_of_op[op->id];
    const Op *inner = op_inner(op);
    Node *node = add_node(planner, (Node){.op = op,
                                          .inner = inner,
                                          .which = executor_op(inner),
                                          .row = op_row(inner),
                                          .output_count = data_result_count(op) + 1});
    node->is_generic = node->row && op_has_placeholders(inner);
    node->is_constant = (op_has(inner, TRAIT_CONSTANT) && !node->is_generic) ||
                        (node->which == EXEC_ENTER && attr_is_true(op_attr(op, "is_constant")));
    if (node->which == EXEC_ENTER) {
        int64_t most = attr_to_int(op_attr(op, "parallel_iterations"), DEFAULT_PARALLEL_ITERATIONS);
        node->frame = op_attr(op, "frame_name");
        node->most_iterations = (uint64_t)MAX(most, 1);
    }
    if (inner->flags & OP_BROKEN || node->which == EXEC_SOURCE ||
        (node->which != NOT_EXECUTOR && !op_is_well_formed(inner)))
        run_fail(run, op, "is malformed; verify tells how");
    return run->node_of_op[op->id] = node;
}

void index_feeds(Run *run) {
    vec_each (feed, &run->feeds)
        if (!fed_tensor(run, feed->value))
            table_put(&run->feeds_by_value,
                      pointer_slot((Table *)&run->feeds_by_value, feed->value), feed);
}

Tensor *fed_tensor(const Run *run, const Value *value) {
    const Feed *feed =
        run->feeds_by_value.count ? pointer_slot((Table *)&run->feeds_by_value, value)->item : NULL;
    return feed ? feed->tensor : NULL;
}

/* A feed stands in for a placeholder's control too. Any other node still runs for what waits. */
static Value *fed_value(const Planner *planner, Value *value) {
    const Op *op = value_op(value);
    if (op && value == control_result(op) && op->result_count == 2 && is_placeholder(op) &&
        !is_placeholder_with_default(op))
        value = (Value *)op->results;
    return fed_tensor(planner->run, value) ? value : NULL;
}

static Node *need_value(Planner *planner, Value *value) {
    Op *op = value_op(value);
    if (fed_value(planner, value))
        return need_given(planner, fed_value(planner, value));
    return op && op->block == planner->plan->block ? need_op(planner, op)
                                                   : need_given(planner, value);
}

uint32_t output_index(const Node *node, const Value *value) {
    if (!value || type_is_control(value->type))
        return node->output_count - 1;
    return node->op ? MIN(value->index, node->output_count - 1) : 0;
}

static void add_edge(Planner *planner, Node *from, const Value *value, Node *to, uint32_t slot) {
    vec_push(&planner->edges,
             (PlannedEdge){from, {to, slot, output_index(from, value), from->edge_count++}});
}

static void connect(Planner *planner, Node *node, Node *from, Value *value) {
    node->inputs[node->input_count] = (Input){value, from};
    add_edge(planner, from, value, node, node->input_count++);
}

static bool takes_ref(const Node *node) {
    if (node->which == NOT_EXECUTOR)
        return !call_kind(op_inner(node->op)) &&
               (!node->row || !node->row->kernel || row_has(node->row, TFOP_TAKES_REF));
    if (node->which != EXEC_SINK && !node->op->result_count)
        return node->which == EXEC_GRAPH;
    return node->which == EXEC_ISLAND || node->which == EXEC_GRAPH ||
           type_is_ref(node->which == EXEC_SINK ? node->inputs[0].value->type
                                                : node->op->results[0].type);
}

/* Send and Recv. When both are in one graph they make an edge, whose ends meet in each iteration
 * of a frame as they would in a rendezvous. */

typedef struct Sender {
    const Attr *key;
    Op *node;
} Sender;

static const Attr *rendezvous_key(const Op *op) {
    static const char *const names[] = {"tensor_name", "send_device", "recv_device"};
    Entry parts[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        parts[i] = (Entry){.value = attr_string(op_module(op), attr_to_str(op_attr(op, names[i])))};
    return attr_array(op_module(op), parts, COUNT_OF(parts));
}

static void index_senders(Planner *planner) {
    each_op (node, planner->plan->block) {
        const Op *op = op_inner(node);
        if (!row_has(op_row(op), TFOP_SENDS) || !op->operand_count)
            continue;
        Sender sender = {rendezvous_key(op), node};
        table_put(&planner->senders, pointer_slot(&planner->senders, sender.key),
                  arena_copy(&planner->run->arena, &sender, sizeof sender));
    }
}

/* NULL unless the node is a Recv whose Send is in the graph. */
static Op *sender_for(Planner *planner, const Node *node) {
    if (!row_has(node->row, TFOP_RECEIVES) || executor_op(op_parent(node->op)) != EXEC_GRAPH)
        return NULL;
    if (!planner->senders.capacity)
        index_senders(planner);
    const Sender *sender = pointer_slot(&planner->senders, rendezvous_key(node->inner))->item;
    return sender ? sender->node : NULL;
}

static void connect_inputs(Planner *planner, Node *node, UseList *uses) {
    if (node->op->region_count && !op_wrapped(node->op))
        node_inputs(node->op, uses);
    else
        numbered_operands(node->op, uses);
    Op *sender = sender_for(planner, node);
    if (sender)
        vec_push(uses, op_inner(sender)->operands);
    node->inputs = arena_array(&planner->run->arena, Input, uses->count + 1);
    for (int controls = 0; controls < 2; controls++) {
        node->data_count = node->input_count;
        vec_each (use, uses) {
            if (type_is_control((*use)->value->type) != controls)
                continue;
            if ((*use)->value->definer == FROM_NOWHERE)
                run_fail(planner->run, node->op, "has an input that nothing defines");
            connect(planner, node, need_value(planner, (*use)->value), (*use)->value);
        }
    }
    if (node->op->prev && executor_op(op_parent(node->op)) != EXEC_GRAPH)
        connect(planner, node, need_op(planner, node->op->prev), NULL);
    else if (sender)
        connect(planner, node, need_op(planner, sender), NULL);
    node->takes_ref = node->data_count && !sender && takes_ref(node);
    choose_firing(planner->run, node);
    choose_crossing(node);
}

static void count_enters(Plan *plan) {
    Table frames = {0};
    for (int is_counted = 0; is_counted < 2; is_counted++) {
        vec_each (node, &plan->nodes) {
            const Attr *name = (*node)->frame;
            if (!name)
                continue;
            set_add(&frames, name);
            Slot *slot = set_slot(&frames, name);
            slot->tag += !is_counted;
            (*node)->enter_count = slot->tag;
        }
    }
    table_free(&frames);
}

static void need_results(Planner *planner, const Op *terminator) {
    each_operand (use, terminator) {
        Node *from = need_value(planner, use->value);
        from->is_target |= planner->is_top;
        if (!type_is_control(use->value->type))
            add_edge(planner, from, use->value, NULL, planner->plan->result_count++);
    }
    if (terminator->prev && executor_op(terminator) != EXEC_FETCH)
        need_op(planner, terminator->prev);
}

static void need_stateful_nodes(Planner *planner) {
    each_op (node, planner->plan->block)
        if (must_run_in_function(node))
            need_op(planner, node);
}

static void need_roots(Planner *planner, const NodeRef *roots, size_t count) {
    vec_each (feed, &planner->run->feeds)
        need_given(planner, feed->value);
    for (size_t i = 0; i < count; i++) {
        Op *op = op_ancestor_in(roots[i].op, planner->plan->block);
        if (roots[i].value && (!op || op == roots[i].op))
            need_value(planner, roots[i].value);
        else if (op && op_has(op, TRAIT_TERMINATOR))
            need_results(planner, op);
        else if (op)
            need_op(planner, op);
    }
}

/* A target may lie in a nested block, which is planned only when it first runs. */
static void mark_targets(Run *run) {
    vec_each (target, &run->targets) {
        Node *node = (Node *)run_node(run, *target);
        if (node)
            node->is_target = true;
    }
}

/* Tokens leave output by output, and from each in the order in which its users were planned. */
static int by_output_and_user(const void *a, const void *b) {
    const Edge *x = a, *y = b;
    return x->output != y->output ? (x->output < y->output ? -1 : 1)
                                  : (x->serial < y->serial ? -1 : 1);
}

static Edge with_ends(const Node *from, Edge edge) {
    edge.token = &from->outputs[edge.output];
    edge.arrival = !edge.to                       ? AT_RESULT
                   : edge.to->which == EXEC_MERGE ? AT_MERGE
                   : edge.to->input_count == 1    ? AT_ONLY_INPUT
                                                  : AT_ONE_OF_SEVERAL;
    edge.is_data = !edge.to || edge.slot < edge.to->data_count;
    return edge;
}

static void hand_out_edges(Planner *planner) {
    vec_each (node, &planner->plan->nodes)
        (*node)->edges = arena_array(&planner->run->arena, Edge, (*node)->edge_count + 1);
    vec_each (planned, &planner->edges)
        planned->from->edges[planned->edge.serial] = with_ends(planned->from, planned->edge);
    vec_each (node, &planner->plan->nodes)
        if ((*node)->edge_count > 1)
            qsort((*node)->edges, (*node)->edge_count, sizeof(Edge), by_output_and_user);
    vec_free(&planner->edges);
}

static bool is_plan_of(const void *item, const void *key) {
    return ((const Plan *)item)->block == key;
}

static Slot *plan_slot(Run *run, const Plan *plan) {
    return table_find(&run->plans_by_block, plan->hash, is_plan_of, plan->block);
}

Plan *plan_block(Run *run, const Block *block, const NodeRef *roots, size_t root_count) {
    bool is_whole =
        run->caller && run->caller->runs_whole && executor_op(block_op(block)) == EXEC_GRAPH;
    /* One block has a plan for each way of running it: as the run's own, whole, or as needed. */
    Plan key = {block, hash_mix(root_count ? 2 : is_whole, (uintptr_t)block)};
    Slot *slot = plan_slot(run, &key);
    if (slot->item)
        return slot->item;
    Planner planner = {run, arena_copy(&run->arena, &key, sizeof key), .is_top = root_count > 0};
    table_put(&run->plans_by_block, slot, planner.plan);
    vec_push(&run->plans, planner.plan);
    if (root_count)
        need_roots(&planner, roots, root_count);
    else if (block->last)
        need_results(&planner, block->last);
    if (is_whole)
        need_stateful_nodes(&planner);
    UseList uses = {0};
    for (size_t i = 0; i < planner.plan->nodes.count; i++)
        if (planner.plan->nodes.items[i]->op)
            connect_inputs(&planner, planner.plan->nodes.items[i], &uses);
    index_arguments(run, planner.plan);
    mark_targets(run);
    count_enters(planner.plan);
    hand_out_edges(&planner);
    vec_free(&uses);
    table_free(&planner.outer);
    table_free(&planner.senders);
    return planner.plan;
}

static void drop_last_plan(Run *run) {
    Plan *plan = vec_pop(&run->plans);
    vec_each (node, &plan->nodes) {
        for (uint32_t i = 0; i < (*node)->output_count; i++)
            tensor_release((*node)->outputs[i]);
        if ((*node)->op)
            run->node_of_op[(*node)->op->id] = NULL;
    }
    run->nodes.count -= plan->nodes.count;
    vec_free(&plan->nodes);
    spare_activations_free(plan);
}

void plans_truncate(Run *run, size_t count) {
    while (run->plans.count > count)
        drop_last_plan(run);
    table_free(&run->plans_by_block);
    table_free(&run->arguments);
    vec_each (plan, &run->plans) {
        table_put(&run->plans_by_block, plan_slot(run, *plan), *plan);
        index_arguments(run, *plan);
    }
    vec_each (node, &run->nodes)
        if ((*node)->op)
            run->node_of_op[(*node)->op->id] = *node;
}

void plans_free(Run *run) {
    plans_truncate(run, 0);
    vec_free(&run->nodes);
    vec_free(&run->plans);
    table_free(&run->given);
}
