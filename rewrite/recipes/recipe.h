/* A recipe is a replacement that is written as an MLIR function. docs/recipes.md has the format. */
#ifndef REWRITE_RECIPES_RECIPE_H
#define REWRITE_RECIPES_RECIPE_H

#include "dialects/tf/op_table.h"
#include "rewrite/passes/adapt/adapt.h"

typedef struct Recipe {
    Replacement replacement; /* whose `variant` is the recipe */
    const Op *function;
    Dtype written; /* that of its first argument, which stands for each of `dtypes` */
    TypeSet dtypes;
    const Attr *conditions; /* a dictionary, or NULL */
    double relative_error, absolute_error;
    const char *path; /* of a user's file; NULL if it is built in */
} Recipe;

/* The recipes of one text. They lie in its module's arena. */
typedef struct RecipeFile {
    Module *module;
    const char *path;
    Vec(const Recipe *) recipes;
    bool is_superseded; /* by a later reading of the same path */
} RecipeFile;

/* Fails with the first fault and its line. A file that is built in has no path. */
bool recipe_file_read(RecipeFile *file, Str text, const char *path, Buf *error);
void recipe_file_free(RecipeFile *file);

/* The `build` of every recipe. */
bool recipe_build(Emitter *e, const Replacement *self);
/* The same, with a reason that continues a sentence whose subject is the recipe. */
bool recipe_emit(Emitter *e, const Recipe *recipe, Buf *why);

/* NULL for a replacement that is written in C. */
static inline const Recipe *recipe_of(const Replacement *replacement) {
    return replacement->build == recipe_build ? replacement->variant : NULL;
}

static inline bool recipe_serves(const Recipe *recipe, Dtype dtype) {
    return recipe->dtypes >> dtype & 1;
}

#endif
