#include "dialects/analysis/dependence.h"
#include "dialects/tf/ops/context.h"
#include "dialects/tf/variables.h"
#include "ir/dense.h"
#include "ir/naming.h"
#include "ir/support/file.h"
#include "ir/symbols.h"
#include "rewrite/edits/freeze/freezer.h"
#include "rewrite/graph/splice.h"
#include "rewrite/passes/passes.h"

static const Type *held_by(const Op *op) {
    Module *module = op_module(op);
    if (!is_variable(op))
        return op->results->type;
    Shape shape = variable_declared_shape(op);
    return shape_to_type(module, &shape, dtype_to_type(module, (int)variable_declared_dtype(op)));
}

Variable *freezer_variable(Freezer *f, Op *op) {
    const void *identity = variable_identity(op);
    Slot *slot = pointer_slot(&f->by_identity, identity);
    if (!slot->item) {
        Variable *variable = arena_new(&f->arena, Variable);
        *variable = (Variable){identity, op, held_by(op)};
        table_put(&f->by_identity, slot, variable);
        vec_push(&f->variables, variable);
    }
    return slot->item;
}

bool freezer_refuse(Freezer *f, const Op *node, const char *before, const Variable *variable,
                    const char *after) {
    op_label(f->error, node);
    buf_printf(f->error, " %s", before);
    op_label(f->error, variable->op);
    return fail(f->error, "%s", after);
}

bool freezer_read_saved(Freezer *f, Op *resource, SavedValues *values) {
    SavedResources *saved = f->module->saved_resources;
    Buf reason = {0};
    bool ok = !saved || saved->read(saved, resource, values, &reason) ||
              refuse(f->error, node_of_op(resource), "cannot be restored: %s", buf_cstr(&reason));
    buf_free(&reason);
    return ok;
}

/* Checks that need no checkpoint. */

static bool check_variables(Freezer *f) {
    Table seen = {0};
    double bytes = 0;
    bool ok = true;
    each_nested (op, f->module->root) {
        if (!ok || !is_variable(op) || !set_add(&seen, variable_identity(op)))
            continue;
        Shape shape = variable_declared_shape(op);
        size_t size = dtypes[variable_declared_dtype(op)].size;
        ok = (size && op->result_count == 1) ||
             refuse(f->error, node_of_op(op),
                    "holds neither numbers nor strings, so no constant can stand for it");
        if (shape_is_known(&shape) && variable_declared_dtype(op) != DTYPE_STRING)
            bytes += size_is_known(shape_count(&shape)) ? (double)shape_count(&shape) * (double)size
                                                        : 0x1p63;
    }
    table_free(&seen);
    return ok && (bytes < (double)MAX_FILE_SIZE ||
                  fail(f->error, "the variables take %.1f GB, and a GraphDef holds at most 2",
                       bytes / 0x1p30));
}

/* The variables themselves. */

/* The attribute shares the bytes that the checkpoint has read. */
static const Attr *saved_value(Freezer *f, const Variable *variable) {
    SavedResources *saved = f->module->saved_resources;
    SavedValues values = {0};
    if (variable->set_up_value)
        return tensor_to_attr(f->module, variable->set_up_value);
    if (!variable->is_set_up && !freezer_read_saved(f, variable->op, &values))
        return NULL;
    if (values.count != 1) {
        refuse(f->error, node_of_op(variable->op), "%s",
               variable->is_set_up
                   ? "gets a value from the model's initialiser that is no small constant"
               : saved && saved->prefix
                   ? "has no value in the checkpoint; choose outputs that do not need it, or "
                     "`bind` what reads it"
                   : "is a variable, and no checkpoint was found; name one with `freeze PREFIX`");
        return NULL;
    }
    const Tensor *tensor = values.items[0];
    f->freezing->byte_count += tensor->count * dtypes[tensor->dtype].size;
    return tensor_to_borrowing_attr(f->module, tensor);
}

void freezer_replace_node(Op *node, Op *successor) {
    if (node->result_count > 1 && successor->result_count > 1)
        edit_replace_uses(node->results, successor->results);
    edit_replace_uses(control_result(node), control_result(successor));
    edit_erase(node);
}

