/* Runs a function token by token, as TensorFlow's executor would. A run only reads its module, and
 * is good until that changes. It goes back by running again with the same choices, from the nearest
 * earlier state of which it has a savepoint. */
#ifndef DIALECTS_RUNTIME_RUN_H
#define DIALECTS_RUNTIME_RUN_H

#include "dialects/analysis/lookup.h"
#include "dialects/tf/ops/store.h"
#include "dialects/tf_executor/executor.h"

#include <signal.h>

enum { DEFAULT_MOST_FIRINGS = 20000000, DEEPEST_NESTING = 200, FIRINGS_REMEMBERED = 1024 };

typedef struct Feed {
    Value *value;
    Tensor *tensor;
} Feed;

typedef Vec(Feed) FeedList;

/* Which way a predicate that is not known should go: below `ways`, or -1 to stop. */
typedef int64_t Decide(void *user, const Op *op, const Value *cause, uint32_t ways);

struct Activation;
struct Iteration;
struct Node;
struct Run;
struct Task;

/* Follows a run, also into its islands and functions. */
typedef struct Observer {
    /* After a live firing, and before its outputs are sent. */
    void (*fired)(void *user, const struct Task *task);
    /* Before a call runs one of its functions. */
    void (*calls)(void *user, const Op *call, uint32_t which);
    /* Whether the run should go on although a kernel has failed. May be NULL. */
    bool (*forgives)(void *user, const struct Node *node, Str complaint);
} Observer;

/* What a model's initialisers have left, for runs of one module that follow one another: a large
 * vocabulary takes longer to read than the rest takes to run. All zeroes is before the first. */
typedef struct Initialized {
    bool is_filled;
    Store store; /* which each run borrows, and then puts back as in the copy */
    StoreCopy copy;
    Arena arena; /* of the copy's resources */
} Initialized;

void initialized_free(Initialized *initialized);

/* The run copies the lists. */
typedef struct RunSpec {
    Op *function;
    const NodeRef *targets;
    size_t target_count;
    const Feed *feeds;
    size_t feed_count;
    uint64_t seed; /* 0 fires ops in the order in which they become ready */
    uint64_t most_firings;
    Decide *decide; /* may be NULL */
    void *user;
    const volatile sig_atomic_t *stop; /* may be NULL */
    const Observer *observer;          /* may be NULL */
    bool is_setup; /* it runs the model's initialisers, which come before any other run */
    /* A node that is no target lets go of a large output once it is sent, so that its last user
     * holds the only reference and may overwrite it; and the run keeps no history. */
    bool releases_values;
    bool takes_savepoints;
    Initialized *initialized; /* may be NULL */
} RunSpec;

/* When something happens: in which iteration of which frame or While. */
typedef struct Tag {
    const Attr *frame; /* its name; NULL outside all loops */
    uint64_t entry;    /* tells apart the times that frames were entered */
    uint64_t iteration;
    const struct Tag *outer; /* in which the frame was entered, if that is in a loop too */
} Tag;

typedef struct Firing {
    const struct Node *node;
    Tag tag;
    uint64_t moment; /* counts from 1, in each call that is stepped into */
    bool is_dead;
    /* The input that was dead; else the input that a Merge took, or the output of a Switch. */
    uint32_t way;
} Firing;

typedef Vec(Firing) FiringList;

/* What a token meets at the end of an edge. */
typedef enum Arrival { AT_ONLY_INPUT, AT_ONE_OF_SEVERAL, AT_MERGE, AT_RESULT } Arrival;

typedef struct Edge {
    struct Node *to; /* NULL for a result of the block */
    uint32_t slot, output;
    uint32_t serial; /* among the edges of its node, as they were made */
    uint8_t arrival; /* an Arrival */
    bool is_data;
    Tensor *const *token; /* the output of its node that it carries */
} Edge;

typedef struct Input {
    Value *value; /* NULL if it only keeps the order of a block */
    struct Node *from;
} Input;

/* An op of a block, or a value that the block is given. A NextIteration pair is one node. */
typedef struct Node {
    Op *op;          /* NULL for a given value */
    const Op *inner; /* what an island wraps, or else the op */
    Value *given;    /* an argument, a feed, or a value from outside the block */
    ExecutorOp which;
    const OpRow *row;
    uint32_t index;
    uint32_t data_count, input_count; /* the data come first */
    uint32_t output_count;            /* the data, and then always a control */
    /* Of an Enter: the name of its frame, how many Enters that has, and its parallel iterations. */
    const Attr *frame;
    uint32_t enter_count;
    uint64_t most_iterations;
    bool takes_ref, is_constant, is_target;
    bool (*fire)(struct Run *run, struct Task *task);
    /* Sends its token if that may belong to another iteration than the task's; else NULL. */
    void (*cross)(struct Activation *activation, struct Iteration *from, struct Node *node,
                  Tensor *token);
    const Attr *loop_name; /* of a While, once it has begun */
    OpMemo *memo;          /* once it has fired */
    bool is_generic;       /* it has attributes such as $T, which the call gives their values */
    Input *inputs;
    Edge *edges; /* in the order of the outputs, and then one of all zeroes */
    uint32_t edge_count;
    struct Task *spare_tasks;

    /* What it has done so far. */
    uint64_t live_count, dead_count;
    uint32_t ready_count;
    bool has_left; /* of an Exit: a token has left the frame by it */
    Firing last;
    uint64_t last_activation; /* the serial of the one in which it last fired */
    Tensor **outputs;         /* of its last live firing */
} Node;

