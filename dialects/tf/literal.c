#include "dialects/tf/literal.h"

#include "dialects/tensor/types.h"
#include "ir/dense.h"
#include "ir/text/parse.h"
#include "ir/text/scan.h"

#include <errno.h>
#include <math.h>
#include <strings.h>

typedef struct Literal {
    Module *module;
    const Type *element;
    const char *at;
    Vec(int64_t) dims; /* DYNAMIC until a list of that depth has ended */
    int rank;          /* UNRANKED until the first element */
    Buf bytes;
    Vec(Str) strings;
    Buf *error;
} Literal;

/* Single values. */

static bool is_quoted(Str text, char quote) {
    if (text.len < 2 || text.ptr[0] != quote || text.ptr[text.len - 1] != quote)
        return false;
    return quote == '"' ? scan_string(text.ptr) == str_end(text)
                        : !memchr(text.ptr + 1, quote, text.len - 2);
}

Str without_quotes(Str text) {
    return is_quoted(text, '"') || is_quoted(text, '\'')
               ? str_trim((Str){text.ptr + 1, text.len - 2})
               : text;
}

const char *item_end(const char *at) {
    while (*at && *at != ',' && *at != ']') {
        const char *quote = *at == '\'' ? strchr(at + 1, '\'') : NULL;
        const char *end = *at == '"'            ? scan_string(at)
                          : quote               ? quote + 1
                          : strchr("[<({", *at) ? scan_brackets(at, strlen(at))
                                                : NULL;
        at = end ? end : at + (*at == '\\' && at[1] ? 2 : 1);
    }
    return at;
}

const Attr *parse_string_literal(Module *module, Str text, Buf *error) {
    Buf bytes = {0};
    bool ok = !str_starts(text, STR("\"")) && !str_starts(text, STR("'"));
    if (ok) {
        for (size_t i = 0; i < text.len; i++)
            buf_char(&bytes, text.ptr[text.ptr[i] == '\\' && i + 1 < text.len ? ++i : i]);
    } else if (is_quoted(text, '"')) {
        ok = string_decode(&bytes, (Str){text.ptr + 1, text.len - 2});
    } else if ((ok = is_quoted(text, '\''))) {
        buf_add(&bytes, (Str){text.ptr + 1, text.len - 2});
    }
    const Attr *string = ok ? attr_string(module, buf_str(&bytes)) : NULL;
    if (!ok)
        fail(error, "the string %.*s has a stray quote or an unknown escape", STR_ARG(text));
    buf_free(&bytes);
    return string;
}

static bool is_word(Str text, const char *word) {
    return text.len == strlen(word) && !strncasecmp(text.ptr, word, text.len);
}

bool parse_number_literal(Str word, const Type *type, Number *number) {
    static const Type f64 = {.kind = TYPE_FLOAT, .bits = 64};
    if (!word.len)
        return false;
    Type integer = {.kind = TYPE_INTEGER, .bits = 64, .is_unsigned = *word.ptr != '-'};
    if (is_word(word, "true") || is_word(word, "false"))
        return number_fit(&integer, (Number){is_word(word, "true")}, type, number);
    char *end = NULL;
    errno = 0;
    int64_t exact =
        integer.is_unsigned ? (int64_t)strtoull(word.ptr, &end, 10) : strtoll(word.ptr, &end, 10);
    if (end == str_end(word) && type->kind == TYPE_INTEGER)
        return !errno && number_fit(&integer, (Number){exact}, type, number);
    errno = 0;
    double real = strtod(word.ptr, &end);
    /* From 2^53 on, a double has rounded the digits of an integer. */
    if (end != str_end(word) || (errno && !isfinite(real)) ||
        (type->kind == TYPE_INTEGER && fabs(real) >= 0x1p53))
        return false;
    return number_fit(&f64, (Number){.real = real}, type, number);
}

/* Tensors. */

static bool read_string(Literal *l) {
    const char *end = l->rank ? item_end(l->at) : l->at + strlen(l->at);
    Str text = str_trim(str_between(l->at, end));
    if (!text.len)
        return fail(l->error, "a string in this value is missing; the empty one is \"\"");
    const Attr *string = parse_string_literal(l->module, text, l->error);
    if (string)
        vec_push(&l->strings, string->text);
    l->at = end;
    return string;
}

