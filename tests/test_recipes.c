/* Loading recipes, and applying them by hand and through `adapt`. */
#include "tests/support/check.h"
#include "tests/support/editing.h"

#include <glob.h>

#define MODEL "tests/inputs/recipes/model.pbtxt"
#define OWN "tests/inputs/recipes/own.mlir"

static void every_built_in_file_reads(void **state) {
    glob_t files;
    assert_int_equal(glob("rewrite/recipes/*.mlir", 0, NULL, &files), 0);
    Session *s = opened(MODEL);
    perform(s, "recipes");
    assert_int_equal(s->recipes.built_in.count, files.gl_pathc);
    for (size_t i = 0; i < files.gl_pathc; i++)
        assert_lacks(perform(s, text_of("recipes %s", files.gl_pathv[i])), "custom");
    globfree(&files);
}

static void a_kind_is_replaced_everywhere_and_tells_its_error(void **state) {
    Session *s = opened(MODEL);
    const char *before = text_now(s), *said = perform(s, "replace Erf");
    assert_contains(said, "Replaced 2 nodes.");
    assert_int_equal(occurrences(said, "approximates Erf, to within 1e-06 of the value."), 1);
    assert_contains(nodes_now(s), "a/erf = Tanh(");
    assert_lacks(nodes_now(s), "= Erf(");
    perform(s, "undo");
    assert_string_equal(text_now(s), before);
}

static void a_glob_skips_other_kinds(void **state) {
    Session *s = opened(MODEL);
    assert_contains(perform(s, "replace erf a/*,soft"), "Replaced 1 node.");
    assert_contains(nodes_now(s), "b/erf = Erf(a/erf)");
    assert_contains(refusal(s, "replace erf soft"), "there is no Erf among those nodes");
    assert_contains(refusal(s, "replace Softsing"), "did you mean Softsign?");
}

static void conditions_and_attributes_are_the_nodes(void **state) {
    Session *s = opened(MODEL);
    const char *said = perform(s, "recipes " OWN "; replace MySwish");
    assert_contains(said, "Skipped 1");
    assert_contains(said, "swish is for another value of mode");
    assert_contains(perform(s, "feed x=[4,6]; run plain"), "[2.0, 3.0]");
    assert_contains(perform(s, "run both"), "[4.0, 6.0]");
    assert_contains(refusal(s, "replace matrix_softsign"), "to be known as a tensor<?x?xf32>");
}

static void pasted_recipes_are_read(void **state) {
    const char *curly = replaced(contents_of(OWN), "\"Erf\"", "“Erf”");
    const char *path = scratch_file("pasted.mlir", text_of("Try:\n```mlir\n%s```\n", curly));
    Session *s = opened(MODEL);
    perform(s, text_of("recipes %s; replace Erf", path));
    assert_contains(nodes_now(s), "a/erf = Tanh(x)");
}

static void own_recipes_come_first_and_are_not_trusted(void **state) {
    Session *s = opened(MODEL);
    const Journal *journal = &session_module(s)->journal;
    perform(s, "recipes " OWN "; replace Softsign");
    assert_true(journal_keeps_behaviour(journal));
    assert_contains(perform(s, "replace Erf"), "taken on trust");
    assert_contains(nodes_now(s), "a/erf = Tanh(x)");
    assert_false(journal_keeps_behaviour(journal));
}

static void adapt_uses_them_and_a_script_repeats_that(void **state) {
    Session *s = opened(MODEL), *again = opened(MODEL);
    const char *list = scratch_file("ops.txt", "Placeholder Const Tanh Abs AddV2 RealDiv\n");
    const char *said = perform(s, text_of("outputs soft; recipes " OWN "; adapt %s", list));
    assert_contains(said, "approximates Erf, to within 0.1.");
    assert_contains(nodes_now(s), "soft = RealDiv(");
    vec_each (revision, &session_module(s)->journal.revisions)
        perform(again, revision->label);
    assert_string_equal(text_now(again), text_now(s));
}

static void a_file_that_is_loaded_again_replaces_itself(void **state) {
    Session *s = opened(MODEL);
    const char *load = text_of("recipes %s", scratch_file("mine.mlir", contents_of(OWN)));
    perform(s, load);
    scratch_file("mine.mlir", replaced(contents_of(OWN), "rough_erf", "crude_erf"));
    perform(s, load);
    assert_contains(perform(s, "recipes"), "crude_erf");
    assert_lacks(perform(s, "recipes"), "rough_erf");
}

static void a_fault_is_told_with_its_line(void **state) {
    static const struct {
        const char *old, *replacement, *line, *message;
    } faults[] = {
        {"replaces = \"Erf\", ", "", ":12:", "replaces"},
        {"absolute_error", "absolute_eror", ":12:", "did you mean absolute_error?"},
        {"absolute_error = 0.1", "absolute_error = \"low\"", ":12:", "needs a number"},
        {"absolute_error = 0.1", "dtypes = [1]", ":12:", "such as [f32, f64]"},
        {"absolute_error = 0.1", "version = 2", ":12:", "version 1"},
        {"absolute_error = 0.1", "when = {alpha = 1}", ":12:", "Erf does not have: alpha"},
        {"\"Erf\"", "\"Atan2\"", ":12:", "has 1 argument, but Atan2 has 2"},
        {"tf.Tanh", "tf.Tanhh", ":13:", "did you mean Tanh?"},
        {"\"tf.Tanh\"(%x)", "\"tf.Tanh\"(%z)", ":13:", "%z"},
        {"\"tf.Tanh\"(%x)", "\"tf.Tanh\"(%x", ":13:", "expected"},
        {"alpha = 0.5", "alpah = 0.5", ":18:", "did you mean alpha?"},
    };
    Session *s = opened(MODEL);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *text = replaced(contents_of(OWN), faults[i].old, faults[i].replacement);
        const char *error = refusal(s, text_of("recipes %s", scratch_file("bad.mlir", text)));
        assert_contains(error, faults[i].line);
        assert_contains(error, faults[i].message);
    }
    assert_contains(refusal(s, text_of("recipes %s", scratch_file("none.mlir", ""))), "no recipe");
    assert_int_equal(s->recipes.loaded.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_built_in_file_reads),
        TEST(a_kind_is_replaced_everywhere_and_tells_its_error),
        TEST(a_glob_skips_other_kinds),
        TEST(conditions_and_attributes_are_the_nodes),
        TEST(pasted_recipes_are_read),
        TEST(own_recipes_come_first_and_are_not_trusted),
        TEST(adapt_uses_them_and_a_script_repeats_that),
        TEST(a_file_that_is_loaded_again_replaces_itself),
        TEST(a_fault_is_told_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
