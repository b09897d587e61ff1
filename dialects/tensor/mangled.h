/* Constants that MLIR has no dense form for, such as quantized ones. TensorFlow writes them as
 * #tf_type<tensor_proto : "0x...">, which is the text of a TensorProto in hexadecimal. */
#ifndef DIALECTS_TENSOR_MANGLED_H
#define DIALECTS_TENSOR_MANGLED_H

#include "dialects/tensor/tensor.h"

const Attr *mangled_attr(Module *module, const Type *type, Str proto);
/* The proto's text, terminated, in `storage`. Its `ptr` is NULL if the attribute holds none. */
Str mangled_proto(Buf *storage, const Attr *attr);

/* How much the proto holds, whatever its shape says. */
typedef struct MangledSize {
    size_t bytes;  /* of tensor_content */
    size_t values; /* in lists such as float_val */
} MangledSize;

MangledSize mangled_size(const Attr *attr);

/* What a proto calls a quantized dtype; NULL for any other. */
const char *mangled_dtype_name(Dtype dtype);
/* These two are for such dtypes. The first gives NULL for any other attribute. */
Tensor *tensor_from_mangled(const Attr *attr);
const Attr *tensor_to_mangled(Module *module, const Type *type, const Tensor *tensor);

#endif
