/* A model drawn as its layers, and what holds of every drawing's labels and edges. */
#include "tests/support/terminal.h"

#define GESTURES "docs/examples/gestures/saved"
#define TRAINING "docs/examples/training/model-20.meta"
#define CALLS "tests/inputs/drawn_calls.mlir"

static void a_saved_model_starts_from_its_layers(void **state) {
    const char *picture = output_of("draw", GESTURES);
    assert_in_order(picture, (const char *[]){"in motion", "batch x 20x6", "▸ filters_1",
                                              "batch x 18x8", "▸ forward_lstm_1", "batch x 16",
                                              "▸ gesture_1", "batch x 4", "out ", NULL});
    assert_int_equal(occurrences(picture, "PartitionedCall") + occurrences(picture, "Var"), 0);
}

static void training_and_saving_are_left_out(void **state) {
    const char *picture = output_of("draw", TRAINING);
    assert_in_order(picture, (const char *[]){"in image", "▸ ◇ normalize", "out scores", NULL});
    assert_int_equal(occurrences(picture, "grad") + occurrences(picture, "save"), 0);
}

static void a_box_opens_in_place_and_closes_again(void **state) {
    Terminal *t = NULL;
    each_size (t, GESTURES) {
        terminal_type(t, "V");
        see_selected(t, "in motion");
        terminal_type(t, "j\r");
        see(t, "▾ filters_1");
        see_selected(t, "▸ convolution 3 nodes");
        see(t, "in motion");
        terminal_type(t, "-");
        see_selected(t, "▸ filters_1");
        terminal_type(t, "--");
        see_selected(t, "▸ net_1");
    }
}

static void a_jump_opens_the_way_and_an_edit_keeps_it_open(void **state) {
    Terminal *t = terminal_open(GESTURES, 160, 50);
    terminal_type(t, "V:goto net_1/gesture_1/MatMul\r");
    see(t, "▾ gesture_1");
    see_selected(t, "MatMul");
    terminal_type(t, ":rename . net_1/gesture_1/product\r");
    see_selected(t, "product MatMul");
    see(t, "▾ gesture_1");
}

static void a_while_is_a_loop_of_the_values_that_change(void **state) {
    const char *picture = output_of("draw-loop repeat", CALLS);
    assert_in_order(picture, (const char *[]){"▸ second", "▾ ↻ repeat", "var second", "▸ body",
                                              "While", "╥", "▸ ◇ choose", NULL});
    assert_int_equal(occurrences(picture, "var "), 1);
    assert_contains(picture, "▸ condition");
}

static void an_if_is_a_cond_of_its_branches(void **state) {
    const char *picture = output_of("draw-loop choose", CALLS);
    assert_in_order(picture, (const char *[]){"▾ ◇ choose", "▸ true 2 nodes", "If", "out ", NULL});
    assert_contains(picture, "▸ false 1 node ");
}

static void two_calls_of_one_function_read_differently(void **state) {
    Terminal *t = terminal_open(CALLS, 160, 70);
    terminal_type(t, ":draw-loop repeat\rgjj");
    see_selected(t, "▸ second");
    terminal_type(t, "\rk\r");
    see(t, "first/flip Neg");
    see(t, "second/flip Neg");
}

/* `fan` nodes read the argument, and each is in a scope of its own. */
static const char *fan_file(int fan, const char *operand) {
    Buf lines = {0};
    buf_puts(&lines, "%c:2 = tf_executor.island wraps \"tf.Const\"() {value = dense<1.0> : F} : "
                     "() -> F loc(\"one\")\n");
    for (int i = 0; i < fan; i++)
        buf_printf(&lines,
                   "%%v%d:2 = tf_executor.island wraps \"tf.Neg\"(%s) : (F) -> F "
                   "loc(\"tower_%d/inner/flip\")\n",
                   i, i ? "%a" : operand, i);
    buf_puts(&lines, "tf_executor.fetch %a : F\n");
    return scratch_file("fan.mlir", graph_with(kept(&lines)));
}

static void twins_get_the_scope_in_which_they_differ(void **state) {
    const char *picture = output_of("draw", fan_file(2, "%a"));
    assert_contains(picture, "tower_0/flip Neg");
    assert_contains(picture, "tower_1/flip Neg");
}

static void a_node_among_constants_is_not_alone(void **state) {
    assert_in_order(output_of("draw tower_0/inner/flip", fan_file(50, "%c#0")),
                    (const char *[]){"one Const", "▼", "flip Neg", NULL});
}

static void the_window_says_what_lies_beyond_it(void **state) {
    Terminal *t = terminal_open(fan_file(8, "%a"), 80, 24);
    terminal_type(t, ":draw tower_3/inner/flip\r");
    see(t, "←");
    see(t, "→");
    t = terminal_open(GESTURES, 80, 12);
    terminal_type(t, "V");
    see(t, " below");
    see_no(t, " above");
    terminal_type(t, "G");
    see(t, " above");
}

static void a_long_scope_is_cut_into_runs(void **state) {
    Buf lines = {0};
    for (int i = 0; i < 320; i++)
        buf_printf(&lines,
                   "%%v%d:2 = tf_executor.island wraps \"tf.Neg\"(%s) : (F) -> F "
                   "loc(\"deep/n%d\")\n",
                   i, i ? text_of("%%v%d#0", i - 1) : "%a", i);
    buf_puts(&lines, "tf_executor.fetch %v319#0 : F\n");
    assert_in_order(output_of("draw", scratch_file("long.mlir", graph_with(kept(&lines)))),
                    (const char *[]){"▸ n0 … n19 20 nodes", "▸ n300 … n319 20 nodes", NULL});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_saved_model_starts_from_its_layers),
        TEST(training_and_saving_are_left_out),
        TEST(a_box_opens_in_place_and_closes_again),
        TEST(a_jump_opens_the_way_and_an_edit_keeps_it_open),
        TEST(a_while_is_a_loop_of_the_values_that_change),
        TEST(an_if_is_a_cond_of_its_branches),
        TEST(two_calls_of_one_function_read_differently),
        TEST(twins_get_the_scope_in_which_they_differ),
        TEST(a_node_among_constants_is_not_alone),
        TEST(the_window_says_what_lies_beyond_it),
        TEST(a_long_scope_is_cut_into_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
