/* Gives each op an island of its own, with control edges for the order that the old island kept.
 * TensorFlow orders effects on one resource, and what goes into and out of the island as a whole.
 * Here each op also stays in the island's branch and frame, and an effect or an output waits for
 * all before it. Needs the flow analysis, as it was before the first rewrite. */
#include "dialects/analysis/dependence.h"
#include "dialects/analysis/effects.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/variables.h"
#include "rewrite/graph/surgery.h"
#include "rewrite/passes/passes.h"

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
    Op *op = insert_tf_op(yield, (NewOp){identity_kind(values.count),
                                         {0},
                                         values.items,
                                         values.count,
                                         types.items,
                                         types.count});
    if (op_location(island).len)
        edit_set_location(op, op_location(island));
    each_result (value, op)
        edit_set_operand(&yield->operands[value->index], value);
    vec_free(&values);
    vec_free(&types);
}

static bool is_stateful_control_flow(const Op *op) {
    return call_kind(op) > CALL_PLAIN && op_attr(op, "is_stateless") &&
           !attr_is_true(op_attr(op, "is_stateless"));
}

/* Whoever read a result of the island waited for all of it. The edges that say so are added at the
 * end, in the order of the islands, as TensorFlow does. */
typedef struct Wait {
    Op *reader;
    Value *done;
    size_t number;
    bool needs_control; /* even if the reader has a result of that node */
} Wait;
typedef Vec(Wait) WaitList;

typedef struct Splitter {
    const Rewriter *rewriter; /* or NULL */
    Flow flow;                /* of nothing, if there is no rewriter */
    WaitList waits;
} Splitter;

typedef struct Split {
    Op *island;
    bool like_tensorflow, has_effects;
    ValueList entry; /* what the first ops wait for: at most one control */
    OpList parts;
    size_t first_loose; /* the parts before this one are followed, or are pure outputs */
    Table followed;     /* the parts that another part waits for or reads */
    Table is_part;
    Table outputs; /* the ops that are fetched or pinned */
    EffectTracker effects;
} Split;

/* The island's inputs. */

/* Where an input is live; or NULL if that is not known. */
static const Context *input_context(const Splitter *splitter, const Op *island,
                                    const Value *value) {
    const Flow *flow = &splitter->flow;
    bool is_known = op_parent(island)->id < flow->op_count && value_op(value)->id < flow->op_count;
    return is_known ? flow_value_context(flow, op_parent(island), value) : NULL;
}

/* Lists data inputs that keep the island in its branch and frame: one for each context, but for
 * those around its own. */
static void list_anchors(const Splitter *splitter, const Op *island, ValueList *anchors) {
    Table seen = {0};
    UseList inputs = {0};
    const Context *own =
        island->id < splitter->flow.op_count ? flow_node(&splitter->flow, island)->context : NULL;
    node_inputs(island, &inputs);
    vec_each (use, &inputs) {
        Value *value = (*use)->value;
        if (!is_node(value_op(value)))
            continue;
        const Context *context = input_context(splitter, island, value);
        bool is_new = set_add(&seen, context ? (const void *)context : value);
        bool is_implied =
            context && own &&
            (context == own ? own->kind == CONTEXT_GRAPH : context_within(own, context));
        if (is_new && !is_implied && !type_is_control(value->type))
            vec_push(anchors, value);
    }
    vec_free(&inputs);
    table_free(&seen);
}

/* Whether some op, or some value that is only passed on, does not depend on this input. */
static bool leaves_anchor(const Op *island, const Value *anchor) {
    each_op (op, op_body(island)) {
        bool any_holds = false, all_hold = true;
        each_operand (use, op) {
            const Op *producer = value_op(use->value);
            bool holds = use->value == anchor ||
                         (producer && producer->block == op->block && !is_placeholder(producer));
            any_holds |= holds;
            all_hold &= holds;
        }
        if (op->next ? !any_holds : !all_hold)
            return true;
    }
    return false;
}

