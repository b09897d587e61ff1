/* TensorProto and dense<...>. What has no dense form travels as a text proto in hexadecimal, as it
 * does in TensorFlow. */
#include "dialects/formats/graphdef/values.h"
#include "dialects/tensor/mangled.h"
#include "ir/dense.h"

/* A short list of values stands for a longer one that repeats its last. */
enum { MOST_REPEATED_BYTES = 1 << 28 };

/* The field that lists values of this type, or NULL. */
static const Field *value_field(DataType dtype) {
    static const char *const names[] = {
        [DATA_TYPE__DT_FLOAT] = "float_val",         [DATA_TYPE__DT_DOUBLE] = "double_val",
        [DATA_TYPE__DT_INT32] = "int_val",           [DATA_TYPE__DT_UINT8] = "int_val",
        [DATA_TYPE__DT_INT16] = "int_val",           [DATA_TYPE__DT_INT8] = "int_val",
        [DATA_TYPE__DT_UINT16] = "int_val",          [DATA_TYPE__DT_INT64] = "int64_val",
        [DATA_TYPE__DT_BOOL] = "bool_val",           [DATA_TYPE__DT_HALF] = "half_val",
        [DATA_TYPE__DT_BFLOAT16] = "half_val",       [DATA_TYPE__DT_UINT32] = "uint32_val",
        [DATA_TYPE__DT_UINT64] = "uint64_val",       [DATA_TYPE__DT_COMPLEX64] = "scomplex_val",
        [DATA_TYPE__DT_COMPLEX128] = "dcomplex_val",
    };
    const char *name = (size_t)dtype < COUNT_OF(names) ? names[dtype] : NULL;
    return name ? protobuf_c_message_descriptor_get_field_by_name(&tensor_proto__descriptor, name)
                : NULL;
}

/* How many elements to store for `given` values of `count`, or -1 if that is not to be done. */
static int64_t stored_count(Module *module, size_t given, int64_t count, size_t size) {
    if (count < 0 || given > (size_t)count)
        return -1;
    if (given <= 1)
        return MIN(count, 1);
    size_t repeats = (size_t)count - given;
    if (repeats > (MOST_REPEATED_BYTES - module->repeated_bytes) / size)
        return -1;
    module->repeated_bytes += repeats * size;
    return count;
}

static const Attr *import_numbers(Module *module, const TensorProto *tensor, const Type *type) {
    const Field *field = value_field(tensor->dtype);
    size_t size = dense_element_size(type), width = type->element->kind == TYPE_COMPLEX ? 2 : 1,
           given = 0;
    int64_t count = type_element_count(type);
    if (tensor->tensor_content.len) {
        bool fits = tensor->tensor_content.len % size == 0 &&
                    (int64_t)(tensor->tensor_content.len / size) == count;
        return fits ? dense_from_bytes(module, type, bytes_str(tensor->tensor_content)) : NULL;
    }
    const char *items = proto_field_items(&tensor->base, field, &given);
    int64_t stored = given % width ? -1 : stored_count(module, given / width, count, size);
    if (stored < 0)
        return NULL;
    char *bytes = arena_alloc(&module->arena, (size_t)stored * size);
    for (size_t i = 0; given && i < (size_t)stored; i++)
        memcpy(bytes + i * size, items + MIN(i, given / width - 1) * width * proto_item_size(field),
               size);
    return dense_from_bytes(module, type, (Str){bytes, (size_t)stored * size});
}

static const Attr *import_strings(Module *module, const TensorProto *tensor, const Type *type) {
    size_t given = tensor->n_string_val;
    size_t size = sizeof(Str) + (given ? tensor->string_val[given - 1].len : 0);
    int64_t stored = tensor->tensor_content.len
                         ? -1
                         : stored_count(module, given, type_element_count(type), size);
    if (stored < 0)
        return NULL;
    Str *strings = mem_zeroed((size_t)stored, sizeof *strings);
    for (size_t i = 0; given && i < (size_t)stored; i++)
        strings[i] = bytes_str(tensor->string_val[MIN(i, given - 1)]);
    const Attr *attr = dense_from_strings(module, type, strings, (size_t)stored);
    free(strings);
    return attr;
}

