// lesson: A race
// setup: feed x=10; start
//
// step: Two ops write to one variable: reset stores x, and bump adds 1. Both must be done
//   before out reads it, but nothing orders them. Press R and note the result.
// show: run
//
// step: Any order of ready ops is allowed. Press < and fire with . until both are ready, then
//   use P to fire bump first, and x. Or type :shuffle and press R, several times over.
// show: moment 0; fire 4; pick bump; continue
//
// step: The result should always be x + 1. Add the control edge that makes it so. The check
//   tries many schedules.
// show: wait bump reset
// goal: x=10 -> out=11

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
