// lesson: Canonicalization
// setup: feed x=5
//
// step: Converters leave islands that do nothing. The sign » marks where a rewrite applies.
//   Press r to list them, each with a preview and the reason why it is safe; q closes the list.
// show: rewrites
//
// step: Press s to apply one rewrite and see its diff, and u to undo it. Go on with s
//   until none is left: one rewrite often makes room for the next.
// show: step all
//
// step: A rewrite must not change the result. Type :check to run the graph as it was and as it
//   is.
// show: check
// goal: x=5 -> out=25

func.func @main(%x: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {
  %result = tf_executor.graph {
    %nothing = tf_executor.island {
      tf_executor.yield
    } loc("nothing")
    %same, %same_done = tf_executor.island {
      tf_executor.yield %x : tensor<i32>
    } loc("same")
    %out, %out_done = tf_executor.island(%nothing) wraps "tf.Mul"(%same, %same) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
