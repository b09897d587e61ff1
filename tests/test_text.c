/* Reading and writing MLIR text. */
#include "ir/naming.h"
#include "ir/text/parse.h"
#include "tests/support/random.h"

enum { SEEDS = 300 };

static void types_are_interned_under_todays_spelling(void **state) {
    static const char *const spellings[][2] = {
        {"tensor< 2 x ? x f32 >", "tensor<2x?xf32>"},
        {"tensor<0x4xui8>", "tensor<0x4xui8>"},
        {"tensor<*x!tf.resource<tensor<complex<f32>>>>",
         "tensor<*x!tf_type.resource<tensor<complex<f32>>>>"},
        {"(i1,index)->(bf16)", "(i1, index) -> bf16"},
        {"!quant.uniform<i8<-127:127>:f32, 0.5>", "!quant.uniform<i8<-127:127>:f32, 0.5>"},
    };
    Module *module = parsed("");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const Type *type = parse_type_text(module, spellings[i][0], NULL);
        assert_non_null(type);
        assert_string_equal(type->text.ptr, spellings[i][1]);
        assert_ptr_equal(type, type_named(module, spellings[i][1]));
    }
    const char *wrong[] = {"tensor<2f32>",        "f33",        "!tf_type.int33ref",
                           "!tf_executor.ticket", "tensor<f32", "!undefined"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_null(parse_type_text(module, wrong[i], NULL));
}

static void attributes_print_as_they_were_written(void **state) {
    static const char *const attributes[] = {
        "-3 : i8",
        "1.5e-03 : f32",
        "0x7F800000 : f32",
        "\"a\\0Ab\\22\"",
        "[unit, true, @f, @a::@b]",
        "{\"odd key\" = f32, flag}",
        "dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>",
        "array<i32: 1, 2>",
        "#tf_type.func<@f, {n = #tf_type.shape<?x3>}>",
        "affine_map<(d0) -> (d0 + 1)>",
        "#other<kind \"}>\">",
        "dense_resource<__elided__> : tensor<9xf32>",
    };
    Module *module = parsed("");
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const Attr *attr = parse_attr_text(module, attributes[i], NULL);
        assert_non_null(attr);
        Buf text = {0};
        print_attr_to(&text, module, attr);
        assert_string_equal(kept(&text), attributes[i]);
    }
    assert_null(parse_attr_text(module, "{a = 1, a = 2}", NULL));
    assert_null(parse_attr_text(module, "1 : f32", NULL));
}

