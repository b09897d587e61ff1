/* Goals on the values that a graph gives, and on the nodes that it has. */
#include "dialects/runtime/explain.h"
#include "tui/commands/handlers.h"
#include "tui/lessons/exercise.h"

enum { SCHEDULES_TRIED = 32 };

static bool read_settings(Session *s, Str text, NamedFeeds *settings) {
    bool ok = true;
    for (text = str_trim(text); ok && text.len; text = str_trim(text))
        ok = feeds_add(s, command_take_word(&s->running.arena, &text), settings);
    return ok;
}

/* A node that should be dead has no tensor. */
static bool read_expected(Session *s, Str text, NamedFeeds *expected) {
    bool ok = true;
    for (text = str_trim(text); ok && text.len; text = str_trim(text)) {
        Str setting = command_take_word(&s->running.arena, &text), value = setting;
        Str name = str_trim(str_cut(&value, '='));
        NodeRef node;
        if (!str_is(str_trim(value), "dead"))
            ok = feeds_add(s, setting, expected);
        else if ((ok = session_find_node(s, name, &node)))
            vec_push(expected, (NamedFeed){running_name(s, node), NULL});
    }
    return ok;
}

static bool gives_expected(Session *s, const RunSpec *spec, const NamedFeeds *expected,
                           Str inputs) {
    Run *run = run_create(spec);
    bool ok = run_to_end(run) || fail(&s->error, "Not yet: %s", buf_cstr(&run->error));
    for (size_t i = 0; ok && i < expected->count; i++) {
        Tensor *value = run_value(run, spec->targets[i]);
        const Tensor *wanted = expected->items[i].tensor;
        ok = value && (wanted ? tensors_agree(wanted, value) : value == run->dead);
        if (!ok) {
            buf_printf(&s->error, "Not yet: %s should be ", expected->items[i].node.ptr);
            token_print(&s->error, wanted ? wanted : run->dead);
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

static bool is_constant(Session *s, Str name) {
    NodeRef node = {0};
    Op *op = session_find_node(s, name, &node) ? op_inner(node.op) : NULL;
    s->error.len = 0;
    /* A chain of them could be a circle. */
    for (size_t left = session_module(s)->op_count; left && op_is(op, "tf.Identity"); left--) {
        Op *source = value_op(op_operand(op, 0));
        op = source ? op_inner(source) : NULL;
    }
    return op_is(op, "tf.Const");
}

static bool is_computed(Session *s, Session *model, Str name) {
    return !is_constant(s, name) || is_constant(model, name) ||
           fail(&s->error, "Not yet: %s must be computed, but it is a constant.", name.ptr);
}

/* `n=3 -> out=6` must hold under many schedules. */
static bool meets_value_goal(Session *s, Session *model, Str goal, const char *arrow) {
    Str inputs = str_trim(str_between(goal.ptr, arrow));
    NamedFeeds feeds = {0}, expected = {0};
    NameList targets = {0};
    RunPlan plan = {0};
    bool ok = read_settings(s, inputs, &feeds) &&
              read_expected(s, str_between(arrow + 2, str_end(goal)), &expected);
    vec_each (each, &expected)
        vec_push(&targets, each->node);
    ok = ok && run_plan_make(s, &targets, &feeds, &plan);
    plan.spec.decide = NULL;
    plan.spec.most_firings = MOST_FIRINGS_OF_AN_ANSWER;
    for (plan.spec.seed = 0; ok && plan.spec.seed < SCHEDULES_TRIED; plan.spec.seed++)
        ok = gives_expected(s, &plan.spec, &expected, inputs);
    for (size_t i = 0; ok && feeds.count && i < targets.count; i++)
        ok = is_computed(s, model, targets.items[i]);
    run_plan_free(&plan);
    vec_free(&targets);
    feeds_free(&feeds);
    feeds_free(&expected);
    return ok;
}

/* The two halves of a NextIteration are one node. */
static size_t count_nodes(const Module *module) {
    size_t count = 0;
    each_nested (op, module->root)
        count += enclosing_node(op) == op && !op_has(op, TRAIT_TERMINATOR) &&
                 executor_op(op) != EXEC_SINK;
    return count;
}

/* How a term of a query reads after "3 nodes". The last row is for attributes. */
static const struct {
    const char *key, *holds, *fails;
} phrases[] = {
    {"op", "of kind", "not of kind"},
    {"dialect", "of the dialect", "not of the dialect"},
    {"name", "called", "not called"},
    {"function", "in the function", "outside the function"},
    {"frame", "in the frame", "outside the frame"},
    {"device", "on the device", "not on the device"},
    {"dim", "with a size of", "without a size of"},
    {"is", "counted as", "not counted as"},
    {NULL, "is", "is not"},
};

static void describe_term(Buf *out, Str term) {
    bool is_negated = str_starts(term, STR("!"));
    Str value = str_skip(term, is_negated), key = str_cut(&value, '=');
    if (!value.len) {
        buf_printf(out, " %s %.*s in the name", is_negated ? "without" : "with", STR_ARG(key));
        return;
    }
    size_t i = 0;
    while (phrases[i].key && !str_is(key, phrases[i].key))
        i++;
    if (!phrases[i].key)
        buf_printf(out, " whose %.*s", STR_ARG(key));
    buf_printf(out, " %s %.*s", is_negated ? phrases[i].fails : phrases[i].holds, STR_ARG(value));
}

/* Also says in words, for a student who knows no queries, which nodes count. */
static bool count_matches(Session *s, Str terms, size_t *count, Buf *description) {
    Arena arena = {0};
    NameList words = {0};
    NodeRefs matches = {0};
    while (terms.len)
        vec_push(&words, command_take_word(&arena, &terms));
    vec_each (word, &words)
        describe_term(description, *word);
    bool ok = find_matches(s, (Args){.words = words.items, .count = words.count}, &matches);
    *count = matches.count;
    vec_free(&matches);
    vec_free(&words);
    arena_free(&arena);
    return ok;
}

typedef struct Bounds {
    uint32_t least, most;
} Bounds;

/* Takes `has`, `no`, `at most N`, `at least N` or `exactly N` off a goal. */
static bool take_bounds(Str *goal, Bounds *bounds) {
    Str word = lesson_take_word(goal);
    *bounds = (Bounds){str_is(word, "has"), str_is(word, "no") ? 0 : UINT32_MAX};
    if (str_is(word, "has") || str_is(word, "no"))
        return true;
    word = str_is(word, "at") ? lesson_take_word(goal) : word;
    uint32_t count = 0;
    bool is_exact = str_is(word, "exactly");
    bool has_least = is_exact || str_is(word, "least"), has_most = is_exact || str_is(word, "most");
    bool ok = (has_least || has_most) && str_to_count(lesson_take_word(goal), &count);
    *bounds = (Bounds){has_least ? count : 0, has_most ? count : UINT32_MAX};
    return ok;
}

static bool is_within(size_t count, Bounds bounds, const char *which, Buf *error) {
    if (count >= bounds.least && count <= bounds.most)
        return true;
    buf_printf(error, "Not yet: the graph has %zu node%s%s, ", count, plural(count), which);
    if (!bounds.most)
        return fail(error, "and should have none.");
    return fail(error, "and should have at %s %u.", count < bounds.least ? "least" : "most",
                count < bounds.least ? bounds.least : bounds.most);
}

static bool meets_structure_goal(Session *s, Str goal) {
    Str terms = goal;
    Bounds bounds;
    if (!take_bounds(&terms, &bounds) || !terms.len)
        return fail(&s->error,
                    "the lesson's goal `%.*s` has no ->, and is not `has`, `no`, `at most N`, "
                    "`at least N` or `exactly N` before a query",
                    STR_ARG(goal));
    bool counts_all = str_is(terms, "nodes") || str_is(terms, "node");
    size_t count = count_nodes(session_module(s));
    Buf which = {0};
    bool ok = (counts_all || count_matches(s, terms, &count, &which)) &&
              is_within(count, bounds, buf_cstr(&which), &s->error);
    buf_free(&which);
    return ok;
}

static bool meets_goals(Session *s, Session *model, Str goals) {
    bool ok = true;
    while (ok && goals.len) {
        Str goal = str_cut(&goals, '\n');
        const char *arrow = str_find(goal, STR("->"));
        ok = arrow ? meets_value_goal(s, model, goal, arrow) : meets_structure_goal(s, goal);
    }
    return ok;
}

bool exercise_check(Session *s, const Lesson *lesson, const LessonStep *step, size_t part_count) {
    Session opened = {0}, model = {0};
    bool ok = lesson_open_model(&opened, lesson, 0, &s->error) &&
              lesson_open_model(&model, lesson, part_count, &s->error) &&
              exercise_keeps_nodes(s, &opened, &model, buf_str(&lesson->kept)) &&
              exercise_keeps_nodes(s, &opened, &model, buf_str(&step->kept)) &&
              meets_goals(s, &model, buf_str(&step->goals));
    /* A lesson may mend its errors one part at a time. */
    size_t errors_left = ok && step->solution.len ? session_problems(&model)->errors : 0;
    if (ok && session_problems(s)->errors > errors_left)
        ok = fail(&s->error, "Not yet: the goals are met, but the graph has an error.");
    session_free(&opened);
    session_free(&model);
    return ok;
}
