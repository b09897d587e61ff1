// lesson: Frames and tags
// setup: feed x=1; start
// keep: *
//
// step: A loop's nodes fire many times, so each token has a tag: its frame, which is the loop that
//   it is in, and its iteration. Enter puts a token in the frame, NextIteration counts up, and Exit
//   takes it out. Press . three times.
// focus: x_enter x_merge
// until: x_merge fired 1
// show: fire 3
//
// step: A node fires only on tokens with equal tags. This loop should add 4 to x while x < 10. But
//   the constant limit has no inputs, so it fired once, outside the frame.
// focus: limit test
// ask: How many times will test fire?
// answer: 0 | zero | never | none
// hint: Compare the tag of the token from x_merge with that of the one from limit.
// because: One token is tagged #0 in the loop and the other is from outside, so they never meet.
//
// step: Press x: test is stuck, as :why test explains. islet runs this graph only to show you that.
//   TensorFlow refuses it before anything fires, and says that test "has inputs from different
//   frames".
// focus: test
// until: done
// show: continue
//
// step: A control token has a tag too, and a constant that waits for one fires with that tag. Mend
//   the loop with one control edge.
// focus: limit stride
// hint: stride is a constant too. How does it get into the frame?
// hint: Type :wait limit x_merge
// show: wait limit x_merge
// goal: x=1 -> out=13
// goal: x=8 -> out=12
// goal: x=10 -> out=10
// goal: at most 10 nodes

func.func @main(%x: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {
  %result = tf_executor.graph {
    %x_enter, %x_enter_done = tf_executor.Enter %x frame "loop" : tensor<i32> loc("x_enter")
    %x_next, %x_next_token, %x_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("x_next")
    %x_merge, %x_merge_index, %x_merge_done = tf_executor.Merge %x_enter, %x_next : tensor<i32> loc("x_merge")
    %limit, %limit_done = tf_executor.island wraps "tf.Const"() {value = dense<10> : tensor<i32>} : () -> tensor<i32> loc("limit")
    %test, %test_done = tf_executor.island wraps "tf.Less"(%x_merge, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("test")
    %go, %go_done = tf_executor.LoopCond %test : tensor<i1> loc("go")
    %x_switch_false, %x_switch_true, %x_switch_done = tf_executor.Switch %x_merge, %go : tensor<i32> loc("x_switch")
    %stride, %stride_done = tf_executor.island(%x_merge_done) wraps "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32> loc("stride")
    %add, %add_done = tf_executor.island wraps "tf.AddV2"(%x_switch_true, %stride) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("add")
    tf_executor.NextIteration.Sink [%x_next_token] %add : tensor<i32> loc("x_next")
    %out, %out_done = tf_executor.Exit %x_switch_false : tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
