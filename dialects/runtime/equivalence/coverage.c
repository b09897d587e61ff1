#include "dialects/runtime/equivalence/coverage.h"

#include "dialects/analysis/effects.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/inputs.h"
#include "ir/naming.h"
#include "ir/support/random.h"

static uint64_t mix(uint64_t hash, const void *pointer) {
    hash ^= (uintptr_t)pointer;
    return random_next(&hash);
}

uint64_t *fingerprint_ops(const Module *module) {
    uint64_t *prints = mem_zeroed(module->op_count, sizeof *prints);
    each_nested (op, module->root) {
        uint64_t hash = mix(mix(0, op->kind), op->attrs);
        each_result (value, op)
            hash = mix(hash, value->type);
        each_operand (use, op)
            hash = mix(hash, value_inside_island(use->value));
        prints[op->id] = hash | 1;
    }
    return prints;
}

/* The walk back from the outputs. */

typedef struct Step {
    const Op *op; /* or else */
    const Value *value;
    Level level;
} Step;

typedef struct Site {
    const Op *call;
    struct Site *next;
} Site;

typedef struct Callers {
    const Op *function;
    Site *sites;
} Callers;

typedef struct Walk {
    const Evidence *evidence;
    const bool *is_changed;
    Levels reached; /* ops, values, and the uses by changed ops */
    Table callers;
    Vec(Step) steps;
    Arena arena;
} Walk;

static bool is_wrapper(const Op *op) {
    return (executor_op(op) == EXEC_ISLAND || executor_op(op) == EXEC_GRAPH) && op_body(op) &&
           op_body(op)->last;
}

/* A terminator is reached only from a block that has run. */
static bool has_run(const Activity *activity, const Op *op) {
    if (executor_op(op) == EXEC_SOURCE)
        op = next_iteration_partner(op);
    return op && (activity->is_unlimited || op_has(op, TRAIT_TERMINATOR) ||
                  level_in(&activity->levels, of_op(op)));
}

/* A value that is only handed on is judged where it comes from. */
static Level level_of(const Activity *activity, const Value *value) {
    const Op *op = value_op(value);
    if (level_in(&activity->fed, of_value(value)))
        return level_in(&activity->fed, of_value(value));
    if (!op || activity->is_unlimited)
        return LEVEL_NUMBERS;
    if (is_wrapper(op) || executor_op(op) == EXEC_SOURCE)
        return has_run(activity, op) ? LEVEL_NUMBERS : LEVEL_NONE;
    return level_in(&activity->levels, of_value(value));
}

static void reach_op(Walk *w, const Op *op, Level level) {
    if (op && raise_level(&w->reached, of_op(op), level))
        vec_push(&w->steps, (Step){op, NULL, level});
}

static Level reach_value(Walk *w, const Value *value, Level level) {
    if (type_is_control(value->type)) {
        reach_op(w, value_op(value), LEVEL_LIVE);
        return LEVEL_NONE;
    }
    Level limit = level_of(w->evidence->activity, value);
    level = MIN(level, limit);
    if (level && raise_level(&w->reached, of_value(value), level))
        vec_push(&w->steps, (Step){NULL, value, level});
    return level;
}

static void follow(Walk *w, const Op *op, uint32_t operand, Level level) {
    if (!op || operand >= op->operand_count)
        return;
    level = reach_value(w, op_operand(op, operand), level);
    if (level && w->is_changed[op->id])
        raise_level(&w->reached, of_use(&op->operands[operand]), level);
}

/* The terminator of one of a call's functions, if the call goes that way. */
static const Op *callee_end(const Walk *w, const Op *call, uint32_t way) {
    const Op *callee = takes_way(w->evidence->activity, call, way) ? callee_of(call, way) : NULL;
    return callee ? op_body(callee)->last : NULL;
}

static void follow_argument(Walk *w, const Op *call, uint32_t index, Level level) {
    follow(w, call, first_call_argument(call) + index, level);
    if (call_kind(call) == CALL_WHILE)
        follow(w, callee_end(w, call, 1), index, level);
}

