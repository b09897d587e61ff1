#include "dialects/formats/log/text.h"

#include "dialects/formats/document.h"
#include "ir/support/escape.h"
#include "ir/text/scan.h"

#include <iconv.h>

bool log_text_quotes_ir(Str text) {
    return str_find(text, STR(LOG_DUMP_TITLE)) || str_find(text, STR(LOG_CURRENT_OPERATION));
}

/* Stops at the first unit that is no character. */
static void add_utf16(Buf *out, Str text, bool is_big_endian) {
    if (text.len < 2)
        return;
    iconv_t converter = iconv_open("UTF-8", is_big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return;
    size_t room = text.len / 2 * 3;
    char *from = (char *)text.ptr, *to = buf_extend(out, room);
    iconv(converter, &from, &text.len, &to, &room);
    out->len -= room;
    iconv_close(converter);
}

bool log_text_from_utf16(Buf *out, Str text) {
    bool is_big_endian = str_starts(text, STR("\xFE\xFF"));
    bool has_mark = is_big_endian || str_starts(text, STR("\xFF\xFE"));
    if (!has_mark && !format_looks_utf16(text))
        return false;
    add_utf16(out, str_skip(text, has_mark ? 2 : 0), is_big_endian || !text.ptr[0]);
    return true;
}

/* The number that these hexadecimal digits begin with, or -1. */
static int hex_number(Str text, size_t digits) {
    int number = text.len < digits ? -1 : 0;
    for (size_t i = 0; i < digits && number >= 0; i++)
        number = hex_digit(text.ptr[i]) < 0 ? -1 : number * 16 + hex_digit(text.ptr[i]);
    return number;
}

/* Takes what follows a backslash in JSON or Python, and returns the text after it. */
static Str add_escape(Buf *out, Str text) {
    static const char letters[] = "ntrb\\/'\"", meanings[] = "\n\t\r\b\\/'\"";
    const char *letter = text.len ? memchr(letters, text.ptr[0], sizeof letters - 1) : NULL;
    if (letter) {
        buf_char(out, meanings[letter - letters]);
        return str_skip(text, 1);
    }
    size_t digits = str_starts(text, STR("u")) ? 4 : str_starts(text, STR("x")) ? 2 : 0;
    int code = digits ? hex_number(str_skip(text, 1), digits) : -1;
    if (code < 0) {
        buf_char(out, '\\');
        return text;
    }
    if (digits == 2 || code < 0x80)
        buf_char(out, (char)code);
    else
        add_utf16(out, (Str){(char[]){(char)(code >> 8), (char)code}, 2}, true);
    return str_skip(text, 1 + digits);
}

static void add_unescaped(Buf *out, Str text) {
    for (const char *at = NULL; (at = str_find(text, STR("\\")));) {
        buf_add(out, str_between(text.ptr, at));
        text = add_escape(out, str_between(at + 1, str_end(text)));
    }
    buf_add(out, text);
}

/* Takes the next string off JSON text, without its quotes. */
static Str take_json_string(Str *text) {
    str_cut(text, '"');
    size_t length = 0;
    while (length < text->len && text->ptr[length] != '"')
        length += text->ptr[length] == '\\' ? 2 : 1;
    Str string = {text->ptr, MIN(length, text->len)};
    *text = str_skip(*text, MIN(length + 1, text->len));
    return string;
}

/* The output in a notebook, a container's log or a server's reply; not a notebook's source. */
static bool add_json_output(Buf *out, Str text, Pace *pace) {
    static const char *const keys[] = {"text", "traceback", "evalue", "error",  "log",
                                       "msg",  "message",   "stderr", "stdout", "textPayload"};
    Str start = str_trim(text);
    while (str_starts(start, STR("[")))
        start = str_trim(str_skip(start, 1));
    if (!str_starts(start, STR("{")) || !str_starts(str_trim(str_skip(start, 1)), STR("\"")))
        return false;
    for (bool is_output = false; text.len && pace_step(pace);) {
        Str string = take_json_string(&text);
        if (str_starts(text, STR(":")) || str_starts(text, STR(" :"))) {
            is_output = false;
            for (size_t i = 0; i < COUNT_OF(keys); i++)
                is_output |= str_is(string, keys[i]);
        } else if (is_output) {
            add_unescaped(out, string);
            buf_puts(out, str_ends(buf_str(out), STR("\n")) ? "" : "\n");
        }
    }
    return out->len > 0;
}

/* Whether Python printed several lines as one string, as against IR or a Windows path. */
static bool has_escaped_lines(Str line) {
    const char *escape = str_find(line, STR("\\n"));
    Str before = escape ? str_trim(str_between(line.ptr, escape)) : (Str){0};
    return before.len && (str_find(before, STR("'")) || str_find(before, STR("\""))) &&
           !strchr("%#/", before.ptr[0]) && !str_find(before, STR("\"(")) &&
           !str_find(before, STR(" = ")) && !str_find(before, STR("File \""));
}

static bool add_escaped_lines(Buf *out, Str text, Pace *pace) {
    if (!str_find(text, STR("\\n")))
        return false;
    while (text.len && pace_step(pace)) {
        Str line = str_cut(&text, '\n');
        if (has_escaped_lines(line))
            add_unescaped(out, line);
        else
            buf_add(out, line);
        buf_char(out, '\n');
    }
    return true;
}

static bool add_without_codes(Buf *out, Str text, Pace *pace) {
    if (!has_terminal_codes(text))
        return false;
    strip_terminal_codes(out, text);
    return true;
}

static bool add_with_plain_spaces(Buf *out, Str text, Pace *pace) {
    if (str_find(text, NO_BREAK_SPACE))
        buf_add_with_plain_spaces(out, text);
    return out->len > 0;
}

static bool is_digit_at(Str text, size_t index) {
    return index < text.len && char_is(text.ptr[index], CHAR_DIGIT);
}

/* A time of day, perhaps after a date and in brackets, and one blank: the rest is indentation. */
static Str without_timestamp(Str line) {
    size_t at = str_starts(line, STR("[")), colons = 0;
    if (!is_digit_at(line, at))
        return line;
    for (; at < line.len; at++) {
        char c = line.ptr[at];
        colons += c == ':' && is_digit_at(line, at + 1);
        bool joins_date = c == ' ' && !colons && is_digit_at(line, at + 1);
        if (!char_is(c, CHAR_DIGIT) && !joins_date && !strchr("-:.,/+TZ]", c))
            break;
    }
    bool ends = at == line.len || char_is(line.ptr[at], CHAR_SPACE);
    return colons >= 2 && ends ? str_skip(line, MIN(at + 1, line.len)) : line;
}

/* The line without a prefix that differs from `model` only in its numbers. */
static Str without_prefix(Str line, Str model) {
    size_t at = 0, i = 0;
    while (i < model.len && at < line.len) {
        if (is_digit_at(model, i) && is_digit_at(line, at)) {
            while (is_digit_at(model, i))
                i++;
            while (is_digit_at(line, at))
                at++;
        } else if (model.ptr[i] == line.ptr[at]) {
            i++, at++;
        } else {
            break;
        }
    }
    Str rest = str_skip(line, at);
    bool is_blank = !str_trim(rest).len && !str_trim(str_skip(model, i)).len;
    return i == model.len || is_blank ? rest : line;
}

/* What stands before a phrase that programs print at the start of a line. */
static Str find_prefix(Str text) {
    enum { LONGEST = 200 };
    static const char *const phrases[] = {"// -----// " LOG_DUMP_TITLE, "// *** " LOG_DUMP_TITLE,
                                          "*** " LOG_DUMP_TITLE, "Traceback (most recent call",
                                          "<unknown>:0: note: "};
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        const char *at = str_find(text, str_of(phrases[i])), *start = at;
        if (!at)
            continue;
        while (start > text.ptr && start[-1] != '\n')
            start--;
        Str prefix = without_timestamp(str_between(start, at));
        bool is_indent = !str_trim(prefix).len && !strstr(phrases[i], LOG_DUMP_TITLE);
        return prefix.len > LONGEST || is_indent || *start == '/' ? (Str){0} : prefix;
    }
    return (Str){0};
}

static bool add_without_prefixes(Buf *out, Str text, Pace *pace) {
    Str prefix = find_prefix(text);
    while (text.len && pace_step(pace)) {
        buf_add(out, without_prefix(without_timestamp(str_cut(&text, '\n')), prefix));
        buf_char(out, '\n');
    }
    return true;
}

void log_text_recover(Buf *out, Str captured, Pace *pace) {
    /* Each returns false if the text needs no such change. */
    static bool (*const steps[])(Buf *, Str, Pace *) = {add_json_output, add_escaped_lines,
                                                        add_without_codes, add_with_plain_spaces,
                                                        add_without_prefixes};
    Str text = log_text_from_utf16(out, captured) ? buf_str(out) : str_without_bom(captured);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        Buf next = {0};
        if (!steps[i](&next, text, pace))
            continue;
        buf_free(out);
        *out = next;
        text = buf_str(out);
    }
    buf_cstr(out);
}
