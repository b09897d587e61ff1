#include "tui/session/syntax.h"

#include <ctype.h>

/* Bytes beyond ASCII count, so that no character is cut in two. */
static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || (byte & 0x80) || (byte && strchr("_.$#", byte));
}

static size_t string_length(Str text) {
    size_t length = 1;
    while (length < text.len && text.ptr[length] != '"')
        length += text.ptr[length] == '\\' ? 2 : 1;
    return MIN(length + 1, text.len);
}

/* Up to the end of the bracket that opens at `length`. */
static size_t group_length(Str text, size_t length, char open, char close) {
    for (int depth = 0; length < text.len;) {
        char byte = text.ptr[length];
        length += byte == '"' ? string_length(str_skip(text, length)) : 1;
        depth += (byte == open) - (byte == close);
        if (!depth)
            break;
    }
    return length;
}

static Style word_style(Str text, size_t *length) {
    Str word = {text.ptr, *length}, rest = str_skip(text, *length);
    if (str_is(word, "loc") && str_starts(rest, STR("("))) {
        *length = group_length(text, *length, '(', ')');
        return STYLE_FAINT;
    }
    if (*word.ptr == '!' || str_is(word, "tensor") || str_is(word, "memref")) {
        *length = str_starts(rest, STR("<")) ? group_length(text, *length, '<', '>') : *length;
        return STYLE_TYPE;
    }
    if (*word.ptr == '%')
        return STYLE_STRONG;
    if (*word.ptr == '@' || *word.ptr == '^')
        return STYLE_STRUCTURE;
    bool is_op = isalpha((unsigned char)*word.ptr) && !str_starts(rest, STR(" =")) &&
                 (str_find(word, STR(".")) || str_is(word, "module") || str_is(word, "return"));
    return is_op ? STYLE_KIND : STYLE_PLAIN;
}

void styled_mlir(Buf *out, Str line) {
    while (line.len) {
        size_t length = 1;
        Style style = STYLE_PLAIN;
        if (str_starts(line, STR("//"))) {
            length = line.len;
            style = STYLE_FAINT;
        } else if (*line.ptr == '"') {
            length = string_length(line);
            style = str_starts(str_skip(line, length), STR("(")) ? STYLE_KIND : STYLE_CONTROL;
        } else if (is_word_byte(*line.ptr) || (*line.ptr && strchr("%@^!", *line.ptr))) {
            while (length < line.len && is_word_byte(line.ptr[length]))
                length++;
            style = word_style(line, &length);
        }
        styled(out, style, *line.ptr == '\t' ? STR(" ") : (Str){line.ptr, length});
        line = str_skip(line, length);
    }
}

static Style python_word_style(Str word, Str rest) {
    static const char *const keywords[] = {"and", "assert", "def", "elif", "else",   "for",  "if",
                                           "in",  "not",    "or",  "pass", "return", "while"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (str_is(word, keywords[i]))
            return STYLE_STRUCTURE;
    return str_starts(rest, STR("(")) ? STYLE_KIND : STYLE_PLAIN;
}

void styled_python(Buf *out, Str line) {
    while (line.len) {
        size_t length = 1;
        Style style = STYLE_PLAIN;
        if (*line.ptr == '#') {
            length = line.len;
            style = STYLE_FAINT;
        } else if (*line.ptr == '"') {
            length = string_length(line);
            style = STYLE_CONTROL;
        } else if (is_word_byte(*line.ptr)) {
            while (length < line.len && is_word_byte(line.ptr[length]) && line.ptr[length] != '#')
                length++;
            style = python_word_style((Str){line.ptr, length}, str_skip(line, length));
        }
        styled(out, style, *line.ptr == '\t' ? STR(" ") : (Str){line.ptr, length});
        line = str_skip(line, length);
    }
}
