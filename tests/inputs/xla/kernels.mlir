func.func @main(%square: tensor<2x2xf32>, %bytes: tensor<2xi8>, %boxes: tensor<3x4xf32>, %scores: tensor<3xf32>) -> (tensor<f32>, tensor<f32>, tensor<2xi8>, tensor<2x2xf32>, tensor<?xi32>, tensor<!tf_type.string>, tensor<f32>) attributes {tf.entry_function = {inputs = "square,bytes,boxes,scores", outputs = "bad_kind,folded,bad_type,sums,bad_attribute,bad_output,bad_custom"}} {
  %results:7 = tf_executor.graph {
    %zero, %c0 = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
    %half, %c1 = tf_executor.island wraps "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32> loc("half")
    %ones, %c2 = tf_executor.island wraps "tf.Const"() {value = dense<1.0> : tensor<2x2xf32>} : () -> tensor<2x2xf32> loc("ones")
    %kind, %c3 = tf_executor.island wraps "tf.MatrixDeterminant"(%square) : (tensor<2x2xf32>) -> tensor<f32> loc("bad_kind")
    %folded, %c4 = tf_executor.island wraps "tf.MatrixDeterminant"(%ones) : (tensor<2x2xf32>) -> tensor<f32> loc("folded")
    %pruned, %c5 = tf_executor.island wraps "tf.MatrixDeterminant"(%square) : (tensor<2x2xf32>) -> tensor<f32> loc("pruned")
    %type, %c6 = tf_executor.island wraps "tf.Cumsum"(%bytes, %zero) : (tensor<2xi8>, tensor<i32>) -> tensor<2xi8> loc("bad_type")
    %sums, %c7 = tf_executor.island wraps "tf.Cumsum"(%square, %zero) : (tensor<2x2xf32>, tensor<i32>) -> tensor<2x2xf32> loc("sums")
    %kept:2, %c8 = tf_executor.island wraps "tf.NonMaxSuppressionV4"(%boxes, %scores, %zero, %half, %half) : (tensor<3x4xf32>, tensor<3xf32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<?xi32>, tensor<i32>) loc("bad_attribute")
    %text, %c9 = tf_executor.island wraps "tf.Const"() {value = dense<"a"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string> loc("bad_output")
    %custom, %c10 = tf_executor.island wraps "tf.Homemade"(%half) : (tensor<f32>) -> tensor<f32> loc("bad_custom")
    tf_executor.fetch %kind, %folded, %type, %sums, %kept#0, %text, %custom : tensor<f32>, tensor<f32>, tensor<2xi8>, tensor<2x2xf32>, tensor<?xi32>, tensor<!tf_type.string>, tensor<f32>
  }
  return %results#0, %results#1, %results#2, %results#3, %results#4, %results#5, %results#6 : tensor<f32>, tensor<f32>, tensor<2xi8>, tensor<2x2xf32>, tensor<?xi32>, tensor<!tf_type.string>, tensor<f32>
}
