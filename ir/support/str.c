#include "ir/support/str.h"

#include <ctype.h>

enum { SINK_BUFFER = 64 << 10 };

int str_compare(Str a, Str b) {
    size_t common = MIN(a.len, b.len);
    int order = common ? memcmp(a.ptr, b.ptr, common) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

const char *str_find(Str str, Str needle) {
    return str.len ? memmem(str.ptr, str.len, needle.ptr, needle.len) : NULL;
}

Str str_trim(Str str) {
    while (str.len && isspace((unsigned char)str.ptr[0]))
        str = str_skip(str, 1);
    while (str.len && isspace((unsigned char)str.ptr[str.len - 1]))
        str.len--;
    return str;
}

Str str_cut(Str *rest, char separator) {
    const char *found = rest->len ? memchr(rest->ptr, separator, rest->len) : NULL;
    Str head = found ? str_between(rest->ptr, found) : *rest;
    *rest = str_skip(*rest, head.len + (found != NULL));
    return head;
}

bool str_to_count(Str str, uint32_t *count) {
    uint64_t number = 0;
    for (size_t i = 0; i < str.len; i++) {
        unsigned digit = (unsigned)(str.ptr[i] - '0');
        number = number * 10 + digit;
        if (digit > 9 || number > UINT32_MAX)
            return false;
    }
    if (str.len)
        *count = (uint32_t)number;
    return str.len > 0;
}

Str arena_str(Arena *arena, Str str) {
    char *copy = arena_alloc(arena, str.len + 1);
    if (str.len)
        memcpy(copy, str.ptr, str.len);
    return (Str){copy, str.len};
}

Str arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    /* vsnprintf is slow on what does not fit. */
    enum { USUAL_ROOM = 1000 };
    Buf text = {.data = mem_resize(NULL, USUAL_ROOM), .capacity = USUAL_ROOM};
    buf_vprintf(&text, format, arguments);
    Str copy = arena_str(arena, buf_str(&text));
    buf_free(&text);
    return copy;
}

Str arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

/* Leaves room for a terminator as well. */
static void buf_reserve(Buf *buf, size_t size) {
    if (size < buf->capacity - buf->len)
        return;
    buf_flush(buf);
    size_t wanted = MAX(buf->len + size + 1, (size_t)(buf->sink ? SINK_BUFFER : 128));
    if (wanted > buf->capacity)
        buf->data = vec_grow(buf->data, &buf->capacity, wanted, 1);
}

char *buf_extend(Buf *buf, size_t size) {
    buf_reserve(buf, size);
    buf->len += size;
    return buf->data + buf->len - size;
}

void buf_add_slowly(Buf *buf, Str str) {
    if (buf->sink && str.len >= SINK_BUFFER) {
        buf_flush(buf);
        fwrite(str.ptr, 1, str.len, buf->sink);
    } else if (str.len) {
        memcpy(buf_extend(buf, str.len), str.ptr, str.len);
    }
}

void buf_int(Buf *buf, int64_t number) {
    char digits[sizeof "-9223372036854775808"];
    char *end = digits + sizeof digits, *at = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--at = '-';
    buf_add(buf, str_between(at, end));
}

void buf_spaces(Buf *buf, size_t count) {
    memset(buf_extend(buf, count), ' ', count);
}

void buf_vprintf(Buf *buf, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    buf_reserve(buf, 0);
    size_t room = buf->capacity - buf->len;
    int length = vsnprintf(buf->data + buf->len, room, format, arguments);
    if (length > 0 && (size_t)length >= room)
        vsnprintf(buf_extend(buf, (size_t)length), (size_t)length + 1, format, again);
    else if (length > 0)
        buf->len += (size_t)length;
    va_end(again);
}

void buf_printf(Buf *buf, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(buf, format, arguments);
    va_end(arguments);
}

const char *buf_cstr(Buf *buf) {
    *buf_extend(buf, 0) = '\0';
    return buf->data;
}

/* A write error stays on the stream, for its owner to find with ferror. */
void buf_flush(Buf *buf) {
    if (!buf->sink || !buf->len)
        return;
    fwrite(buf->data, 1, buf->len, buf->sink);
    buf->len = 0;
}

void buf_free(Buf *buf) {
    free(buf->data);
    *buf = (Buf){0};
}

bool fail(Buf *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(error, format, arguments);
    va_end(arguments);
    return false;
}

void buf_add_with_plain_spaces(Buf *buf, Str text) {
    for (const char *at = NULL; (at = str_find(text, NO_BREAK_SPACE));) {
        buf_add(buf, str_between(text.ptr, at));
        buf_char(buf, ' ');
        text = str_between(at + NO_BREAK_SPACE.len, str_end(text));
    }
    buf_add(buf, text);
}
