/* Edits of kinds, types and values: what the screen shows is true, and is what a save writes. */
#include "tests/support/editing.h"

#define SHAPED "tests/inputs/shaped.mlir"
#define SHAPED_GRAPHDEF "tests/inputs/shaped.pbtxt"

static const char *type_of(Session *s, const char *name) {
    NodeRef node;
    assert_true(session_find_node(s, str_of(name), &node));
    return node.value->type->text.ptr;
}

/* An edit may leave an op with inputs that do not fit, but never with a false type. */
static Session *edited(const char *path, const char *commands) {
    Session *s = opened(path);
    perform(s, commands);
    assert_lacks(problems_in(session_module(s), CHECK_IR), "error");
    assert_lacks(problems_in(session_module(s), CHECK_FLOW), "error");
    assert_lacks(problems_now(s), "states the shape");
    return s;
}

static void assert_type(Session *s, const char *name, const char *type) {
    assert_string_equal(type_of(s, name), text_of("tensor<%s>", type));
}

static const char *saved_text(Session *s) {
    return text_now(saved_as(s, "out.pb"));
}

static void kind_carries_attributes_to_their_counterparts(void **state) {
    Session *s = edited(SHAPED, "kind product BatchMatMulV2");
    assert_contains(saved_text(s), "adj_y = true");
    assert_type(s, "folded", "2x3xf32");
    perform(s, "kind product SparseMatMul");
    assert_contains(saved_text(s), "transpose_b = true");
    assert_contains(text_now(edited(SHAPED, "kind product Mine")), "T = f32");
}

static void kind_states_a_default_that_differs(void **state) {
    Session *s = opened(SHAPED);
    perform(s, "insert x QuantizeAndDequantizeV2 x x; kind x/QuantizeAndDequantizeV2 "
               "QuantizeAndDequantizeV3");
    assert_contains(text_now(s), "range_given = false");
}

static void kind_keeps_what_matters(void **state) {
    Session *s = opened(SHAPED);
    assert_contains(refusal(s, "kind leaky Relu"), "attribute alpha, which has no counterpart");
    assert_contains(refusal(s, "kind top Maximum"), "its output 1 is read");
    perform(s, "unset leaky alpha; kind leaky Relu; set norm data_format=NDHWC");
    assert_contains(refusal(s, "kind norm FusedBatchNorm"), "whose value is not allowed");
    perform(s, "type x complex64");
    assert_contains(refusal(s, "kind product BatchMatMul"), "complex numbers");
}

static void kind_adjusts_results_and_operands(void **state) {
    Session *s = edited(SHAPED, "kind norm FusedBatchNorm; kind sum Less; kind joined Concat; "
                                "kind top TopK; kind pool MaxPoolV2");
    assert_type(s, "pool", "1x1x1x4xf32");
    assert_type(s, "same", "1x4xi1");
    s = saved_as(s, "out.pb");
    assert_lacks(problems_now(s), "error");
    assert_contains(nodes_now(s), "Concat(one, split:1, split)");
    assert_contains(nodes_now(s), "MaxPoolV2(norm, pool/ksize, pool/strides, ^norm)");
    assert_contains(text_now(s), "k = 1");
}

static void a_new_shape_is_followed_or_forgotten(void **state) {
    Session *s = edited(SHAPED, "shape x 3x4");
    assert_type(s, "same", "3x4xf32");
    assert_type(s, "product", "3x6xf32");
    assert_type(s, "folded", "*xf32");
    assert_type(s, "call", "3x4xf32");
    assert_type(s, "loop", "3x4xf32");
    assert_type(s, "pool", "1x1x1x4xf32");
    assert_lacks(text_now(s), "1x4>");
    s = saved_as(s, "out.pb");
    assert_type(s, "same", "3x4xf32");
    assert_type(s, "minus", "3x4xf32");
}

static void a_more_exact_shape_loses_nothing(void **state) {
    Session *s = edited(SHAPED, "shape x,product ?x4; shape product ?x6; shape x 1x4");
    assert_type(s, "product", "?x6xf32");
}

