/* A run, in words. */
#ifndef DIALECTS_RUNTIME_EXPLAIN_H
#define DIALECTS_RUNTIME_EXPLAIN_H

#include "dialects/runtime/run.h"

enum { ELEMENTS_AT_A_GLANCE = 6 };

/* One sentence on the run's latest firing. */
void explain_firing(Buf *out, const Run *run);
/* The calls that have been stepped into, from the outermost, each While with its iteration. */
void write_call_stack(Buf *out, const Run *run, bool has_scopes);
/* Says why a node is in its state, and returns the node that is the cause of that, or NULL. */
const Node *explain_state(Buf *out, const Run *run, const Node *node);
NodeRef node_ref(const Node *node);
void node_label(Buf *out, const Run *run, const Node *node);
/* Its label, and its function unless that is the main one. */
void write_value_name(Buf *out, const Value *value);
/* A few elements; for a ref, those of its variable. */
void token_print(Buf *out, const Tensor *token);

#endif
