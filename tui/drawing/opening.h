/* Which model is drawn as parts, and which of those are open. */
#ifndef TUI_DRAWING_OPENING_H
#define TUI_DRAWING_OPENING_H

#include "tui/drawing/parts.h"

/* These find the parts, and return the one for the node. With NULL they leave no model. */

/* Fails for a graph without a saver that is small or has no scopes or calls, and for a node that is
 * no part of the model. A function, or no node at all, stands for the whole. */
Part *parts_start_at_layers(Parts *parts, Session *s, NodeRef node);
/* Opens the While, If or Case around the node, or with `takes_any` else the first of all. */
Part *parts_start_at_construct(Parts *parts, Session *s, NodeRef node, bool takes_any);

/* Finds the parts anew after an edit. What was open stays so. */
bool parts_refresh(Parts *parts, Session *s);
/* Opens a group and those around it. Others close if there would be too many boxes, and if that
 * is not enough, it opens only part of the way. */
void part_open(Parts *parts, Part *group);
/* The box in the latest diagram that has the part, or else the first box in it. */
struct Figure *part_box(Part *part);

#endif
