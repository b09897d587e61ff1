#include "tui/session/short_names.h"

#include "ir/support/escape.h"

#include <ctype.h>

typedef struct Letter {
    Str bytes;
    char style; /* the byte after its mark, or 0 */
    int width;
    bool is_kept;
} Letter;

typedef struct Name {
    Vec(Letter) letters;
    int width, room; /* the first is of the kept letters, and an ellipsis for each gap */
} Name;

/* The letters from `from` up to `to`. */
typedef struct Span {
    size_t from, to;
} Span;

typedef Vec(Span) Spans;

static Name read_name(Str text, int room) {
    Name name = {.width = 1, .room = room};
    for (char style = 0; text.len;) {
        const char *start = text.ptr;
        uint32_t character = utf8_take(&text);
        if (character == MARKUP_STYLE && text.len) {
            style = *text.ptr;
            text = str_skip(text, 1);
        } else if (character >= ' ') {
            vec_push(&name.letters,
                     (Letter){str_between(start, text.ptr), style, character_width(character)});
        }
    }
    return name;
}

static bool is_left_out(const Name *name, size_t at) {
    return at < name->letters.count && !name->letters.items[at].is_kept;
}

/* There is a slash beyond each end. */
static char first_byte(const Name *name, size_t at) {
    return at < name->letters.count ? *name->letters.items[at].bytes.ptr : '/';
}

static bool is_slash(const Name *name, size_t at) {
    return first_byte(name, at) == '/';
}

/* Keeps all of the span, or none of it if that does not fit. */
static bool keep(Name *name, Span span) {
    int width = name->width + is_left_out(name, span.to) * is_left_out(name, span.to - 1);
    for (size_t i = span.from; i < span.to; i++)
        if (is_left_out(name, i))
            width += name->letters.items[i].width - !(i && is_left_out(name, i - 1));
    if (width > name->room)
        return false;
    for (size_t i = span.from; i < span.to; i++)
        name->letters.items[i].is_kept = true;
    name->width = width;
    return true;
}

static size_t common_end(Str a, Str b) {
    size_t count = 0;
    while (count < MIN(a.len, b.len) && a.ptr[a.len - 1 - count] == b.ptr[b.len - 1 - count])
        count++;
    return count;
}

/* The index of the letter that has this byte, or of the first letter. */
static size_t letter_at(const Name *name, const char *byte) {
    size_t at = name->letters.count - 1;
    while (at && name->letters.items[at].bytes.ptr > byte)
        at--;
    return at;
}

/* Such as `↻` or `out`, with the space after it. */
static void keep_sign(Name *name) {
    enum { LONGEST_SIGN = 4 };
    for (size_t to = MIN(name->letters.count, LONGEST_SIGN); to; to--)
        if (first_byte(name, to - 1) == ' ' && keep(name, (Span){0, to}))
            return;
}

static void keep_letter(Name *name, size_t at, Spans *spans) {
    if (is_left_out(name, at) && keep(name, (Span){at, at + 1}))
        vec_push(spans, (Span){at, at + 1});
}

/* The last letter, and for each rival the last in which they differ. */
static void keep_differences(Name *name, Str text, const Rivals *rivals, Spans *spans) {
    if (!name->letters.count)
        return;
    keep_letter(name, name->letters.count - 1, spans);
    vec_each (rival, rivals) {
        size_t shared = common_end(text, *rival);
        if (shared >= text.len)
            continue;
        size_t at = letter_at(name, str_end(text) - shared - 1);
        keep_letter(name, at - (at && is_slash(name, at)), spans);
    }
}

/* Whether a word of `forward_lstm/ReadVariable` begins or ends before this letter. */
static bool is_word_edge(const Name *name, size_t at) {
    char before = first_byte(name, at - 1), after = first_byte(name, at);
    return strchr("/_", before) || strchr("/_", after) ||
           (islower((unsigned char)before) && isupper((unsigned char)after));
}

/* These give the span with a little more on each side, where there is more. */
static Span by_letter(const Name *name, Span span) {
    return (Span){span.from - !is_word_edge(name, span.from),
                  span.to + !is_word_edge(name, span.to)};
}

static Span by_word(const Name *name, Span span) {
    while (!is_slash(name, span.from - 1))
        if (is_word_edge(name, --span.from) && first_byte(name, span.from) != '_')
            break;
    while (!is_slash(name, span.to))
        if (is_word_edge(name, ++span.to) && first_byte(name, span.to - 1) != '_')
            break;
    return span;
}

