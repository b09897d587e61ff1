/* Between the parts of `adapt`. */
#ifndef REWRITE_PASSES_ADAPT_ADAPT_H
#define REWRITE_PASSES_ADAPT_ADAPT_H

#include "dialects/checks/targets/target.h"
#include "rewrite/graph/emit.h"
#include "rewrite/passes/passes.h"

/* What the parts keep in `state`, unless they need more. */
typedef struct Adapting {
    Flow flow;
    Inference inference;
    Judge judge;
    struct RecipeBook *recipes; /* or NULL */
    PatternList used;           /* by the last replacement, and those within it */
    size_t last_op;             /* the id at which those within it are given up */
} Adapting;

void adapting_start(Adapting *adapting, const Rewriter *rewriter);
void adapting_free(Adapting *adapting);
/* The same, for a part whose `state` is no more than that. */
void adapting_begin(Rewriter *rewriter);
void adapting_end(Rewriter *rewriter);
/* Of a node or a plain op. It goes on answering after changes that keep each value's meaning. */
Refusal adapting_refusal(Adapting *adapting, const Op *node);

#define ANY_KIND "*"

/* Another way to compute one kind of op. */
typedef struct Replacement {
    const char *kind;
    Pattern pattern; /* without its functions */
    /* Emits the subgraph, or returns false. It need not ask what the target takes. */
    bool (*build)(Emitter *e, const struct Replacement *self);
    const void *variant; /* tells apart those that share a function */
} Replacement;

typedef Vec(const Replacement *) ReplacementList;

/* All that are written in C. Ends with NULL. */
extern const Replacement *const replacement_families[];
/* Whether it is a node or a plain op that an emitter can replace. */
bool is_replaceable(const Op *node);

/* Each ends with one that has no kind. Of those for one kind, the first that helps is taken. */
extern const Replacement item_replacements[];
extern const Replacement identity_replacements[];
extern const Replacement rank_replacements[];
extern const Replacement resize_replacements[];
extern const Replacement color_replacements[];
extern const Replacement count_replacements[];
extern const Replacement spectrum_replacements[];
extern const Replacement einsum_replacements[];
extern const Replacement cell_replacements[];
extern const Replacement window_replacements[];
extern const Replacement suppression_replacements[];
extern const Replacement move_replacements[];
extern const Replacement scan_replacements[];
extern const Replacement channel_replacements[];
extern const Replacement version_replacements[];
extern const Replacement indexing_replacements[];
extern const Replacement scaffolding_replacements[];
extern const Replacement widening_replacements[];

/* Fills in the sizes that stated shapes leave open, as after an input has been pinned. A converter
 * takes those of a function as they stand. */
extern const Pass sharpen_part;
/* Turns TensorArrays and TensorLists into tensors. */
extern const Pass lists_part;
/* Functionalizes where the target needs it. */
extern const Pass control_part;
/* Gives a While functions, and its variables tensors, that they do not share. */
extern const Pass loops_part;
/* Turns a refused Case into conds. */
extern const Pass cases_part;
/* Put the channels last in a whole network, and move the transposes that this leaves. */
extern const Pass channels_part, reorder_part;
/* Drops attributes that an OpList lacks. */
extern const Pass spare_attrs_part;
/* Replaces refused ops one for one. */
extern const Pass replace_part;

/* Those attributes of the op that another kind has too, less what its operands will imply. */
const Attr *carried_attrs(Emitter *e, const char *kind);

#endif
