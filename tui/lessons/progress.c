/* Each lesson has a file with one number, so that two screens cannot undo each other's progress.
 * Without a state folder, nothing is remembered. */
#include "tui/lessons/exercise.h"
#include "tui/session/state.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A teacher's file has the same one however its path was typed. */
static bool progress_path(Buf *path, Str lesson_name) {
    Arena arena = {0};
    const char *name = arena_str(&arena, lesson_name).ptr;
    char *real = lesson_built_in(lesson_name) ? NULL : realpath(name, NULL);
    if (real)
        name = arena_printf(&arena, "%08x", (uint32_t)XXH3_64bits(real, strlen(real))).ptr;
    bool ok = state_path(path, arena_printf(&arena, "lesson-%s", name).ptr);
    free(real);
    arena_free(&arena);
    return ok;
}

size_t lesson_progress_recall(Str lesson_name) {
    Buf path = {0}, contents = {0}, ignored = {0};
    uint32_t count = 0;
    bool ok = progress_path(&path, lesson_name) &&
              file_read(buf_cstr(&path), &contents, &ignored) &&
              str_to_count(str_trim(buf_str(&contents)), &count);
    buf_free(&path);
    buf_free(&contents);
    buf_free(&ignored);
    return ok ? count : 0;
}

void lesson_progress_remember(Str lesson_name, size_t parts_passed) {
    Buf path = {0}, contents = {0}, ignored = {0};
    buf_printf(&contents, "%zu\n", parts_passed);
    if (progress_path(&path, lesson_name))
        file_write_bytes(buf_cstr(&path), buf_str(&contents), &ignored);
    buf_free(&path);
    buf_free(&contents);
    buf_free(&ignored);
}
