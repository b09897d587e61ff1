/* Makes a graph as small and plain as inference allows, by running other passes in rounds. */
#include "rewrite/passes/optimize/optimize.h"

#include "dialects/analysis/dependence.h"
#include "dialects/analysis/evaluate.h"
#include "dialects/analysis/lookup.h"
#include "dialects/analysis/shapes/inference.h"
#include "dialects/analysis/tables.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/op_table.h"
#include "ir/dense.h"
#include "rewrite/passes/optimize/transposes.h"

enum { LARGEST_SPLAT = 1 << 12 };

Op *node_op(const Op *node) {
    Op *op = is_node(node) ? op_wrapped(node) : NULL;
    return op && tf_signature(op) && !(op->flags & (OP_VERBATIM | OP_BROKEN)) &&
                   has_flexible_operands(node) && !op->region_count
               ? op
               : NULL;
}

Op *producer_op(const Value *value) {
    return value && !value->index && !type_is_control(value->type) ? node_op(value_op(value))
                                                                   : NULL;
}

bool aliases_variable(ValueMap *sources, Value *value) {
    return type_is_ref((sources ? value_source_cached(sources, value) : value_source(value))->type);
}

bool node_is_named_outside(const Op *node) {
    each_result (value, node)
        each_use (use, value)
            if (executor_op(use->user) == EXEC_FETCH)
                return true;
    return op_is_pinned(node) || graph_lacks_outputs(op_parent(node)) ||
           runs_table_initializers(node);
}

Tensor *constant_tensor(const Value *value) {
    const Op *op = producer_op(value);
    const Attr *attr =
        op_has(op, TRAIT_CONSTANT) && !node_may_be_fed(op_outer(op)) ? op_attr(op, "value") : NULL;
    if (!attr_is(attr, ATTR_DENSE) || !attr->type)
        return NULL;
    /* Any other form takes at least a byte for each element. */
    int64_t count = type_element_count(attr->type);
    return count >= 0 && (count <= LARGEST_SPLAT || (size_t)count <= attr->text.len)
               ? tensor_from_attr(attr)
               : NULL;
}

void gather_controls(const Op *node, ValueList *controls) {
    Table known = {0};
    for (size_t i = 0; node->operand_count && i < controls->count; i++)
        set_add(&known, controls->items[i]);
    each_operand (use, node)
        if (type_is_control(use->type) && set_add(&known, use->value))
            vec_push(controls, use->value);
    table_free(&known);
}

void succeed_node(Op *node, Op *successor) {
    take_over_name(successor, node);
    if (successor->result_count > 1)
        replace_and_propagate(node->results, successor->results);
    edit_replace_uses(control_result(node), control_result(successor));
    edit_erase(node);
}

/* Hints go stale when a tool changes an input's shape, and must not end up in constants. */
Inference infer_from_inputs(Module *module) {
    Table hints = {0};
    const Op *main = main_function(module);
    each_nested (op, module->root) {
        each_result (value, op)
            if (!is_placeholder(op) && !op_has(op_inner(op), TRAIT_CONSTANT))
                set_add(&hints, value);
        const Block *body = is_function(op) && op != main ? op_body(op) : NULL;
        for (uint32_t i = 0; body && i < body->head->arg_count; i++)
            set_add(&hints, &body->head->args[i]);
    }
    Inference inference = inference_with(
        module,
        (InferenceOptions){.takes_every_branch = true, .opens_pinned = true, .distrusted = &hints});
    table_free(&hints);
    return inference;
}

static void explain(Rewriter *rewriter, Diagnostics *d) {
    Op *main = main_function(rewriter->module);
    if (main && function_graph(main) && graph_lacks_outputs(function_graph(main)))
        as_warning(d, report(d, main,
                             "declares no outputs, so every node stays under its name; name them "
                             "with `outputs NODE...` or `signature NAME`, and optimize again"));
}

static const Pass *const parts[] = {&prune_pass,
                                    &functions_part,
                                    &inline_pass,
                                    &fold_pass,
                                    &forwarding_part,
                                    &constants_part,
                                    &arithmetic_part,
                                    &transposes_part,
                                    &scaling_part,
                                    &attributes_part,
                                    &duplicates_part,
                                    &simplify_pass,
                                    NULL};

const Pass optimize_pass = {"optimize", "optimize", .parts = parts, .explain = explain};
