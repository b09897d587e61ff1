/* How node names make scopes, for the tree, the drawing and the picker alike. */
#ifndef TUI_TREE_SCOPES_H
#define TUI_TREE_SCOPES_H

#include "dialects/tf/calls.h"

/* Further slashes are part of the name. */
enum { DEEPEST_SCOPE = 12 };

/* What is before a name's last slash, and what is after it. One at the very end does not count. */
Str name_scope(Str name);
Str name_last_part(Str name);
/* Takes the outermost scope off a name, or returns false if it is in none. No scope is empty. */
bool name_take_scope(Str *name, Str *scope);
/* "body", "true" or "branch 2", for a function of a While, If or Case. */
Str callee_title(Arena *arena, CallKind kind, uint32_t index);

/* What stands for each scope, by its parent and its own part of the name. All zeroes is none. */
typedef struct Scopes {
    Table table;
    Arena arena;
} Scopes;

/* Or NULL. The node `conv` belongs in a scope of its own name, beside `conv/Squeeze`. */
void *scopes_find(Scopes *scopes, const void *parent, Str name);
/* Where that is kept; it starts as NULL. The name must last. */
void **scopes_place(Scopes *scopes, const void *parent, Str name);
void scopes_free(Scopes *scopes);

#endif
