// lesson: The firing rule
// setup: feed a=5 b=3; start
// keep: *
//
// step: This graph computes (a + b) * (a - b). Each box is a node, which does one op such as an
//   addition. Values travel down the edges as tokens: ●5 is the token from a, and ●3 the one from
//   b.
// focus: sum difference
//
// step: A node is ready (►) once each of its inputs has a token. Then it can fire: it takes those
//   tokens, and sends its result on. Press . to fire sum.
// focus: sum
// until: sum fired 1
// show: fire
//
// step: out now has one of its two tokens, so it has to wait. difference is ready.
// focus: out difference
// ask: What will out give in the end?
// answer: value of out
// hint: out multiplies the results of sum and difference.
// because: sum gave 8, difference will give 2, and out multiplies them.
//
// step: Press . twice, and watch the tokens reach out. If you miss something, press , to unfire.
// focus: out
// until: out fired 1
// show: continue
//
// step: Only the edges give an order: ready nodes may fire in any order, or at once. Press < to
//   start again, type :pick difference and Enter to fire that first, and press x to finish. out is
//   still 16.
// focus: difference
// show: moment 0; pick difference; continue
//
// step: Make the graph compute (a + b) - (a - b). To change a node's op, type :kind NODE OP. u
//   undoes a change, R runs the graph, and } checks your work.
// focus: out
// hint: Only the last op differs. The op that subtracts is called Sub.
// hint: Type :kind out Sub
// show: kind out Sub
// goal: a=5 b=3 -> out=6
// goal: a=1 b=9 -> out=18
// goal: at most 3 nodes

func.func @main(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "a,b", outputs = "out"}} {
  %result = tf_executor.graph {
    %sum, %sum_done = tf_executor.island wraps "tf.AddV2"(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("sum")
    %difference, %difference_done = tf_executor.island wraps "tf.Sub"(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("difference")
    %out, %out_done = tf_executor.island wraps "tf.Mul"(%sum, %difference) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
