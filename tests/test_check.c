/* check: what it must notice, what it must not vouch for, and what it must still accept. */
#include "tests/support/editing.h"

#define GRAPHS "tests/inputs/overlooked.pbtxt"
#define assert_says(commands, part) assert_contains(verdict_on(opened(GRAPHS), commands), part)

static const char *verdict_on(Session *s, const char *commands) {
    const char *check = strrchr(commands, ';') + 1;
    perform(s, text_of("%.*s", (int)(check - commands), commands));
    const char *error = attempt(s, check);
    return *error ? error : perform(s, check);
}

static void a_changed_branch_must_run(void **state) {
    assert_says("feed flag=false; kind chosen/then Exp; check chosen",
                "cannot compare: chosen/then has changed, but it never ran live; feed");
    assert_says("kind chosen/then Exp; check chosen", "the outputs differ");
    assert_says("feed flag=false; rewire chosen 1 chosen/gate:1; check chosen", "cannot compare");
    assert_says("feed flag=false; bypass chosen/then; check chosen", "cannot compare");
}

static void inputs_are_chosen_to_reach_a_branch(void **state) {
    assert_says("kind rare/then Abs; check rare", "with x=4711");
    assert_says("insert rare/then Identity; check rare", "agree");
    assert_says("insert x Identity; check log", "agree");
}

static void a_branch_that_no_input_reaches_is_forced(void **state) {
    assert_says("insert never/then Identity; check never", "with branches forced");
    assert_says("kind never/then Neg; check never", "differ when their branches are forced");
}

/* As in reduce_logsumexp, whose other side is for infinities. */
static void a_side_of_a_select_that_no_input_reaches_is_forced(void **state) {
    const char *path = scratch_file(
        "guard.mlir",
        "!t = tensor<3xf32>\n"
        "func.func @main(%x: !t) -> !t {\n"
        "  %ok = \"tf.IsFinite\"(%x) : (!t) -> tensor<3xi1> loc(\"ok\")\n"
        "  %other = \"tf.Abs\"(%x) : (!t) -> !t loc(\"other\")\n"
        "  %y = \"tf.SelectV2\"(%ok, %x, %other) : (tensor<3xi1>, !t, !t) -> !t loc(\"y\")\n"
        "  return %y : !t\n"
        "}\n");
    assert_contains(run_islet(path, "-c", "wrap; split; insert other Identity; check").out,
                    "with branches forced");
    assert_contains(run_islet(path, "-c", "wrap; split; kind other Neg; check").err,
                    "differ when their branches are forced");
}

static void a_change_must_reach_an_output(void **state) {
    assert_says("set never/gain value=4; check never",
                "cannot compare: never/gain has changed, but its value never reached");
    assert_says("set never/gain value=4; check never/picked", "cannot compare");
    assert_says("set nan/gain value=5; check nan/hidden", "cannot compare: nan/");
}

static void outputs_without_real_numbers_are_not_compared(void **state) {
    assert_says("set nan/gain value=5; check nan log", "cannot compare: nan was NaN");
    assert_says("feed flag=false; check chosen/then", "cannot compare: chosen/then was dead");
    assert_says("kind chosen/then CopyHost; check chosen", "no kernel for tf.CopyHost");
}

static void the_tolerance_follows_the_size_of_the_output(void **state) {
    assert_says("set tiny/gain value=2e-9; check tiny", "the outputs differ");
    assert_says("set tiny/gain value=1.000001e-9; check tiny", "agree");
}

static void defaults_are_both_used_and_overridden(void **state) {
    assert_says("set rate/default value=0.75; check scaled", "the outputs differ");
    assert_says("rewire scaled 1 rate/default; check scaled", "the outputs differ");
    assert_says("bind rate=0.25; check scaled", "agree");
}

static void failures_are_compared(void **state) {
    assert_says("unwait guarded guard; check guarded",
                "only the graph as opened fails: guard failed");
    assert_says("set limit value=249; check guarded", "only the graph as it is now fails");
    assert_says("insert within Identity; check guarded", "agree");
}

static void variables_are_compared(void **state) {
    assert_says("kind add AssignSubVariableOp; check counted", "the variable total was");
    assert_says("outputs log ^add; kind add AssignVariableOp; check", "the variable total was");
    assert_says("outputs ^add; prune; coarsen; check", "0 outputs and 1 variable compared");
    assert_says("unwait counted add; check counted", "the variable total was");
    assert_says("unwait after add; check late", "the outputs differ");
    assert_says("rename weight w; check weighted", "agree");
    assert_says("bind weight=2; check weighted", "agree");
}

