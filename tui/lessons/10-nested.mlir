// lesson: Nested loops
// setup: feed n=3; start
// keep: *
//
// step: The outer loop counts i from 0 to n - 1. Its body holds an inner loop, which counts j from
//   0 up to i with j_plus. The outer loop adds up those counts.
// focus: j_plus j
// ask: n is 3. How many times will j_plus fire live?
// answer: firings of j_plus
// hint: The inner body runs i times, and i is 0, then 1, then 2.
// because: 0 + 1 + 2 is 3.
//
// step: Each outer iteration enters a new inner frame, so a tag is a path, with an iteration for
//   each loop. Type :break j_plus to stop where that fires, and press x. The tag is #1.0: outer
//   iteration 1, inner iteration 0.
// focus: j_plus
// until: j_plus fired 1
// show: break j_plus; continue
//
// step: Press x twice more. j_plus fires with #2.0 and #2.1: the inner count has started again.
//   Only the outer number keeps the tokens of #2.0 apart from those of #1.0.
// focus: j_plus
// until: j_plus fired 3
// show: continue; continue
//
// step: Type :unbreak, and press x to finish. In outer iteration 3 the test is false, so the inner
//   loop gets only dead tokens, and one leaves by its Exit, steps.
// focus: j_plus steps
// until: done
// show: unbreak; continue
//
// step: Make the inner loop count up to n each time, so that out is n * n. One :rewire does it. An
//   Enter goes only one frame deeper, so n must come through both loops' Enters.
// focus: bound limit
// hint: bound brings the inner loop its limit. Which node holds n in the outer frame?
// hint: Type :rewire bound 0 limit
// show: rewire bound 0 limit
// goal: n=3 -> out=9
// goal: n=4 -> out=16
// goal: at most 6 op=Enter

func.func @main(%n: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "n", outputs = "out"}} {
  %result = tf_executor.graph {
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
    %i_enter, %i_enter_done = tf_executor.Enter %zero frame "outer" : tensor<i32> loc("i_enter")
    %i_next, %i_next_token, %i_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("i_next")
    %i, %i_index, %i_done = tf_executor.Merge %i_enter, %i_next : tensor<i32> loc("i")
    %total_enter, %total_enter_done = tf_executor.Enter %zero frame "outer" : tensor<i32> loc("total_enter")
    %total_next, %total_next_token, %total_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("total_next")
    %total, %total_index, %total_done = tf_executor.Merge %total_enter, %total_next : tensor<i32> loc("total")
    %limit, %limit_done = tf_executor.Enter %n frame "outer" constant : tensor<i32> loc("limit")
    %test, %test_done = tf_executor.island wraps "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("test")
    %go, %go_done = tf_executor.LoopCond %test : tensor<i1> loc("go")
    %i_switch_false, %i_switch_true, %i_switch_done = tf_executor.Switch %i, %go : tensor<i32> loc("i_switch")
    %total_switch_false, %total_switch_true, %total_switch_done = tf_executor.Switch %total, %go : tensor<i32> loc("total_switch")
    %body, %body_done = tf_executor.island wraps "tf.Identity"(%i_switch_true) : (tensor<i32>) -> tensor<i32> loc("body")
    %one, %one_done = tf_executor.island(%body_done) wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
    %start, %start_done = tf_executor.island(%body_done) wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("start")
    %i_plus, %i_plus_done = tf_executor.island wraps "tf.AddV2"(%body, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("i_plus")
    %j_enter, %j_enter_done = tf_executor.Enter %start frame "inner" : tensor<i32> loc("j_enter")
    %j_next, %j_next_token, %j_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("j_next")
    %j, %j_index, %j_done = tf_executor.Merge %j_enter, %j_next : tensor<i32> loc("j")
    %bound, %bound_done = tf_executor.Enter %body frame "inner" constant : tensor<i32> loc("bound")
    %stride, %stride_done = tf_executor.Enter %one frame "inner" constant : tensor<i32> loc("stride")
    %j_test, %j_test_done = tf_executor.island wraps "tf.Less"(%j, %bound) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("j_test")
    %j_go, %j_go_done = tf_executor.LoopCond %j_test : tensor<i1> loc("j_go")
    %j_switch_false, %j_switch_true, %j_switch_done = tf_executor.Switch %j, %j_go : tensor<i32> loc("j_switch")
    %j_plus, %j_plus_done = tf_executor.island wraps "tf.AddV2"(%j_switch_true, %stride) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("j_plus")
    tf_executor.NextIteration.Sink [%j_next_token] %j_plus : tensor<i32> loc("j_next")
    %steps, %steps_done = tf_executor.Exit %j_switch_false : tensor<i32> loc("steps")
    %total_plus, %total_plus_done = tf_executor.island wraps "tf.AddV2"(%total_switch_true, %steps) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("total_plus")
    tf_executor.NextIteration.Sink [%i_next_token] %i_plus : tensor<i32> loc("i_next")
    tf_executor.NextIteration.Sink [%total_next_token] %total_plus : tensor<i32> loc("total_next")
    %out, %out_done = tf_executor.Exit %total_switch_false : tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
