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

/* Text protos. */

static const char *type_attr(const char *key, const char *type) {
    return text_of("attr { key: '%s' value { type: DT_%s } } ", key, type);
}

static const char *node(const char *name, const char *op, const char *inputs, const char *attrs) {
    return text_of("node { name: '%s' op: '%s' input: [%s] %s }\n", name, op, inputs, attrs);
}

static const char *constant(const char *name, const char *type, const char *dims,
                            const char *values) {
    return node(name, "Const", "",
                text_of("%s attr { key: 'value' value { tensor { dtype: DT_%s tensor_shape { dim: "
                        "[%s] } %s } } }",
                        type_attr("dtype", type), type, dims, values));
}

static const char *integer(const char *name, int value) {
    return constant(name, "INT32", "", text_of("int_val: %d", value));
}

static const char *ones(const char *name, const char *dims) {
    return constant(name, "FLOAT", dims, "float_val: 1");
}

static const char *graph_file(const char *first, const char *second) {
    return scratch_file("graph.pbtxt", text_of("%s%s versions { producer: 1000 }", first, second));
}

#define FLOATS "attr { key: 'T' value { type: DT_FLOAT } } "
#define INPUT "node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } }"
#define STEPS_OF_ONE                                              \
    "attr { key: 'strides' value { list { i: [1, 1, 1, 1] } } } " \
    "attr { key: 'padding' value { s: 'SAME' } } "

/* OpenBLAS alone reserves more than the smaller cap. */
static Outcome run_with_room(const char *commands, const char *path) {
    return run_within(1024, text_of("OPENBLAS_NUM_THREADS=1 islet -c '%s' '%s'", commands, path));
}

static void assert_passes_are_cheap(const char *path) {
    const char *commands = text_of("verify; shapes; info; outputs y; optimize; freeze; save %s",
                                   scratch_path("out.pb"));
    assert_int_equal(run_capped(commands, path).status, 0);
}

static void a_vast_result_is_not_made(void **state) {
    const char *sizes = constant("n", "INT32", "{size: 2}", "int_val: [1000000, 1000000]");
    const char *graphs[] = {
        text_of("%s%s", ones("c", ""), node("y", "Fill", "'n', 'c'", FLOATS)),
        text_of("%s%s", ones("c", "{size: 1}, {size: 1}"), node("y", "Tile", "'c', 'n'", FLOATS)),
        text_of("%s%s%s%s", integer("a", 0), integer("b", INT32_MAX), integer("c", 1),
                node("y", "Range", "'a', 'b', 'c'", "")),
    };
    for (size_t i = 0; i < COUNT_OF(graphs); i++) {
        const char *path = graph_file(sizes, graphs[i]);
        assert_passes_are_cheap(path);
        assert_fails(run_capped("run y", path), 1, "more than 1073741824 elements");
        assert_fails(run_capped("check y", path), 1, "cannot compare");
    }
}

static void a_kernel_does_not_work_for_hours(void **state) {
    const char *image = ones("c", "{size: 1}, {size: 2000}, {size: 2000}, {size: 1}");
    const char *graphs[] = {
        text_of("%s%s%s", image, ones("f", "{size: 1000}, {size: 1000}, {size: 1}, {size: 1}"),
                node("y", "Conv2D", "'c', 'f'", FLOATS STEPS_OF_ONE)),
        text_of("%s%s", image,
                node("y", "MaxPool", "'c'",
                     FLOATS STEPS_OF_ONE
                     "attr { key: 'ksize' value { list { i: [1, 2000, 2000, 1] } } }")),
        text_of("%s%s", ones("c", "{size: 1}, {size: 1}, {size: 1}, {size: 2000000}"),
                node("y", "LRN", "'c'", "attr { key: 'depth_radius' value { i: 2000000 } }")),
        text_of("%s%s%s%s", ones("b", "{size: 1000000}, {size: 4}"), ones("s", "{size: 1000000}"),
                integer("n", 1000000), node("y", "NonMaxSuppression", "'b', 's', 'n'", "")),
        text_of("%s%s", constant("c", "INT32", "{size: 4000}, {size: 4000}", "int_val: 1"),
                node("y", "MatMul", "'c', 'c'", type_attr("T", "INT32"))),
        text_of("%s%s", ones("c", "{size: 4000}, {size: 4000}"),
                node("y", "MatrixDeterminant", "'c'", FLOATS)),
    };
    for (size_t i = 0; i < COUNT_OF(graphs); i++) {
        const char *path = graph_file(graphs[i], "");
        assert_passes_are_cheap(path);
        const char *said = run_with_room("run y; why y", path).out;
        assert_contains(said, "y = unknown");
        assert_contains(said, "past its limit");
    }
}

