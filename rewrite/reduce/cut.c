/* Makes some nodes of a function the whole of the main one. What they read from the others becomes
 * an input or a constant, and what the others read from them an output. */
#include "dialects/tf/entry.h"
#include "dialects/tf/op_table.h"
#include "ir/naming.h"
#include "rewrite/edits/edits.h"
#include "rewrite/reduce/search.h"

/* An operand whose node goes. */
typedef struct Stump {
    Use *use;
    Value *source; /* a result of a node that stays, which serves instead; or NULL */
    Str name;
    const Type *type;
    const Attr *constant; /* or NULL */
} Stump;

typedef struct Cut {
    Choice *choice;
    Table *kept;
    OpList nodes; /* that stay, the last first */
    Vec(Stump) stumps;
    NodeRefs inputs, outputs;
} Cut;

static bool is_at_top(const Choice *choice, const Value *value) {
    return !choice->keeps_flow ||
           flow_value_context(&choice->flow, choice->graph, value)->kind == CONTEXT_GRAPH;
}

/* Nobody can feed or fetch a handle, a list or a ref. */
static bool is_opaque(const Value *value) {
    return type_is_ref(value->type) || dtypes[dtype_of(value->type)].class == CLASS_OPAQUE;
}

/* A constant or an opaque value comes along with the nodes that read it. */
static Value *source_to_keep(const Choice *choice, Value *value) {
    Value *source = value_source(value);
    const Op *node = value_op(source);
    if (executor_op(node) != EXEC_ISLAND || op_parent(node) != choice->graph ||
        is_placeholder_node(node) || !is_at_top(choice, source))
        return NULL;
    return is_constant_node(node) || is_opaque(value) ? source : NULL;
}

static Stump stump_of(const Choice *choice, Use *use) {
    Module *module = choice->module;
    Value *value = use->value;
    Stump stump = {use, source_to_keep(choice, value)};
    if (stump.source)
        return stump;
    const Tensor *known = inferred_tensor(&choice->inference, value);
    stump.name = value_op(value) ? op_node_name(value_op(value)) : argument_name(value);
    stump.name =
        stump.name.len ? str_cut(&(Str){stump.name.ptr, stump.name.len}, ':') : STR("input");
    stump.type = type_without_ref(module, inferred_type(&choice->inference, module, value));
    stump.constant = known && tensor_is_dense(known) ? tensor_to_attr(module, known) : NULL;
    return stump;
}

static bool stays(Cut *cut, const Value *value) {
    return value->definer == FROM_NOWHERE ||
           (value_op(value) && set_has(cut->kept, value_op(value)));
}

static void find_stumps(Cut *cut) {
    UseList inputs = {0};
    for (Op *node = op_body(cut->choice->graph)->last->prev; node; node = node->prev) {
        if (!set_has(cut->kept, node))
            continue;
        vec_push(&cut->nodes, node);
        node_inputs(node, &inputs);
        vec_each (use, &inputs) {
            if (stays(cut, (*use)->value) || type_is_control((*use)->type))
                continue;
            vec_push(&cut->stumps, stump_of(cut->choice, *use));
            if (vec_last(&cut->stumps).source)
                set_add(cut->kept, value_op(vec_last(&cut->stumps).source));
        }
    }
    vec_free(&inputs);
}

static bool is_read_by_kept(Cut *cut, const Value *value) {
    each_use (use, value)
        if (set_has(cut->kept, enclosing_node(use->user)))
            return true;
    return false;
}

/* A converter drops what no output needs, so each node must lead to one. */
static void find_outputs(Cut *cut, Op *node) {
    Value *control = control_result(node), *fallback = NULL;
    bool is_needed = false;
    each_result (value, node) {
        if (is_read_by_kept(cut, value)) {
            is_needed = true;
        } else if (is_at_top(cut->choice, value) && !type_is_token(value->type)) {
            bool is_output = value->uses && value != control && !is_opaque(value);
            if (is_output)
                vec_push(&cut->outputs, (NodeRef){node, value});
            is_needed |= is_output;
            fallback = fallback || is_opaque(value) ? fallback : value;
        }
    }
    if (!is_needed && fallback)
        vec_push(&cut->outputs, (NodeRef){node, fallback});
}

static void drop_lost_controls(Cut *cut, Op *node) {
    UseList lost = {0};
    each_operand (use, node)
        if (type_is_control(use->type) && !stays(cut, use->value))
            vec_push(&lost, use);
    if (lost.count)
        drop_operands(node, &lost);
    vec_free(&lost);
}

