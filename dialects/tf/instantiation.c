#include "dialects/tf/instantiation.h"

#include "dialects/tf/calls.h"

/* A direct call has them as its own attributes. Any other has them in #tf_type.func<@f, {...}>, or
 * beside a plain symbol, as in f = @f, f.T = i32. */
const Attr *call_bindings(const Op *call, uint32_t callee) {
    if (is_direct_call(call))
        return call->attrs;
    const Attr *function = callee_attr(call, callee);
    if (attr_is(function, ATTR_DIALECT) && function->count > 1)
        return function->entries[1].value;
    EntryList bindings = {0};
    each_entry (entry, call->attrs) {
        Str name = entry->name;
        if (str_is(str_cut(&name, '.'), callee_attr_name(call, callee)) && name.len)
            vec_push(&bindings, (Entry){name, entry->value});
    }
    const Attr *dict = attr_dict(op_module(call), bindings.items, bindings.count);
    vec_free(&bindings);
    return dict;
}

/* Its text is <"T">. */
static bool is_placeholder_attr(const Attr *attr) {
    return attr_is(attr, ATTR_DIALECT) && str_is(attr->name, "tf_type.placeholder");
}

Str attr_placeholder(const Attr *attr) {
    if (!is_placeholder_attr(attr))
        return (Str){0};
    Str rest = attr->text;
    str_cut(&rest, '"');
    return str_cut(&rest, '"');
}

const Attr *with_bindings(Module *module, const Attr *attr, const Attr *bindings) {
    if (is_placeholder_attr(attr))
        return dict_find(bindings, attr_placeholder(attr));
    Attr bound = *attr;
    Entry *entries = NULL;
    each_entry (entry, attr) {
        const Attr *value = with_bindings(module, entry->value, bindings);
        if (!value)
            return NULL;
        if (value != entry->value && !entries)
            bound.entries = entries =
                arena_copy(&module->arena, attr->entries, attr->count * sizeof(Entry));
        if (entries)
            entries[entry - attr->entries].value = value;
    }
    return entries ? attr_intern(module, &bound) : attr;
}
