/* One node as a NodeDef. What still says the same as its source is the source's own message. */
#include "dialects/analysis/node_names.h"
#include "dialects/builtin/func.h"
#include "dialects/checks/checks.h"
#include "dialects/formats/graphdef/graphdef.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/left_out.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "ir/text/scan.h"

void *export_refuse(Exporter *e, const Op *op, const char *format, ...) {
    if (e->error->len)
        return NULL;
    buf_puts(e->error, "not saved: ");
    op_label(e->error, op);
    buf_char(e->error, ' ');
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(e->error, format, arguments);
    va_end(arguments);
    return NULL;
}

SourceMessage export_source_of(const Exporter *e, const Op *op) {
    uint32_t id = op_ancestor_id(op);
    return id < e->source->by_op.count ? e->source->by_op.items[id] : (SourceMessage){0};
}

const Op *export_node_subject(const Op *node) {
    const Op *sink = executor_op(node) == EXEC_SOURCE ? next_iteration_partner(node) : NULL;
    return sink ? sink : op_inner(node);
}

static const NodeDef *original_of(const Exporter *e, const Op *op) {
    return (const NodeDef *)export_source_of(e, op).message;
}

static char *text_in(Exporter *e, Str text) {
    return (char *)arena_str(e->writer.arena, text).ptr;
}

/* Names. */

Str export_claim_name(Exporter *e, Str wanted) {
    Arena *arena = e->writer.arena;
    char *name = text_in(e, wanted.len ? valid_node_name(arena, wanted) : STR("node"));
    Pair *base = map_pair(&e->taken, arena, str_of(name)), *pair = base;
    /* A taken name holds how many numbers have been tried after it. */
    while (pair->value)
        pair = map_pair(&e->taken, arena,
                        arena_printf(arena, "%s_%zu", name, ++*(size_t *)base->value));
    pair->value = arena_new(arena, size_t);
    return pair->key;
}

static bool keeps_source_name(const Exporter *e, const Op *node) {
    const NodeDef *original = original_of(e, export_node_subject(node));
    Str written = original ? str_of(original->name) : STR("");
    return original && str_eq(str_cut(&written, '@'), op_node_name(node));
}

/* Names from the source go first, then those from locations, and then those that are made up. */
void export_name_nodes(Exporter *e, const Op *graph) {
    for (int round = 0; round < 3; round++) {
        each_op (node, op_body(graph)) {
            if (!node->next || e->names[node->id].ptr ||
                (executor_op(node) == EXEC_SINK && next_iteration_partner(node)))
                continue;
            const Op *subject = export_node_subject(node);
            Str name = round == 1 ? op_node_name(node) : (Str){0};
            if (round == 0 && keeps_source_name(e, node)) {
                name = e->names[node->id] = str_of(original_of(e, subject)->name);
                map_pair(&e->taken, e->writer.arena, name)->value =
                    arena_new(e->writer.arena, size_t);
            } else if (name.len || round == 2) {
                const char *op = executor_node_op(executor_op(subject));
                e->names[node->id] = export_claim_name(e, name.len ? name
                                                          : op     ? str_of(op)
                                                                   : subject->kind->short_name);
            }
            e->names[subject->id] = e->names[node->id];
        }
    }
}

/* The op. */

static const Attr *direct_callee(const Op *op) {
    return op_is(op, "tf.LegacyCall") ? op_attr(op, "f")
           : op_is(op, "func.call")   ? op_attr(op, "callee")
                                      : NULL;
}

static Str op_name_of(Exporter *e, const Op *op) {
    const char *plain = executor_node_op(executor_op(op));
    if (plain) {
        const Op *source = next_iteration_partner(op);
        const Value *output = source ? source->results : op->result_count ? op->results : NULL;
        const NodeDef *original = original_of(e, op);
        bool is_ref = output && type_is_ref(output->type) && executor_op(op) != EXEC_SWITCH_N;
        /* A plain NextIteration may be sent a ref, and its SourceMessage has the same type. */
        if (source && (original ? strcmp(original->op, plain) == 0
                                : str_find(op_location(op), STR("\"NextIteration:")) != NULL))
            is_ref = false;
        return arena_printf(e->writer.arena, "%s%s", is_ref ? "Ref" : "", plain);
    }
    if (direct_callee(op))
        return attr_callee(direct_callee(op));
    if (op_has(op, TRAIT_CONSTANT))
        return STR("Const");
    const TfAttr *stateless = tf_attr_named(tf_signature(op), STR("is_stateless"));
    if (stateless && stateless->only_in_dialect && attr_is_true(op_attr(op, "is_stateless")))
        return arena_printf(e->writer.arena, "Stateless%s", op->kind->short_name.ptr);
    return op->kind->short_name;
}

