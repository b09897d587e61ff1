#include "rewrite/graph/splice.h"

#include "dialects/analysis/effects.h"
#include "dialects/analysis/node_names.h"
#include "dialects/builtin/func.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/instantiation.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/variables.h"
#include "ir/naming.h"

/* Whether it can be done. */

static void mark_fetched(Masks *needs, const Op *graph) {
    each_op (node, op_body(graph))
        *vec_reach(needs, node->id) = 0;
    spread_to_inputs(needs, op_body(graph)->last, 1);
}

/* A function returns even if such a node was dead, but whoever waited for a copy would die too. */
static bool ends_in_branch(Splicer *splicer, const Flow *flow, const Op *graph) {
    each_operand (use, op_body(graph)->last)
        if (flow_value_context(flow, graph, use->value)->kind != CONTEXT_GRAPH &&
            type_is_control(use->type))
            return true;
    mark_fetched(&splicer->needs, graph);
    each_op (node, op_body(graph))
        if (!mask_of(&splicer->needs, node) && flow_node(flow, node)->context &&
            flow_node(flow, node)->context->kind != CONTEXT_GRAPH && must_run_in_function(node))
            return true;
    return false;
}

void splicer_start(Splicer *splicer, Module *module) {
    *splicer = (Splicer){0};
    Flow flow = {0};
    flow_update(&flow, module);
    for (size_t i = 0; i + 1 < flow.contexts.count; i++) {
        const Op *graph = flow.contexts.items[i]->opener;
        bool has_constructs = flow.contexts.items[i]->kind == CONTEXT_GRAPH &&
                              flow.contexts.items[i + 1]->kind != CONTEXT_GRAPH;
        if (has_constructs && sound_body(graph, EXEC_GRAPH) && !is_entry_graph(graph) &&
            ends_in_branch(splicer, &flow, graph))
            set_add(&splicer->ends_in_branch, op_parent(graph));
    }
    vec_each (node, &flow.nodes)
        if (call_is_lazy(op_inner(*node)) &&
            flow_node(&flow, *node)->context->kind == CONTEXT_GRAPH)
            *vec_reach(&splicer->unconfined, (*node)->id) = 1;
    flow_free(&flow);
}

void splicer_free(Splicer *splicer) {
    recursion_free(&splicer->recursion);
    table_free(&splicer->ends_in_branch);
    vec_free(&splicer->needs);
    vec_free(&splicer->unconfined);
}

/* The import could not tell how many values such a list has. */
static bool has_generic_list(const Op *op, const TfArgs *args) {
    vec_each (arg, args) {
        const char *size = arg->count_attr ? arg->count_attr : arg->type_attr;
        if (arg->is_list && size && attr_is(op_attr(op, size), ATTR_DIALECT))
            return true;
    }
    return false;
}

static bool can_instantiate(const Op *function, const Attr *bindings) {
    each_nested (op, function) {
        const TfOp *signature = tf_signature(op);
        if (!with_bindings(op_module(op), op->attrs, bindings) ||
            (signature && (has_generic_list(op, &signature->inputs) ||
                           has_generic_list(op, &signature->outputs))))
            return false;
    }
    return true;
}

bool callee_fits_call(const Block *body, const Op *call, uint32_t callee) {
    uint32_t results = call_kind(call) == CALL_WHILE && callee == 0 ? 1 : call->result_count;
    return body->last && body->last->operand_count == results &&
           body->head->arg_count + first_call_argument(call) == call->operand_count;
}

/* All is counted before anything is copied, so that a pass does not stop halfway with a module that
 * is both huge and unfinished. */
static bool has_room(Splicer *splicer, const Module *module) {
    if (splicer->room == ROOM_UNKNOWN) {
        uint64_t now = 0, expanded = 0;
        each_nested (op, module->root) {
            now++;
            expanded += is_function(op) ? expanded_size(&splicer->recursion, op) : 0;
        }
        splicer->room = expanded <= most_ops_with_copies(now) ? ROOM_ENOUGH : ROOM_LACKING;
    }
    return splicer->room == ROOM_ENOUGH;
}

const char *splice_obstacle(Splicer *splicer, const Op *call, uint32_t callee) {
    const Op *function = callee_of(call, callee), *graph = function_graph(function);
    if (!function)
        return "has no body here";
    const Block *body = op_body(function);
    if (body->next || !op_is(body->last, "func.return") ||
        (graph && !sound_body(graph, EXEC_GRAPH)))
        return "is not one well-formed block";
    if (!callee_fits_call(body, call, callee))
        return "has other arguments or results than the op";
    if (calls_itself(&splicer->recursion, function))
        return "is recursive";
    if (!has_room(splicer, op_module(call)))
        return "is one of functions whose copies would pass the limit on a module's growth";
    if (set_slot(&splicer->ends_in_branch, function)->item)
        return "has an effect in a branch or a loop that none of its results waits for";
    if (op_attr(function, GENERIC_SIGNATURE) &&
        !can_instantiate(function, call_bindings(call, callee)))
        return "has an attribute that the call does not give, or lists whose length it gives";
    return NULL;
}

