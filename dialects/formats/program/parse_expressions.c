/* Expressions, by recursive descent, and what the whole parser shares. */
#include "dialects/formats/program/syntax.h"
#include "ir/text/scan.h"

static const char keywords[] =
    "and def elif else for if in not or pass return while assert True False";

static const struct {
    const char *words, *advice;
} outside_subset[] = {
    {"break continue", "; put the reason to stop in the loop's condition, or use an `if`"},
    {"import from", "; a program has only its own functions"},
    {"global nonlocal", "; pass the value in, and return the new one"},
    {"[ { None .", ", whose only values are ints, floats and bools"},
    {"is", "; compare with `==`"},
    {"& | ^ ~ << >> &= |= ^= <<= >>= !", "; use arithmetic, or `and`, `or` and `not`"},
    {"class lambda try except finally raise with as yield del async await @", ""},
};

/* NULL unless the token is Python that the subset lacks. */
static const char *advice_for(const SourceToken *token) {
    for (size_t i = 0; i < COUNT_OF(outside_subset); i++)
        if (word_is_among(token->text, outside_subset[i].words))
            return outside_subset[i].advice;
    return NULL;
}

bool syntax_at(const Program *p, const char *text) {
    return !p->failed && word_is_among(p->token->text, text);
}

bool syntax_accept(Program *p, const char *text) {
    bool found = syntax_at(p, text);
    p->token += found;
    return found;
}

void syntax_fail_expecting(Program *p, const char *wanted) {
    const SourceToken *token = p->token;
    if (advice_for(token))
        program_fail(p, token->line, "`%.*s` is not in islet's subset of Python%s",
                     STR_ARG(token->text), advice_for(token));
    else if (token->kind == TOKEN_INDENT)
        program_fail(p, token->line, "this line is indented, but no block begins before it");
    else if (token->kind == TOKEN_STRING)
        program_fail(p, token->line, "expected %s before the string", wanted);
    else if (token->text.len)
        program_fail(p, token->line, "expected %s before `%.*s`", wanted, STR_ARG(token->text));
    else
        program_fail(p, token->line, "expected %s at the end of the line", wanted);
}

void syntax_expect(Program *p, const char *text) {
    if (!syntax_accept(p, text))
        syntax_fail_expecting(p, arena_printf(&p->arena, "`%s`", text).ptr);
}

static bool check_depth(Program *p, uint32_t depth, uint32_t line) {
    return depth <= PROGRAM_MAX_DEPTH ||
           program_fail(p, line, "this is too long or too deeply nested; split it up");
}

bool syntax_descend(Program *p) {
    return check_depth(p, ++p->depth, p->token->line) && !p->failed;
}

Syntax *syntax_new(Program *p, Syntax model) {
    const Syntax *parts[] = {model.a, model.b, model.c};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const Syntax *part = parts[i]; part; part = part->next)
            model.height = MAX(model.height, part->height + 1);
    check_depth(p, model.height, model.line);
    return arena_copy(&p->arena, &model, sizeof model);
}

bool syntax_is_call_of(const Syntax *syntax, const char *name) {
    return syntax->kind == SYNTAX_CALL && str_is(syntax->text, name);
}

Syntax *syntax_name(Program *p) {
    const SourceToken *token = p->token;
    if (token->kind != TOKEN_NAME || word_is_among(token->text, keywords) || advice_for(token))
        syntax_fail_expecting(p, "a name or a value");
    for (size_t i = 0; i < token->text.len; i++)
        if ((unsigned char)token->text.ptr[i] >= 0x80)
            program_fail(p, token->line,
                         "`%.*s` cannot name a node: use only A to Z, a to z, digits and _",
                         STR_ARG(token->text));
    p->token += !p->failed;
    return syntax_new(p, (Syntax){SYNTAX_NAME, token->line, .text = token->text});
}

static Syntax *operation(Program *p, SyntaxKind kind, const SourceToken *sign, Syntax *a,
                         Syntax *b) {
    return syntax_new(p, (Syntax){kind, sign->line, .text = sign->text, .a = a, .b = b});
}

static Syntax *parse_call(Program *p, Syntax call) {
    call.kind = SYNTAX_CALL;
    for (Syntax **tail = &call.a; !p->failed && !syntax_at(p, ")"); tail = &(*tail)->next) {
        *tail = syntax_expression(p);
        if (syntax_at(p, "="))
            program_fail(p, p->token->line, "give arguments by position, without their names");
        if (!syntax_accept(p, ","))
            break;
    }
    syntax_expect(p, ")");
    if (!str_eq(call.text, p->definition->name))
        map_pair(&p->called, &p->arena, call.text)->value = p->definition;
    return syntax_new(p, call);
}

