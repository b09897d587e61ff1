/* Seeded programs of nested loops and conds: going back, schedules, and the control flow passes. */
#include "dialects/runtime/explain.h"
#include "dialects/runtime/stepping.h"
#include "tests/support/editing.h"
#include "tests/support/writer.h"

enum { PROGRAMS = 40, DEEPEST = 3 };

#define I "tensor<i32>"

/* Two values of one frame and branch, and a control that keeps constants there. */
typedef struct Place {
    const char *a, *b, *pivot;
    int depth;
} Place;

static const char *constant(Writer *w, Place at, uint32_t value) {
    return result(
        node(w, 2,
             text_of("island(%s) wraps \"tf.Const\"() {value = dense<%u> : " I "} : () -> " I,
                     at.pivot, value)),
        0);
}

static const char *binary(Writer *w, const char *kind, const char *a, const char *b,
                          const char *type) {
    return result(
        node(w, 2,
             text_of("island wraps \"tf.%s\"(%s, %s) : (" I ", " I ") -> %s", kind, a, b, type)),
        0);
}

static Place place_of(Writer *w, const char *a, const char *b, int depth) {
    const char *pivot = node(w, 2, text_of("island wraps \"tf.Identity\"(%s) : (" I ") -> " I, a));
    return (Place){result(pivot, 0), b, result(pivot, 1), depth};
}

static const char *expression(Writer *w, Place at);

static const char *cond(Writer *w, Place at) {
    uint32_t ways = random_below(&w->random, 3) ? 2 : 3;
    const char *test =
        random_below(&w->random, 4) ? at.a : constant(w, at, random_below(&w->random, 5));
    test = ways == 2 ? binary(w, "Less", test, constant(w, at, 3), "tensor<i1>")
                     : binary(w, "FloorMod", test, constant(w, at, 4), I);
    const char *form = ways == 2 ? "Switch %s, %s : " I : "_SwitchN %s, %s of 3 : " I,
               *a = node(w, (int)ways + 1, text_of(form, at.a, test)),
               *b = node(w, (int)ways + 1, text_of(form, at.b, test)), *inputs = "";
    for (uint32_t i = 0; i < ways; i++)
        inputs = text_of("%s%s%s", inputs, i ? ", " : "",
                         expression(w, place_of(w, result(b, i), result(a, i), at.depth + 1)));
    const char *merge = node(
        w, 3,
        text_of("Merge %s : %s", inputs,
                ways == 2 ? I : "(" I ", " I ", " I ") -> (" I ", " I ", !tf_executor.control)"));
    return random_below(&w->random, 4) ? result(merge, 0)
                                       : binary(w, "AddV2", result(merge, 0), result(merge, 1), I);
}

static const char *loop(Writer *w, Place at) {
    const char *frame =
        text_of("frame \"f%d\" parallel_iterations %u", w->nodes, 1 + random_below(&w->random, 4));
    const char *starts[] = {binary(w, "FloorMod", at.a, constant(w, at, 4), I), at.b}, *sources[2],
               *merges[2], *switches[2];
    const char *invariant =
        result(node(w, 2, text_of("Enter %s %s constant : " I, at.a, frame)), 0);
    for (int i = 0; i < 2; i++) {
        const char *enter = node(w, 2, text_of("Enter %s %s : " I, starts[i], frame));
        sources[i] = node(w, 3, "NextIteration.Source : " I);
        merges[i] = node(w, 3, text_of("Merge %s#0, %s#0 : " I, enter, sources[i]));
    }
    const char *more = binary(w, "Greater", result(merges[0], 0),
                              constant(w, (Place){.pivot = result(merges[0], 2)}, 0), "tensor<i1>"),
               *go = node(w, 2, text_of("LoopCond %s : tensor<i1>", more));
    for (int i = 0; i < 2; i++)
        switches[i] = node(w, 3, text_of("Switch %s#0, %s#0 : " I, merges[i], go));
    Place body = place_of(w, result(switches[0], 1),
                          binary(w, "Sub", result(switches[1], 1), invariant, I), at.depth + 1);
    const char *next[] = {binary(w, "Sub", body.a, constant(w, body, 1), I),
                          binary(w, "AddV2", body.b, expression(w, body), I)};
    for (int i = 0; i < 2; i++)
        buf_printf(&w->text, "tf_executor.NextIteration.Sink [%s#1] %s : " I "\n", sources[i],
                   next[i]);
    return result(node(w, 2, text_of("Exit %s#0 : " I, switches[1])), 0);
}

