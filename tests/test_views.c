/* The drawn graph, the source, DOT, the mouse and the clipboard. */
#include "tests/support/terminal.h"

#define LOOP "tests/inputs/sum-loop.mlir"

static const char *graph_file(const char *lines) {
    return scratch_file("graph.mlir", graph_with(lines));
}

/* Sends a press and its release on the first place where the screen has this text. */
static void press(Terminal *t, int button, const char *text) {
    see(t, text);
    const char *screen = terminal_text(t), *end = strstr(screen, text);
    int row = 1, column = 1;
    for (; screen < end; screen++) {
        row += *screen == '\n';
        column = *screen == '\n' ? 1 : column + ((*screen & 0xC0) != 0x80);
    }
    terminal_type(t, text_of("\033[<%d;%d;%dM", button, column, row));
    if (!button)
        terminal_type(t, text_of("\033[<0;%d;%dm", column, row));
}

static void each_kind_of_edge_has_its_own_line(void **state) {
    const char *picture = output_of("draw", LOOP);
    assert_contains(picture, "│ test Less │");
    assert_contains(picture, "━ ↻ loop ━");
    assert_int_equal(occurrences(picture, "NextIteration"), 2);
    assert_int_equal(occurrences(picture, "╥"), 2);
    assert_int_equal(occurrences(picture, "▽"), 1);
    assert_int_equal(occurrences(picture, "▼"), 23);
    assert_true(strstr(picture, "zero") < strstr(picture, "┏"));
    assert_true(strstr(picture, "Exit") < strstr(picture, "┗"));
    assert_true(strstr(picture, "┗") < strstr(picture, "fetch"));
    assert_int_equal(occurrences(output_of("draw", "tui/lessons/10-nested.mlir"), "┏"), 2);
}

static void a_cond_is_drawn_with_only_its_rim(void **state) {
    const char *picture = output_of("draw-loop loop/cond/add", EXAMPLE);
    assert_contains(picture, "halve");
    assert_contains(picture, "is_odd");
    assert_contains(picture, "⋮");
    assert_lacks(picture, "LoopCond");
    assert_contains(run_islet("-c", "draw-loop zero", EXAMPLE).err, "in no loop or cond");
}

static void cycles_and_undefined_values_are_drawn(void **state) {
    const char *picture = output_of(
        "draw", graph_file("%x:2 = tf_executor.island wraps \"tf.Add\"(%y#0, %x#0) : (F, F) -> F\n"
                           "%y:2 = tf_executor.island wraps \"tf.Mul\"(%x#0, %lost) : (F, F) -> F\n"
                           "tf_executor.fetch %y#0 : F\n"));
    assert_int_equal(occurrences(picture, "▼"), 4);
}

static void a_long_chain_is_drawn_a_part_at_a_time(void **state) {
    Buf lines = {0};
    buf_puts(&lines, "%n0:2 = tf_executor.island wraps \"tf.Neg\"(%a) : (F) -> F\n");
    for (int i = 1; i <= 500; i++)
        buf_printf(
            &lines,
            "%%n%d:2 = tf_executor.island wraps \"tf.Neg\"(%%n%d#0) : (F) -> F loc(\"n%d\")\n", i,
            i - 1, i);
    buf_puts(&lines, "tf_executor.fetch %n500#0 : F\n");
    const char *path = graph_file(kept(&lines));
    assert_int_equal(occurrences(output_of("draw n250", path), "Neg"), 40);
    Terminal *t = terminal_open(path, 80, 24);
    terminal_type(t, ":draw n250\r");
    for (int i = 0; i < 50; i++)
        terminal_type(t, "j");
    see_selected(t, "n300 Neg");
}

static void the_cursor_moves_along_edges(void **state) {
    Terminal *t = NULL;
    each_size (t, LOOP) {
        terminal_type(t, ":goto test\rV");
        see(t, "══ back");
        see_selected(t, "test Less");
        terminal_type(t, "j");
        see_selected(t, "go LoopCond");
        terminal_type(t, "k");
        see_selected(t, "test Less");
        terminal_type(t, ":goto n\rl");
        see_selected(t, "zero Const 0");
        terminal_type(t, "+");
        see(t, "│ zero Const 0 │");
        terminal_type(t, "-");
        see(t, "[ zero Const 0 ]");
        terminal_type(t, "\r");
        see_no(t, "══ back");
        see_selected(t, "zero");
    }
}

static void tokens_wait_on_edges_and_edits_show(void **state) {
    Terminal *t = NULL;
    each_size (t, "tui/lessons/05-merge.mlir") {
        terminal_type(t, ":feed x=7 flag=false; start\rV");
        see(t, "●false");
        terminal_type(t, ":pick choose\r");
        see(t, "†");
        see_no(t, "●false");
        see_no(t, "▽");
        terminal_type(t, ":wait hundred on_false\r");
        see(t, "▽");
    }
}

static void the_source_keeps_step_with_the_tree(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, ":goto loop/LoopCond\r@");
        see_selected(t, "%go:2 = tf_executor.LoopCond");
        terminal_type(t, "j");
        see_selected(t, "%n_last");
        terminal_type(t, "@");
        see_no(t, "%go:2 =");
        see_selected(t, "loop/Switch");
        terminal_type(t, "@:rename . turn\r");
        see_selected(t, "loc(\"turn\")");
    }
    t = terminal_open(COND, 160, 50);
    terminal_type(t, "@");
    see(t, "tf_executor.graph {");
}

