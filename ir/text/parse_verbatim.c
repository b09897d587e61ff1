/* Reads an op whose syntax islet does not know, or which has a syntax error. The op keeps its text,
 * and its operands, regions and block arguments are told from the brackets and the %names in it. */
#include "ir/text/parser.h"

typedef struct Skim {
    Parser *p;
    const char *start;
    const char *piece;    /* where the text that is not yet in a piece begins */
    const char *last_end; /* of the last token */
    size_t indent;
    size_t next_region; /* on the parser's stack, where a failed parse may have left some */
    int brackets, angles, braces;
    bool names_symbol;        /* `op @name(...)`: like a function, it declares its arguments */
    Vec(const char *) values; /* since the last region */
    Buf successors;
} Skim;

static size_t indent_of(const Parser *p, const char *at) {
    const char *line = at;
    while (p->base && line > p->base && line[-1] != '\n')
        line--;
    return (size_t)(scan_blanks(line) - line);
}

static bool starts_generic_op(const char *at) {
    const char *end = scan_string(at);
    return end && *scan_blanks(end) == '(';
}

static bool starts_custom_op(const Skim *skim, const char *at) {
    Str word = str_between(at, scan_while(at, CHAR_WORD));
    if (*scan_blanks(str_end(word)) == '=')
        return false;
    if (str_find(word, STR(".")) || map_value(&skim->p->module->kinds, word))
        return true;
    bool is_clause = *str_end(word) == '(' || *str_end(word) == '<' || *str_end(word) == ':' ||
                     *scan_blanks(str_end(word)) == '{' || str_is(word, "to");
    return (!is_clause || skim->p->default_dialect) && indent_of(skim->p, at) <= skim->indent;
}

static bool starts_alias(const char *at) {
    return *scan_blanks(scan_while(at + 1, CHAR_NAME)) == '=';
}

/* Whether the op stops at a line break, given the first token after it. */
static bool ends_before(const Skim *skim, const char *next) {
    if (!*next || scan_at_definition(next))
        return true;
    bool broken = skim->p->draft->flags & OP_BROKEN;
    bool nested = skim->brackets || skim->angles || skim->braces;
    bool unfinished =
        strchr(",:=", skim->last_end[-1]) ||
        (skim->last_end - skim->start > 1 && memcmp(skim->last_end - 2, "->", 2) == 0);
    if (broken && *next == '}')
        return !skim->braces || indent_of(skim->p, next) < skim->indent;
    if ((nested || unfinished) && !(broken && indent_of(skim->p, next) <= skim->indent))
        return false;
    if (*next == '"')
        return starts_generic_op(next) && indent_of(skim->p, next) <= skim->indent;
    if (*next == '#' || *next == '!')
        return starts_alias(next);
    if (char_is(*next, CHAR_LETTER))
        return starts_custom_op(skim, next);
    return *next == '^' || strncmp(next, "{-#", 3) == 0 || (broken && *next == '%' && !unfinished);
}

/* `{name = ...`, `{name, ...` and `{}` begin attributes; anything else begins a region. */
static bool opens_region(const char *brace) {
    const char *at = scan_trivia(brace + 1);
    if (*at == '%' || *at == '^')
        return true;
    const char *key_end = *at == '"' ? scan_string(at) : scan_while(at, CHAR_WORD);
    if (!key_end || key_end == at || char_is(*at, CHAR_DIGIT))
        return false;
    char after = *scan_trivia(key_end);
    if (after == '}')
        return memchr(brace, '\n', (size_t)(at - brace)) && *at != '"';
    return after != '=' && after != ',';
}

static void add_piece(Skim *skim, const char *end, Hole hole) {
    Str text = module_keep(skim->p->module, str_between(skim->piece, MAX(end, skim->piece)));
    vec_push(&skim->p->pieces, (Piece){text, hole});
}

static bool declares_argument(const Skim *skim, const char *value, bool region_follows) {
    Str name = scan_name(value + 1);
    char after = *scan_blanks(str_end(name));
    if (!region_follows)
        return skim->names_symbol && after == ':' && !skim->p->draft->named_results &&
               !names_visible(skim->p, name);
    return after == '=' || (after == ':' && skim->names_symbol) || !names_visible(skim->p, name);
}

/* Reads `%arg.ctl` as a use of the argument, and leaves the suffix in the text. */
static bool settle_control_token(Skim *skim, const char *value) {
    Parser *p = skim->p;
    const char *suffix = p->default_dialect ? p->default_dialect->control_suffix : NULL;
    Str name = scan_name(value + 1);
    if (!suffix || !str_ends(name, str_of(suffix)) || names_visible(p, name))
        return false;
    name.len -= strlen(suffix);
    Value *argument = name.len ? names_visible(p, name) : NULL;
    if (!argument || value_op(argument))
        return false;
    add_piece(skim, value, HOLE_OPERAND);
    vec_push(&p->operands, (Operand){argument, p->module->unknown_type});
    skim->piece = str_end(name);
    return true;
}

/* Sorts the values seen so far into operands, and arguments of the region that follows. */
static void settle_values(Skim *skim, ArgumentList *arguments, bool region_follows) {
    Parser *p = skim->p;
    vec_each (value, &skim->values) {
        if (settle_control_token(skim, *value))
            continue;
        if (declares_argument(skim, *value, region_follows)) {
            vec_push(arguments, (Argument){.name = *value + 1, .type = p->module->unknown_type});
            continue;
        }
        add_piece(skim, *value, HOLE_OPERAND);
        vec_push(&p->operands,
                 (Operand){names_resolve(p, *value, &skim->piece), p->module->unknown_type});
    }
    skim->values.count = 0;
}

