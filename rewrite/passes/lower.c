/* Turns If, Case and While into Switch, Merge and frames, with copies of their functions. */
#include "dialects/analysis/effects.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "rewrite/graph/call_site.h"
#include "rewrite/graph/splice.h"
#include "rewrite/graph/surgery.h"
#include "rewrite/passes/passes.h"

typedef struct State {
    Table copied; /* functions */
    Splicer splicer;
    ValueNames names;
} State;

typedef struct Lowering {
    Module *module;
    Splicer *splicer;
    Op *node;
    const Op *op;
    Str name;
    ValueList controls; /* that its parts wait for to start */
    ValueList results, ends;
    uint32_t first_id; /* of its parts */
    Arena *scratch;    /* for names on their way into locations, which grow with the nesting */
} Lowering;

static bool is_control_flow(const Op *op) {
    return call_kind(op) > CALL_PLAIN && !(op->flags & (OP_VERBATIM | OP_BROKEN)) &&
           callee_count(op) && op->operand_count &&
           (call_kind(op) != CALL_WHILE || op->operand_count == op->result_count);
}

/* The first function that cannot be copied, or else their number. */
static uint32_t first_obstacle(State *state, const Op *op) {
    uint32_t callee = 0;
    while (callee < callee_count(op) && !splice_obstacle(&state->splicer, op, callee))
        callee++;
    return callee;
}

static bool is_lowerable(State *state, const Op *op) {
    return is_control_flow(op) && first_obstacle(state, op) == callee_count(op);
}

static Str role_name(const Lowering *l, const char *role) {
    return l->name.len ? arena_printf(l->scratch, "%.*s/%s", STR_ARG(l->name), role) : l->name;
}

static Str part_name(const Lowering *l, const char *role, size_t index) {
    return l->name.len ? arena_printf(l->scratch, "%.*s/%s_%zu", STR_ARG(l->name), role, index)
                       : l->name;
}

/* What the author calls the value that a part handles: a loop's variable as its body names it, or
 * a cond's operand or result. Empty if it has no name of its own. */
static Str subject_of(const Lowering *l, ExecutorOp which, size_t index) {
    if (call_kind(l->op) == CALL_WHILE)
        return value_chosen_name(&op_body(callee_of(l->op, WHILE_BODY))->head->args[index]);
    if (which != EXEC_MERGE)
        return value_chosen_name(op_operand(l->op, (uint32_t)index));
    return index < l->op->result_count ? value_chosen_name(&l->node->results[index]) : (Str){0};
}

static Op *named_after(const Lowering *l, Op *part, Str subject, const char *suffix) {
    if (subject.len && part->result_count)
        value_names_give(l->splicer->names, part,
                         arena_printf(l->scratch, "%.*s%s", STR_ARG(subject), suffix));
    return part;
}

/* "loop/Merge_sum", or without a subject "loop/Merge_1". */
static Str subject_name(const Lowering *l, const char *role, Str subject, size_t index) {
    if (!subject.len || !l->name.len || str_find(subject, STR("$")))
        return part_name(l, role, index);
    return arena_printf(l->scratch, "%.*s/%s_%.*s", STR_ARG(l->name), role, STR_ARG(subject));
}

static Op *add_node(const Lowering *l, ExecutorOp which, const char *role, size_t index,
                    Value *const *operands, size_t count, const Attr *attrs) {
    static const char *const suffixes[] = {
        [EXEC_SWITCH] = "_switch", [EXEC_SWITCH_N] = "_switch", [EXEC_MERGE] = "_merge",
        [EXEC_ENTER] = "_enter",   [EXEC_SOURCE] = "_next",     [EXEC_SINK] = "_next",
        [EXEC_EXIT] = "_exit"};
    Str subject = subject_of(l, which, index);
    const Attr *device = op_attr(l->op, "device");
    if (attr_to_str(device).len)
        attrs = dict_with(l->module, attrs, (Entry){STR("device"), device});
    Op *part = insert_executor_op(l->node, which, subject_name(l, role, subject, index), operands,
                                  count, attrs);
    return named_after(l, part, subject, suffixes[which]);
}

static void add_controls(Op *node, const ValueList *controls) {
    vec_each (control, controls)
        add_control(node, *control);
}

/* If and While take any tensor as true or false; a Switch takes only a boolean. */
static Value *as_predicate(const Lowering *l, Value *value) {
    bool is_boolean = type_is(type_element(value->type), "i1") && value->type->rank == 0;
    return is_boolean
               ? value
               : insert_conversion(l->node, "ToBool", value, type_named(l->module, "tensor<i1>"));
}

static const Type *result_type(const Lowering *l, size_t index) {
    return type_without_ref(l->module, l->op->results[index].type);
}

