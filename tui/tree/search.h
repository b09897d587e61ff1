/* Finds rows by their text. It lays the names of all rows end to end, in the tree's order, since
 * reading them from a million ops for each key would be ten times too slow. */
#ifndef TUI_TREE_SEARCH_H
#define TUI_TREE_SEARCH_H

#include "ir/support/pace.h"
#include "tui/tree/tree.h"

typedef struct SearchColumn {
    Buf text, lower_case;
    Vec(size_t) ends;             /* by row */
    size_t counts[UINT8_MAX + 1]; /* of each byte in `text` */
} SearchColumn;

/* All zeroes is an empty index. It grows as searches need it, and is valid as long as the rows. */
typedef struct SearchIndex {
    Vec(Row *) rows;
    SearchColumn names, values;
    bool is_complete;
} SearchIndex;

/* Takes in all rows, so that no search has to. */
void search_prepare(SearchIndex *index, Tree *tree, Pace *pace);
/* The nearest row after `from`, or before it, that has the text in its name or its kind of op;
 * or in its %name if the text begins so. It goes round the end, and into folded rows. Case counts
 * if the text has capitals. Returns NULL if there is none, or if the pace stops it. */
Row *search_rows(SearchIndex *index, Tree *tree, const Row *from, int direction, Str text,
                 Pace *pace);
/* For new rows. It keeps the memory, since freeing that would delay a key. */
void search_clear(SearchIndex *index);
void search_free(SearchIndex *index);

#endif
