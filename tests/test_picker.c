/* The picker, completion and the help. */
#include "ir/symbols.h"
#include "tests/support/editing.h"
#include "tests/support/terminal.h"
#include "tui/commands/command.h"
#include "tui/commands/help_tables.h"
#include "tui/screen/catalogue.h"

#define PICKER "\020"
#define PAGE_DOWN "\033[6~"
#define TWINS "tests/inputs/twins.mlir"

static int score(const char *typed, const char *name) {
    Fuzzy fuzzy = {0};
    fuzzy_set(&fuzzy, str_of(typed));
    int result = fuzzy_score(&fuzzy, str_of(name));
    fuzzy_free(&fuzzy);
    return result;
}

/* With ^ for each letter that is lit. */
static const char *lit(const char *typed, const char *name) {
    Fuzzy fuzzy = {0};
    Buf text = {0}, shown = {0};
    fuzzy_set(&fuzzy, str_of(typed));
    fuzzy_write(&text, &fuzzy, STYLE_PLAIN, str_of(name));
    for (size_t i = 0, style = 0; i < text.len; i++) {
        if (text.data[i] == MARKUP_STYLE)
            style = (size_t)(text.data[++i] - 'A');
        else
            buf_char(&shown, (char)(style == STYLE_MATCH ? '^' : text.data[i]));
    }
    fuzzy_free(&fuzzy);
    buf_free(&text);
    return kept(&shown);
}

static void word_starts_runs_and_last_parts_rank_first(void **state) {
    static const char *const cases[][3] = {
        {"ba", "dense/BiasAdd", "global"},
        {"conv", "a/conv2d", "a/cond/value"},
        {"relu", "block/Relu", "relu/alpha"},
        {"fold", "fold", "folded"},
        {"mm", "MatMul", "gamma"},
        {"1 dense", "dense_1", "dense_21"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(score(cases[i][0], cases[i][1]) > score(cases[i][0], cases[i][2]));
        assert_true(score(cases[i][0], cases[i][2]) > NO_MATCH);
    }
    assert_int_equal(score("Relu", "relu"), NO_MATCH);
    assert_int_equal(score("ab", "ba"), NO_MATCH);
    assert_int_equal(score("é", "Ã©"), NO_MATCH);
}

static void the_best_letters_are_lit(void **state) {
    assert_string_equal(lit("add", "a/dense/BiasAdd"), "a/dense/Bias^^^");
    assert_string_equal(lit("mm d", "dense/MatMul"), "^ense/^at^ul");
    assert_string_equal(lit("zz", "dense"), "dense");
}

static void the_node_on_the_models_path_comes_first(void **state) {
    Catalogue c = {0};
    catalogue_open(&c, session_module(opened(TWINS)));
    static const char *const names[] = {"dense/Neg", "dense"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        catalogue_ask(&c, str_of(names[i]));
        while (catalogue_work(&c)) {
        }
        const Findable *best = &c.entries.items[c.hits.items[0].entry];
        assert_true(str_is(best->name, names[i]));
        assert_true(str_is(op_symbol(op_function(best->of.op)), "serve"));
    }
    catalogue_free(&c);
}

static void the_picker_finds_nodes_commands_and_help(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, PICKER);
        see(t, "next-problem");
        terminal_type(t, "lchal");
        see_selected(t, "loop/cond/halve");
        terminal_type(t, "\r");
        see_no(t, "find anything");
        see_selected(t, "halve");
        terminal_type(t, PICKER "rename\r");
        see(t, ":rename");
        terminal_type(t, ". half\r" PICKER "half");
        see_selected(t, "node");
        terminal_type(t, "\025qqqzz");
        see(t, "Nothing matches");
        terminal_type(t, "\025signs\r");
        see(t, "Signs in the tree");
        terminal_type(t, PICKER "\003");
        see(t, "Signs in the tree");
    }
}

static void a_scope_leads_to_its_layer(void **state) {
    Terminal *t = terminal_open("docs/examples/gestures/saved", 100, 24);
    terminal_type(t, PICKER "filters");
    see_selected(t, "scope");
    terminal_type(t, "\r");
    see_no(t, "find anything");
    see_selected(t, "▸ filters_1");
}

static void completion_matches_inside_names(void **state) {
    Session *s = opened(EXAMPLE);
    assert_string_equal(completed(s, "goto halv"), "goto loop/cond/halve ");
    assert_string_equal(completed(s, "info; wait zero ^HALV"), "info; wait zero ^HALV");
    assert_string_equal(completed(s, "info; wait zero ^alv"), "info; wait zero ^loop/cond/halve ");
    assert_string_equal(completed(s, "help Conv2DBackpropInputV"), "help Conv2DBackpropInputV2 ");
    assert_string_equal(completed(s, "goto merge"), "goto merge");
}

static void completion_describes_and_pages(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, ":\t");
    see(t, "1-10 of");
    see(t, "Report every error");
    terminal_type(t, PAGE_DOWN);
    see(t, "11-20 of");
    terminal_type(t, "\025goto less\t");
    see(t, ":goto loop/Less");
    terminal_type(t, "\025goto merge\t");
    see(t, "1-3 of 3");
    terminal_type(t, "\t");
    see(t, ":goto loop/Merge");
    terminal_type(t, KEY_UP);
    see(t, ":goto loop/cond/Merge");
}

static void help_explains_any_word(void **state) {
    assert_contains(output_of("help Switch", EXAMPLE), "dead");
    assert_contains(output_of("help conv2d", EXAMPLE), "strides");
    assert_contains(output_of("help loop", EXAMPLE), "NextIteration");
    assert_contains(output_of("help Ctrl-P", EXAMPLE), "picker");
    assert_contains(output_of("help clipboard", EXAMPLE), "copy [NODE]");
    assert_contains(output_of("help ⋮", EXAMPLE), "not drawn");
    assert_contains(refusal(opened(EXAMPLE), "help Swtich"), "did you mean Switch?");
}

static void topics_name_real_commands(void **state) {
    for (const Topic *topic = all_topics; topic->name; topic++)
        for (Str names = str_of(topic->commands); names.len;)
            assert_non_null(command_find(str_cut(&names, ' ')));
}

static void help_starts_at_the_view_and_can_be_searched(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, "V?");
    see_selected(t, "boxes and lines");
    terminal_type(t, "/clipboard\r");
    see_selected(t, ":copy");
    terminal_type(t, "/:unf\r");
    see_selected(t, ":unfeed");
    terminal_type(t, "n");
    see_selected(t, ":unfire");
    terminal_type(t, "N");
    see_selected(t, ":unfeed");
    terminal_type(t, "/qqq\r");
    see(t, "no line has \"qqq\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(word_starts_runs_and_last_parts_rank_first),
        TEST(the_best_letters_are_lit),
        TEST(the_node_on_the_models_path_comes_first),
        TEST(the_picker_finds_nodes_commands_and_help),
        TEST(a_scope_leads_to_its_layer),
        TEST(completion_matches_inside_names),
        TEST(completion_describes_and_pages),
        TEST(help_explains_any_word),
        TEST(topics_name_real_commands),
        TEST(help_starts_at_the_view_and_can_be_searched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
