/* A generic function's attributes, such as $T, and the values that a call gives them. */
#ifndef DIALECTS_TF_INSTANTIATION_H
#define DIALECTS_TF_INSTANTIATION_H

#include "ir/module.h"

/* A dictionary of what a call gives to one of its functions. */
const Attr *call_bindings(const Op *call, uint32_t callee);
/* The name in #tf_type.placeholder<"T">; empty for any other attribute. */
Str attr_placeholder(const Attr *attr);
/* The attribute with each placeholder in it replaced; or NULL if one has no value. */
const Attr *with_bindings(Module *module, const Attr *attr, const Attr *bindings);

#endif
