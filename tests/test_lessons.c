/* Lessons: their format, exercises, marking and the student's way through them. */
#include "tests/support/terminal.h"
#include "tui/lessons/lesson.h"

#define EVENS "docs/examples/evens.py"

static Outcome taken(const char *lesson, const char *commands) {
    return run_islet("--learn", lesson, "-c", commands);
}

static void release_lesson(void *lesson) {
    lesson_free(lesson);
    free(lesson);
}

static const Lesson *lesson_of(const char *text) {
    Lesson *lesson = mem_zeroed(1, sizeof *lesson);
    Buf error = {0};
    at_end_of_test(release_lesson, lesson);
    assert_true(lesson_parse(lesson, str_of(text), &error));
    return lesson;
}

static void every_task_fails_alone_and_passes_when_shown(void **state) {
    for (const BuiltInLesson *each = built_in_lessons; each->name; each++) {
        const char *commands = "";
        const Lesson *lesson = lesson_of(each->text);
        vec_each (step, &lesson->steps) {
            if ((lesson_step_is_exercise(step) || step->question.len) &&
                !strstr(taken(each->name, text_of("%snext-step", commands)).err, "Not yet"))
                fail_msg("lesson %s passes a task after only: %s", each->name, commands);
            commands = text_of("%sshow-me; next-step; ", commands);
        }
        Outcome played = taken(each->name, commands);
        if (played.status || !strstr(played.out, "The lesson is complete."))
            fail_msg("lesson %s does not play through: %s", each->name, played.err);
    }
}

static void a_teacher_s_file_is_a_lesson(void **state) {
    const char *path =
        scratch_file("mine.mlir", text_of("\xEF\xBB\xBF//lesson: Mine\r\n// step: Count\r\n//   "
                                          "on.\r\n// goal: n=4 -> steps=3\r\n\r\n%s",
                                          contents_of(EXAMPLE)));
    Terminal *t = terminal_launch((Launch){.arguments = (const char *[]){"--learn", path, NULL}});
    see(t, "Count on.");
    terminal_type(t, "}");
    see(t, "steps should be 3 with n=4, but it is 2.");
}

static const char *lesson_with(const char *lines) {
    return scratch_file("mine.mlir",
                        text_of("// step: Read.\n// %s\n\n%s", lines, contents_of(EXAMPLE)));
}

static void a_lesson_cannot_write_files(void **state) {
    static const char *const uses[] = {"setup: save %s", "setup: script %s", "show: save %s",
                                       "show: extract %s zero", "setup: mark zero; save %s marked"};
    const char *target = scratch_file("precious.dot", "mine");
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        const char *path = lesson_with(replaced(uses[i], "%s", target));
        assert_contains(run_islet("--learn", path, "-c", "show-me").err, "may not use");
        assert_contains(run_islet("--learn", "1", "-c", text_of("lesson %s; show-me", path)).err,
                        "may not use");
        assert_string_equal(contents_of(target), "mine");
    }
}

static void the_student_may_save_what_the_lesson_may_not(void **state) {
    const char *path = lesson_with("setup: editor zero"), *copy = scratch_path("copy.mlir");
    Terminal *t = terminal_launch((Launch){.arguments = (const char *[]){"--learn", path, NULL}});
    see(t, "may not use editor");
    terminal_type(t, text_of(":save %s\r", copy));
    see(t, "Saved");
    assert_int_equal(run_islet("--learn", "1", "-c", text_of("show-me; save %s", copy)).status, 0);
}

static void a_lesson_cannot_call_itself_for_ever(void **state) {
    assert_contains(run_islet("--learn", lesson_with("show: show-me"), "-c", "show-me").err,
                    "run themselves again and again");
}

static void the_manual_s_lesson_can_be_taken(void **state) {
    assert_true(occurrences(contents_of(EVENS), "\n") <= 20);
    assert_contains(contents_of("docs/lessons.md"), contents_of(EVENS));
    assert_contains(taken(EVENS, "answer 4").err, "the answer is not 4");
    assert_contains(taken(EVENS, "answer 2; next-step; next-step").err, "total should be 4");
    Outcome done =
        taken(EVENS, "answer 2.0; next-step; hint; kind while/Equal NotEqual; next-step");
    assert_int_equal(done.status, 0);
    assert_in_order(done.out, (const char *[]){"dead token", "Hint 1 of 1", "complete", NULL});
}

static void a_constant_is_no_solution(void **state) {
    const char *path = lesson_with("goal: n=4 -> steps=3");
    assert_contains(taken(path, "bind steps=3; next-step").err, "must be computed");
    path = lesson_with("goal: n=4 -> steps=3\n// show: bind steps=3");
    assert_int_equal(taken(path, "show-me; next-step").status, 0);
}

