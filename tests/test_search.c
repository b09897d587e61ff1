/* Searching the tree, and keys that come while a large module is still being worked on. */
#include "tests/support/editing.h"
#include "tests/support/terminal.h"
#include "tui/session/module_diff.h"
#include "tui/tree/detail.h"
#include "tui/tree/search.h"

enum { LARGE = 12000 };

/* A chain of nodes called n1, n2 and so on. The one at `faulty` reads a value that is not there. */
static const char *chain(int length, int faulty) {
    Buf lines = {0};
    for (int i = 1; i <= length; i++)
        buf_printf(&lines,
                   "%%v%d:2 = tf_executor.island wraps \"tf.%s\"(%%%s) : (F) -> F loc(\"n%d\")\n",
                   i, i % 97 ? "Neg" : "Abs", i == faulty ? "lost" : "a", i);
    return graph_with(text_of("%stf_executor.fetch %%a : F", kept(&lines)));
}

static bool has_text(const Row *row, const char *wanted, bool ignores_case) {
    Buf text = {0};
    row_search_text(&text, row);
    bool found = (ignores_case ? strcasestr : strstr)(buf_cstr(&text), wanted) != NULL;
    buf_free(&text);
    return found;
}

static Row *found_by_walking(Tree *tree, Row *from, int direction, const char *wanted) {
    Row *row = from;
    do {
        row = (direction > 0 ? tree_next : tree_previous)(tree, row, REACH_ALL);
        if (!row)
            row = direction > 0 ? tree_first(tree) : tree_last(tree, REACH_ALL);
        if (has_text(row, wanted, wanted[0] >= 'a'))
            return row;
    } while (row != from);
    return NULL;
}

static void the_index_finds_what_a_walk_finds(void **state) {
    static const char *const texts[] = {"abs", "Abs", "ABS", "n7", "n999", "n1", "fetch", "none"};
    Module *module = parsed(chain(1000, 0));
    Flow flow = {0};
    flow_update(&flow, module);
    for (uint64_t seed = 0; seed < 40; seed++) {
        Random random = {seed};
        Tree tree = {0};
        SearchIndex index = {0};
        tree_update(&tree, module, &flow);
        Row *from = tree_first(&tree);
        for (int i = 0; i < 4; i++) {
            for (uint32_t steps = random_below(&random, 250); steps; steps--)
                from = tree_next(&tree, from, REACH_ALL);
            const char *text = texts[random_below(&random, COUNT_OF(texts))];
            int direction = random_below(&random, 2) ? 1 : -1;
            assert_ptr_equal(search_rows(&index, &tree, from, direction, str_of(text), NULL),
                             found_by_walking(&tree, from, direction, text));
        }
        search_free(&index);
        tree_free(&tree);
    }
    flow_free(&flow);
}

/* Also has each row described, which reads the analysis that the rows were made from. */
static const char *ops_with_rows(Session *s, Tree *tree) {
    Buf flags = {0};
    buf_spaces(&flags, session_module(s)->op_count);
    for (Row *row = tree_first(tree); row; row = tree_next(tree, row, REACH_ALL)) {
        Listing lines = {0};
        if (row->kind < ROW_GROUP)
            describe_row(&(Detail){&lines, s, tree->flow, EDGES_AT_A_GLANCE}, tree, row);
        listing_free(&lines);
        if (row->kind != ROW_OP && (row->kind != ROW_PORT || tree->by_op[row->op->id] != row))
            continue;
        assert_ptr_equal(tree_find(tree, node_of_op(row->op)), row);
        flags.data[row->op->id]++;
    }
    return kept(&flags);
}

static size_t patch_after_random_edits(Random *random, Session *s) {
    Module *module = session_module(s);
    Arrangement arrangement = {(Grouping)random_below(random, GROUPING_COUNT)};
    Tree tree = {&arrangement, &s->inference}, fresh = {&arrangement, &s->inference};
    Flow flow = {0};
    size_t patches = 0;
    for (int i = 0; i < 12; i++) {
        if (i && tree_patch(&tree)) {
            patches++;
        } else if (tree.version != module->journal.version) {
            flow_update(&flow, module);
            tree_update(&tree, module, &flow);
        }
        tree_update(&fresh, module, session_flow(s));
        if (i % 2)
            session_infer(s, NULL);
        assert_string_equal(ops_with_rows(s, &tree), ops_with_rows(s, &fresh));
        attempt(s, random_edit(random, module));
    }
    tree_free(&tree);
    tree_free(&fresh);
    flow_free(&flow);
    return patches;
}

static void a_patched_tree_has_a_row_for_the_same_ops_as_a_new_one(void **state) {
    enum { SEEDS = 80 };
    static const char *const paths[] = {EXAMPLE, COND, MIXED, "tui/lessons/09-invariants.mlir"};
    size_t patches = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        patches += patch_after_random_edits(&(Random){seed}, opened(paths[seed % COUNT_OF(paths)]));
        end_test(NULL);
    }
    assert_true(patches > SEEDS);
}

static bool stop_at_once(void *calls) {
    ++*(int *)calls;
    return false;
}

static void a_check_that_is_stopped_goes_no_further(void **state) {
    int calls = 0;
    Flow flow = {0};
    Diagnostics problems = {.pace = &(Pace){stop_at_once, &calls}};
    checks_run(&problems, parsed(chain(3000, 2900)), &flow, DEFAULT_CHECKS);
    assert_int_equal(calls, 1);
    assert_int_equal(problems.errors, 0);
    diagnostics_free(&problems);
    flow_free(&flow);
}

