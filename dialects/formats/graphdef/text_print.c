/* Writes protobuf's text format, laid out as TensorFlow does. */
#include "dialects/formats/graphdef/proto.h"
#include "ir/number.h"

static bool has_failed(const Buf *out) {
    return out->sink && ferror_unlocked(out->sink);
}

static void print_bytes(Buf *out, Str bytes) {
    static const char special[] = "\n\r\t\"'\\", letters[] = "nrt\"'\\";
    buf_char(out, '"');
    for (size_t i = 0; i < bytes.len && !has_failed(out); i++) {
        unsigned char c = (unsigned char)bytes.ptr[i];
        bool is_printable = c >= ' ' && c < 0x7F;
        const char *named =
            is_printable && c > '\'' && c != '\\' ? NULL : memchr(special, c, sizeof special - 1);
        if (named)
            buf_add(out, (Str){(char[]){'\\', letters[named - special]}, 2});
        else if (is_printable)
            buf_char(out, (char)c);
        else
            buf_add(out, (Str){(char[]){'\\', (char)('0' + (c >> 6)), (char)('0' + (c >> 3 & 7)),
                                        (char)('0' + (c & 7))},
                               4});
    }
    buf_char(out, '"');
}

static void print_scalar(Buf *out, const Field *field, const void *item) {
    const ProtobufCEnumValue *named = NULL;
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
        print_bytes(out, str_of(*(const char *const *)item));
        break;
    case PROTOBUF_C_TYPE_BYTES:
        print_bytes(out, bytes_str(*(const ProtobufCBinaryData *)item));
        break;
    case PROTOBUF_C_TYPE_FLOAT:
        number_print_shortest(out, *(const float *)item, true);
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        number_print_shortest(out, *(const double *)item, false);
        break;
    case PROTOBUF_C_TYPE_BOOL:
        buf_puts(out, *(const int32_t *)item ? "true" : "false");
        break;
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        buf_printf(out, "%llu", (unsigned long long)*(const uint64_t *)item);
        break;
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
        buf_int(out, *(const int64_t *)item);
        break;
    case PROTOBUF_C_TYPE_UINT32:
        buf_int(out, *(const uint32_t *)item);
        break;
    default:
        if (field->type == PROTOBUF_C_TYPE_ENUM)
            named = protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int32_t *)item);
        if (named)
            buf_puts(out, named->name);
        else
            buf_int(out, *(const int32_t *)item);
    }
}

static void print_kept_text(Buf *out, const Message *message, uint32_t tag, size_t indent) {
    for (unsigned i = 0; i < message->n_unknown_fields; i++) {
        const ProtobufCMessageUnknownField *kept = &message->unknown_fields[i];
        for (Str text = {(const char *)kept->data, kept->len}; kept->tag == tag && text.len;) {
            buf_spaces(out, tag == TAG_COMMENT || text.len == kept->len ? indent : 0);
            buf_add(out, str_cut(&text, '\n'));
            buf_char(out, '\n');
        }
    }
}

static void print_fields(Buf *out, const Message *message, size_t indent);

static void print_item(Buf *out, const Field *field, const void *item, size_t indent) {
    const Message *child =
        field->type == PROTOBUF_C_TYPE_MESSAGE ? *(const Message *const *)item : NULL;
    if (child)
        print_kept_text(out, child, TAG_COMMENT, indent);
    buf_spaces(out, indent);
    buf_puts(out, field->name);
    buf_puts(out, child ? " {\n" : ": ");
    if (child) {
        print_fields(out, child, indent + 2);
        buf_spaces(out, indent);
        buf_char(out, '}');
    } else {
        print_scalar(out, field, item);
    }
    buf_char(out, '\n');
}

static void print_fields(Buf *out, const Message *message, size_t indent) {
    const Schema *schema = message->descriptor;
    for (const Field *field = schema->fields; field < schema->fields + schema->n_fields; field++) {
        size_t count = 0;
        const char *items = proto_field_items(message, field, &count);
        for (size_t i = 0; i < count && !has_failed(out); i++)
            print_item(out, field, items + i * proto_item_size(field), indent);
    }
    print_kept_text(out, message, TAG_TEXT_FIELD, indent);
}

void proto_print_text(Buf *out, const Message *message) {
    print_kept_text(out, message, TAG_COMMENT, 0);
    print_fields(out, message, 0);
}
