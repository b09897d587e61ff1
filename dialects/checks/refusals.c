/* `verify TARGET`: an error at each op that a target refuses. */
#include "dialects/checks/checks.h"
#include "dialects/tf_executor/executor.h"

/* What only holds other ops, or hands on their values, is no node of TensorFlow's. */
static bool is_judged(const Op *op) {
    ExecutorOp which = executor_op(op);
    if (which != NOT_EXECUTOR)
        return which != EXEC_GRAPH && which != EXEC_FETCH && which != EXEC_ISLAND &&
               which != EXEC_YIELD;
    return !op_has(op, TRAIT_TERMINATOR) && !op_has(op, TRAIT_ISOLATED) &&
           !op_has(op, TRAIT_SYMBOL_TABLE);
}

static void report_on(Diagnostics *d, Judge *judge, Op *op, Buf *why) {
    why->len = 0;
    Refusal refusal = judge_op(judge, op, why);
    const char *reason = refusal ? buf_cstr(why) : judge_mistranslation(judge, op);
    if (!reason)
        return;
    Diagnostic *problem =
        report_sentence(d, op, "%s (%s) %s", label_of(d, op), op->kind->name.ptr, reason);
    problem->fault = refusal ? &refusal_faults[refusal] : &fault_mistranslated;
    if (!refusal)
        as_warning(d, problem);
}

void check_refusals(Diagnostics *d, Module *module, Flow *flow, Inference *inference,
                    const Target *target) {
    if (!inference_update(inference, module, d->pace))
        return;
    flow_update(flow, module);
    drop_warnings_of_variables(d); /* the target knows better whether it takes them */
    Judge judge = {target, module, flow, inference, .pace = d->pace};
    Buf why = {0};
    judge_begin(&judge);
    each_nested_paced (op, module->root, d->pace)
        if (is_judged(op))
            report_on(d, &judge, op, &why);
    judge_end(&judge);
    buf_free(&why);
}

void count_refused(KindCounts *counts, const Diagnostics *problems) {
    vec_each (problem, &problems->list)
        if (refusal_of(*problem))
            kind_counts_add(counts, (*problem)->op->kind);
    kind_counts_sort_by_name(counts);
}