static void kept_nodes_must_stay_and_show_me_mends_them(void **state) {
    const char *spoilt = "show-me; next-step; kind while/Greater GreaterEqual";
    assert_contains(taken(EVENS, text_of("%s; kind while/Equal NotEqual; next-step", spoilt)).err,
                    "while/Greater must stay as it was");
    assert_int_equal(taken(EVENS, text_of("%s; show-me; next-step", spoilt)).status, 0);
}

static void goals_count_nodes(void **state) {
    static const char *const met[] = {"has op=Enter", "no op=While", "at most 99 nodes",
                                      "exactly 1 op=LoopCond"};
    static const char *const unmet[] = {"no op=Enter", "has op=While", "at most 9 nodes",
                                        "at least 2 op=LoopCond"};
    for (size_t i = 0; i < COUNT_OF(met); i++) {
        assert_string_equal(taken(lesson_with(text_of("goal: %s", met[i])), "next-step").err, "");
        assert_contains(taken(lesson_with(text_of("goal: %s", unmet[i])), "next-step").err,
                        "Not yet");
    }
}

static void a_pipe_gets_only_the_list(void **state) {
    assert_true(str_starts(str_of(run_islet("--learn").out), STR(" 1  firing")));
}

static void a_query_is_put_in_words(void **state) {
    const char *path = lesson_with("goal: no op=Const frame=loop !value=1 t");
    assert_contains(taken(path, "next-step").err,
                    "2 nodes of kind Const in the frame loop whose value is not 1 with t in the "
                    "name, and should have none.");
}

static void a_goal_can_expect_a_dead_value(void **state) {
    const char *path = lesson_with("goal: n=4 -> loop/cond/add=dead");
    assert_string_equal(taken(path, "next-step").err, "");
    assert_contains(taken(lesson_with("goal: n=4 -> steps=dead"), "next-step").err,
                    "steps should be dead with n=4, but it is 2.");
}

static void a_lesson_s_variables_need_no_freezing(void **state) {
    assert_string_equal(taken("race", "verify").err, "");
    assert_contains(taken("race", "verify tflite").err, "`freeze`");
}

static void show_me_stops_where_the_part_does(void **state) {
    const char *path = lesson_with("setup: feed n=6\n// until: iteration 1\n// show: fire 99");
    assert_contains(taken(path, "fire 3; next-step").err, "iteration 1 has not begun");
    const char *counts = strstr(taken(path, "show-me; lesson; counts").out, "Read.");
    assert_contains(taken(path, "fire 3; show-me; show-me; lesson; counts").out, counts);
    assert_lacks(counts, " 3\n");
    assert_int_equal(taken(path, "iterate; iterate; next-step").status, 0);
}

static void answers_are_not_in_the_graph_s_text(void **state) {
    const char *path = lesson_with("ask: Q?\n// answer: secret\n// because: secret\n//   secret\n"
                                   "// hint: secret\n// show: goto secret\n// goal: no secret");
    assert_lacks(taken(path, "print").out, "secret");
    assert_int_equal(taken(path, text_of("save %s", scratch_path("own.mlir"))).status, 0);
    assert_lacks(contents_of(scratch_path("own.mlir")), "secret");
}

static void no_break_spaces_hide_no_keyword(void **state) {
    const Lesson *lesson = lesson_of("//\u00A0step:\u00A0One.\n//\u00A0step: Two.\n"
                                     "\u00A0// goal:\u00A0n=4\u00A0->\u00A0y=3\n");
    assert_int_equal(lesson->steps.count, 2);
    assert_true(str_is(buf_str(&lesson->steps.items[1].goals), "n=4 -> y=3"));
}

static void a_misspelt_keyword_is_an_error(void **state) {
    static const char *const slips[][2] = {{"gaol: n=4 -> steps=3", "goal"},
                                           {"goals: n=4 -> steps=3", "goal"},
                                           {"hnit: Look.", "hint"},
                                           {"Setup: feed n=1", "setup"}};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        Outcome outcome = taken(lesson_with(slips[i][0]), "next-step");
        assert_contains(outcome.err, "line 2: there is no keyword");
        assert_contains(outcome.err, text_of("did you mean %s?", slips[i][1]));
        assert_contains(outcome.out, "complete");
        assert_int_equal(outcome.status, 1);
    }
}

static void other_comments_with_a_colon_are_text(void **state) {
    static const char *const comments[] = {
        "Note: mind it", "steps: counts them", "Goal: to see a loop", "slow: run it twice",
        "answer: 42",    "because: it loops",  "until: it ends",      "  hint: go on",
        "see: http://a", "  gaol: a prison"};
    for (size_t i = 0; i < COUNT_OF(comments); i++) {
        Outcome outcome = taken(lesson_with(comments[i]), "lesson; next-step");
        assert_int_equal(outcome.status, 0);
        assert_contains(outcome.out, comments[i] + strspn(comments[i], " "));
    }
}

