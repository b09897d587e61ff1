/* The cures of diagnostics that have only one. */
#ifndef REWRITE_EDITS_FIXES_H
#define REWRITE_EDITS_FIXES_H

#include "dialects/checks/checks.h"
#include "rewrite/driver.h"

typedef struct Fix {
    const char *title;  /* "insert a constant Enter" */
    const Fault *fault; /* that it cures; or NULL, if `applies` alone decides */
    bool (*applies)(const Diagnostic *diagnostic); /* a further condition, or NULL */
    /* `flow` describes the module as the diagnostic does. Earlier fixes may have changed it since.
     */
    void (*apply)(const Diagnostic *diagnostic, const Flow *flow);
    bool
        alters_shapes; /* those stated from the op on are inferred anew; `apply` may then be NULL */
} Fix;

/* NULL if there is none. */
const Fix *fix_for(const Diagnostic *diagnostic);

/* What `fix` would do, by a Fix or by a rewrite; or NULL. */
const char *fix_title(const Diagnostic *diagnostic);
/* Gives each refusal the `cure` that the rewriter's pass has for it, unless they are too many
 * to try at once. */
void name_cures_of_refusals(Rewriter rewriter, Diagnostics *d);

typedef struct Fixing {
    Module *module;
    const Check *check;                /* to run beside the defaults; or NULL */
    const Op *only;                    /* whose faults are meant; or NULL for all */
    const volatile sig_atomic_t *stop; /* set by Ctrl-C */
    size_t count;                      /* of the fixes that were applied */
    const Fix *last;
} Fixing;

/* Checks and fixes until no fix is left. A caller that has run the checks passes on what they
 * found, with the analysis; any other passes NULL. */
void apply_fixes(Fixing *fixing, const Diagnostics *known, const Flow *known_flow);

#endif
