/* Input past the limits is refused, under a cap on memory and on processor time. */
#include "tests/support/shell.h"
#include "tests/support/terminal.h"

#include <unistd.h>

#define SPLAT "tests/inputs/splat.mlir"
#define SPLAT_PROTO "tests/inputs/splat.pbtxt"

enum { DEEP = 50000, LITTLE_MIB = 128 };

static Outcome run_within(int mebibytes, const char *line) {
    const char *cap = CAN_CAP_MEMORY ? text_of("ulimit -v %d; ", mebibytes << 10) : "";
    return run_shell(text_of("%sulimit -t 60; %s", cap, line));
}

static Outcome run_capped(const char *commands, const char *path) {
    return run_within(LITTLE_MIB, text_of("islet -c '%s' '%s'", commands, path));
}

static void assert_fails(Outcome outcome, int status, const char *cause) {
    assert_contains(outcome.err, cause);
    assert_int_equal(outcome.status, status);
}

static void a_large_file_is_refused_unread(void **state) {
    const char *path = scratch_file("sparse.pb", "");
    assert_int_equal(truncate(path, (off_t)3 << 30), 0);
    assert_fails(run_capped("verify", path), 2, "over the limit of 2 GiB");
}

static void an_endless_stream_is_read_only_up_to_the_limit(void **state) {
    if (!CAN_CAP_MEMORY)
        skip();
    assert_fails(run_within(2048 + LITTLE_MIB, "islet -c verify - </dev/zero"), 2,
                 "over the limit of 2 GiB");
    assert_fails(run_within(LITTLE_MIB, "yes | islet -c verify -"), 2, "out of memory");
}

static void a_gzip_bomb_ends_in_a_message(void **state) {
    if (!CAN_CAP_MEMORY)
        skip();
    const char *member = scratch_file("spaces.gz", repeated(" ", 1 << 20));
    const char *line = text_of("while cat '%s'; do :; done | islet -c verify -", member);
    assert_fails(run_within(LITTLE_MIB, line), 2, "out of memory");
}

typedef struct Nest {
    const char *before, *open, *inside, *close, *after;
} Nest;

static const char *nested_file(const char *name, const Nest *nest) {
    return scratch_file(name, text_of("%s%s%s%s%s", nest->before, repeated(nest->open, DEEP),
                                      nest->inside, repeated(nest->close, DEEP), nest->after));
}

static void deep_mlir_is_refused(void **state) {
    static const Nest nests[] = {
        {"", "module {\n", "", "}\n", ""},
        {"", "\"a.b\"() ({\n", "", "}) : () -> ()\n", ""},
        {"", "unknown.op {\n", "", "}\n", ""},
        {"\"a.b\"() : () -> ", "tensor<!tf_type.variant<", "f32", ">>", ""},
        {"\"a.b\"() : () -> ", "(() -> ", "f32", ")", ""},
        {"\"a.b\"() {a = ", "[", "", "]", "} : () -> ()"},
        {"\"a.b\"() ", "{a = ", "1", "}", " : () -> ()"},
        {"\"a.b\"() : () -> ", "tuple<", "f32", ">", ""},
    };
    for (size_t i = 0; i < COUNT_OF(nests); i++)
        assert_fails(run_capped("verify", nested_file("deep.mlir", &nests[i])), 2,
                     "deeper than the limit of 500");
}

static void what_stays_text_may_be_deep(void **state) {
    static const Nest nests[] = {
        {"\"a.b\"() : () -> () loc(", "fused[", "\"n\"", "]", ")"},
        {"\"a.b\"() : () -> () loc(", "callsite(", "\"n\"", " at \"m\")", ")"},
        {"\"a.b\"() : () -> () loc(", "\"n\"(", "\"m\"", ")", ")"},
        {"\"a.b\"() : () -> ", "!a.b<", "f32", ">", ""},
    };
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        const char *path = nested_file("deep.mlir", &nests[i]);
        assert_int_equal(run_capped("verify; tree; print generic", path).status, 0);
    }
}

/* The message as a field of another. */
static Str as_field(int number, Str message) {
    Buf field = {0};
    buf_char(&field, (char)(number << 3 | 2));
    size_t length = message.len;
    for (; length > 0x7F; length >>= 7)
        buf_char(&field, (char)(length | 0x80));
    buf_char(&field, (char)length);
    buf_add(&field, message);
    size_t size = field.len;
    return (Str){kept(&field), size};
}

static void deep_protobufs_are_refused(void **state) {
    enum { NODE = 1, NODE_ATTR = 5, ENTRY_VALUE = 2, VALUE_FUNC = 10, FUNC_ATTR = 2 };
    const Nest text = {"node { ", "attr { value { func { ", "", "} } } ", "}"};
    assert_fails(run_capped("verify", nested_file("deep.pbtxt", &text)), 2, "limit of 100");
    Str entry = STR("");
    for (int i = 0; i < 100; i++)
        entry = as_field(ENTRY_VALUE, as_field(VALUE_FUNC, as_field(FUNC_ATTR, entry)));
    const char *path = scratch_bytes("deep.pb", as_field(NODE, as_field(NODE_ATTR, entry)));
    assert_fails(run_capped("verify", path), 2, "limit of 100");
}

