/* cmocka, and what most tests need beside it. Tests run from the top of the checkout. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include "dialects/checks/checks.h"
#include "ir/text/print.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define EXAMPLE "docs/examples/collatz.mlir"
#define COND "tests/inputs/cond.pbtxt"
#define FROZEN "tests/inputs/frozen.pbtxt"
#define MIXED "tests/inputs/mixed.mlir"
#define OLD_SPELLING "tests/inputs/2019.mlir"

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/* Everything that these helpers return lasts until the end of the test. */
#define TEST(function) cmocka_unit_test_teardown(function, end_test)
int end_test(void **state);
/* Runs `release` at the end of the test, even if it fails. */
void at_end_of_test(void (*release)(void *), void *subject);

const char *text_of(const char *format, ...) PRINTF_LIKE(1);
/* Takes the buffer's contents and frees it. */
const char *kept(Buf *text);
/* The text with the first `old`, which must be there, replaced. */
const char *replaced(const char *text, const char *old, const char *replacement);
size_t occurrences(const char *text, const char *part);
/* `parts` ends with NULL. */
void assert_in_order(const char *text, const char *const *parts);

Module *parsed(const char *text);
Module *parsed_in(const Dialect *const *dialects, const char *text);
const char *printed(Module *module, Form form);
/* Compares ops, types, attributes, locations and edges, but not the names of values. */
void assert_same_ir(Module *a, Module *b);
/* The diagnostics of these checks, as the command line writes them for a file called "in". */
const char *problems_in(Module *module, const Check *check);
#define CHECK_IR check_named(STR("ir"))
#define CHECK_FLOW check_named(STR("flow"))
#define CHECK_EXPORT check_named(STR("export"))
/* A function of tensor<f32> %a and %b and tensor<i1> %p, around a graph with these lines. The
 * first of them is line 3. In the text, F stands for tensor<f32> and C for the control type. */
const char *graph_with(const char *lines);
/* Expands F and C, as above. */
const char *abbreviated(const char *text);

/* A path in a folder of the test's own. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *contents);
const char *scratch_bytes(const char *name, Str contents);
Str bytes_of(const char *path);
const char *contents_of(const char *path);

typedef struct Outcome {
    int status;
    const char *out, *err;
} Outcome;

const char *islet_path(void);
/* Runs the real program with these arguments, and this file as standard input. */
Outcome run_program(const char *input, const char *const *arguments);
#define run_islet(...) run_program("/dev/null", (const char *[]){islet_path(), __VA_ARGS__, NULL})
/* Runs commands that must work, and returns their standard output. */
const char *output_of(const char *commands, const char *path);

#endif
