/* Reads protobuf's text format. */
#include "dialects/formats/graphdef/text_reader.h"
#include "ir/text/scan.h"

#include <errno.h>

typedef union Item {
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
    const void *pointer;
    ProtobufCBinaryData bytes;
} Item;

static bool refuse(TextReader *r, const char *problem) {
    r->problem = r->problem ? r->problem : problem;
    return false;
}

static const char *skip_spaces(const char *at) {
    at = scan_while(at, CHAR_SPACE);
    while (*at == '\v' || *at == '\f')
        at = scan_while(at + 1, CHAR_SPACE);
    return at;
}

void text_advance(TextReader *r, const char *token_end) {
    r->last_end = token_end;
    r->at = skip_spaces(token_end);
    while (*r->at == '#') {
        buf_add(&r->comments, str_between(r->at, scan_line(r->at)));
        buf_char(&r->comments, '\n');
        r->at = skip_spaces(scan_line(r->at));
    }
}

bool text_accept(TextReader *r, char c) {
    if (*r->at != c)
        return false;
    text_advance(r, r->at + 1);
    return true;
}

void text_keep_comments(TextReader *r, Message *message) {
    if (r->comments.len)
        proto_add_unknown(r->arena, message, TAG_COMMENT, buf_str(&r->comments));
    r->comments.len = 0;
}

/* Scalars. */

static const char *take_digits(const char *at, int base, int most, uint32_t *value) {
    for (*value = 0; most-- && hex_digit(*at) >= 0 && hex_digit(*at) < base; at++)
        *value = *value * (uint32_t)base + (uint32_t)hex_digit(*at);
    return at;
}

static void add_utf8(Buf *out, uint32_t character) {
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    buf_char(out, (char)((more ? 0xFF80U >> more : 0) | character >> 6 * more));
    while (more--)
        buf_char(out, (char)(0x80 | (character >> 6 * more & 0x3F)));
}

