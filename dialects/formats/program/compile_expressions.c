/* Expressions, with Python's meaning. */
#include "dialects/formats/program/compiler.h"

enum { MAX_PARTS = 100000, MAX_WORK = 2000000 };

static const struct {
    const char *sign, *op;
} operators[] = {
    {"+", "AddV2"},      {"-", "Sub"},          {"*", "Mul"},           {"/", "RealDiv"},
    {"//", "FloorDiv"},  {"%", "FloorMod"},     {"**", "Pow"},          {"<", "Less"},
    {"<=", "LessEqual"}, {">", "Greater"},      {">=", "GreaterEqual"}, {"==", "Equal"},
    {"!=", "NotEqual"},  {"and", "LogicalAnd"}, {"or", "LogicalOr"},
};

static const char *op_for(Str sign) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(operators) && !str_is(sign, operators[i].sign))
        i++;
    return operators[i].op;
}

bool compile_may_go_on(Compiler *c, size_t work) {
    c->work += work;
    if (c->depth > 2 * PROGRAM_MAX_DEPTH)
        program_fail(c->program, c->graph.line, "calls and blocks are nested too deeply here");
    if (c->work > MAX_WORK || c->graph.parts.count > MAX_PARTS)
        program_fail(c->program, c->graph.line,
                     "the graph gets too large here; each call makes a copy of its function");
    return !c->program->failed;
}

Wire *compile_number(Compiler *c, Scalar type, double number) {
    return part_constant(&c->graph, (Syntax){.type = type, .number = number});
}

const char *scalar_name(Scalar type) {
    return type == SCALAR_BOOL ? "a bool" : type == SCALAR_INT ? "an int" : "a float";
}

Wire *compile_convert(Compiler *c, Wire *value, Scalar type) {
    if (wire_type(value) == type)
        return value;
    if (type == SCALAR_BOOL)
        return part_op(&c->graph, "NotEqual", type, value, compile_number(c, wire_type(value), 0));
    if (value->part->literal && !value->part->is_named && type > wire_type(value))
        return compile_number(c, type, value->part->literal->number + 0.0);
    return part_op(&c->graph, "Cast", type, value, NULL);
}

Wire *compile_as_declared(Compiler *c, Wire *value, Scalar declared, Str name) {
    if (declared && wire_type(value) > declared)
        return compile_fail(c, "`%.*s` is declared as %s, but this is %s", STR_ARG(name),
                            scalar_name(declared), scalar_name(wire_type(value)));
    return declared ? compile_convert(c, value, declared) : value;
}

static Scalar wider_type(const Wire *left, const Wire *right, Scalar least) {
    Scalar type = MAX(wire_type(left), wire_type(right));
    return MAX(type, least);
}

static Wire *combine(Compiler *c, Part model, Scalar type, Wire *left, Wire *right) {
    Wire *inputs[2];
    inputs[0] = compile_convert(c, left, type);
    inputs[1] = compile_convert(c, right, type);
    return part_add_inside(&c->graph, model, inputs, 2);
}

Wire *compile_arithmetic(Compiler *c, const char *op, Wire *left, Wire *right) {
    Scalar type = wider_type(left, right, SCALAR_INT);
    return combine(c, (Part){PART_OP, op, type}, type, left, right);
}

static bool can_fail(const Syntax *binary) {
    bool is_partial =
        str_is(binary->text, "//") || str_is(binary->text, "%") || str_is(binary->text, "**");
    return is_partial && !(binary->b->kind == SYNTAX_LITERAL && binary->b->number > 0);
}

/* Whether computing it when Python would not could make no difference. */
static bool is_harmless(Compiler *c, const Syntax *syntax) {
    if (!syntax || !compile_may_go_on(c, 1))
        return true;
    if (syntax->kind == SYNTAX_CALL || (syntax->kind == SYNTAX_BINARY && can_fail(syntax)))
        return false;
    return is_harmless(c, syntax->a) && is_harmless(c, syntax->b) && is_harmless(c, syntax->c);
}