static const Attr *import_mangled(Module *module, const TensorProto *tensor, const Type *type) {
    Buf proto = {0};
    proto_print_text(&proto, &tensor->base);
    const Attr *attr = mangled_attr(module, type, buf_str(&proto));
    buf_free(&proto);
    return attr;
}

const Attr *import_tensor(Module *module, const TensorProto *tensor) {
    const Type *type =
        import_shaped_type(module, import_dtype(module, (int)tensor->dtype), tensor->tensor_shape);
    const Attr *attr = NULL;
    if (value_field(tensor->dtype))
        attr = import_numbers(module, tensor, type);
    else if (tensor->dtype == DATA_TYPE__DT_STRING)
        attr = import_strings(module, tensor, type);
    return attr ? attr : import_mangled(module, tensor, type);
}

static TensorProto *export_mangled(ValueWriter *writer, const Attr *attr) {
    Buf text = {0}, ignored = {0};
    Str proto = mangled_proto(&text, attr);
    Message *tensor =
        proto.ptr ? proto_parse_text(writer->arena, &tensor_proto__descriptor, proto, &ignored)
                  : NULL;
    buf_free(&text);
    buf_free(&ignored);
    return tensor ? (TensorProto *)tensor : export_fail(writer, "its values are not in this file");
}

static void export_splat(Arena *arena, TensorProto *tensor, const Dense *dense) {
    const Field *field = value_field(tensor->dtype);
    size_t item_size = proto_item_size(field), size = number_size(dense->number);
    char *items = arena_alloc(arena, dense->width * item_size);
    for (size_t i = 0; i < dense->width; i++) {
        int64_t extended = dense_number(dense, i).integer;
        if (dense->number->kind == TYPE_INTEGER)
            memcpy(items + i * item_size, &extended, item_size);
        else
            memcpy(items + i * item_size, dense->bytes.ptr + i * size, size);
    }
    memcpy((char *)tensor + field->offset, &items, sizeof items);
    memcpy((char *)tensor + field->quantifier_offset, &dense->width, sizeof dense->width);
}

static void export_elements(Arena *arena, TensorProto *tensor, const Attr *attr,
                            const Dense *dense) {
    vec_each (string, &dense->strings)
        proto_append(arena, tensor, string_val, str_bytes(arena_str(arena, *string)));
    if (dense->number && dense->stored == 1 && value_field(tensor->dtype)) {
        export_splat(arena, tensor, dense);
    } else if (dense->number && dense->stored == 1) {
        tensor->float8_val = str_bytes(arena_str(arena, dense->bytes));
    } else if (dense->number) {
        tensor->tensor_content =
            str_bytes(attr->is_raw ? dense->bytes : arena_str(arena, dense->bytes));
    }
}

TensorProto *export_tensor(ValueWriter *writer, const Attr *attr) {
    if (attr->kind != ATTR_DENSE)
        return export_mangled(writer, attr);
    TensorProto *tensor = proto_new(writer->arena, &tensor_proto__descriptor);
    tensor->dtype = export_dtype(writer, attr->type->element);
    tensor->tensor_shape = export_shape(writer->arena, attr->type);
    Dense dense;
    if (!dense_decode(attr, SIZE_MAX, &dense, NULL) ||
        (!dense.number && tensor->dtype != DATA_TYPE__DT_STRING) ||
        (dense.number && dense.number->bits == 4))
        export_fail(writer, "its values cannot be read as its type");
    else
        export_elements(writer->arena, tensor, attr, &dense);
    dense_free(&dense);
    return writer->problem ? NULL : tensor;
}