static void the_source_is_walked_from_either_end(void **state) {
    Terminal *t = NULL;
    each_size (t, "docs/examples/islands.mlir") {
        /* First the file's own text, and then that of an edited module. */
        for (int is_edited = 0; is_edited < 2; is_edited++) {
            terminal_type(t, is_edited ? "sG" : "@G");
            see_selected(t, "}");
            terminal_type(t, "k");
            see_selected(t, "return");
            terminal_type(t, "kk");
            see_selected(t, "tf_executor.fetch");
            terminal_type(t, "jj");
            see_selected(t, "return");
        }
    }
}

static void a_wide_window_has_the_tree_beside_the_source(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 160, 50);
    terminal_type(t, ":goto loop/LoopCond\r@");
    see_selected(t, "%go:2 =");
    see(t, "variable 0");
    terminal_resize(t, 80, 24);
    see_no(t, "variable 0");
    see_selected(t, "%go:2 =");
}

static void the_mouse_selects_follows_and_scrolls(void **state) {
    enum { LEFT = 0, WHEEL_DOWN = 65 };
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        press(t, WHEEL_DOWN, "graph");
        see_selected(t, "zero");
        press(t, LEFT, "→ loop/Enter_1");
        see_selected(t, "loop/Enter_1");
        press(t, LEFT, "▾ variable 1");
        see_selected(t, "▾ variable 1");
        press(t, LEFT, "▾ variable 1");
        see_selected(t, "▸ variable 1");
        terminal_type(t, ":draw loop/Merge\r");
        see(t, "══ back");
        press(t, LEFT, "limit Const");
        see_selected(t, "limit Const");
        terminal_type(t, "@");
        press(t, LEFT, "%more, ");
        see_selected(t, "%more, ");
    }
}

static void a_click_on_the_tree_moves_the_source_beside_it(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 160, 50);
    terminal_type(t, "@");
    see(t, "Counts the steps");
    press(t, 0, " is_odd  ");
    see_selected(t, "tf.Equal");
}

static void a_click_selects_a_row_of_a_trace(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, ":upstream steps\r");
    see(t, "what it depends on");
    press(t, 0, "loop/Switch_1");
    see_selected(t, "loop/Switch_1");
}

static void a_name_goes_to_the_clipboard(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, ":goto zero\rY");
    see(t, "Sent zero");
    assert_contains(buf_cstr(&t->received), "\033]52;c;emVybw==\a");
}

static void the_c_locale_gets_ascii(void **state) {
    Terminal *t = terminal_launch(
        (Launch){160, 50, (const char *[]){LOOP, NULL}, (const char *[]){"LC_ALL=C", NULL}});
    see(t, " help");
    terminal_type(t, "V+");
    see(t, "| test Less |");
    see(t, "# @ loop #");
    assert_int_equal(occurrences(terminal_text(t), "?"), 1);
}

static void a_dumb_terminal_is_refused(void **state) {
    Terminal *t = terminal_launch(
        (Launch){80, 24, (const char *[]){EXAMPLE, NULL}, (const char *[]){"TERM=dumb", NULL}});
    assert_int_equal(terminal_wait(t), 2);
    assert_contains(buf_cstr(&t->received), "cannot move its cursor");
}

static void dot_has_clusters_and_keeps_names_as_text(void **state) {
    const char *path = scratch_path("out.dot");
    const char *odd = scratch_file(
        "odd.mlir", replaced(contents_of(EXAMPLE), "loc(\"zero\")", "loc(\"a\\22\\5CN&lt;\\1B\")"));
    output_of(text_of("save %s", path), odd);
    const char *dot = contents_of(path);
    assert_contains(dot, "label=\"a\\\"\\\\N&amp;lt;\\\\1B\\nConst\"");
    assert_contains(dot, "label=\"frame loop\"");
    assert_contains(dot, "label=\"island idle\"");
    assert_int_equal(occurrences(dot, "constraint=false"), 2);
    assert_int_equal(occurrences(dot, "{"), occurrences(dot, "}"));

    output_of(text_of("mark loop/cond/*; save %s marked", path), EXAMPLE);
    assert_int_equal(occurrences(contents_of(path), " -> "), 5);
    assert_lacks(contents_of(path), "LoopCond");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_kind_of_edge_has_its_own_line),
        TEST(a_cond_is_drawn_with_only_its_rim),
        TEST(cycles_and_undefined_values_are_drawn),
        TEST(a_long_chain_is_drawn_a_part_at_a_time),
        TEST(the_cursor_moves_along_edges),
        TEST(tokens_wait_on_edges_and_edits_show),
        TEST(the_source_keeps_step_with_the_tree),
        TEST(the_source_is_walked_from_either_end),
        TEST(a_wide_window_has_the_tree_beside_the_source),
        TEST(the_mouse_selects_follows_and_scrolls),
        TEST(a_click_on_the_tree_moves_the_source_beside_it),
        TEST(a_click_selects_a_row_of_a_trace),
        TEST(a_name_goes_to_the_clipboard),
        TEST(the_c_locale_gets_ascii),
        TEST(a_dumb_terminal_is_refused),
        TEST(dot_has_clusters_and_keeps_names_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
