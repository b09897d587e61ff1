/* What converters leave behind: logs, dump folders, other dialects and old spellings. */
#include "tests/support/editing.h"

static const char *module_of(const char *op) {
    return abbreviated(text_of("module {\n  func.func @main(%%a: F) -> F {\n"
                               "    %%0 = \"%s\"(%%a) : (F) -> F\n    return %%0 : F\n  }\n}\n",
                               op));
}

static const char *pass_log(void) {
    return text_of("I0101 12:00:00 converter.cc:10] Starting\n"
                   "// -----// IR Dump After Import (import) //----- //\n%s\n"
                   "W0101 12:00:01 lower.cc:20] Lowering\n"
                   "// -----// IR Dump After Lower (lower) //----- //\n%s"
                   "Traceback (most recent call last):\n  File \"convert.py\", line 1\n",
                   module_of("tf.Abs"), replaced(module_of("tfl.abs"), "(%a) :", "(%b) :"));
}

static void a_log_opens_as_stages(void **state) {
    const char *path = scratch_file("passes.log", pass_log());
    Session *s = opened(path);
    assert_string_equal(perform(s, "stages"),
                        "*  1  After Import (import)\n   2  After Lower (lower)\n");
    assert_string_equal(problems_now(s), "");
    perform(s, "stage 2");
    assert_contains(problems_now(s), "in:14:");
    assert_lacks(text_now(s), "Traceback");
    assert_contains(refusal(s, "next-stage"), "there are 2 stages");
    perform(s, "rewire %0 0 %a; previous-stage");
    assert_contains(perform(s, "stages"), "(lower) [+]");
}

static void a_log_may_be_captured_from_a_terminal(void **state) {
    const char *log =
        replaced(pass_log(), "// -----// IR Dump After Lower (lower)",
                 " 50%|##  |\r100%|####|\r\033[1;32m// -----// IR Dump After\033[0m Lower");
    Buf bytes = {0};
    buf_add(&bytes, STR("\0\0"));
    buf_puts(&bytes, log);
    Session *s = opened(scratch_bytes("passes.log", buf_str(&bytes)));
    buf_free(&bytes);
    assert_contains(perform(s, "stage 2"), "Stage 2 of 2: After Lower");
    assert_contains(problems_now(s), "in:14:");
    const char *damaged = scratch_bytes("in.mlir", STR("module {\n\0}\n"));
    assert_contains(run_islet("-c", "", damaged).err, "line 2: a NUL byte");
}

static void a_module_that_lost_its_indentation_is_read_whole(void **state) {
    const char *flat = module_of("tf.Abs");
    while (strstr(flat, "\n "))
        flat = replaced(flat, "\n ", "\n");
    const char *uneven = replaced(module_of("tf.Abs"), "    return", "return");
    assert_string_equal(text_now(opened_text("flat", flat)), flat);
    assert_string_equal(text_now(opened_text("uneven", uneven)), uneven);
    Session *s = opened_text("flat.log", replaced(pass_log(), module_of("tf.Abs"), flat));
    assert_int_equal(s->document.stages.count, 2);
    assert_contains(text_now(s), flat);
    assert_string_equal(problems_now(s), "");
}

static void saving_a_stage_spares_its_log(void **state) {
    const char *path = scratch_file("passes.log", pass_log());
    Session *s = opened(path);
    assert_contains(refusal(s, "save"), "no file of its own");
    assert_contains(refusal(s, text_of("save %s", path)), "is the dump");
    assert_string_equal(contents_of(path), pass_log());
    assert_same_ir(session_module(saved_as(s, "one.mlir")), parsed(module_of("tf.Abs")));
}

static void split_marks_and_quoted_ops_are_stages_too(void **state) {
    Session *s = opened_text("two.mlir",
                             text_of("%s// -----\n%s", module_of("tf.Abs"), module_of("tf.Neg")));
    perform(s, "stage 2");
    assert_string_equal(text_now(s), module_of("tf.Neg"));
    s = opened_text("error.log",
                    "a.py:3:1: error: no such kernel\n"
                    "a.py:3:1: note: see current operation: %7 = \"tf.Erf\"(%6) : (F) -> F\n");
    assert_contains(perform(s, "show %7"), "tf.Erf");
    assert_string_equal(problems_now(s), "");
    assert_contains(run_islet("-c", "", scratch_file("plain.log", "It failed.\n")).err, "--log");
}

static void a_split_mark_is_found_after_any_amount_of_indented_text(void **state) {
    const char *lines = "";
    for (int count = 0; count < 300; count++) {
        Session *s = opened_text("two.mlir", text_of("module {\n%s  }\n// -----\n%s", lines,
                                                     replaced(module_of("tf.Neg"), "module {",
                                                              text_of("module {\n%s", lines))));
        assert_int_equal(s->document.stages.count, 2);
        lines = text_of("%s  //\n", lines);
    }
}

