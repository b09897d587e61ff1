/* Saving, in the format that the path calls for. */
#include "dialects/files/document.h"
#include "dialects/files/dot.h"
#include "ir/text/print.h"

typedef struct Save {
    Document *document;
    Stage *stage;
    const char *path;
    Str name; /* without its folder or ".gz" */
    bool in_place;
    Arena arena;
    Buf *remarks, *error;
} Save;

static void write_mlir(Buf *out, const void *module) {
    print_module(out, (Module *)module, FORM_SOURCE);
}

static void write_mlir_with_returns(Buf *out, const void *module) {
    Buf text = {0};
    write_mlir(&text, module);
    replace_bytes(&text, '\n', '\r');
    buf_add(out, buf_str(&text));
    buf_free(&text);
}

bool stage_write_mlir(const Stage *stage, const char *path, Buf *error) {
    return file_write(path, stage->has_bare_returns ? write_mlir_with_returns : write_mlir,
                      stage->module, error);
}

static void write_binary(Buf *out, const void *message) {
    proto_pack(out, message);
}

static void write_text(Buf *out, const void *message) {
    proto_print_text(out, message);
}

static bool is_edited(const Stage *stage) {
    return stage->module && stage->module->journal.changes.count;
}

static const Message *current_graph(Save *save, const Stage *stage) {
    if (stage->container && !is_edited(stage))
        return &container_graph(stage->container, stage->graph_index)->base;
    return (const Message *)export_graph(stage->module, &stage->source, &save->arena, save->error);
}

static const Message *current_meta_graph(Save *save, const Stage *stage, size_t index) {
    const MetaGraph *old = container_meta_graph(save->stage->container, index);
    if (!stage || !is_edited(stage))
        return &old->base;
    MetaGraph *meta = proto_copy(&save->arena, &meta_graph__descriptor, old);
    meta->graph_def = (GraphDef *)current_graph(save, stage);
    if (meta->graph_def)
        report_lost_nodes(save->remarks, old, meta->graph_def);
    return meta->graph_def ? &meta->base : NULL;
}

static Stage *stage_of_graph(const Save *save, size_t index) {
    vec_each (stage, &save->document->stages)
        if (stage->container == save->stage->container && stage->graph_index == index)
            return stage;
    return NULL;
}

static const Message *current_saved_model(Save *save) {
    const SavedModel *old = (const SavedModel *)save->stage->container->root;
    SavedModel *model = proto_copy(&save->arena, &saved_model__descriptor, old);
    model->meta_graphs = arena_array(&save->arena, MetaGraph *, old->n_meta_graphs);
    bool any_edited = false;
    for (size_t i = 0; i < old->n_meta_graphs; i++) {
        model->meta_graphs[i] = (MetaGraph *)current_meta_graph(save, stage_of_graph(save, i), i);
        if (!model->meta_graphs[i])
            return NULL;
        any_edited |= model->meta_graphs[i] != old->meta_graphs[i];
    }
    return any_edited ? &model->base : &old->base;
}

static const Schema *schema_for(const Save *save) {
    if (save->in_place && save->stage->container)
        return save->stage->container->root->descriptor;
    if (str_is(save->name, "saved_model.pb") || str_is(save->name, "saved_model.pbtxt"))
        return &saved_model__descriptor;
    if (str_ends(save->name, STR(".meta")))
        return &meta_graph__descriptor;
    return str_ends(save->name, STR(".pb")) || str_ends(save->name, STR(".pbtxt"))
               ? &graph_def__descriptor
               : NULL;
}

static const Message *message_for(Save *save, const Schema *schema) {
    const Container *container = save->stage->container;
    const Schema *opened = container ? container->root->descriptor : &graph_def__descriptor;
    if (schema == &graph_def__descriptor) {
        if (opened != schema)
            buf_printf(save->remarks,
                       " It is a bare GraphDef, without the signatures and variables of the %s.",
                       container_kind(container));
        return current_graph(save, save->stage);
    }
    if (opened == &graph_def__descriptor ||
        (schema == &saved_model__descriptor && opened != schema)) {
        fail(
            save->error,
            "not saved: %s would have to be a %s, and none was opened; use a name such as model.pb",
            save->path, schema->short_name);
        return NULL;
    }
    return schema == &saved_model__descriptor
               ? current_saved_model(save)
               : current_meta_graph(save, save->stage, save->stage->graph_index);
}

