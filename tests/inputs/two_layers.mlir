func.func @main(%x: tensor<5x3xf32>) -> tensor<*xf32> attributes {tf.entry_function = {inputs = "x", outputs = "crop/slice"}} {
  %result = tf_executor.graph {
    %kernel:2 = tf_executor.island wraps "tf.Const"() {value = dense<0.5> : tensor<3x4xf32>} : () -> tensor<3x4xf32> loc("dense/kernel")
    %product:2 = tf_executor.island wraps "tf.MatMul"(%x, %kernel#0) : (tensor<5x3xf32>, tensor<3x4xf32>) -> tensor<*xf32> loc("dense/MatMul")
    %relu:2 = tf_executor.island wraps "tf.Relu"(%product#0) : (tensor<*xf32>) -> tensor<*xf32> loc("dense/Relu")
    %begin:2 = tf_executor.island wraps "tf.Const"() {value = dense<[0, 0, 1, -1]> : tensor<4xi32>} : () -> tensor<4xi32> loc("crop/begin")
    %end:2 = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<4xi32>} : () -> tensor<4xi32> loc("crop/end")
    %strides:2 = tf_executor.island wraps "tf.Const"() {value = dense<[1, 1, 2, 1]> : tensor<4xi32>} : () -> tensor<4xi32> loc("crop/strides")
    %slice:2 = tf_executor.island wraps "tf.StridedSlice"(%relu#0, %begin#0, %end#0, %strides#0) {ellipsis_mask = 1 : i64, new_axis_mask = 2 : i64, end_mask = 4 : i64, shrink_axis_mask = 8 : i64} : (tensor<*xf32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) -> tensor<*xf32> loc("crop/slice")
    tf_executor.fetch %slice#0 : tensor<*xf32>
  }
  return %result : tensor<*xf32>
}
