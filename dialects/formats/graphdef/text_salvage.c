/* Reads what it can of a damaged text GraphDef, MetaGraph or SavedModel. Braces cannot be trusted
 * there, so reading goes on at the next landmark: a field such as `node {`, whose name tells where
 * it belongs. Each error ends up on a NodeDef, which is made up if the error lies in none. */
#include "dialects/formats/graphdef/pasted.h"
#include "dialects/formats/graphdef/text_reader.h"
#include "ir/text/scan.h"

/* A message that holds nodes, however deep, and whose '}' has not been read. */
typedef struct Level {
    Message *message;
    const struct Level *outer;
} Level;

typedef struct Salvager {
    TextReader reader;
    Str text;
    const char *resumed; /* where reading last went on after an error */
    const char *counted; /* lines have been counted up to here */
    uint32_t line, rows_on_line;
    GraphDef *first_graph;
    Vec(NodeDef *) outside; /* errors that lie in no graph */
    bool is_too_deep;
} Salvager;

static Str word_at(const char *at) {
    return str_between(at, scan_while(at, CHAR_WORD));
}

/* The brace that opens the message after this name, or NULL. */
static const char *opening_after(Str name) {
    const char *at = scan_while(str_end(name), CHAR_SPACE);
    at = scan_while(at + (*at == ':'), CHAR_SPACE);
    return *at == '{' || *at == '<' ? at : NULL;
}

static bool is_a(const Message *message, const Schema *schema) {
    return message->descriptor == schema;
}

/* As in a text that begins in the middle of the library. */
static bool is_stray_function(const Level *level, Str name) {
    return level && !level->outer && is_a(level->message, &graph_def__descriptor) &&
           str_is(name, "function") && opening_after(name);
}

/* Nodes have an `attr` too. */
static bool is_landmark(const Level *level, Str name) {
    if (!opening_after(name) || str_is(name, "attr"))
        return false;
    for (; level; level = level->outer) {
        const Field *field = text_find_field(level->message->descriptor, name);
        if ((field && field->type == PROTOBUF_C_TYPE_MESSAGE) || is_stray_function(level, name))
            return true;
    }
    return false;
}

static const char *after_token(const char *at) {
    if (*at == '#')
        return scan_line(at);
    if (*at != '"' && *at != '\'')
        return char_is(*at, CHAR_WORD) ? scan_while(at, CHAR_WORD) : at + 1;
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] && at[1] != '\n' ? 2 : 1;
    return at + (*at == quote);
}

/* The first after the token here, or the end of the text. */
static const char *next_landmark(const Level *level, const char *at) {
    while (*at) {
        at = after_token(at);
        if (char_is(*at, CHAR_LETTER) && is_landmark(level, word_at(at)))
            break;
    }
    return at;
}

/* Errors. */

static bool is_ellipsis(const char *at) {
    at += *at == '[' || *at == '(' || *at == '<';
    return strncmp(at, "...", 3) == 0 || strncmp(at, "…", strlen("…")) == 0;
}

static const char *last_token_end(const Salvager *s, const char *at) {
    while (at > s->text.ptr && char_is(at[-1], CHAR_SPACE))
        at--;
    return at;
}

static TextFault fault_at(Salvager *s, const char *at, const char *problem) {
    if (is_ellipsis(at))
        problem = "some text has been left out here";
    return (TextFault){(uint32_t)((*at ? at : last_token_end(s, at)) - s->text.ptr), problem};
}

static TextFault take_fault(Salvager *s) {
    TextReader *r = &s->reader;
    TextFault fault = fault_at(s, r->at, r->problem);
    s->is_too_deep |= r->depth > MAX_PROTO_DEPTH;
    r->problem = NULL;
    r->depth = 0;
    return fault;
}

static char *name_for_line(Salvager *s, uint32_t offset) {
    for (; s->counted < s->text.ptr + offset; s->counted++)
        if (*s->counted == '\n') {
            s->line++;
            s->rows_on_line = 0;
        }
    Arena *arena = s->reader.arena;
    Str name = s->rows_on_line++ ? arena_printf(arena, "line_%u_%u", s->line, s->rows_on_line)
                                 : arena_printf(arena, "line_%u", s->line);
    return (char *)name.ptr;
}

static void mark_node(Salvager *s, NodeDef *node, TextFault fault) {
    Arena *arena = s->reader.arena;
    node->name = *node->name ? node->name : name_for_line(s, fault.offset);
    node->op = *node->op ? node->op : UNREADABLE_OP;
    proto_add_unknown(arena, &node->base, TAG_FAULT, (Str){(const char *)&fault, sizeof fault});
}

