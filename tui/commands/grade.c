/* Marks a student's saved graph against the lesson that is open. */
#include "rewrite/passes/passes.h"
#include "tui/commands/handlers.h"
#include "tui/lessons/exercise.h"

typedef struct Marks {
    size_t passed, counted;
} Marks;

/* A saved graph has only its last state, in which a later part may have undone this one. */
static bool is_superseded(const Lesson *lesson, size_t part) {
    const LessonStep *step = &lesson->steps.items[part];
    Session then = {0}, last = {0};
    Buf ignored = {0};
    bool is = lesson_open_model(&last, lesson, lesson->steps.count, &ignored) &&
              !exercise_check(&last, lesson, step, lesson->steps.count) &&
              lesson_open_model(&then, lesson, part + 1, &ignored) &&
              exercise_check(&then, lesson, step, part + 1);
    session_free(&then);
    session_free(&last);
    buf_free(&ignored);
    return is;
}

static void grade_part(Session *s, Session *student, size_t part, Marks *marks) {
    const Lesson *lesson = &s->lesson;
    styledf(&s->results.draft, STYLE_PLAIN, "%s: part %zu: ", student->document.path, part + 1);
    if (is_superseded(lesson, part)) {
        listing_add(&s->results, STYLE_FAINT, "not marked, since a later part undoes it");
        return;
    }
    student->error.len = 0;
    bool ok = exercise_check(student, lesson, &lesson->steps.items[part], lesson->steps.count);
    Str why = buf_str(&student->error), not_yet = STR("Not yet: ");
    why = str_skip(why, str_starts(why, not_yet) ? not_yet.len : 0);
    listing_add(&s->results, ok ? STYLE_ADDED : STYLE_ERROR, "%s%.*s",
                ok ? "passed" : "failed: ", STR_ARG(why));
    marks->passed += ok;
    marks->counted++;
}

/* One file that cannot be read does not hold up the rest of a class. */
static bool grade_file(Session *s, const char *path) {
    Session student = {.pass = &canonicalize_pass, .untrusted_depth = 1};
    Marks marks = {0};
    bool is_open = document_open(&student.document, path, &student.error);
    for (size_t i = 0; is_open && i < s->lesson.steps.count; i++)
        if (lesson_step_is_exercise(&s->lesson.steps.items[i]))
            grade_part(s, &student, i, &marks);
    if (is_open)
        listing_add(&s->results, STYLE_STRONG, "%s: %zu of %zu passed", path, marks.passed,
                    marks.counted);
    else
        listing_add(&s->results, STYLE_ERROR, "%s: not read: %s", path, buf_cstr(&student.error));
    session_free(&student);
    return is_open && marks.passed == marks.counted;
}

bool cmd_grade(Session *s, Args args) {
    if (!require_lesson(s) || !require_sound_lesson(s))
        return false;
    bool has_exercise = false;
    vec_each (step, &s->lesson.steps)
        has_exercise |= lesson_step_is_exercise(step);
    if (!has_exercise)
        return fail(&s->error, "this lesson has no goal to mark a graph against");
    for (size_t i = 0; i < args.count && !interrupted; i++) {
        Buf path = {0};
        s->found_errors |= !grade_file(s, path_argument(&path, args.words[i]));
        buf_free(&path);
    }
    return !interrupted || session_fail_interrupted(s);
}
