/* `while` and `for`, as frames. */
#include "dialects/formats/program/compiler.h"

/* A value that goes round the loop. */
typedef struct LoopVariable {
    Str name;
    Wire **place;           /* where the compiler keeps its current value */
    const Binding *binding; /* if it is a variable of the program */
    Scalar type;
    Wire *source, *exit;
} LoopVariable;

typedef struct LoopBuilder {
    Context *context;
    Str outer_scope;
    Vec(LoopVariable) carried;
    bool *is_assigned; /* by local */
    bool has_effects;
    Table searched; /* functions */
    Wire *counter;
} LoopBuilder;

static const Syntax *range_step(const Syntax *range) {
    return range->a && range->a->next ? range->a->next->next : NULL;
}

static void find_effects(Compiler *c, LoopBuilder *loop, const Syntax *syntax) {
    c->depth++;
    for (; syntax && compile_may_go_on(c, 1); syntax = syntax->next) {
        const Syntax *step = syntax->kind == SYNTAX_FOR ? range_step(syntax->c) : NULL;
        loop->has_effects |= syntax->kind == SYNTAX_ASSERT || syntax_is_call_of(syntax, "print") ||
                             (step && step->kind != SYNTAX_LITERAL);
        const Definition *callee =
            syntax->kind == SYNTAX_CALL ? map_get(&c->program->by_name, syntax->text) : NULL;
        if (callee && set_add(&loop->searched, callee))
            find_effects(c, loop, callee->body);
        find_effects(c, loop, syntax->a);
        find_effects(c, loop, syntax->b);
        find_effects(c, loop, syntax->c);
    }
    c->depth--;
}

static void mark_targets(Compiler *c, LoopBuilder *loop, const Syntax *target) {
    for (; target; target = target->next) {
        const Local *local = map_get(&c->function->locals, target->text);
        if (local)
            loop->is_assigned[local->index] = true;
        mark_targets(c, loop, target->a);
    }
}

static void find_assigned(Compiler *c, LoopBuilder *loop, const Syntax *statement) {
    if (statement->kind == SYNTAX_ASSIGN || statement->kind == SYNTAX_FOR)
        mark_targets(c, loop, statement->a);
    for (const Syntax *inner = statement->b; inner; inner = inner->next)
        find_assigned(c, loop, inner);
    for (const Syntax *inner = statement->c; inner; inner = inner->next)
        find_assigned(c, loop, inner);
}

static void carry(LoopBuilder *loop, Str name, Wire **place, const Binding *binding) {
    vec_push(&loop->carried, (LoopVariable){name, place, binding});
}

static void choose_carried(Compiler *c, LoopBuilder *loop, const Syntax *statement) {
    loop->is_assigned = arena_array(&c->program->arena, bool, c->function->locals.count);
    find_assigned(c, loop, statement);
    if (statement->kind == SYNTAX_WHILE)
        find_effects(c, loop, statement->a);
    find_effects(c, loop, statement->b);
    for (const Local *local = c->function->first_local; local; local = local->next) {
        Binding *binding = &c->variables[local->index];
        if (loop->is_assigned[local->index] && binding->wire)
            carry(loop, local->name, &binding->wire, binding);
    }
    if (loop->has_effects) {
        c->order = c->order ? c->order : compile_number(c, SCALAR_BOOL, 1);
        carry(loop, STR("order"), &c->order, NULL);
    }
    /* Only a value that goes round makes iterations. */
    if (!loop->carried.count) {
        loop->counter = compile_number(c, SCALAR_BOOL, 1);
        carry(loop, STR("turn"), &loop->counter, NULL);
    }
}

static Part loop_part(Compiler *c, const LoopBuilder *loop, const LoopVariable *variable,
                      PartKind kind, const char *role) {
    return (Part){kind, .type = variable->type, .attrs = loop->context->frame,
                  .scope = loop->context->scope,
                  .name = part_role(&c->graph, variable->name, role)};
}

