#include "tui/session/edit_log.h"

#include "tui/commands/command.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define CONTEXT_MARK "# ops "

EditLog *edit_log_start(const Document *document) {
    const Stage *first = document->stages.items;
    EditLog *log = mem_zeroed(1, sizeof *log);
    log->document_path = document->path;
    log->stamp = first->stamp;
    log->opened = first->home && first->stamp.inode ? open(first->home, O_RDONLY | O_CLOEXEC) : -1;
    kept_write_heading(&log->heading, document);
    buf_add(&log->script, buf_str(&log->heading));
    return log;
}

static void close_opened(EditLog *log) {
    if (log->opened >= 0)
        close(log->opened);
    log->opened = -1;
}

void edit_log_end(EditLog *log, bool keeps_files) {
    if (!log)
        return;
    (keeps_files ? kept_close : kept_delete)(&log->files);
    close_opened(log);
    buf_free(&log->script);
    buf_free(&log->heading);
    free(log);
}

/* The script. */

void edit_log_add(EditLog *log, const Document *document, Str command, const EditContext *context) {
    if (log->stage != document->current)
        buf_printf(&log->script, "stage %zu\n", document->current + 1);
    log->stage = document->current;
    log->has_edits = true;
    if (context) {
        buf_printf(&log->script, CONTEXT_MARK "%u %u %u%s", context->first_id, context->end_id,
                   context->digest, context->function.len ? " @" : "");
        command_quote_word(&log->script, context->function);
        buf_char(&log->script, '\n');
    }
    buf_add(&log->script, command);
    buf_char(&log->script, '\n');
}

bool edit_context_read(EditContext *context, Str line, Arena *arena) {
    if (!str_starts(line, STR(CONTEXT_MARK)))
        return false;
    line = str_skip(line, strlen(CONTEXT_MARK));
    bool ok = str_to_count(str_cut(&line, ' '), &context->first_id) &&
              str_to_count(str_cut(&line, ' '), &context->end_id) &&
              str_to_count(str_cut(&line, ' '), &context->digest);
    Str function = command_take_word(arena, &line);
    context->function = str_skip(function, function.len > 0);
    return ok;
}

static void note_saves(EditLog *log, const Document *document) {
    Buf heading = {0};
    kept_write_heading(&heading, document);
    if (document->stages.items->home && !str_eq(buf_str(&heading), buf_str(&log->heading))) {
        buf_add(&log->script, buf_str(&heading));
        SWAP(heading, log->heading);
    }
    buf_free(&heading);
    if (!document_is_modified(document) && !str_ends(buf_str(&log->script), STR(ALL_IS_SAVED)))
        buf_puts(&log->script, ALL_IS_SAVED);
}

static bool cannot_write(const char *path, Buf *error) {
    return fail(error, "cannot write %s: %s", path, file_failure());
}

/* There is no fsync, which could hold up a key. What is written outlives the process regardless. */
static bool write_rest(int fd, Str bytes, size_t *written) {
    for (ssize_t count = 0; *written < bytes.len; *written += (size_t)count)
        if ((count = pwrite(fd, bytes.ptr + *written, bytes.len - *written, (off_t)*written)) < 0)
            return false;
    return true;
}

static bool have_files(EditLog *log, Buf *error) {
    return log->files.stem || kept_create(&log->files, log->document_path, error);
}

/* The original. */

/* It gets its name only when it is whole. Without contents, it is a copy of the opened file. */
bool edit_log_keep_contents(EditLog *log, Str contents, Buf *error) {
    if (!have_files(log, error))
        return false;
    const char *path = kept_original(&log->files),
               *draft = arena_printf(&log->files.arena, "%s-part", path).ptr;
    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool ok = fd >= 0 && (contents.ptr ? write_rest(fd, contents, &(size_t){0})
                                       : file_copy_bytes(log->opened, fd));
    log->has_original = (ok && rename(draft, path) == 0) || cannot_write(path, error);
    if (fd >= 0)
        close(fd);
    unlink(draft);
    if (log->has_original)
        close_opened(log);
    return log->has_original;
}

static bool copy_opened(EditLog *log, Buf *error) {
    return edit_log_keep_contents(log, (Str){0}, error);
}

/* Whether it is as it was read. A save replaces a file and so leaves it, but others may not. */
static bool can_copy_opened(const EditLog *log, struct stat *status) {
    return log->opened >= 0 && fstat(log->opened, status) == 0 &&
           status->st_size == log->stamp.size && status->st_mtim.tv_sec == log->stamp.seconds &&
           status->st_mtim.tv_nsec == log->stamp.nanoseconds;
}

void edit_log_prepare_for_save(EditLog *log, const char *path) {
    struct stat status;
    Buf ignored = {0};
    if (log && can_copy_opened(log, &status) && status.st_nlink > 1 &&
        file_stamp(path).inode == log->stamp.inode)
        copy_opened(log, &ignored);
    buf_free(&ignored);
}

static bool keep_replaced_original(EditLog *log, const Stage *first, Buf *error) {
    struct stat status;
    return !can_copy_opened(log, &status) || file_stamp(first->home).inode == log->stamp.inode ||
           copy_opened(log, error);
}

bool edit_log_write(EditLog *log, const Document *document, Buf *error) {
    const Stage *first = document->stages.items;
    bool was_saved = first->home && first->stamp.inode != log->stamp.inode;
    if (!log->has_edits && !log->has_original && !was_saved)
        return true;
    note_saves(log, document);
    return have_files(log, error) &&
           (write_rest(log->files.script, buf_str(&log->script), &log->written) ||
            cannot_write(kept_script(&log->files), error)) &&
           keep_replaced_original(log, first, error);
}
