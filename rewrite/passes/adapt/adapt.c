/* Rewrites a graph until a target takes it, by running other passes in rounds. */
#include "rewrite/passes/adapt/adapt.h"

#include "rewrite/passes/optimize/optimize.h"

void adapting_start(Adapting *adapting, const Rewriter *rewriter) {
    *adapting = (Adapting){.recipes = rewriter->recipes};
    flow_update(&adapting->flow, rewriter->module);
    adapting->inference = infer_from_inputs(rewriter->module);
    adapting->judge =
        (Judge){rewriter->target, rewriter->module, &adapting->flow, &adapting->inference};
    judge_begin(&adapting->judge);
}

void adapting_free(Adapting *adapting) {
    judge_end(&adapting->judge);
    inference_free(&adapting->inference);
    flow_free(&adapting->flow);
    vec_free(&adapting->used);
}

void adapting_begin(Rewriter *rewriter) {
    adapting_start(rewriter->state = mem_zeroed(1, sizeof(Adapting)), rewriter);
}

void adapting_end(Rewriter *rewriter) {
    adapting_free(rewriter->state);
    free(rewriter->state);
}

Refusal adapting_refusal(Adapting *adapting, const Op *node) {
    Buf why = {0};
    inference_carry_over(&adapting->inference, adapting->judge.module);
    Refusal refusal = judge_op(&adapting->judge, op_inner(node), &why);
    buf_free(&why);
    return refusal;
}

static const Pass *const parts[] = {
    &optimize_pass, &sharpen_part,     &lists_part,   &control_part, &loops_part, &cases_part,
    &channels_part, &spare_attrs_part, &replace_part, &reorder_part, NULL,
};

static void explain(Rewriter *rewriter, Diagnostics *d) {
    for (const Pass *const *part = rewriter->pass->parts; *part; part++) {
        Rewriter own = *rewriter;
        own.pass = *part;
        pass_explain(own, d);
    }
}

const Pass adapt_pass = {"adapt", "adapt", .parts = parts, .explain = explain,
                         .needs_target = true};
const Pass cure_pass = {"adapt", "adapt", .parts = parts + 1, .explain = explain,
                        .needs_target = true};
