#include "rewrite/edits/fixes.h"

#include "dialects/analysis/evaluate.h"
#include "dialects/builtin/func.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/ops/row.h"
#include "ir/dense.h"
#include "ir/naming.h"
#include "ir/order.h"
#include "rewrite/edits/edits.h"
#include "rewrite/edits/freeze/freeze.h"
#include "rewrite/edits/load_fixes.h"
#include "rewrite/graph/surgery.h"
#include "rewrite/passes/passes.h"

/* One cure can uncover the next, as along a chain of ref ops. */
enum { MOST_ROUNDS = 32 };

/* Frames. */

static bool lacks_enter(const Diagnostic *d) {
    /* A constant Enter straight into a back edge would keep the loop going for ever. */
    return executor_op(d->op) != EXEC_SINK;
}

static bool variable_lacks_enter(const Diagnostic *d) {
    return lacks_enter(d) && is_loop_merge(d->op) && !type_is_control(d->use->type);
}

static Value *enter_into(const Context *frame, const Context *from, Value *value, Op *before,
                         bool is_constant) {
    if (frame == from || !frame->enter)
        return value;
    value = enter_into(frame->parent->frame, from, value, before, true);
    return insert_enter(before, frame, value, is_constant);
}

static void insert_enters(const Diagnostic *d, const Flow *flow) {
    Op *node = enclosing_node(d->op);
    Module *module = op_module(node);
    Value *outside = d->use->value, *value = outside;
    const Context *frame = flow_node(flow, d->related)->construct,
                  *from = flow_value_context(flow, op_parent(node), outside)->frame;
    UseList uses = {0};
    each_use (use, outside) {
        const Op *user = op_ancestor_in(use->user, node->block);
        bool shares_fault = user && user->id < flow->op_count && executor_op(user) != EXEC_SINK &&
                            !is_loop_merge(user) && executor_op(user) != EXEC_ENTER &&
                            flow_node(flow, user)->context->frame == frame;
        if (use == d->use || (shares_fault && !variable_lacks_enter(d)))
            vec_push(&uses, use);
    }
    /* An Enter carries data, so a control edge needs a constant to ride on. */
    if (type_is_control(outside->type))
        value =
            insert_constant(node, derived_name(module, op_node_name(node), "after"),
                            dense_from_bytes(module, type_named(module, "tensor<i1>"), STR("\1")),
                            &outside, 1)
                ->results;
    value = enter_into(frame, from, value, node, !variable_lacks_enter(d));
    vec_each (use, &uses)
        edit_set_operand(*use,
                         type_is_control(outside->type) ? control_result(value_op(value)) : value);
    vec_free(&uses);
}

static bool lacks_exit(const Diagnostic *d) {
    return sound_executor_op(value_op(d->use->value)) == EXEC_SWITCH;
}

static void insert_exit(const Diagnostic *d, const Flow *flow) {
    Value *last = d->use->value;
    Op *node = value_op(last), *exit = NULL;
    UseList uses = {0};
    each_use (use, last) {
        if (sound_executor_op(use->user) == EXEC_EXIT)
            exit = use->user;
        else
            vec_push(&uses, use);
    }
    exit = exit ? exit
                : insert_executor_op(node->next, EXEC_EXIT,
                                     derived_name(op_module(node), op_node_name(node), "Exit"),
                                     &last, 1, NULL);
    vec_each (use, &uses)
        edit_set_operand(*use, exit->results);
    vec_free(&uses);
}

static void correct_frame_name(const Diagnostic *d, const Flow *flow) {
    edit_set_attr(d->op, STR("frame_name"), op_attr(d->related, "frame_name"));
}

/* Control edges. */

static bool waits_for_nothing(const Diagnostic *d) {
    const Value *value = d->use ? d->use->value : NULL;
    bool dangles = value && (value->definer == FROM_NOWHERE ||
                             (value_op(value) && !op_is_live(value_op(value))));
    return dangles && type_is_control(d->use->type) && has_flexible_operands(d->op);
}

static void drop_dangling_controls(const Diagnostic *d, const Flow *flow) {
    UseList dangling = {0};
    each_operand (use, d->op)
        if (waits_for_nothing(&(Diagnostic){.op = d->op, .use = use}))
            vec_push(&dangling, use);
    exchange_operands(d->op, &dangling, &(ValueList){0});
    vec_free(&dangling);
}

/* By what the values are, since the short forms declare types by position. */
static bool has_control_first(const Diagnostic *d) {
    bool after_control = false;
    if (!d->use || executor_op(d->op) == NOT_EXECUTOR || executor_op(d->op) == EXEC_ISLAND ||
        !has_flexible_operands(d->op))
        return false;
    each_operand (use, d->op) {
        if (after_control && !type_is_control(use->value->type) &&
            use->value->definer != FROM_NOWHERE)
            return true;
        after_control |= type_is_control(use->value->type);
    }
    return false;
}

