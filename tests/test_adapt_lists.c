/* What `adapt` does with TensorArrays and control flow, and where it must not. */
#include "tests/support/editing.h"

#define LOOP "tests/inputs/lists/loop.pbtxt"
#define LINE "tests/inputs/lists/line.pbtxt"
#define PREVIOUS "tests/inputs/lists/previous.mlir"
#define TWICE "tests/inputs/lists/twice.mlir"

static Session *variant_of(const char *path, const char *old, const char *replacement) {
    return opened(scratch_file("in.pbtxt", replaced(contents_of(path), old, replacement)));
}

/* The nodes afterwards. The run must give what it did before. */
static const char *adapted_alike(Session *s, const char *feeds) {
    const char *run = text_of("stop; feed %s; run y", feeds);
    const char *expected = perform(s, run);
    perform(s, "stop; adapt tflite; verify; verify tflite");
    assert_string_equal(perform(s, run), expected);
    assert_lacks(nodes_now(s), "= TensorArray");
    return nodes_now(s);
}

static Session *with_output(Session *s) {
    perform(s, "outputs y");
    return s;
}

static void an_array_in_a_loop_becomes_a_tensor(void **state) {
    for (int count = 1; count <= 3; count++) {
        const char *nodes =
            adapted_alike(with_output(opened(LOOP)), text_of("x=[1,2] n=%d", count));
        assert_contains(nodes, "= Merge");
    }
}

static void an_array_in_a_while_becomes_a_tensor(void **state) {
    Session *s = with_output(opened(LOOP));
    perform(s, "functionalize");
    assert_contains(adapted_alike(s, "x=[1,2] n=2"), "While(");
}

static void a_loop_that_grows_its_array_becomes_a_while(void **state) {
    Session *s =
        variant_of(LOOP, "\"dynamic_size\" value { b: false", "\"dynamic_size\" value { b: true");
    assert_lacks(adapted_alike(with_output(s), "x=[1,2] n=5"), "= Merge");
    assert_contains(text_now(s), "shape_invariant");
}

static void a_dynamic_item_names_the_input_to_pin(void **state) {
    Session *s = with_output(variant_of(LOOP, "size: 2", "size: -1"));
    assert_contains(run_islet(scratch_path("in.pbtxt"), "-c", "outputs y; adapt tflite").err,
                    "`shape x 1`");
    perform(s, "shape x 1");
    adapted_alike(s, "x=[7] n=2");
}

static void items_of_different_shapes_are_joined(void **state) {
    assert_contains(adapted_alike(with_output(opened(LINE)), "a=[1] b=[2,3]"), "ConcatV2(a, b");
}

static void a_read_that_its_flow_does_not_order_stays(void **state) {
    Session *s = variant_of(LINE, "size: 2", "size: 1");
    Outcome outcome = run_islet(scratch_path("in.pbtxt"), "-c", "outputs y late; adapt tflite");
    assert_contains(outcome.err, "keeps array from becoming a tensor");
    attempt(s, "outputs y late; adapt tflite");
    assert_contains(nodes_now(s), "late = TensorArrayReadV3");
}

static void a_case_becomes_conds(void **state) {
    for (int index = -1; index <= 3; index++) {
        Session *s = opened("tests/inputs/lists/case.mlir");
        assert_lacks(adapted_alike(s, text_of("%%k=%d %%x=3", index)), "Case(");
    }
}

static void the_conds_of_a_case_give_only_its_results(void **state) {
    Session *s = opened("tests/inputs/lists/case.mlir");
    perform(s, "adapt tflite");
    assert_lacks(text_now(s), "y/done");
}

static const char *tflite_says(Session *s) {
    perform(s, text_of("save %s", scratch_path("now.mlir")));
    return run_islet(scratch_path("now.mlir"), "-c", "verify tflite").err;
}

static void a_variable_that_takes_anothers_value_gets_a_copy(void **state) {
    static const char *const forms[] = {"info", "wrap", "lower"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Session *s = opened(PREVIOUS);
        perform(s, forms[i]);
        assert_contains(tflite_says(s), "the old value of another");
        assert_contains(adapted_alike(s, "%n=6 %x=1"), "While(");
        assert_contains(text_now(s), "tf.GatherV2");
        assert_lacks(tflite_says(s), "the old value of another");
    }
}

static void a_variable_may_take_one_that_never_changes(void **state) {
    const char *text = replaced(contents_of(PREVIOUS), "%left, %next, %kept", "%left, %now, %kept");
    assert_lacks(tflite_says(opened(scratch_file("in.mlir", text))), "the old value of another");
}

static void loops_over_lists_get_bodies_of_their_own(void **state) {
    Session *s = opened(TWICE);
    assert_contains(tflite_says(s), "to serve only one loop");
    adapted_alike(s, "%x=[1,2,3]");
    assert_contains(text_now(s), "body = @step_copy");
    s = opened(TWICE);
    perform(s, "bypass a");
    assert_lacks(tflite_says(s), "to serve only one loop");
}

/* As in an encoder of which only the state is used. */
static void an_unused_list_in_a_while_counts(void **state) {
    Session *s = opened("tests/inputs/lists/unused.mlir");
    assert_contains(tflite_says(s), "static element_shape");
    assert_lacks(adapted_alike(s, "%x=[1,2]"), "TensorList");
}

static void a_pinned_size_reaches_the_shapes_that_functions_state(void **state) {
    const char *text = replaced(contents_of("tests/inputs/lists/unused.mlir"), "2xf32", "?xf32");
    Session *s = opened(scratch_file("in.mlir", text));
    perform(s, "shape %x 2");
    assert_contains(text_now(s), "%x: !pair, %list");
    adapted_alike(s, "%x=[1,2]");
    assert_contains(text_now(s), "@step(%n: tensor<i32>, %x: tensor<2xf32>");
}

static void xla_warns_of_a_list_that_may_grow(void **state) {
    const char *grows = replaced(contents_of(TWICE), "%i, %square)",
                                 "%i, %square) {resize_if_index_out_of_bounds = true}");
    assert_contains(run_islet(scratch_file("in.mlir", grows), "-c", "verify xla").err,
                    "past the end");
    assert_lacks(run_islet(TWICE, "-c", "verify xla").err, "past the end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_array_in_a_loop_becomes_a_tensor),
        TEST(an_array_in_a_while_becomes_a_tensor),
        TEST(a_loop_that_grows_its_array_becomes_a_while),
        TEST(a_dynamic_item_names_the_input_to_pin),
        TEST(items_of_different_shapes_are_joined),
        TEST(a_read_that_its_flow_does_not_order_stays),
        TEST(a_case_becomes_conds),
        TEST(the_conds_of_a_case_give_only_its_results),
        TEST(a_variable_that_takes_anothers_value_gets_a_copy),
        TEST(a_variable_may_take_one_that_never_changes),
        TEST(loops_over_lists_get_bodies_of_their_own),
        TEST(an_unused_list_in_a_while_counts),
        TEST(a_pinned_size_reaches_the_shapes_that_functions_state),
        TEST(xla_warns_of_a_list_that_may_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