static const char *expression(Writer *w, Place at) {
    uint32_t choice = random_below(&w->random, at.depth < DEEPEST ? 6 : 2);
    if (choice == 0 && at.depth)
        return constant(w, at, random_below(&w->random, 9));
    if (choice == 1 && at.depth)
        return binary(w, "Mul", at.a, at.b, I);
    const char *first = (choice % 2 ? loop : cond)(w, at);
    return choice < 4 ? first : expression(w, (Place){first, at.a, at.pivot, at.depth + 1});
}

static Session *program(uint64_t seed) {
    Writer w = {{seed}};
    const char *out = expression(&w, place_of(&w, "%x", "%y", 0));
    return opened_text("in.mlir",
                       text_of("func.func @main(%%x: " I ", %%y: " I ") -> " I
                               " attributes {tf.entry_function = {inputs = \"x,y\", outputs = "
                               "\"out\"}} {\n%%r = tf_executor.graph {\n%s"
                               "%%out:2 = tf_executor.island wraps \"tf.Identity\"(%s) : (" I
                               ") -> " I " loc(\"out\")\n"
                               "tf_executor.fetch %%out#0 : " I "\n}\nreturn %%r : " I "\n}\n",
                               kept(&w.text), out));
}

/* All that can be seen of a run. */
static const char *state_of(Session *s) {
    const Run *run = session_run(s);
    Buf out = {0};
    vec_each (each, &run->nodes) {
        const Task *waiting = run_waiting_task(run, *each);
        buf_printf(&out, "%llu %llu %u ", (unsigned long long)(*each)->live_count,
                   (unsigned long long)(*each)->dead_count, waiting ? waiting->missing : 0);
        explain_state(&out, run, *each);
        buf_char(&out, '\n');
    }
    for (size_t i = 0; i < run_ready_count(run); i++)
        buf_printf(&out, "%u in %llu\n", run_ready_task(run, i)->node->index,
                   (unsigned long long)task_tag(run_ready_task(run, i)).iteration);
    return kept(&out);
}

static void stepping_back_restores_each_state(void **state) {
    enum { MOST_STEPS = 60 };
    for (uint64_t seed = 1; seed <= PROGRAMS / 4; seed++) {
        Session *s = program(seed);
        perform(s, text_of("feed x=3 y=2; shuffle %d; start", (int)seed % 3));
        Run *run = session_run(s);
        const char *states[MOST_STEPS] = {0};
        for (; run->moment < MOST_STEPS && run_ready_count(run); run_fire(run)) {
            states[run->moment] = state_of(s);
            if (run->moment % 5 == 4)
                run_pick(run, run_ready_count(run) - 1);
        }
        while (run->moment) {
            perform(s, "unfire");
            assert_string_equal(state_of(s), states[run->moment]);
        }
    }
}

/* Without the remark on how far iterations overlapped, which depends on the schedule. */
static const char *firing_counts(Session *s) {
    const char *said = perform(s, "counts");
    return text_of("%.*s", (int)(strlen(said) - s->remark.len), said);
}

static void every_schedule_gives_one_result(void **state) {
    for (uint64_t seed = 1; seed <= PROGRAMS; seed++) {
        Session *s = program(seed);
        const char *out = perform(s, "feed x=7 y=-2; run"), *counts = firing_counts(s);
        assert_contains(out, "out = dense<");
        for (int schedule = 1; schedule <= 4; schedule++) {
            assert_string_equal(perform(s, text_of("shuffle %d; run", schedule)), out);
            assert_string_equal(firing_counts(s), counts);
        }
    }
}

