/* Writes inferred shapes into the module's types. Needs shape inference, of which it takes a copy
 * before the first change. */
#include "dialects/analysis/call_index.h"
#include "dialects/analysis/shapes/inference.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/entry.h"
#include "rewrite/edits/results.h"
#include "rewrite/graph/surgery.h"
#include "rewrite/passes/adapt/adapt.h"
#include "rewrite/passes/optimize/optimize.h"

enum { MOST_WRAPPERS = 8 };

typedef struct Retyping {
    const Value *value;
    const Type *type;
} Retyping;

typedef struct Plan {
    Table retypings; /* by value */
    Table rigid;     /* functions whose type some op of another dialect relies on */
    Inference inference;
    bool only_sharpens;
    Arena arena;
} Plan;

static bool is_tensorflow_op(const Op *op) {
    return op->kind->dialect == &tf_dialect && !(op->flags & (OP_VERBATIM | OP_BROKEN));
}

static bool may_retype_function(Plan *plan, const Op *op) {
    return function_type(op) && op_body(op) && !op_body(op)->next &&
           !set_slot(&plan->rigid, op)->item;
}

static bool users_allow_retyping(Plan *plan, const Value *value, int wrappers);

/* Other dialects may demand that types be equal. An op that could not run would show it. */
static bool allows_retyping(Plan *plan, const Use *use, int wrappers) {
    const Op *user = use->user, *parent = op_parent(user);
    ExecutorOp which = sound_executor_op(user);
    if (which == EXEC_YIELD || which == EXEC_FETCH)
        return use_index(use) < parent->result_count && wrappers < MOST_WRAPPERS &&
               users_allow_retyping(plan, &parent->results[use_index(use)], wrappers + 1);
    if (op_is(user, "func.return"))
        return may_retype_function(plan, parent);
    return which != NOT_EXECUTOR ||
           (is_tensorflow_op(user) && !inferred_rejection(&plan->inference, user));
}

static bool users_allow_retyping(Plan *plan, const Value *value, int wrappers) {
    each_use (use, value)
        if (!allows_retyping(plan, use, wrappers))
            return false;
    return true;
}

/* The values whose types are the op's to state: a function's arguments, or else the results. Those
 * of islands, graphs and Sources are copies of others. */
static Value *own_values(const Op *op, uint32_t *count) {
    if (op->region_count && is_function(op) && op_body(op)) {
        *count = op_body(op)->head->arg_count;
        return op_body(op)->head->args;
    }
    bool is_control_flow = sound_executor_op(op) != NOT_EXECUTOR && !op->region_count &&
                           executor_op(op) != EXEC_SOURCE;
    *count =
        is_control_flow || (is_tensorflow_op(op) && !declares_shape(op)) ? op->result_count : 0;
    return (Value *)op->results;
}

/* The value's type with the sizes filled in that it leaves open, if it or its op states a shape.
 * TFLite's converter fails on a stacked list that states more than its element_shape does. */
static const Type *sharpened_type(const Plan *plan, Module *module, const Value *value) {
    const Op *op = value_op(value);
    Shape stated = shape_of_type(value->type), shape = inferred_shape(&plan->inference, value);
    if (op && call_kind(op) && stated.rank == UNRANKED)
        stated = listed_shape(op, "output_shapes", value->index);
    if (stated.rank == UNRANKED || shape_is_known(&stated) || !shape_merge(&shape, &stated) ||
        op_is(op, "tf.TensorListStack"))
        return value->type;
    const Type *element = type_element(value->type), *type = shape_to_type(module, &shape, element);
    return type == shape_to_type(module, &stated, element) ? value->type : type;
}

static void plan_op(Plan *plan, Module *module, const Op *op) {
    uint32_t count = 0;
    const Value *values = own_values(op, &count);
    for (uint32_t i = 0; i < count; i++) {
        Retyping retyping = {&values[i], plan->only_sharpens
                                             ? sharpened_type(plan, module, &values[i])
                                             : inferred_type(&plan->inference, module, &values[i])};
        if (retyping.type != values[i].type && users_allow_retyping(plan, &values[i], 0) &&
            (values[i].definer == FROM_OP || may_retype_function(plan, op)))
            table_put(&plan->retypings, pointer_slot(&plan->retypings, &values[i]),
                      arena_copy(&plan->arena, &retyping, sizeof retyping));
    }
}

static void begin(Rewriter *rewriter) {
    Plan *plan = rewriter->state = mem_zeroed(1, sizeof(Plan));
    Module *module = rewriter->module;
    CallIndex calls = {0};
    call_index_update(&calls, module, NULL);
    vec_each (site, &calls.sites)
        if (!is_tensorflow_op(op_inner(site->caller)))
            set_add(&plan->rigid, site->function);
    call_index_free(&calls);
    plan->only_sharpens = rewriter->pass == &sharpen_part;
    plan->inference = plan->only_sharpens
                          ? infer_from_inputs(module)
                          : inference_with(module, (InferenceOptions){.takes_every_branch = true,
                                                                      .opens_pinned = true});
    for (const Op *op = op_walk(module->root, module->root); op;) {
        bool is_generic = op->region_count && op_attr(op, GENERIC_SIGNATURE);
        if (!is_generic)
            plan_op(plan, module, op);
        op = (is_generic ? op_walk_past : op_walk)(op, module->root);
    }
    inference_free(&plan->inference);
}

static void end(Rewriter *rewriter) {
    Plan *plan = rewriter->state;
    table_free(&plan->retypings);
    table_free(&plan->rigid);
    arena_free(&plan->arena);
    free(plan);
}

static const Type *planned_type(Rewriter *rewriter, const Value *value) {
    const Retyping *retyping = pointer_slot(&((Plan *)rewriter->state)->retypings, value)->item;
    return retyping ? retyping->type : value->type;
}

static bool has_other_shapes(Rewriter *rewriter, const Op *op) {
    uint32_t count = 0;
    const Value *values = own_values(op, &count);
    for (uint32_t i = 0; i < count; i++)
        if (planned_type(rewriter, &values[i]) != values[i].type)
            return true;
    return false;
}

static void state_shapes(Rewriter *rewriter, Op *op) {
    uint32_t count = 0;
    Value *values = own_values(op, &count);
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = planned_type(rewriter, &values[i]);
        if (type != values[i].type) {
            set_type_and_propagate(&values[i], type);
            restate_type(&values[i]);
        }
    }
}

static const Pattern patterns[] = {
    {"state inferred shape",
     "The shape follows from those of the inputs, so the value has it in every run already.",
     has_other_shapes, state_shapes},
    {0},
};

const Pass infer_pass = {.name = "tf-shape-inference",
                         .command = "infer",
                         .patterns = patterns,
                         .begin = begin,
                         .end = end};

static bool leaves_sizes_open(const Op *op) {
    uint32_t count = 0;
    const Value *values = own_values(op, &count);
    for (uint32_t i = 0; i < count; i++)
        if (values[i].type->rank > 0 && type_element_count(values[i].type) < 0)
            return true;
    return call_kind(op) > CALL_PLAIN;
}

const Pass sharpen_part = {"sharpen",      "adapt",   patterns, .may_match = leaves_sizes_open,
                           .begin = begin, .end = end};
