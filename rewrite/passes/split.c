/* Gives each op an island of its own, with control edges for the order that the old island kept:
 * between ops with side effects, and into and out of the island as a whole. */
#include "dialects/tf/calls.h"
#include "dialects/tf/effects.h"
#include "rewrite/passes.h"
#include "rewrite/surgery.h"

bool island_needs_splitting(const Op *op) {
    return is_node(op) && sound_body(op, EXEC_ISLAND) && !op_wrapped(op);
}

static void fill_empty_island(Op *island) {
    Op *yield = op_body(island)->last;
    ValueList values = {0};
    TypeList types = {0};
    each_operand (use, yield) {
        vec_push(&values, use->value);
        vec_push(&types, use->type);
    }
    const char *kind = !values.count ? "NoOp" : values.count == 1 ? "Identity" : "IdentityN";
    Op *op = insert_tf_op(yield,
                          (NewOp){kind, {0}, values.items, values.count, types.items, types.count});
    edit_set_location(op, op_location(island));
    each_result (value, op)
        edit_set_operand(&yield->operands[value->index], value);
    vec_free(&values);
    vec_free(&types);
}

/* Several controls become one, through a NoOp. */
static void reduce_to_one(ValueList *controls, Op *before) {
    if (controls->count < 2)
        return;
    Op *joint = insert_tf_op(
        before, (NewOp){"NoOp", .controls = controls->items, .control_count = controls->count});
    controls->items[0] = joint->results;
    controls->count = 1;
}

static bool is_stateful_control_flow(const Op *op) {
    return call_kind(op) > CALL_PLAIN && op_attr(op, "is_stateless") &&
           !attr_is_true(op_attr(op, "is_stateless"));
}

typedef struct Split {
    Op *island;
    ValueList entry; /* what the first ops wait for: at most one control */
    OpList parts;
    Table followed; /* the parts that another part waits for or reads */
    Table is_part;
    EffectTracker effects;
} Split;

static Op *move_to_own_island(Op *op, Op *before, const ValueList *controls) {
    ValueList results = {0};
    each_result (value, op)
        vec_push(&results, value);
    Op *island = island_create(op_module(op), results.items, results.count, controls->items,
                               controls->count, op_location(op));
    vec_free(&results);
    each_result (value, op)
        edit_replace_uses(value, &island->results[value->index]);
    edit_insert_before(island, before);
    edit_insert_before(op, op_body(island)->last);
    return island;
}

static void split_off(Split *split, Op *op, OpList *predecessors) {
    effects_track(&split->effects, op, predecessors);
    ValueList controls = {0};
    vec_each (predecessor, predecessors) {
        set_add(&split->followed, op_parent(*predecessor));
        vec_push(&controls, control_result(op_parent(*predecessor)));
    }
    bool reads_a_part = false;
    each_operand (use, op) {
        const Op *part = value_op(use->value);
        if (!part || !set_slot(&split->is_part, part)->item)
            continue;
        reads_a_part = true;
        /* Reading the result of an If or While does not wait for all that it does. */
        if (!is_stateful_control_flow(op_inner(part)))
            set_add(&split->followed, part);
    }
    bool is_first = !controls.count && (!reads_a_part || is_stateful_control_flow(op));
    vec_push(&split->parts,
             move_to_own_island(op, split->island, is_first ? &split->entry : &controls));
    set_add(&split->is_part, vec_last(&split->parts));
    vec_free(&controls);
}

/* Whoever read a result of the island waited for all of it. The edges that say so are added at the
 * end, in the order of the islands, as TensorFlow does. */
typedef struct Wait {
    Op *reader;
    Value *done;
    size_t number;
} Wait;
typedef Vec(Wait) WaitList;

static void hand_over_results(Op *island, Value *done, WaitList *waits) {
    for (uint32_t i = 0; i + 1 < island->result_count; i++) {
        each_use (use, &island->results[i]) {
            Op *reader = op_ancestor_in(use->user, island->block);
            if (reader)
                vec_push(waits, (Wait){reader, done, waits->count});
        }
        edit_replace_uses(&island->results[i], op_operand(op_body(island)->last, i));
    }
    edit_replace_uses(&island->results[island->result_count - 1], done);
}

/* The islands are split from last to first. */
static int by_reader_then_island(const void *a, const void *b) {
    const Wait *x = a, *y = b;
    if (x->reader != y->reader)
        return x->reader->id < y->reader->id ? -1 : 1;
    return (x->number < y->number) - (x->number > y->number);
}

static void add_waits_of(Op *reader, const Wait *waits, size_t count) {
    Table producers = {0};
    ValueList controls = {0};
    each_operand (use, reader)
        if (value_op(use->value))
            set_add(&producers, value_op(use->value));
    for (size_t i = 0; i < count; i++)
        if (set_add(&producers, value_op(waits[i].done)))
            vec_push(&controls, waits[i].done);
    if (controls.count)
        exchange_operands(reader, &(UseList){0}, &controls);
    table_free(&producers);
    vec_free(&controls);
}

static void add_waits(WaitList *waits) {
    vec_sort(waits, by_reader_then_island);
    for (size_t first = 0, end = 0; first < waits->count; first = end) {
        Op *reader = waits->items[first].reader;
        while (end < waits->count && waits->items[end].reader == reader)
            end++;
        if (op_is_live(reader) && has_flexible_operands(reader))
            add_waits_of(reader, &waits->items[first], end - first);
    }
    vec_free(waits);
}

static void split_into_parts(Op *island, WaitList *waits) {
    const Block *body = op_body(island);
    if (body->first == body->last) {
        fill_empty_island(island);
        return;
    }
    Split split = {.island = island};
    list_controls(island, &split.entry);
    each_operand (use, body->last)
        if (is_node(value_op(use->value)) && control_result(value_op(use->value)))
            vec_push(&split.entry, control_result(value_op(use->value)));
    reduce_to_one(&split.entry, island);
    OpList predecessors = {0};
    while (body->first != body->last)
        split_off(&split, body->first, &predecessors);
    ValueList ends = {0};
    vec_each (part, &split.parts)
        if (!set_slot(&split.followed, *part)->item)
            vec_push(&ends, control_result(*part));
    reduce_to_one(&ends, island);
    if (ends.count)
        hand_over_results(island, ends.items[0], waits);
    edit_erase(island);
    vec_free(&ends);
    vec_free(&predecessors);
    vec_free(&split.entry);
    vec_free(&split.parts);
    table_free(&split.followed);
    table_free(&split.is_part);
    effects_free(&split.effects);
}

void split_island(Op *island) {
    WaitList waits = {0};
    split_into_parts(island, &waits);
    add_waits(&waits);
}

static void begin(Rewriter *rewriter) {
    rewriter->state = mem_zeroed(1, sizeof(WaitList));
}

static void end(Rewriter *rewriter) {
    add_waits(rewriter->state);
    free(rewriter->state);
}

static bool matches(Rewriter *rewriter, const Op *op) {
    return island_needs_splitting(op);
}

static void apply(Rewriter *rewriter, Op *op) {
    split_into_parts(op, rewriter->state);
}

static const Pattern patterns[] = {
    {"split island",
     "Data edges, and control edges between ops with side effects, keep all the order that "
     "matters.",
     matches, apply},
    {0},
};

const Pass split_pass = {"tf-executor-break-up-islands", "split",        patterns,
                         .sweeps_backwards = true,       .begin = begin, .end = end};
