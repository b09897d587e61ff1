/* `verify load`: what TensorFlow demands of a GraphDef beyond well-formed ops. */
#include "dialects/checks/load.h"

#include "dialects/analysis/call_index.h"
#include "dialects/analysis/lookup.h"
#include "dialects/analysis/node_names.h"
#include "dialects/builtin/func.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/ops/context.h"
#include "ir/naming.h"
#include "ir/symbols.h"

/* The GraphDef version of the TensorFlow that the op table describes. */
enum { KNOWN_VERSION = 2129 };

const Fault fault_lost_colocation = {"a node is colocated with one that is gone"};
const Fault fault_misspelt = {"the file spells a node as TensorFlow does not"};

/* Names. */

/* TensorFlow's own dumps have names with an underscore, and its converters read those. */
static void verify_names(Diagnostics *d, const Op *graph, bool is_main) {
    bool has_warned = !is_main;
    each_op_paced (node, op_body(graph), d->pace) {
        Str name = executor_op(node) == EXEC_SOURCE ? (Str){0} : op_node_name(node);
        if (!name.len || is_valid_node_name(name))
            continue;
        if (name.ptr[0] != '_')
            report(d, node, "is a name that TensorFlow refuses: " NODE_NAME_RULE);
        else if (!has_warned)
            as_warning(
                d, report(d, node, "starts with an underscore, which import_graph_def refuses"));
        has_warned |= name.ptr[0] == '_';
    }
}

Str colocation_target(const Attr *group) {
    Str text = attr_to_str(group);
    return str_starts(text, STR("loc:@")) ? str_skip(text, strlen("loc:@")) : (Str){0};
}

static void verify_colocations(Diagnostics *d, const Op *graph, const OpList *colocated) {
    Table names = {0};
    Arena arena = {0};
    each_op_paced (node, op_body(graph), d->pace)
        map_pair(&names, &arena, op_node_name(node))->value = node;
    vec_each (op, colocated) {
        each_entry (group, op_attr(*op, "_class")) {
            Str target = colocation_target(group->value);
            if (target.ptr && !map_value(&names, target)) {
                report(d, *op, "is colocated with %.*s, which is not in the graph", STR_ARG(target))
                    ->fault = &fault_lost_colocation;
                break;
            }
        }
    }
    table_free(&names);
    arena_free(&arena);
}

/* Ops that TensorFlow does not have. */

typedef struct UnknownKind {
    const OpKind *kind;
    Diagnostic *warning;
    size_t count;
} UnknownKind;

typedef struct UnknownKinds {
    Table by_kind;
    Vec(UnknownKind *) list;
} UnknownKinds;

static Diagnostic *warn_of_unknown_op(Diagnostics *d, Op *op, Str name) {
    Diagnostic *warning = as_warning(
        d, report(d, op, "has the op %.*s, which TensorFlow loads only if a library registers it",
                  STR_ARG(name)));
    Str similar = tf_similar_op(name);
    if (similar.len)
        add_note(d, warning, op, "the nearest op that it has is %.*s", STR_ARG(similar));
    return warning;
}

static void note_unknown_op(Diagnostics *d, UnknownKinds *unknown, Op *op) {
    Str name = str_skip(op->kind->name, strlen("tf."));
    if (!name.len) {
        report(d, op, "names no op");
        return;
    }
    Slot *slot = pointer_slot(&unknown->by_kind, op->kind);
    UnknownKind *kind = slot->item;
    if (!kind) {
        kind = arena_new(&d->arena, UnknownKind);
        *kind = (UnknownKind){op->kind, warn_of_unknown_op(d, op, name)};
        table_put(&unknown->by_kind, slot, kind);
        vec_push(&unknown->list, kind);
    }
    kind->count++;
}

static void finish_unknown_ops(Diagnostics *d, UnknownKinds *unknown) {
    vec_each (kind, &unknown->list)
        if ((*kind)->count > 1)
            add_note(d, (*kind)->warning, (*kind)->warning->op, "%zu nodes have that op",
                     (*kind)->count);
    table_free(&unknown->by_kind);
    vec_free(&unknown->list);
}

/* The versions and the library. */

static void verify_versions(Diagnostics *d, Op *main) {
    const Attr *versions = op_attr(op_parent(main), "tf.versions");
    long long producer = attr_to_int(dict_get(versions, "producer"), 0),
              oldest = attr_to_int(dict_get(versions, "min_consumer"), 0);
    if (producer < 0)
        report(d, main, "has the producer version %lld, but versions start at 0", producer);
    if (oldest > KNOWN_VERSION)
        as_warning(d, report(d, main,
                             "loads only in a TensorFlow of GraphDef version %lld or later; the "
                             "one that islet knows has %d",
                             oldest, KNOWN_VERSION));
    int64_t bad = 0;
    for (size_t i = 0; attr_nth_integer(dict_get(versions, "bad_consumers"), i, &bad); i++)
        if (bad == KNOWN_VERSION)
            as_warning(d, report(d, main,
                                 "does not load in a TensorFlow of GraphDef version %d, "
                                 "which is the one that islet knows",
                                 KNOWN_VERSION));
}

