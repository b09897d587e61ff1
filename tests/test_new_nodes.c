/* Nodes made by hand: literals, attributes, custom ops, and edits that skip nodes. */
#include "tests/support/editing.h"

#define DETECTION                                                                         \
    "add boxes Placeholder dtype=f32 shape=1x8x4; add scores Placeholder dtype=f32 "      \
    "shape=1x8x3; add found TFLite_Detection_PostProcess boxes scores 1:8x4xf32 "         \
    "max_detections=5 max_classes_per_detection=1 num_classes=2 nms_score_threshold=0.1 " \
    "nms_iou_threshold=0.5 y_scale=10 x_scale=10 h_scale=5 w_scale=5"

static Session *edited(const char *path, const char *commands) {
    Session *s = opened(path);
    perform(s, commands);
    assert_lacks(problems_now(s), "error");
    return s;
}

static void assert_type(Session *s, const char *node, const char *type) {
    assert_contains(perform(s, "shapes"), text_of("%s tensor<%s>", node, type));
}

static void a_literal_gets_the_dtype_that_its_op_calls_for(void **state) {
    static const char *const cases[][3] = {
        {"insert spare Mul 2", "spare/Mul/y:0", "f32"},
        {"insert spare Transpose [1, 0]", "spare/Transpose/perm:0", "2xi32"},
        {"insert spare Transpose [1, 0] Tperm=i64", "spare/Transpose/perm:0", "2xi64"},
        {"insert spare Transpose [1, 0]:int64", "spare/Transpose:0", "2x?xf32"},
        {"insert spare Reshape '[-1, 1]'", "spare/Reshape/shape:0", "2xi32"},
        {"add r Range 0 1 0.25", "r:0", "4xf32"},
        {"add r Sqrt 2", "r:0", "f32"},
        {"add r SelectV2 true 0 x", "r/t:0", "f32"},
        {"add c Const 5000000000", "c:0", "i64"},
        {"add c Const [true, false]", "c:0", "2xi1"},
        {"add c Const value=[1, 2] dtype=f16", "c:0", "2xf16"},
        {"add c Const 0:2x3xf64", "c:0", "2x3xf64"},
        {"add c Const dense<[1, 2]> : tensor<2xi8>", "c:0", "2xi8"},
        {"add c Const \"a = b\"", "c:0", "!tf_type.string"},
        {"add c Const \"x\":string", "c:0", "!tf_type.string"},
        {"add z Complex x 0; insert z Mul 2", "z/Mul/y:0", "complex<f32>"},
        {"add v VarHandleOp dtype=i64 shape=2; add w AssignVariableOp v [1, 2]", "w/value:0",
         "2xi64"},
        {"rewire scaled 1 3", "scaled/y:0", "f32"},
        {"rewire gate 1 true", "gate/pred:0", "i1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Session *s = edited(COND, cases[i][0]);
        assert_type(s, cases[i][1], cases[i][2]);
        assert_type(saved_as(s, "out.pb"), cases[i][1], cases[i][2]);
        assert_lacks(problems_now(saved_as(s, "out.mlir")), "error");
    }
}

static void an_array_from_a_file_is_converted(void **state) {
    const char *path = scratch_path("w.npz");
    perform(opened(COND), text_of("add w Const [3, 4]:i64; run w; dump %s", path));
    Session *s = edited(COND, text_of("insert gain Mul @%s; add own Const @%s", path, path));
    assert_contains(perform(s, "run gain/Mul"), "[4.5, -8");
    assert_type(s, "own:0", "2xi64");
    assert_contains(refusal(s, "insert x Mul @no/such.npy"), "no/such.npy");
}

static void a_name_wins_over_a_literal(void **state) {
    Session *s = edited(COND, "rename gain 2; insert spare Mul 2; insert y Mul 2:f32");
    assert_contains(nodes_now(s), "spare/Mul = Mul(spare, 2)");
    assert_contains(nodes_now(s), "y/Mul = Mul(y, y/Mul/y)");
    perform(s, "insert spare AddV2 \"x\"");
    assert_contains(nodes_now(s), "AddV2(spare, x)");
}

static void a_constant_stays_in_its_loop_and_branch(void **state) {
    static const char *const cases[][2] = {
        {"insert loop/count AddV2 1", "16"},  {"insert loop/Switch_1:1 AddV2 1", "16"},
        {"rewire loop/count 1 3", "24"},      {"rewire loop/count 0 4", "5"},
        {"insert loop/Exit_1 Sub 10 _", "2"}, {"add more AddV2 loop/count 1", "8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(perform(edited(EXAMPLE, cases[i][0]), "feed n=6; run steps"), cases[i][1]);
    Session *s = edited(COND, "rewire join 1 [[7, 7]]; outputs y; prune");
    assert_lacks(nodes_now(s), "scaled");
    assert_contains(perform(s, "feed x=[[1, 2]] training=true; run y"), "[[7");
    assert_contains(perform(s, "feed training=false; run y"), "[[2");
}

static void attributes_come_with_the_node_and_missing_ones_are_named(void **state) {
    Session *s = edited(COND, "add image Placeholder dtype=f32 shape=1x8x8x3");
    assert_contains(perform(s, "insert image MaxPool ksize=[1, 2, 2, 1]"),
                    "needs strides, padding");
    perform(s, "undo; insert image MaxPool ksize=[1,2,2,1] strides=[1,2,2,1] padding=SAME name=p");
    assert_type(s, "p:0", "1x4x4x3xf32");
    assert_contains(perform(s, "insert x Transpose"), "lacks operands (perm)");
    perform(s, "undo; insert spare Enter frame_name=f");
    assert_contains(text_now(s), "frame \"f\"");
}

static void a_node_may_have_several_outputs(void **state) {
    Session *s = edited(COND, "insert spare Split 1 _ num_split=2; add top TopKV2 x 1; "
                              "add columns Unpack x num=2 axis=1 ^check");
    s = saved_as(s, "out.pb");
    assert_type(s, "spare/Split:1", "?x1xf32");
    assert_type(s, "top:1", "?x1xi32");
    assert_type(s, "columns:1", "?xf32");
    assert_contains(nodes_now(s), "columns = Unpack(x, ^check)");
}

static void a_custom_op_is_read_back_with_its_outputs(void **state) {
    Session *s = edited(COND, DETECTION "; add own Mine x 3 _output_types=[f32, i32] "
                                        "_output_shapes=[2x3, scalar] mode=fast");
    assert_contains(text_now(s), "y_scale = 1");
    assert_lacks(text_now(s), "y_scale = 10 : i64");
    assert_type(saved_as(s, "out.pb"), "found:3", "*xf32");
    assert_type(saved_as(s, "out.pb"), "own:0", "2x3xf32");
    assert_type(saved_as(s, "out.pb"), "own:1", "i32");
    perform(s, "type own:1 i64");
    assert_type(saved_as(s, "out.pb"), "own:1", "i64");
    perform(s, "set own _output_types=[f32, i64, bool]");
    assert_type(saved_as(s, "out.pb"), "own:2", "*xi1");
}

static void a_node_that_cannot_be_made_says_why(void **state) {
    static const char *const cases[][2] = {
        {"insert x Mul gian", "did you mean gain?"},
        {"insert x Transpose [0.5, 1]", "for the perm of Transpose"},
        {"insert x Neg 1", "takes 1 input, not 2"},
        {"insert x Split 1 num_split=2", "_ says where the node goes"},
        {"insert x MaxPool ksise=[1]", "did you mean ksize?"},
        {"insert x Mul 2 T=i32", "another T"},
        {"insert x Mul [1, 2]:3xf32", "is needed"},
        {"add x Const 1", "is taken"},
        {"add 'a b' Const 1", "starts with a letter"},
        {"add c Const", "takes one value"},
        {"add c Const x", "takes one value"},
        {"add c Idnetity x", "did you mean Identity?"},
        {"add c Mine _output_types=[f32] _output_shapes=[1, 2]", "a shape for each"},
        {"add c@twice Neg x", "in another function"},
        {"rewire y 1 3", "needs a node"},
        {"wait y 3", "no node called 3"},
        {"insert s*:1 Neg", "has an output 1"},
        {"bypass gain,x", "none of the 2 nodes"},
    };
    Session *s = opened(COND);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal(s, cases[i][0]), cases[i][1]);
}

static void an_edit_of_many_skips_those_that_it_does_not_fit(void **state) {
    Session *s = opened(COND);
    assert_contains(perform(s, "insert ga*:1 Neg"), "Skipped 1 node with no output 1");
    assert_contains(nodes_now(s), "gate/Neg = Neg(gate:1)");
    assert_contains(perform(s, "bypass x,gain,y"),
                    "Edited 1 node. Skipped 2: x and 1 more (has no input to pass on");
    assert_contains(perform(s, "set x,spare _note=1 shape=3x2"), "Skipped 1: spare");
    assert_int_equal(occurrences(text_now(s), "_note"), 1);
    assert_contains(perform(s, "type gain,spare f64"), "Skipped 1: spare");
    assert_type(s, "spare:0", "3x2xf32");
}

static void a_script_repeats_what_was_made(void **state) {
    const char *path = scratch_path("made.islet");
    Session *s = edited(COND, "goto spare; insert . Sub 1 _; add s Const \"a; b\"; add n Neg x; "
                              "insert ga*:1 Mul [1, 2] name=wide");
    perform(s, text_of("script %s", path));
    assert_string_equal(text_now(edited(COND, contents_of(path))), text_now(s));
    perform(s, "undo all");
    assert_string_equal(text_now(s), text_now(opened(COND)));
}

static void kinds_and_attributes_are_completed(void **state) {
    static const char *const cases[][2] = {{"insert x Transpos", "e "},
                                           {"add p MaxPool x ksi", "ze="},
                                           {"insert x Mul gai", "n "},
                                           {"rewire y 0 @tests/inp", "uts/"}};
    Session *s = opened(COND);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(completed(s, cases[i][0]), text_of("%s%s", cases[i][0], cases[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_literal_gets_the_dtype_that_its_op_calls_for),
        TEST(an_array_from_a_file_is_converted),
        TEST(a_name_wins_over_a_literal),
        TEST(a_constant_stays_in_its_loop_and_branch),
        TEST(attributes_come_with_the_node_and_missing_ones_are_named),
        TEST(a_node_may_have_several_outputs),
        TEST(a_custom_op_is_read_back_with_its_outputs),
        TEST(a_node_that_cannot_be_made_says_why),
        TEST(an_edit_of_many_skips_those_that_it_does_not_fit),
        TEST(a_script_repeats_what_was_made),
        TEST(kinds_and_attributes_are_completed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
