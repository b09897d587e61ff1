/* Where to cut a model so that the ops that a target refuses fall outside it. */
#ifndef REWRITE_PASSES_ADAPT_CUTS_H
#define REWRITE_PASSES_ADAPT_CUTS_H

#include "dialects/analysis/flow.h"
#include "dialects/analysis/shapes/inference.h"

/* The layers are the nodes that are built on matrix products. */
typedef struct Cuts {
    ValueList inputs;     /* that leave out what is refused before the first layers; or none */
    ValueList outputs;    /* likewise after the last */
    size_t before, after; /* how many of the refused ops lie there */
} Cuts;

/* The analyses must be current. An op in a function counts where the main graph calls that. */
Cuts cuts_around(const OpList *refused, Module *module, const Flow *flow,
                 const Inference *inference);
void cuts_free(Cuts *cuts);

#endif
