/* Shape inference, its check, its fixes and its pass. */
#include "tests/support/editing.h"

#define INPUT(name) "tests/inputs/shapes/" name ".mlir"

static void assert_inferred(Session *s, const char *result, const char *type) {
    assert_contains(text_of("\n%s", perform(s, "shapes")),
                    text_of("\n%s tensor<%s>", result, type));
}

static void sizes_keep_their_identity(void **state) {
    Session *s = opened(INPUT("sizes"));
    assert_string_equal(perform(s, "shapes flat"), "flat:0 tensor<?x6xf32>  batch×4 x 6\n");
    assert_string_equal(perform(s, "shapes twice"), "twice:0 tensor<3x?xf32>  3 x tokens.1×2\n");
    perform(s, "shape x 5x4x6");
    assert_inferred(s, "flat:0", "20x6xf32");
    perform(s, "undo");
    assert_inferred(s, "flat:0", "?x6xf32");
}

static void a_default_may_be_fed(void **state) {
    Session *s = opened(INPUT("sizes"));
    assert_inferred(s, "filled:0", "?x?xf32");
    perform(s, "bind chosen=[2, 3]");
    assert_inferred(s, "filled:0", "2x3xf32");
}

static void each_call_has_its_own_shapes(void **state) {
    Session *s = opened(INPUT("calls"));
    assert_inferred(s, "first:0", "4x3xf32");
    assert_inferred(s, "second:0", "10x3xf32");
    assert_inferred(s, "both:0@doubled", "?x3xf32");
    assert_inferred(s, "either:0", "?x3xf32");
    assert_inferred(s, "loop:0", "?x3xf32");
    assert_inferred(s, "loop:1", "5x3xf32");
    assert_inferred(s, "endless:0", "*xf32");
    assert_inferred(s, "wider:0@deeper", "*xf32");
}

static void a_branch_that_is_not_taken_may_be_impossible(void **state) {
    Session *s = opened(INPUT("calls"));
    assert_inferred(s, "decided:0", "2x3xf32");
    assert_string_equal(problems_now(s), "");
    perform(s, "infer");
    assert_string_equal(problems_now(s), "");
    perform(s, "undo; set no value=true");
    assert_contains(problems_now(s), "error: square cannot take (2x3xf32, 2x3xf32)");
    assert_contains(problems_now(s), "3 is from dimension 1 of a");
    assert_contains(problems_now(s), "in the call by decided");
}

static void a_variable_may_be_reshaped(void **state) {
    Session *s = opened(INPUT("variables"));
    assert_inferred(s, "firm_read:0", "2xf32");
    assert_inferred(s, "loose_read:0", "*xf32");
    assert_inferred(s, "handle_read:0", "2xf32");
    assert_lacks(problems_in(session_module(s), check_named(STR("shapes"))), "error");
}

static void one_cause_gives_one_error(void **state) {
    const char *problems = problems_now(opened(INPUT("faults")));
    assert_int_equal(occurrences(problems, "error:"), 1);
    assert_contains(problems, "concat cannot take (1x26x26x3xf32, 1x25x25x3xf32");
    assert_contains(problems, "26 is from pool1, which rounds 51 up");
    assert_contains(problems, "25 is from pool2, which rounds 51 down");
    assert_contains(problems, "sum fails for the same reason");
    assert_lacks(problems, "after");
}

static void a_fixed_batch_is_freed(void **state) {
    Session *s = opened(INPUT("batch"));
    assert_contains(problems_now(s), "warning: flat hard-codes the batch");
    perform(s, "shape x 8x4x6");
    assert_contains(problems_now(s), "another batch than the 8 of x");
    perform(s, "fix all");
    assert_string_equal(problems_now(s), "");
    assert_inferred(s, "out:0", "8x24xf32");
    assert_inferred(s, "filled:0", "1x24xf32");
}

static void a_false_hint_that_breaks_a_trait_is_corrected(void **state) {
    Session *s = opened_text(
        "in.pbtxt",
        "node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } }"
        " attr { key: 'shape' value { shape { dim { size: 4 } } } } }"
        "node { name: 'y' op: 'Tanh' input: 'x' attr { key: 'T' value { type: DT_FLOAT } }"
        " attr { key: '_output_shapes' value { list { shape { dim { size: 5 } } } } } }");
    assert_contains(problems_now(s), "needs one shape");
    perform(s, "fix all");
    assert_string_equal(problems_now(s), "");
}

static void infer_can_be_stepped(void **state) {
    static const char *const paths[] = {INPUT("sizes"), INPUT("calls"), EXAMPLE, COND};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Session *whole = opened(paths[i]), *stepped = opened(paths[i]);
        const char *before = perform(whole, "shapes");
        perform(whole, "infer");
        assert_string_equal(perform(whole, "shapes"), before);
        perform(stepped, "rewrites infer");
        for (int steps = 0; steps < 50; steps++)
            attempt(stepped, "step");
        assert_string_equal(text_now(stepped), text_now(whole));
    }
    Session *s = opened(INPUT("sizes"));
    perform(s, "infer");
    assert_contains(text_now(s), "tensor<2xi32>) -> tensor<?x6xf32>");
}

static void a_cut_keeps_its_shape(void **state) {
    Session *s = opened("docs/examples/checks/clash.mlir");
    perform(s, "outputs pool2; inputs pool2");
    assert_contains(text_now(s), ": tensor<1x25x25x3xf32>)");
}

static bool stop(void *user) {
    return false;
}

static void inference_can_be_stopped(void **state) {
    Buf text = {0};
    buf_puts(&text, "func.func @main(%v0: tensor<2xf32>) {\n");
    for (int i = 0; i < 3000; i++)
        buf_printf(&text, "%%v%d = \"tf.Neg\"(%%v%d) : (tensor<%sxf32>) -> tensor<*xf32>\n", i + 1,
                   i, i ? "*" : "2");
    buf_puts(&text, "return\n}\n");
    Module *module = parsed(kept(&text));
    const Value *last = op_body(main_function(module))->last->prev->results;
    Inference inference = {0};
    for (unsigned head_start = 0; head_start < 2000; head_start += 400)
        assert_false(inference_update(&inference, module, &(Pace){stop, .steps = head_start}));
    assert_int_equal(inferred_shape(&inference, last).rank, UNRANKED);
    assert_true(inference_update(&inference, module, NULL));
    assert_int_equal(inferred_shape(&inference, last).dims[0], 2);
    inference_free(&inference);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(sizes_keep_their_identity),
        TEST(a_default_may_be_fed),
        TEST(each_call_has_its_own_shapes),
        TEST(a_branch_that_is_not_taken_may_be_impossible),
        TEST(a_variable_may_be_reshaped),
        TEST(one_cause_gives_one_error),
        TEST(a_fixed_batch_is_freed),
        TEST(infer_can_be_stepped),
        TEST(a_false_hint_that_breaks_a_trait_is_corrected),
        TEST(a_cut_keeps_its_shape),
        TEST(inference_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
