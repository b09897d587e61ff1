/* A module as a GraphDef: its main function as the nodes, and the others as the library. */
#include "dialects/analysis/effects.h"
#include "dialects/analysis/lookup.h"
#include "dialects/builtin/func.h"
#include "dialects/formats/graphdef/graphdef.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/op_table.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "ir/text/scan.h"

/* For MLIR that states no version. Below 22, a scalar Placeholder would take any shape. */
enum { MODERN_PRODUCER = 27 };

typedef struct Placed {
    NodeDef *def;
    uint64_t order;
} Placed;

static int by_order(const void *a, const void *b) {
    uint64_t first = ((const Placed *)a)->order, second = ((const Placed *)b)->order;
    return (first > second) - (first < second);
}

/* Nodes keep the order of their source, and a new one follows the node before it. */
static bool export_nodes(Exporter *e, const Op *graph, NodeDef ***defs, size_t *count) {
    Vec(Placed) placed = {0};
    uint64_t order = 0;
    for (const Op *node = op_body(graph)->first; node->next && !e->error->len; node = node->next) {
        if (!pace_step(&e->pace))
            fail(e->error, "not saved: interrupted");
        if ((executor_op(node) == EXEC_SOURCE && next_iteration_partner(node)) ||
            (e->in_function && export_awaited_argument(node)))
            continue;
        SourceMessage source = export_source_of(e, export_node_subject(node));
        order = source.message ? (uint64_t)(source.position + 1) << 32 : order;
        vec_push(&placed, (Placed){export_node(e, node), order | placed.count});
    }
    vec_sort(&placed, by_order);
    vec_each (item, &placed) {
        *defs = proto_grow(e->writer.arena, *defs, *count, sizeof **defs);
        (*defs)[(*count)++] = item->def;
    }
    vec_free(&placed);
    return !e->error->len;
}

static const Op *exportable_graph(Exporter *e, const Op *function) {
    const Op *graph = function_graph(function);
    if (!function_type(function) || !op_body(function))
        return export_refuse(
            e, function,
            "is not a function with a body, so a GraphDef cannot hold it; `delete` it");
    if (!graph)
        return export_refuse(e, function,
                             "is not a single graph; `wrap` makes plain ops one, after `unwrap` if "
                             "it has graphs among them");
    table_free(&e->taken);
    return graph;
}

/* The value that a function returns as one of its results. */
static const Value *returned_value(const Op *function, uint32_t index) {
    const Value *value = op_operand(op_body(function)->last, index);
    const Op *graph = function_graph(function);
    const Value *fetched =
        graph && value_op(value) == graph ? op_operand(op_body(graph)->last, value->index) : NULL;
    return fetched ? fetched : value;
}

static char *returned_name(Exporter *e, const Op *function, const Value *value) {
    char *name = export_tensor_name(e, value);
    return name ? name
                : export_refuse(e, function,
                                "returns a value that is not defined; `verify` shows which");
}

/* The graph itself. */

static NodeDef *add_plain_node(Exporter *e, GraphDef *graph, Str name, char *op,
                               const char *type_attr, const Type *type) {
    Arena *arena = e->writer.arena;
    NodeDef *def = proto_new(arena, &node_def__descriptor);
    def->name = (char *)name.ptr;
    def->op = op;
    const Attr *element =
        attr_type(e->writer.module, type_element(type_without_ref(e->writer.module, type)));
    proto_append(arena, def, attr,
                 attr_entry_create(arena, str_of(type_attr), export_value(&e->writer, element)));
    proto_append(arena, graph, node, def);
    return def;
}

static Str without_output_index(Str name) {
    return str_cut(&name, ':');
}

static void add_placeholders(Exporter *e, GraphDef *graph, const BlockHead *head) {
    Arena *arena = e->writer.arena;
    for (uint32_t i = 0; i < head->arg_count; i++) {
        NodeDef *def =
            add_plain_node(e, graph, e->arguments[i], "Placeholder", "dtype", head->args[i].type);
        proto_append(
            arena, def, attr,
            attr_entry_create(
                arena, STR("shape"),
                export_value(&e->writer, shape_attr_of(e->writer.module, head->args[i].type))));
    }
}

