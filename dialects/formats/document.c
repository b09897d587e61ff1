/* Opening and loading. */
#include "dialects/formats/document.h"

#include "dialects/formats/checkpoint/checkpoint.h"
#include "dialects/formats/checkpoint/locate.h"
#include "dialects/formats/formats.h"
#include "dialects/formats/log/text.h"
#include "ir/support/escape.h"

/* A log is never saved, so it may be UTF-16, which a model may not. Contents that are there
 * already stand for the file. */
static bool read_decoded(const char *path, bool is_log, Buf *contents, Buf *error) {
    if (!contents->data && !file_read(path, contents, error))
        return false;
    Buf decoded = {0};
    if (log_text_from_utf16(&decoded, buf_str(contents)) &&
        (is_log || log_text_quotes_ir(buf_str(&decoded)))) {
        contents->len = 0;
        buf_add(contents, buf_str(&decoded));
        buf_cstr(contents);
    }
    buf_free(&decoded);
    return format_reject_foreign(buf_str(contents), str_of(file_base_name(path)), error);
}

static bool read_checked(const char *path, Buf *contents, Buf *error) {
    return read_decoded(path, false, contents, error);
}

bool read_log(const char *path, Buf *text, Buf *error) {
    return read_decoded(path, true, text, error);
}

bool read_plain_text(const char *path, Buf *text, Buf *error) {
    Buf contents = {0};
    bool ok = read_checked(path, &contents, error);
    if (ok)
        strip_terminal_codes(text, str_without_bom(buf_str(&contents)));
    buf_cstr(text);
    buf_free(&contents);
    return ok;
}

/* A stage that has its container needs no contents. */
static bool read_stage(Stage *stage, Buf *contents, Buf *error) {
    if (stage->excerpt.ptr) {
        buf_add(contents, stage->excerpt);
        buf_cstr(contents);
        stage->format = format_mlir();
    } else if (!stage->container) {
        if (!read_checked(stage->path, contents, error))
            return false;
        stage->format = format_of_contents(buf_str(contents), stage->path);
    }
    return true;
}

bool document_load(Document *document, Stage *stage, Buf *error) {
    if (stage->module)
        return true;
    Buf contents = {0};
    bool ok = read_stage(stage, &contents, error) &&
              stage->format->load(document, stage, &contents, error);
    buf_free(&contents);
    return ok;
}

void document_unload(Document *document, Stage *stage) {
    const Journal *journal = stage->module ? &stage->module->journal : NULL;
    if (!journal || stage == document_stage(document) || journal->revisions.count ||
        journal->undone_revisions.count)
        return;
    module_free(stage->module);
    stage->module = NULL;
    vec_free(&stage->source.by_op);
}

static bool open_file(Document *document, const char *path, Buf *error) {
    Stage stage = {.title = file_base_name(path),
                   .path = path,
                   .home = strcmp(path, "-") != 0 ? path : NULL,
                   .stamp = file_stamp(path)};
    if (!read_checked(path, &document->contents, error))
        return false;
    stage.format = format_of_contents(buf_str(&document->contents), path);
    return stage.format->open(document, stage, error);
}

static const char *saved_model_in(Document *document, const char *folder) {
    const char *separator = str_ends(str_of(folder), STR("/")) ? "" : "/";
    const char *binary =
        arena_printf(&document->arena, "%s%ssaved_model.pb", folder, separator).ptr;
    const char *text = arena_printf(&document->arena, "%stxt", binary).ptr;
    return !file_exists(binary) && file_exists(text) ? text : binary;
}

static bool open_checkpoint(Document *document, const char *prefix, Buf *error) {
    const char *graph = graph_of_checkpoint(&document->arena, prefix);
    if (!graph)
        return checkpoint_open_alone(document, prefix, error);
    return open_file(document, graph, error) &&
           document_load(document, document_stage(document), error) &&
           checkpoint_choose(document, document_stage(document), prefix, error);
}

bool document_open(Document *document, const char *path, Buf *error) {
    return document_open_as(document, path, (Str){0}, error);
}

bool document_open_as(Document *document, const char *path, Str contents, Buf *error) {
    *document = (Document){0};
    if (contents.ptr) {
        buf_add(&document->contents, contents);
        buf_cstr(&document->contents);
    }
    path = document->path = arena_str(&document->arena, str_of(path)).ptr;
    const char *file = file_is_folder(path) ? saved_model_in(document, path) : path;
    const char *prefix =
        file == path || !file_exists(file) ? checkpoint_at(&document->arena, path) : NULL;
    if (prefix)
        return open_checkpoint(document, prefix, error);
    bool ok = file != path && !file_exists(file) ? stages_find_in_folder(document, error)
                                                 : open_file(document, file, error);
    return ok && document_load(document, document_stage(document), error);
}

const char *document_target(Document *document, const char *path) {
    const Container *container = document_stage(document)->container;
    bool is_saved_model = container && container->root->descriptor == &saved_model__descriptor;
    bool is_folder = file_is_folder(path) || str_ends(str_of(path), STR("/")) ||
                     (is_saved_model && !file_exists(path) && !strchr(file_base_name(path), '.'));
    return is_folder ? saved_model_in(document, path) : path;
}

void document_close(Document *document) {
    vec_each (stage, &document->stages) {
        module_free(stage->module);
        vec_free(&stage->source.by_op);
    }
    vec_each (container, &document->containers)
        container_free(*container);
    vec_each (checkpoint, &document->checkpoints)
        checkpoint_free(*checkpoint);
    vec_free(&document->checkpoints);
    vec_free(&document->stages);
    vec_free(&document->containers);
    buf_free(&document->contents);
    arena_free(&document->arena);
}

bool stage_is_modified(const Stage *stage) {
    return stage->module && journal_state(&stage->module->journal) != stage->saved_state;
}

bool document_is_modified(const Document *document) {
    vec_each (stage, &document->stages)
        if (stage_is_modified(stage))
            return true;
    return false;
}

bool stage_is_stale(const Stage *stage) {
    FileStamp now = stage->home ? file_stamp(stage->home) : (FileStamp){0};
    return now.inode && memcmp(&now, &stage->stamp, sizeof now) != 0;
}

bool document_open_text(Document *document, const char *name, Str text, Buf *error) {
    *document = (Document){0};
    name = document->path = arena_str(&document->arena, str_of(name)).ptr;
    vec_push(&document->stages, (Stage){.title = name, .path = name, .format = format_mlir()});
    buf_add(&document->contents, text);
    buf_cstr(&document->contents);
    return mlir_load(document, document_stage(document), &document->contents, error);
}