/* One firing of a node in one iteration, that is waiting for inputs or is ready. */
typedef struct Task {
    Node *node;
    struct Iteration *iteration;
    struct Task *next;                    /* the node's other waiting tasks */
    struct Task *sibling, **sibling_link; /* the iteration's */
    struct Task *twin;                    /* while a savepoint is made */
    uint32_t missing;
    uint32_t dead_data; /* of a Merge */
    uint32_t way;
    bool is_dead, has_way;
    bool is_spent; /* a Merge's, once it is ready: it stays among the waiting, to absorb tokens */
    Tensor *inputs[];
} Task;

typedef enum NodeState { NOT_NEEDED, WAITING, READY, FIRED, DEAD } NodeState;

typedef struct Choice {
    uint64_t moment;
    int64_t value;
} Choice;

typedef struct Run {
    RunSpec spec;
    Vec(NodeRef) targets;
    Vec(Feed) feeds;
    Table feeds_by_value;
    Vec(Choice) picks, answers; /* what the user chose, in order */

    /* The rest starts afresh when the run goes back. */
    size_t picks_used, answers_used;
    uint64_t moment;  /* firings in the function itself */
    uint64_t firings; /* those in called functions too */
    uint64_t overlap; /* the most iterations of one frame that were under way at once */
    uint64_t random, entries, activations;
    uint64_t work, next_savepoint; /* in firings, with more for large results */
    uint64_t next_check;           /* for a reason to stop, in firings; 0 after what may give one */
    Vec(struct Savepoint *) savepoints;
    bool has_large_values, has_released;
    TensorList indices; /* the scalars from 0 up, for Merges to give */
    uint32_t depth;
    struct Activation *top;
    Vec(struct Call *) calls; /* that have been stepped into, from the outermost */
    Node **node_of_op;
    const struct Caller *caller; /* of the innermost function under way, or NULL */
    Vec(struct Plan *) plans;
    Table plans_by_block, given, arguments;
    Vec(Node *) nodes;
    FiringList history; /* at least the last FIRINGS_REMEMBERED */
    Firing starved;     /* the first that never happened, because the input `way` did not come */
    Store store;
    Tensor *dead, *control, *released;
    struct Iteration *spare_iterations;
    struct Frame *spare_frames;
    Buf error;           /* why it cannot go on */
    Complaint complaint; /* of a kernel */
    OpContext context;   /* for every kernel; it has the run's pool */
    const Op *failed;
    Arena arena;
} Run;

/* Never NULL, but it may have failed already. */
Run *run_create(const RunSpec *spec);
/* A run at its start, that will make the same choices as this one. */
Run *run_create_like(const Run *model);
void run_free(Run *run);

static inline bool run_has_failed(const Run *run) {
    return run->error.len > 0;
}

/* These three are of the innermost call that has been stepped into, if there is one. */
size_t run_ready_count(const Run *run);
const Task *run_ready_task(const Run *run, size_t index);
/* Fires the next ready op, and returns what happened; or NULL if none is ready or it failed. */
const Firing *run_fire(Run *run);
/* Makes that ready op the next, in place of whatever was chosen for this moment or a later one.
 * Not inside a call. */
void run_pick(Run *run, size_t index);
/* Goes to the state after this many firings, or as near as the run gets. */
void run_seek(Run *run, uint64_t moment);
/* Makes all the nodes' values and the history available from now on, by running again. */
void run_keep_values(Run *run);
/* Returns false if it failed. */
bool run_to_end(Run *run);

static inline bool run_is_interrupted(const Run *run) {
    return run->spec.stop && *run->spec.stop;
}

/* NULL if the run has not needed it. */
const Node *run_node(const Run *run, NodeRef node);
NodeState run_state(const Run *run, const Node *node);
/* The oldest task that still lacks inputs, or NULL. */
const Task *run_waiting_task(const Run *run, const Node *node);
/* What the node last gave when it was live; else a dead token if it was dead; else NULL. The
 * caller releases it. */
Tensor *run_value(const Run *run, NodeRef ref);
/* The op of the node that fires for this one. */
const Op *firing_op(const Op *op);
Tag task_tag(const Task *task);
/* What a function returns, as nodes of its graph if it has one. */
void function_targets(const Op *function, ValueList *values);
/* The target that stands for all of them, and for its control outputs. */
NodeRef function_end(const Op *function);

#endif
