/* Which value each %name stands for, through nested scopes and forward references. */
#include "ir/text/parser.h"

/* A name that was used before its definition, with a stand-in for each #N that was asked of it. */
typedef struct Forward {
    Value *stand_in;
    struct Forward *next;
} Forward;

static bool is_in_open_scope(const Names *names, const Definition *definition) {
    return definition && definition->value && names->is_open.items[definition->scope];
}

static Value *visible(Names *names, Str name) {
    const Definition *found = name_table_find(&names->values, name);
    return is_in_open_scope(names, found) && found->scope >= names->visible_from ? found->value
                                                                                 : NULL;
}

Value *names_visible(Parser *p, Str name) {
    return visible(&p->names, name);
}

/* An op that islet does not know may be isolated too, so names may be used again inside it. */
Scope names_open_scope(Parser *p, const OpKind *owner) {
    Names *names = &p->names;
    Scope outer = {names->scope,
                   names->visible_from,
                   names->unique_from,
                   names->shadowed.count,
                   owner->traits & TRAIT_ISOLATED,
                   names->pending};
    names->scope = (uint32_t)names->is_open.count;
    vec_push(&names->is_open, true);
    if (outer.isolated || !owner->def)
        names->unique_from = names->scope;
    if (outer.isolated) {
        names->visible_from = names->scope;
        names->pending = (Table){0};
    }
    return outer;
}

void names_close_scope(Parser *p, Scope *outer) {
    Names *names = &p->names;
    names->is_open.items[names->scope] = false;
    while (names->shadowed.count > outer->shadowed) {
        Definition shadowed = vec_pop(&names->shadowed);
        *name_table_add(&names->values, scan_name(shadowed.value->name)) = shadowed;
    }
    names->scope = outer->scope;
    names->visible_from = outer->visible_from;
    names->unique_from = outer->unique_from;
    if (outer->isolated) {
        table_free(&names->pending);
        names->pending = outer->pending;
    }
}

/* The Nth value of the pack that `first` begins, or NULL. */
static Value *pack_member(Value *first, uint32_t number) {
    if (!number)
        return first;
    const Op *op = value_op(first);
    bool exists =
        op && number < op->result_count - first->index && first[number].name == first->name;
    return exists ? first + number : NULL;
}

/* A value of an op that islet cannot read takes the type that its first user declares. */
static void bind_use(Use *use, Value *value) {
    if (value->type->kind == TYPE_UNKNOWN)
        value->type = use->type;
    use_set(use, value, use->type);
}

static void resolve_forward_uses(Parser *p, Str name, Value *first) {
    Pair *pair = p->names.pending.count ? map_get(&p->names.pending, name) : NULL;
    if (!pair)
        return;
    p->module->may_be_unsorted |= pair->value != NULL;
    for (const Forward *forward = pair->value; forward; forward = forward->next) {
        Value *value = pack_member(first, MAX(forward->stand_in->pack, 1U) - 1);
        while (value && forward->stand_in->uses)
            bind_use(forward->stand_in->uses, value);
    }
    pair->value = NULL;
}

static void note_number(Module *module, Str name) {
    uint32_t number = 0;
    if (char_is(name.ptr[0], CHAR_DIGIT) && str_to_count(name, &number))
        module->first_free_number = MAX(module->first_free_number, (uint64_t)number + 1);
}

void names_define(Parser *p, Str name, Value *first) {
    Names *names = &p->names;
    Definition *definition = name_table_add(&names->values, name);
    p->module->has_duplicate_names |= definition->value || !p->base;
    if (is_in_open_scope(names, definition)) {
        if (definition->scope >= names->unique_from)
            parse_complain(p, first->name - 1, "%%%.*s is defined a second time", STR_ARG(name));
        if (definition->scope != names->scope)
            vec_push(&names->shadowed, *definition);
    }
    definition->value = first;
    definition->scope = names->scope;
    if (p->base)
        note_number(p->module, name);
    resolve_forward_uses(p, name, first);
}

static Value *stand_in_for(Parser *p, Str name, uint32_t pack) {
    Pair *pair = map_pair(&p->names.pending, &p->arena, name);
    Forward *forward = arena_new(&p->arena, Forward);
    *forward = (Forward){value_undefined(p->module, NULL, p->module->unknown_type), pair->value};
    forward->stand_in->name = name.ptr;
    forward->stand_in->pack = pack & 0x3FFFFFFFU;
    pair->value = forward;
    if (p->base)
        note_number(p->module, name);
    return forward->stand_in;
}

Value *names_resolve(Parser *p, const char *at, const char **end) {
    Str name = scan_name(at + 1);
    *end = str_end(name);
    uint32_t number = 0;
    bool packed = **end == '#' && char_is((*end)[1], CHAR_DIGIT);
    if (packed) {
        Str digits = str_between(*end + 1, scan_while(*end + 1, CHAR_DIGIT));
        if (!str_to_count(digits, &number) || number > MAX_RESULTS)
            number = MAX_RESULTS;
        *end = str_end(digits);
    }

    Value *first = visible(&p->names, name);
    Value *value = first ? pack_member(first, number) : NULL;
    return value ? value : stand_in_for(p, name, packed ? number + 1 : 0);
}

void names_free(Names *names) {
    name_table_free(&names->values);
    table_free(&names->pending);
    vec_free(&names->is_open);
    vec_free(&names->shadowed);
}
