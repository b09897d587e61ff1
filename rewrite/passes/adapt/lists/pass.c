/* Turns each list that the target refuses into a tensor, all its ops in one rewrite. Needs the flow
 * analysis and inference, as they were before the first rewrite. */
#include "dialects/analysis/shapes/origin.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/inputs.h"
#include "ir/naming.h"
#include "ir/tryout.h"
#include "rewrite/edits/results.h"
#include "rewrite/passes/adapt/lists/lists.h"
#include "rewrite/passes/optimize/optimize.h"

typedef struct Lists {
    Adapting adapting; /* has no judge until a list is met */
    Handovers handovers;
} Lists;

static void begin(Rewriter *rewriter) {
    rewriter->state = mem_zeroed(1, sizeof(Lists));
}

static void end(Rewriter *rewriter) {
    Lists *lists = rewriter->state;
    if (lists->adapting.judge.target)
        adapting_free(&lists->adapting);
    handovers_free(&lists->handovers);
    free(lists);
}

static Web empty_web(Rewriter *rewriter) {
    Lists *lists = rewriter->state;
    if (!lists->adapting.judge.target) {
        adapting_start(&lists->adapting, rewriter);
        handovers_find(&lists->handovers, rewriter->module);
    }
    return (Web){&lists->adapting, &lists->handovers};
}

static bool creates_list(const Op *node) {
    const ListOp *row = op_outer(node) == node ? list_op(op_inner(node)) : NULL;
    return row && row->flags & LIST_CREATES;
}

static bool is_refused(const Web *web) {
    vec_each (op, &web->ops)
        if (adapting_refusal(web->adapting, op_outer(*op)))
            return true;
    return false;
}

/* A list that reads what an earlier rewrite has made waits for the next round's analyses. */
static bool was_analysed(const Web *web) {
    vec_each (op, &web->ops)
        each_operand (use, *op)
            if (value_op(use->value) && value_op(use->value)->id >= web->adapting->flow.op_count)
                return false;
    return true;
}

/* Rewriting. */

static void retype(Value *value, const Shape *shape, Dtype dtype) {
    Module *module = op_module(value_owner(value));
    set_type_and_propagate(value, shape_to_type(module, shape, dtype_to_type(module, (int)dtype)));
    restate_type(value);
}

static void retype_web(const Web *web) {
    vec_each (handle, &web->handles)
        retype(*handle, &SHAPE_SCALAR, DTYPE_I32);
    vec_each (version, &web->versions) {
        Shape shape = web_shape(web, *version);
        retype(*version, &shape, web->dtype);
        Op *owner = value_owner(*version);
        if (call_kind(owner) == CALL_WHILE && web->changes_length)
            edit_set_attr(owner, STR("shape_invariant"), attr_unit(op_module(owner)));
    }
}

static void build_step(ListStep *step, const Web *web, Op *op) {
    const ListOp *row = list_op(op);
    *step = (ListStep){emitter_for(op_outer(op), &web->adapting->flow, &web->adapting->inference),
                       web, list_operand(op, row->list), list_operand(op, row->index),
                       list_operand(op, row->item)};
    if (step->list)
        emit_assume(&step->emitter, step->list, web_shape(web, step->list));
    row->build(step);
}

/* The readers of several results need not go through the IdentityN that keeps the name. */
static bool finish_step(Emitter *e) {
    bool skips = !e->failed && e->results.count > 1 && !node_is_named_outside(e->node);
    for (size_t i = 0; skips && i < e->results.count; i++)
        replace_and_propagate(&e->node->results[i], e->results.items[i]);
    return emitter_finish(e);
}

/* All are built before any takes its place, since the analyses know only the old values. */
static bool rewrite_web(const Web *web) {
    ListStep *steps = mem_zeroed(web->ops.count, sizeof(ListStep));
    retype_web(web);
    for (size_t i = 0; i < web->ops.count; i++)
        build_step(&steps[i], web, web->ops.items[i]);
    bool ok = true;
    for (size_t i = 0; i < web->ops.count; i++) {
        ok = ok && finish_step(&steps[i].emitter);
        emitter_free(&steps[i].emitter);
    }
    free(steps);
    return ok;
}

