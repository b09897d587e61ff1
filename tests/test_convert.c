/* `convert`, with shell scripts in the place of converters and of Python. */
#include "tests/support/editing.h"
#include "tests/support/shell.h"
#include "tests/support/terminal.h"
#include "tui/commands/command.h"
#include "tui/session/failure.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>

#define MOCKS "tests/inputs/converters/"
#define MODEL "tests/inputs/converters/net.pbtxt"
#define GESTURES "docs/examples/gestures/saved"

static const char *temporary_folder(const char *name) {
    const char *path = scratch_path(name);
    assert_true(mkdir(path, 0700) == 0 || errno == EEXIST);
    return path;
}

static void assert_is_empty(const char *folder) {
    assert_string_equal(run_shell(text_of("ls -A '%s'", folder)).out, "");
}

static Outcome with_python(const char *settings, const char *commands, const char *path) {
    return run_shell(
        text_of("ISLET_PYTHON=" MOCKS "python.sh %s islet -c '%s' %s", settings, commands, path));
}

static void the_copy_has_the_edits_and_is_no_save(void **state) {
    Session *s = opened(MODEL);
    perform(s, "rename wave ripple");
    assert_contains(perform(s, "convert cat {}"), "succeeded");
    assert_contains(perform(s, "log"), "\"ripple\"");
    assert_true(document_is_modified(&s->document));
    assert_int_equal(session_module(s)->journal.revisions.count, 1);
}

