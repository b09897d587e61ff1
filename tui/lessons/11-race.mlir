// lesson: A race
// setup: feed x=10; start
// keep: *
//
// step: init sets the variable total to 0. Then reset writes x to it, and bump adds 1. out waits
//   for both, and reads it. Press R to run: with x = 10, out is 11.
// focus: reset bump out
// until: done
// show: run
//
// step: But no edge puts reset and bump in order, and ready nodes may fire in any order.
// focus: bump reset
// ask: What will out give if bump fires before reset?
// answer: 10 | ten
// hint: reset overwrites whatever the variable holds.
// because: bump makes it 1, and then reset overwrites that with 10.
//
// step: Try it. Press < to start again, and . until bump is ready (►). Then type :pick bump, and
//   press x. This is a race. TensorFlow gives no error for one, and may pick the same order for a
//   long time.
// focus: bump reset
// show: moment 0; fire 4; pick bump; continue
//
// step: Make out always x + 1, with one control edge. The check tries many orders. So can you, with
//   :shuffle and then R.
// focus: bump reset
// hint: Which of the two must come second? That one has to wait.
// hint: Type :wait bump reset
// show: wait bump reset
// goal: x=10 -> out=11
// goal: x=3 -> out=4
// goal: at most 7 nodes

func.func @main(%x: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {
  %result = tf_executor.graph {
    %total, %total_done = tf_executor.island wraps "tf.VarHandleOp"() {container = "", shared_name = "total"} : () -> tensor<!tf_type.resource<tensor<i32>>> loc("total")
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
    %one, %one_done = tf_executor.island wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
    %init_done = tf_executor.island wraps "tf.AssignVariableOp"(%total, %zero) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> () loc("init")
    %reset_done = tf_executor.island(%init_done) wraps "tf.AssignVariableOp"(%total, %x) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> () loc("reset")
    %bump_done = tf_executor.island(%init_done) wraps "tf.AssignAddVariableOp"(%total, %one) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> () loc("bump")
    %out, %out_done = tf_executor.island(%reset_done, %bump_done) wraps "tf.ReadVariableOp"(%total) : (tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