/* Inputs. */

static char *output_in_function(Exporter *e, const Op *op, Str node, uint32_t index) {
    Arena *arena = e->writer.arena;
    const Op *callee = direct_callee(op) ? symbol_lookup(op, attr_callee(direct_callee(op))) : NULL;
    if (callee)
        return (char *)arena_printf(arena, "%s:%.*s:0", node.ptr,
                                    STR_ARG(export_output_name(arena, callee, index)))
            .ptr;
    const Attr *names = op_attr(op, OUTPUT_NAMES);
    if (attr_is(names, ATTR_ARRAY) && index < names->count)
        return (char *)arena_printf(arena, "%s:%.*s", node.ptr,
                                    STR_ARG(attr_to_str(names->entries[index].value)))
            .ptr;
    const TfOp *signature = tf_op_named(op_name_of(e, op));
    for (size_t i = 0; signature && i < signature->outputs.count; i++) {
        const TfArg *arg = &signature->outputs.items[i];
        uint32_t size = tf_arg_size(tf_results(op, signature), arg);
        if (index < size)
            return (char *)arena_printf(arena, "%s:%s:%u", node.ptr, arg->name, index).ptr;
        index -= size;
    }
    return export_refuse(
        e, op, "is in a function, where outputs go by name, and islet does not know those of %s",
        op->kind->name.ptr);
}

/* Empty unless it is an argument of this very function, as in broken IR it need not be. */
static Str argument_name_now(const Exporter *e, const Value *value) {
    return value->definer == FROM_BLOCK && value_block(value)->head == e->head
               ? e->arguments[value->index]
               : (Str){0};
}

char *export_tensor_name(Exporter *e, const Value *value) {
    Arena *arena = e->writer.arena;
    const Op *node = value_op(value);
    Str name = node ? e->names[node->id] : argument_name_now(e, value);
    if (node && e->in_function && export_awaited_argument(node))
        name = argument_name_now(e, export_awaited_argument(node));
    if (value_wanted(value))
        name = str_of(value_wanted(value));
    if (!name.ptr)
        return NULL;
    if (type_is_control(value->type))
        return (char *)arena_printf(arena, "^%s", name.ptr).ptr;
    if (node && e->in_function)
        return output_in_function(e, export_node_subject(node), name, value->index);
    return (char *)(node && value->index ? arena_printf(arena, "%s:%u", name.ptr, value->index)
                                         : name)
        .ptr;
}

static bool add_inputs(Exporter *e, NodeDef *def, const Op *op, bool controls) {
    each_operand (use, op) {
        if (type_is_token(use->type) || type_is_control(use->type) != controls)
            continue;
        char *name = export_tensor_name(e, use->value);
        if (!name)
            return export_refuse(e, op,
                                 "uses a value that is not defined in its graph; `verify` shows "
                                 "which, and `rewire` mends it");
        proto_append(e->writer.arena, def, input, name);
    }
    return true;
}

/* "x" and "x:0" are one tensor. */
static bool same_inputs(const NodeDef *def, const NodeDef *original) {
    for (size_t i = 0; def->n_input == original->n_input && i < def->n_input; i++) {
        Str own = str_of(def->input[i]), written = str_of(original->input[i]);
        if (!str_eq(own, written) && (*own.ptr == '^' || !str_starts(written, own) ||
                                      !str_is(str_skip(written, own.len), ":0")))
            return false;
    }
    return def->n_input == original->n_input;
}

/* Attributes. */

typedef struct AttrJob {
    Exporter *e;
    const Op *op;
    const TfOp *signature; /* of the op as the GraphDef names it */
    const NodeDef *original;
    EntryList wanted;
} AttrJob;

