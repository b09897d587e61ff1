/* Pins the nodes and functions that a MetaGraph's loaders need, so that passes keep them. */
#include "dialects/analysis/lookup.h"
#include "dialects/formats/graphdef/meta_graph.h"
#include "dialects/formats/graphdef/name_visitor.h"
#include "dialects/tf/entry.h"
#include "ir/symbols.h"

typedef struct LoaderNeeds {
    NameVisitor visitor;
    Table scopes; /* of Pair: for each function that is needed, a table of its nodes that are */
} LoaderNeeds;

static Table *need_scope(NameVisitor *visitor, const char *name) {
    Pair *pair = map_pair(&((LoaderNeeds *)visitor)->scopes, visitor->arena, str_of(name));
    if (!pair->value)
        pair->value = arena_new(visitor->arena, Table);
    return pair->value;
}

static bool need_node(NameVisitor *visitor, const char *scope, char **name, unsigned flags) {
    if (flags & NAME_IS_LOADED)
        map_pair(need_scope(visitor, scope), visitor->arena, tensor_name_node(*name));
    return true;
}

static bool need_function(NameVisitor *visitor, char **name, unsigned flags) {
    if (flags & NAME_IS_LOADED)
        need_scope(visitor, *name);
    return true;
}

static void pin_nodes(const GraphSource *source, const Op *function, Table *names) {
    if (!names || !names->count)
        return;
    each_op (node, op_body(function_graph(function))) {
        const NodeDef *def = graph_source_message(source, node);
        if (def && map_get(names, str_of(def->name)))
            op_pin(node);
    }
}

const SignatureEntry *usual_signature(const MetaGraph *meta) {
    const SignatureEntry *usual = NULL;
    for (size_t i = 0; meta && i < meta->n_signature_def; i++) {
        const SignatureEntry *entry = meta->signature_def[i];
        if (entry->value && entry->value->n_inputs && entry->value->n_outputs &&
            (!usual || strcmp(entry->key, "serving_default") == 0))
            usual = entry;
    }
    return usual;
}

static void mark_usual_outputs(Op *main, const MetaGraph *meta) {
    const SignatureEntry *usual = usual_signature(meta);
    size_t count = usual ? usual->value->n_outputs : 0;
    Str *names = mem_zeroed(count + 1, sizeof *names);
    NodeRef *nodes = mem_zeroed(count + 1, sizeof *nodes);
    for (size_t i = 0; i < count; i++) {
        const TensorInfo *info = usual->value->outputs[i]->value;
        names[i] = tensor_name_node(info && info->name ? info->name : "");
    }
    if (count)
        nodes_lookup_in(main, names, count, nodes);
    for (size_t i = 0; i < count; i++)
        if (nodes[i].op && !node_is_argument(nodes[i]))
            op_mark_usual_output(nodes[i].op);
    free(names);
    free(nodes);
}

void meta_graph_pin_needed_ops(Module *module, const GraphSource *source, const MetaGraph *meta) {
    Arena arena = {0};
    LoaderNeeds needs = {{need_node, need_function, .arena = &arena}};
    /* Nothing is gone and no name is new, so the visit leaves the messages as they are. */
    visit_names_in_meta_graph(&needs.visitor, (MetaGraph *)meta);
    if (source->graph->library)
        visit_names_in_gradients(&needs.visitor, source->graph->library);
    Op *main = main_function(module);
    mark_usual_outputs(main, meta);
    each_op (function, main->block) {
        Table *nodes =
            map_value(&needs.scopes, function == main ? STR(TOP_LEVEL) : op_symbol(function));
        if (nodes && function != main)
            op_pin(function);
        pin_nodes(source, function, nodes);
    }
    for (size_t i = 0; i < needs.scopes.capacity; i++)
        if (needs.scopes.slots[i].item)
            table_free(((Pair *)needs.scopes.slots[i].item)->value);
    table_free(&needs.scopes);
    arena_free(&arena);
}
