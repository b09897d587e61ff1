/* What the executor does besides computing: going back, releasing values, and joining partitions;
 * and the lists that it passes around. */
#include "dialects/runtime/explain.h"
#include "dialects/tensor/list.h"
#include "tests/support/editing.h"

#define TWO_DEVICES "tests/inputs/run/two-devices.mlir"
#define KERNELS(family) "tests/inputs/kernels/" family ".pb"

/* Going back. */

static uint32_t state_of(const Run *run) {
    Buf text = {0};
    explain_firing(&text, run);
    buf_printf(&text, "%zu ready, %llu", run_ready_count(run), (unsigned long long)run->firings);
    vec_each (node, &run->nodes) {
        buf_printf(&text, "\n%llu ", (unsigned long long)(*node)->live_count);
        explain_state(&text, run, *node);
    }
    uint32_t hash = hash_str(buf_str(&text));
    buf_free(&text);
    return hash;
}

static void check_going_back(const char *path, const char *start) {
    enum { JUMPS = 30, SAVES_ONE_IN = 5 };
    Session *s = opened(path);
    perform(s, start);
    Run *run = session_run(s);
    Random random = {1};
    Vec(uint32_t) states = {0};
    do
        vec_push(&states, state_of(run));
    while (run_fire(run));
    assert_false(run_has_failed(run));
    size_t restored = 0;
    for (int jump = 0; jump < JUMPS; jump++) {
        uint64_t goal = random_below(&random, (uint32_t)states.count);
        bool goes_back = goal < run->moment;
        if (goes_back)
            run_seek(run, goal);
        restored += goes_back && run->savepoints.count;
        while (run->moment < goal) {
            run->next_savepoint = random_below(&random, SAVES_ONE_IN) ? UINT64_MAX : 0;
            assert_non_null(run_fire(run));
        }
        assert_int_equal(state_of(run), states.items[goal]);
    }
    assert_true(restored > 0);
    vec_free(&states);
}

static void a_savepoint_gives_the_state_that_the_run_had(void **state) {
    check_going_back("docs/examples/collatz.mlir", "feed n=6; shuffle 7; start");
    check_going_back("docs/examples/collatz.mlir", "functionalize; feed n=6; start");
    check_going_back(KERNELS("stacks"), "shuffle 3; start nested_gradient/run");
    check_going_back(KERNELS("arrays"), "start loop_gradient/run");
    check_going_back(KERNELS("tables"), "start MutableHashTableV2/run");
    check_going_back(KERNELS("optimizers"), "start Adam/run ResourceAdam/run");
    check_going_back(KERNELS("updates"), "start ScatterAdd/run earlier_read/run");
}

static void a_long_run_keeps_a_few_savepoints_and_one_is_near(void **state) {
    Session *s = opened(TWO_DEVICES);
    perform(s, "feed %n=60000; run");
    const Run *run = session_run(s);
    uint64_t end = run->moment;
    size_t count = run->savepoints.count;
    assert_in_range(count, 3, 10);
    assert_contains(perform(s, "timeline"), "loop");
    perform(s, "unfire 2");
    assert_int_equal(run->moment, end - 2);
    assert_int_equal(run->savepoints.count, count);
    assert_contains(perform(s, "continue"), "out = dense<0>");
}

static void going_back_undoes_a_failure(void **state) {
    Session *s = opened(TWO_DEVICES);
    assert_contains(attempt(s, "limit 50000; feed %n=60000; run"), "is the loop endless?");
    perform(s, "unfire");
    assert_int_equal(session_run(s)->moment, 50000);
    assert_contains(attempt(s, "fire"), "is the loop endless?");
}

/* Releasing values. */

static Session *chain(void) {
    return opened("tests/inputs/run/chain.mlir");
}

static void the_last_user_holds_the_only_reference(void **state) {
    Session *s = chain();
    perform(s, "start");
    Run *run = session_bare_run(s);
    run->spec.releases_values = true;
    NodeRef last;
    assert_true(session_find_node(s, STR("last"), &last));
    while (run_ready_task(run, 0)->node != run_node(run, last))
        assert_non_null(run_fire(run));
    assert_int_equal(run_ready_task(run, 0)->inputs[0]->references, 1);
}

static void a_released_value_is_computed_again_when_asked_for(void **state) {
    Session *s = chain();
    assert_contains(perform(s, "run; counts"), "middle 1");
    assert_true(session_bare_run(s)->has_released);
    assert_contains(perform(s, "why middle"), "gives [4, 4");
}

/* Repetition. */

static void an_op_in_a_loop_follows_its_inputs_when_they_change(void **state) {
    Session *s = opened("tests/inputs/run/growing.mlir");
    assert_string_equal(perform(s, "feed %x=[1,2] %divisor=99 %step=[10]; run"),
                        "%loop#1 = dense<[51, 52, 51, 52]> : tensor<4xi32>\n");
    assert_contains(attempt(s, "feed %step=[10,20]; run"), "cannot take (4xi32, 2xi32)");
    assert_contains(attempt(s, "feed %step=[10] %divisor=3; run"), "zero");
}

