/* A GraphDef as a module: its nodes in one function, and its library as the others. */
#include "dialects/analysis/node_names.h"
#include "dialects/formats/graphdef/graphdef.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/entry.h"
#include "dialects/tf_executor/build.h"
#include "ir/naming.h"

void import_note_source(Importer *importer, const Op *op, const void *message, size_t position) {
    *vec_reach(&importer->source->by_op, op->id) = (SourceMessage){message, (uint32_t)position};
}

static void add_prefixed(Importer *importer, EntryList *entries, AttrEntry *const *attrs,
                         size_t count) {
    const Attr *dict = import_dict(importer->module, attrs, count);
    each_entry (entry, dict)
        vec_push(entries, (Entry){arena_printf(&importer->arena, "tf.%.*s", STR_ARG(entry->name)),
                                  entry->value});
}

static const ArgAttrs *attrs_of_argument(const FunctionDef *def, size_t index) {
    for (size_t i = 0; i < def->n_arg_attr; i++)
        if (def->arg_attr[i]->key == index)
            return def->arg_attr[i]->value;
    return NULL;
}

static const Attr *import_argument_attrs(Importer *importer, const FunctionDef *def, size_t index) {
    EntryList entries = {0};
    const ArgAttrs *attrs = attrs_of_argument(def, index);
    if (attrs)
        add_prefixed(importer, &entries, attrs->attr, attrs->n_attr);
    for (size_t i = 0; i < def->n_resource_arg_unique_id; i++)
        if (def->resource_arg_unique_id[i]->key == index)
            vec_push(&entries, (Entry){STR(UNIQUE_ID),
                                       attr_integer(importer->module,
                                                    def->resource_arg_unique_id[i]->value, "i64")});
    const Attr *dict = attr_dict(importer->module, entries.items, entries.count);
    vec_free(&entries);
    return dict;
}

static const Type *argument_type(Module *module, const FunctionDef *def, size_t index) {
    const ArgDef *arg = def->signature->input_arg[index];
    int dtype = arg->type ? (int)arg->type : DATA_TYPE__DT_VARIANT;
    const Type *element = import_dtype(module, arg->is_ref && dtype > 0 && dtype < DTYPE_REF_OFFSET
                                                   ? dtype + DTYPE_REF_OFFSET
                                                   : dtype);
    const ArgAttrs *attrs = attrs_of_argument(def, index);
    const AttrValue *shapes =
        attrs ? attr_entries_find(attrs->attr, attrs->n_attr, STR("_output_shapes")) : NULL;
    /* For a handle, the shape given may be that of what it holds. */
    if (shapes && shapes->value_case == ATTR_VALUE__VALUE_LIST && shapes->list->n_shape &&
        !type_is_resource(element))
        return import_shaped_type(module, element, shapes->list->shape[0]);
    return type_tensor(module, element, UNRANKED, NULL);
}

static void import_arguments(Importer *importer, const FunctionDef *def, Block *body,
                             EntryList *attrs) {
    Module *module = importer->module;
    size_t count = def->signature->n_input_arg;
    BlockHead *head = block_head_create(module, body, NULL, count);
    Str *locations = arena_array(&module->arena, Str, count);
    Entry *dicts = arena_array(&importer->arena, Entry, count);
    bool any_attrs = false;
    for (size_t i = 0; i < count; i++) {
        head->args[i].type = argument_type(module, def, i);
        locations[i] =
            location_for_node(module, STR(""), str_of(def->signature->input_arg[i]->name), STR(""));
        dicts[i].value = import_argument_attrs(importer, def, i);
        any_attrs |= dicts[i].value->count > 0;
    }
    head->arg_locations = locations;
    body->head = head;
    if (any_attrs)
        vec_push(attrs, (Entry){STR("arg_attrs"), attr_array(module, dicts, count), IN_PROPERTIES});
}

static void import_function_attrs(Importer *importer, const FunctionDef *def, EntryList *attrs) {
    Module *module = importer->module;
    const OpSignature *signature = def->signature;
    add_prefixed(importer, attrs, def->attr, def->n_attr);
    Entry *names = arena_array(&importer->arena, Entry, signature->n_output_arg);
    for (size_t i = 0; i < signature->n_output_arg; i++)
        names[i].value = attr_string(module, str_of(signature->output_arg[i]->name));
    vec_push(attrs, (Entry){STR(OUTPUT_NAMES), attr_array(module, names, signature->n_output_arg)});
    if (signature->is_stateful)
        vec_push(attrs, (Entry){STR(IS_STATEFUL), attr_unit(module)});
    if (signature->n_attr) {
        Buf text = {0};
        proto_print_text(&text, &signature->base);
        vec_push(attrs, (Entry){STR(GENERIC_SIGNATURE), attr_string(module, buf_str(&text))});
        buf_free(&text);
    }
    const FunctionLibrary *library = importer->source->graph->library;
    for (size_t i = 0; i < library->n_gradient; i++)
        if (strcmp(library->gradient[i]->function_name, signature->name) == 0)
            vec_push(attrs,
                     (Entry){STR(GRADIENT),
                             attr_symbol(module, str_of(library->gradient[i]->gradient_func))});
}

