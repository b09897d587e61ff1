// lesson: Islands
// setup: feed x=3; start
//
// step: So far each node has held one op. In MLIR such a node is called an island, and it can hold
//   more. Inside it, ops run in order, as in any program. The island pair computes twice = x + x,
//   then thrice = twice + x.
// focus: pair
// ask: How many firings will the whole run take?
// answer: 2 | two | twice
// hint: The firing rule is about nodes, whatever they hold.
// because: An island fires as one node, so pair fires once and out once.
//
// step: Press . twice. pair does both additions in one firing, and out squares the 9.
// focus: pair out
// until: done
// show: continue
//
// step: TensorFlow's own graph format, the GraphDef, has one op in each node. Give each op here an
//   island of its own, by typing :split
// focus: pair
// hint: Type :split and Enter. Then R shows that the result is still 81.
// show: split
// goal: x=3 -> out=81
// goal: x=1 -> out=9
// goal: exactly 3 nodes
// goal: has dialect=tf_executor
//
// step: Compilers want the opposite: plain code with no tokens. :coarsen merges islands, and
//   :unwrap turns a graph of islands into a plain function. Make this a plain function.
// hint: Type :coarsen, look at the result, and then type :unwrap
// show: coarsen; unwrap
// goal: x=3 -> out=81
// goal: x=1 -> out=9
// goal: no dialect=tf_executor

func.func @main(%x: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {
  %result = tf_executor.graph {
    %pair, %pair_done = tf_executor.island {
      %twice = "tf.AddV2"(%x, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("twice")
      %thrice = "tf.AddV2"(%twice, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("thrice")
      tf_executor.yield %thrice : tensor<i32>
    } loc("pair")
    %out, %out_done = tf_executor.island wraps "tf.Mul"(%pair, %pair) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
