/* How the user has chosen to look at the module: the tree's arrangement, and a trace. */
#ifndef TUI_SESSION_EXPLORING_H
#define TUI_SESSION_EXPLORING_H

#include "dialects/analysis/call_index.h"
#include "dialects/analysis/shapes/inference.h"
#include "dialects/analysis/trace.h"

typedef enum Grouping {
    BY_CONTROL,
    BY_SCOPE,
    BY_DEVICE,
    BY_ORDER,
    BY_LAYERS,
    GROUPING_COUNT
} Grouping;

/* All zeroes shows everything, by control structure. */
typedef struct Arrangement {
    Grouping grouping;
    bool hides_trivia;
    Buf filter;            /* the query as it was typed; empty if there is none */
    size_t match_count;    /* when it was run */
    uint32_t first_new_id; /* ops from this id on are newer than the filter, and are shown */
    Table shown;           /* node identities that are shown in spite of all this */
    bool is_chosen;        /* the grouping is the user's, and not the usual one for the file */
    const struct Document *document; /* for its signatures; or NULL */
} Arrangement;

extern const char *const grouping_names[GROUPING_COUNT];

/* Takes the grouping that suits the current stage, unless the user has chosen one. */
void arrangement_suit(Arrangement *arrangement, const struct Document *document);
bool arrangement_hides(Arrangement *arrangement, NodeRef node);
/* Exempts a node, and the ops around it, from hiding. */
void arrangement_show(Arrangement *arrangement, NodeRef node);
void arrangement_drop_filter(Arrangement *arrangement);

typedef struct TraceRow {
    Arc arc;
    uint32_t depth;
    uint32_t listed; /* if not 0, the row stands for the edges of its node after this many */
    bool is_leaf, is_open;
} TraceRow;

typedef Vec(TraceRow) TraceRows;

/* The visible rows of a tree of dependencies. It describes the IR only until the next change. */
typedef struct Trace {
    TraceRows rows;
    Table open_nodes; /* a slot's tag counts the node's open rows */
    size_t portion;   /* how many edges of a node are listed at a time */
    bool is_downstream;
    Tracer tracer;    /* outlasts the rows, until the module changes */
    uint64_t version; /* of the module */
    Arc arrival;      /* the last one that was followed, which tells the caller of its function */
} Trace;

/* Begins with one folded row. */
void trace_start(Trace *trace, Arc start, bool is_downstream, size_t portion);
/* Unfolds level after level, while there are fewer rows than `enough`. */
void trace_unfold_levels(Trace *trace, size_t enough);
/* Unfolds each node where it first appears. Returns false if it stopped after `most` new rows. */
bool trace_unfold_all(Trace *trace, size_t most);
/* Opening a row that stands for more edges puts the next portion of them in its place. */
void trace_set_open(Trace *trace, size_t index, bool open);
/* These write styled text. Indentation leaves out `hidden_depth` levels. */
void write_trace_row(Buf *out, const Inference *inference, Trace *trace, size_t index,
                     uint32_t hidden_depth);
void write_arc(Buf *out, const Inference *inference, Arc arc);

typedef struct Exploring {
    Arrangement arrangement;
    Trace trace;
    CallIndex calls;
    OpList erased_cursors; /* ops that were erased under the cursor, the latest last */
} Exploring;

/* Where a trace from a node begins: within the calls by which the user came to its function. */
Arc exploring_arc_at(Exploring *exploring, NodeRef node);
/* Frees all that refers to a module, and keeps the other choices. */
void exploring_forget_module(Exploring *exploring);

#endif