static Callers *callers_of(Walk *w, const Op *function) {
    Slot *slot = pointer_slot(&w->callers, function);
    if (!slot->item)
        table_put(&w->callers, slot, arena_copy(&w->arena, &(Callers){function}, sizeof(Callers)));
    return slot->item;
}

static void leave_value(Walk *w, const Value *value, Level level) {
    const Op *op = value_op(value);
    if (level_in(&w->evidence->activity->fed, of_value(value)) || value->definer == FROM_NOWHERE)
        return;
    for (const Site *site = op ? NULL : callers_of(w, value_owner(value))->sites; site;
         site = site->next)
        follow_argument(w, site->call, value->index, level);
    if (!op)
        return;
    reach_op(w, op, is_wrapper(op) ? LEVEL_LIVE : level);
    if (is_wrapper(op))
        follow(w, op_body(op)->last, value->index, level);
    else if (call_kind(op) == CALL_WHILE)
        follow_argument(w, op, value->index, level);
    else
        for (uint32_t way = 0, ways = callee_count(op); way < ways; way++)
            follow(w, callee_end(w, op, way), value->index, level);
}

static void enter_callee(Walk *w, const Op *call, const Op *end) {
    const Op *function = op_parent(end), *graph = function_graph(function);
    Callers *callers = callers_of(w, function);
    callers->sites = arena_copy(&w->arena, &(Site){call, callers->sites}, sizeof(Site));
    const BlockHead *head = op_body(function)->head;
    for (uint32_t i = 0; i < head->arg_count; i++)
        if (level_in(&w->reached, of_value(&head->args[i])))
            follow_argument(w, call, i, level_in(&w->reached, of_value(&head->args[i])));
    reach_op(w, end, LEVEL_LIVE);
    if (graph && call_runs_function_whole(call) &&
        raise_level(&w->reached, (Subject){op_body(graph)}, LEVEL_LIVE))
        each_op (node, op_body(graph))
            if (must_run_in_function(node))
                reach_op(w, node, LEVEL_LIVE);
}

/* How much of an operand counts, when that much of its op does. */
static Level operand_level(Walk *w, const Op *op, uint32_t index, Level level) {
    if (is_sound_switch(op) && index == 1)
        return LEVEL_NUMBERS;
    if (call_kind(op))
        return index < first_call_argument(op) ? LEVEL_NUMBERS : LEVEL_LIVE;
    const OpRow *row = op_row(op);
    if (row_has(row, TFOP_ASSERTS))
        return index ? LEVEL_LIVE : LEVEL_NUMBERS;
    if (row_has(row, TFOP_ASSIGNS))
        return w->evidence->variables;
    bool is_passed_over =
        row_has(row, TFOP_SELECTS) && index && !takes_way(w->evidence->activity, op, index == 1);
    return is_passed_over || row_has(row, TFOP_READS_SHAPE) ? LEVEL_LIVE : level;
}

static void leave_op(Walk *w, const Op *op, Level level) {
    /* Outside a graph, each op waits for the one before. */
    if (executor_op(op_parent(op)) != EXEC_GRAPH)
        reach_op(w, op->prev, LEVEL_LIVE);
    if (!has_run(w->evidence->activity, op))
        return;
    if (executor_op(op_parent(op)) == EXEC_ISLAND)
        reach_op(w, op_parent(op), LEVEL_LIVE);
    if (executor_op(op) == EXEC_SOURCE)
        reach_op(w, next_iteration_partner(op), level);
    if (row_has(op_row(op), TFOP_ASSIGNS))
        reach_op(w, op, w->evidence->variables);
    for (uint32_t i = 0; i < op->operand_count; i++)
        follow(w, op, i, operand_level(w, op, i, level));
    each_region (region, op)
        each_block (block, region)
            reach_op(w, block->last, LEVEL_LIVE);
    for (uint32_t way = 0, ways = callee_count(op); way < ways; way++)
        if (callee_end(w, op, way))
            enter_callee(w, op, callee_end(w, op, way));
    if (call_kind(op) == CALL_WHILE)
        follow(w, callee_end(w, op, 0), 0, LEVEL_NUMBERS);
}