static Op *insert_in_place_of(Op *node, const char *kind, Value *operand, const Type *type,
                              const Attr *attrs) {
    ValueList controls = {0};
    list_controls(node, &controls);
    Op *successor = insert_tf_op(node, (NewOp){kind,
                                               {0},
                                               &operand,
                                               operand != NULL,
                                               &type,
                                               type != NULL,
                                               attrs,
                                               controls.items,
                                               controls.count});
    /* It takes only the name: no loader needs the constant as it did the variable. */
    set_node_name(successor, op_node_name(node));
    freezer_replace_node(node, successor);
    vec_free(&controls);
    return successor;
}

static void make_constants(Freezer *f, const Variable *variable, const Attr *value) {
    const Attr *attrs = dict_with(f->module, NULL, (Entry){STR("value"), value});
    vec_each (node, &variable->nodes)
        if (op_is_live(*node))
            insert_in_place_of(*node, value ? "Const" : "NoOp", NULL, value ? value->type : NULL,
                               value ? attrs : NULL);
    f->freezing->constant_count += value != NULL;
}

static bool make_input(Freezer *f, const Variable *variable, const Attr *value, Op *output) {
    Op *input = NULL;
    vec_each (node, &variable->nodes) {
        if (!op_is_live(*node))
            continue;
        if (op_parent(*node) != op_parent(output))
            return freezer_refuse(f, op_function(*node), "makes its own handle to ", variable,
                                  ", which is written elsewhere");
        if (input) {
            insert_in_place_of(*node, "Identity", input->results, variable->type, NULL);
            continue;
        }
        Op *saved = insert_constant(*node, derived_name(f->module, op_node_name(*node), "saved"),
                                    value, NULL, 0);
        input = insert_in_place_of(*node, "PlaceholderWithDefault", saved->results, variable->type,
                                   NULL);
    }
    vec_push(&f->freezing->states, (FrozenState){input, output});
    return true;
}

static bool is_read(const Variable *variable) {
    vec_each (node, &variable->nodes)
        if (op_is_live(*node) && (*node)->results->uses)
            return true;
    return false;
}

static bool replace_variable(Freezer *f, const Variable *variable) {
    const Attr *value = is_read(variable) ? saved_value(f, variable) : NULL;
    if (is_read(variable) && !value)
        return false;
    if (value && variable->output)
        return make_input(f, variable, value, variable->output);
    /* One that is written before it is read carries nothing to the next run. */
    if (variable->output)
        edit_erase(variable->output);
    make_constants(f, variable, value);
    return true;
}

/* The whole. */

static bool declare_new_outputs(Freezer *f, const Op *function) {
    Vec(NodeRef) outputs = {0};
    each_operand (use, op_body(function_graph(function))->last)
        vec_push(&outputs, node_of_value(use->value));
    vec_each (state, &f->freezing->states)
        vec_push(&outputs, node_of_op(state->output));
    bool ok = declare_outputs(outputs.items, outputs.count, f->error);
    vec_free(&outputs);
    return ok;
}

static void add_outputs(Freezer *f, Scope *scope) {
    Op *fetch = op_body(function_graph(scope->function))->last;
    vec_each (variable, &scope->written) {
        Str name = derived_name(f->module, op_node_name((*variable)->op), NEXT_VALUE);
        (*variable)->output =
            insert_identity(fetch, name, scope_history(scope, *variable)->last, NULL, 0);
        vec_push(&f->freezing->kept, (*variable)->output);
    }
}

static bool convert_main(Freezer *f, Op *main) {
    Scope scope = {f, main};
    bool ok = scope_convert(&scope);
    if (ok)
        add_outputs(f, &scope);
    scope_free(&scope);
    return ok;
}

/* Those that no variable is passed to may still make their own handles. */
static bool convert_other_functions(Freezer *f, const Op *main) {
    OpList functions = {0};
    Table converted = {0};
    vec_each (variable, &f->variables)
        vec_each (node, &(*variable)->nodes)
            set_add(&converted, op_function(*node));
    each_nested (op, f->module->root)
        if (is_variable(op) && op_function(op) != main && set_add(&converted, op_function(op)))
            vec_push(&functions, op_function(op));
    bool ok = true;
    vec_each (function, &functions) {
        Scope scope = {f, *function};
        ok =
            ok && scope_convert(&scope) &&
            (!scope.written.count || freezer_refuse(f, *function, "writes ", scope.written.items[0],
                                                    " through a handle of its own"));
        scope_free(&scope);
    }
    if (ok && functions.count)
        freezer_prune(f, function_graph(main));
    vec_free(&functions);
    table_free(&converted);
    return ok;
}

