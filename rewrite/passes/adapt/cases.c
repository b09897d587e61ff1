/* Turns a Case that the target refuses into two-way conds, each in the false branch of the last. */
#include "dialects/builtin/func.h"
#include "dialects/tf/calls.h"
#include "ir/naming.h"
#include "rewrite/passes/adapt/adapt.h"
#include "rewrite/passes/optimize/optimize.h"

/* In the lists of values here, the index comes first. It shows which branch is live, even where a
 * function takes or gives nothing. */

static Str name_for(const Op *node, const char *role) {
    return derived_name(op_module(node), op_node_name(node), role);
}

static Value *index_in(const ValueList *values) {
    return values->count ? values->items[0] : NULL;
}

static Value *insert_test(Op *node, Value *index, uint32_t branch) {
    Module *module = op_module(node);
    ValueList controls = {0};
    if (!branch)
        list_controls(node, &controls);
    vec_push(&controls, control_of_value(node, index));
    Tensor *number = tensor_scalar(DTYPE_I32, (Number){branch});
    Op *constant = insert_constant(node, name_for(node, "branch"), tensor_to_attr(module, number),
                                   controls.items, controls.count);
    tensor_release(number);
    vec_free(&controls);
    const Type *type = type_named(module, "tensor<i1>");
    return insert_tf_op(node, (NewOp){"Equal", name_for(node, "Equal"),
                                      (Value *[]){index, constant->results}, 2, &type, 1})
        ->results;
}

/* Replaces the arguments with the results. */
static void insert_call(Op *node, uint32_t branch, ValueList *values) {
    const Op *op = op_inner(node);
    TypeList types = {0};
    each_result (result, op)
        vec_push(
            &types,
            function_type(callee_of(op, branch))->parts[op->operand_count - 1 + result->index]);
    Value *index = index_in(values), *pivot = control_of_value(node, index);
    const Attr *attrs =
        dict_with(op_module(node), NULL, (Entry){STR("f"), callee_attr(op, branch)});
    Op *call = insert_tf_op(node, (NewOp){"StatefulPartitionedCall", name_for(node, "call"),
                                          values->items + 1, values->count - 1, types.items,
                                          types.count, attrs, &pivot, 1});
    Value *done = control_result(call);
    values->count = 0;
    vec_push(values, insert_identity(node, name_for(node, "done"), index, &done, 1)->results);
    for (size_t i = 0; i < types.count; i++)
        vec_push(values, &call->results[i]);
    vec_free(&types);
}

/* Leaves the values of the false side in `values`, and lists those of the true side. */
static void insert_switches(Op *node, Value *test, ValueList *values, ValueList *taken) {
    vec_each (value, values) {
        Op *split = insert_executor_op(node, EXEC_SWITCH, name_for(node, "Switch"),
                                       (Value *[]){*value, test}, 2, NULL);
        *value = &split->results[0];
        vec_push(taken, &split->results[1]);
    }
}

static void insert_merges(Op *node, ValueList *values, const ValueList *taken) {
    for (size_t i = 0; i < values->count; i++) {
        Op *merge = insert_executor_op(node, EXEC_MERGE, name_for(node, "Merge"),
                                       (Value *[]){values->items[i], taken->items[i]}, 2, NULL);
        const Type *type = merge->results->type;
        if (type != taken->items[i]->type)
            edit_set_type(merge->results,
                          shape_to_type(op_module(node), &SHAPE_UNRANKED, type_element(type)));
        values->items[i] = merge->results;
    }
}

/* The results wait for all that their branch does, so only a Case without any needs the index.
 * TFLite's converter loses the shapes in a cond whose result is only waited for. */
static void take_place(Op *node, const ValueList *values) {
    TypeList types = {0};
    each_result (result, op_inner(node))
        vec_push(&types, result->type);
    Value *done = types.count ? NULL : control_of_value(node, index_in(values));
    Op *successor = insert_tf_op(node, (NewOp){identity_kind(types.count),
                                               {0},
                                               values->items + 1,
                                               types.count,
                                               types.items,
                                               types.count,
                                               NULL,
                                               &done,
                                               done != NULL});
    take_over_name(successor, node);
    each_result (result, node)
        edit_replace_uses(result, &successor->results[result->index]);
    edit_erase(node);
    vec_free(&types);
}

static void expand(Rewriter *rewriter, Op *node) {
    uint32_t last = callee_count(op_inner(node)) - 1;
    ValueList values = {0}, *taken = mem_zeroed(last, sizeof(ValueList));
    each_operand (use, op_inner(node))
        vec_push(&values, use->value);
    for (uint32_t branch = 0; branch < last; branch++) {
        insert_switches(node, insert_test(node, index_in(&values), branch), &values,
                        &taken[branch]);
        insert_call(node, branch, &taken[branch]);
    }
    insert_call(node, last, &values);
    for (uint32_t branch = last; branch--;) {
        insert_merges(node, &values, &taken[branch]);
        vec_free(&taken[branch]);
    }
    take_place(node, &values);
    vec_free(&values);
    free(taken);
}

static bool is_case(const Op *node) {
    const Op *op = node_op(node);
    if (!op || call_kind(op) != CALL_CASE || callee_count(op) < 2 || !op->operand_count)
        return false;
    for (uint32_t i = 0; i < callee_count(op); i++) {
        const Type *type = function_type(callee_of(op, i));
        if (!type || type->part_count != op->operand_count - 1 + op->result_count)
            return false;
    }
    return true;
}

static bool is_refused(Rewriter *rewriter, const Op *node) {
    return adapting_refusal(rewriter->state, node) != NOT_REFUSED;
}

static const Pattern patterns[] = {
    {"Case to conds",
     "Each cond tests for one index, and the last branch takes any other, as it does in a Case.",
     is_refused, expand},
    {0},
};

const Pass cases_part = {
    "cases", "adapt", patterns, .may_match = is_case, .begin = adapting_begin, .end = adapting_end};
