/* make install and uninstall, with the program that is under test. */
#include "ir/support/file.h"
#include "tests/support/shell.h"

#define PREFIX "/opt/my tools"

static void make(const char *target) {
    const char *program = islet_path();
    const char *build = text_of("%.*s", (int)(file_base_name(program) - program - 1), program);
    Outcome outcome =
        run_shell(text_of("MAKEFLAGS= make %s --old-file='%s' BUILD='%s' DESTDIR='%s' PREFIX='%s'",
                          target, program, build, scratch_path("root"), PREFIX));
    assert_string_equal(outcome.err, "");
    assert_int_equal(outcome.status, 0);
}

static Outcome run_in_prefix(const char *script) {
    return run_shell(text_of("cd '%s' && %s", scratch_path("root" PREFIX), script));
}

static void what_is_installed_works_and_can_be_removed(void **state) {
    make("install");
    assert_string_equal(
        run_in_prefix("bin/islet -c 'feed n=27; run steps' share/doc/islet/" EXAMPLE).out,
        "steps = dense<111> : tensor<i32>\n");
    assert_contains(run_in_prefix("bin/islet --learn switch -c tree").out, "Switch");
    assert_contains(run_in_prefix("cat share/man/man1/islet.1").out, ".TH ISLET");
    assert_string_equal(
        run_in_prefix("bash -c '. share/bash-completion/completions/islet; "
                      "_islet bin/islet --lea islet; echo \"${COMPREPLY[@]}\"; "
                      "_islet bin/islet \"fold; floa\" -c; echo \"${COMPREPLY[@]}\"; "
                      "_islet bin/islet veri -c; echo \"${COMPREPLY[@]}\"'")
            .out,
        "--learn\nfold; float32\nverify\n");
    scratch_file("root" PREFIX "/bin/other", "");
    make("uninstall");
    assert_string_equal(run_in_prefix("find . -type f").out, "./bin/other\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(what_is_installed_works_and_can_be_removed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
