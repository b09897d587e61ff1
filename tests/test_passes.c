/* The passes that change a graph's structure. */
#include "dialects/analysis/recursion.h"
#include "ir/symbols.h"
#include "tests/support/editing.h"

#define NEG(in) "\"tf.Neg\"(" in ") : (F) -> F"
#define EFFECT(name) "\"tf.Effect\"() : () -> () loc(\"" name "\")\n"

static Session *function_with(const char *lines) {
    return opened_text("in.mlir",
                       text_of("func.func @main(%%a: F) -> F {\n%s\nreturn %%r : F\n}\n%s", lines,
                               contents_of("tests/inputs/passes/callees.mlir")));
}

static const char *after(Session *s, const char *commands) {
    perform(s, commands);
    assert_lacks(problems_now(saved_as(s, "out.mlir")), "error");
    return nodes_now(s);
}

static void coarsening_merges_islands_and_splitting_parts_them(void **state) {
    Session *s = opened(COND);
    const char *nodes = after(s, "outputs y; coarsen");
    assert_lacks(nodes, "NoOp");
    assert_contains(text_now(s), "tf.NoOp");
    /* The gain is not in the branch that reads it. */
    assert_contains(nodes, "scaled = Mul(gate:1, gain)");
    assert_contains(problems_in(session_module(s), CHECK_EXPORT), "exactly one op");
    assert_contains(after(s, "split"), "scaled = Mul(gate:1, gain)");
    assert_string_equal(problems_in(session_module(s), CHECK_EXPORT), "");
}

static void splitting_keeps_effects_in_order(void **state) {
    Session *s =
        function_with(EFFECT("first") "%r = " NEG("%a") " loc(\"pure\")\n" EFFECT("second"));
    assert_contains(after(s, "wrap; split"),
                    "first = Effect()\npure = Neg(%a, ^first)\nsecond = Effect(^pure)\n");
    assert_contains(after(s, "undo; pass tf-executor-break-up-islands"),
                    "first = Effect()\npure = Neg(%a)\nsecond = Effect(^first)\n");
}

static void a_pass_never_leaves_a_type_that_cannot_be_written(void **state) {
    Session *s = function_with("%x = foo.bar %a\n%r = foo.baz %x : F");
    perform(s, "wrap");
    assert_contains(refusal(s, "split"), "does not state the type of");
}

static void pruning_keeps_what_the_outputs_need(void **state) {
    const char *nodes = after(opened(COND), "outputs y; pass tf-executor-graph-pruning");
    assert_lacks(nodes, "spare");
    assert_contains(nodes, "check = NoOp()");
    nodes = after(opened(EXAMPLE), "duplicate loop/count; prune");
    assert_string_equal(nodes, nodes_now(opened(EXAMPLE)));
}

static void pruning_asks_for_outputs(void **state) {
    Session *s = opened(COND);
    perform(s, "inputs x");
    const char *declared = scratch_file("declared.mlir", text_now(s));
    const char *const runs[][2] = {
        {"prune; print", COND}, {"inputs x; prune; print", COND}, {"prune; print", declared}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        Outcome outcome = run_islet("-c", runs[i][0], runs[i][1]);
        assert_contains(outcome.err, "name them first with `outputs");
        assert_contains(outcome.out, "tf.Neg");
    }
}

static void unwrapping_undoes_wrapping(void **state) {
    Session *s = function_with(EFFECT("first") "%r = " NEG("%a"));
    const char *before = text_now(s);
    after(s, "pass tf-functional-to-executor-conversion");
    assert_int_equal(occurrences(text_now(s), "tf_executor.graph"), 3);
    after(s, "pass tf-executor-to-functional-conversion");
    assert_same_ir(parsed(text_now(s)), parsed(before));
}

static void unwrapping_says_what_prevents_it(void **state) {
    Outcome outcome = run_islet("-c", "unwrap", EXAMPLE);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "loop/Enter keeps its graph from being unwrapped");
}

static void an_inlined_call_waits_as_the_call_did(void **state) {
    assert_contains(after(opened(COND), "wait doubled check; inline doubled"),
                    "doubled/inputs = Identity(gate, ^check)\n"
                    "doubled/sum = AddV2(doubled/inputs, doubled/inputs)\n"
                    "doubled = Identity(doubled/sum)\n");
    Session *s = function_with("%r = func.call @neg(%a) : (F) -> F");
    after(s, "inline");
    assert_lacks(text_now(s), "call");
    assert_contains(text_now(s), "\"tf.Neg\"(%a)");
}

