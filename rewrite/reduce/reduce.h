/* Shrinks a module for as long as a judge finds that it still fails in the same way. The search
 * depends only on the module and the judge's answers, so the same answers repeat it. */
#ifndef REWRITE_REDUCE_REDUCE_H
#define REWRITE_REDUCE_REDUCE_H

#include "ir/module.h"

typedef enum Judgement {
    JUDGED_SAME,  /* it fails as the original does */
    JUDGED_OTHER, /* it works, fails in another way, or cannot be saved */
    JUDGED_STOP,  /* the search is to end with the best that it has */
} Judgement;

typedef struct Reduction Reduction;

struct Reduction {
    /* The caller sets these. */
    Module *module;
    /* Judges the module as it is at that moment. It never sees one with a new error. */
    Judgement (*judge)(Reduction *reduction);
    /* Turns the variables into constants, or returns false; NULL for a module that has none. */
    bool (*freeze)(Reduction *reduction);
    void *context;
    OpList suspects; /* are tried first; with JUDGED_SAME, the judge may name others */

    /* Whether the module is now a graph that the model around it no longer fits. */
    bool is_bare;
    size_t best_size; /* of the smallest that has failed, in nodes */
    bool was_stopped;
};

/* The module must fail to begin with. The changes are left uncommitted in its journal. */
void reduce_module(Reduction *reduction);
/* The nodes of all functions, and the inputs of the main one. */
size_t reduction_size(const Module *module);

/* Takes out the names, strings and weights that a GraphDef made afresh from the module would have.
 * If it fails, the caller rolls its changes back. */
bool blank_module(Module *module, Buf *error);

#endif
