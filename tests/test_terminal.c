/* Job control, Ctrl-C, and windows of any size. */
#include "tests/support/shell.h"
#include "tests/support/terminal.h"

#include <signal.h>
#include <unistd.h>

#define CTRL_Z "\032"

/* Only a job of a shell can be stopped. This shell leaves the terminal's modes as it finds them. */
static Terminal *open_in_shell(const char *editor) {
    const char *environment[] = {path_with_islet(), "PS1=ready>",
                                 "ENV=", text_of("EDITOR=%s", editor), NULL};
    Terminal *t = terminal_launch((Launch){.program = "/bin/sh",
                                           .arguments = (const char *[]){"-i", NULL},
                                           .environment = environment});
    see(t, "ready>");
    terminal_type(t, "islet " EXAMPLE "\r");
    see(t, "no errors");
    return t;
}

/* curses ignores Ctrl-Z while it draws. */
static void wait_until_asleep(Terminal *t) {
    const char *path = text_of("/proc/%d/status", tcgetpgrp(t->pty));
    for (int tries = 0; tries < 1000 && !strstr(contents_of(path), "(sleeping)"); tries++)
        terminal_settle(t, 10);
}

static void stop(Terminal *t) {
    wait_until_asleep(t);
    terminal_type(t, CTRL_Z);
    see(t, "Stopped");
    assert_false(t->in_alternate_screen);
    struct termios modes;
    assert_int_equal(tcgetattr(t->pty, &modes), 0);
    assert_int_equal(modes.c_lflag & (ECHO | ICANON), ECHO | ICANON);
}

static void the_screen_comes_back_at_its_new_size(void **state) {
    Terminal *t = open_in_shell("");
    stop(t);
    terminal_resize(t, 160, 50);
    terminal_type(t, "fg\r");
    see(t, "│ @main  func.func");
    terminal_type(t, "G");
    see_selected(t, "return");
}

static void the_prompt_comes_back_with_its_text(void **state) {
    Terminal *t = open_in_shell("");
    terminal_type(t, ":goto ste");
    see(t, ":goto ste");
    stop(t);
    terminal_type(t, "fg\r");
    see(t, ":goto ste");
    terminal_type(t, "ps\r");
    see_selected(t, "steps");
}

/* An editor reads Ctrl-Z as a key, and stops the job itself. */
static void an_editor_comes_back_without_the_screen_over_it(void **state) {
    const char *editor = scratch_file("editor", "kill -TSTP 0; read a; echo \"got $a\"; read a\n");
    Terminal *t = open_in_shell(text_of("sh %s", editor));
    terminal_type(t, ":editor zero\r");
    see(t, "Stopped");
    terminal_type(t, "fg\rword\r");
    see(t, "got word");
    assert_false(t->in_alternate_screen);
    terminal_type(t, "\r");
    see(t, "no errors");
}

static void shrink_and_grow(Terminal *t, const char *keys) {
    static const int sizes[][2] = {{1, 1},  {2, 2},  {1, 24},  {80, 1},  {23, 5},  {24, 6},
                                   {25, 7}, {24, 9}, {24, 24}, {120, 6}, {40, 12}, {80, 24}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        terminal_type(t, keys);
        terminal_claim_size(t, sizes[i][0], sizes[i][1]);
    }
}

static void a_slow_command_shows_progress_and_can_be_stopped(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    /* From 0, the sequence never reaches 1. */
    terminal_type(t, ":kind loop/Less NotEqual; feed n=0; limit 4000000000; run\r");
    see(t, "Working; Ctrl-C stops");
    see(t, " firings");
    terminal_type(t, "\003");
    see(t, "Stopped after");
    see_no(t, "Working");
    terminal_type(t, "u");
    see(t, "Undid");
}

static void every_view_survives_every_size(void **state) {
    static const char *const commands[] = {"close",
                                           "pane",
                                           "problems",
                                           "rewrites",
                                           "help",
                                           "draw",
                                           "source",
                                           "stages",
                                           "diff",
                                           "upstream loop/Less",
                                           "step",
                                           "feed n=6; run; timeline",
                                           "draw-loop loop/Less; start; fire"};
    Terminal *t = terminal_open(EXAMPLE, 120, 24);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        terminal_type(t, text_of(":%s", commands[i]));
        see(t, text_of(":%s", commands[i]));
        terminal_type(t, "\r");
        see_no(t, text_of(":%s", commands[i]));
        see_no(t, "there is no command");
        shrink_and_grow(t, "Ggj");
    }
    terminal_type(t, ":stop; close; undo all\r:goto ");
    see(t, ":goto ");
    shrink_and_grow(t, "loop/\t");
    terminal_type(t, "\r:quit\r");
    assert_int_equal(terminal_wait(t), 0);
}

static void a_lesson_can_start_in_one_row(void **state) {
    Terminal *t = terminal_launch((Launch){80, 1, (const char *[]){"--learn", "loop", NULL}});
    see(t, "too small");
    terminal_resize(t, 120, 24);
    see(t, "part 1 of");
    shrink_and_grow(t, ".");
    terminal_type(t, ":q!\r");
    assert_int_equal(terminal_wait(t), 0);
}

static void a_late_alarm_does_no_harm(void **state) {
    Terminal *t = terminal_open(EXAMPLE, 80, 24);
    terminal_type(t, ":");
    see_no(t, "? help");
    assert_int_equal(kill(t->child, SIGALRM), 0);
    terminal_type(t, "nothing\r");
    see(t, "called nothing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_screen_comes_back_at_its_new_size),
        TEST(the_prompt_comes_back_with_its_text),
        TEST(an_editor_comes_back_without_the_screen_over_it),
        TEST(a_slow_command_shows_progress_and_can_be_stopped),
        TEST(every_view_survives_every_size),
        TEST(a_lesson_can_start_in_one_row),
        TEST(a_late_alarm_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
