/* Assignments and conds. */
#include "dialects/formats/program/compiler.h"

static Binding *copy_variables(Compiler *c) {
    size_t count = c->function->locals.count;
    compile_may_go_on(c, count);
    return arena_copy(&c->program->arena, c->variables, count * sizeof(Binding));
}

Branching compile_branching(Compiler *c, Wire *test, const char *name) {
    Branching branching = {fork_open(&c->graph, test, name), c->graph.scope, c->order};
    context_enter(&c->graph, branching.fork->branches[1]);
    return branching;
}

void compile_other_branch(Compiler *c, Branching *branching) {
    branching->order_if_true = c->order;
    c->order = branching->order_before;
    context_enter(&c->graph, branching->fork->branches[0]);
}

void compile_join(Compiler *c, const Branching *branching) {
    ProgramGraph *g = &c->graph;
    const Fork *fork = branching->fork;
    Wire *orders[] = {c->order, branching->order_if_true};
    g->context = fork->branches[0]->parent;
    g->scope = branching->outer_scope;
    g->line = fork->branches[0]->line;
    if (orders[0] == orders[1])
        return;
    /* A branch with nothing to wait for is done as soon as it is taken. */
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        orders[i] = orders[i] ? orders[i] : fork->test;
    c->order = fork_merge(g, fork, orders, STR("order"));
}

static Binding merge_bindings(Compiler *c, const Fork *fork, Str name, Binding if_false,
                              Binding if_true) {
    Arena *arena = &c->program->arena;
    Binding merged = {.line = MAX(if_false.line, if_true.line)};
    if (!if_false.wire || !if_true.wire)
        merged.doubt = arena_printf(arena,
                                    "may have no value: only one side of the `if` on line %u "
                                    "sets it; give it one before the `if`",
                                    c->graph.line)
                           .ptr;
    else if (wire_type(if_false.wire) != wire_type(if_true.wire))
        merged.doubt =
            arena_printf(arena, "is %s from line %u or %s from line %u; give it one type",
                         scalar_name(wire_type(if_true.wire)), if_true.line,
                         scalar_name(wire_type(if_false.wire)), if_false.line)
                .ptr;
    else
        merged.wire = fork_merge(&c->graph, fork, (Wire *[]){if_false.wire, if_true.wire}, name);
    return merged;
}

static void compile_if(Compiler *c, const Syntax *statement) {
    Branching branching = compile_branching(c, compile_test(c, statement->a), "if");
    Binding *if_true = copy_variables(c);
    compile_block(c, statement->b);
    /* A loop around this holds places in the array, so the two exchange their contents. */
    for (size_t i = 0; i < c->function->locals.count; i++)
        SWAP(if_true[i], c->variables[i]);
    compile_other_branch(c, &branching);
    compile_block(c, statement->c);
    compile_join(c, &branching);
    for (const Local *local = c->function->first_local; local; local = local->next) {
        Binding *binding = &c->variables[local->index], other = if_true[local->index];
        if (binding->wire != other.wire)
            *binding = merge_bindings(c, branching.fork, local->name, *binding, other);
        else if (!binding->doubt)
            binding->doubt = other.doubt;
    }
}

void compile_bind(Compiler *c, const Syntax *name, Wire *value) {
    const Local *local = map_get(&c->function->locals, name->text);
    value = compile_as_declared(c, value, local->declared, local->name);
    c->variables[local->index] = (Binding){value, NULL, name->line};
}

/* The part that computes the value takes the variable's name. One that has a name gets a copy. */
static void assign(Compiler *c, const Syntax *name, Wire *value) {
    const Local *local = map_get(&c->function->locals, name->text);
    value = compile_as_declared(c, value, local->declared, local->name);
    if (value->part->is_named || value->context != c->graph.context)
        value = part_op(&c->graph, "Identity", wire_type(value), value, NULL);
    value->part->name = local->name;
    value->part->scope = c->graph.scope;
    value->part->is_named = value->part->is_kept = true;
    compile_bind(c, name, value);
}

static void assign_all(Compiler *c, const Syntax *target, const WireList *values) {
    size_t count = target->kind != SYNTAX_TUPLE;
    for (const Syntax *name = target->a; name; name = name->next)
        count++;
    if (count != values->count) {
        program_fail(c->program, target->line, "this assigns %zu value%s to %zu variable%s",
                     values->count, plural(values->count), count, plural(count));
        return;
    }
    const Syntax *name = target->kind == SYNTAX_TUPLE ? target->a : target;
    for (size_t i = 0; name && i < count; i++, name = name->next)
        assign(c, name, values->items[i]);
}

static void compile_assignment(Compiler *c, const Syntax *statement) {
    WireList values = {0};
    compile_values(c, statement->b, &values);
    for (const Syntax *target = statement->a; target && compile_may_go_on(c, 1);
         target = target->next)
        assign_all(c, target, &values);
    vec_free(&values);
}

static void compile_assert(Compiler *c, const Syntax *statement) {
    Wire *test = compile_test(c, statement->a);
    Syntax usual = {SYNTAX_LITERAL, statement->line, .type = SCALAR_TEXT,
                    .text =
                        arena_printf(&c->program->arena, "the assert on line %u", statement->line)};
    const Syntax *message = statement->b ? statement->b : &usual;
    if (message->kind != SYNTAX_LITERAL && message->kind != SYNTAX_NAME)
        program_fail(c->program, message->line, "an assert's message is a string or a variable");
    compile_assertion(c, test, compile_text(c, message));
}

static void compile_evaluation(Compiler *c, const Syntax *statement) {
    WireList values = {0};
    if (statement->a)
        compile_values(c, statement->a, &values);
    vec_free(&values);
}

static void refuse_early_return(Compiler *c, const Syntax *statement) {
    program_fail(c->program, statement->line,
                 "`return` can only be a function's last statement; set a variable here, and "
                 "return that at the end");
}

void compile_statement(Compiler *c, const Syntax *statement) {
    static void (*const by_kind[])(Compiler *, const Syntax *) = {
        [SYNTAX_ASSIGN] = compile_assignment,   [SYNTAX_IF] = compile_if,
        [SYNTAX_WHILE] = compile_while,         [SYNTAX_FOR] = compile_for,
        [SYNTAX_ASSERT] = compile_assert,       [SYNTAX_RETURN] = refuse_early_return,
        [SYNTAX_EVALUATE] = compile_evaluation,
    };
    c->graph.line = statement->line;
    c->depth++;
    if (compile_may_go_on(c, 1))
        by_kind[statement->kind](c, statement);
    c->depth--;
}

void compile_block(Compiler *c, const Syntax *first) {
    for (; first && !c->program->failed; first = first->next)
        compile_statement(c, first);
}
