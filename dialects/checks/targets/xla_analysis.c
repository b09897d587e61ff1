/* Finds what XLA compiles, and spreads taints forward from their sources along uses. What holds in
 * a function holds for all its calls together. */
#include "dialects/checks/targets/xla.h"

#include "dialects/analysis/effects.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/ops/row.h"

/* Of the ops that were made after the analysis, and that a value is followed back through. */
enum { DEEPEST_SEARCH = 200 };

typedef struct Callee {
    const Op *function;
    OpList calls;
    bool is_whole; /* nothing is pruned from it */
} Callee;

struct XlaAnalysis {
    const Judge *judge;
    Needed *needed;
    uint32_t op_count;
    Table callees;
    Table whole_ops; /* a set: those in functions that are compiled whole */
    Table taints;    /* a set of values, whose tags are their taints */
    ValueList changed;
    Arena arena;
};

/* What is compiled. */

static Callee *callee_entry(XlaAnalysis *a, const Op *function) {
    Slot *slot = pointer_slot(&a->callees, function);
    if (!slot->item)
        table_put(&a->callees, slot, arena_copy(&a->arena, &(Callee){function}, sizeof(Callee)));
    return slot->item;
}

/* A plain call is inlined and pruned. The functions of an If or a While are compiled as they are,
 * even a branch that is never taken. */
static void note_call(XlaAnalysis *a, Op *call, OpList *whole) {
    bool prunes = call_kind(call) != CALL_IF && call_kind(call) != CALL_WHILE &&
                  op_is_reached(a->needed, call);
    for (uint32_t i = 0; i < callee_count(call); i++) {
        Op *function = callee_of(call, i);
        if (!function)
            continue;
        Callee *callee = callee_entry(a, function);
        vec_push(&callee->calls, call);
        if (!prunes && !callee->is_whole)
            vec_push(whole, function);
        callee->is_whole |= !prunes;
    }
}

static void find_calls(XlaAnalysis *a) {
    OpList whole = {0};
    each_nested (op, a->judge->module->root)
        if (call_kind(op) && op_is_reached(a->needed, op))
            note_call(a, op, &whole);
    while (whole.count) {
        const Op *function = vec_pop(&whole);
        each_nested (op, function) {
            set_add(&a->whole_ops, op);
            if (call_kind(op) && !op_is_reached(a->needed, op))
                note_call(a, op, &whole);
        }
    }
    vec_free(&whole);
}

bool xla_reaches(XlaAnalysis *analysis, const Op *op) {
    return op_is_reached(analysis->needed, op) || set_slot(&analysis->whole_ops, op)->item;
}

/* The taints of a plain op. */

static bool touches_resource(const Op *op) {
    each_operand (use, op)
        if (type_is_resource(use->type))
            return true;
    return op->result_count && type_is_resource(op->results->type);
}

/* These are not folded, but XLA knows their results whatever their operands hold. */
static bool tells_size(const Op *op) {
    return op_is(op, "tf.TensorListLength") || op_is(op, "tf.TensorListElementShape") ||
           op_is(op, "tf.TensorArraySizeV3") || op_is(op, "tf.VariableShape");
}

static bool starts_unshaped(const XlaAnalysis *a, const Op *op) {
    if (op_is(op, "tf.TensorArrayV3")) {
        const Type *element = type_with_shape_attr(
            op_module(op), dtype_to_type(op_module(op), DTYPE_F32), tf_attr(op, "element_shape"));
        return type_element_count(element) < 0;
    }
    if (!op->operand_count ||
        !(op_is(op, "tf.TensorListReserve") || op_is(op, "tf.EmptyTensorList")))
        return false;
    const Tensor *shape = inferred_tensor(a->judge->inference, op_operand(op, 0));
    for (size_t i = 0; shape && tensor_is_numeric(shape) && i < shape->count; i++)
        if (tensor_integer(shape, i) < 0)
            return true;
    return false;
}

static unsigned own_taints(const XlaAnalysis *a, const Op *op) {
    if (starts_unshaped(a, op))
        return TAINT_INPUT | TAINT_UNSHAPED;
    if (executor_op(op) != NOT_EXECUTOR || op_has(op, TRAIT_CONSTANT))
        return executor_op(op) == EXEC_SOURCE ? TAINT_LOOP : 0;
    if (call_kind(op))
        return call_kind(op) == CALL_PLAIN && callee_of(op, 0) ? 0 : TAINT_INPUT;
    if (tf_has(op, TF_STATEFUL) && tf_attr(op, "seed2") && !touches_resource(op))
        return TAINT_RANDOM;
    /* TensorFlow rewrites an AccumulateNV2 before a run, and has no kernel to fold it with. */
    bool stays = op_is_stateful(op) || op->region_count || tells_size(op) ||
                 op_is(op, "tf.AccumulateNV2") ||
                 (row_has(op_row(op), TFOP_INPUT) && !op->operand_count) ||
                 (op->result_count && type_is_variant(op->results->type));
    return stays ? TAINT_INPUT : 0;
}

static unsigned inherited_taints(const Op *op, unsigned taints) {
    if (tells_size(op) || row_has(op_row(op), TFOP_READS_SHAPE))
        return 0;
    return op_passes_on(op) ? taints : taints & ~(unsigned)TAINT_UNSHAPED;
}

/* Spreading. */

static void taint(XlaAnalysis *a, Value *value, unsigned taints) {
    if (!taints || type_is_control(value->type))
        return;
    Slot *slot = set_slot(&a->taints, value);
    unsigned before = slot->item ? slot->tag : 0;
    if ((before | taints) == before)
        return;
    table_put(&a->taints, slot, value);
    slot->tag = before | taints;
    vec_push(&a->changed, value);
}

