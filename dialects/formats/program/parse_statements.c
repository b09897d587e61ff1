/* Statements, functions, and the code around them. */
#include "dialects/formats/program/syntax.h"

#define AUGMENTED "+= -= *= /= //= %= **="

static Syntax *parse_block(Program *p);

static bool at_kind(const Program *p, TokenKind kind) {
    return !p->failed && p->token->kind == kind;
}

static bool accept_kind(Program *p, TokenKind kind) {
    bool found = at_kind(p, kind);
    p->token += found;
    return found;
}

Scalar scalar_named(Str name) {
    return str_is(name, "int")     ? SCALAR_INT
           : str_is(name, "float") ? SCALAR_FLOAT
           : str_is(name, "bool")  ? SCALAR_BOOL
                                   : SCALAR_NONE;
}

static Scalar parse_type(Program *p) {
    Scalar type = scalar_named(p->token->text);
    if (!type || !accept_kind(p, TOKEN_NAME))
        program_fail(p, p->token->line, "the only types are int, float and bool");
    return type;
}

static Local *local_named(Program *p, Str name) {
    Definition *function = p->definition;
    Slot *slot = map_slot(&function->locals, name);
    if (slot->item)
        return slot->item;
    Local *local = arena_new(&p->arena, Local);
    *local = (Local){name, (uint32_t)function->locals.count};
    table_put(&function->locals, slot, local);
    *(function->last_local ? &function->last_local->next : &function->first_local) = local;
    return function->last_local = local;
}

static void declare(Program *p, const Syntax *name) {
    if (name->kind != SYNTAX_NAME) {
        program_fail(p, name->line, "only a variable can be assigned to; `==` compares");
        return;
    }
    Local *local = local_named(p, name->text);
    if (name->type && local->declared && local->declared != name->type)
        program_fail(p, name->line, "`%.*s` already has another type", STR_ARG(name->text));
    local->declared = name->type ? name->type : local->declared;
}

static void declare_target(Program *p, const Syntax *target) {
    for (const Syntax *name = target->kind == SYNTAX_TUPLE ? target->a : target; name;
         name = name->next)
        declare(p, name);
}

/* `x += y` is `x = x + y`. */
static Syntax *parse_augmented(Program *p, Syntax *target) {
    Str sign = p->token++->text;
    declare(p, target);
    Syntax *value =
        syntax_new(p, (Syntax){SYNTAX_BINARY, target->line, .text = {sign.ptr, sign.len - 1},
                               .a = target, .b = syntax_expression(p)});
    return syntax_new(p, (Syntax){SYNTAX_ASSIGN, target->line, .a = target, .b = value});
}

static Syntax *parse_assignment(Program *p) {
    Syntax statement = {SYNTAX_ASSIGN, p->token->line};
    Syntax *last = syntax_expressions(p);
    if (syntax_at(p, AUGMENTED))
        return parse_augmented(p, last);
    if (last->kind == SYNTAX_NAME && syntax_accept(p, ":")) {
        last->type = parse_type(p);
        declare(p, last);
        if (!syntax_at(p, "="))
            return syntax_new(p, (Syntax){SYNTAX_EVALUATE, statement.line});
    }
    for (Syntax **tail = &statement.a; syntax_accept(p, "="); last = syntax_expressions(p)) {
        declare_target(p, last);
        *tail = last;
        tail = &last->next;
    }
    statement.b = last;
    return syntax_new(p, statement.a ? statement
                                     : (Syntax){SYNTAX_EVALUATE, statement.line, .a = last});
}

static bool at_statement_end(const Program *p) {
    return at_kind(p, TOKEN_NEWLINE) || syntax_at(p, ";");
}

static bool accept_docstring(Program *p) {
    return at_kind(p, TOKEN_STRING) && p->token[1].kind == TOKEN_NEWLINE &&
           accept_kind(p, TOKEN_STRING);
}

