// Fibonacci numbers: one variable gets the value that another had.
func.func @main(%n: tensor<i32>, %x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %loop:4 = tf_executor.island wraps "tf.While"(%n, %x, %x) {cond = @more, body = @step, is_stateless = true} : (tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<i32>, tensor<f32>, tensor<f32>) loc("loop")
    %y:2 = tf_executor.island wraps "tf.Identity"(%loop#1) : (tensor<f32>) -> tensor<f32> loc("y")
    tf_executor.fetch %y#0 : tensor<f32>
  }
  return %r : tensor<f32>
}
func.func private @more(%n: tensor<i32>, %now: tensor<f32>, %before: tensor<f32>) -> tensor<i1> {
  %more = "tf.Cast"(%n) : (tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func private @step(%n: tensor<i32>, %now: tensor<f32>, %before: tensor<f32>) -> (tensor<i32>, tensor<f32>, tensor<f32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %unit = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %left = "tf.Sub"(%n, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %next = "tf.AddV2"(%now, %before) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %kept = "tf.Mul"(%unit, %now) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %left, %next, %kept : tensor<i32>, tensor<f32>, tensor<f32>
}
