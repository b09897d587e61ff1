#include "rewrite/edits/doubts.h"

#include "dialects/builtin/func.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/ops/row.h"
#include "rewrite/edits/results.h"

/* Broken input can pass element types round in a circle. */
enum { MOST_VISITS = 8 };

/* Types. */

static bool is_tensor(const Type *type) {
    return type->kind == TYPE_TENSOR;
}

static bool shapes_refine(const Type *a, const Type *b) {
    if (!is_tensor(a) || !is_tensor(b))
        return true;
    const Type *x = a->element, *y = b->element;
    bool refines = shape_refines(a, b);
    for (uint32_t i = 0; refines && i < y->part_count; i++)
        refines = i < x->part_count ? shapes_refine(x->parts[i], y->parts[i])
                                    : y->parts[i]->rank == UNRANKED;
    return refines;
}

bool type_is_vague(const Type *type) {
    bool is_handle = type_is_resource(type) || type_is_variant(type);
    return is_tensor(type) && (type->rank == UNRANKED || is_handle);
}

unsigned doubts_between(const Type *old, const Type *new) {
    unsigned shape = !shapes_refine(new, old) ? SHAPE : shapes_refine(old, new) ? 0 : NARROWER;
    return shape | (type_element(old) == type_element(new) ? 0 : ELEMENT);
}

/* Passing doubts on. */

static bool is_float_matrix(const Type *type) {
    return type_element(type)->kind == TYPE_FLOAT && type->rank >= 2;
}

/* Whether the shapes of such an op's results may depend on the elements of its operands. */
static bool may_shape_by_contents(const OpKind *kind) {
    const TfKind *known = tf_kind(kind);
    if (!known || !known->signature)
        return kind->dialect == &tf_dialect;
    bool has_inputs =
        known->signature->inputs.count || (known->signature->traits & TF_OTHER_ARGUMENTS);
    return has_inputs && !row_has(known->row, TFOP_ELEMENTWISE | TFOP_PASSES_ON);
}

static void doubt_value(Reviser *r, Value *value, unsigned doubts) {
    /* No shape is worked out from a matrix of floats. */
    if (is_float_matrix(value->type))
        doubts &= ~(unsigned)CONTENTS;
    if (doubts && value->uses)
        vec_push(&r->values, (Doubted){value, doubts});
}

/* For a value that has no OpState: those of the doubts that are raised for the first time. */
static unsigned new_doubts(Reviser *r, const Value *value, unsigned doubts) {
    set_add(&r->doubted, value);
    Slot *slot = set_slot(&r->doubted, value);
    doubts &= ~slot->tag;
    slot->tag |= doubts;
    return doubts;
}

void doubt_op(Reviser *r, Op *op, unsigned doubts) {
    OpState *state = &r->states[op->id];
    bool is_news = doubts & ~state->doubts;
    bool may_differ = (doubts & ELEMENT) && state->visits < MOST_VISITS;
    state->doubts |= (uint8_t)doubts;
    if (!state->is_queued && (is_news || may_differ)) {
        state->is_queued = true;
        vec_push(&r->queue, op);
    }
}

/* The index is made once: the types that are revised meanwhile change no call. */
static void find_callers(Reviser *r, const Op *function, OpList *callers) {
    if (!r->knows_calls)
        call_index_update(&r->calls, r->module, NULL);
    r->knows_calls = true;
    list_callers(&r->calls, function, callers);
    vec_each (caller, callers)
        *caller = op_inner(*caller);
}

static void retype_function(Reviser *r, Op *function) {
    if (is_function(function) && !r->states[function->id].is_queued &&
        op_is(op_body(function)->last, "func.return"))
        vec_push(&r->functions, function);
    r->states[function->id].is_queued |= is_function(function);
}

static bool was_stated(Reviser *r, const Value *value) {
    return r->batch->stated.count && set_slot(&r->batch->stated, value)->item;
}

static void reach(Reviser *r, Value *value, unsigned doubts) {
    if (!doubts || !is_tensor(value->type) || was_stated(r, value))
        return;
    vec_push(&r->reached, value);
    r->may_reshape |= doubts & (SHAPE | NARROWER);
    if (doubts & SHAPE)
        set_add(&r->distrusted, value);
}

static void pass_to_argument(Reviser *r, Value *argument, unsigned doubts) {
    doubts = new_doubts(r, argument, doubts & ~(unsigned)ELEMENT);
    reach(r, argument, doubts);
    doubt_value(r, argument, doubts);
}

