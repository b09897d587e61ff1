func.func @main(%n: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "n", outputs = "out"}} {
  %result = tf_executor.graph {
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
    %loop:2, %loop_done = tf_executor.island wraps "tf.While"(%n, %zero) {body = @body, cond = @condition, is_stateless = true} : (tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>) loc("loop")
    %out, %out_done = tf_executor.island wraps "tf.Identity"(%loop#1) : (tensor<i32>) -> tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}

func.func private @condition(%i: tensor<i32>, %sum: tensor<i32>) -> tensor<i1> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
  %more = "tf.Greater"(%i, %zero) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("more")
  func.return %more : tensor<i1>
}

func.func private @body(%i: tensor<i32>, %sum: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
  %less = "tf.Sub"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("less")
  %more = "tf.AddV2"(%sum, %i) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("more")
  func.return %less, %more : tensor<i32>, tensor<i32>
}
