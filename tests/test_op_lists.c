/* Choosing a target, and the targets that are lists of ops. */
#include "dialects/checks/targets/op_list.h"
#include "dialects/formats/graphdef/proto.h"
#include "tests/support/terminal.h"

#define GRAPH "tests/inputs/targets/new.pbtxt"
#define OLD_OPS "tests/inputs/targets/old_ops.pbtxt"

static Outcome verified(const char *graph, const char *list) {
    return run_islet(graph, "-c", text_of("verify %s", list));
}

static Outcome with_names(const char *names) {
    return verified(GRAPH, scratch_file("ops.txt", names));
}

static void each_unlisted_op_is_named_and_counted(void **state) {
    Outcome outcome = with_names("MatMul\nTanh\nTopKV2\n");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "k (tf.Placeholder) is refused: ops.txt has no Placeholder");
    assert_string_equal(outcome.out, "tf.Placeholder (count: 2)\n");
    outcome = verified(EXAMPLE, scratch_file("ops.txt", "Const"));
    assert_int_equal(occurrences(outcome.err, "has no NextIteration"), 2);
}

static void what_the_outputs_do_not_need_is_not_blamed(void **state) {
    const char *list = scratch_file("ops.txt", "Placeholder MatMul Tanh");
    assert_contains(verified(GRAPH, list).err, "has no TopKV2");
    assert_int_equal(run_islet(GRAPH, "-c", text_of("outputs y; verify %s", list)).status, 0);
}

static void names_are_read_as_people_write_them(void **state) {
    static const char *const lists[] = {
        "\xEF\xBB\xBFPlaceholder\r\nMatMul\r\nTanh\r\nTopKV2",
        "# ours\rPlaceholder, MatMul # Sin\rTanh;TopKV2 // last",
        "[\"tf.Placeholder\", 'tf.raw_ops.MatMul', “Tanh”, `TopKV2`]",
        "- Placeholder\n- MatMul\n- Tanh\n- TopKV2\n- Tanh\n",
        "op{name:'Placeholder'} op{name:'MatMul'} op{name:'Tanh'} op{name:'TopKV2'}",
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        assert_string_equal(with_names(lists[i]).err, "");
        assert_contains(with_names(replaced(lists[i], "MatMul", "Add")).err, "has no MatMul");
    }
    for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
        Buf wide = {0};
        buf_puts(&wide, is_big_endian ? "\xFE\xFF" : "\xFF\xFE");
        for (const char *at = "Placeholder\r\nTanh\r\nTopKV2"; *at; at++)
            buf_add(&wide, (Str){(char[]){0, *at, 0} + !is_big_endian, 2});
        const char *path = scratch_bytes("wide.txt", buf_str(&wide));
        buf_free(&wide);
        assert_string_equal(verified(GRAPH, path).out, "tf.MatMul (count: 1)\n");
    }
}

static void slips_and_other_files_are_pointed_out(void **state) {
    assert_contains(with_names("Placeholder MatMull Tanh").err, "MatMull (did you mean MatMul?)");
    assert_contains(with_names("# nothing\n").err, "no list of ops: it names none");
    assert_contains(with_names("Add some milk to the tea").err, "no list of ops");
    assert_contains(verified(GRAPH, GRAPH).err, "no list of ops: line 2 has \"name:\"");
    const char *binary = scratch_path("graph.pb");
    output_of(text_of("save %s", binary), GRAPH);
    assert_contains(verified(GRAPH, binary).err, "no list of ops");
    assert_contains(verified(GRAPH, "onxx").err, "did you mean onnx?");
    assert_contains(verified(GRAPH, "flwo").err, "did you mean flow?");
}

static const char *against_old_ops(const char *old, const char *replacement) {
    const char *list = replaced(contents_of(OLD_OPS), old, replacement);
    return verified(GRAPH, scratch_file("ops.pbtxt", list)).err;
}

