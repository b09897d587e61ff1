#include "rewrite/recipes/book.h"

#include "dialects/formats/formats.h"
#include "ir/support/file.h"

#include <errno.h>

static const struct {
    const char *name, *text;
} built_in_texts[] = {
#include "recipes.inc"
};

/* A test reads each, so none has a fault to tell. */
static void read_built_in(RecipeBook *book) {
    Buf error = {0};
    RecipeFile file;
    for (size_t i = 0; i < COUNT_OF(built_in_texts); i++)
        if (recipe_file_read(&file, str_of(built_in_texts[i].text), NULL, &error))
            vec_push(&book->built_in, file);
    buf_free(&error);
}

const RecipeFile *book_load(RecipeBook *book, const char *path, Buf *error) {
    char *real = realpath(path, NULL);
    Buf text = {0};
    RecipeFile file;
    bool ok = (real || fail(error, "cannot read %s: %s", path, strerror(errno))) &&
              file_read(real, &text, error);
    if (ok)
        mlir_unwrap(&text);
    ok = ok && recipe_file_read(&file, buf_str(&text), real, error);
    free(real);
    buf_free(&text);
    if (!ok)
        return NULL;
    vec_each (earlier, &book->loaded)
        earlier->is_superseded |= strcmp(earlier->path, file.path) == 0;
    vec_push(&book->loaded, file);
    return &vec_last(&book->loaded);
}

static void list_if_for(Str kind, const Replacement *replacement, ReplacementList *list) {
    if (!kind.len || str_is(kind, replacement->kind))
        vec_push(list, replacement);
}

static void list_file(const RecipeFile *file, Str kind, ReplacementList *list) {
    for (size_t i = 0; !file->is_superseded && i < file->recipes.count; i++)
        list_if_for(kind, &file->recipes.items[i]->replacement, list);
}

void book_list(RecipeBook *book, Str kind, ReplacementList *list) {
    for (size_t i = book ? book->loaded.count : 0; i--;)
        list_file(&book->loaded.items[i], kind, list);
    for (const Replacement *const *family = replacement_families; *family; family++)
        for (const Replacement *each = *family; each->kind; each++)
            list_if_for(kind, each, list);
    if (!book)
        return;
    if (!book->built_in.count)
        read_built_in(book);
    vec_each (file, &book->built_in)
        list_file(file, kind, list);
}

bool book_has_loaded(const RecipeBook *book, const Pattern *pattern) {
    vec_each (file, &book->loaded)
        vec_each (recipe, &file->recipes)
            if (&(*recipe)->replacement.pattern == pattern)
                return true;
    return false;
}

static void free_files(RecipeFiles *files) {
    vec_each (file, files)
        recipe_file_free(file);
    vec_free(files);
}

void book_free(RecipeBook *book) {
    free_files(&book->loaded);
    free_files(&book->built_in);
}
