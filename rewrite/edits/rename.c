/* Renames a node, a value or a function, with all that refers to it. */
#include "dialects/analysis/node_names.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/op_table.h"
#include "ir/name_index.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "ir/text/scan.h"
#include "rewrite/edits/edits.h"

static bool holds(const Attr *attr, const Attr *part) {
    each_entry (entry, attr)
        if (holds(entry->value, part))
            return true;
    return attr == part;
}

static const Attr *with_replaced(Module *module, const Attr *attr, const Attr *old,
                                 const Attr *new) {
    if (attr == old || !holds(attr, old))
        return attr == old ? new : attr;
    Attr copy = *attr;
    Entry *entries = mem_zeroed(attr->count, sizeof *entries);
    for (uint32_t i = 0; i < attr->count; i++)
        entries[i] =
            (Entry){attr->entries[i].name, with_replaced(module, attr->entries[i].value, old, new),
                    attr->entries[i].placement};
    copy.entries = entries;
    const Attr *result = attr_intern(module, &copy);
    free(entries);
    return result;
}

static void replace_in_attrs(const Op *root, const Attr *old, const Attr *new) {
    each_nested (op, root)
        if (!(op->flags & OP_VERBATIM))
            edit_set_attrs(op, with_replaced(op_module(root), op->attrs, old, new));
}

static void rename_in_list(Op *function, const char *list, Str old, Str name) {
    Buf names = {0};
    for (Str rest = entry_names(function, list); rest.len;) {
        Str index = str_trim(str_cut(&rest, ',')), node = str_cut(&index, ':');
        buf_printf(&names, "%.*s%s%.*s%s", STR_ARG(str_eq(node, old) ? name : node),
                   index.len ? ":" : "", STR_ARG(index), rest.len ? "," : "");
    }
    if (!str_eq(buf_str(&names), entry_names(function, list)))
        entry_set_names(function, list, buf_str(&names));
    buf_free(&names);
}

static bool rename_value(NodeRef node, Str name, Buf *error) {
    Module *module = op_module(node.op);
    name = arena_str(&module->arena, name);
    if (node_is_argument(node) || !node.value || !node.value->name || node.value->pack ||
        !module->source.len)
        return refuse(error, node,
                      "is not a result with a %%name of its own; `edit` can change any name");
    if (!char_is(name.ptr[1], CHAR_LETTER) || scan_name(name.ptr + 1).len + 1 != name.len)
        return fail(error,
                    "a %%name starts with a letter, and goes on with letters, digits and _ . $ -");
    edit_set_name(node.value, name.ptr + 1);
    return true;
}

static bool rename_function(Op *op, Str name, Buf *error) {
    name = str_skip(name, str_starts(name, STR("@")));
    if (!name.len || symbol_lookup(op_parent(op), name))
        return fail(error, "the name @%.*s is empty or taken", STR_ARG(name));
    /* A GraphDef calls a function by giving its name for an op's, and an op would come first. */
    if (op_module(op)->rules.follows_op_registry && tf_op_named(name))
        return fail(error, "%.*s is the name of an op, which would be called instead",
                    STR_ARG(name));
    symbol_rename(op, name);
    return true;
}

static bool is_taken(Op *function, Str name) {
    if (!str_starts(name, STR("%")))
        return node_name_is_taken(function, name);
    NodeRef other;
    nodes_lookup_in(function, &name, 1, &other);
    return other.op;
}

bool rename_node(NodeRef node, Str name, Buf *error) {
    Module *module = op_module(node.op);
    Op *function = op_function(node.op);
    if (!node_is_argument(node) && op_symbol(node.op).len)
        return editable_op(node, error) && rename_function(node.op, name, error);
    if (function && is_taken(function, name))
        return fail(error, "the name %.*s is taken", STR_ARG(name));
    if (str_starts(name, STR("%")))
        return rename_value(node, name, error);
    if (!is_valid_node_name(name))
        return fail(error, "for TensorFlow, " NODE_NAME_RULE);
    Str old = node_is_argument(node) ? entry_name(node.op, "inputs", node.value->index)
                                     : op_node_name(node.op);
    if (node_is_argument(node)
            ? !old.len &&
                  !refuse(error, node, "has no name in tf.entry_function; `inputs` gives it one")
            : !editable_op(node, error))
        return false;
    if (!node_is_argument(node))
        set_node_name(node.op, name);
    static const char *const lists[] = {"inputs", "outputs", "control_outputs"};
    for (size_t i = 0; function && old.len && i < COUNT_OF(lists); i++)
        rename_in_list(function, lists[i], str_cut(&(Str){old.ptr, old.len}, ':'), name);
    if (function && old.len)
        replace_in_attrs(
            function, attr_string(module, arena_printf(&module->arena, "loc:@%.*s", STR_ARG(old))),
            attr_string(module, arena_printf(&module->arena, "loc:@%.*s", STR_ARG(name))));
    return true;
}
