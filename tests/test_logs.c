/* Logs lead to the right nodes, however they were captured. */
#include "dialects/formats/document.h"
#include "dialects/formats/error_log.h"
#include "ir/naming.h"
#include "ir/support/escape.h"
#include "tests/support/terminal.h"

#include <fcntl.h>
#include <sys/stat.h>

#define MODEL "tests/inputs/logs/model.pbtxt"

static void close_document(void *document) {
    document_close(document);
    free(document);
}

static Module *opened_model(void) {
    Document *document = calloc(1, sizeof *document);
    Buf error = {0};
    assert_true(document_open(document, MODEL, &error));
    at_end_of_test(close_document, document);
    return document_stage(document)->module;
}

/* "name:Kind name:Kind | the first reason" */
static const char *findings_in(Module *module, Str text) {
    ErrorLog log = {0};
    Buf out = {0};
    error_log_read(&log, module, MODEL, text);
    vec_each (finding, &log.findings)
        buf_printf(&out, "%.*s:%s ", STR_ARG(op_node_name(finding->op)),
                   op_inner(finding->op)->kind->short_name.ptr);
    buf_printf(&out, "| %s", log.findings.count ? log.findings.items[0].message : "");
    error_log_free(&log);
    return kept(&out);
}

static Str with_lines(Str text, const char *before, const char *after) {
    Buf out = {0};
    while (text.len) {
        Str line = str_cut(&text, '\n');
        buf_printf(&out, "%s%.*s%s", before, STR_ARG(line), after);
    }
    return str_of(kept(&out));
}

static Str in_utf16(Str text) {
    Buf out = {0};
    buf_puts(&out, "\xFF\xFE");
    for (size_t i = 0; i < text.len; i++)
        buf_add(&out, (Str){(char[]){text.ptr[i], 0}, 2});
    size_t length = out.len;
    return (Str){kept(&out), length};
}

static Str in_notebook(Str text) {
    Buf out = {0};
    buf_puts(&out, "{\n \"cells\": [{\"outputs\": [{\"name\": \"stderr\", \"text\": [");
    escape_as_json(&out, text);
    buf_puts(&out, "]}]}]}\n");
    return str_of(kept(&out));
}

static size_t check_form(Module *module, Str heading, Str text) {
    Str title = str_cut(&heading, '|');
    Str captures[] = {text, in_utf16(with_lines(text, "", "\r\n")),
                      with_lines(text, "2024-01-02T12:00:00.1234567Z ", "\n"),
                      with_lines(text, "\033[31m", "\033[0m\n"), in_notebook(text)};
    bool is_json = text.ptr[0] == '{';
    for (size_t i = 0; i < (is_json ? 2 : COUNT_OF(captures)); i++) {
        const char *found = findings_in(module, captures[i]);
        if (!str_starts(str_of(found), str_trim(heading))) {
            print_error("%.*s(capture %zu): %s\n", STR_ARG(title), i, found);
            return 1;
        }
    }
    return 0;
}

static void each_form_lands_where_it_should(void **state) {
    Module *module = opened_model();
    size_t forms = 0, wrong = 0;
    for (const char *at = strstr(contents_of("tests/inputs/logs/forms.txt"), "\n== "); at;
         forms++) {
        const char *next = strstr(at + 1, "\n== ");
        Str text = next ? str_between(at + 1, next + 1) : str_of(at + 1);
        Str heading = str_cut(&text, '\n');
        wrong += check_form(module, heading, text);
        at = next;
    }
    assert_true(forms > 50);
    assert_int_equal(wrong, 0);
}

static void no_break_spaces_are_spaces(void **state) {
    assert_string_equal(findings_in(opened_model(), STR("Error:\u00A0node\u00A0add is wrong")),
                        "add:AddV2 | node add is wrong");
}

static void landing_shows_the_reason_once(void **state) {
    Terminal *t = terminal_open(MODEL, 120, 24);
    const char *log = scratch_file("log", "Error: too wide\n [[{{node head/flat}}]]\n");
    terminal_type(t, text_of(":errors %s\r", log));
    see(t, "it says: too wide");
    assert_contains(terminal_selection(t), "flat");
    assert_int_equal(occurrences(terminal_text(t), "too wide"), 1);
}