static void find_entry(const Splitter *splitter, Split *split) {
    Op *island = split->island;
    list_controls(island, &split->entry);
    each_operand (use, op_body(island)->last)
        if (is_node(value_op(use->value)) && control_result(value_op(use->value)))
            vec_push(&split->entry, control_result(value_op(use->value)));
    ValueList anchors = {0};
    list_anchors(splitter, island, &anchors);
    vec_each (anchor, &anchors) {
        if (anchors.count == 1 && !leaves_anchor(island, *anchor))
            break;
        if (!split->like_tensorflow)
            vec_push(&split->entry, control_of_value(island, *anchor));
        else if (anchor == anchors.items)
            rewriter_warn(splitter->rewriter, island, "may lose ops out of its branch or frame");
    }
    vec_free(&anchors);
    join_controls(island, (Str){0}, &split->entry);
}

/* The island's results. */

/* A value that was only passed on arrived when the island had run, and was dead if that was. */
static void compute_passed_values(Op *island) {
    Op *yield = op_body(island)->last;
    each_operand (use, yield) {
        const Op *producer = value_op(use->value);
        if ((!producer || producer->block != yield->block) && !type_is_ref(use->type))
            edit_set_operand(use, insert_identity(yield, (Str){0}, use->value, NULL, 0)->results);
    }
}

/* A GraphDef has no fetch to hold what its outputs wait for, and where TensorFlow inlines a
 * function its results do not wait for its control outputs. */
static void find_outputs(Split *split) {
    const Op *island = split->island;
    each_op (op, op_body(island))
        if (op_is_pinned(op) && op->next)
            set_add(&split->outputs, op);
    each_result (result, island) {
        /* Whoever fetched the control of a merged island fetched its last op. */
        const Op *op = type_is_control(result->type) ? op_body(island)->last->prev
                                                     : value_op(value_inside_island(result));
        each_use (use, result)
            if (op && executor_op(use->user) == EXEC_FETCH)
                set_add(&split->outputs, op);
    }
}

/* The parts. */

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

static bool is_output(Split *split, const Op *op) {
    return set_slot(&split->outputs, op)->item;
}

/* Making a variable's handle needs no ordering, but reading it through a ref does. */
static bool keeps_its_turn(const Op *op) {
    each_operand (use, op)
        if (type_is_ref(use->type))
            return true;
    return !is_variable(op) && !is_pure(op);
}

static void wait_for_loose_parts(Split *split, ValueList *controls) {
    for (; split->first_loose < split->parts.count; split->first_loose++) {
        Op *part = split->parts.items[split->first_loose];
        if (!is_placeholder(part) && (split->has_effects || !is_output(split, op_inner(part))) &&
            set_add(&split->followed, part))
            vec_push(controls, control_result(part));
    }
}

static bool has_effects_in_parts(const Split *split, const Op *op) {
    return !split->like_tensorflow && call_runs_in_parts(op) && (call_is_lazy(op) || !is_pure(op));
}

static void split_off(Split *split, Op *op, OpList *predecessors) {
    if (split->like_tensorflow)
        effects_track(&split->effects, op, predecessors);
    ValueList controls = {0};
    vec_each (predecessor, predecessors) {
        set_add(&split->followed, op_parent(*predecessor));
        vec_push(&controls, control_result(op_parent(*predecessor)));
    }
    bool reads_a_part = false, needs_controls = has_effects_in_parts(split, op);
    each_operand (use, op) {
        const Op *part = value_op(use->value);
        if (!part || !set_slot(&split->is_part, part)->item || needs_controls)
            continue;
        /* An input that is fed waits for nothing. */
        reads_a_part |= split->like_tensorflow || !is_placeholder(part);
        /* Reading the result of a call, an If or a While does not wait for all that it does. */
        if (!is_stateful_control_flow(op_inner(part)) &&
            !has_effects_in_parts(split, op_inner(part)))
            set_add(&split->followed, part);
    }
    if (!split->like_tensorflow && (is_output(split, op) || keeps_its_turn(op)))
        wait_for_loose_parts(split, &controls);
    bool is_first = !controls.count && (!reads_a_part || is_stateful_control_flow(op));
    vec_push(&split->parts,
             move_to_own_island(op, split->island, is_first ? &split->entry : &controls));
    set_add(&split->is_part, vec_last(&split->parts));
    vec_free(&controls);
}

