func.func @main(%x: tensor<f32>, %way: tensor<i32>) -> tensor<f32> attributes {tf.entry_function = {inputs = "x,way", outputs = "out"}} {
  %out = "tf.Case"(%way, %x) {branches = [@same, @curved], is_stateless = true} : (tensor<i32>, tensor<f32>) -> tensor<f32> loc("out")
  return %out : tensor<f32>
}
func.func private @same(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
func.func private @curved(%x: tensor<f32>) -> tensor<f32> {
  %log = "tf.Log"(%x) : (tensor<f32>) -> tensor<f32> loc("log")
  %negated = "tf.Neg"(%log) : (tensor<f32>) -> tensor<f32> loc("negated")
  return %negated : tensor<f32>
}
