/* Unsaved edits outlive a crash, a signal and the end of memory. */
#include "tests/support/editing.h"
#include "tests/support/shell.h"
#include "tests/support/terminal.h"
#include "tui/commands/handlers.h"
#include "tui/session/edit_log.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define FIRST_FORMAT "tests/inputs/recovery/"

static const char *copy_of_example(void) {
    return scratch_file("model.mlir", contents_of("docs/examples/collatz.mlir"));
}

static Terminal *open_with_state(const char *path) {
    const char *state = text_of("XDG_STATE_HOME=%s", scratch_path("state"));
    return terminal_launch((Launch){.arguments = (const char *[]){path, NULL},
                                    .environment = (const char *[]){state, NULL}});
}

static Terminal *accept_offer(Terminal *t) {
    see(t, "Restore them?");
    terminal_type(t, "y");
    return t;
}

static void edit_and_be_ended(const char *path, int signal) {
    Terminal *t = open_with_state(path);
    see(t, "no errors");
    terminal_type(t, ":rename zero nought\r");
    see(t, "[+]");
    prlimit(t->child, RLIMIT_CORE, &(struct rlimit){0}, NULL);
    kill(t->child, signal);
    terminal_wait(t);
}

static const char *kept_names(void) {
    return run_shell(text_of("ls '%s' | grep unsaved", scratch_path("state/islet"))).out;
}

static void unsaved_edits_are_offered_at_the_next_start(void **state) {
    const int signals[] = {SIGHUP, SIGTERM, SIGKILL, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        const char *path = copy_of_example();
        edit_and_be_ended(path, signals[i]);
        assert_lacks(contents_of(path), "nought");
        Terminal *t = accept_offer(open_with_state(path));
        see(t, "restored");
        terminal_type(t, "wq");
        assert_int_equal(terminal_wait(t), 0);
        assert_contains(contents_of(path), "nought");
        assert_string_equal(kept_names(), "");
    }
}

static void edits_are_not_repeated_on_a_file_that_has_changed(void **state) {
    const char *path = copy_of_example();
    edit_and_be_ended(path, SIGHUP);
    scratch_file("model.mlir", text_of("// newer\n%s", contents_of(path)));
    Terminal *t = accept_offer(open_with_state(path));
    see(t, "Their result is in");
    see_no(t, "[+]");
}

/* Has this process keep edits where the program will look, and gives the stem of their names. */
static const char *stem_for(const char *path) {
    setenv("XDG_STATE_HOME", scratch_path("state"), true);
    char *real = realpath(path, NULL);
    at_end_of_test(free, real);
    return text_of("state/islet/unsaved-%08x", (uint32_t)XXH3_64bits(real, strlen(real)));
}

/* Writes a document and its kept files, in the format of release 0.1.0. */
static const char *with_kept_edits(const char *name, const char *text, const char *commands) {
    const char *path = scratch_file(name, text), *stem = stem_for(path);
    const struct timespec written = {1700000000, 5};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){written, written}, 0), 0);
    scratch_file(text_of("%s.islet", stem),
                 text_of("# for a file of %zu bytes, written at 1700000000.000000005\n%s",
                         strlen(text), commands));
    scratch_file(text_of("%s.1.mlir", stem), "module {}\n");
    return path;
}

static const char *two_stages(void) {
    return text_of("%s// -----\n%s", contents_of(EXAMPLE), contents_of(EXAMPLE));
}

/* Release 0.1.0 itself wrote these commands and kept.mlir. */
static const char *with_files_of_release_0_1(const char *value) {
    const char *path =
        with_kept_edits("model.mlir", contents_of(FIRST_FORMAT "model.mlir"),
                        text_of("rename zero nought\nbind n=%s\nstep 1 canonicalize\n", value));
    scratch_file(text_of("%s.1.mlir", stem_for(path)), contents_of(FIRST_FORMAT "kept.mlir"));
    return path;
}

static void the_files_of_release_0_1_are_restored(void **state) {
    Session *s = opened(with_files_of_release_0_1("27"));
    assert_contains(perform(s, "recover"), "The edits are restored");
    assert_contains(perform(s, "diff " FIRST_FORMAT "kept.mlir"), "Nothing differs");
    s = opened(with_kept_edits("two.mlir", two_stages(),
                               "stage 1\nrename zero first\nstage 2\nrename zero second\n"));
    perform(s, "recover");
    assert_contains(text_now(s), "\"second\"");
    perform(s, "stage 1");
    assert_contains(text_now(s), "\"first\"");
}

