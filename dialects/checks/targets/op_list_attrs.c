/* Holds an op's attributes against those that a list gives its kind. */
#include "dialects/checks/targets/op_list.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/left_out.h"

typedef struct Comparison {
    const char *target;
    const ListedOp *listed;
    const Op *op;
    Buf *why;
} Comparison;

static bool is_listed(const ListedOp *listed, Str name) {
    for (size_t i = 0; i < listed->attr_count; i++)
        if (str_is(name, listed->attrs[i].name))
            return true;
    return false;
}

/* TensorFlow passes over those that begin with an underscore, and never sees MLIR's own. */
static bool must_be_listed(const Op *op, Str name) {
    const TfAttr *known = tf_attr_named(tf_signature(op), name);
    if (known)
        return !known->only_in_dialect;
    return !str_starts(name, STR("_")) && !str_find(name, STR(".")) && !str_is(name, "device") &&
           !str_is(name, "name") && !str_ends(name, STR("SegmentSizes")) &&
           !str_ends(name, STR("_segment_sizes"));
}

static bool is_default(const Op *op, Str name, const Attr *value) {
    return value == tf_default(op_module(op), tf_attr_named(tf_signature(op), name));
}

/* What is written, or else what the operands and results imply; or NULL. */
static const Attr *saved_value(const Op *op, const char *name) {
    const Attr *written = op_attr(op, name);
    const TfAttr *known = tf_attr_named(tf_signature(op), str_of(name));
    return written || !known ? written : tf_derive_attr(op, tf_signature(op), known);
}

static Refusal refuse_unlisted(const Comparison *c, Str name, const Attr *value) {
    if (!value || !must_be_listed(c->op, name) || is_listed(c->listed, name) ||
        is_default(c->op, name, value))
        return NOT_REFUSED;
    buf_printf(c->why, "needs the attribute %.*s, which %s lacks", STR_ARG(name), c->target);
    return value->kind == ATTR_TYPE ? REFUSED_DTYPE : REFUSED_ATTRIBUTE;
}

static Refusal refuse_needed_attrs(const Comparison *c) {
    const TfOp *signature = tf_signature(c->op);
    Refusal refusal = NOT_REFUSED;
    each_entry (entry, c->op->attrs)
        refusal = refusal ? refusal : refuse_unlisted(c, entry->name, entry->value);
    for (size_t i = 0; !refusal && signature && i < signature->attrs.count; i++) {
        const char *name = signature->attrs.items[i].name;
        refusal = refuse_unlisted(c, str_of(name), saved_value(c->op, name));
    }
    return refusal;
}

static Refusal refuse_type(const Comparison *c, const ListedAttr *attr, const Attr *value) {
    Dtype dtype = dtype_of(value->type);
    if (!attr->types || !dtype || (attr->types >> dtype & 1))
        return NOT_REFUSED;
    buf_printf(c->why, "has %s = %s, but %s takes only", attr->name, dtype_name(dtype), c->target);
    const char *separator = " ";
    for (Dtype allowed = DTYPE_F32; allowed < DTYPE_COUNT; allowed++) {
        if (attr->types >> allowed & 1) {
            buf_printf(c->why, "%s%s", separator, dtype_name(allowed));
            separator = ", ";
        }
    }
    return REFUSED_DTYPE;
}

static Refusal refuse_string(const Comparison *c, const ListedAttr *attr, Str text) {
    bool is_allowed = !attr->choice_count;
    for (size_t i = 0; i < attr->choice_count; i++)
        is_allowed |= str_eq(text, attr->choices[i]);
    if (is_allowed)
        return NOT_REFUSED;
    buf_printf(c->why, "has %s = \"%.*s\", but %s takes only", attr->name, STR_ARG(text),
               c->target);
    for (size_t i = 0; i < attr->choice_count; i++)
        buf_printf(c->why, "%s \"%.*s\"", i ? "," : "", STR_ARG(attr->choices[i]));
    return REFUSED_ATTRIBUTE;
}

static Refusal refuse_item(const Comparison *c, const ListedAttr *attr, const Attr *value) {
    if (value->kind == ATTR_TYPE)
        return refuse_type(c, attr, value);
    return value->kind == ATTR_STRING ? refuse_string(c, attr, value->text) : NOT_REFUSED;
}

static Refusal refuse_value(const Comparison *c, const ListedAttr *attr) {
    const Attr *value = saved_value(c->op, attr->name);
    if (!value && attr->is_required)
        buf_printf(c->why, "lacks the attribute %s, which %s requires", attr->name, c->target);
    if (!value)
        return attr->is_required ? REFUSED_ATTRIBUTE : NOT_REFUSED;
    bool is_list = value->kind == ATTR_ARRAY;
    int64_t amount = is_list ? value->count : attr_to_int(value, attr->minimum);
    if (attr->has_minimum && amount < attr->minimum) {
        buf_printf(c->why, "has %s %s %lld, but %s needs at least %lld", attr->name,
                   is_list ? "of length" : "=", (long long)amount, c->target,
                   (long long)attr->minimum);
        return REFUSED_ATTRIBUTE;
    }
    Refusal refusal = refuse_item(c, attr, value);
    for (uint32_t i = 0; is_list && !refusal && i < value->count; i++)
        refusal = refuse_item(c, attr, value->entries[i].value);
    return refusal;
}

bool attr_is_spare(const ListedOp *listed, const Op *op, const TfAttr *attr) {
    Str name = str_of(attr->name);
    const Attr *value = attr->has_default ? saved_value(op, attr->name) : NULL;
    return value && !attr->only_in_dialect && !is_listed(listed, name) &&
           is_default(op, name, value) && !attr_is_left_out(op, attr);
}

static Refusal refuse_spare_attrs(const Comparison *c) {
    const TfOp *signature = tf_signature(c->op);
    size_t count = 0;
    for (size_t i = 0; signature && i < signature->attrs.count; i++)
        if (attr_is_spare(c->listed, c->op, &signature->attrs.items[i]))
            buf_printf(c->why, "%s %s", count++ ? "," : "has", signature->attrs.items[i].name);
    if (count)
        buf_printf(c->why, ", which %s lacks; %s and can be dropped", c->target,
                   count == 1 ? "it has its default value" : "they have their default values");
    return count ? REFUSED_ATTRIBUTE : NOT_REFUSED;
}

Refusal refuse_unlisted_attrs(const Target *target, const ListedOp *listed, const Op *op,
                              Buf *why) {
    Comparison c = {target_label(target), listed, op, why};
    Refusal refusal = refuse_needed_attrs(&c);
    for (size_t i = 0; !refusal && i < listed->attr_count; i++)
        refusal = refuse_value(&c, &listed->attrs[i]);
    return refusal ? refusal : refuse_spare_attrs(&c);
}
