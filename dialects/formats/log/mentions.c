#include "dialects/formats/log/mentions.h"

#include "ir/text/scan.h"

/* The evidence that a word is a name. A weak sign needs another beside it. */
enum { HINT = 1, WEAK = 2, ENOUGH = 3 };

/* A word in its line. */
typedef struct Place {
    const LogLine *line;
    size_t index;
    Str text, function; /* the latter follows '@' */
    const char *end;    /* past ":0" and "@function" */
    unsigned earlier_roles;
    bool is_in_location, is_caller;
} Place;

/* The word at a distance, or an empty one at that end of the line. */
static LogWord neighbour(const Place *p, int distance) {
    size_t index = p->index + (size_t)distance;
    Str text = p->line->text;
    return index < p->line->words.count ? p->line->words.items[index]
                                        : (LogWord){{distance < 0 ? text.ptr : str_end(text), 0}};
}

static Str gap_before(const Place *p) {
    return str_trim(str_between(str_end(neighbour(p, -1).text), p->text.ptr));
}

static bool has_any(Str text, const char *characters) {
    for (size_t i = 0; i < text.len; i++)
        for (const char *c = characters; *c; c++)
            if (text.ptr[i] == *c)
                return true;
    return false;
}

/* Whether the word before has one of these roles, in the same clause. */
static bool follows(const Place *p, unsigned roles) {
    return (neighbour(p, -1).roles & roles) && !has_any(gap_before(p), ".,;)");
}

static bool ends_clause(const Place *p) {
    const char *next = scan_blanks(p->end);
    return next >= str_end(p->line->text) || strchr(".,;:()]}", *next);
}

static bool is_quoted(const Place *p) {
    Str gap = gap_before(p);
    gap.len -= str_ends(gap, STR("^"));
    char open = gap.len ? gap.ptr[gap.len - 1] : ' ';
    bool is_curly = (open & 0x80) && (*p->end & 0x80);
    return is_curly || (strchr("'\"`", open) && *p->end == open) ||
           (p->end[0] == '}' && p->end[1] == '}') || (p->end[0] == ']' && p->end[1] == ']');
}

static bool is_written_as_tensor(const Place *p) {
    return p->end != str_end(p->text) || str_ends(gap_before(p), STR("^"));
}

/* Has a digit, an underscore or a second capital, as no English word does. */
static bool is_coined(Str word) {
    for (size_t i = 1; i < word.len; i++)
        if (word.ptr[i] < 'a' && word.ptr[i] != '-')
            return !char_is(word.ptr[0], CHAR_DIGIT);
    return false;
}

/* As in "[name: Kind]", "'name' (op: 'Kind')" and "name of type Kind". */
static bool is_followed_by_kind(const Place *p, const Op *op) {
    Str kind = op_inner(op)->kind->short_name;
    for (int i = 1; i <= 3; i++) {
        bool is_introduced = i == 1 ? *scan_blanks(p->end) != ','
                                    : neighbour(p, i - 1).roles & (WORD_OP | WORD_TYPE);
        if (is_introduced && str_eq(neighbour(p, i).text, kind))
            return true;
    }
    return false;
}

/* How surely the words before call it a node. "The node output shape" must not count. */
static int introduction(const Place *p, unsigned roles) {
    bool is_name = follows(p, WORD_NAME) && (p->earlier_roles & (WORD_NODE | WORD_OP));
    if (!is_name && !follows(p, roles))
        return 0;
    bool is_set_off = gap_before(p).len || ends_clause(p) || (neighbour(p, 1).roles & WORD_VERB);
    return is_set_off ? ENOUGH : WEAK;
}

/* As in "error: name: what is wrong". */
static bool is_heading(const Place *p) {
    return follows(p, WORD_ERROR) && str_is(gap_before(p), ":") && *p->end == ':';
}

static bool mention_node(Mentions *found, const Place *p, Op *op, bool is_also_kind) {
    int introduced = introduction(p, is_also_kind ? WORD_NODE : WORD_NODE | WORD_OP);
    /* "Op<name=Conv2D" and "node type" speak of kinds. */
    if (is_also_kind && follows(p, WORD_NAME) && !(neighbour(p, -2).roles & WORD_NODE))
        introduced = 0;
    bool is_bracketed = !p->index && str_is(gap_before(p), "[[");
    bool is_subject = p->is_in_location || is_bracketed || is_followed_by_kind(p, op) ||
                      (is_heading(p) && !is_also_kind);
    bool is_tensor = is_written_as_tensor(p), is_marked = is_tensor || is_quoted(p);
    if (is_also_kind && !is_subject && !is_tensor && introduced < ENOUGH)
        return false;
    int spelling = has_any(p->text, "/") ? ENOUGH : is_coined(p->text) ? HINT : 0;
    int marks = is_tensor ? ENOUGH : is_marked ? WEAK : 0;
    if (!is_subject && introduced + spelling + marks < ENOUGH)
        return false;
    Emphasis emphasis = p->is_caller               ? EMPHASIS_CALLER
                        : is_subject || introduced ? EMPHASIS_SUBJECT
                        : is_marked                ? EMPHASIS_MARKED
                                                   : EMPHASIS_BARE;
    vec_push(&found->nodes, (Mention){op, emphasis});
    return true;
}

