/* Turns a cond into an If or a Case. Every branch gets all the values that any of them reads. */
#include "dialects/analysis/effects.h"
#include "rewrite/passes/functionalize/construct.h"

typedef struct Cond {
    Cluster *cluster;
    ValueList operands; /* the predicate, then the arguments */
    TypeList argument_types, result_types;
    Table slots; /* by value, its position among the arguments in the tag */
} Cond;

bool has_users(const Op *node, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++)
        if (node->results[i].uses)
            return true;
    return false;
}

static void capture(Cond *cond, Value *value) {
    if (type_is_control(value->type) || is_in_cluster(cond->cluster, value_op(value)) ||
        !set_add(&cond->slots, value))
        return;
    set_slot(&cond->slots, value)->tag = (uint32_t)cond->argument_types.count;
    vec_push(&cond->operands, value);
    vec_push(&cond->argument_types, functionalizer_type_of(cond->cluster->f, value));
}

static void find_signature(Cond *cond) {
    Cluster *cluster = cond->cluster;
    vec_push(&cond->operands, op_operand(cluster->entries.items[0], 1));
    vec_each (entry, &cluster->entries)
        if (has_users(*entry, 0, cluster->context->index))
            capture(cond, op_operand(*entry, 0));
    UseList inputs = {0};
    vec_each (node, &cluster->members) {
        node_inputs(*node, &inputs);
        vec_each (use, &inputs)
            capture(cond, (*use)->value);
    }
    vec_free(&inputs);
    vec_each (merge, &cluster->exits)
        vec_push(&cond->result_types, functionalizer_type_of(cluster->f, (*merge)->results));
    vec_each (merge, &cluster->exits)
        if ((*merge)->results[1].uses)
            vec_push(&cond->result_types, type_named(cluster->f->module, "tensor<i32>"));
}

static bool is_in_branch(const Cluster *cluster, const Value *value, uint32_t branch) {
    return flow_value_context(&cluster->f->flow, cluster->graph, value) ==
           &cluster->context->branches[branch];
}

static uint32_t input_from(const Cluster *cluster, const Op *merge, uint32_t branch) {
    uint32_t index = 0;
    while (!is_in_branch(cluster, op_operand(merge, index), branch))
        index++;
    return index;
}

/* A cond that gives nothing is there only for its effects. */
static bool must_run(const Cluster *cluster, const Op *node) {
    each_use (use, control_result(node))
        if (executor_op(use->user) == EXEC_MERGE || executor_op(use->user) == EXEC_FETCH)
            return true;
    return must_run_in_function(node) || (!cluster->exits.count && node_has_effects(node));
}

static void list_results(Outline *outline, uint32_t branch) {
    const Cluster *cluster = outline->cluster;
    vec_each (merge, &cluster->exits)
        vec_push(&outline->results, op_operand(*merge, input_from(cluster, *merge, branch)));
    vec_each (merge, &cluster->exits)
        if ((*merge)->results[1].uses)
            vec_push(&outline->results,
                     outline_index(outline, input_from(cluster, *merge, branch)));
    vec_each (node, &cluster->members)
        if (is_in_branch(cluster, control_result(*node), branch) && must_run(cluster, *node))
            vec_push(&outline->controls, control_result(*node));
}

static const Attr *outline_branch(Cond *cond, uint32_t branch, const char *role) {
    Cluster *cluster = cond->cluster;
    Outline outline;
    outline_begin(&outline, cluster, cluster->context->name, role, &cond->argument_types);
    for (size_t i = 0; i < cond->argument_types.count; i++)
        value_map_set(&outline.map, cond->operands.items[i + 1], &outline.arguments[i]);
    vec_each (entry, &cluster->entries)
        if ((*entry)->results[branch].uses)
            value_map_set(&outline.map, &(*entry)->results[branch],
                          &outline.arguments[set_slot(&cond->slots, op_operand(*entry, 0))->tag]);
    list_results(&outline, branch);
    const Attr *symbol = outline_finish(&outline, &cond->result_types);
    outline_free(&outline);
    return symbol;
}

static const Attr *branch_attrs(Cond *cond, bool is_if) {
    Module *module = cond->cluster->f->module;
    EntryList entries = {0};
    for (uint32_t i = 0; i < cond->cluster->context->index; i++) {
        Str name = !is_if ? (Str){0} : i ? STR("then_branch") : STR("else_branch");
        vec_push(&entries, (Entry){name,
                                   outline_branch(cond, i,
                                                  !is_if ? "case"
                                                  : i    ? "then"
                                                         : "else"),
                                   is_if ? IN_PROPERTIES : IN_ATTRIBUTES});
    }
    const Attr *attrs =
        is_if ? attr_dict(module, entries.items, entries.count)
              : dict_with(module, NULL,
                          (Entry){STR("branches"), attr_array(module, entries.items, entries.count),
                                  IN_PROPERTIES});
    vec_free(&entries);
    return attrs;
}

static void replace_merges(Cluster *cluster, Op *call) {
    Value *index = &call->results[cluster->exits.count];
    ValueList controls = {0};
    for (size_t i = 0; i < cluster->exits.count; i++, controls.count = 0) {
        Op *merge = cluster->exits.items[i];
        each_operand (use, merge)
            if (type_is_control(use->type) && !is_in_cluster(cluster, value_op(use->value)))
                vec_push(&controls, use->value);
        cluster_replace_exit(cluster, merge, &call->results[i],
                             merge->results[1].uses ? index++ : NULL, &controls);
    }
    vec_free(&controls);
}

void convert_cond(Cluster *cluster) {
    Cond cond = {cluster};
    find_signature(&cond);
    bool is_if = executor_op(cluster->entries.items[0]) == EXEC_SWITCH;
    const char *kind = is_if ? "If" : "Case";
    Op *call = cluster_insert_call(
        cluster, (NewOp){kind, derived_name(cluster->f->module, cluster->context->name, kind),
                         cond.operands.items, cond.operands.count, cond.result_types.items,
                         cond.result_types.count, branch_attrs(&cond, is_if)});
    replace_merges(cluster, call);
    cluster_erase(cluster, call);
    vec_free(&cond.operands);
    vec_free(&cond.argument_types);
    vec_free(&cond.result_types);
    table_free(&cond.slots);
}
