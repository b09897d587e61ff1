/* Queries, groups, traces and diffs on the real program's screen, in a small and a large window. */
#include "tests/support/terminal.h"

static void a_query_lists_and_filters(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, "F");
        see(t, "is=dynamic");
        terminal_type(t, "op=Floor*\rj");
        see_selected(t, "loop/cond/halve");
        terminal_type(t, "\r");
        see_selected(t, "FloorDiv");
        terminal_type(t, "&op=Const\r");
        see(t, "only op=Const: 5 nodes");
        see_no(t, "FloorMod");
        terminal_type(t, ":goto loop/rest\r");
        see_selected(t, "FloorMod");
        terminal_type(t, "&");
        see_no(t, "only op=Const");
        see_selected(t, "FloorMod");
    }
}

static void scopes_fold_and_trivia_hides(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, "#jjjj");
        see_selected(t, "▸ loop/");
        see_selected(t, "24 nodes");
        terminal_type(t, "H/halve\r");
        see_selected(t, "FloorDiv ← 2");
        see_no(t, "Const 2");
        terminal_type(t, "ij\r");
        see_selected(t, "Const 2");
    }
}

static void a_trace_folds_and_leads_to_its_nodes(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, "H:goto loop/Less\ra");
        see(t, "what it depends on");
        see(t, "⟲ loop/NextIteration");
        terminal_type(t, "-j");
        see_selected(t, "▸ loop/limit");
        terminal_type(t, "ll");
        see_selected(t, "┄ loop/Merge");
        terminal_type(t, "hO");
        see(t, "┄ loop/limit");
        see_selected(t, "n  argument");
        terminal_type(t, "\rAj\r");
        see_selected(t, "loop/Enter");
        see_no(t, "what depends on it");
    }
}

static void the_stage_list_tells_what_changed(void **state) {
    Terminal *t = NULL;
    each_size (t, "docs/examples/passes.log") {
        see(t, "7 stages; 3 changed nothing");
        see(t, "-2 tf.Identity");
        see_no(t, "SymbolDCE");
        terminal_type(t, "+j");
        see_selected(t, "SymbolDCE");
        see_selected(t, "no change");
        terminal_type(t, "?");
        see(t, "Moving around");
        terminal_type(t, "q");
        see_selected(t, "SymbolDCE");
        terminal_type(t, "=");
        see(t, "no differences to show");
        terminal_type(t, "-G=");
        see(t, "stage 6/7");
        see(t, "- %2 = \"tfl.relu\"");
        terminal_type(t, ":first dialect=tfl\r");
        see(t, "stage 5/7");
        see_selected(t, "tfl.fully_connected");
        terminal_type(t, "L");
        see_selected(t, "LegalizeTFPass");
        terminal_type(t, "k\r:goto %3; kind . Cosh\rL");
        see(t, "-1 tf.Sinh  +1 tf.Cosh");
        see(t, "After CSE");
    }
}

static void a_diff_leads_to_the_changed_node(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, ":kind loop/Less LessEqual\rg=");
        see(t, "-1 tf.Less  +1 tf.LessEqual");
        terminal_type(t, "G\r");
        see_no(t, "Since the file");
        see_selected(t, "loop/Less");
    }
}

static void a_path_leads_to_its_nodes(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, ":path loop/count loop/Merge_1\r");
        see(t, "2 edges.");
        terminal_type(t, "G");
        see_selected(t, "⟲ loop/Merge_1");
        terminal_type(t, "k\r");
        see_no(t, "2 edges.");
        see_selected(t, "loop/NextIteration_1");
    }
}

/* %v1 to %vCOUNT each read the one before, or else all read %v0. */
static const char *many_nodes(int count, bool is_chain) {
    Buf text = {0};
    buf_puts(&text, "func.func @main(%v0: tensor<f32>) {\n");
    for (int i = 1; i <= count; i++)
        buf_printf(&text, "%%v%d = \"tf.Neg\"(%%v%d) : (tensor<f32>) -> tensor<f32>\n", i,
                   is_chain ? i - 1 : 0);
    buf_puts(&text, "return\n}\n");
    return scratch_file("many.mlir", kept(&text));
}

static void many_users_come_in_portions(void **state) {
    Terminal *t = NULL;
    each_size (t, many_nodes(250, false)) {
        terminal_type(t, ":downstream %v0\rG");
        see_selected(t, "more, after these 100");
        terminal_type(t, "\rG");
        see_selected(t, "more, after these 200");
        terminal_type(t, "lG");
        see_selected(t, "tf.Neg");
        terminal_type(t, "hh");
        see_selected(t, "▸ %v0");
        see_no(t, "tf.Neg");
    }
}

static void a_long_chain_comes_in_portions(void **state) {
    Terminal *t = NULL;
    each_size (t, many_nodes(3000, true)) {
        terminal_type(t, ":upstream %v3000\r+");
        see(t, "+ opens more");
        terminal_type(t, "+G");
        see_selected(t, "%v0  argument");
        terminal_type(t, "gO");
        see_selected(t, "%v0  argument");
        for (int i = 0; i < 500; i++) {
            terminal_type(t, "j");
            terminal_settle(t, 1);
        }
        see_selected(t, "▸ 2001 more");
        terminal_type(t, "\r");
        see_selected(t, "%v500 ");
    }
}

static size_t column_of(Terminal *t, const char *word) {
    const char *rows = terminal_selection(t), *row = rows + strspn(rows, "\n"),
               *at = strstr(row, word);
    assert_non_null(at);
    return (size_t)(at - row);
}

static void an_edit_moves_no_column_and_undo_returns_to_its_node(void **state) {
    Terminal *t = NULL;
    each_size (t, EXAMPLE) {
        terminal_type(t, ":goto loop/cond/add\r");
        see_selected(t, "AddV2");
        size_t column = column_of(t, "AddV2");
        terminal_type(t, ":kind . Sub\r");
        see(t, "+ %up");
        see_selected(t, "Sub");
        assert_int_equal(column_of(t, "Sub"), column);
        terminal_type(t, ":bypass\r");
        see(t, "+ %next");
        terminal_type(t, "u");
        see_selected(t, "loop/cond/add");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_query_lists_and_filters),
        TEST(scopes_fold_and_trivia_hides),
        TEST(a_trace_folds_and_leads_to_its_nodes),
        TEST(the_stage_list_tells_what_changed),
        TEST(a_diff_leads_to_the_changed_node),
        TEST(a_path_leads_to_its_nodes),
        TEST(many_users_come_in_portions),
        TEST(a_long_chain_comes_in_portions),
        TEST(an_edit_moves_no_column_and_undo_returns_to_its_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
