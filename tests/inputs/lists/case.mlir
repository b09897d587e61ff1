func.func @main(%k: tensor<i32>, %x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %y:2 = tf_executor.island wraps "tf.Case"(%k, %x) {branches = [@negate, @square, @negate], is_stateless = true, _lower_using_switch_merge = true} : (tensor<i32>, tensor<f32>) -> tensor<f32> loc("y")
    tf_executor.fetch %y#0 : tensor<f32>
  }
  return %r : tensor<f32>
}
func.func private @negate(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
func.func private @square(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Square"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
