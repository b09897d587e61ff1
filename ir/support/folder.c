#include "ir/support/folder.h"

#include "ir/support/access.h"
#include "ir/support/signals.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Draft {
    const FolderPlan *plan;
    const char *target; /* without links */
    const char *work;   /* a private folder around the next two */
    const char *fresh, *old;
    unsigned limit; /* of the permissions of every part */
    Arena arena;
    Buf *error;
} Draft;

static const char *join(Draft *d, const char *folder, const char *name) {
    return arena_printf(&d->arena, "%s/%s", folder, name).ptr;
}

static bool cannot(Draft *d, const char *verb, const char *path) {
    return !d->error->len && fail(d->error, "cannot %s %s: %s", verb, path, file_failure());
}

static bool is_present(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

static FTS *open_walk(const char *root, int options) {
    FTS *walk = fts_open((char *[]){(char *)root, NULL}, options | FTS_NOCHDIR, NULL);
    if (!walk)
        out_of_memory();
    return walk;
}

void folder_remove(const char *root) {
    FTS *walk = open_walk(root, FTS_PHYSICAL | FTS_XDEV);
    for (const FTSENT *entry = NULL; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_path, S_IRWXU);
        else
            remove(entry->fts_path);
    }
    fts_close(walk);
}

/* Filling the draft. */

/* Syncs and closes a part, which lets in no more people than its original or what it replaces. */
static bool finish_part(Draft *d, int fd, const char *original, const char *name) {
    const char *replaced = join(d, d->target, name);
    struct stat status;
    bool ok = fd >= 0 && access_copy(fd, original, d->limit & access_limit(replaced)) &&
              fstat(fd, &status) == 0;
    if (ok)
        fchmod(fd, status.st_mode | (S_ISDIR(status.st_mode) ? S_IRWXU : S_IRUSR | S_IWUSR));
    ok = (ok && (fsync(fd) == 0 || errno == EINVAL)) ||
         cannot(d, "write", join(d, d->plan->target, name));
    if (fd >= 0)
        close(fd);
    return ok;
}

