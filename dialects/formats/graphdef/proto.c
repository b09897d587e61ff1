/* Messages in memory, and the binary encoding. */
#include "dialects/formats/graphdef/proto.h"

void *proto_new(Arena *arena, const Schema *schema) {
    Message *message = arena_alloc(arena, schema->sizeof_message);
    schema->message_init(message);
    return message;
}

void *proto_copy(Arena *arena, const Schema *schema, const void *original) {
    return original ? arena_copy(arena, original, schema->sizeof_message)
                    : proto_new(arena, schema);
}

/* The capacity is not stored: it is the next power of two. */
void *proto_grow(Arena *arena, void *items, size_t count, size_t item_size) {
    if (count == 1 || (count & (count - 1)))
        return items;
    void *grown = arena_alloc(arena, MAX(2 * count, 2) * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

void proto_add_unknown(Arena *arena, Message *message, uint32_t tag, Str data) {
    message->unknown_fields = proto_grow(arena, message->unknown_fields, message->n_unknown_fields,
                                         sizeof *message->unknown_fields);
    message->unknown_fields[message->n_unknown_fields++] = (ProtobufCMessageUnknownField){
        .tag = tag, .len = data.len, .data = (uint8_t *)arena_str(arena, data).ptr};
}

size_t proto_item_size(const Field *field) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(int64_t);
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    default:
        return sizeof(int32_t);
    }
}

static bool is_present(const Message *message, const Field *field) {
    static const char zeroes[sizeof(int64_t)];
    const void *value = (const char *)message + field->offset;
    const uint32_t *quantifier = (const void *)((const char *)message + field->quantifier_offset);
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        return *quantifier == field->id;
    if (field->quantifier_offset)
        return *quantifier;
    if (field->type == PROTOBUF_C_TYPE_STRING && field->label == PROTOBUF_C_LABEL_NONE)
        return **(const char *const *)value;
    return memcmp(value, zeroes, MIN(proto_item_size(field), sizeof zeroes)) != 0;
}

const char *proto_field_items(const Message *message, const Field *field, size_t *count) {
    const char *value = (const char *)message + field->offset;
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        *count = is_present(message, field);
        return value;
    }
    memcpy(count, (const char *)message + field->quantifier_offset, sizeof *count);
    return *(const char *const *)(const void *)value;
}

