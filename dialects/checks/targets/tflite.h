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

/* Parts of a shape. */
enum { THE_RANK = 1, FIRST_SIZE = 2, INNER_SIZES = 4, LAST_SIZE = 8, ALL_SIZES = 15 };

/* tflite_faults.c */

bool tflite_mistranslates(const Judge *judge, const Op *op);

/* tflite_limits.c: what the generated table says. */

Refusal tflite_check_limits(const TfliteCase *c);
/* Refuses a value of which one of these parts is unknown. `name` is what the op calls it. */
Refusal tflite_check_static(const TfliteCase *c, const Value *value, const char *name,
                            unsigned parts);
/* Goes on ", and its size 0 is batch", if a size is unknown. */
void tflite_explain_unknown_size(const TfliteCase *c, const Shape *shape, int axis);

#endif
