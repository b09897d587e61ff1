// The inner cond has no Merge of its own.
func.func @main(%x: tensor<i32>, %p: tensor<i1>, %q: tensor<i1>) -> tensor<i32> {
  %result = tf_executor.graph {
    %no, %yes, %sent = tf_executor.Switch %x, %p : tensor<i32> loc("outer")
    %no2, %yes2, %sent2 = tf_executor.Switch %yes, %q : tensor<i32> loc("inner")
    %y:3 = tf_executor.Merge %no, %yes2 : tensor<i32> loc("y")
    tf_executor.fetch %y#0 : tensor<i32>
  }
  return %result : tensor<i32>
}
