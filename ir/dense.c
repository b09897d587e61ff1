#include "ir/dense.h"

#include "ir/text/print.h"
#include "ir/text/scan.h"

/* As MLIR does, longer constants are written in hexadecimal. */
enum { MOST_AS_DECIMALS = 100 };

static const Type *number_type(const Type *shaped) {
    const Type *element = type_element(shaped);
    element = element->kind == TYPE_COMPLEX ? element->element : element;
    return number_size(element) ? element : NULL;
}

size_t dense_element_size(const Type *type) {
    const Type *number = number_type(type);
    return number ? number_size(number) * (number == type_element(type) ? 1 : 2) : 0;
}

typedef struct Reader {
    Dense *dense;
    const char *at;
    size_t most, seen;
    const char *problem;
} Reader;

static bool accept(Reader *r, char c) {
    if (*r->at != c)
        return false;
    r->at = scan_trivia(r->at + 1);
    return true;
}

static bool refuse(Reader *r, const char *problem) {
    r->problem = problem;
    return false;
}

const char *dense_parse_number(const char *at, const Type *type, Number *number) {
    const char *end = number_parse(at, type, number);
    bool needs_point = end && type->kind == TYPE_FLOAT && at[1] != 'x';
    return needs_point && !memchr(at, '.', (size_t)(end - at)) ? NULL : end;
}

static bool read_number(Reader *r) {
    const Type *type = r->dense->number;
    Number number;
    const char *end = dense_parse_number(r->at, type, &number);
    if (!end)
        return refuse(r, "has an element that is not of its element type");
    if (r->seen < r->most)
        number_store(type, number, buf_extend(&r->dense->owned, number_size(type)));
    r->at = scan_trivia(end);
    return true;
}

static bool read_string(Reader *r) {
    Dense *dense = r->dense;
    const char *end = *r->at == '"' ? scan_string(r->at) : NULL;
    dense->owned.len = 0;
    if (!end || !string_decode(&dense->owned, str_between(r->at + 1, end - 1)))
        return refuse(r, "has an element that is not a string");
    if (r->seen < r->most)
        vec_push(&dense->strings, arena_str(&dense->arena, buf_str(&dense->owned)));
    r->at = scan_trivia(end);
    return true;
}

static bool read_element(Reader *r) {
    bool ok = !r->dense->number      ? read_string(r)
              : r->dense->width == 1 ? read_number(r)
                                     : accept(r, '(') && read_number(r) && accept(r, ',') &&
                                           read_number(r) && accept(r, ')');
    r->seen += ok;
    return ok;
}

static bool has_enough(const Reader *r) {
    return r->most && r->seen >= r->most && r->most < r->dense->count;
}

/* Walks the brackets with a counter for each dimension. */
static bool read_lists(Reader *r, int64_t *counts) {
    const Type *type = r->dense->type;
    for (int depth = 0; !has_enough(r);) {
        for (; *r->at == '[' && depth < type->rank && accept(r, '['); depth++)
            counts[depth] = 0;
        if (*r->at != ']' && (depth != type->rank || *r->at == '[' || !read_element(r)))
            return false;
        if (depth == type->rank && type->dims[depth - 1])
            counts[depth - 1]++;
        while (accept(r, ']')) {
            if (counts[depth - 1] != type->dims[depth - 1])
                return false;
            if (--depth == 0)
                return true;
            counts[depth - 1]++;
        }
        if (!accept(r, ',') || *r->at == ']')
            return false;
    }
    return true;
}

static bool read_literal(Reader *r, const char *end) {
    const Type *type = r->dense->type;
    if (r->at >= end)
        return !r->dense->count;
    if (*r->at != '[')
        return read_element(r) && r->at >= end;
    int64_t *counts = mem_zeroed((size_t)type->rank, sizeof *counts);
    bool ok = type->rank > 0 && read_lists(r, counts) &&
              (has_enough(r) || (r->at >= end && r->seen == r->dense->count));
    free(counts);
    return ok;
}

/* A literal has booleans eight to a byte, and may be a splat. A resource has neither. */
static bool read_hex(Reader *r, Str digits, bool is_literal) {
    Dense *dense = r->dense;
    size_t size = dense_element_size(dense->type), given = digits.len / 2;
    if (!size)
        return false;
    bool packed = is_literal && dense->number->bits == 1 && given == (dense->count + 7) / 8;
    r->seen = packed ? dense->count : given / size;
    bool is_splat = is_literal && r->seen == 1;
    if (digits.len % 2 || (!packed && (given % size || (!is_splat && r->seen != dense->count))))
        return false;
    size_t wanted = MIN(r->seen, r->most) * size;
    char *bytes = buf_extend(&dense->owned, wanted);
    for (size_t i = 0; i < wanted; i++) {
        const char *pair = digits.ptr + 2 * (packed ? i / 8 : i);
        int high = hex_digit(pair[0]), low = hex_digit(pair[1]);
        if (high < 0 || low < 0)
            return refuse(r, "has a character that is not a hexadecimal digit");
        bytes[i] = (char)(packed ? (high * 16 + low) >> i % 8 & 1 : high * 16 + low);
    }
    return true;
}

