/* Places the outlines of loops, conds and open parts around layers that have their rows and
 * columns. */
#ifndef TUI_DRAWING_OUTLINES_H
#define TUI_DRAWING_OUTLINES_H

#include "tui/drawing/diagram.h"

enum { OUTLINE_PADDING = 2 };

/* These take a row at the foot of the diagram for each outline that begins or ends above a layer.
 */
void outlines_open(Diagram *d, const Enclosure *enclosure, int layer);
void outlines_close(Diagram *d, int layer);
/* Gives the outlines their columns and titles, and the diagram its width. */
void outlines_fit(Diagram *d);
/* Where its title goes in a window that begins at this column. */
int outline_title_column(const Diagram *d, const Outline *outline, int left);

#endif
