/* The details of a row, and the help on a kind of op. */
#include "dialects/tf/op_table.h"
#include "tests/support/editing.h"
#include "tests/support/terminal.h"
#include "tui/session/op_help.h"
#include "tui/tree/detail.h"

#define NETWORK "tests/inputs/network.mlir"
#define LAYERS "tests/inputs/two_layers.mlir"
#define COUNTED "tests/inputs/counted.mlir"

/* Frees the lines. Each run of spaces becomes one, so that a test need not know the columns. */
static const char *words_of(Listing *lines) {
    Buf text = {0}, words = {0};
    vec_each (line, &lines->lines) {
        strip_markup(&text, line->text);
        buf_char(&text, '\n');
    }
    listing_free(lines);
    for (const char *at = kept(&text); *at; at++)
        if (*at != ' ' || at[1] != ' ')
            buf_char(&words, *at);
    return kept(&words);
}

static const char *brief(Session *s, const char *name) {
    NodeRef node;
    Listing lines = {0};
    session_infer(s, NULL);
    assert_true(session_find_node(s, str_of(name), &node));
    describe_node(&(Detail){&lines, s, session_flow(s), EDGES_AT_A_GLANCE, .width = 78}, node);
    return words_of(&lines);
}

static const char *help_on(const char *name) {
    Listing lines = {0};
    assert_true(list_op_help(&lines, str_of(name)));
    return words_of(&lines);
}

static void a_convolution_fits_in_seven_lines(void **state) {
    const char *text = brief(opened(NETWORK), "conv/Conv2D");
    assert_contains(text, "conv/Conv2D Conv2D batch x 6x6x4xf32\nSlides filters");
    assert_contains(text, "1 filter ← ");
    assert_contains(text, "strides = [1, 1, 1, 1]");
    assert_lacks(text, "%");
    assert_in_range(occurrences(text, "\n"), 1, 7);
}

static void only_unusual_attributes_are_told(void **state) {
    Session *s = opened(COUNTED);
    assert_lacks(brief(s, "usual"), "alpha =");
    assert_contains(brief(s, "steep"), "alpha = 0.25");
    assert_contains(perform(s, "show usual"), "alpha = 0.2");
}

static void a_while_tells_what_it_runs_and_how_often(void **state) {
    Session *s = opened(COUNTED);
    assert_contains(brief(s, "known"), "loops 3 times\ncarries i32, 4xf32; 1 unchanged\n");
    assert_contains(brief(s, "known"), "calls cond @below");
    assert_contains(brief(s, "bounded"), "loops at most 2 times");
    assert_contains(brief(s, "never"), "loops 0 times");
    assert_lacks(brief(s, "open"), "loops ");
    assert_lacks(brief(s, "moving"), "loops ");
}

static void a_frame_tells_how_often_it_runs(void **state) {
    const char *path = scratch_path("lowered.mlir");
    output_of(text_of("wrap; lower; save %s", path), COUNTED);
    Session *s = opened(path);
    session_infer(s, NULL);
    Tree tree = {.inference = &s->inference};
    tree_update(&tree, session_module(s), session_flow(s));
    Listing lines = {0};
    for (Row *row = tree_first(&tree); row; row = tree_next(&tree, row, REACH_ALL))
        if (row->kind == ROW_LOOP)
            describe_row(&(Detail){&lines, s, tree.flow, EDGES_AT_A_GLANCE}, &tree, row);
    tree_free(&tree);
    const char *text = words_of(&lines);
    assert_int_equal(occurrences(text, "loops 3 times"), 1);
    assert_int_equal(occurrences(text, "loops at most 2 times"), 1);
    assert_int_equal(occurrences(text, "\nloops "), 3);
}

static void a_much_used_node_lists_only_some_users(void **state) {
    Buf lines = {0};
    buf_puts(&lines, "%s, %c = tf_executor.island wraps \"tf.Neg\"(%a) : (F) -> F loc(\"hub\")\n");
    for (int i = 0; i < 3 * EDGES_AT_A_GLANCE; i++)
        buf_printf(&lines, "%%u%d:2 = tf_executor.island wraps \"tf.Abs\"(%%s) : (F) -> F\n", i);
    buf_puts(&lines, "tf_executor.fetch");
    Session *s = opened(scratch_file("hub.mlir", graph_with(kept(&lines))));
    assert_int_equal(occurrences(brief(s, "hub"), "→"), EDGES_AT_A_GLANCE);
    assert_contains(brief(s, "hub"), "… and more");
    assert_int_equal(occurrences(perform(s, "show hub"), "0 →"), 3 * EDGES_AT_A_GLANCE);
}

