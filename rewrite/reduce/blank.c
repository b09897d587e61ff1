/* Takes out of a module what its owner may not want to publish. A string stays only if it is known
 * to be a setting. */
#include "dialects/analysis/lookup.h"
#include "dialects/analysis/node_names.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/op_table.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "ir/text/scan.h"
#include "rewrite/edits/edits.h"
#include "rewrite/reduce/search.h"

/* As many as the paddings of eight axes. */
enum { LONGEST_INDEX_LIST = 16 };

typedef struct Blanker {
    Module *module;
    Table strings; /* of Pair: what stands for each, so that equal ones stay equal */
    Arena arena;
    size_t node_count;
} Blanker;

static const Attr *blank_string(Blanker *b, const Attr *string) {
    Pair *pair = map_pair(&b->strings, &b->arena, string->text);
    if (!pair->value)
        pair->value =
            (void *)attr_string(b->module, arena_printf(&b->arena, "s%zu", b->strings.count));
    return string->text.len ? pair->value : string;
}

/* Shapes, axes and paddings stay. Floats become a half, since a converter folds zeros and ones. */
static const Attr *blank_tensor(Blanker *b, const Attr *dense) {
    Dtype dtype = dtype_of(dense->type);
    int64_t count = type_element_count(dense->type);
    bool is_index = dtype == DTYPE_I32 || dtype == DTYPE_I64 || dtype == DTYPE_BOOL;
    if (!count || (is_index && count > 0 && count <= LONGEST_INDEX_LIST))
        return dense;
    Tensor *filler = tensor_zeros(dtype_is_number(dtype) ? dtype : DTYPE_STRING, &SHAPE_SCALAR);
    if (dtype_is_real(dtype))
        tensor_set_real(filler, 0, 0.5);
    Attr splat = *tensor_to_attr(b->module, filler);
    tensor_release(filler);
    splat.type = dense->type;
    return attr_intern(b->module, &splat);
}

static const Attr *blank_attr(Blanker *b, const Attr *attr) {
    if (attr->kind == ATTR_STRING)
        return blank_string(b, attr);
    if (attr->kind == ATTR_DENSE)
        return blank_tensor(b, attr);
    if (!attr->count)
        return attr;
    Attr copy = *attr;
    Entry *entries = arena_copy(&b->arena, attr->entries, attr->count * sizeof(Entry));
    for (uint32_t i = 0; i < attr->count; i++)
        entries[i].value = blank_attr(b, entries[i].value);
    copy.entries = entries;
    return attr_intern(b->module, &copy);
}

/* NULL for one that is to go. */
static const Attr *blank_node_attr(Blanker *b, const Op *op, const Entry *entry) {
    static const char settings[] =
        "equation fused_ops data_format padding src_format dst_format kernel_type tf._output_names";
    static const char needed[] = "_output_types _output_shapes";
    static const char emptied[] = "config config_proto executor_type";
    const TfAttr *known = tf_attr_named(tf_signature(op), entry->name);
    if (word_is_among(entry->name, settings) || word_is_among(entry->name, needed) ||
        (known && (known->registry.choices || known->dialect.choices ||
                   entry->value == tf_default(b->module, known))))
        return entry->value;
    if (word_is_among(entry->name, emptied))
        return attr_string(b->module, STR(""));
    const Attr *blanked = blank_attr(b, entry->value);
    bool is_remark = str_starts(entry->name, STR("_")) || str_starts(entry->name, STR("tf.")) ||
                     str_is(entry->name, "device") || str_is(entry->name, "name") ||
                     (tf_signature(op) && blanked != entry->value);
    return !known && is_remark ? NULL : blanked;
}

static void blank_node(Blanker *b, Op *op) {
    const Attr *attrs = op->attrs;
    each_entry (entry, attrs)
        edit_set_attr(op, entry->name, blank_node_attr(b, op, entry));
}

static void rename_anonymously(Blanker *b, Op *node) {
    Str kind = op_inner(node)->kind->short_name;
    /* A name that only repeats the kind tells nothing, and a log cannot tell the two apart. */
    Str name =
        str_eq(op_node_name(node), kind) ? kind : arena_printf(&b->arena, "n%zu", ++b->node_count);
    Str location = location_for_node(b->module, STR(""), name, STR(""));
    Op *halves[] = {node, op_wrapped(node), next_iteration_partner(node)};
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        if (halves[i])
            edit_set_location(halves[i], location);
}

static void blank_function(Blanker *b, Op *function) {
    static const char needed[] = "sym_name sym_visibility function_type " IS_STATEFUL;
    const Attr *attrs = function->attrs;
    each_entry (entry, attrs)
        if (!word_is_among(entry->name, needed))
            edit_set_attr(function, entry->name, NULL);
    const BlockHead *head = op_body(function)->head;
    TypeList types = {0};
    for (uint32_t i = 0; i < head->arg_count; i++)
        vec_push(&types, head->args[i].type);
    BlockHead *fresh = block_head_create(b->module, op_body(function), types.items, types.count);
    edit_set_head(op_body(function), fresh);
    for (uint32_t i = 0; i < head->arg_count; i++)
        edit_replace_uses(&head->args[i], &fresh->args[i]);
    vec_free(&types);
}

static bool declare_interface(Blanker *b, Op *main, Buf *error) {
    Buf inputs = {0};
    NodeRefs outputs = {0};
    for (uint32_t i = 0; i < op_body(main)->head->arg_count; i++)
        buf_printf(&inputs, "%sn%zu", i ? "," : "", ++b->node_count);
    if (inputs.len)
        entry_set_names(main, "inputs", buf_str(&inputs));
    each_operand (use, op_body(function_graph(main))->last)
        if (node_of_value(use->value).op)
            vec_push(&outputs, node_of_value(use->value));
    bool ok = !outputs.count || declare_outputs(outputs.items, outputs.count, error);
    buf_free(&inputs);
    vec_free(&outputs);
    return ok;
}

static bool can_be_blanked(Op *op, Buf *error) {
    if (op_has(op, TRAIT_CONSTANT) && !attr_is(op_attr(op, "value"), ATTR_DENSE))
        return refuse(error, node_of_op(op),
                      "has a value that islet cannot read, and so not blank");
    each_operand (use, op)
        if (use->value->definer == FROM_NOWHERE)
            return refuse(error, node_of_op(op), "has an undefined input, whose name would stay");
    return true;
}

bool blank_module(Module *module, Buf *error) {
    Op *main = main_function(module);
    if (!function_graph(main))
        return fail(error, "the main function is not a single graph; `wrap` makes it one");
    each_nested (op, module->root)
        if (!can_be_blanked(op, error))
            return false;
    Blanker b = {module};
    size_t function_count = 0;
    each_nested (op, module->root) {
        if (is_function(op) && op_body(op))
            blank_function(&b, op);
        else if (op_function(op))
            blank_node(&b, op);
        if (is_node(op) && op->next && executor_op(op) != EXEC_SOURCE)
            rename_anonymously(&b, op);
    }
    each_op (function, main->block) {
        Str name = {0};
        while (!name.len || symbol_lookup(main, name))
            name = arena_printf(&module->arena, "f%zu", ++function_count);
        if (function != main && op_symbol(function).len)
            symbol_rename(function, name);
    }
    bool ok = declare_interface(&b, main, error);
    table_free(&b.strings);
    arena_free(&b.arena);
    return ok;
}