static void a_run_fails_before_memory_is_full(void **state) {
    if (!CAN_CAP_MEMORY)
        skip();
    const char *path =
        graph_file(ones("c", "{size: 1000000000}"), node("y", "Erfc", "'c'", FLOATS));
    assert_fails(run_capped("run y", path), 1, "c needs 3814 MiB");
    path = graph_file(INPUT, node("y", "Erfc", "'x'", FLOATS));
    assert_contains(run_capped("shape x 1000000000; outputs y; adapt tflite", path).err,
                    "not checked");
    assert_fails(run_capped("shape x 1000000000; check y", path), 1, "cannot compare");
}

static void strings_cannot_double_for_ever(void **state) {
    Buf sums = {0};
    for (int i = 1; i <= 60; i++)
        buf_puts(&sums, node(i < 60 ? text_of("s%d", i) : "y", "Add",
                             text_of("'s%d', 's%d'", i - 1, i - 1), type_attr("T", "STRING")));
    const char *path = graph_file(constant("s0", "STRING", "", "string_val: 'abc'"), kept(&sums));
    assert_passes_are_cheap(path);
    assert_contains(run_within(2048, text_of("islet -c 'run y' '%s'", path)).out, "y = unknown");
}

static void repeated_elements_are_not_written_out(void **state) {
    const char *text = text_of("string_val: ['a', '%s']", repeated("b", 5000));
    assert_passes_are_cheap(graph_file(constant("y", "STRING", "{size: 1000000}", text), ""));
    const char *path =
        graph_file(constant("y", "FLOAT", "{size: 1000000000}", "float_val: [1, 2]"), "");
    assert_passes_are_cheap(path);
    assert_true(bytes_of(scratch_path("out.pb")).len < 1000);
}

static const char *unpacking(int nodes, int outputs) {
    Buf text = {0};
    for (int i = 0; i < nodes; i++)
        buf_puts(&text, node(text_of("u%d", i), "Unpack", "'x'",
                             text_of(FLOATS "attr { key: 'num' value { i: %d } }", outputs)));
    return graph_file(INPUT, kept(&text));
}

static void a_number_cannot_make_outputs_without_end(void **state) {
    assert_int_equal(run_capped("verify", unpacking(1, 65535)).status, 0);
    assert_fails(run_capped("verify", unpacking(1, 1000000000)), 1, "too many outputs");
    assert_fails(run_capped("verify", unpacking(1000, 60000)), 1, "too many outputs");
    Buf text = {0};
    for (int i = 0; i < 1000; i++)
        buf_printf(&text, "node { name: 'c%d' op: 'Own' } %s", i,
                   node(text_of("n%d", i), "Neg", text_of("'c%d:60000'", i), FLOATS));
    assert_fails(run_capped("verify", graph_file(kept(&text), "")), 1, "which is not defined");
}

/* Each function calls the one before it twice, with a variable. */
static const char *call_tree(int levels) {
    static const char head[] = "function { signature { name: 'f%d' input_arg { name: 'v' type: "
                               "DT_RESOURCE } output_arg { name: 'r' type: DT_FLOAT } } ";
    Buf text = {0};
    buf_printf(&text, head, 0);
    buf_printf(&text,
               "node_def { name: 'n' op: 'ReadVariableOp' input: 'v' %s } "
               "ret { key: 'r' value: 'n:value:0' } }",
               type_attr("dtype", "FLOAT"));
    for (int i = 0; i < levels; i++) {
        buf_printf(&text, head, i + 1);
        buf_printf(&text,
                   "node_def { name: 'a' op: 'f%d' input: 'v' } "
                   "node_def { name: 'b' op: 'f%d' input: 'v' } "
                   "node_def { name: 's' op: 'AddV2' input: ['a:r:0', 'b:r:0'] " FLOATS "} "
                   "ret { key: 'r' value: 's:z:0' } }",
                   i, i);
    }
    const char *dtype = type_attr("dtype", "FLOAT");
    return graph_file(text_of("%s%s%s%s", ones("c", ""),
                              node("v", "VarHandleOp", "",
                                   text_of("%s attr { key: 'shape' value { shape {} } }", dtype)),
                              node("init", "AssignVariableOp", "'v', 'c'", dtype),
                              node("y", text_of("f%d", levels), "'v', '^init'", "")),
                      text_of("library { %s }", kept(&text)));
}