static Wire *compile_binary(Compiler *c, const Syntax *binary) {
    Wire *left = compile_value(c, binary->a), *right = compile_value(c, binary->b);
    const Syntax *literal = right->part->literal;
    bool gives_float =
        str_is(binary->text, "/") || (str_is(binary->text, "**") && literal && literal->number < 0);
    Scalar type = wider_type(left, right, gives_float ? SCALAR_FLOAT : SCALAR_INT);
    Part model = {PART_OP, op_for(binary->text), type};
    /* An assert that guards a division must get to fail first. */
    if (type == SCALAR_INT && can_fail(binary))
        model.awaited = compile_await_order(c);
    return combine(c, model, type, left, right);
}

static Wire *compile_unary(Compiler *c, const Syntax *unary) {
    if (str_is(unary->text, "not"))
        return part_op(&c->graph, "LogicalNot", SCALAR_BOOL, compile_test(c, unary->a), NULL);
    Wire *value = compile_value(c, unary->a);
    value = compile_convert(c, value, wider_type(value, value, SCALAR_INT));
    return str_is(unary->text, "-") ? part_op(&c->graph, "Neg", wire_type(value), value, NULL)
                                    : value;
}

/* One side of an expression that branches: a value, an expression, or the rest of a comparison. */
typedef struct Arm {
    Wire *value;
    const Syntax *syntax;
    Wire *(*compile)(Compiler *, const Syntax *);
} Arm;

static Wire *compile_links(Compiler *c, Wire *left, const Syntax *link);

static Wire *compile_arm(Compiler *c, Arm arm) {
    if (arm.compile)
        return arm.compile(c, arm.syntax);
    return arm.syntax ? compile_links(c, arm.value, arm.syntax) : arm.value;
}

static Wire *compile_arms(Compiler *c, Wire *test, const char *name, Arm if_true, Arm if_false) {
    Branching branching = compile_branching(c, test, name);
    Wire *values[2];
    values[1] = compile_arm(c, if_true);
    compile_other_branch(c, &branching);
    values[0] = compile_arm(c, if_false);
    compile_join(c, &branching);
    if (wire_type(values[0]) != wire_type(values[1]))
        return compile_fail(c, "this `%s` gives either %s or %s; make both the same type", name,
                            scalar_name(wire_type(values[1])), scalar_name(wire_type(values[0])));
    return fork_merge(&c->graph, branching.fork, values, STR("value"));
}

/* `and` and `or` give one of their operands, and compute the second only if they need it. */
static Wire *short_circuit(Compiler *c, Str sign, Wire *left, Arm right) {
    if (is_harmless(c, right.syntax))
        right = (Arm){compile_arm(c, right)};
    if (!right.syntax && wider_type(left, right.value, SCALAR_BOOL) == SCALAR_BOOL)
        return part_op(&c->graph, op_for(sign), SCALAR_BOOL, left, right.value);
    Wire *test = compile_convert(c, left, SCALAR_BOOL);
    return str_is(sign, "and") ? compile_arms(c, test, "and", right, (Arm){left})
                               : compile_arms(c, test, "or", (Arm){left}, right);
}

static Wire *compile_links(Compiler *c, Wire *left, const Syntax *link) {
    Wire *right = compile_value(c, link->a);
    bool is_equality = str_is(link->text, "==") || str_is(link->text, "!=");
    Scalar type = wider_type(left, right, is_equality ? SCALAR_BOOL : SCALAR_INT);
    Wire *test = combine(c, (Part){PART_OP, op_for(link->text), SCALAR_BOOL}, type, left, right);
    c->depth++;
    test = link->b ? short_circuit(c, STR("and"), test, (Arm){right, link->b}) : test;
    c->depth--;
    return test;
}

