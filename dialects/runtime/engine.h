/* Between the files of this folder. */
#ifndef DIALECTS_RUNTIME_ENGINE_H
#define DIALECTS_RUNTIME_ENGINE_H

#include "dialects/runtime/run.h"

/* The needed nodes of a block. In a block that is not a graph, each op waits for the one before. */
typedef struct Plan {
    const Block *block;
    uint32_t hash; /* of the block, and of the way in which it is run */
    Vec(Node *) nodes;
    uint32_t result_count;
    Vec(struct Activation *) spare_activations;
} Plan;

/* Tokens that a node has sent and that must be sent again, or later. */
typedef struct Held {
    Node *node;
    Tensor *token;
} Held;

typedef Vec(Held) HeldList;

typedef struct Iteration {
    struct Frame *frame;
    struct Iteration *next;
    struct Iteration *twin; /* while a savepoint is made */
    Tag tag;
    size_t ready_count;
    Task *waiting;
    Vec(struct Frame *) children;
} Iteration;

typedef struct Frame {
    Tag tag; /* of its first iteration */
    Iteration *parent;
    Iteration *oldest, *newest;
    uint64_t most_iterations; /* at once */
    uint32_t missing_enters;
    HeldList invariants, postponed, dead_exits;
    struct Frame *next_spare;
} Frame;

/* One execution of a plan. */
typedef struct Activation {
    Run *run;
    Plan *plan;
    Frame *root;
    Vec(Task *) ready; /* from `next_ready` on */
    size_t next_ready;
    Task **waiting;  /* by node */
    uint64_t serial; /* later ones have higher ones */
    TensorList results;
} Activation;

/* Where a block's given values come from. */
typedef struct Scope {
    const Block *entry; /* whose arguments these are; or NULL */
    Tensor *const *arguments;
    size_t argument_count;
    const Task *task; /* whose op holds the block; or NULL */
    Tag tag;          /* of what fires in the block, outside its own frames */
} Scope;

/* A call that is under way. */
typedef struct Caller {
    const Op *op;
    uint32_t which;  /* of its functions */
    bool runs_whole; /* the function's stateful nodes run even if nothing needs them */
    const struct Caller *outer;
} Caller;

/* The firing of a node that runs other blocks, one after the other. */
typedef struct Call {
    Task *task;
    Caller caller;          /* with no op for an island or a graph */
    Activation *activation; /* of the block under way; NULL after the last */
    TensorList values;      /* the arguments, and in the end the results */
    TensorList test;        /* the results of a While's condition */
    Tag tag;

    /* Of one that has been stepped into. */
    bool is_hidden; /* a function's graph, whose firings count as those of the call */
    uint64_t moment;
    FiringList history;
} Call;

/* plan.c. With no roots, the plan is for what the block's terminator takes, and is kept. */
Plan *plan_block(Run *run, const Block *block, const NodeRef *roots, size_t root_count);
/* Keeps only the first so many plans, and their nodes. */
void plans_truncate(Run *run, size_t count);
void plans_free(Run *run);
void index_feeds(Run *run);
/* Borrowed; NULL if the value is not fed. */
Tensor *fed_tensor(const Run *run, const Value *value);
/* The node that stands for an argument, of any function, or a feed; or NULL. */
Node *given_node(const Run *run, const Value *value);
uint32_t output_index(const Node *node, const Value *value);

/* Whether a value is worth releasing after its last use. */
static inline bool is_large(const Tensor *token) {
    enum { SMALL = 256 };
    return (token->base ? token->base : token)->count > SMALL || token->kind == TENSOR_LIST;
}

/* activations.c */
Activation *activation_create(Run *run, Plan *plan, const Scope *scope);
/* One with no frame and no tokens. */
Activation *activation_blank(Run *run, Plan *plan);
/* Its memory stays with the plan, for the next one. */
void activation_free(Activation *activation);
void spare_activations_free(Plan *plan);

/* frames.c */
/* It has no iteration yet. */
Frame *frame_create(Run *run, Tag tag, Iteration *parent);
void frame_free(Activation *activation, Frame *frame);
/* Adds an empty one after the frame's newest. */
Iteration *iteration_create(Run *run, Frame *frame);
/* Ends the iterations, oldest first, in which nothing more can happen; and frames with them. */
void retire_iterations(Activation *activation, Frame *frame);
/* The `outer` of a frame that is entered under this tag. */
const Tag *keep_outer_tag(Run *run, Tag tag);
/* Sets the node's `cross`, once it has its inputs. */
void choose_crossing(Node *node);

/* savepoints.c. They are taken between the firings of the run's own block. */
enum { LEAST_SAVEPOINT_GAP = 1 << 15 };
void savepoint_take(Run *run);
/* Goes to the last one that is not after the moment, and drops the later ones. False if none is. */
bool savepoint_restore(Run *run, uint64_t moment);
void savepoints_free(Run *run);

/* turns.c. Fires the ready tasks of the run's own block in order, and returns false if one fails.
 * It pauses, after at least one, at that moment, when a savepoint is due, or when asked to stop. */
bool fire_until(Activation *activation, uint64_t moment);
/* The same for a block inside a call, which cannot pause. */
void fire_to_end(Activation *activation);
/* The two halves of a firing, between which its call is stepped through. */
bool begin_firing(Run *run, Task *task);
void end_firing(Run *run, Activation *activation);
/* Room for one more, for which the oldest may go. */
Firing *next_in_history(FiringList *history);

/* fire.c. Sets how the node fires, once it has its inputs. */
void choose_firing(Run *run, Node *node);
/* Reads the variables behind the task's inputs. Fails the run if an input is missing. */
bool settle_inputs(Run *run, Task *task);
/* Fails the run with a sentence whose subject is the op, unless it has failed already. */
bool run_fail(Run *run, const Op *op, const char *format, ...) PRINTF_LIKE(3);
/* Reads a predicate or an index below `ways`, asking if it is unknown. */
bool choose_way(Run *run, const Op *op, const Tensor *selector, uint32_t ways, bool is_index,
                uint32_t *way);

/* setup.c */
void run_set_up(Run *run);
/* Frees the run's store, or gives it back if it is borrowed. */
void run_leave_store(Run *run);

/* run.c. Makes the op whose turn it is the first of the ready ones. False if none can fire. */
bool run_schedule(Run *run);
/* Fires that op. */
const Firing *run_fire_scheduled(Run *run);

/* stepping.c */
/* The innermost that has been stepped into and is under way, or else the run's own. */
Activation *current_activation(const Run *run);
const Firing *fire_inside(Run *run);
void drop_calls(Run *run);

/* calls.c. Begins the first block of a call that has only its task. */
void call_begin(Run *run, Call *call);
/* Ends the block under way, and begins the next if there is one. */
void call_go_on(Run *run, Call *call);
/* Also gives up a block that is under way. */
void call_free(Run *run, Call *call);
/* Computes a node that runs other blocks. */
bool compute_nested(Run *run, Task *task, Tensor **outputs);
/* The op's attributes, with the values that the calls under way give to placeholders like $T. */
const Attr *bound_attrs(const Run *run, const Op *op);

#endif
