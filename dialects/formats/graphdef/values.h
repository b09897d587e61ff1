/* Attribute values, shapes and tensors, between protobuf and MLIR. */
#ifndef DIALECTS_FORMATS_GRAPHDEF_VALUES_H
#define DIALECTS_FORMATS_GRAPHDEF_VALUES_H

#include "dialects/formats/graphdef/proto.h"
#include "ir/module.h"

/* Importing never fails. The message must last as long as the module. */
const Attr *import_value(Module *module, const AttrValue *value);
const Attr *import_tensor(Module *module, const TensorProto *tensor);
const Type *import_shaped_type(Module *module, const Type *element, const ShapeProto *shape);
/* A type that this TensorFlow does not have keeps its number: !tf_future.dtype_31. */
const Type *import_dtype(Module *module, int dtype);
const Attr *import_dict(Module *module, AttrEntry *const *entries, size_t count);
const AttrValue *attr_entries_find(AttrEntry *const *entries, size_t count, Str key);
/* Whether an entry has a key, and is the last with it. `latest` starts empty; the caller frees it.
 */
bool attr_entry_counts(AttrEntry *const *entries, size_t count, size_t index, Table *latest);

typedef struct ValueWriter {
    Module *module;
    Arena *arena;
    const char *problem; /* why the last value could not be exported */
} ValueWriter;

/* These return NULL, or 0, with a `problem`. */
AttrValue *export_value(ValueWriter *writer, const Attr *attr);
TensorProto *export_tensor(ValueWriter *writer, const Attr *attr);
DataType export_dtype(ValueWriter *writer, const Type *element);
ShapeProto *export_shape(Arena *arena, const Type *type);
AttrEntry *attr_entry_create(Arena *arena, Str key, AttrValue *value);

static inline void *export_fail(ValueWriter *writer, const char *problem) {
    writer->problem = problem;
    return NULL;
}

#endif