/* Many kinds are English too, as in "Shape must be rank 2" and "use TF Select ops". */
static bool is_meant_as_kind(const Place *p, bool is_about_ops) {
    if (is_coined(p->text) || (is_quoted(p) && is_about_ops) || follows(p, WORD_OP))
        return !p->is_caller;
    bool begins_item = !p->index || has_any(gap_before(p), ":,[({-]");
    bool precedes_op = (neighbour(p, 1).roles & WORD_OP) && !str_is(neighbour(p, -1).text, "TF");
    return is_about_ops &&
           (precedes_op || follows(p, WORD_TYPE | WORD_SUPPORT) ||
            (ends_clause(p) && (begins_item || follows(p, WORD_PREPOSITION))) ||
            ((p->line->roles & WORD_SUPPORT) && (neighbour(p, 1).roles & WORD_VERB)));
}

static void read_suffixes(Place *p) {
    p->end = str_end(p->text);
    if (*p->end == '@') {
        p->function = neighbour(p, 1).text;
        p->end = str_end(p->function);
    }
    const char *after_port = *p->end == ':' ? scan_while(p->end + 1, CHAR_DIGIT) : p->end;
    /* "model:12:3" is a position. */
    if (after_port > p->end + 1 && !(*after_port == ':' && char_is(after_port[1], CHAR_DIGIT)))
        p->end = after_port;
}

static bool mention_word(Mentions *found, LogNames *names, Place *p, bool is_about_ops) {
    read_suffixes(p);
    if (p->is_in_location && (p->end[0] == ':' || (p->end[0] == '"' && p->end[1] == ':')))
        return true; /* the op's type, or a file */
    p->is_in_location &= *p->end == '"' || *p->end == ';';
    const OpKind *kind = log_names_kind(names, p->text);
    /* Elsewhere than in "node 3 (ADD)", builtins are mostly listed as what a tool does support. */
    if (!kind && *p->end == ')' && (p->earlier_roles & WORD_NODE) && str_is(gap_before(p), "("))
        kind = log_names_builtin(names, p->text);
    Op *op = log_names_node(names, p->text, p->function);
    if (op && mention_node(found, p, op, kind != NULL))
        return true;
    if (!kind || !is_meant_as_kind(p, is_about_ops))
        return false;
    vec_push(&found->kinds, kind);
    return true;
}

/* file:line:column: error: ... */
static void mention_position(Mentions *found, LogNames *names, Str line) {
    const char *mark = str_find(line, STR(": error: "));
    Str rest = mark ? str_between(line.ptr, mark) : STR("");
    for (const char *space = NULL; (space = str_find(rest, STR(": ")));)
        rest = str_between(space + 2, str_end(rest));
    Str file = str_cut(&rest, ':');
    uint32_t number = 0;
    Op *op = str_to_count(str_cut(&rest, ':'), &number) && number && !str_ends(file, STR(".cpp"))
                 ? log_names_position(names, file, number)
                 : NULL;
    if (op)
        vec_push(&found->nodes, (Mention){op, EMPHASIS_SUBJECT});
}

void mentions_find(Mentions *found, LogNames *names, const LogLine *line, bool is_about_ops) {
    const unsigned says_nothing =
        WORD_NODE | WORD_OP | WORD_PREPOSITION | WORD_FILLER | WORD_ERROR | WORD_WARNING;
    found->nodes.count = found->kinds.count = found->other_words = 0;
    const char *open = str_find(line->text, STR("loc("));
    const char *close = open ? scan_brackets(open + strlen("loc"), line->text.len) : NULL;
    const char *callers = close ? str_find(str_between(open, close), STR(" at ")) : NULL;
    Str function = {0};
    unsigned roles = 0;
    for (size_t i = 0; i < line->words.count; i++) {
        LogWord word = line->words.items[i];
        Place place = {line, i, word.text, function, .earlier_roles = roles};
        roles |= word.roles;
        bool is_inside = close && word.text.ptr >= open && word.text.ptr < close;
        place.is_in_location = is_inside;
        place.is_caller = is_inside && callers && word.text.ptr > callers;
        if (str_is(neighbour(&place, -1).text, "function_node"))
            function = word.text;
        else if (!mention_word(found, names, &place, is_about_ops) && !is_inside)
            found->other_words +=
                !(word.roles & says_nothing) && char_is(word.text.ptr[0], CHAR_LETTER);
    }
    if (!found->nodes.count)
        mention_position(found, names, line->text);
}

void mentions_free(Mentions *found) {
    vec_free(&found->nodes);
    vec_free(&found->kinds);
}
