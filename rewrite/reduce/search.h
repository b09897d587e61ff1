/* Between the files of this folder. */
#ifndef REWRITE_REDUCE_SEARCH_H
#define REWRITE_REDUCE_SEARCH_H

#include "dialects/analysis/query.h"
#include "dialects/analysis/shapes/inference.h"
#include "dialects/tf/ops/row.h"
#include "ir/tryout.h"
#include "rewrite/graph/surgery.h"
#include "rewrite/reduce/reduce.h"

typedef struct Search {
    Reduction *reduction;
    Module *module;
    Vec(bool) had_error;  /* by ancestor */
    size_t invalid_count; /* of candidates */
} Search;

/* Nodes or functions that stay or go together. */
typedef Vec(OpList) Parts;

/* One way to shrink the module: a choice among parts. */
typedef struct Choice Choice;

struct Choice {
    Parts parts; /* in the order of the dataflow */
    /* Edits the module so that of the parts only the ops in the set are left. It may add to it. */
    bool (*apply)(Choice *choice, Table *kept);
    bool makes_bare;
    Module *module;
    Inference inference; /* these two are of the module before `apply` */
    Flow flow;

    /* Of a cut. */
    Op *graph;
    bool keeps_flow;    /* its loops and conds stay whole; else their nodes come out of them */
    bool shares_inputs; /* one input serves for all of a type */
};

static inline bool set_has(Table *set, const void *item) {
    return set_slot(set, item)->item != NULL;
}

static inline bool is_constant_node(const Op *node) {
    return is_node(node) && op_has(op_inner(node), TRAIT_CONSTANT);
}

static inline bool is_placeholder_node(const Op *node) {
    return row_has(op_row(op_inner(node)), TFOP_INPUT) && !op_inner(node)->operand_count;
}

/* search.c */

void search_start(Search *search, Reduction *reduction);
/* Whether the module with the changes since the tryout began is valid and still fails. */
bool search_still_fails(Search *search, Tryout tryout, bool makes_bare);
/* Keeps those changes if so, and else takes them back. */
bool search_settle(Search *search, Tryout tryout, bool makes_bare);
/* Keeps only these ops, or with NULL all the parts, if that still fails. */
bool search_try(Search *search, Choice *choice, const OpList *ops);
/* Keeps as few parts as still fail, given that all of them do. */
void search_minimize(Search *search, Choice *choice);

Choice choice_create(Module *module, bool (*apply)(Choice *, Table *));
void choice_add_part(Choice *choice, Op *op);
void choice_free(Choice *choice);

/* cut.c: some nodes of a function become the whole of the main one. */
Choice choice_of_cut(Op *function, bool keeps_flow);

/* hollow.c: nodes go from where they are, and every function keeps what it takes and gives. */
Choice choice_of_bypasses(Module *module);
Choice choice_of_functions(Module *module);

#endif
