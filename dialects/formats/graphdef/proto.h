/* Protocol buffers in both encodings, over protobuf-c's descriptors. Messages live in an arena. */
#ifndef DIALECTS_FORMATS_GRAPHDEF_PROTO_H
#define DIALECTS_FORMATS_GRAPHDEF_PROTO_H

#include "ir/support/str.h"

#include <dialects/formats/graphdef/schema.pb-c.h>

/* Protobuf's own default. */
enum { MAX_PROTO_DEPTH = 100 };

/* What the text reader does not understand is kept among a message's unknown fields, as text,
 * under tags that the binary form cannot have. */
enum { TAG_TEXT_FIELD = 0, TAG_FAULT = INT32_MAX - 1, TAG_COMMENT = INT32_MAX };

/* Under TAG_FAULT, as the last unknown field of a NodeDef: why it could not be read in full. */
typedef struct TextFault {
    uint32_t offset;
    const char *message; /* static; NULL if there is no fault */
} TextFault;

typedef ProtobufCMessage Message;
typedef ProtobufCMessageDescriptor Schema;
typedef ProtobufCFieldDescriptor Field;

void *proto_new(Arena *arena, const Schema *schema);
/* A shallow copy of `original`, or a new message if that is NULL. */
void *proto_copy(Arena *arena, const Schema *schema, const void *original);
/* A copy with messages and lists of its own, which still shares strings and bytes. */
void *proto_clone(Arena *arena, const Message *message);
/* Makes room for one more in an array that has been grown only by this function. */
void *proto_grow(Arena *arena, void *items, size_t count, size_t item_size);

#define proto_append(arena, message, field, ...)                                        \
    do {                                                                                \
        __typeof__(*(message)->field) appended = (__VA_ARGS__);                         \
        (message)->field =                                                              \
            proto_grow(arena, (message)->field, (message)->n_##field, sizeof appended); \
        (message)->field[(message)->n_##field++] = appended;                            \
    } while (0)

/* Keeps the items of a repeated field for which the condition holds; `item` points to each. */
#define proto_filter(message, field, item, condition)                  \
    do {                                                               \
        size_t kept = 0;                                               \
        for (size_t at = 0; at < (message)->n_##field; at++) {         \
            __typeof__((message)->field) item = (message)->field + at; \
            if (condition)                                             \
                (message)->field[kept++] = *(item);                    \
        }                                                              \
        (message)->n_##field = kept;                                   \
    } while (0)

static inline Str bytes_str(ProtobufCBinaryData bytes) {
    return (Str){(const char *)bytes.data, bytes.len};
}

static inline ProtobufCBinaryData str_bytes(Str str) {
    return (ProtobufCBinaryData){str.len, (uint8_t *)str.ptr};
}

/* Keeps a terminated copy of the data. */
void proto_add_unknown(Arena *arena, Message *message, uint32_t tag, Str data);

static inline TextFault proto_fault(const Message *message) {
    TextFault fault = {0};
    unsigned count = message->n_unknown_fields;
    if (count && message->unknown_fields[count - 1].tag == TAG_FAULT)
        memcpy(&fault, message->unknown_fields[count - 1].data, sizeof fault);
    return fault;
}

size_t proto_item_size(const Field *field);
/* The values that a field holds, one after another, and how many. */
const char *proto_field_items(const Message *message, const Field *field, size_t *count);

/* Takes one from the front of `bytes`; false if they end first. */
bool take_varint(Str *bytes, uint64_t *value);

typedef struct WireField {
    unsigned number;
    ProtobufCWireType wire;
    Str value; /* empty for a varint */
} WireField;

/* The same for a field. Returns what is wrong, or NULL. */
const char *take_wire_field(Str *bytes, WireField *field);
/* Whether the bytes are a message of this schema, nested no deeper than the limit. */
bool proto_scan(const Schema *schema, Str bytes, Buf *error);
/* The bytes must have passed proto_scan. Returns NULL if they are corrupt after all. */
Message *proto_unpack(Arena *arena, const Schema *schema, Str bytes);

typedef Vec(ProtobufCBinaryData *) SharedBytes;

/* The same, but large fields of bytes point into `bytes`. Those are added to the list. */
Message *proto_unpack_sharing(Arena *arena, const Schema *schema, Str bytes, SharedBytes *shared);
/* Moves them to where kernels can read floats from them. That spoils the encoding around them. */
void proto_align_shared(const SharedBytes *shared);

void proto_pack(Buf *out, const Message *message);
ProtobufCBinaryData proto_packed(Arena *arena, const Message *message);
/* The schema of what an Any holds, or NULL. */
const Schema *proto_schema_at(Str type_url);

/* The text must be terminated. Nodes may share their attributes. */
Message *proto_parse_text(Arena *arena, const Schema *schema, Str text, Buf *error);
void proto_print_text(Buf *out, const Message *message);

#define HAS_SYNTAX_ERROR "has a syntax error; `edit` mends it, or `delete` it"

/* Fails, naming the field, if the message has one that only the other encoding can hold, or a node
 * with a fault. */
bool proto_can_be_written(const Message *message, bool as_text, Buf *error);

#endif
