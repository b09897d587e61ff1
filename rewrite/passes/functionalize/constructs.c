/* Which nodes belong to which construct. */
#include "dialects/analysis/shapes/inference.h"
#include "dialects/tensor/types.h"
#include "dialects/tf/inputs.h"
#include "rewrite/passes/functionalize/construct.h"

Context *context_owner(const Context *context) {
    if (context->kind == CONTEXT_GRAPH)
        return NULL;
    if (context->kind == CONTEXT_FRAME || context_is_loop_test(context))
        return context->frame;
    return context->parent;
}

Context *construct_bounded_by(const Functionalizer *f, const Op *node) {
    Context *construct =
        node->id < f->flow.op_count && is_node(node) && executor_op(node) != EXEC_GRAPH
            ? flow_node(&f->flow, node)->construct
            : NULL;
    return construct && !context_is_loop_test(construct) ? construct : NULL;
}

bool is_fed_in_branch(const Functionalizer *f, const Op *node) {
    const Context *context = is_placeholder(node) ? flow_node(&f->flow, node)->context : NULL;
    return context && context->kind == CONTEXT_BRANCH && context->frame->kind == CONTEXT_GRAPH &&
           is_entry_graph(op_parent(node));
}

static Construct *owner_of(const Functionalizer *f, const Context *context) {
    const Context *owner = context_owner(context);
    return owner ? &f->constructs[owner->id] : NULL;
}

static void file_node(Functionalizer *f, Op *node) {
    const Context *construct = construct_bounded_by(f, node),
                  *context = flow_node(&f->flow, node)->context;
    Construct *owner = owner_of(f, construct ? construct->parent : context);
    if (construct)
        vec_push(&f->constructs[construct->id].boundary_nodes, node);
    if (owner && construct)
        owner->inner_boundary_count++;
    else if (owner)
        vec_push(&owner->members, node);
}

static void cover_new_ops(Functionalizer *f) {
    (void)vec_reach(&f->nodes, f->module->op_count - 1);
    flow_cover(&f->flow, f->module);
}

static bool has_constructs(const Flow *flow) {
    vec_each (context, &flow->contexts)
        if ((*context)->kind != CONTEXT_GRAPH)
            return true;
    return false;
}

static const Type *static_type(const Inference *inference, const Op *node) {
    const Tensor *tensor = node->result_count ? inferred_tensor(inference, node->results) : NULL;
    return tensor && shape_is_known(&tensor->shape)
               ? inferred_type(inference, op_module(node), node->results)
               : NULL;
}

void functionalizer_start(Functionalizer *f, Module *module) {
    *f = (Functionalizer){module};
    flow_update(&f->flow, module);
    cover_new_ops(f);
    f->constructs = mem_zeroed(f->flow.contexts.count + 1, sizeof(Construct));
    Inference inference = {0};
    if (has_constructs(&f->flow))
        inference = inference_with(
            module, (InferenceOptions){.takes_every_branch = true, .opens_pinned = true});
    each_nested (op, module->root) {
        if (!sound_body(op, EXEC_GRAPH))
            continue;
        double rank = 0;
        each_op (node, op_body(op)) {
            node_info(f, node)->rank = ++rank;
            node_info(f, node)->shape = static_type(&inference, node);
            file_node(f, node);
        }
    }
    inference_free(&inference);
}

const Type *functionalizer_type_of(const Functionalizer *f, const Value *value) {
    const Op *node = value_op(value);
    bool is_described =
        is_node(node) && node->id < f->nodes.count && (value->index == 0 || is_sound_switch(node));
    const Type *type = type_without_ref(f->module, value->type),
               *shape = is_described ? node_info(f, node)->shape : NULL;
    return shape && type->kind == TYPE_TENSOR && type_element_count(type) < 0
               ? type_with_element(f->module, shape, type->element)
               : type;
}

void functionalizer_free(Functionalizer *f) {
    order_sort_blocks(f->module, &f->changed_bodies);
    for (size_t i = 0; i < f->flow.contexts.count; i++) {
        vec_free(&f->constructs[i].boundary_nodes);
        vec_free(&f->constructs[i].members);
    }
    free(f->constructs);
    flow_free(&f->flow);
    vec_free(&f->nodes);
    vec_free(&f->changed_bodies);
    vec_free(&f->needs);
    vec_free(&f->upstream);
    table_free(&f->analysed_graphs);
    table_free(&f->pruned_graphs);
    table_free(&f->searched_graphs);
}

Op *first_live_boundary(Functionalizer *f, const Context *context) {
    Construct *construct = &f->constructs[context->id];
    for (; construct->first_live_boundary < construct->boundary_nodes.count;
         construct->first_live_boundary++)
        if (op_is_live(construct->boundary_nodes.items[construct->first_live_boundary]))
            return construct->boundary_nodes.items[construct->first_live_boundary];
    return NULL;
}

void cluster_add_sibling(Cluster *cluster, Op *node) {
    Functionalizer *f = cluster->f;
    cover_new_ops(f);
    flow_place(&f->flow, node, (FlowNode){cluster->context->parent});
    node_info(f, node)->rank = cluster->rank;
    file_node(f, node);
}

typedef struct Ranked {
    double rank;
    Op *node;
} Ranked;

/* Nodes of one rank were made together, each after its inputs. */
static int by_rank(const void *a, const void *b) {
    const Ranked *x = a, *y = b;
    if (x->rank != y->rank)
        return x->rank < y->rank ? -1 : 1;
    return (x->node->id > y->node->id) - (x->node->id < y->node->id);
}

void functionalizer_sort_by_rank(const Functionalizer *f, OpList *nodes) {
    Vec(Ranked) ranked = {0};
    vec_each (node, nodes)
        vec_push(&ranked, (Ranked){node_info(f, *node)->rank, *node});
    vec_sort(&ranked, by_rank);
    for (size_t i = 0; i < ranked.count; i++)
        nodes->items[i] = ranked.items[i].node;
    vec_free(&ranked);
}

void cluster_erase(Cluster *cluster, const Op *call) {
    Functionalizer *f = cluster->f;
    cluster_update_dependence(cluster, call);
    const OpList *lists[] = {&cluster->exits, &cluster->members, &cluster->entries};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        vec_each (node, lists[i])
            edit_erase(*node);
    Construct *owner = owner_of(f, cluster->context->parent);
    if (owner)
        owner->inner_boundary_count -= cluster->entries.count + cluster->exits.count;
    functionalizer_sort_by_rank(f, &cluster->delayed);
    double step = (cluster->next_rank - cluster->rank) / (double)(cluster->delayed.count + 1);
    for (size_t i = 0; i < cluster->delayed.count; i++)
        node_info(f, cluster->delayed.items[i])->rank = cluster->rank + step * (double)(i + 1);
    if (!f->changed_bodies.count || vec_last(&f->changed_bodies) != op_body(cluster->graph))
        vec_push(&f->changed_bodies, op_body(cluster->graph));
}
