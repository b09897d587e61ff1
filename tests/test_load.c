/* `verify load`, its cures, and the initializers that passes must keep. */
#include "tests/support/editing.h"

#define CHECKS "docs/examples/checks/"

static Session *variant_of(const char *path, const char *old, const char *replacement) {
    return opened_text(strrchr(path, '/') + 1, replaced(contents_of(path), old, replacement));
}

static void only_the_lost_colocation_is_dropped(void **state) {
    Session *s = opened(CHECKS "colocation.pbtxt");
    assert_contains(problems_now(s), "error: y is colocated with weights");
    perform(s, "fix all");
    assert_contains(text_now(s), "_class = [\"loc:@x\"]");
    assert_string_equal(problems_now(saved_as(s, "out.pb")), "");
    s = opened(CHECKS "colocation.pbtxt");
    perform(s, "rename y z");
    assert_string_equal(problems_now(s), "");
    assert_string_equal(problems_now(saved_as(s, "out.pb")), "");
    assert_string_equal(problems_now(variant_of(CHECKS "colocation.pbtxt", "loc:@w", "w")), "");
}

static void an_unfilled_table_is_an_error_once_an_output_reads_it(void **state) {
    Session *s = opened(CHECKS "unfilled-table.pbtxt");
    assert_contains(problems_now(s), "warning: words is a table that nothing fills");
    perform(s, "outputs y");
    assert_contains(problems_now(s), "error: words is a table that nothing fills");
    s = variant_of(CHECKS "unfilled-table.pbtxt", "HashTableV2", "MutableHashTableV2");
    assert_string_equal(problems_now(s), "");
}

static Session *filled_table(const char *initializer) {
    const char *nodes = contents_of("tests/inputs/table-initializer.pbtxt");
    return opened_text("in.pbtxt", text_of("%s%s", contents_of(CHECKS "unfilled-table.pbtxt"),
                                           replaced(nodes, "init_all_tables", initializer)));
}

static void passes_keep_the_initializer_of_a_table_in_use(void **state) {
    static const char *const passes[] = {"prune", "optimize", "adapt tflite", "freeze"};
    static const char *const names[] = {"init_all_tables", "boot"};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        for (size_t k = 0; k < COUNT_OF(names); k++) {
            Session *s = filled_table(names[k]);
            assert_string_equal(problems_now(s), "");
            perform(s, text_of("outputs y; %s", passes[i]));
            assert_contains(nodes_now(s), "fill = LookupTableImportV2(words, ");
            assert_contains(nodes_now(s), text_of("%s = NoOp(^fill)", names[k]));
        }
    }
    Session *s = filled_table("init_all_tables");
    perform(s, "outputs id; prune");
    assert_string_equal(nodes_now(s), "id = Placeholder()\nfetch(id)\n");
}

static const char *problems_of_constant(const char *elements) {
    return problems_now(variant_of(CHECKS "short-constant.pbtxt",
                                   "tensor_content: \"\\000\\000\\200?\"", elements));
}

static void a_constant_must_fit_its_shape(void **state) {
    assert_contains(problems_of_constant("tensor_content: \"\\n\\\"_val:\\\\\\001\""),
                    "error: bias holds 9 bytes");
    assert_string_equal(problems_of_constant("tensor_content: \"12345678\""), "");
    assert_string_equal(problems_of_constant("float_val: 1"), "");
    assert_contains(problems_of_constant("float_val: [1, 2, 3]"), "warning: bias lists 3 values");
    assert_contains(problems_now(variant_of(CHECKS "short-constant.pbtxt", "size: 2", "size: -1")),
                    "error: bias is a constant, but dimension 0");
}

static void the_input_of_a_constant_becomes_a_control_input(void **state) {
    Session *s = opened(CHECKS "constant-input.pbtxt");
    perform(s, "fix all");
    assert_contains(nodes_now(saved_as(s, "out.pb")), "two = Const(^x)");
}

static void an_unregistered_op_gets_one_warning(void **state) {
    const char *problems = problems_now(opened(CHECKS "unregistered.pbtxt"));
    assert_int_equal(occurrences(problems, "warning:"), 1);
    assert_contains(problems, "the nearest op that it has is Relu");
}

