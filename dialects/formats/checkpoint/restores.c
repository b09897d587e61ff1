/* Edits may have removed the restore ops from the module, so this reads the file's own nodes. */
#include "dialects/formats/checkpoint/restores.h"

#include "dialects/analysis/lookup.h"
#include "dialects/dialects.h"
#include "dialects/formats/graphdef/edit_map.h"
#include "dialects/tf/calls.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/ops/row.h"
#include "dialects/tf/variables.h"
#include "ir/text/print.h"

enum { DEEPEST_CALL = 8, MOST_STEPS = 64, MOST_VISITS_FOR_EACH_NODE = 48 };

typedef struct NodeRestore {
    const NodeDef *node;
    Restore restore;
} NodeRestore;

/* What a name stands for in a graph or a function. */
typedef struct Named {
    Str name;
    const NodeDef *node; /* or else */
    size_t argument;
    bool is_seen;
} Named;

typedef struct Body {
    Str name;
    const OpSignature *signature; /* NULL for the graph itself */
    NodeDef *const *nodes;
    size_t count;
    Table names; /* of Named; filled when it is first entered */
} Body;

/* A function under way, and the call that it runs for. */
typedef struct CallFrame {
    Body *body;
    const NodeDef *call;
    const struct CallFrame *caller;
    int depth;
} CallFrame;

/* A result of a node; or no node, if it is not known. */
typedef struct Origin {
    const NodeDef *node;
    uint32_t index;
    const CallFrame *frame;
} Origin;

typedef struct Search {
    Restores *restores;
    Table functions; /* of Body */
    Table rows;      /* of Pair, by op */
    size_t visits_left;
    Arena arena;
} Search;

static void add_name(Search *search, Body *body, Named named) {
    Slot *slot = map_slot(&body->names, named.name);
    if (!slot->item)
        table_put(&body->names, slot, arena_copy(&search->arena, &named, sizeof named));
}

static void index_names(Search *search, Body *body) {
    if (body->names.count)
        return;
    for (size_t i = 0; i < body->count; i++)
        add_name(search, body, (Named){str_of(body->nodes[i]->name), body->nodes[i]});
    for (size_t i = 0; body->signature && i < body->signature->n_input_arg; i++)
        add_name(search, body, (Named){str_of(body->signature->input_arg[i]->name), NULL, i});
}

static const OpRow *row_of(Search *search, const NodeDef *node) {
    size_t known = search->rows.count;
    Pair *pair = map_pair(&search->rows, &search->arena, str_of(node->op));
    if (search->rows.count > known)
        pair->value = (void *)op_row_named(pair->key);
    return pair->value;
}

/* Controls come after the data. */
static bool has_data_input(const NodeDef *node, size_t index) {
    return index < node->n_input && *node->input[index] != '^';
}

static bool is_executor_node(const NodeDef *node, ExecutorOp which) {
    Str op = str_of(node->op);
    return str_is(str_skip(op, str_starts(op, STR("Ref")) ? 3 : 0), executor_node_op(which));
}

/* What computes a node's input, through the ops that pass it on and out of functions. */
static Origin origin_of_input(Search *search, const NodeDef *node, size_t index,
                              const CallFrame *frame) {
    /* A longer way than there are names goes round in a circle. */
    for (size_t steps = 0; has_data_input(node, index) && steps++ <= frame->body->names.count;) {
        const Named *named = map_get(&frame->body->names, tensor_name_node(node->input[index]));
        if (!named || (!named->node && !frame->caller))
            break;
        if (!named->node)
            return origin_of_input(search, frame->call, named->argument, frame->caller);
        Origin origin = {named->node, tensor_name_index(node->input[index]), frame};
        const OpRow *row = row_of(search, origin.node);
        if (is_executor_node(origin.node, EXEC_SWITCH) || is_executor_node(origin.node, EXEC_ENTER))
            origin.index = 0;
        else if (!row_has(row, TFOP_PASSES_ON) || row_has(row, TFOP_INPUT))
            return origin;
        node = origin.node;
        index = origin.index;
    }
    return (Origin){0};
}

