/* `reduce` and `blank`: the search with a mock judge, and the commands with the shell's tools. */
#include "dialects/analysis/dependence.h"
#include "rewrite/reduce/gist.h"
#include "rewrite/reduce/reduce.h"
#include "tests/support/check.h"
#include "tests/support/editing.h"
#include "tests/support/terminal.h"

#define FLOAT "attr { key: 'T' value { type: DT_FLOAT } }"
#define PRIVATE "tests/inputs/reduce/private.pbtxt"

enum { SIZE = 2000, MOST_RUNS = 40, MOST_NODES = 4 };

typedef enum Build { CHAIN, WIDE, IN_CALL, IN_WHILE, IN_FRAME, FORM_COUNT } Build;

static void add_node(Buf *out, const char *name, const char *op, const char *inputs,
                     const char *attrs) {
    buf_printf(out, "node { name: '%s' op: '%s' input: [%s] %s }\n", name, op, inputs, attrs);
}

/* Neg ops, but for a Sinh and a Cosh. The last is called `end`. */
static void add_ops(Buf *out, Build form, const char *first, int size, int sinh, int cosh) {
    bool in_function = form == IN_CALL || form == IN_WHILE;
    Buf towers = {0};
    for (int i = 0; i < size; i++) {
        buf_printf(out, "%s { name: 'op%d' op: '%s' " FLOAT, in_function ? "node_def" : "node", i,
                   i == sinh   ? "Sinh"
                   : i == cosh ? "Cosh"
                               : "Neg");
        if (form == WIDE ? i % 2 : i)
            buf_printf(out, " input: 'op%d%s' }\n", i - 1, in_function ? ":y:0" : "");
        else
            buf_printf(out, " input: '%s' }\n", first);
        if (form == WIDE && i % 2)
            buf_printf(&towers, "%s'op%d'", towers.len ? "," : "", i);
    }
    if (form == WIDE)
        add_node(out, "end", "AddN", buf_cstr(&towers),
                 text_of(FLOAT " attr { key: 'N' value { i: %d } }", size / 2));
    buf_free(&towers);
}

static Session *model(Build form, int size, int sinh, int cosh) {
    Buf text = {0};
    buf_puts(&text, contents_of(form == IN_FRAME   ? "tests/inputs/reduce/frame.pbtxt"
                                : form == IN_WHILE ? "tests/inputs/reduce/while.pbtxt"
                                : form == IN_CALL  ? "tests/inputs/reduce/call.pbtxt"
                                                   : "tests/inputs/reduce/plain.pbtxt"));
    const char *frame = replaced(kept(&text), "LAST", text_of("op%d", size - 1));
    add_ops(&text, form, form == IN_FRAME ? "body" : "x", size, sinh, cosh);
    return opened(scratch_file("model.pbtxt", replaced(frame, "# OPS", kept(&text))));
}

typedef struct Mock {
    bool needs_cosh, needs_edge;
    const char *needs_kind; /* or NULL */
    size_t runs, most_runs;
} Mock;

/* As a converter does, it overlooks what no output needs. */
static const Op *needed_op(Module *module, const char *kind) {
    each_nested (op, module->root) {
        if (!op_is(op, kind))
            continue;
        Masks needs = {0};
        const Op *node = enclosing_node(op), *graph = op_parent(node);
        spread_to_inputs(&needs, op_body(graph)->last, 1);
        bool is_needed = mask_of(&needs, node) || graph_lacks_outputs(graph);
        vec_free(&needs);
        if (is_needed)
            return op;
    }
    return NULL;
}

static Judgement judge(Reduction *reduction) {
    Mock *mock = reduction->context;
    Module *module = reduction->module;
    if (++mock->runs == mock->most_runs)
        return JUDGED_STOP;
    assert_lacks(problems_in(module, DEFAULT_CHECKS), "error");
    const Op *sinh = needed_op(module, "tf.Sinh"), *cosh = needed_op(module, "tf.Cosh");
    bool fails = sinh && (!mock->needs_cosh || cosh) &&
                 (!mock->needs_edge || value_op(op_operand(cosh, 0)) == op_outer(sinh)) &&
                 (!mock->needs_kind || needed_op(module, mock->needs_kind));
    return fails ? JUDGED_SAME : JUDGED_OTHER;
}

