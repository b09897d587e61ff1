// Two that cancel, two that merge, and two that a reduction must keep apart.
func.func @main(%x: tensor<2x3x4xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %0 = "tf.Const"() {value = dense<[1, 2, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %1 = "tf.Transpose"(%x, %0) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<*xf32>
  %2 = "tf.Const"() {value = dense<[2, 0, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %3 = "tf.Transpose"(%1, %2) : (tensor<*xf32>, tensor<3xi32>) -> tensor<*xf32>
  %4 = "tf.Const"() {value = dense<[1, 0, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %5 = "tf.Transpose"(%x, %4) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<*xf32>
  %6 = "tf.Const"() {value = dense<[0, 2, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %7 = "tf.Transpose"(%5, %6) : (tensor<*xf32>, tensor<3xi32>) -> tensor<*xf32>
  %8 = "tf.Const"() {value = dense<[2, 1, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %9 = "tf.Transpose"(%x, %8) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<*xf32>
  %10 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %11 = "tf.Max"(%9, %10) : (tensor<*xf32>, tensor<i32>) -> tensor<*xf32>
  return %3, %7, %11 : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}
