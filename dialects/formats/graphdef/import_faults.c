/* What TensorFlow refuses in the spelling of a node, though its meaning is plain enough to import.
 */
#include "dialects/formats/graphdef/import_node.h"

void import_note_fault(Scope *scope, Op *op, bool is_harmless, const char *format, ...) {
    Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    vec_push(&scope->module->source_faults,
             (SourceFault){op, arena_str(&scope->module->arena, buf_str(&text)).ptr, is_harmless});
    buf_free(&text);
}

/* Inputs. */

const char *import_misspelling(const Scope *scope, Input input, const char *text) {
    const char *colon = strchr(text, ':');
    uint32_t number = 0;
    if (!input.node && !input.argument)
        return NULL;
    if (*text == '^')
        return colon ? "a control input is a node's name alone" : NULL;
    if (input.argument)
        return colon && strcmp(colon, ":0") != 0 ? "an argument has only one output" : NULL;
    if (colon && !colon[1])
        return "no output follows the colon";
    return scope->list.function && (!colon || str_to_count(str_of(colon + 1), &number))
               ? "in a function an output goes by name, as in node:output:0"
               : NULL;
}

static void check_inputs(Scope *scope, const Node *node) {
    for (size_t i = 0; i < node->input_count; i++) {
        const char *text = node->def->input[i];
        const char *fault = i && node->inputs[i - 1].is_control && !node->inputs[i].is_control
                                ? "control inputs must come last"
                                : import_misspelling(scope, node->inputs[i], text);
        if (fault) {
            import_note_fault(scope, node->inner, false, "has the input %s, but %s", text, fault);
            return;
        }
    }
}

/* Attributes. */

bool shape_is_malformed(const ShapeProto *shape) {
    for (size_t i = 0; i < shape->n_dim; i++)
        if (shape->dim[i]->size < -1)
            return true;
    return false;
}

static void check_output_shapes(Scope *scope, const Node *node) {
    const AttrValue *value = import_node_attr(node, "_output_shapes");
    bool is_list = value && value->value_case == ATTR_VALUE__VALUE_LIST;
    if (!value || (!is_list && value->value_case))
        return;
    size_t given = is_list ? value->list->n_shape : 0,
           outputs = node->source ? 1 : node->op->result_count - 1;
    if (given < outputs)
        import_note_fault(scope, node->inner, false,
                          "has %zu output%s, but its _output_shapes lists %zu", outputs,
                          plural(outputs), given);
    for (size_t i = 0; i < MIN(given, outputs); i++)
        if (shape_is_malformed(value->list->shape[i]))
            import_note_fault(scope, node->inner, false,
                              "has a size below -1 in its _output_shapes");
}

/* The types of the results show where one that describes those is missing. */
static void check_implied_attrs(Scope *scope, const Node *node, const TfOp *signature) {
    vec_each (attr, &signature->attrs)
        if (!attr->has_default && !attr->only_in_dialect && !import_node_attr(node, attr->name) &&
            tf_attr_describes(&signature->inputs, str_of(attr->name)) &&
            !tf_attr_describes(&signature->outputs, str_of(attr->name)) &&
            !import_has_undefined_input(node))
            import_note_fault(scope, node->inner, false,
                              "lacks the attribute %s, which TensorFlow does not work out from "
                              "the inputs",
                              attr->name);
}

void import_check_spelling(Scope *scope, const Node *node) {
    if (!node->name.len)
        import_note_fault(scope, node->inner, false, "has no name");
    check_inputs(scope, node);
    if (node->kind->signature)
        check_implied_attrs(scope, node, node->kind->signature);
    if (node->kind->signature && !scope->list.function)
        check_output_shapes(scope, node);
}

/* Attributes that are named and have no value. */

static bool is_empty(const AttrEntry *entry) {
    return !entry->value || !entry->value->value_case;
}

static AttrEntry *empty_list(Arena *arena, const char *key) {
    AttrValue *value = proto_new(arena, &attr_value__descriptor);
    value->value_case = ATTR_VALUE__VALUE_LIST;
    value->list = proto_new(arena, &attr_list__descriptor);
    return attr_entry_create(arena, str_of(key), value);
}

void import_fill_empty_attrs(Scope *scope, Node *node) {
    const NodeDef *old = node->def;
    bool any = false;
    for (size_t i = 0; i < old->n_attr; i++)
        any |= is_empty(old->attr[i]);
    if (!any || scope->list.function)
        return;
    Arena *arena = &scope->importer->arena;
    NodeDef *def = proto_copy(arena, &node_def__descriptor, old);
    def->n_attr = 0;
    for (size_t i = 0; i < old->n_attr; i++) {
        AttrEntry *entry = old->attr[i];
        const TfAttr *known =
            is_empty(entry) ? tf_attr_named(node->kind->signature, str_of(entry->key)) : NULL;
        if (known && known->has_default)
            continue;
        bool is_list = known && str_starts(str_of(known->kind), STR("list"));
        proto_append(arena, def, attr, is_list ? empty_list(arena, entry->key) : entry);
    }
    node->def = def;
}
