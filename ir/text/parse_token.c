/* The parser's state, its errors and its tokens. */
#include "ir/text/parser.h"

#include <errno.h>

enum { LONGEST_QUOTE = 24 };

void parser_init(Parser *p, Module *module, Str text) {
    *p = (Parser){
        .module = module, .end = str_end(text), .names.values = name_table_create(text.len)};
    p->base = text.ptr == module->source.data ? text.ptr : NULL;
    parse_advance(p, str_without_bom(text).ptr);
}

void parser_free(Parser *p) {
    vec_free(&p->result_names);
    vec_free(&p->operands);
    vec_free(&p->results);
    vec_free(&p->types);
    vec_free(&p->entries);
    vec_free(&p->regions);
    vec_free(&p->pieces);
    vec_free(&p->dims);
    vec_free(&p->kind_caches);
    names_free(&p->names);
    table_free(&p->known_dicts);
    buf_free(&p->decoded);
    arena_free(&p->arena);
}

void parse_fail(Parser *p, const char *format, ...) {
    if (p->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    p->error = arena_vprintf(&p->module->arena, format, arguments).ptr;
    va_end(arguments);
    p->error_at = parse_on_new_line(p) ? p->last_end : p->at;
}

void parse_complain(Parser *p, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&p->module->arena, format, arguments).ptr;
    va_end(arguments);
    vec_push(&p->module->syntax_errors, (SyntaxError){NULL, parse_offset(p, at), message});
}

void parse_reject(Parser *p, const char *at, const char *format, ...) {
    if (p->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&p->arena, format, arguments).ptr;
    va_end(arguments);
    if (p->base && p->draft) {
        parse_complain(p, at, "%s", message);
        return;
    }
    parse_fail(p, "%s", message);
    p->error_at = at;
}

void parse_expected(Parser *p, const char *what) {
    if (p->error)
        return;
    if (!*p->at || parse_on_new_line(p)) {
        parse_fail(p, "expected %s, but the %s ends", what, *p->at ? "line" : "text");
        return;
    }
    if (*p->at == '\033') {
        parse_fail(p, "expected %s, but found a terminal's colour code", what);
        return;
    }
    const char *end = scan_while(p->at + 1, char_is(*p->at, CHAR_NESTING) ? 0 : CHAR_NAME);
    while ((*end & 0xC0) == 0x80)
        end++;
    parse_fail(p, "expected %s, but found '%.*s'", what, (int)MIN(end - p->at, LONGEST_QUOTE),
               p->at);
}

bool parse_enter(Parser *p) {
    if (p->depth >= MAX_NESTING) {
        p->too_deep = true;
        parse_fail(p, "the text nests deeper than the limit of %d levels", MAX_NESTING);
    }
    if (p->error)
        return false;
    p->depth++;
    return true;
}

bool parse_on_new_line(const Parser *p) {
    return p->at > p->last_end && memchr(p->last_end, '\n', (size_t)(p->at - p->last_end));
}

void parse_expect_word(Parser *p, const char *word) {
    if (!parse_accept_word(p, word) && !p->error)
        parse_expected(p, arena_printf(&p->arena, "'%s'", word).ptr);
}

bool parse_accept_arrow(Parser *p) {
    if (!parse_sees(p, '-') || p->at[1] != '>')
        return false;
    parse_advance(p, p->at + 2);
    return true;
}

Str parse_string(Parser *p) {
    if (!parse_sees(p, '"')) {
        parse_expected(p, "a string in double quotes");
        return STR("");
    }
    const char *end = scan_string(p->at);
    if (!end) {
        parse_fail(p, "this string has no closing quote");
        return STR("");
    }
    Str text = str_between(p->at + 1, end - 1);
    if (memchr(text.ptr, '\\', text.len)) {
        p->decoded.len = 0;
        if (!string_decode(&p->decoded, text))
            parse_fail(p, "in a string, a backslash needs n, t, \", \\ or two hex digits after it");
        text = arena_str(&p->arena, buf_str(&p->decoded));
    }
    parse_advance(p, end);
    return text;
}

Str parse_word_or_string(Parser *p, const char *what) {
    if (parse_sees(p, '"'))
        return parse_string(p);
    if (p->error || !char_is(*p->at, CHAR_LETTER)) {
        parse_expected(p, what);
        return STR("");
    }
    Str word = str_between(p->at, scan_while(p->at, CHAR_WORD));
    parse_advance(p, str_end(word));
    return word;
}

Str parse_symbol_name(Parser *p) {
    if (!parse_accept(p, '@'))
        parse_expected(p, "a symbol such as @main");
    return parse_word_or_string(p, "the symbol's name");
}

int64_t parse_integer(Parser *p) {
    const char *digits = p->at + (*p->at == '-');
    if (p->error || !char_is(*digits, CHAR_DIGIT)) {
        parse_expected(p, "an integer");
        return 0;
    }
    char *end = NULL;
    errno = 0;
    int64_t number = strtoll(p->at, &end, 10);
    if (errno)
        parse_fail(p, "this number does not fit in 64 bits");
    parse_advance(p, end);
    return number;
}

/* A bracket that is never closed must not be looked for to the end of the file on every line. */
static const char *find_partner(const char *at) {
    enum { NEAR = 1 << 10 };
    const char *end = scan_brackets(at, NEAR);
    if (end)
        return end;
    const char *line = at;
    do
        line = scan_trivia(scan_line(line));
    while (*line && !scan_at_definition(line) &&
           (*line != '#' || scan_name(line + 1).len == 0 ||
            *scan_blanks(str_end(scan_name(line + 1))) != '='));
    return scan_brackets(at, (size_t)(line - at));
}

Str parse_brackets(Parser *p) {
    const char *start = p->at, *end = p->error ? NULL : find_partner(start);
    if (!end) {
        parse_fail(p, "this '%c' is never closed", *start);
        return STR("<>");
    }
    parse_advance(p, end);
    return str_between(start, end);
}

bool parse_open(Parser *p, char open, char close) {
    parse_expect(p, open);
    return !p->error && !parse_accept(p, close);
}

bool parse_next(Parser *p, char close) {
    if (parse_accept(p, ','))
        return true;
    if (!parse_accept(p, close))
        parse_expected(p, (char[]){'\'', ',', '\'', ' ', 'o', 'r', ' ', '\'', close, '\'', '\0'});
    return false;
}

Str parse_optional_location(Parser *p) {
    const char *start = p->at;
    if (!parse_accept_word(p, "loc"))
        return (Str){0};
    if (!parse_sees(p, '('))
        parse_expect(p, '(');
    Str inside = parse_brackets(p);
    return p->error ? (Str){0} : module_keep(p->module, str_between(start, str_end(inside)));
}
