/* Makes a module compute in single precision. This changes its numbers, so no pass does it. */
#ifndef REWRITE_EDITS_PRECISION_H
#define REWRITE_EDITS_PRECISION_H

#include "ir/module.h"

typedef struct PrecisionChange {
    size_t retyped;      /* ops that have a result of another type */
    OpList kept;         /* those that depend on the width, and now have Casts around them */
    OpList out_of_range; /* constants in which a number has become infinite or zero */
} PrecisionChange;

/* f64, f16 and bf16 become f32, and c128 becomes c64, in inputs and outputs too. It fails, and
 * changes nothing, if a variable has such a type. */
bool precision_make_single(Module *module, PrecisionChange *change, Buf *error);
void precision_change_free(PrecisionChange *change);

#endif
