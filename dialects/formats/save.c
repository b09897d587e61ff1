/* Saving, in the format that the path calls for. */
#include "dialects/formats/formats.h"

static void note_saved(const Save *save) {
    vec_each (stage, &save->document->stages) {
        bool shares_file = stage->container && stage->container == save->stage->container;
        if (stage->module && (stage == save->stage || (shares_file && save->wrote_all_stages)))
            stage->saved_state = journal_state(&stage->module->journal);
        if (save->in_place && (stage == save->stage || shares_file))
            stage->stamp = file_stamp(stage->home);
    }
}

static bool would_overwrite_dump(const Document *document, const char *path) {
    vec_each (stage, &document->stages)
        if (!stage->home && (stage == document->stages.items || stage->path != stage[-1].path) &&
            file_same(path, stage->path))
            return true;
    return false;
}

/* MLIR may be saved under any name. Other formats need one that says what is meant. */
static const Format *choose_format(const Save *save) {
    const Format *opened = save->stage->format;
    const Format *format = save->in_place ? opened : format_of_path(save->path);
    if (format && format->save)
        return format;
    return opened == format_mlir() ? opened : NULL;
}

typedef enum Purpose { AS_STAGE, AS_EXTRACT, AS_COPY } Purpose;

static bool save_stage(Document *document, const char *path, Purpose purpose, Buf *remarks,
                       Buf *error) {
    Stage *stage = document_stage(document);
    Save save = {document,
                 stage,
                 document_target(document, path),
                 .is_extract = purpose == AS_EXTRACT,
                 .remarks = remarks,
                 .error = error};
    save.as_folder = save.path != path;
    save.in_place = stage->home && file_same(save.path, stage->home);
    if (stage->program.len && file_same(save.path, stage->path))
        return fail(error, "not saved: %s is the program; give a name that ends in .mlir or .pb",
                    save.path);
    if (would_overwrite_dump(document, save.path))
        return fail(error,
                    "not saved: %s is the dump that these stages come from; give another name",
                    save.path);
    const Format *format = choose_format(&save);
    if (!format)
        return fail(
            error,
            "not saved: end the name with .pb, .pbtxt or .mlir, to say which format is meant");
    bool ok = format->save(&save);
    /* What cannot be opened again, such as a picture, does not count as saving the stage. */
    if (ok && format->load && purpose != AS_COPY)
        note_saved(&save);
    arena_free(&save.arena);
    return ok;
}

bool document_save(Document *document, const char *path, Buf *remarks, Buf *error) {
    return save_stage(document, path, AS_STAGE, remarks, error);
}

bool document_save_copy(Document *document, const char *path, Buf *error) {
    Buf remarks = {0};
    bool ok = save_stage(document, path, AS_COPY, &remarks, error);
    buf_free(&remarks);
    return ok;
}

bool document_save_extract(Document *document, const char *path, Buf *remarks, Buf *error) {
    Stage *stage = document_stage(document);
    const Format *format = format_of_path(document_target(document, path));
    if (format && format->wraps_graph)
        return fail(error, "not saved: an extract has no signatures or variables; end the name "
                           "with .pb, .pbtxt or .mlir");
    uint64_t saved_state = stage->saved_state;
    bool ok = save_stage(document, path, AS_EXTRACT, remarks, error);
    stage->saved_state = saved_state;
    return ok;
}