/* `at` is at the u or U. Half of a surrogate pair is no character. */
static const char *read_unicode_escape(Buf *out, const char *at) {
    int length = *at == 'u' ? 4 : 8;
    uint32_t value = 0, low = 0;
    const char *end = take_digits(at + 1, 16, length, &value);
    if (end != at + 1 + length)
        return NULL;
    if (*at == 'u' && value >> 10 == 0xD800 >> 10 && end[0] == '\\' && end[1] == 'u') {
        end = take_digits(end + 2, 16, 4, &low);
        if (low >> 10 == 0xDC00 >> 10)
            value = 0x10000 + ((value & 0x3FF) << 10 | (low & 0x3FF));
    }
    if (value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return NULL;
    add_utf8(out, value);
    return end;
}

/* `at` follows the backslash. Returns NULL if it is no escape. */
static const char *read_escape(Buf *out, const char *at) {
    static const char letters[] = "abfnrtv\\?'\"", bytes[] = "\a\b\f\n\r\t\v\\?'\"";
    uint32_t value = 0;
    const char *end = take_digits(at, 8, 3, &value);
    if (end == at && (*at == 'u' || *at == 'U'))
        return read_unicode_escape(out, at);
    if (end == at && (*at == 'x' || *at == 'X')) {
        end = take_digits(at + 1, 16, 2, &value);
        if (end == at + 1)
            return NULL;
    } else if (end == at) {
        const char *letter = *at ? strchr(letters, *at) : NULL;
        if (!letter)
            return NULL;
        value = (uint32_t)bytes[letter - letters];
        end++;
    }
    buf_char(out, (char)value);
    return end;
}

/* Strings that stand side by side are one. */
static bool read_string(TextReader *r) {
    r->bytes.len = 0;
    if (*r->at != '"' && *r->at != '\'')
        return refuse(r, "expected a string in quotes");
    while (*r->at == '"' || *r->at == '\'') {
        const char *at = r->at + 1, *stops = *r->at == '"' ? "\"\\\n" : "'\\\n";
        for (const char *plain = at; at && *at != *r->at; plain = at) {
            at += *at == '\\' ? 0 : strcspn(at, stops);
            buf_add(&r->bytes, str_between(plain, at));
            if (!*at || *at == '\n')
                return refuse(r, "this string has no closing quote");
            at = *at == '\\' ? read_escape(&r->bytes, at + 1) : at;
        }
        if (!at)
            return refuse(r, "this string has a backslash that begins no known escape");
        text_advance(r, at + 1);
    }
    return true;
}

/* A sign is a token of its own, so spaces and comments may follow it. */
static bool read_integer(TextReader *r, const Field *field, Item *item) {
    bool is_unsigned = field->type == PROTOBUF_C_TYPE_UINT32 ||
                       field->type == PROTOBUF_C_TYPE_UINT64 ||
                       field->type == PROTOBUF_C_TYPE_FIXED64;
    bool is_narrow = proto_item_size(field) == sizeof(int32_t), is_negative = text_accept(r, '-');
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(r->at, &end, 0), most = is_narrow ? UINT32_MAX : UINT64_MAX;
    if (!char_is(*r->at, CHAR_DIGIT) || char_is(*end, CHAR_WORD))
        return refuse(r, "expected an integer");
    if (errno || (is_unsigned && is_negative) ||
        magnitude > (is_unsigned ? most : most / 2 + is_negative))
        return refuse(r, "this number is out of range");
    int64_t value = (int64_t)(is_negative ? -magnitude : magnitude);
    *item = is_narrow ? (Item){.i32 = (int32_t)value} : (Item){.i64 = value};
    text_advance(r, end);
    return true;
}

/* strtod also takes a plus sign, hexadecimal, leading zeroes and `nan(1)`. */
static bool is_real_literal(const char *at, const char *end) {
    if (char_is(*at, CHAR_LETTER))
        return end > at && end[-1] != ')';
    bool has_base = at[0] == '0' && (char_is(at[1], CHAR_DIGIT) || at[1] == 'x' || at[1] == 'X');
    return end > at && (char_is(*at, CHAR_DIGIT) || *at == '.') && !has_base;
}

static bool read_real(TextReader *r, const Field *field, Item *item) {
    bool is_negative = text_accept(r, '-');
    char *end = NULL;
    double value = strtod(r->at, &end);
    bool is_literal = is_real_literal(r->at, end);
    end += *end == 'f' || *end == 'F';
    if (!is_literal || char_is(*end, CHAR_WORD))
        return refuse(r, "expected a number");
    value = is_negative ? -value : value;
    *item =
        field->type == PROTOBUF_C_TYPE_FLOAT ? (Item){.f32 = (float)value} : (Item){.f64 = value};
    text_advance(r, end);
    return true;
}

static bool read_bool(TextReader *r, const Field *field, Item *item) {
    static const char *const words[] = {"false", "true", "False", "True", "f", "t"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (scan_at_word(r->at, words[i])) {
            item->i32 = (int32_t)(i % 2);
            text_advance(r, r->at + strlen(words[i]));
            return true;
        }
    }
    return (char_is(*r->at, CHAR_DIGIT) && read_integer(r, field, item) &&
            (uint32_t)item->i32 <= 1) ||
           refuse(r, "expected true or false");
}

/* Notebooks that draw a graph put `<stripped N bytes>` in the place of large constants. */
static bool read_bytes(TextReader *r, const Field *field, Item *item) {
    const char *start = r->at;
    if (!read_string(r))
        return false;
    Str bytes = buf_str(&r->bytes);
    if (str_starts(bytes, STR("<stripped ")) && str_ends(bytes, STR(" bytes>")) &&
        strcmp(field->name, "tensor_content") == 0) {
        r->at = start;
        return refuse(r, "this tensor's bytes have been stripped from the file");
    }
    item->bytes = str_bytes(arena_str(r->arena, bytes));
    return true;
}

static const ProtobufCEnumValue *enum_value_at(const Field *field, const char *at) {
    const ProtobufCEnumDescriptor *values = field->descriptor;
    for (unsigned i = 0; i < values->n_values; i++)
        if (scan_at_word(at, values->values[i].name))
            return &values->values[i];
    return NULL;
}

static bool read_enum(TextReader *r, const Field *field, Item *item) {
    const ProtobufCEnumValue *value = enum_value_at(field, r->at);
    if (!value)
        return char_is(*r->at, CHAR_LETTER) ? refuse(r, "this name is not a known value")
                                            : read_integer(r, field, item);
    item->i32 = value->value;
    text_advance(r, scan_while(r->at, CHAR_WORD));
    return true;
}

/* Messages. */

static bool read_fields(TextReader *r, Message *message, char close);

/* With no message, it only skips the text. */
static bool read_braces(TextReader *r, Message *message) {
    char close = *r->at == '{' ? '}' : '>';
    if (message)
        text_keep_comments(r, message);
    if (!text_accept(r, '{') && !text_accept(r, '<'))
        return refuse(r, "expected '{'");
    if (++r->depth > MAX_PROTO_DEPTH)
        return refuse(r, "messages nest deeper than the limit of 100");
    bool ok = read_fields(r, message, close);
    r->depth -= ok;
    return ok && text_accept(r, close);
}

static bool skip_item(TextReader *r) {
    if (*r->at == '{' || *r->at == '<')
        return read_braces(r, NULL);
    if (*r->at == '"' || *r->at == '\'')
        return read_string(r);
    text_accept(r, '-');
    const char *end = r->at;
    while (char_is(*end, CHAR_NAME) || *end == '+')
        end++;
    if (end == r->at)
        return refuse(r, "expected a value");
    text_advance(r, end);
    return true;
}

static bool read_item(TextReader *r, const Field *field, Item *item) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        item->pointer = proto_new(r->arena, field->descriptor);
        return read_braces(r, (Message *)item->pointer);
    case PROTOBUF_C_TYPE_STRING:
        item->pointer = read_string(r) ? arena_str(r->arena, buf_str(&r->bytes)).ptr : NULL;
        return item->pointer && (strlen(item->pointer) == r->bytes.len ||
                                 refuse(r, "a name cannot have a NUL in it"));
    case PROTOBUF_C_TYPE_BYTES:
        return read_bytes(r, field, item);
    case PROTOBUF_C_TYPE_FLOAT:
    case PROTOBUF_C_TYPE_DOUBLE:
        return read_real(r, field, item);
    case PROTOBUF_C_TYPE_BOOL:
        return read_bool(r, field, item);
    case PROTOBUF_C_TYPE_ENUM:
        return read_enum(r, field, item);
    default:
        return read_integer(r, field, item);
    }
}