static void custom_syntax_has_the_right_generic_form(void **state) {
    static const char *const forms[][2] = {
        {"%0:3 = tf_executor.Switch %a, %p : F",
         "\"tf_executor.Switch\"(%a, %p) : (F, tensor<i1>) -> (F, F, C)"},
        {"%0:3 = tf_executor.SwitchN %a, %i of 2 : F",
         "\"tf_executor._SwitchN\"(%a, %i) <{num_outs = 2 : i64}> : (F, tensor<i32>) -> (F, F, C)"},
        {"%0:3 = tf_executor.Merge %a, %b, %c : F",
         "\"tf_executor.Merge\"(%a, %b, %c) : (F, F, C) -> (F, tensor<i32>, C)"},
        {"%0:2 = tf_executor.Enter %a frame \"f\" parallel_iterations 3 constant : F {T = f32}",
         "<{frame_name = \"f\", is_constant = true, parallel_iterations = 3 : i64}> {T = f32} : "
         "(F) -> (F, C)"},
        {"tf_executor.NextIteration.Sink [%t] %a, %c : F",
         "(%t, %a, %c) : (!tf_executor.token, F, C) -> ()"},
        {"%0 = tf_executor.ControlTrigger\n%1 = tf_executor.ControlTrigger %0",
         "%0 = \"tf_executor.ControlTrigger\"() : () -> C"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_contains(printed(parsed(graph_with(forms[i][0])), FORM_GENERIC),
                        abbreviated(forms[i][1]));
}

static void an_empty_trigger_is_written_so_that_it_can_be_read(void **state) {
    assert_contains(printed(parsed(graph_with("%0 = tf_executor.ControlTrigger")), FORM_CUSTOM),
                    "ControlTrigger {}\n");
}

static void names_come_from_locations(void **state) {
    static const char *const locations[][2] = {
        {"loc(\"a/b\")", "a/b"},
        {"loc(#named)", "in/alias"},
        {"loc(fused[\"Mul:\", \"scale@body\"])", "scale"},
        {"loc(callsite(\"inner\"(\"m.py\":3:1) at \"outer\"))", "inner"},
        {"loc(\"caf\\C3\\A9\")", "café"},
        {"loc(\"m.py\":3:1)", ""},
        {"loc(#circle)", ""},
    };
    Module *module = parsed("#named = loc(fused[#kind, \"in/alias\"])\n#kind = "
                            "loc(\"Add:\")\n#circle = loc(#circle)\n");
    for (size_t i = 0; i < COUNT_OF(locations); i++)
        assert_string_equal(
            text_of("%.*s", STR_ARG(location_name(module, str_of(locations[i][0])))),
            locations[i][1]);
}

static void an_op_that_fails_after_its_region_has_a_piece_for_each_part(void **state) {
    static const char *const texts[] = {
        "func.func private @f(tensor<i32>) loc(\n",
        "%a:2 = tf_executor.island wraps \"tf.A\"() : () -> i32 loc(\"a\") loc(\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Module *module = parsed(texts[i]);
        const Op *op = op_body(module->root)->first;
        assert_true(op->flags & OP_VERBATIM);
        assert_int_equal(op_pieces(op)[op_piece_count(op) - 1].hole, HOLE_END);
        assert_string_equal(printed(module, FORM_SOURCE), texts[i]);
    }
}

static void a_syntax_error_costs_only_its_own_op(void **state) {
    static const char *const slips[][2] = {
        {"%0:2 = tf_executor.Exit %a F", "in:3:28: error: expected ':', but found 'tensor'"},
        {"%0:2 = tf_executor.island wraps \"tf.Neg\"(%a : (F) -> F",
         "expected ',' or ')', but found ':'"},
        {"%0:2 = tf_executor.island wraps \"tf.Neg(%a) : (F) -> F", "no closing quote"},
        {"%0:2 = tf_executor.island wraps \"tf.Neg\"(%a) {k = [1, 2} : (F) -> F",
         "expected ',' or ']'"},
        {"%0:2 = tf_executor.Exist %a : F", "there is no op called tf_executor.Exist"},
        {"%0:3 = tf_executor.Exit %a : F", "has 2 results, but 3 are named"},
        {"%0:2 =", "expected an op, but the line ends"},
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        const char *text = graph_with(
            text_of("%s\n%%1:2 = tf_executor.Exit %%0#0 : F\n%%2:2 = tf_executor.Exit %%lost : F",
                    slips[i][0]));
        const char *problems = problems_in(parsed(text), CHECK_IR);
        assert_contains(problems, slips[i][1]);
        assert_contains(problems,
                        "in:5:25: error: %2 (tf_executor.Exit) uses %lost, which is not defined");
        assert_int_equal(occurrences(problems, "error:"), 2);
    }
}

static void a_missing_brace_is_reported_where_it_opens(void **state) {
    assert_contains(problems_in(parsed("func.func @f() {\n  return\n"), CHECK_IR),
                    "in:1:16: error: this '{' is never closed");
}

static void printing_and_parsing_give_the_same_ir(void **state) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Module *module = parsed(random_executor_module(&(Random){seed}));
        assert_string_equal(problems_in(module, CHECK_IR), "");
        assert_same_ir(parsed(printed(module, FORM_GENERIC)), module);
        assert_same_ir(parsed(printed(module, FORM_CUSTOM)), module);
        end_test(state);
    }
}

static void damaged_text_opens_and_is_kept(void **state) {
    for (uint64_t seed = 0; seed < 4 * SEEDS; seed++) {
        Random random = {seed};
        const char *text = random_damage(&random, random_executor_module(&random));
        Module *module = parsed(text);
        problems_in(module, DEFAULT_CHECKS);
        printed(module, FORM_GENERIC);
        assert_string_equal(printed(module, FORM_SOURCE), text);
        end_test(state);
    }
}

