/* After an edit, finds the stated types that it may have made false, and corrects their shapes by
 * inference. That reads the whole module, so it runs only if some shape is in doubt. */
#include "dialects/analysis/shapes/inference.h"
#include "dialects/builtin/func.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/inputs.h"
#include "dialects/tf/ops/row.h"
#include "rewrite/edits/doubts.h"
#include "rewrite/edits/edits.h"
#include "rewrite/edits/results.h"

/* Corrections. */

/* A GraphDef's argument says what its variable holds only outside its type. */
static bool hides_held_type(const Value *value) {
    return value->definer == FROM_BLOCK && type_is_resource(value->type) &&
           held_type(value->type) == value->type;
}

static bool states_shape(const Value *value) {
    return value->type->rank != UNRANKED || value->type->element->part_count ||
           hides_held_type(value);
}

/* A value that stated no shape gains none. */
static const Type *corrected_type(Reviser *r, const Inference *inference, const Value *value) {
    if (!states_shape(value) ||
        (!set_slot(&r->distrusted, value)->item && !inferred_misstated(inference, value)))
        return value->type;
    const Type *type = inferred_type(inference, r->module, value);
    const Tensor *tensor = inferred_tensor(inference, value);
    const Contents *held = tensor && hides_held_type(value) ? tensor->contents : NULL;
    if (!held || !held->dtype)
        return type;
    const Type *part =
        shape_to_type(r->module, &held->element, dtype_to_type(r->module, (int)held->dtype));
    return type_with_element(r->module, type,
                             type_dialect(r->module, type->element->name, &part, 1));
}

static void correct_shapes(Reviser *r) {
    bool states_any = false;
    vec_each (value, &r->reached)
        states_any |= states_shape(*value);
    Inference inference = {0};
    if (states_any && r->may_reshape)
        inference = inference_with(r->module, (InferenceOptions){.takes_every_branch = true,
                                                                 .distrusted = &r->distrusted});
    TypeList types = {0};
    vec_each (value, &r->reached)
        vec_push(&types, corrected_type(r, &inference, *value));
    inference_free(&inference);
    for (size_t i = 0; i < types.count; i++) {
        Value *value = r->reached.items[i];
        bool differs = types.items[i] != value->type;
        if (differs)
            retyper_set(&r->batch->retyper, value, types.items[i]);
        if (differs || set_slot(&r->distrusted, value)->item)
            restate_type(value);
    }
    retyper_finish(&r->batch->retyper);
    vec_free(&types);
}

static void correct_copies(Reviser *r) {
    /* One may be the original of the next, so none can wait. */
    vec_each (copy, &r->copies)
        set_type_and_propagate(copy->result, copy->original->type);
    vec_each (function, &r->functions)
        propagate_types(op_body(*function)->last);
}

/* Where the doubts start. */

static bool passes_on(Value *result, const Value *input) {
    const Value *inside = value_inside_island(result);
    const Op *op = value_op(inside);
    return op && op_passes_on(op) && op_operand(op, inside->index) == input;
}

/* Whether the result has the input's shape, whatever that is. */
static bool maps_elements(Value *result, const Value *input) {
    const Op *op = value_op(value_inside_island(result));
    return row_has(op_row(op), TFOP_ELEMENTWISE) && op->operand_count == 1 &&
           op_operand(op, 0) == input;
}

/* Whether `kind` has put the one in the other's place. */
static bool is_variant_of(Value *variant, Value *old) {
    const Op *a = value_op(value_inside_island(variant)), *b = value_op(value_inside_island(old));
    return a && b && a->result_count != b->result_count && variant->index == old->index &&
           op_ancestor_id(a) == op_ancestor_id(b) && a->kind == b->kind;
}

static unsigned doubts_about_operand(const Use *use, Value *old, const Type *old_type) {
    /* Nothing was known of an input but its type. */
    bool is_same = old == use->value || value_is_input(old) || passes_on(old, use->value) ||
                   passes_on(use->value, old) || is_variant_of(use->value, old);
    bool hides_change = type_is_vague(old_type) && !maps_elements(old, use->value) &&
                        !maps_elements(use->value, old);
    return doubts_between(old_type, use->type) | (is_same        ? 0
                                                  : hides_change ? CONTENTS | SHAPE
                                                                 : CONTENTS);
}

/* Whether the op's rule gives each result the static shape that it states. If the shapes of its
 * operands turn out to be in doubt, that doubt comes to it from them. */
static bool confirms_its_shapes(const Op *op) {
    unsigned looks_further = TFOP_HAS_STATE | TFOP_VARIABLE | TFOP_ASSIGNS | TFOP_CALLS;
    if (!op_row(op) || row_has(op_row(op), looks_further) || !op_is_well_formed(op) ||
        op->region_count)
        return false;
    TypeList types = {0};
    each_result (result, op)
        vec_push(&types, type_tensor(op_module(op), type_element(result->type), UNRANKED, NULL));
    shape_by_rule(op, types.items);
    bool confirms = true;
    each_result (result, op)
        confirms &= types.items[result->index] == result->type && !type_is_vague(result->type) &&
                    type_element_count(result->type) >= 0;
    vec_free(&types);
    return confirms;
}

static void doubt_altered(Reviser *r, Op *op) {
    if (is_function(op))
        doubt_region_arguments(r, op, SHAPE);
    else if (op_is_live(op))
        doubt_op(r, op, confirms_its_shapes(op) ? CONTENTS : SHAPE | CONTENTS);
}

static void doubt_changes(Reviser *r, size_t mark) {
    const Journal *journal = &r->module->journal;
    for (size_t i = mark, end = journal->changes.count; i < end; i++) {
        Change change = journal->changes.items[i];
        if (change.kind == CHANGE_TYPE && op_is_live(change.op))
            restate_type(change.other.use.value);
        if (change.kind != CHANGE_OPERAND || !op_is_live(change.op) ||
            change.index >= change.op->operand_count)
            continue;
        const Use *use = &change.op->operands[change.index];
        doubt_use(r, use, doubts_about_operand(use, change.other.use.value, change.other.use.type));
    }
}

void revise_stale_types(Batch *batch, Module *module, size_t mark) {
    retyper_finish(&batch->retyper);
    if (mark == journal_mark(&module->journal) && !batch->altered.count)
        return;
    Reviser r;
    reviser_start(&r, module, batch);
    vec_each (op, &batch->altered)
        doubt_altered(&r, *op);
    doubt_changes(&r, mark);
    spread_doubts(&r);
    correct_shapes(&r);
    correct_copies(&r);
    reviser_free(&r);
}
