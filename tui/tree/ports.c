/* Finds a model's inputs and outputs. */
#include "dialects/analysis/likely_outputs.h"
#include "dialects/formats/document.h"
#include "dialects/formats/graphdef/meta_graph.h"
#include "tui/tree/layers.h"

static const Stage *stage_of(const Tree *tree) {
    const Document *document = tree->arrangement->document;
    return document ? document_stage(document) : NULL;
}

static const MetaGraph *meta_graph_of(const Tree *tree) {
    return stage_of(tree) ? stage_meta_graph(stage_of(tree)) : NULL;
}

static int by_key(const void *a, const void *b) {
    return str_compare(((const Port *)a)->key, ((const Port *)b)->key);
}

static void find_tensors(const Tree *tree, TensorInfoEntry *const *entries, size_t count,
                         Ports *ports) {
    Arena arena = {0};
    Str *names = arena_array(&arena, Str, count);
    NodeRef *nodes = arena_array(&arena, NodeRef, count);
    for (size_t i = 0; i < count; i++) {
        const TensorInfo *info = entries[i]->value;
        names[i] = tensor_name_now(tree->module, &stage_of(tree)->source,
                                   info && info->name ? info->name : "", &arena);
    }
    nodes_lookup_in((Op *)tree->main, names, count, nodes);
    for (size_t i = 0; i < count; i++)
        if (nodes[i].op && nodes[i].value)
            vec_push(ports, (Port){str_of(entries[i]->key), nodes[i]});
    vec_sort(ports, by_key);
    arena_free(&arena);
}

static void find_declared_outputs(const Op *end, const Ports *keyed, Ports *outputs, Pace *pace) {
    Table values = {0}; /* tagged with their first place in `keyed`, counted from 1 */
    for (size_t i = keyed->count; i--;) {
        set_add(&values, keyed->items[i].node.value);
        set_slot(&values, keyed->items[i].node.value)->tag = (uint32_t)i + 1;
    }
    each_operand_paced (use, end, pace) {
        NodeRef node = node_of_value(use->value);
        uint32_t place = keyed->count ? set_slot(&values, use->value)->tag : 0;
        if (node.op && op_is_live(node.op))
            vec_push(outputs, (Port){place ? keyed->items[place - 1].key : (Str){0}, node});
    }
    table_free(&values);
}

void layers_find_ports(const Tree *tree, Ports *inputs, Ports *outputs) {
    const SignatureEntry *usual = usual_signature(meta_graph_of(tree));
    Ports keyed = {0};
    if (usual) {
        find_tensors(tree, usual->value->inputs, usual->value->n_inputs, inputs);
        find_tensors(tree, usual->value->outputs, usual->value->n_outputs, &keyed);
    }
    const Op *end = layers_node_block(tree->main)->last, *graph = function_graph(tree->main);
    if (op_has(end, TRAIT_TERMINATOR))
        find_declared_outputs(end, &keyed, outputs, tree->pace);
    if (!outputs->count)
        SWAP(*outputs, keyed);
    OpList likely = {0};
    if (!outputs->count && graph)
        list_likely_outputs(graph, &likely, tree->pace);
    vec_each (node, &likely)
        vec_push(outputs, (Port){.node = node_of_op(*node), .is_guess = true});
    vec_each (port, outputs)
        port->is_output = true;
    vec_free(&likely);
    vec_free(&keyed);
}

/* The file's saver and signatures stay on record after a pass has pruned their nodes. */
static bool has_lost_saver(Tree *tree, const Saver *saver) {
    Str name = tensor_name_now(tree->module, &stage_of(tree)->source, saver->filename_tensor_name,
                               &tree->arena);
    NodeRef node;
    nodes_lookup_in((Op *)tree->main, &name, 1, &node);
    return !node.op;
}

Str layers_name_rest(Tree *tree, bool has_training) {
    const MetaGraph *meta = meta_graph_of(tree);
    if (meta && meta->saver_def && has_lost_saver(tree, meta->saver_def))
        meta = NULL;
    size_t signatures = 0;
    for (size_t i = 0; meta && i < meta->n_signature_def; i++)
        signatures += meta->signature_def[i]->value && meta->signature_def[i]->value->n_inputs;
    bool saves = meta && meta->saver_def;
    return arena_printf(
        &tree->arena, "%s%s%s", saves ? has_training ? "saving, " : "saving and " : "",
        has_training ? "training and " : "", signatures > 1 ? "other signatures" : "the rest");
}