/* Of a short message, or NULL. A brace in a string or a comment misleads it. */
static const char *likely_end(const char *brace) {
    enum { LONGEST = 1024 };
    const char *at = brace + 1;
    for (int depth = 1; depth; at++) {
        at += strcspn(at, "{}");
        if (!*at || at - brace > LONGEST)
            return NULL;
        depth += *at == '{' ? 1 : -1;
    }
    return at;
}

static bool has_attr(const NodeDef *node, const void *attr) {
    for (size_t i = 0; i < node->n_attr; i++)
        if (node->attr[i] == attr)
            return true;
    return false;
}

/* Most of a graph's text is the same few attributes, so nodes share those that are written alike.
 * One that a node gives twice is not shared, since readers tell the two apart by address. */
static bool read_node_attr(TextReader *r, const NodeDef *node, const Field *field, Item *item) {
    const char *end = *r->at == '{' && !r->comments.len ? likely_end(r->at) : NULL;
    if (!end)
        return read_item(r, field, item);
    Pair *known = map_pair(r->attrs, r->arena, str_between(r->at, end));
    if (known->value && !has_attr(node, known->value)) {
        item->pointer = known->value;
        text_advance(r, end);
        return true;
    }
    if (!read_item(r, field, item))
        return false;
    if (r->last_end == end)
        known->value = (void *)item->pointer;
    return true;
}

static bool store_item(TextReader *r, Message *message, const Field *field) {
    char *value = (char *)message + field->offset;
    void *quantifier = (char *)message + field->quantifier_offset;
    size_t size = proto_item_size(field), present = 0;
    proto_field_items(message, field, &present);
    bool is_repeated = field->label == PROTOBUF_C_LABEL_REPEATED;
    if (!is_repeated && (present || (field->quantifier_offset && *(uint32_t *)quantifier)))
        return refuse(r, "this field, or another that excludes it, is given twice");
    Item item;
    bool is_node_attr = r->attrs && field->descriptor == &attr_entry__descriptor &&
                        message->descriptor == &node_def__descriptor;
    if (is_node_attr ? !read_node_attr(r, (NodeDef *)message, field, &item)
                     : !read_item(r, field, &item))
        return false;
    if (is_repeated) {
        char **items = (void *)value;
        *items = proto_grow(r->arena, *items, present, size);
        value = *items + (*(size_t *)quantifier)++ * size;
    } else if (field->quantifier_offset) {
        *(uint32_t *)quantifier = field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF ? field->id : true;
    }
    memcpy(value, &item, size);
    return true;
}

static bool read_values(TextReader *r, Message *message, const Field *field) {
    if (!text_accept(r, '['))
        return field ? store_item(r, message, field) : skip_item(r);
    if (field && field->label != PROTOBUF_C_LABEL_REPEATED)
        return refuse(r, "this field takes one value, and not a list");
    if (text_accept(r, ']'))
        return true;
    do {
        if (!(field ? store_item(r, message, field) : skip_item(r)))
            return false;
    } while (text_accept(r, ','));
    return text_accept(r, ']') || refuse(r, "expected ',' or ']'");
}

