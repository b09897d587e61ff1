/* Stepping into calls, If, Case and While, and out of them. */
#include "dialects/runtime/explain.h"
#include "tests/support/editing.h"
#include "tests/support/terminal.h"

#define COLLATZ "docs/examples/collatz.mlir"
#define RECURSIVE "tests/inputs/run/recursive.mlir"
#define CASE "tests/inputs/run/nan-in-case.mlir"

static Session *collatz_while(void) {
    Session *s = opened(COLLATZ);
    perform(s, "functionalize; feed n=6");
    return s;
}

static const char *stack_after(Session *s, const char *commands) {
    perform(s, commands);
    Buf stack = {0};
    write_call_stack(&stack, session_run(s), true);
    return kept(&stack);
}

static void fire_takes_a_call_as_one_step(void **state) {
    Session *s = collatz_while();
    assert_contains(perform(s, "start; fire 2"), "loop has all its inputs");
    assert_contains(perform(s, "counts"), "loop/Less@loop_cond 9\n");
    assert_contains(attempt(s, "out"), "no run is inside a call");
}

static void a_while_is_stepped_by_iterations(void **state) {
    Session *s = collatz_while();
    assert_contains(perform(s, "into loop"), "loop is running @loop_cond.");
    assert_string_equal(stack_after(s, "iterate; iterate; iterate"), "loop #2");
    assert_contains(perform(s, "counts"), "loop/count@loop_body 2\n");
    assert_contains(perform(s, "timeline"), "#2 loop");
    assert_contains(perform(s, "fire; why loop/count"), "loop/count is waiting");
    assert_contains(perform(s, "why loop"), "loop is running @loop_body.");
    assert_string_equal(stack_after(s, "moment 1.0; break iteration 8; continue"), "loop #8");
    assert_contains(perform(s, "iterate"), "loop has all its inputs");
    assert_contains(perform(s, "continue"), "steps = dense<8>");
    assert_contains(attempt(s, "into zero"), "zero is not a call");
}

static void a_breakpoint_stops_inside_and_going_back_leaves(void **state) {
    Session *s = collatz_while();
    assert_contains(perform(s, "break loop/cond/add; run"), "Iteration 1 of loop: loop/cond/add");
    assert_string_equal(stack_after(s, "unfire 2"), "loop #1 › loop/cond/If");
    assert_contains(attempt(s, "pick loop/cond/triple"), "inside a call");
    assert_string_equal(stack_after(s, "unfire"), "loop #1");
    assert_contains(perform(s, "into; out"), "loop/cond/If has all its inputs, and gives 10");
    assert_contains(perform(s, "unfire all"), "Nothing has fired yet");
    assert_contains(perform(s, "continue; fire all"), "steps = dense<8>");
    assert_contains(attempt(s, "moment 1..2"), "moment takes");
}

static void break_nan_stops_before_the_call_ends(void **state) {
    Session *s = opened(CASE);
    assert_contains(perform(s, "feed x=-1 way=1; break nan; run"), "log@curved gave a NaN");
    assert_string_equal(perform(s, "counts"), "log@curved 1\n");
    assert_contains(perform(s, "feed way=0; into"), "out has its results");
    assert_contains(perform(s, "fire"), "out = dense<-1.0>");
}

static void a_step_that_fails_can_be_taken_back(void **state) {
    Session *s = opened(COLLATZ);
    assert_contains(attempt(s, "functionalize; into loop; fire 2"), "feed n");
    assert_contains(perform(s, "unfire"), "loop/limit needs no input");
    assert_contains(attempt(opened(CASE), "into"), "feed way");
}

static void each_call_of_a_recursion_has_its_own_states(void **state) {
    Session *s = opened(RECURSIVE);
    assert_string_equal(stack_after(s, "feed n=3; into again"), "out › either › again");
    assert_contains(perform(s, "why either"), "either is waiting");
    assert_contains(perform(s, "why %n@factorial"), "less has all its inputs, and gives 2");
    assert_contains(perform(s, "break product; continue; continue"), "and gives 2.");
    assert_contains(perform(s, "unbreak; continue"), "out = dense<6>");
    assert_contains(attempt(s, "feed n=-1; break unit; run"), "nested more than 200 deep");
    assert_contains(perform(s, "unfire all"), "Nothing has fired yet");
}

static void the_screen_follows_into_a_call_and_out(void **state) {
    Terminal *t = terminal_open(COLLATZ, 120, 40);
    terminal_type(t, ":functionalize; feed n=6; start\r((tt");
    see(t, "loop #1");
    see(t, "moment 1.12 ");
    see_selected(t, "limit");
    terminal_type(t, ")");
    see(t, "moment 2 ");
    see_selected(t, "1 | 8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(fire_takes_a_call_as_one_step),
        TEST(a_while_is_stepped_by_iterations),
        TEST(a_breakpoint_stops_inside_and_going_back_leaves),
        TEST(break_nan_stops_before_the_call_ends),
        TEST(a_step_that_fails_can_be_taken_back),
        TEST(each_call_of_a_recursion_has_its_own_states),
        TEST(the_screen_follows_into_a_call_and_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
