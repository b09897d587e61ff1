/* Moving about the screen: folds, searches, problems and traces. */
#include "tests/support/terminal.h"

#define TWO_ERRORS "tests/inputs/verify/two-errors.mlir"

static void folding_everything_keeps_the_cursor_in_sight(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, ":goto loop/cond/halve\r");
    see_selected(t, "loop/cond/halve");
    terminal_type(t, "-");
    see_selected(t, "▸ ↻ loop");
    terminal_type(t, "+");
    see_selected(t, "▾ ↻ loop");
    see(t, " Enter  ");
}

static void a_search_is_repeated_in_both_directions(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, "n");
    see(t, "nothing has been searched for");
    terminal_type(t, "/Floor\r");
    see_selected(t, "loop/rest");
    terminal_type(t, "n");
    see_selected(t, "loop/cond/halve");
    terminal_type(t, "N");
    see_selected(t, "loop/rest");
}

static void problems_are_visited_in_a_circle(void **state) {
    Terminal *t = terminal_open(TWO_ERRORS, 80, 24);
    see_selected(t, "first");
    terminal_type(t, "e");
    see_selected(t, "second");
    terminal_type(t, "e");
    see_selected(t, "first");
    terminal_type(t, "E");
    see_selected(t, "second");
}

static void the_list_of_problems_shows_notes_and_leads_to_the_op(void **state) {
    Terminal *t = terminal_open(TWO_ERRORS, 100, 24);
    terminal_type(t, "p");
    see_selected(t, "first expects half");
    see(t, "half is defined here");
    terminal_type(t, "j");
    see_selected(t, "second expects count");
    see(t, "count is defined here");
    terminal_type(t, "\r");
    see_no(t, "go to the op");
    see_selected(t, "second");
}

static void a_sound_module_has_no_list_of_problems(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, "p");
    see(t, "No problems were found.");
}

static void a_trace_folds_and_leads_to_its_nodes(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 120, 50);
    terminal_type(t, ":upstream steps\r+");
    see(t, "loop/cond/halve");
    terminal_type(t, "-");
    see_no(t, "loop/Switch_1");
    terminal_type(t, "ll");
    see_selected(t, "▾ loop/Exit_1");
    terminal_type(t, "l");
    see_selected(t, "loop/Switch_1");
    terminal_type(t, "hh");
    see_selected(t, "loop/Exit_1");
    terminal_type(t, "\r");
    see_no(t, "what it depends on");
    see_selected(t, "loop/Exit_1");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(folding_everything_keeps_the_cursor_in_sight),
                                       TEST(a_search_is_repeated_in_both_directions),
                                       TEST(problems_are_visited_in_a_circle),
                                       TEST(the_list_of_problems_shows_notes_and_leads_to_the_op),
                                       TEST(a_sound_module_has_no_list_of_problems),
                                       TEST(a_trace_folds_and_leads_to_its_nodes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
