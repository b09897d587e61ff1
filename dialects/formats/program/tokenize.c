/* Splits a program into tokens. It accepts more than the subset, since some code is skipped. */
#include "dialects/formats/program/syntax.h"
#include "ir/text/scan.h"

typedef struct Tokenizer {
    Program *program;
    const char *at;
    uint32_t line;
    Vec(Str) indents;
    Vec(SourceToken) brackets; /* that are open */
} Tokenizer;

bool program_fail(Program *p, uint32_t line, const char *format, ...) {
    if (p->failed)
        return false;
    p->failed = true;
    va_list arguments;
    va_start(arguments, format);
    buf_printf(p->error, "line %u: ", line);
    buf_vprintf(p->error, format, arguments);
    va_end(arguments);
    return false;
}

static void add_token(Tokenizer *t, TokenKind kind, const char *end) {
    vec_push(&t->program->tokens, (SourceToken){kind, t->line, str_between(t->at, end)});
    for (; t->at < end; t->at++)
        t->line += *t->at == '\n';
}

static Str current_indent(const Tokenizer *t) {
    return t->indents.count ? vec_last(&t->indents) : (Str){0};
}

static void read_indent(Tokenizer *t) {
    t->at += strspn(t->at, "\f");
    Str indent = str_between(t->at, scan_blanks(t->at));
    t->at = str_end(indent);
    if (!*t->at || *t->at == '\n' || *t->at == '#')
        return;
    if (indent.len > current_indent(t).len && str_starts(indent, current_indent(t))) {
        vec_push(&t->indents, indent);
        add_token(t, TOKEN_INDENT, t->at);
    }
    for (; indent.len < current_indent(t).len; t->indents.count--)
        add_token(t, TOKEN_DEDENT, t->at);
    if (!str_eq(indent, current_indent(t)))
        program_fail(t->program, t->line,
                     "this line is indented like no block above it; count its spaces and tabs");
}

static const char *string_end(Tokenizer *t, const char *quote) {
    size_t width = quote[1] == *quote && quote[2] == *quote ? 3 : 1;
    const char *at = quote + width;
    for (; *at && (width > 1 || *at != '\n'); at += *at == '\\' && at[1] ? 2 : 1)
        if (strncmp(at, quote, width) == 0)
            return at + width;
    program_fail(t->program, t->line, "this string is never closed");
    return at;
}

/* Characters beyond ASCII stay together, so that a message can quote them. */
static bool is_name_char(char c) {
    return (char_is(c, CHAR_WORD) && c != '.' && c != '$') || (unsigned char)c >= 0x80;
}

static const char *name_end(const char *at) {
    while (is_name_char(*at))
        at++;
    return at;
}

static const char *number_end(const char *at) {
    bool is_hexadecimal = at[1] == 'x' || at[1] == 'X';
    for (at++; is_name_char(*at) || *at == '.' ||
               ((*at == '-' || *at == '+') && !is_hexadecimal && strchr("eE", at[-1]));)
        at++;
    return at;
}

static const char *symbol_end(const char *at) {
    if (at[0] == '-' && at[1] == '>')
        return at + 2;
    const char *end = at + 1 + (at[1] == *at && strchr("*/<>", *at));
    return end + (*end == '=' && strchr("+-*/%<>=!&|^", *at));
}

static void read_symbol(Tokenizer *t) {
    char c = *t->at;
    add_token(t, TOKEN_SYMBOL, symbol_end(t->at));
    if (strchr("([{", c))
        vec_push(&t->brackets, vec_last(&t->program->tokens));
    else if (strchr(")]}", c) && t->brackets.count)
        t->brackets.count--;
}

static void end_line(Tokenizer *t) {
    const Program *p = t->program;
    if (p->tokens.count && vec_last(&p->tokens).kind != TOKEN_NEWLINE)
        add_token(t, TOKEN_NEWLINE, t->at);
}

static void read_line_break(Tokenizer *t) {
    if (!t->brackets.count)
        end_line(t);
    t->at++;
    t->line++;
    if (!t->brackets.count)
        read_indent(t);
}

static void read_token(Tokenizer *t) {
    const char *at = t->at, *word_end = name_end(at);
    if (*at == '\n') {
        read_line_break(t);
    } else if (*at == '\\' && at[1] == '\n') {
        t->at += 2;
        t->line++;
    } else if (strchr(" \t\f#", *at)) {
        t->at = *at == '#' ? scan_line(at) : at + 1;
    } else if (char_is(at[*at == '.'], CHAR_DIGIT)) {
        add_token(t, TOKEN_NUMBER, number_end(at));
    } else if ((*word_end == '"' || *word_end == '\'') && at + strspn(at, "rRfFbBuU") == word_end) {
        add_token(t, TOKEN_STRING, string_end(t, word_end));
    } else if (word_end > at) {
        add_token(t, TOKEN_NAME, word_end);
    } else {
        read_symbol(t);
    }
}

void program_tokenize(Program *p, Str text) {
    Tokenizer t = {p, text.ptr, 1};
    read_indent(&t);
    while (*t.at && !p->failed)
        read_token(&t);
    if (t.at < str_end(text))
        program_fail(p, t.line, "there is a null byte here; save the file as plain text");
    if (t.brackets.count)
        program_fail(p, vec_last(&t.brackets).line, "this `%c` is never closed",
                     *vec_last(&t.brackets).text.ptr);
    end_line(&t);
    t.line = p->tokens.count ? vec_last(&p->tokens).line : 1;
    for (; t.indents.count; t.indents.count--)
        add_token(&t, TOKEN_DEDENT, t.at);
    add_token(&t, TOKEN_END, t.at);
    vec_free(&t.indents);
    vec_free(&t.brackets);
}
