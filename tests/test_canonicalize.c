/* Canonicalization, the journal, and what saving keeps of an edited file. */
#include "ir/diff.h"
#include "ir/tryout.h"
#include "rewrite/passes/passes.h"
#include "tests/support/random.h"

enum { SEEDS = 400 };

static size_t rewrite(Module *module, size_t limit) {
    size_t count =
        pass_run((Rewriter){.module = module, .pass = &canonicalize_pass}, limit, &(Match){0});
    journal_commit(module, STR("step"));
    return count;
}

static const char *canonical(const char *text) {
    Module *module = parsed(abbreviated(text));
    rewrite(module, SIZE_MAX);
    return printed(module, FORM_SOURCE);
}

#define TWO_USERS(control)            \
    "%x = tf_executor.island" control \
    " wraps \"tf.A\"() : () -> ()\n%y = tf_executor.island" control " wraps \"tf.B\"() : () -> ()"

static void each_pattern_does_its_rewrite(void **state) {
    static const char *const cases[][2] = {
        {"%c = tf_executor.island {}\n" TWO_USERS("(%c)"), TWO_USERS("")},
        {"%c = tf_executor.ControlTrigger {}\n" TWO_USERS("(%c)"), TWO_USERS("")},
        {"%e:2 = tf_executor.Exit %a : F\n%c = tf_executor.island(%e#1) {}\n" TWO_USERS("(%c)"),
         "%e:2 = tf_executor.Exit %a : F\n" TWO_USERS("(%e#1)")},
        {"%v:2 = tf_executor.island { tf_executor.yield %b : F }\n%e:2 = tf_executor.Exit %v#0 : F",
         "%e:2 = tf_executor.Exit %b : F"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(canonical(graph_with(cases[i][0])), graph_with(cases[i][1]));
    assert_string_equal(canonical("func.func @f(%a: F) -> F {\n  %0 = tf_executor.graph { "
                                  "tf_executor.fetch %a : F }\n  return %0 : F\n}"),
                        abbreviated("func.func @f(%a: F) -> F {\n  return %a : F\n}"));
}

static void an_island_that_orders_something_stays(void **state) {
    const char *text = graph_with("%v:2 = tf_executor.island { tf_executor.yield %b : F }\n"
                                  "%e:2 = tf_executor.Exit %v#0, %v#1 : F\n"
                                  "%c = tf_executor.island(%e#1, %v#1) {}");
    assert_string_equal(canonical(text), text);
}

/* With CRLF between the lines, and nothing after the last. */
static const char *as_on_windows(const char *text) {
    Buf out = {0};
    for (Str rest = str_of(text); rest.len;) {
        buf_add(&out, str_cut(&rest, '\n'));
        buf_puts(&out, rest.len ? "\r\n" : "");
    }
    return kept(&out);
}

static void hoisting_keeps_comments_and_names_and_reindents(void **state) {
    const char *before = contents_of("tests/inputs/canonicalize/commented.mlir");
    const char *after = contents_of("tests/inputs/canonicalize/commented-hoisted.mlir");
    assert_string_equal(canonical(before), after);
    assert_string_equal(canonical(as_on_windows(before)), as_on_windows(after));
}

static void a_preview_changes_nothing(void **state) {
    const char *text = contents_of(EXAMPLE);
    Module *module = parsed(text);
    Rewriter rewriter = {.module = module, .pass = &canonicalize_pass};
    MatchList matches = {0};
    pass_find_matches(rewriter, &matches);
    assert_int_equal(matches.count, 1);
    Buf diff = {0};
    Tryout tryout = tryout_begin(module);
    pass_apply_match(rewriter, matches.items[0]);
    diff_changes(&diff, module, tryout.mark);
    tryout_take_back(module, tryout);
    vec_free(&matches);
    const char *lines = kept(&diff);
    assert_contains(lines, "- %idle = tf_executor.island(%total#1) {");
    assert_contains(lines, "+ %out, %out_done = tf_executor.island(%total#1) wraps");
    assert_string_equal(printed(module, FORM_SOURCE), text);
}

static void every_step_saves_as_the_same_ir_with_all_comments(void **state) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const char *text = random_executor_module(&(Random){seed});
        Module *module = parsed(text);
        while (rewrite(module, 1)) {
            const char *saved = printed(module, FORM_SOURCE);
            Module *reopened = parsed(saved);
            assert_string_equal(problems_in(reopened, CHECK_IR), "");
            assert_same_ir(reopened, module);
            for (size_t note = 0; note < occurrences(text, "// note"); note++)
                assert_int_equal(occurrences(saved, text_of("// note %zu.", note)), 1);
        }
        assert_string_equal(printed(module, FORM_SOURCE), canonical(text));
        end_test(state);
    }
}

static void undo_and_redo_restore_each_state(void **state) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        const char *text = random_executor_module(&random);
        text = seed % 2 ? random_damage(&random, text) : text;
        Module *module = parsed(text);
        while (rewrite(module, 1 + random_below(&random, 3))) {
        }
        const char *last = printed(module, FORM_SOURCE);
        while (journal_undo(&module->journal)) {
        }
        assert_string_equal(printed(module, FORM_SOURCE), text);
        assert_same_ir(module, parsed(text));
        while (journal_redo(&module->journal)) {
        }
        assert_string_equal(printed(module, FORM_SOURCE), last);
        end_test(state);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_pattern_does_its_rewrite),
        TEST(an_island_that_orders_something_stays),
        TEST(hoisting_keeps_comments_and_names_and_reindents),
        TEST(a_preview_changes_nothing),
        TEST(every_step_saves_as_the_same_ir_with_all_comments),
        TEST(undo_and_redo_restore_each_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
