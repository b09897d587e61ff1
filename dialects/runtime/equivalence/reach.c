/* Finds what can run at all, by propagating constants and dead values. Whatever this leaves out
 * must be impossible, so in doubt a value is live and unknown. */
#include "dialects/analysis/evaluate.h"
#include "dialects/analysis/flow.h"
#include "dialects/runtime/equivalence/activity.h"
#include "dialects/tf/calls.h"

enum { MOST_ELEMENTS = 1024, MOST_COMPUTED = 1 << 22 };

/* All that a live value can be: one tensor, or an unknown one. */
typedef struct Fact {
    const Value *value;
    Tensor *tensor;
} Fact;

typedef enum Progress { UNSEEN, UNDER_WAY, SEEN } Progress;

typedef struct Reach {
    Activity *activity;
    Table facts;
    Levels given; /* the values of bound inputs, which their ops do not compute */
    Vec(Fact *) all_facts;
    uint8_t *progress; /* by op */
    Tensor *unknown, *truths[2];
    ValueMap sources;
    size_t depth, computed;
    Arena arena;
} Reach;

/* Borrowed; NULL if the value is dead. */
static Tensor *fact_of(Reach *r, const Value *value) {
    const Fact *fact = pointer_slot(&r->facts, value)->item;
    if (!fact && value->definer == FROM_NOWHERE)
        return r->unknown;
    return fact ? fact->tensor : NULL;
}

/* Adds one more thing that a value can be, and returns whether that is news. */
static bool admit(Reach *r, const Value *value, Tensor *tensor) {
    tensor = tensor_is_numeric(tensor) && tensor->count <= MOST_ELEMENTS ? tensor : r->unknown;
    Slot *slot = pointer_slot(&r->facts, value);
    Fact *fact = slot->item;
    if (fact && (fact->tensor == r->unknown || level_in(&r->given, of_value(value)) ||
                 tensors_are_equal(fact->tensor, tensor)))
        return false;
    if (fact) {
        tensor_store(&fact->tensor, tensor_share(r->unknown));
        return true;
    }
    fact = arena_copy(&r->arena, &(Fact){value, tensor_share(tensor)}, sizeof(Fact));
    table_put(&r->facts, slot, fact);
    vec_push(&r->all_facts, fact);
    return true;
}

static void admit_unknown_results(Reach *r, const Op *op) {
    each_result (value, op)
        admit(r, value, r->unknown);
}

/* Whether a Switch, If or Case can go this way. */
static bool can_choose(const Op *op, const Tensor *selector, uint32_t way) {
    uint32_t chosen = 0;
    return !select_branch(op, selector, &chosen) || way == chosen;
}

/* Inside a branch, its own predicate is known. */
static Tensor *fact_in_branch(Reach *r, Value *value, Value *predicate, uint32_t way) {
    const Type *type = value->type;
    bool is_predicate =
        predicate && dtype_of(type) == DTYPE_BOOL && type->rank <= 0 &&
        value_source_cached(&r->sources, value) == value_source_cached(&r->sources, predicate);
    return is_predicate ? r->truths[way] : fact_of(r, value);
}

static void visit_switch(Reach *r, const Op *op) {
    bool is_index = executor_op(op) == EXEC_SWITCH_N;
    uint32_t ways = op->result_count - 1;
    Value *selector = op_operand(op, 1);
    for (uint32_t way = 0; way < ways; way++)
        if (can_choose(op, fact_of(r, selector), way))
            admit(r, &op->results[way],
                  fact_in_branch(r, op_operand(op, 0), is_index ? NULL : selector, way));
}

static void visit_merge(Reach *r, const Op *op) {
    for (uint32_t i = 0, count = data_operand_count(op); i < count; i++) {
        if (!fact_of(r, op_operand(op, i)))
            continue;
        Tensor *index = tensor_scalar(DTYPE_I32, (Number){i});
        admit(r, op->results, fact_of(r, op_operand(op, i)));
        admit(r, &op->results[1], index);
        tensor_release(index);
    }
}

static void visit_block(Reach *r, const Block *block);