static void splice_callee(const Lowering *l, Splice *splice, uint32_t which, const char *role,
                          const ValueList *arguments, Value *gate) {
    *splice = (Splice){
        l->splicer, l->node,
        l->op,      which,
        gate,       call_kind(l->op) == CALL_CASE ? part_name(l, role, which) : role_name(l, role)};
    splice_function(splice, arguments->items);
}

/* If and Case. */

/* Switch 0 switches the predicate itself, to give each branch something to wait for. */
static void add_switches(const Lowering *l, OpList *switches) {
    bool is_if = call_kind(l->op) == CALL_IF;
    Value *test = is_if ? as_predicate(l, op_operand(l->op, 0)) : op_operand(l->op, 0);
    test = insert_identity(l->node, role_name(l, "predicate"), test, l->controls.items,
                           l->controls.count)
               ->results;
    const Attr *attrs = is_if
                            ? NULL
                            : dict_with(l->module, NULL,
                                        (Entry){STR("num_outs"),
                                                attr_integer(l->module, callee_count(l->op), "i64"),
                                                IN_PROPERTIES});
    do {
        uint32_t index = (uint32_t)switches->count;
        Value *operands[] = {index ? op_operand(l->op, index) : test, test};
        vec_push(switches, add_node(l, is_if ? EXEC_SWITCH : EXEC_SWITCH_N, "Switch", index,
                                    operands, 2, attrs));
    } while (switches->count < l->op->operand_count);
}

/* Its last result is live when the branch has been taken and has done all that it must. */
static void add_branch(const Lowering *l, const OpList *switches, uint32_t which, Splice *branch) {
    Op *pivot = insert_identity(l->node, part_name(l, "pivot", which),
                                &switches->items[0]->results[which], NULL, 0);
    ValueList arguments = {0};
    for (size_t i = 1; i < switches->count; i++)
        vec_push(&arguments, &switches->items[i]->results[which]);
    splice_callee(l, branch, which,
                  call_kind(l->op) == CALL_CASE ? "case"
                  : which                       ? "then"
                                                : "else",
                  &arguments, control_result(pivot));
    if (branch->controls.count)
        pivot = insert_identity(l->node, part_name(l, "done", which), pivot->results,
                                branch->controls.items, branch->controls.count);
    vec_push(&branch->results, pivot->results);
    vec_free(&arguments);
}

static void lower_branches(Lowering *l) {
    OpList switches = {0};
    add_switches(l, &switches);
    uint32_t count = callee_count(l->op), results = l->op->result_count;
    Splice *branches = mem_zeroed(count, sizeof(Splice));
    bool needs_end = !results;
    for (uint32_t i = 0; i < count; i++) {
        add_branch(l, &switches, i, &branches[i]);
        needs_end |= branches[i].controls.count > 0;
    }
    ValueList inputs = {0};
    for (uint32_t r = 0; r < results + needs_end; r++, inputs.count = 0) {
        for (uint32_t i = 0; i < count; i++)
            vec_push(&inputs, r < results ? insert_conversion(l->node, "Identity",
                                                              branches[i].results.items[r],
                                                              result_type(l, r))
                                          : branches[i].results.items[r]);
        Op *merge = add_node(l, EXEC_MERGE, "Merge", r, inputs.items, count, NULL);
        vec_push(r < results ? &l->results : &l->ends,
                 r < results ? merge->results : control_result(merge));
    }
    for (uint32_t i = 0; i < count; i++)
        splice_free(&branches[i]);
    free(branches);
    vec_free(&inputs);
    vec_free(&switches);
}

/* While. */

/* One value that the loop carries. An invariant has only an Enter. */
typedef struct Carried {
    Op *enter, *source, *merge, *exit;
} Carried;

/* The first is always a variable, so that something makes the iterations. */
static bool is_invariant(const Lowering *l, uint32_t index) {
    const Op *body = callee_of(l->op, WHILE_BODY);
    Value *next = op_operand(op_body(body)->last, index);
    if (executor_op(value_op(next)) == EXEC_GRAPH && sound_body(value_op(next), EXEC_GRAPH))
        next = op_operand(op_body(value_op(next))->last, next->index);
    return index && next == &op_body(body)->head->args[index];
}

static Carried carry(const Lowering *l, uint32_t index, Str frame) {
    int64_t parallel =
        attr_to_int(op_attr(l->op, "parallel_iterations"), DEFAULT_PARALLEL_ITERATIONS);
    Value *start =
        insert_conversion(l->node, "Identity", op_operand(l->op, index), result_type(l, index));
    Carried c = {add_node(l, EXEC_ENTER, "Enter", index, &start, 1,
                          enter_attrs(l->module, frame, is_invariant(l, index), parallel))};
    add_controls(c.enter, &l->controls);
    if (is_invariant(l, index))
        return c;
    c.source = add_node(l, EXEC_SOURCE, "NextIteration", index, &start, 1, NULL);
    c.merge = add_node(l, EXEC_MERGE, "Merge", index,
                       (Value *[]){c.enter->results, c.source->results}, 2, NULL);
    return c;
}

