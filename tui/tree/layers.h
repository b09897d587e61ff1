/* Between the files that arrange a model by layers. The rows of what the outputs need are made at
 * once, since a folded layer tells its size. A function's home is under the first call of it on
 * that path; under any other call its rows are repeats, which are made when they are opened. */
#ifndef TUI_TREE_LAYERS_H
#define TUI_TREE_LAYERS_H

#include "tui/tree/build.h"

typedef Vec(Port) Ports;

/* Makes the rows below the root, or returns false if the module has no outputs to start from. */
bool layers_build(Tree *tree);
/* Makes the rows below a call that is not the home of its functions. */
void layers_build_repeat(Tree *tree, Row *call);

/* The block that holds a function's nodes; NULL if it has no single one. */
Block *layers_node_block(const Op *function);
/* The declared outputs, else those of the usual signature with its inputs, else the likely ones. */
void layers_find_ports(const Tree *tree, Ports *inputs, Ports *outputs);
/* What the row of all that the outputs do not need is called. */
Str layers_name_rest(Tree *tree, bool has_training);

/* A supply is a constant or a variable, or a node that only fetches one for another. */
bool node_is_supply(const Tree *tree, const Op *node);
/* Whether it is an Enter or a Switch, which takes a value to the node that wants it. */
bool node_only_routes(const Op *node);
/* Puts the supplies that a row's op reads below it, unless they have a row. */
void row_claim_supplies(Tree *tree, Row *row);

/* Counts what the rows below `top` hold, and joins or opens lone chains of them. */
void layers_sum_up(Tree *tree, Row *top);
/* Opens the largest layers while the first screen has room. Returns whether all fits on it. */
bool layers_open_first_screen(Tree *tree, size_t output_count);

/* The text of the rows that only this arrangement has, and what it adds to that of others. */
void describe_layer_row(Tree *tree, const Row *row, RowText *text);
void describe_port_row(Tree *tree, const Row *row, RowText *text);
void amend_layered_row(Tree *tree, const Row *row, RowText *text);
/* `12 nodes  3.4k params` */
void write_layer_size(Buf *out, const Row *row);

#endif