static bool give_up(void *user) {
    return false;
}

static void reading_can_be_stopped(void **state) {
    Buf text = {0};
    for (int i = 0; i < 5000; i++)
        buf_puts(&text, "working\n");
    buf_puts(&text, "error: node add failed\n");
    Pace pace = {give_up};
    ErrorLog log = {.pace = &pace};
    error_log_read(&log, opened_model(), MODEL, str_of(kept(&text)));
    assert_true(pace_is_stopped(&pace));
    assert_int_equal(log.findings.count, 0);
    error_log_free(&log);
}

static void the_command_reads_utf16_and_says_when_only_a_kind_is_named(void **state) {
    const char *log = scratch_bytes("log", in_utf16(STR("Error: op Cosh is not supported\r\n")));
    const char *said = run_islet("--log", log, "-c", "", MODEL).err;
    assert_contains(said, "wave is of a kind named in the log: op Cosh is not supported\n");
    assert_int_equal(occurrences(said, "not supported"), 1);
}

static void dumps_open_however_they_were_captured(void **state) {
    const char *dump = "// -----// IR Dump After CSE (cse) //----- //\n"
                       "func.func @main() {\n  return\n}\n\n";
    Str text = str_of(text_of("starting\n%s%s", dump, replaced(dump, "@main", "@second")));
    Str captures[] = {
        in_utf16(text),
        in_notebook(text),
        with_lines(text, "[12:00:01] ", "\n"),
        with_lines(text, "build\tconvert\t2024-01-02T12:00:00.123Z ", "\n"),
        with_lines(text, "#12 3.456 ", "\n"),
        with_lines(text, "worker-1  | ", "\n"),
        str_of(text_of("b'%s'\n", with_lines(text, "", "\\n").ptr)),
    };
    const char *wanted = output_of("stage 2; print", scratch_bytes("plain.txt", text));
    assert_contains(wanted, "@second");
    for (size_t i = 0; i < COUNT_OF(captures); i++)
        assert_string_equal(output_of("stage 2; print", scratch_bytes("run.txt", captures[i])),
                            wanted);
}

/* The files get the times start, start + step, and so on. */
static void assert_listed_in_order(const char *const *names, size_t count, int step) {
    for (size_t i = 0; i < count; i++) {
        const char *path = scratch_file(names[i], "node { name: 'a' op: 'NoOp' }");
        struct timespec time = {1000 + (int)i * step}, times[] = {time, time};
        assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
    }
    const char *listed = output_of("stages", scratch_path(""));
    for (size_t i = 0; i < count; i++) {
        assert_contains(listed, names[i]);
        listed = strstr(listed, names[i]);
    }
}

static void grapplers_dumps_keep_their_order_in_a_copy(void **state) {
    static const char *const names[] = {
        "before_MetaOptimizer_iteration_0_77.pbtxt",
        "after_MetaOptimizer_iteration_0_model_pruner_77.pbtxt",
        "after_MetaOptimizer_iteration_0_constant_folding_77.pbtxt",
        "after_MetaOptimizer_iteration_0_77.pbtxt",
        "before_MetaOptimizer_iteration_1_77.pbtxt",
        "after_MetaOptimizer_iteration_1_77.pbtxt",
        "after_MetaOptimizer_77.pbtxt",
        "before_MetaOptimizer_iteration_0_77_1.pbtxt",
    };
    for (int step = -1; step <= 1; step++)
        assert_listed_in_order(names, COUNT_OF(names), step);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_form_lands_where_it_should),
        TEST(no_break_spaces_are_spaces),
        TEST(landing_shows_the_reason_once),
        TEST(reading_can_be_stopped),
        TEST(the_command_reads_utf16_and_says_when_only_a_kind_is_named),
        TEST(dumps_open_however_they_were_captured),
        TEST(grapplers_dumps_keep_their_order_in_a_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