static void pass_to_callees(Reviser *r, const Op *call, uint32_t index, unsigned doubts) {
    for (uint32_t i = 0; i < callee_count(call); i++) {
        const Op *callee = callee_of(call, i);
        if (callee && index < op_body(callee)->head->arg_count)
            pass_to_argument(r, &op_body(callee)->head->args[index], doubts);
    }
}

static void pass_to_callers(Reviser *r, const Use *returned, unsigned doubts) {
    Op *function = op_parent(returned->user);
    if (doubts & (SHAPE | ELEMENT | NARROWER))
        retype_function(r, function);
    OpList callers = {0};
    find_callers(r, function, &callers);
    vec_each (caller, &callers) {
        doubt_op(r, *caller, doubts);
        if (call_kind(*caller) == CALL_WHILE && callee_of(*caller, 1) == function)
            pass_to_callees(r, *caller, use_index(returned), doubts);
        if (op_is(*caller, "func.call") && use_index(returned) < (*caller)->result_count)
            vec_push(&r->copies, (Copy){&(*caller)->results[use_index(returned)], returned});
    }
    vec_free(&callers);
}

/* Sizes, axes and permutations are short lists of integers. Range counts in floats too. */
static bool may_decide_shapes(const Use *use) {
    const Type *element = type_element(use->type);
    bool is_index = element->kind == TYPE_INTEGER && element->bits > 8 && use->type->rank <= 2;
    return (is_index || op_is(use->user, "tf.Range")) && executor_op(use->user) == NOT_EXECUTOR &&
           !call_kind(use->user) && !row_has(op_row(use->user), TFOP_ELEMENTWISE | TFOP_PASSES_ON);
}

static void doubt_terminator(Reviser *r, const Use *use, unsigned doubts) {
    Op *parent = op_parent(use->user);
    uint32_t index = use_index(use);
    if (is_function(parent)) {
        pass_to_callers(r, use, doubts);
    } else if (parent->kind->dialect == &tf_dialect) {
        doubt_op(r, parent, doubts);
    } else if (index < parent->result_count && is_tensor(parent->results[index].type) &&
               !(parent->flags & OP_VERBATIM) && parent->region_count == 1) {
        Value *result = &parent->results[index];
        const Type *old = result->type;
        if (doubts & (SHAPE | ELEMENT))
            edit_set_type(result, use->type);
        if (executor_op(parent) == NOT_EXECUTOR) {
            reach(r, result, doubts);
            vec_push(&r->copies, (Copy){result, use});
        }
        /* Only an island that wraps no op can pass a value round in a circle. */
        doubt_value(r, result,
                    doubts_between(old, result->type) |
                        (op_wrapped(parent) ? doubts : new_doubts(r, result, doubts)));
    }
}

void doubt_use(Reviser *r, const Use *use, unsigned doubts) {
    Op *user = use->user;
    doubts &= r->followed;
    if (!doubts || !is_tensor(use->type) || (user->flags & (OP_VERBATIM | OP_BROKEN)))
        return;
    if (op_has(user, TRAIT_TERMINATOR)) {
        doubt_terminator(r, use, doubts);
        return;
    }
    if (call_kind(user) && use_index(use) >= first_call_argument(user))
        pass_to_callees(r, user, use_index(use) - first_call_argument(user), doubts);
    if ((doubts & CONTENTS) && may_decide_shapes(use))
        doubts |= SHAPE;
    Op *source = executor_op(user) == EXEC_SINK ? next_iteration_partner(user) : NULL;
    doubt_op(r, source ? source : user, doubts);
}

/* Revising an op's results. */

/* The type of the value that a result only hands on; or NULL. */
static const Type *passed_type(const Op *op, uint32_t index) {
    ExecutorOp which = executor_op(op);
    if (call_kind(op) == CALL_PLAIN) {
        const Op *callee = callee_of(op, 0);
        bool is_plain = callee && !op_body(callee)->next && !op_attr(callee, GENERIC_SIGNATURE);
        op = is_plain ? op_body(callee)->last : NULL;
    } else if (which == EXEC_SOURCE) {
        op = next_iteration_partner(op);
        index = 1;
    } else if (which != NOT_EXECUTOR) {
        op = which == EXEC_LOOP_COND || (which == EXEC_MERGE && index) ? NULL : op;
        index = 0;
    } else if (!op_passes_on_unless_fed(op)) {
        op = NULL;
    }
    return op && index < op->operand_count ? op->operands[index].type : NULL;
}

