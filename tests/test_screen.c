/* The tree, the prompt and the terminal, on the real program's screen. */
#include "tests/support/terminal.h"

#include <signal.h>

#define ISLANDS "docs/examples/islands.mlir"

static void rows_fold_and_unfold(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, "jj" KEY_DOWN KEY_DOWN);
        see_selected(t, "▾ ↻ loop");
        terminal_type(t, "\r");
        see_selected(t, "▸ ↻ loop");
        see_no(t, "variable 0");
        terminal_type(t, KEY_RIGHT "ll");
        see_selected(t, "▾ variable 0");
        see(t, " Merge  ");
        terminal_type(t, "G");
        see_selected(t, "return");
        terminal_type(t, "h");
        see_selected(t, "@main");
    }
}

static void the_cursor_stays_on_a_folded_loop_through_an_edit(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, "jjjjh:coarsen; undo\rH");
    see(t, "no constants");
    see_selected(t, "▸ ↻ loop");
}

static void edges_are_followed_and_retraced(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, "/halv");
        see_selected(t, "loop/cond/halve");
        see(t, "if loop/is_odd is false");
        terminal_type(t, "\rij");
        see_selected(t, "1 y ← loop/two");
        terminal_type(t, "\r");
        see_selected(t, "Const 2");
        terminal_type(t, "i");
        see_selected(t, "Identity");
        terminal_type(t, "bb");
        see_selected(t, "FloorDiv");
        terminal_type(t, "o");
        see_selected(t, "loop/cond/Merge");
    }
}

static void errors_are_highlighted_counted_and_visited(void **state) {
    const char *text =
        replaced(replaced(contents_of(EXAMPLE), "(%if_odd, %three)", "(%if_odd, %tree)"),
                 "Exit %steps_last :", "Exit %steps_last");
    Terminal *t = NULL;
    each_size (t, scratch_file("broken.mlir", text)) {
        see(t, "2 errors");
        see_selected(t, "✗");
        see_selected(t, "loop/cond/triple");
        see(t, "uses %tree, which is not defined");
        terminal_type(t, "e");
        see_selected(t, "syntax error");
        terminal_type(t, "gh");
        see_selected(t, "2 errors inside");
        terminal_type(t, "p");
        see_selected(t, "uses %tree");
        terminal_type(t, "\r");
        see_selected(t, "Mul");
    }
}

static void a_rewrite_is_previewed_applied_undone_and_saved(void **state) {
    const char *path = scratch_file("islands.mlir", contents_of(ISLANDS));
    Terminal *t = terminal_open(path, 100, 30);
    see(t, "3 rewrites");
    terminal_type(t, "r");
    see(t, "nothing to schedule");
    see(t, "+ %copy = \"tf.Identity\"");
    terminal_type(t, "\rq");
    see(t, "2 rewrites");
    see(t, "[+]");
    terminal_type(t, "u");
    see_no(t, "[+]");
    terminal_type(t, "Uq");
    see(t, "unsaved changes");
    terminal_type(t, "c");
    see_no(t, "unsaved changes");
    terminal_type(t, "qy");
    assert_int_equal(terminal_wait(t), 0);
    assert_string_equal(contents_of(path), output_of("step; print", ISLANDS));
}

static void rewrites_help_and_runs_fit_both_sizes(void **state) {
    Terminal *t = NULL;
    each_size (t, ISLANDS) {
        terminal_type(t, "r");
        see_selected(t, "hoist single island");
        see(t, "nothing to schedule");
        terminal_type(t, "q:help bypass\r");
        see(t, "bypass loop/cond/add");
    }
    each_size (t, EXAMPLE) {
        terminal_type(t, ":feed n=6; start\r..");
        see(t, "moment 2 ");
        terminal_type(t, "x");
        see(t, "steps = 8");
        terminal_type(t, "T");
        see(t, "#8 loop");
    }
}

static void the_screen_asks_before_replacing_a_file(void **state) {
    const char *other = scratch_file("other.mlir", "precious");
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, text_of(":save %s\r", other));
    see(t, "Replace it?");
    terminal_type(t, "n");
    see(t, "not saved");
    assert_string_equal(contents_of(other), "precious");
}

static void the_prompt_completes_and_remembers(void **state) {
    scratch_file("some folder/model.mlir", "");
    Terminal *t = terminal_open(EXAMPLE, 100, 24);
    terminal_type(t, ":got\tloop/c\t");
    see(t, ":goto loop/co");
    see(t, " cond/");
    see(t, "1-2 of 2");
    terminal_type(t, "n\th\t\r");
    see_selected(t, "loop/cond/halve");
    terminal_type(t, ":save ~/so\t\t");
    see(t, ":save ~/some\\ folder/model.mlir");
    terminal_type(t, "\033");
    see_no(t, ":save");
    terminal_type(t, "q");
    assert_int_equal(terminal_wait(t), 0);

    t = terminal_open(EXAMPLE, 100, 24);
    terminal_type(t, ":" KEY_UP);
    see(t, ":goto loop/cond/halve");
    terminal_type(t, "\003");
    see_no(t, ":goto");
    terminal_type(t, ":\022alv");
    see(t, "(history: alv) :goto loop/cond/halve");
}

static void the_prompt_has_emacs_and_vi_keys(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, ":oto zero\001g\r");
    see_selected(t, "zero");
    terminal_type(t, ":keymap vi\r:xgoto steps\0330x\r");
    see_selected(t, "steps");
}

static void the_screen_survives_resizing(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_resize(t, 10, 3);
    see(t, "small");
    terminal_resize(t, 160, 50);
    see(t, "│ @main  func.func");
    terminal_type(t, "?");
    see(t, "Moving around");
}

static void the_terminal_is_always_restored(void **state) {
    const int signals[] = {0, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Terminal *t = terminal_open(EXAMPLE, 80, 24);
        assert_true(t->in_alternate_screen);
        if (signals[i])
            kill(t->child, signals[i]);
        else
            terminal_type(t, "q");
        terminal_wait(t);
        struct termios modes;
        assert_int_equal(tcgetattr(t->pty, &modes), 0);
        assert_int_equal(modes.c_lflag & (ECHO | ICANON), ECHO | ICANON);
        assert_false(t->in_alternate_screen);
    }
}

static void the_cursor_goes_to_where_numbers_go_wrong(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 160, 50);
    terminal_type(t, ":feed n=6; kind loop/count Sub; goto zero; check\r");
    see(t, "the graphs part at loop/count");
    see_selected(t, "loop/count");
    t = terminal_open("tests/inputs/numpy/inputs.pbtxt", 160, 50);
    terminal_type(t, ":feed f32=[1,2,3,4,5,6,-7]; break nan; run gap\r");
    see(t, "log gave a NaN in 1 of 7 places");
    see_selected(t, "NaN 7xf32");
    see(t, "NaN 14%");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(rows_fold_and_unfold),
        TEST(the_cursor_stays_on_a_folded_loop_through_an_edit),
        TEST(edges_are_followed_and_retraced),
        TEST(errors_are_highlighted_counted_and_visited),
        TEST(a_rewrite_is_previewed_applied_undone_and_saved),
        TEST(rewrites_help_and_runs_fit_both_sizes),
        TEST(the_screen_asks_before_replacing_a_file),
        TEST(the_prompt_completes_and_remembers),
        TEST(the_prompt_has_emacs_and_vi_keys),
        TEST(the_cursor_goes_to_where_numbers_go_wrong),
        TEST(the_screen_survives_resizing),
        TEST(the_terminal_is_always_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