/* Each line begins as the one before it does, so the parser is tempted to reuse what it read. */
static void an_op_that_resembles_the_last_keeps_its_own_parts(void **state) {
    static const char text[] = "%a = \"t.op\"() {n = 1} : () -> i3\n"
                               "%b = \"t.op\"() {n = 1} : () -> i32\n"
                               "%c = \"t.op\"() {n = 1} : () -> i32 loc(\"c\")\n"
                               "%d = \"t.op\"() {n = 12} : () -> i32\n"
                               "%e = \"t.op\"(%b) : (i32) -> i32\n"
                               "%f = \"t.op\"(%c) : (i32) -> i32\n";
    assert_string_equal(printed(parsed(text), FORM_GENERIC), text);
    assert_contains(
        problems_in(parsed(text_of("%s%%g = \"t.op\"(%%b, %%c) : (i32) -> i32\n", text)), CHECK_IR),
        "in:7:27: error: 1 type is given for 2 operands");
    const Module *similar = parsed("t.op {}\nt.op {}\nt.ops {}\n");
    assert_true(op_is(op_body(similar->root)->last, "t.ops"));
}

static void names_that_end_in_one_number_are_told_apart(void **state) {
    static const char *const names[] = {
        "7",   "07",  "007", "0",   "00",  "70", "a7", "b_7", "1000000007", "99999999999999999999",
        "ab7", "ac7", "ac8", "ab8", "a07", "ab"};
    Buf text = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        buf_printf(&text, "%%%s = \"t.make\"() : () -> i%zu\n", names[i], i + 1);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        buf_printf(&text, "\"t.use\"(%%%s) : (i%zu) -> ()\n", names[i], i + 1);
    const char *sound = kept(&text);
    assert_string_equal(problems_in(parsed(sound), CHECK_IR), "");
    assert_contains(
        problems_in(parsed(text_of("%s\"t.use\"(%%c7) : (i1) -> ()\n", sound)), CHECK_IR),
        "uses %c7, which is not defined");
}

static void an_alias_is_defined_once(void **state) {
    Buf text = {0};
    for (int i = 1; i <= 40; i++)
        buf_printf(&text, "!t%d = i%d\n\"t.make\"() : () -> !t%d\n", i, i, i);
    const char *sound = kept(&text);
    int width = 0;
    each_op (op, op_body(parsed(sound)->root))
        assert_string_equal(op->results->type->text.ptr, text_of("i%d", ++width));
    assert_int_equal(width, 40);
    static const char *const again[] = {"!t7 = f32\n", "!t40 = f32\n",
                                        "#here = loc(\"a\")\n#here = loc(\"b\")\n"};
    for (size_t i = 0; i < COUNT_OF(again); i++) {
        const char *faulty = text_of("%s%s\"t.last\"() : () -> ()\n", sound, again[i]);
        assert_int_equal(occurrences(problems_in(parsed(faulty), CHECK_IR), "error"), 1);
        assert_contains(problems_in(parsed(faulty), CHECK_IR), "is defined a second time");
        assert_string_equal(printed(parsed(faulty), FORM_SOURCE), faulty);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(types_are_interned_under_todays_spelling),
        TEST(attributes_print_as_they_were_written),
        TEST(custom_syntax_has_the_right_generic_form),
        TEST(an_empty_trigger_is_written_so_that_it_can_be_read),
        TEST(names_come_from_locations),
        TEST(an_op_that_resembles_the_last_keeps_its_own_parts),
        TEST(names_that_end_in_one_number_are_told_apart),
        TEST(an_alias_is_defined_once),
        TEST(an_op_that_fails_after_its_region_has_a_piece_for_each_part),
        TEST(a_syntax_error_costs_only_its_own_op),
        TEST(a_missing_brace_is_reported_where_it_opens),
        TEST(printing_and_parsing_give_the_same_ir),
        TEST(damaged_text_opens_and_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