static void move_controls_last(const Diagnostic *d, const Flow *flow) {
    ValueList values = {0};
    for (int controls = 0; controls < 2; controls++)
        each_operand (use, d->op)
            if (type_is_control(use->value->type) == controls)
                vec_push(&values, use->value);
    edit_set_operands(d->op, values.items, values.count);
    vec_free(&values);
}

/* Order. */

/* What it needs in its turn follows when the round sorts the block. */
static void move_definition_up(const Diagnostic *d, const Flow *flow) {
    Op *definer = value_op(d->use->value);
    Op *user = definer && definer->block ? op_ancestor_in(d->op, definer->block) : NULL;
    if (user)
        edit_insert_before(definer, user);
}

/* Refs. */

static const char *plain_counterpart(const Op *op) {
    return op_row(op) ? op_row(op)->plain : NULL;
}

static bool has_plain_form(const Diagnostic *d) {
    return executor_op(d->op) != NOT_EXECUTOR || plain_counterpart(d->op);
}

static void make_plain(const Diagnostic *d, const Flow *flow) {
    Op *op = d->op;
    Module *module = op_module(op);
    if (plain_counterpart(op)) {
        if (op_is(op, "tf.Assign") && op->operand_count > 1)
            edit_drop_operand(op->operands);
        edit_set_kind(
            op, module_kind(module, arena_printf(&module->arena, "tf.%s", plain_counterpart(op))));
        edit_set_attr(op, STR("use_locking"), NULL);
        edit_set_attr(op, STR("validate_shape"), NULL);
    }
    each_result (value, op)
        set_type_and_propagate(value, type_without_ref(module, value->type));
}

/* Shapes. */

/* Where an attribute gives the shape too, either may be the one that is meant. */
static bool has_derived_shape(const Diagnostic *d) {
    if (d->op->kind->dialect == &tf_dialect)
        return !declares_shape(d->op) && !op_has(d->op, TRAIT_CONSTANT);
    return is_function(d->op) || executor_op(d->op) != NOT_EXECUTOR;
}

/* The sizes may have other readers, so the Reshape gets a constant of its own. */
static void free_first_size(const Diagnostic *d, const Flow *flow) {
    Op *reshape = d->op, *node = op_outer(reshape), *old = value_op(op_operand(reshape, 1));
    Module *module = op_module(reshape);
    Tensor *fixed = evaluate_constant(op_operand(reshape, 1), &(bool){false});
    Tensor *sizes = fixed ? tensor_zeros(fixed->dtype, &fixed->shape) : NULL;
    for (size_t i = 0; sizes && i < sizes->count; i++)
        tensor_set_integer(sizes, i, i ? tensor_integer(fixed, i) : -1);
    const Attr *value = sizes ? tensor_to_attr(module, sizes) : NULL;
    tensor_release(fixed);
    tensor_release(sizes);
    if (!value)
        return;
    if (op_has(op_inner(old), TRAIT_CONSTANT) && !old->results->uses->next) {
        edit_set_attr(op_inner(old), STR("value"), value);
    } else {
        /* In a loop or a branch, a constant must wait for something that is there. */
        Value *anchor = is_node(node) ? control_of_value(node, op_operand(reshape, 1)) : NULL;
        Op *constant = insert_constant(node, derived_name(module, op_node_name(node), "shape"),
                                       value, &anchor, anchor != NULL);
        edit_set_operand(&reshape->operands[1], constant->results);
    }
}

static bool takes_frozen_handle(const Diagnostic *d) {
    each_operand (use, d->op)
        if (is_frozen_handle(use))
            return true;
    return false;
}

static void take_values(const Diagnostic *d, const Flow *flow) {
    Journal *journal = &op_module(d->op)->journal;
    size_t mark = journal_mark(journal);
    Buf unused = {0};
    if (!convert_frozen_handles(op_function(d->op), &unused))
        journal_rollback(journal, mark);
    buf_free(&unused);
}

/* Export. */

static bool can_make_one_graph(const Diagnostic *d) {
    const Op *function = op_function(d->op);
    if (!function || !function_needs_wrapping(function))
        return false;
    each_op (op, op_body(function))
        if (executor_op(op) == EXEC_GRAPH && unwrap_obstacle(op))
            return false;
    return true;
}

static void make_one_graph(const Diagnostic *d, const Flow *flow) {
    Op *function = op_function(d->op);
    for (Op *op = op_body(function)->first, *next = NULL; op; op = next) {
        next = op->next;
        if (executor_op(op) == EXEC_GRAPH)
            unwrap_graph(op);
    }
    wrap_function(function);
}

static bool can_split_island(const Diagnostic *d) {
    return island_needs_splitting(d->op);
}

static void make_one_op_each(const Diagnostic *d, const Flow *flow) {
    split_island(d->op);
}

