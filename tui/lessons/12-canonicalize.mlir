// lesson: Canonicalization
// setup: feed x=5; start
//
// step: Tools that change graphs leave litter. Here the island called nothing is empty, and the one
//   called same only hands x on.
// focus: nothing same
// ask: x is 5. What will out give?
// answer: value of out
// hint: out multiplies the result of same by itself.
// because: It is just x * x, so two of the three nodes are of no use.
//
// step: Press x to run it. A rewrite is a small change that keeps the result. Press r to list those
//   that apply here, each with the reason why it is safe. q closes the list.
// focus: nothing same
// until: done
// show: continue; rewrites
//
// step: To canonicalize is to apply such rewrites until none is left. One often makes room for the
//   next. Press s to apply one, d to see what it changed, and u to undo it. Go on until only the
//   Mul is left.
// focus: nothing same
// hint: The third s removes the graph itself: one island needs no tokens.
// show: canonicalize
// goal: x=5 -> out=25
// goal: x=3 -> out=9
// goal: no dialect=tf_executor
// goal: at most 1 nodes
//
// step: A rewrite must not change the result. Type :check to run the graph as it was and as it is,
//   and compare the two.
// show: check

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