static void begin_loop(Compiler *c, LoopBuilder *loop, const Syntax *statement, const char *name) {
    ProgramGraph *g = &c->graph;
    choose_carried(c, loop, statement);
    loop->outer_scope = g->scope;
    loop->context = loop_open(g, name);
    vec_each (variable, &loop->carried) {
        Wire **place = variable->place;
        *place = wire_as_data(g, *place);
        variable->type = wire_type(*place);
        Wire *enter =
            part_add_inside(g, loop_part(c, loop, variable, PART_ENTER, "enter"), place, 1);
        variable->source = part_add(g, loop_part(c, loop, variable, PART_SOURCE, "next"), NULL, 0);
        *place = part_add(g, loop_part(c, loop, variable, PART_MERGE, "merge"),
                          (Wire *[]){enter, variable->source}, 2);
        (*place)->context = loop->context;
    }
    loop->context->pivot = (*loop->carried.items->place)->part;
    context_enter(g, loop->context);
}

static void begin_body(Compiler *c, LoopBuilder *loop, Wire *test) {
    ProgramGraph *g = &c->graph;
    Wire *go = part_add_inside(g, (Part){PART_LOOP_COND, "LoopCond", SCALAR_BOOL}, &test, 1);
    vec_each (variable, &loop->carried) {
        Wire *inputs[] = {wire_as_data(g, *variable->place), go};
        Wire *ways = part_add(g, loop_part(c, loop, variable, PART_SWITCH, "switch"), inputs, 2);
        variable->exit = part_add(g, loop_part(c, loop, variable, PART_EXIT, "exit"), &ways, 1);
        variable->exit->context = loop->context->parent;
        *variable->place =
            part_add(g, (Part){PART_OP, "Identity", wire_type(ways), .name = variable->name},
                     (Wire *[]){&ways[1]}, 1);
    }
    loop->context->pivot = (*loop->carried.items->place)->part;
}

static void send_back(Compiler *c, LoopBuilder *loop, const LoopVariable *variable) {
    Wire *next = *variable->place ? wire_as_data(&c->graph, *variable->place) : NULL;
    const Binding *binding = variable->binding;
    if (binding && !next)
        program_fail(c->program, binding->line, "`%.*s` %s", STR_ARG(variable->name),
                     binding->doubt);
    else if (binding && wire_type(next) != variable->type)
        program_fail(
            c->program, binding->line,
            "`%.*s` is %s before the loop and %s here; a loop's variable keeps one type%s",
            STR_ARG(variable->name), scalar_name(variable->type), scalar_name(wire_type(next)),
            wire_type(next) == SCALAR_FLOAT ? ", so annotate it `float`, or divide with `//`" : "");
    else
        part_add(&c->graph, loop_part(c, loop, variable, PART_SINK, "next"),
                 (Wire *[]){&variable->source[1], next}, 2);
}

static void end_loop(Compiler *c, LoopBuilder *loop) {
    ProgramGraph *g = &c->graph;
    context_enter(g, loop->context);
    vec_each (variable, &loop->carried)
        send_back(c, loop, variable);
    const char *doubt = arena_printf(&c->program->arena,
                                     "may have no value: the loop on line %u may not run at all; "
                                     "give it one before the loop",
                                     g->line)
                            .ptr;
    for (size_t i = 0; compile_may_go_on(c, 1) && i < c->function->locals.count; i++)
        if (loop->is_assigned[i])
            c->variables[i] = (Binding){NULL, doubt, c->variables[i].line};
    vec_each (variable, &loop->carried)
        *variable->place = variable->exit;
    g->context = loop->context->parent;
    g->scope = loop->outer_scope;
    vec_free(&loop->carried);
    table_free(&loop->searched);
}

void compile_while(Compiler *c, const Syntax *statement) {
    LoopBuilder loop = {0};
    begin_loop(c, &loop, statement, "while");
    begin_body(c, &loop, compile_test(c, statement->a));
    compile_block(c, statement->b);
    end_loop(c, &loop);
}

