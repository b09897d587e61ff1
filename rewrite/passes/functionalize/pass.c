/* Turns Switch, Merge and frames into If, Case and While, one construct at a time, innermost first.
 * Needs the flow analysis. */
#include "dialects/tf/inputs.h"
#include "ir/naming.h"
#include "rewrite/passes/functionalize/construct.h"
#include "rewrite/passes/passes.h"

static void begin(Rewriter *rewriter) {
    functionalizer_start(rewriter->state = mem_zeroed(1, sizeof(Functionalizer)), rewriter->module);
    ((Functionalizer *)rewriter->state)->like_tensorflow = rewriter->hazards;
}

static void end(Rewriter *rewriter) {
    functionalizer_free(rewriter->state);
    free(rewriter->state);
}

/* The construct that a node leads into, out of, or is in; or NULL. */
static const Context *construct_at(const Functionalizer *f, const Op *node) {
    const Context *context =
        node && node->id < f->flow.op_count ? flow_node(&f->flow, node)->context : NULL;
    return !context                        ? NULL
           : construct_bounded_by(f, node) ? construct_bounded_by(f, node)
                                           : context_owner(context);
}

static bool is_chosen(const Rewriter *rewriter, const Context *construct) {
    const Context *chosen =
        rewriter->only ? construct_at(rewriter->state, enclosing_node(rewriter->only)) : NULL;
    return construct && (!rewriter->only || (chosen && context_within(construct, chosen)));
}

/* A While computes all its variables, and an If all its results. So what the outputs do not need
 * must go first, or it would come to need its inputs. */
static void find_unneeded(const Rewriter *rewriter, const Op *graph, OpList *unneeded) {
    Functionalizer *f = rewriter->state;
    if (!sound_body(graph, EXEC_GRAPH) || graph->id >= f->flow.op_count ||
        !flow_node(&f->flow, graph)->construct || !op_body(graph)->last->operand_count ||
        flow_node(&f->flow, graph)->construct->is_unsound)
        return;
    mark_needs(&f->needs, graph);
    Table gone = {0};
    UseList inputs = {0};
    each_op (node, op_body(graph)) {
        if (mask_of(&f->needs, node))
            continue;
        bool goes = is_chosen(rewriter, construct_at(f, node));
        node_inputs(node, &inputs);
        vec_each (use, &inputs)
            goes |= value_op((*use)->value) && set_slot(&gone, value_op((*use)->value))->item;
        if (goes && set_add(&gone, node))
            vec_push(unneeded, node);
    }
    vec_free(&inputs);
    table_free(&gone);
}

static bool has_unneeded(Rewriter *rewriter, const Op *op) {
    OpList unneeded = {0};
    if (executor_op(op) == EXEC_GRAPH &&
        set_add(&((Functionalizer *)rewriter->state)->pruned_graphs, op))
        find_unneeded(rewriter, op, &unneeded);
    bool has_any = unneeded.count > 0;
    vec_free(&unneeded);
    return has_any;
}

/* The analysis of the whole module starts again afterwards, so the other graphs are pruned too. */
static void drop_unneeded(Rewriter *rewriter, Op *graph) {
    Functionalizer *f = rewriter->state;
    OpList unneeded = {0};
    each_nested (op, rewriter->module->root)
        if (op == graph || (rewriter->runs_to_end && executor_op(op) == EXEC_GRAPH &&
                            set_add(&f->pruned_graphs, op)))
            find_unneeded(rewriter, op, &unneeded);
    while (unneeded.count)
        edit_erase(vec_pop(&unneeded));
    vec_free(&unneeded);
    end(rewriter);
    begin(rewriter);
    rewriter_revisit(rewriter, graph);
}

/* An input, or the constant that is its default, is in a branch only by what it waits for. */
static bool can_leave_branch(const Op *node) {
    const Op *op = op_wrapped(node), *source = op ? value_op(op_operand(op, 0)) : NULL;
    return op && (!op->operand_count || (op->operand_count == 1 && is_node(source) &&
                                         op_has(op_wrapped(source), TRAIT_CONSTANT)));
}

/* Afterwards it must be fed whichever branch is taken, so the outputs must have been declared. */
static bool is_movable_input(const Rewriter *rewriter, const Op *node) {
    const Functionalizer *f = rewriter->state;
    return is_node(node) && node->id < f->flow.op_count && is_fed_in_branch(f, node) &&
           is_chosen(rewriter, construct_at(f, node)) && can_leave_branch(node) &&
           (!graph_lacks_outputs(op_parent(node)) || is_placeholder_with_default(node));
}

/* Each conversion brings the graph up again, but makes no input movable, so it is searched once. */
static bool has_input_in_branch(Rewriter *rewriter, const Op *graph) {
    Functionalizer *f = rewriter->state;
    if (executor_op(graph) == EXEC_GRAPH && graph->id < f->flow.op_count &&
        set_add(&f->searched_graphs, graph) && sound_body(graph, EXEC_GRAPH) &&
        is_entry_graph(graph))
        each_op (node, op_body(graph))
            if (is_movable_input(rewriter, node))
                return true;
    return false;
}

/* An Identity takes the node's place in the branch. */
static void move_out_of_branch(Op *node, const ValueList *controls) {
    Op *stand_in =
        insert_identity(node->next, derived_name(op_module(node), op_node_name(node), "read"),
                        node->results, controls->items, controls->count);
    edit_replace_uses(node->results, stand_in->results);
    edit_set_operand(op_inner(stand_in)->operands, node->results);
    edit_replace_uses(control_result(node), control_result(stand_in));
    edit_set_operands(node, NULL, 0);
}

