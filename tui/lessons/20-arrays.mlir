// lesson: TensorArrays
// setup: feed n=4 k=3; start filled
// keep: *
//
// step: A loop that makes a value in each iteration keeps them in a TensorArray. Here write stores
//   i * i as item i. The array is no token: only its handle travels. With n = 4, answer with },
//   then press x.
// focus: write array
// ask: How many times will write fire live?
// answer: 4 | four
// because: Once for each of the items 0 to 3. When i is 4, it gets dead tokens.
// hint: The body runs while i < n, and i starts at 0.
// until: done
// show: continue
//
// step: Each item is written only once, or TensorFlow says "Could not write to TensorArray index 1
//   because it has already been written to". To order reads after writes, write gives a token, the
//   flow. It goes round the loop and leaves at filled. Its value means nothing.
// focus: filled write
//
// step: The node out should read item k, which is 3. Type :run out to see it fail. TensorFlow says
//   "Could not read from TensorArray index 3". It has the right array, so look at which flow it
//   takes.
// focus: out
// ask: How many writes does out wait for?
// answer: 0 | none | zero
// because: It takes the flow of the new, empty array, so the loop is not even run.
// hint: Follow the edges into out. Does any come from the loop?
//
// step: Make out read the array after all the writes, by giving it the right flow. The command is
//   :rewire NODE INPUT SOURCE, and the flow is input 2.
// focus: out filled
// hint: The flow that has passed every write leaves the loop by an Exit.
// hint: Type :rewire out 2 filled
// show: rewire out 2 filled
// goal: n=4 k=3 -> out=9
// goal: n=9 k=5 -> out=25
// goal: has name=out op=TensorArrayReadV3

func.func @main(%n: tensor<i32>, %k: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "n,k", outputs = "out"}} {
  %result = tf_executor.graph {
    %array, %array_flow, %array_done = tf_executor.island wraps "tf.TensorArrayV3"(%n) {dtype = i32} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>) loc("array")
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

    %handle, %handle_done = tf_executor.Enter %array frame "loop" constant : tensor<2x!tf_type.resource> loc("handle")
    %flow_enter, %flow_enter_done = tf_executor.Enter %array_flow frame "loop" : tensor<f32> loc("flow_enter")
    %flow_next, %flow_next_token, %flow_next_done = tf_executor.NextIteration.Source : tensor<f32> loc("flow_next")
    %flow, %flow_index, %flow_done = tf_executor.Merge %flow_enter, %flow_next : tensor<f32> loc("flow")
    %flow_switch_false, %flow_switch_true, %flow_switch_done = tf_executor.Switch %flow, %go : tensor<f32> loc("flow_switch")
    %square, %square_done = tf_executor.island wraps "tf.Square"(%i_switch_true) : (tensor<i32>) -> tensor<i32> loc("square")
    %write, %write_done = tf_executor.island wraps "tf.TensorArrayWriteV3"(%handle, %i_switch_true, %square, %flow_switch_true) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<i32>, tensor<f32>) -> tensor<f32> loc("write")
    tf_executor.NextIteration.Sink [%flow_next_token] %write : tensor<f32> loc("flow_next")
    %filled, %filled_done = tf_executor.Exit %flow_switch_false : tensor<f32> loc("filled")
    %out, %out_done = tf_executor.island wraps "tf.TensorArrayReadV3"(%array, %k, %array_flow) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<f32>) -> tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
