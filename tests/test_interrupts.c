/* Ctrl-C stops reading and writing, and leaves things as they were. The signal is raised by the
 * test at a known point, and is caught as the screen catches it. */
#include "dialects/builtin/func.h"
#include "dialects/tf/ops/context.h"
#include "tests/support/editing.h"
#include "tests/support/shell.h"
#include "tests/support/terminal.h"

#define GESTURES "docs/examples/gestures/saved"

enum { MANY = 5000 };

static sigset_t usual;

static void note_signal(int number) {
    interrupted = true;
}

static void let_go(void *unused) {
    signals_release(&usual);
    signal(SIGINT, SIG_DFL);
}

static void catch_ctrl_c(void) {
    sigprocmask(SIG_BLOCK, NULL, &usual);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_signal}, NULL);
    at_end_of_test(let_go, NULL);
}

/* The signal waits until the end of the test. */
static void press_ctrl_c(void) {
    catch_ctrl_c();
    raise(SIGINT);
    hold_interruption();
}

static const char *everything_in(const char *folder) {
    return run_shell(text_of("cd '%s' && find . | sort && find . -type f | sort | xargs -r cksum",
                             folder))
        .out;
}

static void write_until_failure(Buf *out, const void *blocks) {
    static const char block[1 << 16];
    size_t *count = *(size_t *const *)blocks;
    for (*count = 0; *count < MANY && !ferror(out->sink); ++*count) {
        if (*count == 3)
            raise(SIGINT);
        buf_add(out, (Str){block, sizeof block});
    }
}

static void a_write_stops_in_the_middle(void **state) {
    static const char *const names[] = {"out/plain", "out/packed.gz"};
    catch_ctrl_c();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = scratch_file(names[i], "old"),
                   *before = everything_in(scratch_path("out"));
        size_t blocks = 0, *counter = &blocks;
        Buf error = {0};
        interrupted = false;
        assert_false(file_write(path, write_until_failure, &counter, &error));
        assert_contains(kept(&error), "interrupted");
        assert_int_equal(blocks, 4);
        assert_true(interrupted);
        assert_string_equal(everything_in(scratch_path("out")), before);
    }
}

static void nothing_is_saved_in_any_format(void **state) {
    static const char *const names[] = {
        "saved",   "saved/saved_model.pb", "fresh",  "a.mlir", "a.pb",
        "a.pbtxt", "a.pbtxt.gz",           "a.meta", "a.dot"};
    scratch_file("out/a.pb", "old");
    run_shell(text_of("cp -r " GESTURES " '%s'", scratch_path("out")));
    Session *s = opened(scratch_path("out/saved"));
    perform(s, "signature serving_default");
    const char *before = everything_in(scratch_path("out"));
    press_ctrl_c();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_contains(refusal(s, text_of("save %s/%s", scratch_path("out"), names[i])),
                        "interrupted");
    signals_release(&usual);
    assert_string_equal(everything_in(scratch_path("out")), before);
    assert_true(document_is_modified(&s->document));
}

static void nothing_is_dumped_or_reloaded(void **state) {
    Session *s = opened(EXAMPLE);
    perform(s, "rename zero nought; feed n=6; run steps");
    press_ctrl_c();
    assert_contains(refusal(s, text_of("dump %s", scratch_path("a.npz"))), "interrupted");
    assert_false(file_exists(scratch_path("a.npz")));
    assert_contains(refusal(s, "open!"), "interrupted");
}

static void no_frame_is_left_or_replaced(void **state) {
    scratch_file("out/f-001.svg", "old");
    const char *before = everything_in(scratch_path("out"));
    Session *s = opened(EXAMPLE);
    perform(s, "feed n=2");
    press_ctrl_c();
    assert_contains(refusal(s, text_of("save %s frames", scratch_path("out/f.svg"))),
                    "interrupted");
    signals_release(&usual);
    assert_string_equal(everything_in(scratch_path("out")), before);
}

