#include "ir/dense.h"
#include "ir/text/parser.h"

enum { LONGEST_USUAL_DICT = 400 };

static const Attr *finish(Parser *p, Attr attr) {
    return p->error ? attr_unit(p->module) : attr_intern(p->module, &attr);
}

static const Attr *finish_with_optional_type(Parser *p, Attr attr) {
    if (parse_accept(p, ':'))
        attr.type = parse_type(p);
    return finish(p, attr);
}

/* Takes the entries from `base` up off the stack. They stay readable until the next push. */
static Attr with_entries(Parser *p, Attr attr, size_t base) {
    attr.entries = vec_from(&p->entries, base);
    attr.count = (uint32_t)(p->entries.count - base);
    p->entries.count = base;
    return attr;
}

static Attr parse_list(Parser *p, Attr attr, char open, char close) {
    size_t base = p->entries.count;
    for (bool more = parse_open(p, open, close); more; more = parse_next(p, close))
        vec_push(&p->entries, (Entry){.value = parse_attr(p)});
    return with_entries(p, attr, base);
}

static void reject_repeated_names(Parser *p, size_t base) {
    enum { FEW = 16 };
    Table seen = {0};
    for (size_t i = base; i < p->entries.count; i++) {
        Entry *entry = &p->entries.items[i];
        bool repeated = false;
        if (p->entries.count - base > FEW) {
            Slot *slot = map_slot(&seen, entry->name);
            repeated = slot->item;
            table_put(&seen, slot, entry);
        }
        for (size_t j = base; !seen.count && j < i; j++)
            repeated |= str_eq(p->entries.items[j].name, entry->name);
        if (repeated)
            parse_fail(p, "the attribute %.*s is given twice", STR_ARG(entry->name));
    }
    table_free(&seen);
}

static const Attr *parse_new_dict(Parser *p, Placement placement) {
    size_t base = p->entries.count;
    for (bool more = parse_open(p, '{', '}'); more; more = parse_next(p, '}')) {
        Entry entry = {parse_word_or_string(p, "an attribute's name"), NULL, placement};
        if (!entry.name.len)
            parse_fail(p, "an attribute's name cannot be empty");
        entry.value = parse_accept(p, '=') ? parse_attr(p) : attr_unit(p->module);
        vec_push(&p->entries, entry);
    }
    reject_repeated_names(p, base);
    const Attr *dict = finish(p, with_entries(p, (Attr){.kind = ATTR_DICT}, base));
    return p->error ? p->module->no_attrs : dict;
}

/* Guesses that a short dictionary ends at the first closing brace. A wrong guess is harmless: that
 * text is no whole dictionary, so it is not in the cache. */
static Str usual_dict_text(const Parser *p) {
    const char *close =
        memchr(p->at, '}', MIN((size_t)(p->end - p->at), (size_t)LONGEST_USUAL_DICT));
    return close ? str_between(p->at, close + 1) : (Str){0};
}

const Attr *parse_dict(Parser *p, Placement placement) {
    Str text = parse_sees(p, '{') ? usual_dict_text(p) : (Str){0};
    const Attr *dict = text.len ? map_value(&p->known_dicts, text) : NULL;
    if (dict && (!dict->count || dict->entries[0].placement == placement)) {
        parse_advance(p, str_end(text));
        return dict;
    }
    dict = parse_new_dict(p, placement);
    if (!p->error && p->last_end == str_end(text))
        map_pair(&p->known_dicts, &p->arena, text)->value = (void *)dict;
    return dict;
}

static const char *scan_fraction(const char *at) {
    at = scan_while(at + 1, CHAR_DIGIT);
    if (*at != 'e' && *at != 'E')
        return at;
    const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
    return char_is(*exponent, CHAR_DIGIT) ? scan_while(exponent, CHAR_DIGIT) : at;
}

static const char *scan_hex_digits(const char *at) {
    while (hex_digit(*at) >= 0)
        at++;
    return at;
}

