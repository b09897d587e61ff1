// The factorial of n, by recursion, in functions that have no graph.
func.func @main(%n: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "n", outputs = "out"}} {
  %out = func.call @factorial(%n) : (tensor<i32>) -> tensor<i32> loc("out")
  return %out : tensor<i32>
}
func.func private @factorial(%n: tensor<i32>) -> tensor<i32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
  %more = "tf.NotEqual"(%n, %zero) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("more")
  %either = "tf.If"(%more, %n) {then_branch = @step, else_branch = @base, is_stateless = true} : (tensor<i1>, tensor<i32>) -> tensor<i32> loc("either")
  return %either : tensor<i32>
}
func.func private @step(%n: tensor<i32>) -> tensor<i32> {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
  %less = "tf.Sub"(%n, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("less")
  %again = func.call @factorial(%less) : (tensor<i32>) -> tensor<i32> loc("again")
  %product = "tf.Mul"(%n, %again) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("product")
  return %product : tensor<i32>
}
func.func private @base(%n: tensor<i32>) -> tensor<i32> {
  %unit = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("unit")
  return %unit : tensor<i32>
}
