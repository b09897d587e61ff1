/* Calls of the program's functions and of Python's own, and the order of prints and asserts. */
#include "dialects/formats/program/compiler.h"

Part *compile_await_order(Compiler *c) {
    ProgramGraph *g = &c->graph;
    Wire *order = c->order ? wire_into(g, c->order, g->context) : NULL;
    /* A control edge from a Switch would be live in both branches. */
    if (order && order->part->kind == PART_SWITCH)
        order =
            part_add(g, (Part){PART_OP, "Identity", SCALAR_BOOL, .name = STR("order")}, &order, 1);
    return order ? order->part : NULL;
}

static void add_effect(Compiler *c, Part model, Wire *const *inputs, size_t count) {
    model.awaited = compile_await_order(c);
    c->order = part_add_inside(&c->graph, model, inputs, count);
}

void compile_assertion(Compiler *c, Wire *test, Wire *message) {
    add_effect(c, (Part){PART_OP, "Assert", .name = STR("assert")}, (Wire *[]){test, message}, 2);
}

static Wire *text_constant(Compiler *c, Str text) {
    return part_constant(&c->graph, (Syntax){.type = SCALAR_TEXT, .text = text});
}

Wire *compile_text(Compiler *c, const Syntax *expression) {
    if (expression->type == SCALAR_TEXT)
        return text_constant(c, expression->text);
    Wire *inputs[3] = {compile_value(c, expression)};
    if (wire_type(inputs[0]) == SCALAR_BOOL) {
        inputs[1] = text_constant(c, STR("True"));
        inputs[2] = text_constant(c, STR("False"));
        return part_add_inside(&c->graph, (Part){PART_OP, "SelectV2", SCALAR_TEXT}, inputs, 3);
    }
    Str attrs = wire_type(inputs[0]) == SCALAR_FLOAT ? STR("shortest = true") : STR("");
    return part_add_inside(&c->graph, (Part){PART_OP, "AsString", SCALAR_TEXT, .attrs = attrs},
                           inputs, 1);
}

static void compile_print(Compiler *c, const Syntax *call) {
    WireList words = {0};
    for (const Syntax *argument = call->a; argument; argument = argument->next)
        vec_push(&words, compile_text(c, argument));
    Part join = {PART_OP, "StringJoin", SCALAR_TEXT, .attrs = STR("separator = \" \"")};
    Wire *line = words.count > 1 ? part_add_inside(&c->graph, join, words.items, words.count)
                 : words.count   ? words.items[0]
                                 : text_constant(c, STR(""));
    add_effect(c,
               (Part){PART_OP, "PrintV2", .attrs = STR("output_stream = \"stdout\""),
                      .name = STR("print")},
               &line, 1);
    vec_free(&words);
}

static Wire *compile_extreme(Compiler *c, Str name, const WireList *arguments) {
    if (arguments->count < 2)
        return compile_fail(c, "`%.*s` takes two or more arguments", STR_ARG(name));
    Wire *result = arguments->items[0];
    for (size_t i = 1; i < arguments->count; i++)
        result = compile_arithmetic(c, str_is(name, "min") ? "Minimum" : "Maximum", result,
                                    arguments->items[i]);
    return result;
}

static Wire *compile_builtin(Compiler *c, Str name, const WireList *arguments) {
    if (str_is(name, "min") || str_is(name, "max"))
        return compile_extreme(c, name, arguments);
    Scalar type = scalar_named(name);
    if (!type && !str_is(name, "abs"))
        return compile_fail(
            c,
            "`%.*s` is not a function of this file, nor print, abs, min, max, int, float or bool",
            STR_ARG(name));
    if (arguments->count != 1)
        return compile_fail(c, "`%.*s` takes one argument", STR_ARG(name));
    Wire *value = arguments->items[0];
    if (type)
        return compile_convert(c, value, type);
    type = MAX(wire_type(value), SCALAR_INT);
    return part_op(&c->graph, "Abs", type, compile_convert(c, value, type), NULL);
}

static void bind_parameters(Compiler *c, const WireList *arguments) {
    const Definition *function = c->function;
    size_t count = 0;
    for (const Syntax *name = function->parameters; name; name = name->next, count++) {
        if (count >= arguments->count)
            continue;
        Part *part = arguments->items[count]->part;
        part->name = part->is_named ? part->name : name->text;
        part->is_named = true;
        compile_bind(c, name, arguments->items[count]);
    }
    if (count != arguments->count)
        program_fail(c->program, c->graph.line, "`%.*s` takes %zu argument%s, but is given %zu",
                     STR_ARG(function->name), count, plural(count), arguments->count);
}

static void compile_return(Compiler *c, const Syntax *statement, WireList *results) {
    const Definition *function = c->function;
    c->graph.line = statement->line;
    compile_values(c, statement->a, results);
    if (results->count == 1)
        results->items[0] =
            compile_as_declared(c, results->items[0], function->result, function->name);
}

const Syntax *compile_body(Compiler *c, Definition *function, const WireList *arguments,
                           WireList *results) {
    Definition *caller = c->function;
    Binding *variables = c->variables;
    c->function = function;
    c->variables = arena_array(&c->program->arena, Binding, function->locals.count);
    compile_may_go_on(c, function->locals.count);
    function->is_being_called = true;
    bind_parameters(c, arguments);
    const Syntax *statement = function->body;
    for (; statement && (statement->next || statement->kind != SYNTAX_RETURN);
         statement = statement->next)
        compile_statement(c, statement);
    if (statement && statement->a)
        compile_return(c, statement, results);
    function->is_being_called = false;
    c->function = caller;
    c->variables = variables;
    return statement;
}

static void compile_inline(Compiler *c, Definition *callee, const WireList *arguments,
                           WireList *results) {
    ProgramGraph *g = &c->graph;
    if (callee->is_being_called)
        program_fail(c->program, g->line,
                     "`%.*s` would call itself, which a graph cannot do; use a loop",
                     STR_ARG(callee->name));
    Str scope = g->scope;
    uint32_t line = g->line;
    c->depth++;
    g->scope = scope_open(g, callee->name);
    if (compile_may_go_on(c, 1))
        compile_body(c, callee, arguments, results);
    c->depth--;
    g->scope = scope;
    g->line = line;
}

void compile_call(Compiler *c, const Syntax *call, WireList *results) {
    Definition *callee = map_get(&c->program->by_name, call->text);
    if (map_get(&c->function->locals, call->text))
        program_fail(c->program, call->line, "`%.*s` is a variable here, so it cannot be called",
                     STR_ARG(call->text));
    if (!callee && syntax_is_call_of(call, "print")) {
        compile_print(c, call);
        return;
    }
    WireList arguments = {0};
    for (const Syntax *argument = call->a; argument; argument = argument->next)
        vec_push(&arguments, compile_value(c, argument));
    if (callee)
        compile_inline(c, callee, &arguments, results);
    else
        vec_push(results, compile_builtin(c, call->text, &arguments));
    vec_free(&arguments);
}
