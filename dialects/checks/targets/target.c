#include "dialects/checks/targets/target.h"

void judge_begin(Judge *judge) {
    if (judge->target->begin)
        judge->target->begin(judge);
}

Refusal judge_op(Judge *judge, const Op *op, Buf *why) {
    return judge->target->refusal(judge, op, why);
}

void judge_end(Judge *judge) {
    if (judge->target->end)
        judge->target->end(judge);
    judge->state = NULL;
}
