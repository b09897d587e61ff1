/* TensorFlow Lite's converter, with builtin ops only. */
#ifndef DIALECTS_CHECKS_TARGETS_TFLITE_H
#define DIALECTS_CHECKS_TARGETS_TFLITE_H

#include "dialects/checks/targets/needed.h"

extern const Target tflite_target;

/* Between its files. */

/* One op before the judge. */
typedef struct TfliteCase {
    const Judge *judge;
    const Needed *needed;
    const Op *op;
    Buf *why;
} TfliteCase;

static inline Shape tflite_shape(const TfliteCase *c, const Value *value) {
    return value ? inferred_shape(c->judge->inference, value) : SHAPE_UNRANKED;
}

/* The elements of an operand, if they are known numbers; else NULL. */
const Tensor *tflite_known(const TfliteCase *c, const Value *value);
/* Adds the reason, and returns the refusal. */
Refusal tflite_refuse(const TfliteCase *c, Refusal refusal, const char *why);

/* tflite_faults.c */

const char *tflite_mistranslation(const TfliteCase *c);

/* tflite_loops.c */

/* Adds the bodies that several Whiles have, once the converter has inlined plain calls. */
void tflite_find_shared_bodies(const Judge *judge, const Needed *needed, Table *shared);
/* Whether a loop's variable gets the very tensor that another one had. These take a loop's Merge,
 * and a While with the index of a variable. */
bool tflite_merge_takes_other(const TfliteCase *c);
bool tflite_variable_takes_other(const TfliteCase *c, uint32_t index);

/* tflite_limits.c: what the generated table says. */
bool tflite_has_builtin(const char *name);
Refusal tflite_check_limits(const TfliteCase *c);
/* Goes on ", and the size of axis 0 is batch". */
void tflite_explain_unknown_size(const TfliteCase *c, const Shape *shape, int axis);

/* tflite_rules.c: limits that the table cannot hold, for an op that is within those that it can. */
Refusal tflite_check_rules(const TfliteCase *c);

/* tflite_patterns.c: whether the converter drops or fuses an op that the table refuses. */
bool tflite_rewrites(const TfliteCase *c);

/* tflite_lists.c */
bool tflite_lowers_list_kind(const char *name);
bool tflite_lowers_list_op(const Op *op);
Refusal tflite_check_list_op(const TfliteCase *c);

#endif
