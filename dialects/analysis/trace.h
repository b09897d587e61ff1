/* Follows dependencies from node to node, and through calls. A NextIteration pair counts as one
 * node. Each result of a call is a node, and one with no value stands for the call as a whole. */
#ifndef DIALECTS_ANALYSIS_TRACE_H
#define DIALECTS_ANALYSIS_TRACE_H

#include "dialects/analysis/call_index.h"
#include "dialects/analysis/query.h"

typedef enum ArcKind { ARC_DATA, ARC_CONTROL, ARC_BACK } ArcKind;

/* The calls by which a function was entered, the innermost first. Equal stacks are one object, and
 * NULL leaves the caller open. */
typedef struct CallStack {
    Op *call;
    const struct CallStack *outer;
} CallStack;

/* A node, and the kind of edge by which it was reached. */
typedef struct Arc {
    NodeRef node;
    ArcKind kind;
    bool crosses; /* into or out of what a call runs */
    const CallStack *stack;
} Arc;

typedef Vec(Arc) Arcs;

/* The same for all results of one op, and different for each argument. */
static inline const void *node_identity(NodeRef node) {
    return node_is_argument(node) ? (const void *)node.value : (const void *)node.op;
}

/* Owns the stacks of one version of a module. Set the first two members, and leave the rest zero.
 * A call that recurs, or is entered after the same functions have been walked too often, is taken
 * as an op whose results depend on all its operands. */
typedef struct Tracer {
    CallIndex *calls;
    Pace *pace;
    bool takes_any_caller; /* where the caller is open, and not just the model's own */
    Table stacks, entered, places;
    size_t repeated; /* ops in functions that were entered again */
    Arena arena;
} Tracer;

/* The same for two arcs if the same lies beyond them. */
const void *arc_identity(Tracer *tracer, Arc arc);
/* A call as a whole, and any other node as it is. */
NodeRef node_as_whole(NodeRef node);
void tracer_free(Tracer *tracer);

/* A part of a node's edges. Reading it costs no more than `skip` + `most` of them do. */
typedef struct Portion {
    size_t skip, most;
} Portion;

#define ALL_ARCS ((Portion){0, SIZE_MAX})

/* These replace the list, and return whether more arcs follow the portion. */
bool arcs_upstream(Tracer *tracer, Arc from, Portion portion, Arcs *arcs);
/* Each portion is in the order of the file, but the portions are in no particular one. */
bool arcs_downstream(Tracer *tracer, Arc from, Portion portion, Arcs *arcs);

#endif