/* It has one goal, and no `keep`. */
static void a_lesson_of_the_first_format_works_and_is_not_fooled(void **state) {
    const char *path = "tests/inputs/first_format_lesson.mlir";
    Outcome played = taken(path, "show-me; next-step; show-me; next-step; show-me; next-step");
    assert_string_equal(played.err, "");
    assert_contains(played.out, "complete");
    assert_contains(taken(path, "next-step; next-step; bind out=11; next-step").err, "Not yet");
}

static void an_exercise_that_a_later_one_undoes_is_not_marked(void **state) {
    const char *path =
        scratch_file("twice.py", replaced(contents_of(EVENS), "def evens",
                                          "# step: Back.\n# show: kind while/Equal Equal\n"
                                          "# goal: n=4 -> total=6\ndef evens"));
    const char *own = scratch_path("own.mlir");
    Outcome marked = taken(path, text_of("save %s; grade %s", own, own));
    assert_in_order(marked.out, (const char *[]){"part 2: not marked", "part 3: passed", NULL});
    assert_int_equal(marked.status, 0);
}

static void saved_graphs_are_marked(void **state) {
    const char *good = scratch_path("ada.pb"), *bad = scratch_path("bob.mlir");
    taken(EVENS, text_of("save %s; kind while/Equal NotEqual; save %s", bad, good));
    Outcome passed = taken(EVENS, text_of("grade %s", good));
    assert_contains(passed.out, "part 2: passed");
    assert_int_equal(passed.status, 0);
    Outcome mixed = taken(EVENS, text_of("grade %s missing.mlir %s", bad, good));
    assert_in_order(mixed.out, (const char *[]){"part 2: failed: total should be 4", "not read",
                                                "1 of 1 passed", NULL});
    assert_int_equal(mixed.status, 1);
}

static Terminal *learning(const char *lesson) {
    const char *environment[] = {text_of("XDG_STATE_HOME=%s", scratch_path("state")), NULL};
    return terminal_launch((Launch){.arguments = (const char *[]){"--learn", lesson, NULL},
                                    .environment = environment});
}

static void a_student_goes_on_where_they_left_off(void **state) {
    Terminal *t = learning(EVENS);
    see(t, "part 1 of 2");
    terminal_type(t, "}2\r");
    see(t, "That is right.");
    terminal_type(t, "}");
    see(t, "part 2 of 2");
    terminal_type(t, "qq");
    assert_int_equal(terminal_wait(t), 0);
    t = learning(EVENS);
    see(t, "part 2 of 2");
    terminal_type(t, ":restart\r");
    see(t, "part 1 of 2");
}

static void finishing_leads_to_the_next_lesson(void **state) {
    Terminal *t = learning("1");
    for (size_t i = lesson_of(built_in_lessons[0].text)->steps.count; i; i--)
        terminal_type(t, "!}");
    see(t, "This is the next one");
    see(t, text_of("%.*s", STR_ARG(buf_str(&lesson_of(built_in_lessons[1].text)->title))));
    terminal_type(t, "q");
    see(t, "  done");
}

static void keeping_a_node_that_is_not_there_is_an_error(void **state) {
    const char *text = replaced(contents_of("docs/examples/evens.py"), "keep: total", "keep: totl");
    Outcome outcome = run_islet("--learn", scratch_file("slip.py", text), "-c",
                                "show-me; next-step; show-me; next-step");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "keeps totl, but has no such node");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_task_fails_alone_and_passes_when_shown),
        TEST(a_teacher_s_file_is_a_lesson),
        TEST(a_lesson_cannot_write_files),
        TEST(the_student_may_save_what_the_lesson_may_not),
        TEST(a_lesson_cannot_call_itself_for_ever),
        TEST(the_manual_s_lesson_can_be_taken),
        TEST(a_constant_is_no_solution),
        TEST(kept_nodes_must_stay_and_show_me_mends_them),
        TEST(goals_count_nodes),
        TEST(a_pipe_gets_only_the_list),
        TEST(a_query_is_put_in_words),
        TEST(a_goal_can_expect_a_dead_value),
        TEST(a_lesson_s_variables_need_no_freezing),
        TEST(show_me_stops_where_the_part_does),
        TEST(answers_are_not_in_the_graph_s_text),
        TEST(no_break_spaces_hide_no_keyword),
        TEST(a_misspelt_keyword_is_an_error),
        TEST(other_comments_with_a_colon_are_text),
        TEST(a_lesson_of_the_first_format_works_and_is_not_fooled),
        TEST(an_exercise_that_a_later_one_undoes_is_not_marked),
        TEST(saved_graphs_are_marked),
        TEST(a_student_goes_on_where_they_left_off),
        TEST(finishing_leads_to_the_next_lesson),
        TEST(keeping_a_node_that_is_not_there_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