static void the_copy_has_the_format_that_is_asked_for(void **state) {
    static const char *const cases[][3] = {
        {MODEL, "basename {}", "model.pbtxt"},
        {MODEL, "basename {}.pb", "model.pb"},
        {MODEL, "basename {}.onnx", "model.pbtxt.onnx"},
        {MODEL, "grep -c tf.Sinh {}.mlir", "1"},
        {EXAMPLE, "basename {}", "model.mlir"},
        {GESTURES, "ls {}/variables | tail -1", "variables.index"},
        {MODEL, "stat -c %a \"$ISLET_FOLDER\"", "700"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(output_of(text_of("convert %s; log", cases[i][1]), cases[i][0]),
                            text_of("The converter succeeded.\n%s\n", cases[i][2]));
}

static void the_path_is_one_word_however_it_is_quoted(void **state) {
    const char *folder = temporary_folder("a b $(exit 1) `x` \"*;");
    static const char *const lines[] = {
        "test -f {}",
        "test -f '{}'",
        "test -f \"{}\"",
        "test -n \"$(cat {})\"",
        "'true; test -f {}'",
        "\"true; test -f \\\"{}\\\"\"",
        "cat {} | grep -q Sinh",
        "test \\{} = '{'}",
        "test x={} = \"x=$ISLET_MODEL\"",
        "test \"it's {}\" = \"it's $ISLET_MODEL\"",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const char *script = scratch_file("script", text_of("convert %s\n", lines[i]));
        Outcome outcome = run_shell(text_of("TMPDIR='%s' islet -x %s " MODEL, folder, script));
        assert_string_equal(outcome.err, "");
        assert_int_equal(outcome.status, 0);
    }
    assert_is_empty(folder);
}

static void the_command_gets_the_interface_and_no_input(void **state) {
    Outcome outcome = run_shell("echo typed | islet -c 'inputs x; outputs y wave; "
                                "convert cat && echo $ISLET_INPUTS $ISLET_OUTPUTS; log' " MODEL);
    assert_string_equal(outcome.out, "The converter succeeded.\nx y,wave\n");
}

static void each_kind_of_failure_is_told_apart(void **state) {
    static const char *const cases[][2] = {
        {MOCKS "refuse_sinh.sh {}", "failed with status 1. Its log names 1 node"},
        {"echo sorry && exit 7", "failed with status 7. Its log names no node"},
        {"kill -SEGV $$", "crashed (Segmentation fault). It wrote nothing"},
        {"./no-such-converter {}", "cannot be started"},
        {"", "name a converter"},
        {"tflite out.pb", "usage"},
        {"tflite", "no outputs are declared"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcome = run_islet("-c", text_of("convert %s", cases[i][0]), MODEL);
        assert_contains(outcome.err, cases[i][1]);
        assert_int_equal(outcome.status, 1);
    }
}

static void a_line_of_an_edited_copy_leads_to_its_node(void **state) {
    Session *s = opened(MODEL);
    perform(s, "insert x Abs; rename wave ripple");
    assert_contains(attempt(s, "convert " MOCKS "blame_line.sh {}.mlir"), "names 1 node");
    assert_true(op_is(op_inner(s->cursor.op), "tf.Sinh"));
}

static void a_long_log_keeps_its_ends(void **state) {
    Session *s = opened(MODEL);
    perform(s, "convert 'echo first; yes | head -c 30000000; echo last'");
    Str log = buf_str(&s->converter_log);
    assert_true(str_starts(log, STR("first\n")) && str_ends(log, STR("last\n")));
    assert_true(log.len < 13 << 20);
}

static void a_time_limit_ends_the_converter(void **state) {
    Conversion conversion = {0};
    assert_true(converter_run(opened(MODEL), &(Converter){STR("sleep 100"), 0.05}, &conversion));
    assert_int_equal(conversion.result.end, PROCESS_TIMED_OUT);
    assert_false(file_exists(conversion.copy));
    conversion_free(&conversion);
}

/* A child that is left would keep the pipe open, and so hold up `cat`, as the watcher does. */
static void a_signal_leaves_no_folder_and_no_process(void **state) {
    const char *folder = temporary_folder("tmp");
    static const char *const signals[] = {"INT", "TERM", "HUP", "KILL"};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Outcome outcome = run_shell(text_of("TMPDIR='%s' env --default-signal islet -c 'convert "
                                            "(sleep 100 && echo left "
                                            ">&3) & kill -%s $PPID && wait' " MODEL " 3>&1 | cat",
                                            folder, signals[i]));
        assert_string_equal(outcome.out, "");
        assert_is_empty(folder);
    }
}

static void the_folder_is_private_and_goes_whatever_is_left_in_it(void **state) {
    const char *folder = temporary_folder("tmp");
    Outcome outcome = run_shell(
        text_of("umask 0; TMPDIR='%s' islet -c 'convert cd $ISLET_FOLDER && stat -c %%a . >&3 && "
                "mkdir -p a/b && chmod 0 a && false' " MODEL " 3>&1",
                folder));
    assert_contains(outcome.out, "700\n");
    assert_is_empty(folder);
}

/* The limit follows from the time of the first run, which is set here so that it is short. */
static void a_run_of_reduce_that_hangs_is_another_failure(void **state) {
    const char *flag = scratch_path("hang");
    Failure failure = {opened(MODEL),
                       str_of(text_of("if [ -e '%s' ]; then sleep 1000; fi; exit 1", flag))};
    assert_true(failure_observe(&failure));
    assert_int_equal(failure_judge(&failure, false, 1), JUDGED_SAME);
    scratch_file("hang", "");
    failure.most_seconds = 0.05;
    assert_int_equal(failure_judge(&failure, false, 1), JUDGED_OTHER);
    assert_int_equal(failure.timeouts, 1);
    failure_free(&failure);
}

static void the_first_run_of_reduce_sets_the_limit_and_has_one(void **state) {
    Session *s = opened(MODEL);
    Failure quick = {s, STR("exit 1")}, hung = {s, STR("sleep 1000"), .most_seconds = 0.05};
    assert_true(failure_observe(&quick));
    assert_true(quick.most_seconds > 3 * quick.first.seconds + 4);
    assert_false(failure_observe(&hung));
    assert_contains(buf_cstr(&s->error), "the first run had not ended");
    failure_free(&quick);
    failure_free(&hung);
}

static void a_lesson_may_not_convert(void **state) {
    Session *s = opened(MODEL);
    assert_false(command_run_untrusted(s, STR("convert true")));
    assert_contains(buf_cstr(&s->error), "may not use convert");
}

static void tflite_says_what_it_lacks(void **state) {
    assert_contains(run_shell("ISLET_PYTHON=/no/python islet -c 'convert tflite' " GESTURES).err,
                    "there is no Python at /no/python");
    assert_string_equal(with_python("MOCK=bare", "convert tflite", GESTURES).err,
                        "islet: error: it has no TensorFlow\n");
}

static void tflite_numbers_are_compared(void **state) {
    const char *answers = temporary_folder("answers"), *kept_file = scratch_path("net.tflite");
    const char *settings = text_of("ANSWERS='%s'", answers);
    const char *commands = text_of("outputs y; convert tflite %s", kept_file);
    output_of(text_of("feed x=[1,2]; run x; dump %s/inputs.npz; run y; dump %s/outputs.npz",
                      answers, answers),
              MODEL);
    assert_contains(with_python(settings, commands, MODEL).out, "equal islet's on random inputs");
    assert_string_equal(contents_of(kept_file), "flatbuffer\n");

    output_of(text_of("feed x=[1,3]; run y; dump %s/outputs.npz", answers), MODEL);
    Outcome outcome = with_python(settings, commands, MODEL);
    assert_contains(outcome.err, "differ from islet's");
    assert_int_equal(outcome.status, 1);
    assert_contains(with_python("MOCK=crash", commands, MODEL).err, "its interpreter crashed");
}

static void tflite_gets_a_frozen_copy_if_it_must(void **state) {
    assert_contains(with_python("MOCK=tell", "convert tflite", GESTURES).out, "model\n");
    Session *s = opened(GESTURES);
    perform(s, "adapt tflite");
    const char *before = text_now(s);
    assert_contains(refusal(s, "convert cat {}"), "{}.pb");
    Conversion conversion = {0};
    bool ok = conversion_prepare(s, &(Converter){STR("tflite")}, &conversion);
    const char *frozen = run_islet("-c", "print", conversion.copy).out;
    const char *outputs = text_of("%s", conversion.outputs.ptr);
    conversion_free(&conversion);
    assert_true(ok);
    assert_string_equal(outputs, "StatefulPartitionedCall_1");
    assert_contains(frozen, "tf.MatMul");
    assert_lacks(frozen, "VarHandleOp");
    assert_string_equal(text_now(s), before);
}

static void a_key_converts_again_after_the_cure(void **state) {
    Terminal *t = terminal_open(MODEL, 100, 24);
    terminal_type(t, ":convert " MOCKS "refuse_sinh.sh {}\r");
    see(t, "Its log names 1 node");
    see(t, "flex op");
    see_selected(t, "wave");
    terminal_type(t, ":log\r");
    see(t, "loading the model");
    terminal_type(t, "q:bypass wave\rX");
    see(t, "The converter succeeded.");
    see_no(t, "flex op");
}

static void ctrl_c_stops_the_converter(void **state) {
    Terminal *t = terminal_open(MODEL, 100, 24);
    terminal_type(t, ":convert sleep 100\r");
    see(t, "seconds: ");
    terminal_type(t, "\003");
    see(t, "interrupted");
    terminal_type(t, "q");
    assert_int_equal(terminal_wait(t), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_copy_has_the_edits_and_is_no_save),
        TEST(the_copy_has_the_format_that_is_asked_for),
        TEST(the_path_is_one_word_however_it_is_quoted),
        TEST(the_command_gets_the_interface_and_no_input),
        TEST(each_kind_of_failure_is_told_apart),
        TEST(a_line_of_an_edited_copy_leads_to_its_node),
        TEST(a_long_log_keeps_its_ends),
        TEST(a_time_limit_ends_the_converter),
        TEST(a_signal_leaves_no_folder_and_no_process),
        TEST(the_folder_is_private_and_goes_whatever_is_left_in_it),
        TEST(a_run_of_reduce_that_hangs_is_another_failure),
        TEST(the_first_run_of_reduce_sets_the_limit_and_has_one),
        TEST(a_lesson_may_not_convert),
        TEST(tflite_says_what_it_lacks),
        TEST(tflite_numbers_are_compared),
        TEST(tflite_gets_a_frozen_copy_if_it_must),
        TEST(a_key_converts_again_after_the_cure),
        TEST(ctrl_c_stops_the_converter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
