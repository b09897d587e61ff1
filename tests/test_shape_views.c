/* Inferred shapes, costs and saved values, where users see them. */
#include "tests/support/editing.h"
#include "tests/support/terminal.h"
#include "tui/tree/detail.h"

#define NETWORK "tests/inputs/network.mlir"
#define TRAINING "tests/inputs/checkpoints/training"

/* With one space for each run of them, so that a test need not know the columns. */
static const char *squeezed(const char *text) {
    Buf out = {0};
    for (; *text; text++)
        if (*text != ' ' || text[1] != ' ')
            buf_char(&out, *text);
    return kept(&out);
}

static const char *words_of(const char *commands, const char *path) {
    return squeezed(output_of(commands, path));
}

static void rows_and_details_have_named_sizes(void **state) {
    const char *tree = words_of("tree", NETWORK);
    assert_contains(tree, "conv/Conv2D Conv2D batch x 6x6x4xf32");
    assert_contains(tree, "halves Reshape batch×2 x 72xf32");
    assert_contains(tree, "@main function batch×2 x 2xf32");
    assert_contains(tree, "wide VarHandleOp resource<72x10xf32>");
    assert_contains(tree, "product MatMul batch×2 x ?xf32");
    assert_contains(words_of("show halves", NETWORK), "1 ← wanted [-1, 72] 2xi32");
    assert_contains(words_of("show size", NETWORK), "[batch, 6, 6, 4] 4xi32\n stated as ?xi32");
    assert_lacks(words_of("infer; show size", NETWORK), "stated as");
    assert_contains(words_of("upstream halves", NETWORK), "tf.Conv2D batch x 6x6x4xf32");
}

static void edges_carry_their_shapes(void **state) {
    const char *picture = output_of("draw halves", NETWORK);
    assert_contains(picture, "batch x 8x8x3 ▼");
    assert_contains(picture, "▼ 3x3x3x4");
    assert_contains(picture, "batch×2 x 72");
    output_of(text_of("save %s", scratch_path("graph.dot")), NETWORK);
    assert_contains(contents_of(scratch_path("graph.dot")), "[label=\" batch x 6 x 6 x 4\"]");
}

static void queries_read_inferred_shapes(void **state) {
    assert_string_equal(words_of("find rank=4 dim=6", NETWORK),
                        "conv/Conv2D tf.Conv2D batch x 6x6x4xf32\n");
    assert_string_equal(words_of("find is=unranked", NETWORK), "odd my.op *xf32\n");
    assert_contains(output_of("find type=?x72xf32 dim=batch*", NETWORK), "halves");
    assert_lacks(output_of("find is=dynamic", NETWORK), "size");
    assert_contains(output_of("find is=dynamic", NETWORK), "halves");
    assert_lacks(output_of("shape image 1x8x8x3; find is=dynamic", NETWORK), "halves");
}

static void costs_are_counted_for_each_call(void **state) {
    const char *info = words_of("info", NETWORK);
    assert_contains(info, "848 parameters, 740 of them in variables\n 3.4 kB");
    assert_contains(info, "5,368 multiply-adds for a batch of 1");
    assert_contains(info, " conv 108 432 B 3,888\n head 740 3.0 kB 1,480\n"
                          " first 720 2.9 kB 1,440\n second 20 80 B 40\n");
    assert_lacks(info, "spare");
    assert_contains(words_of("shape image 3x8x8x3; info", NETWORK), "16,104 multiply-adds\n");
    assert_contains(words_of("outputs spare/MatMul; info", NETWORK), " spare 0 0 B 40\n");
}

static void costs_say_what_they_leave_out(void **state) {
    const char *text =
        replaced(contents_of(NETWORK), "(%hidden#0, %narrow#0)", "(%odd#0, %narrow#0)");
    assert_contains(words_of("info", scratch_file("odd.mlir", text)), ">5,328 multiply-adds");
    assert_contains(words_of("info", scratch_path("odd.mlir")), "leaves out 1 product ");
    assert_contains(words_of("info", "tests/inputs/checkpoints/tagger"),
                    "Cost of serving_default\n 4 parameters, all in variables");
}

static void shapes_follow_an_edit_and_its_undoing(void **state) {
    Terminal *t = NULL;
    each_size (t, NETWORK) {
        see(t, "  batch×2 x 72xf32");
        terminal_type(t, ":shape image 5x8x8x3\rj");
        see(t, "  10x72xf32");
        see_no(t, "batch");
        terminal_type(t, "u:goto halves\r");
        see_selected(t, "  batch×2 x 72xf32");
        terminal_type(t, "V");
        see(t, "batch x 6x6x4");
        terminal_type(t, "U");
        see(t, "5x6x6x4");
        see_no(t, "batch");
    }
}