static Span by_any_letter(const Name *name, Span span) {
    return (Span){span.from - !is_slash(name, span.from - 1), span.to + !is_slash(name, span.to)};
}

/* The spans take turns to grow. */
static void widen(Name *name, Spans *spans, Span (*widened)(const Name *, Span)) {
    for (bool grows = true; grows;) {
        grows = false;
        vec_each (span, spans) {
            Span old = *span, wider = widened(name, old);
            if (wider.from < old.from && keep(name, (Span){wider.from, old.from}))
                span->from = wider.from;
            if (wider.to > old.to && keep(name, (Span){old.to, wider.to}))
                span->to = wider.to;
            grows |= span->from < old.from || span->to > old.to;
        }
    }
}

static void keep_slashes(Name *name) {
    for (size_t i = name->letters.count; i--;)
        if (is_slash(name, i) && (!is_left_out(name, i + 1) || (i && !is_left_out(name, i - 1))))
            keep(name, (Span){i, i + 1});
}

/* Whole scopes, from the innermost out. */
static void keep_scopes(Name *name) {
    for (size_t to = name->letters.count, from = to; from--;) {
        if (from && !is_slash(name, from))
            continue;
        if (!keep(name, (Span){from, to}))
            return;
        to = from;
    }
}

static void write_kept(Buf *out, const Name *name) {
    char style = 0;
    for (size_t i = 0; i < name->letters.count; i++) {
        const Letter *letter = &name->letters.items[i];
        if (letter->style != style)
            buf_printf(out, "%c%c", MARKUP_STYLE, style = letter->style);
        if (letter->is_kept)
            buf_add(out, letter->bytes);
        else if (!i || letter[-1].is_kept)
            buf_puts(out, "…");
    }
}

/* So that a name of any length costs little. What is left is still wider than a window. */
static Str end_of_name(Str text) {
    enum { MOST_BYTES = 4096 };
    size_t start = text.len - MIN(text.len, MOST_BYTES);
    while (start && ((text.ptr[start] & 0xC0) == 0x80 || text.ptr[start - 1] == MARKUP_STYLE))
        start--;
    return str_skip(text, start);
}

void shorten_name(Buf *out, Str text, const Rivals *rivals, int width) {
    if (width <= 0)
        return;
    text = end_of_name(text);
    if (text_width(text) <= (size_t)width) {
        buf_add(out, text);
        return;
    }
    Name name = read_name(text, width);
    Spans spans = {0};
    keep_sign(&name);
    keep_differences(&name, text, rivals, &spans);
    widen(&name, &spans, by_letter);
    widen(&name, &spans, by_word);
    keep_slashes(&name);
    if (name.width < width * 2 / 3) /* a long word is in the way */
        widen(&name, &spans, by_any_letter);
    keep_scopes(&name);
    write_kept(out, &name);
    vec_free(&spans);
    vec_free(&name.letters);
}

/* Takes what comes before the next name with scopes off the line, and then that name. */
static Str take_scoped_name(Str *line, Str *before) {
    const char *start = line->ptr, *end = str_end(*line);
    for (const char *at = start; at < end;) {
        const char *word = at;
        while (at < end && (unsigned char)*at > ' ' && !strchr("'\"`,;()[]", *at))
            at++;
        if (memchr(word, '/', (size_t)(at - word))) {
            *before = str_between(start, word);
            *line = str_between(at, end);
            return str_between(word, at);
        }
        if (at < end)
            at += *at == MARKUP_STYLE && at + 1 < end ? 2 : 1;
    }
    *before = *line;
    *line = (Str){0};
    return (Str){0};
}

void list_scoped_names(Rivals *names, Str line) {
    for (Str before, name; (name = take_scoped_name(&line, &before)).len;)
        vec_push(names, name);
}

void shorten_scoped_names(Buf *out, Str line, const Rivals *rivals, int width) {
    while (line.len) {
        Str before, name = take_scoped_name(&line, &before);
        buf_add(out, before);
        size_t start = out->len;
        shorten_name(out, name, rivals, width);
        if (text_width(name) > (size_t)width && str_starts(line, STR("  ")))
            buf_spaces(out, (size_t)width - text_width(str_skip(buf_str(out), start)));
    }
}
