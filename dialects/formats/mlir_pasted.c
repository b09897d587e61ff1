/* Takes MLIR out of a mail's quotation and Markdown's fences. Every line keeps its number. */
#include "dialects/formats/formats.h"
#include "dialects/formats/graphdef/pasted.h"
#include "ir/text/scan.h"

/* A wrapping shows itself early, so a large clean file is not searched for one. */
enum { HEAD = 1 << 14, DEEPEST_QUOTATION = 8 };

static Str head_of(Str text) {
    return (Str){text.ptr, MIN(text.len, HEAD)};
}

/* With its line feed. */
static Str cut_line(Str *text) {
    const char *start = text->ptr, *end = str_end(*text);
    Str line = str_cut(text, '\n');
    return (Str){start, line.len + (str_end(line) < end)};
}

static void add_as_comment(Buf *out, Str line) {
    buf_puts(out, str_trim(line).len ? "// " : "");
    buf_add(out, line);
}

/* Such a line has MLIR in it, and is not just a sentence around it. */
static bool is_code(Str line) {
    line = str_trim(line);
    return line.len && (str_ends(line, STR("{")) || str_ends(line, STR("{}")) || *line.ptr == '}' ||
                        scan_at_definition(line.ptr) || str_find(line, STR(") -> ")));
}

/* A '>' may also close a type or be Python's prompt, so the marks count only if the first code has
 * one. */
static bool is_quoted(Str text) {
    for (text = head_of(text); text.len;) {
        Str line = str_trim(cut_line(&text));
        bool has_mark = str_starts(line, STR(">"));
        if (is_code(has_mark ? str_skip(line, 1) : line))
            return has_mark && !str_starts(line, STR(">>> "));
    }
    return false;
}

static void remove_quote_marks(Buf *out, Str text) {
    while (text.len) {
        Str line = cut_line(&text);
        const char *mark = scan_blanks(line.ptr);
        if (*mark == '>')
            buf_add(out, str_between(mark + 1 + (mark[1] == ' '), str_end(line)));
        else
            add_as_comment(out, line);
    }
}

static bool has_line(Str text, bool (*test)(Str line)) {
    while (text.len)
        if (test(cut_line(&text)))
            return true;
    return false;
}

static void add_fenced_part(Buf *out, Str part, bool is_inside) {
    if (is_inside || has_line(part, is_code))
        buf_add(out, part);
    else
        while (part.len)
            add_as_comment(out, cut_line(&part));
}

/* The first fence may have been cut off, so what seems to be outside stays if it holds code. */
static void remove_fences(Buf *out, Str text) {
    const char *start = text.ptr;
    bool is_inside = false;
    for (Str rest = text; rest.len;) {
        Str line = cut_line(&rest);
        if (!pasted_is_fence(line))
            continue;
        Str part = str_between(start, line.ptr);
        add_fenced_part(out, part, is_inside);
        is_inside = !is_inside && !has_line(part, is_code);
        start = scan_line(line.ptr);
    }
    add_fenced_part(out, str_between(start, str_end(text)), is_inside);
}

static void remove_typography(Buf *out, Str text) {
    pasted_remove_typography(out, text, "//", "\"");
}

/* A clean file, which may have such characters in its comments, is left as it is. */
static bool has_typography(Str text) {
    Buf head = {0}, plain = {0};
    buf_add(&head, head_of(text));
    buf_cstr(&head);
    remove_typography(&plain, buf_str(&head));
    bool differs = plain.len < head.len;
    buf_free(&head);
    buf_free(&plain);
    return differs;
}

static void rewrite(Buf *text, void (*step)(Buf *out, Str text)) {
    Buf result = {0};
    step(&result, str_without_bom(buf_str(text)));
    buf_cstr(&result);
    buf_free(text);
    *text = result;
}

void mlir_unwrap(Buf *text) {
    for (int i = 0; i < DEEPEST_QUOTATION && is_quoted(str_without_bom(buf_str(text))); i++)
        rewrite(text, remove_quote_marks);
    if (has_line(head_of(str_without_bom(buf_str(text))), pasted_is_fence))
        rewrite(text, remove_fences);
    if (has_typography(str_without_bom(buf_str(text))))
        rewrite(text, remove_typography);
}
