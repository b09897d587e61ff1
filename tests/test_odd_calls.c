/* Calls of ops that no real model makes, on which a kernel or a shape rule once went wrong. */
#include "tests/support/editing.h"

static Session *with_ops(const char *lines) {
    return opened_text("in.mlir", text_of("func.func @main() {\n%s\nreturn\n}\n", lines));
}

static const char *constant(const char *name, const char *value, const char *type) {
    return text_of("%%%s = \"tf.Const\"() {value = dense<%s> : tensor<%s>} : () -> tensor<%s> "
                   "loc(\"%s\")\n",
                   name, value, type, type, name);
}

static const char *input(const char *name, const char *type) {
    return text_of("%%%s = \"tf.Placeholder\"() : () -> tensor<%s> loc(\"%s\")\n", name, type,
                   name);
}

static void a_size_that_would_wrap_around_is_unknown(void **state) {
    Session *s = with_ops(text_of(
        "%s%s%s"
        "%%shape = \"tf.Shape\"(%%x) : (tensor<?x65536xf32>) -> tensor<2xi32>\n"
        "%%sizes = \"tf.Mul\"(%%shape, %%by) : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>\n"
        "%%y = \"tf.Fill\"(%%sizes, %%one) : (tensor<2xi32>, F) -> tensor<*xf32> loc(\"y\")",
        input("x", "?x65536xf32"), constant("by", "65536", "i32"), constant("one", "1.0", "f32")));
    assert_contains(perform(s, "shapes y"), "tensor<?x?xf32>");
}

static void a_constant_has_the_dtype_of_its_value(void **state) {
    Session *s = with_ops(
        "%c = \"tf.Const\"() {value = dense<7> : tensor<90000xi64>} : () -> tensor<90000xf32>\n"
        "%y = \"tf.Sin\"(%c) : (tensor<90000xf32>) -> tensor<90000xf32> loc(\"y\")");
    assert_contains(problems_in(session_module(s), check_named(STR("shapes"))),
                    "its x cannot be i64");
}

static void a_result_must_have_a_dtype_that_its_op_allows(void **state) {
    Session *s =
        with_ops(text_of("%s%%y = \"tf.Shape\"(%%x) : (tensor<2xf32>) -> tensor<1x!tf_type.string> "
                         "loc(\"y\")",
                         constant("x", "1.0", "2xf32")));
    assert_contains(attempt(s, "run y"), "its output cannot be !tf_type.string");
}

static void a_batch_norm_of_unknown_rank_may_have_five_dimensions(void **state) {
    Session *s = with_ops(
        text_of("%s%s%%y:5 = \"tf.FusedBatchNorm\"(%%x, %%c, %%c, %%c, %%c) : (tensor<*xf32>, "
                "tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<*xf32>, "
                "tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) loc(\"y\")",
                input("x", "*xf32"), constant("c", "1.0", "3xf32")));
    assert_contains(perform(s, "shapes y"), "y:0 tensor<*xf32>");
    assert_contains(perform(s, "shapes y"), "y:1 tensor<3xf32>");
}

static void what_is_reversed_may_be_a_scalar(void **state) {
    Session *s = with_ops(text_of("%s%s%%y = \"tf.Reverse\"(%%x, %%axes) : (tensor<*xf32>, "
                                  "tensor<2xi1>) -> tensor<*xf32> loc(\"y\")",
                                  input("x", "*xf32"), constant("axes", "true", "2xi1")));
    assert_contains(perform(s, "shapes y"), "tensor<*xf32>");
}

static Session *with_counter(const char *zero, const char *dtype) {
    return with_ops(text_of(
        "%s%%v = \"tf.VarHandleOp\"() {shared_name = \"v\"} : () -> tensor<!tf_type.resource>\n"
        "\"tf.AssignVariableOp\"(%%v, %%zero) : (tensor<!tf_type.resource>, tensor<%s>) -> ()\n"
        "%%y = \"tf.ResourceCountUpTo\"(%%v) {limit = 3} : (tensor<!tf_type.resource>) -> "
        "tensor<i64> loc(\"y\")",
        constant("zero", zero, dtype), dtype));
}

static void a_counter_must_have_the_dtype_of_its_variable(void **state) {
    assert_contains(attempt(with_counter("0", "i32"), "run"), "a variable of i32 as one of i64");
    assert_contains(attempt(with_counter("0.0", "f32"), "run"), "a variable of f32 as one of i64");
}

