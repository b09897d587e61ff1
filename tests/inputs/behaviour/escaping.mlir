func.func @main(%x: tensor<i32>, %p: tensor<i1>) -> tensor<i32> {
  %early = "tf.Neg"(%yes) : (tensor<i32>) -> tensor<i32>
  %r = tf_executor.graph {
    %no, %yes, %done = tf_executor.Switch %x, %p : tensor<i32>
    %y:3 = tf_executor.Merge %no, %yes : tensor<i32>
    tf_executor.fetch %y#0 : tensor<i32>
  }
  return %r : tensor<i32>
}
