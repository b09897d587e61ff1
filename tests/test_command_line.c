/* The real program without a screen. */
#include "ir/support/file.h"
#include "tests/support/shell.h"

#include <sys/stat.h>
#include <unistd.h>

#define WRONG "docs/examples/wrong-type.mlir"

static void the_exit_status_tells_what_went_wrong(void **state) {
    assert_int_equal(run_islet("-c", "verify", EXAMPLE).status, 0);
    Outcome outcome = run_islet("-c", "verify; print", WRONG);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, WRONG
                    ":5:67: error: scale expects gain to be tensor<f32>, but it is tensor<f16>");
    assert_string_equal(outcome.out, contents_of(WRONG));
    outcome = run_islet("-c", "verfy; print", EXAMPLE);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "did you mean verify?");
    assert_string_equal(outcome.out, "");
    assert_int_equal(run_islet("-c", "verify", "no/such/file").status, 2);
    assert_int_equal(run_islet("-c", "verify").status, 2);
    assert_contains(run_islet(EXAMPLE).err, "needs a terminal");
    assert_contains(run_islet("-c", "step 1 2", EXAMPLE).err, "usage: step [N]");
}

static void diagnostics_come_as_json_lines(void **state) {
    const char *path =
        scratch_file("in.mlir", replaced(contents_of(WRONG), "\"scale\"", "\"a\\22\\1B\\FF\""));
    const char *json = run_islet("--json", "-c", "verify", path).err;
    assert_contains(json, "\"line\":5,\"column\":67,\"node\":\"a\\\"\\u001b\\ufffd\"");
    assert_contains(json, "\"notes\":[{\"line\":4,");
    assert_int_equal(occurrences(json, "\n"), 1);
    assert_contains(run_islet("-c", "verify", path).err, "error: a\"\\1B\\FF expects");
}

static void a_script_runs_like_commands(void **state) {
    const char *saved = scratch_path("a b;c.mlir");
    const char *script = scratch_file(
        "script", text_of("\xEF\xBB\xBF# Tidy up.\r\n\r\nstep # once\r\nsave '%s'\r\n", saved));
    assert_int_equal(run_islet("-x", script, EXAMPLE).status, 0);
    assert_string_equal(contents_of(saved), output_of("step; print", EXAMPLE));
    assert_lacks(contents_of(saved), "%idle");
    script = scratch_file("script", "# Returns alone.\rvalue zero\r");
    assert_contains(run_islet("-x", script, EXAMPLE).out, "1 element");
    script = scratch_file("script", "value\u00A0zero\n");
    assert_contains(run_islet("-x", script, EXAMPLE).err, "no-break space");
}

static void nodes_are_found_by_any_of_their_names(void **state) {
    const char *names[] = {"loop/Less",      "loop/Less:0", "^loop/Less",
                           "loop/Less@main", "%more",       "%more_done"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_contains(output_of(text_of("goto %s; show .", names[i]), EXAMPLE),
                        "loop/Less  tf.Less");
    assert_contains(output_of("show n", EXAMPLE), "argument 0");
    assert_contains(run_islet("-c", "show loop/less", EXAMPLE).err, "did you mean loop/Less?");
    assert_contains(run_islet("-c", "show loop/Less:1", EXAMPLE).err, "has 1 output");
}

static void a_user_that_reads_twice_is_told_apart(void **state) {
    const char *shown = output_of("rewire loop/count 0 loop/one; show loop/one", EXAMPLE);
    assert_contains(shown, "loop/count as input 0");
    assert_contains(shown, "loop/count as input 1");
    assert_lacks(output_of("show loop/one", EXAMPLE), "as input");
}

static void the_tree_nests_loops_and_conds(void **state) {
    const char *tree = output_of("tree", EXAMPLE);
    const char *rows[] = {"\n    ↻ loop ",
                          "\n      variable 1 ",
                          "\n      condition ",
                          "\n        loop/Less ",
                          "\n      body\n",
                          "\n        ◇ loop/cond ",
                          "\n          true\n            loop/cond/triple ",
                          "\n          false\n            loop/cond/halve ",
                          "\n    steps "};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_contains(tree, rows[i]);
        tree = strstr(tree, rows[i]);
    }
}

