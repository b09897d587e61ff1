/* The commands that edit nodes. */
#include "tests/support/editing.h"

#define CONSTANT(value)                                             \
    "tf_executor.island wraps \"tf.Const\"() {value = dense<" value \
    "> : tensor<i32>} : () -> tensor<i32>"

/* The edit must show in the graph, and still be there when that is saved and opened again. */
static void assert_edit_gives(const char *commands, const char *nodes) {
    Session *s = opened(COND);
    assert_lacks(nodes_now(s), nodes);
    perform(s, commands);
    assert_contains(nodes_now(s), nodes);
    assert_lacks(problems_now(s), "error");
    assert_contains(nodes_now(saved_as(s, "out.pb")), nodes);
    assert_contains(nodes_now(saved_as(s, "out.mlir")), nodes);
}

static const char *graphdef_after(const char *commands) {
    const char *path = scratch_path("out.pbtxt");
    perform(opened(COND), text_of("%s; save %s", commands, path));
    Buf words = {0};
    for (const char *at = contents_of(path); *at; at++)
        if (!strchr(" \n", *at) || !strchr(" \n", at[1]))
            buf_char(&words, *at == '\n' ? ' ' : *at);
    return kept(&words);
}

static void edges_are_added_moved_and_removed(void **state) {
    assert_edit_gives("rewire scaled 1 spare", "scaled = Mul(gate:1, spare)");
    assert_edit_gives("rewire y 1 gain", "y = Identity(join, ^gain)");
    assert_edit_gives("wait spare check; wait spare check", "spare = Neg(x, ^check)");
    assert_edit_gives("wait gate spare", "gate = Switch(x, training, ^spare)");
    assert_edit_gives("unwait y check", "y = Identity(join)\n");
}

static void a_back_edge_is_edited_through_either_half(void **state) {
    Session *s = opened(EXAMPLE);
    perform(s, "rewire loop/NextIteration_1 0 loop/rest; wait loop/NextIteration_1 loop/count");
    assert_contains(text_now(s), "Sink[%steps_back#1] %rest, %count_done :");
    perform(s, "rename loop/NextIteration_1 back");
    assert_int_equal(occurrences(text_now(s), "\"back\""), 2);
    perform(s, "delete back");
    assert_int_equal(occurrences(text_now(s), "tf_executor.NextIteration"), 2);
}

static void bypassing_keeps_the_order(void **state) {
    assert_edit_gives("bypass scaled", "join = Merge(doubled, gate:1)");
    assert_edit_gives("wait spare y; bypass y", "spare = Neg(x, ^join, ^check)");
    assert_edit_gives("wait scaled check; bypass scaled", "Merge(doubled, gate:1, ^check)");
}

static void deleting_leaves_readers_dangling(void **state) {
    assert_edit_gives("delete check", "y = Identity(join)\n");
    Session *s = opened(COND);
    perform(s, "delete gain");
    assert_contains(problems_now(s), "scaled uses gain, which has been deleted");
    assert_contains(refusal(s, text_of("save %s", scratch_path("no.pb"))), "`rewire` mends it");
    assert_false(file_exists(scratch_path("no.pb")));
    perform(s, "rewire scaled 1 x");
    assert_lacks(problems_now(s), "error");
}

static void the_readers_of_a_deleted_node_stay_in_their_branch(void **state) {
    Session *s = opened(EXAMPLE);
    perform(s, "rewire loop/cond/add 1 zero; delete loop/cond/triple,loop/three");
    assert_contains(perform(s, "why loop/cond/add"), "if loop/is_odd is true");
}

/* TensorFlow refuses a graph in which a node is to be placed with one that is not there. */
static void colocation_follows_a_renamed_or_removed_node(void **state) {
    assert_contains(graphdef_after("rename gain factor"), "s: \"loc:@factor\"");
    assert_lacks(graphdef_after("rewire scaled 1 x; delete gain"), "loc:@gain");
}