static void a_bound_input_rules_a_branch_out(void **state) {
    assert_says("outputs chosen; bind flag=true; fold; prune; check", "agree");
    assert_says("outputs chosen; bind flag=true; kind chosen/then Abs; fold; prune; check",
                "the outputs differ");
}

static void ports_are_matched_through_edits(void **state) {
    assert_says("rename x input; rename log output; check output", "agree");
    assert_says("outputs log; insert log Neg; check", "the outputs differ");
    assert_says("outputs scaled; inputs x rate; check", "agree");
}

static void changes_inside_functions_and_islands_count(void **state) {
    assert_says("outputs chosen; feed flag=false; functionalize; check", "cannot compare");
    assert_says("outputs never; functionalize; check", "agree");
    assert_says("outputs never; kind never/then Neg; functionalize; check", "cannot compare");
    assert_says("outputs tiny; coarsen; set tiny/gain value=1; check", "the outputs differ");
    Session *s = opened("tests/inputs/called.pbtxt");
    assert_contains(verdict_on(s, "kind add@Add3 AssignSubVariableOp; check direct"),
                    "the variable v");
}

static void a_resource_argument_is_a_variable(void **state) {
    Session *s = opened("tests/inputs/resource-argument.mlir");
    assert_contains(verdict_on(s, "wrap; check"), "1 variable compared");
    assert_contains(verdict_on(s, "kind add AssignSubVariableOp; check"), "the variable");
}

/* Deep networks. */

typedef struct Network {
    const char *dtype;
    bool is_folded; /* each layer's gain is moved into its weights */
    double mistake; /* the share by which the gain of layer 12 is off */
} Network;

static void add_constant(Buf *out, const char *name, const char *dtype, const char *type,
                         Buf *value) {
    buf_printf(out,
               "%%%s = \"tf.Const\"() {value = dense<%s> : tensor<%s%s>} : () -> tensor<%s%s>\n",
               name, kept(value), type, dtype, type, dtype);
}

static void add_op(Buf *out, const char *name, const char *kind, const char *a, const char *b,
                   const char *dtype) {
    buf_printf(out,
               "%%%s = \"tf.%s\"(%%%s, %%%s) : (tensor<4x4x%s>, tensor<4x4x%s>) -> tensor<4x4x%s> "
               "loc(\"%s\")\n",
               name, kind, a, b, dtype, dtype, dtype, name);
}

static void add_layer(Buf *out, Network net, int layer) {
    /* A rotation, so that values neither grow nor fade. */
    static const double signs[] = {1, 1, 1, 1, 1, -1, 1, -1, 1, 1, -1, -1, 1, -1, -1, 1};
    double gain = 0.7 + 0.003 * layer, weight = 0.5 / gain;
    gain *= layer == 12 ? 1 + net.mistake : 1;
    Buf value = {0};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        buf_printf(&value, "%s%.17e%s",
                   !i      ? "[["
                   : i % 4 ? ", "
                           : ", [",
                   signs[i] * weight * (net.is_folded ? gain : 1),
                   i == 15      ? "]]"
                   : i % 4 == 3 ? "]"
                                : "");
    add_constant(out, text_of("w%d", layer), net.dtype, "4x4x", &value);
    buf_printf(&value, "%.17e", net.is_folded ? 1 : gain);
    add_constant(out, text_of("g%d", layer), net.dtype, "4x4x", &value);
    add_op(out, text_of("product%d", layer), "MatMul", text_of("h%d", layer), text_of("w%d", layer),
           net.dtype);
    add_op(out, text_of("h%d", layer + 1), "Mul", text_of("product%d", layer),
           text_of("g%d", layer), net.dtype);
}

static const char *network_file(Network net) {
    enum { LAYERS = 40 };
    Buf text = {0};
    buf_printf(&text, "func.func @main(%%h0: tensor<4x4x%s>) -> tensor<4x4x%s> {\n", net.dtype,
               net.dtype);
    for (int layer = 0; layer < LAYERS; layer++)
        add_layer(&text, net, layer);
    buf_printf(&text, "return %%h%d : tensor<4x4x%s>\n}\n", LAYERS, net.dtype);
    return scratch_file(net.is_folded ? "folded.mlir" : "plain.mlir", kept(&text));
}

static const char *verdict_on_folding(const char *dtype, double mistake) {
    return verdict_on(opened(network_file((Network){dtype, true, mistake})),
                      text_of(";check @%s", network_file((Network){dtype})));
}

