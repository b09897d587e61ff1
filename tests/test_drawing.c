/* Conds and folds in the drawn graph, and saving a selection for Graphviz. */
#include "tests/support/terminal.h"

#include <unistd.h>

static const char *graph_file(Buf *lines) {
    return scratch_file("graph.mlir", graph_with(kept(lines)));
}

/* Adds nodes called SCOPEn0 and so on, and returns the last value. */
static const char *add_chain(Buf *lines, const char *value, const char *scope, int length) {
    for (int i = 0; i < length; i++) {
        const char *result = text_of("%%v%zu", lines->len);
        buf_printf(lines,
                   "%s:2 = tf_executor.island wraps \"tf.Neg\"(%s) : (F) -> F loc(\"%sn%d\")\n",
                   result, value, scope, i);
        value = text_of("%s#0", result);
    }
    return value;
}

/* Adds a cond called `pick`, whose result is %picked#0. */
static void add_cond(Buf *lines, const char *value, const char *predicate, int length) {
    buf_printf(lines, "%%fork:3 = tf_executor.Switch %s, %s : F loc(\"pick/Switch\")\n", value,
               predicate);
    const char *no = add_chain(lines, "%fork#0", "pick/no/", length);
    const char *yes = add_chain(lines, "%fork#1", "pick/yes/", length);
    buf_printf(lines, "%%picked:3 = tf_executor.Merge %s, %s : F loc(\"pick/Merge\")\n", no, yes);
}

static const char *cond_file(int length) {
    Buf lines = {0};
    add_cond(&lines, "%a", "%p", length);
    buf_puts(&lines, "tf_executor.fetch %picked#0 : F\n");
    return graph_file(&lines);
}

/* The first variable goes through two name scopes and a cond. The others come back unchanged. */
static const char *loop_file(int variables, int scope_length) {
    Buf lines = {0};
    buf_puts(&lines,
             "%flag:2 = tf_executor.Enter %p frame \"spin\" constant : tensor<i1> loc(\"flag\")\n"
             "%go:2 = tf_executor.LoopCond %flag#0 : tensor<i1> loc(\"LoopCond\")\n");
    for (int i = 0; i < variables; i++)
        buf_printf(&lines,
                   "%%e%d:2 = tf_executor.Enter %%a frame \"spin\" : F loc(\"Enter_%d\")\n"
                   "%%b%d:3 = tf_executor.NextIteration.Source : F loc(\"NextIteration_%d\")\n"
                   "%%m%d:3 = tf_executor.Merge %%e%d#0, %%b%d#0 : F loc(\"Merge_%d\")\n"
                   "%%s%d:3 = tf_executor.Switch %%m%d#0, %%go#0 : F loc(\"Switch_%d\")\n"
                   "%%x%d:2 = tf_executor.Exit %%s%d#0 : F loc(\"Exit_%d\")\n",
                   i, i, i, i, i, i, i, i, i, i, i, i, i, i);
    const char *value = add_chain(&lines, "%s0#1", "spin/early/", scope_length);
    add_cond(&lines, add_chain(&lines, value, "spin/late/", scope_length), "%flag#0", 2);
    for (int i = 0; i < variables; i++)
        buf_printf(&lines,
                   "tf_executor.NextIteration.Sink [%%b%d#1] %s : F loc(\"NextIteration_%d\")\n", i,
                   i ? text_of("%%s%d#1", i) : "%picked#0", i);
    buf_puts(&lines, "tf_executor.fetch %x0#0 : F\n");
    return graph_file(&lines);
}

static void a_cond_is_outlined_with_its_true_side_first(void **state) {
    assert_in_order(
        output_of("draw", cond_file(1)),
        (const char *[]){"◇ pick if %p", "Switch", "T: n0", "F: n0", "Merge", "┗", "fetch", NULL});
}

static void a_cond_in_a_loop_has_an_outline_inside_the_frame(void **state) {
    const char *path = loop_file(1, 1);
    assert_in_order(output_of("draw", path), (const char *[]){"↻ spin", "◇ pick if %p", "T: n1",
                                                              "┗", "NextIteration_0", "┗", NULL});
    Terminal *t = NULL;
    each_size (t, path) {
        terminal_type(t, ":draw-loop pick/yes/n0\r");
        see(t, "◇ pick if %p");
        see_selected(t, "T: n0 Neg");
        terminal_type(t, "l");
        see_selected(t, "F: n0 Neg");
    }
}