static void a_graph_is_not_inlined_into_an_island(void **state) {
    Session *s = opened(COND);
    perform(s, text_of("coarsen; inline; split; save %s", scratch_path("inlined.pb")));
    assert_lacks(text_now(s), "wraps \"tf_executor.graph\"");
    assert_contains(nodes_now(s), "doubled/sum = AddV2(");
}

static void a_recursive_or_branching_callee_is_not_inlined(void **state) {
    static const char *const bodies[] = {"func.call @f() : () -> ()\nreturn",
                                         "cf.br ^next\n^next:\nreturn"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const char *text =
            text_of("%sfunc.func private @f() {\n%s\n}\n",
                    graph_with("tf_executor.island {\nfunc.call @f() : () -> ()\n}"), bodies[i]);
        Outcome outcome = run_islet("-c", "inline; print", scratch_file("in.mlir", text));
        assert_contains(outcome.err, "was not inlined");
        assert_string_equal(outcome.out, text);
    }
}

static void folding_erases_the_dead_branch(void **state) {
    const char *nodes = after(opened(COND), "bind training=true; fold");
    assert_contains(nodes, "scaled = Mul(x, gain)\njoin = Identity(scaled)");
    assert_lacks(nodes, "doubled");
    nodes = after(opened(COND), "bind training=false; insert training Identity; fold");
    assert_contains(nodes, "doubled = PartitionedCall(x)\njoin = Identity(doubled)");
    nodes = after(opened(COND), "insert join:1 Neg; bind training=true; fold");
    assert_contains(nodes, "join/value_index = Const(^join)");
}

static void folding_in_a_loop_stays_in_its_frame(void **state) {
    const char *nodes = after(opened(EXAMPLE), "bind loop/is_odd=false; fold");
    assert_contains(nodes, "loop/cond/Switch = Identity(loop/n, ^loop/is_odd)");
    assert_lacks(nodes, "loop/cond/triple");
    assert_contains(nodes, "loop/Switch = Switch(");
}

static void folding_never_kills_an_output(void **state) {
    Outcome outcome = run_islet("-c", "outputs scaled; bind training=false; fold", COND);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "the output scaled is never computed");
}

static void folding_picks_the_branch_of_an_if_or_a_case(void **state) {
    Session *s = function_with(
        "%p = \"tf.Const\"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>\n"
        "%i = \"tf.Const\"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>\n"
        "%if = \"tf.If\"(%p, %a) {then_branch = @same, else_branch = @neg, is_stateless = true} "
        ": (tensor<i1>, F) -> F\n"
        "%r = \"tf.Case\"(%i, %if) {branches = [@neg, @same], is_stateless = false} "
        ": (tensor<i32>, F) -> F");
    after(s, "fold");
    assert_contains(text_now(s), "\"tf.PartitionedCall\"(%a) {f = @neg");
    assert_contains(text_now(s), "\"tf.StatefulPartitionedCall\"(%if) {f = @same");
}

static void simplifying_drops_only_edges_that_order_nothing(void **state) {
    Session *s = opened("tests/inputs/passes/implied-edges.mlir");
    assert_contains(after(s, "simplify"),
                    "z = Effect(^x, ^y)\ntwice = Effect(^y)\nlast = Effect(^z)\n");
    /* A Merge can be live when one input is dead, so this edge is not implied. */
    assert_contains(after(opened(COND), "wait y scaled; simplify"),
                    "Identity(join, ^check, ^scaled)");
}

