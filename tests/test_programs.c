/* Programs in Python's subset: their meaning, their errors, their files and their lines. */
#include "dialects/formats/program/program.h"
#include "ir/naming.h"
#include "tests/support/random.h"

#define COLLATZ "docs/examples/collatz.py"

static const char *program_file(const char *text) {
    return scratch_file("program.py", text);
}

static const char *error_of(const char *text) {
    Buf mlir = {0}, error = {0};
    bool ok = program_compile(str_of(text), "program.py", &mlir, &error);
    buf_free(&mlir);
    const char *message = kept(&error);
    assert_false(ok);
    return message;
}

/* Each case of such a file is a line that begins with "-- ", and then a program. */
static void for_each_case(const char *path, void test(Str head, const char *program)) {
    for (const char *at = contents_of(path); at;) {
        const char *body = strchr(at, '\n') + 1, *next = strstr(body, "\n-- ");
        test(str_between(at + 3, body - 1),
             next ? text_of("%.*s", (int)(next - body), body) : body);
        at = next ? next + 1 : NULL;
    }
}

static void check_refusal(Str head, const char *program) {
    assert_contains(error_of(program), text_of("%.*s", STR_ARG(head)));
}

static void what_is_outside_the_subset_is_an_error_on_its_line(void **state) {
    for_each_case("tests/inputs/programs/refused.txt", check_refusal);
}

static void check_meaning(Str head, const char *program) {
    const char *commands = "verify";
    for (Str feed = str_cut(&head, ' '); !str_is(feed, "->"); feed = str_cut(&head, ' '))
        commands = text_of("%s; feed %.*s", commands, STR_ARG(feed));
    const char *out = output_of(text_of("%s; run", commands), program_file(program));
    while (head.len) {
        Str word = str_cut(&head, ' ');
        const char *wanted = text_of("%.*s", STR_ARG(word));
        assert_non_null(out = strstr(out, "dense<"));
        out += strlen("dense<");
        if (*wanted == 't' || *wanted == 'f')
            assert_int_equal(*out, *wanted);
        else
            assert_float_equal(strtod(out, NULL), strtod(wanted, NULL), 0);
    }
}

static void programs_mean_what_they_do_in_python(void **state) {
    for_each_case("tests/inputs/programs/meanings.txt", check_meaning);
}

static void an_assert_fails_before_the_division_that_it_guards(void **state) {
    const char *path = program_file("def f(a, b):\n assert b, 'b is 0'\n return a // b\n");
    for (int seed = 1; seed < 8; seed++)
        assert_contains(
            run_islet("-c", text_of("feed a=1; feed b=0; shuffle %d; run", seed), path).err,
            "b is 0");
}

static void a_function_may_only_print(void **state) {
    const char *path =
        program_file("def f():\n for i in range(2):\n  print('i:', i, i > 0, i / 2)\n");
    assert_string_equal(output_of("verify; run", path), "i: 0 False 0\ni: 1 True 0.5\n");
}

static void files_may_have_tabs_returns_and_a_byte_order_mark(void **state) {
    const char *path = program_file(
        "\xEF\xBB\xBF# one\r\ndef f(n):\r\n\tif n:\r\n\t\tn = n \\\r\n* 2\r\n\r\n\treturn n");
    assert_contains(output_of("feed n=4; run", path), "n_out = dense<8>");
}

static const char *repeated(const char *text, int times) {
    Buf all = {0};
    while (times--)
        buf_puts(&all, text);
    return kept(&all);
}

static void depth_and_size_are_bounded(void **state) {
    const char *const pieces[] = {"-", "not ", "n + ", "n < ", "n ** ", "n if n else ", "n or "};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        assert_contains(error_of(text_of("def f(n):\n return %sn", repeated(pieces[i], 20000))),
                        "line 2: this is too long");
    const char *doubling = "def f0(n):\n return n + 1\n";
    for (int i = 1; i < 40; i++)
        doubling = text_of("%sdef f%d(n):\n return f%d(f%d(n))\n", doubling, i, i - 1, i - 1);
    assert_contains(error_of(doubling), "the graph gets too large");
}

static void damaged_programs_are_refused_or_give_a_sound_graph(void **state) {
    Random random = {5};
    const char *text =
        replaced(contents_of(COLLATZ), "    return",
                 "    for i in range(0, n, n):\n        print(i or n, 'a')\n    return");
    for (int i = 0; i < 1500; i++) {
        Buf mlir = {0}, error = {0};
        bool ok = program_compile(str_of(random_damage(&random, text)), "p.py", &mlir, &error);
        const char *graph = kept(&mlir), *message = kept(&error);
        if (ok)
            assert_string_equal(problems_in(parsed(graph), CHECK_IR), "");
        else
            assert_contains(message, "line ");
    }
}

static void the_graph_saves_but_never_over_the_program(void **state) {
    const char *text = contents_of(COLLATZ), *path = program_file(text);
    assert_contains(run_islet("-c", text_of("save! %s", path), path).err, "is the program");
    assert_int_not_equal(run_islet("-c", "save", path).status, 0);
    assert_string_equal(contents_of(path), text);
    const char *const names[] = {"graph.mlir", "graph.pb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        output_of(text_of("save %s", scratch_path(names[i])), path);
        assert_contains(output_of("verify; feed n=27; run steps", scratch_path(names[i])),
                        "dense<111>");
    }
}

static void each_node_knows_its_line(void **state) {
    Document document;
    Buf error = {0};
    assert_true(document_open(&document, COLLATZ, &error));
    Buf lines = {0};
    each_nested (op, document_stage(&document)->module->root)
        buf_printf(&lines, " %.*s:%u ", STR_ARG(op_node_name(op)), program_line(op));
    document_close(&document);
    assert_in_order(kept(&lines),
                    (const char *[]){" while/n_merge:4 ", " while/if/n:6 ", " while/if/n_1:8 ",
                                     " while/if/n_merge:5 ", " steps:10 ", NULL});
}

static void lowering_keeps_the_names_of_values(void **state) {
    const char *text = output_of("lower; verify; print", "tests/inputs/programs/while.mlir");
    assert_in_order(text, (const char *[]){"%sum_merge:3 = ", "loop/Merge_sum",
                                           "%zero_1:2 = ", "%more:2 = ", "%less:2 = ",
                                           "%more_1:2 = ", "%loop_1:2 = ", NULL});
    assert_string_equal(problems_in(parsed(text), CHECK_IR), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(what_is_outside_the_subset_is_an_error_on_its_line),
        TEST(programs_mean_what_they_do_in_python),
        TEST(an_assert_fails_before_the_division_that_it_guards),
        TEST(a_function_may_only_print),
        TEST(files_may_have_tabs_returns_and_a_byte_order_mark),
        TEST(depth_and_size_are_bounded),
        TEST(damaged_programs_are_refused_or_give_a_sound_graph),
        TEST(the_graph_saves_but_never_over_the_program),
        TEST(each_node_knows_its_line),
        TEST(lowering_keeps_the_names_of_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
