func.func @main(%a: tensor<i32>, %b: tensor<i32>, %p: tensor<i1>) -> (tensor<i32>, tensor<i32>) {
  %first = func.call @negate(%a) : (tensor<i32>) -> tensor<i32>
  %second = func.call @negate(%b) : (tensor<i32>) -> tensor<i32>
  %loop = "tf.While"(%first) {cond = @test, body = @step, is_stateless = true} : (tensor<i32>) -> tensor<i32>
  %choice = "tf.If"(%p, %second) {then_branch = @again, else_branch = @negate, is_stateless = true} : (tensor<i1>, tensor<i32>) -> tensor<i32>
  return %loop, %choice : tensor<i32>, tensor<i32>
}
func.func private @negate(%x: tensor<i32>) -> tensor<i32> {
  %minus = "tf.Neg"(%x) : (tensor<i32>) -> tensor<i32>
  return %minus : tensor<i32>
}
func.func private @test(%t: tensor<i32>) -> tensor<i1> {
  %goes_on = "tf.Cast"(%t) : (tensor<i32>) -> tensor<i1>
  return %goes_on : tensor<i1>
}
func.func private @step(%s: tensor<i32>) -> tensor<i32> {
  %next = "tf.Square"(%s) : (tensor<i32>) -> tensor<i32>
  return %next : tensor<i32>
}
func.func private @again(%r: tensor<i32>) -> tensor<i32> {
  %deeper = func.call @again(%r) : (tensor<i32>) -> tensor<i32>
  return %deeper : tensor<i32>
}
