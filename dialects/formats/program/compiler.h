/* Walks a program's tree and builds its graph. A call is replaced by the function's body.
 * After an error the walk goes on with stand-in values, and soon ends. */
#ifndef DIALECTS_FORMATS_PROGRAM_COMPILER_H
#define DIALECTS_FORMATS_PROGRAM_COMPILER_H

#include "dialects/formats/program/graph.h"

/* What a variable holds at one place in the program. */
typedef struct Binding {
    Wire *wire;        /* NULL if it cannot be read */
    const char *doubt; /* why not, if it has been assigned on some path */
    uint32_t line;     /* of its last assignment */
} Binding;

typedef struct Compiler {
    ProgramGraph graph;
    Program *program;
    Definition *function;
    Binding *variables; /* by the index of each Local */
    Wire *order;        /* arrives when all prints and asserts so far are done; or NULL */
    size_t work;
    uint32_t depth;
} Compiler;

/* A cond that is being built. */
typedef struct Branching {
    Fork *fork;
    Str outer_scope;
    Wire *order_before, *order_if_true;
} Branching;

/* compile_expressions.c */

/* Counts work against the limits, and tells whether to go on. */
bool compile_may_go_on(Compiler *c, size_t work);
/* Reports an error on the current line, and gives a stand-in value. */
#define compile_fail(c, ...) \
    (program_fail((c)->program, (c)->graph.line, __VA_ARGS__), compile_number(c, SCALAR_INT, 0))
Wire *compile_number(Compiler *c, Scalar type, double number);
/* With its article: "an int". */
const char *scalar_name(Scalar type);
Wire *compile_convert(Compiler *c, Wire *value, Scalar type);
/* Converts to an annotated type, if there is one and nothing is lost. */
Wire *compile_as_declared(Compiler *c, Wire *value, Scalar declared, Str name);
/* An op on two numbers, in the wider of their types. */
Wire *compile_arithmetic(Compiler *c, const char *op, Wire *left, Wire *right);
Wire *compile_value(Compiler *c, const Syntax *expression);
Wire *compile_test(Compiler *c, const Syntax *expression);
/* Adds the values of a tuple or a call, or else the one value. */
void compile_values(Compiler *c, const Syntax *expression, WireList *values);

/* compile_calls.c */

void compile_call(Compiler *c, const Syntax *call, WireList *results);
/* Returns the function's `return`, or NULL. */
const Syntax *compile_body(Compiler *c, Definition *function, const WireList *arguments,
                           WireList *results);
/* What a part must wait for to come after the prints and asserts so far; or NULL. */
Part *compile_await_order(Compiler *c);
void compile_assertion(Compiler *c, Wire *test, Wire *message);
/* A string as it is, or a value as `print` shows it. */
Wire *compile_text(Compiler *c, const Syntax *expression);

/* compile_statements.c */

/* These three go into the true branch, then into the false one, and then out again. */
Branching compile_branching(Compiler *c, Wire *test, const char *name);
void compile_other_branch(Compiler *c, Branching *branching);
void compile_join(Compiler *c, const Branching *branching);
void compile_statement(Compiler *c, const Syntax *statement);
void compile_block(Compiler *c, const Syntax *first);
void compile_bind(Compiler *c, const Syntax *name, Wire *value);

/* compile_loops.c */

void compile_while(Compiler *c, const Syntax *statement);
void compile_for(Compiler *c, const Syntax *statement);

#endif