static void a_tree_of_calls_is_not_written_out(void **state) {
    assert_contains(run_capped("outputs y; inline; run y", call_tree(8)).out, "y = dense<256.0>");
    const char *path = call_tree(60);
    assert_int_equal(run_capped("verify; shapes; info; outputs y; optimize", path).status, 0);
    assert_contains(run_capped("inline", path).err, "limit on a module's growth");
    assert_lacks(run_capped("inline y", path).err, "limit");
    assert_fails(run_capped("outputs y; freeze", path), 1, "nest too deeply to copy");
    assert_fails(run_capped("limit 10000; run y", path), 1, "firings");
    assert_int_not_equal(run_capped("outputs y; adapt tflite", path).status, 2);
}

/* Replaces an op with so many of another. */
static const char *recipe(const char *old, const char *replacement, int count) {
    Buf text = {0};
    buf_printf(&text, "func.func @for_%s(%%v0: !t) -> !t attributes {replaces = \"%s\"} {\n", old,
               old);
    for (int i = 0; i < count; i++)
        buf_printf(&text, "%%v%d = \"tf.%s\"(%%v%d) : (!t) -> !t\n", i + 1, replacement, i);
    buf_printf(&text, "return %%v%d : !t\n}\n", count);
    return kept(&text);
}

static Outcome adapted_with(const char *recipes) {
    const char *path = scratch_file("recipes.mlir", text_of("!t = tensor<*xf32>\n%s", recipes));
    const char *list = scratch_file("ops.txt", "Placeholder\nConst\nNeg\n");
    return run_with_room(text_of("outputs y; recipes %s; adapt %s", path, list),
                         graph_file(INPUT, node("y", "Dawsn", "'x'", FLOATS)));
}

static void recipes_cannot_multiply(void **state) {
    assert_fails(
        adapted_with(text_of("%s%s", recipe("Dawsn", "Spence", 2), recipe("Spence", "Dawsn", 2))),
        1, "y ");
    assert_fails(
        adapted_with(text_of("%s%s%s", recipe("Dawsn", "Spence", 500),
                             recipe("Spence", "Expint", 500), recipe("Expint", "Neg", 500))),
        1, "y ");
    assert_fails(adapted_with(replaced(recipe("Dawsn", "Neg", 1), "return",
                                       "%c = \"tf.Const\"() {value = dense<1.0> : "
                                       "tensor<1000000000xf32>} : () -> !t\nreturn")),
                 1, "that a recipe's constant may have");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_large_file_is_refused_unread),
        TEST(an_endless_stream_is_read_only_up_to_the_limit),
        TEST(a_gzip_bomb_ends_in_a_message),
        TEST(deep_mlir_is_refused),
        TEST(what_stays_text_may_be_deep),
        TEST(deep_protobufs_are_refused),
        TEST(an_op_has_at_most_65536_results),
        TEST(aliases_cannot_multiply),
        TEST(a_splat_is_never_expanded),
        TEST(a_growing_list_of_operands_takes_little_memory),
        TEST(a_vast_result_is_not_made),
        TEST(a_kernel_does_not_work_for_hours),
        TEST(a_run_fails_before_memory_is_full),
        TEST(strings_cannot_double_for_ever),
        TEST(repeated_elements_are_not_written_out),
        TEST(a_number_cannot_make_outputs_without_end),
        TEST(a_tree_of_calls_is_not_written_out),
        TEST(recipes_cannot_multiply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
