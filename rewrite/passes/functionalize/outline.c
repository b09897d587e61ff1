/* Copies nodes into new functions, and puts the op that calls them in their place. */
#include "dialects/analysis/effects.h"
#include "dialects/analysis/node_names.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/entry.h"
#include "dialects/tf_executor/build.h"
#include "ir/dense.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "rewrite/passes/functionalize/construct.h"

#include <ctype.h>

static Str unused_function_name(const Cluster *cluster, Str scope, const char *role) {
    Module *module = cluster->f->module;
    Buf name = {0};
    buf_puts(&name, scope.len && isalpha((unsigned char)scope.ptr[0]) ? "" : "flow");
    for (size_t i = 0; i < scope.len; i++)
        buf_char(&name, isalnum((unsigned char)scope.ptr[i]) ? scope.ptr[i] : '_');
    buf_printf(&name, "_%s", role);
    while (symbol_lookup(cluster->graph, buf_str(&name)))
        buf_printf(&name, "_%u", module->op_count);
    Str kept = arena_str(&module->arena, buf_str(&name));
    buf_free(&name);
    return kept;
}

void outline_begin(Outline *outline, Cluster *cluster, Str scope, const char *role,
                   const TypeList *arguments) {
    Module *module = cluster->f->module;
    Op *function = function_create(module, unused_function_name(cluster, scope, role), true);
    BlockHead *head =
        block_head_create(module, op_body(function), arguments->items, arguments->count);
    op_body(function)->head = head;
    *outline = (Outline){cluster, function, head->args, .nodes = block_create(module)};
    /* Until its graph exists, so that what is put in it does not count as live. */
    outline->nodes->region = op_regions(function);
}

bool node_has_effects(const Op *node) {
    const Op *op = op_inner(node);
    return executor_op(node) == EXEC_ISLAND && (has_effects(op) || op_is_stateful(op));
}

/* A loop's own Switch or LoopCond that is not in the map only passes a value on. */
static Value *seen_through(Outline *outline, Value *value) {
    while (!value_map_get(&outline->map, value) && !type_is_control(value->type) &&
           (executor_op(value_op(value)) == EXEC_SWITCH ||
            executor_op(value_op(value)) == EXEC_LOOP_COND))
        value = op_operand(value_op(value), 0);
    return value;
}

static void need(Outline *outline, Value *value, uint32_t visit) {
    Value *source = seen_through(outline, value);
    Op *node = value_op(source);
    if (value_map_get(&outline->map, source) || executor_op(node) != EXEC_ISLAND ||
        !is_in_cluster(outline->cluster, node) ||
        node_info(outline->cluster->f, node)->visit == visit)
        return;
    node_info(outline->cluster->f, node)->visit = visit;
    vec_push(&outline->copied, node);
}

static void find_needed(Outline *outline) {
    uint32_t visit = ++outline->cluster->f->stamps;
    vec_each (value, &outline->results)
        need(outline, *value, visit);
    vec_each (value, &outline->controls)
        need(outline, *value, visit);
    UseList inputs = {0};
    for (size_t i = 0; i < outline->copied.count; i++) {
        node_inputs(outline->copied.items[i], &inputs);
        vec_each (use, &inputs)
            need(outline, (*use)->value, visit);
    }
    vec_free(&inputs);
    functionalizer_sort_by_rank(outline->cluster->f, &outline->copied);
}

/* NULL for a control that the function has no use for: all that it stood for has run already. */
static Value *copy_of(Outline *outline, Value *value) {
    Value *copy = value_map_get(&outline->map, seen_through(outline, value));
    return copy == value ? NULL : copy;
}

static void copy_node(Outline *outline, const Op *node, UseList *inputs) {
    node_inputs(node, inputs);
    vec_each (use, inputs)
        if (copy_of(outline, (*use)->value))
            value_map_set(&outline->map, (*use)->value, copy_of(outline, (*use)->value));
    Op *copy = op_clone(node, &outline->map), *inner = op_inner(copy);
    uint32_t kept = 0;
    each_operand (use, copy)
        if (use->value != op_operand(node, use_index(use)))
            copy->operands[kept++] = *use;
    copy->operand_count = kept;
    inner->attrs = dict_with(op_module(node), inner->attrs, (Entry){STR("_class")});
    op_place(copy, outline->nodes, NULL);
}

static Value *as_type(Outline *outline, Value *value, const Type *type) {
    if (value->type == type)
        return value;
    Module *module = outline->cluster->f->module;
    Op *identity =
        op_create(&(OpSpec){module_kind(module, STR("tf.Identity")), &value, 1, &type, 1});
    op_place(island_around(identity, NULL, 0), outline->nodes, NULL);
    return outline->nodes->last->results;
}