/* Numbers too wide for islet to hold are taken on trust. */
static void check_range(Parser *p, const char *at, const Attr *attr) {
    static const Type i64 = {.text = {"i64", 3}, .kind = TYPE_INTEGER, .bits = 64},
                      si64 = {.text = {"si64", 4}, .kind = TYPE_INTEGER, .bits = 64};
    const Type *stated = attr->type ? attr->type : &i64;
    const Type *type = type_is(stated, "index") ? &si64 : stated;
    Number number;
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_FLOAT && type->kind != TYPE_DIALECT)
        parse_reject(p, at, "a number cannot have the type %s", type->text.ptr);
    else if (number_size(type) && !number_parse(attr->text.ptr, type, &number))
        parse_reject(p, at, "%.*s is out of the range of %s", STR_ARG(attr->text),
                     stated->text.ptr);
}

static const Attr *parse_number(Parser *p) {
    const char *start = p->at, *digits = *start == '-' ? scan_trivia(start + 1) : start;
    bool is_hex = digits[0] == '0' && digits[1] == 'x' && hex_digit(digits[2]) >= 0;
    const char *end = is_hex ? scan_hex_digits(digits + 2) : scan_while(digits, CHAR_DIGIT);
    if (end == digits) {
        parse_expected(p, "a number");
        return attr_unit(p->module);
    }
    bool has_point = *end == '.' && !is_hex;
    parse_advance(p, has_point ? scan_fraction(end) : end);
    Attr attr = {.kind = has_point ? ATTR_FLOAT : ATTR_INTEGER,
                 .text = str_between(start, p->last_end)};
    if (digits > start + 1)
        attr.text = arena_printf(&p->arena, "-%.*s", (int)(p->last_end - digits), digits);
    attr.type = parse_accept(p, ':') ? parse_type(p) : NULL;
    bool wants_float = attr.type ? attr.type->kind == TYPE_FLOAT : has_point;
    if (wants_float && is_hex)
        attr.kind = ATTR_FLOAT;
    else if (attr.type && wants_float != has_point)
        parse_fail(p, "a number of type %s is written %s a decimal point", attr.type->text.ptr,
                   wants_float ? "with" : "without");
    if (!has_point)
        check_range(p, start, &attr);
    return finish(p, attr);
}

static const Attr *parse_symbol(Parser *p) {
    const char *start = p->at;
    Attr attr = {.kind = ATTR_SYMBOL, .text = parse_symbol_name(p)};
    while (parse_sees(p, ':') && p->at[1] == ':') {
        parse_advance(p, p->at + 2);
        parse_symbol_name(p);
        attr = (Attr){.kind = ATTR_OTHER, .text = str_between(start, p->last_end)};
    }
    return finish(p, attr);
}

/* What is cut from a dump leaves behind the locations at its end, and one op leaves every alias. */
static bool may_be_lost(const Parser *p, Str alias) {
    return p->module->is_fragment ||
           (str_starts(alias, STR("#loc")) &&
            scan_while(alias.ptr + strlen("#loc"), CHAR_DIGIT) == str_end(alias));
}

static const Attr *parse_alias_use(Parser *p, Str name) {
    const Alias *alias = module_alias(p->module, name);
    if (!alias && !may_be_lost(p, name))
        parse_reject(p, name.ptr, "the alias %.*s is not defined above", STR_ARG(name));
    parse_advance(p, str_end(name));
    return alias && alias->attr
               ? alias->attr
               : finish(p, (Attr){.kind = ATTR_DIALECT, .name = str_skip(name, 1)});
}

static const Attr *parse_dialect_attr(Parser *p) {
    const char *start = p->at, *name_end = scan_while(start + 1, CHAR_NAME);
    if (*name_end != '<' && !memchr(start, '.', (size_t)(name_end - start)))
        return parse_alias_use(p, str_between(start, name_end));
    Attr attr = {.kind = ATTR_DIALECT, .name = str_between(start + 1, name_end)};
    const NameDef *def = parse_dialect_name(p, &attr.name, false);
    parse_advance(p, name_end);
    if (*name_end != '<')
        return finish_with_optional_type(p, attr);
    if (def && def->has_parameters)
        return finish(p, parse_list(p, attr, '<', '>'));
    attr.text = parse_brackets(p);
    return finish_with_optional_type(p, attr);
}

const Type *parse_constant_type(Parser *p) {
    parse_expect(p, ':');
    const char *start = p->at;
    const Type *type = parse_type(p);
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_COMPLEX)
        parse_reject(p, start, "a constant's type needs a shape, as tensor<%s> has",
                     type->text.ptr);
    return type;
}

