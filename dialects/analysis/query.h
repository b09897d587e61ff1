/* Picks nodes by name, kind, inferred type, attributes and place. A query is terms that must all
 * hold. */
#ifndef DIALECTS_ANALYSIS_QUERY_H
#define DIALECTS_ANALYSIS_QUERY_H

#include "dialects/analysis/flow.h"
#include "dialects/analysis/lookup.h"
#include "dialects/analysis/shapes/inference.h"

typedef Vec(NodeRef) NodeRefs;

/* All zeroes is a query that every node matches. It belongs to no module. */
typedef struct Query {
    Vec(struct Term *) terms;
    bool needs_flow, needs_shapes, needs_problems;
    Pace *pace; /* or NULL; if it stops a run, matches are missing */
    Arena arena;
} Query;

/* Adds a term: TEXT, KEY=PATTERN or KEY=/REGEX/, with a leading ! for the opposite. */
bool query_add(Query *query, Str word, Buf *error);
/* Appends the matches in the order of the text. Each analysis may be NULL unless the query needs
 * it. */
void query_run(const Query *query, Module *module, const Flow *flow, const Inference *inference,
               const Diagnostics *problems, NodeRefs *matches);
void query_free(Query *query);

/* The device that an op is assigned to, or empty. */
Str op_device(const Op *op);
/* Whether it is a tensor whose rank, or one of whose sizes, is not known. */
bool type_is_dynamic(const Type *type);

#endif