static bool comes_from(Origin origin, const char *op) {
    return origin.node && strcmp(origin.node->op, op) == 0;
}

static bool has_element(const ShapeProto *shape, size_t index) {
    int64_t count = 1;
    for (size_t i = 0; shape && i < shape->n_dim; i++)
        count = size_multiply(count, MAX(shape->dim[i]->size, 0));
    return size_is_known(count) && index < (size_t)count;
}

/* The string that an operand of a restore op has for one of its results. */
static bool string_for(Search *search, Origin result, size_t operand, Str *text) {
    Origin list = origin_of_input(search, result.node, operand, result.frame);
    const AttrValue *value =
        comes_from(list, "Const")
            ? attr_entries_find(list.node->attr, list.node->n_attr, STR("value"))
            : NULL;
    const TensorProto *strings =
        value && value->value_case == ATTR_VALUE__VALUE_TENSOR ? value->tensor : NULL;
    if (!strings || strings->dtype != DATA_TYPE__DT_STRING || strings->tensor_content.len ||
        !has_element(strings->tensor_shape, result.index))
        return false;
    size_t given = strings->n_string_val;
    *text = given ? bytes_str(strings->string_val[MIN(result.index, given - 1)]) : STR("");
    return true;
}

static bool trace_to_checkpoint(Search *search, Origin origin, Restored *restored) {
    for (int i = 0; i < MOST_STEPS && (comes_from(origin, "Cast") || comes_from(origin, "Reshape"));
         i++) {
        *(comes_from(origin, "Cast") ? &restored->is_cast : &restored->is_reshaped) = true;
        origin = origin_of_input(search, origin.node, 0, origin.frame);
    }
    return origin.node && str_starts(str_of(origin.node->op), STR("Restore")) &&
           string_for(search, origin, 1, &restored->key) &&
           (!has_data_input(origin.node, 2) || string_for(search, origin, 2, &restored->part));
}

/* The function that a plain call runs, or NULL. */
static Body *called_body(Search *search, const NodeDef *node) {
    const OpRow *row = row_of(search, node);
    const CallOp *call = row_has(row, TFOP_CALLS) ? row->variant : NULL;
    if (!call || call->kind != CALL_PLAIN)
        return row || tf_op_named(str_of(node->op)) ? NULL
                                                    : map_get(&search->functions, str_of(node->op));
    const AttrValue *callee = attr_entries_find(node->attr, node->n_attr, str_of(call->attrs[0]));
    return callee && callee->value_case == ATTR_VALUE__VALUE_FUNC
               ? map_get(&search->functions, str_of(callee->func->name))
               : NULL;
}

static void record(Restores *restores, NodeRestore found) {
    table_put(&restores->by_node, pointer_slot(&restores->by_node, found.node),
              arena_copy(&restores->arena, &found, sizeof found));
    vec_push(&restores->resources, (NodeDef *)found.node);
}

/* A node restores its first input, if all the others come from the checkpoint. */
static void visit(Search *search, const NodeDef *node, const CallFrame *frame) {
    if (!search->visits_left)
        return;
    search->visits_left--;
    CallFrame inner = {called_body(search, node), node, frame, frame->depth + 1};
    if (inner.body && inner.depth <= DEEPEST_CALL) {
        index_names(search, inner.body);
        for (size_t i = 0; i < inner.body->count; i++)
            visit(search, inner.body->nodes[i], &inner);
        return;
    }
    Restore restore = {0};
    for (; has_data_input(node, restore.count + 1); restore.count++)
        if (restore.count == COUNT_OF(restore.items) ||
            !trace_to_checkpoint(search, origin_of_input(search, node, restore.count + 1, frame),
                                 &restore.items[restore.count]))
            return;
    const NodeDef *resource = restore.count ? origin_of_input(search, node, 0, frame).node : NULL;
    if (resource && !has_data_input(resource, 0))
        record(search->restores, (NodeRestore){resource, restore});
}

