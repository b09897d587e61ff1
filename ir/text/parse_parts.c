/* The parts of an op that generic and custom syntax share: operands, types and attributes. */
#include "ir/text/parser.h"

bool parse_sees_operand(const Parser *p) {
    return parse_sees(p, '%') && !(parse_on_new_line(p) && scan_at_definition(p->at));
}

static bool expect_value_name(Parser *p) {
    if (!parse_sees(p, '%') || !char_is(p->at[1], CHAR_NAME))
        parse_expected(p, "a value such as %0");
    return !p->error;
}

void parse_operand(Parser *p) {
    if (!expect_value_name(p))
        return;
    const char *end = NULL;
    vec_push(&p->operands, (Operand){names_resolve(p, p->at, &end), p->module->unknown_type});
    parse_advance(p, end);
}

size_t parse_operands(Parser *p) {
    size_t before = p->operands.count;
    if (parse_sees_operand(p)) {
        do
            parse_operand(p);
        while (parse_accept(p, ','));
    }
    return p->operands.count - before;
}

size_t parse_operands_in_parentheses(Parser *p) {
    size_t before = p->operands.count;
    for (bool more = parse_open(p, '(', ')'); more; more = parse_next(p, ')'))
        parse_operand(p);
    return p->operands.count - before;
}

static void check_type_count(Parser *p, size_t given, size_t wanted) {
    if (given != wanted)
        parse_fail(p, "%zu type%s given for %zu operand%s", given, given == 1 ? " is" : "s are",
                   wanted, plural(wanted));
}

void parse_operand_types(Parser *p, size_t first) {
    size_t wanted = draft_operand_count(p) - first, given = 0;
    do {
        const Type *type = parse_type(p);
        if (given < wanted)
            p->operands.items[p->draft->operands + first + given].type = type;
        given++;
    } while (parse_accept(p, ','));
    check_type_count(p, given, wanted);
}

void parse_terminator(Parser *p) {
    parse_optional_attrs(p);
    if (parse_operands(p)) {
        parse_expect(p, ':');
        parse_operand_types(p, 0);
    }
    parse_optional_attrs(p);
}

void parse_result_types(Parser *p) {
    if (!parse_sees(p, '(')) {
        draft_add_result(p, parse_type(p));
        return;
    }
    for (bool more = parse_open(p, '(', ')'); more; more = parse_next(p, ')'))
        draft_add_result(p, parse_type(p));
}

bool parse_sees_signature(const Parser *p) {
    if (!parse_sees(p, '!'))
        return parse_sees(p, '(');
    const Alias *alias =
        module_alias(p->module, str_between(p->at, scan_while(p->at + 1, CHAR_NAME)));
    return alias && alias->attr->type->kind == TYPE_FUNCTION;
}

static void parse_signature_alias(Parser *p) {
    const Type *type = parse_type(p);
    if (type->kind != TYPE_FUNCTION)
        parse_fail(p, "expected a function type, but found %s", type->text.ptr);
    check_type_count(p, type->input_count, draft_operand_count(p));
    for (uint32_t i = 0; !p->error && i < type->part_count; i++) {
        if (i < type->input_count)
            p->operands.items[p->draft->operands + i].type = type->parts[i];
        else
            draft_add_result(p, type->parts[i]);
    }
}

void parse_signature(Parser *p) {
    if (parse_sees(p, '!')) {
        parse_signature_alias(p);
        return;
    }
    size_t count = draft_operand_count(p);
    if (parse_open(p, '(', ')')) {
        parse_operand_types(p, 0);
        parse_expect(p, ')');
    } else if (count) {
        parse_fail(p, "no types are given for %zu operand%s", count, plural(count));
    }
    if (!parse_accept_arrow(p))
        parse_expected(p, "'->' and the result types");
    parse_result_types(p);
}

Argument parse_argument(Parser *p) {
    if (!expect_value_name(p))
        return (Argument){.name = "", .type = p->module->unknown_type};
    Argument argument = {.name = p->at + 1};
    parse_advance(p, str_end(scan_name(argument.name)));
    parse_expect(p, ':');
    argument.type = parse_type(p);
    return argument;
}

void draft_type_operands(Parser *p, size_t first, const Type *type) {
    for (size_t i = p->draft->operands + first; i < p->operands.count; i++)
        p->operands.items[i].type = type;
}

void draft_add_result(Parser *p, const Type *type) {
    vec_push(&p->results, type);
}

void draft_guess_results(Parser *p, uint32_t still_to_come) {
    while (p->results.count - p->draft->results + still_to_come < p->draft->named_results)
        draft_add_result(p, p->module->unknown_type);
}

void draft_add_property(Parser *p, const char *name, const Attr *value) {
    vec_push(&p->entries, (Entry){str_of(name), value, IN_PROPERTIES});
}

const Attr *draft_attr(const Parser *p, const char *name) {
    for (size_t i = p->draft->entries; i < p->entries.count; i++)
        if (str_is(p->entries.items[i].name, name))
            return p->entries.items[i].value;
    return dict_get(p->draft->dict, name);
}

void parse_optional_attrs(Parser *p) {
    if (parse_sees(p, '{') && p->at[1] != '-')
        p->draft->dict = parse_dict(p, IN_ATTRIBUTES);
}

void parse_optional_attrs_with_keyword(Parser *p) {
    if (parse_accept_word(p, "attributes"))
        p->draft->dict = parse_dict(p, IN_ATTRIBUTES);
}