static void a_chosen_rewrite_can_be_applied(void **state) {
    const char *path = "docs/examples/islands.mlir";
    assert_int_equal(occurrences(output_of("rewrites", path), "\n"), 3);
    const char *text = output_of("apply 2; print", path);
    assert_lacks(text, "ControlTrigger");
    assert_int_equal(occurrences(text, "tf_executor.graph"), 2);
    assert_lacks(output_of("step 2; step 9; undo 2; redo all; print", path), "tf_executor");
}

static void saving_keeps_permissions_and_links(void **state) {
    const char *file = scratch_file("file.mlir", contents_of(EXAMPLE));
    const char *soft = scratch_path("soft.mlir"), *hard = scratch_path("hard.mlir");
    assert_int_equal(chmod(file, 0640) | symlink("file.mlir", soft), 0);
    output_of("step; save", soft);
    struct stat status;
    assert_true(lstat(soft, &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat(file, &status) == 0 && (status.st_mode & 0777) == 0640);
    assert_lacks(contents_of(file), "%idle");

    assert_int_equal(link(file, hard), 0);
    output_of(text_of("save %s", hard), WRONG);
    assert_string_equal(contents_of(file), contents_of(WRONG));
}

static void a_failed_save_is_an_error(void **state) {
    Outcome outcome = run_islet("-c", text_of("save %s", scratch_path("missing/x.mlir")), EXAMPLE);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "cannot write");
}

static void output_that_cannot_be_written_is_an_error(void **state) {
    const char *commands[] = {"help", "info", "print", text_of("info; save %s", scratch_path("x"))};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        Outcome outcome = run_shell(text_of("islet -c '%s' " EXAMPLE " >/dev/full", commands[i]));
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, "cannot write to standard output: No space left");
    }
    assert_false(file_exists(scratch_path("x")));
}

static void a_closed_pipe_ends_the_commands_quietly_and_with_a_failure(void **state) {
    const char *saved = scratch_path("saved.mlir");
    const char *path = scratch_file("long.mlir", repeated("// more than a pipe holds\n", 100000));
    Outcome outcome =
        run_shell(text_of("(islet -c 'print; save %s' %s; echo $? >&2) | head -n 1", saved, path));
    assert_string_equal(outcome.out, "// more than a pipe holds\n");
    assert_string_equal(outcome.err, "141\n");
    assert_false(file_exists(saved));
}

static void without_any_terminal_the_message_names_the_way_out(void **state) {
    Outcome outcome = run_shell("setsid --wait islet - <" EXAMPLE);
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "give commands with -c");
    assert_int_equal(run_shell("setsid --wait islet -c verify - <" EXAMPLE).status, 0);
}

static void the_command_reference_is_up_to_date(void **state) {
    assert_string_equal(contents_of("docs/commands.md"), run_islet("--commands").out);
}

static void saving_a_faulty_graphdef_says_so(void **state) {
    Outcome saved = run_islet("-c", text_of("save %s", scratch_path("out.pb")),
                              "docs/examples/wrong-type.mlir");
    assert_int_equal(saved.status, 0);
    assert_contains(saved.err, "It has 1 error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(saving_a_faulty_graphdef_says_so),
        TEST(the_exit_status_tells_what_went_wrong),
        TEST(diagnostics_come_as_json_lines),
        TEST(a_script_runs_like_commands),
        TEST(nodes_are_found_by_any_of_their_names),
        TEST(a_user_that_reads_twice_is_told_apart),
        TEST(the_tree_nests_loops_and_conds),
        TEST(a_chosen_rewrite_can_be_applied),
        TEST(saving_keeps_permissions_and_links),
        TEST(a_failed_save_is_an_error),
        TEST(output_that_cannot_be_written_is_an_error),
        TEST(a_closed_pipe_ends_the_commands_quietly_and_with_a_failure),
        TEST(without_any_terminal_the_message_names_the_way_out),
        TEST(the_command_reference_is_up_to_date),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