static void verify_function(Diagnostics *d, Op *function) {
    const TfOp *namesake = tf_op_named(op_symbol(function));
    if (namesake && (namesake->traits & TF_IN_REGISTRY))
        report(d, function, "has the name of one of TensorFlow's ops, which no function may");
    Str gradient = attr_to_str(op_attr(function, GRADIENT));
    if (gradient.len && !symbol_lookup(function, gradient))
        report(d, function, "has the gradient @%.*s, which is not in the library",
               STR_ARG(gradient));
}

static void verify_spelling(Diagnostics *d, const Module *module) {
    bool *edited = module->source_faults.count ? find_edited_functions(module) : NULL;
    vec_each (fault, &module->source_faults) {
        if (!op_is_live(fault->op) || edited[op_function(fault->op)->id])
            continue;
        Diagnostic *problem = report(d, fault->op, "%s", fault->message);
        problem->fault = &fault_misspelt;
        if (fault->is_harmless)
            as_warning(d, problem);
    }
    free(edited);
}

/* By op. The caller frees it. */
static bool *find_called_functions(Module *module, Op *main) {
    bool *is_called = mem_zeroed(module->op_count, sizeof *is_called);
    OpList roots = {0};
    each_op (function, main->block) {
        is_called[function->id] = function == main || op_is_pinned(function);
        if (is_called[function->id])
            vec_push(&roots, function);
    }
    mark_functions_reached(&roots, is_called, NULL);
    vec_free(&roots);
    return is_called;
}

void excuse_uncalled_functions(Diagnostics *d, Module *module) {
    Op *main = d->errors && module->rules.follows_op_registry ? main_function(module) : NULL;
    const Op *graph = main ? function_graph(main) : NULL;
    /* A file with no nodes is there for its library. */
    if (!graph || !op_body(graph) || op_body(graph)->first == op_body(graph)->last)
        return;
    bool *is_called = find_called_functions(module, main);
    vec_each (each, &d->list) {
        Diagnostic *problem = *each;
        Op *function = op_function(problem->op);
        if (problem->severity != SEVERITY_ERROR || !function || is_called[function->id] ||
            (problem->op->flags & OP_BROKEN) ||
            (problem->op == function && problem->fault != &fault_misspelt))
            continue;
        add_note(d, as_warning(d, problem), function,
                 "nothing calls %s, so TensorFlow does not look into it", label_of(d, function));
    }
    free(is_called);
}

/* The whole. */

void check_load(Diagnostics *d, Module *module, Flow *flow, Inference *inference) {
    Op *main = module->rules.follows_op_registry ? main_function(module) : NULL;
    const Op *graph = main ? function_graph(main) : NULL;
    if (!graph || !op_body(graph))
        return;
    /* Once anything is edited, saving drops the colocations that lead nowhere. */
    bool keeps_colocations = !module->journal.changes.count, is_in_main = false;
    UnknownKinds unknown = {0};
    OpList colocated = {0}, tables = {0};
    each_nested_paced (op, module->root, d->pace) {
        if (op_has(op, TRAIT_ISOLATED) && is_function(op)) {
            is_in_main = op == main;
            verify_function(d, op);
            if (function_graph(op) && op_body(function_graph(op)))
                verify_names(d, function_graph(op), is_in_main);
        }
        if (!op->attrs->count || (op->flags & OP_BROKEN) || executor_op(op) == EXEC_SOURCE)
            continue;
        verify_node_attrs(d, op, is_in_main);
        if (op->kind->dialect == &tf_dialect && !tf_signature(op))
            note_unknown_op(d, &unknown, op);
        else if (op_has(op, TRAIT_CONSTANT))
            verify_constant(d, op);
        else if (row_has(op_row(op), TFOP_STATIC_TABLE))
            vec_push(&tables, op);
        if (is_in_main && keeps_colocations && op_attr(op, "_class"))
            vec_push(&colocated, op);
    }
    finish_unknown_ops(d, &unknown);
    verify_versions(d, main);
    verify_spelling(d, module);
    if (colocated.count)
        verify_colocations(d, graph, &colocated);
    verify_tables_are_filled(d, graph, &tables);
    vec_free(&colocated);
    vec_free(&tables);
}
