#include "rewrite/graph/call_site.h"

#include "dialects/analysis/dependence.h"
#include "dialects/analysis/effects.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "ir/naming.h"
#include "ir/symbols.h"

/* The node's own, unless a variant stood in for that. */
static const Type *passed_type(const Value *result, const Value *value) {
    Module *module = op_module(value_op(result));
    return type_without_ref(module, type_is_variant(result->type) && !type_is_variant(value->type)
                                        ? value->type
                                        : result->type);
}

static Op *pass_on(Op *node, Str name, const ValueList *values, const ValueList *controls,
                   uint32_t first, uint32_t count) {
    TypeList types = {0};
    for (uint32_t i = first; i < first + count; i++)
        vec_push(&types, passed_type(&node->results[i], values->items[i]));
    Op *op =
        insert_tf_op(node, (NewOp){identity_kind(count), name, vec_from(values, first), count,
                                   types.items, count, NULL, controls->items, controls->count});
    vec_free(&types);
    return op;
}

static bool is_fetched(const Value *value) {
    each_use (use, value)
        if (executor_op(use->user) == EXEC_FETCH)
            return true;
    return false;
}

/* Whether someone may ask for `name:1`, which only an op with several results can give. */
static bool later_results_go_by_name(const Op *node) {
    if (!op_node_name(node).len || !is_entry_graph(op_parent(node)))
        return false;
    for (uint32_t i = 1; i + 1 < node->result_count; i++)
        if (is_fetched(&node->results[i]))
            return true;
    return op_is_pinned(node) || graph_lacks_outputs(op_parent(node));
}

/* Converters handle an IdentityN poorly, so each reader gets an Identity of its own value. */
static void give_each_value(Op *node, const ValueList *values, const ValueList *controls,
                            const Op *successor) {
    UseList uses = {0};
    for (uint32_t i = 0; i < values->count; i++, uses.count = 0) {
        bool successor_has_it = i + 1 < successor->result_count;
        each_use (use, &node->results[i])
            if (!successor_has_it ||
                (executor_op(use->user) != EXEC_FETCH && successor->result_count > 2))
                vec_push(&uses, use);
        Str name = numbered_name(op_module(node), op_node_name(node), "output", i);
        Op *own = uses.count ? pass_on(node, name, values, controls, i, 1) : NULL;
        vec_each (use, &uses)
            edit_set_operand(*use, own->results);
        if (successor_has_it)
            edit_replace_uses(&node->results[i], (Value *)&successor->results[i]);
    }
    vec_free(&uses);
}

Value *control_after_all(Op *node, const ValueList *values, const ValueList *controls) {
    ValueList all = {0};
    vec_each (control, controls)
        vec_push(&all, *control);
    vec_each (value, values)
        if (is_node(value_op(*value)))
            vec_push(&all, control_of_value(node, *value));
    join_controls(node, derived_name(op_module(node), op_node_name(node), "done"), &all);
    Value *done = all.count ? all.items[0] : NULL;
    vec_free(&all);
    return done;
}

void replace_node_with_values(Op *node, const ValueList *values, const ValueList *controls) {
    uint32_t count = (uint32_t)values->count;
    /* No result of a call arrives before the call has done all that it does. */
    bool results_wait = !call_is_lazy(op_inner(node)) && has_effects(node);
    Value *done = count > 1 && (results_wait || control_result(node)->uses)
                      ? control_after_all(node, values, controls)
                      : NULL;
    const ValueList *awaited = done && results_wait ? &(ValueList){&done, 1} : controls;
    Op *successor = pass_on(node, (Str){0}, values, awaited, 0,
                            later_results_go_by_name(node) ? count : MIN(count, 1));
    take_over_name(successor, node);
    give_each_value(node, values, awaited, successor);
    edit_replace_uses(control_result(node), done ? done : control_result(successor));
    edit_erase(node);
}

static Op *copy_of_function(Op *function, const char *suffix) {
    Module *module = op_module(function);
    ValueMap map = {0};
    Op *copy = op_clone(function, &map);
    value_map_free(&map);
    Str name = arena_printf(&module->arena, "%.*s_%s", STR_ARG(op_symbol(function)), suffix);
    while (symbol_lookup(function, name))
        name = arena_printf(&module->arena, "%.*s_%u", STR_ARG(name), copy->id);
    copy->attrs =
        dict_with(module, copy->attrs, (Entry){STR("sym_name"), attr_string(module, name)});
    copy->attrs = dict_with(module, copy->attrs, (Entry){STR("tf.gradient"), NULL});
    edit_insert_before(copy, function);
    return copy;
}

static void set_callee(Op *call, uint32_t index, const Op *function) {
    Module *module = op_module(call);
    const char *name = callee_attr_name(call, index);
    const Attr *callee = attr_symbol(module, op_symbol(function));
    if (call_kind(call) == CALL_CASE) {
        const Attr *old = op_attr(call, name);
        Entry *branches = arena_copy(&module->arena, old->entries, old->count * sizeof(Entry));
        branches[index].value = callee;
        callee = attr_array(module, branches, old->count);
    }
    edit_set_attr(call, str_of(name), callee);
}

Op *copy_callee(Op *call, uint32_t index, const char *suffix) {
    Op *copy = copy_of_function(callee_of(call, index), suffix);
    set_callee(call, index, copy);
    return copy;
}
