/* The `{-# ... #-}` sections of a file, and the constants whose bytes they hold. */
#include "ir/dense.h"
#include "ir/text/parser.h"

enum { ALIGNMENT_DIGITS = 8 };

static const char opening[] = "{-#", closing[] = "#-}";

bool parse_sees_metadata(const Parser *p) {
    return *p->at == *opening && strncmp(p->at, opening, strlen(opening)) == 0;
}

/* A blob is written "0x", its alignment in four bytes, and then its data. */
static bool is_blob(Str text) {
    if (!str_starts(text, STR("0x")) || text.len < 2 + ALIGNMENT_DIGITS)
        return false;
    int ones = 0;
    for (size_t i = 2; i < 2 + ALIGNMENT_DIGITS; i++)
        ones += __builtin_popcount((unsigned)hex_digit(text.ptr[i]));
    return ones <= 1;
}

static void parse_blob(Parser *p, Str key) {
    Module *module = p->module;
    const char *start = p->at;
    Str text = parse_string(p);
    if (!p->error && !is_blob(text)) {
        parse_fail(p, "the resource %.*s must begin with 0x and a power of two in four bytes",
                   STR_ARG(key));
        p->error_at = start;
    }
    if (p->error)
        return;
    Str digits = module_keep(module, str_skip(text, 2 + ALIGNMENT_DIGITS));
    map_pair(&module->blobs, &module->arena, module_keep(module, key))->value =
        arena_copy(&module->arena, &digits, sizeof digits);
}

static Str parse_key(Parser *p) {
    Str key = parse_word_or_string(p, "a name");
    parse_expect(p, ':');
    return key;
}

static void parse_resource_group(Parser *p, bool holds_blobs) {
    for (bool more = parse_open(p, '{', '}'); more; more = parse_next(p, '}')) {
        Str key = parse_key(p);
        if (holds_blobs)
            parse_blob(p, key);
        else
            parse_word_or_string(p, "a string, true or false");
    }
}

static void parse_section(Parser *p) {
    bool of_dialects = parse_accept_word(p, "dialect_resources");
    if (!of_dialects && !parse_accept_word(p, "external_resources"))
        parse_expected(p, "dialect_resources or external_resources");
    parse_expect(p, ':');
    for (bool more = parse_open(p, '{', '}'); more; more = parse_next(p, '}'))
        parse_resource_group(p, str_is(parse_key(p), "builtin") && of_dialects);
}

void parse_metadata(Parser *p) {
    parse_advance(p, p->at + strlen(opening));
    for (bool more = *p->at != *closing; more; more = parse_accept(p, ','))
        parse_section(p);
    if (p->error || strncmp(p->at, closing, strlen(closing)) != 0)
        parse_expected(p, "'#-}'");
    else
        parse_advance(p, p->at + strlen(closing));
}

/* The data comes after its uses, so the first of them looks ahead. Errors wait for their turn. */
static void read_metadata_ahead(const Parser *p) {
    Parser ahead = {.module = p->module, .base = p->base, .end = p->end};
    for (const char *at = p->at; *(at += strcspn(at, "\"/{"));) {
        const char *next = *at == '"'            ? scan_string(at)
                           : scan_at_comment(at) ? scan_line(at)
                                                 : at + 1;
        ahead.at = at;
        if (parse_sees_metadata(&ahead)) {
            ahead.error = NULL;
            parse_metadata(&ahead);
            next = ahead.last_end;
        }
        at = next ? next : scan_line(at);
    }
    parser_free(&ahead);
}

static const Str *blob_named(Parser *p, Str key) {
    if (p->base && !p->has_read_ahead && !str_is(key, "__elided__")) {
        p->has_read_ahead = true;
        read_metadata_ahead(p);
    }
    return map_value(&p->module->blobs, key);
}

Attr parse_dense_resource(Parser *p, const char *start) {
    parse_expect(p, '<');
    Str key = parse_word_or_string(p, "the resource's name");
    parse_expect(p, '>');
    Str text = str_between(start, p->last_end);
    const Type *type = parse_constant_type(p);
    const Str *digits =
        !p->error && key.len && dense_element_size(type) ? blob_named(p, key) : NULL;
    return digits ? (Attr){.kind = ATTR_DENSE, .name = key, .text = *digits, .type = type}
                  : (Attr){.kind = ATTR_OTHER, .text = text, .type = type};
}
