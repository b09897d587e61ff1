/* Text protos that are wrapped, cut short or damaged, and text that is no graph. */
#include "dialects/formats/graphdef/proto.h"
#include "tests/support/editing.h"
#include "tests/support/random.h"

#define PASTED "tests/inputs/pasted.pbtxt"

static const char *everywhere(const char *text, const char *old, const char *replacement) {
    Buf out = {0};
    for (const char *at = NULL; (at = strstr(text, old)); text = at + strlen(old))
        buf_printf(&out, "%.*s%s", (int)(at - text), text, replacement);
    buf_puts(&out, text);
    return kept(&out);
}

static Session *damaged(const char *old, const char *replacement) {
    return opened_text("in.pbtxt", replaced(contents_of(PASTED), old, replacement));
}

static const char *save_to(const char *name) {
    return text_of("save %s", scratch_path(name));
}

static Str as_binary(const char *text) {
    perform(opened_text("in.txt", text), save_to("out.pb"));
    return bytes_of(scratch_path("out.pb"));
}

static void wrapping_makes_no_difference(void **state) {
    const char *clean = contents_of(PASTED), *escaped = everywhere(clean, "\\", "\\\\");
    const char *fenced = text_of("It's this {graph}:\n```proto\n%s```\nAny idea?\n", clean);
    const char *forms[] = {
        fenced,
        text_of("```\n%s", clean),
        text_of("%s```", clean),
        text_of("Ann wrote:\n> > %s", everywhere(clean, "\n", "\n> > ")),
        text_of("> %s", everywhere(fenced, "\n", "\r\n> ")),
        text_of("graph = r\"\"\"\n%s\"\"\"\nparse(graph)\n", clean),
        text_of("graph = '''%s'''", escaped),
        text_of("b'%s'\n", everywhere(escaped, "\n", "\\n")),
        text_of("\"%s\"", everywhere(everywhere(escaped, "\n", "\\n"), "\"", "\\\"")),
        everywhere(everywhere(clean, ": \"", ": “"), "\"", "”"),
        replaced(text_of("> %s", everywhere(clean, "\n", "\n> ")), "op: \"Mul", "op:\n\"Mul"),
        everywhere(clean, " ", "\u00A0"),
    };
    Str wanted = as_binary(clean);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (!str_eq(as_binary(forms[i]), wanted))
            fail_msg("form %zu differs", i);
    perform(opened_text("in.txt", fenced), save_to("out.pbtxt"));
    assert_contains(contents_of(scratch_path("out.pbtxt")), "# Any idea?");
}