/* The copy has n=27. A second crash does not lose it either. */
static void the_copy_of_release_0_1_wins_over_another_result(void **state) {
    const char *path = with_files_of_release_0_1("28");
    Terminal *t = accept_offer(open_with_state(path));
    see(t, "without their undo history");
    kill(t->child, SIGKILL);
    terminal_wait(t);
    t = accept_offer(open_with_state(path));
    see(t, "[+]");
    terminal_type(t, "wq");
    assert_int_equal(terminal_wait(t), 0);
    assert_string_equal(contents_of(path), contents_of(FIRST_FORMAT "kept.mlir"));
    assert_string_equal(kept_names(), "");
}

static void a_stage_that_is_unlike_its_copy_is_told_and_the_copy_stays(void **state) {
    const char *path = with_kept_edits("two.mlir", two_stages(), "rename zero first\n");
    Terminal *t = accept_offer(open_with_state(path));
    see(t, "Check the restored edits");
    terminal_type(t, ":q!\r");
    assert_int_equal(terminal_wait(t), 0);
    assert_string_equal(kept_names(), text_of("%s.1.mlir\n", file_base_name(stem_for(path))));
}

static void a_kept_script_cannot_write_files(void **state) {
    const char *target = scratch_file("precious.mlir", "mine");
    const char *path = with_kept_edits("model.mlir", contents_of(EXAMPLE),
                                       text_of("rename zero nought\nsave %s\n", target));
    assert_contains(run_islet("-c", "recover", path).err, "cannot be repeated");
    assert_string_equal(contents_of(target), "mine");
}

static void an_empty_script_leads_to_the_copy(void **state) {
    const char *path = with_kept_edits("model.mlir", contents_of(EXAMPLE), "");
    scratch_file(text_of("%s.islet", stem_for(path)), "");
    Outcome outcome = run_islet("-c", "recover", path);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, text_of("%s.1.mlir", stem_for(path)));
}

static void a_replay_that_fails_is_taken_back_whole(void **state) {
    Session *s = opened(with_kept_edits(
        "two.mlir", two_stages(), "stage 1\ndelete idle\nstage 2\nbind n=1\ndelete nothing\n"));
    assert_contains(refusal(s, "recover"), "Their result is in");
    assert_int_equal(s->document.current, 0);
    perform(s, "stage 2");
    assert_string_equal(text_now(s), contents_of(EXAMPLE));
    assert_false(document_is_modified(&s->document));
    assert_true(has_unsaved_edits(s));
}

static void edits_are_not_repeated_on_top_of_others(void **state) {
    Session *s = opened(with_files_of_release_0_1("27"));
    perform(s, "recover");
    assert_contains(refusal(s, "recover"), "cannot be repeated");
}

/* The one kept file whose name ends so. */
static const char *kept_file(const char *end) {
    glob_t found;
    assert_int_equal(
        glob(text_of("%s/unsaved-*%s", scratch_path("state/islet"), end), 0, NULL, &found), 0);
    const char *path = text_of("%s", found.gl_pathv[0]);
    size_t count = found.gl_pathc;
    globfree(&found);
    assert_int_equal(count, 1);
    return path;
}

static void end_log(void *session) {
    edit_log_end(((Session *)session)->edit_log, true);
    ((Session *)session)->edit_log = NULL;
}

/* A session that logs its edits as the screen does. end_log leaves the files as SIGKILL would. */
static Session *logged(const char *path) {
    setenv("XDG_STATE_HOME", scratch_path("state"), true);
    Session *s = opened(path);
    s->edit_log = edit_log_start(&s->document);
    at_end_of_test(end_log, s);
    return s;
}

static Session *assert_recovers(Session *s, const char *path) {
    end_log(s);
    Session *next = opened(path);
    assert_contains(perform(next, "recover"), "The edits are restored");
    assert_string_equal(text_now(next), text_now(s));
    assert_true(document_is_modified(&next->document));
    unlink(kept_file(".islet"));
    return next;
}

static void the_history_is_restored_across_saves(void **state) {
    static const char *const cases[] = {
        "rename zero a; rename a b; undo",
        "rename zero a; delete idle; undo all; redo; rename a c",
        "rename zero a; save; delete idle",
        "rename zero a; delete idle; save; undo 2",
        "duplicate zero; save; save; step 2; save; undo; bind n=3",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = copy_of_example();
        Session *s = logged(path);
        perform(s, cases[i]);
        Session *next = assert_recovers(s, path);
        assert_false(stage_is_stale(document_stage(&next->document)));
        perform(next, "undo all");
        assert_string_equal(text_now(next), contents_of(EXAMPLE));
    }
}

static void a_file_with_two_names_is_restored_after_a_save(void **state) {
    const char *path = copy_of_example();
    assert_int_equal(link(path, scratch_path("twin.mlir")), 0);
    Session *s = logged(path);
    perform(s, "rename zero a; save; delete idle");
    assert_recovers(s, path);
}