static Syntax *parse_simple(Program *p) {
    Syntax statement = {SYNTAX_EVALUATE, p->token->line};
    if (syntax_accept(p, "return")) {
        statement.kind = SYNTAX_RETURN;
        statement.a = at_statement_end(p) ? NULL : syntax_expressions(p);
    } else if (syntax_accept(p, "assert")) {
        statement.kind = SYNTAX_ASSERT;
        statement.a = syntax_expression(p);
        statement.b = syntax_accept(p, ",") ? syntax_expression(p) : NULL;
    } else if (syntax_at(p, "def")) {
        program_fail(p, statement.line, "define each function outside the others");
    } else if (syntax_at(p, "else elif")) {
        program_fail(p, statement.line, "this `%.*s` follows no `if` that is indented like it",
                     STR_ARG(p->token->text));
    } else if (!syntax_accept(p, "pass") && !accept_docstring(p)) {
        return parse_assignment(p);
    }
    return syntax_new(p, statement);
}

static Syntax *parse_simple_line(Program *p) {
    Syntax *first = parse_simple(p);
    for (Syntax *last = first; syntax_accept(p, ";") && !at_kind(p, TOKEN_NEWLINE);)
        last = last->next = parse_simple(p);
    if (!accept_kind(p, TOKEN_NEWLINE))
        syntax_fail_expecting(p, "an operator or the end of the line");
    return first;
}

static Syntax *parse_guarded(Program *p, Syntax *statement) {
    statement->a = syntax_expression(p);
    if (syntax_at(p, "="))
        program_fail(p, p->token->line, "`=` assigns; compare with `==`");
    statement->b = parse_block(p);
    return statement;
}

static Syntax *parse_if(Program *p, uint32_t line) {
    Syntax statement = {SYNTAX_IF, line};
    if (syntax_descend(p))
        parse_guarded(p, &statement);
    line = p->token->line;
    if (syntax_accept(p, "elif"))
        statement.c = parse_if(p, line);
    else if (syntax_accept(p, "else"))
        statement.c = parse_block(p);
    p->depth--;
    return syntax_new(p, statement);
}

static Syntax *parse_for(Program *p, uint32_t line) {
    Syntax statement = {SYNTAX_FOR, line, .a = syntax_name(p)};
    declare(p, statement.a);
    syntax_expect(p, "in");
    statement.c = syntax_expression(p);
    if (!syntax_is_call_of(statement.c, "range"))
        program_fail(p, line, "`for` can only go over a range, as in `for i in range(n):`");
    statement.b = parse_block(p);
    return syntax_new(p, statement);
}

static Syntax *parse_statement(Program *p) {
    uint32_t line = p->token->line;
    if (syntax_accept(p, "if"))
        return parse_if(p, line);
    if (!syntax_at(p, "while for"))
        return parse_simple_line(p);
    Syntax *loop = str_is(p->token++->text, "for")
                       ? parse_for(p, line)
                       : syntax_new(p, *parse_guarded(p, &(Syntax){SYNTAX_WHILE, line}));
    if (syntax_at(p, "else"))
        program_fail(p, p->token->line, "a loop's `else` is not in islet's subset of Python");
    return loop;
}

static Syntax *parse_block(Program *p) {
    uint32_t line = p->token->line;
    syntax_expect(p, ":");
    if (!accept_kind(p, TOKEN_NEWLINE))
        return parse_simple_line(p);
    if (!accept_kind(p, TOKEN_INDENT))
        program_fail(p, line, "an indented block must follow this line");
    Syntax *first = NULL, **tail = &first;
    for (syntax_descend(p); !p->failed && !accept_kind(p, TOKEN_DEDENT);)
        for (*tail = parse_statement(p); *tail;)
            tail = &(*tail)->next;
    p->depth--;
    return first;
}

static void parse_parameters(Program *p, Definition *definition) {
    syntax_expect(p, "(");
    for (Syntax **tail = &definition->parameters; !p->failed && !syntax_at(p, ")");
         tail = &(*tail)->next) {
        Syntax *name = *tail = syntax_name(p);
        name->type = syntax_accept(p, ":") ? parse_type(p) : SCALAR_NONE;
        if (map_get(&definition->locals, name->text))
            program_fail(p, name->line, "two parameters are called `%.*s`", STR_ARG(name->text));
        declare(p, name);
        if (syntax_at(p, "="))
            program_fail(p, name->line,
                         "a parameter cannot have a default; `feed` gives it a value");
        if (!syntax_accept(p, ","))
            break;
    }
    syntax_expect(p, ")");
}

