/* A target is a converter or a runtime that takes only some graphs. */
#ifndef DIALECTS_CHECKS_TARGETS_TARGET_H
#define DIALECTS_CHECKS_TARGETS_TARGET_H

#include "dialects/analysis/flow.h"
#include "dialects/analysis/shapes/inference.h"
#include "ir/diagnostic.h"

typedef enum Refusal {
    NOT_REFUSED,
    REFUSED_KIND,
    REFUSED_DTYPE,
    REFUSED_RANK,
    REFUSED_ATTRIBUTE,
    REFUSED_NOT_CONSTANT, /* an operand must be a constant */
    REFUSED_DYNAMIC,      /* a shape must be static */
    REFUSED_CONTROL_FLOW,
    REFUSAL_COUNT,
} Refusal;

typedef struct Target Target;

/* A target at work on one module. The caller sets all but `state`, and the analyses are current. */
typedef struct Judge {
    const Target *target;
    Module *module;
    const Flow *flow;
    const Inference *inference;
    void *state; /* the target's own */
    Pace *pace;  /* or NULL. If it stops judge_begin, only judge_end may follow. */
} Judge;

struct Target {
    const char *name;
    /* Optional. They make and free the judge's `state`. */
    void (*begin)(Judge *judge);
    void (*end)(Judge *judge);
    Refusal (*refusal)(Judge *judge, const Op *op, Buf *why);
    const void *variant;    /* tells apart those that share their functions */
    bool has_channels_last; /* only, so it would transpose around each other op that it takes */
    const char *caveat;     /* a sentence on how far its verdict goes; or NULL */
    /* Optional. If it takes the op but makes something else of it, the rest of a sentence about
     * the op; else NULL. */
    const char *(*mistranslation)(const Judge *judge, const Op *op);
    /* Optional. Whether that is so of a While, until its body copies this result. */
    bool (*needs_copy)(const Judge *judge, const Op *loop, uint32_t index);
    /* Whether it takes some op of this kind, which is named as in a GraphDef. */
    bool (*has_kind)(const Target *target, const char *name);
};

/* Ends with NULL. */
extern const Target *const builtin_targets[];

/* NULL if none is built in. */
const Target *target_named(Str name);
/* Its name; of a file, without the folder. */
const char *target_label(const Target *target);

void judge_begin(Judge *judge);
/* Takes the op inside a node. One that the target would prune or fold away is not refused. One that
 * was made after judge_begin counts as needed. `why` continues a sentence whose subject is the op.
 */
Refusal judge_op(Judge *judge, const Op *op, Buf *why);
const char *judge_mistranslation(const Judge *judge, const Op *op);
bool judge_needs_copy(const Judge *judge, const Op *loop, uint32_t index);
void judge_end(Judge *judge);

/* What `verify TARGET` marks its errors with. */
extern const Fault refusal_faults[REFUSAL_COUNT];
/* And its warnings. */
extern const Fault fault_mistranslated;

/* NOT_REFUSED for the diagnostic of another check. */
Refusal refusal_of(const Diagnostic *diagnostic);

#endif
