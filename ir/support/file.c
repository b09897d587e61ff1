#include "ir/support/file.h"

#include "ir/support/access.h"
#include "ir/support/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* The bytes that are moved between two looks for a signal. */
enum { STEP = 1 << 22 };
enum { MAX_LINK_HOPS = 40 };

static bool may_go_on(void) {
    if (!signals_are_waiting())
        return true;
    errno = EINTR;
    return false;
}

const char *file_failure(void) {
    return errno == EINTR ? "interrupted" : strerror(errno);
}

static bool too_large(Buf *error) {
    return fail(error, "the file is over the limit of %zu GiB", MAX_FILE_SIZE >> 30);
}

/* zlib passes on what is not gzip as it is. */
static bool read_stream(gzFile stream, Buf *contents, Buf *error) {
    for (;;) {
        if (!may_go_on())
            return fail(error, "%s", file_failure());
        if (contents->len > MAX_FILE_SIZE)
            return too_large(error);
        if (contents->capacity - contents->len < 2) {
            contents->capacity = MIN(contents->capacity * 2, MAX_FILE_SIZE + 2);
            contents->data = mem_resize(contents->data, contents->capacity);
        }
        size_t room = MIN(contents->capacity - contents->len - 1, (size_t)STEP);
        int got = gzread(stream, contents->data + contents->len, (unsigned)room);
        if (got <= 0)
            break;
        contents->len += (size_t)got;
    }
    contents->data[contents->len] = '\0';
    int status = Z_OK;
    gzerror(stream, &status);
    if (status == Z_ERRNO)
        return fail(error, "%s", strerror(errno));
    return status == Z_OK || fail(error, "this gzip file is truncated or corrupt");
}

bool file_read(const char *path, Buf *contents, Buf *error) {
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(error, "%s", strerror(errno));
    struct stat status;
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    if (size > MAX_FILE_SIZE) {
        close(fd);
        return too_large(error);
    }
    gzFile stream = gzdopen(fd, "rb");
    if (!stream)
        out_of_memory();
    contents->capacity = size + BUFSIZ;
    contents->data = mem_bulk(contents->capacity);
    bool ok = read_stream(stream, contents, error);
    gzclose(stream);
    if (!ok)
        buf_free(contents);
    return ok;
}

/* Where a stream's bytes go: through zlib, which can also pass them on as they are. */
typedef struct Outlet {
    gzFile file;
    bool can_stop;
    int cause; /* of the first failure */
} Outlet;

static ssize_t let_out(void *cookie, const char *bytes, size_t size) {
    Outlet *outlet = cookie;
    for (size_t at = 0; !outlet->cause && at < size; at += STEP)
        if ((outlet->can_stop && !may_go_on()) ||
            !gzwrite(outlet->file, bytes + at, (unsigned)MIN(size - at, (size_t)STEP)))
            outlet->cause = errno ? errno : EIO;
    return outlet->cause ? 0 : (ssize_t)size;
}

static bool write_contents(int fd, const FileContents *contents) {
    Outlet outlet = {gzdopen(dup(fd), contents->packed ? "wb" : "wbT"), !contents->must_finish};
    if (!outlet.file)
        return false;
    Buf out = {.sink = fopencookie(&outlet, "w", (cookie_io_functions_t){.write = let_out})};
    if (!out.sink)
        out_of_memory();
    setvbuf(out.sink, NULL, _IONBF, 0);
    contents->write(&out, contents->subject);
    buf_flush(&out);
    fclose(out.sink);
    buf_free(&out);
    bool is_closed = gzclose(outlet.file) == Z_OK;
    errno = outlet.cause ? outlet.cause : errno;
    return is_closed && !outlet.cause;
}