static bool is_restore_op(Str name, const char *wanted) {
    return *wanted ? str_eq(name, tensor_name_node(wanted))
                   : str_is(name, "restore_all") || str_ends(name, STR("/restore_all"));
}

static void visit_all_before(Search *search, Body *graph, const char *restore_op) {
    Vec(const char *) pending = {0};
    for (size_t i = 0; i < graph->count; i++)
        if (is_restore_op(str_of(graph->nodes[i]->name), restore_op))
            vec_push(&pending, graph->nodes[i]->name);
    if (pending.count)
        index_names(search, graph);
    while (pending.count) {
        Named *named = map_get(&graph->names, tensor_name_node(vec_pop(&pending)));
        if (!named || named->is_seen)
            continue;
        named->is_seen = true;
        visit(search, named->node, &(CallFrame){graph});
        for (size_t i = 0; i < named->node->n_input; i++)
            vec_push(&pending, named->node->input[i]);
    }
    vec_free(&pending);
}

void restores_find(Restores *restores, const GraphDef *graph, const char *restore_op) {
    Search search = {restores, .visits_left = graph->n_node * MOST_VISITS_FOR_EACH_NODE};
    size_t count = graph->library ? graph->library->n_function : 0;
    Body *functions = arena_array(&search.arena, Body, count);
    for (size_t i = 0; i < count; i++) {
        const FunctionDef *def = graph->library->function[i];
        if (!def->signature)
            continue;
        functions[i] =
            (Body){str_of(def->signature->name), def->signature, def->node_def, def->n_node_def};
        table_put(&search.functions, map_slot(&search.functions, functions[i].name), &functions[i]);
        search.visits_left += def->n_node_def * MOST_VISITS_FOR_EACH_NODE;
    }
    Body main = {.nodes = graph->node, .count = graph->n_node};
    visit_all_before(&search, &main, restore_op);
    table_free(&main.names);
    for (size_t i = 0; i < count; i++)
        table_free(&functions[i].names);
    table_free(&search.functions);
    table_free(&search.rows);
    arena_free(&search.arena);
}

/* Looking up. */

static Restore *restore_of_node(Restores *restores, const GraphSource *source, const Op *op) {
    const NodeDef *node = graph_source_message(source, op_outer(op));
    NodeRestore *found = node ? pointer_slot(&restores->by_node, node)->item : NULL;
    return found ? &found->restore : NULL;
}

static Str resource_text(Restores *restores, const Op *resource) {
    const Attr *key = resource_key(resource);
    if (!key)
        return (Str){0};
    Buf text = {0};
    print_attr_to(&text, op_module(resource), key);
    Str kept = arena_str(&restores->arena, buf_str(&text));
    buf_free(&text);
    return kept;
}

/* Only an op tells its key, so the resources are imported, as a graph of nothing else. */
static void index_by_resource(Restores *restores) {
    GraphDef graph = GRAPH_DEF__INIT;
    graph.node = restores->resources.items;
    graph.n_node = restores->resources.count;
    Module *module = module_create(all_dialects);
    GraphSource source;
    import_graph(module, &graph, &source);
    each_op (node, op_body(function_graph(main_function(module)))) {
        Restore *restore = restore_of_node(restores, &source, node);
        Str text = restore ? resource_text(restores, op_inner(node)) : (Str){0};
        if (text.len)
            map_pair(&restores->by_resource, &restores->arena, text)->value = restore;
    }
    vec_free(&source.by_op);
    module_free(module);
    vec_free(&restores->resources);
}

const Restore *restores_lookup(Restores *restores, const GraphSource *source, const Op *resource) {
    const Restore *own = restore_of_node(restores, source, resource);
    if (!own && restores->resources.count)
        index_by_resource(restores);
    return own ? own : map_value(&restores->by_resource, resource_text(restores, resource));
}

void restores_free(Restores *restores) {
    table_free(&restores->by_node);
    table_free(&restores->by_resource);
    vec_free(&restores->resources);
    arena_free(&restores->arena);
}