static void every_stage_is_restored(void **state) {
    const char *path = scratch_file("two.mlir", two_stages());
    Session *s = logged(path);
    perform(s, "rename zero first; stage 2; delete idle; stage 1; undo; rename zero again");
    Session *next = assert_recovers(s, path);
    assert_contains(perform(next, "stage 2; undo"), "delete idle");
}

static void a_saved_model_is_restored(void **state) {
    static const char *const cases[] = {
        "signature serving_default; freeze",
        "adapt tflite; convert true {}.pb; optimize",
        "reduce ! grep -q tf.Tanh {}.mlir",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Session *s = logged("docs/examples/gestures/saved");
        perform(s, cases[i]);
        assert_recovers(s, "docs/examples/gestures/saved");
    }
}

static void a_recipe_that_has_changed_is_told(void **state) {
    const char *model = "tests/inputs/recipes/model.pbtxt",
               *recipes = contents_of("tests/inputs/recipes/own.mlir");
    Session *s = logged(model);
    perform(s, text_of("recipes %s; rename x in; replace Erf", scratch_file("own.mlir", recipes)));
    end_log(s);
    assert_contains(perform(opened(model), "recover"), "The edits are restored");
    scratch_file("own.mlir", replaced(recipes, "tf.Tanh", "tf.Sin"));
    Outcome outcome = run_islet("-c", "recover", model);
    assert_contains(outcome.err, "warning: Check the restored edits: replace did not do");
}

static void names_mean_what_they_meant_at_the_cursor(void **state) {
    const char *body = "(%x: F) {\n%y = \"tf.Neg\"(%x) : (F) -> F loc(\"twin\")\nreturn\n}\n";
    const char *path = scratch_file(
        "twins.mlir", abbreviated(text_of("func.func @main%sfunc.func @other%s", body, body)));
    Session *s = logged(path);
    perform(s, "goto twin@other; rename twin single");
    assert_recovers(s, path);
}

/* A command that is taken back uses up ids, and so shifts the numbers of all later ops. */
static void numbers_that_islet_made_up_mean_the_same_ops(void **state) {
    Session *s = logged(EXAMPLE);
    uint32_t first_id = session_module(s)->op_count += 2, added = 0;
    perform(s, "add one NoOp; add two NoOp");
    each_nested (op, session_module(s)->root)
        added = op->id >= first_id ? op_outer(op)->id : added;
    perform(s, text_of("rename \\#%u found", added));
    assert_recovers(s, EXAMPLE);
}

static void random_edits_are_restored(void **state) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Random random = {seed};
        Session *s = logged(EXAMPLE);
        perform(s, "rename zero nought");
        for (int i = 0; i < 25; i++) {
            const char *edit = random_edit(&random, session_module(s));
            attempt(s, i % 6 == 4 ? "undo" : i % 12 == 5 ? "redo" : i % 7 ? edit : "preview 1");
        }
        if (document_is_modified(&s->document))
            assert_recovers(s, EXAMPLE);
        end_log(s);
        kept_clear_needless();
    }
}

static void what_was_saved_or_undone_is_not_offered(void **state) {
    const char *path = copy_of_example();
    Session *saver = logged(path), *undoer = logged(path);
    perform(undoer, "delete idle; undo");
    perform(saver, "delete idle; save");
    end_log(saver);
    end_log(undoer);
    assert_false(has_unsaved_edits(saver));
    kept_clear_needless();
    assert_string_equal(kept_names(), "");
}

static void two_islets_keep_their_edits_apart(void **state) {
    const char *path = copy_of_example();
    Session *first = logged(path), *second = logged(path);
    perform(first, "rename zero first");
    perform(second, "rename zero second");
    assert_false(has_unsaved_edits(first));
    perform(first, "save");
    perform(second, "delete idle");
    edit_log_end(first->edit_log, false);
    first->edit_log = NULL;
    Session *next = assert_recovers(second, path);
    assert_contains(refusal(next, "save"), "has changed on disk");
}

static void a_line_that_was_cut_short_is_left_out(void **state) {
    const char *path =
        with_kept_edits("model.mlir", contents_of(EXAMPLE), "delete idle\nrename zero nou");
    unlink(scratch_path(text_of("%s.1.mlir", stem_for(path))));
    assert_string_equal(run_islet("-c", "recover; print", path).out,
                        output_of("delete idle; print", EXAMPLE));
}

static void kept_files_are_private(void **state) {
    mode_t usual = umask(0);
    Session *s = logged(copy_of_example());
    perform(s, "delete idle; save; rename zero nought");
    assert_true(end_edit_log(s));
    umask(usual);
    const char *modes = text_of("cd '%s' && stat -c %%a . *", scratch_path("state/islet"));
    assert_string_equal(run_shell(modes).out, "700\n600\n600\n600\n");
}