static void an_op_list_judges_attributes(void **state) {
    const char *errors = verified(GRAPH, OLD_OPS).err;
    assert_contains(errors, "has grad_a, which old_ops.pbtxt lacks; it has its default value");
    assert_contains(errors, "top (tf.TopKV2) has Tk, which");
    assert_int_equal(occurrences(errors, "error:"), 2);
    assert_contains(against_old_ops("DT_FLOAT", "DT_HALF"),
                    "has T = f32, but ops.pbtxt takes only f64, f16");
    assert_contains(against_old_ops("\"Tanh\"", "\"Tanh\" attr { name: 'mode' type: 'string' }"),
                    "lacks the attribute mode, which ops.pbtxt requires");
    const char *graph = scratch_file("g.pbtxt", replaced(contents_of(GRAPH), "false", "true"));
    assert_contains(verified(graph, OLD_OPS).err, "needs the attribute grad_a");
}

static void an_op_list_may_be_binary(void **state) {
    Arena arena = {0};
    Buf packed = {0};
    proto_pack(&packed, proto_parse_text(&arena, &signature_list__descriptor,
                                         str_of(contents_of(OLD_OPS)), &packed));
    const char *path = scratch_bytes("ops.pb", buf_str(&packed));
    buf_free(&packed);
    arena_free(&arena);
    assert_contains(verified(GRAPH, path).err, "has grad_a, which ops.pb lacks");
}

static void adapt_drops_default_attributes_from_the_saved_graph(void **state) {
    const char *path = scratch_path("old.pbtxt");
    output_of(text_of("adapt " OLD_OPS "; verify " OLD_OPS "; save %s", path), GRAPH);
    assert_lacks(contents_of(path), "grad_a");
    assert_lacks(contents_of(path), "Tk");
    assert_contains(contents_of(path), "TopKV2");
    assert_int_equal(verified(path, OLD_OPS).status, 0);
}

static void the_built_in_lists_are_sorted_and_say_what_they_go_by(void **state) {
    const TargetList *lists[] = {&onnx_list, &tfjs_list, &tf1_list};
    const char *graph = scratch_file("g.pbtxt", replaced(contents_of(GRAPH), "Tanh", "Erfinv"));
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t at = 1; at < lists[i]->count; at++)
            assert_true(strcmp(lists[i]->ops[at - 1].name, lists[i]->ops[at].name) < 0);
        Outcome outcome = verified(graph, lists[i]->target.name);
        assert_string_equal(outcome.out, "tf.Erfinv (count: 1)\n");
        assert_contains(outcome.err, "op kind alone");
    }
    assert_contains(run_islet("--json", graph, "-c", "verify tf1").err, "\"check\":\"tf1\"");
}

static void the_target_stays_in_the_title_bar(void **state) {
    Terminal *t = terminal_open(GRAPH, 100, 24);
    terminal_type(t, ":verify on\t\r");
    see(t, "onnx: nothing to mend");
    terminal_type(t, ":kind y Erfinv\r");
    see(t, "onnx: 1 to mend");
    terminal_type(t, "u");
    see(t, "onnx: nothing to mend");
    terminal_type(t, ":verify\r");
    see(t, "no errors");
    terminal_type(t, ":verify " OLD_OPS "\r");
    see(t, "old_ops.pbtxt: 2 to mend");
    see(t, "Refused: 1 MatMul, 1 TopKV2.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_unlisted_op_is_named_and_counted),
        TEST(what_the_outputs_do_not_need_is_not_blamed),
        TEST(names_are_read_as_people_write_them),
        TEST(slips_and_other_files_are_pointed_out),
        TEST(an_op_list_judges_attributes),
        TEST(an_op_list_may_be_binary),
        TEST(adapt_drops_default_attributes_from_the_saved_graph),
        TEST(the_built_in_lists_are_sorted_and_say_what_they_go_by),
        TEST(the_target_stays_in_the_title_bar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