typedef struct RangeBounds {
    Wire *start, *stop, *step;
} RangeBounds;

static RangeBounds compile_range(Compiler *c, const Syntax *range) {
    Wire *given[3] = {0};
    size_t count = 0;
    const Syntax *argument = range->a;
    for (; argument && count < COUNT_OF(given); argument = argument->next) {
        Wire *value = compile_value(c, argument);
        if (wire_type(value) == SCALAR_FLOAT)
            value =
                compile_fail(c, "`range` takes ints, but this is a float; `//` divides to an int");
        given[count++] = compile_convert(c, value, SCALAR_INT);
    }
    if (argument || !count)
        given[0] = compile_fail(c, "`range` takes one, two or three arguments");
    if (count < 2)
        return (RangeBounds){compile_number(c, SCALAR_INT, 0), given[0]};
    return (RangeBounds){given[0], given[1], given[2]};
}

/* A constant is made anew inside the loop, which spares it an Enter. */
static Wire *bound_inside(Compiler *c, Wire *bound) {
    const Part *part = bound->part;
    return part->literal && !part->is_named ? part_constant(&c->graph, *part->literal) : bound;
}

static Wire *compare(Compiler *c, const char *op, Wire *left, Wire *right) {
    return part_op(&c->graph, op, SCALAR_BOOL, left, bound_inside(c, right));
}

/* Whether the range counts up, as a value; NULL if the step is a literal. */
static Wire *check_step(Compiler *c, const Syntax *step, Wire *value) {
    if (!value || step->kind == SYNTAX_LITERAL)
        return NULL;
    Syntax message = {.type = SCALAR_TEXT, .text = STR("the step of a range is 0")};
    Wire *zero = compile_number(c, SCALAR_INT, 0), *moves = compare(c, "NotEqual", value, zero);
    compile_assertion(c, moves, part_constant(&c->graph, message));
    Part up = {PART_OP, "Greater", SCALAR_BOOL, .name = STR("counts_up"),
               .awaited = compile_await_order(c)};
    return part_add_inside(&c->graph, up, (Wire *[]){value, zero}, 2);
}

static Wire *in_range(Compiler *c, Wire *counter, Wire *stop, const Syntax *step, Wire *counts_up) {
    if (!counts_up)
        return compare(c, step && step->number < 0 ? "Greater" : "Less", counter, stop);
    Wire *below = compare(c, "Less", counter, stop), *above = compare(c, "Greater", counter, stop);
    return part_add_inside(&c->graph, (Part){PART_OP, "SelectV2", SCALAR_BOOL},
                           (Wire *[]){counts_up, below, above}, 3);
}

/* The loop counts in a variable of its own, since the body may assign to the target. */
void compile_for(Compiler *c, const Syntax *statement) {
    const Syntax *step = range_step(statement->c), *target = statement->a;
    RangeBounds range = compile_range(c, statement->c);
    if (step && step->kind == SYNTAX_LITERAL && step->number == 0)
        program_fail(c->program, step->line, "the step of a range cannot be 0");
    Wire *counts_up = step ? check_step(c, step, range.step) : NULL;
    LoopBuilder loop = {.counter = range.start};
    carry(&loop, target->text, &loop.counter, NULL);
    begin_loop(c, &loop, statement, "for");
    begin_body(c, &loop, in_range(c, loop.counter, range.stop, step, counts_up));
    compile_bind(c, target, loop.counter);
    compile_block(c, statement->b);
    c->graph.line = statement->line;
    Wire *stride = range.step ? bound_inside(c, range.step) : compile_number(c, SCALAR_INT, 1);
    loop.counter = compile_arithmetic(c, "AddV2", loop.counter, stride);
    loop.counter->part->name = part_role(&c->graph, target->text, "step");
    end_loop(c, &loop);
}
