/* What a student sees: a lesson's text, a program beside its graph, and the tags of tokens. */
#include "tests/support/terminal.h"

#define PROGRAM "docs/examples/collatz.py"

static const char nested_loops[] = "def count(n):\n"
                                   "    total = 0\n"
                                   "    for i in range(n):\n"
                                   "        for j in range(n):\n"
                                   "            total = total + 1\n"
                                   "    return total\n";

static Terminal *learn(const char *comments) {
    const char *path = scratch_file("mine.mlir", text_of("%s\n%s", comments, contents_of(EXAMPLE)));
    return terminal_launch((Launch){.arguments = (const char *[]){"--learn", path, NULL}});
}

static void a_lesson_s_text_stays_in_every_view(void **state) {
    static const struct {
        const char *keys, *shown, *way_back;
    } views[] = {
        {"T", "Firings 1 to", "q"}, {"?", "  help  ", "q"},      {"@", "  source  ", "q"},
        {"I", "  info  ", "q"},     {":\t", "Tab next", "\003"}, {"\020", "Esc", "\003"},
    };
    Terminal *t = learn("// lesson: Mine\n// setup: feed n=3; start; fire 9\n// step: Look.\n");
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        see(t, "══ back");
        terminal_type(t, views[i].keys);
        see(t, views[i].shown);
        see(t, "Mine  part 1 of 1");
        see(t, "Look.");
        terminal_type(t, views[i].way_back);
        see_no(t, views[i].shown);
    }
}

static void a_part_scrolls_to_what_it_speaks_of(void **state) {
    Terminal *t = learn("// step: First.\n// step: Second.\n// focus: loop/cond/Merge\n");
    see(t, "First.");
    see_no(t, "cond/Merge");
    terminal_type(t, "}");
    see(t, " loop/cond/Merge  i32");
}

static void questions_hints_and_verdicts_outlast_a_key(void **state) {
    Terminal *t = learn("// step: Think.\n// ask: How many?\n// answer: 3\n// hint: Count.\n"
                        "// because: One each.\n// step: Do.\n// goal: n=4 -> steps=3\n");
    terminal_type(t, ":hint\r?");
    see(t, "  help  ");
    see(t, "? How many?");
    see(t, "Hint 1 of 1: Count.");
    terminal_type(t, "q:answer 3\r@");
    see(t, "  source  ");
    see(t, "✓ One each.");
    terminal_type(t, "q}");
    see(t, "══ back");
    terminal_type(t, "}@");
    see(t, "  source  ");
    see(t, "steps should be 3");
}

static void a_program_opens_with_its_text_and_a_way_to_run_it(void **state) {
    Terminal *t = NULL;
    each_size (t, PROGRAM) {
        see(t, "1 def collatz(n):");
        see(t, "10     return steps");
        see(t, ":feed n=6");
        terminal_type(t, ":goto while/Greater\r");
        see(t, "→  4     while n > 1:");
        terminal_type(t, "@");
        see(t, "tf.Greater");
        see(t, "→  4     while n > 1:");
    }
}

static void the_line_of_a_dead_firing_is_not_shown_as_executed(void **state) {
    Terminal *t = terminal_open(PROGRAM, 160, 50);
    terminal_type(t, ":feed n=6; break dead; run\r");
    see(t, "†  4 ");
    terminal_type(t, ":unbreak; break while/if/Mul; continue\r");
    see(t, "→  6 ");
}

static void a_failure_is_marked_on_its_line(void **state) {
    const char *path = scratch_file("ratio.py", "def ratio(n):\n    m = 1 // n\n    return m\n");
    Terminal *t = terminal_open(path, 80, 24);
    terminal_type(t, ":feed n=0; run\r");
    see(t, "✗→  2     m = 1 // n");
}

static void an_error_s_sign_leaves_the_state_in_sight(void **state) {
    Terminal *t = terminal_open("docs/examples/wrong-type.mlir", 160, 50);
    terminal_type(t, ":start\r");
    see(t, "✗○");
}

static void a_tag_has_the_iteration_of_each_loop(void **state) {
    const char *path = scratch_file("count.py", nested_loops);
    Terminal *t = terminal_open(path, 160, 50);
    terminal_type(t, ":feed n=3; run\rT");
    see(t, "#2.1 ");
    see(t, "#0.3 ");
}

static void the_marks_of_an_old_iteration_go(void **state) {
    Terminal *t = terminal_open(PROGRAM, 160, 90);
    terminal_type(t, ":feed n=6; break while/if/n_merge; run\r");
    see(t, "✓[ F: else Identity ]");
    terminal_type(t, ":unbreak; break while/LoopCond; continue\r");
    see(t, " [ F: else Identity ]");
    terminal_type(t, ".");
    see(t, " #1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_lesson_s_text_stays_in_every_view),
        TEST(a_part_scrolls_to_what_it_speaks_of),
        TEST(questions_hints_and_verdicts_outlast_a_key),
        TEST(a_program_opens_with_its_text_and_a_way_to_run_it),
        TEST(the_line_of_a_dead_firing_is_not_shown_as_executed),
        TEST(a_failure_is_marked_on_its_line),
        TEST(an_error_s_sign_leaves_the_state_in_sight),
        TEST(a_tag_has_the_iteration_of_each_loop),
        TEST(the_marks_of_an_old_iteration_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
