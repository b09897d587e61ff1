/* Replaces a call with the body of its function. */
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "ir/naming.h"
#include "rewrite/graph/call_site.h"
#include "rewrite/graph/splice.h"
#include "rewrite/passes/passes.h"

static bool is_inlinable(Rewriter *rewriter, const Op *op) {
    return call_kind(op) == CALL_PLAIN && !(op->flags & (OP_VERBATIM | OP_BROKEN)) &&
           !is_node(op) && !splice_obstacle(rewriter->state, op, 0);
}

/* The copies must not start before the call would have, or outside its frame and branch. Returns
 * the control that says so, if one is needed. */
static Value *insert_gate(const Splicer *splicer, Op *node, ValueList *arguments) {
    Module *module = op_module(node);
    Str name = op_node_name(node);
    ValueList arrivals = {0};
    if (op_inner(node)->operand_count == 1 && arguments->count == 1) {
        list_controls(node, &arrivals);
        Op *input = insert_identity(node, derived_name(module, name, "inputs"), arguments->items[0],
                                    arrivals.items, arrivals.count);
        arguments->items[0] = input->results;
        vec_free(&arrivals);
        return control_result(input);
    }
    list_start_controls(splicer, node, &arrivals);
    join_controls(node, derived_name(module, name, "inputs"), &arrivals);
    Value *gate = arrivals.count ? arrivals.items[0] : NULL;
    for (size_t i = 0; i < arguments->count; i++) {
        Value **argument = &arguments->items[i];
        bool is_in_time = !gate || value_op(gate) == value_op(*argument);
        if (!is_in_time || type_is_ref((*argument)->type))
            *argument = insert_identity(node, numbered_name(module, name, "input", i), *argument,
                                        &gate, !is_in_time)
                            ->results;
    }
    vec_free(&arrivals);
    return gate;
}

static ValueList arguments_of(const Op *call) {
    ValueList arguments = {0};
    for (uint32_t i = first_call_argument(call); i < call->operand_count; i++)
        vec_push(&arguments, op_operand(call, i));
    return arguments;
}

void inline_node(Splicer *splicer, Op *node, uint32_t callee) {
    ValueList arguments = arguments_of(op_inner(node));
    Splice splice = {
        splicer,           node, op_inner(node), callee, insert_gate(splicer, node, &arguments),
        op_node_name(node)};
    splice_function(&splice, arguments.items);
    if (splice.gate && !splice.results.count)
        vec_push(&splice.controls, splice.gate);
    replace_node_with_values(node, &splice.results, &splice.controls);
    splice_free(&splice);
    vec_free(&arguments);
}

static Value *converted(Op *before, Value *value, const Type *type) {
    return types_agree(value->type, type) || type_is_variant(type) != type_is_variant(value->type)
               ? value
               : insert_conversion(before, "Identity", value, type);
}

static void inline_as_ops(Splicer *splicer, Op *call) {
    Splice splice = {splicer, call, call, .prefix = op_node_name(call)};
    ValueList arguments = arguments_of(call);
    const BlockHead *head = op_body(callee_of(call, 0))->head;
    for (size_t i = 0; i < arguments.count; i++)
        arguments.items[i] = converted(call, arguments.items[i], head->args[i].type);
    splice_function(&splice, arguments.items);
    each_result (result, call) {
        Value *value = converted(call, splice.results.items[result->index], result->type);
        /* It may be an output that goes by its name. */
        if (call->result_count == 1 && op_node_name(call).len) {
            Op *named = insert_identity(call, (Str){0}, value, NULL, 0);
            take_over_name(named, call);
            value = named->results;
        }
        edit_replace_uses(result, value);
    }
    edit_erase(call);
    splice_free(&splice);
    vec_free(&arguments);
}

static void inline_call(Rewriter *rewriter, Op *call) {
    /* Among an island's other ops the copy would be a graph in a graph, which no GraphDef holds. */
    if (function_graph(callee_of(call, 0)) && island_needs_splitting(op_parent(call)))
        split_island(op_parent(call));
    if (wrapping_island(call))
        inline_node(rewriter->state, wrapping_island(call), 0);
    else
        inline_as_ops(rewriter->state, call);
}

static void begin(Rewriter *rewriter) {
    Splicer *splicer = rewriter->state = mem_zeroed(1, sizeof(Splicer));
    splicer_start(splicer, rewriter->module);
    if (rewriter->only)
        splicer->room = ROOM_ENOUGH;
}

static void end(Rewriter *rewriter) {
    splicer_free(rewriter->state);
    free(rewriter->state);
}

static void explain(Rewriter *rewriter, Diagnostics *d) {
    each_nested (op, rewriter->module->root) {
        const char *obstacle = call_kind(op) == CALL_PLAIN && rewriter_covers(rewriter, op)
                                   ? splice_obstacle(rewriter->state, op, 0)
                                   : NULL;
        if (obstacle)
            as_warning(d, report(d, op, "was not inlined: @%.*s %s", STR_ARG(callee_name(op, 0)),
                                 obstacle));
    }
}

static const Pattern patterns[] = {
    {"inline call",
     "The function is one block, and its copy starts and ends when the call would have.",
     is_inlinable, inline_call},
    {0},
};

const Pass inline_pass = {"inline",       "inline",   patterns,
                          .begin = begin, .end = end, .explain = explain};