static bool was_read_already(const Skim *skim, const char *brace) {
    const Parser *p = skim->p;
    return p->base && skim->next_region < p->regions.count &&
           p->regions.items[skim->next_region].open == parse_offset(p, brace);
}

static const char *skim_region(Skim *skim, const char *brace) {
    Parser *p = skim->p;
    ArgumentList arguments = {0};
    settle_values(skim, &arguments, true);
    add_piece(skim, brace, HOLE_REGION);
    if (was_read_already(skim, brace)) {
        skim->piece = p->base + p->regions.items[skim->next_region].close;
    } else {
        p->at = brace;
        parse_region(p, arguments.items, arguments.count);
        skim->piece = p->error ? p->end : p->last_end;
    }
    skim->next_region++;
    vec_free(&arguments);
    return skim->piece;
}

static const char *skim_brace(Skim *skim, const char *at) {
    bool unread_regions = skim->next_region == skim->p->regions.count;
    if (was_read_already(skim, at) ||
        (unread_regions && !skim->angles && !skim->braces && opens_region(at)))
        return skim_region(skim, at);
    skim->braces++;
    return at + 1;
}

static const char *skim_word(Skim *skim, const char *at) {
    const char *end = scan_while(at, CHAR_WORD);
    if (skim->brackets || !scan_at_word(at, "loc") || *end != '(')
        return end;
    const char *close = scan_brackets(end, (size_t)(scan_line(end) - end));
    if (close)
        skim->p->draft->location = module_keep(skim->p->module, str_between(at, close));
    return close ? close : end;
}

static void count_bracket(Skim *skim, const char *at) {
    if (*at == '(' || *at == '[')
        skim->brackets++;
    else if ((*at == ')' || *at == ']') && skim->brackets)
        skim->brackets--;
    else if (*at == '<' && at > skim->start && (char_is(at[-1], CHAR_WORD) || at[1] == '{'))
        skim->angles++;
    else if (*at == '>' && skim->angles && at[-1] != '-' && at[1] != '=')
        skim->angles--;
    else if (*at == '}' && skim->braces)
        skim->braces--;
}

static const char *skim_token(Skim *skim, const char *at) {
    if (char_is(*at, CHAR_WORD))
        return skim_word(skim, at);
    if (*at == '{')
        return skim_brace(skim, at);
    if (*at == '"') {
        const char *end = scan_string(at);
        return end ? end : scan_line(at);
    }
    if ((*at == '%' || *at == '^') && char_is(at[1], CHAR_NAME)) {
        const char *end = scan_while(at + 1, CHAR_NAME);
        if (*at == '%')
            vec_push(&skim->values, at);
        else
            buf_printf(&skim->successors, "%.*s ", (int)(end - at), at);
        return end;
    }
    skim->names_symbol |= *at == '@' && !skim->values.count && !skim->brackets && !skim->braces;
    count_bracket(skim, at);
    return at + 1;
}

static void skim_to_end(Skim *skim) {
    for (const char *at = skim->start; *at;) {
        skim->last_end = skim_token(skim, at);
        at = scan_trivia(skim->last_end);
        bool new_line = memchr(skim->last_end, '\n', (size_t)(at - skim->last_end));
        if ((*at == '}' && !skim->braces) || (new_line && ends_before(skim, at)))
            return;
    }
}

/* Each region needs a piece, also one without braces that was read before the op's syntax failed.
 * That of a function's declaration is empty, and goes. */
static void settle_regions(Skim *skim) {
    Parser *p = skim->p;
    while (p->regions.count > skim->next_region && !vec_last(&p->regions).first)
        p->regions.count--;
    for (; skim->next_region < p->regions.count; skim->next_region++) {
        const Region *region = &p->regions.items[skim->next_region];
        add_piece(skim, p->base ? p->base + region->open : skim->piece, HOLE_REGION);
        if (p->base)
            skim->piece = MAX(skim->piece, p->base + region->close);
        skim->last_end = MAX(skim->last_end, skim->piece);
    }
}

void parse_verbatim(Parser *p, const char *name_start) {
    Draft *draft = p->draft;
    Skim skim = {.p = p,
                 .start = name_start,
                 .piece = name_start,
                 .last_end = name_start,
                 .indent = indent_of(p, name_start),
                 .next_region = draft->regions};
    /* An op may stop short of its name, and what follows is then not its own. */
    if (p->last_end < name_start &&
        (!*name_start || *name_start == '}' || scan_at_definition(name_start)))
        skim.last_end = skim.piece = p->last_end;
    else
        skim_to_end(&skim);
    /* Typed text with an open bracket would swallow what follows it in the saved file. */
    if (!p->base && !(draft->flags & OP_BROKEN) && (skim.brackets || skim.braces || skim.angles))
        parse_complain(p, name_start, "a bracket in this op is never closed");
    ArgumentList unused = {0};
    settle_values(&skim, &unused, false);
    settle_regions(&skim);
    add_piece(&skim, skim.last_end, HOLE_END);
    if (skim.successors.len) {
        Attr labels = {.kind = ATTR_OTHER, .text = buf_str(&skim.successors)};
        vec_push(&p->entries, (Entry){STR("^"), attr_intern(p->module, &labels), IN_SUCCESSORS});
    }
    draft_guess_results(p, 0);
    draft->flags |= OP_VERBATIM;
    parse_advance(p, skim.last_end);
    vec_free(&unused);
    vec_free(&skim.values);
    buf_free(&skim.successors);
}