static void taint_result(XlaAnalysis *a, const Op *op, uint32_t index, unsigned taints) {
    if (index < op->result_count)
        taint(a, (Value *)&op->results[index], taints);
}

static void taint_results(XlaAnalysis *a, const Op *op, unsigned taints) {
    each_result (value, op)
        taint(a, value, taints);
}

static void taint_arguments(XlaAnalysis *a, const Op *call, uint32_t index, unsigned taints) {
    for (uint32_t i = 0; i < callee_count(call); i++) {
        const Op *callee = callee_of(call, i);
        if (callee && index < op_body(callee)->head->arg_count)
            taint(a, &op_body(callee)->head->args[index], taints);
    }
}

/* Only constants are copied into the functions of a While or a Case, unless it has the mark that it
 * gets from being traced under XLA. */
static bool hides_inputs(const Op *call) {
    return (call_kind(call) == CALL_WHILE || call_kind(call) == CALL_CASE) &&
           !attr_is_true(op_attr(call, "_xla_propagate_compile_time_consts"));
}

static void spread_into_call(XlaAnalysis *a, const Op *call, uint32_t index, unsigned taints) {
    if (index < first_call_argument(call)) {
        taint_results(a, call, taints);
        return;
    }
    index -= first_call_argument(call);
    if (call_kind(call) == CALL_WHILE) {
        if (!body_keeps_argument(callee_of(call, WHILE_BODY), index))
            return;
        taint_result(a, call, index, taints);
    }
    taint_arguments(a, call, index, hides_inputs(call) ? taints | TAINT_PASSED : taints);
}

static void spread_out(XlaAnalysis *a, const Op *owner, uint32_t index, unsigned taints) {
    if (!is_function(owner)) {
        taint_result(a, owner, index, taints);
        return;
    }
    vec_each (call, &callee_entry(a, owner)->calls)
        if (call_kind(*call) != CALL_WHILE)
            taint_result(a, *call, index, taints);
}

static void spread_along(XlaAnalysis *a, const Use *use, unsigned taints) {
    const Op *user = use->user;
    if (op_has(user, TRAIT_TERMINATOR))
        spread_out(a, op_parent(user), use_index(use), taints);
    else if (!xla_reaches(a, user))
        return;
    else if (call_kind(user))
        spread_into_call(a, user, use_index(use), taints);
    else if (op_passes_on(user))
        taint_result(a, user, use_index(use), taints);
    else
        taint_results(a, user, inherited_taints(user, taints));
}

static void seed_arguments(XlaAnalysis *a, const Op *op) {
    if (is_function(op) && callee_entry(a, op)->calls.count)
        return;
    each_region (region, op)
        each_block (block, region)
            for (uint32_t i = 0; i < block->head->arg_count; i++)
                taint(a, &block->head->args[i], TAINT_INPUT);
}

static void seed(XlaAnalysis *a, const Op *op) {
    seed_arguments(a, op);
    if (!xla_reaches(a, op))
        return;
    taint_results(a, op, own_taints(a, op));
    for (uint32_t i = 0; call_kind(op) == CALL_WHILE && i < op->result_count; i++)
        if (!body_keeps_argument(callee_of(op, WHILE_BODY), i)) {
            taint_arguments(a, op, i, TAINT_LOOP);
            taint_result(a, op, i, TAINT_LOOP);
        }
}

XlaAnalysis *xla_analyse(const Judge *judge) {
    XlaAnalysis *a = mem_zeroed(1, sizeof *a);
    *a = (XlaAnalysis){judge, needed_analyse(judge, usual_treatment), judge->module->op_count};
    find_calls(a);
    each_nested_paced (op, judge->module->root, judge->pace)
        seed(a, op);
    while (a->changed.count && pace_step(judge->pace)) {
        const Value *value = vec_pop(&a->changed);
        unsigned taints = set_slot(&a->taints, value)->tag;
        each_use (use, value)
            spread_along(a, use, taints);
    }
    return a;
}

void xla_analysis_free(XlaAnalysis *analysis) {
    for (size_t i = 0; i < analysis->callees.capacity; i++)
        if (analysis->callees.slots[i].item)
            vec_free(&((Callee *)analysis->callees.slots[i].item)->calls);
    needed_free(analysis->needed);
    table_free(&analysis->callees);
    table_free(&analysis->whole_ops);
    table_free(&analysis->taints);
    vec_free(&analysis->changed);
    arena_free(&analysis->arena);
    free(analysis);
}

static unsigned taints_within(XlaAnalysis *a, const Value *value, int depth) {
    value = value_inside_island((Value *)value);
    const Slot *known = set_slot(&a->taints, value);
    if (known->item)
        return known->tag;
    if (value->definer == FROM_NOWHERE || !depth)
        return TAINT_INPUT;
    const Op *op = value_owner(value);
    if (op->id < a->op_count || type_is_control(value->type))
        return 0;
    unsigned taints = value->definer == FROM_BLOCK ? TAINT_INPUT : own_taints(a, op);
    each_operand (use, op)
        taints |= inherited_taints(op, taints_within(a, use->value, depth - 1));
    Slot *slot = set_slot(&a->taints, value);
    table_put(&a->taints, slot, (void *)value);
    slot->tag = taints;
    return taints;
}

unsigned xla_taints(XlaAnalysis *analysis, const Value *value) {
    return taints_within(analysis, value, DEEPEST_SEARCH);
}