/* The indices' dimensions and a row's are together more than a shape can have. */
static void updates_must_fit_the_deepest_indices(void **state) {
    const char *deep = "9x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xi64";
    const char *constants =
        text_of("%s%s", constant("at", "0", deep), constant("new", "1.0", "1x2xf32"));
    Session *s = with_ops(text_of(
        "%s%%v = \"tf.VarHandleOp\"() {shared_name = \"v\"} : () -> tensor<!tf_type.resource>\n"
        "\"tf.AssignVariableOp\"(%%v, %%new) : (tensor<!tf_type.resource>, tensor<1x2xf32>) -> ()\n"
        "\"tf.ResourceScatterAdd\"(%%v, %%at, %%new) : (tensor<!tf_type.resource>, tensor<%s>, "
        "tensor<1x2xf32>) -> ()",
        constants, deep));
    assert_contains(attempt(s, "run"), "its updates have too few dimensions");
    s = with_ops(text_of(
        "%s%%t = \"tf.MutableHashTableOfTensorsV2\"() {key_dtype = i64, value_dtype = f32, "
        "value_shape = #tf_type.shape<2>} : () -> tensor<!tf_type.resource>\n"
        "\"tf.LookupTableInsertV2\"(%%t, %%at, %%new) : (tensor<!tf_type.resource>, tensor<%s>, "
        "tensor<1x2xf32>) -> ()",
        constants, deep));
    assert_contains(attempt(s, "run"), "its values have too few dimensions");
}

static Session *with_update_of_rows(const char *shape) {
    return with_ops(text_of(
        "%s%s%s%s%%y = \"tf.TensorStridedSliceUpdate\"(%%x, %%from, %%by, %%by, %%new) : "
        "(tensor<%s>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<5xf32>) -> tensor<*xf32>",
        input("x", shape), constant("from", "0", "1xi32"), constant("by", "1", "1xi32"),
        constant("new", "1.0", "5xf32"), shape));
}

static void only_a_slice_that_is_surely_empty_takes_any_value(void **state) {
    const Check *shapes = check_named(STR("shapes"));
    assert_string_equal(problems_in(session_module(with_update_of_rows("0x3xf32")), shapes), "");
    assert_contains(problems_in(session_module(with_update_of_rows("?x3xf32")), shapes), "3 and 5");
}

static void a_sparse_product_of_strings_is_unknown(void **state) {
    Session *s = with_ops(text_of(
        "%s%s%s%s%%y = \"tf.SparseTensorDenseMatMul\"(%%at, %%a, %%sizes, %%b) : (tensor<1x2xi64>, "
        "tensor<1x!tf_type.string>, tensor<2xi64>, tensor<1x1x!tf_type.string>) -> "
        "tensor<*x!tf_type.string> loc(\"y\")",
        constant("at", "0", "1x2xi64"), constant("a", "\"a\"", "1x!tf_type.string"),
        constant("sizes", "1", "2xi64"), constant("b", "\"b\"", "1x1x!tf_type.string")));
    assert_contains(perform(s, "run y"), "y = unknown");
}

static void a_node_without_a_kind_has_no_replacement(void **state) {
    Session *s = opened_text(
        "in.pbtxt",
        "node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } }\n"
        "node { name: 'y' input: 'x' }\n");
    perform(s, "outputs y; adapt tflite");
    assert_contains(nodes_now(s), "y = (x)");
}

static void strings_agree_only_if_they_are_equal(void **state) {
    Tensor *a = tensor_zeros(DTYPE_STRING, &SHAPE(2)), *b = tensor_zeros(DTYPE_STRING, &SHAPE(2));
    *tensor_string(a, 1) = *tensor_string(b, 1) = STR("left");
    assert_true(tensors_agree(a, b));
    *tensor_string(b, 1) = STR("right");
    assert_false(tensors_agree(a, b));
    tensor_release(a);
    tensor_release(b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_size_that_would_wrap_around_is_unknown),
        TEST(a_constant_has_the_dtype_of_its_value),
        TEST(a_result_must_have_a_dtype_that_its_op_allows),
        TEST(a_batch_norm_of_unknown_rank_may_have_five_dimensions),
        TEST(what_is_reversed_may_be_a_scalar),
        TEST(a_counter_must_have_the_dtype_of_its_variable),
        TEST(updates_must_fit_the_deepest_indices),
        TEST(only_a_slice_that_is_surely_empty_takes_any_value),
        TEST(a_sparse_product_of_strings_is_unknown),
        TEST(a_node_without_a_kind_has_no_replacement),
        TEST(strings_agree_only_if_they_are_equal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
