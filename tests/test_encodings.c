/* Text as other systems save it. */
#include "tests/support/check.h"

static const char *with_returns(const char *text) {
    Buf out = {0};
    for (; *text; text++)
        buf_char(&out, *text == '\n' ? '\r' : *text);
    return kept(&out);
}

static void bare_returns_end_lines_of_mlir(void **state) {
    const char *broken = replaced(contents_of(EXAMPLE), "Exit %steps_last :", "Exit %steps_last");
    const char *texts[] = {contents_of(MIXED), broken};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Outcome clean = run_islet("-c", "verify; tree", scratch_file("in.mlir", texts[i]));
        Outcome other =
            run_islet("-c", "verify; tree", scratch_file("in.mlir", with_returns(texts[i])));
        assert_string_equal(other.err, clean.err);
        assert_string_equal(other.out, clean.out);
    }
}

static void bare_returns_are_saved_as_they_came(void **state) {
    const char *text = with_returns(contents_of(EXAMPLE)), *path = scratch_file("in.mlir", text);
    output_of("save", path);
    assert_string_equal(contents_of(path), text);
    output_of("duplicate zero; save", path);
    assert_string_equal(contents_of(path),
                        with_returns(output_of("duplicate zero; print", EXAMPLE)));
}

static void bare_returns_end_lines_of_a_lesson(void **state) {
    const char *path =
        scratch_file("lesson.mlir", with_returns(contents_of("tui/lessons/04-switch.mlir")));
    Outcome outcome = run_islet("--learn", path, "-c", "tree");
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.out, run_islet("--learn", "switch", "-c", "tree").out);
}

static void utf16_is_named_wherever_it_is_refused(void **state) {
    const char *path = scratch_bytes("text", STR("\xFF\xFEt\0r\0e\0e\0\r\0\n\0"));
    assert_contains(run_islet("-c", "tree", path).err, "UTF-16");
    assert_contains(run_islet("-x", path, EXAMPLE).err, "UTF-16");
    assert_contains(run_islet("--learn", path).err, "UTF-16");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(bare_returns_end_lines_of_mlir),
        TEST(bare_returns_are_saved_as_they_came),
        TEST(bare_returns_end_lines_of_a_lesson),
        TEST(utf16_is_named_wherever_it_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
