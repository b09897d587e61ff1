// A function with a loop over a list, which is called twice.
!list = tensor<!tf_type.variant>
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %r = tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.PartitionedCall"(%x) {f = @squares} : (tensor<3xf32>) -> tensor<3xf32> loc("a")
    %y:2 = tf_executor.island wraps "tf.PartitionedCall"(%a#0) {f = @squares} : (tensor<3xf32>) -> tensor<3xf32> loc("y")
    tf_executor.fetch %y#0 : tensor<3xf32>
  }
  return %r : tensor<3xf32>
}
func.func private @squares(%x: tensor<3xf32>) -> tensor<3xf32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %list = "tf.TensorListFromTensor"(%x, %scalar) : (tensor<3xf32>, tensor<0xi32>) -> !list
  %loop:2 = "tf.While"(%three, %list) {cond = @more, body = @step, is_stateless = true} : (tensor<i32>, !list) -> (tensor<i32>, !list)
  %y = "tf.TensorListStack"(%loop#1, %scalar) {num_elements = 3 : i64} : (!list, tensor<0xi32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
func.func private @more(%n: tensor<i32>, %list: !list) -> tensor<i1> {
  %more = "tf.Cast"(%n) : (tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%n: tensor<i32>, %list: !list) -> (tensor<i32>, !list) {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %i = "tf.Sub"(%n, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %item = "tf.TensorListGetItem"(%list, %i, %scalar) : (!list, tensor<i32>, tensor<0xi32>) -> tensor<f32>
  %square = "tf.Square"(%item) : (tensor<f32>) -> tensor<f32>
  %next = "tf.TensorListSetItem"(%list, %i, %square) : (!list, tensor<i32>, tensor<f32>) -> !list
  return %i, %next : tensor<i32>, !list
}
