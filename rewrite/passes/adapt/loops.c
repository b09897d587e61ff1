/* Restates a While that the target refuses or would run wrongly. */
#include "dialects/checks/targets/needed.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "rewrite/graph/call_site.h"
#include "rewrite/graph/splice.h"
#include "rewrite/passes/adapt/adapt.h"

typedef struct Loops {
    Adapting adapting;
    Splicer splicer;
    Table bodies; /* each with the number of its Whiles in the tag */
} Loops;

static bool is_loop(const Op *op) {
    const Op *body = call_kind(op) == CALL_WHILE && op->result_count && op_is_well_formed(op)
                         ? callee_of(op, WHILE_BODY)
                         : NULL;
    return body && callee_fits_call(op_body(body), op, WHILE_BODY);
}

/* Shared functions. */

static bool must_part(Rewriter *rewriter, const Op *loop) {
    Loops *loops = rewriter->state;
    return set_slot(&loops->bodies, callee_of(loop, WHILE_BODY))->tag > 1 &&
           adapting_refusal(&loops->adapting, loop) == REFUSED_CONTROL_FLOW &&
           !splice_obstacle(&loops->splicer, loop, WHILE_COND) &&
           !splice_obstacle(&loops->splicer, loop, WHILE_BODY);
}

static void copy_functions(Rewriter *rewriter, Op *loop) {
    Loops *loops = rewriter->state;
    set_slot(&loops->bodies, callee_of(loop, WHILE_BODY))->tag--;
    for (uint32_t i = 0; i < callee_count(loop); i++)
        copy_callee(loop, i, "copy");
}

/* Variables that take another's value. */

static bool needs_copies(Rewriter *rewriter, const Op *loop) {
    Loops *loops = rewriter->state;
    for (uint32_t i = 0; i < loop->result_count; i++)
        if (judge_needs_copy(&loops->adapting.judge, loop, i))
            return true;
    return false;
}

/* A converter would drop an Identity, a Reshape or a product with one. */
static Value *insert_copy(Op *before, Value *value) {
    Module *module = op_module(before);
    Tensor *zero = tensor_scalar(DTYPE_I32, (Number){0});
    Value *axis =
        insert_constant(before, STR("copy/axis"), tensor_to_attr(module, zero), NULL, 0)->results;
    tensor_release(zero);
    const Type *type = shape_to_type(module, &SHAPE_UNRANKED, type_element(value->type));
    Op *row = insert_tf_op(
        before, (NewOp){"ExpandDims", STR("copy/row"), (Value *[]){value, axis}, 2, &type, 1});
    return insert_tf_op(before, (NewOp){"GatherV2", STR("copy"),
                                        (Value *[]){row->results, axis, axis}, 3, &value->type, 1})
        ->results;
}

static void copy_variables(Rewriter *rewriter, Op *loop) {
    Loops *loops = rewriter->state;
    for (uint32_t i = 0; i < loop->result_count; i++) {
        if (!judge_needs_copy(&loops->adapting.judge, loop, i))
            continue;
        Use *use = function_result_use(callee_of(loop, WHILE_BODY), i);
        edit_set_operand(use, insert_copy(use->user, use->value));
    }
}

/* The pass. */

static void begin(Rewriter *rewriter) {
    Loops *loops = rewriter->state = mem_zeroed(1, sizeof(Loops));
    adapting_start(&loops->adapting, rewriter);
    splicer_start(&loops->splicer, rewriter->module);
    each_nested (op, rewriter->module->root) {
        if (!is_loop(op))
            continue;
        set_add(&loops->bodies, callee_of(op, WHILE_BODY));
        set_slot(&loops->bodies, callee_of(op, WHILE_BODY))->tag++;
    }
}

static void end(Rewriter *rewriter) {
    Loops *loops = rewriter->state;
    adapting_free(&loops->adapting);
    splicer_free(&loops->splicer);
    table_free(&loops->bodies);
    free(loops);
}

static const Pattern patterns[] = {
    {"own functions for a While", "Copies of its functions compute the same.", must_part,
     copy_functions},
    {"copy a loop's variable",
     "A variable gets the same elements as before, in a tensor that no other variable shares.",
     needs_copies, copy_variables},
    {0},
};

const Pass loops_part = {
    "loops",        "adapt",   patterns, .visits = VISITS_ONCE, .may_match = is_loop,
    .begin = begin, .end = end};
