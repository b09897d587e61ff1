/* The target `tflite`. tests/inputs/tflite/make.py has checked each verdict with the converter. */
#include "tests/support/check.h"

/* The nodes that the converter refuses are called bad_*. Each is blamed, and no other. */
static const char *verdict_on(const char *name, size_t bad) {
    const char *path = text_of("tests/inputs/tflite/%s.pb", name);
    const char *errors = run_islet("-c", "outputs out_*; verify tflite", path).err;
    assert_int_equal(occurrences(errors, "error: "), bad);
    assert_int_equal(occurrences(errors, "error: bad_") + occurrences(errors, "/bad_"), bad);
    return errors;
}

static void probed_limits_say_what_is_wrong(void **state) {
    const char *errors = verdict_on("limits", 6);
    assert_contains(errors, "bad_kind (tf.Sinh) has no TFLite builtin");
    assert_contains(errors, "'x' of i8, only of f32, i32, i16, i64; the converter calls it AddV2");
    assert_contains(errors, "'x' of rank 7");
    assert_contains(errors, "needs its operand 'axis' to be a constant");
    assert_contains(errors, "data_format = NCHW");
    assert_contains(errors, "the size of axis 1 is text.1");
}

static void attributes_are_judged_together(void **state) {
    const char *errors = verdict_on("rules", 6);
    assert_contains(errors, "needs ksize of 1 for the batch and the channels");
    assert_contains(errors, "rank 6, counting its new axes");
    assert_contains(errors, "sums over an axis of only one operand");
}

static void what_is_fused_folded_or_dropped_is_not_blamed(void **state) {
    assert_contains(verdict_on("rewritten", 4), "bad_gelu (tf.Erf)");
}

static void only_branches_and_loop_variables_that_matter_count(void **state) {
    assert_contains(verdict_on("control_flow", 2), "has its value_index used");
}

static void lists_need_static_elements_and_variables_freezing(void **state) {
    const char *errors = verdict_on("state", 3);
    assert_contains(errors, "static element_shape in TFLite, and the size of axis 1 is text.1");
    assert_contains(errors, "which would be 2x3");
    assert_contains(errors, "`freeze` makes it a constant");
}

static void without_outputs_every_node_counts(void **state) {
    const char *path = "tests/inputs/tflite/rewritten.pb";
    assert_contains(run_islet("-c", "verify tflite", path).err, "(tf.Cosh) has no TFLite builtin");
    assert_int_equal(run_islet("-c", "outputs out_0; verify tflite", path).status, 0);
}

static void a_saved_model_need_not_be_frozen(void **state) {
    const char *commands = "signature serving_default; verify tflite";
    const char *errors = run_islet("-c", commands, "docs/examples/gestures/saved").err;
    assert_contains(errors, "(tf.Softsign) has no TFLite builtin");
    assert_int_equal(occurrences(errors, "(tf.VarHandleOp)"), 0);
    assert_int_equal(occurrences(errors, "(tf.ReadVariableOp)"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(probed_limits_say_what_is_wrong),
        TEST(attributes_are_judged_together),
        TEST(what_is_fused_folded_or_dropped_is_not_blamed),
        TEST(only_branches_and_loop_variables_that_matter_count),
        TEST(lists_need_static_elements_and_variables_freezing),
        TEST(without_outputs_every_node_counts),
        TEST(a_saved_model_need_not_be_frozen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