static void ops_are_inserted_and_duplicated(void **state) {
    assert_edit_gives("insert gain Neg", "scaled = Mul(gate:1, gain/Neg)");
    assert_edit_gives("insert join tf.AddV2 x", "join/AddV2 = AddV2(join, x)");
    assert_edit_gives("insert spare Switch training", "spare/Switch = Switch(spare, training)");
    assert_edit_gives("duplicate y; duplicate y", "y_2 = Identity(join, ^check)");
    assert_contains(graphdef_after("insert spare Cast; set . DstT=int32"),
                    "key: \"DstT\" value { type: DT_INT32 }");
}

static void an_op_with_state_of_its_own_is_not_duplicated(void **state) {
    Session *s = opened_text(
        "in.mlir",
        graph_with("%r:2 = tf_executor.island wraps \"tf.RandomUniform\"(%a) : (F) -> F"));
    assert_contains(refusal(s, "duplicate %r"), "CannotDuplicate");
    assert_contains(perform(s, "show %r"), "CannotDuplicate");
}

static void kinds_and_attributes_change(void **state) {
    assert_edit_gives("kind scaled RealDiv", "scaled = RealDiv(gate:1, gain)");
    assert_lacks(graphdef_after("unset doubled f; kind doubled Neg"), "Tout");
    assert_contains(graphdef_after("set spare device=/gpu:1"), "input: \"x\" device: \"/gpu:1\"");
    assert_contains(graphdef_after("set spare _n=3 _s=\"a b\""), "\"_s\" value { s: \"a b\" }");
    assert_lacks(graphdef_after("unset scaled _class"), "_class");
    assert_contains(perform(opened(COND), "kind scaled Realdiv"), "Did you mean RealDiv?");
    assert_contains(perform(opened(COND), "insert x Idnetity"), "Did you mean Identity?");
}

static void constants_take_new_values_types_and_shapes(void **state) {
    Session *s = opened(COND);
    perform(s, "set gain value=[[1, 2], [3, 4]]");
    assert_contains(text_now(s), "dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>");
    perform(s, "type gain DT_INT64; shape gain 4");
    assert_contains(perform(saved_as(s, "out.pb"), "value gain"), "tensor<4xi64>");
    assert_contains(refusal(opened(COND), "type gain i32"), "do not fit");
}

static void a_type_follows_through_ops_that_pass_it_on(void **state) {
    Session *s = opened(EXAMPLE);
    perform(s, "type zero int64");
    assert_contains(text_now(s), "Exit %steps_last : tensor<i64>");
    assert_contains(text_now(s), "@main(%start: tensor<i32>) -> tensor<i64>");
    assert_contains(problems_now(s), "loop/count");
    assert_contains(graphdef_after("shape x [1, 2]"), "shape { dim { size: 1 } dim { size: 2 } }");
    assert_contains(graphdef_after("shape x *"), "unknown_rank: true");
}

static void nodes_values_and_functions_are_renamed(void **state) {
    assert_edit_gives("rename gate cond/gate", "scaled = Mul(cond/gate:1, gain)");
    assert_lacks(graphdef_after("rename @twice double"), "\"twice\"");
    Session *s = opened(EXAMPLE);
    perform(s, "rename n start; rename steps count; rename %zero %nought");
    assert_contains(text_now(s), "inputs = \"start\", outputs = \"count\"");
    assert_contains(text_now(s), "Enter %nought frame");
}

static void one_name_is_given_once_in_each_function(void **state) {
    Session *s = opened("tests/inputs/shaped.mlir");
    assert_contains(perform(s, "rename minus,next,never,sum,same new"),
                    "Edited 4 nodes. Skipped 1: same (the name new is taken)");
    assert_int_equal(occurrences(nodes_now(s), "new = "), 4);
    assert_contains(refusal(opened(EXAMPLE), "rename steps n"), "the name n is taken");
    assert_contains(refusal(opened(EXAMPLE), "rename %zero %two"), "the name %two is taken");
}

