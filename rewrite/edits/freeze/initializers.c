/* What a loader does between restoring a model and running it. Variables take the values that it
 * assigns, assets become constants, and one node fills the tables that the outputs need. */
#include "dialects/analysis/dependence.h"
#include "dialects/analysis/evaluate.h"
#include "dialects/analysis/node_names.h"
#include "dialects/analysis/tables.h"
#include "dialects/tf/op_table.h"
#include "dialects/tf/variables.h"
#include "ir/dense.h"
#include "ir/naming.h"
#include "ir/symbols.h"
#include "rewrite/edits/freeze/freezer.h"
#include "rewrite/passes/passes.h"

enum { OUTPUTS_NEED = 1 << 0, SETUP_NEEDS = 1 << 1, USES_TABLE = 1 << 2, SEEN = 1 << 3 };

void freezer_prune(Freezer *f, Op *graph) {
    ValueList kept = {0};
    vec_each (node, &f->freezing->kept)
        if (op_is_live(*node))
            vec_push(&kept, control_result(*node));
    Op *anchor = insert_tf_op(op_body(graph)->last,
                              (NewOp){"NoOp", .controls = kept.items, .control_count = kept.count});
    prune_graph(graph, anchor);
    edit_erase(anchor);
    vec_free(&kept);

    Table others = {0};
    each_op (op, op_parent(graph)->block)
        if (op != op_parent(graph) && op_symbol(op).len)
            set_add(&others, op);
    symbols_erase_unreferenced(f->module, &others);
    table_free(&others);
}

static Op *replace_with_constant(Op *node, const Attr *value) {
    Op *constant = insert_constant(node, (Str){0}, value, NULL, 0);
    take_over_name(constant, node);
    freezer_replace_node(node, constant);
    return constant;
}

/* The frozen graph may be used from any folder. */
static void fix_asset(Freezer *f, const Asset *asset) {
    char *whole = realpath(asset->path, NULL);
    Str path = str_of(whole ? whole : asset->path);
    const Type *type = type_named(f->module, "tensor<!tf_type.string>");
    vec_push(&f->freezing->assets,
             replace_with_constant(value_op(asset->value),
                                   dense_from_strings(f->module, type, &path, 1)));
    free(whole);
}

static void take_assignment(Freezer *f, Op *node) {
    Op *target = value_op(value_source(op_operand(op_inner(node), 0)));
    if (!target || !is_variable(op_inner(target)))
        return;
    Variable *variable = freezer_variable(f, op_inner(target));
    bool is_guarded = false;
    variable->is_set_up = true;
    tensor_store(&variable->set_up_value,
                 evaluate_constant(op_operand(op_inner(node), 1), &is_guarded));
    Op *successor = access_as_values(node, variable).node;
    /* What it waited for is done too. */
    edit_set_operands(successor, NULL, 0);
}

/* Mutable tables are in the checkpoint. */
static bool restore_table(Freezer *f, Op *table, ValueList *steps) {
    SavedValues values = {0};
    if (!freezer_read_saved(f, op_inner(table), &values))
        return false;
    if (values.count != 2)
        return true;
    static const char *const roles[] = {"keys", "values"};
    Op *end = table->block->last;
    Value *operands[] = {table->results, NULL, NULL};
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        operands[i + 1] =
            insert_constant(end, derived_name(f->module, op_node_name(table), roles[i]),
                            tensor_to_attr(f->module, values.items[i]), NULL, 0)
                ->results;
    const char *kind =
        type_is_ref(table->results->type) ? "LookupTableImport" : "LookupTableImportV2";
    Str name = derived_name(f->module, op_node_name(table), "import");
    vec_push(steps, control_result(insert_tf_op(end, (NewOp){kind, name, operands, 3})));
    return true;
}

/* Looks through the NoOps that group them. */
static void list_table_steps(OpList *pending, Masks *masks, ValueList *steps) {
    while (pending->count) {
        Op *node = vec_pop(pending);
        if (!is_node(node) || (mask_of(masks, node) & (USES_TABLE | SEEN)) != USES_TABLE)
            continue;
        *vec_reach(masks, node->id) |= SEEN;
        if (!op_is(op_inner(node), "tf.NoOp"))
            vec_push(steps, control_result(node));
        else
            for (uint32_t i = node->operand_count; i > 0; i--)
                vec_push(pending, value_op(op_operand(node, i - 1)));
    }
}

static void add_table_initializer(Freezer *f, Op *graph, const ValueList *steps) {
    Op *old = find_table_initializer(f->module);
    if (old)
        set_node_name(old, unique_node_name(old, STR(TABLE_INITIALIZER)));
    Op *initializer = insert_tf_op(op_body(graph)->last,
                                   (NewOp){"NoOp", STR(TABLE_INITIALIZER), .controls = steps->items,
                                           .control_count = steps->count});
    op_pin(initializer);
    vec_push(&f->freezing->kept, initializer);
    f->freezing->has_tables = true;
}

static bool keep_tables(Freezer *f, Op *graph, OpList *initializers, Masks *masks) {
    Table needed = {0}, restored = {0};
    ValueList steps = {0};
    bool ok = true;
    find_needed_tables(graph, masks, OUTPUTS_NEED, &needed);
    each_op (node, op_body(graph)) {
        if (!table_identity(node) || !set_slot(&needed, table_identity(node))->item)
            continue;
        spread_to_users(masks, node, USES_TABLE);
        ok = ok && (!set_add(&restored, table_identity(node)) || restore_table(f, node, &steps));
    }
    list_table_steps(initializers, masks, &steps);
    if (steps.count)
        add_table_initializer(f, graph, &steps);
    vec_free(&steps);
    table_free(&needed);
    table_free(&restored);
    return ok;
}

/* With no loader and no node of the usual name, the caller has its own way to fill the tables. */
static void keep_initializers_as_named(Freezer *f, const Op *graph, const Masks *masks) {
    OpList initializers = {0};
    list_table_initializers(graph, masks, &initializers);
    vec_each (node, &initializers)
        vec_push(&f->freezing->kept, *node);
    vec_free(&initializers);
}

bool freezer_take_setup(Freezer *f, Op *graph) {
    Setup setup = find_setup(f->module);
    vec_each (asset, &setup.assets)
        fix_asset(f, asset);
    Masks masks = {0};
    spread_to_inputs(&masks, op_body(graph)->last, OUTPUTS_NEED);
    if (!setup.initializers.count)
        keep_initializers_as_named(f, graph, &masks);
    vec_each (initializer, &setup.initializers)
        spread_to_inputs(&masks, *initializer, SETUP_NEEDS);
    for (Op *node = op_body(graph)->first, *next = NULL; (next = node->next); node = next)
        if (mask_of(&masks, node) == SETUP_NEEDS && op_wrapped(node) &&
            op_overwrites_variable(op_wrapped(node)))
            take_assignment(f, node);
    bool ok = keep_tables(f, graph, &setup.initializers, &masks);
    vec_free(&masks);
    setup_free(&setup);
    freezer_prune(f, graph);
    return ok;
}
