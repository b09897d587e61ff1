/* What the files that make and keep the tree share. */
#ifndef TUI_TREE_BUILD_H
#define TUI_TREE_BUILD_H

#include "tui/tree/tree.h"

/* The rows that stand for one context. */
typedef struct ContextRows {
    Row *own, *invariants, *condition;
} ContextRows;

Row *row_create(Tree *tree, RowKind kind, Op *op);
/* Puts a row before `before`, or at the end. */
void row_insert(Row *parent, Row *row, Row *before);
void row_unlink(Row *row);
/* From wherever it is, or from nowhere. */
void row_move_to_end(Row *parent, Row *row);
/* Makes the rows below one, unless they are there. */
Row *tree_first_child(Tree *tree, Row *row);
bool tree_hides(const Tree *tree, NodeRef node);

/* Appends the row that tree_find gives for the op. */
Row *row_add_op(Tree *tree, Row *parent, Op *op);
void row_add_arguments(Tree *tree, Row *row, const Block *block);

/* Puts the nodes of a graph into its loops and conds. */
typedef struct GraphRows {
    Tree *tree;
    Row *graph;
    Vec(const Context *) constructs;
    /* If not NULL, it places a node's row, or that of a loop or cond of which `node` is a result,
     * somewhere below `holder`. */
    void (*nest)(void *user, Row *holder, Row *row, Op *node);
    void *user;
} GraphRows;

void graph_rows_add(GraphRows *g, Op *node);
void graph_rows_finish(GraphRows *g);

/* The op that the root stands for. */
Op *tree_top_op(const Module *module);

#endif
