/* `verify flow`: what freezing leaves behind, and what it has yet to do. */
#include "dialects/analysis/evaluate.h"
#include "dialects/checks/flow.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/saved_resources.h"
#include "dialects/tf/variables.h"

const Fault fault_frozen_ref = {"a constant stands where a ref must"};
static const Fault fault_unfrozen = {"a variable has not been frozen"};

/* Whether the operand must be a ref to a variable. */
static bool wants_ref(const Use *use) {
    const Op *op = use->user;
    if (tf_signature(op))
        return use_wants_ref(use);
    bool passes_on = sound_executor_op(op) == EXEC_SWITCH || sound_executor_op(op) == EXEC_ENTER ||
                     sound_executor_op(op) == EXEC_EXIT;
    return (passes_on ? use == op->operands
                      : sound_executor_op(op) == EXEC_MERGE && !type_is_control(use->type)) &&
           type_is_ref(op->results->type);
}

static void verify_refs(Diagnostics *d, const Op *op) {
    each_operand (use, op) {
        const Type *type = use->value->type;
        if (type_is_ref(type) || type->kind != TYPE_TENSOR || !wants_ref(use))
            continue;
        Op *producer = value_op(value_inside_island(value_source(use->value)));
        bool is_frozen = op_has(producer, TRAIT_CONSTANT);
        Diagnostic *diagnostic =
            report_use(d, use, "needs a ref to a variable, but %s is a %s", label_of_use(d, use),
                       is_frozen ? "constant, as freezing leaves it" : "plain value");
        diagnostic->fault = is_frozen ? &fault_frozen_ref : NULL;
        return;
    }
}

/* Follows Identities, and the Switch of a predicate on itself that tf.cond makes. */
static bool is_only_a_predicate(const Value *value, int depth) {
    enum { DEEPEST = 4 };
    each_use (use, value) {
        const Op *user = use->user;
        bool is_predicate = sound_executor_op(user) == EXEC_SWITCH
                                ? use_index(use) == 1 || op_operand(user, 1) == value
                                : op_is(op_inner(op_outer(user)), "tf.Identity") &&
                                      op_outer(user) != user && depth < DEEPEST &&
                                      (!op_outer(user)->results->uses ||
                                       is_only_a_predicate(op_outer(user)->results, depth + 1));
        if (!is_predicate)
            return false;
    }
    return value->uses != NULL;
}

/* Then the model is whole as it is. */
static bool has_checkpoint(const Module *module) {
    return module->saved_resources && module->saved_resources->prefix;
}

static Diagnostic *warn_of_variable(Diagnostics *d, Op *op) {
    Diagnostic *warning = report(
        d, op, "is a variable; a converter that takes a GraphDef wants it frozen into a constant");
    warning->fault = &fault_unfrozen;
    return as_warning(d, warning);
}

void drop_warnings_of_variables(Diagnostics *d) {
    size_t kept = 0;
    vec_each (problem, &d->list)
        if ((*problem)->fault != &fault_unfrozen)
            d->list.items[kept++] = *problem;
    d->warnings -= d->list.count - kept;
    d->list.count = kept;
}

void verify_freezing(Diagnostics *d, const Op *graph) {
    Diagnostic *variables = NULL;
    size_t variable_count = 0;
    for (Op *op = op_walk(graph, graph); op && pace_step(d->pace);
         op = executor_op(op) == EXEC_GRAPH ? op_walk_past(op, graph) : op_walk(op, graph)) {
        if (op->operand_count &&
            (tf_has(op, TF_TAKES_REFS) || (op->result_count && type_is_ref(op->results->type))))
            verify_refs(d, op);
        if (op->operand_count > 1 || !op->result_count || !tf_signature(op))
            continue;
        bool lacks_value = is_variable(op) && !has_checkpoint(op_module(op));
        if (lacks_value && !variable_count++)
            variables = warn_of_variable(d, op);
        else if (lacks_value && variable_count <= MOST_NOTES + 1)
            add_note(d, variables, op, "so is %s", label_of(d, op));
        else if (is_placeholder(op) && op_outer(op) != op &&
                 is_only_a_predicate(op_outer(op)->results, 0))
            as_warning(d, report(d, op,
                                 "is an input that only chooses between branches; if the model is "
                                 "always run one way, `bind` it and `fold`"));
    }
    if (variable_count > MOST_NOTES + 1)
        add_note(d, variables, variables->op, "there are %zu variables in all", variable_count);
}