Value *outline_index(Outline *outline, uint32_t index) {
    Module *module = outline->cluster->f->module;
    const Attr *value =
        dense_from_bytes(module, type_named(module, "tensor<i32>"),
                         arena_str(&module->arena, (Str){(const char *)&index, sizeof index}));
    Op *constant =
        op_create(&(OpSpec){module_kind(module, STR("tf.Const")), NULL, 0, &value->type, 1,
                            .attrs = dict_with(module, NULL, (Entry){STR("value"), value})});
    op_place(island_around(constant, NULL, 0), outline->nodes, NULL);
    return outline->nodes->last->results;
}

static void name_new_nodes(const Op *graph) {
    for (Op *node = op_body(graph)->first; node->next && op_module(graph)->rules.names_every_node;
         node = node->next)
        if (!op_node_name(node).len)
            set_node_name(node, unique_node_name(node, op_inner(node)->kind->short_name));
}

const Attr *outline_finish(Outline *outline, const TypeList *result_types) {
    find_needed(outline);
    UseList inputs = {0};
    vec_each (node, &outline->copied)
        copy_node(outline, *node, &inputs);
    ValueList fetched = {0};
    for (size_t i = 0; i < outline->results.count; i++) {
        Value *copy = copy_of(outline, outline->results.items[i]);
        vec_push(&fetched,
                 as_type(outline, copy ? copy : outline->results.items[i], result_types->items[i]));
    }
    Table seen = {0};
    vec_each (control, &outline->controls)
        if (copy_of(outline, *control) && set_add(&seen, *control))
            vec_push(&fetched, copy_of(outline, *control));
    function_finish_as_graph(outline->function, outline->nodes, fetched.items, fetched.count);
    const Op *caller = op_function(outline->cluster->graph);
    edit_place(outline->function, caller->block,
               op_has(caller->block->last, TRAIT_TERMINATOR) ? caller->block->last : NULL);
    name_new_nodes(function_graph(outline->function));
    table_free(&seen);
    vec_free(&fetched);
    vec_free(&inputs);
    return attr_symbol(outline->cluster->f->module, op_symbol(outline->function));
}

void outline_free(Outline *outline) {
    value_map_free(&outline->map);
    vec_free(&outline->results);
    vec_free(&outline->controls);
    vec_free(&outline->copied);
}

static Op *place_of(const Cluster *cluster) {
    const OpList *boundary_nodes = cluster->exits.count ? &cluster->exits : &cluster->entries;
    return boundary_nodes->items[0];
}

Op *cluster_insert_call(Cluster *cluster, NewOp spec) {
    Module *module = cluster->f->module;
    ValueList operands = {0};
    for (size_t i = 0; i < spec.operand_count; i++) {
        Value *operand = spec.operands[i];
        if (type_is_ref(operand->type)) {
            operand = insert_identity(place_of(cluster), (Str){0}, operand, cluster->controls.items,
                                      cluster->controls.count)
                          ->results;
            cluster_add_sibling(cluster, value_op(operand));
        }
        vec_push(&operands, operand);
    }
    bool is_stateless = true;
    vec_each (node, &cluster->members)
        is_stateless = is_stateless && !node_has_effects(*node);
    spec.attrs =
        dict_with(module, spec.attrs,
                  (Entry){STR("is_stateless"), attr_bool(module, is_stateless), IN_PROPERTIES});
    spec.operands = operands.items;
    spec.controls = cluster->controls.items;
    spec.control_count = cluster->controls.count;
    Op *call = insert_tf_op(place_of(cluster), spec);
    cluster_add_sibling(cluster, call);
    vec_free(&operands);
    /* Those outside who waited for a part now wait for the whole. */
    const OpList *lists[] = {&cluster->entries, &cluster->members};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        vec_each (node, lists[i]) {
            for (Use *use = control_result(*node) ? control_result(*node)->uses : NULL,
                     *next = NULL;
                 use; use = next) {
                next = use->next;
                if (!is_in_cluster(cluster, use->user))
                    edit_set_operand(use, control_result(call));
            }
        }
    }
    return call;
}

void cluster_replace_exit(Cluster *cluster, Op *exit, Value *value, Value *index,
                          const ValueList *controls) {
    if (cluster_drops_exit(cluster, exit))
        return;
    const Type *types[] = {type_without_ref(cluster->f->module, exit->results[0].type),
                           index ? exit->results[1].type : NULL};
    size_t count = index ? 2 : 1;
    Op *successor = insert_tf_op(exit, (NewOp){identity_kind(count),
                                               {0},
                                               (Value *[]){value, index},
                                               count,
                                               types,
                                               count,
                                               NULL,
                                               controls->items,
                                               controls->count});
    take_over_name(successor, exit);
    cluster_add_sibling(cluster, successor);
    Mask needs = mask_of(&cluster->f->needs, exit);
    *vec_reach(&cluster->f->needs, successor->id) = needs;
    node_info(cluster->f, successor)->shape = node_info(cluster->f, exit)->shape;
    for (size_t i = 0; i < count; i++)
        replace_and_propagate(&exit->results[i], &successor->results[i]);
    edit_replace_uses(control_result(exit), control_result(successor));
}
