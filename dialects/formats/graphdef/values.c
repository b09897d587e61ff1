#include "dialects/formats/graphdef/values.h"

#include "dialects/tensor/types.h"
#include "dialects/tf/op_table.h"
#include "ir/text/print.h"

#define FUTURE_TYPE "tf_future.dtype_"

/* From protobuf. */

const Type *import_dtype(Module *module, int dtype) {
    const Type *type = dtype_to_type(module, dtype);
    return type ? type
                : type_dialect(module,
                               arena_printf(&module->arena, FUTURE_TYPE "%u", (unsigned)dtype),
                               NULL, 0);
}

const Type *import_shaped_type(Module *module, const Type *element, const ShapeProto *shape) {
    if (shape && shape->unknown_rank)
        return type_tensor(module, element, UNRANKED, NULL);
    Vec(int64_t) dims = {0};
    for (size_t i = 0; shape && i < shape->n_dim; i++)
        vec_push(&dims, MAX(shape->dim[i]->size, DYNAMIC));
    const Type *type = type_tensor(module, element, (int)dims.count, dims.items);
    vec_free(&dims);
    return type;
}

static const Attr *import_shape(Module *module, const ShapeProto *shape) {
    return shape_attr_of(module, import_shaped_type(module, type_named(module, "f32"), shape));
}

const Attr *import_dict(Module *module, AttrEntry *const *entries, size_t count) {
    EntryList list = {0};
    Table latest = {0};
    for (size_t i = 0; i < count; i++)
        if (attr_entry_counts(entries, count, i, &latest))
            vec_push(&list,
                     (Entry){str_of(entries[i]->key), import_value(module, entries[i]->value)});
    const Attr *dict = attr_dict(module, list.items, list.count);
    vec_free(&list);
    table_free(&latest);
    return dict;
}

static const Attr *import_function_ref(Module *module, const FunctionRef *ref) {
    Entry parts[] = {{.value = attr_symbol(module, str_of(ref->name))},
                     {.value = import_dict(module, ref->attr, ref->n_attr)}};
    if (!ref->n_attr)
        return parts[0].value;
    return attr_intern(
        module,
        &(Attr){.kind = ATTR_DIALECT, .name = STR("tf_type.func"), .entries = parts, .count = 2});
}