/* An output whose name no node has gets an Identity of that name. */
static void add_outputs(Exporter *e, GraphDef *graph, const Op *function) {
    Str names = entry_names(function, "outputs");
    for (uint32_t i = 0; i < op_body(function)->last->operand_count; i++) {
        Str name = without_output_index(str_trim(str_cut(&names, ',')));
        const Value *value = returned_value(function, i);
        char *input = returned_name(e, function, value);
        if (!input || !name.len || str_eq(name, without_output_index(str_of(input))))
            continue;
        if (map_value(&e->taken, name))
            export_refuse(e, function,
                          "calls an output %.*s, which is another node's name; `outputs` or "
                          "`rename` mends that",
                          STR_ARG(name));
        NodeDef *def =
            add_plain_node(e, graph, export_claim_name(e, name), "Identity", "T", value->type);
        proto_append(e->writer.arena, def, input, input);
    }
}

static bool export_main(Exporter *e, GraphDef *graph, const Op *function) {
    const Op *nodes = exportable_graph(e, function);
    if (!nodes)
        return false;
    const BlockHead *head = op_body(function)->head;
    e->in_function = false;
    e->head = head;
    e->arguments = arena_array(e->writer.arena, Str, head->arg_count);
    export_name_nodes(e, nodes);
    for (uint32_t i = 0; i < head->arg_count; i++) {
        Str name = without_output_index(argument_name(&head->args[i]));
        e->arguments[i] =
            export_claim_name(e, name.len ? name : arena_printf(e->writer.arena, "arg%u", i));
    }
    add_placeholders(e, graph, head);
    if (export_nodes(e, nodes, &graph->node, &graph->n_node))
        add_outputs(e, graph, function);
    if (e->writer.problem)
        export_refuse(e, function, "has an argument or result that cannot be saved: %s",
                      e->writer.problem);
    return !e->error->len;
}

/* The library. */

Str export_output_name(Arena *arena, const Op *function, uint32_t index) {
    const Attr *names = op_attr(function, OUTPUT_NAMES);
    bool is_named =
        attr_is(names, ATTR_ARRAY) && names->count == op_body(function)->last->operand_count;
    return is_named ? arena_str(arena, attr_to_str(names->entries[index].value))
                    : arena_printf(arena, "output%u", index);
}

/* Attributes of TensorFlow's have the prefix tf. in MLIR. */
static void export_prefixed(Exporter *e, const Attr *dict, AttrEntry ***entries, size_t *count) {
    static const char *const own[] = {OUTPUT_NAMES, GENERIC_SIGNATURE, IS_STATEFUL,
                                      UNIQUE_ID,    GRADIENT,          ENTRY_FUNCTION};
    for (uint32_t i = 0; dict && i < dict->count; i++) {
        const Entry *entry = &dict->entries[i];
        bool is_wanted = str_starts(entry->name, STR("tf."));
        for (size_t k = 0; k < COUNT_OF(own); k++)
            is_wanted &= !str_is(entry->name, own[k]);
        if (!is_wanted)
            continue;
        *entries = proto_grow(e->writer.arena, *entries, *count, sizeof **entries);
        (*entries)[(*count)++] = attr_entry_create(e->writer.arena, str_skip(entry->name, 3),
                                                   export_value(&e->writer, entry->value));
    }
}

static void export_argument_attrs(Exporter *e, FunctionDef *def, const Attr *dict, uint32_t index) {
    Arena *arena = e->writer.arena;
    ArgAttrsEntry *attrs = proto_new(arena, &arg_attrs_entry__descriptor);
    attrs->key = index;
    attrs->value = proto_new(arena, &arg_attrs__descriptor);
    export_prefixed(e, dict, &attrs->value->attr, &attrs->value->n_attr);
    if (attrs->value->n_attr)
        proto_append(arena, def, arg_attr, attrs);
    if (dict_get(dict, UNIQUE_ID)) {
        ArgIdEntry *id = proto_new(arena, &arg_id_entry__descriptor);
        id->key = index;
        id->value = (uint32_t)attr_to_int(dict_get(dict, UNIQUE_ID), 0);
        proto_append(arena, def, resource_arg_unique_id, id);
    }
}