static Op *import_function(Importer *importer, Str name, NodeList list) {
    Module *module = importer->module;
    Op *function = function_create(module, name, list.function != NULL);
    EntryList attrs = {0};
    list.owner = function;
    each_entry (entry, function->attrs)
        vec_push(&attrs, *entry);
    if (list.function) {
        import_arguments(importer, list.function, op_body(function), &attrs);
        import_function_attrs(importer, list.function, &attrs);
        list.arguments = op_body(function)->head;
    }
    function->attrs = attr_dict(module, attrs.items, attrs.count);
    /* The nodes are gathered in a stand-in, since a graph's results are fixed when it is made. */
    Op *holder = op_create(&(OpSpec){.kind = executor_kind(module, EXEC_GRAPH), .region_count = 1});
    Block *nodes = region_add_block(op_regions(holder));
    ValueList fetched = {0};
    import_nodes(importer, list, nodes, &fetched);
    function_finish_as_graph(function, nodes, fetched.items, fetched.count);
    vec_free(&fetched);
    vec_free(&attrs);
    return function;
}

static const Attr *import_versions(Module *module, const VersionDef *versions) {
    static const VersionDef none = VERSION_DEF__INIT;
    versions = versions ? versions : &none;
    Entry *bad = arena_array(&module->arena, Entry, versions->n_bad_consumers);
    for (size_t i = 0; i < versions->n_bad_consumers; i++)
        bad[i].value = attr_integer(module, versions->bad_consumers[i], "i32");
    Entry entries[] = {{STR("bad_consumers"), attr_array(module, bad, versions->n_bad_consumers)},
                       {STR("min_consumer"), attr_integer(module, versions->min_consumer, "i32")},
                       {STR("producer"), attr_integer(module, versions->producer, "i32")}};
    return dict_with(module, NULL,
                     (Entry){STR("tf.versions"), attr_dict(module, entries, COUNT_OF(entries))});
}

static bool repeats_earlier_function(Importer *importer, const FunctionDef *def) {
    const FunctionDef *first = map_value(&importer->functions, str_of(def->signature->name));
    return first != def && functions_are_equal(first, def);
}

const FormatRules graphdef_rules = {.follows_op_registry = true,
                                    .names_every_node = true,
                                    .fetches_nodes = true,
                                    .derives_types = true,
                                    .shapes_are_hints = true,
                                    .states_visibility = true};

void import_graph(Module *module, const GraphDef *graph, GraphSource *source) {
    *source = (GraphSource){.graph = graph};
    module->rules = graphdef_rules;
    Importer importer = {
        .module = module, .source = source, .function = "", .pace = until_a_signal()};
    size_t function_count = graph->library ? graph->library->n_function : 0;
    for (size_t i = 0; i < function_count; i++) {
        FunctionDef *def = graph->library->function[i];
        Pair *named = def->signature ? map_pair(&importer.functions, &importer.arena,
                                                str_of(def->signature->name))
                                     : NULL;
        if (named && !named->value)
            named->value = def;
    }
    Op *top = op_create(&(OpSpec){.kind = module_kind(module, STR("builtin.module")),
                                  .region_count = 1,
                                  .attrs = import_versions(module, graph->versions)});
    Block *functions = region_add_block(op_regions(top));
    op_place(top, op_body(module->root), NULL);
    Str name = map_get(&importer.functions, STR("main")) ? STR("main.graph") : STR("main");
    op_place(import_function(&importer, name, (NodeList){graph->node, graph->n_node}), functions,
             NULL);
    for (size_t i = 0; i < function_count; i++) {
        const FunctionDef *def = graph->library->function[i];
        if (!def->signature || pace_is_stopped(&importer.pace) ||
            repeats_earlier_function(&importer, def))
            continue;
        importer.function = def->signature->name;
        Op *function = import_function(&importer, str_of(importer.function),
                                       import_function_nodes(&module->arena, def));
        import_note_source(&importer, function, def, i);
        op_place(function, functions, NULL);
    }
    table_free(&importer.functions);
    table_free(&importer.kinds);
    arena_free(&importer.arena);
}
