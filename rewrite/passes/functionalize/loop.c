/* Turns a frame into a While. It carries the loop's variables, and then its invariants. */
#include "dialects/analysis/effects.h"
#include "rewrite/passes/functionalize/construct.h"

typedef struct Loop {
    Cluster *cluster;
    OpList carried; /* Merges, then constant Enters */
    size_t variable_count;
    ValueList starts;
    TypeList types;
    Table slots; /* by Merge, its position in the tag */
    bool shapes_may_vary;
} Loop;

Op *exit_variable(const Op *exit) {
    const Value *value = op_operand(exit, 0);
    while (op_is(op_wrapped(value_op(value)), "tf.Identity"))
        value = op_operand(op_wrapped(value_op(value)), 0);
    return value->index == 0 && executor_op(value_op(value)) == EXEC_SWITCH
               ? loop_variable_of(value_op(value))
               : NULL;
}

static Op *merge_input(const Op *merge, ExecutorOp which) {
    return value_op(op_operand(merge, executor_op(value_op(op_operand(merge, 0))) != which));
}

static void carry(Loop *loop, Op *node, const Op *enter) {
    const Functionalizer *f = loop->cluster->f;
    const Type *type =
        functionalizer_type_of(f, node == enter ? op_operand(enter, 0) : node->results);
    set_add(&loop->slots, node);
    set_slot(&loop->slots, node)->tag = (uint32_t)loop->carried.count;
    vec_push(&loop->carried, node);
    vec_push(&loop->starts, op_operand(enter, 0));
    vec_push(&loop->types, type);
    loop->shapes_may_vary |= node != enter && type_element_count(type) < 0;
}

static void bind_arguments(const Loop *loop, Outline *outline) {
    for (size_t i = 0; i < loop->carried.count; i++)
        value_map_set(&outline->map, loop->carried.items[i]->results, &outline->arguments[i]);
}

static void list_unawaited_effects(const Cluster *cluster, bool in_body, ValueList *controls) {
    vec_each (node, &cluster->members)
        if (*node && executor_op(*node) == EXEC_ISLAND && is_in_body(cluster, *node) == in_body &&
            must_run_in_function(*node))
            vec_push(controls, control_result(*node));
}

/* The condition also runs whatever the Merges, Switches and Exits wait for. */
static const Attr *outline_condition(const Loop *loop, Outline *outline) {
    Cluster *cluster = loop->cluster;
    outline_begin(outline, cluster, cluster->context->name, "cond", &loop->types);
    bind_arguments(loop, outline);
    vec_push(&outline->results, op_operand(cluster->context->loop_cond, 0));
    vec_each (node, &cluster->members)
        if (executor_op(*node) != EXEC_ISLAND && executor_op(*node) != EXEC_SINK)
            list_controls(*node, &outline->controls);
    vec_each (exit, &cluster->exits)
        list_controls(*exit, &outline->controls);
    list_unawaited_effects(cluster, false, &outline->controls);
    const Type *type = type_named(cluster->f->module, "tensor<i1>");
    return outline_finish(outline, &(TypeList){&type, 1});
}

/* The body runs after the condition, so it needs no control edge to the condition's nodes. */
static const Attr *outline_body(const Loop *loop, Outline *outline, const Outline *condition) {
    Cluster *cluster = loop->cluster;
    outline_begin(outline, cluster, cluster->context->name, "body", &loop->types);
    bind_arguments(loop, outline);
    vec_each (node, &condition->copied)
        value_map_set(&outline->map, control_result(*node), control_result(*node));
    for (size_t i = 0; i < loop->carried.count; i++) {
        const Op *sink =
            i < loop->variable_count
                ? next_iteration_partner(merge_input(loop->carried.items[i], EXEC_SOURCE))
                : NULL;
        vec_push(&outline->results, sink ? op_operand(sink, 1) : loop->carried.items[i]->results);
        if (sink)
            list_controls(sink, &outline->controls);
    }
    list_unawaited_effects(cluster, true, &outline->controls);
    return outline_finish(outline, &loop->types);
}

static const Attr *loop_attrs(const Loop *loop) {
    Module *module = loop->cluster->f->module;
    Outline condition, body;
    const Attr *test = outline_condition(loop, &condition);
    int64_t parallel = attr_to_int(op_attr(loop->cluster->entries.items[0], "parallel_iterations"),
                                   DEFAULT_PARALLEL_ITERATIONS);
    Entry entries[] = {
        {STR("body"), outline_body(loop, &body, &condition), IN_PROPERTIES},
        {STR("cond"), test, IN_PROPERTIES},
        {STR("parallel_iterations"), attr_integer(module, parallel, "i64"), IN_PROPERTIES},
        {STR("shape_invariant"), attr_unit(module), IN_PROPERTIES},
    };
    outline_free(&condition);
    outline_free(&body);
    return attr_dict(module, entries, COUNT_OF(entries) - !loop->shapes_may_vary);
}

void convert_loop(Cluster *cluster) {
    Loop loop = {cluster};
    vec_each (node, &cluster->members)
        if (*node && executor_op(*node) == EXEC_MERGE)
            carry(&loop, *node, merge_input(*node, EXEC_ENTER));
    loop.variable_count = loop.carried.count;
    vec_each (enter, &cluster->entries)
        if (attr_is_true(op_attr(*enter, "is_constant")))
            carry(&loop, *enter, *enter);
    Op *call = cluster_insert_call(
        cluster, (NewOp){"While", cluster->context->name, loop.starts.items, loop.starts.count,
                         loop.types.items, loop.types.count, loop_attrs(&loop)});
    vec_each (exit, &cluster->exits)
        cluster_replace_exit(cluster, *exit,
                             &call->results[set_slot(&loop.slots, exit_variable(*exit))->tag], NULL,
                             &(ValueList){0});
    cluster_erase(cluster, call);
    vec_free(&loop.carried);
    vec_free(&loop.starts);
    vec_free(&loop.types);
    table_free(&loop.slots);
}
