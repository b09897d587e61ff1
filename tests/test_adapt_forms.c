/* What `adapt` makes of layouts, versions, narrow integers, checks and queues; and `float32`. */
#include "tests/support/editing.h"

static Session *graph(const char *name) {
    Session *s = opened(text_of("tests/inputs/forms/%s.mlir", name));
    perform(s, "wrap; split");
    return s;
}

static const char *op_list(const char *names) {
    return scratch_file("ops.txt", text_of("Const\nIdentity\nNoOp\nPlaceholder\n%s\n", names));
}

static const char *adapted_alike(Session *s, const char *target) {
    assert_contains(perform(s, text_of("adapt %s", target)), "refuses nothing");
    assert_contains(perform(s, "check"), "The outputs agree");
    return nodes_now(s);
}

static void a_network_keeps_one_transpose(void **state) {
    Session *s = graph("network");
    assert_int_equal(occurrences(adapted_alike(s, "tfjs"), "Transpose("), 1);
    assert_lacks(text_now(s), "NCHW");
}

static void channels_stay_first_for_a_target_that_takes_them(void **state) {
    assert_lacks(adapted_alike(graph("network"), "tf1"), "Transpose(");
}

static void transposes_in_a_row_become_one_or_none(void **state) {
    Session *s = graph("transposes");
    perform(s, "optimize");
    assert_int_equal(occurrences(nodes_now(s), "Transpose("), 2);
    assert_int_equal(occurrences(adapted_alike(s, "tf1"), "Transpose("), 2);
}

static void newer_ops_become_older_ones(void **state) {
    adapted_alike(graph("newer"),
                  op_list("Add\nBatchMatMul\nBroadcastTo\nConcatV2\nGatherNd\nLess\n"
                          "MatMul\nMatrixDiag\nPack\nProd\nRange\nReshape\nScatterNd\n"
                          "Select\nShape\nSub\nSum\nTranspose\nZerosLike"));
}

static void narrow_integers_still_wrap_around(void **state) {
    Session *s = graph("bytes");
    assert_contains(adapted_alike(s, "tests/inputs/forms/wide_mul.pbtxt"), "Cast(");
    assert_contains(perform(s, "feed %a=[255,16,3,0] %b=[255,16,100,9]; run"), "[1, 0, 44, 0]");
}

static void checks_and_prints_go_only_if_they_are_refused(void **state) {
    const char *nodes = adapted_alike(graph("checks"), "tf1");
    assert_contains(nodes, "Assert(");
    assert_contains(nodes, "Print(");
    Session *s = graph("checks");
    const char *said = perform(s, text_of("adapt %s", op_list("Neg\nCheckNumerics")));
    assert_contains(said, "changes behaviour");
    assert_contains(nodes_now(s), "CheckNumerics(");
    assert_lacks(nodes_now(s), "Assert(");
    assert_lacks(nodes_now(s), "Print(");
}

static void a_queue_becomes_inputs(void **state) {
    Session *s = graph("queue");
    perform(s, text_of("adapt %s", op_list("Mul")));
    assert_contains(nodes_now(s), "Mul(batch, batch/output_1");
    assert_contains(text_now(s), "shape<2x3>");
    assert_contains(text_now(s), "shape<2x1>");
}

static void float32_changes_all_but_what_reads_bits(void **state) {
    Session *s = graph("doubles");
    const char *said = perform(s, "float32");
    assert_contains(said, "Feed single precision");
    assert_contains(said, "infinite or zero");
    assert_lacks(problems_now(s), "error");
    assert_lacks(text_now(s), "f16");
    assert_int_equal(occurrences(nodes_now(s), "Cast("), 1);
    said = perform(s, "feed %x=[1,2]; run");
    assert_contains(said, "[3.0, 4.0]> : tensor<2xf32>");
    assert_contains(said, "4611686018427387904");
}

static void float32_refuses_a_saved_variable(void **state) {
    Session *s =
        opened_text("v.pbtxt", "node { name: 'v' op: 'VariableV2' attr { key: 'dtype' value "
                               "{ type: DT_DOUBLE } } attr { key: 'shape' value { shape {} } } }");
    assert_contains(refusal(s, "float32"), "`freeze` first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_network_keeps_one_transpose),
        TEST(channels_stay_first_for_a_target_that_takes_them),
        TEST(transposes_in_a_row_become_one_or_none),
        TEST(newer_ops_become_older_ones),
        TEST(narrow_integers_still_wrap_around),
        TEST(checks_and_prints_go_only_if_they_are_refused),
        TEST(a_queue_becomes_inputs),
        TEST(float32_changes_all_but_what_reads_bits),
        TEST(float32_refuses_a_saved_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