static void add_node(Salvager *s, const Level *level, NodeDef *node) {
    for (; level; level = level->outer) {
        if (is_a(level->message, &graph_def__descriptor)) {
            proto_append(s->reader.arena, (GraphDef *)level->message, node, node);
            return;
        }
        if (is_a(level->message, &function_def__descriptor)) {
            proto_append(s->reader.arena, (FunctionDef *)level->message, node_def, node);
            return;
        }
    }
    vec_push(&s->outside, node);
}

static void add_error_row(Salvager *s, const Level *level, TextFault fault) {
    NodeDef *node = proto_new(s->reader.arena, &node_def__descriptor);
    mark_node(s, node, fault);
    add_node(s, level, node);
}

static void resume_at(Salvager *s, const char *at) {
    s->resumed = at;
    s->reader.comments.len = 0;
    text_advance(&s->reader, at);
}

/* Nodes. */

static bool is_node_field(Str name) {
    return text_find_field(&node_def__descriptor, name) != NULL;
}

/* The start of the next line that has a field of a node, and is indented no further than this. */
static const char *next_node_field(const char *at, size_t indent) {
    while ((at = strchr(at, '\n'))) {
        const char *word = scan_blanks(++at);
        if ((size_t)(word - at) <= indent && is_node_field(word_at(word)))
            return word;
    }
    return NULL;
}