static void a_line_that_passes_a_cond_stays_outside_its_outline(void **state) {
    const char *picture = output_of("draw", loop_file(1, 1)), *line = strstr(picture, "T: n0");
    assert_non_null(line);
    while (line[-1] != '\n')
        line--;
    const char *frame = strstr(line, "┃"), *cond = strstr(frame + 1, "┃");
    const char *between = text_of("%.*s", (int)(cond - frame), frame);
    assert_int_equal(occurrences(between, "│"), 1); /* from the loop's Switch to its Exit */
}

static void the_cases_of_a_switch_n_are_numbered(void **state) {
    Buf lines = {0};
    buf_puts(&lines,
             "%i:2 = tf_executor.island wraps \"tf.Size\"(%a) : (F) -> tensor<i32> loc(\"which\")\n"
             "%c:4 = tf_executor._SwitchN %a, %i#0 of 3 : F\n");
    for (int i = 3; i--;)
        add_chain(&lines, text_of("%%c#%d", i), text_of("case%d/", i), 1);
    buf_puts(&lines, "tf_executor.fetch %a : F\n");
    assert_in_order(output_of("draw", graph_file(&lines)),
                    (const char *[]){"◇ cond case which", "0: n0", "1: n0", "2: n0", NULL});
}

static void parts_of_a_cond_that_share_only_the_predicate_are_drawn(void **state) {
    Buf lines = {0};
    add_cond(&lines, "%a", "%p", 1);
    buf_puts(&lines, "%other:3 = tf_executor.Switch %b, %p : F loc(\"pick/Switch_1\")\n");
    add_chain(&lines, "%other#1", "pick/apart_", 1);
    buf_puts(&lines, "tf_executor.fetch %picked#0 : F\n");
    assert_contains(output_of("draw-loop pick/Merge", graph_file(&lines)), "T: apart_n0");
}

static void a_large_cond_folds_each_branch(void **state) {
    assert_in_order(
        output_of("draw-loop pick/Merge", cond_file(30)),
        (const char *[]){"Switch", "▸ true 30 nodes", "▸ false 30 nodes", "Merge", NULL});
}

static void a_large_loop_keeps_every_variable(void **state) {
    enum { VARIABLES = 12 };
    static const char *const parts[] = {"Enter_", "Merge_",         "Switch_",
                                        "Exit_",  "NextIteration_", "╥"};
    static const struct {
        int scope_length;
        const char *count;
    } bodies[] = {{30, "body 66 nodes"}, {3000, "+ nodes"}};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const char *picture =
            output_of("draw-loop spin/late/n20", loop_file(VARIABLES, bodies[i].scope_length));
        assert_contains(picture, bodies[i].count);
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            assert_int_equal(occurrences(picture, parts[part]), VARIABLES);
    }
}

static void folds_are_entered_and_left(void **state) {
    const char *path = loop_file(2, 30);
    Terminal *t = NULL;
    each_size (t, path) {
        terminal_type(t, ":draw-loop spin/early/n3\r");
        see_selected(t, "▸ body 66 nodes");
        terminal_type(t, "\r");
        see(t, "↻ spin › body");
        see_selected(t, "▸ early/ 30 nodes");
        terminal_type(t, "jj");
        see_selected(t, "▸ ◇ pick if %p 6 nodes");
        terminal_type(t, "\r");
        see(t, "› body › ◇ pick");
        see(t, "T: n0 Neg");
        terminal_type(t, "W");
        see_selected(t, "▸ ◇ pick if %p 6 nodes");
        terminal_type(t, "W");
        see_selected(t, "▸ body 66 nodes");
        see_no(t, "come out");
        terminal_type(t, "j");
        see_selected(t, "NextIteration_0");
    }
}

