/* The cures of nodes that TensorFlow's import refuses, for the table in fixes.c. */
#ifndef REWRITE_EDITS_LOAD_FIXES_H
#define REWRITE_EDITS_LOAD_FIXES_H

#include "dialects/checks/checks.h"

void fix_lost_colocations(const Diagnostic *d, const Flow *flow);
void fix_malformed_device(const Diagnostic *d, const Flow *flow);
void fix_false_counts(const Diagnostic *d, const Flow *flow);
void fix_spelling(const Diagnostic *d, const Flow *flow);

bool is_about_constant_with_inputs(const Diagnostic *d);
void fix_constant_with_inputs(const Diagnostic *d, const Flow *flow);

#endif