static void every_edit_revises_the_shapes_after_it(void **state) {
    static const char *const cases[][2] = {
        {"set sizes value=[3, 2]", "3x2xf32"}, {"bind sizes=[3, 2]", "3x2xf32"},
        {"rewire product 0 w", "*xf32"},       {"bypass product", "*xf32"},
        {"insert sizes Neg", "*xf32"},         {"unset product transpose_b", "2x3xf32"},
        {"inputs sizes", "?x?xf32"},           {"unset x shape", "2x3xf32"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_type(edited(SHAPED, cases[i][0]), "folded", cases[i][1]);
    assert_type(edited(SHAPED, "set w value=2; set product device=a; insert product Identity"),
                "folded", "2x3xf32");
}

static void other_contents_reach_a_distant_shape(void **state) {
    const char *path = scratch_file(
        "in.mlir",
        graph_with(
            "%n:2 = tf_executor.island wraps \"tf.Const\"() {value = dense<-3.0> : F} : () -> F\n"
            "%m:2 = tf_executor.island wraps \"tf.Square\"(%n#0) : (F) -> F\n"
            "%k:2 = tf_executor.island wraps \"tf.Abs\"(%m#0) : (F) -> F\n"
            "%i:2 = tf_executor.island wraps \"tf.Cast\"(%k#0) : (F) -> tensor<i32>\n"
            "%l:2 = tf_executor.island wraps \"tf.Pack\"(%i#0) : (tensor<i32>) -> tensor<1xi32>\n"
            "%y:2 = tf_executor.island wraps \"tf.Fill\"(%l#0, %a) : (tensor<1xi32>, F) -> "
            "tensor<9xf32>\n"
            "tf_executor.fetch"));
    static const char *const edits[] = {"bypass %m", "kind %m Neg", "insert %m Sqrt", "bind %m=3",
                                        "set %n value=2"};
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_string_not_equal(type_of(edited(path, edits[i]), "%y"), "tensor<9xf32>");
}

static void an_edit_that_keeps_a_shape_leaves_the_later_ones(void **state) {
    Session *s = edited(SHAPED, "shape same ?x4; kind sum Mul; bypass leaky");
    assert_type(s, "same", "?x4xf32");
}

static void many_outputs_change_type_at_once(void **state) {
    enum { COUNT = 40 };
    Buf lines = {0};
    for (int i = 0; i < COUNT; i++)
        buf_printf(&lines,
                   "%%n%d:2 = tf_executor.island wraps \"tf.Neg\"(%%a) : (F) -> F loc(\"n%d\")\n",
                   i, i);
    const char *path =
        scratch_file("in.mlir", graph_with(text_of("%stf_executor.fetch", kept(&lines))));
    Session *s = edited(path, "outputs n*; shape n* *");
    assert_int_equal(occurrences(text_now(s), "tensor<*xf32>"), 4 * COUNT);
    perform(s, "bind n*=1");
    assert_string_equal(problems_now(s), "");
    assert_lacks(text_now(s), "tensor<*xf32>");
}

static void stale_output_shapes_are_not_saved(void **state) {
    static const char *const cases[][3] = {{"3x3", "3x3xf32", "3x3xf32"},
                                           {"?x2", "?x2xf32", "?x2xf32"},
                                           {"*", "*xf32", "?x?xf32"},
                                           {"scalar", "f32", "*xf32"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Session *s =
            saved_as(edited(SHAPED_GRAPHDEF, text_of("shape x %s", cases[i][0])), "out.pbtxt");
        assert_type(s, "x", cases[i][1]);
        assert_type(s, "root", cases[i][1]);
        assert_type(s, "y", cases[i][2]);
    }
    assert_type(saved_as(edited(COND, "shape spare 5x2"), "out.pb"), "spare", "5x2xf32");
}

static void element_types_reach_the_file_or_are_refused(void **state) {
    Session *s = edited(SHAPED_GRAPHDEF, "type x f64");
    assert_type(s, "y", "2x2xf64");
    assert_type(saved_as(s, "out.pb"), "y", "2x2xf64");
    assert_contains(refusal(s, "type root f32"), "element type of its input");
    assert_contains(refusal(s, "set root T=f32"), "from its inputs");
    assert_contains(refusal(s, "unset root T"), "from its types");
    s = saved_as(edited(EXAMPLE, "delete idle"), "loop.pb");
    perform(s, "type n,zero,loop/one,loop/two,loop/three i64");
    assert_lacks(saved_text(s), "T = i32");
}

static void a_variable_is_retyped_through_its_handle(void **state) {
    Session *s = edited(SHAPED, "shape v 8");
    assert_type(s, "read", "8xf32");
    assert_type(saved_as(s, "out.pb"), "v", "!tf_type.resource<tensor<8xf32>>");
    assert_contains(perform(s, "duplicate v"), "the same state");
}

static void results_follow_their_attributes(void **state) {
    Session *s = saved_as(opened(SHAPED), "in.pb");
    perform(s, "set loop parallel_iterations=2; kind loop StatelessWhile");
    assert_contains(text_now(s), "output_shapes = [#tf_type.shape<1x4>], ");
    assert_type(edited(SHAPED, "set split num_split=4"), "split:3", "*xf32");
    assert_type(edited(SHAPED, "set loop output_shapes=[?x4]"), "loop", "?x4xf32");
    assert_type(edited(SHAPED, "insert same Shape"), "same/Shape", "2xi32");
    assert_contains(text_now(edited(SHAPED, "set sizes dtype=int64")),
                    "dense<[2, 3]> : tensor<2xi64>");
}

static void an_input_has_the_name_that_it_shows(void **state) {
    Session *s = opened(SHAPED);
    assert_contains(perform(s, "outputs split:1 joined; inputs split:1"), "is called split_1");
    assert_contains(nodes_now(saved_as(s, "out.pb")), "joined = ConcatV2(split_1, split, one)");
    s = edited(SHAPED, "rename same split_0; inputs split");
    assert_contains(nodes_now(saved_as(s, "out.pb")), "ConcatV2(split:1, split_0_1, one)");
    s = saved_as(edited(SHAPED, "inputs split:1 split"), "out.pb");
    assert_contains(nodes_now(s), "split = Placeholder()");
    assert_contains(nodes_now(s), "split_1 = Placeholder()");
}

static void strings_can_be_quoted_in_three_ways(void **state) {
    static const char *const cases[][2] = {
        {"\"a; \\\"b\\0A\"", "\"a; \\22b\\0A\""},
        {"'a; \\n'", "\"a; \\\\n\""},
        {"a\\;\\ b,c", "\"a; b,c\""},
        {"[a , 'b]', \"c,\"]", "[\"a\", \"b]\", \"c,\"]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(text_now(edited(SHAPED, text_of("set text value=%s", cases[i][0]))),
                        cases[i][1]);
    Session *s =
        edited(SHAPED, "set pool padding='SAME' strides=\"[1, 2, 2, 1]\"; bind sizes='[6, 1]'");
    assert_contains(text_now(s), "padding = \"SAME\"");
    assert_contains(text_now(s), "dense<[6, 1]>");
}

static void a_value_must_fit_its_type(void **state) {
    static const char *const cases[][3] = {
        {"i8", "-128", "128"},
        {"i32", "2.0", "1.5"},
        {"ui8", "255", "-1"},
        {"ui64", "18446744073709551615", "-1"},
        {"i64", "-9223372036854775808", "9223372036854775808"},
        {"i64", "1e15", "9007199254740993.0"},
        {"f32", "inf", "1e40"},
        {"f64", "1e308", "1e400"},
        {"f16", "65504", "70000"},
        {"i1", "1", "2"},
        {"i8", "dense<100>", "dense<200>"},
        {"f32", "dense<1.0>", "dense<1.0e40>"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Session *s = opened(SHAPED);
        perform(s, text_of("type one %s; set one value=%s", cases[i][0], cases[i][1]));
        assert_contains(refusal(s, text_of("set one value=%s", cases[i][2])),
                        "not a value of type");
    }
    Session *s = edited(SHAPED, "set w value=1e30; set one value=-1");
    assert_contains(refusal(s, "type w f16"), "do not fit");
    assert_contains(refusal(s, "type one ui64"), "do not fit");
}

static void an_edit_that_would_mislead_is_refused(void **state) {
    static const char *const cases[][2] = {
        {"set product transpose_c=true", "did you mean transpose_"},
        {"set product transpose_a=2", "not a value of type i1"},
        {"set leaky alpha=1e40", "not a value of type f32"},
        {"set pool padding=same", "not one of"},
        {"set pool ksize=[1, 2]", "at least 4"},
        {"set pool ksize=[1, 2, 2.5, 1]", "not a value of type i64"},
        {"set pool ksize=[1, 2, 2, 1", "expected a list"},
        {"set top index_type=f32", "cannot have f32"},
        {"set joined N=3", "number of its edges"},
        {"set split num_split=1", "its output 1 is read"},
        {"set x _output_shapes=[]", "`shape` changes those"},
        {"set text value=\"a\\q\"", "unknown escape"},
        {"shape x [1 4]", "not a shape"},
        {"bypass top", "readers of its output 1"},
        {"insert x NoOp", "gives no value"},
    };
    Session *s = opened(SHAPED);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal(s, cases[i][0]), cases[i][1]);
    assert_contains(refusal(opened(COND), "bypass gate"), "two sides");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(kind_carries_attributes_to_their_counterparts),
        TEST(kind_states_a_default_that_differs),
        TEST(kind_keeps_what_matters),
        TEST(kind_adjusts_results_and_operands),
        TEST(a_new_shape_is_followed_or_forgotten),
        TEST(a_more_exact_shape_loses_nothing),
        TEST(every_edit_revises_the_shapes_after_it),
        TEST(other_contents_reach_a_distant_shape),
        TEST(an_edit_that_keeps_a_shape_leaves_the_later_ones),
        TEST(many_outputs_change_type_at_once),
        TEST(stale_output_shapes_are_not_saved),
        TEST(element_types_reach_the_file_or_are_refused),
        TEST(a_variable_is_retyped_through_its_handle),
        TEST(results_follow_their_attributes),
        TEST(an_input_has_the_name_that_it_shows),
        TEST(strings_can_be_quoted_in_three_ways),
        TEST(a_value_must_fit_its_type),
        TEST(an_edit_that_would_mislead_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