static void one_key_shows_the_rest(void **state) {
    Terminal *t = terminal_open(NETWORK, 160, 48);
    terminal_type(t, ":goto conv/Conv2D\r");
    see(t, "filter ←");
    see_no(t, "by default");
    terminal_type(t, "z");
    see(t, "by default");
    see(t, "takes");
    terminal_type(t, "z");
    see_no(t, "takes");
}

static void a_slice_is_written_as_in_python(void **state) {
    assert_contains(brief(opened(LAYERS), "crop/slice"), "means input[..., None, 1::2, -1]");
}

static void a_layer_sums_up_its_nodes(void **state) {
    Terminal *t = terminal_open(LAYERS, 160, 48);
    terminal_type(t, ":group layers\r:goto dense/MatMul\r-gj");
    see(t, "in      x");
    see(t, "out     dense/Relu");
    see(t, "ops     MatMul, Relu, Const");
    see(t, "weights dense/kernel");
    terminal_type(t, ":set dense/MatMul transpose_b=true\r");
    terminal_type(t, "-gj");
    see(t, "✗ dense/MatMul");
}

static void help_tells_all_about_a_kind(void **state) {
    const char *text = help_on("conv2d");
    assert_contains(text, "inputs input T\n filter T\n");
    assert_contains(text, "data_format = \"NHWC\" string: NHWC, NCHW");
    assert_contains(text, "dilations = [1, 1, 1, 1]");
    assert_contains(text, "runs it");
    assert_contains(text, "tflite has it");
    assert_contains(help_on("tf.PyFunc"), "xla lacks it");
    assert_contains(help_on("tf.PyFunc"), "cannot run it");
    assert_contains(help_on("Switch"), "output_true");
    assert_false(list_op_help(&(Listing){0}, STR("Conv2")));
}

static void every_kind_has_help(void **state) {
    size_t described = 0;
    for (size_t i = 0; op_help_name(i).len; i++) {
        Listing lines = {0};
        assert_true(list_op_help(&lines, op_help_name(i)));
        described += op_summary(op_help_name(i)) != NULL;
        listing_free(&lines);
    }
    assert_true(described > 400);
}

static const char *with_constant_of(int count) {
    const char *type = text_of("tensor<%dxf32>", count);
    const char *lines = text_of(
        "%%k, %%kc = tf_executor.island wraps \"tf.Const\"() {value = dense<2.5> : %s} : () -> %s "
        "loc(\"kernel\")\n"
        "%%n, %%nc = tf_executor.island wraps \"tf.Neg\"(%%k) : (%s) -> %s loc(\"first\")\n"
        "%%m, %%mc = tf_executor.island wraps \"tf.Abs\"(%%k) : (%s) -> %s loc(\"second\")\n"
        "tf_executor.fetch %%a : F",
        type, type, type, type, type, type);
    return scratch_file("constant.mlir", graph_with(lines));
}

static void a_constant_is_summed_up_once(void **state) {
    assert_int_equal(occurrences(output_of("show kernel", with_constant_of(20)), "all 2.5"), 1);
    assert_int_equal(occurrences(output_of("show kernel", with_constant_of(1 << 20)), "all 2.5"),
                     1);
}

static void a_large_constant_is_summed_up_while_no_key_waits(void **state) {
    const char *path = with_constant_of(1 << 20);
    assert_contains(brief(opened(path), "kernel"), "values summing up…");
    Terminal *t = terminal_open(path, 160, 50);
    terminal_type(t, ":goto kernel\roj");
    see(t, "all 2.5");
    see_no(t, "summing up");
    terminal_type(t, "\r");
    see(t, "graph › second");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_convolution_fits_in_seven_lines),
        TEST(only_unusual_attributes_are_told),
        TEST(a_while_tells_what_it_runs_and_how_often),
        TEST(a_frame_tells_how_often_it_runs),
        TEST(a_much_used_node_lists_only_some_users),
        TEST(one_key_shows_the_rest),
        TEST(a_slice_is_written_as_in_python),
        TEST(a_layer_sums_up_its_nodes),
        TEST(help_tells_all_about_a_kind),
        TEST(every_kind_has_help),
        TEST(a_constant_is_summed_up_once),
        TEST(a_large_constant_is_summed_up_while_no_key_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
