/* Removes what serves training and debugging: checks, prints and input pipelines. Unlike other
 * replacements these change behaviour, and each says how. */
#include "dialects/analysis/lookup.h"
#include "dialects/analysis/node_names.h"
#include "dialects/tf/ops/context.h"
#include "ir/naming.h"
#include "rewrite/passes/adapt/adapt.h"
#include "rewrite/passes/optimize/optimize.h"

static bool drop(Emitter *e, const Replacement *self) {
    if (e->op->result_count)
        emit_result(e, emit_input(e, 0));
    return true;
}

/* An iterator's reader states its shapes, and a queue those of one item. */
static Shape declared_shape(Emitter *e, uint32_t index) {
    Shape shape = listed_shape(producer_op(emit_input(e, 0)), "shapes", index);
    const Tensor *count = emit_known(e, emit_input(e, 1));
    bool is_exact = count && count->count == 1 && !strstr(tf_signature(e->op)->name, "UpTo");
    if (emit_input(e, 1))
        shape_insert(&shape, 0, is_exact ? tensor_integer(count, 0) : SIZE_UNKNOWN);
    Shape listed = listed_shape(e->op, "output_shapes", index);
    Shape stated = shape_of_type(e->op->results[index].type);
    shape_merge(&shape, &listed);
    shape_merge(&shape, &stated);
    return shape;
}

static Value *emit_placeholder(Emitter *e, uint32_t index) {
    Shape shape = declared_shape(e, index);
    const Type *element = type_element(e->op->results[index].type);
    const Attr *attrs =
        dict_with(e->module, NULL, (Entry){STR("dtype"), attr_type(e->module, element)});
    const Attr *stated = shape_attr_of(e->module, shape_to_type(e->module, &shape, element));
    Value *input = emit_op(e, "Placeholder",
                           dict_with(e->module, attrs, (Entry){STR("shape"), stated}), NULL, 0);
    Str name = numbered_name(e->module, op_node_name(e->node), "output", index);
    if (input)
        set_node_name(value_op(input), unique_node_name(e->node, name));
    return input;
}

/* In a loop or a function it may run many times, and give something else each time. */
static bool feed_instead(Emitter *e, const Replacement *self) {
    if (!is_node(e->node) || e->is_confined || op_function(e->node) != main_function(e->module))
        return false;
    bool keeps_all_names = node_is_named_outside(e->node);
    for (uint32_t i = 0; i < e->op->result_count; i++) {
        Value *input = emit_needs_result(e, i) ? emit_placeholder(e, i) : NULL;
        if (!i || keeps_all_names)
            emit_result(e, input);
        else if (input)
            replace_and_propagate(&e->node->results[i], input);
    }
    return true;
}

#define DROP_CHECK                                                                 \
    {"drop check", "This changes behaviour: a run that failed there now goes on.", \
     .is_inexact = true},                                                          \
        drop
#define DROP_PRINT                                                                          \
    {"drop print", "This changes behaviour: the values are the same, but are not printed.", \
     .is_inexact = true},                                                                   \
        drop
#define FEED_INSTEAD                                                                    \
    {"feed the input pipeline's values",                                                \
     "This changes behaviour: the caller must now feed NAME for its first tensor, and " \
     "NAME/output_N for NAME:N.",                                                       \
     .is_inexact = true},                                                               \
        feed_instead

const Replacement scaffolding_replacements[] = {
    {"Assert", DROP_CHECK},
    {"CheckNumerics", DROP_CHECK},
    {"CheckNumericsV2", DROP_CHECK},
    {"DebugIdentityV2", DROP_PRINT},
    {"Print", DROP_PRINT},
    {"PrintV2", DROP_PRINT},
    {"IteratorGetNext", FEED_INSTEAD},
    {"IteratorGetNextSync", FEED_INSTEAD},
    {"QueueDequeue", FEED_INSTEAD},
    {"QueueDequeueMany", FEED_INSTEAD},
    {"QueueDequeueManyV2", FEED_INSTEAD},
    {"QueueDequeueUpTo", FEED_INSTEAD},
    {"QueueDequeueUpToV2", FEED_INSTEAD},
    {"QueueDequeueV2", FEED_INSTEAD},
    {0},
};