static const Attr *import_list(Module *module, const AttrList *list) {
    EntryList items = {0};
#define IMPORT_EACH(field, conversion)           \
    for (size_t i = 0; i < list->n_##field; i++) \
        vec_push(&items, (Entry){.value = (conversion)});
    IMPORT_EACH(s, attr_string(module, bytes_str(list->s[i])))
    IMPORT_EACH(i, attr_integer(module, list->i[i], "i64"))
    IMPORT_EACH(f, attr_float(module, list->f[i], "f32"))
    IMPORT_EACH(b, attr_bool(module, list->b[i]))
    IMPORT_EACH(type, attr_type(module, import_dtype(module, (int)list->type[i])))
    IMPORT_EACH(shape, import_shape(module, list->shape[i]))
    IMPORT_EACH(tensor, import_tensor(module, list->tensor[i]))
    IMPORT_EACH(func, import_function_ref(module, list->func[i]))
#undef IMPORT_EACH
    const Attr *array = attr_array(module, items.items, items.count);
    vec_free(&items);
    return array;
}

static const Attr *import_placeholder(Module *module, const char *name) {
    Buf text = {0};
    buf_char(&text, '<');
    print_quoted(&text, str_of(name));
    buf_char(&text, '>');
    const Attr *attr = attr_intern(
        module,
        &(Attr){.kind = ATTR_DIALECT, .name = STR("tf_type.placeholder"), .text = buf_str(&text)});
    buf_free(&text);
    return attr;
}

const Attr *import_value(Module *module, const AttrValue *value) {
    switch (value ? value->value_case : ATTR_VALUE__VALUE__NOT_SET) {
    case ATTR_VALUE__VALUE_LIST:
        return import_list(module, value->list);
    case ATTR_VALUE__VALUE_S:
        return attr_string(module, bytes_str(value->s));
    case ATTR_VALUE__VALUE_I:
        return attr_integer(module, value->i, "i64");
    case ATTR_VALUE__VALUE_F:
        return attr_float(module, value->f, "f32");
    case ATTR_VALUE__VALUE_B:
        return attr_bool(module, value->b);
    case ATTR_VALUE__VALUE_TYPE:
        return attr_type(module, import_dtype(module, (int)value->type));
    case ATTR_VALUE__VALUE_SHAPE:
        return import_shape(module, value->shape);
    case ATTR_VALUE__VALUE_TENSOR:
        return import_tensor(module, value->tensor);
    case ATTR_VALUE__VALUE_PLACEHOLDER:
        return import_placeholder(module, value->placeholder);
    case ATTR_VALUE__VALUE_FUNC:
        return import_function_ref(module, value->func);
    default:
        return attr_unit(module);
    }
}

/* As in any map, the last entry of a key is the one that counts. */
const AttrValue *attr_entries_find(AttrEntry *const *entries, size_t count, Str key) {
    while (count--)
        if (str_is(key, entries[count]->key))
            return entries[count]->value;
    return NULL;
}

static bool has_key(const void *entry, const void *key) {
    return strcmp(((const AttrEntry *)entry)->key, key) == 0;
}

static Slot *key_slot(Table *table, const char *key) {
    return table_find(table, hash_str(str_of(key)), has_key, key);
}

bool attr_entry_counts(AttrEntry *const *entries, size_t count, size_t index, Table *latest) {
    enum { FEW = 32 };
    const AttrEntry *entry = entries[index];
    if (count <= FEW)
        return *entry->key && attr_entries_find(entries, count, str_of(entry->key)) == entry->value;
    for (size_t i = latest->count ? count : 0; i < count; i++)
        table_put(latest, key_slot(latest, entries[i]->key), entries[i]);
    return *entry->key && key_slot(latest, entry->key)->item == entry;
}

/* To protobuf. */

DataType export_dtype(ValueWriter *writer, const Type *element) {
    uint32_t number = (uint32_t)type_to_dtype(element);
    bool is_future = str_starts(element->name, STR(FUTURE_TYPE)) &&
                     str_to_count(str_skip(element->name, strlen(FUTURE_TYPE)), &number);
    if (!number && !is_future)
        export_fail(
            writer,
            arena_printf(writer->arena, "TensorFlow has no type %s", element->text.ptr).ptr);
    return (DataType)number;
}

ShapeProto *export_shape(Arena *arena, const Type *type) {
    ShapeProto *shape = proto_new(arena, &shape_proto__descriptor);
    shape->unknown_rank = !type_is_shaped(type) || type->rank == UNRANKED;
    for (int i = 0; i < type->rank; i++) {
        proto_append(arena, shape, dim, proto_new(arena, &shape_dim__descriptor));
        shape->dim[i]->size = type->dims[i];
    }
    return shape;
}

AttrEntry *attr_entry_create(Arena *arena, Str key, AttrValue *value) {
    AttrEntry *entry = proto_new(arena, &attr_entry__descriptor);
    entry->key = (char *)arena_str(arena, key).ptr;
    entry->value = value;
    return entry;
}

static void set_function_ref(ValueWriter *writer, AttrValue *value, const Attr *attr) {
    FunctionRef *ref = proto_new(writer->arena, &function_ref__descriptor);
    ref->name = (char *)arena_str(writer->arena, attr_callee(attr)).ptr;
    if (attr->count > 1)
        each_entry (entry, attr->entries[1].value)
            proto_append(
                writer->arena, ref, attr,
                attr_entry_create(writer->arena, entry->name, export_value(writer, entry->value)));
    value->value_case = ATTR_VALUE__VALUE_FUNC;
    value->func = ref;
}

/* Until 2020 MLIR held types and shapes as text protos in strings. */
static void set_string(ValueWriter *writer, AttrValue *value, Str text) {
    Str body = text, prefix = str_cut(&body, '$');
    const char *format = str_is(prefix, "tfdtype")   ? "type: %.*s"
                         : str_is(prefix, "tfshape") ? "shape { %.*s }"
                                                     : NULL;
    Buf ignored = {0};
    const AttrValue *parsed = NULL;
    if (format && prefix.len < text.len)
        parsed =
            (void *)proto_parse_text(writer->arena, &attr_value__descriptor,
                                     arena_printf(writer->arena, format, STR_ARG(body)), &ignored);
    buf_free(&ignored);
    value->value_case = ATTR_VALUE__VALUE_S;
    value->s = str_bytes(text);
    if (parsed && parsed->value_case)
        *value = *parsed;
}

static void append_to_list(ValueWriter *writer, AttrList *list, const AttrValue *item) {
#define APPEND_IF(which, field)                                \
    if (item->value_case == ATTR_VALUE__VALUE_##which) {       \
        proto_append(writer->arena, list, field, item->field); \
        return;                                                \
    }
    APPEND_IF(S, s)
    APPEND_IF(I, i)
    APPEND_IF(F, f)
    APPEND_IF(B, b)
    APPEND_IF(TYPE, type)
    APPEND_IF(SHAPE, shape)
    APPEND_IF(TENSOR, tensor)
    APPEND_IF(FUNC, func)
#undef APPEND_IF
    export_fail(writer, "a GraphDef has no list of such items");
}

static void set_list(ValueWriter *writer, AttrValue *value, const Attr *attr) {
    value->value_case = ATTR_VALUE__VALUE_LIST;
    value->list = proto_new(writer->arena, &attr_list__descriptor);
    for (uint32_t i = 0; i < attr->count; i++) {
        const AttrValue *item = export_value(writer, attr->entries[i].value);
        if (item)
            append_to_list(writer, value->list, item);
    }
    for (int64_t number = 0;
         attr->kind == ATTR_OTHER && attr_nth_integer(attr, value->list->n_i, &number);)
        proto_append(writer->arena, value->list, i, number);
}

static void set_other(ValueWriter *writer, AttrValue *value, const Attr *attr) {
    if (attr_is_shape(attr)) {
        value->value_case = ATTR_VALUE__VALUE_SHAPE;
        value->shape = export_shape(
            writer->arena,
            type_with_shape_attr(writer->module, type_named(writer->module, "f32"), attr));
    } else if (attr->kind == ATTR_SYMBOL || str_is(attr->name, "tf_type.func")) {
        set_function_ref(writer, value, attr);
    } else if (str_is(attr->name, "tf_type.placeholder")) {
        Str rest = attr->text;
        str_cut(&rest, '"');
        value->value_case = ATTR_VALUE__VALUE_PLACEHOLDER;
        value->placeholder = (char *)arena_str(writer->arena, str_cut(&rest, '"')).ptr;
    } else if (attr->kind == ATTR_ARRAY ||
               (attr->kind == ATTR_OTHER && str_starts(attr->text, STR("array<i")))) {
        set_list(writer, value, attr);
    } else if (attr->type && type_is_shaped(attr->type)) {
        value->value_case = ATTR_VALUE__VALUE_TENSOR;
        value->tensor = export_tensor(writer, attr);
    } else if (attr->kind != ATTR_UNIT) {
        export_fail(writer, "a GraphDef has no such kind of value");
    }
}

AttrValue *export_value(ValueWriter *writer, const Attr *attr) {
    AttrValue *value = proto_new(writer->arena, &attr_value__descriptor);
    if (attr->kind == ATTR_BOOL || attr_is_integer(attr, "i1")) {
        value->value_case = ATTR_VALUE__VALUE_B;
        value->b = attr_is_true(attr);
    } else if (attr->kind == ATTR_INTEGER) {
        value->value_case = ATTR_VALUE__VALUE_I;
        value->i = attr_to_int(attr, 0);
    } else if (attr->kind == ATTR_FLOAT) {
        value->value_case = ATTR_VALUE__VALUE_F;
        value->f = (float)attr_to_double(attr, 0);
    } else if (attr->kind == ATTR_TYPE) {
        value->value_case = ATTR_VALUE__VALUE_TYPE;
        value->type = export_dtype(writer, type_element(attr->type));
    } else if (attr->kind == ATTR_STRING) {
        set_string(writer, value, attr->text);
    } else {
        set_other(writer, value, attr);
    }
    return writer->problem ? NULL : value;
}
