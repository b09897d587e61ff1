/* What a function costs: its parameters, their bytes and its multiply-adds, in all and for each
 * name scope. Each call counts with its own shapes. A loop's body counts once, and so does each
 * branch that can be taken. */
#ifndef DIALECTS_ANALYSIS_SHAPES_COSTS_H
#define DIALECTS_ANALYSIS_SHAPES_COSTS_H

#include "dialects/analysis/shapes/inference.h"

/* Each stops growing at INT64_MAX. */
typedef struct Cost {
    int64_t parameters, bytes, multiply_adds;
    int64_t unsized_parameters, unsized_products; /* tensors and ops that are left out of those */
} Cost;

/* A call's scope goes before the scopes of its function. A parameter belongs to the scope of the
 * first op that reads it, since its own name is often of another family or says nothing. */
typedef struct Scope {
    Str name;  /* its last part */
    Cost cost; /* with the scopes inside it */
    Op *op;    /* the first that adds to it */
    struct Scope *first, *last, *next;
} Scope;

typedef struct Costs {
    Scope all;
    int64_t in_variables; /* of the parameters */
    bool assumes_batch;   /* the first size of some input is unknown, and was taken as 1 */
    bool has_control_flow;
    bool is_partial; /* some calls could not be followed */
    Arena arena;
} Costs;

/* Counts what some nodes of the function's graph need; or if there are none, all of it. The
 * inference must be current, and the function one that is run from outside. */
void costs_count(Costs *costs, const Inference *inference, const Op *function, const OpList *roots,
                 Pace *pace);
void costs_free(Costs *costs);
/* How many parameters a constant or a variable says that it holds; 0 for any other node. */
uint64_t stated_parameters(const Op *node);

#endif
