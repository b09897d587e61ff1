/* Between the files that put the nodes of a function into layers. */
#ifndef TUI_TREE_LAYER_BODY_H
#define TUI_TREE_LAYER_BODY_H

#include "tui/tree/layers.h"
#include "tui/tree/scopes.h"

enum { DEEPEST_CALL = 48 };

typedef struct Builder {
    Tree *tree;
    bool *is_seen; /* by op */
    Scopes scopes; /* of rows */
    UseList uses;
    int depth; /* of calls */
} Builder;

/* The nodes of one function, on their way into rows. */
typedef struct Body {
    Builder *builder;
    const Block *block;
    GraphRows rows;
    Row *plumbing;     /* holds what only passes values in and out, or is unused */
    Row *aside;        /* holds the rows of functions themselves */
    Str caller;        /* the name of the call, which the names here often repeat */
    OpList order;      /* each node after those that it reads */
    size_t data_count; /* the first so many are those whose values reach an output */
    bool leads_out;    /* the node being placed is one of those */
    uint32_t output;   /* how many of the model's outputs have been passed */
    Table ends;        /* their nodes */
} Body;

Row *layer_create(Tree *tree, Op *op, ModelLayer layer);
/* Puts the row of a node, a loop or a cond into the scopes of its name. `user` is the body. */
void body_nest(void *user, Row *holder, Row *row, Op *node);

/* Also makes the rows of the function's arguments, its graph and what ends them. */
Body body_begin(Builder *b, Op *function, Row *holder, Row *aside, const Op *call);
/* Adds a node to the order, after those that it reads. */
void body_order_from(Body *body, Op *start, bool follows_control);
/* Goes on from the nodes so far to those that they only wait for. */
void body_order_waited_for(Body *body);
/* Makes the rows of the nodes in the order, and frees that. */
void body_place_nodes(Body *body);
/* Makes a node's row without regard to loops and conds. */
void body_place_by_name(Body *body, Op *node);
/* Makes the rows of the functions that a row's op calls, below it. */
void builder_place_callees(Builder *b, Row *row, bool passes_weights);

#endif
