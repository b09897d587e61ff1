#include "dialects/formats/graphdef/container.h"

#include "dialects/formats/graphdef/pasted.h"
#include "ir/support/signals.h"
#include "ir/text/scan.h"

static const Schema *const schemas[] = {&graph_def__descriptor, &meta_graph__descriptor,
                                        &saved_model__descriptor};

/* MLIR's aliases begin with '#' as comments do. */
static const char *first_token(Str text) {
    static const char spaces[] = " \t\r\n\v\f";
    const char *at = str_without_bom(text).ptr;
    for (at += strspn(at, spaces); *at == '#' && !scan_at_alias(at); at += strspn(at, spaces))
        at = scan_line(at);
    return at;
}

bool container_text_is_empty(Str text) {
    return !text.len || first_token(text) == str_end(text);
}

static const Schema *schema_of_first_field(Str text) {
    const char *at = first_token(text);
    Str word = str_between(at, scan_while(at, CHAR_WORD));
    char after = *first_token(str_between(str_end(word), str_end(text)));
    for (size_t i = 0; after && strchr("{<:[", after) && i < COUNT_OF(schemas); i++)
        for (unsigned k = 0; k < schemas[i]->n_fields; k++)
            if (str_is(word, schemas[i]->fields[k].name))
                return schemas[i];
    return NULL;
}

static const Schema *schema_of_wrapped_text(Str text) {
    enum { HEAD = 4096 };
    Buf head = {0};
    pasted_unwrap(&head, (Str){text.ptr, MIN(text.len, HEAD)});
    const Schema *schema = schema_of_first_field(buf_str(&head));
    buf_free(&head);
    return schema;
}

const Schema *container_text_schema(Str text) {
    const Schema *schema = schema_of_first_field(text);
    if (schema)
        return schema;
    const char *node = pasted_first_node(text);
    if (!node)
        return strspn(first_token(text), "`~>") ? schema_of_wrapped_text(text) : NULL;
    schema = schema_of_wrapped_text(text);
    Str before = str_between(text.ptr, node);
    return schema                                   ? schema
           : str_find(before, STR("meta_graphs {")) ? &saved_model__descriptor
           : str_find(before, STR("graph_def {"))   ? &meta_graph__descriptor
                                                    : &graph_def__descriptor;
}

static bool has_unknown_field(const Message *message) {
    for (unsigned i = 0; i < message->n_unknown_fields; i++)
        if (message->unknown_fields[i].tag == TAG_TEXT_FIELD)
            return true;
    return false;
}

/* ONNX, MediaPipe and others also have a `node` or a `version`, with other fields in or beside it.
 */
static bool is_other_proto(const Message *root) {
    if (root->descriptor != &graph_def__descriptor)
        return false;
    const GraphDef *graph = (const GraphDef *)root;
    bool is_foreign = has_unknown_field(root);
    for (size_t i = 0; i < graph->n_node; i++) {
        const NodeDef *node = graph->node[i];
        if (*node->op && strcmp(node->op, UNREADABLE_OP) != 0)
            return false;
        is_foreign |= has_unknown_field(&node->base);
    }
    return is_foreign && !graph->versions && !graph->library;
}

/* An unknown field at the very start is rather a stray word, or what is left of a `node`. */
static Message *read_strictly(Container *container, const Schema *schema, Buf *error) {
    Str text = buf_str(&container->text);
    error->len = 0;
    if (schema_of_first_field(text) || container_text_is_empty(text))
        return proto_parse_text(&container->arena, schema, text, error);
    fail(error, "this text does not begin as a %s does", schema->short_name);
    return NULL;
}

/* A clean file is read once, as it is. */
static Message *read_text(Container *container, const Schema *schema, Buf *error) {
    Arena *arena = &container->arena;
    Buf cause = {0}, plain = {0};
    Message *root = read_strictly(container, schema, &cause);
    if (!root && !signals_are_waiting() && strlen(container->text.data) == container->text.len) {
        pasted_unwrap(&plain, buf_str(&container->text));
        SWAP(plain, container->text);
        arena_free(arena);
        root = read_strictly(container, schema, &cause);
        root = root ? root : pasted_salvage(arena, schema, &container->text);
    }
    if (!root && strlen(container->text.data) < container->text.len)
        buf_puts(&cause, "; it has a NUL byte");
    bool ok = root ? !is_other_proto(root) ||
                         fail(error, "this text proto is no GraphDef: it has no node with an op")
                   : fail(error, "%s", buf_cstr(&cause));
    buf_free(&cause);
    buf_free(&plain);
    return ok ? root : NULL;
}

