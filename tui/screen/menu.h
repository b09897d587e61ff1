/* The ways to complete a word, listed above the prompt a page at a time. */
#ifndef TUI_SCREEN_MENU_H
#define TUI_SCREEN_MENU_H

#include "tui/commands/complete.h"
#include "tui/screen/terminal.h"

/* All zeroes is a closed menu. It is open while there are choices. */
typedef struct Menu {
    Completions completions;
    size_t selected; /* from 1; or 0 */
    size_t page;     /* rows in the last drawing */
} Menu;

/* At the bottom of the box. */
void menu_draw(Menu *menu, Box box);
/* How far the key moves in an open menu; or 0. */
long menu_distance(const Menu *menu, const Key *key);
/* Returns the choice that is then selected. */
const Offer *menu_move(Menu *menu, long distance);
void menu_close(Menu *menu);

#endif
