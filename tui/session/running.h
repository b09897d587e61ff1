/* The session's run, and the settings that outlast it. Nodes are kept by name, so that feeds and
 * breakpoints still hold after an edit. */
#ifndef TUI_SESSION_RUNNING_H
#define TUI_SESSION_RUNNING_H

#include "tui/session/listing.h"
#include "tui/session/nan_watch.h"

typedef struct NumpyArray NumpyArray;
typedef struct NumpyFile NumpyFile;
typedef struct Session Session;

typedef struct NamedFeed {
    Str node;
    Tensor *tensor;
} NamedFeed;

typedef Vec(NamedFeed) NamedFeeds;
typedef Vec(Str) NameList;

typedef struct Running {
    Run *run;
    uint64_t version; /* of the module that `run` is for */
    NamedFeeds feeds;
    NameList targets, breakpoints;
    NameList target_words; /* how the user wrote each target */
    bool breaks_on_dead, breaks_on_iteration, breaks_on_nan;
    bool has_watched_feeds; /* of this run */
    NanWatch *watch;        /* while the run goes on, or NULL */
    uint64_t break_iteration;
    uint64_t seed, most_firings;
    Arena arena;
} Running;

/* NULL if there is none, or the module has changed since it began. */
Run *session_run(const Session *s);
/* The same, but only its targets are sure to have their values, which may save running again. */
Run *session_bare_run(const Session *s);
/* The lists that a spec borrows. */
typedef struct RunPlan {
    RunSpec spec;
    Vec(NodeRef) targets;
    Vec(Feed) feeds;
} RunPlan;

/* Finds the nodes of these names. Call run_plan_free even if it fails. */
bool run_plan_make(Session *s, const NameList *targets, const NamedFeeds *feeds, RunPlan *plan);
void run_plan_free(RunPlan *plan);
/* Begins again with the session's settings. */
bool running_restart(Session *s);
/* Lets the watch follow the run, until this is called with NULL. */
void running_watch(Session *s, NanWatch *watch);
void running_stop(Session *s);
void running_free(Running *running);
/* The word for a node, kept as long as the session's module. */
Str running_name(Session *s, NodeRef node);

/* Something that a run is for. */
typedef struct Output {
    Str name, word; /* the node's name, and how the user wrote it */
    NodeRef node;
} Output;

typedef Vec(Output) Outputs;

/* Of the session's run: its targets, or else the results of its function. */
void running_outputs(Session *s, const Run *run, Outputs *outputs);

/* feeds.c */

/* Reads NODE=VALUE, NODE=@PATH or @PATH into the list, in place of a node's earlier value. */
bool feeds_add(Session *s, Str setting, NamedFeeds *feeds);
/* The path in @PATH, unless the commands may not read it. */
bool file_argument(Session *s, Str word, Buf *path);
/* The one that is named after the node, in any way; or NULL, with an error. */
const NumpyArray *array_for_node(Session *s, const NumpyFile *file, const char *path, NodeRef node);
/* For comparing: one that cannot take the value's dtype stays as it is. The caller releases it. */
Tensor *array_in_dtype_of(const NumpyArray *array, const Value *value);
void feeds_move(NamedFeeds *to, NamedFeeds *from);
void feeds_free(NamedFeeds *feeds);

/* running_text.c: styled text for the tree and the details. */
void write_run_sign(Buf *out, const Session *s, NodeRef node);
/* The word that `moment` takes, for that many firings of the innermost open call. */
void write_run_moment(Buf *out, const Run *run, uint64_t moment);
/* The open calls. Where they are wider than this, their scopes go, and then the outer calls. */
void write_run_stack(Buf *out, const Run *run, int width);
/* The moment and the number of ready ops. */
void write_run_progress(Buf *out, const Run *run);
/* The iterations from the outermost loop on, as in #2.0; nothing outside all loops. */
void write_run_tag(Buf *out, Style style, Tag tag);
/* As run_state, except that a node waits again once the run has left its last iteration behind. */
NodeState shown_state(const Run *run, const Node *node);
void write_run_value(Buf *out, const Run *run, NodeRef ref);
/* Plain text: NAME = VALUE, with at most so many elements. */
void write_run_output(Buf *out, const Run *run, Str name, NodeRef node, size_t most);

#endif
