/* Functionalizes the loops and conds that the target does not take as Switch and Merge, and leaves
 * the others alone. */
#include "dialects/tf/calls.h"
#include "ir/tryout.h"
#include "rewrite/passes/adapt/adapt.h"

/* The nodes at which a target may blame a loop or a cond. */
static bool stands_for_construct(const Op *op) {
    ExecutorOp which = sound_executor_op(op);
    return (which == EXEC_MERGE || which == EXEC_SWITCH_N || which == EXEC_LOOP_COND) &&
           is_node(op);
}

static bool needs_functions(Adapting *adapting, const Op *node) {
    if (node->id >= adapting->flow.op_count)
        return false;
    Refusal refusal = adapting_refusal(adapting, node);
    return refusal == REFUSED_KIND || refusal == REFUSED_CONTROL_FLOW ||
           judge_mistranslation(&adapting->judge, node);
}

/* A Case that is refused becomes two-way conds in its turn. */
static bool takes_new_calls(Adapting *adapting, size_t mark) {
    const Journal *journal = &adapting->judge.module->journal;
    for (size_t i = mark; i < journal->changes.count; i++) {
        const Op *node = journal->changes.items[i].op;
        if (node->id >= adapting->flow.op_count && op_is_live(node) && call_kind(op_inner(node)) &&
            call_kind(op_inner(node)) != CALL_CASE &&
            adapting_refusal(adapting, node) == REFUSED_KIND)
            return false;
    }
    return true;
}

static void functionalize(Rewriter *rewriter, Op *node) {
    Match last;
    pass_run((Rewriter){rewriter->module, &functionalize_pass, node}, SIZE_MAX, &last);
}

static bool can_functionalize(Rewriter *rewriter, const Op *node) {
    if (!needs_functions(rewriter->state, node))
        return false;
    Tryout tryout = tryout_begin(rewriter->module);
    functionalize(rewriter, (Op *)node);
    bool helps = !op_is_live(node) && takes_new_calls(rewriter->state, tryout.mark);
    tryout_take_back(rewriter->module, tryout);
    return helps;
}

static const Pattern patterns[] = {
    {"control flow to functions",
     "The target refuses this loop or cond, or would hold a variable to its first shape. A While "
     "or an If computes the same, and states which sizes vary.",
     can_functionalize, functionalize},
    {0},
};

const Pass control_part = {"control",
                           "adapt",
                           patterns,
                           .may_match = stands_for_construct,
                           .begin = adapting_begin,
                           .end = adapting_end};