static void a_frame_that_cannot_be_written_takes_the_new_ones_with_it(void **state) {
    run_shell(text_of("mkdir -p '%s'", scratch_path("out/f-002.svg")));
    refusal(opened(EXAMPLE), text_of("feed n=2; save %s frames", scratch_path("out/f.svg")));
    assert_string_equal(everything_in(scratch_path("out")), ".\n./f-002.svg\n");
}

/* The converter presses Ctrl-C, in its third run. */
static void the_rest_of_a_line_is_dropped(void **state) {
    const char *runs = scratch_path("runs"), *out = scratch_path("out.mlir");
    const char *converter = scratch_file(
        "converter",
        text_of("echo >> '%s'\n[ $(wc -l < '%s') != 3 ] || { kill -INT $1; sleep 1000; }\nexit 1\n",
                runs, runs));
    Terminal *t = terminal_open(EXAMPLE, 200, 24);
    terminal_type(t, text_of(":reduce sh %s $PPID {}; save %s\r", converter, out));
    see(t, "Stopped early");
    terminal_type(t, ":q!\r");
    assert_int_equal(terminal_wait(t), 0);
    assert_false(file_exists(out));
}

static void each_reader_stops(void **state) {
    Buf nodes = {0};
    for (int i = 0; i < MANY; i++)
        buf_printf(&nodes, "node { name: 'n%d' op: 'NoOp' }\n", i);
    const char *paths[] = {scratch_file("a.pbtxt", kept(&nodes)), scratch_path("a.pb"),
                           scratch_path("a.mlir")};
    output_of(text_of("save %s; save %s", paths[1], paths[2]), paths[0]);
    Str contents[] = {bytes_of(paths[0]), bytes_of(paths[1]), bytes_of(paths[2])};
    press_ctrl_c();
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Document document;
        Buf error = {0};
        bool is_open = document_open_as(&document, paths[i], contents[i], &error);
        document_close(&document);
        assert_false(is_open);
        assert_contains(kept(&error), "interrupted");
    }
}

/* A matrix whose rows are 0, 1, 2..., transposed, times itself. */
static Tensor *integer_product(int64_t size, bool stop, Complaint *complaint) {
    Session *s =
        opened_text("product.mlir", "func.func @main(%m: tensor<?x?xi32>) {\n"
                                    "%y = \"tf.MatMul\"(%m, %m) {transpose_a = true} : "
                                    "(tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>\n"
                                    "return\n}\n");
    Tensor *matrix = tensor_allocate(NULL, DTYPE_I32, &SHAPE(size, size)), *product = NULL;
    for (size_t i = 0; i < matrix->count; i++)
        tensor_set_integer(matrix, i, (int64_t)i % size);
    const Op *op = op_body(main_function(session_module(s)))->first;
    volatile sig_atomic_t flag = stop;
    OpContext ctx = {op,        op_row(op),   (Tensor *[]){matrix, matrix}, 2, &product,
                     complaint, .stop = &flag};
    bool ok = op_compute(&ctx);
    tensor_release(matrix);
    assert_int_equal(ok, product != NULL);
    return product;
}

static void only_a_long_product_stops(void **state) {
    enum { SHORT = 8, LONG = 420 };
    Complaint complaint = {0};
    const int64_t sizes[] = {SHORT, LONG};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int64_t size = sizes[i], wrong = 0;
        Tensor *product = integer_product(size, size == SHORT, &complaint);
        assert_non_null(product);
        for (int64_t at = 0; at < size * size; at++)
            wrong += tensor_integer(product, (size_t)at) != size * (at / size) * (at % size);
        tensor_release(product);
        assert_int_equal(wrong, 0);
    }
    assert_null(integer_product(LONG, true, &complaint));
    assert_string_equal(kept(&complaint.text), "was interrupted");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_write_stops_in_the_middle),
        TEST(nothing_is_saved_in_any_format),
        TEST(nothing_is_dumped_or_reloaded),
        TEST(no_frame_is_left_or_replaced),
        TEST(a_frame_that_cannot_be_written_takes_the_new_ones_with_it),
        TEST(the_rest_of_a_line_is_dropped),
        TEST(each_reader_stops),
        TEST(only_a_long_product_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
