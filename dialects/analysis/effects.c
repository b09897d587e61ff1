#include "dialects/analysis/effects.h"

#include "dialects/analysis/flow.h"
#include "dialects/builtin/func.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/ops/row.h"
#include "dialects/tf/variables.h"
#include "ir/order.h"

enum { DEEPEST_CALL = 8, MOST_OPS_SEARCHED = 10000 };

typedef struct ResourceState {
    const void *identity;
    Op *write;
    OpList reads; /* since that write */
    bool is_touched;
} ResourceState;

/* These four judge an op that runs no others. */

static bool touches_state(const Op *op) {
    if (!tf_has(op, TF_KNOWN_EFFECTS))
        return !tf_has(op, TF_IN_REGISTRY) || tf_has(op, TF_STATEFUL | TF_TAKES_REFS) ||
               !op_module(op)->rules.follows_op_registry;
    bool reads_resource = false;
    each_operand (use, op)
        reads_resource |= type_is_resource(use->type);
    return (!tf_has(op, TF_PURE) && (reads_resource || tf_has(op, TF_WRITES | TF_HAS_STATE)));
}

static bool is_observable(const Op *op) {
    if (tf_has(op, TF_MUST_EXECUTE))
        return true;
    if (!touches_state(op) || row_has(op_row(op), TFOP_SCRATCH | TFOP_PASSES_ON))
        return false;
    if (tf_has(op, TF_KNOWN_EFFECTS))
        return op->operand_count && tf_has(op, TF_WRITES);
    return !tf_signature(op) || (op->operand_count && tf_has(op, TF_STATEFUL | TF_TAKES_REFS));
}

static bool is_write(const Op *op) {
    bool takes_state = false;
    each_operand (use, op)
        takes_state |= type_is_resource(use->type) || type_is_ref(use->type);
    return takes_state && is_observable(op) && !row_has(op_row(op), TFOP_ASSERTS);
}

static bool is_impure(const Op *op) {
    return tf_has(op, TF_MUST_EXECUTE) || touches_state(op);
}

typedef struct Search {
    bool (*is_wanted)(const Op *op);
    size_t budget;
} Search;

static bool may_run(Search *search, const Op *op, int depth);

static bool may_run_inside(Search *search, const Op *op, int depth) {
    each_region (region, op)
        each_block (block, region)
            each_op (inner, block)
                if (may_run(search, inner, depth))
                    return true;
    return false;
}

static bool may_run(Search *search, const Op *op, int depth) {
    if (!search->budget || depth > DEEPEST_CALL)
        return true;
    search->budget--;
    if (op_has(op, TRAIT_TERMINATOR | TRAIT_CONSTANT))
        return false;
    if (executor_op(op) != NOT_EXECUTOR)
        return may_run_inside(search, op, depth);
    if (!call_kind(op) && !(op->region_count && op->kind->def))
        return search->is_wanted(op);
    if (attr_is_true(op_attr(op, "is_stateless")))
        return false;
    for (uint32_t i = 0; i < callee_count(op); i++)
        if (!callee_of(op, i) || may_run_inside(search, callee_of(op, i), depth + 1))
            return true;
    return may_run_inside(search, op, depth);
}

bool has_effects(const Op *op) {
    return may_run(&(Search){touches_state, MOST_OPS_SEARCHED}, op, 0);
}

bool acts(const Op *op) {
    return may_run(&(Search){is_observable, MOST_OPS_SEARCHED}, op, 0);
}

bool is_pure(const Op *op) {
    return !may_run(&(Search){is_impure, MOST_OPS_SEARCHED}, op, 0);
}

bool writes_state(const Op *op) {
    return may_run(&(Search){is_write, MOST_OPS_SEARCHED}, op, 0);
}

bool op_is_stateful(const Op *op) {
    if (op->kind->dialect != &tf_dialect && !call_kind(op))
        return false;
    if (is_direct_call(op))
        return !callee_of(op, 0) || op_attr(callee_of(op, 0), IS_STATEFUL) ||
               (!op_module(op)->rules.follows_op_registry && has_effects(op));
    return !tf_signature(op) ||
           (tf_has(op, TF_STATEFUL) && !attr_is_true(op_attr(op, "is_stateless")));
}

