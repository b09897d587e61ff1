/* Finds the loops and conds that Switch, Merge, Enter and Exit spell out, and the one in which each
 * node runs. Any graph gets an answer. Where edges disagree, a node is put where most of the graph
 * says it belongs, so that one slip shows at one edge. */
#ifndef DIALECTS_ANALYSIS_FLOW_H
#define DIALECTS_ANALYSIS_FLOW_H

#include "dialects/tf_executor/executor.h"
#include "ir/clone.h"
#include "ir/support/pace.h"

typedef enum ContextKind {
    CONTEXT_GRAPH,
    CONTEXT_FRAME,
    CONTEXT_COND,   /* holds only its branches */
    CONTEXT_BRANCH, /* a loop's body is branch 1 of the cond on its LoopCond */
} ContextKind;

/* Contexts nest as they do at run time. */
typedef struct Context {
    ContextKind kind;
    uint32_t id;          /* dense, for side tables */
    uint32_t depth;       /* below its frame */
    uint32_t frame_depth; /* of a frame */
    uint32_t index;       /* of a branch; or the number of a cond's branches */
    uint32_t place;       /* of its plain nodes, or 0 */
    uint32_t first, last; /* its own number in a preorder walk, and the highest within it */
    uint32_t first_node;  /* of a graph, in the list of nodes */
    struct Context *parent;
    struct Context *frame; /* the nearest frame or graph, itself included */
    Op *opener;            /* the graph, or the first Enter or Switch */
    Str name;              /* of a frame; or the name scope of a cond */
    Value *predicate;      /* of a cond, at its source */
    Op *loop_cond;         /* of a frame, or NULL */
    Op *enter;             /* of a frame: an Enter that has its name, or NULL */
    bool is_loop;          /* of a frame: some LoopCond has variables in it */
    bool is_unsound;       /* of a graph: it has malformed nodes, or dangling or backward edges */
    struct Context *branches;
    struct Context *same_as; /* of a cond that turned out to be part of another; else NULL */
} Context;

typedef struct FlowNode {
    Context *context;   /* where it runs; for an Enter outside the frame, for an Exit inside */
    Context *construct; /* the cond of a Switch or Merge, or the frame of an Enter or Exit */
} FlowNode;

/* All zeroes is an analysis that has not run. */
typedef struct Flow {
    Vec(FlowNode) places;   /* the first is nowhere; the plain nodes of a context share one */
    Vec(uint32_t) place_of; /* by op */
    uint32_t op_count;      /* ops that were made later have none */
    Vec(Context *) contexts;
    OpList nodes; /* graph by graph; a walk along it need not read all of each */
    uint64_t version;
    Arena arena;
} Flow;

/* Analyses every graph, unless the module has not changed since the last time. */
void flow_update(Flow *flow, Module *module);
/* The same for one that has not run. If the pace stops it, it can only be freed. */
void flow_analyse(Flow *flow, Module *module, Pace *pace);
void flow_free(Flow *flow);

static inline bool flow_is_current(const Flow *flow, const Module *module) {
    return flow->places.count && flow->version == module->journal.version;
}

static inline const FlowNode *flow_node(const Flow *flow, const Op *node) {
    return &flow->places.items[flow->place_of.items[node->id]];
}

/* For a pass that keeps the analysis true as it makes ops. The first takes in all that are new, as
 * being nowhere. */
void flow_cover(Flow *flow, const Module *module);
void flow_place(Flow *flow, const Op *node, FlowNode place);

/* The context in which a value arrives at a node of `graph`. */
Context *flow_value_context(const Flow *flow, const Op *graph, const Value *value);
/* The last step of flow_update, which context_within relies on. */
void number_contexts(Flow *flow, Pace *pace);
/* Whether `inner` is `outer` or lies within it. */
bool context_within(const Context *inner, const Context *outer);
/* Whether it is the cond on a LoopCond, or one of its branches. */
bool context_is_loop_test(const Context *context);
/* Whether it is a cond in its own right: no test of a loop, and no part of another. */
bool context_is_cond(const Context *context);
/* Whether it is the false side of a loop's Switches. */
bool context_is_loop_exit(const Context *context);
/* The innermost context around two of one frame. */
const Context *context_common(const Context *a, const Context *b);
/* What decides whether a branch runs. For a loop, that is what its LoopCond reads. */
Value *context_predicate(const Context *branch);
/* "true", "false" or the index. */
void branch_name(Buf *out, const Context *branch);

/* Where a value comes from, seen through Identity, Enter and the data input of Switch. */
Value *value_source(Value *value);
/* The same for many values. `known` starts empty, and sees that a long chain is followed once. */
Value *value_source_cached(ValueMap *known, Value *value);
/* Whether it is a Merge with a back edge. */
bool is_loop_merge(const Op *op);
/* The Merge of the loop variable that a node is part of, or NULL. */
Op *loop_variable_of(const Op *node);

#endif
