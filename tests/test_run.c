/* The executor, its commands, and functionalize on constructs that it must refuse. */
#include "tests/support/editing.h"
#include "tests/support/terminal.h"

#define COLLATZ "docs/examples/collatz.mlir"
#define LESSON(name) "tui/lessons/" name ".mlir"

static Session *graph(const char *lines) {
    return opened_text("in.mlir", graph_with(lines));
}

static void a_loop_gives_its_result_and_counts(void **state) {
    Session *s = opened(COLLATZ);
    assert_string_equal(perform(s, "feed n=6; run"), "steps = dense<8> : tensor<i32>\n");
    const char *counts = perform(s, "counts");
    assert_contains(counts, "loop/Less 9\n");
    assert_contains(counts, "loop/cond/halve 6\n");
    assert_contains(counts, "loop/NextIteration 8\n");
}

static void only_what_is_needed_runs(void **state) {
    Session *s = opened(COLLATZ);
    assert_string_equal(perform(s, "run zero; counts"), "zero 1\n");
}

static void dead_tokens_pass_along_control_edges_but_not_a_trigger(void **state) {
    Session *s = opened("tests/inputs/run/dead-control.mlir");
    const char *said = perform(s, "feed %a=1 %b=2 %p=true; run y z");
    assert_contains(said, "y = dead\nz = dense<-2.0");
    assert_contains(perform(s, "why y"), "to its true output");
}

static void an_unknown_predicate_names_the_node_to_feed(void **state) {
    assert_contains(attempt(opened(COLLATZ), "run"), "cannot tell which way to go: feed n");
}

static void an_op_without_a_kernel_does_not_stop_the_run(void **state) {
    Session *s = opened(LESSON("01-firing"));
    assert_string_equal(perform(s, "kind sum CollectivePermute; feed a=1 b=2; run out difference"),
                        "out = unknown\ndifference = dense<-1> : tensor<i32>\n");
    assert_contains(perform(s, "why out"), "no kernel");
    assert_contains(attempt(s, "check"), "no kernel for tf.CollectivePermute");
}

static void an_endless_loop_stops_at_the_limit(void **state) {
    Session *s = opened(LESSON("08-frames"));
    assert_contains(attempt(s, "fix all; set stride value=0; feed x=0; limit 5000; run"),
                    "after 5000 firings");
    assert_contains(attempt(s, "functionalize; run"), "endless");
}

static void an_exit_that_fires_twice_is_an_error(void **state) {
    Session *s = opened(COLLATZ);
    perform(s, "rewire loop/Exit_1 0 loop/Merge_1; insert steps AddV2 loop/cond/halve");
    assert_contains(attempt(s, "feed n=6; run"), "two tokens");
}

static void malformed_functions_fail_to_run(void **state) {
    assert_contains(
        perform(opened_text("in.mlir", "func.func @main() -> F {\nreturn %lost : F\n}\n"), "run"),
        "stuck");
    assert_contains(attempt(graph("%x = tf_executor.island {\ntf_executor.yield %a : F\n"
                                  "tf_executor.yield\n}\ntf_executor.fetch %x : C"),
                            "run"),
                    "malformed");
}

static void a_plain_op_may_declare_a_control_result(void **state) {
    Session *s = opened_text("in.mlir", "func.func @main() -> F {\n"
                                        "%few = \"tf.Odd\"() : () -> C\n"
                                        "%many:5 = \"tf.Odd\"() : () -> (F, F, F, F, C)\n"
                                        "return %many#3 : F\n}\n");
    assert_contains(perform(s, "run"), "unknown");
}

static void breakpoints_stop_a_run(void **state) {
    Session *s = opened(COLLATZ);
    assert_contains(perform(s, "feed n=6; break loop/cond/triple; run"),
                    "Iteration 1 of loop: loop/cond/triple has all its inputs, and gives 9.");
    assert_contains(perform(s, "unbreak; break iteration 4; continue"), "Iteration 4 of");
    assert_contains(perform(s, "unbreak; break dead; run"), "dead");
}

