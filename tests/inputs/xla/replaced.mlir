func.func @main(%x: tensor<4x2xf32>, %ids: tensor<4xi32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<3xi32>, tensor<*xf32>) {
  %results:9 = tf_executor.graph {
    %picks, %c0 = tf_executor.island wraps "tf.Const"() {value = dense<[3, 1, 1, 0]> : tensor<4xi32>} : () -> tensor<4xi32> loc("picks")
    %one, %c1 = tf_executor.island wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
    %three, %c2 = tf_executor.island wraps "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32> loc("three")
    %range, %c3 = tf_executor.island wraps "tf.Const"() {value = dense<[-3.0, 6.0]> : tensor<2xf32>} : () -> tensor<2xf32> loc("range")
    %dims, %c4 = tf_executor.island wraps "tf.Const"() {value = dense<[1, 4, 2, 1]> : tensor<4xi32>} : () -> tensor<4xi32> loc("dims")
    %size, %c5 = tf_executor.island wraps "tf.Const"() {value = dense<[2, 1]> : tensor<2xi32>} : () -> tensor<2xi32> loc("size")
    %sum, %c6 = tf_executor.island wraps "tf.SegmentSum"(%x, %ids) : (tensor<4x2xf32>, tensor<4xi32>) -> tensor<*xf32> loc("bad_sum")
    %prod, %c7 = tf_executor.island wraps "tf.SegmentProd"(%x, %ids) : (tensor<4x2xf32>, tensor<4xi32>) -> tensor<*xf32> loc("bad_prod")
    %min, %c8 = tf_executor.island wraps "tf.SegmentMin"(%x, %ids) : (tensor<4x2xf32>, tensor<4xi32>) -> tensor<*xf32> loc("bad_min")
    %max, %c9 = tf_executor.island wraps "tf.SegmentMax"(%x, %ids) : (tensor<4x2xf32>, tensor<4xi32>) -> tensor<*xf32> loc("bad_max")
    %mean, %c10 = tf_executor.island wraps "tf.SegmentMean"(%x, %ids) : (tensor<4x2xf32>, tensor<4xi32>) -> tensor<*xf32> loc("bad_mean")
    %picked, %c11 = tf_executor.island wraps "tf.SparseSegmentMean"(%x, %picks, %ids) : (tensor<4x2xf32>, tensor<4xi32>, tensor<4xi32>) -> tensor<*xf32> loc("bad_picked")
    %nth, %c12 = tf_executor.island wraps "tf.NthElement"(%x, %one) : (tensor<4x2xf32>, tensor<i32>) -> tensor<*xf32> loc("bad_nth")
    %bins, %c13 = tf_executor.island wraps "tf.HistogramFixedWidth"(%x, %range, %three) : (tensor<4x2xf32>, tensor<2xf32>, tensor<i32>) -> tensor<3xi32> loc("bad_bins")
    %image, %c14 = tf_executor.island wraps "tf.Reshape"(%x, %dims) : (tensor<4x2xf32>, tensor<4xi32>) -> tensor<1x4x2x1xf32> loc("image")
    %smaller, %c15 = tf_executor.island wraps "tf.ResizeArea"(%image, %size) : (tensor<1x4x2x1xf32>, tensor<2xi32>) -> tensor<*xf32> loc("bad_smaller")
    tf_executor.fetch %sum, %prod, %min, %max, %mean, %picked, %nth, %bins, %smaller : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<3xi32>, tensor<*xf32>
  }
  return %results#0, %results#1, %results#2, %results#3, %results#4, %results#5, %results#6, %results#7, %results#8 : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<3xi32>, tensor<*xf32>
}
