/* Loops that the converter cannot lower, or that its interpreter runs wrongly. */
#include "dialects/checks/targets/tflite.h"

#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/ops/row.h"
#include "ir/symbols.h"

/* Shared bodies. */

typedef struct Census {
    uint8_t *copies; /* by function, once plain calls are inlined; at most 2 */
    Table kept;      /* the functions of control flow, which stay functions */
    Table bodies;
    OpList pending;
} Census;

static void add_copy(Census *census, Op *function) {
    if (function && census->copies[function->id] < 2) {
        census->copies[function->id]++;
        vec_push(&census->pending, function);
    }
}

static void count_call(Census *census, const Op *call, Table *shared) {
    for (uint32_t i = 0; i < callee_count(call); i++) {
        Op *callee = callee_of(call, i);
        if (callee && (call_kind(call) == CALL_PLAIN || set_add(&census->kept, callee)))
            add_copy(census, callee);
    }
    const Op *body = call_kind(call) == CALL_WHILE ? callee_of(call, WHILE_BODY) : NULL;
    if (body && !set_add(&census->bodies, body))
        set_add(shared, body);
}

void tflite_find_shared_bodies(const Judge *judge, const Needed *needed, Table *shared) {
    Census census = {mem_zeroed(judge->module->op_count, 1)};
    list_entry_functions(judge->module, &census.pending);
    while (census.pending.count) {
        const Op *function = vec_pop(&census.pending);
        each_nested_paced (op, function, judge->pace)
            if (call_kind(op) && op_is_reached(needed, op))
                count_call(&census, op, shared);
    }
    free(census.copies);
    table_free(&census.kept);
    table_free(&census.bodies);
    vec_free(&census.pending);
}

/* Variables that take another's value. */

/* The operand that the converter puts in the place of this result, or NULL. */
static Value *dropped_for(const TfliteCase *c, const Value *result) {
    const Op *op = value_op(result);
    if (op_passes_on(op))
        return op_operand(op, result->index);
    if (row_has(op_row(op), TFOP_CHECKS) || op_is(op, "tf.EnsureShape") ||
        op_is(op, "tf.Reshape") || op_is(op, "tf.Squeeze") || op_is(op, "tf.ExpandDims"))
        return op_operand(op, 0);
    if (!row_has(op_row(op), TFOP_ELEMENTWISE) ||
        !tflite_rewrites(&(TfliteCase){c->judge, c->needed, op}))
        return NULL;
    return op_operand(op, tflite_known(c, op_operand(op, 0)) != NULL);
}

/* What a loop's variable becomes after an iteration, seen through what the converter drops. A
 * variable is an argument of the body, or the result of a Merge. NULL if the IR is malformed. */
static Value *next_value(const TfliteCase *c, const Value *variable) {
    enum { MOST_DROPPED = 64 };
    Value *value = NULL;
    const Op *merge = value_op(variable);
    if (!merge)
        value = function_result_source(value_owner(variable), variable->index);
    for (uint32_t i = 0; merge && i < merge->operand_count; i++) {
        const Op *source = value_op(op_operand(merge, i));
        if (executor_op(source) == EXEC_SOURCE && next_iteration_partner(source))
            value = op_operand(next_iteration_partner(source), 1);
    }
    for (int steps = 0; value && steps < MOST_DROPPED; steps++) {
        value = value_inside_island(value_source(value));
        Value *operand = dropped_for(c, value);
        if (!operand)
            break;
        value = operand;
    }
    return value;
}

static bool are_of_one_loop(const Flow *flow, const Value *variable, const Value *other) {
    const Op *merge = value_op(other);
    if (!value_op(variable))
        return other->definer == FROM_BLOCK && value_block(other) == value_block(variable);
    return is_loop_merge(merge) && !other->index && merge->id < flow->op_count &&
           flow_node(flow, merge)->context->frame ==
               flow_node(flow, value_op(variable))->context->frame;
}

/* The interpreter updates the variables one by one, in place, and the converter chooses the order.
 */
static bool takes_other(const TfliteCase *c, const Value *variable) {
    const Value *other = next_value(c, variable);
    if (!other || other == variable || !are_of_one_loop(c->judge->flow, variable, other) ||
        type_is_variant(other->type) || type_is_resource(other->type))
        return false;
    Shape own = tflite_shape(c, variable), taken = tflite_shape(c, other);
    return shape_merge(&own, &taken) && next_value(c, other) != other;
}

bool tflite_merge_takes_other(const TfliteCase *c) {
    return c->op->id < c->judge->flow->op_count && takes_other(c, c->op->results);
}

bool tflite_variable_takes_other(const TfliteCase *c, uint32_t index) {
    const Op *body = callee_of(c->op, WHILE_BODY);
    return body && index < op_body(body)->head->arg_count &&
           takes_other(c, &op_body(body)->head->args[index]);
}
