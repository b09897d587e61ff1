/* The graph that a program becomes, as it is built. A value reaches a branch or a loop when it is
 * first used there, through a Switch or an Enter. */
#ifndef DIALECTS_FORMATS_PROGRAM_GRAPH_H
#define DIALECTS_FORMATS_PROGRAM_GRAPH_H

#include "dialects/formats/program/syntax.h"

typedef struct Context Context;
typedef struct Part Part;

typedef enum PartKind {
    PART_OP,
    PART_INPUT,
    PART_SWITCH,
    PART_MERGE,
    PART_ENTER,
    PART_INVARIANT,
    PART_SOURCE,
    PART_SINK,
    PART_LOOP_COND,
    PART_EXIT,
} PartKind;

/* One output of a part, and where it is live. */
typedef struct Wire {
    Part *part;
    uint32_t index;
    Context *context;
} Wire;

typedef Vec(Wire *) WireList;

/* A node of the graph. */
struct Part {
    PartKind kind;
    const char *op; /* of a PART_OP, without "tf." */
    Scalar type;    /* none if it has no result */
    Wire **inputs;
    size_t input_count;
    Str attrs; /* as text; of an Enter, its frame */
    Str scope, name;
    Str full_name; /* unique; given last, unless it is an input or an output */
    uint32_t line;
    Part *pivot, *awaited; /* control inputs, or NULL */
    const Syntax *literal; /* of a constant */
    bool is_named;         /* after a variable */
    bool is_kept;
    Wire outputs[2];
};

/* What the two branches of a cond share. */
typedef struct Fork {
    Wire *test;
    Table switches;
    Context *branches[2]; /* for false and for true */
} Fork;

/* The whole graph, a branch or a loop. */
struct Context {
    Context *parent;
    Fork *fork;  /* of a branch */
    Str scope;   /* ends in a slash */
    Str frame;   /* of a loop */
    Part *pivot; /* fires once each time that the context runs; made when a branch needs it */
    Table invariants;
    uint32_t line;
};

typedef struct ProgramGraph {
    Program *program;
    Vec(Part *) parts; /* each after its inputs */
    Vec(Table *) tables;
    Table names, scopes;
    WireList inputs, outputs;
    Part *end; /* a control output, or NULL */

    /* Where the next part goes. */
    Context *context;
    Str scope;
    uint32_t line;
} ProgramGraph;

/* Adds a part as it is described. */
Wire *part_add(ProgramGraph *g, Part model, Wire *const *inputs, size_t count);
/* The same for inputs from any context around this one, and with a pivot if it needs one. */
Wire *part_add_inside(ProgramGraph *g, Part model, Wire *const *inputs, size_t count);
Wire *part_op(ProgramGraph *g, const char *op, Scalar type, Wire *a, Wire *b);
Wire *part_constant(ProgramGraph *g, Syntax literal);
/* The value as the context sees it. A part without a result crosses as a constant that waits. */
Wire *wire_into(ProgramGraph *g, Wire *wire, Context *context);
Wire *wire_as_data(ProgramGraph *g, Wire *wire);
/* Names a part after a variable: "n_merge". */
Str part_role(ProgramGraph *g, Str variable, const char *role);

/* A new scope inside the current one. */
Str scope_open(ProgramGraph *g, Str name);
Fork *fork_open(ProgramGraph *g, Wire *test, const char *name);
Wire *fork_merge(ProgramGraph *g, const Fork *fork, Wire *const values[2], Str name);
Context *loop_open(ProgramGraph *g, const char *name);
void context_enter(ProgramGraph *g, Context *context);
/* Gives a part the first free name that is like this one. */
void part_claim_name(ProgramGraph *g, Part *part, Str name);

void program_graph_write(ProgramGraph *g, const char *file, Buf *out);
void program_graph_free(ProgramGraph *g);

static inline Scalar wire_type(const Wire *wire) {
    return wire->part->type;
}

#endif
