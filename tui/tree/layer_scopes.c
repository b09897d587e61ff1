/* Puts rows into the layers that the scopes of their names stand for. */
#include "ir/naming.h"
#include "tui/tree/layer_body.h"

Row *layer_create(Tree *tree, Op *op, ModelLayer layer) {
    Row *row = row_create(tree, ROW_LAYER, op);
    row->of.layer = arena_copy(&tree->arena, &layer, sizeof layer);
    return row;
}

/* A scope stands where its last value is computed, and that is its output. Of the model's own
 * outputs the first that needs it decides, or a head that a later one adds would follow the loss.
 */
static Row *enter_scope(Body *body, Row *parent, Str name, Str path, Op *node) {
    Builder *b = body->builder;
    void **place = scopes_place(&b->scopes, parent, name);
    if (!*place)
        *place = layer_create(b->tree, node, (ModelLayer){name, LAYER_SCOPE, path});
    Row *scope = *place;
    if (!scope->parent ||
        (body->leads_out && (body->builder->depth || scope->number == body->output))) {
        scope->op = node;
        scope->number = body->output;
        row_move_to_end(parent, scope);
    }
    return scope;
}

/* How much of the name is scopes that `outer` is in, or is. */
static size_t shared_scopes(Str name, Str outer) {
    size_t shared = 0;
    for (size_t i = 0; i < name.len && i <= outer.len; i++) {
        if (name.ptr[i] != (i < outer.len ? outer.ptr[i] : '/'))
            break;
        shared = name.ptr[i] == '/' ? i + 1 : shared;
    }
    return shared;
}

static Str construct_name(const Context *context) {
    while (context->kind == CONTEXT_BRANCH || context_is_loop_test(context))
        context = context->parent;
    if (context->kind == CONTEXT_FRAME)
        return name_scope(op_node_name(context->loop_cond ? context->loop_cond : context->opener));
    return context->name;
}

void body_nest(void *user, Row *holder, Row *row, Op *node) {
    Body *body = user;
    Str name = row->kind == ROW_OP ? op_node_name(node) : construct_name(row->of.context);
    bool is_part = holder->kind == ROW_BRANCH || holder->kind == ROW_CONDITION;
    Str outer = is_part ? construct_name(holder->of.context) : body->caller;
    size_t shared = shared_scopes(name, outer);
    if (!shared)
        shared = shared_scopes(name, name_last_part(outer));
    Str rest = str_skip(name, shared), scope;
    for (int depth = 0; depth < DEEPEST_SCOPE && name_take_scope(&rest, &scope); depth++)
        holder = enter_scope(body, holder, scope, str_between(name.ptr, str_end(scope)), node);
    if (row->kind == ROW_OP && !row->calls && scopes_find(&body->builder->scopes, holder, rest))
        holder = enter_scope(body, holder, rest, name, node);
    if (!row->parent)
        row_insert(holder, row, NULL);
}