static void a_fold_too_large_to_draw_opens_into_the_neighbourhood(void **state) {
    Terminal *t = terminal_open(loop_file(1, 200), 80, 24);
    terminal_type(t, ":draw-loop spin/early/n100\r\r\r");
    see_selected(t, "n100 Neg");
    for (int i = 0; i < 30; i++)
        terminal_type(t, "j");
    see_selected(t, "n130 Neg");
    terminal_type(t, "W");
    see_selected(t, "▸ body 406 nodes");
}

static void a_fold_shows_the_marks_and_the_run_of_its_nodes(void **state) {
    const char *path = cond_file(30);
    Terminal *t = NULL;
    each_size (t, path) {
        terminal_type(t,
                      ":feed %a=2 %b=0 %p=true; start; pick pick/Switch; draw-loop pick/Merge\r-");
        see(t, "►[ ▸ true 30 nodes ]");
        see(t, "●2");
        terminal_type(t, ":mark pick/no/n7\r");
        see(t, "►[ ▸ false 30 nodes *");
    }
}

static void conds_and_folds_are_plain_in_ascii_without_colour(void **state) {
    Terminal *t = terminal_launch((Launch){80, 24, (const char *[]){cond_file(30), NULL},
                                           (const char *[]){"LC_ALL=C", "NO_COLOR=1", NULL}});
    see(t, " help");
    terminal_type(t, ":draw-loop pick/Merge\r");
    see(t, "# ? pick if %p #");
    see(t, "> true 30 nodes");
}

static void a_script_saves_the_marked_nodes_only_if_it_says_so(void **state) {
    const char *graph = cond_file(2), *path = scratch_path("out.dot");
    output_of(text_of("mark pick/yes/*; save %s", path), graph);
    assert_contains(contents_of(path), "pick/no/n0");
    output_of(text_of("mark pick/yes/*; save %s marked", path), graph);
    assert_contains(contents_of(path), "pick/yes/n0");
    assert_lacks(contents_of(path), "pick/no/n0");
    assert_contains(run_islet("-c", text_of("save %s marked", path), graph).err,
                    "no node is marked");
    assert_contains(run_islet("-c", text_of("save %s all", path), graph).err, "usage");
    assert_contains(run_islet("-c", text_of("mark pick/*; save %s marked", graph), graph).err,
                    "end the name with .dot");
}

static const char *saved_on_answer(Terminal *t, const char *answer, const char *message) {
    const char *path = scratch_path(text_of("%s.dot", answer));
    terminal_type(t, text_of(":save %s\r", path));
    see(t, "Save only the marked nodes?");
    terminal_type(t, answer);
    see(t, message);
    return path;
}

static void the_screen_asks_whether_the_marked_nodes_are_meant(void **state) {
    Terminal *t = terminal_open(cond_file(2), 80, 24);
    terminal_type(t, ":mark pick/yes/*\r");
    assert_lacks(contents_of(saved_on_answer(t, "y", "Saved the marked")), "pick/no/n0");
    assert_contains(contents_of(saved_on_answer(t, "n", "Saved /")), "pick/no/n0");
    assert_int_not_equal(access(saved_on_answer(t, "c", "not saved"), F_OK), 0);
}

static void outside_any_loop_the_next_one_is_drawn(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, "W");
        see(t, "══ back");
        terminal_type(t, "\r");
        see_selected(t, "loop/Enter");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_cond_is_outlined_with_its_true_side_first),
        TEST(a_cond_in_a_loop_has_an_outline_inside_the_frame),
        TEST(a_line_that_passes_a_cond_stays_outside_its_outline),
        TEST(the_cases_of_a_switch_n_are_numbered),
        TEST(parts_of_a_cond_that_share_only_the_predicate_are_drawn),
        TEST(a_large_cond_folds_each_branch),
        TEST(outside_any_loop_the_next_one_is_drawn),
        TEST(a_large_loop_keeps_every_variable),
        TEST(folds_are_entered_and_left),
        TEST(a_fold_too_large_to_draw_opens_into_the_neighbourhood),
        TEST(a_fold_shows_the_marks_and_the_run_of_its_nodes),
        TEST(conds_and_folds_are_plain_in_ascii_without_colour),
        TEST(a_script_saves_the_marked_nodes_only_if_it_says_so),
        TEST(the_screen_asks_whether_the_marked_nodes_are_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