static Syntax *parse_atom(Program *p) {
    const SourceToken *token = p->token;
    if (token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING)
        return syntax_literal(p);
    if (syntax_accept(p, "True False"))
        return syntax_new(p, (Syntax){SYNTAX_LITERAL, token->line, .type = SCALAR_BOOL,
                                      .number = str_is(token->text, "True")});
    if (syntax_accept(p, "(")) {
        Syntax *inner = syntax_expressions(p);
        syntax_expect(p, ")");
        return inner;
    }
    Syntax *name = syntax_name(p);
    return syntax_accept(p, "(") ? parse_call(p, *name) : name;
}

static Syntax *nested(Program *p, Syntax *parse(Program *)) {
    Syntax *syntax = syntax_descend(p) ? parse(p) : syntax_new(p, (Syntax){0});
    p->depth--;
    return syntax;
}

static Syntax *parse_factor(Program *p) {
    const SourceToken *sign = p->token;
    if (syntax_accept(p, "- +")) {
        Syntax *operand = nested(p, parse_factor);
        bool is_number = operand->type == SCALAR_INT || operand->type == SCALAR_FLOAT;
        if (operand->kind != SYNTAX_LITERAL || !is_number)
            return operation(p, SYNTAX_UNARY, sign, operand, NULL);
        operand->number *= str_is(sign->text, "-") ? -1 : 1;
        return operand;
    }
    Syntax *base = parse_atom(p);
    sign = p->token;
    return syntax_accept(p, "**") ? operation(p, SYNTAX_BINARY, sign, base, nested(p, parse_factor))
                                  : base;
}

static Syntax *parse_chain(Program *p, SyntaxKind kind, const char *signs,
                           Syntax *parse_operand(Program *)) {
    Syntax *left = parse_operand(p);
    for (const SourceToken *sign = p->token; syntax_accept(p, signs); sign = p->token)
        left = operation(p, kind, sign, left, parse_operand(p));
    return left;
}

static Syntax *parse_product(Program *p) {
    return parse_chain(p, SYNTAX_BINARY, "* / // %", parse_factor);
}

static Syntax *parse_sum(Program *p) {
    return parse_chain(p, SYNTAX_BINARY, "+ -", parse_product);
}

/* Each link holds the rest of the chain as its second part. */
static Syntax *parse_links(Program *p) {
    const SourceToken *sign = p->token;
    if (!syntax_accept(p, "< <= > >= == !="))
        return NULL;
    Syntax *operand = parse_sum(p);
    return operation(p, SYNTAX_LINK, sign, operand, nested(p, parse_links));
}

static Syntax *parse_negation(Program *p) {
    const SourceToken *first = p->token;
    if (syntax_accept(p, "not"))
        return operation(p, SYNTAX_UNARY, first, nested(p, parse_negation), NULL);
    Syntax *left = parse_sum(p), *links = parse_links(p);
    if (syntax_at(p, "in not"))
        program_fail(p, p->token->line, "`in` is only for `for`; compare with `==` or `<`");
    return links ? operation(p, SYNTAX_COMPARISON, first, left, links) : left;
}

static Syntax *parse_conjunction(Program *p) {
    return parse_chain(p, SYNTAX_LOGICAL, "and", parse_negation);
}

static Syntax *parse_disjunction(Program *p) {
    return parse_chain(p, SYNTAX_LOGICAL, "or", parse_conjunction);
}

static Syntax *parse_choice(Program *p) {
    Syntax choice = {SYNTAX_CHOICE, p->token->line};
    choice.b = parse_disjunction(p);
    if (!syntax_accept(p, "if"))
        return choice.b;
    choice.a = parse_disjunction(p);
    syntax_expect(p, "else");
    choice.c = syntax_expression(p);
    return syntax_new(p, choice);
}

Syntax *syntax_expression(Program *p) {
    return nested(p, parse_choice);
}

Syntax *syntax_expressions(Program *p) {
    Syntax *first = syntax_expression(p);
    if (!syntax_at(p, ","))
        return first;
    for (Syntax *last = first;
         syntax_accept(p, ",") && p->token->kind != TOKEN_NEWLINE && !syntax_at(p, ") = ;");)
        last = last->next = syntax_expression(p);
    return syntax_new(p, (Syntax){SYNTAX_TUPLE, first->line, .a = first});
}
