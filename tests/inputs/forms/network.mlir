// A residual network with its channels first.
func.func @main(%x: tensor<2x2x6x8xf32>) -> (tensor<*xf32>) {
  %0 = "tf.Const"() {value = dense<[[[[0.75, 1.25], [-2.0, -2.0]]], [[[1.0, 2.0], [-1.75, -0.25]]]]> : tensor<2x1x2x2xf32>} : () -> tensor<2x1x2x2xf32>
  %1 = "tf.Conv2D"(%x, %0) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 2]} : (tensor<2x2x6x8xf32>, tensor<2x1x2x2xf32>) -> tensor<*xf32>
  %2 = "tf.Const"() {value = dense<[1.25, -0.5]> : tensor<2xf32>} : () -> tensor<2xf32>
  %3 = "tf.BiasAdd"(%1, %2) {data_format = "NCHW"} : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
  %4 = "tf.Relu"(%3) : (tensor<*xf32>) -> tensor<*xf32>
  %5 = "tf.Const"() {value = dense<[[[[0.25, 0.25], [1.75, 1.75]]], [[[-1.0, 2.0], [1.5, -1.0]]]]> : tensor<2x1x2x2xf32>} : () -> tensor<2x1x2x2xf32>
  %6 = "tf.Conv2D"(%4, %5) {data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>, tensor<2x1x2x2xf32>) -> tensor<*xf32>
  %7 = "tf.Sigmoid"(%6) : (tensor<*xf32>) -> tensor<*xf32>
  %8 = "tf.Mul"(%6, %7) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %9 = "tf.Const"() {value = dense<[-1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %10 = "tf.Mean"(%8, %9) {keep_dims = true} : (tensor<*xf32>, tensor<2xi32>) -> tensor<*xf32>
  %11 = "tf.Mul"(%8, %10) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %12 = "tf.AddV2"(%4, %11) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  %13 = "tf.Const"() {value = dense<[[[1.25]], [[1.75]]]> : tensor<2x1x1xf32>} : () -> tensor<2x1x1xf32>
  %14 = "tf.Sub"(%12, %13) : (tensor<*xf32>, tensor<2x1x1xf32>) -> tensor<*xf32>
  %15 = "tf.Const"() {value = dense<[[0, 0], [0, 0], [1, 0], [0, 2]]> : tensor<4x2xi32>} : () -> tensor<4x2xi32>
  %16 = "tf.Pad"(%14, %15) : (tensor<*xf32>, tensor<4x2xi32>) -> tensor<*xf32>
  %17 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %18:2 = "tf.Split"(%17, %16) : (tensor<i32>, tensor<*xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  %19 = "tf.MaxPool"(%18#0) {data_format = "NCHW", ksize = [1, 1, 3, 2], padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<*xf32>) -> tensor<*xf32>
  %20 = "tf.Const"() {value = dense<[0, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %21 = "tf.Const"() {value = dense<[0, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %22 = "tf.Const"() {value = dense<[1, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %23 = "tf.StridedSlice"(%16, %20, %21, %22) {begin_mask = 1, end_mask = 1} : (tensor<*xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<*xf32>
  %24 = "tf.Const"() {value = dense<-3> : tensor<i32>} : () -> tensor<i32>
  %25 = "tf.ConcatV2"(%18#1, %19, %23, %24) : (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<i32>) -> tensor<*xf32>
  %26 = "tf.DepthToSpace"(%25) {data_format = "NCHW", block_size = 2} : (tensor<*xf32>) -> tensor<*xf32>
  %27 = "tf.Square"(%26) : (tensor<*xf32>) -> tensor<*xf32>
  %28 = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %29 = "tf.Sum"(%27, %28) : (tensor<*xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %29 : tensor<*xf32>
}
