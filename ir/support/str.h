/* Borrowed strings and a growable text buffer. */
#ifndef IR_SUPPORT_STR_H
#define IR_SUPPORT_STR_H

#include "ir/support/memory.h"

#include <stdarg.h>
#include <stdio.h>

/* Bytes that someone else owns. Not terminated, unless their source says so. */
typedef struct Str {
    const char *ptr;
    size_t len;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* The arguments for "%.*s". */
#define STR_ARG(str) (int)(str).len, (str).len ? (str).ptr : ""

static inline Str str_of(const char *text) {
    return (Str){text, strlen(text)};
}

static inline Str str_between(const char *start, const char *end) {
    return (Str){start, (size_t)(end - start)};
}

static inline const char *str_end(Str str) {
    return str.len ? str.ptr + str.len : str.ptr;
}

static inline Str str_skip(Str str, size_t count) {
    return count ? (Str){str.ptr + count, str.len - count} : str;
}

static inline bool str_eq(Str a, Str b) {
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(Str str, const char *text) {
    return str_eq(str, str_of(text));
}

static inline bool str_starts(Str str, Str prefix) {
    return str.len >= prefix.len && str_eq((Str){str.ptr, prefix.len}, prefix);
}

static inline bool str_ends(Str str, Str suffix) {
    return str.len >= suffix.len && str_eq(str_skip(str, str.len - suffix.len), suffix);
}

static inline Str str_without_bom(Str text) {
    return str_skip(text, str_starts(text, STR("\xEF\xBB\xBF")) ? 3 : 0);
}

int str_compare(Str a, Str b);
const char *str_find(Str str, Str needle);
Str str_trim(Str str);
/* Returns what precedes the first separator, and leaves what follows it in `rest`. */
Str str_cut(Str *rest, char separator);
/* Reads a whole string of decimal digits. */
bool str_to_count(Str str, uint32_t *count);

/* These two return terminated strings. */
Str arena_str(Arena *arena, Str str);
Str arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
Str arena_vprintf(Arena *arena, const char *format, va_list arguments);

/* All zeroes is an empty buffer. With a sink, it drains there instead of growing. */
typedef struct Buf {
    char *data;
    size_t len, capacity;
    FILE *sink;
} Buf;

void buf_add_slowly(Buf *buf, Str str);

static ALWAYS_INLINE void buf_add(Buf *buf, Str str) {
    if (!buf->data || str.len >= buf->capacity - buf->len) {
        buf_add_slowly(buf, str);
    } else if (str.len) {
        memcpy(buf->data + buf->len, str.ptr, str.len);
        buf->len += str.len;
    }
}

static ALWAYS_INLINE void buf_puts(Buf *buf, const char *text) {
    buf_add(buf, str_of(text));
}

/* Text that was copied from a web page has these in place of spaces. */
#define NO_BREAK_SPACE STR("\xC2\xA0")
void buf_add_with_plain_spaces(Buf *buf, Str text);

static ALWAYS_INLINE void buf_char(Buf *buf, char c) {
    buf_add(buf, (Str){&c, 1});
}

static inline Str buf_str(const Buf *buf) {
    return (Str){buf->data, buf->len};
}

void buf_int(Buf *buf, int64_t number);
void buf_spaces(Buf *buf, size_t count);
void buf_printf(Buf *buf, const char *format, ...) PRINTF_LIKE(2);
void buf_vprintf(Buf *buf, const char *format, va_list arguments);
/* Makes room for `size` more bytes, counts them as written and returns where they go. */
char *buf_extend(Buf *buf, size_t size);
/* The contents, terminated. Valid until the next write. */
const char *buf_cstr(Buf *buf);
void buf_flush(Buf *buf);
void buf_free(Buf *buf);

/* Adds a sentence to `error` and returns false: `return fail(error, "...")`. */
bool fail(Buf *error, const char *format, ...) PRINTF_LIKE(2);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
