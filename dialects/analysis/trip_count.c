#include "dialects/analysis/trip_count.h"

#include "dialects/analysis/flow.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/ops/row.h"

/* These keep the cost constant, and end the walk in a cycle. */
enum { LONGEST_CHAIN = 32, DEEPEST_TEST = 4 };
enum { COND, BODY };

/* One of its ops is NULL. */
typedef struct Loop {
    const Inference *inference;
    const Op *call, *loop_cond;
} Loop;

Value *value_inside_graph(Value *value) {
    const Op *graph = value_op(value);
    const Op *fetch =
        executor_op(graph) == EXEC_GRAPH && op_body(graph) ? op_body(graph)->last : NULL;
    return fetch && executor_op(fetch) == EXEC_FETCH && value->index < fetch->operand_count
               ? op_operand(fetch, value->index)
               : value;
}

/* Sees through what passes a value on in each iteration. */
static Value *origin(const Loop *loop, Value *value) {
    for (int i = 0; value && i < LONGEST_CHAIN; i++) {
        const Op *op = value_op(value);
        Value *next = value_inside_island(value_inside_graph(value));
        if (op_passes_on(op))
            next = op_operand(op, value->index);
        else if (loop->loop_cond && sound_executor_op(op) == EXEC_SWITCH && value->index == 1 &&
                 value_op(op_operand(op, 1)) == loop->loop_cond)
            next = op_operand(op, 0);
        if (next == value)
            break;
        value = next;
    }
    return value;
}

static Value *argument_of(const Loop *loop, uint32_t callee, uint32_t index) {
    const Op *function = callee_of(loop->call, callee);
    const BlockHead *head = function ? op_body(function)->head : NULL;
    return head && index < head->arg_count ? &head->args[index] : NULL;
}

static Value *result_of(const Loop *loop, uint32_t callee, uint32_t index) {
    const Op *function = callee_of(loop->call, callee);
    const Op *last = function ? op_body(function)->last : NULL;
    return op_has(last, TRAIT_TERMINATOR) ? origin(loop, op_operand(last, index)) : NULL;
}

bool while_keeps_value(const Op *loop, uint32_t index) {
    const Loop whole = {.call = loop};
    const Value *argument = argument_of(&whole, BODY, index);
    return argument && result_of(&whole, BODY, index) == argument;
}

static bool is_argument_of_cond(const Loop *loop, const Value *value) {
    return loop->call && value && value == argument_of(loop, COND, value->index);
}

/* Only those of which no sum or difference here can overflow. */
static bool known_integer(const Loop *loop, const Value *value, int64_t *integer) {
    const Tensor *tensor = value ? inferred_tensor(loop->inference, value) : NULL;
    if (!tensor || !tensor_is_dense(tensor) || tensor->shape.rank ||
        (tensor->dtype != DTYPE_I32 && tensor->dtype != DTYPE_I64))
        return false;
    *integer = tensor_integer(tensor, 0);
    return *integer >= -INT32_MAX / 2 && *integer <= INT32_MAX / 2;
}

static bool known_limit(const Loop *loop, Value *value, int64_t *limit) {
    const Value *source = origin(loop, value);
    if (is_argument_of_cond(loop, source) && while_keeps_value(loop->call, source->index))
        return known_integer(loop, op_operand(loop->call, source->index), limit);
    return known_integer(loop, value, limit);
}

/* A variable of the loop: its first value, and its value in the body before and after a round. */
typedef struct Variable {
    const Value *start, *before, *after;
} Variable;

static Variable variable_of(const Loop *loop, Value *tested) {
    if (is_argument_of_cond(loop, tested))
        return (Variable){op_operand(loop->call, tested->index),
                          argument_of(loop, BODY, tested->index),
                          result_of(loop, BODY, tested->index)};
    const Op *merge = value_op(tested);
    Variable variable = {.before = tested};
    if (!loop->loop_cond || sound_executor_op(merge) != EXEC_MERGE || tested->index ||
        data_operand_count(merge) != 2)
        return variable;
    for (uint32_t i = 0; i < 2; i++) {
        const Op *input = value_op(op_operand(merge, i));
        if (sound_executor_op(input) == EXEC_ENTER)
            variable.start = op_operand(input, 0);
        else if (sound_executor_op(input) == EXEC_SOURCE && next_iteration_partner(input))
            variable.after = origin(loop, op_operand(next_iteration_partner(input), 1));
    }
    return variable;
}

static bool known_step(const Loop *loop, const Variable *variable, int64_t *step) {
    const Op *sum = value_op(variable->after);
    for (uint32_t i = 0; i < 2 && (op_is(sum, "tf.AddV2") || op_is(sum, "tf.Add")); i++)
        if (variable->before && origin(loop, op_operand(sum, i)) == variable->before)
            return known_integer(loop, op_operand(sum, 1 - i), step) && *step > 0;
    return false;
}

static TripCount count_below(const Loop *loop, Value *counter, Value *bound, bool includes_bound) {
    Variable variable = variable_of(loop, origin(loop, counter));
    int64_t start = 0, step = 1, limit = 0;
    if (!known_integer(loop, variable.start, &start) || !known_step(loop, &variable, &step) ||
        !known_limit(loop, bound, &limit))
        return (TripCount){TRIPS_UNKNOWN};
    return (TripCount){TRIPS_EXACTLY, (MAX(limit + includes_bound - start, 0) + step - 1) / step};
}

static TripCount first_to_end(TripCount a, TripCount b) {
    if (a.bound && b.bound)
        return (TripCount){MIN(a.bound, b.bound), MIN(a.count, b.count)};
    return a.bound || b.bound ? (TripCount){TRIPS_AT_MOST, a.bound ? a.count : b.count} : a;
}

static TripCount count_while(const Loop *loop, Value *predicate, int depth) {
    const Op *test = value_op(origin(loop, predicate));
    if (!test || test->operand_count != 2)
        return (TripCount){TRIPS_UNKNOWN};
    Value *x = op_operand(test, 0), *y = op_operand(test, 1);
    if (op_is(test, "tf.LogicalAnd") && depth < DEEPEST_TEST)
        return first_to_end(count_while(loop, x, depth + 1), count_while(loop, y, depth + 1));
    if (op_is(test, "tf.Less") || op_is(test, "tf.LessEqual"))
        return count_below(loop, x, y, op_is(test, "tf.LessEqual"));
    if (op_is(test, "tf.Greater") || op_is(test, "tf.GreaterEqual"))
        return count_below(loop, y, x, op_is(test, "tf.GreaterEqual"));
    return (TripCount){TRIPS_UNKNOWN};
}

TripCount while_trip_count(const Inference *inference, const Op *loop) {
    const Loop whole = {inference, .call = loop};
    return count_while(&whole, result_of(&whole, COND, 0), 0);
}

TripCount frame_trip_count(const Inference *inference, const Op *loop_cond) {
    return count_while(&(Loop){inference, .loop_cond = loop_cond}, op_operand(loop_cond, 0), 0);
}
