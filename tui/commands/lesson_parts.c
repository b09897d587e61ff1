/* Commands that go through a lesson's parts. */
#include "tui/commands/handlers.h"
#include "tui/lessons/exercise.h"
#include "tui/screen/screen.h"

LessonStep *current_part(Session *s) {
    return require_lesson(s) ? &s->lesson.steps.items[s->lesson.current] : NULL;
}

void lesson_say(Session *s, const char *start, Str text) {
    if (s->screen)
        session_remark(s, "%s%.*s", start, STR_ARG(text));
    else
        listing_add(&s->results, STYLE_PLAIN, "%s%.*s", start, STR_ARG(text));
}

Str lesson_reason_to_say(const Session *s, const LessonStep *step) {
    return s->screen ? STR("") : buf_str(&step->reason);
}

bool cmd_hint(Session *s, Args args) {
    LessonStep *step = current_part(s);
    if (!step || !step->hints.len)
        return step && fail(&s->error, "this part has no hint");
    Buf hint = {0};
    step->hints_given++;
    lesson_write_hint(&hint, step);
    /* The screen keeps it with the part's text. */
    if (!s->screen)
        lesson_say(s, "", buf_str(&hint));
    buf_free(&hint);
    return true;
}

/* A key cannot carry the answer, so this opens the prompt with the command begun. */
static bool prompt_for_answer(Session *s, LessonStep *step) {
    Screen *screen = s->screen;
    if (!screen || s->untrusted_depth)
        return fail(&s->error, "Not yet: %s Give the answer with `answer TEXT`.",
                    buf_cstr(&step->question));
    screen->message.len = 0;
    styled(&screen->message, STYLE_WARNING, buf_str(&step->question));
    Buf line = {0};
    buf_puts(&line, "answer ");
    if (prompt_read(screen, PROMPT_COMMAND, NULL, NULL, &line) &&
        !str_is(str_trim(buf_str(&line)), "answer"))
        buf_add(&screen->queued, buf_str(&line));
    screen->message.len = 0;
    buf_free(&line);
    return true;
}

bool cmd_answer(Session *s, Args args) {
    LessonStep *step = current_part(s);
    if (!step || !step->question.len)
        return step && fail(&s->error, "this part asks no question");
    if (!args.count)
        return prompt_for_answer(s, step);
    Buf answers = {0};
    bool ok = question_answers(s, step, &answers) &&
              (question_accepts(buf_str(&answers), args.typed) ||
               fail(&s->error, "Not yet: the answer is not %.*s.%s", STR_ARG(args.typed),
                    step->hints.len ? " There is a :hint." : ""));
    step->is_answered |= ok;
    step->hints_given = ok ? 0 : step->hints_given; /* they have done their work */
    Str reason = lesson_reason_to_say(s, step);
    if (ok)
        lesson_say(s, reason.len ? "That is right. " : "That is right.", reason);
    buf_free(&answers);
    return ok;
}

/* The student may have come back from a later part, whose changes are in the graph. */
static size_t parts_reached(const Lesson *lesson) {
    size_t count = lesson->current + 1;
    while (count < lesson->steps.count && lesson->steps.items[count - 1].is_passed)
        count++;
    return count;
}

bool part_is_solved(Session *s, const LessonStep *step) {
    return !lesson_step_is_exercise(step) ||
           exercise_check(s, &s->lesson, step, parts_reached(&s->lesson));
}

static bool finish(Session *s) {
    const BuiltInLesson *own = lesson_built_in(buf_str(&s->lesson.name));
    if (!s->screen || !own || !own[1].name) {
        lesson_say(s, "The lesson is complete.", STR(""));
        return !s->screen || cmd_lessons(s, (Args){0});
    }
    bool ok = go_to_lesson(s, own[1].name);
    s->remark.len = 0;
    session_remark(s, "The lesson is complete. This is the next one; q lists them all.");
    return ok;
}

static void pass_part(Session *s, LessonStep *step) {
    Str name = buf_str(&s->lesson.name);
    step->is_passed = true;
    if (s->screen && lesson_progress_recall(name) <= s->lesson.current)
        lesson_progress_remember(name, s->lesson.current + 1);
}

bool cmd_next_step(Session *s, Args args) {
    LessonStep *step = current_part(s);
    if (!step)
        return false;
    if (lesson_step_awaits_answer(step))
        return prompt_for_answer(s, step);
    bool is_done = part_is_solved(s, step) && milestones_check(s, buf_str(&step->until));
    if (!is_done && !step->is_passed)
        return false;
    s->error.len = 0;
    if (lesson_step_is_exercise(step))
        session_remark(s, is_done ? "That is right."
                                  : "You passed that part before; the graph would not pass now.");
    pass_part(s, step);
    if (s->lesson.current + 1 == s->lesson.steps.count)
        return finish(s);
    s->lesson.current++;
    return true;
}

bool cmd_previous_step(Session *s, Args args) {
    s->lesson.current -= s->lesson.current > 0;
    return require_lesson(s);
}
