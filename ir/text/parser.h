/* The parser, as a dialect's custom syntax sees it.
 *
 * Errors are sticky: after the first one every function does nothing and returns something
 * harmless, so a syntax is written as a plain sequence of calls. What it reads goes into the draft
 * of the current op. */
#ifndef IR_TEXT_PARSER_H
#define IR_TEXT_PARSER_H

#include "ir/support/pace.h"
#include "ir/text/name_table.h"
#include "ir/text/parse.h"
#include "ir/text/scan.h"

typedef struct Operand {
    Value *value;
    const Type *type;
} Operand;

typedef struct Argument {
    const char *name;
    const Type *type;
    Str location;
} Argument;

typedef Vec(Argument) ArgumentList;

typedef struct ResultName {
    Str name;
    uint32_t count;
    bool packed;
} ResultName;

/* An op being read. Its parts lie on the parser's stacks, from these positions up. */
typedef struct Draft {
    const OpKind *kind;
    size_t names, operands, results, entries, regions, pieces, errors;
    uint32_t named_results;
    const Attr *dict; /* attributes read in one piece, which follow the entries */
    Str location;
    Str tail; /* its attributes and signature, if a later op may repeat them */
    uint16_t flags;
} Draft;

/* Which value each name stands for. Scopes are numbered as they open. */
typedef struct Names {
    NameTable values; /* with the scope of each */
    Table pending;    /* of Forward, for names that are used and not yet defined */
    Vec(bool) is_open;
    Vec(Definition) shadowed;
    uint32_t scope;
    uint32_t visible_from; /* the innermost isolated scope */
    uint32_t unique_from;  /* a name may be used again if it was defined in an earlier scope */
} Names;

typedef struct Scope {
    uint32_t scope, visible_from, unique_from;
    size_t shadowed;
    bool isolated;
    Table pending;
} Scope;

/* An op in generic syntax, and the text of its attributes and signature. */
typedef struct RecentOp {
    Str tail;
    const Op *op;
} RecentOp;

/* What the parser has lately read of one kind of op. In both lists the latest is first. */
typedef struct KindCache {
    RecentOp recent_ops[4];
    OpKind *next_kinds[2]; /* those that came right after it */
} KindCache;

struct Parser {
    Module *module;
    const char *base;     /* offsets count from here; NULL if the text is not the module's source */
    const char *end;      /* of the text */
    const char *at;       /* the next token */
    const char *last_end; /* of the previous token */
    const char *error;    /* NULL while all is well */
    const char *error_at;
    bool too_deep;       /* or stopped: nothing more is read */
    Pace *pace;          /* or NULL */
    bool has_read_ahead; /* for the data of resources */
    int depth;

    Draft *draft;
    const Dialect *default_dialect; /* of the ops that name none; NULL for the usual ones */
    Vec(ResultName) result_names;
    Vec(Operand) operands;
    TypeList results, types;
    EntryList entries;
    Vec(Region) regions;
    Vec(Piece) pieces;
    Vec(int64_t) dims;
    Names names;
    OpKind *last_generic, *last_custom; /* by their syntax */
    Vec(KindCache) kind_caches;         /* by kind */
    Str highest_alias;                  /* by length, then by letters */
    Table known_dicts; /* by their text: most ops repeat the attributes of another */
    Buf decoded;
    Arena arena;
};

void parser_init(Parser *p, Module *module, Str text);
void parser_free(Parser *p);

/* Tokens. */

void parse_fail(Parser *p, const char *format, ...) PRINTF_LIKE(2);
/* Fails with "expected WHAT, but found ...". */
void parse_expected(Parser *p, const char *what);
/* Records an error after which the op can still be read. */
void parse_complain(Parser *p, const char *at, const char *format, ...) PRINTF_LIKE(3);
/* For a value that is well formed but not allowed: complains in an op of the source, else fails. */
void parse_reject(Parser *p, const char *at, const char *format, ...) PRINTF_LIKE(3);
/* Guards recursion. If it returns true, call parse_leave later. */
bool parse_enter(Parser *p);

static inline void parse_leave(Parser *p) {
    p->depth--;
}

static inline uint32_t parse_offset(const Parser *p, const char *at) {
    return p->base ? (uint32_t)(at - p->base) : 0;
}

static inline void parse_advance(Parser *p, const char *token_end) {
    p->last_end = token_end;
    p->at = scan_trivia(token_end);
}

static inline bool parse_sees(const Parser *p, char c) {
    return *p->at == c && !p->error;
}

static inline bool parse_accept(Parser *p, char c) {
    if (!parse_sees(p, c))
        return false;
    parse_advance(p, p->at + 1);
    return true;
}

