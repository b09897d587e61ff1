/* A model as nested parts. parts.c follows it back from its outputs, through every call, and
 * nesting.c sorts the nodes that it finds into scopes. */
#ifndef TUI_DRAWING_PARTS_H
#define TUI_DRAWING_PARTS_H

#include "tui/session/session.h"

typedef enum PartKind {
    PART_INPUT,
    PART_OUTPUT,
    PART_NODE,
    PART_VARIABLE, /* of a While */
    /* The rest are groups. */
    PART_SCOPE,
    PART_CALL,
    PART_BRANCH, /* a function of a While, If or Case */
    PART_LOOP,
    PART_COND,
} PartKind;

typedef Vec(struct Part *) PartList;

/* A node of a function is one part for each call of that. */
typedef struct Part {
    PartKind kind;
    NodeRef node; /* a scope has none */
    Str name;     /* relative to its parent */
    struct Part *parent;
    PartList children;        /* those that are shown, in the order of the text */
    struct Part *reader;      /* stands for it, if it is not shown */
    const struct Wire *wires; /* the first that leaves it */
    uint32_t position;        /* the id of its last op */
    uint32_t size;            /* the nodes that are shown in it */
    bool is_shown, is_open;
    bool is_run;        /* a scope that only shortens a long list of parts */
    struct Figure *box; /* in the latest diagram; NULL if it is open */
} Part;

typedef struct Wire {
    Part *from, *to;
    Value *value;
    bool leads_back;
    const struct Wire *next; /* from the same part */
} Wire;

/* All zeroes is no model. */
typedef struct Parts {
    Op *function;
    Part *root;
    PartList all; /* each after its reader */
    Vec(Wire) wires;
    Arena arena;
} Parts;

/* Returns false, and leaves no model, if the function has no outputs or is too large. */
bool parts_find(Parts *parts, Session *session, Op *function);
void parts_free(Parts *parts);
/* The first part for a node, or NULL. */
Part *parts_lookup(const Parts *parts, NodeRef node);
Part *part_create(Parts *parts, PartKind kind, NodeRef node, Str name, Part *parent);

/* Gives the groups their children, and opens those that hold nearly all of the model. */
void parts_nest(Parts *parts);
/* The part itself, or else the nearest of its readers that is shown. */
Part *part_shown_for(Part *part);

static inline bool part_is_group(const Part *part) {
    return part->kind >= PART_SCOPE;
}

#endif
