#include "ir/text/parser.h"

enum { LONGEST_USUAL_TYPE = 128, MOST_INTEGER_BITS = (1 << 24) - 1 };

static const Type *other_type(Parser *p, const char *start, TypeKind kind) {
    return type_intern(p->module, &(Type){.text = str_between(start, p->last_end), .kind = kind});
}

/* Reads the `2x?x` of a shape onto the stack. */
static void parse_dims(Parser *p) {
    while (!p->error && (*p->at == '?' || char_is(*p->at, CHAR_DIGIT))) {
        vec_push(&p->dims, parse_accept(p, '?') ? DYNAMIC : parse_integer(p));
        parse_expect(p, 'x');
    }
}

static bool is_number(const Type *type) {
    return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
}

static bool can_be_element(const Type *type, TypeKind of) {
    if (is_number(type) || type->kind == TYPE_DIALECT || type_is(type, "index"))
        return true;
    if (of == TYPE_TENSOR)
        return type->kind == TYPE_COMPLEX || str_starts(type->text, STR("vector"));
    return of == TYPE_OTHER && type->kind != TYPE_FUNCTION && type->kind != TYPE_TENSOR;
}

static void check_vector_shape(Parser *p, const Type *vector) {
    bool ok = vector->rank != UNRANKED;
    for (int i = 0; i < vector->rank; i++)
        ok &= vector->dims[i] > 0;
    if (!ok)
        parse_fail(p, "a vector's sizes must be known and above 0");
}

/* A memref is read as TYPE_OTHER. */
static const Type *parse_shaped(Parser *p, const char *start, TypeKind kind) {
    size_t base = p->dims.count;
    parse_expect(p, '<');
    bool unranked = parse_accept(p, '*');
    if (unranked)
        parse_expect(p, 'x');
    else
        parse_dims(p);
    Type type = {.kind = kind, .element = parse_type(p)};
    if (!can_be_element(type.element, kind))
        parse_fail(p, "the elements of a %.*s cannot be of type %s", STR_ARG(scan_name(start)),
                   type.element->text.ptr);
    bool encoded = kind != TYPE_VECTOR && parse_accept(p, ',');
    if (encoded && unranked && kind == TYPE_TENSOR)
        parse_fail(p, "a tensor without a rank cannot have an encoding");
    for (bool more = encoded; more; more = kind == TYPE_OTHER && parse_accept(p, ','))
        parse_attr(p);
    parse_expect(p, '>');
    type.rank = unranked ? UNRANKED : (int)(p->dims.count - base);
    type.dims = vec_from(&p->dims, base);
    type.text = str_between(start, p->last_end);
    p->dims.count = base;
    if (kind == TYPE_VECTOR)
        check_vector_shape(p, &type);
    if (p->error)
        return p->module->unknown_type;
    if (kind == TYPE_OTHER)
        return other_type(p, start, kind);
    if (kind == TYPE_TENSOR && !encoded)
        return type_tensor(p->module, type.element, type.rank, type.dims);
    return type_intern(p->module, &type);
}

static const Type *parse_complex(Parser *p) {
    parse_expect(p, '<');
    const Type *element = parse_type(p);
    if (!is_number(element))
        parse_fail(p, "the parts of a complex number are integers or floats");
    parse_expect(p, '>');
    if (p->error)
        return p->module->unknown_type;
    Str text = arena_printf(&p->arena, "complex<%s>", element->text.ptr);
    return type_intern(p->module, &(Type){.text = text, .kind = TYPE_COMPLEX, .element = element});
}

/* The bits of f32, bf16, f8E5M2 and their like; else 0. */
static unsigned float_bits(Str word) {
    static const struct {
        const char *name;
        unsigned bits;
    } floats[] = {{"f16", 16},          {"bf16", 16},   {"f32", 32},      {"tf32", 32},
                  {"f64", 64},          {"f80", 80},    {"f128", 128},    {"f8E5M2", 8},
                  {"f8E5M2FNUZ", 8},    {"f8E4M3", 8},  {"f8E4M3FN", 8},  {"f8E4M3FNUZ", 8},
                  {"f8E4M3B11FNUZ", 8}, {"f8E3M4", 8},  {"f8E8M0FNU", 8}, {"f6E2M3FN", 6},
                  {"f6E3M2FN", 6},      {"f4E2M1FN", 4}};
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        if (str_is(word, floats[i].name))
            return floats[i].bits;
    return 0;
}

static const Type *number_type(Module *module, Str word) {
    Type type = {.text = word, .kind = TYPE_FLOAT, .bits = float_bits(word)};
    if (type.bits)
        return type_intern(module, &type);
    type.kind = TYPE_INTEGER;
    type.is_unsigned = str_starts(word, STR("ui"));
    Str rest = str_skip(word, type.is_unsigned || str_starts(word, STR("si")));
    bool is_integer = str_starts(rest, STR("i")) && str_to_count(str_skip(rest, 1), &type.bits);
    return is_integer && type.bits <= MOST_INTEGER_BITS ? type_intern(module, &type) : NULL;
}

static void parse_type_list(Parser *p, char open, char close) {
    for (bool more = parse_open(p, open, close); more; more = parse_next(p, close))
        vec_push(&p->types, parse_type(p));
}

static const Type *parse_tuple(Parser *p, const char *start) {
    size_t base = p->types.count;
    parse_type_list(p, '<', '>');
    p->types.count = base;
    return p->error ? p->module->unknown_type : other_type(p, start, TYPE_OTHER);
}

/* One with a scalable size, as in vector<[4]xf32>, stays text. */
static const Type *parse_vector(Parser *p, const char *start) {
    if (!parse_sees(p, '<') || p->at[strcspn(p->at, "[>")] != '[')
        return parse_shaped(p, start, TYPE_VECTOR);
    parse_brackets(p);
    return p->error ? p->module->unknown_type : other_type(p, start, TYPE_OTHER);
}

