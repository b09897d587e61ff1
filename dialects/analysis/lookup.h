/* Finds what a user means by `while/Exit`, `split:1`, `^init`, `add@function`, `%value` or `.`. */
#ifndef DIALECTS_ANALYSIS_LOOKUP_H
#define DIALECTS_ANALYSIS_LOOKUP_H

#include "ir/module.h"

typedef struct NodeRef {
    Op *op;       /* a wrapper and not what it wraps; for an argument, its function */
    Value *value; /* the result or argument meant; NULL if the op has no results */
} NodeRef;

/* `cursor` may be NULL. A name that several functions have means the one in the cursor's function,
 * or else in the main one. */
bool node_lookup(Module *module, const NodeRef *cursor, Str text, NodeRef *found, Buf *error);
/* Looks up many names, such as `split:1` or `%value`, in one walk of a function. What is not found
 * has no op. */
void nodes_lookup_in(Op *function, const Str *names, size_t count, NodeRef *found);
/* Takes ":N" off the end of a name. */
bool take_output_index(Str *name, uint32_t *index);
/* Without its control result. */
uint32_t node_output_count(NodeRef node);
/* @main, or else the first public function with a body; or NULL. */
Op *main_function(const Module *module);

static inline bool node_is_argument(NodeRef node) {
    return node.value && node.value->definer == FROM_BLOCK;
}

static inline NodeRef node_of_op(Op *op) {
    return (NodeRef){op, op && op->result_count ? op->results : NULL};
}

/* The op or argument that defines a value; no op if nothing does. */
NodeRef node_of_value(Value *value);

#endif
