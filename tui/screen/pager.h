/* A scrolling list with one item selected. Items are fetched as they are drawn. */
#ifndef TUI_SCREEN_PAGER_H
#define TUI_SCREEN_PAGER_H

#include "tui/screen/terminal.h"

/* Adds an item's styled text. */
typedef void ItemText(Buf *out, void *items, size_t index);

typedef struct PagerItems {
    Box box;
    size_t count;
    ItemText *text;
    void *items;
} PagerItems;

typedef struct Pager {
    size_t top, selected;
    PagerItems shown; /* by the last drawing, for clicks and searches */
    const Buf *lit;   /* a text to light wherever it stands; or NULL */
} Pager;

/* How far a key moves in a list beside which letters are being typed; or 0. */
long key_distance(const Key *key, long page);
void pager_move(Pager *pager, size_t count, long distance);
/* Long items are wrapped. `items` must last until the next drawing. */
void pager_draw(Pager *pager, Box box, size_t count, ItemText *text, void *items,
                Highlight highlight);
void pager_draw_listing(Pager *pager, Box box, Listing *listing, Highlight highlight);
/* Finds the item that was last drawn at this place on the screen. */
bool pager_item_at(const Pager *pager, int y, int x, size_t *item);
/* Moves `item` on to the next that has the text, or back to the previous. It goes round the end. */
bool pager_find(const Pager *pager, Str sought, int direction, Pace *pace, size_t *item);

/* How many rows its lines take when they are wrapped, up to `most`. */
int listing_height(Listing *listing, int width, int most);

/* An ItemText for a Listing. */
void listing_item_text(Buf *out, void *listing, size_t index);
/* Writes an item. Where items would wrap, long node names are shortened, but kept distinct from
 * those of the items around. */
void write_with_short_names(Buf *out, const PagerItems *list, size_t index);

#endif