static bool is_only_for_mlir(const AttrJob *job, const Entry *entry) {
    static const char *const names[] = {"device",
                                        OUTPUT_NAMES,
                                        DROPPED_ATTRS,
                                        STANDS_FOR_ARGUMENT,
                                        "operandSegmentSizes",
                                        "resultSegmentSizes",
                                        "operand_segment_sizes",
                                        "result_segment_sizes"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_is(entry->name, names[i]))
            return true;
    const TfAttr *known = tf_attr_named(tf_signature(job->op), entry->name);
    Str rest = entry->name, head = str_cut(&rest, '.');
    if (str_is(entry->name, "name") && !known && !job->original)
        return str_eq(attr_to_str(entry->value), op_node_name(job->op));
    return entry->value == direct_callee(job->op) ||
           (rest.len && attr_is(dict_find(job->op->attrs, head), ATTR_SYMBOL)) ||
           (known && known->only_in_dialect && tf_has(job->op, TF_IN_REGISTRY));
}

/* Gathers `f = @g, f.T = i32` into one value again. */
static const Attr *with_function_attrs(const Op *op, const Entry *function) {
    EntryList own = {0};
    each_entry (entry, op->attrs) {
        Str rest = entry->name;
        if (str_eq(str_cut(&rest, '.'), function->name) && rest.len)
            vec_push(&own, (Entry){rest, entry->value});
    }
    Entry parts[] = {{.value = function->value},
                     {.value = attr_dict(op_module(op), own.items, own.count)}};
    vec_free(&own);
    Attr whole = {.kind = ATTR_DIALECT, .name = STR("tf_type.func"), .entries = parts, .count = 2};
    return parts[1].value->count ? attr_intern(op_module(op), &whole) : function->value;
}

static Entry *find_wanted(const AttrJob *job, Str name) {
    vec_each (entry, &job->wanted)
        if (str_eq(entry->name, name))
            return entry;
    return NULL;
}

/* A type that is written wins over what the operands imply, but a count does not. */
static void add_derived_attrs(AttrJob *job) {
    const TfOp *dialect = tf_signature(job->op) ? tf_signature(job->op) : job->signature;
    const Op *source = next_iteration_partner(job->op);
    vec_each (attr, &dialect->attrs) {
        Entry *written = find_wanted(job, str_of(attr->name));
        const Attr *value = written && strcmp(attr->kind, "int") != 0
                                ? NULL
                                : tf_derive_attr(source ? source : job->op, dialect, attr);
        if (value && written)
            written->value = value;
        else if (value)
            vec_push(&job->wanted, (Entry){str_of(attr->name), value});
    }
}

/* TensorFlow refuses a node that asks to be placed with one that is gone. */
static const Attr *existing_colocations(Exporter *e, const Attr *groups) {
    EntryList kept = {0};
    each_entry (group, groups) {
        Str target = colocation_target(group->value);
        if (!target.ptr || map_value(&e->taken, target))
            vec_push(&kept, *group);
    }
    const Attr *result = kept.count == groups->count ? groups
                         : kept.count ? attr_array(e->writer.module, kept.items, kept.count)
                                      : NULL;
    vec_free(&kept);
    return result;
}

static void list_wanted_attrs(AttrJob *job) {
    each_entry (entry, job->op->attrs) {
        const Attr *value =
            entry->value->kind == ATTR_SYMBOL ? with_function_attrs(job->op, entry) : entry->value;
        if (str_is(entry->name, "_class") && op_module(job->op)->journal.changes.count)
            value = existing_colocations(job->e, value);
        if (value && !is_only_for_mlir(job, entry))
            vec_push(
                &job->wanted,
                (Entry){str_is(entry->name, SHADOWED_DEVICE) ? STR("device") : entry->name, value});
    }
    if (job->signature)
        add_derived_attrs(job);
    vec_each (entry, &job->wanted)
        if (entry->value ==
                tf_default(op_module(job->op), tf_attr_named(job->signature, entry->name)) &&
            attr_was_dropped(job->op, entry->name))
            *entry = (Entry){0};
}

static bool add_attr(AttrJob *job, NodeDef *def, const Entry *entry) {
    ValueWriter *writer = &job->e->writer;
    AttrValue *value = export_value(writer, entry->value);
    if (!value)
        return export_refuse(job->e, job->op,
                             "has the attribute %.*s, but %s; `set` or `unset` mends that",
                             STR_ARG(entry->name), writer->problem);
    proto_append(writer->arena, def, attr, attr_entry_create(writer->arena, entry->name, value));
    return true;
}

