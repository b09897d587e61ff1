/* What passes and renames must keep: symbols, names, effects and what each result depends on. */
#include "rewrite/guard.h"
#include "tests/support/editing.h"

#define INPUT(name) ("tests/inputs/behaviour/" name)

static void a_rename_reaches_every_reference_in_its_scope(void **state) {
    Session *s = opened(INPUT("symbols.mlir"));
    const char *before = text_now(s);
    perform(s, "rename @step stride");
    assert_contains(text_now(s), "other.start @stride, @inner::@step \"@step\" // @step");
    assert_contains(text_now(s), "#other.link<@stride>");
    assert_contains(text_now(s), "then_branch = @stride");
    assert_contains(text_now(s), "call @step()");
    perform(s, "rename @inner nested");
    assert_contains(text_now(s), "@nested::@step");
    perform(s, "undo all");
    assert_string_equal(text_now(s), before);
}

static void a_function_stays_while_unknown_text_names_it(void **state) {
    Session *s = opened(INPUT("symbols.mlir"));
    assert_contains(perform(s, "feed %p=false %x=3; run"), "dense<-3>");
    perform(s, "lower");
    assert_contains(text_now(s), "private @step");
    assert_lacks(text_now(s), "@only");
}

static void gradients_and_waits_for_arguments_survive_an_edit(void **state) {
    Session *s = opened(INPUT("generic.pbtxt"));
    perform(s, "rename @twice double; rename @slope tilt; rename sum@double total");
    assert_contains(refusal(s, "rename @tilt Neg"), "the name of an op");
    const char *path = scratch_path("out.pbtxt");
    perform(s, text_of("save %s", path));
    assert_contains(contents_of(path), "function_name: \"double\"");
    assert_contains(contents_of(path), "gradient_func: \"tilt\"");
    assert_contains(contents_of(path), "input: \"^turn\"");
    assert_lacks(contents_of(path), "arrived");
}

static void an_inlined_copy_has_the_calls_types_device_and_no_taken_name(void **state) {
    Session *s = opened(INPUT("generic.pbtxt"));
    perform(s, "outputs out; inline");
    assert_contains(nodes_now(s), "pair/sum = Neg(pair/output_1)");
    assert_lacks(nodes_now(s), "IdentityN");
    Session *saved = saved_as(s, "out.pb");
    assert_contains(perform(saved, "show pair/sum_1"), "/device:CPU:0");
    assert_contains(perform(saved, "feed n=4; run out"), "dense<12> : tensor<i32>");
    assert_lacks(problems_now(saved), "error");
    assert_contains(perform(s, "undo all; inline; feed n=4; run pair:1"), "dense<4>");
}

/* TensorFlow inlines both calls, and the second would then not have to wait for the first. */
static void a_data_edge_does_not_order_the_effects_of_calls(void **state) {
    static const char *const passes[] = {"simplify", "coarsen; split", "unwrap; wrap; split"};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        Session *s = opened(INPUT("two_calls.mlir"));
        perform(s, passes[i]);
        assert_contains(nodes_now(s), "^first");
    }
}

static void a_function_that_is_split_keeps_its_effects_as_control_outputs(void **state) {
    Session *s = opened(INPUT("two_calls.mlir"));
    perform(s, text_of("wrap; split; save %s", scratch_path("out.pbtxt")));
    assert_contains(contents_of(scratch_path("out.pbtxt")), "control_ret");
}

static void a_call_in_a_lowered_loop_waits_for_the_body(void **state) {
    Session *s = opened(scratch_file(
        "in.mlir", text_of("%sfunc.func private @same(%%x: tensor<f32>) -> tensor<f32> {\n"
                           "return %%x : tensor<f32>\n}\n",
                           replaced(contents_of("tests/inputs/lists/previous.mlir"),
                                    "\"tf.Mul\"(%unit, %now) : (tensor<f32>, tensor<f32>)",
                                    "\"tf.PartitionedCall\"(%now) {f = @same} : (tensor<f32>)"))));
    perform(s, "lower; simplify");
    assert_contains(text_now(s), ") wraps \"tf.PartitionedCall\"");
}

static void an_island_without_a_control_result_is_no_stand_in(void **state) {
    const char *text = replaced(contents_of(INPUT("two_calls.mlir")), "%between:2", "%between:4");
    assert_int_equal(run_islet(scratch_file("in.mlir", text), "-c", "optimize").status, 0);
}

static void a_value_that_is_used_outside_its_graph_keeps_its_cond(void **state) {
    assert_contains(run_islet(INPUT("escaping.mlir"), "-c", "functionalize").err,
                    "leaves a branch without a Merge");
}

static void an_argument_of_another_block_is_not_saved_as_the_functions(void **state) {
    const char *path = scratch_file(
        "in.mlir",
        "func.func @main(%x: tensor<f32>) {\n"
        "  tf_executor.graph {\n"
        "    %y:2 = tf_executor.island wraps \"tf.Neg\"(%a) : (tensor<f32>) -> tensor<f32>\n"
        "  }\n"
        "  \"func.return\"() ({\n"
        "  ^bb0(%a: tensor<f32>):\n"
        "  }) : () -> ()\n"
        "}\n");
    assert_contains(refusal(opened(path), text_of("save %s", scratch_path("out.pb"))),
                    "not defined in its graph");
}

static void new_nodes_never_share_a_name(void **state) {
    Session *s = opened(EXAMPLE);
    perform(s, "bind loop/cond/halve=1 loop/cond/triple=2; duplicate zero; undo; duplicate zero");
    assert_string_equal(problems_in(session_module(s), CHECK_EXPORT),
                        problems_in(session_module(opened(EXAMPLE)), CHECK_EXPORT));
    assert_int_equal(occurrences(nodes_now(s), "\nzero_1 = "), 1);
    assert_contains(refusal(s, "rename zero _zero"), "starts with a letter");
}

