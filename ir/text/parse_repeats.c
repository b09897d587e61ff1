/* A large file repeats itself, so the parser first tries what it has read before. */
#include "ir/text/parser.h"

static void note_spelling(Module *module, OpKind *kind, Str spelling) {
    kind->spelling = module_keep(module, spelling);
    const OpAlias *alias = kind->dialect ? kind->dialect->aliases : NULL;
    for (; alias && alias->alias; alias++)
        module->spelling.old_ops |= alias->is_old && str_is(spelling, alias->alias);
}

static KindCache *cache_of(Parser *p, const OpKind *kind) {
    return vec_reach(&p->kind_caches, kind->id);
}

bool parse_repeated_tail(Parser *p) {
    Draft *draft = p->draft;
    Str rest = str_between(p->at, p->end);
    const KindCache *cache = cache_of(p, draft->kind);
    for (size_t i = 0; i < COUNT_OF(cache->recent_ops) && cache->recent_ops[i].op; i++) {
        const Op *model = cache->recent_ops[i].op;
        Str text = cache->recent_ops[i].tail;
        if (!str_starts(rest, text) || !char_is(rest.ptr[text.len], CHAR_SPACE) ||
            model->operand_count != draft_operand_count(p))
            continue;
        draft->dict = model->attrs;
        for (uint32_t k = 0; k < model->operand_count; k++)
            p->operands.items[draft->operands + k].type = model->operands[k].type;
        each_result (value, model)
            draft_add_result(p, value->type);
        parse_advance(p, rest.ptr + text.len);
        return true;
    }
    return false;
}

void parse_remember_tail(Parser *p, const Op *op, Str tail) {
    enum { LONGEST = 1024 };
    if (!tail.len || tail.len > LONGEST || op->region_count || (op->flags & OP_BROKEN))
        return;
    KindCache *cache = cache_of(p, op->kind);
    memmove(cache->recent_ops + 1, cache->recent_ops, sizeof cache->recent_ops - sizeof(RecentOp));
    cache->recent_ops[0] = (RecentOp){tail, op};
}

/* Saves a lookup if the word at `at` names a kind that has come after `last` before. */
static OpKind *expected_kind(Parser *p, const OpKind *last, const char *at) {
    if (!last || p->error)
        return NULL;
    Str rest = str_between(at, p->end);
    const KindCache *cache = cache_of(p, last);
    for (size_t i = 0; i < COUNT_OF(cache->next_kinds); i++) {
        OpKind *kind = cache->next_kinds[i];
        if (kind && str_starts(rest, kind->name) && !char_is(at[kind->name.len], CHAR_WORD))
            return kind;
    }
    return NULL;
}

static OpKind *look_up_kind(Parser *p, const OpKind *last, Str name) {
    OpKind *kind = module_kind(p->module, name);
    if (last && is_bare_word(kind->name)) {
        KindCache *cache = cache_of(p, last);
        cache->next_kinds[1] = cache->next_kinds[0];
        cache->next_kinds[0] = kind;
    }
    return kind;
}

OpKind *parse_generic_kind(Parser *p) {
    OpKind *kind = expected_kind(p, p->last_generic, p->at + 1);
    if (kind && p->at[kind->name.len + 1] == '"') {
        parse_advance(p, p->at + kind->name.len + 2);
        return kind;
    }
    Str name = parse_string(p);
    if (!name.len)
        parse_fail(p, "an op's name cannot be empty");
    kind = look_up_kind(p, p->last_generic, name);
    if (name.len != kind->name.len && p->base)
        note_spelling(p->module, kind, name);
    return kind;
}

OpKind *parse_custom_kind(Parser *p) {
    OpKind *kind = expected_kind(p, p->last_custom, p->at);
    if (kind && kind->spelling.len && !p->default_dialect) {
        parse_advance(p, p->at + kind->name.len);
        return kind;
    }
    Str name = parse_word_or_string(p, "an op");
    if (p->default_dialect && !str_find(name, STR(".")))
        name = arena_printf(&p->arena, "%s.%.*s", p->default_dialect->name, STR_ARG(name));
    kind = p->error ? NULL : look_up_kind(p, p->last_custom, name);
    if (kind && !kind->spelling.len && p->base)
        note_spelling(p->module, kind, name);
    return kind;
}
