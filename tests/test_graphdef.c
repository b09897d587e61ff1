/* GraphDefs and their containers, in and out. */
#include "tests/support/editing.h"

#define SIGNATURE                                                                      \
    "signature_def { key: 'serve' value { inputs { key: 'in' value { name: 'x:0' } } " \
    "outputs { key: 'out' value { name: 'spare:0' } } } }\n"

static const char *meta_graph(const char *tag) {
    return text_of("meta_info_def { tags: '%s' }\ngraph_def {\n%s}\n" SIGNATURE, tag,
                   contents_of(COND));
}

static const char *binary_file(const char *name) {
    saved_as(opened(COND), name);
    return scratch_path(name);
}

static const char *opening_error(const char *path) {
    Outcome outcome = run_islet("-c", "verify", path);
    assert_int_equal(outcome.status, 2);
    return outcome.err;
}

static void nodes_become_islands_and_executor_ops(void **state) {
    const char *text = text_now(opened(COND));
    assert_contains(text, "() -> tensor<?x2xf32> loc(fused[\"Placeholder:\", \"x\"])");
    assert_contains(text, "dense<[1.5, -2.0]> : tensor<2xf32>}> {device = \"/device:CPU:0\"}");
    assert_contains(text, "tf_executor.Merge");
    assert_contains(text, "func.func private @twice");
    assert_contains(text, "producer = 1882");
    assert_contains(perform(opened(COND), "info"), "Likely outputs (none is declared)\n  y ");
}

static void every_format_gives_the_same_graph(void **state) {
    static const char *const names[] = {"a.pb", "b.pbtxt", "c.pb.gz", "d.mlir", "e.pbtxt"};
    Session *first = opened(COND), *s = first;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        s = saved_as(s, names[i]);
        assert_string_equal(nodes_now(s), nodes_now(first));
    }
    const char *text = contents_of(scratch_path("e.pbtxt"));
    assert_int_equal(occurrences(text, "key: \"T\""), 6);
    assert_contains(text, "device: \"/device:CPU:0\"");
    assert_contains(text, "min_consumer: 12");
    saved_as(opened(scratch_path("b.pbtxt")), "again.pb");
    assert_true(str_eq(bytes_of(scratch_path("again.pb")), bytes_of(scratch_path("a.pb"))));
}

static void constants_of_each_kind_keep_their_values(void **state) {
    static const char *const constants[][2] = {{"[\"a\", \"\\00\\FF\"]", "2x!tf_type.string"},
                                               {"[true, false, true]", "3xi1"},
                                               {"[-9223372036854775807, 1]", "2xi64"},
                                               {"[255, 0]", "2xui8"},
                                               {"[0.5, -2.0]", "2xf16"},
                                               {"(1.0,2.0)", "complex<f32>"},
                                               {"7", "100x100xi32"},
                                               {"", "0xf32"}};
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        const char *type = text_of("tensor<%s>", constants[i][1]);
        const char *value = text_of("dense<%s> : %s", constants[i][0], type);
        Session *s = opened_text(
            "in.mlir",
            graph_with(
                text_of("%%k:2 = tf_executor.island wraps \"tf.Const\"() {value = %s} : () -> %s",
                        value, type)));
        assert_contains(text_now(saved_as(saved_as(s, "out.pb"), "out.pbtxt")), value);
    }
}

static void a_loop_survives_export(void **state) {
    Session *s = opened(EXAMPLE);
    perform(s, "step");
    s = saved_as(s, "loop.pb");
    assert_string_equal(problems_now(s), "");
    assert_contains(nodes_now(s), "loop/NextIteration_1 = NextIteration(loop/count)");
    assert_contains(nodes_now(s), "n = Placeholder()");
}

static void an_edit_leaves_the_other_nodes_as_they_were(void **state) {
    Session *s = opened(binary_file("in.pb"));
    saved_as(s, "before.pbtxt");
    perform(s, "kind spare Abs");
    saved_as(s, "after.pbtxt");
    assert_string_equal(contents_of(scratch_path("after.pbtxt")),
                        replaced(contents_of(scratch_path("before.pbtxt")), "\"Neg\"", "\"Abs\""));
}

#define OF_FLOATS "attr { key: 'T' value { type: DT_FLOAT } } "
#define OF_INTS "attr { key: 'T' value { type: DT_INT32 } } "
#define NOTE(text) "attr { key: '_note' value { s: '" text "' } } "