/* The containers' fields can also be read as a GraphDef's, but then its ops are not names. */
static bool is_plausible(const Message *message) {
    if (message->descriptor == &saved_model__descriptor)
        return ((const SavedModel *)message)->n_meta_graphs &&
               ((const SavedModel *)message)->meta_graphs[0]->graph_def;
    if (message->descriptor == &meta_graph__descriptor)
        return ((const MetaGraph *)message)->graph_def != NULL;
    const GraphDef *graph = (const GraphDef *)message;
    size_t named = 0;
    for (size_t i = 0; i < graph->n_node; i++)
        named += char_is(graph->node[i]->op[0], CHAR_WORD);
    return graph->n_node ? named > 0 : graph->versions || graph->library;
}

static Message *unpack_best(Container *container, Str bytes, Str name, Buf *error) {
    size_t likeliest = str_find(name, STR(".meta"))            ? 1
                       : str_starts(name, STR("saved_model.")) ? 2
                                                               : 0;
    Buf ignored = {0};
    Message *message = NULL;
    SharedBytes shared = {0};
    for (size_t i = 0; !message && i < COUNT_OF(schemas); i++) {
        const Schema *schema = schemas[(likeliest + i) % COUNT_OF(schemas)];
        shared.count = 0;
        if (proto_scan(schema, bytes, i ? &ignored : error))
            message = proto_unpack_sharing(&container->arena, schema, bytes, &shared);
        if (message && !is_plausible(message))
            message = NULL;
    }
    if (message && shared.count) {
        proto_align_shared(&shared);
        SWAP(container->binary, container->text);
    }
    vec_free(&shared);
    buf_free(&ignored);
    return message;
}

bool container_read(Container *container, Buf *contents, Str name, Buf *error) {
    *container = (Container){.text = *contents};
    *contents = (Buf){0};
    /* Having text is what marks a file as a text proto. */
    if (!container->text.len)
        buf_char(&container->text, '\n');
    buf_cstr(&container->text);
    Str bytes = buf_str(&container->text);
    const Schema *schema =
        container_text_is_empty(bytes) ? &graph_def__descriptor : container_text_schema(bytes);
    Buf cause = {0};
    container->root =
        schema ? read_text(container, schema, error) : unpack_best(container, bytes, name, &cause);
    if (!schema && !container->root)
        fail(error, "this cannot be read as a GraphDef, MetaGraph or SavedModel: %s",
             cause.len ? buf_cstr(&cause) : "it holds no graph");
    else if (container->root && !container_graph_count(container))
        fail(error, "this SavedModel holds no graph");
    if (!schema)
        buf_free(&container->text);
    buf_free(&cause);
    return container->root && container_graph_count(container);
}

void container_free(Container *container) {
    buf_free(&container->binary);
    buf_free(&container->text);
    arena_free(&container->arena);
}

size_t container_graph_count(const Container *container) {
    return container->root->descriptor == &saved_model__descriptor
               ? ((const SavedModel *)container->root)->n_meta_graphs
               : 1;
}

const MetaGraph *container_meta_graph(const Container *container, size_t index) {
    if (container->root->descriptor == &saved_model__descriptor)
        return ((const SavedModel *)container->root)->meta_graphs[index];
    return container->root->descriptor == &meta_graph__descriptor
               ? (const MetaGraph *)container->root
               : NULL;
}

const GraphDef *container_graph(const Container *container, size_t index) {
    static const GraphDef empty = GRAPH_DEF__INIT;
    const MetaGraph *meta = container_meta_graph(container, index);
    return !meta ? (const GraphDef *)container->root : meta->graph_def ? meta->graph_def : &empty;
}

const char *container_kind(const Container *container) {
    return container->root->descriptor->short_name;
}

void meta_graph_tags(Buf *out, const MetaGraph *meta) {
    for (size_t i = 0; meta && meta->meta_info_def && i < meta->meta_info_def->n_tags; i++)
        buf_printf(out, "%s%s", i ? "," : "", meta->meta_info_def->tags[i]);
}
