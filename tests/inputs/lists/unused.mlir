// A loop that fills a list, which nothing reads.
!list = tensor<!tf_type.variant<tensor<*xf32>>>
!pair = tensor<2xf32>
func.func @main(%x: !pair) -> !pair {
  %r = tf_executor.graph {
    %any:2 = tf_executor.island wraps "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32> loc("any")
    %n:2 = tf_executor.island wraps "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32> loc("n")
    %list:2 = tf_executor.island wraps "tf.TensorListReserve"(%any#0, %n#0) : (tensor<1xi32>, tensor<i32>) -> !list loc("list")
    %loop:4 = tf_executor.island wraps "tf.While"(%n#0, %x, %list#0) {cond = @more, body = @step, is_stateless = true} : (tensor<i32>, !pair, !list) -> (tensor<i32>, !pair, !list) loc("loop")
    %y:2 = tf_executor.island wraps "tf.Identity"(%loop#1) : (!pair) -> !pair loc("y")
    tf_executor.fetch %y#0 : !pair
  }
  return %r : !pair
}
func.func private @more(%n: tensor<i32>, %x: !pair, %list: !list) -> tensor<i1> {
  %more = "tf.Cast"(%n) : (tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%n: tensor<i32>, %x: !pair, %list: !list) -> (tensor<i32>, !pair, !list) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %i = "tf.Sub"(%n, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %square = "tf.Square"(%x) : (!pair) -> !pair
  %next = "tf.TensorListSetItem"(%list, %i, %square) : (!list, tensor<i32>, !pair) -> !list
  return %i, %square, %next : tensor<i32>, !pair, !list
}
