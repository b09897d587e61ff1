#include "tui/session/kept_files.h"

#include "tui/session/state.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define PREFIX "unsaved-"
#define SCRIPT_SUFFIX ".islet"

const char *kept_script(KeptFiles *kept) {
    return arena_printf(&kept->arena, "%s" SCRIPT_SUFFIX, kept->stem).ptr;
}

const char *kept_original(KeptFiles *kept) {
    return arena_printf(&kept->arena, "%s.original", kept->stem).ptr;
}

const char *kept_copy(KeptFiles *kept, size_t stage_index) {
    return arena_printf(&kept->arena, "%s.%zu.mlir", kept->stem, stage_index + 1).ptr;
}

void kept_write_heading(Buf *out, const Document *document) {
    const Stage *first = document->stages.items;
    FileStamp stamp = first->home ? first->stamp : file_stamp(first->path);
    buf_printf(out, "# for a file of %lld bytes, written at %lld.%09lld\n", (long long)stamp.size,
               (long long)stamp.seconds, (long long)stamp.nanoseconds);
}

/* It is the same however the document's path was typed. */
static const char *name_for(Arena *arena, const char *document_path) {
    char *real = realpath(document_path, NULL);
    const char *path = real ? real : document_path;
    uint32_t hash = (uint32_t)XXH3_64bits(path, strlen(path));
    free(real);
    return arena_printf(arena, PREFIX "%08x", hash).ptr;
}

/* The paths of the state folder's files whose names begin and end so. */
static PathList list_kept(Arena *arena, Str start, Str end) {
    PathList paths = {0};
    Buf path = {0};
    DIR *folder = state_folder(&path) ? opendir(buf_cstr(&path)) : NULL;
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));)
        if (str_starts(str_of(entry->d_name), start) && str_ends(str_of(entry->d_name), end))
            vec_push(&paths, arena_printf(arena, "%s/%s", path.data, entry->d_name).ptr);
    if (folder)
        closedir(folder);
    buf_free(&path);
    return paths;
}

/* Takes over the descriptor. Where the file system has no locks, every script counts as free. */
static bool lock(KeptFiles *kept, int fd, const char *script) {
    if (fd < 0)
        return false;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(fd);
        return false;
    }
    kept->script = fd;
    kept->stem = arena_str(&kept->arena, (Str){script, strlen(script) - strlen(SCRIPT_SUFFIX)}).ptr;
    return true;
}

bool kept_create(KeptFiles *kept, const char *document_path, Buf *error) {
    Buf path = {0};
    bool ok = state_path(&path, name_for(&kept->arena, document_path));
    buf_puts(&path, "-XXXXXX" SCRIPT_SUFFIX);
    buf_cstr(&path);
    ok = ok && lock(kept, mkostemps(path.data, sizeof SCRIPT_SUFFIX - 1, O_CLOEXEC), path.data);
    buf_free(&path);
    return ok || fail(error, "set HOME or XDG_STATE_HOME to a folder that can be written");
}

static bool take_over(KeptFiles *kept, const char *script) {
    int fd = open(script, O_RDWR | O_CLOEXEC); /* NFS locks only what is open for writing */
    return lock(kept, fd >= 0 ? fd : open(script, O_RDONLY | O_CLOEXEC), script);
}

/* An empty script may stand for a copy in MLIR. */
static bool has_edits(KeptFiles *kept) {
    char last[sizeof ALL_IS_SAVED - 1];
    off_t size = lseek(kept->script, 0, SEEK_END), length = sizeof last;
    return pread(kept->script, last, sizeof last, size - length) != length ||
           memcmp(last, ALL_IS_SAVED, sizeof last) != 0;
}

static int latest_first(const void *a, const void *b) {
    FileStamp first = file_stamp(*(const char *const *)a),
              second = file_stamp(*(const char *const *)b);
    int64_t later = first.seconds != second.seconds ? second.seconds - first.seconds
                                                    : second.nanoseconds - first.nanoseconds;
    return (later > 0) - (later < 0);
}

bool kept_find_abandoned(KeptFiles *kept, const char *document_path) {
    Arena arena = {0};
    PathList scripts =
        list_kept(&arena, str_of(name_for(&arena, document_path)), STR(SCRIPT_SUFFIX));
    if (scripts.count)
        qsort(scripts.items, scripts.count, sizeof *scripts.items, latest_first);
    vec_each (script, &scripts)
        if (!kept->stem && take_over(kept, *script) && !has_edits(kept))
            kept_close(kept);
    vec_free(&scripts);
    arena_free(&arena);
    return kept->stem != NULL;
}

void kept_clear_needless(void) {
    Arena arena = {0};
    PathList scripts = list_kept(&arena, STR(PREFIX), STR(SCRIPT_SUFFIX));
    vec_each (script, &scripts) {
        KeptFiles kept = {0};
        if (take_over(&kept, *script) && !has_edits(&kept))
            kept_delete(&kept);
        kept_close(&kept);
    }
    vec_free(&scripts);
    arena_free(&arena);
}

void kept_delete_but_copies(KeptFiles *kept) {
    unlink(kept_script(kept));
    unlink(kept_original(kept));
    kept_close(kept);
}

void kept_delete(KeptFiles *kept) {
    if (kept->stem) {
        Str start = arena_printf(&kept->arena, "%s.", file_base_name(kept->stem));
        PathList files = list_kept(&kept->arena, start, STR(""));
        vec_each (file, &files)
            unlink(*file);
        vec_free(&files);
    }
    kept_close(kept);
}

void kept_close(KeptFiles *kept) {
    if (kept->stem)
        close(kept->script);
    arena_free(&kept->arena);
    *kept = (KeptFiles){0};
}
