/* A program's tokens and its tree. Reading stops at the first error. */
#ifndef DIALECTS_FORMATS_PROGRAM_SYNTAX_H
#define DIALECTS_FORMATS_PROGRAM_SYNTAX_H

#include "ir/support/table.h"

/* Both the parser and the compiler recurse. */
enum { PROGRAM_MAX_DEPTH = 200 };

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SYMBOL,
    TOKEN_NEWLINE,
    TOKEN_INDENT,
    TOKEN_DEDENT,
} TokenKind;

typedef struct SourceToken {
    TokenKind kind;
    uint32_t line;
    Str text;
} SourceToken;

/* In the order in which one converts to the next. */
typedef enum Scalar { SCALAR_NONE, SCALAR_BOOL, SCALAR_INT, SCALAR_FLOAT, SCALAR_TEXT } Scalar;

/* What follows each kind are its parts `a`, `b` and `c`. A list is chained through `next`. */
typedef enum SyntaxKind {
    SYNTAX_LITERAL,
    SYNTAX_NAME,
    SYNTAX_TUPLE,      /* items */
    SYNTAX_CALL,       /* arguments */
    SYNTAX_UNARY,      /* operand */
    SYNTAX_BINARY,     /* left, right */
    SYNTAX_LOGICAL,    /* left, right */
    SYNTAX_COMPARISON, /* first operand, first link */
    SYNTAX_LINK,       /* the operand after an operator, the next link */
    SYNTAX_CHOICE,     /* test, value, other value */
    SYNTAX_ASSIGN,     /* targets, value */
    SYNTAX_IF,         /* test, statements, other statements */
    SYNTAX_WHILE,      /* test, statements */
    SYNTAX_FOR,        /* target, statements, call of range */
    SYNTAX_ASSERT,     /* test, message */
    SYNTAX_RETURN,     /* value */
    SYNTAX_EVALUATE,   /* expression, or none for `pass` */
} SyntaxKind;

typedef struct Syntax {
    SyntaxKind kind;
    uint32_t line, height;
    Scalar type; /* of a literal, or as annotated */
    Str text;    /* a name, an operator or a string's bytes */
    double number;
    struct Syntax *a, *b, *c, *next;
} Syntax;

typedef struct Local {
    Str name;
    uint32_t index;
    Scalar declared;
    struct Local *next;
} Local;

typedef struct Definition {
    Str name;
    uint32_t line;
    Syntax *parameters, *body;
    Scalar result; /* as annotated */
    Table locals;  /* of Local: its parameters, and all that it assigns */
    Local *first_local, *last_local;
    bool is_being_called;
} Definition;

typedef struct Program {
    Arena arena;
    Vec(SourceToken) tokens;
    Vec(Definition *) definitions;
    Table by_name;   /* of Definition */
    Table globals;   /* of Pair: the literal, or NULL if the name is set in any other way */
    Table called;    /* of Pair: names that a function calls, other than its own */
    Table mentioned; /* of Pair: names in the code outside functions */
    Buf *error;
    bool failed;

    /* Where the parser is. */
    const SourceToken *token;
    Definition *definition;
    uint32_t depth;
} Program;

/* Keeps the first error only, and returns false. */
bool program_fail(Program *p, uint32_t line, const char *format, ...) PRINTF_LIKE(3);
/* The text is terminated, and its lines end in line feeds. */
void program_tokenize(Program *p, Str text);
void program_parse(Program *p);
/* SCALAR_NONE if it is not int, float or bool. */
Scalar scalar_named(Str name);
bool syntax_is_call_of(const Syntax *syntax, const char *name);

/* Between the parser's files. After an error nothing more is accepted, and trees have gaps. */

/* Whether the next token is one of these, which spaces separate. */
bool syntax_at(const Program *p, const char *text);
bool syntax_accept(Program *p, const char *text);
void syntax_expect(Program *p, const char *text);
void syntax_fail_expecting(Program *p, const char *wanted);
/* Counts a level of nesting, which the caller takes off `depth` again. */
bool syntax_descend(Program *p);
Syntax *syntax_new(Program *p, Syntax model);
Syntax *syntax_name(Program *p);
Syntax *syntax_expression(Program *p);
/* One expression, or a tuple of several. */
Syntax *syntax_expressions(Program *p);
/* A number, or strings side by side. */
Syntax *syntax_literal(Program *p);

#endif
