/* Commands that list the lessons and open one. */
#include "tui/commands/handlers.h"
#include "tui/lessons/exercise.h"
#include "tui/screen/screen.h"

/* Scripts give the same output whoever runs them. */
static size_t parts_passed(const Session *s, Str name) {
    return s->screen ? lesson_progress_recall(name) : 0;
}

static void list_lesson(Session *s, const BuiltInLesson *built_in) {
    Lesson lesson = {0};
    lesson_parse(&lesson, str_of(built_in->text), &s->error);
    size_t passed = parts_passed(s, str_of(built_in->name));
    Buf *line = &s->results.draft;
    styledf(line, STYLE_KIND, "%2td  %-14s", built_in - built_in_lessons + 1, built_in->name);
    styled(line, STYLE_PLAIN, buf_str(&lesson.title));
    if (passed >= lesson.steps.count)
        styledf(line, STYLE_ADDED, "  done");
    else if (passed)
        styledf(line, STYLE_WARNING, "  at part %zu of %zu", passed + 1, lesson.steps.count);
    listing_end_line(&s->results)->command =
        command_line(&s->results.arena, "lesson", str_of(built_in->name));
    lesson_free(&lesson);
}

bool cmd_lessons(Session *s, Args args) {
    for (const BuiltInLesson *each = built_in_lessons; each->name; each++)
        list_lesson(s, each);
    return true;
}

bool open_lesson(Document *document, Lesson *lesson, const char *name, Buf *error) {
    const BuiltInLesson *built_in = lesson_built_in(str_of(name));
    if (!built_in && !file_exists(name))
        return fail(error, "there is no lesson or file called %s", name);
    Buf text = {0};
    buf_puts(&text, built_in ? built_in->text : "");
    buf_puts(&lesson->name, built_in ? built_in->name : name);
    buf_cstr(&lesson->name);
    bool ok = (built_in || read_plain_text(name, &text, error)) &&
              lesson_parse(lesson, buf_str(&text), error) &&
              lesson_open_graph(lesson, document, error);
    buf_free(&text);
    return ok;
}

bool require_lesson(Session *s) {
    return s->lesson.steps.count ||
           fail(&s->error, "no lesson is open; they start with islet --learn");
}

bool require_sound_lesson(Session *s) {
    Str mistakes = buf_str(&s->lesson.mistakes);
    for (const char *start = s->lesson.name.data; mistakes.len; start = " And") {
        Str mistake = str_cut(&mistakes, '\n');
        fail(&s->error, "%s, %.*s", start, STR_ARG(mistake));
    }
    return !s->lesson.mistakes.len;
}

static void resume(Session *s, size_t part) {
    lesson_replay(s, &s->lesson, part);
    for (size_t i = 0; i < part; i++)
        s->lesson.steps.items[i].is_answered = s->lesson.steps.items[i].is_passed = true;
    s->lesson.current = part;
    session_remark(s, "You left off here. To begin again, type :restart.");
}

/* A lesson with a mistake is there to be used all the same, so under -c the commands go on. */
static bool begin(Session *s, bool may_resume) {
    size_t passed = may_resume ? parts_passed(s, buf_str(&s->lesson.name)) : 0;
    s->lesson.has_begun = true;
    if (passed && passed < s->lesson.steps.count)
        resume(s, passed);
    else if (!command_run_untrusted(s, buf_str(&s->lesson.setup)))
        return false;
    return !s->screen || require_sound_lesson(s);
}

/* Takes over both, and frees them unless `ok`. */
static bool change_lesson(Session *s, bool ok, Document *document, Lesson *lesson) {
    if (!ok) {
        document_close(document);
        lesson_free(lesson);
        return false;
    }
    session_replace_document(s, *document);
    lesson_free(&s->lesson);
    s->lesson = *lesson;
    if (s->screen)
        screen_close_view(s->screen);
    return true;
}

bool go_to_lesson(Session *s, const char *name) {
    Document document = {0};
    Lesson lesson = {0};
    return change_lesson(s, open_lesson(&document, &lesson, name, &s->error), &document, &lesson) &&
           begin(s, true) && require_sound_lesson(s);
}

static void list_part(Session *s) {
    const Lesson *lesson = &s->lesson;
    const LessonStep *step = &lesson->steps.items[lesson->current];
    listing_add(&s->results, STYLE_STRUCTURE, "%.*s, part %zu of %zu",
                STR_ARG(buf_str(lesson->title.len ? &lesson->title : &lesson->name)),
                lesson->current + 1, lesson->steps.count);
    listing_add_text(&s->results, buf_str(&step->text), false);
    listing_add_text(&s->results, buf_str(&step->question), false);
}

bool cmd_lesson(Session *s, Args args) {
    if (!s->lesson.steps.count)
        return fail(&s->error, "lessons start with islet --learn");
    if (!args.count && !s->lesson.has_begun)
        return begin(s, true);
    if (!args.count) {
        list_part(s);
        return true;
    }
    Buf path = {0};
    bool ok = go_to_lesson(s, path_argument(&path, args.words[0]));
    buf_free(&path);
    return ok;
}

bool cmd_restart(Session *s, Args args) {
    if (!require_lesson(s))
        return false;
    Document document = {0};
    Lesson lesson = {0};
    buf_puts(&lesson.name, s->lesson.name.data);
    buf_cstr(&lesson.name);
    bool ok = lesson_parse(&lesson, buf_str(&s->lesson.text), &s->error) &&
              lesson_open_graph(&lesson, &document, &s->error);
    if (ok && s->screen)
        lesson_progress_remember(buf_str(&lesson.name), 0);
    return change_lesson(s, ok, &document, &lesson) && begin(s, false);
}
