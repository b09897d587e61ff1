/* The top level of a file, and the ways into the parser. */
#include "ir/support/signals.h"
#include "ir/text/parser.h"

/* Aliases are written out where they are used, and each in a chain may double the one before.
 * `room` bounds the expansion: a value costs 1, and a type the length of its text. */
static bool fits_written_out(const Attr *attr, unsigned depth, size_t *room) {
    size_t size = 1 + (attr->type ? attr->type->text.len : 0);
    if (depth > MAX_NESTING || size > *room)
        return false;
    *room -= size;
    for (uint32_t i = 0; i < attr->count; i++)
        if (!fits_written_out(attr->entries[i].value, depth + 1, room))
            return false;
    return true;
}

/* MLIR numbers its aliases in order, and a name above all earlier ones needs no lookup. */
static bool is_new_alias(Parser *p, Str name) {
    Str highest = p->highest_alias;
    if (name.len != highest.len ? name.len < highest.len : str_compare(name, highest) <= 0)
        return !module_alias(p->module, name);
    p->highest_alias = name;
    return true;
}

static void parse_alias(Parser *p) {
    const char *start = p->at;
    Alias alias = {.name = str_between(start, scan_while(start + 1, CHAR_NAME))};
    parse_advance(p, str_end(alias.name));
    parse_expect(p, '=');
    if (alias.name.len == 1 || memchr(start, '.', alias.name.len))
        parse_reject(p, start, "an alias needs a name, and one without a dot");
    if (*start == '!') {
        parse_accept_word(p, "type");
        alias.attr = attr_type(p->module, parse_type(p));
    } else {
        alias.text = parse_optional_location(p);
        alias.attr = alias.text.len ? NULL : parse_attr(p);
    }
    size_t room = (size_t)(p->last_end - start) + MAX_ALIAS_GROWTH;
    if (!p->error && alias.attr && !fits_written_out(alias.attr, 1, &room))
        parse_fail(p, "the aliases in %.*s make it too large or too deep", STR_ARG(alias.name));
    if (!p->error && !is_new_alias(p, alias.name))
        parse_reject(p, start, "%.*s is defined a second time", STR_ARG(alias.name));
    if (!p->error)
        vec_push(&p->module->alias_order, arena_copy(&p->module->arena, &alias, sizeof alias));
}

static void parse_trailer(Parser *p) {
    const char *start = p->at;
    parse_metadata(p);
    if (!p->error)
        vec_push(&p->module->trailers, str_between(start, p->last_end));
}

/* Returns false, having read nothing, if this is neither. A faulty one is then read as a broken op.
 */
static bool parse_alias_or_trailer(Parser *p) {
    const char *start = p->at, *before = p->last_end;
    if (*start == '#' || *start == '!')
        parse_alias(p);
    else if (parse_sees_metadata(p))
        parse_trailer(p);
    if (p->error) {
        p->at = start;
        p->last_end = before;
    }
    return p->at > start;
}

/* Aliases and trailers are not ops: for saving they count as the text between ops. */
static void parse_top_level(Parser *p, Block *block) {
    const char *lead = p->last_end;
    block->region->open = parse_offset(p, lead);
    while (*p->at && !p->too_deep) {
        if (parse_alias_or_trailer(p))
            continue;
        parse_op(p, block, lead);
        lead = scan_trailing_comment(p->last_end);
    }
    block->region->tail = parse_offset(p, lead);
    block->region->close = parse_offset(p, p->end);
}

bool parse_module(Module *module, Buf *error) {
    Str source = buf_str(&module->source);
    const char *newline = str_find(source, STR("\n"));
    module->spelling.crlf = newline && newline > source.ptr && newline[-1] == '\r';
    arena_expect(&module->arena, source.len);
    Parser parser, *p = &parser;
    parser_init(p, module, source);
    Pace pace = until_a_signal();
    p->pace = &pace;
    Scope outer = names_open_scope(p, module->root->kind);
    parse_top_level(p, op_body(module->root));
    names_close_scope(p, &outer);
    if (p->too_deep || p->at < p->end) {
        uint32_t line = module_position(module, parse_offset(p, p->at)).line;
        fail(error, "line %u: %s", line,
             p->too_deep ? p->error : "a NUL byte cannot stand in MLIR text");
    }
    bool ok = !p->too_deep && p->at >= p->end;
    parser_free(p);
    return ok;
}

static const void *finish_text(Parser *p, const void *result, Buf *error) {
    if (*p->at)
        parse_expected(p, "nothing more");
    if (p->error && error)
        fail(error, "%s", p->error);
    result = p->error ? NULL : result;
    parser_free(p);
    return result;
}

const Type *parse_type_text(Module *module, const char *text, Buf *error) {
    Parser parser;
    parser_init(&parser, module, str_of(text));
    return finish_text(&parser, parse_type(&parser), error);
}

const Attr *parse_attr_text(Module *module, const char *text, Buf *error) {
    Parser parser;
    parser_init(&parser, module, str_of(text));
    return finish_text(&parser, parse_attr(&parser), error);
}

bool parse_loose_ops(Module *module, Str text, OpList *ops, Buf *error) {
    Parser parser, *p = &parser;
    parser_init(p, module, arena_str(&module->arena, text));
    size_t first_error = module->syntax_errors.count;
    Block *block = block_create(module);
    Scope outer = names_open_scope(p, module->root->kind);
    while (*p->at && !p->too_deep)
        parse_op(p, block, p->at);
    names_close_scope(p, &outer);
    bool ok = !p->too_deep && module->syntax_errors.count == first_error;
    if (!ok)
        fail(error, "%s",
             p->too_deep ? p->error : module->syntax_errors.items[first_error].message);
    module->syntax_errors.count = first_error;
    while (block->first) {
        vec_push(ops, block->first);
        op_place(block->first, NULL, NULL);
    }
    parser_free(p);
    return ok;
}
