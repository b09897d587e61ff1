/* Parts, their names, and how values cross into branches and loops. */
#include "dialects/formats/program/graph.h"

#include <float.h>
#include <math.h>

typedef struct Crossing {
    const Wire *outside;
    Part *part;
} Crossing;

static Arena *arena_of(const ProgramGraph *g) {
    return &g->program->arena;
}

static Str free_name(ProgramGraph *g, Table *taken, Str wanted) {
    /* TensorFlow keeps names that begin with an underscore for itself. */
    if (str_starts(wanted, STR("_")))
        wanted = arena_printf(arena_of(g), "v%.*s", STR_ARG(wanted));
    return name_pool_take(taken, arena_of(g), wanted);
}

void part_claim_name(ProgramGraph *g, Part *part, Str name) {
    part->full_name = free_name(g, &g->names, name);
    part->is_named = true;
}

Str part_role(ProgramGraph *g, Str variable, const char *role) {
    return arena_printf(arena_of(g), "%.*s_%s", STR_ARG(variable), role);
}

Str scope_open(ProgramGraph *g, Str name) {
    Str wanted = arena_printf(arena_of(g), "%.*s%.*s", STR_ARG(g->scope), STR_ARG(name));
    Str scope = free_name(g, &g->scopes, wanted);
    return arena_printf(arena_of(g), "%.*s/", STR_ARG(scope));
}

Wire *part_add(ProgramGraph *g, Part model, Wire *const *inputs, size_t count) {
    Part *part = arena_copy(arena_of(g), &model, sizeof model);
    part->inputs = count ? arena_copy(arena_of(g), inputs, count * sizeof(Wire *)) : NULL;
    part->input_count = count;
    part->scope = model.scope.ptr ? model.scope : g->scope;
    part->line = model.line ? model.line : g->line;
    part->is_named = model.name.len;
    if (!part->is_named && model.op)
        part->name = str_of(model.op);
    for (uint32_t i = 0; i < COUNT_OF(part->outputs); i++)
        part->outputs[i] = (Wire){part, i, g->context};
    vec_push(&g->parts, part);
    return part->outputs;
}

static Part *pivot_of(ProgramGraph *g, Context *context) {
    if (context->pivot || !context->fork)
        return context->pivot;
    Wire *test = wire_into(g, context->fork->test, context);
    Part pivot = {PART_OP,
                  "Identity",
                  SCALAR_BOOL,
                  .scope = context->scope,
                  .line = context->line,
                  .name = test->index ? STR("then") : STR("else")};
    return context->pivot = part_add(g, pivot, &test, 1)->part;
}

/* With no inputs, or only invariants, nothing would tell a part whether to run. */
static Wire *add_in_context(ProgramGraph *g, Context *context, Part model, Wire *const *inputs,
                            size_t count) {
    bool needs_pivot = true;
    for (size_t i = 0; i < count; i++)
        needs_pivot &= inputs[i]->part->kind == PART_INVARIANT;
    model.pivot = needs_pivot ? pivot_of(g, context) : NULL;
    Wire *wire = part_add(g, model, inputs, count);
    wire->context = context;
    return wire;
}

Wire *part_add_inside(ProgramGraph *g, Part model, Wire *const *inputs, size_t count) {
    Wire **inside = arena_array(arena_of(g), Wire *, count);
    for (size_t i = 0; i < count; i++)
        inside[i] = wire_into(g, inputs[i], g->context);
    return add_in_context(g, g->context, model, inside, count);
}

Wire *part_op(ProgramGraph *g, const char *op, Scalar type, Wire *a, Wire *b) {
    return part_add_inside(g, (Part){PART_OP, op, type}, (Wire *[]){a, b}, b ? 2 : 1);
}

static Part constant_model(ProgramGraph *g, Syntax literal) {
    double size = fabs(literal.number);
    if (literal.type == SCALAR_INT && (literal.number < INT32_MIN || literal.number > INT32_MAX))
        program_fail(g->program, g->line, "this number is too large for an int, which has 32 bits");
    if (size > FLT_MAX)
        program_fail(g->program, g->line,
                     "this number is too large for a float, which has 32 bits");
    return (Part){PART_OP, "Const", literal.type,
                  .literal = arena_copy(arena_of(g), &literal, sizeof literal)};
}

