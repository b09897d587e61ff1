/* `adapt` as a command: its steps, its fixes, and what it says of the rest. */
#include "tests/support/editing.h"

#define PIPELINE "tests/inputs/adapt/pipeline.pbtxt"

static Session *pipeline(void) {
    Session *s = opened(PIPELINE);
    perform(s, "outputs y");
    return s;
}

static void the_cuts_that_it_offers_leave_nothing_refused(void **state) {
    Outcome left = run_islet("-c", "outputs y; adapt tflite", PIPELINE);
    assert_int_equal(left.status, 1);
    assert_contains(left.out, "tflite still refuses 2 nodes");
    assert_contains(left.out, "`inputs inverse x`");
    assert_contains(left.out, "`outputs erf`");
    output_of("outputs erf; inputs inverse x; adapt tflite", PIPELINE);
}

static void an_op_between_layers_cannot_be_cut_off(void **state) {
    Session *s = pipeline();
    assert_contains(perform(s, "kind soft Cholesky; adapt tflite"), "No cut is evident for 1");
}

static void an_unknown_size_calls_for_a_shape_and_no_recipe(void **state) {
    Outcome left = run_islet("-c", "adapt tflite", "docs/examples/gestures/saved");
    assert_contains(left.out, "`shape INPUT SHAPE`");
    assert_lacks(left.out, "recipe");
}

static void another_precision_is_offered_and_not_taken(void **state) {
    Session *s = opened_text("in.mlir", "func.func @main(%a: tensor<2xf64>) -> tensor<2xf64> {\n"
                                        "%b = \"tf.Tanh\"(%a) : (tensor<2xf64>) -> tensor<2xf64>\n"
                                        "return %b : tensor<2xf64>\n}\n");
    assert_contains(perform(s, "adapt tflite"), "`float32`");
    assert_contains(text_now(s), "xf64");
}

static void it_checks_its_result_and_names_what_approximates(void **state) {
    const char *said = perform(opened(PIPELINE), "inputs first x; outputs erf; adapt tflite");
    assert_contains(said, "\"erf\" is not exact");
    assert_lacks(said, "\"softsign\" is not exact");
    assert_contains(perform(opened(PIPELINE), "outputs erf; adapt tflite"), "The outputs agree");
    assert_contains(perform(opened(PIPELINE), "outputs erf; kind first AddV2; adapt tflite"),
                    "the outputs differ");
}

static void each_rewrite_is_the_fix_of_its_error(void **state) {
    assert_contains(run_islet("-c", "outputs y; verify tflite", PIPELINE).err,
                    "soft: note: `fix` would: softsign");
    Session *s = pipeline();
    perform(s, "verify tflite; fix soft");
    assert_lacks(nodes_now(s), "Softsign");
    assert_contains(nodes_now(s), "erf = Erf(");
    assert_contains(refusal(s, "fix y"), "no problem with an evident cure");
}

static void steps_need_a_target_and_a_script_repeats_them(void **state) {
    Session *s = pipeline();
    assert_contains(refusal(s, "step adapt"), "needs a target");
    const char *script = scratch_path("edits");
    perform(s, text_of("verify tflite; step adapt; fix all; script %s", script));
    Session *again = opened(PIPELINE);
    perform(again, contents_of(script));
    assert_string_equal(nodes_now(again), nodes_now(s));
}

static void looking_for_cures_changes_nothing(void **state) {
    Session *s = pipeline();
    perform(s, "rename erf last; undo");
    const char *before = nodes_now(s);
    perform(s, "verify tflite; rewrites adapt; preview 1");
    assert_string_equal(nodes_now(s), before);
    perform(s, "redo; duplicate soft");
    assert_contains(nodes_now(s), "last = Erf(");
    assert_lacks(problems_now(s), "same name");
}

static void what_converts_wrongly_gets_a_warning_with_a_cure(void **state) {
    const char *commands =
        "add boxes Placeholder dtype=f32 shape=6x4; add scores Placeholder dtype=f32 shape=6; "
        "add best NonMaxSuppressionV3 boxes scores 4 0.5 0.0; outputs best; verify tflite";
    Outcome outcome = run_islet("-c", commands, PIPELINE);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "warning: best (tf.NonMaxSuppressionV3) converts, but");
    assert_contains(outcome.err, "best: note: `fix` would");
}

static void a_loop_without_a_cond_becomes_a_while_for_xla(void **state) {
    Session *s = opened_text("halve.py", "def halve(n):\n    while n > 3:\n        n //= 2\n"
                                         "    return n\n");
    assert_contains(perform(s, "adapt xla"), "xla refuses nothing");
    assert_contains(text_now(s), "tf.While");
}

static void a_saved_model_needs_no_preparing(void **state) {
    const char *model = "docs/examples/gestures/saved";
    assert_lacks(run_islet("-c", "verify tflite", model).err, "SaveV2");
    Session *s = opened(model);
    assert_contains(perform(s, "shape serving_default_motion 1x20x6; adapt tflite"),
                    "tflite refuses nothing");
    assert_lacks(nodes_now(s), "VarHandleOp");
}

static void run_and_check_take_the_default_signature(void **state) {
    Session *s = opened("docs/examples/gestures/saved");
    assert_contains(perform(s, "shape serving_default_motion 1x20x6; run"),
                    "StatefulPartitionedCall_1 = ");
    assert_contains(perform(s, "stop; check"), "The outputs agree: 1 output");
}

static void written_variables_are_not_frozen_unasked(void **state) {
    Session *s = opened("docs/examples/training");
    perform(s, "add bump AssignAdd norm/mean [1,1]; outputs bump");
    perform(s, "adapt tflite");
    assert_contains(nodes_now(s), "norm/mean = Var");
}

static void a_model_that_keeps_its_variables_stays_a_saved_model(void **state) {
    Session *s = opened("tests/inputs/checkpoints/streaming");
    assert_contains(perform(s, "adapt tflite"), "save it as a folder");
    Session *saved = saved_as(s, "adapted/");
    assert_lacks(text_now(saved), "tf.Softsign");
    assert_contains(perform(saved, "feed serving_default_x=[1,3]; run"), "[0.5, 0.75]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_cuts_that_it_offers_leave_nothing_refused),
        TEST(an_op_between_layers_cannot_be_cut_off),
        TEST(an_unknown_size_calls_for_a_shape_and_no_recipe),
        TEST(another_precision_is_offered_and_not_taken),
        TEST(it_checks_its_result_and_names_what_approximates),
        TEST(each_rewrite_is_the_fix_of_its_error),
        TEST(steps_need_a_target_and_a_script_repeats_them),
        TEST(looking_for_cures_changes_nothing),
        TEST(what_converts_wrongly_gets_a_warning_with_a_cure),
        TEST(a_loop_without_a_cond_becomes_a_while_for_xla),
        TEST(a_saved_model_needs_no_preparing),
        TEST(run_and_check_take_the_default_signature),
        TEST(a_model_that_keeps_its_variables_stays_a_saved_model),
        TEST(written_variables_are_not_frozen_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
