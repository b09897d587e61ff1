/* The drawn graph, the source and the mouse, as the screen and the commands see them. */
#ifndef TUI_SCREEN_VIEWS_H
#define TUI_SCREEN_VIEWS_H

#include "tui/drawing/diagram.h"
#include "tui/screen/screen.h"

extern const View graph_view, source_view, picker_view;

/* Draws around the cursor: its loop or cond, or else whatever is near. */
void graph_view_open(Screen *screen, bool wants_construct);
/* Draws a model's parts, and takes them over. `focus` is the one to select. */
void graph_view_open_parts(Screen *screen, Parts *parts, Part *focus);
/* At the next drawing, opens what hides these nodes, and scrolls to as many of them as fit. */
void graph_view_bring_into_sight(Screen *screen, const NodeRefs *nodes);
bool graph_view_shows_construct(const Screen *screen);
/* What the view has drawn; NULL if it is not shown, or empty. */
Diagram *graph_view_diagram(Screen *screen);
void graph_view_free(Screen *screen);
void source_view_free(Screen *screen);
void picker_free(Screen *screen);

/* Whether a search is among the lines of the view, and not among the nodes. */
bool screen_shows_list(const Screen *screen);
/* Asks for a text, and selects the next line that has it. */
bool list_search(Screen *screen);
bool list_search_again(Screen *screen, Direction direction);

/* Returns false if the key is not the mouse's. */
bool screen_handle_mouse(Screen *screen, Key key);

#endif