static void parse_array_element(Parser *p, const Type *type) {
    Number number;
    const char *end = p->error ? NULL : dense_parse_number(p->at, type, &number);
    if (end)
        parse_advance(p, end);
    else
        parse_expected(p, arena_printf(&p->arena, "a number that fits %s", type->text.ptr).ptr);
}

/* The `<i32: 1, 2>` of an array. */
static void parse_array_elements(Parser *p) {
    const char *open = p->at;
    parse_expect(p, '<');
    const Type *type = parse_type(p);
    if (!p->error && !number_size(type)) {
        p->at = open;
        parse_brackets(p);
        return;
    }
    if (type->bits != 1 && type->bits % 8)
        parse_fail(p, "the elements of an array are i1 or whole bytes");
    for (bool more = parse_accept(p, ':'); more; more = parse_accept(p, ','))
        parse_array_element(p, type);
    parse_expect(p, '>');
}

/* The numbers stay as text until someone asks for them. */
static const Attr *parse_dense(Parser *p) {
    if (!parse_sees(p, '<'))
        parse_expect(p, '<');
    const char *string_end = parse_sees(p, '<') && p->at[1] == '"' ? scan_string(p->at + 1) : NULL;
    Str text =
        string_end && *string_end == '>' ? str_between(p->at, string_end + 1) : parse_brackets(p);
    if (string_end && *string_end == '>')
        parse_advance(p, str_end(text));
    parse_expect(p, ':');
    const Type *type = parse_type(p);
    return finish(p,
                  (Attr){.kind = ATTR_DENSE, .text = {text.ptr + 1, text.len - 2}, .type = type});
}

static bool accept_uninterpreted_keyword(Parser *p) {
    static const char *const keywords[] = {"sparse",  "opaque",   "affine_map", "affine_set",
                                           "strided", "distinct", "loc"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (parse_accept_word(p, keywords[i]))
            return true;
    return false;
}

static const Attr *parse_keyword_attr(Parser *p) {
    const char *start = p->at;
    if (parse_accept_word(p, "dense"))
        return parse_dense(p);
    if (parse_accept_word(p, "dense_resource"))
        return finish(p, parse_dense_resource(p, start));
    if (parse_accept_word(p, "array")) {
        parse_array_elements(p);
        return finish(p, (Attr){.kind = ATTR_OTHER, .text = str_between(start, p->last_end)});
    }
    if (parse_accept_word(p, "true") || parse_accept_word(p, "false"))
        return attr_bool(p->module, *start == 't');
    if (parse_accept_word(p, "unit"))
        return attr_unit(p->module);
    if (!accept_uninterpreted_keyword(p)) {
        if (!char_is(*start, CHAR_LETTER) && *start != '!' && *start != '(')
            parse_expected(p, "an attribute's value");
        return finish(p, (Attr){.kind = ATTR_TYPE, .type = parse_type(p)});
    }
    if (parse_sees(p, '['))
        parse_brackets(p);
    if (!parse_sees(p, '<') && !parse_sees(p, '('))
        parse_expect(p, '<');
    parse_brackets(p);
    Attr attr = {.kind = ATTR_OTHER, .text = str_between(start, p->last_end)};
    if (!scan_at_word(start, "sparse"))
        return finish_with_optional_type(p, attr);
    attr.type = parse_constant_type(p);
    return finish(p, attr);
}

static const Attr *parse_any_attr(Parser *p) {
    switch (*p->at) {
    case '"':
        return finish_with_optional_type(p, (Attr){.kind = ATTR_STRING, .text = parse_string(p)});
    case '[':
        return finish(p, parse_list(p, (Attr){.kind = ATTR_ARRAY}, '[', ']'));
    case '{':
        return parse_dict(p, IN_ATTRIBUTES);
    case '@':
        return parse_symbol(p);
    case '#':
        return parse_dialect_attr(p);
    default:
        return *p->at == '-' || char_is(*p->at, CHAR_DIGIT) ? parse_number(p)
                                                            : parse_keyword_attr(p);
    }
}

const Attr *parse_attr(Parser *p) {
    if (!parse_enter(p))
        return attr_unit(p->module);
    const Attr *attr = parse_any_attr(p);
    parse_leave(p);
    return attr;
}