static const Fix fixes[] = {
    {"insert an Enter", &fault_missing_enter, variable_lacks_enter, insert_enters},
    {"insert a constant Enter", &fault_missing_enter, lacks_enter, insert_enters},
    {"insert an Exit", &fault_missing_exit, lacks_exit, insert_exit},
    {"correct the frame's name", &fault_frame_name, NULL, correct_frame_name},
    {"drop the control input", NULL, waits_for_nothing, drop_dangling_controls},
    {"move the control operands last", NULL, has_control_first, move_controls_last},
    {"move the definition up", &fault_used_early, NULL, move_definition_up},
    {"make it a plain op", &fault_frozen_ref, has_plain_form, make_plain},
    {"state the inferred shape", &fault_false_shape, has_derived_shape, .alters_shapes = true},
    {"make the first size -1", &fault_fixed_batch, NULL, free_first_size, .alters_shapes = true},
    {"read the constant as a value", NULL, takes_frozen_handle, take_values},
    {"make the input a control input", NULL, is_about_constant_with_inputs,
     fix_constant_with_inputs},
    {"drop the colocation", &fault_lost_colocation, NULL, fix_lost_colocations},
    {"clear the device", &fault_malformed_device, NULL, fix_malformed_device},
    {"write it as TensorFlow does", &fault_misspelt, NULL, fix_spelling},
    {"count the inputs anew", &fault_false_count, NULL, fix_false_counts},
    {"wrap the function in one graph", &fault_not_one_graph, can_make_one_graph, make_one_graph},
    {"split the island", &fault_not_one_op, can_split_island, make_one_op_each},
};

const Fix *fix_for(const Diagnostic *diagnostic) {
    for (size_t i = 0; i < COUNT_OF(fixes); i++)
        if ((!fixes[i].fault || fixes[i].fault == diagnostic->fault) &&
            (!fixes[i].applies || fixes[i].applies(diagnostic)))
            return &fixes[i];
    return NULL;
}

const char *fix_title(const Diagnostic *diagnostic) {
    const Fix *fix = fix_for(diagnostic);
    return fix ? fix->title : diagnostic->cure;
}

static bool is_about_target(const Diagnostic *problem) {
    return refusal_of(problem) || problem->fault == &fault_mistranslated;
}

void name_cures_of_refusals(Rewriter rewriter, Diagnostics *d) {
    enum { MOST_TRIED = 500 };
    size_t count = 0;
    vec_each (problem, &d->list)
        count += is_about_target(*problem);
    MatchList matches = {0};
    if (count && count <= MOST_TRIED)
        pass_find_matches(rewriter, &matches);
    vec_each (problem, &d->list)
        for (size_t i = 0; is_about_target(*problem) && !(*problem)->cure && i < matches.count; i++)
            if (op_outer(matches.items[i].op) == op_outer((*problem)->op))
                (*problem)->cure = matches.items[i].pattern->name;
    vec_free(&matches);
}

/* An earlier fix of the same round may have erased the op, or replaced the operand. */
static bool is_current(const Diagnostic *d, const Flow *flow) {
    const Op *op = d->op, *producer = d->use ? value_op(d->use->value) : NULL;
    bool has_use = !d->use || (d->use >= op->operands && d->use < op->operands + op->operand_count);
    return op_is_live(op) && has_use && (!producer || producer->id < flow->op_count);
}

static bool fix_round(Fixing *fixing, const Diagnostics *problems, const Flow *flow) {
    const Journal *journal = &fixing->module->journal;
    size_t mark = journal_mark(journal), before = fixing->count;
    Batch batch = {0};
    vec_each (problem, &problems->list) {
        bool is_wanted = !fixing->only || op_outer((*problem)->op) == fixing->only;
        const Fix *fix = is_wanted && is_current(*problem, flow) ? fix_for(*problem) : NULL;
        if (!fix)
            continue;
        size_t unchanged = journal_mark(journal);
        if (fix->apply)
            fix->apply(*problem, flow);
        if (fix->apply && journal_mark(journal) == unchanged)
            continue;
        if (fix->alters_shapes)
            vec_push(&batch.altered, (*problem)->op);
        fixing->last = fix;
        fixing->count++;
    }
    order_sort_changed_blocks(fixing->module, mark);
    revise_stale_types(&batch, fixing->module, journal_mark(journal));
    batch_finish(&batch);
    return fixing->count > before && journal_mark(journal) > mark;
}

void apply_fixes(Fixing *fixing, const Diagnostics *known, const Flow *known_flow) {
    Diagnostics problems = {0};
    Flow flow = {0};
    bool goes_on = !known || fix_round(fixing, known, known_flow);
    for (size_t round = 0; goes_on && round < MOST_ROUNDS && !*fixing->stop; round++) {
        checks_run_with_defaults(&problems, fixing->module, &flow, fixing->check);
        flow_update(&flow, fixing->module);
        goes_on = fix_round(fixing, &problems, &flow);
    }
    diagnostics_free(&problems);
    flow_free(&flow);
}
