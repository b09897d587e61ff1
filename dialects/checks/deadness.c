/* `verify flow`: values that can be dead where they must not be. */
#include "dialects/analysis/evaluate.h"
#include "dialects/checks/flow.h"
#include "dialects/tf/ops/row.h"
#include "ir/naming.h"

enum { LONGEST_PATH = 6, MOST_COMPARED = 64 };

/* "loop/Less is true" */
static const char *describe_guard(Arena *arena, const Context *branch) {
    Buf text = {0};
    value_label(&text, op_module(branch->opener), context_predicate(branch));
    buf_puts(&text, " is ");
    branch_name(&text, branch);
    const char *kept = arena_str(arena, buf_str(&text)).ptr;
    buf_free(&text);
    return kept;
}

/* The branch that `context` is in, or under, just below `outer`; or NULL. */
static const Context *outermost_branch(const Context *context, const Context *outer) {
    const Context *branch = NULL;
    for (; context != outer && context->depth; context = context->parent)
        branch = context->kind == CONTEXT_BRANCH ? context : branch;
    return branch;
}

/* Walks back from a value to the Switch that put it in its branch. */
static void note_path(Diagnostics *d, Diagnostic *diagnostic, const Flow *flow, const Op *graph,
                      const Value *value) {
    const Context *branch = flow_value_context(flow, graph, value);
    UseList inputs = {0};
    Buf path = {0};
    Op *node = value_op(value);
    for (size_t steps = 0; node && flow_node(flow, node)->construct != branch->parent; steps++) {
        if (steps <= LONGEST_PATH)
            buf_printf(&path, "%s ← ", steps < LONGEST_PATH ? label_of(d, node) : "…");
        node_inputs(node, &inputs);
        node = NULL;
        vec_each (use, &inputs)
            if (!node && executor_op(value_op((*use)->value)) != EXEC_SOURCE &&
                context_within(flow_value_context(flow, graph, (*use)->value), branch))
                node = value_op((*use)->value);
    }
    if (node)
        add_note(d, diagnostic, node, "the dead value would come this way: %s%s", buf_cstr(&path),
                 label_of(d, node));
    buf_free(&path);
    vec_free(&inputs);
}

/* Whether constant predicates always lead into the branch. */
static bool is_always_taken(const Context *context) {
    for (int64_t way = 0; context->kind == CONTEXT_BRANCH; context = context->parent->parent)
        if (!evaluate_scalar(context->parent->predicate, &way) || way != context->index)
            return false;
    return context->kind == CONTEXT_GRAPH;
}

static void verify_outputs(Diagnostics *d, const Flow *flow, const Op *graph, const Op *fetch) {
    for (uint32_t i = 0, count = data_operand_count(fetch); i < count; i++) {
        const Value *value = op_operand(fetch, i);
        const Context *context = flow_value_context(flow, graph, value);
        if (context->kind != CONTEXT_BRANCH || is_always_taken(context))
            continue;
        Diagnostic *diagnostic = report(d, value_op(value), "is an output, but is dead unless %s",
                                        describe_guard(&d->arena, context));
        note_path(d, diagnostic, flow, graph, value);
        add_note(d, diagnostic, value_op(value),
                 "either Merge it with a value from the other branch, or `bind` the predicate and "
                 "`fold`");
    }
}

static void report_merge(Diagnostics *d, const Use *first, const Use *second, const Context *a,
                         const Context *b) {
    const Context *common = context_common(a, b),
                  *guards[] = {outermost_branch(a, common), outermost_branch(b, common)};
    const Use *uses[] = {first, second};
    Diagnostic *diagnostic =
        guards[0] && guards[1]
            ? report(
                  d, first->user,
                  "merges values that different predicates guard: %s is live if %s, and %s if %s",
                  label_of_use(d, first), describe_guard(&d->arena, guards[0]),
                  label_of_use(d, second), describe_guard(&d->arena, guards[1]))
            : report(d, first->user,
                     "merges %s and %s, which can both be live; they must come from different "
                     "branches of one predicate",
                     label_of_use(d, first), label_of_use(d, second));
    for (size_t i = 0; i < COUNT_OF(guards); i++)
        if (guards[i])
            add_note(d, diagnostic, guards[i]->opener, "%s guards %s",
                     label_of(d, guards[i]->opener), label_of_use(d, uses[i]));
}