/* The node that a function's copy reads a variable from. The gate may be NULL. */
static Op *add_input(const Lowering *l, const char *role, size_t index, Value *value, Value *gate) {
    Str subject = subject_of(l, EXEC_ENTER, index);
    return named_after(
        l,
        insert_identity(l->node, subject_name(l, role, subject, index), value, &gate, gate != NULL),
        subject, "");
}

/* An op that read only invariants would not know of the iteration, nor of the loop's end. */
static Value *gated(const Lowering *l, const char *role, size_t index, const Carried *c,
                    Value *gate) {
    return add_input(l, role, index, c->enter->results, gate)->results;
}

static Value *add_condition(const Lowering *l, const Carried *carried) {
    ValueList arguments = {0};
    Value *gate = control_result(carried[0].merge);
    for (uint32_t i = 0; i < l->op->operand_count; i++)
        vec_push(&arguments, carried[i].merge ? carried[i].merge->results
                             : op_body(callee_of(l->op, WHILE_COND))->head->args[i].uses
                                 ? gated(l, "cond_input", i, &carried[i], gate)
                                 : NULL);
    Splice splice;
    splice_callee(l, &splice, 0, "cond", &arguments, gate);
    Value *test = as_predicate(l, splice.results.items[0]);
    Op *loop_cond =
        insert_executor_op(l->node, EXEC_LOOP_COND, role_name(l, "LoopCond"), &test, 1, NULL);
    add_controls(loop_cond, &splice.controls);
    splice_free(&splice);
    vec_free(&arguments);
    return loop_cond->results;
}

/* Adds a variable's Switch and Exit, and returns the node that the body reads it from. */
static Op *add_switch(const Lowering *l, Carried *c, uint32_t index, Value *test) {
    Op *choice =
        add_node(l, EXEC_SWITCH, "Switch", index, (Value *[]){c->merge->results, test}, 2, NULL);
    c->exit = add_node(l, EXEC_EXIT, "Exit", index, (Value *[]){choice->results}, 1, NULL);
    return add_input(l, "body_input", index, &choice->results[1], NULL);
}

static void add_body(const Lowering *l, Carried *carried, Value *test) {
    Op *pivot = add_switch(l, carried, 0, test);
    ValueList arguments = {0};
    vec_push(&arguments, pivot->results);
    for (uint32_t i = 1; i < l->op->operand_count; i++)
        vec_push(&arguments, carried[i].merge
                                 ? add_switch(l, &carried[i], i, test)->results
                                 : gated(l, "body_input", i, &carried[i], control_result(pivot)));
    Splice splice;
    splice_callee(l, &splice, 1, "body", &arguments, control_result(pivot));
    /* Iterations would overlap, where a While runs its body whole each time. */
    Value *done = !call_is_lazy(l->op) && has_effects(l->op)
                      ? control_after_all(l->node, &splice.results, &splice.controls)
                      : NULL;
    const ValueList *awaited = done ? &(ValueList){&done, 1} : &splice.controls;
    for (uint32_t i = 0; i < l->op->operand_count; i++) {
        if (!carried[i].merge)
            continue;
        Value *operands[] = {
            &carried[i].source->results[1],
            insert_conversion(l->node, "Identity", splice.results.items[i], result_type(l, i))};
        add_controls(add_node(l, EXEC_SINK, "NextIteration", i, operands, 2, NULL), awaited);
    }
    splice_free(&splice);
    vec_free(&arguments);
}

/* An invariant is no result before the loop has ended. */
static Value *final_value(const Lowering *l, const Carried *carried, uint32_t index) {
    Value *ended = control_result(carried[0].exit), *start = op_operand(l->op, index);
    if (carried[index].exit || !l->node->results[index].uses)
        return carried[index].exit ? carried[index].exit->results : start;
    return insert_identity(l->node, part_name(l, "Exit", index), start, &ended, 1)->results;
}

static void lower_loop(Lowering *l) {
    Str frame = arena_printf(l->scratch, "%.*s_%u", STR_ARG(l->name.len ? l->name : STR("while")),
                             l->node->id);
    join_controls(l->node, role_name(l, "inputs"), &l->controls);
    Carried *carried = mem_zeroed(l->op->operand_count, sizeof(Carried));
    for (uint32_t i = 0; i < l->op->operand_count; i++)
        carried[i] = carry(l, i, frame);
    add_body(l, carried, add_condition(l, carried));
    for (uint32_t i = 0; i < l->op->operand_count; i++)
        vec_push(&l->results, final_value(l, carried, i));
    free(carried);
}

/* The pass. */

