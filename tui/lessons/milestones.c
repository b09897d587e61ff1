/* The points of a run that a part waits for. */
#include "dialects/runtime/stepping.h"
#include "tui/lessons/exercise.h"

static bool has_iterated(const Run *run, uint64_t iteration) {
    const FiringList *history = run_history(run);
    for (size_t i = history->count; i--;)
        if (history->items[i].tag.frame && history->items[i].tag.iteration >= iteration)
            return true;
    return false;
}

/* `run` may be NULL. */
static bool has_reached(Session *s, const Run *run, Milestone milestone) {
    if (milestone.kind == UNTIL_DONE)
        return (run && (!run_ready_count(run) || run_has_failed(run))) ||
               fail(&s->error, "Not yet: the run has not ended.");
    if (milestone.kind == UNTIL_ITERATION)
        return (run && has_iterated(run, milestone.count)) ||
               fail(&s->error, "Not yet: iteration %u has not begun.", milestone.count);
    NodeRef ref;
    if (!session_find_node(s, milestone.node, &ref))
        return false;
    const Node *node = run ? run_node(run, ref) : NULL;
    if (milestone.kind == UNTIL_DEAD)
        return (node && node->dead_count) ||
               fail(&s->error, "Not yet: no dead token has reached %.*s.", STR_ARG(milestone.node));
    size_t count = node ? node->live_count : 0;
    if (count >= milestone.count)
        return true;
    return count ? fail(&s->error, "Not yet: %.*s has fired %zu of %u times.",
                        STR_ARG(milestone.node), count, milestone.count)
                 : fail(&s->error, "Not yet: %.*s has not fired.", STR_ARG(milestone.node));
}

static bool has_reached_all(Session *s, const Run *run, Str lines) {
    Milestone milestone;
    while (lines.len)
        if (milestone_parse(str_cut(&lines, '\n'), &milestone) && !has_reached(s, run, milestone))
            return false;
    return true;
}

bool milestones_check(Session *s, Str lines) {
    return has_reached_all(s, session_run(s), lines);
}

uint64_t milestones_advance(Session *s, Run *run, Str lines) {
    uint64_t count = 0;
    while (count < MOST_FIRINGS_OF_AN_ANSWER && !interrupted && !has_reached_all(s, run, lines) &&
           run_fire(run)) {
        s->error.len = 0;
        count++;
    }
    s->error.len = 0;
    return count;
}