/* Returns how many nodes are left. The first run counts too. */
static size_t reduced_size(Session *s, Mock *mock) {
    Reduction reduction = {session_module(s), judge, .context = mock};
    assert_int_equal(judge(&reduction), JUDGED_SAME);
    reduce_module(&reduction);
    Mock check = *mock;
    check.most_runs = 0;
    reduction.context = &check;
    assert_int_equal(judge(&reduction), JUDGED_SAME);
    return reduction.best_size;
}

static void assert_found_soon(Build form, int sinh, int cosh, Mock mock) {
    Session *s = model(form, SIZE, sinh, cosh);
    assert_in_range(reduced_size(s, &mock), 2, MOST_NODES);
    assert_in_range(mock.runs, 2, MOST_RUNS);
    assert_contains(nodes_now(saved_as(s, "small.pb")), "Sinh(");
}

static void one_op_among_thousands_is_found(void **state) {
    static const int places[FORM_COUNT] = {SIZE - 1, 1234, 0, 777, 1501};
    for (Build form = 0; form < FORM_COUNT; form++)
        assert_found_soon(form, places[form], -1, (Mock){0});
}

static void two_ops_are_found_near_or_far(void **state) {
    for (Build form = 0; form < FORM_COUNT; form++) {
        assert_found_soon(form, 998, 999, (Mock){.needs_cosh = true, .needs_edge = true});
        assert_found_soon(form, 1001, 1990, (Mock){.needs_cosh = true});
    }
}

static void a_loop_that_the_failure_needs_is_emptied(void **state) {
    Mock mock = {.needs_kind = "tf.While"};
    assert_in_range(reduced_size(model(IN_WHILE, 200, 77, -1), &mock), 3, 5);
    mock = (Mock){.needs_kind = "tf_executor.LoopCond"};
    assert_in_range(reduced_size(model(IN_FRAME, 200, 77, -1), &mock), 8, 12);
    assert_in_range(mock.runs, 2, MOST_RUNS);
}

static void a_search_that_is_stopped_keeps_its_best(void **state) {
    Mock mock = {.most_runs = 7};
    assert_in_range(reduced_size(model(CHAIN, 200, 20, -1), &mock), 20, 60);
    assert_int_equal(mock.runs, 7);
}

static bool same_gist(const char *first, const char *second) {
    Gist gist = {0};
    gist_learn_names(&gist, session_module(model(CHAIN, 2, 0, 1)));
    gist_read(&gist, str_of(first), false);
    bool is_same = gist_is_in(&gist, str_of(second));
    gist_free(&gist);
    return is_same;
}

static void a_gist_leaves_out_what_may_change(void **state) {
    const char *log = "E0000 12:00 gpu.cc:5] error: no GPU\n"
                      "/tmp/a/m.pb:3: error: loc(fused[\"A:\", \"b\"]): 'tf.Sinh' op x has rank 5\n"
                      "gave up\n";
    assert_true(same_gist(log, "/tmp/b/m.pb:9: error: loc(\"c\"): 'tf.Sinh' op out has rank 6"));
    assert_false(same_gist(log, replaced(log, "Sinh", "Cosh")));
    assert_false(same_gist(log, replaced(log, "rank", "size")));
    assert_false(same_gist("reading\nno Conv2D\n", "reading\nno Conv3D\n"));
}

#define FAILS_ON(kind) "\"grep -q " kind " {} || exit 0; echo 'error: no " kind "'; exit 1\""

static void a_reduction_is_one_step_and_its_script_runs_nothing(void **state) {
    Session *s = model(IN_CALL, 50, 31, -1);
    const char *before = text_now(s), *script = scratch_path("steps");
    assert_contains(perform(s, "reduce " FAILS_ON("Sinh")), "It fails on Sinh op31.");
    const char *after = text_now(s);
    perform(s, text_of("script %s; undo", script));
    assert_string_equal(text_now(s), before);
    assert_lacks(contents_of(script), "grep");
    s = model(IN_CALL, 50, 31, -1);
    perform(s, contents_of(script));
    assert_string_equal(text_now(s), after);
    assert_contains(refusal(model(IN_CALL, 51, 31, -1), contents_of(script)), "not the record");
}

