#include "rewrite/graph/surgery.h"
#include "dialects/analysis/node_names.h"
#include "dialects/tensor/types.h"
#include "ir/naming.h"
#include "ir/symbols.h"

static bool values_pair_up(const Op *op, const Op *terminator, uint32_t count) {
    if (data_operand_count(terminator) != count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (value_op(op_operand(terminator, i)) == op)
            return false;
    return true;
}

Block *sound_body(const Op *op, ExecutorOp which) {
    Block *body = executor_op(op) == which && op_is_well_formed(op) ? op_body(op) : NULL;
    bool is_graph = which == EXEC_GRAPH;
    if (!body || body->next || body->head->arg_count ||
        sound_executor_op(body->last) != (is_graph ? EXEC_FETCH : EXEC_YIELD))
        return NULL;
    return values_pair_up(op, body->last, op->result_count - !is_graph) ? body : NULL;
}

Op *wrapping_island(const Op *op) {
    Op *node = op_outer(op);
    return node != op && is_node(node) && sound_body(node, EXEC_ISLAND) && control_result(node)
               ? node
               : NULL;
}

bool has_flexible_operands(const Op *op) {
    return !(op->flags & OP_VERBATIM);
}

bool uses_can_be_dropped(const Value *value) {
    each_use (use, value)
        if (!has_flexible_operands(use->user) || !type_is_control(use->type))
            return false;
    return true;
}

void drop_uses(Value *value) {
    while (value->uses)
        edit_drop_operand(value->uses);
}

/* Either list may be long, so it looks along both and stops at the end of the shorter. */
static bool reads(const Op *op, const Value *value) {
    const Use *use = value->uses;
    for (uint32_t i = 0; i < op->operand_count && (use || !op_is_live(op)); i++) {
        if (op->operands[i].value == value || (use && use->user == op))
            return true;
        use = use ? use->next : NULL;
    }
    return false;
}

void add_control(Op *node, Value *control) {
    if (!reads(node, control) && has_flexible_operands(node))
        edit_add_operand(node, control);
}

void exchange_operands(Op *op, const UseList *dropped, const ValueList *added) {
    ValueList values = {0};
    TypeList declared = {0};
    size_t next = 0;
    each_operand (use, op) {
        if (next < dropped->count && dropped->items[next] == use) {
            next++;
        } else {
            vec_push(&values, use->value);
            vec_push(&declared, use->type);
        }
    }
    vec_each (value, added)
        vec_push(&values, *value);
    edit_set_operands(op, values.items, values.count);
    /* The journal holds the old list whole, so the new one can be written to. */
    for (size_t i = 0; i < declared.count; i++)
        op->operands[i].type = declared.items[i];
    vec_free(&values);
    vec_free(&declared);
}

void drop_operands(Op *op, const UseList *dropped) {
    /* Each drop moves the operands after it, but needs no memory for a new list. */
    enum { MOST_IN_PLACE = 4 };
    if (dropped->count > MOST_IN_PLACE) {
        exchange_operands(op, dropped, &(ValueList){0});
        return;
    }
    for (size_t i = dropped->count; i--;)
        edit_drop_operand(dropped->items[i]);
}

void list_controls(const Op *node, ValueList *controls) {
    each_operand (use, node)
        if (type_is_control(use->type))
            vec_push(controls, use->value);
}

void island_hoist_ops(Op *island, Op *before) {
    Block *body = op_body(island);
    while (body->first != body->last)
        edit_insert_before(body->first, before);
    for (uint32_t i = 0; i + 1 < island->result_count; i++)
        edit_replace_uses(&island->results[i], op_operand(body->last, i));
}

/* A wrapped op has no name of its own, and the graph's is the one that its users know. */
static void inherit_name(Value *successor, const Value *result) {
    const Op *op = value_op(successor);
    if (op && op->result_count == 1 && !successor->name && result->name && !result->pack)
        edit_set_name(successor, result->name);
}

void graph_replace_with_fetched(Op *graph) {
    const Op *fetch = op_body(graph)->last;
    each_result (result, graph) {
        inherit_name(op_operand(fetch, result->index), result);
        edit_replace_uses(result, op_operand(fetch, result->index));
    }
    edit_erase(graph);
}

static Str location_named(const Op *near, Str op, Str name) {
    const Op *function = op_function(near);
    Str suffix = function && !symbol_is_public(function) ? op_symbol(function) : STR("");
    return name.len ? location_for_node(op_module(near), op, name, suffix) : (Str){0};
}

static Str new_location(const Op *before, Str op, Str wanted) {
    if (!wanted.len && op_module(before)->rules.names_every_node)
        wanted = op;
    return location_named(before, op, unique_node_name(before, wanted));
}

Op *insert_tf_op(Op *before, NewOp spec) {
    Module *module = op_module(before);
    Buf kind = {0};
    buf_puts(&kind, "tf.");
    buf_puts(&kind, spec.op);
    Op *op = op_create(&(OpSpec){.kind = module_kind(module, buf_str(&kind)),
                                 .operands = spec.operands,
                                 .operand_count = spec.operand_count,
                                 .result_types = spec.result_types,
                                 .result_count = spec.result_count,
                                 .attrs = spec.attrs,
                                 .location = new_location(before, str_of(spec.op), spec.name)});
    buf_free(&kind);
    op = is_node(before) ? island_around(op, spec.controls, spec.control_count) : op;
    edit_insert_before(op, before);
    return op;
}

Op *insert_identity(Op *before, Str name, Value *value, Value *const *controls,
                    size_t control_count) {
    const Type *type = type_without_ref(op_module(before), value->type);
    return insert_tf_op(
        before, (NewOp){"Identity", name, &value, 1, &type, 1, NULL, controls, control_count});
}

Value *insert_conversion(Op *before, const char *kind, Value *value, const Type *type) {
    return value->type == type
               ? value
               : insert_tf_op(before, (NewOp){kind, {0}, &value, 1, &type, 1})->results;
}

Op *insert_constant(Op *before, Str name, const Attr *value, Value *const *controls,
                    size_t control_count) {
    const Attr *attrs = dict_with(op_module(before), NULL, (Entry){STR("value"), value});
    return insert_tf_op(
        before, (NewOp){"Const", name, NULL, 0, &value->type, 1, attrs, controls, control_count});
}

Op *insert_executor_op(Op *before, ExecutorOp which, Str name, Value *const *operands, size_t count,
                       const Attr *attrs) {
    Module *module = op_module(before);
    TypeList types = {0};
    int64_t copies = which == EXEC_SWITCH_N ? attr_to_int(dict_get(attrs, "num_outs"), 0)
                     : which == EXEC_SWITCH ? 2
                                            : which != EXEC_SINK;
    while (copies--)
        vec_push(&types, which == EXEC_LOOP_COND ? type_named(module, "tensor<i1>")
                                                 : type_without_ref(module, operands[0]->type));
    if (which == EXEC_MERGE || which == EXEC_SOURCE)
        vec_push(&types,
                 which == EXEC_MERGE ? type_named(module, "tensor<i32>") : token_type(module));
    if (which != EXEC_SINK)
        vec_push(&types, control_type(module));
    const OpKind *kind = executor_kind(module, which);
    Str op_name = kind->short_name,
        location = which == EXEC_SINK ? op_location(value_op(operands[0]))
                                      : new_location(before, str_cut(&op_name, '.'), name);
    Op *op = op_create(&(OpSpec){.kind = kind,
                                 .operands = operands,
                                 .operand_count = which == EXEC_SOURCE ? 0 : count,
                                 .result_types = types.items,
                                 .result_count = types.count,
                                 .attrs = attrs,
                                 .location = location});
    vec_free(&types);
    edit_insert_before(op, before);
    return op;
}

Op *graph_set_fetched(Op *graph, Value *const *fetched, size_t count) {
    Op *function = op_parent(graph), *old_fetch = op_body(graph)->last, *ending = graph->next;
    Op *replacement = graph_create(op_module(graph), fetched, count);
    replacement->attrs = graph->attrs;
    op_set_location(replacement, op_location(graph));
    Op *fetch = op_body(replacement)->last;
    edit_insert_before(replacement, graph);
    while (op_body(graph)->first != old_fetch)
        edit_insert_before(op_body(graph)->first, fetch);
    ValueList results = {0};
    each_result (value, replacement)
        vec_push(&results, value);
    edit_set_operands(ending, results.items, results.count);
    vec_free(&results);
    edit_erase(graph);
    edit_set_attr(function, STR("function_type"), function_type_of_body(function));
    return replacement;
}

Value *insert_enter(Op *before, const Context *frame, Value *value, bool is_constant) {
    Module *module = op_module(before);
    const Attr *parallel = frame->enter ? op_attr(frame->enter, "parallel_iterations") : NULL;
    const Attr *attrs = enter_attrs(module, frame->name, is_constant,
                                    attr_to_int(parallel, DEFAULT_PARALLEL_ITERATIONS));
    Str name = derived_name(module, op_node_name(before), "Enter");
    return insert_executor_op(before, EXEC_ENTER, name, &value, 1, attrs)->results;
}

const Attr *enter_attrs(Module *module, Str frame, bool is_constant, int64_t parallel_iterations) {
    Entry entries[] = {{STR("frame_name"), attr_string(module, frame), IN_PROPERTIES},
                       {STR("is_constant"), attr_bool(module, is_constant), IN_PROPERTIES},
                       {STR("parallel_iterations"),
                        attr_integer(module, parallel_iterations, "i64"), IN_PROPERTIES}};
    return attr_dict(module, entries, COUNT_OF(entries));
}

void join_controls(Op *before, Str name, ValueList *controls) {
    if (controls->count < 2)
        return;
    Op *joint = insert_tf_op(before, (NewOp){"NoOp", name, .controls = controls->items,
                                             .control_count = controls->count});
    controls->items[0] = joint->results;
    controls->count = 1;
}

Value *control_of_value(Op *before, Value *value) {
    Op *node = value_op(value);
    bool branches = executor_op(node) == EXEC_SWITCH || executor_op(node) == EXEC_SWITCH_N;
    if (!node || branches || !control_result(node))
        node = insert_identity(
            before, derived_name(op_module(before), node ? op_node_name(node) : STR(""), "pivot"),
            value, NULL, 0);
    return control_result(node);
}

Str derived_name(Module *module, Str base, const char *suffix) {
    return base.len ? arena_printf(&module->arena, "%.*s/%s", STR_ARG(base), suffix) : base;
}

Str numbered_name(Module *module, Str base, const char *role, size_t index) {
    return base.len ? arena_printf(&module->arena, "%.*s/%s_%zu", STR_ARG(base), role, index)
                    : base;
}

void set_node_name(Op *node, Str name) {
    Str kind = op_inner(node)->kind->short_name,
        location = location_named(node, str_cut(&kind, '.'), name);
    if (str_eq(attr_to_str(op_attr(op_inner(node), "name")), op_node_name(node)))
        edit_set_attr(op_inner(node), STR("name"), NULL);
    Op *halves[] = {node, op_wrapped(node), next_iteration_partner(node)};
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        if (halves[i] && (location.len || op_location(halves[i]).len))
            edit_set_location(halves[i], location);
}

void take_over_name(Op *successor, const Op *old) {
    set_node_name(successor, op_node_name(old));
    op_inherit(op_inner(successor), op_inner(old));
}
