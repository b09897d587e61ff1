/* A node's attributes, as the dialect wants them. */
#include "dialects/formats/graphdef/import_node.h"
#include "dialects/tf/left_out.h"

#include <ctype.h>

static void add_attr(Scope *scope, Str name, const Attr *value, bool is_property) {
    vec_push(&scope->entries, (Entry){name, value, is_property ? IN_PROPERTIES : IN_ATTRIBUTES});
}

/* The dialect's properties are plain symbols, so a function's own attributes stand beside them. */
static void add_flattened(Scope *scope, Str name, const Attr *function) {
    add_attr(scope, name, function->entries[0].value, true);
    each_entry (entry, function->entries[1].value)
        add_attr(
            scope,
            arena_printf(&scope->importer->arena, "%.*s.%.*s", STR_ARG(name), STR_ARG(entry->name)),
            entry->value, false);
}

static void add_stated_attrs(Scope *scope, const Node *node, const TfOp *signature) {
    const NodeDef *def = node->def;
    Table latest = {0};
    for (size_t i = 0; i < def->n_attr; i++) {
        Str name = str_of(def->attr[i]->key);
        if (str_is(name, "_output_shapes") ||
            !attr_entry_counts(def->attr, def->n_attr, i, &latest))
            continue;
        const Attr *value = import_value(scope->module, def->attr[i]->value);
        const TfAttr *known = tf_attr_named(signature, name);
        bool is_property =
            known && (known->role >= ROLE_OPTIONAL || (node->kind->executor != NOT_EXECUTOR &&
                                                       !isupper((unsigned char)name.ptr[0])));
        if (is_property && value->kind == ATTR_DIALECT && value->count)
            add_flattened(scope, name, value);
        else
            add_attr(scope, str_is(name, "device") ? STR(SHADOWED_DEVICE) : name, value,
                     is_property);
    }
    table_free(&latest);
}

static void add_segments(Scope *scope, const Node *node, const char *name, const TfArgs *args) {
    Buf text = {0};
    vec_each (arg, args)
        buf_printf(&text, "%s%u",
                   text.len ? ", " : "array<i32: ", import_arg_size(scope, node, arg));
    buf_char(&text, '>');
    add_attr(scope, str_of(name),
             attr_intern(scope->module, &(Attr){.kind = ATTR_OTHER, .text = buf_str(&text)}), true);
    buf_free(&text);
}

/* What the dialect demands and a GraphDef says in other ways. */
static void add_implied_attrs(Scope *scope, const Node *node, const TfOp *signature) {
    const AttrValue *shapes = import_node_attr(node, "output_shapes");
    vec_each (attr, &signature->attrs) {
        const Attr *value = attr->role == ROLE_REQUIRED && !import_node_attr(node, attr->name)
                                ? tf_default(scope->module, attr)
                                : NULL;
        if (attr->only_in_dialect && strcmp(attr->name, "is_stateless") == 0)
            value = attr_bool(scope->module, node->kind->is_stateless_variant);
        else if (strcmp(attr->name, "shape_invariant") == 0 && shapes &&
                 shapes->value_case == ATTR_VALUE__VALUE_LIST && shapes->list->n_shape)
            value = attr_unit(scope->module);
        if (value)
            add_attr(scope, str_of(attr->name), value, true);
    }
    if (signature->traits & TF_OPERAND_SEGMENTS)
        add_segments(scope, node, "operandSegmentSizes", &signature->inputs);
    if (signature->traits & TF_RESULT_SEGMENTS)
        add_segments(scope, node, "resultSegmentSizes", &signature->outputs);
}

/* A derived attribute that the types contradict stays, for the verifier and for saving. */
static void drop_derived_attrs(Scope *scope, Op *op, const TfOp *signature) {
    Attr all = {.kind = ATTR_DICT,
                .entries = scope->entries.items,
                .count = (uint32_t)scope->entries.count};
    op->attrs = &all;
    size_t count = all.count;
    vec_reserve(&scope->entries, 2 * count);
    all.entries = scope->entries.items;
    each_entry (entry, &all) {
        const TfAttr *known = tf_attr_named(signature, entry->name);
        if (!known || known->role != ROLE_DERIVED ||
            tf_derive_attr(op, signature, known) != entry->value)
            vec_push(&scope->entries, *entry);
    }
    op->attrs =
        attr_dict(scope->module, scope->entries.items + count, scope->entries.count - count);
}

static void note_unstated_attrs(const Node *node) {
    vec_each (attr, &tf_signature(node->inner)->attrs)
        if (attr->has_default &&
            !attr_entries_find(node->def->attr, node->def->n_attr, str_of(attr->name)) &&
            attr_is_always_implied(node->inner, attr))
            note_unstated_attr(node->inner, attr);
}

void import_node_attrs(Scope *scope, const Node *node) {
    const TfOp *signature =
        tf_signature(node->inner) ? tf_signature(node->inner) : node->kind->signature;
    scope->entries.count = 0;
    add_stated_attrs(scope, node, signature);
    if (node->kind->callee)
        add_attr(scope, STR("f"), attr_symbol(scope->module, node->kind->name), true);
    else if (tf_has(node->inner, TF_IN_DIALECT))
        add_implied_attrs(scope, node, signature);
    if (node->output_names.count)
        add_attr(scope, STR(OUTPUT_NAMES),
                 attr_array(scope->module, node->output_names.items, node->output_names.count),
                 false);
    add_attr(scope, STR("device"), attr_string(scope->module, str_of(node->def->device)), false);
    drop_derived_attrs(scope, node->inner, tf_signature(node->inner));
    if (tf_signature(node->inner))
        note_unstated_attrs(node);
    if (node->source)
        node->source->attrs = node->inner->attrs;
}
