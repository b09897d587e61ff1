// lesson: The memory of a loop
// setup: feed n=40; start
// keep: *
//
// step: Each iteration loads a batch and adds it to a state, which then crosses five layers. The
//   node load needs only the counter i, but use needs the state from the iteration before. Answer
//   with }, then press t until #5 begins.
// focus: load use
// ask: Which fires first: load in iteration #4, or use in #3?
// answer: load
// because: The counter's ring is shorter, so it runs ahead, and batches queue up at use.
// hint: Count the nodes in the ring of i, and in the ring of state.
// until: iteration 5
// show: iterate; iterate; iterate; iterate; iterate; iterate
//
// step: Overlap hides the time that loading takes, but each waiting batch takes memory. So an
//   iteration cannot begin while parallel_iterations others are under way. No Enter here sets it,
//   and the default is 10. Answer with }, press x, and type :counts to check.
// focus: use i_enter
// ask: There are 40 batches of 3 GB. How many GB can they take at once?
// answer: 30 | 30 GB | 30GB
// because: 10 iterations hold a batch each, however long the loop is.
// hint: An iteration holds one batch, and ends only after use has taken it.
// until: done
// show: continue; counts
//
// step: The device has only 16 GB, and the model's weights take 2 of them. Set parallel_iterations
//   on all the loop's Enters, to allow as much overlap as fits. Then press R, and look with T or
//   :counts.
// focus: i_enter state_enter limit
// hint: How many whole batches fit in 14 GB? With 1, nothing loads while the layers work.
// hint: Type :select op=Enter; set marked parallel_iterations=4
// show: select op=Enter; set marked parallel_iterations=4; unmark
// goal: no op=Enter !parallel_iterations=4
// goal: n=12 -> out=66
// goal: n=4 -> out=6

func.func @main(%n: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "n", outputs = "out"}} {
  %result = tf_executor.graph {
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
    %i_enter, %i_enter_done = tf_executor.Enter %zero frame "loop" : tensor<i32> loc("i_enter")
    %i_next, %i_next_token, %i_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("i_next")
    %i, %i_index, %i_done = tf_executor.Merge %i_enter, %i_next : tensor<i32> loc("i")
    %limit, %limit_done = tf_executor.Enter %n frame "loop" constant : tensor<i32> loc("limit")
    %test, %test_done = tf_executor.island wraps "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("test")
    %go, %go_done = tf_executor.LoopCond %test : tensor<i1> loc("go")
    %i_switch_false, %i_switch_true, %i_switch_done = tf_executor.Switch %i, %go : tensor<i32> loc("i_switch")
    %one, %one_done = tf_executor.island(%i_done) wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
    %i_plus, %i_plus_done = tf_executor.island wraps "tf.AddV2"(%i_switch_true, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("i_plus")
    tf_executor.NextIteration.Sink [%i_next_token] %i_plus : tensor<i32> loc("i_next")

    %load, %load_done = tf_executor.island wraps "tf.Identity"(%i_switch_true) : (tensor<i32>) -> tensor<i32> loc("load")
    %state_enter, %state_enter_done = tf_executor.Enter %zero frame "loop" : tensor<i32> loc("state_enter")
    %state_next, %state_next_token, %state_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("state_next")
    %state, %state_index, %state_done = tf_executor.Merge %state_enter, %state_next : tensor<i32> loc("state")
    %state_switch_false, %state_switch_true, %state_switch_done = tf_executor.Switch %state, %go : tensor<i32> loc("state_switch")
    %use, %use_done = tf_executor.island wraps "tf.AddV2"(%state_switch_true, %load) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("use")
    %layer_1, %layer_1_done = tf_executor.island wraps "tf.Identity"(%use) : (tensor<i32>) -> tensor<i32> loc("layer_1")
    %layer_2, %layer_2_done = tf_executor.island wraps "tf.Identity"(%layer_1) : (tensor<i32>) -> tensor<i32> loc("layer_2")
    %layer_3, %layer_3_done = tf_executor.island wraps "tf.Identity"(%layer_2) : (tensor<i32>) -> tensor<i32> loc("layer_3")
    %layer_4, %layer_4_done = tf_executor.island wraps "tf.Identity"(%layer_3) : (tensor<i32>) -> tensor<i32> loc("layer_4")
    %layer_5, %layer_5_done = tf_executor.island wraps "tf.Identity"(%layer_4) : (tensor<i32>) -> tensor<i32> loc("layer_5")
    tf_executor.NextIteration.Sink [%state_next_token] %layer_5 : tensor<i32> loc("state_next")
    %out, %out_done = tf_executor.Exit %state_switch_false : tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