static bool read_number(Literal *l) {
    Str word = {l->at, strcspn(l->at, ",] \t")};
    Number number;
    l->at = str_end(word);
    if (!parse_number_literal(word, l->element, &number))
        return fail(l->error, "'%.*s' is not a value of type %s", STR_ARG(word),
                    l->element->text.ptr);
    number_store(l->element, number, buf_extend(&l->bytes, number_size(l->element)));
    return true;
}

static bool read_value(Literal *l, int depth) {
    l->at = scan_while(l->at, CHAR_SPACE);
    bool is_list = *l->at == '[';
    if ((l->rank != UNRANKED && is_list != (depth < l->rank)) || depth > MAX_NESTING)
        return fail(l->error, "the lists in this value are not all nested alike");
    if (!is_list) {
        l->rank = depth;
        return (size_t)depth == l->dims.count
                   ? (number_size(l->element) ? read_number : read_string)(l)
                   : fail(l->error, "the lists in this value are not all nested alike");
    }
    if ((size_t)depth == l->dims.count)
        vec_push(&l->dims, DYNAMIC);
    int64_t count = 0;
    for (l->at++; *(l->at = scan_while(l->at, CHAR_SPACE)) != ']'; count++) {
        if (count && *l->at != ',')
            return fail(l->error, "expected ',' or ']' in this value");
        l->at += count > 0;
        if (!read_value(l, depth + 1))
            return false;
    }
    l->at++;
    int64_t *size = &l->dims.items[depth];
    *size = *size == DYNAMIC ? count : *size;
    return *size == count || fail(l->error, "the lists in this value are not all of one length");
}

static const Attr *read_literal(Module *module, const char *text, const Type *like, Buf *error) {
    Literal l = {module, like->element, text, .rank = UNRANKED, .error = error};
    const Attr *attr = NULL;
    if (!number_size(l.element) && !type_is(l.element, "!tf_type.string"))
        fail(error, "a value of type %s can be given only as dense<...> : type",
             l.element->text.ptr);
    else if (read_value(&l, 0) && (!*l.at || fail(error, "'%s' follows the value", l.at))) {
        const Type *type = !l.dims.count && type_element_count(like) > 0
                               ? like
                               : type_tensor(module, l.element, (int)l.dims.count, l.dims.items);
        attr = number_size(l.element)
                   ? dense_from_bytes(module, type, arena_str(&module->arena, buf_str(&l.bytes)))
                   : dense_from_strings(module, type, l.strings.items, l.strings.count);
    }
    vec_free(&l.dims);
    vec_free(&l.strings);
    buf_free(&l.bytes);
    return attr;
}

/* MLIR reads 200 as the i8 -56 and 1e40 as an infinite f32, which nobody who types them means. */
static bool digits_fit(Module *module, const Attr *dense, Buf *error) {
    bool has_digits =
        dense->text.len && number_size(dense->type->element) && dense_is_decimal(dense);
    return !has_digits || read_literal(module, arena_str(&module->arena, str_trim(dense->text)).ptr,
                                       dense->type, error);
}

static const Attr *read_dense(Module *module, Str text, const Type *like, Buf *error) {
    bool has_type = str_find(text, STR("tensor<"));
    const Attr *attr = parse_attr_text(
        module,
        has_type ? text.ptr : arena_printf(&module->arena, "%s : %s", text.ptr, like->text.ptr).ptr,
        error);
    Buf cause = {0};
    if (attr && (attr->kind != ATTR_DENSE || !dense_check(attr, &cause))) {
        fail(error, "this constant %s", cause.len ? buf_cstr(&cause) : "has no values");
        attr = NULL;
    }
    buf_free(&cause);
    attr = attr && digits_fit(module, attr, error) ? attr : NULL;
    return attr && attr->type->element != like->element
               ? convert_constant(module, attr,
                                  type_with_element(module, attr->type, like->element), error)
               : attr;
}

const Attr *parse_tensor_literal(Module *module, Str text, const Type *like, bool keep_shape,
                                 Buf *error) {
    if (like->kind != TYPE_TENSOR) {
        fail(error, "a value of type %s is not a tensor", like->text.ptr);
        return NULL;
    }
    like = type_without_ref(module, like);
    text = str_trim(text);
    text = arena_str(&module->arena, number_size(like->element) ? without_quotes(text) : text);
    const Attr *attr = str_starts(text, STR("dense<"))
                           ? read_dense(module, text, like, error)
                           : read_literal(module, text.ptr, like, error);
    if (attr && keep_shape && !shapes_compatible(attr->type, like)) {
        fail(error, "the value is a %s, where a %s is needed", attr->type->text.ptr,
             like->text.ptr);
        return NULL;
    }
    return attr;
}