/* The types of several results are found, so their annotation is passed over. */
static Scalar parse_result_type(Program *p) {
    if (!syntax_at(p, "None tuple Tuple ("))
        return parse_type(p);
    while (!at_kind(p, TOKEN_NEWLINE) && !syntax_at(p, ":"))
        p->token++;
    return SCALAR_NONE;
}

static void parse_definition(Program *p) {
    const Syntax *name = syntax_name(p);
    Definition *definition = p->definition = arena_new(&p->arena, Definition);
    *definition = (Definition){name->text, name->line};
    vec_push(&p->definitions, definition);
    Slot *slot = map_slot(&p->by_name, name->text);
    if (slot->item)
        program_fail(p, name->line, "`%.*s` is defined twice", STR_ARG(name->text));
    table_put(&p->by_name, slot, definition);
    parse_parameters(p, definition);
    definition->result = syntax_accept(p, "->") ? parse_result_type(p) : SCALAR_NONE;
    definition->body = parse_block(p);
}

/* Code that only tries the functions out is no part of the graph, so it may be any Python. */
static void skip_statement(Program *p) {
    for (int depth = 0; !at_kind(p, TOKEN_END);) {
        const SourceToken *token = p->token++;
        depth += (token->kind == TOKEN_INDENT) - (token->kind == TOKEN_DEDENT);
        if (token->kind == TOKEN_NAME)
            map_pair(&p->mentioned, &p->arena, token->text)->value = p;
        if (token->kind == TOKEN_NAME && syntax_at(p, "= in " AUGMENTED))
            map_pair(&p->globals, &p->arena, token->text)->value = NULL;
        bool ends = token->kind == TOKEN_NEWLINE || token->kind == TOKEN_DEDENT;
        if (ends && depth <= 0 && !at_kind(p, TOKEN_INDENT))
            return;
    }
}

/* Reads `NAME = NUMBER`, with a type or without, if that is what the line holds. */
static bool accept_constant(Program *p) {
    const SourceToken *name = p->token++;
    Scalar type =
        syntax_accept(p, ":") && scalar_named(p->token->text) ? parse_type(p) : SCALAR_NONE;
    const SourceToken *value = syntax_accept(p, "=") ? p->token : NULL;
    syntax_accept(p, "-");
    bool is_constant = value && (accept_kind(p, TOKEN_NUMBER) || syntax_accept(p, "True False")) &&
                       at_kind(p, TOKEN_NEWLINE);
    p->token = is_constant ? value : name;
    if (!is_constant)
        return false;
    Syntax *literal = syntax_expression(p);
    literal->type = MAX(literal->type, type);
    size_t known = p->globals.count;
    Pair *global = map_pair(&p->globals, &p->arena, name->text);
    global->value = p->globals.count > known ? literal : NULL;
    return accept_kind(p, TOKEN_NEWLINE) || p->failed;
}

static void parse_top_level(Program *p) {
    const SourceToken *first = p->token;
    if (syntax_accept(p, "def")) {
        parse_definition(p);
    } else if (at_kind(p, TOKEN_STRING) || syntax_at(p, "assert") ||
               (syntax_at(p, "if") && str_is(first[1].text, "__name__"))) {
        skip_statement(p);
    } else if (syntax_at(p, "if while for return")) {
        program_fail(p, first->line, "put this inside a function, which begins like `def f(n):`");
    } else {
        syntax_name(p);
        if (!syntax_at(p, "( = , : " AUGMENTED))
            syntax_fail_expecting(p, "`(` or `=`");
        p->token = first;
        if (!p->failed && !accept_constant(p))
            skip_statement(p);
    }
}

void program_parse(Program *p) {
    for (p->token = p->tokens.items; !p->failed && !at_kind(p, TOKEN_END);)
        parse_top_level(p);
    if (!p->definitions.count)
        program_fail(p, 1, "there is no function here; begin one like `def f(n):`");
}
