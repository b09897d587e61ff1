// lesson: The gradient of a cond
// setup: feed x=-3 dy=1; start
// keep: zero positive choose square negate y d_choose dx
//
// step: Here y is x * x if x > 0, and else -x. Training also needs the gradient dx: how fast y
//   changes with x, times the given dy. The d_ nodes compute it, by going through the cond
//   backwards. The Merge y becomes the Switch d_choose, and the Switch choose becomes the Merge dx.
// focus: d_choose dx choose y
//
// step: So the gradient of a cond is a cond, and the same predicate steers both. Now x is -3 and dy
//   is 1. Answer with }, then press x.
// focus: d_square d_choose
// ask: Will d_square be live or dead?
// answer: state of d_square
// because: Only the branch that made y gets a gradient: negate, so dx is -1.
// hint: d_choose goes the same way as choose. Is -3 positive?
// until: done
// show: continue
//
// step: The other branch has a mistake. The slope of x * x is 2 * x, so with x = 5 and dy = 1, dx
//   should be 10, but it is 5. Mend that branch alone. :insert NODE KIND VALUE puts a new op after
//   a node.
// focus: d_square
// hint: d_square gives dy * x. It takes x from the forward cond, and lacks a factor.
// hint: Type :insert d_square Mul 2
// show: insert d_square Mul 2
// goal: x=5 dy=1 -> y=25 dx=10
// goal: x=3 dy=2 -> y=9 dx=12
// goal: x=-3 dy=2 -> y=3 dx=-2

func.func @main(%x: tensor<f32>, %dy: tensor<f32>) -> (tensor<f32>, tensor<f32>) attributes {tf.entry_function = {inputs = "x,dy", outputs = "y,dx"}} {
  %result:2 = tf_executor.graph {
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32> loc("zero")
    %positive, %positive_done = tf_executor.island wraps "tf.Greater"(%x, %zero) : (tensor<f32>, tensor<f32>) -> tensor<i1> loc("positive")
    %choose_false, %choose_true, %choose_done = tf_executor.Switch %x, %positive : tensor<f32> loc("choose")
    %square, %square_done = tf_executor.island wraps "tf.Square"(%choose_true) : (tensor<f32>) -> tensor<f32> loc("square")
    %negate, %negate_done = tf_executor.island wraps "tf.Neg"(%choose_false) : (tensor<f32>) -> tensor<f32> loc("negate")
    %y, %y_index, %y_done = tf_executor.Merge %negate, %square : tensor<f32> loc("y")

    %d_choose_false, %d_choose_true, %d_choose_done = tf_executor.Switch %dy, %positive : tensor<f32> loc("d_choose")
    %d_square, %d_square_done = tf_executor.island wraps "tf.Mul"(%d_choose_true, %choose_true) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc("d_square")
    %d_negate, %d_negate_done = tf_executor.island wraps "tf.Neg"(%d_choose_false) : (tensor<f32>) -> tensor<f32> loc("d_negate")
    %dx, %dx_index, %dx_done = tf_executor.Merge %d_negate, %d_square : tensor<f32> loc("dx")
    tf_executor.fetch %y, %dx : tensor<f32>, tensor<f32>
  }
  func.return %result#0, %result#1 : tensor<f32>, tensor<f32>
}