static void binding_makes_a_constant_of_the_same_name(void **state) {
    assert_edit_gives("bind training=true", "training = Const()");
    assert_edit_gives("bind scaled=[1,2]",
                      "gate/pivot = Identity(gate:1)\nscaled = Const(^gate/pivot)");
    Session *s = opened(EXAMPLE);
    perform(s, "bind n=27 loop/rest=1");
    assert_contains(text_now(s), "@main() ->");
    assert_contains(nodes_now(s), "loop/rest = Const(^loop/n)");
    assert_contains(perform(s, "value n"), "27");
    assert_string_equal(problems_now(s), "");
}

static void inputs_and_outputs_cut_the_graph(void **state) {
    Session *s = opened(COND);
    perform(s, "inputs join; outputs y ^spare; prune");
    assert_contains(text_now(s), "control_outputs = \"spare\", inputs = \"join\", outputs = \"y\"");
    const char *nodes = nodes_now(saved_as(s, "out.pb"));
    assert_contains(nodes, "join = Placeholder()");
    assert_contains(nodes, "spare = Neg(x)");
    assert_lacks(nodes, "Switch");
}

static void a_name_means_its_op_and_not_the_merged_island(void **state) {
    Session *s = opened(COND);
    perform(s, "coarsen; kind scaled Sub; rename scaled less; delete y; split");
    assert_contains(nodes_now(s), "less = Sub(gate:1, gain)");
    assert_contains(nodes_now(s), "check = NoOp()");
    assert_lacks(nodes_now(s), "y = ");
}

static void an_edit_takes_marks_patterns_and_lists(void **state) {
    Session *s = opened(EXAMPLE);
    assert_contains(perform(s, "set loop/cond/* device=a"), "Edited 5 nodes");
    perform(s, "mark zero,steps,idle; mark idle; set marked device=b");
    assert_int_equal(occurrences(text_now(s), "device = \"b\""), 2);
    assert_contains(refusal(s, "unmark; delete marked"), "no node is marked");
    assert_contains(perform(s, "unset zero,loop/two device"), "loop/two (has no attribute device)");
    assert_lacks(perform(s, "set zero device=cpu:0; unset * device"), "Skipped");
}

static void bypassing_many_nodes_hands_their_waiters_on(void **state) {
    static const char *const orders[] = {"y,spare", "spare,y"};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        assert_edit_gives(text_of("duplicate spare; wait spare y; wait spare_1 spare; "
                                  "wait spare_1 check; bypass %s",
                                  orders[i]),
                          "spare_1 = Neg(x, ^check, ^x, ^join)\n");
    assert_edit_gives("wait y spare; wait y gain; delete spare,check", "Identity(join, ^gain)\n");
}