bool take_varint(Str *bytes, uint64_t *value) {
    *value = 0;
    for (unsigned shift = 0; bytes->len && shift < 64; shift += 7) {
        unsigned char byte = (unsigned char)bytes->ptr[0];
        *bytes = str_skip(*bytes, 1);
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static bool fits_wire_type(const Field *field, ProtobufCWireType wire) {
    bool is_delimited = field->type >= PROTOBUF_C_TYPE_STRING;
    if (wire == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        return is_delimited || field->label == PROTOBUF_C_LABEL_REPEATED;
    if (field->type == PROTOBUF_C_TYPE_FLOAT || field->type == PROTOBUF_C_TYPE_FIXED32)
        return wire == PROTOBUF_C_WIRE_TYPE_32BIT;
    if (field->type == PROTOBUF_C_TYPE_DOUBLE || field->type == PROTOBUF_C_TYPE_FIXED64)
        return wire == PROTOBUF_C_WIRE_TYPE_64BIT;
    return !is_delimited && wire == PROTOBUF_C_WIRE_TYPE_VARINT;
}

static const char truncated[] = "it is cut short", corrupt[] = "it is corrupt";

const char *take_wire_field(Str *bytes, WireField *field) {
    uint64_t key = 0, size = 0;
    if (!take_varint(bytes, &key) ||
        ((key & 7) % 2 == 0 && (key & 7) < 3 && !take_varint(bytes, &size)))
        return truncated;
    ProtobufCWireType wire = key & 7;
    if (key < 8 || key > UINT32_MAX || (wire > 2 && wire != 5))
        return corrupt;
    size = wire == 0 ? 0 : wire == 1 ? 8 : wire == 5 ? 4 : size;
    if (size > bytes->len)
        return truncated;
    *field = (WireField){(unsigned)(key >> 3), wire, {bytes->ptr, size}};
    *bytes = str_skip(*bytes, size);
    return NULL;
}

/* Returns what is wrong, or NULL. */
static const char *scan_message(const Schema *schema, Str bytes, int depth) {
    if (depth > MAX_PROTO_DEPTH)
        return "its messages nest deeper than the limit of 100";
    while (bytes.len) {
        WireField next;
        const char *fault = take_wire_field(&bytes, &next);
        if (fault)
            return depth ? corrupt : fault;
        const Field *field = protobuf_c_message_descriptor_get_field(schema, next.number);
        if (field && !fits_wire_type(field, next.wire))
            return corrupt;
        Str value = next.value;
        const char *problem = field && field->type == PROTOBUF_C_TYPE_MESSAGE
                                  ? scan_message(field->descriptor, value, depth + 1)
                                  : NULL;
        /* protobuf-c would end the string there, and the rest would be lost. */
        if (field && field->type == PROTOBUF_C_TYPE_STRING && memchr(value.ptr, '\0', value.len))
            problem = corrupt;
        if (problem)
            return problem;
    }
    return NULL;
}

bool proto_scan(const Schema *schema, Str bytes, Buf *error) {
    const char *problem = scan_message(schema, bytes, 0);
    return !problem || fail(error, "%s", problem);
}

static void *allocate(void *arena, size_t size) {
    return arena_alloc(arena, size);
}

static void leave_to_arena(void *arena, void *memory) {}

Message *proto_unpack(Arena *arena, const Schema *schema, Str bytes) {
    ProtobufCAllocator allocator = {allocate, leave_to_arena, arena};
    return protobuf_c_message_unpack(schema, &allocator, bytes.len, (const uint8_t *)bytes.ptr);
}

static const Message *nth_message(const char *items, size_t index) {
    return ((const Message *const *)(const void *)items)[index];
}

void *proto_clone(Arena *arena, const Message *message) {
    const Schema *schema = message->descriptor;
    char *copy = proto_copy(arena, schema, message);
    for (const Field *field = schema->fields; field < schema->fields + schema->n_fields; field++) {
        size_t count = 0;
        const char *items = proto_field_items(message, field, &count);
        void **own_items = (void *)(copy + field->offset);
        if (count && field->label == PROTOBUF_C_LABEL_REPEATED)
            own_items = *own_items = arena_copy(arena, items, count * proto_item_size(field));
        for (size_t i = 0; i < count && field->type == PROTOBUF_C_TYPE_MESSAGE; i++)
            own_items[i] = proto_clone(arena, nth_message(items, i));
    }
    return copy;
}

static bool has_comments(const Message *message) {
    return message->n_unknown_fields && message->unknown_fields->tag == TAG_COMMENT;
}

/* Comments have no binary form. Returns the message, or a copy that is rid of them. */
static const Message *without_comments(Arena *arena, const Message *message) {
    const Schema *schema = message->descriptor;
    Message *copy = has_comments(message) ? proto_copy(arena, schema, message) : NULL;
    if (copy)
        copy->n_unknown_fields = 0;
    for (const Field *field = schema->fields; field < schema->fields + schema->n_fields; field++) {
        size_t count = 0;
        const char *items = field->type == PROTOBUF_C_TYPE_MESSAGE
                                ? proto_field_items(message, field, &count)
                                : NULL;
        const Message **own_items = NULL;
        for (size_t i = 0; i < count; i++) {
            const Message *child = without_comments(arena, nth_message(items, i));
            if (child != nth_message(items, i) && !own_items) {
                copy = copy ? copy : proto_copy(arena, schema, message);
                own_items = (const Message **)(void *)((char *)copy + field->offset);
                if (field->label == PROTOBUF_C_LABEL_REPEATED)
                    own_items = *(void **)own_items =
                        arena_copy(arena, items, count * sizeof(void *));
            }
            if (own_items)
                own_items[i] = child;
        }
    }
    return copy ? copy : message;
}

typedef struct Packer {
    ProtobufCBuffer base;
    Buf *out;
} Packer;

static void add_packed(ProtobufCBuffer *packer, size_t size, const uint8_t *bytes) {
    buf_add(((Packer *)packer)->out, (Str){(const char *)bytes, size});
}

/* Piece by piece, so that weights go from where they lie to the file. */
void proto_pack(Buf *out, const Message *message) {
    Arena arena = {0};
    Packer packer = {{add_packed}, out};
    protobuf_c_message_pack_to_buffer(without_comments(&arena, message), &packer.base);
    arena_free(&arena);
}

ProtobufCBinaryData proto_packed(Arena *arena, const Message *message) {
    Buf packed = {0};
    proto_pack(&packed, message);
    Str bytes = arena_str(arena, buf_str(&packed));
    buf_free(&packed);
    return str_bytes(bytes);
}

const Schema *proto_schema_at(Str type_url) {
    return str_ends(type_url, STR("/tensorflow.AssetFileDef")) ? &asset_file__descriptor : NULL;
}

bool proto_can_be_written(const Message *message, bool as_text, Buf *error) {
    const Schema *schema = message->descriptor;
    if (proto_fault(message).message)
        return fail(error, "%s " HAS_SYNTAX_ERROR, ((const NodeDef *)message)->name);
    for (unsigned i = 0; i < message->n_unknown_fields; i++) {
        const ProtobufCMessageUnknownField *unknown = &message->unknown_fields[i];
        if (unknown->tag == TAG_TEXT_FIELD && !as_text)
            return fail(error, "islet does not know `%.*s` in %s, so it can keep it only as text",
                        (int)MIN(strcspn((const char *)unknown->data, "{<\r\n"), 60), unknown->data,
                        schema->short_name);
        if (unknown->tag != TAG_TEXT_FIELD && unknown->tag != TAG_COMMENT && as_text)
            return fail(error,
                        "islet does not know field %u of %s, so it can keep it only in binary",
                        unknown->tag, schema->short_name);
    }
    for (const Field *field = schema->fields; field < schema->fields + schema->n_fields; field++) {
        size_t count = 0;
        const char *items = field->type == PROTOBUF_C_TYPE_MESSAGE
                                ? proto_field_items(message, field, &count)
                                : NULL;
        for (size_t i = 0; i < count; i++)
            if (!proto_can_be_written(nth_message(items, i), as_text, error))
                return false;
    }
    return true;
}
