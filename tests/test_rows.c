/* Names, columns and the header, as the screen shows them. */
#include "ir/support/file.h"
#include "tests/support/terminal.h"
#include "tui/session/short_names.h"

#include <locale.h>

static const char *shortened(const char *name, const Rivals *rivals, int width) {
    Buf out = {0};
    shorten_name(&out, str_of(name), rivals, width);
    return kept(&out);
}

static void short_names_keep_what_differs(void **state) {
    const char *names[] = {"sequential/bidirectional/forward_lstm/lstm_cell/recurrent_kernel",
                           "sequential/bidirectional/backward_lstm/lstm_cell/recurrent_kernel",
                           "sequential/bidirectional/backward_lstm/lstm_cell/kernel",
                           "block_1/conv/weights",
                           "block_2/conv/weights",
                           "モデル/前向きの層/重み",
                           "モデル/後向きの層/重み"};
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    Rivals rivals = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        vec_push(&rivals, str_of(names[i]));
    assert_string_equal(shortened(names[0], &rivals, 34), "…/forward_lstm/…/recurrent_kernel");
    assert_string_equal(shortened(names[3], &rivals, 20), names[3]);
    for (int width = 0; width < 70; width++) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            const char *name = shortened(names[i], &rivals, width);
            assert_true(text_width(str_of(name)) <= (size_t)width);
            for (size_t j = 0; width >= 10 && j < i; j++)
                assert_string_not_equal(name, shortened(names[j], &rivals, width));
        }
    }
    vec_free(&rivals);
}

static const char *graph_of_constants(const char *prefix, int count) {
    Buf text = {0}, error = {0};
    for (int i = 0; i < count; i++)
        buf_printf(&text,
                   "node { name: '%s%d/cell/kernel' op: 'Const' attr { key: 'dtype' value { type: "
                   "DT_FLOAT } } attr { key: 'value' value { tensor { dtype: DT_FLOAT "
                   "tensor_shape { dim { size: 100 } dim { size: 200 } } } } } }\n",
                   prefix, i);
    const char *path = scratch_path("constants.pbtxt");
    assert_true(file_write_bytes(path, str_of(kept(&text)), &error));
    return path;
}

static void columns_never_touch(void **state) {
    const char *path = graph_of_constants("とても長い名前のモデル/とても長い名前の層_", 2);
    for (int width = 40; width < 100; width += 7) {
        Terminal *terminal = terminal_open(path, width, 24);
        see(terminal, "  Const");
        see(terminal, "  100x200");
    }
}

static void names_are_relative_on_the_screen_only(void **state) {
    Terminal *terminal = terminal_open(EXAMPLE, 160, 48);
    terminal_type(terminal, ":goto loop/cond/halve\r");
    see_selected(terminal, "  halve  ");
    see(terminal, "↻ loop › body › ◇ cond › false › loop/cond/halve");
    assert_contains(output_of("tree", EXAMPLE), "  loop/cond/halve  ");
}

static void the_header_gives_the_whole_scope_of_a_layer(void **state) {
    Terminal *terminal = terminal_open("tests/inputs/network.mlir", 160, 48);
    terminal_type(terminal, ":group layers; goto conv/Conv2D\r");
    see_selected(terminal, " Conv2D  ");
    see(terminal, "network.mlir  conv/Conv2D  ");
}

static const char *lines_of(Terminal *terminal, int first, int last) {
    Str text = str_of(terminal_text(terminal));
    Buf lines = {0};
    for (int y = 0; y <= last; y++) {
        Str line = str_cut(&text, '\n');
        buf_add(&lines, y >= first ? line : STR(""));
    }
    return kept(&lines);
}

static const char *top_of_tree(Terminal *terminal) {
    return lines_of(terminal, 1, 1);
}

static const char *middle_of_tree(Terminal *terminal) {
    return lines_of(terminal, 10, 13);
}

#define see_bar(terminal, part, wanted) \
    terminal_expect(terminal, part, "┃", wanted, __FILE__, __LINE__)

static void a_bar_shows_where_the_page_is(void **state) {
    for (int count = 100; count <= 3000; count *= 30) {
        Terminal *terminal = terminal_open(graph_of_constants("layer_", count), 120, 24);
        see_bar(terminal, top_of_tree, true);
        see_bar(terminal, middle_of_tree, false);
        terminal_type(terminal, text_of(":goto layer_%d/cell/kernel\r", count / 2));
        see_selected(terminal, text_of("layer_%d", count / 2));
        see_bar(terminal, middle_of_tree, true);
        see_bar(terminal, top_of_tree, false);
    }
}

static void the_header_names_and_counts_the_model(void **state) {
    Terminal *terminal = terminal_open("docs/examples/gestures/saved", 160, 24);
    see(terminal, " gestures/saved  serving_default  ");
    see(terminal, " of weights · ");
    terminal = terminal_open(EXAMPLE, 160, 24);
    see(terminal, "27 nodes · 1 loop · ");
    terminal_type(terminal, ":bypass loop/cond/add\r");
    see(terminal, "26 nodes · 1 loop · ");
    terminal_type(terminal, "u:functionalize\r");
    see_no(terminal, "↻ loop ");
    see(terminal, " · 1 loop · ");
}

static void a_constant_that_has_fired_says_its_value_once(void **state) {
    Terminal *terminal = terminal_open(EXAMPLE, 80, 24);
    terminal_type(terminal, ":goto zero\r");
    see_selected(terminal, "Const 0");
    terminal_type(terminal, ":feed n=3; start; iterate; goto zero\r");
    see_selected(terminal, "Const   ");
    see_selected(terminal, "  0");
}

static void lists_shorten_names_that_would_wrap(void **state) {
    const char *scope = "StatefulPartitionedCall/StatefulPartitionedCall/sequential/layer_";
    Terminal *terminal = terminal_open(graph_of_constants(scope, 3), 80, 24);
    terminal_type(terminal, ":find op=Const\r");
    see(terminal, "…/sequential/layer_2/cell/kernel  ");
    see_selected(terminal, text_of("%s0/cell/kernel", scope));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(short_names_keep_what_differs),
        TEST(columns_never_touch),
        TEST(names_are_relative_on_the_screen_only),
        TEST(the_header_gives_the_whole_scope_of_a_layer),
        TEST(a_bar_shows_where_the_page_is),
        TEST(the_header_names_and_counts_the_model),
        TEST(a_constant_that_has_fired_says_its_value_once),
        TEST(lists_shorten_names_that_would_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