static const Type *parse_builtin(Parser *p) {
    const char *start = p->at;
    if (parse_accept_word(p, "tensor"))
        return parse_shaped(p, start, TYPE_TENSOR);
    if (parse_accept_word(p, "complex"))
        return parse_complex(p);
    if (parse_accept_word(p, "index") || parse_accept_word(p, "none"))
        return other_type(p, start, TYPE_OTHER);
    if (parse_accept_word(p, "vector"))
        return parse_vector(p, start);
    if (parse_accept_word(p, "memref"))
        return parse_shaped(p, start, TYPE_OTHER);
    if (parse_accept_word(p, "tuple"))
        return parse_tuple(p, start);
    Str word = str_between(start, scan_while(start, CHAR_WORD));
    const Type *type = number_type(p->module, word);
    if (type)
        parse_advance(p, str_end(word));
    else
        parse_expected(p, "a type");
    return type ? type : p->module->unknown_type;
}

static const Dialect *dialect_with_prefix(const Module *module, Str prefix) {
    for (const Dialect *const *dialect = module->dialects; *dialect; dialect++)
        if (str_is(prefix, (*dialect)->name) && ((*dialect)->types || (*dialect)->attrs))
            return *dialect;
    for (const Dialect *const *dialect = module->dialects; *dialect; dialect++)
        if ((*dialect)->old_name && str_is(prefix, (*dialect)->old_name))
            return *dialect;
    return NULL;
}

const NameDef *parse_dialect_name(Parser *p, Str *name, bool is_type) {
    Str rest = *name, prefix = str_cut(&rest, '.');
    const Dialect *dialect = dialect_with_prefix(p->module, prefix);
    const NameDef *def = !dialect || !rest.len ? NULL : is_type ? dialect->types : dialect->attrs;
    if (!def)
        return NULL;
    while (def->name && !str_is(rest, def->name))
        def++;
    if (!def->name && is_type)
        parse_fail(p, "the %s dialect has no type called %.*s", dialect->name, STR_ARG(rest));
    if (!def->name)
        return NULL;
    if (!str_is(prefix, dialect->name)) {
        p->module->spelling.old_types |= p->base != NULL;
        *name = arena_printf(&p->arena, "%s.%s", dialect->name, def->name);
    }
    return def;
}

static const Type *parse_alias_use(Parser *p, Str name) {
    const Alias *alias = module_alias(p->module, name);
    if (!alias || !attr_is(alias->attr, ATTR_TYPE)) {
        parse_fail(p, "the type alias %.*s is not defined above", STR_ARG(name));
        return p->module->unknown_type;
    }
    parse_advance(p, str_end(name));
    return alias->attr->type;
}

static const Type *parse_dialect_type(Parser *p) {
    const char *start = p->at, *name_end = scan_while(start + 1, CHAR_NAME);
    Str name = str_between(start + 1, name_end);
    if (!str_find(name, STR(".")) && *name_end != '<')
        return parse_alias_use(p, str_between(start, name_end));
    const NameDef *def = parse_dialect_name(p, &name, true);
    if (p->error)
        return p->module->unknown_type;
    parse_advance(p, name_end);
    if (!def) {
        if (*name_end == '<')
            parse_brackets(p);
        Type type = {.text = str_between(start, p->last_end), .kind = TYPE_DIALECT, .name = name};
        return p->error ? p->module->unknown_type : type_intern(p->module, &type);
    }
    if (def->today && !def->has_parameters)
        return type_named(p->module, def->today);
    name = def->today ? str_of(def->today) : name;
    size_t base = p->types.count;
    if (def->has_parameters && *name_end == '<')
        parse_type_list(p, '<', '>');
    uint32_t count = (uint32_t)(p->types.count - base);
    p->types.count = base;
    return type_dialect(p->module, name, vec_from(&p->types, base), count);
}

static const Type *parse_function_type(Parser *p) {
    size_t base = p->types.count;
    parse_type_list(p, '(', ')');
    uint32_t inputs = (uint32_t)(p->types.count - base);
    if (!parse_accept_arrow(p))
        parse_expected(p, "'->' and the result types");
    if (parse_sees(p, '('))
        parse_type_list(p, '(', ')');
    else
        vec_push(&p->types, parse_type(p));
    uint32_t count = (uint32_t)(p->types.count - base);
    p->types.count = base;
    return type_function(p->module, vec_from(&p->types, base), inputs, count);
}

/* A file spells the same few types over and over, so most are found by their text. */
static const Type *parse_known_type(Parser *p) {
    const char *end =
        *p->at == '!' ? scan_while(p->at + 1, CHAR_NAME) : scan_while(p->at, CHAR_WORD);
    if (*end == '<')
        end = scan_brackets(end, LONGEST_USUAL_TYPE);
    const Type *type = end ? map_get(&p->module->types, str_between(p->at, end)) : NULL;
    if (type)
        parse_advance(p, end);
    return type;
}

const Type *parse_type(Parser *p) {
    const Type *type = p->error ? p->module->unknown_type : parse_known_type(p);
    if (type || !parse_enter(p))
        return type ? type : p->module->unknown_type;
    type = *p->at == '('   ? parse_function_type(p)
           : *p->at == '!' ? parse_dialect_type(p)
                           : parse_builtin(p);
    parse_leave(p);
    return p->error ? p->module->unknown_type : type;
}

const Type *type_named(Module *module, const char *text) {
    if (module->last_named && str_is(module->last_named->text, text))
        return module->last_named;
    const Type *type = map_get(&module->types, str_of(text));
    return module->last_named = type ? type : parse_type_text(module, text, NULL);
}
