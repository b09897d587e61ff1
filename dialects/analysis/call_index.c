#include "dialects/analysis/call_index.h"

#include "dialects/analysis/lookup.h"
#include "dialects/tf_executor/executor.h"
#include "ir/symbols.h"

static void link_sites(CallIndex *index) {
    for (size_t i = index->sites.count; i--;) {
        CallSite *site = &index->sites.items[i];
        Slot *slot = set_slot(&index->first_sites, site->function);
        site->next = slot->item ? slot->tag : 0;
        slot->tag = (uint32_t)i;
        table_put(&index->first_sites, slot, (void *)site->function);
    }
}

void call_index_update(CallIndex *index, Module *module, Pace *pace) {
    if (index->version == module->journal.version)
        return;
    CallIndex fresh = {.version = module->journal.version};
    OpList named = {0};
    each_nested_paced (op, module->root, pace) {
        symbols_referenced_by(op, &named);
        while (named.count)
            vec_push(&fresh.sites, (CallSite){op_outer(op), vec_pop(&named)});
    }
    link_sites(&fresh);
    if (!pace_is_stopped(pace))
        SWAP(*index, fresh);
    call_index_free(&fresh);
    vec_free(&named);
}

void list_callers(CallIndex *index, const Op *function, OpList *callers) {
    const Slot *slot = set_slot(&index->first_sites, function);
    const CallSite *site = slot->item ? &index->sites.items[slot->tag] : NULL;
    for (; site; site = site->next ? &index->sites.items[site->next] : NULL)
        if (!callers->count || vec_last(callers) != site->caller)
            vec_push(callers, site->caller);
}

void list_usual_callers(CallIndex *index, const Op *function, OpList *callers, Pace *pace) {
    size_t start = callers->count, kept = start;
    list_callers(index, function, callers);
    if (callers->count - start < 2)
        return;
    call_index_find_model(index, op_module(function), pace);
    for (size_t i = start; index->in_model && i < callers->count; i++)
        if (op_is_in_model(index, callers->items[i]))
            callers->items[kept++] = callers->items[i];
    if (kept > start)
        callers->count = kept;
}

static void reach(Op *op, bool *is_reached, OpList *waiting) {
    if (op && !is_reached[op->id]) {
        is_reached[op->id] = true;
        vec_push(waiting, op);
    }
}

void mark_functions_reached(OpList *ops, bool *is_reached, Pace *pace) {
    OpList named = {0};
    while (ops->count) {
        Op *outer = vec_pop(ops);
        symbols_referenced_by(outer, &named);
        each_nested_paced (op, outer, pace)
            symbols_referenced_by(op, &named);
        while (named.count)
            reach(vec_pop(&named), is_reached, ops);
    }
    vec_free(&named);
}

/* Lists and marks the nodes that the outputs need. */
static void reach_needed_nodes(Op *graph, bool *is_reached, OpList *nodes, Pace *pace) {
    Op *fetch = op_body(graph)->last;
    UseList inputs = {0};
    if (fetch && fetch->operand_count)
        reach(fetch, is_reached, nodes);
    else
        each_op (node, op_body(graph))
            if (pace_step(pace) && op_is_usual_output(node))
                reach(node, is_reached, nodes);
    for (size_t i = 0; i < nodes->count && pace_step(pace); i++) {
        Op *node = nodes->items[i];
        node_inputs(node, &inputs);
        vec_each (input, &inputs)
            reach(value_op((*input)->value), is_reached, nodes);
        if (executor_op(node) == EXEC_SOURCE)
            reach(next_iteration_partner(node), is_reached, nodes);
    }
    vec_free(&inputs);
}

void call_index_find_model(CallIndex *index, Module *module, Pace *pace) {
    call_index_update(index, module, pace);
    if (index->in_model || pace_is_stopped(pace))
        return;
    bool *in_model = mem_zeroed(module->op_count, sizeof(bool));
    Op *main = main_function(module), *graph = main ? function_graph(main) : NULL;
    OpList ops = {0};
    if (graph)
        reach_needed_nodes(graph, in_model, &ops, pace);
    if (!ops.count)
        reach(main ? main : module->root, in_model, &ops);
    mark_functions_reached(&ops, in_model, pace);
    vec_free(&ops);
    if (!pace_is_stopped(pace))
        SWAP(index->in_model, in_model);
    free(in_model);
}

bool op_is_in_model(const CallIndex *index, const Op *op) {
    while (op && !index->in_model[op->id])
        op = op_parent(op);
    return op != NULL;
}

void call_index_free(CallIndex *index) {
    vec_free(&index->sites);
    table_free(&index->first_sites);
    free(index->in_model);
    *index = (CallIndex){0};
}