/* The text reader shares attributes between nodes, and the binary one does not. */
static void nodes_that_are_written_alike_stay_apart(void **state) {
    static const char text[] =
        "node { name: 'f' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } }\n"
        "node { name: 'i' op: 'Placeholder' attr { key: 'dtype' value { type: DT_INT32 } } }\n"
        "node { name: 'a' op: 'MatMul' input: ['f', 'f'] " OF_FLOATS "}\n"
        "node { name: 'b' op: 'MatMul' input: ['a', 'f'] " OF_FLOATS "}\n"
        "node { name: 'mistyped' op: 'MatMul' input: ['i', 'i'] " OF_FLOATS "}\n"
        "node { name: 'placed' op: 'MatMul' input: ['f', 'f'] device: '/gpu:0' " OF_FLOATS "}\n"
        "node { name: 'twice' op: 'Neg' input: 'f' " OF_FLOATS NOTE("x")
            NOTE("x") "}\n"
                      "node { name: 'last_int' op: 'Neg' input: 'i' " OF_FLOATS OF_INTS "}\n"
                      "node { name: 'last_float' op: 'Neg' input: 'i' " OF_INTS OF_FLOATS "}\n"
                      "node { name: 'brace_1' op: 'Neg' input: 'f' " NOTE("}} 1") OF_FLOATS
        "}\n"
        "node { name: 'brace_2' op: 'Neg' input: 'f' " NOTE("}} 2") OF_FLOATS "}\n";
    Session *s = opened(scratch_file("alike.pbtxt", text));
    assert_string_equal(text_now(s), text_now(saved_as(s, "alike.pb")));
    assert_contains(text_now(s), "_note = \"}} 2\"");
    perform(s, "set b transpose_a=true");
    saved_as(s, "edited.pbtxt");
    assert_int_equal(occurrences(contents_of(scratch_path("edited.pbtxt")), "transpose_"), 1);
}

static void the_format_is_told_by_content(void **state) {
    static const char *const headers[] = {"", "\xEF\xBB\xBF", "# Licence\r\n# ======\r\n"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        const char *path = scratch_file("text.pb", text_of("%s%s", headers[i], contents_of(COND)));
        assert_contains(perform(opened(path), "info"), "GraphDef as text");
    }
    Session *s = opened(scratch_bytes("binary.pbtxt", bytes_of(binary_file("in.pb"))));
    assert_string_equal(nodes_now(s), nodes_now(opened(COND)));
}

static void a_field_from_the_future_stays_in_its_own_format(void **state) {
    Session *s = opened_text("in.pbtxt", "node { name: 'a' op: 'NoOp' mood { glad: true } }");
    perform(s, "rename a b");
    saved_as(s, "out.pbtxt");
    assert_contains(contents_of(scratch_path("out.pbtxt")), "mood { glad: true }");
    assert_contains(refusal(s, text_of("save %s", scratch_path("out.pb"))), "`mood");

    /* The same node, with the number 7 in field 99. */
    s = opened_text("in.pb", "\x0A\x0C\x0A\x01"
                             "a"
                             "\x12\x04"
                             "NoOp"
                             "\x98\x06\x07");
    perform(s, "rename a b");
    saved_as(s, "out.pb");
    assert_contains(contents_of(scratch_path("out.pb")), "\x98\x06\x07");
    assert_contains(refusal(s, text_of("save %s", scratch_path("out.pbtxt"))), "field 99");
}

static void a_broken_graph_opens_and_is_reported(void **state) {
    static const char *const cases[][3] = {
        {"input: \"gain\"", "input: \"gian\"", "scaled uses gian, which is not defined"},
        {"name: \"spare\"", "name: \"y\"", "y is the name of two nodes"},
        {"op: \"NoOp\"", "op: \"NoOp\" input: \"^y\"", "cycle"},
        {"name: \"twice\" }", "name: \"thrice\" }", "@thrice"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = replaced(contents_of(COND), cases[i][0], cases[i][1]);
        assert_contains(problems_now(opened_text("in.pbtxt", text)), cases[i][2]);
    }
    const char *custom = replaced(contents_of(COND), "\"Mul\"", "\"MyOwnOp\"");
    assert_lacks(problems_now(opened_text("in.pbtxt", custom)), "error");
}

static void the_last_attribute_of_a_name_counts(void **state) {
    static const int counts[] = {2, 200};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        Buf attrs = {0};
        for (int i = 0; i <= counts[k]; i++)
            buf_printf(&attrs, "attr { key: '_a%d' value { i: %d } }", i % counts[k], i);
        const char *graph = text_of("node { name: 'n' op: 'NoOp' %s }", kept(&attrs));
        const char *text = text_now(opened_text("in.pbtxt", graph));
        assert_contains(text, text_of("_a0 = %d ", counts[k]));
        assert_contains(text, "_a1 = 1 ");
        assert_lacks(text, "_a0 = 0 ");
    }
}