static void a_shape_that_cannot_fit_marks_its_row(void **state) {
    Terminal *t = terminal_open(NETWORK, 120, 30);
    terminal_type(t, ":shape image 1x9x9x3\r");
    see(t, "1 error");
    terminal_type(t, "e");
    see_selected(t, "✗");
    see_selected(t, "halves");
    terminal_type(t, "u");
    see(t, "no errors");
}

static void a_terminal_without_unicode_still_shows_a_multiple(void **state) {
    see(terminal_launch((Launch){.arguments = (const char *[]){NETWORK, NULL},
                                 .environment = (const char *[]){"LC_ALL=C", NULL}}),
        "batch*2 x 72xf32");
}

static const char *long_chain(void) {
    enum { LENGTH = 12000 };
    Buf text = {0};
    buf_puts(&text, "%v0:2 = tf_executor.island wraps \"tf.Placeholder\"() {shape = "
                    "#tf_type.shape<7x3>} : () -> tensor<7x3xf32> loc(\"x\")\n");
    for (int i = 1; i <= LENGTH; i++)
        buf_printf(&text,
                   "%%v%d:2 = tf_executor.island wraps \"tf.Neg\"(%%v%d#0) : (tensor<%sxf32>) -> "
                   "tensor<*xf32> loc(\"n%d\")\n",
                   i, i - 1, i > 1 ? "*" : "7x3", i);
    return scratch_file("long.mlir", graph_with(text_of("%stf_executor.fetch", kept(&text))));
}

static void a_large_module_shows_stated_types_first(void **state) {
    Terminal *t = terminal_launch((Launch){.arguments = (const char *[]){long_chain(), NULL}});
    see(t, "no errors");
    see(t, "  7x3xf32");
    assert_contains(buf_cstr(&t->received), "*");
    terminal_type(t, ":shape x 9x3\rj");
    see(t, "  9x3xf32");
    see_no(t, "7x3xf32");
}

/* As the screen shows them, which infers nothing while it draws. */
static const char *details_of(Session *s, const char *name) {
    NodeRef node;
    Listing lines = {0};
    Buf text = {0};
    assert_true(session_find_node(s, str_of(name), &node));
    describe_node(&(Detail){&lines, s, session_flow(s), EDGES_AT_A_GLANCE}, node);
    vec_each (line, &lines.lines)
        strip_markup(&text, line->text);
    listing_free(&lines);
    return kept(&text);
}

static void a_shape_from_before_an_edit_is_never_shown(void **state) {
    Session *s = opened(NETWORK);
    session_infer(s, NULL);
    assert_contains(details_of(s, "halves"), "batch×2 x 72xf32");
    perform(s, "rename odd even");
    assert_lacks(details_of(s, "halves"), "72xf32");
    assert_contains(details_of(s, "halves"), "*xf32");
}

static void variables_show_what_is_saved(void **state) {
    Terminal *t = terminal_open(TRAINING, 160, 40);
    terminal_type(t, ":goto scale\r");
    see(t, "saved   [0.5, 2.0]");
    terminal_type(t, ":goto rows/part_2\r");
    see(t, "mean 333.5");
    terminal_type(t, "v");
    see(t, "132 elements");
    assert_contains(output_of("show unsaved", TRAINING), "has no value for this variable");
    assert_contains(output_of("show w_1/Read/ReadVariableOp", "tests/inputs/checkpoints/tagger"),
                    "[10.0, 20.0, 30.0]");
    assert_contains(run_islet("-c", "value wide", NETWORK).err, "no checkpoint");
}

static void no_key_waits_for_a_huge_variable(void **state) {
    Session *s = opened(TRAINING);
    perform(s, "set scale shape=#tf_type.shape<4000x4000>");
    session_infer(s, NULL);
    assert_contains(details_of(s, "scale"), "not read yet");
    assert_contains(perform(s, "show scale"), "is 2xf32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(rows_and_details_have_named_sizes),
        TEST(edges_carry_their_shapes),
        TEST(queries_read_inferred_shapes),
        TEST(costs_are_counted_for_each_call),
        TEST(costs_say_what_they_leave_out),
        TEST(shapes_follow_an_edit_and_its_undoing),
        TEST(a_shape_that_cannot_fit_marks_its_row),
        TEST(a_terminal_without_unicode_still_shows_a_multiple),
        TEST(a_large_module_shows_stated_types_first),
        TEST(a_shape_from_before_an_edit_is_never_shown),
        TEST(variables_show_what_is_saved),
        TEST(no_key_waits_for_a_huge_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