/* `compile` is for the operands that may become the result. */
static Wire *compile_selection(Compiler *c, const Syntax *syntax,
                               Wire *compile(Compiler *, const Syntax *)) {
    Arm second = {NULL, syntax->b, compile};
    if (syntax->kind == SYNTAX_LOGICAL)
        return short_circuit(c, syntax->text, compile(c, syntax->a), second);
    return compile_arms(c, compile_test(c, syntax->a), "if", second,
                        (Arm){NULL, syntax->c, compile});
}

static Wire *compile_name(Compiler *c, Str name) {
    const Local *local = map_get(&c->function->locals, name);
    const Binding *binding = local ? &c->variables[local->index] : NULL;
    if (binding && binding->wire)
        return binding->wire;
    if (binding)
        return compile_fail(c, "`%.*s` %s", STR_ARG(name),
                            binding->doubt ? binding->doubt : "has no value yet");
    const Pair *global = map_get(&c->program->globals, name);
    if (global && global->value && ((const Syntax *)global->value)->kind == SYNTAX_LITERAL) {
        Wire *constant = part_constant(&c->graph, *(const Syntax *)global->value);
        constant->part->name = name;
        return constant;
    }
    if (global)
        return compile_fail(c, "`%.*s` is not a constant that is set once; make it a parameter",
                            STR_ARG(name));
    return compile_fail(c, "there is no variable called `%.*s`", STR_ARG(name));
}

static Wire *compile_single(Compiler *c, const Syntax *expression) {
    WireList values = {0};
    compile_values(c, expression, &values);
    Wire *value = values.count == 1 && expression->kind == SYNTAX_CALL
                      ? values.items[0]
                      : compile_fail(c, "one value is needed here, but this gives %s",
                                     values.count ? "a tuple" : "none");
    vec_free(&values);
    return value;
}

static Wire *compile_by_kind(Compiler *c, const Syntax *expression) {
    switch (expression->kind) {
    case SYNTAX_LITERAL:
        return expression->type == SCALAR_TEXT
                   ? compile_fail(c, "a string can only be printed, or be an assert's message")
                   : part_constant(&c->graph, *expression);
    case SYNTAX_NAME:
        return compile_name(c, expression->text);
    case SYNTAX_UNARY:
        return compile_unary(c, expression);
    case SYNTAX_BINARY:
        return compile_binary(c, expression);
    case SYNTAX_COMPARISON:
        return compile_links(c, compile_value(c, expression->a), expression->b);
    case SYNTAX_LOGICAL:
    case SYNTAX_CHOICE:
        return compile_selection(c, expression, compile_value);
    default:
        return compile_single(c, expression);
    }
}

static Wire *compile_truth(Compiler *c, const Syntax *expression) {
    if (expression->kind == SYNTAX_LOGICAL || expression->kind == SYNTAX_CHOICE)
        return compile_selection(c, expression, compile_test);
    return compile_convert(c, compile_by_kind(c, expression), SCALAR_BOOL);
}

static Wire *on_its_line(Compiler *c, const Syntax *expression,
                         Wire *compile(Compiler *, const Syntax *)) {
    uint32_t line = c->graph.line;
    c->graph.line = expression->line;
    c->depth++;
    Wire *value =
        compile_may_go_on(c, 1) ? compile(c, expression) : compile_number(c, SCALAR_BOOL, 0);
    c->depth--;
    c->graph.line = line;
    return value;
}

Wire *compile_value(Compiler *c, const Syntax *expression) {
    return on_its_line(c, expression, compile_by_kind);
}

Wire *compile_test(Compiler *c, const Syntax *expression) {
    return on_its_line(c, expression, compile_truth);
}

void compile_values(Compiler *c, const Syntax *expression, WireList *values) {
    if (expression->kind == SYNTAX_CALL)
        compile_call(c, expression, values);
    else if (expression->kind != SYNTAX_TUPLE)
        vec_push(values, compile_value(c, expression));
    else
        for (const Syntax *item = expression->a; item; item = item->next)
            vec_push(values, compile_value(c, item));
}