static void another_failure_is_not_followed(void **state) {
    const char *said = perform(model(CHAIN, 20, 15, 2),
                               "reduce \"grep -q Sinh {} && echo 'error: a crack' && exit 1; "
                               "echo 'error: a dent'; exit 1\"");
    assert_contains(said, "It fails on Sinh op15.");
    said = perform(model(CHAIN, 20, 15, 2), "reduce \"grep -q Sinh {} && kill -KILL $$; exit 1\"");
    assert_contains(said, "It fails on Sinh op15.");
    assert_contains(refusal(model(CHAIN, 2, 0, 1), "reduce true"), "succeeds");
}

static void what_the_log_names_is_tried_first(void **state) {
    const char *said =
        perform(model(CHAIN, 200, 150, -1), "reduce \"grep -q Sinh {} || exit 0; "
                                            "echo 'error: {{node op150}} is bad'; exit 1\"");
    assert_contains(said, "to 2 in 2 runs");
}

static void the_last_converter_is_the_default(void **state) {
    Session *s = model(CHAIN, 8, 5, -1);
    assert_contains(refusal(s, "reduce"), "name a converter");
    assert_contains(refusal(s, "convert ! grep -q Sinh {}"), "can find the culprit");
    assert_contains(perform(s, "reduce"), "It fails on Sinh op5.");
}

static void a_saved_model_is_frozen_if_it_still_fails(void **state) {
    Session *s = opened("tests/inputs/checkpoints/tagger");
    assert_contains(perform(s, "reduce \"grep -rq GatherV2 {} || grep -rq ResourceGather {} || "
                               "exit 0; exit 1\""),
                    "bare graph");
    assert_contains(perform(s, text_of("blank %s false {}", scratch_path("blank.pb"))), "same way");
    assert_in_range(reduction_size(session_module(saved_as(s, "small.pb"))), 2, MOST_NODES);
}

static void nothing_private_is_left_in_a_blanked_copy(void **state) {
    /* A field that no schema has: number 99, of six bytes. */
    const char *whole = scratch_path("whole.pb"), *copy = scratch_path("blank.pb");
    perform(opened(PRIVATE), text_of("save %s", whole));
    Buf bytes = {0};
    buf_add(&bytes, bytes_of(whole));
    buf_puts(&bytes, "\x9a\x06\x06secret");
    Session *s = opened(scratch_bytes("odd.pb", buf_str(&bytes)));
    buf_free(&bytes);
    perform(s, "outputs secret_call; inputs secret_in");
    const char *before = text_now(s);
    assert_contains(perform(s, text_of("blank %s " FAILS_ON("Atan2"), copy)), "in the same way");
    assert_string_equal(text_now(s), before);
    assert_null(str_find(bytes_of(copy), STR("secret")));
    Str weight = {(const char *)&(float){1234.5F}, sizeof(float)};
    assert_non_null(str_find(bytes_of(whole), weight));
    assert_null(str_find(bytes_of(copy), weight));
    assert_int_equal(occurrences(problems_now(opened(copy)), "error"),
                     occurrences(problems_now(s), "error"));
    assert_contains(refusal(s, text_of("blank %s " FAILS_ON("secret"), copy)), "does not fail");
}

/* The culprit's old row is under a function that is gone. */
static void the_screen_lands_on_a_culprit_that_was_inlined(void **state) {
    Terminal *t = terminal_open(model(IN_CALL, 4, 2, -1)->document.path, 120, 24);
    terminal_type(t, ":outputs out; reduce " FAILS_ON("Sinh") "\r");
    see(t, "It fails on Sinh");
    see(t, "graph › op2");
    terminal_type(t, ":q!\r");
    assert_int_equal(terminal_wait(t), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(one_op_among_thousands_is_found),
        TEST(two_ops_are_found_near_or_far),
        TEST(a_loop_that_the_failure_needs_is_emptied),
        TEST(a_search_that_is_stopped_keeps_its_best),
        TEST(a_gist_leaves_out_what_may_change),
        TEST(a_reduction_is_one_step_and_its_script_runs_nothing),
        TEST(another_failure_is_not_followed),
        TEST(what_the_log_names_is_tried_first),
        TEST(the_last_converter_is_the_default),
        TEST(a_saved_model_is_frozen_if_it_still_fails),
        TEST(the_screen_lands_on_a_culprit_that_was_inlined),
        TEST(nothing_private_is_left_in_a_blanked_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