Wire *part_constant(ProgramGraph *g, Syntax literal) {
    return part_add_inside(g, constant_model(g, literal), NULL, 0);
}

Wire *wire_as_data(ProgramGraph *g, Wire *wire) {
    if (wire_type(wire))
        return wire;
    Part done = constant_model(g, (Syntax){.type = SCALAR_BOOL, .number = 1});
    done.name = STR("order");
    done.awaited = wire->part;
    done.scope = wire->part->scope;
    done.line = wire->part->line;
    Wire *data = part_add(g, done, NULL, 0);
    data->context = wire->context;
    return data;
}

/* A value keeps its variable's name, without the role that it last had. */
static Str variable_of(const Wire *wire) {
    Str name = wire->part->name;
    bool has_role = wire->part->kind != PART_OP && wire->part->kind != PART_INPUT;
    while (has_role && name.len && name.ptr[--name.len] != '_')
        continue;
    return name;
}

static Part *add_crossing(ProgramGraph *g, Wire *wire, Context *context) {
    Wire *inputs[] = {wire_as_data(g, wire), context->fork ? context->fork->test : NULL};
    Part model = {context->fork ? PART_SWITCH : PART_INVARIANT,
                  .type = wire_type(inputs[0]),
                  .attrs = context->frame,
                  .scope = context->scope,
                  .name = part_role(g, variable_of(inputs[0]), context->fork ? "switch" : "enter"),
                  .line = context->line};
    Part *part = add_in_context(g, context->parent, model, inputs, context->fork ? 2 : 1)->part;
    for (size_t i = 0; i < COUNT_OF(part->outputs); i++)
        part->outputs[i].context = context->fork ? context->fork->branches[i] : context;
    return part;
}

Wire *wire_into(ProgramGraph *g, Wire *wire, Context *context) {
    if (wire->context == context || !context->parent)
        return wire;
    wire = wire_into(g, wire, context->parent);
    Table *crossings = context->fork ? &context->fork->switches : &context->invariants;
    Crossing *crossing = pointer_slot(crossings, wire)->item;
    if (!crossing) {
        crossing = arena_new(arena_of(g), Crossing);
        *crossing = (Crossing){wire, add_crossing(g, wire, context)};
        table_put(crossings, pointer_slot(crossings, wire), crossing);
    }
    return &crossing->part->outputs[context->fork && context == context->fork->branches[1]];
}

static Context *context_new(ProgramGraph *g, Fork *fork, Str scope) {
    Context *context = arena_new(arena_of(g), Context);
    *context = (Context){g->context, fork, scope, .line = g->line};
    return context;
}

Fork *fork_open(ProgramGraph *g, Wire *test, const char *name) {
    Fork *fork = arena_new(arena_of(g), Fork);
    fork->test = wire_into(g, test, g->context);
    Str scope = scope_open(g, str_of(name));
    for (size_t i = 0; i < COUNT_OF(fork->branches); i++)
        fork->branches[i] = context_new(g, fork, scope);
    vec_push(&g->tables, &fork->switches);
    return fork;
}

Wire *fork_merge(ProgramGraph *g, const Fork *fork, Wire *const values[2], Str name) {
    Wire *inputs[2];
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        inputs[i] = wire_as_data(g, wire_into(g, values[i], fork->branches[i]));
    const Context *branch = fork->branches[0];
    Part merge = {PART_MERGE, .type = wire_type(inputs[0]), .scope = branch->scope,
                  .name = part_role(g, name, "merge"), .line = branch->line};
    return part_add(g, merge, inputs, 2);
}

Context *loop_open(ProgramGraph *g, const char *name) {
    Context *loop = context_new(g, NULL, scope_open(g, str_of(name)));
    loop->frame = (Str){loop->scope.ptr, loop->scope.len - 1};
    vec_push(&g->tables, &loop->invariants);
    return loop;
}

void context_enter(ProgramGraph *g, Context *context) {
    g->context = context;
    g->scope = context->scope;
    g->line = context->line;
}

void program_graph_free(ProgramGraph *g) {
    vec_each (table, &g->tables)
        table_free(*table);
    vec_free(&g->tables);
    vec_free(&g->parts);
    vec_free(&g->inputs);
    vec_free(&g->outputs);
    table_free(&g->names);
    table_free(&g->scopes);
}