/* `old` is the argument that the source has in this place, or NULL. */
static ArgDef *export_arg(Exporter *e, Str name, const Type *type, const ArgDef *old) {
    ArgDef *arg = proto_copy(e->writer.arena, &arg_def__descriptor,
                             old && str_is(name, old->name) ? old : NULL);
    arg->name = (char *)name.ptr;
    if (!*arg->type_attr && !*arg->type_list_attr)
        arg->type =
            export_dtype(&e->writer, type_element(type_without_ref(e->writer.module, type)));
    return arg;
}

static NameEntry *name_entry(Arena *arena, const char *key, const char *value) {
    NameEntry *entry = proto_new(arena, &name_entry__descriptor);
    entry->key = (char *)key;
    entry->value = (char *)value;
    return entry;
}

static bool is_plain_name(Str name) {
    return is_bare_word(name) && !str_find(name, STR(".")) && !str_find(name, STR("$"));
}

static void export_arguments(Exporter *e, FunctionDef *def, const Op *function,
                             const OpSignature *old) {
    Arena *arena = e->writer.arena;
    const BlockHead *head = op_body(function)->head;
    e->head = head;
    e->arguments = arena_array(arena, Str, head->arg_count);
    for (uint32_t i = 0; i < head->arg_count; i++) {
        Str name = argument_name(&head->args[i]);
        e->arguments[i] = export_claim_name(e, is_plain_name(name) ||
                                                       (name.len && op_attr(function, OUTPUT_NAMES))
                                                   ? name
                                                   : arena_printf(arena, "arg%u", i));
        ArgDef *arg = export_arg(e, e->arguments[i], head->args[i].type,
                                 i < old->n_input_arg ? old->input_arg[i] : NULL);
        arg->is_ref = type_is_ref(head->args[i].type);
        export_handle_data(e, function, head->args[i].type, arg);
        proto_append(arena, def->signature, input_arg, arg);
        export_argument_attrs(e, def, argument_attrs(function, i), i);
    }
}

static void export_results(Exporter *e, FunctionDef *def, const Op *function,
                           const OpSignature *old) {
    Arena *arena = e->writer.arena;
    for (uint32_t i = 0; i < op_body(function)->last->operand_count; i++) {
        const Value *value = returned_value(function, i);
        Str name = export_output_name(arena, function, i);
        proto_append(
            arena, def->signature, output_arg,
            export_arg(e, name, value->type, i < old->n_output_arg ? old->output_arg[i] : NULL));
        export_handle_data(e, function, value->type, def->signature->output_arg[i]);
        proto_append(arena, def, ret,
                     name_entry(arena, name.ptr, returned_name(e, function, value)));
    }
    Table seen = {0};
    each_operand (use, op_body(function_graph(function))->last) {
        char *name = type_is_control(use->type) ? returned_name(e, function, use->value) : NULL;
        if (!name || map_get(&seen, str_of(++name)))
            continue;
        map_pair(&seen, arena, str_of(name));
        proto_append(arena, def->signature, control_output, name);
        proto_append(arena, def, control_ret, name_entry(arena, name, name));
    }
    table_free(&seen);
}

static const OpSignature *stated_signature(Exporter *e, const Op *function,
                                           const FunctionDef *original) {
    Str text = arena_str(e->writer.arena, attr_to_str(op_attr(function, GENERIC_SIGNATURE)));
    Buf ignored = {0};
    const void *signature =
        original ? (const void *)original->signature
                 : proto_parse_text(e->writer.arena, &op_signature__descriptor, text, &ignored);
    buf_free(&ignored);
    return signature ? signature : proto_new(e->writer.arena, &op_signature__descriptor);
}

static bool holds_state(const Op *function) {
    each_nested (op, function)
        if (op_is_stateful(op))
            return true;
    return op_attr(function, IS_STATEFUL) != NULL;
}