static void visit_wrapper(Reach *r, const Op *op) {
    visit_block(r, op_body(op));
    each_operand (use, op_body(op)->last)
        if (!type_is_control(use->value->type) && use_index(use) < op->result_count &&
            fact_of(r, use->value))
            admit(r, &op->results[use_index(use)], fact_of(r, use->value));
}

/* A loop's variable keeps its value only if the body hands it back. */
static void list_loop_arguments(Reach *r, const Op *op, TensorList *arguments) {
    const Op *body = callee_of(op, WHILE_BODY);
    ValueList results = {0};
    if (body && op_body(body)->last)
        function_targets(body, &results);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        bool is_invariant =
            i < results.count && i < op_body(body)->head->arg_count &&
            value_source_cached(&r->sources, results.items[i]) == &op_body(body)->head->args[i];
        vec_push(arguments,
                 tensor_share(is_invariant ? fact_of(r, op_operand(op, i)) : r->unknown));
    }
    vec_free(&results);
}

static void list_arguments(Reach *r, const Op *op, uint32_t way, TensorList *arguments) {
    if (call_kind(op) == CALL_WHILE) {
        list_loop_arguments(r, op, arguments);
        return;
    }
    /* An If takes any tensor for a predicate, but only a scalar is known by its truth. */
    Value *predicate = call_kind(op) == CALL_IF ? op_operand(op, 0) : NULL;
    for (uint32_t i = first_call_argument(op); i < op->operand_count; i++)
        vec_push(arguments, tensor_share(fact_in_branch(r, op_operand(op, i), predicate, way)));
}

static void visit_callee(Reach *r, const Op *op, uint32_t way, const Op *callee) {
    TensorList arguments = {0};
    list_arguments(r, op, way, &arguments);
    const BlockHead *head = op_body(callee)->head;
    bool is_news = r->progress[callee->id] == UNSEEN;
    for (uint32_t i = 0; i < head->arg_count; i++)
        is_news |= admit(r, &head->args[i], i < arguments.count ? arguments.items[i] : r->unknown);
    tensor_list_free(&arguments);
    r->activity->is_unlimited |= r->progress[callee->id] == UNDER_WAY;
    if (!is_news)
        return;
    r->progress[callee->id] = UNDER_WAY;
    visit_block(r, op_body(callee));
    r->progress[callee->id] = SEEN;
}

static void visit_call(Reach *r, const Op *op) {
    CallKind kind = call_kind(op);
    uint32_t ways = callee_count(op);
    for (uint32_t way = 0; way < ways; way++) {
        if (first_call_argument(op) && op->operand_count &&
            !can_choose(op, fact_of(r, op_operand(op, 0)), way))
            continue;
        r->activity->ways[op->id] |= way_bit(way);
        const Op *callee = callee_of(op, way), *end = callee ? op_body(callee)->last : NULL;
        if (end)
            visit_callee(r, op, way, callee);
        each_result (value, op) {
            Value *returned = end && kind != CALL_WHILE ? op_operand(end, value->index) : NULL;
            Tensor *fact = returned ? fact_of(r, returned) : NULL;
            admit(r, value, fact ? fact : r->unknown);
        }
    }
}

static void visit_plain_op(Reach *r, const Op *op) {
    const OpRow *row = op_row(op);
    TensorList in = {0}, out = {0};
    each_operand (use, op)
        if (!type_is_control(use->value->type))
            vec_push(&in, tensor_share(fact_of(r, use->value)));
    (void)vec_reach(&out, op->result_count);
    Complaint ignored = {0};
    OpContext ctx = {
        op, row, in.items, (uint32_t)in.count, out.items, &ignored, .most_elements = MOST_ELEMENTS};
    bool is_computed = r->computed < MOST_COMPUTED && !op_has_placeholders(op) && op_compute(&ctx);
    each_result (value, op) {
        r->computed += is_computed ? out.items[value->index]->count : 0;
        admit(r, value, is_computed ? out.items[value->index] : r->unknown);
    }
    if (row_has(row, TFOP_SELECTS) && in.count)
        r->activity->ways[op->id] |= selected_ways(in.items[0]);
    buf_free(&ignored.text);
    tensor_list_free(&in);
    tensor_list_free(&out);
}

