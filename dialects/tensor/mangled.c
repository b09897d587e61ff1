#include "dialects/tensor/mangled.h"

#include "ir/dense.h"
#include "ir/text/scan.h"

#define PREFIX "tftensor$"

const Attr *mangled_attr(Module *module, const Type *type, Str proto) {
    Buf bytes = {0}, text = {0};
    buf_puts(&bytes, PREFIX);
    buf_add(&bytes, proto);
    buf_puts(&text, "<tensor_proto : ");
    print_hex_string(&text, buf_str(&bytes));
    buf_char(&text, '>');
    const Attr *attr = attr_intern(module, &(Attr){.kind = ATTR_DIALECT,
                                                   .name = STR("tf_type"),
                                                   .text = buf_str(&text),
                                                   .type = type});
    buf_free(&bytes);
    buf_free(&text);
    return attr;
}

Str mangled_proto(Buf *storage, const Attr *attr) {
    const char *at = str_find(attr->text, STR("\"0x"));
    for (at = at ? at + 3 : ""; hex_digit(at[0]) >= 0 && hex_digit(at[1]) >= 0; at += 2)
        buf_char(storage, (char)(hex_digit(at[0]) * 16 + hex_digit(at[1])));
    buf_cstr(storage);
    return str_starts(buf_str(storage), STR(PREFIX)) ? str_skip(buf_str(storage), strlen(PREFIX))
                                                     : (Str){0};
}

const char *mangled_dtype_name(Dtype dtype) {
    static const char *const names[DTYPE_COUNT] = {[DTYPE_QI8] = "DT_QINT8",
                                                   [DTYPE_QU8] = "DT_QUINT8",
                                                   [DTYPE_QI16] = "DT_QINT16",
                                                   [DTYPE_QU16] = "DT_QUINT16",
                                                   [DTYPE_QI32] = "DT_QINT32"};
    return names[dtype];
}

static bool is_octal(char c) {
    return c >= '0' && c <= '7';
}

/* Goes from a string's opening quote to its closing one, and returns how many bytes it spells. */
static size_t skip_string(const char **cursor) {
    size_t bytes = 0;
    const char *at = *cursor + 1;
    for (; *at && *at != '"'; bytes++) {
        if (*at != '\\' || !at[1])
            at++;
        else
            at += is_octal(at[1]) && is_octal(at[2]) && is_octal(at[3]) ? 4 : 2;
    }
    *cursor = *at ? at : at - 1;
    return bytes;
}

MangledSize mangled_size(const Attr *attr) {
    Buf storage = {0};
    MangledSize size = {0};
    Str proto = mangled_proto(&storage, attr);
    for (const char *at = proto.ptr; at && *at; at++) {
        Str before = {proto.ptr, (size_t)(at - proto.ptr)};
        if (*at == ':' && str_ends(before, STR("_val")))
            size.values++;
        size_t bytes = *at == '"' ? skip_string(&at) : 0;
        if (bytes && str_ends(before, STR("tensor_content: ")))
            size.bytes = bytes;
    }
    buf_free(&storage);
    return size;
}

/* From just after the opening quote, with the escapes that protobuf's printers write. */
static bool read_content(Tensor *tensor, const char *at) {
    static const char letters[] = "nrt\"'\\", meanings[] = "\n\r\t\"'\\";
    char *next = tensor->data;
    for (const char *end = tensor_at(tensor, tensor->count); next < end; next++) {
        if (!*at || *at == '"')
            return false;
        if (*at != '\\') {
            *next = *at++;
        } else if (is_octal(at[1]) && is_octal(at[2]) && is_octal(at[3])) {
            *next = (char)((at[1] & 7) << 6 | (at[2] & 7) << 3 | (at[3] & 7));
            at += 4;
        } else if (at[1] && strchr(letters, at[1])) {
            *next = meanings[strchr(letters, at[1]) - letters];
            at += 2;
        } else {
            return false;
        }
    }
    return *at == '"';
}

/* A short list stands for a longer one that repeats its last. */
static bool read_list(Tensor *tensor, const char *at) {
    static const char field[] = "int_val: ";
    int64_t value = 0;
    for (size_t i = 0; i < tensor->count; i++) {
        if (at && (at = strstr(at, field))) {
            char *end = NULL;
            value = strtoll(at + strlen(field), &end, 10);
            if (end == at + strlen(field))
                return false;
            at = end;
        }
        tensor_set_integer(tensor, i, value);
    }
    return !at || !strstr(at, field);
}

Tensor *tensor_from_mangled(const Attr *attr) {
    Dtype dtype = dtype_of(attr->type);
    if (!mangled_dtype_name(dtype))
        return NULL;
    Buf storage = {0};
    Shape shape = shape_of_type(attr->type);
    const char *proto = mangled_proto(&storage, attr).ptr,
               *quote = proto ? strchr(proto, '"') : NULL;
    Tensor *tensor = proto ? tensor_allocate(NULL, dtype, &shape) : NULL;
    if (tensor && !(quote ? read_content(tensor, quote + 1) : read_list(tensor, proto)))
        tensor_store(&tensor, NULL);
    buf_free(&storage);
    return tensor;
}

const Attr *tensor_to_mangled(Module *module, const Type *type, const Tensor *tensor) {
    Buf proto = {0};
    buf_printf(&proto, "dtype: %s tensor_shape {", mangled_dtype_name(tensor->dtype));
    for (int i = 0; i < tensor->shape.rank; i++)
        buf_printf(&proto, " dim { size: %lld }", (long long)tensor->shape.dims[i]);
    buf_puts(&proto, " } tensor_content: \"");
    for (size_t i = 0; i < tensor->count * dtypes[tensor->dtype].size; i++)
        buf_printf(&proto, "\\%03o", ((const uint8_t *)tensor->data)[i]);
    buf_char(&proto, '"');
    const Attr *attr = mangled_attr(module, type, buf_str(&proto));
    buf_free(&proto);
    return attr;
}