/* Dead loops. */

/* TensorFlow counts a dead Enter as all of a Merge's inputs only if no control is still to come. */
static void a_dead_enter_must_not_come_before_the_control_of_its_merge(void **state) {
    Session *s = opened("tests/inputs/run/dead-enter.mlir");
    perform(s, "feed %x=1 %p=false; start; pick guard");
    assert_string_equal(perform(s, "pick bound; continue"), "out = dead\n");
    perform(s, "start; pick guard; pick enter");
    assert_string_equal(perform(s, "continue"), "out = stuck\n");
}

/* Partitions. */

static void a_recv_gets_what_is_sent_in_its_iteration(void **state) {
    Session *s = opened(TWO_DEVICES);
    assert_string_equal(perform(s, "feed %n=5; run"), "out = dense<32> : tensor<i32>\n");
    assert_contains(perform(s, "counts"), "send 6\n");
    assert_string_equal(perform(s, "shuffle 9; feed %n=0; run"), "out = dense<1> : tensor<i32>\n");
}

static void one_part_alone_is_sound_but_cannot_run_its_loop(void **state) {
    Session *s = opened(TWO_DEVICES);
    perform(s, "prune");
    assert_lacks(text_now(s), "LoopCond");
    assert_lacks(problems_now(s), "error");
    assert_contains(attempt(s, "run"), "cannot tell which way to go: feed receive");
}

/* TensorFlow hangs on each of these. */
static void a_recv_that_listens_in_another_frame_waits_for_ever(void **state) {
    Session *s = opened(TWO_DEVICES);
    perform(s, "feed %n=5; unwait receive power");
    assert_contains(attempt(s, "run"), "receive waits for ever: its Send is in a loop");
    perform(s, "undo; rewire send 0 one");
    assert_contains(attempt(s, "run"), "for ever: its Send does not run in iteration 0");
}

static void a_merge_of_a_recv_is_not_blamed(void **state) {
    assert_lacks(problems_now(opened("tui/lessons/22-devices.mlir")), "error");
}

/* Parallel iterations. */

static void counts_tells_how_many_iterations_overlapped(void **state) {
    Session *s = opened("tui/lessons/21-memory.mlir");
    perform(s, "feed n=3000; run; unfire; counts");
    assert_contains(buf_cstr(&s->remark), "Up to 10 iterations");
    perform(s, "moment 0; iterate; iterate; counts");
    assert_contains(buf_cstr(&s->remark), "Up to 2 iterations");
    perform(s, "select op=Enter; set marked parallel_iterations=3; run; counts");
    assert_contains(buf_cstr(&s->remark), "Up to 3 iterations");
}

/* Lists. */

static void a_list_is_not_changed_by_those_made_from_it(void **state) {
    enum { VERSIONS = 200, LONGEST = 600 };
    typedef struct Version {
        Tensor *list;
        int64_t length, items[LONGEST]; /* 0 where nothing is written */
    } Version;
    Version *versions = mem_zeroed(VERSIONS, sizeof(Version));
    versions[0].list = list_create(DTYPE_I64, &SHAPE_SCALAR, 0, -1);
    Random random = {1};
    for (uint32_t i = 1; i < VERSIONS; i++) {
        Version *version = &versions[i];
        *version = versions[i - 1 - random_below(&random, MIN(i, 2))];
        int64_t place = random_below(&random, LONGEST >> random_below(&random, 6));
        if (random_below(&random, 5)) {
            version->items[place] = i;
            version->length = MAX(version->length, place + 1);
            version->list =
                list_with_item(version->list, place, tensor_scalar(DTYPE_I64, (Number){i}));
        } else {
            memset(version->items + place, 0, (size_t)(LONGEST - place) * sizeof(int64_t));
            version->length = place;
            version->list = list_resized(version->list, place);
        }
    }
    for (Version *version = versions; version < versions + VERSIONS; version++) {
        assert_int_equal(version->list->contents->length, version->length);
        for (int64_t i = 0; i < version->length; i++) {
            const Tensor *item = list_item(version->list, i);
            assert_int_equal(item ? tensor_integer(item, 0) : 0, version->items[i]);
        }
        tensor_release(version->list);
    }
    free(versions);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_savepoint_gives_the_state_that_the_run_had),
        TEST(a_long_run_keeps_a_few_savepoints_and_one_is_near),
        TEST(going_back_undoes_a_failure),
        TEST(the_last_user_holds_the_only_reference),
        TEST(a_released_value_is_computed_again_when_asked_for),
        TEST(an_op_in_a_loop_follows_its_inputs_when_they_change),
        TEST(a_dead_enter_must_not_come_before_the_control_of_its_merge),
        TEST(a_recv_gets_what_is_sent_in_its_iteration),
        TEST(one_part_alone_is_sound_but_cannot_run_its_loop),
        TEST(a_recv_that_listens_in_another_frame_waits_for_ever),
        TEST(a_merge_of_a_recv_is_not_blamed),
        TEST(counts_tells_how_many_iterations_overlapped),
        TEST(a_list_is_not_changed_by_those_made_from_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
