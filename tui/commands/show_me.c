/* Does a lesson's part for the student, from wherever they have got to. */
#include "dialects/runtime/stepping.h"
#include "tui/commands/handlers.h"
#include "tui/lessons/exercise.h"

static Handler *handler_of(Str command) {
    const Command *found = command_find(lesson_take_word(&command));
    return found ? found->run : NULL;
}

/* How far these go depends on where the run is. */
static bool moves_on(Str command) {
    Handler *handler = handler_of(command);
    return handler == cmd_fire || handler == cmd_wave || handler == cmd_iterate ||
           handler == cmd_continue;
}

static bool has_pick(Str commands) {
    while (commands.len)
        if (handler_of(command_take(&commands)) == cmd_pick)
            return true;
    return false;
}

static bool has_arrived(Session *s, Str until) {
    bool has = milestones_check(s, until);
    s->error.len = 0;
    return has;
}

/* The last firing is done again as a command, which tells of it. */
static bool advance(Session *s, Str until) {
    if (has_arrived(s, until))
        return true;
    Run *run = require_run(s);
    if (!run)
        return false;
    if (milestones_advance(s, run, until) && !run_has_failed(run))
        run_backward(run, 1);
    if (!run_has_failed(run) || !has_arrived(s, until))
        return command_run_untrusted(s, STR("fire"));
    /* The part is there to show this failure. */
    session_remark(s, "%s.", buf_cstr(&run->error));
    return true;
}

static bool run_solution(Session *s, Str commands, Str until) {
    bool ok = true;
    while (ok && commands.len) {
        Str command = command_take(&commands);
        bool is_pick = handler_of(command) == cmd_pick;
        if (until.len && moves_on(command) && !has_pick(commands))
            ok = advance(s, until);
        else if (!until.len || !(is_pick || moves_on(command)) || !has_arrived(s, until))
            ok = command_run_untrusted(s, command);
    }
    return ok && advance(s, until);
}

/* A solution's commands may open another lesson, so they are run from a copy. */
static bool solve(Session *s, const LessonStep *step) {
    Arena arena = {0};
    bool ok = run_solution(s, arena_str(&arena, buf_str(&step->solution)),
                           arena_str(&arena, buf_str(&step->until)));
    arena_free(&arena);
    return ok;
}

/* The student's own changes may stand in the solution's way. Then it starts from the lesson's. */
static bool solve_exercise(Session *s) {
    bool has_changes = journal_state(&session_module(s)->journal) != 0;
    size_t line_count = s->results.lines.count;
    bool ok = solve(s, current_part(s));
    if (!has_changes || (ok && part_is_solved(s, current_part(s))))
        return ok;
    s->results.lines.count = line_count;
    while (journal_state(&session_module(s)->journal) && command_run(s, STR("undo")))
        s->results.lines.count = line_count;
    lesson_replay(s, &s->lesson, s->lesson.current);
    ok = solve(s, current_part(s));
    session_remark(s, "This began again from the lesson's own graph.");
    return ok;
}

static bool reveal_answer(Session *s, LessonStep *step, Buf *sentence) {
    Buf answers = {0};
    step->is_answered = question_answers(s, step, &answers);
    Str rest = buf_str(&answers), first = str_cut(&rest, '\n');
    Str reason = lesson_reason_to_say(s, step);
    buf_printf(sentence, "%.*s.%s%.*s", STR_ARG(first), reason.len ? " " : "", STR_ARG(reason));
    buf_free(&answers);
    return step->is_answered;
}

bool cmd_show_me(Session *s, Args args) {
    LessonStep *step = current_part(s);
    if (!step)
        return false;
    Buf answer = {0};
    bool has_task = step->solution.len || step->until.len;
    bool is_known = !step->question.len || reveal_answer(s, step, &answer);
    bool ok = is_known &&
              (!has_task || (lesson_step_is_exercise(step) ? solve_exercise(s) : solve(s, step)));
    if (ok && answer.len) {
        s->remark.len = 0;
        lesson_say(s, "The answer is ", buf_str(&answer));
    } else if (ok && !s->remark.len && !s->results.lines.count && s->screen) {
        const LessonStep *now = current_part(s);
        if (now->until.len && !now->goals.len)
            session_remark(s, "The run has got there already; } goes on.");
        else if (!has_task)
            session_remark(s, now->goals.len ? "This part comes with no solution."
                                             : "This part is only for reading.");
    }
    buf_free(&answer);
    return ok;
}
