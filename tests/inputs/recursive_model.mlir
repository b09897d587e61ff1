// Two calls of one function, which calls itself, and a call that no output needs.
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = tf_executor.graph {
    %spare, %c0 = tf_executor.island wraps "tf.PartitionedCall"(%x) {f = @again} : (tensor<f32>) -> tensor<f32> loc("spare")
    %a, %c1 = tf_executor.island wraps "tf.PartitionedCall"(%x) {f = @again} : (tensor<f32>) -> tensor<f32> loc("first")
    %b, %c2 = tf_executor.island wraps "tf.PartitionedCall"(%a) {f = @again} : (tensor<f32>) -> tensor<f32> loc("second")
    tf_executor.fetch %b : tensor<f32>
  }
  return %0 : tensor<f32>
}
func.func private @again(%v: tensor<f32>) -> tensor<f32> {
  %0 = tf_executor.graph {
    %n, %c0 = tf_executor.island wraps "tf.Neg"(%v) : (tensor<f32>) -> tensor<f32> loc("negated")
    %r, %c1 = tf_executor.island wraps "tf.PartitionedCall"(%n) {f = @again} : (tensor<f32>) -> tensor<f32> loc("deeper")
    tf_executor.fetch %r : tensor<f32>
  }
  return %0 : tensor<f32>
}
