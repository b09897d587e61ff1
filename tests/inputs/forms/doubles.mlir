// Half and double precision, and an op that reads bits.
func.func @main(%x: tensor<2xf64>) -> (tensor<2xf64>, tensor<2xi64>) {
  %0 = "tf.Cast"(%x) : (tensor<2xf64>) -> tensor<2xf16>
  %1 = "tf.Cast"(%0) : (tensor<2xf16>) -> tensor<2xf64>
  %2 = "tf.Const"() {value = dense<[0.5, 1.0e-300]> : tensor<2xf64>} : () -> tensor<2xf64>
  %3 = "tf.AddV2"(%1, %2) : (tensor<2xf64>, tensor<2xf64>) -> tensor<2xf64>
  %4 = "tf.Const"() {value = dense<2.0> : tensor<100x100xf64>} : () -> tensor<100x100xf64>
  %5 = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %6 = "tf.Max"(%4, %5) : (tensor<100x100xf64>, tensor<2xi32>) -> tensor<f64>
  %7 = "tf.Mul"(%3, %6) : (tensor<2xf64>, tensor<f64>) -> tensor<2xf64>
  %8 = "tf.Bitcast"(%x) : (tensor<2xf64>) -> tensor<2xi64>
  return %7, %8 : tensor<2xf64>, tensor<2xi64>
}