static void damage_is_one_error_on_its_line(void **state) {
    static const char *const cases[][3] = {
        {"  op: \"Mul\"\n", "  op: \"Mul\"\noops\n", "in:15:1: error: expected ':' or '{'"},
        {"  input: \"k\"\n", "  ...\n", "in:16:3: error: some text has been left out"},
        {"node {\n  name: \"y\"", "…\nnode {\n  name: \"y\"", "in:12:1: error: some text"},
        {"\\000\\000\\200?", "<stripped 4 bytes>", "stripped from the file"},
        {"}\nnode {\n  name: \"y\"", "node {\n  name: \"y\"", "this node lacks a '}'"},
        {"  input: \"k\"\n", "}\n  input: \"k\"\n", "in:17:3: error: this field comes after"},
        {"node {", "size: 2 } }\n}\nnode {", "in:1:1: error: this text is no part of a node"},
        {"node {", "ode { name: 'w' }\nnode {", "in:1:1: error: this text is no part"},
        {"op: \"Neg\"", "op: \"Neg\" ...", "some text"},
        {"name: \"negate\"", "name: \"negate\" ...", "in:28:22: error: this function is left out"},
        {"library {\n", "", "in:25:3: error: expected `library {`"},
        {"producer: 27 }\n", "produ", "in:36:17: error: the text ends before"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Session *s = damaged(cases[i][0], cases[i][1]);
        assert_contains(problems_now(s), cases[i][2]);
        assert_int_equal(occurrences(problems_now(s), "error:"), 1);
        assert_contains(nodes_now(s), "z = Abs(y)");
    }
}

static void what_was_not_read_is_not_saved_away(void **state) {
    Session *s = damaged("  op: \"Mul\"\n", "  op: \"Mul\"\noops\n");
    perform(s, save_to("same.pbtxt"));
    assert_contains(contents_of(scratch_path("same.pbtxt")), "oops");
    assert_contains(refusal(s, save_to("out.pb")), "y has a syntax error");
    assert_contains(refusal(s, save_to("out.mlir")), "y has a syntax error");
    perform(s, "rename y product");
    assert_contains(refusal(s, save_to("out.pbtxt")), "has a syntax error");

    s = damaged("op: \"Neg\"", "op: \"Neg\" ...");
    perform(s, "rename z w");
    assert_contains(refusal(s, save_to("out.pbtxt")), "has a syntax error");

    s = damaged("library {", "...\nlibrary {");
    perform(s, "outputs z; prune; optimize");
    assert_contains(refusal(s, save_to("out.pbtxt")), "line_25 has a syntax error");
    perform(s, "delete line_25");
    assert_string_equal(problems_now(saved_as(s, "out.pbtxt")), "");
}

static void a_node_of_control_flow_may_lose_its_inputs(void **state) {
    static const char *const kinds[] = {"Switch", "_SwitchN", "Merge",         "Enter",
                                        "Exit",   "LoopCond", "NextIteration", "ControlTrigger"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Session *s =
            opened_text("in.pbtxt", text_of("node { name: 'lone' op: '%s' oops input: 'x' }\n"
                                            "node { name: 'y' op: 'Identity' input: 'lone' }\n",
                                            kinds[i]));
        assert_contains(problems_now(s), "expected ':' or '{'");
        assert_contains(text_now(s), "\"lone\"])");
    }
}

static void a_meta_graph_may_be_cut_short(void **state) {
    const char *text = text_of("meta_info_def { tags: 'serve' }\ngraph_def {\n%s}\nsaver_def {\n",
                               contents_of(PASTED));
    Session *s = opened_text("in.meta", text);
    assert_contains(problems_now(s), "in:40:12: error: the text ends");
    perform(s, "delete line_40");
    assert_contains(nodes_now(saved_as(s, "out.meta")), "z = Abs(y)");
}

static void other_text_is_refused(void **state) {
    static const char *const cases[][2] = {
        {"# SSD\nmodel {\n  ssd { num_classes: 3 }\n}\n", "pipeline config"},
        {"item {\n  id: 1\n  name: 'cat'\n}\n", "label map"},
        {"op {\n  name: \"Abs\"\n}\n", "OpList"},
        {"\n<html lang=\"en\">\n", "web page"},
        {"{\n  \"node\": []\n}\n", "JSON"},
        {"node { calculator: 'Gate' input_stream: 'a' }", "no GraphDef"},
        {"name: 'x'\nop: 'NoOp'\n", "NodeDef"},
        {"version: 2\njobs: none\n", "no GraphDef"},
        {"The model fails. See tf.lite for more.\n", "no graph"},
        {"settings { depth: 2 }\n", "no graph"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcome = run_islet("-c", "verify", scratch_file("in.pbtxt", cases[i][0]));
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
    static const char *const graphs[] = {"", "# none\n", "library {}", "versions { producer: 1 }"};
    for (size_t i = 0; i < COUNT_OF(graphs); i++) {
        Session *s = opened_text("in.pbtxt", graphs[i]);
        assert_string_equal(problems_now(s), "");
        perform(s, save_to("out.pb"));
    }
}

/* NULL if it is refused. */
static const char *normalised(const char *text) {
    Arena arena = {0};
    Buf out = {0};
    const Message *value = proto_parse_text(&arena, &attr_value__descriptor, str_of(text), &out);
    if (value)
        proto_print_text(&out, value);
    arena_free(&arena);
    const char *result = kept(&out);
    return value ? result : NULL;
}

static void scalars_follow_the_specification(void **state) {
    static const char *const same[][2] = {
        {"s: '\\ud83d\\ude00'", "s: '😀'"},
        {"s: '\\U0001F600'", "s: '😀'"},
        {"s:\v'\\x4g'\f\n\"\\1012\"", "s: '\\004gA2'"},
        {"i: -\n 0x1F", "i: -31"},
        {"i: 017", "i: 15"},
        {"i: - 9223372036854775808", "i: -0x8000000000000000"},
        {"f: - .5F", "f: -0.5"},
        {"f: -Infinity", "f: -1e400"},
        {"b: 0x1", "b: true"},
        {"list < i: [1, 2]; i: [], shape [{}, <>] >", "list { i: 1 i: 2 shape {} shape {} }"},
    };
    static const char *const wrong[] = {"s: '\\ud83d'",
                                        "s: '\\ude00\\ud83d'",
                                        "s: '\\U00110000'",
                                        "s: '\\u12'",
                                        "i: +3",
                                        "i: 08",
                                        "i: 9223372036854775808",
                                        "i 3",
                                        "i: [3]",
                                        "f: 0x10",
                                        "f: 010",
                                        "f: nan(1)",
                                        "f: 1e",
                                        "f: --1",
                                        "b: 2",
                                        "list { f: 1i: 2 }",
                                        "list { i: [1,] }"};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_non_null(normalised(same[i][0]));
        assert_string_equal(normalised(same[i][0]), normalised(same[i][1]));
    }
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        if (normalised(wrong[i]))
            fail_msg("%s was read", wrong[i]);
}

/* If it has syntax errors, only its own text can be saved. Returns its problems, or NULL. */
static const char *check_opening(const char *text) {
    Document document;
    Buf error = {0}, remarks = {0};
    const char *problems = NULL;
    if (document_open(&document, scratch_file("in.pbtxt", text), &error)) {
        Stage *stage = document_stage(&document);
        problems = text_of("%s%s", problems_in(stage->module, DEFAULT_CHECKS),
                           printed(stage->module, FORM_SOURCE));
        if (stage->container && stage->module->syntax_errors.count)
            assert_false(document_save(&document, scratch_path("out.pb"), &remarks, &error));
    }
    document_close(&document);
    buf_free(&error);
    buf_free(&remarks);
    return problems;
}

static void a_cut_costs_only_the_nodes_that_it_touches(void **state) {
    const char *clean = contents_of(PASTED), *y = strstr(clean, "node {\n  name: \"y\"");
    const char *z = strstr(clean, "node {\n  name: \"z\"");
    for (const char *cut = clean + 1; *cut; cut++) {
        const char *head = text_of("%.*s", (int)(cut - clean), clean);
        const char *of_head = check_opening(head), *of_tail = check_opening(cut);
        if (cut >= z)
            assert_contains(of_head ? of_head : "", "tf.Mul");
        if (cut >= z && occurrences(head, "{") != occurrences(head, "}"))
            assert_contains(of_head, "error:");
        if (cut <= strstr(clean, "function {"))
            assert_contains(of_tail ? of_tail : "", "tf.Neg");
        if (cut <= y)
            assert_contains(of_tail ? of_tail : "", "tf.Mul");
    }
}

static void damage_anywhere_leaves_the_other_nodes(void **state) {
    enum { SEEDS = 600 };
    static const char *const litter[] = {"...", "\n...\n", " oops ", "}", "{",    "\"",    "'",
                                         "\\",  "“",       "[",      "<", "\n> ", "node {"};
    const char *clean = contents_of(PASTED);
    size_t end_of_y = (size_t)(strstr(clean, "}\nnode {\n  name: \"z\"") - clean);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        size_t from = random_below(&random, strlen(clean)), length = random_below(&random, 40);
        size_t to = MIN(from + length, strlen(clean));
        const char *found =
            check_opening(text_of("%.*s%s%s", (int)from, clean,
                                  litter[random_below(&random, COUNT_OF(litter))], clean + to));
        if (to <= end_of_y && !(found && strstr(found, "tf.Abs")))
            fail_msg("z is lost in\n%s", contents_of(scratch_path("in.pbtxt")));
        check_opening(random_damage(&random, text_of("graph_def {\n%s}\n", clean)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(wrapping_makes_no_difference),
        TEST(damage_is_one_error_on_its_line),
        TEST(what_was_not_read_is_not_saved_away),
        TEST(a_node_of_control_flow_may_lose_its_inputs),
        TEST(a_meta_graph_may_be_cut_short),
        TEST(other_text_is_refused),
        TEST(scalars_follow_the_specification),
        TEST(a_cut_costs_only_the_nodes_that_it_touches),
        TEST(damage_anywhere_leaves_the_other_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
