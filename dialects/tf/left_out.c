#include "dialects/tf/left_out.h"

bool attr_is_always_implied(const Op *op, const TfAttr *attr) {
    return attr->role == ROLE_DERIVED || attr->role == ROLE_REQUIRED ||
           tf_derive_attr(op, tf_signature(op), attr);
}

static uint64_t bit_of(const Op *op, const TfAttr *attr) {
    size_t index = (size_t)(attr - tf_signature(op)->attrs.items);
    return index < 64 ? UINT64_C(1) << index : 0;
}

void note_unstated_attr(const Op *op, const TfAttr *attr) {
    UnstatedAttrs *unstated = vec_reach(&op_module(op)->unstated_attrs, op->id);
    *unstated = (UnstatedAttrs){op->kind, unstated->bits | bit_of(op, attr)};
}

void copy_unstated_attrs(const Op *op, const Op *other) {
    Module *module = op_module(op);
    if (other->id >= module->unstated_attrs.count)
        return;
    UnstatedAttrs unstated = module->unstated_attrs.items[other->id];
    if (unstated.bits)
        *vec_reach(&module->unstated_attrs, op->id) = unstated;
}

bool attr_was_dropped(const Op *op, Str name) {
    const Attr *names = op_attr(op, DROPPED_ATTRS);
    for (uint32_t i = 0; attr_is(names, ATTR_ARRAY) && i < names->count; i++)
        if (str_eq(attr_to_str(names->entries[i].value), name))
            return true;
    return false;
}

bool attr_is_left_out(const Op *op, const TfAttr *attr) {
    const Module *module = op_module(op);
    uint32_t id = op_ancestor_id(op);
    UnstatedAttrs unstated =
        id < module->unstated_attrs.count ? module->unstated_attrs.items[id] : (UnstatedAttrs){0};
    return (unstated.kind == op->kind && (unstated.bits & bit_of(op, attr))) ||
           attr_was_dropped(op, str_of(attr->name));
}

void drop_default_attr(Op *op, const TfAttr *attr) {
    if (!attr_is_always_implied(op, attr)) {
        edit_set_attr(op, str_of(attr->name), NULL);
        return;
    }
    const Attr *old = op_attr(op, DROPPED_ATTRS);
    EntryList names = {0};
    for (uint32_t i = 0; attr_is(old, ATTR_ARRAY) && i < old->count; i++)
        vec_push(&names, old->entries[i]);
    vec_push(&names, (Entry){.value = attr_string(op_module(op), str_of(attr->name))});
    edit_set_attr(op, STR(DROPPED_ATTRS), attr_array(op_module(op), names.items, names.count));
    vec_free(&names);
}
