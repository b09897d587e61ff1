/* Passes doubts about types on, from what an edit has changed to all that may depend on it. Element
 * types are revised on the way, by the ops' signatures. */
#ifndef REWRITE_EDITS_DOUBTS_H
#define REWRITE_EDITS_DOUBTS_H

#include "dialects/analysis/call_index.h"
#include "rewrite/edits/batch.h"

/* What may have changed about a value. Its contents matter where they are another's shape. Where it
 * is only NARROWER, the shapes that are stated after it hold unless inference contradicts them. */
enum Doubt { SHAPE = 1 << 0, CONTENTS = 1 << 1, ELEMENT = 1 << 2, NARROWER = 1 << 3 };

typedef struct OpState {
    uint8_t doubts, told; /* about its results; and those of them that their users know of */
    uint8_t visits;
    bool is_queued;
} OpState;

/* A result whose type must be that of a terminator's operand. */
typedef struct Copy {
    Value *result;
    const Use *original;
} Copy;

typedef struct Doubted {
    Value *value;
    unsigned doubts;
} Doubted;

typedef struct Reviser {
    Module *module;
    Batch *batch;
    OpState *states;     /* by op */
    Vec(Doubted) values; /* whose users have yet to be told */
    OpList queue;
    OpList functions;  /* whose type is to be written anew */
    Table doubted;     /* values, with their doubts in the tag */
    ValueList reached; /* that have some doubt, and a type of their own */
    Table distrusted;  /* values that may have another shape now */
    Vec(Copy) copies;
    unsigned followed; /* the doubts that can matter in this module */
    bool may_reshape;  /* some value that was reached may have another shape than it states */
    CallIndex calls;
    bool knows_calls;
} Reviser;

void reviser_start(Reviser *r, Module *module, Batch *batch);
void reviser_free(Reviser *r);

/* Whether the type says nothing on which to judge a change. A handle's is what it holds. */
bool type_is_vague(const Type *type);
unsigned doubts_between(const Type *old, const Type *new);

/* These raise doubts, and spread_doubts follows them all to their ends. */
void doubt_use(Reviser *r, const Use *use, unsigned doubts);
void doubt_op(Reviser *r, Op *op, unsigned doubts);
void doubt_region_arguments(Reviser *r, const Op *op, unsigned doubts);
void spread_doubts(Reviser *r);

#endif
