/* Most nodes of a large graph differ from an earlier one only in their name and their inputs, and
 * take its types and attributes. Attributes are compared by address, so this serves where the
 * reader has shared them. */
#include "dialects/formats/graphdef/import_node.h"
#include "dialects/tf/left_out.h"
#include "ir/op_cache.h"

/* Otherwise its types or attributes also depend on its neighbours. */
static bool speaks_for_itself(const Node *node) {
    return (node->kind->signature || node->kind->callee) && node->kind->executor != EXEC_SINK &&
           !node->is_damaged && !import_has_undefined_input(node);
}

static bool can_be_model(const Node *node) {
    return !node->has_too_many_results && node->op->result_count <= FEW_RESULTS;
}

static bool nodes_are_alike(const Node *a, const Node *b) {
    const NodeDef *x = a->def, *y = b->def;
    if (a->kind != b->kind || x->n_attr != y->n_attr)
        return false;
    for (size_t i = 0; i < x->n_attr; i++)
        if (x->attr[i] != y->attr[i])
            return false;
    return strcmp(x->device, y->device) == 0;
}

const Node *import_find_model(Importer *importer, const Node *node) {
    if (!speaks_for_itself(node))
        return NULL;
    uint32_t hash = hash_mix(0, (uintptr_t)node->kind);
    for (size_t i = 0; i < node->def->n_attr; i++)
        hash = hash_mix(hash, (uintptr_t)node->def->attr[i]);
    const Node **recent = &importer->recent_nodes[hash % COUNT_OF(importer->recent_nodes)];
    if (*recent && can_be_model(*recent) && nodes_are_alike(*recent, node))
        return *recent;
    *recent = node;
    return NULL;
}

void import_types_of_model(Scope *scope, const Node *model) {
    scope->types.count = 0;
    for (uint32_t i = 0; i + 1 < model->op->result_count; i++)
        vec_push(&scope->types, model->op->results[i].type);
}

bool import_attrs_of_model(const Node *node) {
    if (!node->model)
        return false;
    Op *op = node->inner;
    op->attrs = node->model->inner->attrs;
    if (!ops_are_alike(node->model->inner, op))
        return false;
    copy_unstated_attrs(op, node->model->inner);
    return true;
}
