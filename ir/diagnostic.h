/* What a check found, and how it is written for people and for programs. */
#ifndef IR_DIAGNOSTIC_H
#define IR_DIAGNOSTIC_H

#include "ir/module.h"
#include "ir/support/pace.h"

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

typedef struct Note {
    Op *op;
    const char *message;
    struct Note *next;
} Note;

/* A kind of problem that a fix can recognise, by its address. The check that finds it defines it.
 */
typedef struct Fault {
    const char *description;
} Fault;

typedef struct Diagnostic {
    Severity severity;
    const char *check; /* "ir", "flow", ... */
    Op *op;            /* the op to change */
    const Use *use;    /* its operand at fault, or NULL */
    uint32_t offset;   /* in the source, if more exact than the op's; else 0 */
    uint32_t serial;
    const Fault *fault; /* or NULL */
    Op *related;        /* what a fix for that fault needs to know, or NULL */
    const char *message;
    const char *cure; /* the name of a pass's rewrite that is its fix, or NULL */
    Note *notes;
} Diagnostic;

/* All zeroes is an empty list. It describes the IR only until the next change. */
struct Diagnostics {
    Vec(Diagnostic *) list;
    size_t errors, warnings;
    const char *check; /* given to what is reported next */
    Pace *pace;        /* of the checks that report here; or NULL */
    Arena arena;
    Buf scratch;
};

/* The message continues a sentence whose subject is the op: "has no operands". */
Diagnostic *report(Diagnostics *d, Op *op, const char *format, ...) PRINTF_LIKE(3);
Diagnostic *report_use(Diagnostics *d, const Use *use, const char *format, ...) PRINTF_LIKE(3);
/* The message stands alone. */
Diagnostic *report_sentence(Diagnostics *d, Op *op, const char *format, ...) PRINTF_LIKE(3);
void add_note(Diagnostics *d, Diagnostic *diagnostic, Op *op, const char *format, ...)
    PRINTF_LIKE(4);
Diagnostic *as_warning(Diagnostics *d, Diagnostic *diagnostic);

/* Labels for messages. They last as long as the list. */
const char *label_of(Diagnostics *d, const Op *op);
const char *label_of_use(Diagnostics *d, const Use *use);

void diagnostics_sort(Diagnostics *d);
void diagnostics_free(Diagnostics *d);

/* Where the op, or the nearest one around it, stands in the source. Line 0 if nowhere. */
Position op_position(const Op *op);
/* `FILE:LINE:COL: error: ...` and a line for each note. `cure` is what `fix` would do, or NULL. */
void diagnostic_write(Buf *out, const Diagnostic *diagnostic, const char *file, const char *cure);
/* One line of JSON. */
void diagnostic_write_json(Buf *out, const Diagnostic *diagnostic, const char *file,
                           const char *cure);

#endif
