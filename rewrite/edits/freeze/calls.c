/* A call, an If, a Case or a While that gets variables gets copies of its functions that take their
 * values. What those write comes back as results. */
#include "dialects/tf/calls.h"

#include "dialects/analysis/effects.h"
#include "dialects/tf/entry.h"
#include "dialects/tf/op_table.h"
#include "ir/symbols.h"
#include "rewrite/edits/freeze/freezer.h"
#include "rewrite/graph/call_site.h"
#include "rewrite/passes/passes.h"

enum { DEEPEST_CALL = 100 };

typedef struct CallConversion {
    Scope *caller;
    Op *node, *call;
    Vec(Scope) callees;
    Vec(Variable *) written;
} CallConversion;

static bool convert_callee(CallConversion *c, uint32_t index) {
    Freezer *f = c->caller->freezer;
    Op *original = callee_of(c->call, index);
    uint32_t first = first_call_argument(c->call);
    if (!original || !callee_fits_call(op_body(original), c->call, index) ||
        op_attr(original, GENERIC_SIGNATURE) ||
        (call_kind(c->call) == CALL_WHILE && c->call->operand_count != c->call->result_count))
        return refuse(f->error, node_of_op(c->node),
                      "passes variables to a function that islet cannot copy for it");
    if (f->depth >= DEEPEST_CALL ||
        f->module->op_count + expanded_size(&f->sizes, original) > f->most_ops)
        return refuse(f->error, node_of_op(c->node),
                      "passes variables to functions that recur, or nest too deeply to copy");
    if (!op_is_pinned(original))
        set_add(&f->copied, original);
    Scope scope = {f, copy_callee(c->call, index, "frozen")};
    Op *graph = function_graph(scope.function);
    if (sound_body(graph, EXEC_GRAPH) && !call_runs_function_whole(c->call))
        prune_graph(graph, op_body(graph)->last);
    for (uint32_t i = first; i < c->call->operand_count; i++) {
        Value *argument = &op_body(scope.function)->head->args[i - first];
        Variable *variable = scope_variable(c->caller, op_operand(c->call, i));
        if (variable && type_is_resource(argument->type))
            scope_hold(&scope, argument, variable);
    }
    f->depth++;
    bool ok = scope_convert(&scope);
    f->depth--;
    vec_push(&c->callees, scope);
    return ok;
}

static Value *returned(const Scope *callee, uint32_t index) {
    const Op *fetch = op_body(function_graph(callee->function))->last;
    return index < data_operand_count(fetch) ? op_operand(fetch, index) : NULL;
}

static bool list_written(CallConversion *c) {
    Table seen = {0};
    bool ok = true;
    vec_each (callee, &c->callees) {
        bool is_test = call_kind(c->call) == CALL_WHILE && callee == &c->callees.items[WHILE_COND];
        vec_each (variable, &callee->written) {
            bool is_argument = scope_history(callee, *variable)->first->definer == FROM_BLOCK;
            if (ok && (is_test || !is_argument))
                ok = freezer_refuse(callee->freezer, c->node, "writes ", *variable,
                                    is_test ? " in its condition"
                                            : " in a function that makes its own handle to it");
            if (set_add(&seen, *variable))
                vec_push(&c->written, *variable);
        }
    }
    table_free(&seen);
    return ok;
}

/* Each function has to give back what any of them writes. */
static bool all_take_written(CallConversion *c) {
    vec_each (callee, &c->callees)
        vec_each (variable, &c->written)
            if (!scope_history(callee, *variable))
                return freezer_refuse(callee->freezer, c->node,
                                      "has a function that takes no handle of ", *variable,
                                      ", though another writes it");
    return true;
}

static Value *last_value(Scope *callee, const Variable *variable) {
    const History *history = scope_history(callee, variable);
    return history->last ? history->last : history->first;
}

/* A loop gives a variable back in the place where it got it. Other calls get more results. */
static void return_values(const CallConversion *c, Scope *callee) {
    Op *graph = function_graph(callee->function);
    bool is_loop = call_kind(c->call) == CALL_WHILE;
    ValueList fetched = {0};
    for (uint32_t i = 0; returned(callee, i); i++) {
        const Variable *variable = scope_variable(callee, returned(callee, i));
        bool is_carried = variable && is_loop && type_is_resource(c->call->results[i].type);
        vec_push(&fetched, is_carried ? last_value(callee, variable) : returned(callee, i));
    }
    for (size_t i = 0; !is_loop && i < c->written.count; i++)
        vec_push(&fetched, last_value(callee, c->written.items[i]));
    list_controls(op_body(graph)->last, &fetched);
    graph_set_fetched(graph, fetched.items, fetched.count);
    vec_free(&fetched);
}

