/* Gives the results of new nodes the %names that the author of the text chose. */
#ifndef REWRITE_GRAPH_VALUE_NAMES_H
#define REWRITE_GRAPH_VALUE_NAMES_H

#include "ir/module.h"

/* The names in one function. All zeroes is a start. */
typedef struct ValueNames {
    const Op *function;
    Table taken;
    Arena arena;
} ValueNames;

/* Empty for a name that a printer made up, such as %3 or %arg0. */
Str value_chosen_name(const Value *value);
/* These name all the results of a node that the current edit has inserted, unless the name is
 * empty. The first adds a number to a name that is taken. */
void value_names_give(ValueNames *names, Op *node, Str name);
void value_names_hand_over(Op *node, Str name);
void value_names_free(ValueNames *names);

#endif