static bool copy_file(Draft *d, const char *original, const char *name) {
    int from = open(original, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return cannot(d, "read", original);
    int to = open(join(d, d->fresh, name), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool ok = (to >= 0 && file_copy_bytes(from, to)) ||
              cannot(d, "write", join(d, d->plan->target, name));
    close(from);
    return finish_part(d, to, original, name) && ok;
}

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool copy_entry(Draft *d, const FTSENT *entry, const char *name) {
    switch (entry->fts_info) {
    case FTS_F:
        return copy_file(d, entry->fts_path, name);
    case FTS_D:
        if (file_same(entry->fts_path, d->work))
            return fail(d->error, "cannot copy %s into itself", d->plan->source);
        return mkdir(join(d, d->fresh, name), S_IRWXU) == 0 ||
               cannot(d, "create", join(d, d->plan->target, name));
    case FTS_DP:
        return finish_part(d, open_folder(join(d, d->fresh, name)), entry->fts_path, name);
    case FTS_DC:
    case FTS_DEFAULT:
        return true;
    default:
        errno = entry->fts_errno ? entry->fts_errno : ENOENT;
        return cannot(d, "read", entry->fts_path);
    }
}

/* Links are followed, since what they name may not be found from the copy. */
static bool copy_part(Draft *d, const char *part) {
    const char *root = join(d, d->plan->source, part);
    if (!is_present(root))
        return true;
    FTS *walk = open_walk(root, FTS_LOGICAL);
    bool ok = true;
    for (const FTSENT *entry = NULL; ok && (entry = fts_read(walk));)
        ok = copy_entry(d, entry, entry->fts_path + strlen(root) - strlen(part));
    fts_close(walk);
    return ok;
}

static bool write_named_part(Draft *d) {
    const FolderPlan *plan = d->plan;
    const char *path = join(d, d->fresh, plan->name), *original = plan->contents.original;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666 & d->limit);
    bool ok = file_fill(fd < 0 ? fd : dup(fd), &plan->contents) ||
              cannot(d, "write", join(d, plan->target, plan->name));
    return finish_part(d, fd, original ? original : path, plan->name) && ok;
}

static bool fill(Draft *d) {
    bool ok = (mkdir(d->fresh, ACCESSPERMS) == 0 || cannot(d, "create", d->plan->target)) &&
              write_named_part(d);
    vec_each (part, &d->plan->copied)
        ok = ok && copy_part(d, *part);
    return ok;
}

/* Putting it in place. */

static bool is_part(const FolderPlan *plan, const char *name) {
    vec_each (part, &plan->parts)
        if (strcmp(*part, name) == 0)
            return true;
    return false;
}

/* A folder can be replaced whole only if it holds nothing but parts, and is not the working
 * directory. */
static bool can_give_way(Draft *d) {
    DIR *folder = file_same(d->target, ".") ? NULL : opendir(d->target);
    bool can = folder != NULL;
    for (const struct dirent *entry = NULL; can && (entry = readdir(folder));)
        can = is_part(d->plan, entry->d_name) || strcmp(entry->d_name, ".") == 0 ||
              strcmp(entry->d_name, "..") == 0;
    if (folder)
        closedir(folder);
    return can;
}

static bool exchange_folders(Draft *d) {
    int fd = open_folder(d->fresh);
    bool ok = fd >= 0 && access_take_over(fd, d->target) && fsync(fd) == 0 &&
              renameat2(AT_FDCWD, d->fresh, AT_FDCWD, d->target, RENAME_EXCHANGE) == 0;
    if (fd >= 0)
        close(fd);
    return ok;
}

static bool move_part(Draft *d, const char *from, const char *to, const char *name) {
    return !is_present(join(d, from, name)) || rename(join(d, from, name), join(d, to, name)) == 0;
}

/* Step by step the old parts go out, and then the new ones come in, in the opposite order. */
static bool take_step(Draft *d, size_t step, bool back) {
    size_t count = d->plan->parts.count;
    bool is_out = step < count;
    const char *name = d->plan->parts.items[is_out ? step : 2 * count - 1 - step];
    const char *aside = is_out ? d->old : d->fresh;
    return is_out != back ? move_part(d, d->target, aside, name)
                          : move_part(d, aside, d->target, name);
}

static bool exchange_parts(Draft *d) {
    size_t done = 0, steps = 2 * d->plan->parts.count;
    bool ok = mkdir(d->old, S_IRWXU) == 0;
    while (ok && done < steps && (ok = take_step(d, done, false)))
        done++;
    if (ok)
        return true;
    cannot(d, "write", d->plan->target);
    while (done && take_step(d, done - 1, true))
        done--;
    if (done) {
        fail(d->error, "; its old contents are in %s", d->old);
        d->work = NULL;
    }
    return false;
}

static bool create_folder(Draft *d) {
    const char *source = d->plan->source;
    if (source && (access_limit(source) & ACCESSPERMS) != ACCESSPERMS &&
        !finish_part(d, open_folder(d->fresh), source, "."))
        return false;
    folder_sync(d->fresh);
    return rename(d->fresh, d->target) == 0 || cannot(d, "create", d->plan->target);
}

static bool make_work_folder(Draft *d, const char *parent) {
    char *work =
        (char *)arena_printf(&d->arena, "%s/.islet-%ld-XXXXXX", parent, (long)getpid()).ptr;
    d->work = mkdtemp(work);
    d->fresh = join(d, work, "new");
    d->old = join(d, work, "old");
    return d->work != NULL;
}

static bool is_on_one_mount(const char *a, const char *b) {
    struct statx first, second;
    return statx(AT_FDCWD, a, 0, STATX_MNT_ID, &first) == 0 &&
           statx(AT_FDCWD, b, 0, STATX_MNT_ID, &second) == 0 && (first.stx_mask & STATX_MNT_ID) &&
           first.stx_mnt_id == second.stx_mnt_id;
}

static bool write_draft(Draft *d) {
    const char *parent = file_folder(&d->arena, d->target);
    bool exists = is_present(d->target);
    if (exists ? access(d->target, W_OK) != 0 : !file_make_folder(parent, ACCESSPERMS, d->error))
        return cannot(d, "write", d->plan->target);
    vec_each (part, &d->plan->parts)
        if (access(join(d, d->target, *part), W_OK) != 0 && errno != ENOENT)
            return cannot(d, "write", join(d, d->plan->target, *part));
    bool is_beside = (!exists || (can_give_way(d) && is_on_one_mount(parent, d->target))) &&
                     make_work_folder(d, parent);
    if (!is_beside && !(exists && make_work_folder(d, d->target)))
        return cannot(d, "write", d->plan->target);
    if (!fill(d))
        return false;
    if (signals_are_waiting())
        return fail(d->error, "cannot write %s: interrupted", d->plan->target);
    bool ok = !exists ? create_folder(d)
                      : (is_beside && can_give_way(d) && exchange_folders(d)) || exchange_parts(d);
    folder_sync(d->target);
    folder_sync(parent);
    return ok;
}

bool folder_write(const FolderPlan *plan, Buf *error) {
    Draft draft = {plan, .error = error};
    Str target = str_of(plan->target);
    while (target.len > 1 && str_ends(target, STR("/")))
        target.len--;
    char *real = realpath(plan->target, NULL);
    draft.target = arena_str(&draft.arena, real ? str_of(real) : target).ptr;
    free(real);
    draft.limit = access_default() & (plan->source ? access_limit(plan->source) : ALLPERMS);
    sigset_t usual = signals_hold();
    bool ok = write_draft(&draft);
    if (draft.work)
        folder_remove(draft.work);
    signals_release(&usual);
    arena_free(&draft.arena);
    return ok;
}