static bool run_pass(Freezer *f, const Pass *pass, Op *main) {
    Match last;
    pass_run((Rewriter){f->module, pass, .stop = f->freezing->stop}, SIZE_MAX, &last);
    freezer_prune(f, function_graph(main));
    return !(f->freezing->stop && *f->freezing->stop) || fail(f->error, "interrupted");
}

/* Only a While can carry a new value from one iteration to the next. */
static bool writes_in_frame(Freezer *f) {
    flow_update(&f->flow, f->module);
    vec_each (node, &f->flow.nodes)
        if (op_writes_variable(op_inner(*node)) &&
            flow_node(&f->flow, *node)->context->frame->kind == CONTEXT_FRAME)
            return true;
    return false;
}

/* No loader needs the nodes of a frozen graph, so later passes may change them. A pin cannot be
 * taken off an op, but a copy has none. */
static void unpin_nodes(Freezer *f, Op *graph) {
    Table kept = {0};
    ValueMap map = {0};
    vec_each (node, &f->freezing->kept)
        set_add(&kept, *node);
    for (Op *node = op_body(graph)->first, *next = NULL; (next = node->next); node = next) {
        if (!op_is_pinned(node) || is_variable(op_inner(node)) || set_slot(&kept, node)->item)
            continue;
        Op *copy = op_clone(node, &map);
        edit_insert_before(copy, node);
        each_result (value, node)
            edit_replace_uses(value, &copy->results[value->index]);
        edit_erase(node);
        vec_each (asset, &f->freezing->assets)
            *asset = *asset == node ? copy : *asset;
    }
    value_map_free(&map);
    table_free(&kept);
}

static bool check_nothing_is_left(Freezer *f) {
    each_nested (op, f->module->root)
        if (is_variable(op))
            return refuse(f->error, node_of_op(op),
                          "is a variable in an island of several ops; `split` that first");
    return true;
}

static bool freeze_main(Freezer *f, Op *main) {
    if (!freezer_take_setup(f, function_graph(main)) || !check_variables(f))
        return false;
    unpin_nodes(f, function_graph(main));
    if (!run_pass(f, &inline_pass, main) || !run_pass(f, &fold_pass, main))
        return false;
    if (writes_in_frame(f) && !run_pass(f, &functionalize_pass, main))
        return false;
    f->most_ops = most_ops_with_copies(f->module->op_count);
    if (!convert_main(f, main))
        return false;
    freezer_prune(f, function_graph(main));
    bool ok = convert_other_functions(f, main);
    vec_each (variable, &f->variables)
        ok = ok && replace_variable(f, *variable);
    return ok && check_nothing_is_left(f) &&
           (!f->freezing->states.count || declare_new_outputs(f, main));
}

static void freezer_free(Freezer *f) {
    vec_each (variable, &f->variables) {
        vec_free(&(*variable)->nodes);
        tensor_release((*variable)->set_up_value);
    }
    vec_free(&f->variables);
    table_free(&f->by_identity);
    table_free(&f->copied);
    flow_free(&f->flow);
    recursion_free(&f->sizes);
    arena_free(&f->arena);
}

bool freeze_module(Freezing *freezing, Buf *error) {
    Op *main = main_function(freezing->module), *graph = main ? function_graph(main) : NULL;
    if (!graph || !sound_body(graph, EXEC_GRAPH))
        return fail(error,
                    "the main function is not a single graph; `wrap` and `split` make it one");
    if (!op_body(graph)->last->operand_count)
        return fail(error, "say first what the frozen graph is to compute, with `outputs NODE...` "
                           "or `signature NAME`");
    Freezer f = {freezing, freezing->module, .error = error};
    bool ok = freeze_main(&f, main);
    freezer_free(&f);
    return ok;
}

void freezing_free(Freezing *freezing) {
    vec_free(&freezing->kept);
    vec_free(&freezing->states);
    vec_free(&freezing->assets);
}

bool convert_frozen_handles(Op *function, Buf *error) {
    Module *module = op_module(function);
    Freezer f = {NULL, module, .takes_constants = true, .error = error,
                 .most_ops = most_ops_with_copies(module->op_count)};
    Scope scope = {&f, function};
    bool ok = scope_convert(&scope);
    symbols_erase_unreferenced(module, &f.copied);
    scope_free(&scope);
    freezer_free(&f);
    return ok;
}