static Str folder_of(const char *path) {
    return file_base_name(path) == path ? STR("./") : str_between(path, file_base_name(path));
}

/* A SavedModel's variables and assets, and whatever else lies beside it in its own folders. */
static bool copy_companions(Save *save) {
    const char *from = arena_str(&save->arena, folder_of(save->stage->path)).ptr,
               *to = arena_str(&save->arena, folder_of(save->path)).ptr;
    static const char *const companions[] = {"variables/", "assets/",           "assets.extra/",
                                             "debug/",     "keras_metadata.pb", "fingerprint.pb"};
    bool ok = file_make_folder(to, 0777, save->error);
    for (size_t i = 0; ok && i < COUNT_OF(companions) && !file_same(from, to) && save->stage->home;
         i++) {
        const char *source = arena_printf(&save->arena, "%s%s", from, companions[i]).ptr;
        PathList files = {0};
        if (file_is_folder(source))
            ok = folder_list(source, &files, &save->arena, save->error);
        else if (file_exists(source))
            vec_push(&files, "");
        vec_each (file, &files) {
            const char *copy = arena_printf(&save->arena, "%s%s%s", to, companions[i], *file).ptr;
            ok =
                ok &&
                file_make_folder(arena_str(&save->arena, folder_of(copy)).ptr, 0777, save->error) &&
                file_copy(arena_printf(&save->arena, "%s%s", source, *file).ptr, copy, save->error);
        }
        vec_free(&files);
    }
    return ok;
}

static bool save_protobuf(Save *save, const Schema *schema, bool as_folder) {
    const Container *container = save->stage->container;
    const Message *message = message_for(save, schema);
    if (!message)
        return false;
    bool was_text = container && container->text.len;
    bool as_text = save->in_place || (was_text && schema != &graph_def__descriptor)
                       ? was_text
                       : str_ends(save->name, STR(".pbtxt"));
    Buf obstacle = {0};
    bool ok = proto_can_be_written(message, as_text, &obstacle) ||
              fail(save->error, "not saved: %s", buf_cstr(&obstacle));
    buf_free(&obstacle);
    if (!ok || (as_folder && !copy_companions(save)))
        return false;
    if (as_text && was_text && message == container->root)
        return file_write_bytes(save->path, buf_str(&container->text), save->error);
    return file_write(save->path, as_text ? write_text : write_binary, message, save->error);
}

static void note_saved(const Save *save, bool all_graphs) {
    vec_each (stage, &save->document->stages) {
        bool shares_file = stage->container && stage->container == save->stage->container;
        if (stage->module && (stage == save->stage || (shares_file && all_graphs)))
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

bool document_save(Document *document, const char *path, Buf *remarks, Buf *error) {
    Stage *stage = document_stage(document);
    Save save = {document, stage, document_target(document, path), .remarks = remarks,
                 .error = error};
    save.name = str_of(file_base_name(save.path));
    save.name.len -= str_ends(save.name, STR(".gz")) ? 3 : 0;
    save.in_place = stage->home && file_same(save.path, stage->home);
    if (would_overwrite_dump(document, save.path))
        return fail(error,
                    "not saved: %s is the dump that these stages come from; give another name",
                    save.path);
    /* A picture cannot be opened again, so the stage does not count as saved. */
    if (!save.in_place && str_ends(save.name, STR(".dot")))
        return file_write(save.path, write_dot, &(DotSubject){stage->module}, error);
    const Schema *schema = save.in_place && !stage->container ? NULL : schema_for(&save);
    if (!schema && stage->container && !str_ends(save.name, STR(".mlir")))
        return fail(
            error,
            "not saved: end the name with .pb, .pbtxt or .mlir, to say which format is meant");
    bool ok = schema ? save_protobuf(&save, schema, save.path != path)
                     : stage_write_mlir(stage, save.path, error);
    if (ok)
        note_saved(&save, schema == &saved_model__descriptor);
    arena_free(&save.arena);
    return ok;
}