/* Such a value is never dead, and computing it does nothing else. */
static bool is_always_there(const Value *value) {
    const Op *node = value_op(value);
    return !is_node(node) || (op_wrapped(node) && !node->operand_count &&
                              !op_wrapped(node)->operand_count && !acts(op_wrapped(node)));
}

void list_start_controls(const Splicer *splicer, Op *node, ValueList *controls) {
    list_controls(node, controls);
    if (call_is_lazy(op_inner(node)) && mask_of(&splicer->unconfined, node))
        return;
    Table seen = {0};
    each_operand (use, op_inner(node))
        if (!is_always_there(use->value) && set_add(&seen, use->value))
            vec_push(controls, control_of_value(node, use->value));
    table_free(&seen);
}

/* One op of the copy. */

static void take_element_type(Value *result, const Attr *dtype) {
    if (dtype && dtype->kind == ATTR_TYPE && type_is_variant(result->type))
        edit_set_type(result,
                      type_with_element(op_module(value_op(result)), result->type, dtype->type));
}

/* A generic function's values have a variant standing in for each type that its call gives. */
static void instantiate(const Splice *splice, Op *op) {
    edit_set_attrs(op, with_bindings(op_module(op), op->attrs, splice->bindings));
    const TfOp *signature =
        executor_op(op) == NOT_EXECUTOR ? tf_signature(op) : tf_op_named(op->kind->short_name);
    uint32_t index = 0;
    for (size_t i = 0; signature && i < signature->outputs.count; i++) {
        const TfArg *arg = &signature->outputs.items[i];
        const Attr *dtype = arg->type_attr ? op_attr(op, arg->type_attr) : NULL;
        for (uint32_t k = 0, size = tf_arg_size(tf_results(op, signature), arg);
             k < size && index < op->result_count; k++)
            take_element_type(&op->results[index++],
                              dtype && dtype->kind == ATTR_ARRAY && k < dtype->count
                                  ? dtype->entries[k].value
                                  : dtype);
    }
    if (executor_op(op) == EXEC_SOURCE)
        take_element_type(op->results, op_attr(op, "T"));
    if (op_has(op, TRAIT_TERMINATOR))
        propagate_types(op);
}

/* The copies inherit the call's device and compiled cluster. */
static void take_placement(const Splice *splice, Op *op) {
    static const char *const names[] = {"device",
                                        "_class",
                                        "_XlaCompile",
                                        "_XlaScope",
                                        "_tpu_replicate",
                                        "_replication_info",
                                        "_xla_compile_device_type",
                                        "_xla_outside_compilation"};
    edit_set_attr(op, STR("_class"), NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Attr *unset = attr_string(op_module(op), STR("")), *own = op_attr(op, names[i]),
                   *given = op_attr(splice->call, names[i]);
        if (given && given != unset && (!own || own == unset))
            edit_set_attr(op, str_of(names[i]), given);
    }
}

static Str prefixed(const Splice *splice, Buf *text, Str name) {
    text->len = 0;
    if (splice->prefix.len && name.len) {
        buf_add(text, splice->prefix);
        buf_char(text, '/');
    }
    buf_add(text, name);
    return buf_str(text);
}

static void rename_copy(const Splice *splice, Op *op) {
    Module *module = op_module(op);
    Str name = op_node_name(op);
    Op *inner = op_inner(op);
    Buf text = {0};
    if (variable_goes_by_node_name(inner))
        edit_set_attr(inner, STR("shared_name"), attr_string(module, name));
    if (executor_op(op) == EXEC_SINK && next_iteration_partner(op)) {
        edit_set_location(op, op_location(next_iteration_partner(op)));
    } else if (name.len && !(inner->flags & OP_VERBATIM)) {
        /* Or else the copy would be in its own way. */
        set_node_name(op, (Str){0});
        set_node_name(op, unique_node_name(op, prefixed(splice, &text, name)));
    }
    /* Two copies of a loop must not share a frame. */
    if (executor_op(op) == EXEC_ENTER) {
        prefixed(splice, &text, attr_to_str(op_attr(op, "frame_name")));
        buf_printf(&text, "_%u", splice->serial);
        edit_set_attr(op, STR("frame_name"), attr_string(module, buf_str(&text)));
    }
    buf_free(&text);
}

static bool has_inputs(const Op *node) {
    UseList inputs = {0};
    node_first_inputs(node, &inputs, 1);
    bool any = inputs.count > 0;
    vec_free(&inputs);
    return any || executor_op(node) == EXEC_SOURCE;
}

static bool is_tensorflow_node(const Op *op) {
    return op->kind->dialect == &tf_dialect
               ? !op_has(op, TRAIT_TERMINATOR)
               : executor_op(op) >= EXEC_SWITCH && executor_op(op) != NOT_EXECUTOR;
}