bool file_fill(int fd, const FileContents *contents) {
    if (fd < 0)
        return false;
    bool ok = write_contents(fd, contents);
    off_t size = lseek(fd, 0, SEEK_CUR);
    struct stat status;
    if (ok && fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        ok = ftruncate(fd, size) == 0 && fsync(fd) == 0;
    int cause = errno;
    close(fd);
    errno = cause;
    return ok;
}

bool file_copy_bytes(int from, int to) {
    ssize_t sent = 1;
    for (off_t at = 0; sent > 0 && may_go_on();)
        sent = sendfile(to, from, &at, STEP);
    return sent == 0;
}

/* Unlike realpath, this also follows a link whose target does not exist yet. */
static const char *follow_links(Arena *arena, const char *path) {
    char target[PATH_MAX];
    for (int hops = 0; hops < MAX_LINK_HOPS; hops++) {
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            break;
        int folder = target[0] == '/' ? 0 : (int)(file_base_name(path) - path);
        path = arena_printf(arena, "%.*s%.*s", folder, path, (int)length, target).ptr;
    }
    return path;
}

/* Opens a new file beside `path`. It gets the permissions of the file that it replaces, or else
 * those of its original if that is private. */
static int open_sibling(Arena *arena, const char *path, bool replaces, const char *original,
                        const char **name) {
    unsigned limit = original ? access_limit(original) : ALLPERMS;
    int folder = (int)(file_base_name(path) - path), fd = -1;
    for (unsigned attempt = 0; fd < 0; attempt++) {
        *name = arena_printf(arena, "%.*s.islet-%ld-%u", folder, path, (long)getpid(), attempt).ptr;
        fd = open(*name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                  replaces || limit != ALLPERMS ? 0600 : 0666);
        if (fd < 0 && errno != EEXIST)
            return -1;
    }
    if (replaces)
        access_take_over(fd, path);
    else if (limit != ALLPERMS)
        access_copy(fd, original, limit & access_default() & DEFFILEMODE);
    return fd;
}

/* Renaming would part the file from its other names, so it is overwritten, but only once a full
 * copy of the new contents is safe on disk. */
static bool overwrite(const char *path, const char *copy, const FileContents *contents,
                      Buf *error) {
    FileContents whole = *contents;
    whole.must_finish = true;
    if (!file_fill(open(path, O_WRONLY | O_CLOEXEC), &whole))
        return fail(error, "%s; the new contents are in %s", strerror(errno), copy);
    unlink(copy);
    return true;
}

/* `old` is the file that is there now, or NULL. */
static bool replace_by_sibling(Arena *arena, const char *path, const struct stat *old,
                               const FileContents *contents, Buf *error) {
    const char *sibling = NULL;
    bool written =
        file_fill(open_sibling(arena, path, old != NULL, contents->original, &sibling), contents) &&
        (contents->must_finish || may_go_on());
    if (written && old && old->st_nlink > 1)
        return overwrite(path, sibling, contents, error);
    if (written && rename(sibling, path) == 0) {
        folder_sync(file_folder(arena, path));
        return true;
    }
    fail(error, "%s", file_failure());
    unlink(sibling);
    return false;
}

static bool replace(Arena *arena, const char *path, const FileContents *contents, Buf *error) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return fail(error, "%s", strerror(errno));
    if (exists && !S_ISREG(old.st_mode))
        return file_fill(open(path, O_WRONLY | O_CLOEXEC), contents) ||
               fail(error, "%s", strerror(errno));
    /* A signal would leave the sibling behind, or a file with hard links half written. */
    sigset_t usual = signals_hold();
    bool ok =
        replace_by_sibling(arena, follow_links(arena, path), exists ? &old : NULL, contents, error);
    signals_release(&usual);
    return ok;
}

bool file_write_contents(const char *path, FileContents contents, Buf *error) {
    Arena arena = {0};
    Buf cause = {0};
    contents.packed = str_ends(str_of(path), STR(".gz"));
    bool ok = replace(&arena, path, &contents, &cause) ||
              fail(error, "cannot write %s: %s", path, buf_cstr(&cause));
    buf_free(&cause);
    arena_free(&arena);
    return ok;
}

bool file_write(const char *path, FileWriter *write, const void *subject, Buf *error) {
    return file_write_contents(path, (FileContents){write, subject}, error);
}

static void write_bytes(Buf *out, const void *bytes) {
    buf_add(out, *(const Str *)bytes);
}

bool file_write_bytes(const char *path, Str bytes, Buf *error) {
    return file_write(path, write_bytes, &bytes, error);
}

void folder_sync(const char *path) {
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return;
    fsync(fd);
    close(fd);
}

static int by_entry_name(const FTSENT **a, const FTSENT **b) {
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

bool folder_list(const char *folder, PathList *files, Arena *arena, Buf *error) {
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, by_entry_name);
    if (!walk)
        out_of_memory();
    bool ok = true;
    for (const FTSENT *entry = NULL; ok && (entry = fts_read(walk));) {
        const char *below = entry->fts_path + MIN(strlen(folder), entry->fts_pathlen);
        if (entry->fts_info == FTS_F)
            vec_push(files, arena_str(arena, str_of(below + (*below == '/'))).ptr);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            ok = fail(error, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    }
    fts_close(walk);
    return ok;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool file_make_folder(const char *path, unsigned mode, Buf *error) {
    Buf prefix = {0};
    bool ok = true;
    for (Str rest = str_of(path); ok && rest.len;) {
        buf_add(&prefix, str_cut(&rest, '/'));
        buf_char(&prefix, '/');
        if (!file_is_folder(buf_cstr(&prefix)) && mkdir(prefix.data, mode) != 0)
            ok = fail(error, "cannot create %s: %s", prefix.data, strerror(errno));
    }
    buf_free(&prefix);
    return ok;
}

const char *file_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *file_folder(Arena *arena, const char *path) {
    const char *name = file_base_name(path);
    return name == path ? "." : arena_str(arena, str_between(path, MAX(name - 1, path + 1))).ptr;
}

FileStamp file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (FileStamp){0};
    return (FileStamp){status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                       (int64_t)status.st_ino};
}