static bool read_text(Reader *r, Str text) {
    Str trimmed = str_trim(text);
    r->at = scan_trivia(text.ptr);
    if (r->dense->number && str_starts(trimmed, STR("\"0x")) && trimmed.len > 3)
        return read_hex(r, (Str){trimmed.ptr + 3, trimmed.len - 4}, true);
    return read_literal(r, str_end(text));
}

bool dense_decode(const Attr *attr, size_t most, Dense *dense, Buf *error) {
    const Type *type = attr->type;
    int64_t count = type_element_count(type);
    *dense = (Dense){.type = type, .number = number_type(type), .count = (size_t)count};
    dense->width = dense->number && dense->number != type_element(type) ? 2 : 1;
    Reader reader = {dense, .most = most, .problem = "does not have the shape of its type"};
    if (count < 0)
        return error && fail(error, "needs a tensor type with a static shape");
    if (attr->is_raw) {
        size_t size = dense_element_size(type);
        dense->bytes = attr->text;
        reader.seen = size ? attr->text.len / size : attr->text.len;
    } else if (attr->name.len ? read_hex(&reader, attr->text, false)
                              : read_text(&reader, attr->text)) {
        dense->bytes = buf_str(&dense->owned);
    } else {
        return error && fail(error, "%s", reader.problem);
    }
    dense->stored = MIN(MIN(reader.seen, most), dense->count);
    return true;
}

void dense_free(Dense *dense) {
    vec_free(&dense->strings);
    buf_free(&dense->owned);
    arena_free(&dense->arena);
}

bool dense_is_decimal(const Attr *attr) {
    return !attr->is_raw && !attr->name.len && !str_find(attr->text, STR("0x"));
}

bool dense_check(const Attr *attr, Buf *error) {
    const Type *element = type_element(attr->type);
    if (!number_type(attr->type) && element->kind != TYPE_DIALECT)
        return true;
    Dense dense;
    bool ok = dense_decode(attr, 0, &dense, error);
    dense_free(&dense);
    return ok;
}

const Attr *dense_from_bytes(Module *module, const Type *type, Str bytes) {
    size_t size = dense_element_size(type);
    if (bytes.len > size && memcmp(bytes.ptr, bytes.ptr + size, bytes.len - size) == 0)
        bytes.len = size;
    return attr_intern(module,
                       &(Attr){.kind = ATTR_DENSE, .is_raw = true, .text = bytes, .type = type});
}

const Attr *dense_from_strings(Module *module, const Type *type, const Str *strings, size_t count) {
    Dense dense = {
        .type = type, .width = 1, .count = (size_t)type_element_count(type), .stored = count};
    dense.strings.items = (Str *)strings;
    dense.strings.count = count;
    Buf text = {0};
    dense_print(&text, &dense);
    const Attr *attr =
        attr_intern(module, &(Attr){.kind = ATTR_DENSE, .text = buf_str(&text), .type = type});
    buf_free(&text);
    return attr;
}

void dense_print_element(Buf *out, const Dense *dense, size_t index) {
    if (!dense->number) {
        index = dense->stored == 1 ? 0 : index;
        print_quoted(out, index < dense->strings.count ? dense->strings.items[index] : STR(""));
        return;
    }
    for (size_t half = 0; half < dense->width; half++) {
        buf_puts(out, dense->width == 1 ? "" : half ? "," : "(");
        number_print(out, dense->number, dense_number(dense, index * dense->width + half));
    }
    buf_puts(out, dense->width == 1 ? "" : ")");
}

/* One bracket for each dimension at whose start the element lies. */
static void print_brackets(Buf *out, const Type *type, size_t index, char bracket) {
    for (int d = type->rank - 1; d >= 0 && index % (size_t)type->dims[d] == 0; d--) {
        buf_char(out, bracket);
        index /= (size_t)type->dims[d];
    }
}

void dense_print(Buf *out, const Dense *dense) {
    if (dense->stored == 1) {
        dense_print_element(out, dense, 0);
        return;
    }
    for (size_t i = 0; i < dense->stored; i++) {
        buf_puts(out, i ? ", " : "");
        print_brackets(out, dense->type, i, '[');
        dense_print_element(out, dense, i);
        print_brackets(out, dense->type, i + 1, ']');
    }
    buf_puts(out, dense->stored < dense->count ? ", ..." : "");
}

void print_hex_string(Buf *out, Str bytes) {
    enum { STEP = 4096 };
    static const char digits[] = "0123456789ABCDEF";
    buf_puts(out, "\"0x");
    for (; bytes.len; bytes = str_skip(bytes, MIN(bytes.len, STEP))) {
        char *at = buf_extend(out, 2 * MIN(bytes.len, STEP));
        for (size_t i = 0; i < MIN(bytes.len, STEP); i++) {
            *at++ = digits[(unsigned char)bytes.ptr[i] >> 4];
            *at++ = digits[bytes.ptr[i] & 15];
        }
    }
    buf_char(out, '"');
}

void dense_print_raw(Buf *out, const Attr *attr, bool elide) {
    enum { MOST_IN_EXCERPT = 8 };
    Dense dense;
    dense_decode(attr, elide ? MOST_IN_EXCERPT : SIZE_MAX, &dense, NULL);
    if (dense.stored > MOST_AS_DECIMALS && dense.number && dense.number->bits >= 8)
        print_hex_string(out, attr->text);
    else
        dense_print(out, &dense);
    dense_free(&dense);
}