const Field *text_find_field(const Schema *schema, Str name) {
    for (const Field *field = schema->fields; field < schema->fields + schema->n_fields; field++)
        if (field->name[0] == name.ptr[0] && strncmp(field->name, name.ptr, name.len) == 0 &&
            !field->name[name.len])
            return field;
    return NULL;
}

/* An Any may be written as `[type.url/Name] { fields }`. Returns false, having read nothing, if
 * these cannot be packed. */
static bool read_expanded_any(TextReader *r, AnyMessage *any, Str bracketed) {
    Str url = {bracketed.ptr + 1, bracketed.len - 2};
    if (!proto_schema_at(url))
        return false;
    const char *start = r->last_end;
    Message *held = proto_new(r->arena, proto_schema_at(url));
    Buf obstacle = {0};
    bool ok = read_braces(r, held) && proto_can_be_written(held, false, &obstacle);
    buf_free(&obstacle);
    if (ok) {
        any->type_url = (char *)arena_str(r->arena, url).ptr;
        any->value = proto_packed(r->arena, held);
    } else if (!r->problem) {
        text_advance(r, start);
    }
    return ok;
}

static bool may_lack_colon(const TextReader *r, const Field *field) {
    return (*r->at == '{' || *r->at == '<' || *r->at == '[') &&
           (!field || field->type == PROTOBUF_C_TYPE_MESSAGE);
}

bool text_read_field(TextReader *r, Message *message) {
    const char *start = r->at, *bracket = *start == '[' ? start + strcspn(start, "]\n") : NULL;
    Str name =
        str_between(start, bracket && *bracket == ']' ? bracket + 1 : scan_while(start, CHAR_WORD));
    if (*start == '\033')
        return refuse(r, "expected a field's name, but found a terminal's colour code");
    if (!name.len || (!bracket && *start == '.'))
        return refuse(r, *start ? "expected a field's name" : TEXT_ENDS_EARLY);
    const Field *field = message ? text_find_field(message->descriptor, name) : NULL;
    text_advance(r, str_end(name));
    if (!text_accept(r, ':') && !may_lack_colon(r, field)) {
        r->at = *r->at ? start : r->at;
        return refuse(r, *r->at ? "expected ':' or '{' after this word" : TEXT_ENDS_EARLY);
    }
    if (field && field->type == PROTOBUF_C_TYPE_ENUM && char_is(*r->at, CHAR_LETTER) &&
        !enum_value_at(field, r->at))
        field = NULL;
    size_t comments = r->comments.len;
    bool is_any = *name.ptr == '[' && message && message->descriptor == &any_message__descriptor &&
                  read_expanded_any(r, (AnyMessage *)message, name);
    if (r->problem || (!is_any && !read_values(r, message, field)))
        return false;
    if (message && !field && !is_any) {
        proto_add_unknown(r->arena, message, TAG_TEXT_FIELD, str_between(start, r->last_end));
        r->comments.len = comments;
        text_advance(r, r->last_end);
    }
    if (!text_accept(r, ','))
        text_accept(r, ';');
    return true;
}

static bool read_fields(TextReader *r, Message *message, char close) {
    while (*r->at != close)
        if (!(pace_step(r->pace) ? text_read_field(r, message) : refuse(r, "interrupted")))
            return false;
    if (message)
        text_keep_comments(r, message);
    return true;
}

Message *proto_parse_text(Arena *arena, const Schema *schema, Str text, Buf *error) {
    Pace pace = until_a_signal();
    Table attrs = {0};
    TextReader reader = {.arena = arena, .pace = &pace, .attrs = &attrs};
    Message *message = proto_new(arena, schema);
    text_advance(&reader, str_without_bom(text).ptr);
    text_keep_comments(&reader, message);
    read_fields(&reader, message, '\0');
    if (!*reader.at && reader.at < str_end(text))
        reader.problem = "a NUL byte cannot stand in a text proto";
    if (reader.problem) {
        size_t line = 1;
        for (const char *at = text.ptr; at < reader.at; at++)
            line += *at == '\n';
        fail(error, "line %zu: %s", line, reader.problem);
    }
    table_free(&attrs);
    buf_free(&reader.bytes);
    buf_free(&reader.comments);
    return reader.problem ? NULL : message;
}
