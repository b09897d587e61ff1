/* Finds a text proto in what a mail, a web page or a script has put around it. */
#include "dialects/formats/graphdef/pasted.h"

#include "ir/text/scan.h"

/* Marks of quotation. */

static Str without_quote_mark(Str line) {
    const char *mark = scan_blanks(line.ptr);
    return *mark == '>' ? str_between(mark + 1 + (mark[1] == ' '), str_end(line)) : line;
}

/* A lone '>' may also close a message, so the marks count only if a field has one. */
static bool is_quoted(Str text) {
    while (text.len) {
        const char *at = scan_blanks(str_cut(&text, '\n').ptr);
        const char *word = at + strspn(at, "> \t");
        const char *after = scan_blanks(scan_while(word, CHAR_WORD));
        if (char_is(*word, CHAR_LETTER) && (*after == '{' || *after == '<'))
            return *at == '>';
    }
    return false;
}

static void add_as_comments(Buf *out, Str text) {
    while (text.len) {
        const char *end = str_end(text);
        Str line = str_cut(&text, '\n');
        if (str_trim(line).len)
            buf_printf(out, "# %.*s", STR_ARG(line));
        if (str_end(line) < end)
            buf_char(out, '\n');
    }
}

/* A fence or a mark may have been left off, so a part is judged by what it holds. */
static void add_fields_or_prose(Buf *out, Str part) {
    bool has_fields = false;
    for (Str rest = part; rest.len && !has_fields;) {
        Str line = str_trim(str_cut(&rest, '\n'));
        const char *after = line.len ? scan_blanks(scan_while(line.ptr, CHAR_WORD)) : "";
        has_fields = *after == '{' || *after == '<' || *after == '}';
    }
    (has_fields ? buf_add : add_as_comments)(out, part);
}

/* A line without a mark, among others with one, has been broken by a mailer. */
static void remove_quote_marks(Buf *out, Str text) {
    const char *done = text.ptr;
    for (Str rest = text; rest.len;) {
        Str line = str_cut(&rest, '\n'), quoted = without_quote_mark(line);
        if (quoted.ptr == line.ptr)
            continue;
        (done == text.ptr ? add_as_comments : buf_add)(out, str_between(done, line.ptr));
        buf_add(out, quoted);
        done = str_end(line);
    }
    add_fields_or_prose(out, str_between(done, str_end(text)));
}

/* Fences. */

bool pasted_is_fence(Str line) {
    line = str_trim(line);
    return str_starts(line, STR("```")) || str_starts(line, STR("~~~"));
}

static void remove_fences(Buf *out, Str text) {
    const char *start = text.ptr;
    for (Str rest = text; rest.len;) {
        Str line = str_cut(&rest, '\n');
        if (pasted_is_fence(line)) {
            add_fields_or_prose(out, str_between(start, line.ptr));
            start = str_end(line);
        }
    }
    (start == text.ptr ? buf_add : add_fields_or_prose)(out, str_between(start, str_end(text)));
}

/* Python's strings. */

static bool has_only_doubled_backslashes(Str text) {
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == '\\' && text.ptr[++i] != '\\')
            return false;
    return true;
}

/* Other escapes mean the same to protobuf, so they stay. */
static void add_unescaped(Buf *out, Str text) {
    static const char letters[] = "nrt\\'\"", bytes[] = "\n\r\t\\'\"";
    for (size_t i = 0; i < text.len; i++) {
        const char *letter =
            text.ptr[i] == '\\' && i + 1 < text.len ? strchr(letters, text.ptr[i + 1]) : NULL;
        buf_char(out, *(letter ? &bytes[letter - letters] : &text.ptr[i]));
        i += letter != NULL;
    }
}

static bool begins_field(const char *at) {
    while (char_is(*at, CHAR_SPACE) || (*at == '\\' && (at[1] == 'n' || at[1] == '\n')))
        at += *at == '\\' ? 2 : 1;
    const char *after = scan_blanks(scan_while(at, CHAR_WORD));
    return *at == '#' || (char_is(*at, CHAR_LETTER) && *after && strchr("{<:", *after));
}

/* The quotes that open a string with the proto in it, or nothing. */
static Str opening_quotes(Str text) {
    const char *brace = text.ptr + strcspn(text.ptr, "{");
    for (const char *at = text.ptr; at < brace; at++) {
        if (*at == '#')
            at = scan_line(at) - 1;
        if (*at != '"' && *at != '\'')
            continue;
        Str quotes = {at, at[1] == *at && at[2] == *at ? 3 : 1};
        bool is_value = at - text.ptr >= 2 && at[-2] == ':';
        if (begins_field(str_end(quotes)) &&
            (quotes.len == 3 || (!is_value && !memchr(at + 1, *at, (size_t)(brace - at - 1)))))
            return quotes;
    }
    return (Str){0};
}

/* A single quote counts only at the end, since those within may not have been escaped. */
static const char *closing_quotes(Str rest, Str quotes) {
    const char *found = quotes.len == 3 ? str_find(rest, quotes) : NULL;
    Str trimmed = str_trim(rest);
    while (trimmed.len && strchr(",;)", str_end(trimmed)[-1]))
        trimmed.len--;
    return found || !str_ends(trimmed, quotes) ? found : str_end(trimmed) - quotes.len;
}

