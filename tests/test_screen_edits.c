/* Repairs and dumps on the real program's screen. */
#include "tests/support/terminal.h"

static void a_problem_is_cured_with_one_key(void **state) {
    const char *text = replaced(contents_of(EXAMPLE), "(%steps_on, %one)", "(%steps_on, %zero)");
    Terminal *t = terminal_open(scratch_file("in.mlir", text), 120, 40);
    see_selected(t, "loop/count");
    see(t, "insert a constant Enter");
    terminal_type(t, "f");
    see(t, "Fixed");
    see_no(t, "1 error");
    terminal_type(t, "d");
    see(t, "Enter %zero frame \"loop\" constant");
    terminal_type(t, "qu");
    see(t, "1 error");
}

static void a_change_gets_room_for_lines_that_wrap(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 60, 30);
    terminal_type(t, ":bypass loop/cond/add\r");
    see(t, "+ %next:3 = tf_executor.Merge %half, %triple");
}

static void marked_nodes_are_deleted_and_the_graphdef_saved(void **state) {
    const char *path = scratch_file("in.pbtxt", contents_of(COND));
    Terminal *t = terminal_open(path, 120, 40);
    terminal_type(t, ":goto spare\rm:goto check\rm:delete marked\r");
    see(t, "Edited 2 nodes");
    see(t, "- spare");
    terminal_type(t, "wq");
    assert_int_equal(terminal_wait(t), 0);
    assert_lacks(contents_of(path), "\"spare\"");
    assert_lacks(contents_of(path), "^check");
}

static void text_that_does_not_parse_is_handed_back(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 200, 40);
    terminal_type(t, ":goto loop/Exit_1\rc");
    see(t, "%total:2 = tf_executor.Exit");
    terminal_type(t, "\025%t:2 = tf_executor.Exit %n_last :\r");
    see(t, "expected a type");
    terminal_type(t, "\003");
    see(t, "edit it again to get your text back");
    terminal_type(t, "c");
    see(t, "Exit %n_last :");
    terminal_type(t, " tensor<i32>\r");
    see(t, "[+]");
    see(t, "+ %t:2 = tf_executor.Exit %n_last : tensor<i32> // loop/Exit_1");
}

static void an_op_is_changed_in_the_editor(void **state) {
    Terminal *t =
        terminal_launch((Launch){120, 40, (const char *[]){EXAMPLE, NULL},
                                 (const char *[]){"VISUAL=sed -i s/dense<3>/dense<55>/", NULL}});
    see(t, "@main");
    terminal_type(t, ":goto loop/three\r:editor\r");
    see_selected(t, "Const 55");
}

static void stages_are_listed_and_visited(void **state) {
    const char *log = text_of("// -----// IR Dump After Import //----- //\n%s"
                              "// -----// IR Dump After Lower //----- //\n%s",
                              contents_of(OLD_SPELLING), contents_of(MIXED));
    const char *path = scratch_file("passes.log", log);
    Terminal *t = terminal_launch((Launch){120, 40, (const char *[]){path, NULL}});
    see_selected(t, "After Import");
    terminal_type(t, "j\r");
    see(t, "tomorrow.blend");
    terminal_type(t, "[");
    see(t, "ReadVariableOp");
}

static void a_log_puts_the_cursor_on_its_node(void **state) {
    const char *log = scratch_file("error.log", "ConverterError: {{node doubled}} has no kernel\n");
    Terminal *t = terminal_launch((Launch){120, 40, (const char *[]){"--log", log, COND, NULL}});
    see_selected(t, "doubled");
    terminal_type(t, "p");
    see(t, "has no kernel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_problem_is_cured_with_one_key),
        TEST(a_change_gets_room_for_lines_that_wrap),
        TEST(marked_nodes_are_deleted_and_the_graphdef_saved),
        TEST(text_that_does_not_parse_is_handed_back),
        TEST(an_op_is_changed_in_the_editor),
        TEST(stages_are_listed_and_visited),
        TEST(a_log_puts_the_cursor_on_its_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
