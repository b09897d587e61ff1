// Ops that have older forms.
func.func @main(%a: tensor<2x1x3x4xf32>, %b: tensor<5x4x2xf32>, %v: tensor<3xf32>, %m: tensor<3x3xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>) {
  %0 = "tf.BatchMatMulV3"(%a, %b) : (tensor<2x1x3x4xf32>, tensor<5x4x2xf32>) -> tensor<*xf32>
  %1 = "tf.Einsum"(%a, %b) {equation = "...xij,kjl->l...ik"} : (tensor<2x1x3x4xf32>, tensor<5x4x2xf32>) -> tensor<*xf32>
  %2 = "tf.Const"() {value = dense<[-0.75, -0.5, 1.75]> : tensor<3xf32>} : () -> tensor<3xf32>
  %3 = "tf.Less"(%v, %2) : (tensor<3xf32>, tensor<3xf32>) -> tensor<*xi1>
  %4 = "tf.Const"() {value = dense<[[-1.25], [-2.0], [-0.25]]> : tensor<3x1xf32>} : () -> tensor<3x1xf32>
  %5 = "tf.SelectV2"(%3, %m, %4) : (tensor<*xi1>, tensor<3x3xf32>, tensor<3x1xf32>) -> tensor<*xf32>
  %6 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %7 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %8 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %9 = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %10 = "tf.MatrixDiagV3"(%v, %6, %7, %8, %9) : (tensor<3xf32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>) -> tensor<*xf32>
  %11 = "tf.Const"() {value = dense<[[1, 0, 1], [0, 0, 1], [1, 1, 0], [0, 1, 0], [1, 0, 0]]> : tensor<5x3xi32>} : () -> tensor<5x3xi32>
  %12 = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %13 = "tf.GatherV2"(%b, %11, %12) {batch_dims = 1} : (tensor<5x4x2xf32>, tensor<5x3xi32>, tensor<i32>) -> tensor<*xf32>
  %14 = "tf.Const"() {value = dense<[[2], [0], [2]]> : tensor<3x1xi32>} : () -> tensor<3x1xi32>
  %15 = "tf.TensorScatterSub"(%v, %14, %v) : (tensor<3xf32>, tensor<3x1xi32>, tensor<3xf32>) -> tensor<*xf32>
  %16 = "tf.AddV2"(%m, %v) : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<*xf32>
  return %0, %1, %5, %10, %13, %15, %16 : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>
}