/* The variable whose handle a result is, whichever function gives it. */
static bool find_returned(CallConversion *c, uint32_t index, Variable **variable) {
    bool is_loop = call_kind(c->call) == CALL_WHILE;
    *variable = NULL;
    if (!c->callees.count || !type_is_resource(c->call->results[index].type))
        return true;
    *variable = is_loop ? scope_variable(c->caller, op_operand(c->call, index))
                        : scope_variable(c->callees.items, returned(c->callees.items, index));
    for (size_t i = is_loop ? WHILE_BODY : 0; i < c->callees.count; i++) {
        Variable *other =
            scope_variable(&c->callees.items[i], returned(&c->callees.items[i], index));
        if (other != *variable || (other && !scope_history(c->caller, other)))
            return freezer_refuse(c->caller->freezer, c->node, "may give the handle of ",
                                  other ? other : *variable, " or another");
    }
    return true;
}

/* The attributes that list something for each result go. */
static void add_results(CallConversion *c) {
    static const char *const outdated[] = {"Tout", "output_shapes", "_output_shapes", "res_attrs"};
    Module *module = op_module(c->node);
    ValueList operands = {0}, controls = {0};
    TypeList types = {0};
    each_operand (use, c->call)
        vec_push(&operands, use->value);
    each_result (value, c->call)
        vec_push(&types, value->type);
    vec_each (variable, &c->written)
        vec_push(&types, (*variable)->type);
    list_controls(c->node, &controls);
    const Attr *attrs = c->call->attrs;
    for (size_t i = 0; i < COUNT_OF(outdated); i++)
        attrs = dict_with(module, attrs, (Entry){str_of(outdated[i]), NULL});
    Op *wider = insert_tf_op(c->node, (NewOp){tf_signature(c->call)->name,
                                              {0},
                                              operands.items,
                                              operands.count,
                                              types.items,
                                              types.count,
                                              attrs,
                                              controls.items,
                                              controls.count});
    take_over_name(wider, c->node);
    each_result (value, c->node)
        edit_replace_uses(value, type_is_control(value->type) ? control_result(wider)
                                                              : &wider->results[value->index]);
    edit_erase(c->node);
    c->node = wider;
    c->call = op_inner(wider);
    vec_free(&operands);
    vec_free(&controls);
    vec_free(&types);
}

/* The result that has the variable's value after the call; NULL if the call does not write it. */
static Value *written_result(const CallConversion *c, const Use *use, const Variable *variable) {
    for (size_t i = 0; i < c->written.count; i++)
        if (c->written.items[i] == variable)
            return &c->node->results[call_kind(c->call) == CALL_WHILE
                                         ? use_index(use)
                                         : c->call->result_count - c->written.count + i];
    return NULL;
}

static bool convert_results(CallConversion *c) {
    Vec(Variable *) given_back = {0};
    bool ok = list_written(c) && all_take_written(c), is_loop = call_kind(c->call) == CALL_WHILE;
    for (uint32_t i = 0; ok && i < c->call->result_count; i++)
        ok = find_returned(c, i, vec_reach(&given_back, i));
    for (size_t i = is_loop ? WHILE_BODY : 0; ok && i < c->callees.count; i++)
        return_values(c, &c->callees.items[i]);
    if (ok && c->written.count && !is_loop)
        add_results(c);
    for (size_t i = 0; ok && i < given_back.count; i++)
        if (given_back.items[i])
            scope_hold(c->caller, &c->node->results[i], given_back.items[i]);
    vec_free(&given_back);
    return ok;
}

static void add_accesses(CallConversion *c) {
    static const char *const about_handles[] = {"Tin", "_read_only_resource_inputs",
                                                "_handle_dtypes", "_handle_shapes"};
    for (size_t i = 0; i < COUNT_OF(about_handles); i++)
        edit_set_attr(c->call, str_of(about_handles[i]), NULL);
    vec_each (callee, &c->callees)
        edit_set_attr(callee->function, STR("function_type"),
                      function_type_of_body(callee->function));
    each_operand (use, c->call) {
        Variable *variable = scope_variable(c->caller, use->value);
        if (variable)
            scope_add_access(c->caller,
                             (Access){variable, c->node, use, written_result(c, use, variable)});
    }
}

bool scope_convert_call(Scope *scope, Op *node) {
    CallConversion c = {scope, node, op_inner(node)};
    bool ok = (tf_signature(c.call) && callee_count(c.call)) ||
              refuse(scope->freezer->error, node_of_op(node),
                     "passes variables on, and cannot be inlined");
    for (uint32_t i = 0; ok && i < callee_count(c.call); i++)
        ok = convert_callee(&c, i);
    ok = ok && convert_results(&c);
    if (ok)
        add_accesses(&c);
    vec_each (callee, &c.callees)
        scope_free(callee);
    vec_free(&c.callees);
    vec_free(&c.written);
    return ok;
}