static void remove_python_string(Buf *out, Str text) {
    Str quotes = opening_quotes(text);
    if (!quotes.len) {
        buf_add(out, text);
        return;
    }
    Str before = str_between(text.ptr, quotes.ptr);
    Str body = str_between(str_end(quotes), str_end(text));
    body = str_skip(body, str_starts(body, STR("\\\n")));
    const char *close = closing_quotes(body, quotes);
    body = close ? str_between(body.ptr, close) : body;
    bool is_raw = str_ends(before, STR("r")) || str_ends(before, STR("rb"));
    bool is_one_line = quotes.len == 1 && !str_find(str_trim(body), STR("\n"));
    /* The rest of that line would be a comment too. */
    while (*scan_blanks(body.ptr) != '\n' && before.len && !str_ends(before, STR("\n")))
        before.len--;
    add_as_comments(out, before);
    (!is_raw && (is_one_line || has_only_doubled_backslashes(body)) ? add_unescaped
                                                                    : buf_add)(out, body);
    if (close)
        add_as_comments(out, str_between(close + quotes.len, str_end(text)));
}

/* Typography. */

static const struct {
    const char *fancy;
    char plain;
} typography[] = {{"“", '"'},      {"”", '"'},      {"„", '"'},      {"‘", '\''},
                  {"’", '\''},     {"\u00A0", ' '}, {"\u202F", ' '}, {"\u2002", ' '},
                  {"\u2003", ' '}, {"\u2009", ' '}, {"\u200B", ' '}, {"\u3000", ' '},
                  {"\uFEFF", ' '}};

static char plain_character(const char *at, size_t *length) {
    for (size_t i = 0; (unsigned char)*at >= 0x80 && i < COUNT_OF(typography); i++) {
        *length = strlen(typography[i].fancy);
        if (strncmp(at, typography[i].fancy, *length) == 0)
            return typography[i].plain;
    }
    *length = 1;
    return *at;
}

/* Within a string these characters are data, except for the partner of a curly quote. */
void pasted_remove_typography(Buf *out, Str text, const char *comment, const char *quotes) {
    char closer = 0;
    bool is_curly = false;
    size_t length = 0;
    for (const char *at = text.ptr; at < str_end(text); at += length) {
        char c = plain_character(at, &length);
        if (!closer) {
            closer = (char)(!strncmp(at, comment, strlen(comment)) ? '\n'
                            : strchr(quotes, c)                    ? c
                                                                   : 0);
            is_curly = length > 1;
        } else if (c == '\n' || (c == closer && (is_curly || length == 1))) {
            closer = 0;
        } else {
            if (c == '\\' && at[1] && at[1] != '\n')
                length = 2;
            buf_add(out, (Str){at, length});
            continue;
        }
        buf_char(out, c);
    }
}

static void remove_typography(Buf *out, Str text) {
    pasted_remove_typography(out, text, "#", "\"'");
}

static void apply(void (*step)(Buf *out, Str text), Buf *text) {
    Buf result = {0};
    step(&result, buf_str(text));
    buf_cstr(&result);
    buf_free(text);
    *text = result;
}

void pasted_unwrap(Buf *out, Str text) {
    enum { DEEPEST_QUOTATION = 8 };
    buf_add(out, str_without_bom(text));
    buf_cstr(out);
    apply(remove_typography, out);
    for (int i = 0; i < DEEPEST_QUOTATION && is_quoted(buf_str(out)); i++)
        apply(remove_quote_marks, out);
    apply(remove_fences, out);
    apply(remove_python_string, out);
}

/* Finding a node. */

static bool opens_node(Str text, const char *word) {
    enum { REACH = 80 };
    const char *brace = word + strlen("node");
    brace += strncmp(brace, "_def", strlen("_def")) == 0 ? strlen("_def") : 0;
    brace += strspn(brace, ": \t\xC2\xA0");
    Str near = {brace, MIN((size_t)(str_end(text) - brace), REACH)};
    return (*brace == '{' || *brace == '<') &&
           (word == text.ptr || !char_is(word[-1], CHAR_WORD)) &&
           (str_find(near, STR("name:")) || str_find(near, STR("op:")));
}

static bool starts_as_mlir(const char *line) {
    line = scan_blanks(line);
    return scan_at_comment(line) || scan_at_definition(line) || scan_at_word(line, "func.func") ||
           scan_at_word(line, "module");
}

/* MLIR may quote a graph in a comment or an attribute, and so may a log or a binary graph. */
static bool belongs_to_other_format(Str text, Str before) {
    for (Str rest = before; rest.len;)
        if (starts_as_mlir(str_cut(&rest, '\n').ptr))
            return true;
    return str_find(before, STR("\x12")) || str_find(text, STR("IR Dump ")) ||
           str_find(text, STR("see current operation"));
}

const char *pasted_first_node(Str text) {
    enum { FARTHEST = 1 << 20 };
    if (!text.len || starts_as_mlir(text.ptr))
        return NULL;
    Str rest = {text.ptr, MIN(text.len, FARTHEST)};
    const char *at = NULL;
    while ((at = str_find(rest, STR("node"))) && !opens_node(text, at))
        rest = str_between(at + 1, str_end(rest));
    return at && !belongs_to_other_format(text, str_between(text.ptr, at)) ? at : NULL;
}
