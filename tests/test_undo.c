/* Properties of any run of edits. */
#include "tests/support/editing.h"

enum { SEEDS = 25, EDITS = 12 };

/* What is valid must stay so when it is saved. Returns whether the edit changed anything. */
static bool try_edit(Session *s, const char *command) {
    const char *before = text_now(s);
    if (*attempt(s, command))
        assert_string_equal(text_now(s), before);
    if (strstr(problems_now(s), "error") == NULL)
        assert_string_equal(problems_in(parsed(text_now(s)), CHECK_IR), "");
    if (!session_module(s)->may_be_unsorted)
        assert_lacks(problems_now(s), "before that is defined");
    return strcmp(text_now(s), before) != 0;
}

static size_t edit_and_undo(Random *random, const char *path) {
    Session *s = opened(path);
    const char *first = text_now(s), *problems = problems_now(s);
    size_t changes = 0;
    for (int i = 0; i < EDITS; i++)
        changes += try_edit(s, random_edit(random, session_module(s)));
    perform(s, "redo all");
    const char *last = text_now(s), *copy = scratch_path(text_of("copy%s", strrchr(path, '.')));
    perform(s, text_of("undo all; save %s", copy));
    assert_true(str_eq(bytes_of(copy), bytes_of(path)));
    /* A GraphDef without edits is saved from its source, so its bytes do not speak for the IR. */
    assert_string_equal(text_now(s), first);
    assert_string_equal(problems_now(s), problems);
    perform(s, "redo all");
    assert_string_equal(text_now(s), last);
    return changes;
}

static void check_inputs(const char *(*input)(Random *)) {
    size_t changes = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        changes += edit_and_undo(&random, input(&random));
        end_test(NULL);
    }
    assert_true(changes > 2 * SEEDS);
}

static const char *generated_mlir(Random *random) {
    const char *text = random_executor_module(random);
    return scratch_file("in.mlir", random_below(random, 3) ? text : random_damage(random, text));
}

static const char *written_mlir(Random *random) {
    static const char *const paths[] = {EXAMPLE, EXAMPLE, MIXED, OLD_SPELLING};
    return paths[random_below(random, COUNT_OF(paths))];
}

static const char *text_graphdef(Random *random) {
    return random_below(random, 3) ? COND : FROZEN;
}

static const char *binary_graphdef(Random *random) {
    const char *path = scratch_path("in.pb");
    perform(opened(random_below(random, 2) ? COND : EXAMPLE), text_of("split; save %s", path));
    return path;
}

static void undoing_edits_of_mlir_gives_the_original_bytes(void **state) {
    check_inputs(generated_mlir);
    check_inputs(written_mlir);
}

static void undoing_edits_of_a_graphdef_gives_the_original_bytes(void **state) {
    check_inputs(text_graphdef);
    check_inputs(binary_graphdef);
}

static void a_wide_island_wraps_its_op_only_while_it_yields_in_order(void **state) {
    Module *module = parsed(graph_with("%r:10, %c = tf_executor.island wraps \"tf.Many\"() : () -> "
                                       "(F, F, F, F, F, F, F, F, F, F)\n"
                                       "tf_executor.fetch %a : F"));
    Op *island = module->root;
    while (!op_wrapped(island))
        island = op_walk(island, module->root);
    Op *inner = op_wrapped(island), *yield = inner->next;
    Value *firsts[10];
    for (size_t i = 0; i < COUNT_OF(firsts); i++)
        firsts[i] = inner->results;
    size_t mark = journal_mark(&module->journal);
    edit_set_operand(&yield->operands[7], inner->results);
    assert_null(op_wrapped(island));
    journal_rollback(&module->journal, mark);
    assert_ptr_equal(op_wrapped(island), inner);
    edit_set_operands(yield, firsts, COUNT_OF(firsts));
    assert_null(op_wrapped(island));
    journal_rollback(&module->journal, mark);
    assert_ptr_equal(op_wrapped(island), inner);
    edit_drop_operand(&yield->operands[9]);
    edit_add_operand(yield, inner->results);
    assert_null(op_wrapped(island));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(undoing_edits_of_mlir_gives_the_original_bytes),
        TEST(undoing_edits_of_a_graphdef_gives_the_original_bytes),
        TEST(a_wide_island_wraps_its_op_only_while_it_yields_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