static bool lower_list(Rewriter *rewriter, Op *node) {
    Web web = empty_web(rewriter);
    bool ok = web_gather(&web, op_inner(node)) && was_analysed(&web) && is_refused(&web) &&
              rewrite_web(&web);
    web_free(&web);
    return ok;
}

static bool can_lower(Rewriter *rewriter, const Op *node) {
    Tryout tryout = tryout_begin(rewriter->module);
    bool can = lower_list(rewriter, (Op *)node);
    tryout_take_back(rewriter->module, tryout);
    return can;
}

static void lower(Rewriter *rewriter, Op *node) {
    lower_list(rewriter, node);
}

/* Explaining. */

static SizePlace origin_of(const Inference *inference, SizePlace place) {
    OriginSteps steps = {0};
    find_size_origin(inference, place, &steps);
    place = steps.items[0].place;
    vec_free(&steps);
    return place;
}

/* The input that the items' first unknown size comes from, or NULL. Marks its axes that matter. */
static Value *find_input(const Web *web, Shape *pinned) {
    const Inference *inference = &web->adapting->inference;
    const ListOp *row = list_op(web->culprit);
    Value *item = list_operand(web->culprit, row->item), *input = NULL;
    Shape shape = item ? inferred_shape(inference, item) : SHAPE_SCALAR;
    if (shape.rank == UNRANKED) {
        input = origin_of(inference, (SizePlace){item, WHOLE_SHAPE}).value;
        *pinned = SHAPE_UNRANKED;
    }
    for (int axis = row->flags & LIST_TAKES_ROWS ? 1 : 0; axis < shape.rank; axis++) {
        if (size_is_known(shape.dims[axis]))
            continue;
        SizePlace origin = origin_of(inference, (SizePlace){item, SIZE_OF_AXIS, axis});
        if (!input && origin.role == SIZE_OF_AXIS && value_is_input(origin.value))
            *pinned = inferred_shape(inference, input = origin.value);
        if (origin.value == input && origin.index < pinned->rank)
            pinned->dims[origin.index] = 1;
    }
    return value_is_input(input) ? input : NULL;
}

static void report_missing_shape(const Web *web, Diagnostics *d) {
    Shape pinned = SHAPE_UNRANKED;
    const Value *input = find_input(web, &pinned);
    if (!input) {
        as_warning(d, report(d, web->culprit,
                             "keeps a list from becoming a tensor: the shape of its items is not "
                             "static, and no input's shape would settle it"));
        return;
    }
    Buf name = {0}, shape = {0};
    value_label(&name, op_module(web->culprit), input);
    if (pinned.rank == UNRANKED)
        buf_printf(&shape, "SHAPE");
    else
        shape_print(&shape, &pinned);
    as_warning(d,
               report(d, web->culprit,
                      "has items whose shape depends on the input %.*s; pin that, as with "
                      "`shape %.*s %.*s`, and adapt again",
                      STR_ARG(buf_str(&name)), STR_ARG(buf_str(&name)), STR_ARG(buf_str(&shape))));
    buf_free(&name);
    buf_free(&shape);
}

static void explain(Rewriter *rewriter, Diagnostics *d) {
    Table explained = {0};
    each_nested (node, rewriter->module->root) {
        if (!creates_list(node) || set_slot(&explained, op_inner(node))->item)
            continue;
        Web web = empty_web(rewriter);
        bool is_left = !web_gather(&web, op_inner(node)) && is_refused(&web);
        if (is_left && web.lacks_shape)
            report_missing_shape(&web, d);
        else if (is_left)
            as_warning(d, report(d, web.culprit, "keeps %s from becoming a tensor: it %s",
                                 label_of(d, node), web.obstacle));
        vec_each (op, &web.ops)
            set_add(&explained, *op);
        web_free(&web);
    }
    table_free(&explained);
}

static const Pattern patterns[] = {
    {"list as tensor",
     "Its items have one shape, so they can be the rows of a tensor that goes the way of the list. "
     "Each read sees the same writes. A misuse, such as a write out of range, may no longer fail.",
     can_lower, lower},
    {0},
};

const Pass lists_part = {
    "lists",        "adapt",    patterns,           .may_match = creates_list,
    .begin = begin, .end = end, .explain = explain, .is_left_over = creates_list};