/* Returns the level of all that the roots depend on. */
static Levels walk_back(const Evidence *evidence, const bool *is_changed) {
    Walk w = {evidence, is_changed};
    vec_each (root, &evidence->roots) {
        if (root->node.value)
            reach_value(&w, root->node.value, root->level);
        else
            reach_op(&w, root->node.op, LEVEL_LIVE);
    }
    while (w.steps.count) {
        Step step = vec_pop(&w.steps);
        if (step.op)
            leave_op(&w, step.op, step.level);
        else
            leave_value(&w, step.value, step.level);
    }
    vec_free(&w.steps);
    table_free(&w.callers);
    arena_free(&w.arena);
    return w.reached;
}

/* Gaps. */

static void add_gaps_of(GapList *gaps, const Op *op, const Levels *reached,
                        const Activity *possible) {
    uint64_t ways = 0;
    for (uint32_t way = 0, count = callee_count(op); way < count; way++)
        ways |= takes_way(possible, op, way) ? way_bit(way) : 0;
    vec_push(gaps, (Gap){op, NULL, ways, level_in(reached, of_op(op))});
    each_operand (use, op)
        if (level_in(reached, of_use(use)) && !type_is_token(use->value->type))
            vec_push(gaps, (Gap){op, use, 0, level_in(reached, of_use(use))});
}

void list_gaps(GapList *gaps, const Evidence *possible, const Module *module,
               const bool *is_changed) {
    Levels reached = walk_back(possible, is_changed);
    each_nested (op, module->root) {
        bool is_given = is_placeholder(op) && !is_placeholder_with_default(op);
        if (is_changed[op->id] && level_in(&reached, of_op(op)) &&
            has_run(possible->activity, op) && !is_given)
            add_gaps_of(gaps, op, &reached, possible->activity);
    }
    levels_free(&reached);
}

void close_gaps(GapList *gaps, const Evidence *trial, const bool *is_changed) {
    Levels reached = walk_back(trial, is_changed);
    size_t left = 0;
    vec_each (gap, gaps) {
        Subject part = gap->input ? of_use(gap->input) : of_op(gap->op);
        bool is_live = has_run(trial->activity, gap->op),
             is_tested = is_live && level_in(&reached, part) >= gap->level;
        gap->has_run |= is_live;
        gap->ways &= is_tested ? ~trial->activity->ways[gap->op->id] : UINT64_MAX;
        if (!is_tested || gap->ways)
            gaps->items[left++] = *gap;
    }
    gaps->count = left;
    levels_free(&reached);
}

static bool lacks_kernel(const Op *op) {
    return executor_op(op) == NOT_EXECUTOR && !op_has(op, TRAIT_TERMINATOR) && !call_kind(op) &&
           !(op_row(op) && op_row(op)->kernel);
}

/* The gap that is the likeliest cause of the others. */
static const Gap *most_telling(const GapList *gaps) {
    vec_each (gap, gaps)
        if (lacks_kernel(gap->op))
            return gap;
    vec_each (gap, gaps)
        if (!gap->has_run && executor_op(gap->op) == NOT_EXECUTOR)
            return gap;
    vec_each (gap, gaps)
        if (!op_has(gap->op, TRAIT_TERMINATOR))
            return gap;
    return gaps->items;
}

void describe_gaps(Buf *out, const GapList *gaps, const char *whose) {
    const Gap *gap = most_telling(gaps);
    op_label(out, op_has(gap->op, TRAIT_TERMINATOR) ? op_function(gap->op) : gap->op);
    buf_printf(out, "%s has changed, but ", whose);
    if (lacks_kernel(gap->op)) {
        buf_printf(out, "islet has no kernel for %s; compare the two graphs in TensorFlow",
                   gap->op->kind->name.ptr);
        return;
    }
    if (!gap->has_run) {
        buf_puts(out, "it never ran live");
    } else if (gap->ways) {
        buf_puts(out, "it never went one of its ways");
    } else if (gap->input) {
        buf_puts(out, "no real value came through it from ");
        value_label(out, op_module(gap->op), gap->input->value);
    } else {
        buf_puts(out, "its value never reached an output that had real numbers");
    }
    buf_puts(out, "; feed inputs that lead there, or unfeed those that do not");
}