static void stepping_a_pass_ends_where_running_it_does(void **state) {
    static const char *const cases[][2] = {
        {"outputs y", "coarsen"}, {"coarsen", "split"},           {"outputs gate", "prune"},
        {"", "inline"},           {"bind training=true", "fold"}, {"wait y join", "simplify"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Session *stepped = opened(COND), *whole = opened(COND);
        perform(whole, text_of("%s; %s", cases[i][0], cases[i][1]));
        assert_contains(
            perform(stepped, text_of("%s; rewrites %s; preview", cases[i][0], cases[i][1])),
            "\n- ");
        while (!strstr(perform(stepped, "step"), "No rewrite")) {
        }
        assert_same_ir(session_module(stepped), session_module(whole));
    }
}

static void only_functions_on_a_cycle_are_recursive(void **state) {
    /* The callees of a, b, c and so on. f joins a cycle that is found first; d lies between two. */
    static const char *const callees[] = {"b", "cf", "bd", "eg", "e", "c", "z"};
    static const bool recursive[] = {false, true, true, false, true, true, false};
    Buf text = {0};
    for (size_t i = 0; i < COUNT_OF(callees); i++) {
        buf_printf(&text, "func.func @%c() {\n", (char)('a' + i));
        for (const char *callee = callees[i]; *callee; callee++)
            buf_printf(&text, "func.call @%c() : () -> ()\n", *callee);
        buf_puts(&text, "return\n}\n");
    }
    const Module *module = parsed(kept(&text));
    for (size_t first = 0; first < COUNT_OF(callees); first++) {
        Recursion known = {0};
        for (size_t step = 0; step < COUNT_OF(callees); step++) {
            size_t i = (first + step) % COUNT_OF(callees);
            const Op *function = symbol_lookup(module->root, (Str){&(char){(char)('a' + i)}, 1});
            assert_int_equal(calls_itself(&known, function), recursive[i]);
        }
        recursion_free(&known);
    }
}

static void a_reader_waits_once_for_each_island_that_was_split(void **state) {
    const char *island = "%%%s:2 = tf_executor.island {\n" EFFECT("%s") "%%v = " NEG(
        "%%a") " loc(\"%s\")\ntf_executor.yield %%v : F\n}\n";
    const char *reader = "%sum:2 = tf_executor.island wraps \"tf.AddN\"(%y#0, %x#0, %y#0) : "
                         "(F, F, F) -> F loc(\"sum\")";
    Session *s =
        opened_text("in.mlir", graph_with(text_of("%s%s%s", text_of(island, "x", "first", "x"),
                                                  text_of(island, "y", "second", "y"), reader)));
    const char *sum = strstr(after(s, "split"), "sum = AddN(y, x, y, ^");
    assert_non_null(sum);
    assert_int_equal(occurrences(sum, "^"), 2);
}

static void functionalizing_drops_unused_control_flow_from_every_function(void **state) {
    const char *function =
        graph_with("%s:3 = tf_executor.Switch %a, %p : F\n"
                   "%m:3 = tf_executor.Merge %s#0, %s#1 : F\n"
                   "%t:3 = tf_executor.Switch %m#0, %p : F\n"
                   "%n:3 = tf_executor.Merge %t#0, %t#1 : F\n"
                   "%r = tf_executor.island wraps " EFFECT("r") "tf_executor.fetch %r : C");
    Session *s =
        opened_text("in.mlir", text_of("%s%s", function, replaced(function, "@", "@other_")));
    assert_int_equal(occurrences(after(s, "step 1 functionalize"), "Switch"), 2);
    perform(s, "undo");
    assert_string_equal(after(s, "functionalize"),
                        "r = Effect()\nfetch(^r)\nr = Effect()\nfetch(^r)\n");
}

static void splitting_as_tensorflow_does_orders_each_variable_apart(void **state) {
    const char *nodes = after(opened("tests/inputs/passes/two-variables.mlir"),
                              "pass tf-executor-break-up-islands");
    assert_contains(nodes, "set_v = AssignVariableOp(v, %x)\n");
    assert_contains(nodes, "read_again = ReadVariableOp(u, ^set_u)\n");
    assert_contains(nodes, "reset_u = AssignVariableOp(u, %x, ^read, ^read_again)\n");
    assert_contains(nodes, "^set_v, ^reset_u)\nread_v = ReadVariableOp(v, ^unknown)\n");
}

static void functionalizing_keeps_the_name_of_a_merge_s_index(void **state) {
    Session *s = opened(COND);
    perform(s, "outputs join join:1; functionalize");
    assert_contains(perform(saved_as(s, "out.pb"), "feed x=[[1,2]] training=true; run join:1"),
                    "dense<1>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(splitting_as_tensorflow_does_orders_each_variable_apart),
        TEST(coarsening_merges_islands_and_splitting_parts_them),
        TEST(splitting_keeps_effects_in_order),
        TEST(a_pass_never_leaves_a_type_that_cannot_be_written),
        TEST(pruning_keeps_what_the_outputs_need),
        TEST(pruning_asks_for_outputs),
        TEST(unwrapping_undoes_wrapping),
        TEST(unwrapping_says_what_prevents_it),
        TEST(an_inlined_call_waits_as_the_call_did),
        TEST(a_graph_is_not_inlined_into_an_island),
        TEST(a_recursive_or_branching_callee_is_not_inlined),
        TEST(folding_erases_the_dead_branch),
        TEST(folding_in_a_loop_stays_in_its_frame),
        TEST(folding_never_kills_an_output),
        TEST(folding_picks_the_branch_of_an_if_or_a_case),
        TEST(simplifying_drops_only_edges_that_order_nothing),
        TEST(stepping_a_pass_ends_where_running_it_does),
        TEST(only_functions_on_a_cycle_are_recursive),
        TEST(a_reader_waits_once_for_each_island_that_was_split),
        TEST(functionalizing_drops_unused_control_flow_from_every_function),
        TEST(functionalizing_keeps_the_name_of_a_merge_s_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