static bool is_guarded_alike(const Context *context, const Context *branch) {
    for (; context->depth; context = context->parent)
        if (context->kind == CONTEXT_BRANCH && context->index == branch->index &&
            context->parent->predicate == branch->parent->predicate)
            return true;
    return false;
}

/* A branch within `cond` that `own` is in, on a predicate that does not guard `other`; or NULL. */
static const Context *further_guard(const Context *own, const Context *other, const Context *cond) {
    for (; own != cond && own->depth; own = own->parent)
        if (own->kind == CONTEXT_BRANCH && own->parent->predicate != cond->predicate &&
            !is_guarded_alike(other, own))
            return own;
    return NULL;
}

/* TensorFlow runs such a Merge, but cannot make an If of it. */
static void verify_one_predicate(Diagnostics *d, const Flow *flow, const Op *graph, Op *merge) {
    const Context *sides[] = {flow_value_context(flow, graph, op_operand(merge, 0)),
                              flow_value_context(flow, graph, op_operand(merge, 1))};
    const Context *cond = context_common(sides[0], sides[1]);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const Context *guard = further_guard(sides[i], sides[!i], cond);
        if (!guard)
            continue;
        const char *input = label_of_use(d, &merge->operands[i]);
        Diagnostic *diagnostic = report(
            d, merge,
            "merges values that differ in more than one predicate: %s is live only if %s and %s",
            input, describe_guard(&d->arena, outermost_branch(sides[i], cond)),
            describe_guard(&d->arena, guard));
        add_note(d, diagnostic, guard->opener, "no Merge joins the branches of %s before that",
                 label_of(d, guard->opener));
        return;
    }
}

static void verify_merge(Diagnostics *d, const Flow *flow, const Op *graph, Op *merge) {
    uint32_t count = MIN(data_operand_count(merge), MOST_COMPARED);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            const Context *a = flow_value_context(flow, graph, op_operand(merge, k));
            const Context *b = flow_value_context(flow, graph, op_operand(merge, i));
            if (context_common(a, b)->kind != CONTEXT_COND) {
                report_merge(d, &merge->operands[k], &merge->operands[i], a, b);
                return;
            }
        }
    }
    if (count == 2)
        verify_one_predicate(d, flow, graph, merge);
}

static void verify_can_run(Diagnostics *d, const Flow *flow, const Op *graph, Op *node,
                           UseList *inputs) {
    const Context *own = flow_node(flow, node)->context;
    node_inputs(node, inputs);
    vec_each (use, inputs) {
        const Context *context = flow_value_context(flow, graph, (*use)->value);
        const Context *common =
            context != own && context->frame == own->frame ? context_common(own, context) : own;
        if (common->kind == CONTEXT_COND) {
            as_warning(
                d, report(d, node,
                          "never runs: it needs one input for which %s, and another for which %s",
                          describe_guard(&d->arena, outermost_branch(own, common)),
                          describe_guard(&d->arena, outermost_branch(context, common))));
            return;
        }
    }
}

void verify_deadness(Diagnostics *d, const Flow *flow, const Op *graph) {
    UseList inputs = {0};
    bool has_received = false; /* a Recv may be dead, by a Switch on another device */
    each_op_paced (node, op_body(graph), d->pace) {
        ExecutorOp which = executor_op(node);
        has_received = has_received || row_has(op_row(op_inner(node)), TFOP_RECEIVES);
        if (which == EXEC_FETCH)
            verify_outputs(d, flow, graph, node);
        else if (which == EXEC_MERGE && !is_loop_merge(node) && !has_received)
            verify_merge(d, flow, graph, node);
        else if (which != EXEC_MERGE && which != EXEC_CONTROL_TRIGGER &&
                 flow_node(flow, node)->context->depth)
            verify_can_run(d, flow, graph, node, &inputs);
    }
    vec_free(&inputs);
}
