/* GraphDef, MetaGraph and SavedModel files, in binary or as text. */
#include "dialects/dialects.h"
#include "dialects/formats/checkpoint/checkpoint.h"
#include "dialects/formats/formats.h"
#include "dialects/formats/graphdef/meta_graph.h"
#include "dialects/formats/saved_model.h"
#include "dialects/tf/variables.h"

/* Reading. */

bool protobuf_sniff(Str contents) {
    return container_text_schema(contents) || format_looks_binary(contents);
}

static bool read_container(Document *document, Stage *stage, Buf *contents, Buf *error) {
    Container *container = arena_new(&document->arena, Container);
    vec_push(&document->containers, container);
    bool ok = container_read(container, contents, str_of(file_base_name(stage->path)), error);
    if (!ok)
        return false;
    stage->container = container;
    stage->format = format_named(container_kind(container));
    return true;
}

bool protobuf_open(Document *document, Stage stage, Buf *error) {
    if (!read_container(document, &stage, &document->contents, error))
        return false;
    for (; stage.graph_index < container_graph_count(stage.container); stage.graph_index++) {
        Buf title = {0};
        meta_graph_tags(&title, container_meta_graph(stage.container, stage.graph_index));
        stage.title = title.len ? arena_printf(&document->arena, "tags %s", buf_cstr(&title)).ptr
                                : stage.title;
        vec_push(&document->stages, stage);
        buf_free(&title);
    }
    return true;
}

/* The module has no source to count lines in. Offsets of syntax errors start from 1. */
static void index_lines(Module *module, Str text) {
    vec_push(&module->line_starts, 1);
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == '\n')
            vec_push(&module->line_starts, (uint32_t)i + 2);
}

bool protobuf_load(Document *document, Stage *stage, Buf *contents, Buf *error) {
    if (!stage->container && !read_container(document, stage, contents, error))
        return false;
    stage->module = module_create(all_dialects);
    import_graph(stage->module, container_graph(stage->container, stage->graph_index),
                 &stage->source);
    if (signals_are_waiting()) {
        module_free(stage->module);
        stage->module = NULL;
        vec_free(&stage->source.by_op);
        return fail(error, "interrupted");
    }
    if (stage->module->syntax_errors.count)
        index_lines(stage->module, buf_str(&stage->container->text));
    const MetaGraph *meta = container_meta_graph(stage->container, stage->graph_index);
    if (meta) {
        meta_graph_pin_needed_ops(stage->module, &stage->source, meta);
        checkpoint_attach(document, stage);
    }
    return true;
}

/* Saving. */

static void write_source(Buf *out, const void *container) {
    buf_add(out, buf_str(&((const Container *)container)->text));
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
    const GraphDef *graph = export_graph(stage->module, &stage->source, &save->arena, save->error);
    if (!graph || !stage->container)
        return (const Message *)graph;
    EditMap map = edit_map_create(stage->module, &stage->source, graph, &save->arena);
    graph = graphdef_apply_edits(&map);
    edit_map_free(&map);
    return &graph->base;
}

static const MetaGraph *edited_meta_graph(Save *save, const Stage *stage, const MetaGraph *old) {
    const GraphDef *graph = export_graph(stage->module, &stage->source, &save->arena, save->error);
    if (!graph)
        return NULL;
    EditMap map = edit_map_create(stage->module, &stage->source, graph, &save->arena);
    Buf obstacle = {0};
    const MetaGraph *meta = meta_graph_apply_edits(&map, old, save->remarks, &obstacle);
    if (!meta)
        fail(save->error,
             "not saved: %s. The graph alone can be saved under a name such as model.pb",
             buf_cstr(&obstacle));
    buf_free(&obstacle);
    edit_map_free(&map);
    return meta;
}

/* No loader reads the object graph of a .meta file, so there it need not agree with the edits. */
static const Message *current_meta_graph(Save *save, const Stage *stage, size_t index,
                                         bool is_meta_file) {
    const MetaGraph *old = container_meta_graph(save->stage->container, index);
    if (!stage || !is_edited(stage))
        return &old->base;
    MetaGraph wanted = *old;
    wanted.object_graph_def = is_meta_file ? NULL : old->object_graph_def;
    save->changes_behaviour |= !journal_keeps_behaviour(&stage->module->journal);
    return (const Message *)edited_meta_graph(save, stage, &wanted);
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
        model->meta_graphs[i] =
            (MetaGraph *)current_meta_graph(save, stage_of_graph(save, i), i, false);
        if (!model->meta_graphs[i])
            return NULL;
        any_edited |= model->meta_graphs[i] != old->meta_graphs[i];
    }
    return any_edited ? &model->base : &old->base;
}

static bool is_in_own_folder(Save *save) {
    const char *home = save->stage->home;
    return home &&
           file_same(file_folder(&save->arena, home), file_folder(&save->arena, save->path));
}

static bool is_written_as_text(Save *save, const Schema *schema) {
    const Container *container = save->stage->container;
    bool keeps_encoding = save->in_place || (save->as_folder && !is_in_own_folder(save)) ||
                          schema == &meta_graph__descriptor;
    return keeps_encoding ? container->text.len > 0
                          : str_ends(format_file_name(save->path), STR(".pbtxt"));
}

static bool write_message(Save *save, const Message *message) {
    const Container *container = save->stage->container;
    const Schema *schema = message->descriptor;
    bool as_text = is_written_as_text(save, schema);
    bool is_same = container && message == container->root && as_text == (container->text.len > 0);
    Buf obstacle = {0};
    bool ok = (is_same && as_text) || proto_can_be_written(message, as_text, &obstacle) ||
              fail(save->error, "not saved: %s", buf_cstr(&obstacle));
    buf_free(&obstacle);
    if (!ok)
        return false;
    FileContents contents = {as_text ? write_text : write_binary, message, save->stage->home};
    if (is_same && as_text)
        contents = (FileContents){write_source, container, save->stage->home};
    if (schema != &saved_model__descriptor ||
        !is_saved_model_name(str_of(file_base_name(save->path))))
        return file_write_contents(save->path, contents, save->error);
    SavedModelFile file = {save->path,
                           contents,
                           .as_text = as_text,
                           .as_folder = save->as_folder,
                           .is_edited = !container || message != container->root,
                           .changes_behaviour = save->changes_behaviour};
    return saved_model_write(&file, save->remarks, save->error);
}

bool protobuf_save_graphdef(Save *save) {
    const Format *opened = save->stage->format;
    if (opened->wraps_graph && !save->is_extract && module_has_variables(save->stage->module))
        buf_printf(save->remarks,
                   " It is a bare GraphDef, without the signatures and variables of the %s.",
                   opened->name);
    const Message *graph = current_graph(save, save->stage);
    return graph && write_message(save, graph);
}

static bool refuse_wrapper(Save *save, const Schema *schema) {
    return fail(
        save->error,
        "not saved: %s would have to be a %s, and none was opened; use a name such as model.pb",
        save->path, schema->short_name);
}

bool protobuf_save_meta_graph(Save *save) {
    const Stage *stage = save->stage;
    if (!stage->format->wraps_graph)
        return refuse_wrapper(save, &meta_graph__descriptor);
    const Message *meta = current_meta_graph(save, stage, stage->graph_index, true);
    return meta && write_message(save, meta);
}

bool protobuf_save_saved_model(Save *save) {
    const Container *container = save->stage->container;
    if (!container || container->root->descriptor != &saved_model__descriptor)
        return refuse_wrapper(save, &saved_model__descriptor);
    const Message *model = current_saved_model(save);
    save->wrote_all_stages = true;
    return model && write_message(save, model);
}
