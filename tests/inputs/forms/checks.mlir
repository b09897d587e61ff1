// What only checks or prints.
func.func @main(%x: tensor<3xf32>) -> (tensor<*xf32>) {
  %0 = "tf.Const"() {value = dense<1.0e9> : tensor<f32>} : () -> tensor<f32>
  %1 = "tf.Less"(%x, %0) : (tensor<3xf32>, tensor<f32>) -> tensor<*xi1>
  %2 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %3 = "tf.All"(%1, %2) : (tensor<*xi1>, tensor<i32>) -> tensor<*xi1>
  "tf.Assert"(%3, %x) : (tensor<*xi1>, tensor<3xf32>) -> ()
  %5 = "tf.CheckNumerics"(%x) {message = "x"} : (tensor<3xf32>) -> tensor<*xf32>
  %6 = "tf.Print"(%5, %x) : (tensor<*xf32>, tensor<3xf32>) -> tensor<*xf32>
  %7 = "tf.Neg"(%6) : (tensor<*xf32>) -> tensor<*xf32>
  return %7 : tensor<*xf32>
}