static void move_input(Op *node) {
    ValueList controls = {0};
    Op *input = op_inner(node), *constant = value_op(op_operand(input, 0));
    if (constant) {
        list_controls(constant, &controls);
        move_out_of_branch(constant, &controls);
        edit_set_operand(input->operands, constant->results);
    }
    list_controls(node, &controls);
    move_out_of_branch(node, &controls);
    vec_free(&controls);
}

static void move_inputs_of(const Rewriter *rewriter, const Op *graph) {
    each_op (node, op_body(graph))
        if (is_movable_input(rewriter, node))
            move_input(node);
}

/* The analysis starts again here too, so a graph that needs no pruning does not wait its turn. */
static void move_inputs(Rewriter *rewriter, Op *graph) {
    each_nested (op, rewriter->module->root)
        if (op == graph || (rewriter->runs_to_end && has_input_in_branch(rewriter, op) &&
                            !has_unneeded(rewriter, op)))
            move_inputs_of(rewriter, op);
    end(rewriter);
    begin(rewriter);
    rewriter_revisit(rewriter, graph);
}

static Context *construct_led_by(Rewriter *rewriter, const Op *op) {
    Context *construct = construct_bounded_by(rewriter->state, op);
    return is_chosen(rewriter, construct) &&
                   first_live_boundary(rewriter->state, construct) == op && op_function(op)
               ? construct
               : NULL;
}

static bool can_convert(Rewriter *rewriter, const Op *op, ContextKind kind) {
    Context *construct = construct_led_by(rewriter, op);
    Cluster cluster = {0};
    bool can = construct && construct->kind == kind &&
               cluster_gather(&cluster, rewriter->state, construct);
    cluster_free(&cluster);
    return can;
}

static bool leads_loop(Rewriter *rewriter, const Op *op) {
    return can_convert(rewriter, op, CONTEXT_FRAME);
}

static bool leads_cond(Rewriter *rewriter, const Op *op) {
    return can_convert(rewriter, op, CONTEXT_COND);
}

static void convert(Rewriter *rewriter, Op *op) {
    Context *construct = construct_bounded_by(rewriter->state, op),
            *outer = context_owner(construct->parent);
    Cluster cluster;
    cluster_gather(&cluster, rewriter->state, construct);
    if (cluster.hazard && rewriter->hazards)
        rewriter_warn(rewriter, op, "is part of a construct whose results now depend on more");
    (construct->kind == CONTEXT_FRAME ? convert_loop : convert_cond)(&cluster);
    cluster_free(&cluster);
    if (outer)
        rewriter_revisit(rewriter, first_live_boundary(rewriter->state, outer));
    rewriter_revisit(rewriter, first_live_boundary(rewriter->state, construct));
}

static void explain_construct(Rewriter *rewriter, Context *construct, Diagnostics *d) {
    Cluster cluster;
    if (!cluster_gather(&cluster, rewriter->state, construct)) {
        Diagnostic *warning =
            report(d, cluster.culprit, "keeps the %s%s%.*s from being converted: %s",
                   construct->kind == CONTEXT_FRAME ? "loop" : "cond",
                   construct->name.len ? " " : "", STR_ARG(construct->name), cluster.obstacle);
        if (cluster.edge && value_op(cluster.edge->value))
            add_note(d, warning, value_op(cluster.edge->value), "the edge comes from %s",
                     label_of_use(d, cluster.edge));
        as_warning(d, warning)->use = cluster.edge;
    }
    cluster_free(&cluster);
}

static bool is_boundary(const Op *op) {
    return executor_op(op) >= EXEC_SWITCH && executor_op(op) <= EXEC_EXIT;
}

static void explain(Rewriter *rewriter, Diagnostics *d) {
    each_nested (op, rewriter->module->root) {
        if (construct_led_by(rewriter, op))
            explain_construct(rewriter, construct_led_by(rewriter, op), d);
        else if (!rewriter->only && is_node(op) && !construct_at(rewriter->state, op) &&
                 is_boundary(op))
            as_warning(d, report(d, op, "is not converted, for it is part of no loop or cond"));
    }
}

static bool is_graph_or_boundary(const Op *op) {
    return executor_op(op) != NOT_EXECUTOR && executor_op(op) != EXEC_ISLAND &&
           !op_has(op, TRAIT_TERMINATOR);
}

static const Pattern patterns[] = {
    {"drop unused control flow",
     "No output needs these nodes. Inside an If or a While they would have to run.", has_unneeded,
     drop_unneeded},
    {"move inputs out of branches",
     "An input cannot be fed inside a function. An Identity takes its place in the branch.",
     has_input_in_branch, move_inputs},
    {"loop to While",
     "Values come in only by Enter and leave only by Exit, so the condition and the body can be "
     "functions.",
     leads_loop, convert},
    {"cond to If or Case",
     "Each branch ends in the Merges, so it can be a function that is called when it is chosen.",
     leads_cond, convert},
    {0},
};

const Pass functionalize_pass = {
    "tf-functionalize-control-flow", "functionalize", patterns,   .may_match = is_graph_or_boundary,
    .confines_itself = true,         .begin = begin,  .end = end, .explain = explain,
    .is_left_over = is_boundary};