static void parallel_iterations_bound_the_overlap(void **state) {
    Session *s = opened(LESSON("09-invariants"));
    perform(s, "set factor is_constant=true; feed n=6 x=2");
    for (uint64_t most = 1; most <= 2; most++) {
        perform(s, text_of("set *_enter,limit,factor parallel_iterations=%d; run", (int)most));
        uint64_t newest = 0, lead = 0;
        vec_each (firing, &session_run(s)->history) {
            newest = MAX(newest, firing->tag.iteration);
            lead = firing->tag.frame ? MAX(lead, newest - firing->tag.iteration) : lead;
        }
        assert_int_equal(lead, most - 1);
    }
}

static void a_stuck_loop_is_traced_to_its_enter(void **state) {
    Session *s = opened(LESSON("09-invariants"));
    assert_string_equal(perform(s, "feed n=3 x=2; run"), "out = stuck\n");
    assert_contains(perform(s, "why out"), "in iteration 1, times got no token from factor");
}

static void kernels_compute(void **state) {
    static const struct {
        const char *op, *attrs, *inputs[4], *expected;
    } cases[] = {
        {"FloorMod", "", {"[-7, 7]", "[2, -2]"}, "dense<[1, -1]>"},
        {"FloorDiv", "", {"[-7, -2147483648]", "[2, -1]"}, "dense<[-4, -2147483648]>"},
        {"FloorDiv", "", {"1", "0"}, "divides an integer by zero"},
        {"Mul", "", {"[[1], [2]]", "[3, 4]"}, "dense<[[3, 4], [6, 8]]>"},
        {"AddV2", "", {"[1, 2, 3]", "[3, 4]"}, "do not broadcast"},
        {"Sum", "keep_dims = true", {"[[1, 2], [3, 4]]", "0"}, "dense<[[4, 6]]>"},
        {"Min", "", {"[[5, 2], [3, 4]]", "-1"}, "dense<[2, 3]>"},
        {"ArgMax", "", {"[[5, 2], [3, 4]]", "1"}, "dense<[0, 1]>"},
        {"MatMul", "transpose_a = true", {"[[1, 2], [3, 4]]", "[[1], [1]]"}, "dense<[[4], [6]]>"},
        {"Reshape", "", {"[1, 2, 3, 4]", "[-1, 2]"}, "dense<[[1, 2], [3, 4]]>"},
        {"Transpose", "", {"[[1, 2, 3]]", "[1, 0]"}, "dense<[[1], [2], [3]]>"},
        {"ConcatV2", "", {"[[1], [2]]", "[[3], [4]]", "1"}, "dense<[[1, 3], [2, 4]]>"},
        {"Pack", "axis = 1", {"[1, 2]", "[3, 4]"}, "dense<[[1, 3], [2, 4]]>"},
        {"Tile", "", {"[[1, 2]]", "[2, 2]"}, "dense<[[1, 2, 1, 2], [1, 2, 1, 2]]>"},
        {"GatherV2", "", {"[[1, 2], [3, 4]]", "[1]", "1"}, "dense<[[2], [4]]>"},
        {"Slice", "", {"[1, 2, 3]", "[1]", "[-1]"}, "dense<[2, 3]>"},
        {"StridedSlice", "end_mask = 1", {"[1, 2, 3, 4]", "[-1]", "[0]", "[-2]"}, "dense<[4, 2]>"},
        {"StridedSlice",
         "ellipsis_mask = 1, shrink_axis_mask = 2",
         {"[[1, 2], [3, 4]]", "[0, 1]", "[0, 2]", "[1, 1]"},
         "dense<[2, 4]>"},
        {"Range", "", {"5", "0", "-2"}, "dense<[5, 3, 1]>"},
        {"Fill", "", {"[100000, 100000]", "1"}, "more than"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *arguments = "", *operands = "", *types = "", *feeds = "feed";
        for (int k = 0; k < 4 && cases[i].inputs[k]; k++) {
            const char *comma = k ? ", " : "";
            arguments = text_of("%s%s%%a%d: tensor<*xi32>", arguments, comma, k);
            operands = text_of("%s%s%%a%d", operands, comma, k);
            types = text_of("%s%stensor<*xi32>", types, comma);
            feeds = text_of("%s %%a%d=%s", feeds, k, cases[i].inputs[k]);
        }
        Session *s = opened_text(
            "in.mlir", text_of("func.func @main(%s) -> tensor<*xi32> {\n%%r = \"tf.%s\"(%s) {%s} : "
                               "(%s) -> tensor<*xi32>\nreturn %%r : tensor<*xi32>\n}\n",
                               arguments, cases[i].op, operands, cases[i].attrs, types));
        const char *error = attempt(s, text_of("%s; run", feeds));
        assert_contains(*error ? error : perform(s, "run"), cases[i].expected);
    }
}

static void an_array_keeps_its_entries(void **state) {
    Session *s = opened("tests/inputs/run/tensor-array.mlir");
    assert_contains(perform(s, "feed %n=2 %i=1 %v=[5, 6]; run"), "dense<[0, 0, 5, 6]>");
    assert_contains(attempt(s, "feed %i=2; run"), "uses item 2 of an array of 2");
}

static void an_output_behind_a_constant_predicate_is_dead_or_not(void **state) {
    Session *s = opened(LESSON("04-switch"));
    perform(s, "outputs squared; bind flag=true");
    assert_lacks(problems_now(s), "dead");
    perform(s, "bind flag=false");
    assert_contains(problems_now(s), "dead");
}

static void check_notices_a_changed_result(void **state) {
    Session *s = opened("tests/inputs/sum-loop.mlir");
    assert_contains(attempt(s, "kind test LessEqual; feed n=3; check"),
                    "the outputs differ: out was 3 and is now 6, with n=3");
    assert_contains(perform(opened(COLLATZ), "bind n=6; fold; check"), "agree");
}

static const char *obstacles_in(const char *path) {
    return run_islet("-c", "functionalize", path).err;
}

static void functionalize_says_what_prevents_it(void **state) {
    assert_contains(obstacles_in(LESSON("09-invariants")),
                    "times keeps the loop loop from being converted: this Enter is not constant");
    assert_contains(obstacles_in(LESSON("08-frames")), "without an Enter");
    const char *unmerged = LESSON("04-switch");
    assert_contains(run_islet("-c", "outputs doubled squared; functionalize", unmerged).err,
                    "leaves a branch without a Merge");
}

static void functionalize_can_be_confined_to_one_construct(void **state) {
    Session *s = opened(COLLATZ);
    perform(s, "functionalize loop/cond/halve");
    assert_contains(text_now(s), "tf.If");
    assert_contains(text_now(s), "tf_executor.Enter");
    assert_contains(perform(s, "check"), "agree");
}

static void effects_in_a_branch_survive_both_ways(void **state) {
    Session *s = opened("tests/inputs/run/effect-in-branch.mlir");
    assert_contains(perform(s, "functionalize; check out"), "agree");
    assert_contains(text_now(s), "is_stateless = false");
    assert_contains(perform(s, "lower; check out"), "agree");
    assert_contains(perform(s, "feed %a=1 %b=2 %p=true; run out"), "dense<3.0");
}

static void variables_are_shared_as_in_tensorflow(void **state) {
    static const char *const pairs[][2] = {{"containers", "1"}, {"default", "2"}, {"unnamed", "2"},
                                           {"anonymous", "1"},  {"refs", "1"},    {"by_node", "2"}};
    Session *s = opened("tests/inputs/variable-pairs.pbtxt");
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_contains(perform(s, text_of("run %s", pairs[i][0])),
                        text_of("dense<%s.0", pairs[i][1]));
}

static void a_fed_node_still_runs_for_what_waits_for_it(void **state) {
    assert_contains(
        perform(opened("tests/inputs/variable-pairs.pbtxt"), "feed by_node/set_b=9; run by_node"),
        "dense<2.0");
}

static void stateful_nodes_run_unless_the_call_is_inlined(void **state) {
    Session *s = opened("tests/inputs/called.pbtxt");
    assert_contains(perform(s, "run after_direct"), "dense<6.0");
    assert_contains(perform(s, "run after_inlined"), "dense<3.0");
}

static void each_call_gives_a_generic_function_its_attributes(void **state) {
    const char *said = perform(opened("tests/inputs/called.pbtxt"), "run half quarter");
    assert_contains(said, "half = dense<-4.0");
    assert_contains(said, "quarter = dense<-2.0");
}

static void a_graph_gets_each_of_many_arguments(void **state) {
    assert_contains(perform(opened("tests/inputs/run/wide-call.mlir"), "run"),
                    "[17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]");
}

static void the_screen_steps_forwards_and_back(void **state) {
    Terminal *t = terminal_launch((Launch){.arguments = (const char *[]){"--learn", NULL}});
    see(t, "The firing rule");
    terminal_type(t, "jjj\r");
    see(t, "Switch and dead tokens");
    terminal_type(t, "..");
    see(t, "negated does not compute");
    terminal_type(t, ",");
    see(t, "moment 1 ");
    see(t, "dead | 7");
    terminal_type(t, "x");
    see(t, "squared = 49");
}

static void the_screen_asks_about_an_unknown_predicate(void **state) {
    Terminal *t = terminal_open(COLLATZ, 160, 50);
    terminal_type(t, "R");
    see(t, "depends on n, which is not known");
    terminal_type(t, "n");
    see(t, "steps = 0");
}

static void functionalize_leaves_a_loop_that_a_while_cannot_stand_for(void **state) {
    static const char *const cases[][3] = {
        {"\"tf.Less\"(%limit, %n#0)", "\"tf.Less\"(%limit, %n#1)", "its index must be unused"},
        {"%zero frame \"loop\"", "%zero frame \"other\"", "this Enter names another frame"},
        {"%one, %one_done = tf_executor.island(",
         "%t = tf_executor.ControlTrigger %x_done\n%one, %one_done = tf_executor.island(%t, ",
         "has no place in a function"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = replaced(contents_of(COLLATZ), cases[i][0], cases[i][1]);
        assert_contains(obstacles_in(scratch_file("in.mlir", text)), cases[i][2]);
    }
}

static void functionalize_does_not_repeat_an_effect_of_the_condition(void **state) {
    const char *text = replaced(
        contents_of(COLLATZ), "\"tf.Const\"() {value = dense<1> : tensor<i32>}", "\"tf.Effect\"()");
    text = replaced(text, "(%steps_on, %one)", "(%steps_on, %limit)");
    assert_contains(obstacles_in(scratch_file("in.mlir", text)),
                    "the body reads a value that the condition makes with an effect");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(functionalize_leaves_a_loop_that_a_while_cannot_stand_for),
        TEST(functionalize_does_not_repeat_an_effect_of_the_condition),
        TEST(a_loop_gives_its_result_and_counts),
        TEST(only_what_is_needed_runs),
        TEST(dead_tokens_pass_along_control_edges_but_not_a_trigger),
        TEST(an_unknown_predicate_names_the_node_to_feed),
        TEST(an_op_without_a_kernel_does_not_stop_the_run),
        TEST(an_endless_loop_stops_at_the_limit),
        TEST(an_exit_that_fires_twice_is_an_error),
        TEST(malformed_functions_fail_to_run),
        TEST(a_plain_op_may_declare_a_control_result),
        TEST(breakpoints_stop_a_run),
        TEST(parallel_iterations_bound_the_overlap),
        TEST(a_stuck_loop_is_traced_to_its_enter),
        TEST(kernels_compute),
        TEST(an_array_keeps_its_entries),
        TEST(an_output_behind_a_constant_predicate_is_dead_or_not),
        TEST(check_notices_a_changed_result),
        TEST(functionalize_says_what_prevents_it),
        TEST(functionalize_can_be_confined_to_one_construct),
        TEST(effects_in_a_branch_survive_both_ways),
        TEST(variables_are_shared_as_in_tensorflow),
        TEST(a_fed_node_still_runs_for_what_waits_for_it),
        TEST(stateful_nodes_run_unless_the_call_is_inlined),
        TEST(each_call_gives_a_generic_function_its_attributes),
        TEST(a_graph_gets_each_of_many_arguments),
        TEST(the_screen_steps_forwards_and_back),
        TEST(the_screen_asks_about_an_unknown_predicate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
