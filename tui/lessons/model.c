#include "dialects/formats/program/program.h"
#include "rewrite/passes/passes.h"
#include "tui/commands/command.h"
#include "tui/lessons/exercise.h"

bool lesson_open_graph(const Lesson *lesson, Document *document, Buf *error) {
    Str whole = buf_str(&lesson->graph), text = whole;
    while (str_starts(text, STR("\n")))
        text = str_skip(text, 1);
    if (lesson->is_program) {
        /* An error must name the line of the lesson's file. */
        if (!document_open_program(document, lesson->name.data, whole, error))
            return false;
        document_close(document);
        return document_open_program(document, lesson->name.data, text, error);
    }
    if (!document_open_text(document, lesson->name.data, text, error))
        return false;
    document_stage(document)->module->first_line += (uint32_t)(whole.len - text.len);
    return true;
}

/* Some commands need the screen, and some are there to show an error. */
static void run_quietly(Session *s, Str commands) {
    size_t line_count = s->results.lines.count;
    while (commands.len && !interrupted) {
        Str command = command_take(&commands), words = command;
        if (!command_has(command_find(lesson_take_word(&words)), CMD_LEADS_LESSON))
            command_run_untrusted(s, command);
    }
    s->results.lines.count = line_count;
    s->remark.len = s->error.len = 0;
    s->remark_matters = false;
}

void lesson_replay(Session *s, const Lesson *lesson, size_t part_count) {
    Screen *screen = s->screen;
    bool found_errors = s->found_errors;
    s->screen = NULL;
    s->is_quiet = true;
    run_quietly(s, buf_str(&lesson->setup));
    for (size_t i = 0; i < part_count; i++) {
        const LessonStep *step = &lesson->steps.items[i];
        run_quietly(s, buf_str(&step->solution));
        if (step->until.len && session_run(s))
            milestones_advance(s, session_run(s), buf_str(&step->until));
    }
    s->is_quiet = false;
    s->found_errors = found_errors;
    s->screen = screen;
}

bool lesson_open_model(Session *model, const Lesson *lesson, size_t part_count, Buf *error) {
    *model = (Session){.pass = &canonicalize_pass};
    if (!lesson_open_graph(lesson, &model->document, error))
        return false;
    lesson_replay(model, lesson, part_count);
    return true;
}
