/* The footer, leaving, vi's commands, and how edits of a GraphDef are offered and told. */
#include "tests/support/terminal.h"

static const char *copy_of_cond(void) {
    return scratch_file("in.pbtxt", contents_of(COND));
}

static void the_footer_follows_the_situation(void **state) {
    const char *text = replaced(contents_of(EXAMPLE), "(%steps_on, %one)", "(%steps_on, %zero)");
    Terminal *t = terminal_open(scratch_file("in.mlir", text), 80, 24);
    see(t, " f fix  e next problem ");
    terminal_type(t, "f");
    see(t, " u undo  w save ");
    see_no(t, "e next problem");
    terminal_type(t, ":feed n=3; start\r");
    see(t, " . fire  , unfire ");
    terminal_type(t, "V");
    see(t, " q close  Ctrl-P anything  ? help");
}

static void one_q_too_many_loses_nothing(void **state) {
    Terminal *t = terminal_open(copy_of_cond(), 80, 24);
    terminal_type(t, "Vqqqq");
    see(t, "Quit islet?");
    terminal_type(t, "n:delete spare\rVqqn:goto gain\r");
    see_selected(t, "gain");
    see(t, "[+]");
    terminal_type(t, "q");
    see(t, "unsaved changes");
}

static void vi_commands_save_and_quit(void **state) {
    static const struct {
        const char *keys;
        bool saves;
    } cases[] = {{":wq\r", true},
                 {"V:x\r", true},
                 {":w\r:q\r", true},
                 {"V:q!\r", false},
                 {":e!\r:q\r", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = copy_of_cond();
        Terminal *t = terminal_open(path, 80, 24);
        terminal_type(t, text_of(":delete spare\r%s", cases[i].keys));
        assert_int_equal(terminal_wait(t), 0);
        assert_int_equal(!strstr(contents_of(path), "\"spare\""), cases[i].saves);
    }
}

static void a_failed_save_does_not_quit(void **state) {
    const char *other = scratch_file("other.pbtxt", "precious");
    Terminal *t = terminal_open(copy_of_cond(), 80, 24);
    terminal_type(t, text_of(":wq %s\rn", other));
    see(t, "not saved");
    assert_string_equal(contents_of(other), "precious");
    terminal_type(t, text_of(":wq! %s\r", other));
    assert_int_equal(terminal_wait(t), 0);
    assert_contains(contents_of(other), "\"spare\"");
}

static void another_file_is_opened(void **state) {
    Terminal *t = terminal_open(copy_of_cond(), 80, 24);
    terminal_type(t, ":delete spare\r:e " EXAMPLE "\rn");
    see(t, "not opened");
    terminal_type(t, ":e! nothing.pb\r");
    see(t, "cannot open nothing.pb");
    see(t, "[+]");
    terminal_type(t, ":e! " EXAMPLE "\r:goto loop/Less\r");
    see_selected(t, "Less");
}

static void a_lesson_cannot_use_vi_commands(void **state) {
    static const char *const commands[] = {"w", "w!", "wq", "x!", "write", "save!", "e", "e!"};
    const char *target = scratch_file("target.mlir", "precious");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *lesson =
            scratch_file("lesson.mlir", text_of("// lesson: L\n// step: S\n// show: %s %s\n%s",
                                                commands[i], target, contents_of(EXAMPLE)));
        Terminal *t = terminal_launch((Launch){80, 24, (const char *[]){"--learn", lesson, NULL}});
        see(t, "part 1 of 1");
        terminal_type(t, "!");
        see(t, "may not use");
    }
    assert_string_equal(contents_of(target), "precious");
}

static void edits_of_a_graphdef_are_told_in_nodes(void **state) {
    static const char *const cases[][2] = {
        {"kind spare Abs", "spare: kind Neg → Abs"},
        {"insert gain Exp", "+ gain/Exp = Exp(gain)"},
        {"insert gain Exp", "scaled: input 1 gain → gain/Exp"},
        {"delete check", "- check"},
        {"outputs y", "@main: outputs none → \"y\""},
        {"delete check", "y: no longer waits for check"},
        {"wait spare gain", "spare: waits for gain"},
        {"rename spare extra", "extra: name spare → extra"},
        {"kind sum@twice Mul", "sum@twice: kind AddV2 → Mul"},
        {"bind training=true; rewrites fold", "- gate"},
        {"kind spare Abs; changes", "spare: kind Neg → Abs"},
    };
    Terminal *t = terminal_open(COND, 80, 24);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        terminal_type(t, text_of(":%s\r", cases[i][0]));
        see(t, cases[i][1]);
        terminal_type(t, ":close; undo all\r");
        see_no(t, "[+]");
    }
    assert_contains(output_of("kind spare Abs; changes", COND), "\"tf.Abs\"");
}

static void c_offers_the_likely_edit(void **state) {
    Terminal *t = terminal_open(COND, 80, 24);
    terminal_type(t, ":goto gain\rc");
    see(t, ":set gain value=[1.5, -2.0]");
    terminal_type(t, "\177\1775]\r");
    see(t, "gain: value [1.5, -2.0] → [1.5, -2.5]");
    terminal_type(t, ":goto x\rc");
    see(t, ":shape x ?x2");
    terminal_type(t, "\003");
    see_no(t, ":shape");
    terminal_type(t, ":goto spare\rc");
    see(t, ":kind spare Neg");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_footer_follows_the_situation),
        TEST(one_q_too_many_loses_nothing),
        TEST(vi_commands_save_and_quit),
        TEST(a_failed_save_does_not_quit),
        TEST(another_file_is_opened),
        TEST(a_lesson_cannot_use_vi_commands),
        TEST(edits_of_a_graphdef_are_told_in_nodes),
        TEST(c_offers_the_likely_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