static void the_new_nodes_of_one_edit_get_different_names(void **state) {
    Session *s = opened(COND);
    perform(s, "rename gain spare_2; duplicate spare,y,spare,y,spare_2");
    static const char *const names[] = {"spare_1", "spare_3", "y_1", "y_2", "spare_2_1"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_int_equal(occurrences(nodes_now(s), text_of("\n%s = ", names[i])), 1);
}

static void several_arguments_go_in_one_edit(void **state) {
    Session *s = opened_text("in.mlir", "func.func @main(%a: F, %b: F, %c: F) -> F attributes "
                                        "{tf.entry_function = {inputs = \"a, b,c\"}} {\n"
                                        "return %b : F\n}\n");
    perform(s, "delete a,c");
    assert_contains(text_now(s), "@main(%b: tensor<f32>)");
    assert_contains(text_now(s), "inputs = \"b\"");
}

static void an_edit_that_cannot_be_made_says_why(void **state) {
    static const char *const cases[][2] = {
        {"rewire scaled 2 x", "has 2 inputs"},
        {"rewire scaled one x", "INDEX is the number"},
        {"rewire scaled 0 scaled", "cannot be its own input"},
        {"rewire scaled 0 ^check", "needs data"},
        {"rewire scaled 0 sum@twice", "in another function"},
        {"wait y sum@twice", "not another node of the same graph"},
        {"unwait y gain", "no control edge"},
        {"bypass gain", "no input to pass on"},
        {"delete v@twice", "still used"},
        {"delete #0", "the whole module"},
        {"insert check Neg", "gives no tensor"},
        {"insert x Switch", "2 operands"},
        {"kind gate Identity", "control flow"},
        {"set gain value=[1,[2]]", "nested alike"},
        {"set gain value", "'=' and a value"},
        {"shape x 2y3", "not a shape"},
        {"type check f32", "no data result"},
        {"rename gain x", "is taken"},
        {"rename gain 'a b'", "starts with a letter"},
        {"bind training=7", "not a value of type i1"},
        {"bind x=[1,2,3]", "where a tensor<?x2xf32> is needed"},
        {"bind training=true check=1", "gives no value"},
        {"inputs x x", "named twice"},
        {"outputs sum@twice", "called by others"},
        {"outputs y sum@twice", "not in the same function"},
        {"delete nothing*", "no node's name matches"},
    };
    Session *s = opened(COND);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal(s, cases[i][0]), cases[i][1]);
}

static void an_op_is_replaced_with_text(void **state) {
    Session *s = opened(EXAMPLE);
    perform(s, "edit loop/three %k, %c = tf_executor.island(%two_done) wraps "
               "\"tf.Neg\"(%two) : (tensor<i32>) -> tensor<i32>");
    assert_contains(nodes_now(s), "loop/three = Neg(loop/two, ^loop/two)");
    assert_contains(text_now(s), "\"tf.Mul\"(%if_odd, %k)");
    perform(s, "edit zero %u:2 = " CONSTANT("8") " %v:2 = " CONSTANT("9") " loc(\"nine\")");
    assert_contains(nodes_now(s), "loop/Enter_1 = Enter(nine)");
    assert_string_equal(problems_now(saved_as(s, "out.mlir")), "");
}

static void text_that_does_not_parse_changes_nothing(void **state) {
    Session *s = opened(EXAMPLE);
    assert_contains(refusal(s, "edit zero %z = \"tf.Const\"() : () ->"), "expected a type");
    assert_contains(refusal(s, "edit zero hello"), "no op called hello");
    assert_contains(refusal(s, "edit zero %z = new.op(%start"), "never closed");
    assert_contains(refusal(s, "edit zero // gone"), "has no op in it");
    assert_contains(refusal(s, "edit zero"), "give the text");
    assert_string_equal(problems_now(s), "");
}

static void replacing_half_of_a_back_edge_is_reported(void **state) {
    Session *s = opened(EXAMPLE);
    perform(s, "edit loop/NextIteration %c = tf_executor.ControlTrigger {}");
    assert_contains(problems_now(s), "has been deleted");
}

static void a_new_first_op_gets_a_line_of_its_own(void **state) {
    Session *s =
        opened_text("in.mlir", "func.func @main(%a: F) -> F { // Why.\n  return %a : F\n}");
    perform(s, "insert %a Cast; set . DstT=f16");
    assert_contains(text_now(s), "-> tensor<f16> { // Why.\n  %");
}

static void the_diff_shows_names_and_little_else(void **state) {
    const char *diff = perform(opened(COND), "rename spare extra; changes");
    assert_contains(diff, "// spare\n+ ");
    assert_contains(diff, "// extra\n");
    diff = perform(opened(EXAMPLE), "rename n start; changes");
    assert_contains(diff, "+ func.func @main");
    assert_lacks(diff, "tf.Mul");
}

