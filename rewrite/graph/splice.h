/* Copies a function's body to where it is called. */
#ifndef REWRITE_GRAPH_SPLICE_H
#define REWRITE_GRAPH_SPLICE_H

#include "dialects/analysis/dependence.h"
#include "dialects/analysis/recursion.h"
#include "ir/clone.h"
#include "rewrite/graph/surgery.h"
#include "rewrite/graph/value_names.h"

/* What the copies of one pass share. */
typedef struct Splicer {
    Recursion recursion;
    Table ends_in_branch; /* functions of which something that must run is in a branch or a loop */
    ValueNames *names;    /* for copies to keep the names of their values; or NULL */
    Masks needs;
    Masks
        unconfined; /* lazy calls that are in no branch or frame but that of their control inputs */
    enum { ROOM_UNKNOWN, ROOM_ENOUGH, ROOM_LACKING } room; /* for a copy at every call */
} Splicer;

/* Copies of functions may grow a module of so many ops this far. */
static inline uint64_t most_ops_with_copies(uint64_t ops) {
    enum { MOST_GROWTH = 20, SPARE_OPS = 4000000 };
    return ops * MOST_GROWTH + SPARE_OPS;
}

void splicer_start(Splicer *splicer, Module *module);
void splicer_free(Splicer *splicer);
/* Whether a function's body takes and gives as many values as the call has for it. */
bool callee_fits_call(const Block *body, const Op *call, uint32_t callee);
/* NULL if a copy can stand for one of the call's functions; else why not, as in "is recursive". */
const char *splice_obstacle(Splicer *splicer, const Op *call, uint32_t callee);

/* Appends the controls that the copies must wait for to start when the call would have. */
void list_start_controls(const Splicer *splicer, Op *node, ValueList *controls);

typedef struct Splice {
    Splicer *splicer;
    Op *before;
    const Op *call;
    uint32_t callee;
    /* A control that nodes without inputs wait for, to stay in their frame and branch; or NULL. */
    Value *gate;
    Str prefix;                  /* for the names of nodes and frames */
    ValueList results, controls; /* filled in: what the function returns, and what else must run */
    /* Scratch. */
    uint32_t serial; /* tells the frames of one copy from those of another */
    const Attr *bindings;
    ValueMap map;
} Splice;

/* The copies are nodes if `before` is one, and else plain ops. */
void splice_function(Splice *splice, Value *const *arguments);
void splice_free(Splice *splice);

#endif
