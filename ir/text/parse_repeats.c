/* A large file repeats itself, so the parser first tries what it has read before. */
#include "ir/text/parser.h"

static void note_spelling(Module *module, OpKind *kind, Str spelling) {
    kind->spelling = module_keep(module, spelling);
    const OpAlias *alias = kind->dialect ? kind->dialect->aliases : NULL;
    for (; alias && alias->alias; alias++)
        module->spelling.old_ops |= alias->is_old && str_is(spelling, alias->alias);
}

bool follow_precedent(Parser *p) {
    Draft *draft = p->draft;
    Str rest = str_between(p->at, p->end);
    const Precedent *precedents = draft->kind->precedents;
    for (size_t i = 0; i < COUNT_OF(draft->kind->precedents) && precedents[i].op; i++) {
        const Op *model = precedents[i].op;
        Str text = precedents[i].text;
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

void set_precedent(const Op *op, Str text) {
    enum { LONGEST = 1024 };
    Precedent *precedents = ((OpKind *)op->kind)->precedents;
    if (!text.len || text.len > LONGEST || op->region_count || (op->flags & OP_BROKEN))
        return;
    memmove(precedents + 1, precedents, sizeof op->kind->precedents - sizeof *precedents);
    precedents[0] = (Precedent){text, op};
}

/* The kinds that followed the last one before are the likeliest, and need no lookup. Returns the
 * one whose name is the word at `at`. */
static OpKind *expected_kind(const Parser *p, const OpKind *last, const char *at) {
    Str rest = str_between(at, p->end);
    for (size_t i = 0; last && !p->error && i < COUNT_OF(last->followers); i++) {
        OpKind *kind = last->followers[i];
        if (kind && str_starts(rest, kind->name) && !char_is(at[kind->name.len], CHAR_WORD))
            return kind;
    }
    return NULL;
}

static OpKind *look_up_kind(Parser *p, OpKind *last, Str name) {
    OpKind *kind = module_kind(p->module, name);
    if (last && is_bare_word(kind->name)) {
        last->followers[1] = last->followers[0];
        last->followers[0] = kind;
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
    kind = look_up_kind(p, p->last_generic, name);
    if (name.len != kind->name.len && p->base)
        note_spelling(p->module, kind, name);
    return kind;
}

OpKind *parse_custom_kind(Parser *p) {
    OpKind *kind = expected_kind(p, p->last_custom, p->at);
    if (kind && kind->spelling.len) {
        parse_advance(p, p->at + kind->name.len);
        return kind;
    }
    Str name = parse_word_or_string(p, "an op");
    kind = p->error ? NULL : look_up_kind(p, p->last_custom, name);
    if (kind && !kind->spelling.len && p->base)
        note_spelling(p->module, kind, name);
    return kind;
}
