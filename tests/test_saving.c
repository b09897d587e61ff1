/* A save that fails leaves the old file whole, and a file that changes on disk is not lost. */
#include "tests/support/editing.h"
#include "tests/support/shell.h"
#include "tests/support/terminal.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534 };

static const char *lone_copy_of_example(void) {
    return scratch_file("folder/model.mlir", contents_of(EXAMPLE));
}

static void assert_is_whole_and_alone(const char *path) {
    assert_string_equal(contents_of(path), contents_of(EXAMPLE));
    assert_string_equal(run_shell(text_of("ls -A '%s'", scratch_path("folder"))).out,
                        "model.mlir\n");
}

static int status_of(pid_t child) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static void a_limit_on_file_size_is_an_error(void **state) {
    const char *path = lone_copy_of_example();
    Outcome outcome = run_shell(text_of("ulimit -f 1; islet -c 'step; save' '%s'", path));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "File too large");
    assert_is_whole_and_alone(path);
}

/* Permissions do not bind root. The folders above may be closed to anyone else. */
static bool is_denied_in(const char *folder, const char *name) {
    Buf error = {0};
    return chdir(folder) == 0 && (geteuid() != 0 || setuid(NOBODY) == 0) &&
           access(name, W_OK) == 0 && !file_write_bytes(name, STR("new"), &error) &&
           strstr(buf_cstr(&error), "Permission denied");
}

static void a_read_only_folder_is_an_error(void **state) {
    const char *path = lone_copy_of_example(), *folder = scratch_path("folder");
    assert_int_equal(chmod(path, 0666) | chmod(folder, 0555), 0);
    pid_t child = fork();
    if (child == 0)
        _exit(!is_denied_in(folder, "model.mlir"));
    int status = status_of(child);
    chmod(folder, 0755);
    assert_int_equal(status, 0);
    assert_is_whole_and_alone(path);
}

static void write_around_signal(Buf *out, const void *number) {
    buf_puts(out, "before");
    buf_flush(out);
    fflush(out->sink);
    raise(*(const int *)number);
    buf_puts(out, " after");
}

static int status_of_signalled_save(const char *path, int number, void (*action)(int)) {
    pid_t child = fork();
    if (child == 0) {
        signal(number, action);
        _exit(!file_write(path, write_around_signal, &number, &(Buf){0}));
    }
    return status_of(child);
}

static void a_signal_during_a_save_leaves_the_old_file(void **state) {
    const char *path = lone_copy_of_example();
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        assert_int_equal(status_of_signalled_save(path, signals[i], SIG_DFL), -signals[i]);
        assert_is_whole_and_alone(path);
    }
    assert_int_equal(status_of_signalled_save(path, SIGKILL, SIG_DFL), -SIGKILL);
    assert_string_equal(contents_of(path), contents_of(EXAMPLE));
}

static void a_save_under_nohup_outlives_a_hangup(void **state) {
    const char *path = lone_copy_of_example();
    assert_int_equal(status_of_signalled_save(path, SIGHUP, SIG_IGN), 0);
    assert_string_equal(contents_of(path), "before after");
}

static void a_script_does_not_save_over_a_newer_file(void **state) {
    const char *path = lone_copy_of_example();
    Session *s = opened(path);
    scratch_file("folder/model.mlir", "// newer\n");
    assert_contains(attempt(s, "step; save"), "has changed on disk");
    assert_string_equal(contents_of(path), "// newer\n");
}

static void a_truncated_file_is_still_shown_and_saved_only_on_request(void **state) {
    const char *path = lone_copy_of_example();
    Terminal *t = terminal_open(path, 160, 24);
    assert_int_equal(truncate(path, 0), 0);
    terminal_type(t, ":print\r");
    see(t, "tf_executor.graph");
    terminal_type(t, "qw");
    see(t, "Replace it?");
    terminal_type(t, "n");
    see(t, "not saved");
    assert_string_equal(contents_of(path), "");
    terminal_type(t, "wyq");
    assert_int_equal(terminal_wait(t), 0);
    assert_is_whole_and_alone(path);
}

static void a_rewritten_file_can_be_reloaded(void **state) {
    Terminal *t = terminal_open(lone_copy_of_example(), 80, 24);
    scratch_file("folder/model.mlir", "func.func @other() {\n  return\n}\n");
    terminal_type(t, "j");
    see(t, "changed on disk");
    terminal_type(t, ":reload\r");
    see(t, "@other");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_limit_on_file_size_is_an_error),
        TEST(a_read_only_folder_is_an_error),
        TEST(a_signal_during_a_save_leaves_the_old_file),
        TEST(a_save_under_nohup_outlives_a_hangup),
        TEST(a_script_does_not_save_over_a_newer_file),
        TEST(a_truncated_file_is_still_shown_and_saved_only_on_request),
        TEST(a_rewritten_file_can_be_reloaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
