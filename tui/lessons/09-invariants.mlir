// lesson: Invariants and overlap
// setup: feed n=4 x=2; start
// keep: *
//
// step: This loop should multiply by x, n times. n and x never change: they are invariants, each
//   with an Enter but no ring. The one for x is called factor. It is a plain Enter, which sends one
//   token, tagged #0.
// focus: factor times
// ask: n is 4. How often will the Mul called times fire live?
// answer: 1 | one | once
// hint: times needs a token from factor with the tag of each iteration.
// because: From iteration #1 on, times has no token from factor.
//
// step: Press x: out is stuck, as :why out explains. TensorFlow does not notice until the run ends
//   without a result, and says only "Retval[0] does not have value".
// focus: out
// until: done
// show: continue
//
// step: limit, the Enter for n, has the attribute is_constant=true, so every iteration gets its
//   token. Mend the loop with :set NODE ATTRIBUTE=VALUE.
// focus: factor limit
// hint: Give factor the attribute that limit has.
// hint: Type :set factor is_constant=true
// show: set factor is_constant=true
// goal: n=4 x=2 -> out=16
// goal: n=3 x=5 -> out=125
// goal: at most 4 op=Enter
//
// step: Tags keep iterations apart, so they can overlap: the counter i runs ahead of the slow chain
//   after the Mul. Press R, and then T for a timeline with a row for each iteration. q closes it.
// focus: i times
// show: run; timeline
//
// step: The attribute parallel_iterations of a frame's Enters limits how many iterations are under
//   way. It is 10 here. Make each one end before the next begins, and look again with R and T.
// focus: i_enter product_enter limit factor
// hint: All four Enters must agree. :select op=Enter marks them, and :set then takes the word
//   marked for NODE.
// hint: Type :select op=Enter; set marked parallel_iterations=1
// show: select op=Enter; set marked parallel_iterations=1; unmark; run; timeline
// goal: n=4 x=2 -> out=16
// goal: n=3 x=5 -> out=125
// goal: no op=Enter !parallel_iterations=1

func.func @main(%n: tensor<i32>, %x: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "n,x", outputs = "out"}} {
  %result = tf_executor.graph {
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
    %unit, %unit_done = tf_executor.island wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("unit")
    %i_enter, %i_enter_done = tf_executor.Enter %zero frame "loop" : tensor<i32> loc("i_enter")
    %i_next, %i_next_token, %i_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("i_next")
    %i, %i_index, %i_done = tf_executor.Merge %i_enter, %i_next : tensor<i32> loc("i")
    %product_enter, %product_enter_done = tf_executor.Enter %unit frame "loop" : tensor<i32> loc("product_enter")
    %product_next, %product_next_token, %product_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("product_next")
    %product, %product_index, %product_done = tf_executor.Merge %product_enter, %product_next : tensor<i32> loc("product")
    %limit, %limit_done = tf_executor.Enter %n frame "loop" constant : tensor<i32> loc("limit")
    %factor, %factor_done = tf_executor.Enter %x frame "loop" : tensor<i32> loc("factor")
    %test, %test_done = tf_executor.island wraps "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("test")
    %go, %go_done = tf_executor.LoopCond %test : tensor<i1> loc("go")
    %i_switch_false, %i_switch_true, %i_switch_done = tf_executor.Switch %i, %go : tensor<i32> loc("i_switch")
    %product_switch_false, %product_switch_true, %product_switch_done = tf_executor.Switch %product, %go : tensor<i32> loc("product_switch")
    %body, %body_done = tf_executor.island wraps "tf.Identity"(%i_switch_true) : (tensor<i32>) -> tensor<i32> loc("body")
    %one, %one_done = tf_executor.island(%body_done) wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
    %i_plus, %i_plus_done = tf_executor.island wraps "tf.AddV2"(%body, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("i_plus")
    %times, %times_done = tf_executor.island wraps "tf.Mul"(%product_switch_true, %factor) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("times")
    %slow_1, %slow_1_done = tf_executor.island wraps "tf.Identity"(%times) : (tensor<i32>) -> tensor<i32> loc("slow_1")
    %slow_2, %slow_2_done = tf_executor.island wraps "tf.Identity"(%slow_1) : (tensor<i32>) -> tensor<i32> loc("slow_2")
    %slow_3, %slow_3_done = tf_executor.island wraps "tf.Identity"(%slow_2) : (tensor<i32>) -> tensor<i32> loc("slow_3")
    %slow_4, %slow_4_done = tf_executor.island wraps "tf.Identity"(%slow_3) : (tensor<i32>) -> tensor<i32> loc("slow_4")
    %slow_5, %slow_5_done = tf_executor.island wraps "tf.Identity"(%slow_4) : (tensor<i32>) -> tensor<i32> loc("slow_5")
    %slow_6, %slow_6_done = tf_executor.island wraps "tf.Identity"(%slow_5) : (tensor<i32>) -> tensor<i32> loc("slow_6")
    %slow_7, %slow_7_done = tf_executor.island wraps "tf.Identity"(%slow_6) : (tensor<i32>) -> tensor<i32> loc("slow_7")
    %slow_8, %slow_8_done = tf_executor.island wraps "tf.Identity"(%slow_7) : (tensor<i32>) -> tensor<i32> loc("slow_8")
    tf_executor.NextIteration.Sink [%i_next_token] %i_plus : tensor<i32> loc("i_next")
    tf_executor.NextIteration.Sink [%product_next_token] %slow_8 : tensor<i32> loc("product_next")
    %out, %out_done = tf_executor.Exit %product_switch_false : tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
