/* Replaces a call with the body of its function, which must be a single block. */
#include "dialects/tf/calls.h"
#include "dialects/tf/types.h"
#include "ir/clone.h"
#include "ir/naming.h"
#include "rewrite/passes.h"
#include "rewrite/splice.h"

static bool fits_callee(Rewriter *rewriter, const Op *call) {
    const Op *callee = callee_of(call, 0);
    return can_splice(rewriter->state, callee) &&
           op_body(callee)->head->arg_count == call->operand_count &&
           op_body(callee)->last->operand_count == call->result_count;
}

static bool is_inlinable(Rewriter *rewriter, const Op *op) {
    return call_kind(op) == CALL_PLAIN && !(op->flags & (OP_VERBATIM | OP_BROKEN)) &&
           !is_node(op) && fits_callee(rewriter, op);
}

/* The copies must not start before the call would have, or outside its frame and branch. */
static Op *insert_gate(Op *node, const Op *call, ValueList *arguments) {
    ValueList controls = {0};
    TypeList types = {0};
    list_controls(node, &controls);
    each_operand (use, call)
        vec_push(&types, type_without_ref(op_module(node), use->type));
    const char *kind = !types.count ? "NoOp" : types.count == 1 ? "Identity" : "IdentityN";
    Op *gate = insert_tf_op(
        node,
        (NewOp){kind, derived_name(op_module(node), op_node_name(node), "inputs"), arguments->items,
                arguments->count, types.items, types.count, NULL, controls.items, controls.count});
    for (size_t i = 0; i < arguments->count; i++)
        arguments->items[i] = &gate->results[i];
    vec_free(&controls);
    vec_free(&types);
    return gate;
}

static void inline_as_nodes(Op *node, const Op *call) {
    ValueList arguments = {0};
    each_operand (use, call)
        vec_push(&arguments, use->value);
    const Op *gate =
        arguments.count || node->operand_count ? insert_gate(node, call, &arguments) : NULL;
    Splice splice = {node, arguments.items, gate ? control_result(gate) : NULL, op_node_name(node)};
    splice_function(&splice, callee_of(call, 0));
    if (gate && !splice.results.count)
        vec_push(&splice.controls, splice.gate);
    replace_node_with_values(node, &splice.results, &splice.controls);
    splice_free(&splice);
    vec_free(&arguments);
}

static Value *converted(Op *before, Value *value, const Type *type) {
    return types_agree(value->type, type) ? value : convert_with(before, "Identity", value, type);
}

static void inline_as_ops(Op *call) {
    const Block *body = op_body(callee_of(call, 0));
    ValueMap map = {0};
    for (uint32_t i = 0; i < call->operand_count; i++)
        value_map_set(&map, &body->head->args[i],
                      converted(call, op_operand(call, i), body->head->args[i].type));
    each_op (op, body)
        if (op->next)
            edit_insert_before(op_clone(op, &map), call);
    each_result (result, call) {
        Value *returned = value_map_get(&map, op_operand(body->last, result->index));
        edit_replace_uses(
            result, converted(call, returned ? returned : op_operand(body->last, result->index),
                              result->type));
    }
    edit_erase(call);
    value_map_free(&map);
}

static void inline_call(Rewriter *rewriter, Op *call) {
    if (is_node(op_outer(call)) && sound_body(op_outer(call), EXEC_ISLAND) &&
        control_result(op_outer(call)))
        inline_as_nodes(op_outer(call), call);
    else
        inline_as_ops(call);
}

static void begin(Rewriter *rewriter) {
    rewriter->state = mem_zeroed(1, sizeof(Recursion));
}

static void end(Rewriter *rewriter) {
    recursion_free(rewriter->state);
    free(rewriter->state);
}

static void explain(Rewriter *rewriter, Diagnostics *d) {
    each_nested (op, rewriter->module->root)
        if (call_kind(op) == CALL_PLAIN && !fits_callee(rewriter, op) &&
            (!rewriter->only || op_outer(op) == op_outer(rewriter->only)))
            as_warning(d, report(d, op,
                                 "was not inlined: @%.*s must be here, be one block, fit the call "
                                 "and not be recursive",
                                 STR_ARG(callee_name(op, 0))));
}

static const Pattern patterns[] = {
    {"inline call",
     "The function is one block, and its copy starts and ends when the call would have.",
     is_inlinable, inline_call},
    {0},
};

const Pass inline_pass = {"inline",       "inline",   patterns,
                          .begin = begin, .end = end, .explain = explain};