static inline void parse_expect(Parser *p, char c) {
    if (!parse_accept(p, c))
        parse_expected(p, (char[]){'\'', c, '\'', '\0'});
}

static inline bool parse_accept_word(Parser *p, const char *word) {
    if (p->error || !scan_at_word(p->at, word))
        return false;
    parse_advance(p, p->at + strlen(word));
    return true;
}

void parse_expect_word(Parser *p, const char *word);
bool parse_accept_arrow(Parser *p);
bool parse_on_new_line(const Parser *p);
/* The bytes of a quoted string. They last as long as the parser. */
Str parse_string(Parser *p);
Str parse_word_or_string(Parser *p, const char *what);
Str parse_symbol_name(Parser *p);
int64_t parse_integer(Parser *p);
/* From the opening bracket here to past its partner. */
Str parse_brackets(Parser *p);
/* Steps through `open item, item close`:
 *     for (bool more = parse_open(p, '(', ')'); more; more = parse_next(p, ')')) ... */
bool parse_open(Parser *p, char open, char close);
bool parse_next(Parser *p, char close);

/* Types and attributes. Neither returns NULL. */

const Type *parse_type(Parser *p);
const Attr *parse_attr(Parser *p);
const Attr *parse_dict(Parser *p, Placement placement);
/* The text of a `loc(...)`, or empty if there is none. */
Str parse_optional_location(Parser *p);
/* The definition of `!dialect.name` or `#dialect.name`, whose name becomes today's. */
const NameDef *parse_dialect_name(Parser *p, Str *name, bool is_type);

/* The parts of an op. */

/* Whether an operand follows, and not the results of the next op. */
bool parse_sees_operand(const Parser *p);
void parse_operand(Parser *p);
/* Any number, separated by commas. Returns how many. */
size_t parse_operands(Parser *p);
size_t parse_operands_in_parentheses(Parser *p);
/* Reads a list of types for the operands from `first` on. */
void parse_operand_types(Parser *p, size_t first);
/* The whole syntax of a terminator that only passes values on: `%a, %b : type, type`. */
void parse_terminator(Parser *p);
/* `(operand types) -> result types`, or an alias of that. */
bool parse_sees_signature(const Parser *p);
void parse_signature(Parser *p);
void parse_result_types(Parser *p);
void parse_optional_attrs(Parser *p);
/* `attributes {...}` */
void parse_optional_attrs_with_keyword(Parser *p);
/* `%name: type`, without what may follow it. */
Argument parse_argument(Parser *p);
/* Returns the entry block, or NULL if the region is empty. */
Block *parse_region(Parser *p, const Argument *arguments, size_t count);
/* A region of one block, which gets the op's terminator if the text leaves it out. */
Block *parse_body(Parser *p, const Argument *arguments, size_t count);
/* One op in generic syntax, as a body that passes its results on. */
Block *parse_wrapped_op(Parser *p);

static inline size_t draft_operand_count(const Parser *p) {
    return p->operands.count - p->draft->operands;
}

/* Gives a type to the operands from `first` on. */
void draft_type_operands(Parser *p, size_t first, const Type *type);
void draft_add_result(Parser *p, const Type *type);
/* Adds results of unknown type until only `still_to_come` of those that are named are missing. */
void draft_guess_results(Parser *p, uint32_t still_to_come);
void draft_add_property(Parser *p, const char *name, const Attr *value);
const Attr *draft_attr(const Parser *p, const char *name);

/* Between the files of the parser. */

Op *parse_op(Parser *p, Block *block, const char *lead);
void parse_verbatim(Parser *p, const char *name_start);
/* `{-# ... #-}` */
bool parse_sees_metadata(const Parser *p);
void parse_metadata(Parser *p);
/* What follows the keyword at `start`. It is a dense constant if the file has its data. */
Attr parse_dense_resource(Parser *p, const char *start);
/* `: type`, after a constant's elements. */
const Type *parse_constant_type(Parser *p);
/* These read an op's name. The second returns NULL after an error. */
OpKind *parse_generic_kind(Parser *p);
OpKind *parse_custom_kind(Parser *p);
/* Reads the attributes and signature, if they repeat those of a recent op letter for letter. */
bool parse_repeated_tail(Parser *p);
void parse_remember_tail(Parser *p, const Op *op, Str tail);

Scope names_open_scope(Parser *p, const OpKind *owner);
void names_close_scope(Parser *p, Scope *outer);
/* `first` is followed by the other values of its pack. */
void names_define(Parser *p, Str name, Value *first);
/* The first value of that name that is in scope, or NULL. */
Value *names_visible(Parser *p, Str name);
/* The value that `%name#N` at `at` stands for, or a stand-in until it is defined. */
Value *names_resolve(Parser *p, const char *at, const char **end);
void names_free(Names *names);

#endif