/* Old MLIR has them among the op's attributes. */
static AttrValue *output_shapes(const AttrJob *job) {
    const NodeDef *original = job->original;
    const AttrValue *old =
        original ? attr_entries_find(original->attr, original->n_attr, STR("_output_shapes"))
                 : NULL;
    return find_wanted(job, STR("_output_shapes"))
               ? NULL
               : export_output_shapes(job->e, job->op, (AttrValue *)old);
}

static bool add_attrs(AttrJob *job, NodeDef *def) {
    Module *module = op_module(job->op);
    bool ok = true, same_op = job->original && strcmp(job->original->op, def->op) == 0;
    list_wanted_attrs(job);
    AttrValue *shapes = output_shapes(job);
    for (size_t i = 0; job->original && i < job->original->n_attr; i++) {
        AttrEntry *old = job->original->attr[i];
        Entry *entry = find_wanted(job, str_of(old->key));
        bool is_kept = entry ? entry->value == import_value(module, old->value)
                             : old->value && old->value == shapes;
        shapes = is_kept && !entry ? NULL : shapes;
        if (is_kept)
            proto_append(job->e->writer.arena, def, attr, old);
        if (is_kept && entry)
            *entry = (Entry){0};
    }
    vec_each (entry, &job->wanted) {
        bool was_left_out =
            same_op && entry->value &&
            !attr_entries_find(job->original->attr, job->original->n_attr, entry->name) &&
            entry->value == tf_default(module, tf_attr_named(job->signature, entry->name));
        ok = ok && (!entry->value || was_left_out || add_attr(job, def, entry));
    }
    if (shapes)
        proto_append(job->e->writer.arena, def, attr,
                     attr_entry_create(job->e->writer.arena, STR("_output_shapes"), shapes));
    vec_free(&job->wanted);
    return ok;
}

static bool is_exportable(Exporter *e, const Op *node, const Op *op) {
    if ((node->flags | op->flags) & OP_BROKEN)
        return export_refuse(e, op, HAS_SYNTAX_ERROR);
    if (executor_op(op) == EXEC_ISLAND)
        return export_refuse(e, node,
                             "is an island that does not wrap exactly one op; `split` mends that");
    if (executor_op(op) == EXEC_SOURCE)
        return export_refuse(e, node, "has no NextIteration.Sink; `insert` one, or `delete` it");
    if (executor_node_op(executor_op(op)))
        return true;
    if (op == node)
        return export_refuse(e, op, "stands in a graph outside any island; `edit` it into one");
    bool is_tensorflow =
        op->kind->dialect == &tf_dialect || direct_callee(op) || op_has(op, TRAIT_CONSTANT);
    if (!is_tensorflow || op->region_count || (op->flags & OP_VERBATIM))
        return export_refuse(
            e, op, "is a %s, which a GraphDef cannot hold; save as .mlir, or `delete` or `edit` it",
            op->kind->name.ptr);
    return true;
}

/* The type of a list does not tell whether its elements have changed with the rest. */
static bool may_be_retyped(const Exporter *e, const Op *op) {
    bool gives_list = false;
    each_result (value, op)
        gives_list |= type_is_variant(value->type);
    return e->retyped[(gives_list ? op_function(op) : op)->id] & RETYPED;
}

NodeDef *export_node(Exporter *e, const Op *node) {
    const Op *op = export_node_subject(node);
    if (!is_exportable(e, node, op))
        return NULL;
    const NodeDef *original = original_of(e, op);
    NodeDef *def = proto_copy(e->writer.arena, &node_def__descriptor, original);
    def->name = (char *)e->names[node->id].ptr;
    def->op = text_in(e, op_name_of(e, op));
    def->device = text_in(e, attr_to_str(op_attr(op, "device")));
    def->n_input = def->n_attr = 0;
    def->base.n_unknown_fields -= proto_fault(&def->base).message != NULL; /* it is mended */
    if (original && (strcmp(original->op, def->op) != 0 || may_be_retyped(e, op)))
        def->experimental_type = NULL;
    const Op *waiter = executor_op(node) == EXEC_ISLAND ? node : op;
    AttrJob job = {e, op, direct_callee(op) ? NULL : tf_op_named(str_of(def->op)), original};
    if (!add_inputs(e, def, op, false) || !add_inputs(e, def, waiter, true) ||
        !add_attrs(&job, def))
        return NULL;
    if (original && same_inputs(def, original))
        def->input = original->input;
    return def;
}
