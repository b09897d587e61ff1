#include "dialects/checks/targets/target.h"

#include "dialects/checks/targets/op_list.h"
#include "dialects/checks/targets/tflite.h"
#include "dialects/checks/targets/xla.h"
#include "ir/support/file.h"

const Target *const builtin_targets[] = {
    &tflite_target, &xla_target, &onnx_list.target, &tfjs_list.target, &tf1_list.target, NULL,
};

const Fault fault_mistranslated = {"the target takes an op, but makes something else of it"};

const Fault refusal_faults[REFUSAL_COUNT] = {
    [REFUSED_KIND] = {"the target lacks this kind of op"},
    [REFUSED_DTYPE] = {"the target lacks the op for this dtype"},
    [REFUSED_RANK] = {"the target lacks the op for this rank"},
    [REFUSED_ATTRIBUTE] = {"the target does not take an attribute"},
    [REFUSED_NOT_CONSTANT] = {"the target needs a constant operand"},
    [REFUSED_DYNAMIC] = {"the target needs a static shape"},
    [REFUSED_CONTROL_FLOW] = {"the target does not take this control flow"},
};

const Target *target_named(Str name) {
    for (const Target *const *target = builtin_targets; *target; target++)
        if (str_is(name, (*target)->name))
            return *target;
    return NULL;
}

const char *target_label(const Target *target) {
    return file_base_name(target->name);
}

Refusal refusal_of(const Diagnostic *diagnostic) {
    for (Refusal refusal = REFUSED_KIND; refusal < REFUSAL_COUNT; refusal++)
        if (diagnostic->fault == &refusal_faults[refusal])
            return refusal;
    return NOT_REFUSED;
}

void judge_begin(Judge *judge) {
    if (judge->target->begin)
        judge->target->begin(judge);
}

Refusal judge_op(Judge *judge, const Op *op, Buf *why) {
    return judge->target->refusal(judge, op, why);
}

const char *judge_mistranslation(const Judge *judge, const Op *op) {
    return judge->target->mistranslation ? judge->target->mistranslation(judge, op) : NULL;
}

bool judge_needs_copy(const Judge *judge, const Op *loop, uint32_t index) {
    return judge->target->needs_copy && judge->target->needs_copy(judge, loop, index);
}

void judge_end(Judge *judge) {
    if (judge->target->end)
        judge->target->end(judge);
    judge->state = NULL;
}
