/* The ops that run functions. */
#ifndef DIALECTS_TF_CALLS_H
#define DIALECTS_TF_CALLS_H

#include "ir/module.h"

typedef enum CallKind { NOT_A_CALL, CALL_PLAIN, CALL_IF, CALL_CASE, CALL_WHILE } CallKind;

typedef struct CallOp {
    CallKind kind;
    const char *attrs[2]; /* that name its functions */
    bool is_direct;
} CallOp;

/* The functions of a While. */
enum { WHILE_COND, WHILE_BODY };

CallKind call_kind(const Op *op);
/* Whether it is what a GraphDef writes as a node whose op is the function. */
bool is_direct_call(const Op *op);
/* The functions of a call, in order: the one; else and then; the branches; cond and body. */
uint32_t callee_count(const Op *op);
/* The attribute that names one, and what that is called. Of a Case, it is an item of the list. */
const Attr *callee_attr(const Op *op, uint32_t index);
const char *callee_attr_name(const Op *op, uint32_t index);
Str callee_name(const Op *op, uint32_t index);
/* NULL unless the module has such a function, with a body. */
Op *callee_of(const Op *op, uint32_t index);

/* The first operand that is passed on to the functions. */
static inline uint32_t first_call_argument(const Op *op) {
    return call_kind(op) == CALL_IF || call_kind(op) == CALL_CASE;
}

#endif