/* A function that has been copied will likely be erased, so lowering it would be wasted. */
static bool is_spent(State *state, const Op *function) {
    return function && set_slot(&state->copied, function)->item;
}

static bool is_lowerable_node(Rewriter *rewriter, const Op *op) {
    return is_node(op) && sound_body(op, EXEC_ISLAND) && op_wrapped(op) &&
           is_lowerable(rewriter->state, op_wrapped(op)) &&
           !is_spent(rewriter->state, op_function(op));
}

static void replace_keeping_names(const Lowering *l) {
    Vec(const Use *) readers = {0};
    for (size_t i = 0; i < l->results.count; i++)
        vec_push(&readers, l->node->results[i].uses);
    replace_node_with_values(l->node, &l->results, &l->ends);
    for (size_t i = 0; i < readers.count; i++) {
        const Value *old = &l->node->results[i];
        Op *heir = readers.items[i] ? value_op(readers.items[i]->value) : NULL;
        if (!heir || heir->id < l->first_id || heir->results->name)
            continue;
        if (old->pack > 1)
            value_names_give(l->splicer->names, heir, value_chosen_name(old));
        else
            value_names_hand_over(heir, value_chosen_name(old));
    }
    vec_free(&readers);
}

static void lower_node(Rewriter *rewriter, Op *node) {
    State *state = rewriter->state;
    Arena scratch = {0};
    Lowering l = {rewriter->module, &state->splicer, node, op_wrapped(node), op_node_name(node)};
    l.first_id = l.module->op_count;
    l.scratch = &scratch;
    list_start_controls(&state->splicer, node, &l.controls);
    for (uint32_t i = 0; i < callee_count(l.op); i++)
        if (!symbol_is_public(callee_of(l.op, i)) && !op_is_pinned(callee_of(l.op, i)))
            set_add(&state->copied, callee_of(l.op, i));
    (call_kind(l.op) == CALL_WHILE ? lower_loop : lower_branches)(&l);
    replace_keeping_names(&l);
    vec_free(&l.controls);
    vec_free(&l.results);
    vec_free(&l.ends);
    arena_free(&scratch);
}

static bool holds_lowerable(Rewriter *rewriter, const Op *holder) {
    each_op (op, op_body(holder))
        if (is_lowerable(rewriter->state, op))
            return true;
    return false;
}

static bool is_crowded_island(Rewriter *rewriter, const Op *op) {
    return island_needs_splitting(op) && holds_lowerable(rewriter, op);
}

static void split(Rewriter *rewriter, Op *island) {
    split_island(island);
}

static bool is_plain_function(Rewriter *rewriter, const Op *op) {
    return function_needs_wrapping(op) && !is_spent(rewriter->state, op) &&
           holds_lowerable(rewriter, op);
}

static void wrap(Rewriter *rewriter, Op *function) {
    wrap_function(function);
}

static void begin(Rewriter *rewriter) {
    State *state = rewriter->state = mem_zeroed(1, sizeof(State));
    splicer_start(&state->splicer, rewriter->module);
    state->splicer.names = &state->names;
}

static void end(Rewriter *rewriter) {
    State *state = rewriter->state;
    symbols_erase_unreferenced(rewriter->module, &state->copied);
    table_free(&state->copied);
    splicer_free(&state->splicer);
    value_names_free(&state->names);
    free(state);
}

static bool is_functional(const Op *op) {
    return call_kind(op) > CALL_PLAIN;
}

static void explain(Rewriter *rewriter, Diagnostics *d) {
    State *state = rewriter->state;
    each_nested (op, rewriter->module->root) {
        if (!is_functional(op) || is_lowerable(state, op) || !rewriter_covers(rewriter, op))
            continue;
        uint32_t callee = first_obstacle(state, op);
        if (is_control_flow(op))
            as_warning(d,
                       report(d, op, "was not lowered: @%.*s %s", STR_ARG(callee_name(op, callee)),
                              splice_obstacle(&state->splicer, op, callee)));
        else
            as_warning(d, report(d, op, "was not lowered: it is malformed; `verify` tells how"));
    }
}

static const Pattern patterns[] = {
    {"lower to Switch and Merge",
     "Dead tokens skip the copy of a function just when it would not have been called.",
     is_lowerable_node, lower_node},
    {"split island", "Control flow can only be lowered where it is a node of its own.",
     is_crowded_island, split},
    {"wrap function", "Switch and Merge can only stand in a graph.", is_plain_function, wrap},
    {0},
};

static bool may_hold_control_flow(const Op *op) {
    return op->region_count && (!op_wrapped(op) || is_functional(op_wrapped(op)));
}

const Pass lower_pass = {
    "lower",        "lower",    patterns,           .may_match = may_hold_control_flow,
    .begin = begin, .end = end, .explain = explain, .is_left_over = is_functional};
