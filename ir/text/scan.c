#include "ir/text/scan.h"

enum {
    LETTER = CHAR_LETTER | CHAR_WORD | CHAR_NAME,
    PUNCTUATION = CHAR_WORD | CHAR_NAME,
};

__extension__ const uint8_t char_classes[256] = {
    [' '] = CHAR_SPACE,
    ['\t'] = CHAR_SPACE,
    ['\r'] = CHAR_SPACE,
    ['\n'] = CHAR_SPACE,
    ['0' ... '9'] = CHAR_DIGIT | CHAR_WORD | CHAR_NAME,
    ['a' ... 'z'] = LETTER,
    ['A' ... 'Z'] = LETTER,
    ['_'] = LETTER,
    ['$'] = PUNCTUATION,
    ['.'] = PUNCTUATION,
    ['-'] = CHAR_NAME,
    ['('] = CHAR_NESTING,
    [')'] = CHAR_NESTING,
    ['['] = CHAR_NESTING,
    [']'] = CHAR_NESTING,
    ['{'] = CHAR_NESTING,
    ['}'] = CHAR_NESTING,
    ['<'] = CHAR_NESTING,
    ['>'] = CHAR_NESTING,
    ['"'] = CHAR_NESTING,
    ['/'] = CHAR_NESTING,
    ['\0'] = CHAR_NESTING,
};

/* Most strings are short, and the rest are megabytes of weights. */
static const char *next_in_string(const char *at) {
    for (const char *near = at + 32; at < near; at++)
        if (*at == '"' || *at == '\\' || *at == '\n' || !*at)
            return at;
    return at + strcspn(at, "\"\\\n");
}

const char *scan_string(const char *at) {
    at = next_in_string(at + 1);
    while (at[0] == '\\' && at[1] && at[1] != '\n')
        at = next_in_string(at + 2);
    return *at == '"' ? at + 1 : NULL;
}

/* Neither an arrow closes anything, nor the `>=` of an affine set. */
static bool is_closing(const char *at, bool in_parentheses) {
    if (*at == '>')
        return at[-1] != '-' && !(at[1] == '=' && (in_parentheses || at[-1] == ' '));
    return *at == ')' || *at == ']' || *at == '}';
}

static bool is_opening(const char *at) {
    return *at == '(' || *at == '[' || *at == '{' || (*at == '<' && at[1] != '=');
}

const char *scan_brackets(const char *at, size_t limit) {
    const char *start = at++;
    ptrdiff_t parentheses = 0;
    for (size_t depth = 1; depth;) {
        while (!char_is(*at, CHAR_NESTING))
            at++;
        if (!*at || (size_t)(at - start) > limit)
            return NULL;
        if (*at == '"') {
            at = scan_string(at);
            if (!at)
                return NULL;
        } else if (scan_at_comment(at)) {
            at = scan_line(at);
        } else {
            depth = depth + is_opening(at) - is_closing(at, parentheses > 0);
            parentheses += (*at == '(') - (*at == ')');
            at++;
        }
    }
    return at;
}

bool scan_at_definition(const char *at) {
    while (*at == '%') {
        at = scan_blanks(scan_while(at + 1, CHAR_NAME));
        if (*at == ':')
            at = scan_blanks(scan_while(scan_blanks(at + 1), CHAR_DIGIT));
        if (*at == '=') {
            at = scan_trivia(at + 1);
            return *at == '"' || char_is(*at, CHAR_LETTER);
        }
        if (*at != ',')
            return false;
        at = scan_blanks(at + 1);
    }
    return false;
}

bool is_bare_word(Str text) {
    for (size_t i = 0; i < text.len; i++)
        if (!char_is(text.ptr[i], i ? CHAR_WORD : CHAR_LETTER))
            return false;
    return text.len > 0;
}

int hex_digit(char c) {
    int letter = c | 0x20;
    if (c >= '0' && c <= '9')
        return c - '0';
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

bool string_decode(Buf *out, Str escaped) {
    static const char letters[] = "nt\"\\", bytes[] = "\n\t\"\\";
    for (;;) {
        size_t before = escaped.len;
        Str plain = str_cut(&escaped, '\\');
        buf_add(out, plain);
        if (plain.len == before)
            return true;
        const char *at = escaped.ptr;
        const char *letter = escaped.len ? memchr(letters, at[0], sizeof letters - 1) : NULL;
        if (letter)
            buf_char(out, bytes[letter - letters]);
        else if (escaped.len >= 2 && hex_digit(at[0]) >= 0 && hex_digit(at[1]) >= 0)
            buf_char(out, (char)(hex_digit(at[0]) * 16 + hex_digit(at[1])));
        else
            return false;
        escaped = str_skip(escaped, letter ? 1 : 2);
    }
}

static bool needs_escape(char c) {
    return (unsigned char)(c - ' ') >= 0x7F - ' ' || c == '"' || c == '\\';
}

/* With no early exit, the compiler takes many bytes at a time. */
static bool has_escapes(Str bytes) {
    unsigned char any = 0;
    for (size_t i = 0; i < bytes.len; i++)
        any |= needs_escape(bytes.ptr[i]);
    return any;
}

void string_encode(Buf *out, Str bytes) {
    static const char digits[] = "0123456789ABCDEF";
    size_t plain = 0;
    for (size_t i = has_escapes(bytes) ? 0 : bytes.len; i < bytes.len; i++) {
        unsigned char c = (unsigned char)bytes.ptr[i];
        if (!needs_escape(bytes.ptr[i]))
            continue;
        char escape[] = {'\\', digits[c >> 4], digits[c & 15]};
        buf_add(out, (Str){bytes.ptr + plain, i - plain});
        buf_add(out, c == '\\' ? STR("\\\\") : (Str){escape, sizeof escape});
        plain = i + 1;
    }
    buf_add(out, str_skip(bytes, plain));
}

bool word_is_among(Str word, const char *words) {
    for (Str rest = str_of(words); rest.len;)
        if (str_eq(str_cut(&rest, ' '), word))
            return true;
    return false;
}