static void counts_and_devices_are_mended_in_the_saved_file(void **state) {
    Session *s = opened(CHECKS "miscount.pbtxt");
    assert_int_equal(occurrences(problems_now(s), "error:"), 2);
    perform(s, "fix all");
    assert_string_equal(problems_now(saved_as(s, "out.pbtxt")), "");
    assert_contains(contents_of(scratch_path("out.pbtxt")), "i: 2");
    s = variant_of(CHECKS "miscount.pbtxt", "/task", "/replica:0/task:*/gpu:1");
    assert_lacks(problems_now(s), "device");
}

static Session *opened_with(const char *text) {
    return opened_text("in.pbtxt", text_of("node { name: 'x' op: 'Placeholder' attr { key: 'dtype' "
                                           "value { type: DT_FLOAT } } } %s",
                                           text));
}

static const char *problems_with(const char *text) {
    return problems_now(opened_with(text));
}

static void names_versions_and_the_library_are_checked(void **state) {
    static const char *const cases[][2] = {
        {"node { name: 'a b' op: 'NoOp' }", "error: a b is a name that TensorFlow refuses"},
        {"node { name: '_a' op: 'NoOp' }", "warning: _a starts with an underscore"},
        {"node { name: 'a' }", "error: a names no op"},
        {"node { name: 'a' op: 'LeakyRelu' input: 'x' attr { key: 'alpha' value { placeholder: "
         "'q' } } }",
         "error: a leaves its alpha to a caller"},
        {"versions { producer: -1 }", "error: @main has the producer version -1"},
        {"versions { bad_consumers: 2129 }", "warning: @main does not load in"},
        {"node { op: 'NoOp' }", "has no name"},
        {"node { name: 'a' op: 'Const' attr { key: 'dtype' value { type: DT_FLOAT } } attr { key: "
         "'value' value { tensor { dtype: DT_INT32 } } } }",
         "error: a has the dtype f32, but"},
        {"versions { min_consumer: 99999 }", "warning: @main loads only in"},
        {"library { function { signature { name: 'Abs' } } }", "error: @Abs has the name of"},
        {"library { function { signature { name: 'f' } } gradient { function_name: 'f' "
         "gradient_func: 'g' } }",
         "error: @f has the gradient @g"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(problems_with(cases[i][0]), cases[i][1]);
}

#define OF_FLOATS " attr { key: 'T' value { type: DT_FLOAT } } "
#define CALL "node { name: 'y' op: 'f' input: 'x' } "
#define NEGATION "node_def { name: 'n' op: 'Neg' input: 'a'" OF_FLOATS "} "
#define MAGNITUDE "node_def { name: 'm' op: 'Abs' input: 'a'" OF_FLOATS "} "
#define RETURN(tensor) "ret { key: 'r' value: '" tensor "' } "
#define FUNCTION(body)                                                         \
    "function { signature { name: 'f' input_arg { name: 'a' type: DT_FLOAT } " \
    "output_arg { name: 'r' type: DT_FLOAT } } " body "} "
#define LIBRARY(body) "library { " FUNCTION(body) "}"

static void a_function_may_be_in_the_library_twice(void **state) {
    const char *twice = CALL "library { " FUNCTION(NEGATION MAGNITUDE RETURN("n:y:0"))
        FUNCTION(MAGNITUDE NEGATION RETURN("n:y:0")) "}";
    assert_string_equal(problems_with(twice), "");
    assert_contains(problems_with(replaced(twice, "'Abs'", "'Sin'")), "defined a second time");
    Session *s = opened_with(twice);
    assert_contains(perform(s, "rename n k; feed x=2; run y"), "y = dense<-2.0>");
    assert_string_equal(problems_now(saved_as(s, "out.pb")), "");
}

static void a_control_ret_may_dangle(void **state) {
    const char *text =
        CALL LIBRARY(NEGATION RETURN("n:y:0") "control_ret { key: 'c' value: 'gone' }");
    assert_contains(problems_with(text), "warning: @f has the control_ret gone");
    assert_lacks(problems_with(text), "error");
    assert_contains(problems_with(replaced(text, "'gone'", "'a'")),
                    "error: @f has the control_ret");
}

static void an_empty_attribute_has_its_default_outside_functions(void **state) {
    Session *s = opened_with("node { name: 'b' op: 'Bucketize' input: 'x'" OF_FLOATS
                             "attr { key: 'boundaries' value {} } }"
                             "node { name: 'y' op: 'LeakyRelu' input: 'x'" OF_FLOATS
                             "attr { key: 'alpha' value {} } attr { key: '_mark' value {} } }");
    assert_string_equal(problems_now(s), "");
    assert_contains(perform(s, "feed x=-10; run y"), "y = dense<-2.0>");
    assert_contains(problems_with("node { name: 'y' op: 'Neg' input: 'x' attr { key: 'T' } }"),
                    "error: y needs a value");
    assert_contains(problems_with(CALL LIBRARY("node_def { name: 'n' op: 'Neg' input: 'a'" OF_FLOATS
                                               "attr { key: '_mark' value {} } }" RETURN("n:y:0"))),
                    "error: n has no value for its _mark");
}

static void a_fault_in_an_uncalled_function_is_a_warning(void **state) {
    const char *library = LIBRARY(RETURN("gone:y:0"));
    assert_contains(problems_with(library), "nothing calls @f");
    assert_lacks(problems_with(library), "error");
    assert_contains(problems_with(text_of(CALL "%s", library)), "error");
}

static void what_tensorflow_spells_otherwise_is_written_anew(void **state) {
    static const char *const cases[][2] = {
        {"node { name: 'y' op: 'Neg' input: '^x' input: 'x'" OF_FLOATS "}", "must come last"},
        {"node { name: 'y' op: 'NoOp' input: '^x:0' }", "a node's name alone"},
        {"node { name: 'y' op: 'Neg' input: 'x:'" OF_FLOATS "}", "no output follows"},
        {"node { name: 'y' op: 'AddN' input: 'x'" OF_FLOATS "}", "lacks the attribute N"},
        {"node { name: 'y' op: 'Neg' input: 'x'" OF_FLOATS
         "attr { key: '_output_shapes' value { list {} } } }",
         "its _output_shapes lists 0"},
        {CALL LIBRARY(NEGATION RETURN("n")), "an output goes by name"},
        {CALL LIBRARY(RETURN("a:1")), "an argument has only one output"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Session *s = opened_with(cases[i][0]);
        assert_contains(problems_now(s), cases[i][1]);
        perform(s, "fix all");
        assert_string_equal(problems_now(saved_as(s, "out.pb")), "");
    }
}

static void an_undefined_input_is_one_error(void **state) {
    const char *problems = problems_with(
        "node { name: 'a' op: 'Mul' input: 'x' input: 'gone' }"
        "node { name: 'y' op: 'Neg' input: 'a' attr { key: 'T' value { type: DT_FLOAT } } }");
    assert_int_equal(occurrences(problems, "error:"), 1);
    assert_contains(problems, "a uses gone, which is not defined");
}

static void a_merge_may_differ_in_one_predicate_only(void **state) {
    assert_contains(problems_now(opened(CHECKS "nested-predicates.mlir")),
                    "error: y merges values that differ in more than one predicate");
    assert_lacks(problems_now(variant_of(CHECKS "nested-predicates.mlir", "%yes, %q", "%yes, %p")),
                 "error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_the_lost_colocation_is_dropped),
        TEST(an_unfilled_table_is_an_error_once_an_output_reads_it),
        TEST(passes_keep_the_initializer_of_a_table_in_use),
        TEST(a_constant_must_fit_its_shape),
        TEST(the_input_of_a_constant_becomes_a_control_input),
        TEST(an_unregistered_op_gets_one_warning),
        TEST(counts_and_devices_are_mended_in_the_saved_file),
        TEST(names_versions_and_the_library_are_checked),
        TEST(a_function_may_be_in_the_library_twice),
        TEST(a_control_ret_may_dangle),
        TEST(an_empty_attribute_has_its_default_outside_functions),
        TEST(a_fault_in_an_uncalled_function_is_a_warning),
        TEST(what_tensorflow_spells_otherwise_is_written_anew),
        TEST(an_undefined_input_is_one_error),
        TEST(a_merge_may_differ_in_one_predicate_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