static void a_full_disk_is_told_once_and_caught_up_with(void **state) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    Session *s = logged(EXAMPLE);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, usual.rlim_max});
    const char *first = perform(s, "rename zero a"), *second = perform(s, "rename a b");
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_contains(first, "A crash would lose unsaved edits: cannot write");
    assert_lacks(second, "crash");
    perform(s, "info");
    assert_recovers(s, EXAMPLE);
}

static void editing_goes_on_without_a_state_folder(void **state) {
    scratch_file("state", "not a folder");
    Terminal *t = open_with_state(copy_of_example());
    see(t, "no errors");
    terminal_type(t, ":rename zero nought\r");
    see(t, "A crash would lose");
    see(t, "[+]");
}

static void a_piped_model_and_an_editor_s_text_survive_two_kills(void **state) {
    const char *environment[] = {text_of("XDG_STATE_HOME=%s", scratch_path("state")),
                                 "EDITOR=sed -i s/<0>/<77>/", NULL};
    Launch launch = {.arguments = (const char *[]){"-", NULL}, environment, EXAMPLE};
    Terminal *t = terminal_launch(launch);
    see(t, "no errors");
    terminal_type(t, ":editor zero\r");
    launch.input = COND;
    for (int round = 0; round < 2; round++) {
        see(t, "[+]");
        kill(t->child, SIGKILL);
        terminal_wait(t);
        t = accept_offer(terminal_launch(launch));
    }
    terminal_type(t, text_of(":wq %s\r", scratch_path("out.mlir")));
    assert_int_equal(terminal_wait(t), 0);
    assert_string_equal(contents_of(scratch_path("out.mlir")),
                        replaced(contents_of(EXAMPLE), "dense<0>", "dense<77>"));
    assert_string_equal(kept_names(), "");
}

static void running_out_of_memory_keeps_the_edits(void **state) {
    if (!CAN_CAP_MEMORY)
        skip();
    const char *path = copy_of_example();
    setenv("XDG_STATE_HOME", scratch_path("state"), true);
    const char *greedy = scratch_file("greedy.mlir", repeated("%r:60000 = many.results\n", 1000));
    Terminal *t = open_with_state(path);
    see(t, "no errors");
    terminal_type(t, ":rename zero nought\r");
    see(t, "[+]");
    assert_int_equal(prlimit(t->child, RLIMIT_AS, &(struct rlimit){128 << 20, 128 << 20}, NULL), 0);
    terminal_type(t, text_of(":diff %s\r", greedy));
    assert_int_equal(terminal_wait(t), 2);
    assert_false(t->in_alternate_screen);
    assert_contains(terminal_text(t), "out of memory");
    assert_contains(terminal_text(t), "Unsaved edits are kept");
    assert_contains(contents_of(kept_file(".1.mlir")), "nought");
    assert_string_equal(output_of("recover; print", path), contents_of(kept_file(".1.mlir")));
}

static void a_command_that_was_cut_short_is_left_out(void **state) {
    const char *path = copy_of_example();
    Session *s = logged(path);
    perform(s, "delete idle; rename zero nought; goto steps");
    const char *committed = text_now(s);
    edit_erase(s->cursor.op);
    journal_rewind(&session_module(s)->journal, 0);
    assert_true(end_edit_log(s));
    assert_string_equal(contents_of(kept_file(".1.mlir")), committed);
    assert_string_equal(output_of("recover; print", path), committed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(unsaved_edits_are_offered_at_the_next_start),
        TEST(edits_are_not_repeated_on_a_file_that_has_changed),
        TEST(the_files_of_release_0_1_are_restored),
        TEST(the_copy_of_release_0_1_wins_over_another_result),
        TEST(a_stage_that_is_unlike_its_copy_is_told_and_the_copy_stays),
        TEST(a_kept_script_cannot_write_files),
        TEST(an_empty_script_leads_to_the_copy),
        TEST(a_replay_that_fails_is_taken_back_whole),
        TEST(edits_are_not_repeated_on_top_of_others),
        TEST(the_history_is_restored_across_saves),
        TEST(a_file_with_two_names_is_restored_after_a_save),
        TEST(every_stage_is_restored),
        TEST(a_saved_model_is_restored),
        TEST(a_recipe_that_has_changed_is_told),
        TEST(names_mean_what_they_meant_at_the_cursor),
        TEST(numbers_that_islet_made_up_mean_the_same_ops),
        TEST(random_edits_are_restored),
        TEST(what_was_saved_or_undone_is_not_offered),
        TEST(two_islets_keep_their_edits_apart),
        TEST(a_line_that_was_cut_short_is_left_out),
        TEST(kept_files_are_private),
        TEST(a_full_disk_is_told_once_and_caught_up_with),
        TEST(editing_goes_on_without_a_state_folder),
        TEST(a_piped_model_and_an_editor_s_text_survive_two_kills),
        TEST(running_out_of_memory_keeps_the_edits),
        TEST(a_command_that_was_cut_short_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
