/* The table of checks that `verify` can run. */
#ifndef DIALECTS_CHECKS_CHECKS_H
#define DIALECTS_CHECKS_CHECKS_H

#include "dialects/analysis/flow.h"
#include "dialects/analysis/shapes/inference.h"
#include "dialects/checks/targets/target.h"
#include "ir/kind_counts.h"
#include "ir/verify.h"

/* `flow` and `inference` are caches, which a check that needs them brings up to date. */
typedef void CheckFunction(Diagnostics *d, Module *module, Flow *flow, Inference *inference);

typedef struct Check {
    const char *name;
    CheckFunction *run;
    bool is_default; /* a bare `verify` runs it */
    bool has_fixes;  /* `fix` can cure some of what it finds */
    /* Counts the ops that it refuses by kind, for a summary; or NULL. */
    void (*count_kinds)(KindCounts *counts, Module *module);
    const Target *target; /* in place of `run`; it is checked for after the defaults */
} Check;

/* In the order in which they run. Ends with one that has no name. */
extern const Check all_checks[];

/* In place of one check: all that are defaults. */
#define DEFAULT_CHECKS NULL

/* NULL if there is none. */
const Check *check_named(Str name);
Check check_for_target(const Target *target);
/* These replace the diagnostics with what is found, errors first. They keep the list's pace. */
void checks_run(Diagnostics *d, Module *module, Flow *flow, const Check *only);
/* The same, for a caller that keeps the shapes. */
void checks_run_sharing(Diagnostics *d, Module *module, Flow *flow, Inference *inference,
                        const Check *only);
/* The defaults that judge only what is stated, which no pass may make fail. */
void checks_run_structural(Diagnostics *d, Module *module, Flow *flow);
/* The defaults and one more. */
void checks_run_with_defaults(Diagnostics *d, Module *module, Flow *flow, const Check *extra);

/* Each check, with the faults that it marks for `fix`. */

CheckFunction check_flow;
/* The diagnostic's `related` op is an Enter of the right frame. */
extern const Fault fault_missing_enter, fault_frame_name;
extern const Fault fault_missing_exit, fault_frozen_ref;
/* Removes the warnings that a variable has not been frozen. */
void drop_warnings_of_variables(Diagnostics *d);

CheckFunction check_shapes;
extern const Fault fault_false_shape, fault_fixed_batch;

CheckFunction check_load;
extern const Fault fault_lost_colocation, fault_malformed_device, fault_false_count, fault_misspelt;
/* TensorFlow looks into a function of a GraphDef only once it is called. */
void excuse_uncalled_functions(Diagnostics *d, Module *module);
/* The node that an entry of `_class` names. Its `ptr` is NULL if the entry is no colocation. */
Str colocation_target(const Attr *group);
/* Whether it is an attribute such as N or Tin, and the op has another number of inputs. */
bool attr_miscounts_inputs(const Op *op, const Entry *entry);

CheckFunction check_export;
extern const Fault fault_not_one_graph, fault_not_one_op;

CheckFunction check_converted;
/* The TensorFlow ops that are left, sorted by name. */
void count_unconverted(KindCounts *counts, Module *module);

/* Its errors have the faults in `refusal_faults`. */
void check_refusals(Diagnostics *d, Module *module, Flow *flow, Inference *inference,
                    const Target *target);
/* The ops that have such an error, sorted by name. */
void count_refused(KindCounts *counts, const Diagnostics *problems);

#endif
