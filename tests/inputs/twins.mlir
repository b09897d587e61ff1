// Two functions have a node of one name. The result needs only the second.
func.func private @train(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> loc("dense/Neg")
  return %0 : tensor<f32>
}
func.func private @serve(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32> loc("dense/Neg")
  return %0 : tensor<f32>
}
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.PartitionedCall"(%x) {f = @train} : (tensor<f32>) -> tensor<f32>
  %1 = "tf.PartitionedCall"(%x) {f = @serve} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
