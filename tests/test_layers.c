/* The tree of a model, arranged by layers. */
#include "ir/naming.h"
#include "tests/support/editing.h"
#include "tests/support/terminal.h"
#include "tui/tree/tree.h"

#define GESTURES "docs/examples/gestures/saved"
#define TRAINING "docs/examples/training/model-20.meta"
#define RECURSIVE "tests/inputs/recursive_model.mlir"

static void free_tree(void *tree) {
    tree_free(tree);
    free(tree);
}

static Tree *layers_of(Session *s) {
    perform(s, "group layers");
    Tree *tree = mem_zeroed(1, sizeof *tree);
    at_end_of_test(free_tree, tree);
    *tree = (Tree){&s->exploring.arrangement, session_shapes(s)};
    tree_update(tree, session_module(s), session_flow(s));
    return tree;
}

static const char *visible_names(Tree *tree) {
    Buf names = {0};
    RowText text = {0};
    for (Row *row = tree_first(tree); row; row = tree_next(tree, row, REACH_VISIBLE)) {
        row_text(tree, row, &text);
        strip_markup(&names, buf_str(&text.name));
        buf_char(&names, '|');
    }
    row_text_free(&text);
    return kept(&names);
}

static Row *row_named(Session *s, Tree *tree, const char *name) {
    NodeRef node;
    assert_true(session_find_node(s, str_of(name), &node));
    return tree_find(tree, node);
}

static void assert_each_op_has_one_row(Session *s) {
    Tree *tree = layers_of(s);
    Buf counts = {0};
    buf_spaces(&counts, session_module(s)->op_count);
    for (Row *row = tree_first(tree); row; row = tree_next(tree, row, REACH_ALL))
        if (row->kind == ROW_OP || (row->kind == ROW_PORT && tree->by_op[row->op->id] == row))
            counts.data[row->op->id]++;
    const char *count = kept(&counts);
    each_nested (op, tree->root->op)
        if (op_outer(op) == op)
            assert_int_equal(count[op->id], ' ' + 1);
}

static void every_op_has_one_row(void **state) {
    static const char *const paths[] = {
        GESTURES, TRAINING, RECURSIVE, EXAMPLE, COND, FROZEN, MIXED, "tui/lessons/10-nested.mlir"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_each_op_has_one_row(opened(paths[i]));
}

static void every_op_has_one_row_after_any_edit(void **state) {
    static const char *const paths[] = {RECURSIVE, EXAMPLE, COND, "tui/lessons/10-nested.mlir"};
    for (uint64_t seed = 0; seed < 120; seed++) {
        Random random = {seed};
        Session *s = opened(paths[seed % COUNT_OF(paths)]);
        for (int i = 0; i < 6; i++) {
            attempt(s, random_edit(&random, session_module(s)));
            assert_each_op_has_one_row(s);
        }
        end_test(NULL);
    }
}

static void a_function_is_at_home_under_its_first_call_and_unfolds_under_all(void **state) {
    Session *s = opened(RECURSIVE);
    Tree *tree = layers_of(s);
    assert_ptr_equal(row_named(s, tree, "negated@again")->parent, row_named(s, tree, "first"));
    assert_lacks(visible_names(tree), "negated");
    Row *call = row_named(s, tree, "second");
    for (size_t depth = 1; depth < 5; depth++) {
        row_set_open(tree, call, true);
        assert_int_equal(occurrences(visible_names(tree), "negated"), depth);
        call = call->first->next;
    }
    assert_ptr_equal(row_named(s, tree, "negated@again")->parent, row_named(s, tree, "first"));
}

static void a_saved_model_opens_on_its_layers(void **state) {
    assert_string_equal(visible_names(layers_of(opened(GESTURES))),
                        "in  motion|net_1|filters_1|memory_1|↻ forward_lstm_1|↻ "
                        "backward_lstm_1|net_1/memory_1/concat|gesture_1|out output_0|saving and "
                        "other signatures|");
}

static void a_frozen_model_has_no_saving_left(void **state) {
    Session *s = opened(GESTURES);
    perform(s, "signature serving_default; freeze");
    assert_contains(visible_names(layers_of(s)), "|out output_0|the rest|");
}

static void training_is_folded_away(void **state) {
    const char *names = visible_names(layers_of(opened(TRAINING)));
    assert_contains(names, "|in  label|conv|");
    assert_contains(names, "|◇ normalize|");
    assert_contains(names, "|out scores|");
    assert_contains(names, "|saving, training and the rest|");
    assert_lacks(names, "gradients");
}

static void a_layer_is_a_search_away(void **state) {
    Terminal *terminal;
    each_size (terminal, GESTURES) {
        see(terminal, "params");
        see_no(terminal, "VarHandleOp");
        terminal_type(terminal, "/VarHandleOp\r");
        see_selected(terminal, "VarHandleOp");
        see(terminal, "ReadVariableOp");
        terminal_type(terminal, "/While\r");
        see_selected(terminal, "↻ while");
        terminal_type(terminal, "l");
        see(terminal, "condition");
    }
}

static void only_the_screen_takes_layers_unasked(void **state) {
    assert_contains(output_of("tree", GESTURES), "@main");
    assert_lacks(output_of("tree", GESTURES), " params");
    assert_contains(output_of("group layers; tree", GESTURES), " params");
    see(terminal_open(COND, 80, 24), "@main");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_op_has_one_row),
        TEST(every_op_has_one_row_after_any_edit),
        TEST(a_function_is_at_home_under_its_first_call_and_unfolds_under_all),
        TEST(a_saved_model_opens_on_its_layers),
        TEST(a_frozen_model_has_no_saving_left),
        TEST(training_is_folded_away),
        TEST(a_layer_is_a_search_away),
        TEST(only_the_screen_takes_layers_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