static FunctionDef *export_function(Exporter *e, const Op *function) {
    Arena *arena = e->writer.arena;
    const Op *graph = exportable_graph(e, function);
    if (!graph)
        return NULL;
    const FunctionDef *original = (const void *)export_source_of(e, function).message;
    const OpSignature *old = stated_signature(e, function, original);
    FunctionDef *def = proto_copy(arena, &function_def__descriptor, original);
    def->n_node_def = def->n_ret = def->n_control_ret = def->n_attr = def->n_arg_attr =
        def->n_resource_arg_unique_id = 0;
    OpSignature *signature = def->signature = proto_copy(arena, &op_signature__descriptor, old);
    signature->n_input_arg = signature->n_output_arg = signature->n_control_output = 0;
    signature->name = (char *)arena_str(arena, op_symbol(function)).ptr;
    signature->is_stateful = holds_state(function);
    e->in_function = true;
    export_name_nodes(e, graph);
    export_arguments(e, def, function, old);
    export_prefixed(e, function->attrs, &def->attr, &def->n_attr);
    if (export_nodes(e, graph, &def->node_def, &def->n_node_def))
        export_results(e, def, function, old);
    if (e->writer.problem)
        export_refuse(e, function, "has a type or attribute that cannot be saved: %s",
                      e->writer.problem);
    return def;
}

static void export_gradient(Arena *arena, FunctionLibrary *library, const Op *function) {
    GradientDef *gradient = proto_new(arena, &gradient_def__descriptor);
    gradient->function_name = (char *)arena_str(arena, op_symbol(function)).ptr;
    gradient->gradient_func =
        (char *)arena_str(arena, attr_callee(op_attr(function, GRADIENT))).ptr;
    proto_append(arena, library, gradient, gradient);
}

/* The gradient of a function that the source does not define is not in the IR. */
static void keep_outside_gradients(Arena *arena, FunctionLibrary *library,
                                   const FunctionLibrary *old) {
    library->n_gradient = 0;
    if (!old || !old->n_gradient)
        return;
    Table defined = {0};
    for (size_t i = 0; i < old->n_function; i++)
        if (old->function[i]->signature)
            map_pair(&defined, arena, str_of(old->function[i]->signature->name));
    for (size_t i = 0; i < old->n_gradient; i++)
        if (!map_get(&defined, str_of(old->gradient[i]->function_name)))
            proto_append(arena, library, gradient, old->gradient[i]);
    table_free(&defined);
}

static void export_library(Exporter *e, GraphDef *graph, const Op *main, const bool *edited) {
    Arena *arena = e->writer.arena;
    FunctionLibrary *library = proto_copy(arena, &function_library__descriptor, graph->library);
    library->n_function = 0;
    keep_outside_gradients(arena, library, graph->library);
    for (const Op *op = main->block->first; op && !e->error->len; op = op->next) {
        if (op == main || op_has(op, TRAIT_OBSOLETE))
            continue;
        const FunctionDef *original = (const void *)export_source_of(e, op).message;
        proto_append(arena, library, function,
                     original && !edited[op->id] ? (FunctionDef *)original
                                                 : export_function(e, op));
        if (op_attr(op, GRADIENT))
            export_gradient(arena, library, op);
    }
    if (graph->library || library->n_function)
        graph->library = library;
}

static VersionDef *export_versions(Arena *arena, const Attr *dict) {
    VersionDef *versions = proto_new(arena, &version_def__descriptor);
    versions->producer = (int32_t)attr_to_int(dict_get(dict, "producer"), MODERN_PRODUCER);
    versions->min_consumer = (int32_t)attr_to_int(dict_get(dict, "min_consumer"), 0);
    for (int64_t bad = 0;
         attr_nth_integer(dict_get(dict, "bad_consumers"), versions->n_bad_consumers, &bad);)
        proto_append(arena, versions, bad_consumers, (int32_t)bad);
    return versions;
}

GraphDef *export_graph(Module *module, const GraphSource *source, Arena *arena, Buf *error) {
    const Op *main = main_function(module);
    if (!main) {
        fail(error, "not saved: the module has no function to make the graph of");
        return NULL;
    }
    Exporter e = {.writer = {module, arena},
                  .source = source,
                  .error = error,
                  .pace = until_a_signal(),
                  .retyped = export_find_retyped_ops(module, arena),
                  .names = mem_zeroed(module->op_count, sizeof(Str))};
    GraphDef *graph = proto_copy(arena, &graph_def__descriptor, source->graph);
    bool *edited = find_edited_functions(module);
    if (!source->graph)
        graph->versions = export_versions(arena, op_attr(op_parent(main), "tf.versions"));
    if (!source->graph || edited[main->id]) {
        graph->n_node = 0;
        export_main(&e, graph, main);
    }
    export_library(&e, graph, main, edited);
    free(edited);
    free(e.names);
    table_free(&e.taken);
    return error->len ? NULL : graph;
}
