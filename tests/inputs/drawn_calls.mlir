// One function that is called twice, then a While and an If.
func.func @main(%x: tensor<2x3xf32>, %p: tensor<i1>) -> tensor<2x3xf32> {
  %0 = "tf.PartitionedCall"(%x) {f = @block, config = "", config_proto = "", executor_type = ""} : (tensor<2x3xf32>) -> tensor<2x3xf32> loc("first")
  %1 = "tf.PartitionedCall"(%0) {f = @block, config = "", config_proto = "", executor_type = ""} : (tensor<2x3xf32>) -> tensor<2x3xf32> loc("second")
  %2:2 = "tf.While"(%1, %p) {cond = @test, body = @step, is_stateless = true} : (tensor<2x3xf32>, tensor<i1>) -> (tensor<2x3xf32>, tensor<i1>) loc("repeat")
  %3 = "tf.If"(%p, %2#0) {then_branch = @block, else_branch = @other, is_stateless = true} : (tensor<i1>, tensor<2x3xf32>) -> tensor<2x3xf32> loc("choose")
  return %3 : tensor<2x3xf32>
}
func.func private @block(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.Neg"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32> loc("flip")
  %1 = "tf.Exp"(%0) : (tensor<2x3xf32>) -> tensor<2x3xf32> loc("grow")
  return %1 : tensor<2x3xf32>
}
func.func private @other(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = "tf.Abs"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32> loc("plain")
  return %0 : tensor<2x3xf32>
}
func.func private @test(%x: tensor<2x3xf32>, %p: tensor<i1>) -> tensor<i1> {
  %0 = "tf.LogicalNot"(%p) : (tensor<i1>) -> tensor<i1> loc("again")
  return %0 : tensor<i1>
}
func.func private @step(%x: tensor<2x3xf32>, %p: tensor<i1>) -> (tensor<2x3xf32>, tensor<i1>) {
  %0 = "tf.Tanh"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32> loc("squash")
  return %0, %p : tensor<2x3xf32>, tensor<i1>
}
