/* All the replacements that a session has: the user's recipes, those in C, and the built-in
 * recipes, in that order. */
#ifndef REWRITE_RECIPES_BOOK_H
#define REWRITE_RECIPES_BOOK_H

#include "rewrite/recipes/recipe.h"

typedef Vec(RecipeFile) RecipeFiles;

/* All zeroes is a book with none of the user's. A recipe lasts as long as its book. */
typedef struct RecipeBook {
    RecipeFiles loaded;   /* the latest last */
    RecipeFiles built_in; /* read when they are first needed */
} RecipeBook;

/* Returns the file, whose recipes come before all others, or NULL. It supersedes an earlier reading
 * of the same path. */
const RecipeFile *book_load(RecipeBook *book, const char *path, Buf *error);
/* Appends those for a kind of op, or all if it is empty. With no book, only those in C. */
void book_list(RecipeBook *book, Str kind, ReplacementList *list);
bool book_has_loaded(const RecipeBook *book, const Pattern *pattern);
void book_free(RecipeBook *book);

/* by_hand.c */

/* What to replace, whatever the target. */
typedef struct ReplaceRequest {
    Str name;     /* of a replacement, or of a kind of op for the first of its own that fits */
    OpList nodes; /* if there are none, every node */
    size_t replaced, skipped; /* of the nodes of that kind */
    Buf obstacle;             /* why the last one was skipped */
} ReplaceRequest;

/* Fails if it replaces none. */
bool replace_by_hand(Rewriter rewriter, ReplaceRequest *request, Buf *error);

#endif