static void a_comparison_that_is_stopped_goes_no_further(void **state) {
    int calls = 0;
    Pace pace = {stop_at_once, &calls};
    ModuleDiff c = {.old.pace = &pace, .new.pace = &pace};
    snapshot_take_module(&c.old, parsed(chain(3000, 0)));
    snapshot_take_module(&c.new, parsed(chain(3000, 2900)));
    assert_false(snapshots_compare(&c.old, &c.new));
    assert_int_equal(calls, 1);
    assert_in_range(c.old.items.count + c.new.items.count, 1, 1024);
    module_diff_free(&c);
}

/* Keys that are typed before the first screen are waiting when the check first pauses. */
static Terminal *opened_with_keys(const char *keys) {
    const char *path = scratch_file("large.mlir", chain(LARGE, LARGE - 5));
    Terminal *t = terminal_launch((Launch){.arguments = (const char *[]){path, NULL}});
    terminal_type(t, keys);
    return t;
}

static void a_large_module_opens_at_its_first_error(void **state) {
    Terminal *t = opened_with_keys("");
    see(t, "1 error");
    see_selected(t, "n11995");
    terminal_type(t, "/%v77#\r");
    see_selected(t, "n77 ");
}

static void keys_are_answered_during_the_check(void **state) {
    Terminal *t = opened_with_keys("/n4242\n");
    see(t, "1 error");
    see_selected(t, "n4242");
    const char *shown = buf_cstr(&t->received), *answer = strstr(shown, "4242  ");
    assert_non_null(answer);
    assert_non_null(strstr(answer, "1 error"));
}

static void an_edit_during_the_check_starts_it_anew(void **state) {
    Terminal *t = opened_with_keys("j:rewire n11995 0 n1\n");
    see(t, "no errors");
    terminal_type(t, "ue");
    see(t, "1 error");
    see_selected(t, "n11995");
}

static void edits_follow_each_other_before_the_tree_is_made_anew(void **state) {
    Terminal *t = opened_with_keys(":goto n5\n:delete\n:delete\n:delete\nujj:insert . Exp\n");
    see(t, "1 error");
    see_selected(t, "n9/Exp");
    see_no(t, "n6 ");
    see(t, "n7 ");
    terminal_type(t, ":bypass\r/n9/\r");
    see(t, "no row has");
}

static void a_new_cond_gets_its_heading_without_a_key(void **state) {
    Terminal *t = opened_with_keys(":insert n5 Switch %p\n");
    see(t, "◇");
    see_selected(t, "n5/Switch");
}

static void a_key_that_needs_the_problems_waits_for_them(void **state) {
    see_selected(opened_with_keys("jE"), "n11995");
}

static void keys_typed_ahead_act_on_the_new_arrangement(void **state) {
    /* The last Esc is for the trace, and stops nothing. */
    Terminal *t = opened_with_keys("/n97\r&op=Abs\rjjH#a\033");
    see(t, "by scope");
    see(t, "only op=Abs");
    see_selected(t, "n291 ");
    see_no(t, "Working");
}

static void a_preview_has_only_the_start_of_a_long_block(void **state) {
    Module *module = parsed(chain(3000, 0));
    Tree tree = {&(Arrangement){BY_ORDER}};
    tree_preview(&tree, module, &(Flow){0});
    assert_true(
        has_text(tree_previous(&tree, tree_last(&tree, REACH_ALL), REACH_ALL), "n1024\n", false));
    tree_free(&tree);
}

/* A regular expression that refers back to itself makes each long name take a while. */
static Terminal *in_a_slow_filter(void) {
    Buf lines = {0};
    for (int i = 1; i <= 4 * LARGE; i++)
        buf_printf(&lines, "%%v%d = \"tf.Neg\"(%%a) : (F) -> F loc(\"layer_of_a_model_%d\")\n", i,
                   i);
    const char *text = graph_with(text_of("%%c = tf_executor.island {\n%stf_executor.yield\n}\n"
                                          "tf_executor.fetch %%a : F",
                                          kept(&lines)));
    Terminal *t = terminal_open(scratch_file("large.mlir", text), 80, 24);
    terminal_type(t, "&/(.*)(.*)\\2\\1z|_7/\r");
    see(t, "Working; Esc or Ctrl-C stops");
    return t;
}

static void esc_stops_a_long_command_and_the_tree_stays(void **state) {
    Terminal *t = in_a_slow_filter();
    terminal_type(t, "\033");
    see(t, "interrupted");
    see_no(t, "Working");
    see_no(t, "only");
    see(t, "layer_of_a_model_2 ");
}

static void keys_wait_for_a_long_command_and_ctrl_c_drops_them(void **state) {
    Terminal *t = in_a_slow_filter();
    terminal_type(t, "HH\033H");
    see(t, "4 keys to follow");
    terminal_type(t, "\003");
    see(t, "interrupted");
    terminal_type(t, "#");
    see(t, "by scope");
    see_no(t, "no constants");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_index_finds_what_a_walk_finds),
        TEST(a_patched_tree_has_a_row_for_the_same_ops_as_a_new_one),
        TEST(a_check_that_is_stopped_goes_no_further),
        TEST(a_comparison_that_is_stopped_goes_no_further),
        TEST(a_large_module_opens_at_its_first_error),
        TEST(keys_are_answered_during_the_check),
        TEST(an_edit_during_the_check_starts_it_anew),
        TEST(edits_follow_each_other_before_the_tree_is_made_anew),
        TEST(a_new_cond_gets_its_heading_without_a_key),
        TEST(a_key_that_needs_the_problems_waits_for_them),
        TEST(keys_typed_ahead_act_on_the_new_arrangement),
        TEST(a_preview_has_only_the_start_of_a_long_block),
        TEST(esc_stops_a_long_command_and_the_tree_stays),
        TEST(keys_wait_for_a_long_command_and_ctrl_c_drops_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
