/* Numbers and strings. */
#include "dialects/formats/program/syntax.h"
#include "ir/text/scan.h"

#include <ctype.h>

static int number_base(const char *digits) {
    int mark = *digits == '0' ? tolower((unsigned char)digits[1]) : 0;
    return mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10;
}

static void read_number(Program *p, Syntax *literal, Str text) {
    char *digits = arena_alloc(&p->arena, text.len + 1), *end = digits;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '_')
            *end++ = text.ptr[i];
    int base = number_base(digits);
    const char *start = base == 10 ? digits : digits + 2;
    literal->type = base == 10 && strpbrk(digits, ".eE") ? SCALAR_FLOAT : SCALAR_INT;
    literal->number =
        literal->type == SCALAR_FLOAT ? strtod(start, &end) : (double)strtoull(start, &end, base);
    bool is_padded =
        literal->type == SCALAR_INT && base == 10 && *start == '0' && literal->number > 0;
    if (*end || end == start || is_padded)
        program_fail(p, literal->line, "`%.*s` is neither an int nor a float", STR_ARG(text));
}

static void add_unescaped(Program *p, Buf *out, Str body) {
    static const char marks[] = "nt\\'\"", meanings[] = "\n\t\\'\"";
    for (size_t i = 0; i < body.len; i++) {
        const char *mark = body.ptr[i] == '\\' ? strchr(marks, body.ptr[i + 1]) : NULL;
        if (mark)
            buf_char(out, meanings[mark - marks]);
        else if (body.ptr[i] != '\\')
            buf_char(out, body.ptr[i]);
        else if (body.ptr[i + 1] != '\n')
            program_fail(p, p->token->line, "the only escapes are \\n, \\t, \\\\ and quotes");
        i += body.ptr[i] == '\\';
    }
}

static void add_string(Program *p, Buf *out, Str text) {
    if (char_is(*text.ptr, CHAR_LETTER)) {
        program_fail(p, p->token->line,
                     "only plain strings are in the subset; write print(\"n is\", n)");
        return;
    }
    size_t quotes = text.len > 2 && text.ptr[1] == text.ptr[0] ? 3 : 1;
    add_unescaped(p, out, (Str){text.ptr + quotes, text.len - 2 * quotes});
}

Syntax *syntax_literal(Program *p) {
    Syntax *literal = syntax_new(p, (Syntax){SYNTAX_LITERAL, p->token->line, .type = SCALAR_TEXT});
    if (p->token->kind == TOKEN_NUMBER) {
        read_number(p, literal, p->token++->text);
        return literal;
    }
    Buf bytes = {0};
    for (; p->token->kind == TOKEN_STRING; p->token++)
        add_string(p, &bytes, p->token->text);
    literal->text = arena_str(&p->arena, buf_str(&bytes));
    buf_free(&bytes);
    return literal;
}
