/* Every command that the manual shows is run, in a copy of the examples. */
#include "tests/support/shell.h"
#include "tests/support/terminal.h"
#include "tui/commands/command.h"

#include <glob.h>

#define REPAIR "docs/examples/repair"

static void release_pages(void *pages) {
    globfree(pages);
}

static const glob_t *markdown_pages(void) {
    static glob_t pages;
    assert_int_equal(glob("{README.md,docs/*.md}", GLOB_BRACE, NULL, &pages), 0);
    at_end_of_test(release_pages, &pages);
    return &pages;
}

/* The lines of the page that stand between these two. */
static Str blocks_of(const char *path, const char *opening, const char *closing) {
    Buf lines = {0};
    bool is_inside = false;
    for (Str page = bytes_of(path); page.len;) {
        Str line = str_cut(&page, '\n');
        is_inside &= !str_is(line, closing);
        if (is_inside)
            buf_printf(&lines, "%.*s\n", STR_ARG(line));
        is_inside |= str_is(line, opening);
    }
    return str_of(kept(&lines));
}

/* Returns a command that goes to this folder of a fresh copy. */
static const char *enter_copy(const char *folder) {
    const char *copy = scratch_path("copy");
    const char *script = text_of("rm -rf '%s' && mkdir '%s' && cp -r --parents docs/examples '%s'",
                                 copy, copy, copy);
    assert_int_equal(run_shell(script).status, 0);
    return text_of("cd '%s/%s'", copy, folder);
}

/* A script that echoes each command before it runs it, and so should print the transcript. */
static const char *script_for(Str transcript) {
    Buf script = {0};
    buf_printf(&script, "exec 2>&1\n%s\n", enter_copy("docs/examples"));
    while (transcript.len) {
        Str line = str_cut(&transcript, '\n');
        if (str_starts(line, STR("$ ")))
            buf_printf(&script, "cat <<'END'\n%.*s\nEND\n%.*s\n", STR_ARG(line),
                       STR_ARG(str_skip(line, 2)));
    }
    return kept(&script);
}

static void console_blocks_show_real_output(void **state) {
    const glob_t *pages = markdown_pages();
    size_t commands = 0;
    for (size_t i = 0; i < pages->gl_pathc; i++) {
        Str transcript = blocks_of(pages->gl_pathv[i], "```console", "```");
        assert_string_equal(run_shell(script_for(transcript)).out, transcript.ptr);
        commands += occurrences(transcript.ptr, "$ islet");
    }
    assert_true(commands > 20);
}

/* These need TensorFlow, root or a build. Graphviz is left out of the lines that use it. */
static bool is_exempt(Str line) {
    return str_starts(line, STR("python ")) || str_starts(line, STR("sudo ")) ||
           str_starts(line, STR("make "));
}

static Str without_graphviz(Str line) {
    const char *dot = str_find(line, STR(" && dot "));
    return dot ? str_between(line.ptr, dot) : line;
}

static void open_screen_and_quit(const char *script) {
    Terminal *t =
        terminal_launch((Launch){.program = "/bin/sh",
                                 .arguments = (const char *[]){"-c", script, NULL},
                                 .environment = (const char *[]){path_with_islet(), NULL}});
    see(t, " help");
    terminal_type(t, ":q!\r");
    assert_int_equal(terminal_wait(t), 0);
}

/* Returns how many times it has started islet. */
static size_t run_lines(Str lines, const char *folder) {
    const char *place = enter_copy(folder);
    size_t count = 0;
    while (lines.len) {
        Str line = without_graphviz(str_cut(&lines, '\n'));
        const char *script = text_of("%s && %.*s", place, STR_ARG(line));
        if (str_starts(line, STR("cd ")))
            place = script;
        else if (str_starts(line, STR("islet ")) && !str_find(line, STR(" -c ")))
            open_screen_and_quit(script);
        else if (!is_exempt(line) && run_shell(script).status != 0)
            fail_msg("this fails: %s", script);
        count += str_starts(line, STR("islet "));
    }
    return count;
}

static void sh_blocks_work(void **state) {
    const glob_t *pages = markdown_pages();
    size_t commands = 0;
    for (size_t i = 0; i < pages->gl_pathc; i++) {
        const char *page = pages->gl_pathv[i];
        commands += run_lines(blocks_of(page, "```sh", "```"),
                              strcmp(page, "docs/repair.md") == 0 ? REPAIR : ".");
    }
    assert_true(commands >= 5);
}

static void the_examples_of_the_man_page_work(void **state) {
    static const char *const escapes[][2] = {{"\\-", "-"}, {"\\(aq", "'"}};
    const char *lines = blocks_of("docs/islet.1", ".EX", ".EE").ptr;
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        while (strstr(lines, escapes[i][0]))
            lines = replaced(lines, escapes[i][0], escapes[i][1]);
    assert_true(run_lines(str_of(lines), REPAIR) >= 2);
}

/* A command that fails stops those after it. */
static void run_on_screen(const char *command) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, text_of(":%s; close; quit\r", command));
    assert_int_equal(terminal_wait(t), 0);
}

static void the_examples_of_the_command_table_work(void **state) {
    const char *place = enter_copy("docs/examples");
    each_command (command, group) {
        if (!command->example)
            continue;
        const char *script = text_of("%s && islet -c '%s' collatz.mlir", place, command->example);
        Outcome outcome = run_shell(script);
        if (strstr(outcome.err, "only on the screen"))
            run_on_screen(command->example);
        else if (outcome.status != 0)
            fail_msg("'%s' fails: %s", command->example, outcome.err);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(console_blocks_show_real_output),
        TEST(sh_blocks_work),
        TEST(the_examples_of_the_man_page_work),
        TEST(the_examples_of_the_command_table_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