/* Leaves the main function with only the nodes that stay, and with no inputs or outputs. */
static Op *move_to_main(Cut *cut, Op *main) {
    static const char *const outdated[] = {"arg_attrs", "res_attrs", "tf._input_shapes",
                                           "tf_saved_model.exported_names", ENTRY_FUNCTION};
    Op *old = function_graph(main), *graph = graph_create(op_module(main), NULL, 0);
    edit_insert_before(graph, old);
    for (size_t i = cut->nodes.count; i--;)
        edit_insert_before(cut->nodes.items[i], op_body(graph)->last);
    edit_set_operands(op_body(main)->last, NULL, 0);
    edit_erase(old);
    keep_arguments(main, &(ValueList){0});
    for (size_t i = 0; i < COUNT_OF(outdated); i++)
        edit_set_attr(main, str_of(outdated[i]), NULL);
    return graph;
}

static Value *insert_stand_in(Cut *cut, Op *before, const Stump *stump) {
    if (stump->constant)
        return insert_constant(before, stump->name, stump->constant, NULL, 0)->results;
    Module *module = op_module(before);
    Entry shape = {STR("shape"), shape_attr_of(module, stump->type)};
    Op *input = insert_tf_op(before, (NewOp){"Placeholder", stump->name, NULL, 0, &stump->type, 1,
                                             attr_dict(module, &shape, 1)});
    vec_push(&cut->inputs, node_of_op(input));
    return input->results;
}

static void mend_stumps(Cut *cut, Op *first) {
    ValueMap made = {0};
    for (size_t i = cut->stumps.count; i--;) {
        const Stump *stump = &cut->stumps.items[i];
        /* The map only compares its keys. */
        const void *key = cut->choice->shares_inputs && !stump->constant ? (const void *)stump->type
                                                                         : stump->use->value;
        Value *value = stump->source ? stump->source : value_map_get(&made, key);
        if (!value)
            value_map_set(&made, key, value = insert_stand_in(cut, first, stump));
        edit_set_operand(stump->use, value);
    }
    value_map_free(&made);
}

static void find_all_outputs(Cut *cut) {
    Table sources = {0};
    vec_each (stump, &cut->stumps)
        if (stump->source)
            set_add(&sources, value_op(stump->source));
    for (size_t i = cut->nodes.count; i--;)
        if (!set_has(&sources, cut->nodes.items[i]))
            find_outputs(cut, cut->nodes.items[i]);
    table_free(&sources);
}

static bool apply_cut(Choice *choice, Table *kept) {
    Op *main = main_function(choice->module);
    Cut cut = {choice, kept};
    Buf ignored = {0};
    find_stumps(&cut);
    find_all_outputs(&cut);
    bool ok = cut.outputs.count && function_graph(main);
    if (ok) {
        mend_stumps(&cut, op_body(move_to_main(&cut, main))->first);
        vec_each (node, &cut.nodes)
            drop_lost_controls(&cut, *node);
        keep_only_callees(main);
    }
    ok = ok && declare_outputs(cut.outputs.items, cut.outputs.count, &ignored) &&
         (!cut.inputs.count || declare_inputs(cut.inputs.items, cut.inputs.count, &ignored));
    buf_free(&ignored);
    vec_free(&cut.nodes);
    vec_free(&cut.stumps);
    vec_free(&cut.inputs);
    vec_free(&cut.outputs);
    return ok;
}

/* The outermost loop or cond that the node is part of, or NULL. */
static const Context *construct_of(const Flow *flow, const Op *node) {
    const FlowNode *place = flow_node(flow, node);
    const Context *context = place->construct ? place->construct : place->context;
    while (context && context->parent && context->parent->kind != CONTEXT_GRAPH)
        context = context->parent;
    return context && context->kind != CONTEXT_GRAPH ? context : NULL;
}

static bool is_read_by_a_node(const Op *node) {
    each_use (use, node->results)
        if (executor_op(use->user) != EXEC_FETCH)
            return true;
    return false;
}

Choice choice_of_cut(Op *function, bool keeps_flow) {
    Choice choice = choice_create(op_module(function), apply_cut);
    choice.graph = function_graph(function);
    choice.keeps_flow = keeps_flow;
    choice.makes_bare = true;
    Vec(size_t) part_of = {0}; /* by context: one more than its part */
    for (Op *node = op_body(choice.graph)->first; node->next; node = node->next) {
        const Context *construct = keeps_flow ? construct_of(&choice.flow, node) : NULL;
        size_t *part = construct ? vec_reach(&part_of, construct->id) : NULL;
        if (part && *part)
            vec_push(&choice.parts.items[*part - 1], node);
        else if (part ||
                 ((keeps_flow || executor_op(node) == EXEC_ISLAND) && !is_placeholder_node(node) &&
                  !(is_constant_node(node) && is_read_by_a_node(node))))
            choice_add_part(&choice, node);
        if (part && !*part)
            *part = choice.parts.count;
    }
    vec_free(&part_of);
    return choice;
}
