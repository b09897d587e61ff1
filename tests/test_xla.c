/* The target `xla`. The verdicts are those of tf.function(jit_compile=True). */
#include "tests/support/check.h"

static const char *errors_in(const char *name, const char *commands) {
    return run_islet("-c", commands, text_of("tests/inputs/xla/%s.mlir", name)).err;
}

/* The nodes that XLA refuses are called bad_*. Each is blamed, and no other. */
static const char *verdict_on(const char *name) {
    const char *errors = errors_in(name, "verify xla");
    size_t bad = occurrences(contents_of(text_of("tests/inputs/xla/%s.mlir", name)), "loc(\"bad_");
    assert_int_equal(occurrences(errors, "error: bad_"), bad);
    assert_int_equal(occurrences(errors, "error: "), bad);
    return errors;
}

static void kernels_are_judged_by_kind_type_and_attribute(void **state) {
    const char *errors = verdict_on("kernels");
    assert_contains(errors, "bad_kind (tf.MatrixDeterminant) has no XLA kernel");
    assert_contains(errors, "bad_type (tf.Cumsum) has no XLA kernel for T = i8");
    assert_contains(errors, "only if pad_to_max_output_size is true");
    assert_contains(errors, "bad_output (tf.Const) is an output of");
}

static void operands_must_be_known_when_compiling(void **state) {
    const char *errors = verdict_on("constants");
    assert_contains(errors,
                    "bad_random (tf.Fill) needs its dims when XLA compiles, but it is random");
    assert_contains(errors, "but it comes from a variable of a loop");
    assert_contains(errors, "does not follow into a While");
}

static void lists_and_control_flow_need_fixed_shapes(void **state) {
    const char *errors = verdict_on("shapes");
    assert_contains(errors, "XLA needs its max_num_elements");
    assert_contains(errors, "none has been written");
    assert_contains(errors, "changes the shape of its variable 0");
    assert_contains(errors, "rank 1 in one branch and 0 in another");
}

static void v1_control_flow_must_be_made_functional(void **state) {
    Outcome before = run_islet("-c", "verify xla", EXAMPLE);
    assert_int_equal(occurrences(before.err, "part of a v1 loop"), 1);
    assert_contains(before.err, "part of a v1 cond");
    assert_int_equal(run_islet("-c", "functionalize; verify xla", EXAMPLE).status, 0);
}

static void replacements_compile_and_keep_the_values(void **state) {
    verdict_on("replaced");
    const char *path = "tests/inputs/xla/replaced.mlir";
    const char *run = "feed %x=[[-1,-2],[-3,8],[5,-6],[7,0]]; feed %ids=[0,0,3,3]; run";
    assert_string_equal(output_of(text_of("adapt xla; verify xla; %s", run), path),
                        output_of(run, path));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(kernels_are_judged_by_kind_type_and_attribute),
        TEST(operands_must_be_known_when_compiling),
        TEST(lists_and_control_flow_need_fixed_shapes),
        TEST(v1_control_flow_must_be_made_functional),
        TEST(replacements_compile_and_keep_the_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