static const Type *revised_element(const Op *op, const Value *result) {
    const TfArg *output = tf_signature(op) ? output_of_result(op, result->index) : NULL;
    const Type *element = output && !output->dtype ? forced_element(op, output) : NULL;
    if (element)
        return with_output_element(op_module(op), result->type, output, element);
    const Type *from = passed_type(op, result->index);
    if (!from || !is_tensor(from))
        return result->type;
    from = type_without_subtypes(op_module(op), type_without_ref(op_module(op), from));
    return with_output_element(op_module(op), result->type, &(TfArg){0}, from->element);
}

static void revise_result(Reviser *r, Op *op, Value *result, const OpState *state) {
    const Type *old = result->type;
    bool is_free = !was_stated(r, result);
    if ((state->doubts & ELEMENT) && is_free && revised_element(op, result) != old) {
        edit_set_type(result, revised_element(op, result));
        restate_type(result);
    }
    /* What a placeholder declares must fit its default. */
    if (is_free && is_placeholder_with_default(op) && op->operand_count &&
        is_tensor(op->operands->type) && !shapes_compatible(op->operands->type, result->type)) {
        edit_set_type(result, type_tensor(r->module, result->type->element, UNRANKED, NULL));
        restate_type(result);
    }
    unsigned news = state->doubts & ~state->told & ~(unsigned)ELEMENT;
    /* Shape, Size and the like turn a shape into contents. */
    if ((news & SHAPE) && row_has(op_row(op), TFOP_READS_SHAPE))
        news |= CONTENTS;
    /* As of Where or Unique. Contents that shape a matrix of floats have raised SHAPE already. */
    r->may_reshape |=
        (news & CONTENTS) && may_shape_by_contents(op->kind) && !is_float_matrix(result->type);
    if (!is_free || declares_shape(op) || op_has(op, TRAIT_CONSTANT))
        news &= ~(unsigned)SHAPE;
    else if (executor_op(op) != EXEC_SOURCE)
        reach(r, result, news);
    doubt_value(r, result, news | doubts_between(old, result->type));
}

void doubt_region_arguments(Reviser *r, const Op *op, unsigned doubts) {
    each_region (region, op)
        each_block (block, region)
            for (uint32_t i = 0; i < block->head->arg_count; i++)
                pass_to_argument(r, &block->head->args[i], doubts);
}

static void visit(Reviser *r, Op *op) {
    OpState *state = &r->states[op->id];
    state->is_queued = false;
    /* A Source must end up like its Sink, and the rest of its loop does count. */
    if (state->visits < MOST_VISITS && executor_op(op) != EXEC_SOURCE)
        state->visits++;
    /* Other dialects have rules of their own on which types may be unknown. */
    if (op->kind->dialect != &tf_dialect && !call_kind(op) && sound_executor_op(op) == NOT_EXECUTOR)
        return;
    doubt_region_arguments(r, op, state->doubts & ~state->told);
    each_result (result, op)
        if (is_tensor(result->type))
            revise_result(r, op, result, state);
    state->told = state->doubts;
}

/* The whole. */

/* Revising a user can relink the uses of a value, so they are listed first. */
static void tell_users(Reviser *r, UseList *uses) {
    while (r->values.count) {
        Doubted doubted = vec_pop(&r->values);
        uses->count = 0;
        each_use (use, doubted.value)
            vec_push(uses, use);
        vec_each (use, uses)
            doubt_use(r, *use, doubted.doubts);
    }
}

void spread_doubts(Reviser *r) {
    UseList uses = {0};
    tell_users(r, &uses);
    for (size_t i = 0; i < r->queue.count; i++) {
        visit(r, r->queue.items[i]);
        tell_users(r, &uses);
    }
    vec_free(&uses);
}

static bool has_shapes_from_contents(const Module *module) {
    for (size_t i = 0; i < module->kinds.capacity; i++) {
        const Pair *named = module->kinds.slots[i].item;
        if (named && may_shape_by_contents(named->value))
            return true;
    }
    return false;
}

void reviser_start(Reviser *r, Module *module, Batch *batch) {
    *r = (Reviser){module, batch, mem_zeroed(module->op_count, sizeof(OpState))};
    r->followed = SHAPE | ELEMENT | NARROWER | (has_shapes_from_contents(module) ? CONTENTS : 0);
}

void reviser_free(Reviser *r) {
    free(r->states);
    vec_free(&r->values);
    vec_free(&r->queue);
    vec_free(&r->functions);
    vec_free(&r->reached);
    vec_free(&r->copies);
    table_free(&r->distrusted);
    table_free(&r->doubted);
    call_index_free(&r->calls);
}