static const char *op_with_results(const char *names, size_t count) {
    return scratch_file("results.mlir", text_of("%s\"a.b\"() : () -> (%sf32)\n", names,
                                                repeated("f32, ", count - 1)));
}

static void an_op_has_at_most_65536_results(void **state) {
    assert_int_equal(run_capped("verify", op_with_results("%r:65536 = ", 65536)).status, 0);
    assert_fails(run_capped("verify", op_with_results("%r:65537 = ", 65537)), 1, "65536 results");
    assert_fails(run_capped("verify", op_with_results("", 65537)), 1, "65536 results");
}

/* Each link of the chain is made from the format and the numbers of itself and the one before. */
static const char *chain(const char *first, const char *format, int links, const char *use) {
    Buf text = {0};
    buf_puts(&text, first);
    for (int i = 1; i <= links; i++)
        buf_printf(&text, format, i, i - 1, i - 1);
    buf_puts(&text, use);
    return scratch_file("aliases.mlir", kept(&text));
}

static void aliases_cannot_multiply(void **state) {
    const char *commands = "verify; tree; print generic", *cause = "too large or too deep";
    assert_fails(run_capped(commands, chain("#a0 = 1\n", "#a%d = [#a%d, #a%d]\n", 60,
                                            "\"a.b\"() {a = #a60} : () -> ()")),
                 1, cause);
    assert_fails(run_capped(commands, chain("#a0 = 1\n", "#a%d = [#a%d]\n", 600, "")), 1, cause);
    assert_fails(run_capped(commands, chain("!t0 = f32\n", "!t%d = (!t%d) -> (!t%d)\n", 60, "")), 1,
                 cause);
    const char *locations = chain("#l0 = loc(unknown)\n", "#l%d = loc(fused[#l%d, #l%d])\n", 60,
                                  "\"a.b\"() : () -> () loc(#l60)");
    assert_int_equal(run_capped(commands, locations).status, 0);
}

static void try_commands_on_splat(const char *path) {
    static const char *const commands[] = {
        "verify; tree; info; show c; print generic; find value=0",
        "fold; simplify; canonicalize; coarsen",
        "bind p=1; value p; diff; changes",
        "set c value=3; type c i32; value c",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_int_equal(run_capped(commands[i], path).status, 0);
    assert_int_equal(run_capped("diff " SPLAT "; diff " SPLAT_PROTO, path).status, 0);
    assert_contains(run_capped("run c", path).out, "c = unknown");
    assert_fails(run_capped("feed p=1", path), 1, "too large for a run");
    assert_fails(run_capped("bind p=1; check y", path), 1, "cannot compare");
}

static void save_splat_in_each_format(const char *path) {
    static const char *const names[] = {"out.mlir", "out.pb", "out.pbtxt"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *saved = scratch_path(names[i]);
        assert_int_equal(run_capped(text_of("set c value=3; save %s", saved), path).status, 0);
        assert_contains(run_capped("value c", saved).out, "1000000000000000 elements");
    }
}

static void a_splat_is_never_expanded(void **state) {
    const char *paths[] = {SPLAT, SPLAT_PROTO};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        try_commands_on_splat(paths[i]);
        save_splat_in_each_format(paths[i]);
        Terminal *t = terminal_open(paths[i], 160, 24);
        terminal_type(t, ":goto c; draw\rv");
        see(t, "1000000000000000 elements");
    }
}

/* Bypassing the nodes gives their one reader each control edge, one after the other. */
static void a_growing_list_of_operands_takes_little_memory(void **state) {
    enum { COUNT = 5000 };
    Buf lines = {0}, operands = {0}, types = {0};
    for (int i = 0; i < COUNT; i++) {
        buf_printf(&lines,
                   "%%c%d = tf_executor.ControlTrigger {}\n%%n%d:2 = tf_executor.island(%%c%d) "
                   "wraps \"tf.Neg\"(%%a) : (F) -> F loc(\"n%d\")\n",
                   i, i, i, i);
        buf_printf(&operands, "%s%%n%d#0", i ? ", " : "", i);
        buf_puts(&types, i ? ", F" : "F");
    }
    const char *text = graph_with(
        text_of("%s%%sum:2 = tf_executor.island wraps \"tf.AddN\"(%s) : (%s) -> F loc(\"sum\")",
                kept(&lines), kept(&operands), kept(&types)));
    const char *path = scratch_file("join.mlir", text);
    Outcome outcome = run_capped("bypass n*; undo; redo; verify; show sum", path);
    assert_int_equal(outcome.status, 0);
    assert_int_equal(occurrences(outcome.out, "control"), COUNT);
    assert_string_equal(run_capped("bypass n*; undo; print generic", path).out,
                        output_of("print generic", path));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_large_file_is_refused_unread),  TEST(an_endless_stream_is_read_only_up_to_the_limit),
        TEST(a_gzip_bomb_ends_in_a_message),   TEST(deep_mlir_is_refused),
        TEST(what_stays_text_may_be_deep),     TEST(deep_protobufs_are_refused),
        TEST(an_op_has_at_most_65536_results), TEST(aliases_cannot_multiply),
        TEST(a_splat_is_never_expanded),       TEST(a_growing_list_of_operands_takes_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
