/* What MLIR's language reference allows and forbids, and MLIR as people paste it. */
#include "tests/support/editing.h"

#define RESOURCES "tests/inputs/resources.mlir"

static const char *problems_of(const char *text) {
    Module *module = parsed(text);
    assert_string_equal(printed(module, FORM_SOURCE), text);
    return problems_in(module, CHECK_IR);
}

static const char *with_attribute(const char *value) {
    return text_of("module attributes {t.a = %s} {}\n", value);
}

static void allowed_values_are_read(void **state) {
    static const char *const values[] = {"255 : i8",
                                         "-128 : si8",
                                         "- 1",
                                         "18446744073709551615",
                                         "18446744073709551616 : i128",
                                         "0xFFFF : f16",
                                         "array<i1: true>",
                                         "array<f32>",
                                         "affine_set<(d0) : (d0>=0, d0<=5)>",
                                         "#t.a-b<1>",
                                         "#t.a : i32",
                                         "#loc12",
                                         "tensor<2xvector<[4]xf32>>",
                                         "tuple<>",
                                         "memref<2x?xf32, strided<[?, 1]>, 1>",
                                         "f8E4M3FN"};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_string_equal(problems_of(with_attribute(values[i])), "");
}

static void forbidden_values_are_errors(void **state) {
    static const char *const values[][2] = {
        {"256 : i8", "out of the range of i8"},
        {"128 : si8", "out of the range"},
        {"-1 : ui8", "out of the range"},
        {"18446744073709551616", "out of the range of i64"},
        {"9223372036854775808 : index", "out of the range of index"},
        {"0x10000 : f16", "out of the range"},
        {"1 : none", "cannot have the type"},
        {"array<i8: 300>", "fits i8"},
        {"array<f32: 1>", "fits f32"},
        {"dense<200> : tensor<si8>", "not of its element type"},
        {"dense_resource<r> : i32", "needs a shape"},
        {"[#nowhere]", "#nowhere is not defined"},
        {"tuple<!nowhere>", "!nowhere is not defined"},
        {"{\"\" = 1}", "cannot be empty"},
        {"tensor<2xnone>", "cannot be of type none"},
        {"tensor<*xf32, 1>", "encoding"},
        {"vector<?xf32>", "sizes"},
        {"complex<index>", "integers or floats"},
        {"f8E9", "expected a type"},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        assert_contains(problems_of(with_attribute(values[i][0])), values[i][1]);
}

static void aliases_have_dashes_and_stand_for_signatures(void **state) {
    const char *text = "!to-int = (f32) -> i32\n"
                       "func.func @f(%a: f32) -> i32 {\n"
                       "  %0 = \"t.round\"(%a) : !to-int loc(#at-end)\n"
                       "  return %0 : i32 loc(#lost)\n"
                       "}\n"
                       "#at-end = loc(\"rounded\")\n";
    assert_string_equal(problems_of(text), "");
    assert_contains(printed(parsed(text), FORM_GENERIC), "(%a) : (f32) -> i32");
    assert_contains(problems_of(replaced(text, "(f32) ->", "() ->")), "0 types are given");
    assert_contains(problems_of(replaced(text, "(f32) -> i32", "f32")), "a function type");
    assert_contains(problems_of("#a.b = 1\n"), "without a dot");
}

static void resources_reach_runs_shapes_and_graphdefs(void **state) {
    Session *s = opened(RESOURCES);
    assert_string_equal(problems_now(s), "");
    assert_contains(perform(s, "shapes filled"), "tensor<1x3xf32>");
    assert_contains(output_of("print generic", RESOURCES), "dense_resource<half> : tensor<f32>");
    Session *both[] = {s, saved_as(s, "out.pb")};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        assert_contains(perform(both[i], "run filled"), "[[0.5, 0.5, 0.5]]");
        assert_contains(perform(both[i], "run flags"), "[true, false, true]");
    }
}

static void a_resource_without_all_its_data_is_not_saved(void **state) {
    const char *text = contents_of(RESOURCES), *save = text_of("save %s", scratch_path("out.pb"));
    Session *s = opened_text("elided.mlir", replaced(text, "<half>", "<__elided__>"));
    assert_string_equal(problems_now(s), "");
    assert_contains(refusal(s, save), "its values are not in this file");
    s = opened_text("short.mlir", replaced(text, "03000000\"", "\""));
    assert_contains(problems_now(s), "does not have the shape");
    assert_contains(refusal(s, save), "not saved");
    assert_contains(problems_of(replaced(text, "0x40", "0x03")), "a power of two");
}

static void diff_sees_the_data_of_resources(void **state) {
    const char *other =
        scratch_file("other.mlir", replaced(contents_of(RESOURCES), "003F", "0040"));
    assert_contains(run_islet("-c", text_of("diff %s", other), RESOURCES).out, "<half>");
}

static void tfg_has_its_own_return_and_control_tokens(void **state) {
    const char *text = contents_of("tests/inputs/tfg.mlir");
    assert_string_equal(problems_of(text), "");
    assert_contains(printed(parsed(text), FORM_CUSTOM), "Square(%side) [%side.ctl]");
    assert_contains(problems_of(replaced(text, "%side.ctl", "%edge.ctl")), "not defined");
}

static const char *with_line_ends(const char *text, const char *before, const char *after) {
    Buf out = {0};
    for (Str rest = str_of(text); rest.len;) {
        Str line = str_cut(&rest, '\n');
        buf_printf(&out, "%s%.*s%s", before, STR_ARG(line), after);
    }
    return kept(&out);
}

static void pasted_text_is_the_same_module(void **state) {
    const char *clean = contents_of(RESOURCES), *expected = output_of("print generic", RESOURCES);
    const char *fenced = text_of("It fails:\n```mlir\n%s```\nWhy?", clean);
    const char *forms[] = {fenced,
                           text_of("%s```\nWhy?\n", clean),
                           text_of("~~~\n%s", clean),
                           text_of("You wrote:\n%s", with_line_ends(clean, "> ", "\n")),
                           with_line_ends(fenced, "> > ", "\n"),
                           replaced(clean, " = ", "\u00A0=\u00A0"),
                           replaced(replaced(clean, "\"", "“"), "\"", "”"),
                           with_line_ends(fenced, "", "\r")};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_string_equal(output_of("print generic", scratch_file("a.mlir", forms[i])), expected);
        assert_string_equal(output_of("print generic", scratch_file("a.txt", forms[i])), expected);
    }
    const char *faulty = scratch_file("b.mlir", replaced(fenced, "%1#0", "%9"));
    assert_contains(problems_now(opened(faulty)), ":7:");
    const char *report = "I ran\n```\nconvert()\n```\n"
                         "note: see current operation: %0 = \"t.odd\"() : () -> i32\n";
    assert_contains(output_of("print", scratch_file("report.txt", report)), "t.odd");
    const char *two = with_line_ends("module @a {\n}\n// -----\nmodule @b {\n}\n", "", "\r");
    assert_lacks(output_of("stage 2; print", scratch_file("c.mlir", two)), "@a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(allowed_values_are_read),
        TEST(forbidden_values_are_errors),
        TEST(aliases_have_dashes_and_stand_for_signatures),
        TEST(resources_reach_runs_shapes_and_graphdefs),
        TEST(a_resource_without_all_its_data_is_not_saved),
        TEST(diff_sees_the_data_of_resources),
        TEST(tfg_has_its_own_return_and_control_tokens),
        TEST(pasted_text_is_the_same_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
