/* The answers to a question: given by the lesson, or worked out from a run. */
#include "dialects/runtime/explain.h"
#include "tui/lessons/exercise.h"

#include <ctype.h>

typedef void Observe(Buf *out, const Run *run, NodeRef node);

static void observe_value(Buf *out, const Run *run, NodeRef node) {
    Tensor *value = run_value(run, node);
    if (value)
        tensor_print(out, value, SIZE_MAX);
    else
        buf_puts(out, "stuck");
    tensor_release(value);
}

static void observe_state(Buf *out, const Run *run, NodeRef node) {
    Tensor *value = run_value(run, node);
    bool is_dead = value == run->dead || run_state(run, run_node(run, node)) == DEAD;
    buf_puts(out, !value ? "stuck" : is_dead ? "dead" : "live");
    tensor_release(value);
}

static void observe_firings(Buf *out, const Run *run, NodeRef ref) {
    const Node *node = run_node(run, ref);
    buf_int(out, node ? (int64_t)node->live_count : 0);
}

static bool waits_for(Str until, Str node) {
    Milestone milestone;
    while (until.len)
        if (milestone_parse(str_cut(&until, '\n'), &milestone) && str_eq(milestone.node, node))
            return true;
    return false;
}

/* In a run of its own, with the student's feeds and picks, so that theirs stays where it is. */
static bool foresee(Session *s, Observe *observe, Str name, Str until, Buf *out) {
    NodeRef node;
    RunPlan plan = {0};
    bool ok = session_find_node(s, name, &node) &&
              run_plan_make(s, &s->running.targets, &s->running.feeds, &plan);
    if (ok) {
        plan.spec.decide = NULL;
        plan.spec.most_firings = MOST_FIRINGS_OF_AN_ANSWER;
        Run *run = run_create(&plan.spec);
        const Run *own = session_bare_run(s);
        for (size_t i = 0; own && i < own->picks.count; i++)
            vec_push(&run->picks, own->picks.items[i]);
        if (observe != observe_firings && waits_for(until, name))
            milestones_advance(s, run, until);
        else
            run_to_end(run);
        observe(out, run, node);
        run_free(run);
    }
    run_plan_free(&plan);
    return ok;
}

static bool add_answer(Session *s, const LessonStep *step, Str answer, Buf *out) {
    static const struct {
        const char *start;
        Observe *observe;
    } forms[] = {{"value of ", observe_value},
                 {"state of ", observe_state},
                 {"firings of ", observe_firings}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (str_starts(answer, str_of(forms[i].start)))
            return foresee(s, forms[i].observe, str_trim(str_skip(answer, strlen(forms[i].start))),
                           buf_str(&step->until), out);
    buf_add(out, answer);
    return true;
}

bool question_answers(Session *s, const LessonStep *step, Buf *answers) {
    for (Str lines = buf_str(&step->answers); lines.len;) {
        for (Str line = str_cut(&lines, '\n'); line.len; buf_char(answers, '\n'))
            if (!add_answer(s, step, str_trim(str_cut(&line, '|')), answers))
                return false;
    }
    return true;
}

static bool parts_words(char c) {
    return isspace((unsigned char)c) || strchr(",[]\"'`", c);
}

/* In lower case, with one space after each word, and numbers in one spelling. */
static void normalise(Buf *out, Str text) {
    text.len -= str_ends(text, STR("."));
    Buf word = {0};
    for (size_t i = 0; i <= text.len; i++) {
        if (i < text.len && !parts_words(text.ptr[i])) {
            buf_char(&word, (char)tolower((unsigned char)text.ptr[i]));
        } else if (word.len) {
            char *end = NULL;
            double number = strtod(buf_cstr(&word), &end);
            if (*end)
                buf_printf(out, "%s ", word.data);
            else
                buf_printf(out, "%.17g ", number);
            word.len = 0;
        }
    }
    buf_free(&word);
}

bool question_accepts(Str answers, Str given) {
    Buf own = {0}, accepted = {0};
    normalise(&own, given);
    bool found = false;
    while (!found && answers.len) {
        accepted.len = 0;
        normalise(&accepted, str_cut(&answers, '\n'));
        found = str_eq(buf_str(&own), buf_str(&accepted));
    }
    buf_free(&own);
    buf_free(&accepted);
    return found;
}