/* Whoever waits for a call waits only for the control outputs of its function. */
static bool must_wait_by_control(const Split *split, const Op *reader, const Value *done) {
    if (split->like_tensorflow || !split->has_effects)
        return false;
    return has_effects_in_parts(split, op_inner(value_op(done))) ||
           (executor_op(reader) == EXEC_FETCH && !is_entry_graph(op_parent(reader)));
}

static void hand_over_results(const Split *split, Value *done, WaitList *waits) {
    Op *island = split->island;
    for (uint32_t i = 0; i + 1 < island->result_count; i++) {
        each_use (use, &island->results[i]) {
            Op *reader = op_ancestor_in(use->user, island->block);
            if (reader && waits)
                vec_push(waits, (Wait){reader, done, waits->count,
                                       must_wait_by_control(split, reader, done)});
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
    Table awaited = {0}; /* values, and the nodes that give them */
    ValueList controls = {0};
    each_operand (use, reader) {
        set_add(&awaited, use->value);
        if (value_op(use->value))
            set_add(&awaited, value_op(use->value));
    }
    for (size_t i = 0; i < count; i++)
        if ((waits[i].needs_control || !set_slot(&awaited, value_op(waits[i].done))->item) &&
            set_add(&awaited, waits[i].done))
            vec_push(&controls, waits[i].done);
    if (controls.count)
        exchange_operands(reader, &(UseList){0}, &controls);
    table_free(&awaited);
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

static void split_into_parts(Splitter *splitter, Op *island) {
    const Block *body = op_body(island);
    if (body->first == body->last) {
        fill_empty_island(island);
        return;
    }
    Split split = {island, splitter->rewriter && splitter->rewriter->hazards, !is_pure(island)};
    /* Where any node may be fetched alone, pure ones must not come to need each other. */
    bool readers_wait =
        split.like_tensorflow || split.has_effects || !graph_lacks_outputs(op_parent(island));
    if (!split.like_tensorflow) {
        compute_passed_values(island);
        find_outputs(&split);
    }
    find_entry(splitter, &split);
    OpList predecessors = {0};
    while (body->first != body->last)
        split_off(&split, body->first, &predecessors);
    ValueList ends = {0};
    vec_each (part, &split.parts)
        if (!set_slot(&split.followed, *part)->item)
            vec_push(&ends, control_result(*part));
    if (readers_wait || island->results[island->result_count - 1].uses)
        join_controls(island, (Str){0}, &ends);
    if (ends.count)
        hand_over_results(&split, ends.items[0], readers_wait ? &splitter->waits : NULL);
    edit_erase(island);
    vec_free(&ends);
    vec_free(&predecessors);
    vec_free(&split.entry);
    vec_free(&split.parts);
    table_free(&split.followed);
    table_free(&split.is_part);
    table_free(&split.outputs);
    effects_free(&split.effects);
}

void split_island(Op *island) {
    Splitter splitter = {0};
    split_into_parts(&splitter, island);
    add_waits(&splitter.waits);
}

static void begin(Rewriter *rewriter) {
    Splitter *splitter = rewriter->state = mem_zeroed(1, sizeof(Splitter));
    splitter->rewriter = rewriter;
    flow_update(&splitter->flow, rewriter->module);
}

static void end(Rewriter *rewriter) {
    Splitter *splitter = rewriter->state;
    add_waits(&splitter->waits);
    flow_free(&splitter->flow);
    free(splitter);
}

static bool matches(Rewriter *rewriter, const Op *op) {
    return island_needs_splitting(op);
}

static void apply(Rewriter *rewriter, Op *op) {
    split_into_parts(rewriter->state, op);
}

static const Pattern patterns[] = {
    {"split island",
     "Data edges, and control edges between ops with side effects, keep all the order that "
     "matters.",
     matches, apply},
    {0},
};

const Pass split_pass = {"tf-executor-break-up-islands",  "split",        patterns,
                         .visits = VISITS_ONCE_BACKWARDS, .begin = begin, .end = end};