static void a_folder_opens_in_pass_order(void **state) {
    static const char *const names[] = {"00000001.fuse_before.mlir", "00000001.fuse_after.mlir",
                                        "00000002.cse_after.mlir", "00000010.a_after.mlir"};
    for (size_t i = COUNT_OF(names); i--;)
        scratch_file(text_of("dump/%s", names[i]), module_of(text_of("pass.number%zu", i)));
    Session *s = opened(scratch_path("dump"));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_contains(perform(s, text_of("stage %zu", i + 1)), names[i]);
        assert_contains(text_now(s), text_of("pass.number%zu", i));
    }
}

static void standard_input_and_gzip_are_read(void **state) {
    const char *packed = scratch_path("in.mlir.gz");
    output_of(text_of("save %s", packed), MIXED);
    assert_int_equal(run_program(packed, (const char *[]){"gzip", "-t", NULL}).status, 0);
    assert_string_equal(
        run_program(packed, (const char *[]){islet_path(), "-c", "print", "-", NULL}).out,
        contents_of(MIXED));
}

static void ops_of_unknown_dialects_have_edges(void **state) {
    Session *s = opened(MIXED);
    assert_string_equal(problems_now(s), "");
    assert_contains(perform(s, "show %new"), "1 ← %abs");
    assert_contains(perform(s, "show %acc"), "→ %erf");
    perform(s, "rewire %new 1 %sum; rename %abs %size; bypass %erf");
    const char *wanted = replaced(contents_of(MIXED), "with %abs]", "with %sum]");
    wanted = replaced(replaced(wanted, "%abs =", "%size ="), "add %abs", "add %size");
    wanted = replaced(wanted,
                      "%erf = \"tf.Erf\"(%acc) : (tensor<4xf32>) -> tensor<4xf32>\n"
                      "      scf.yield %erf",
                      "scf.yield %acc");
    assert_string_equal(text_now(s), wanted);
    assert_contains(refusal(s, "set %new speed=2"), "use `edit`");
}

static void an_old_spelling_is_kept_in_edited_lines(void **state) {
    Session *s = opened(OLD_SPELLING);
    assert_string_equal(problems_now(s), "");
    perform(s, "shape feed 3; set %0 device=cpu; set %cst value=2; rename @main serve");
    const char *text = text_now(s);
    assert_contains(text, "  func @serve(%arg0: tensor<!tf.resource<tensor<f32>>>)");
    assert_contains(text, "%cst = constant dense<2.0>");
    assert_contains(text, "#tf.shape<3>");
    assert_lacks(text, "tf_type");
}

static void generic_form_has_the_spelling_of_today(void **state) {
    const char *text = output_of("print generic", OLD_SPELLING);
    assert_contains(text, "\"func.func\"()");
    assert_contains(text, "\"arith.constant\"()");
    assert_contains(text, "!tf_type.resource<");
    assert_contains(text, "#tf_type.shape<2>");
    assert_lacks(text, "module_terminator");
}

static void tfrt_ops_have_real_attributes(void **state) {
    const char *text = "func.func @f(%t: !tfrt_fallback.tf_tensor) {\n"
                       "  %0 = tfrt_fallback_async.executeop key(3) cost(10) device(\"/CPU:0\") "
                       "\"tf.Relu\"(%t) {T = f32} : 1\n  return\n}\n";
    const char *generic = printed(parsed(text), FORM_GENERIC);
    assert_contains(generic, "op_attrs = [[\"T\", f32]]");
    assert_same_ir(parsed(generic), parsed(text));
    assert_string_equal(problems_in(parsed(generic), CHECK_IR), "");
    assert_contains(problems_in(parsed(replaced(generic, "[\"T\", f32]", "[1, f32]")), CHECK_IR),
                    "op_attrs");
}

static void colour_codes_outside_a_log_are_named(void **state) {
    const char *proto = scratch_file("graph.pbtxt", "\033[32mnode\033[0m {\n  name: \"x\"\n}\n");
    assert_contains(run_islet("-c", "verify", proto).err, "colour codes");
    const char *mlir = scratch_file("module.mlir", "\033[1mmodule\033[0m {\n}\n");
    assert_contains(run_islet("-c", "verify", mlir).err, "found a terminal's colour code");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(colour_codes_outside_a_log_are_named),
        TEST(a_log_opens_as_stages),
        TEST(a_log_may_be_captured_from_a_terminal),
        TEST(a_module_that_lost_its_indentation_is_read_whole),
        TEST(saving_a_stage_spares_its_log),
        TEST(split_marks_and_quoted_ops_are_stages_too),
        TEST(a_split_mark_is_found_after_any_amount_of_indented_text),
        TEST(a_folder_opens_in_pass_order),
        TEST(standard_input_and_gzip_are_read),
        TEST(ops_of_unknown_dialects_have_edges),
        TEST(an_old_spelling_is_kept_in_edited_lines),
        TEST(generic_form_has_the_spelling_of_today),
        TEST(tfrt_ops_have_real_attributes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