static void stepping_into_everything_ends_as_a_run_does(void **state) {
    size_t deepest = 0;
    for (uint64_t seed = 1; seed <= PROGRAMS; seed++) {
        Session *s = program(seed);
        perform(s, text_of("functionalize; %s feed x=7 y=-2; shuffle %d",
                           seed % 4 ? "" : "coarsen;", (int)seed % 3));
        const char *out = perform(s, "run"), *counts = perform(s, "counts");
        uint64_t moment = session_run(s)->moment, firings = session_run(s)->firings;
        perform(s, "start");
        Run *run = session_run(s);
        for (const Firing *firing = NULL; run_step_in(run, NULL, &firing);)
            deepest = MAX(deepest, run_call_depth(run));
        assert_string_equal(perform(s, "continue"), out);
        assert_string_equal(perform(s, "counts"), counts);
        assert_int_equal(run->moment, moment);
        assert_int_equal(run->firings, firings);
    }
    assert_true(deepest >= DEEPEST);
}

static void each_moment_inside_a_call_can_be_reached_again(void **state) {
    enum { STEPS = 50 };
    static const char *const moves[] = {"into",   "into", "into", "into",  "into",
                                        "fire 2", "wave", "into", "unfire"};
    for (uint64_t seed = 1; seed <= PROGRAMS / 4; seed++) {
        Session *s = program(seed);
        Random random = {seed};
        perform(s, text_of("functionalize; feed x=3 y=2; shuffle %d; start", (int)seed % 3));
        const char *moments[STEPS], *states[STEPS];
        for (int i = 0; i < STEPS; i++) {
            perform(s, moves[random_below(&random, COUNT_OF(moves))]);
            RunPosition position = run_position(session_run(s));
            Buf moment = {0};
            write_run_moment(&moment, session_run(s), vec_last(&position));
            vec_free(&position);
            moments[i] = kept(&moment);
            states[i] = state_of(s);
        }
        for (int i = 0; i < STEPS; i++) {
            uint32_t step = random_below(&random, STEPS);
            perform(s, text_of("moment %s", moments[step]));
            assert_string_equal(state_of(s), states[step]);
        }
    }
}

static void assert_keeps_results(Session *s, const char *commands) {
    perform(s, commands);
    assert_lacks(problems_now(s), "error");
    assert_contains(perform(s, "check"), "The outputs agree");
}

static void control_flow_passes_keep_the_results(void **state) {
    for (uint64_t seed = 1; seed <= PROGRAMS; seed++) {
        Session *s = program(seed);
        assert_keeps_results(s, "fold");
        assert_keeps_results(s, "simplify");
        assert_keeps_results(s, "undo all; functionalize");
        assert_lacks(text_now(s), "tf_executor.Merge");
        assert_lacks(text_now(s), "Switch");
        assert_string_equal(perform(saved_as(s, "out.pb"), "feed x=7 y=1; run out"),
                            perform(s, "feed x=7 y=1; run"));
        assert_keeps_results(s, "unfeed; lower");
        assert_lacks(text_now(s), "is_stateless");
        assert_keeps_results(s, "simplify; fold; functionalize");
        assert_lacks(text_now(s), "tf_executor.Merge");
    }
}

static void stepping_functionalize_converts_everything_too(void **state) {
    for (uint64_t seed = 1; seed <= PROGRAMS / 4; seed++) {
        Session *s = program(seed);
        const char *before = text_now(s);
        for (int steps = 0; steps < 100 && strstr(text_now(s), "Switch"); steps++)
            perform(s, "step 1 functionalize");
        assert_lacks(text_now(s), "Switch");
        assert_keeps_results(s, "");
        perform(s, "undo all");
        assert_string_equal(text_now(s), before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(stepping_back_restores_each_state),
        TEST(every_schedule_gives_one_result),
        TEST(stepping_into_everything_ends_as_a_run_does),
        TEST(each_moment_inside_a_call_can_be_reached_again),
        TEST(control_flow_passes_keep_the_results),
        TEST(stepping_functionalize_converts_everything_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
