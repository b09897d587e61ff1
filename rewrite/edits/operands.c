/* Where an operand can be read, and in which frame and branch it arrives. */
#include "rewrite/edits/operands.h"

#include "dialects/tf/ops/row.h"
#include "ir/symbols.h"
#include "rewrite/edits/edits.h"

bool value_is_visible(const Value *value, const Op *user) {
    if (value->definer == FROM_NOWHERE)
        return false;
    const Op *producer = value_op(value);
    const Block *block = producer ? producer->block : value_block(value);
    return block && op_ancestor_in(user, block) &&
           op_function(block_op(block)) == op_function(user);
}

/* The result by which an island passes a value on; or else the value itself. */
static Value *passed_out(Value *value) {
    const Op *op = value_op(value), *yield = op && op->block ? op->block->last : NULL;
    if (!yield || executor_op(yield) != EXEC_YIELD)
        return value;
    for (uint32_t i = 0; i < MIN(yield->operand_count, op_parent(yield)->result_count); i++)
        if (op_operand(yield, i) == value)
            return &op_parent(yield)->results[i];
    return value;
}

Value *reach_node(NodeRef source, const Op *user, Buf *error) {
    Value *value = source.value;
    if (value && value_op(value) && op_contains(value_op(value), user))
        value = value_inside_island(value);
    if (value && !value_is_visible(value, user))
        value = passed_out(value);
    if (value && value_is_visible(value, user) && value_op(value) != user)
        return value;
    refuse(error, source,
           !value                    ? "has no results"
           : value_op(value) == user ? "cannot be its own input"
                                     : "cannot be seen from there: it is in another function, or "
                                       "inside an op or island that does not pass it on");
    return NULL;
}

/* NULL for a value that is newer than the analysis. */
static const Context *context_of(const Flow *flow, const Op *before, const Value *value) {
    return value_op(value) && value_op(value)->id >= flow->op_count
               ? NULL
               : flow_value_context(flow, op_parent(before), value);
}

Value *innermost_value(const Flow *flow, const Op *before, const ValueList *values) {
    const Context *innermost = NULL;
    Value *found = NULL;
    for (size_t i = 0; is_node(before) && i < values->count; i++) {
        Value *value = values->items[i];
        const Context *context =
            value && value_is_visible(value, before) ? context_of(flow, before, value) : NULL;
        if (context && context->kind != CONTEXT_GRAPH && context != innermost &&
            (!innermost || context_within(context, innermost))) {
            innermost = context;
            found = value;
        }
    }
    return found;
}

static Value *input_from_same_context(const Flow *flow, const Op *before, const Value *value) {
    NumberedOperands inputs = numbered_operands_of(value_op(value));
    for (uint32_t i = 0; i < inputs.count; i++) {
        Value *input = numbered_operand(inputs, i)->value;
        if (value_is_visible(input, before) &&
            context_of(flow, before, input) == context_of(flow, before, value))
            return input;
    }
    return NULL;
}

Value *earlier_value(const Flow *flow, const Op *before, Value *value) {
    /* Any value on the way will do, and a limit keeps an edit of a whole chain linear. */
    enum { MOST_STEPS = 256 };
    for (int step = 0; step < MOST_STEPS && executor_op(value_op(value)) == EXEC_ISLAND; step++) {
        Value *input = input_from_same_context(flow, before, value);
        if (!input || (is_sound_switch(value_op(input)) && op_passes_on(op_inner(value_op(value)))))
            break;
        value = input;
    }
    return value;
}