static void a_stateful_op_of_a_called_function_stays(void **state) {
    static const char *const passes[] = {"prune", "inline; prune"};
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        assert_contains(
            attempt(opened(INPUT("unreturned.mlir")), text_of("%s; feed x=false; run", passes[i])),
            "guard failed");
    Outcome outcome =
        run_islet("-c", "pass tf-executor-graph-pruning; print", INPUT("unreturned.mlir"));
    assert_lacks(outcome.out, "tf.Assert");
    assert_contains(outcome.err, "guard is erased although a call of its function runs it");
}

static void folding_keeps_what_ran_before_the_branches(void **state) {
    Session *s = opened(INPUT("guarded.pbtxt"));
    perform(s, "outputs out; fold; prune");
    assert_lacks(nodes_now(s), "Switch");
    assert_contains(perform(s, "feed x=2; run"), "dense<4.0");
    assert_contains(attempt(s, "feed x=-2; run"), "guard failed");
}

static void folding_takes_a_predicate_as_tensorflow_does(void **state) {
    static const char *const cases[][2] = {
        {"dense<[false]> : tensor<1xi1>", "f = @yes"},
        {"dense<> : tensor<0xi1>", "f = @no"},
        {"dense<0.5> : tensor<f32>", "f = @yes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *type = strstr(cases[i][0], "tensor");
        Session *s = opened_text(
            "in.mlir", text_of("func.func @main() {\n%%p = \"tf.Const\"() {value = %s} : () -> %s\n"
                               "\"tf.If\"(%%p) {then_branch = @yes, else_branch = @no, "
                               "is_stateless = true} : (%s) -> ()\n"
                               "return\n}\nfunc.func private @yes() { return }\nfunc.func private "
                               "@no() { return }\n",
                               cases[i][0], type, type));
        perform(s, "fold");
        assert_contains(text_now(s), cases[i][1]);
    }
}

static void functionalize_adds_nothing_to_a_result(void **state) {
    static const char *const cases[][2] = {
        {"bind rate=2; functionalize", "name the results that you want"},
        {"outputs plain noted; functionalize", "would come to write state"},
        {"outputs plain noted; pass tf-functionalize-control-flow", "now depend on more"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(run_islet("-c", cases[i][0], INPUT("two_results.pbtxt")).err, cases[i][1]);
    Session *s = opened(INPUT("two_results.pbtxt"));
    perform(s, "outputs noted; functionalize");
    assert_lacks(nodes_now(s), "Switch");
    assert_contains(perform(saved_as(s, "out.pb"), "feed x=2 p=true rate=3; run noted"),
                    "dense<-6.0");
}

static void islands_merge_only_where_they_run_together(void **state) {
    Outcome outcome = run_islet("-c", "coarsen; changes", INPUT("two_results.pbtxt"));
    assert_contains(outcome.err, "name them with `outputs");
    assert_string_equal(outcome.out, "");
    Session *s = opened(INPUT("two_results.pbtxt"));
    assert_contains(perform(s, "outputs plain noted; coarsen; split; feed x=2 p=true; run plain"),
                    "dense<-2.0");
    outcome = run_islet("-c", "outputs plain noted; pass tf-executor-island-coarsening",
                        INPUT("two_results.pbtxt"));
    assert_contains(outcome.err, "as in TensorFlow");
}

static void unwrapping_runs_nothing_new(void **state) {
    Session *s = opened(INPUT("guarded.pbtxt"));
    perform(s, "fold; outputs positive");
    assert_contains(run_islet("-c", "fold; outputs positive; unwrap", INPUT("guarded.pbtxt")).err,
                    "it would run for results");
    assert_lacks(perform(s, "prune; unwrap; tree"), "graph");
}

static void only_a_new_error_in_a_sound_function_trips_the_guard(void **state) {
    Session *s = opened(COND);
    Module *module = session_module(s);
    Buf error = {0};
    perform(s, "delete spare");
    assert_true(guard_check_changes(module, 0, &error));
    perform(s, "delete gain");
    assert_false(guard_check_changes(module, 0, &error));
    assert_contains(kept(&error), "scaled");
    size_t broken = journal_mark(&module->journal);
    perform(s, "delete x");
    assert_true(guard_check_changes(module, broken, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_rename_reaches_every_reference_in_its_scope),
        TEST(a_function_stays_while_unknown_text_names_it),
        TEST(gradients_and_waits_for_arguments_survive_an_edit),
        TEST(an_inlined_copy_has_the_calls_types_device_and_no_taken_name),
        TEST(a_data_edge_does_not_order_the_effects_of_calls),
        TEST(a_function_that_is_split_keeps_its_effects_as_control_outputs),
        TEST(a_call_in_a_lowered_loop_waits_for_the_body),
        TEST(an_island_without_a_control_result_is_no_stand_in),
        TEST(a_value_that_is_used_outside_its_graph_keeps_its_cond),
        TEST(an_argument_of_another_block_is_not_saved_as_the_functions),
        TEST(new_nodes_never_share_a_name),
        TEST(a_stateful_op_of_a_called_function_stays),
        TEST(folding_keeps_what_ran_before_the_branches),
        TEST(folding_takes_a_predicate_as_tensorflow_does),
        TEST(functionalize_adds_nothing_to_a_result),
        TEST(islands_merge_only_where_they_run_together),
        TEST(unwrapping_runs_nothing_new),
        TEST(only_a_new_error_in_a_sound_function_trips_the_guard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
