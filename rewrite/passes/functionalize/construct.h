/* Between the files of the functionalize pass. A construct is a loop frame or a cond. */
#ifndef REWRITE_PASSES_FUNCTIONALIZE_CONSTRUCT_H
#define REWRITE_PASSES_FUNCTIONALIZE_CONSTRUCT_H

#include "dialects/analysis/dependence.h"
#include "dialects/analysis/flow.h"
#include "ir/clone.h"
#include "ir/order.h"
#include "rewrite/graph/surgery.h"

typedef struct Construct {
    OpList boundary_nodes; /* its Enters and Exits, or Switches and Merges; some may be gone */
    OpList members;        /* the nodes directly inside; some may be gone */
    size_t first_live_boundary;
    bool is_divided; /* a cond that cannot be one op, so each connected part is taken alone */
    size_t inner_boundary_count; /* of constructs directly inside, that are still to be converted */
} Construct;

typedef struct NodeInfo {
    double rank;       /* grows along every edge, even while the text is out of order */
    const Type *shape; /* inferred of its first result, if that is static; else NULL */
    uint32_t cluster;  /* the stamp of the last cluster that it was in */
    uint32_t visit;
} NodeInfo;

/* The flow analysis is made once, and kept true as constructs are replaced by single nodes. */
typedef struct Functionalizer {
    Module *module;
    Flow flow;
    Construct *constructs; /* by context */
    Vec(NodeInfo) nodes;   /* by op */
    uint32_t stamps;
    Masks needs;    /* in the graphs that have been pruned */
    Masks upstream; /* see dependence.c */
    Table analysed_graphs;
    bool like_tensorflow;
    BlockList changed_bodies;
    Table pruned_graphs, searched_graphs; /* for unneeded nodes, and for inputs in branches */
} Functionalizer;

/* The nodes that one While, If or Case would replace. */
typedef struct Cluster {
    Functionalizer *f;
    Context *context;
    Op *graph;
    uint32_t stamp;
    OpList entries, exits, members;
    ValueList controls; /* from outside, which the new node waits for */
    OpList delayed;     /* outside nodes that must be ranked after the new node */
    double rank, next_rank;
    Mask needs, upstream; /* of all its nodes */
    const char *hazard;   /* how converting it changes behaviour, or NULL */
    /* What prevents it. */
    const char *obstacle;
    Op *culprit;
    const Use *edge; /* or NULL */
} Cluster;

/* constructs.c */
void functionalizer_start(Functionalizer *f, Module *module);
void functionalizer_free(Functionalizer *f);
/* The value's type, without a ref, and with its shape if that is always the same. Imported graphs
 * mostly state none, and a While must declare any shape that may vary. */
const Type *functionalizer_type_of(const Functionalizer *f, const Value *value);
/* The construct that nodes in this context are members of, or NULL. */
Context *context_owner(const Context *context);
/* The construct that this node leads into or out of, or NULL. */
Context *construct_bounded_by(const Functionalizer *f, const Op *node);
/* Whether it is an input that a session can feed, and stands in a branch. */
bool is_fed_in_branch(const Functionalizer *f, const Op *node);
Op *first_live_boundary(Functionalizer *f, const Context *context);
/* Records a node that has been made beside a construct. */
void cluster_add_sibling(Cluster *cluster, Op *node);
/* Erases the cluster's nodes, for which `call` now stands. */
void cluster_erase(Cluster *cluster, const Op *call);
void functionalizer_sort_by_rank(const Functionalizer *f, OpList *nodes);

static inline NodeInfo *node_info(const Functionalizer *f, const Op *node) {
    return &f->nodes.items[node->id];
}

static inline bool is_in_cluster(const Cluster *cluster, const Op *node) {
    return node && node->id < cluster->f->nodes.count &&
           node_info(cluster->f, node)->cluster == cluster->stamp;
}

/* Of a node in a loop: whether it is past the Switches, and not part of the condition. */
static inline bool is_in_body(const Cluster *cluster, const Op *node) {
    return flow_node(&cluster->f->flow, node)->context != cluster->context;
}

/* cluster.c. Returns whether it can be converted. Call cluster_free in any case. */
bool cluster_gather(Cluster *cluster, Functionalizer *f, Context *construct);
void cluster_free(Cluster *cluster);

/* dependence.c: no result may come to depend on more than it did. */
/* NULL, or why one op for the cluster's nodes would make one do so. */
const char *cluster_added_dependence(Cluster *cluster);
/* Whether an Exit or a Merge that nothing uses goes, since it would come to depend on more. */
bool cluster_drops_exit(const Cluster *cluster, const Op *exit);
/* Keeps the analysis true once `call` stands for the cluster's nodes. */
void cluster_update_dependence(const Cluster *cluster, const Op *call);

/* outline.c: a function made of copies of the cluster's nodes. */
typedef struct Outline {
    Cluster *cluster;
    Op *function;
    Value *arguments;
    ValueMap map;       /* the caller says which values the arguments stand for */
    ValueList results;  /* cluster's values, or ones in the map */
    ValueList controls; /* of the cluster's nodes that must run */
    OpList copied;
    Block *nodes;
} Outline;

void outline_begin(Outline *outline, Cluster *cluster, Str scope, const char *role,
                   const TypeList *arguments);
/* A constant in the new function. */
Value *outline_index(Outline *outline, uint32_t index);
/* Copies what the results and controls need, and adds the function to the module. */
const Attr *outline_finish(Outline *outline, const TypeList *result_types);
void outline_free(Outline *outline);
bool node_has_effects(const Op *node);
bool has_users(const Op *node, uint32_t from, uint32_t to);
/* Inserts the While, If or Case. */
Op *cluster_insert_call(Cluster *cluster, NewOp spec);
/* Gives the users of an Exit or Merge an Identity of the same name. With a Merge's index, which
 * may be NULL, that is an IdentityN. */
void cluster_replace_exit(Cluster *cluster, Op *exit, Value *value, Value *index,
                          const ValueList *controls);

/* loop.c and cond.c */
void convert_loop(Cluster *cluster);
void convert_cond(Cluster *cluster);
/* The Merge of the variable whose last value an Exit takes, or NULL. */
Op *exit_variable(const Op *exit);

#endif
