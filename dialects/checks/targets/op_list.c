#include "dialects/checks/targets/op_list.h"

#include "dialects/checks/targets/needed.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/variables.h"
#include "dialects/tf_executor/executor.h"

static int compare_with_listed(const void *name, const void *listed) {
    return strcmp(name, ((const ListedOp *)listed)->name);
}

static const ListedOp *find_listed(const TargetList *list, const char *name) {
    return bsearch(name, list->ops, list->count, sizeof *list->ops, compare_with_listed);
}

/* The op of a GraphDef that this one is saved as. */
static const char *write_saved_kind(Buf *out, const Op *op) {
    Str name = op->kind->short_name;
    if (op_has(op, TRAIT_CONSTANT))
        name = STR("Const");
    else if (executor_op(op) == EXEC_SINK)
        name = STR("NextIteration");
    else if (executor_op(op) != NOT_EXECUTOR && executor_op(op) != EXEC_SWITCH_N &&
             op->result_count && type_is_ref(op->results[0].type))
        buf_puts(out, "Ref");
    else if (tf_signature(op) && op->region_count && str_ends(name, STR("Region")))
        name.len -= strlen("Region");
    const TfAttr *stateless = tf_attr_named(tf_signature(op), STR("is_stateless"));
    if (stateless && stateless->only_in_dialect && attr_is_true(op_attr(op, "is_stateless")))
        buf_puts(out, "Stateless");
    buf_add(out, name);
    return buf_cstr(out);
}

/* A Sink answers for its Source, and a direct call is saved under its function's name. */
static bool has_no_kind(const Op *op) {
    return executor_op(op) == EXEC_SOURCE || is_direct_call(op);
}

static Treatment converter_treatment(const Judge *judge, const Op *op) {
    if (is_variable(op))
        return FOLDED_ALWAYS;
    if (op_is(op, "tf.ReadVariableOp"))
        return FOLDED_WITH_OPERANDS;
    /* The converters drop control edges, and with them what only checks or prints. */
    Treatment usual = usual_treatment(judge, op);
    return usual == KEPT_IF_REACHED && !op->result_count &&
                   (!op->operand_count || !type_is_resource(op->operands[0].type))
               ? KEPT_IF_USED
               : usual;
}

bool list_has_kind(const Target *target, const char *name) {
    return find_listed(target->variant, name);
}

void list_judge_begin(Judge *judge) {
    judge->state = needed_analyse(judge, converter_treatment);
}

void list_judge_end(Judge *judge) {
    needed_free(judge->state);
}

static bool meets_target(const Judge *judge, const Op *op) {
    const TargetList *list = judge->target->variant;
    if (!list->is_converter)
        return op_is_reached(judge->state, op);
    return op_is_needed(judge->state, op) && call_kind(op) != CALL_PLAIN;
}

Refusal list_refusal(Judge *judge, const Op *op, Buf *why) {
    const TargetList *list = judge->target->variant;
    if (has_no_kind(op) || !meets_target(judge, op))
        return NOT_REFUSED;
    Buf kind = {0};
    /* Freezing makes it a gather from a constant. */
    if (list->is_converter && op_is(op, "tf.ResourceGather"))
        buf_puts(&kind, "GatherV2");
    else
        write_saved_kind(&kind, op);
    const ListedOp *listed = find_listed(list, buf_cstr(&kind));
    if (!listed)
        buf_printf(why, "is refused: %s has no %s", target_label(judge->target), kind.data);
    buf_free(&kind);
    if (!listed)
        return executor_op(op) == NOT_EXECUTOR ? REFUSED_KIND : REFUSED_CONTROL_FLOW;
    return list->has_attrs && op->kind->dialect == &tf_dialect
               ? refuse_unlisted_attrs(judge->target, listed, op, why)
               : NOT_REFUSED;
}

const TfAttr *target_spare_attr(const Target *target, const Op *op) {
    const TargetList *list = target->refusal == list_refusal ? target->variant : NULL;
    if (!list || !list->has_attrs || op->kind->dialect != &tf_dialect || !tf_signature(op))
        return NULL;
    Buf kind = {0};
    const ListedOp *listed = find_listed(list, write_saved_kind(&kind, op));
    buf_free(&kind);
    vec_each (attr, &tf_signature(op)->attrs)
        if (listed && attr_is_spare(listed, op, attr))
            return attr;
    return NULL;
}

TargetList *target_list_create(const char *name) {
    TargetList *list = mem_zeroed(1, sizeof *list);
    list->target = (Target){arena_str(&list->arena, str_of(name)).ptr,
                            list_judge_begin,
                            list_judge_end,
                            list_refusal,
                            list,
                            .has_kind = list_has_kind};
    return list;
}

void target_list_free(TargetList *list) {
    if (list)
        arena_free(&list->arena);
    free(list);
}
