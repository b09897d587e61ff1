/* Sorts the nodes of a large loop or cond into groups, each of which is drawn as one box. */
#ifndef TUI_DRAWING_FOLDS_H
#define TUI_DRAWING_FOLDS_H

#include "tui/drawing/constructs.h"

/* One node stands for itself, and has neither a name nor a context. */
typedef struct Fold {
    Str name;               /* of a name scope, or of a part of a loop */
    const Context *context; /* a nested loop or cond, or a branch; or NULL */
    NodeRef *nodes;         /* by the id of their ops */
    size_t count;
} Fold;

typedef Vec(Fold) FoldList;

typedef enum Division {
    DIVIDE_NONE,
    DIVIDE_BY_ROLE,  /* a loop's variables, or a cond's Switches and Merges, stay as they are */
    DIVIDE_BY_SCOPE, /* nested loops and conds, and else the next name scope */
} Division;

/* Replaces `folds` with the groups that these nodes of a construct fall into. */
void fold_nodes(FoldList *folds, Arena *arena, const Flow *flow, const Fold *all,
                const Context *construct, Division division);
/* Puts its nodes in the order that fold_has needs. */
void fold_sort(Fold *fold);
bool fold_has(const Fold *fold, const Op *op);
/* Whether it is an Enter that no loop variable begins with. */
bool enter_is_invariant(const Op *op);

#endif