static size_t blanks_before(const Salvager *s, const char *at) {
    const char *start = at;
    while (start > s->text.ptr && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    return (size_t)(at - start);
}

static bool starts_line(const Salvager *s, const char *at) {
    at -= blanks_before(s, at);
    return at == s->text.ptr || at[-1] == '\n';
}

/* Returns the first error. What follows a line of dots may be the end of another node. */
static TextFault read_node_fields(Salvager *s, NodeDef *node, char close) {
    TextReader *r = &s->reader;
    TextFault first = {0};
    size_t indent = blanks_before(s, r->at);
    while (!text_accept(r, close)) {
        const char *start = r->at;
        if (text_read_field(r, &node->base))
            continue;
        bool is_elided = is_ellipsis(r->at) && starts_line(s, r->at);
        const char *next = is_elided ? NULL : next_node_field(MAX(start, r->at), indent);
        TextFault fault = take_fault(s);
        first = first.message ? first : fault;
        if (!next)
            break;
        text_advance(r, next);
    }
    return first;
}

/* A function has attributes of its own, and a name would begin another node. */
static bool continues_node(const Level *level, Str name) {
    return is_node_field(name) && !str_is(name, "name") &&
           !text_find_field(level->message->descriptor, name);
}

static void salvage_node(Salvager *s, const Level *level, const char *opening) {
    TextReader *r = &s->reader;
    NodeDef *node = proto_new(r->arena, &node_def__descriptor);
    /* Ending the text there keeps a node that lacks its '}' from swallowing the next. */
    char *limit = (char *)next_landmark(level, opening), hidden = *limit;
    *limit = '\0';
    text_keep_comments(r, &node->base);
    text_advance(r, opening + 1);
    TextFault fault = read_node_fields(s, node, *opening == '{' ? '}' : '>');
    *limit = hidden;
    if (!fault.message && continues_node(level, word_at(r->at)))
        fault = fault_at(s, r->at, "this field comes after the '}' that ends its node");
    if (fault.message) {
        if (hidden && strcmp(fault.message, TEXT_ENDS_EARLY) == 0)
            fault.message = "this node lacks a '}'";
        mark_node(s, node, fault);
        resume_at(s, limit);
    }
    add_node(s, level, node);
}

/* What holds them. */

static void salvage_fields(Salvager *s, const Level *level, char close);

/* NULL if the field holds no nodes, or is there already. */
static Message *add_holder(Salvager *s, Message *outer, const Schema *schema) {
    Arena *arena = s->reader.arena;
    void *inner = proto_new(arena, schema);
    if (schema == &meta_graph__descriptor)
        proto_append(arena, (SavedModel *)outer, meta_graphs, inner);
    else if (schema == &graph_def__descriptor && !((MetaGraph *)outer)->graph_def)
        ((MetaGraph *)outer)->graph_def = inner;
    else if (schema == &function_library__descriptor && !((GraphDef *)outer)->library)
        ((GraphDef *)outer)->library = inner;
    else if (schema == &function_def__descriptor)
        proto_append(arena, (FunctionLibrary *)outer, function, inner);
    else
        return NULL;
    return inner;
}

/* The error takes the place of the first that was found in it. */
static void drop_function(Salvager *s, const Level *level, const char *start) {
    const FunctionDef *function = (const FunctionDef *)level->message;
    TextFault fault = {(uint32_t)(start - s->text.ptr),
                       "this function is left out, since its signature cannot be read"};
    if (function->n_node_def && proto_fault(&function->node_def[0]->base).message)
        fault.offset = proto_fault(&function->node_def[0]->base).offset;
    ((FunctionLibrary *)level->outer->message)->n_function--;
    add_error_row(s, level->outer, fault);
}

static void salvage_holder(Salvager *s, const Level *level, const char *opening) {
    const char *start = s->reader.at;
    text_keep_comments(&s->reader, level->message);
    text_advance(&s->reader, opening + 1);
    salvage_fields(s, level, *opening == '{' ? '}' : '>');
    if (is_a(level->message, &function_def__descriptor) &&
        !((FunctionDef *)level->message)->signature)
        drop_function(s, level, start);
}

static void salvage_stray_functions(Salvager *s, const Level *level) {
    GraphDef *graph = (GraphDef *)level->message;
    if (s->reader.at != s->resumed)
        add_error_row(s, level, fault_at(s, s->reader.at, "expected `library {` before this"));
    if (!graph->library)
        graph->library = proto_new(s->reader.arena, &function_library__descriptor);
    salvage_fields(s, &(Level){&graph->library->base, level}, '}');
}

/* An unknown field may as well be what is left of a node, so it is not taken on trust here. */
static void salvage_other(Salvager *s, const Level *level, const Field *field) {
    TextReader *r = &s->reader;
    const char *start = r->at;
    if (field && text_read_field(r, level->message))
        return;
    TextFault fault = field ? take_fault(s)
                      : *start == '}'
                          ? fault_at(s, start, "this '}' closes nothing")
                          : fault_at(s, start, "this text is no part of a node, and is left out");
    const char *next = next_landmark(level, start);
    if (field && s->text.ptr + fault.offset > next)
        fault = fault_at(s, start, "this field lacks a '}'");
    add_error_row(s, level, fault);
    resume_at(s, next);
}

static void salvage_field(Salvager *s, const Level *level, const Field *field) {
    const char *opening = field && field->type == PROTOBUF_C_TYPE_MESSAGE
                              ? opening_after(word_at(s->reader.at))
                              : NULL;
    Message *holder = opening ? add_holder(s, level->message, field->descriptor) : NULL;
    if (holder)
        salvage_holder(s, &(Level){holder, level}, opening);
    else if (opening && field->descriptor == &node_def__descriptor)
        salvage_node(s, level, opening);
    else if (is_stray_function(level, word_at(s->reader.at)))
        salvage_stray_functions(s, level);
    else
        salvage_other(s, level, field);
    if (!text_accept(&s->reader, ','))
        text_accept(&s->reader, ';');
}

static void salvage_fields(Salvager *s, const Level *level, char close) {
    TextReader *r = &s->reader;
    if (!s->first_graph && is_a(level->message, &graph_def__descriptor))
        s->first_graph = (GraphDef *)level->message;
    while (*r->at != close && !s->is_too_deep) {
        Str name = word_at(r->at);
        const Field *field = text_find_field(level->message->descriptor, name);
        if (*r->at && (field || !is_landmark(level->outer, name))) {
            salvage_field(s, level, field);
            continue;
        }
        /* The '}' may be among what the last error skipped. */
        if (r->at != s->resumed)
            add_error_row(s, level,
                          fault_at(s, r->at, *r->at ? "expected '}' here" : TEXT_ENDS_EARLY));
        s->resumed = r->at;
        return;
    }
    if (close)
        text_accept(r, close);
}

Message *pasted_salvage(Arena *arena, const Schema *schema, Buf *text) {
    Salvager s = {.reader = {.arena = arena}, .text = buf_str(text), .line = 1};
    s.counted = s.text.ptr;
    Message *root = proto_new(arena, schema);
    text_advance(&s.reader, s.text.ptr);
    text_keep_comments(&s.reader, root);
    salvage_fields(&s, &(Level){root}, '\0');
    text_keep_comments(&s.reader, root);
    for (size_t i = 0; s.first_graph && i < s.outside.count; i++)
        proto_append(arena, s.first_graph, node, s.outside.items[i]);
    vec_free(&s.outside);
    buf_free(&s.reader.bytes);
    buf_free(&s.reader.comments);
    return s.first_graph && !s.is_too_deep ? root : NULL;
}