static void rounding_in_a_deep_network_is_no_difference(void **state) {
    assert_contains(verdict_on_folding("f32", 0),
                    "128 of 128 trials with random inputs; rounding moved them");
    assert_contains(verdict_on_folding("f64", 0), "agree");
    assert_contains(verdict_on_folding("f16", 0), "agree");
}

static void a_small_change_in_a_deep_network_is_found_where_it_is(void **state) {
    assert_contains(verdict_on_folding("f32", 1e-4),
                    "the graphs part at product12, which is off in 16 of 16");
    assert_contains(verdict_on_folding("f16", 0.05), "the graphs part at product12,");
}

static void the_first_node_that_differs_is_named(void **state) {
    assert_says("set tiny/gain value=1; check tiny", "; the graphs part at tiny/gain, which was 1");
    assert_says("kind add AssignSubVariableOp; set tiny/gain value=1; check tiny",
                "part at tiny/gain");
    assert_contains(verdict_on(opened(EXAMPLE), "feed n=6; kind loop/count Sub; check"),
                    "the graphs part at loop/count, which was 1 and is now -1");
    assert_contains(
        verdict_on(opened(EXAMPLE), "feed n=6; kind loop/count Mul; functionalize; check"),
        "the graphs part at loop/count@");
}

static void another_file_takes_the_place_of_the_opened_graph(void **state) {
    Session *s = opened(GRAPHS);
    const char *path = scratch_path("edited.pbtxt");
    perform(s, text_of("kind chosen/then Exp; rename flag switch; save %s", path));
    assert_contains(verdict_on(opened(path), ";check weighted log @" GRAPHS), "agree");
    assert_contains(verdict_on(opened(path), ";check chosen @" GRAPHS),
                    "only one of the graphs has the input");
    assert_contains(verdict_on(opened(path), "rename switch flag; check chosen @" GRAPHS),
                    "the outputs differ");
    assert_contains(
        verdict_on(opened(path), "rename switch flag; feed flag=false; check chosen @" GRAPHS),
        "chosen/then has changed, but it never ran live");
    assert_contains(verdict_on(opened(path), ";check log @" EXAMPLE), EXAMPLE " has no log");
}

static void outputs_that_ignore_the_inputs_vouch_for_nothing(void **state) {
    const char *path = "tests/inputs/run/saturated.mlir";
    assert_contains(verdict_on(opened(path), "kind wave Cos; check"),
                    "cannot compare: wave is off");
    assert_contains(verdict_on(opened(path), "insert wave Identity; check"), "agree");
}

static void random_ops_draw_the_same_on_both_sides(void **state) {
    const char *path = "tests/inputs/run/random.mlir";
    assert_contains(verdict_on(opened(path), "rename draw other; check"), "agree");
    assert_contains(verdict_on(opened(path), "inline; check"), "agree");
    assert_contains(verdict_on(opened(path), "set draw seed=7; check"), "part at draw@noisy");
    assert_contains(verdict_on(opened(path), "kind draw RandomStandardNormal; check"), "differ");
}

static void each_trial_starts_from_what_the_initialisers_left(void **state) {
    Session *s = opened("tests/inputs/written_table.pbtxt");
    assert_contains(verdict_on(s, "rewire y 0 seven; check y"), "agree");
    assert_contains(verdict_on(s, "rewire y 0 again; check y"), "differ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_changed_branch_must_run),
        TEST(inputs_are_chosen_to_reach_a_branch),
        TEST(a_branch_that_no_input_reaches_is_forced),
        TEST(a_side_of_a_select_that_no_input_reaches_is_forced),
        TEST(a_change_must_reach_an_output),
        TEST(outputs_without_real_numbers_are_not_compared),
        TEST(the_tolerance_follows_the_size_of_the_output),
        TEST(defaults_are_both_used_and_overridden),
        TEST(failures_are_compared),
        TEST(variables_are_compared),
        TEST(a_bound_input_rules_a_branch_out),
        TEST(ports_are_matched_through_edits),
        TEST(changes_inside_functions_and_islands_count),
        TEST(a_resource_argument_is_a_variable),
        TEST(rounding_in_a_deep_network_is_no_difference),
        TEST(a_small_change_in_a_deep_network_is_found_where_it_is),
        TEST(outputs_that_ignore_the_inputs_vouch_for_nothing),
        TEST(random_ops_draw_the_same_on_both_sides),
        TEST(the_first_node_that_differs_is_named),
        TEST(another_file_takes_the_place_of_the_opened_graph),
        TEST(each_trial_starts_from_what_the_initialisers_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
