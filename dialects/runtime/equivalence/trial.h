/* One run of one side, on the inputs that both sides get. */
#ifndef DIALECTS_RUNTIME_EQUIVALENCE_TRIAL_H
#define DIALECTS_RUNTIME_EQUIVALENCE_TRIAL_H

#include "dialects/runtime/equivalence/activity.h"
#include "dialects/runtime/equivalence/forcing.h"
#include "dialects/runtime/equivalence/parting.h"
#include "dialects/runtime/equivalence/ports.h"
#include "dialects/runtime/equivalence/samples.h"

/* A variable of either side. Both find the same value in it. */
typedef struct Variable {
    Str name;
    Tensor *bound; /* borrowed, or NULL */
    Value *next;   /* the output that now gives its last value, or NULL */
    bool is_saved; /* the model gives it its first value */
    Tensor *start; /* in this trial; NULL until a run needs it */
    bool is_read[SIDES];
    Resource *in_run;
    Resource own; /* for one that is passed in as a handle */
} Variable;

/* What the runs of a trial have in common. */
typedef struct Trial {
    Ports *ports;
    const RunSpec *spec;
    Sampler sampler;
    TensorList inputs; /* for each port; NULL where its default stands, or it is a handle */
    Forcing forcing;
    Noise noise;
    Parting draws;                  /* of the random ops of the old graph */
    Parting *parting;               /* may be NULL */
    const Levels *constants[SIDES]; /* the values that are never forced */
    Initialized initialized[SIDES];
    Vec(Variable *) variables;
    Table variables_by_key;
    size_t work;    /* in all trials so far, roughly in elements computed */
    uint64_t *runs; /* counts them */
    Arena arena;
} Trial;

typedef enum Ending {
    FINISHED,
    REJECTED,  /* by a kernel, as TensorFlow's would */
    BROKEN,    /* the graph is malformed, or stuck */
    UNDECIDED, /* a predicate is unknown */
    ENDLESS,
} Ending;

typedef struct Outcome {
    Ending ending;
    Buf failure;         /* why it did not finish, or else the first assertion that failed */
    uint64_t assertions; /* a hash of all those that failed, after which the run goes on */
    TensorList values;   /* the outputs, and then the variables; NULL for one that was left alone */
    Activity activity;
    uint64_t firings;
    const Op *failed; /* or NULL */
} Outcome;

static inline bool outcome_fails(const Outcome *outcome) {
    return outcome->ending != FINISHED || outcome->assertions;
}

/* Draws the inputs of the next trial. */
void trial_begin(Trial *trial, size_t number);
/* The same, but the variables start as they did. */
void trial_draw_inputs(Trial *trial, size_t number);
/* Leaves the module in that side's state. */
Outcome trial_run(Trial *trial, Side side, uint64_t most_firings, uint64_t schedule);
/* An output or a variable, counted as in `values`. */
const Tensor *outcome_value(const Trial *trial, const Outcome *outcome, size_t index);
/* Says why a value is unknown, and what to do. */
void describe_unknown(Buf *out, Value *cause);
void outcome_free(Outcome *outcome);
void trial_free(Trial *trial);

#endif
