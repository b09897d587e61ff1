/* What stays on screen beside the view: a lesson's text, and the program that a graph came from. */
#ifndef TUI_SCREEN_PANELS_H
#define TUI_SCREEN_PANELS_H

#include "tui/screen/screen.h"

/* These draw in a part of the box, if there is anything to show, and take that part off it. */
void lesson_panel_draw(Screen *screen, Box *box);
void program_panel_draw(Screen *screen, Box *box);

/* Opens the drawing for a lesson that has begun, and goes to what a new part speaks of. */
void lesson_panel_follow(Screen *screen);
/* For a program that has just opened: says how to run it, and draws it if there is room. */
void program_panel_welcome(Screen *screen);
/* Goes to the next node of the line at this place. Returns false if the program is not there. */
bool program_panel_click(Screen *screen, int y, int x);

#endif