const Attr *convert_constant(Module *module, const Attr *attr, const Type *type, Buf *error) {
    if (attr->type == type)
        return attr;
    Dense dense = {0};
    Buf bytes = {0};
    bool ok = attr->kind == ATTR_DENSE && dense_decode(attr, SIZE_MAX, &dense, NULL) &&
              dense.number && dense.width == 1 && type->kind == TYPE_TENSOR &&
              number_size(type->element) && type_element_count(type) >= 0 &&
              (dense.stored == 1 || type_element_count(type) == (int64_t)dense.count);
    for (size_t i = 0; ok && i < dense.stored; i++) {
        Number number = {0};
        ok = number_fit(dense.number, dense_number(&dense, i), type->element, &number);
        number_store(type->element, number, buf_extend(&bytes, number_size(type->element)));
    }
    const Attr *result =
        ok ? dense_from_bytes(module, type, arena_str(&module->arena, buf_str(&bytes))) : NULL;
    if (!ok)
        fail(error, "the constant's values do not fit the type %s", type->text.ptr);
    dense_free(&dense);
    buf_free(&bytes);
    return result;
}

/* Types. */

/* People know element types by their names in Python and in a .pbtxt. */
static Str in_mlir_spelling(Str text) {
    static const char *const names[][3] = {{"f16", "float16", "DT_HALF"},
                                           {"f32", "float32", "DT_FLOAT"},
                                           {"f64", "float64", "DT_DOUBLE"},
                                           {"bf16", "bfloat16", "DT_BFLOAT16"},
                                           {"i8", "int8", "DT_INT8"},
                                           {"ui8", "uint8", "DT_UINT8"},
                                           {"i16", "int16", "DT_INT16"},
                                           {"ui16", "uint16", "DT_UINT16"},
                                           {"i32", "int32", "DT_INT32"},
                                           {"ui32", "uint32", "DT_UINT32"},
                                           {"i64", "int64", "DT_INT64"},
                                           {"ui64", "uint64", "DT_UINT64"},
                                           {"i1", "bool", "DT_BOOL"},
                                           {"!tf_type.string", "string", "DT_STRING"},
                                           {"complex<f32>", "complex64", "DT_COMPLEX64"},
                                           {"complex<f64>", "complex128", "DT_COMPLEX128"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_is(text, names[i][1]) || str_is(text, names[i][2]))
            return str_of(names[i][0]);
    return text;
}

const Type *parse_short_type(Module *module, Str text, const Type *like, Buf *error) {
    text = in_mlir_spelling(text);
    const Type *type = parse_type_text(module, arena_str(&module->arena, text).ptr, NULL);
    if (type)
        return type_is_shaped(type) || type->kind == TYPE_OTHER
                   ? type
                   : type_with_element(module, like, type);
    return parse_type_text(module,
                           arena_printf(&module->arena,
                                        str_starts(text, STR("tensor")) ? "%.*s" : "tensor<%.*s>",
                                        STR_ARG(text))
                               .ptr,
                           error);
}

const Type *parse_shape(Module *module, Str text, const Type *like, Buf *error) {
    Buf dims = {0};
    for (size_t i = 0; i < text.len && !str_is(text, "scalar"); i++) {
        Str rest = str_skip(text, i);
        /* The space in [1 2] stays, to be refused and not read as 12. */
        bool parts_digits = i && char_is(text.ptr[i - 1], CHAR_DIGIT) && *rest.ptr == ' ' &&
                            str_trim(rest).len && char_is(*str_trim(rest).ptr, CHAR_DIGIT);
        if (str_starts(rest, STR("-1")) || str_starts(rest, STR("None"))) {
            buf_char(&dims, '?');
            i += text.ptr[i] == '-' ? 1 : 3;
        } else if (parts_digits || !strchr("[]() ", text.ptr[i])) {
            buf_char(&dims, text.ptr[i] == ',' ? 'x' : text.ptr[i]);
        }
    }
    const char *end = dims.len && !str_ends(buf_str(&dims), STR("x")) ? "x" : "";
    const Type *type = parse_type_text(
        module, arena_printf(&module->arena, "tensor<%s%sf32>", buf_cstr(&dims), end).ptr, NULL);
    buf_free(&dims);
    if (!type)
        fail(error, "'%.*s' is not a shape such as 1x?x3, [1, -1, 3], * or scalar", STR_ARG(text));
    return type ? type_with_element(module, type, type_element(like)) : NULL;
}