static void a_saved_model_keeps_all_but_the_edit(void **state) {
    scratch_file("model/saved_model.pbtxt",
                 text_of("saved_model_schema_version: 1\nmeta_graphs { %s }\nmeta_graphs { %s }",
                         meta_graph("train"), meta_graph("serve")));
    scratch_file("model/variables/variables.index", "weights");
    Session *s = opened(scratch_path("model"));
    assert_contains(refusal(s, "tags gpu"), "no MetaGraph has exactly");
    perform(s, "tags serve; kind spare Abs");
    s = saved_as(s, "copy/");
    assert_string_equal(contents_of(scratch_path("copy/variables/variables.index")), "weights");
    assert_contains(nodes_now(s), "spare = Neg(x)");
    perform(s, "tags serve; signature serve");
    assert_contains(nodes_now(s), "spare = Abs(x)\nfetch(spare)");
}

static void saving_a_meta_graph_tells_what_is_lost(void **state) {
    Session *s = opened_text("in.meta", meta_graph("serve"));
    const char *save_bare = text_of("save %s", scratch_path("bare.pb"));
    assert_contains(perform(opened("docs/examples/training"), save_bare), "a bare GraphDef");
    assert_lacks(perform(s, save_bare), "a bare GraphDef");
    perform(s, "delete spare");
    assert_contains(refusal(s, text_of("save %s", scratch_path("out.meta"))),
                    "the signature serve needs spare:0");
    assert_contains(refusal(opened(COND), text_of("save %s", scratch_path("new.meta"))),
                    "none was opened");
    assert_contains(refusal(s, text_of("save %s", scratch_path("out.txt"))), "which format");
}

static void a_file_of_another_kind_is_named(void **state) {
    static const char *const cases[][2] = {
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {"\x1C\x01\x01\x01TFL3", "TFLite"},
        {"\x89HDF\r\n", "HDF5"},
        {"ML\xEFR\x01", "MLIR bytecode"},
        {"\x08\x07\x12\x07pytorch", "ONNX"},
        {"model_checkpoint_path: \"a\"", "checkpoint"},
        {"\xFF\xFEn", "UTF-16"},
        {"", "empty"},
        {"meta_info_def {\n tags: 'a'\n tags: b }", "line 3: expected a string in quotes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(opening_error(scratch_file("in.pb", cases[i][0])), cases[i][1]);
    assert_contains(opening_error(scratch_file("saved_model.pbtxt", "")), "empty");
    Str whole = bytes_of(binary_file("whole.pb"));
    assert_contains(opening_error(scratch_bytes("cut.pb", (Str){whole.ptr, whole.len - 20})),
                    "cut short");
}

static void deep_nesting_is_refused(void **state) {
    Buf text = {0};
    buf_puts(&text, "node { ");
    for (int i = 0; i < 10000; i++)
        buf_puts(&text, "attr { value { func { ");
    assert_contains(opening_error(scratch_file("deep.pbtxt", kept(&text))), "nest deeper");
}

static void a_corrupt_file_opens_or_is_refused(void **state) {
    enum { SEEDS = 300 };
    Str sources[] = {bytes_of(binary_file("in.pb")), bytes_of(COND)};
    size_t refused = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        Buf bytes = {0}, error = {0};
        buf_add(&bytes, sources[seed % 2]);
        bytes.data[random_below(&random, bytes.len)] = (char)random_below(&random, 256);
        Document document;
        if (document_open(&document, scratch_bytes("bad.pb", buf_str(&bytes)), &error))
            problems_in(document_stage(&document)->module, DEFAULT_CHECKS);
        else
            assert_true(error.len > 0);
        refused += error.len > 0;
        document_close(&document);
        buf_free(&bytes);
        buf_free(&error);
    }
    assert_in_range(refused, 1, SEEDS - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(nodes_become_islands_and_executor_ops),
        TEST(every_format_gives_the_same_graph),
        TEST(constants_of_each_kind_keep_their_values),
        TEST(a_loop_survives_export),
        TEST(an_edit_leaves_the_other_nodes_as_they_were),
        TEST(nodes_that_are_written_alike_stay_apart),
        TEST(the_format_is_told_by_content),
        TEST(a_field_from_the_future_stays_in_its_own_format),
        TEST(a_broken_graph_opens_and_is_reported),
        TEST(the_last_attribute_of_a_name_counts),
        TEST(a_saved_model_keeps_all_but_the_edit),
        TEST(saving_a_meta_graph_tells_what_is_lost),
        TEST(a_file_of_another_kind_is_named),
        TEST(deep_nesting_is_refused),
        TEST(a_corrupt_file_opens_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
