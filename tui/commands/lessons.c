/* Commands that open a lesson and go through it. */
#include "dialects/runtime/explain.h"
#include "tui/commands/handlers.h"
#include "tui/screen/screen.h"

enum { SCHEDULES_TRIED = 32, MOST_FIRINGS_OF_AN_ANSWER = 100000 };

bool cmd_lessons(Session *s, Args args) {
    for (const BuiltInLesson *each = built_in_lessons; each->name; each++) {
        Lesson lesson = {0};
        lesson_parse(&lesson, str_of(each->text), &s->error);
        styledf(&s->results.draft, STYLE_KIND, "%2td  %-14s", each - built_in_lessons + 1,
                each->name);
        listing_add(&s->results, STYLE_PLAIN, "%s", buf_cstr(&lesson.title))->command =
            command_line(&s->results.arena, "lesson", str_of(each->name));
        lesson_free(&lesson);
    }
    return true;
}

static bool read_lesson(const char *name, Buf *text, Buf *error) {
    uint32_t number = 0;
    str_to_count(str_of(name), &number);
    for (const BuiltInLesson *each = built_in_lessons; each->name; each++) {
        if (strcmp(each->name, name) == 0 || each - built_in_lessons + 1 == number) {
            buf_puts(text, each->text);
            return true;
        }
    }
    return file_exists(name) ? read_plain_text(name, text, error)
                             : fail(error, "there is no lesson or file called %s", name);
}

bool open_lesson(Document *document, Lesson *lesson, const char *name, Buf *error) {
    Buf text = {0};
    bool ok = read_lesson(name, &text, error) && lesson_parse(lesson, buf_str(&text), error) &&
              document_open_text(document, name, buf_str(&text), error);
    buf_free(&text);
    return ok;
}

bool cmd_lesson(Session *s, Args args) {
    if (!s->lesson.steps.count)
        return fail(&s->error, "lessons start with islet --learn");
    Buf path = {0};
    Document document = {0};
    Lesson lesson = {0};
    bool ok = open_lesson(&document, &lesson, path_argument(&path, args.words[0]), &s->error);
    buf_free(&path);
    if (ok)
        session_replace_document(s, document);
    else
        document_close(&document);
    lesson_free(ok ? &s->lesson : &lesson);
    if (ok)
        s->lesson = lesson;
    if (ok && s->screen)
        screen_close_view(s->screen);
    return ok && command_run_untrusted(s, buf_str(&s->lesson.setup));
}

static LessonStep *current_step(Session *s) {
    if (s->lesson.steps.count)
        return &s->lesson.steps.items[s->lesson.current];
    fail(&s->error, "no lesson is open; they start with islet --learn");
    return NULL;
}

bool cmd_show_me(Session *s, Args args) {
    const LessonStep *step = current_step(s);
    if (step && !step->solution.len)
        session_remark(s, "This part is only for reading.");
    return step && command_run_untrusted(s, buf_str(&step->solution));
}

static bool read_settings(Session *s, Str text, NamedFeeds *settings) {
    bool ok = true;
    for (text = str_trim(text); ok && text.len; text = str_trim(text))
        ok = feeds_add(s, command_take_word(&s->running.arena, &text), settings);
    return ok;
}

static bool gives_expected(Session *s, const RunSpec *spec, const NamedFeeds *expected,
                           Str inputs) {
    Run *run = run_create(spec);
    bool ok = run_to_end(run) || fail(&s->error, "Not yet: %s", buf_cstr(&run->error));
    for (size_t i = 0; ok && i < expected->count; i++) {
        Tensor *value = run_value(run, spec->targets[i]);
        ok = value && tensors_agree(expected->items[i].tensor, value);
        if (!ok) {
            buf_printf(&s->error, "Not yet: %s should be ", expected->items[i].node.ptr);
            token_print(&s->error, expected->items[i].tensor);
            buf_printf(&s->error, "%s%.*s, but it is ", inputs.len ? " with " : "",
                       STR_ARG(inputs));
            if (value)
                token_print(&s->error, value);
            buf_printf(&s->error,
                       !value       ? "stuck."
                       : spec->seed ? " under shuffle %llu."
                                    : ".",
                       (unsigned long long)spec->seed);
        }
        tensor_release(value);
    }
    run_free(run);
    return ok;
}

/* `n=3 -> out=6` must hold under many schedules. */
static bool meets_goal(Session *s, Str goal) {
    const char *arrow = str_find(goal, STR("->"));
    if (!arrow)
        return fail(&s->error, "the lesson's goal has no ->");
    Str inputs = str_trim(str_between(goal.ptr, arrow));
    NamedFeeds feeds = {0}, expected = {0};
    NameList targets = {0};
    RunPlan plan = {0};
    bool ok = read_settings(s, inputs, &feeds) &&
              read_settings(s, str_between(arrow + 2, str_end(goal)), &expected);
    vec_each (each, &expected)
        vec_push(&targets, each->node);
    ok = ok && run_plan_make(s, &targets, &feeds, &plan);
    plan.spec.decide = NULL;
    plan.spec.most_firings = MOST_FIRINGS_OF_AN_ANSWER;
    for (plan.spec.seed = 0; ok && plan.spec.seed < SCHEDULES_TRIED; plan.spec.seed++)
        ok = gives_expected(s, &plan.spec, &expected, inputs);
    run_plan_free(&plan);
    vec_free(&targets);
    feeds_free(&feeds);
    feeds_free(&expected);
    return ok;
}

bool cmd_next_step(Session *s, Args args) {
    const LessonStep *step = current_step(s);
    if (!step)
        return false;
    for (Str goals = buf_str(&step->goals); goals.len;)
        if (!meets_goal(s, str_cut(&goals, '\n')))
            return false;
    if (step->goals.len && session_problems(s)->errors)
        return fail(&s->error, "Not yet: the values are right, but the graph has an error.");
    if (step->goals.len)
        session_remark(s, "That is right.");
    if (s->lesson.current + 1 < s->lesson.steps.count)
        s->lesson.current++;
    else if (s->screen)
        session_remark(s, "The lesson is complete."), cmd_lessons(s, args);
    else
        listing_add(&s->results, STYLE_PLAIN, "The lesson is complete.");
    return true;
}

bool cmd_previous_step(Session *s, Args args) {
    s->lesson.current -= s->lesson.current > 0;
    return current_step(s) != NULL;
}