bool must_run_in_function(const Op *node) {
    const Op *function = op_function(node);
    if (!function || is_entry_function(function))
        return false;
    for (const Op *op = node; op; op = op_walk(op, node))
        if (op_is_stateful(op))
            return true;
    return false;
}

bool call_runs_function_whole(const Op *call) {
    return call_kind(call) == CALL_PLAIN ? is_direct_call(call) : !call_is_lazy(call);
}

bool call_is_lazy(const Op *call) {
    return call_kind(call) > CALL_PLAIN && attr_is_true(op_attr(call, "_lower_using_switch_merge"));
}

bool call_runs_in_parts(const Op *call) {
    return call_kind(call) == CALL_PLAIN || call_is_lazy(call);
}

/* What tells one resource from another, or NULL if the handle could be any. */
static const void *resource_identity(Value *handle) {
    Value *source = value_inside_island(value_source(handle));
    const Op *op = value_op(source),
             *owner = source->definer == FROM_BLOCK ? value_owner(source) : NULL;
    if (is_function(owner)) {
        const Attr *id =
            dict_get(argument_attrs(owner, source->index), "tf._resource_arg_unique_id");
        return id ? (const void *)id : source;
    }
    if (op && resource_key(op))
        return resource_key(op);
    return op && tf_has(op, TF_KNOWN_EFFECTS) && !tf_has(op, TF_PURE) ? source : NULL;
}

static void follow(const ResourceState *state, bool writes, OpList *predecessors) {
    for (size_t i = 0; writes && i < state->reads.count; i++)
        vec_push(predecessors, state->reads.items[i]);
    if (state->write && !(writes && state->reads.count))
        vec_push(predecessors, state->write);
}

static void access_resource(EffectTracker *tracker, Op *op, const void *identity,
                            OpList *predecessors) {
    Slot *slot = pointer_slot(&tracker->resources, identity);
    if (!slot->item)
        table_put(&tracker->resources, slot,
                  arena_copy(&tracker->arena, &(ResourceState){identity}, sizeof(ResourceState)));
    ResourceState *state = slot->item;
    follow(state, tf_has(op, TF_WRITES), predecessors);
    if (tf_has(op, TF_WRITES)) {
        state->write = op;
        state->reads.count = 0;
    } else {
        vec_push(&state->reads, op);
    }
    if (!state->is_touched)
        vec_push(&tracker->touched, state);
    state->is_touched = true;
}

static void forget_resources(EffectTracker *tracker) {
    vec_each (state, &tracker->touched) {
        vec_free(&(*state)->reads);
        **state = (ResourceState){(*state)->identity};
    }
    tracker->touched.count = 0;
}

/* Returns false, having done nothing, if what the op touches is not known. */
static bool access_known_resources(EffectTracker *tracker, Op *op, OpList *predecessors) {
    size_t handles = 0;
    each_operand (use, op) {
        if (type_is_resource(use->type) && !resource_identity(use->value))
            return false;
        handles += type_is_resource(use->type);
    }
    if (!tf_has(op, TF_KNOWN_EFFECTS) || call_kind(op))
        return false;
    each_operand (use, op)
        if (type_is_resource(use->type))
            access_resource(tracker, op, resource_identity(use->value), predecessors);
    /* Without a handle, it uses something that all ops of its kind share. */
    if (!handles)
        access_resource(tracker, op, op->kind, predecessors);
    return true;
}

void effects_track(EffectTracker *tracker, Op *op, OpList *predecessors) {
    predecessors->count = 0;
    if (!has_effects(op))
        return;
    bool is_known = access_known_resources(tracker, op, predecessors);
    for (size_t i = 0; !is_known && i < tracker->touched.count; i++)
        follow(tracker->touched.items[i], true, predecessors);
    if (!predecessors->count && tracker->last_unknown)
        vec_push(predecessors, tracker->last_unknown);
    if (!is_known) {
        forget_resources(tracker);
        tracker->last_unknown = op;
    }
    vec_sort(predecessors, ops_by_id);
    size_t kept = 0;
    vec_each (predecessor, predecessors)
        if (*predecessor != op && (!kept || predecessors->items[kept - 1] != *predecessor))
            predecessors->items[kept++] = *predecessor;
    predecessors->count = kept;
}

void effects_free(EffectTracker *tracker) {
    forget_resources(tracker);
    vec_free(&tracker->touched);
    table_free(&tracker->resources);
    arena_free(&tracker->arena);
}