static void adopt(const Splice *splice, Op *copy) {
    edit_insert_before(copy, splice->before);
    /* When TensorFlow inlines a call, only its controls keep the callee's constants in the frame.
     */
    if (splice->gate && (!has_inputs(copy) || call_kind(op_inner(copy)) == CALL_PLAIN))
        add_control(copy, splice->gate);
    for (Op *op = copy; op; op = op_walk(op, copy)) {
        if (splice->bindings)
            instantiate(splice, op);
        if (is_tensorflow_node(op) && !(op->flags & OP_VERBATIM))
            take_placement(splice, op);
        if (op_outer(op) == op && !op_has(op, TRAIT_TERMINATOR))
            rename_copy(splice, op);
    }
}

/* The body. */

static Value *mapped(Splice *splice, Value *value) {
    Value *copy = value_map_get(&splice->map, value);
    return copy ? copy : value;
}

/* Marks the nodes that the call runs, and lists the last of those that no result waits for. */
static void choose_nodes(const Splice *splice, const Op *graph, ValueList *loose_ends) {
    Masks *needs = &splice->splicer->needs;
    mark_fetched(needs, graph);
    bool runs_whole = call_runs_function_whole(splice->call);
    for (const Op *node = op_body(graph)->last; runs_whole && node; node = node->prev) {
        if (!mask_of(needs, node) && control_result(node) && must_run_in_function(node)) {
            spread_to_inputs(needs, node, 1);
            vec_push(loose_ends, control_result(node));
        }
    }
}

static void keep_value_name(const Splice *splice, Op *copy, const Op *op) {
    if (splice->splicer->names && op->result_count)
        value_names_give(splice->splicer->names, copy, value_chosen_name(op->results));
}

static void copy_node(Splice *splice, const Op *node) {
    Op *copy = op_clone(node, &splice->map);
    adopt(splice, copy);
    keep_value_name(splice, copy, node);
    if (!mask_of(&splice->splicer->unconfined, node))
        return;
    *vec_reach(&splice->splicer->unconfined, copy->id) = 1;
    if (splice->gate)
        add_control(copy, splice->gate);
}

static void splice_graph(Splice *splice, const Op *graph) {
    ValueList ends = {0};
    list_controls(op_body(graph)->last, &ends);
    choose_nodes(splice, graph, &ends);
    each_op (node, op_body(graph))
        if (node->next && mask_of(&splice->splicer->needs, node))
            copy_node(splice, node);
    vec_each (end, &ends)
        vec_push(&splice->controls, mapped(splice, *end));
    each_result (value, graph)
        value_map_set(&splice->map, value,
                      mapped(splice, op_operand(op_body(graph)->last, value->index)));
    vec_free(&ends);
}

/* Plain ops run in order, so those with effects are chained. */
static void splice_ops_as_nodes(Splice *splice, const Block *body) {
    Value *last_effect = NULL;
    for (const Op *op = body->first; op->next; op = op->next) {
        bool is_ordered = has_effects(op);
        Op *island =
            island_around(op_clone(op, &splice->map), &last_effect, is_ordered && last_effect);
        each_result (value, op)
            value_map_set(&splice->map, value, &island->results[value->index]);
        adopt(splice, island);
        keep_value_name(splice, island, op);
        last_effect = is_ordered ? control_result(island) : last_effect;
    }
    if (last_effect)
        vec_push(&splice->controls, last_effect);
}

static void erase_node(Op *node) {
    if (next_iteration_partner(node))
        edit_erase(next_iteration_partner(node));
    edit_erase(node);
}

/* A graph among plain ops has no call any more to decide which of its stateful nodes run. */
static void splice_ops(Splice *splice, const Op *function) {
    const Op *graph = function_graph(function);
    ValueList ends = {0};
    if (graph)
        choose_nodes(splice, graph, &ends);
    for (const Op *op = op_body(function)->first; op->next; op = op->next)
        adopt(splice, op_clone(op, &splice->map));
    for (const Op *node = graph ? op_body(graph)->first : NULL; node; node = node->next)
        if (!mask_of(&splice->splicer->needs, node) && node->result_count)
            erase_node(value_op(mapped(splice, (Value *)node->results)));
    vec_each (end, &ends)
        add_control(value_op(mapped(splice, *end))->block->last, mapped(splice, *end));
    vec_free(&ends);
}

void splice_function(Splice *splice, Value *const *arguments) {
    const Op *function = callee_of(splice->call, splice->callee);
    const Block *body = op_body(function);
    splice->serial = op_module(function)->op_count;
    if (op_attr(function, GENERIC_SIGNATURE))
        splice->bindings = call_bindings(splice->call, splice->callee);
    for (uint32_t i = 0; i < body->head->arg_count; i++)
        value_map_set(&splice->map, &body->head->args[i], arguments[i]);
    if (!is_node(splice->before))
        splice_ops(splice, function);
    else if (function_graph(function))
        splice_graph(splice, function_graph(function));
    else
        splice_ops_as_nodes(splice, body);
    each_operand (use, body->last)
        vec_push(&splice->results, mapped(splice, use->value));
    value_map_free(&splice->map);
}

void splice_free(Splice *splice) {
    vec_free(&splice->results);
    vec_free(&splice->controls);
}