static bool can_fire(Reach *r, const Op *op) {
    UseList inputs = {0};
    node_inputs(op, &inputs);
    bool are_all_live = true, has_live_data = false;
    vec_each (use, &inputs) {
        const Value *value = (*use)->value;
        const Op *producer = value_op(value);
        bool is_live = fact_of(r, value) != NULL;
        /* The graph is out of order. */
        r->activity->is_unlimited |= !is_live && producer && r->progress[producer->id] == UNSEEN;
        are_all_live &= is_live;
        has_live_data |=
            is_live && !type_is_control(value->type) && executor_op(producer) != EXEC_SOURCE;
    }
    vec_free(&inputs);
    return executor_op(op) == EXEC_MERGE
               ? has_live_data
               : are_all_live || executor_op(op) == EXEC_CONTROL_TRIGGER ||
                     executor_op(op) == EXEC_GRAPH;
}

static void visit_op(Reach *r, const Op *op) {
    ExecutorOp which = sound_executor_op(op);
    if ((which == EXEC_ISLAND || which == EXEC_GRAPH) && op_body(op) && op_body(op)->last)
        visit_wrapper(r, op);
    else if (op->region_count)
        r->activity->is_unlimited = true;
    else if (is_sound_switch(op))
        visit_switch(r, op);
    else if (which == EXEC_MERGE)
        visit_merge(r, op);
    else if (which == EXEC_ENTER || which == EXEC_EXIT || which == EXEC_LOOP_COND)
        admit(r, op->results, fact_of(r, op_operand(op, 0)));
    else if (executor_op(op) != NOT_EXECUTOR)
        admit_unknown_results(r, op);
    else if (call_kind(op) && callee_count(op))
        visit_call(r, op);
    else
        visit_plain_op(r, op);
    if (control_result(op))
        admit(r, control_result(op), r->unknown);
}

static void visit_block(Reach *r, const Block *block) {
    r->activity->is_unlimited |= ++r->depth > DEEPEST_NESTING;
    for (const Op *op = block->first; op && !r->activity->is_unlimited; op = op->next) {
        if (!op_has(op, TRAIT_TERMINATOR) && can_fire(r, op) && !r->activity->is_unlimited) {
            raise_level(&r->activity->levels, of_op(op), LEVEL_LIVE);
            visit_op(r, op);
        }
        r->progress[op->id] = SEEN;
    }
    r->depth--;
}

static void hand_over_facts(Reach *r) {
    vec_each (each, &r->all_facts) {
        raise_level(&r->activity->levels, of_value((*each)->value), LEVEL_NUMBERS);
        if ((*each)->tensor != r->unknown && !r->activity->is_unlimited)
            raise_level(&r->activity->constants, of_value((*each)->value), LEVEL_NUMBERS);
        tensor_release((*each)->tensor);
    }
}

void note_what_can_run(Activity *activity, const Op *function, const Feed *feeds, size_t count) {
    Reach r = {
        activity, .progress = mem_zeroed(op_module(function)->op_count, 1),
        .unknown = tensor_unknown(NULL),
        .truths = {tensor_scalar(DTYPE_BOOL, (Number){0}), tensor_scalar(DTYPE_BOOL, (Number){1})}};
    for (size_t i = 0; i < count; i++) {
        admit(&r, feeds[i].value, feeds[i].tensor);
        if (tensor_is_numeric(feeds[i].tensor))
            raise_level(&r.given, of_value(feeds[i].value), LEVEL_NUMBERS);
    }
    r.progress[function->id] = UNDER_WAY;
    visit_block(&r, op_body(function));
    hand_over_facts(&r);
    tensor_release(r.unknown);
    tensor_release(r.truths[0]);
    tensor_release(r.truths[1]);
    table_free(&r.facts);
    levels_free(&r.given);
    vec_free(&r.all_facts);
    free(r.progress);
    value_map_free(&r.sources);
    arena_free(&r.arena);
}
