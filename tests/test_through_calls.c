/* Traces, `why`, `info` and queries in modules whose control flow is functions. */
#include "tests/support/terminal.h"

#define CALLS "tests/inputs/trace/calls.mlir"
#define MODEL "docs/examples/gestures/saved"

static void a_way_leaves_by_the_call_that_it_entered_by(void **state) {
    assert_contains(output_of("path %a %first", CALLS), "%minus");
    assert_contains(run_islet("-c", "path %b %first", CALLS).err, "no edges lead");
    assert_int_equal(occurrences(output_of("downstream %a", CALLS), "%choice"), 0);
}

static void traces_go_round_loops_and_end_in_recursion(void **state) {
    assert_contains(output_of("upstream %s", CALLS), "⟲ %next");
    assert_contains(output_of("upstream %choice", CALLS), "%deeper");
    assert_contains(output_of("downstream %b", CALLS), "%deeper");
}

static void why_names_the_predicate(void **state) {
    assert_contains(output_of("why %next", CALLS), "while %goes_on is true");
    assert_contains(output_of("why %deeper", CALLS), "if %p is true");
}

static void whiles_are_loops(void **state) {
    assert_contains(output_of("info", MODEL), " 2  loops");
    assert_int_equal(occurrences(output_of("find is=loop is=model", MODEL), "\n"), 2);
    assert_contains(output_of("find frame=* op=square", CALLS), "%next");
    assert_contains(output_of("find is=cond", CALLS), "%choice");
}

static void keys_remember_the_caller(void **state) {
    Terminal *t = terminal_open(CALLS, 120, 40);
    terminal_type(t, ":goto %b\ro");
    see_selected(t, "%x");
    terminal_type(t, "oo");
    see_selected(t, "%second");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_way_leaves_by_the_call_that_it_entered_by),
                                       TEST(traces_go_round_loops_and_end_in_recursion),
                                       TEST(why_names_the_predicate), TEST(whiles_are_loops),
                                       TEST(keys_remember_the_caller)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