static void an_extract_is_small_and_valid(void **state) {
    Session *s = opened(COND);
    const char *before = text_now(s), *path = scratch_path("part.pbtxt");
    perform(s, text_of("extract %s spare", path));
    assert_string_equal(nodes_now(opened(path)), "x = Placeholder()\nspare = Neg(x)\nfetch()\n");
    perform(s, text_of("extract %s doubled", path));
    assert_contains(nodes_now(opened(path)), "sum = AddV2(v, v)");
    assert_lacks(problems_now(opened(path)), "error");
    assert_string_equal(text_now(s), before);
    assert_false(stage_is_modified(document_stage(&s->document)));
    assert_contains(refusal(opened(path), text_of("extract %s x", path)), "the file that is open");

    path = scratch_path("part.mlir");
    perform(opened(EXAMPLE), text_of("extract %s loop/Less", path));
    assert_lacks(contents_of(path), "loop/count");
    assert_string_equal(problems_now(opened(path)), "");
}

static void a_script_repeats_the_repair_on_the_next_export(void **state) {
    const char *script = scratch_path("repair"), *out = scratch_path("out.pb");
    perform(opened(COND),
            text_of("goto gain; insert . Abs; kind . Neg; delete x; undo; mark spare,check; "
                    "delete marked; outputs y; bind training=true; step 1 fold; prune; script %s",
                    script));
    assert_string_equal(contents_of(script),
                        "insert gain Abs\nkind gain/Abs Neg\ndelete check,spare\noutputs y\n"
                        "bind training=true\nstep 1 fold\nprune\n");
    const char *next = scratch_file(
        "next.pbtxt", text_of("node { name: 'new' op: 'NoOp' }\n%s", contents_of(COND)));
    assert_int_equal(run_islet("-x", script, "-c", text_of("save %s", out), next).status, 0);
    assert_contains(nodes_now(opened(out)), "scaled = Mul(x, gain/Abs)");
    assert_lacks(nodes_now(opened(out)), "NoOp");
}

static void a_script_warns_of_numbers_that_may_change(void **state) {
    const char *script = text_of("script %s", scratch_path("repair"));
    Session *s = opened(OLD_SPELLING);
    assert_lacks(perform(s, text_of("insert %%0 Neg; %s", script)), "Check it first");
    assert_contains(perform(s, text_of("kind . Abs; %s", script)), "Check it first: \"kind %");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(edges_are_added_moved_and_removed),
        TEST(a_back_edge_is_edited_through_either_half),
        TEST(bypassing_keeps_the_order),
        TEST(deleting_leaves_readers_dangling),
        TEST(the_readers_of_a_deleted_node_stay_in_their_branch),
        TEST(colocation_follows_a_renamed_or_removed_node),
        TEST(ops_are_inserted_and_duplicated),
        TEST(an_op_with_state_of_its_own_is_not_duplicated),
        TEST(kinds_and_attributes_change),
        TEST(constants_take_new_values_types_and_shapes),
        TEST(a_type_follows_through_ops_that_pass_it_on),
        TEST(nodes_values_and_functions_are_renamed),
        TEST(one_name_is_given_once_in_each_function),
        TEST(binding_makes_a_constant_of_the_same_name),
        TEST(inputs_and_outputs_cut_the_graph),
        TEST(a_name_means_its_op_and_not_the_merged_island),
        TEST(an_edit_takes_marks_patterns_and_lists),
        TEST(bypassing_many_nodes_hands_their_waiters_on),
        TEST(the_new_nodes_of_one_edit_get_different_names),
        TEST(several_arguments_go_in_one_edit),
        TEST(an_edit_that_cannot_be_made_says_why),
        TEST(an_op_is_replaced_with_text),
        TEST(text_that_does_not_parse_changes_nothing),
        TEST(replacing_half_of_a_back_edge_is_reported),
        TEST(a_new_first_op_gets_a_line_of_its_own),
        TEST(the_diff_shows_names_and_little_else),
        TEST(an_extract_is_small_and_valid),
        TEST(a_script_repeats_the_repair_on_the_next_export),
        TEST(a_script_warns_of_numbers_that_may_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
