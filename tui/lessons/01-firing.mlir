// lesson: The firing rule
// setup: feed a=5 b=3; start
//
// step: This graph computes (a + b) * (a - b). It has no program counter: values travel along
//   edges as tokens, and an op is ready (►) once each of its inputs has one. Two ops are ready
//   now. Press . to fire one.
// show: fire
//
// step: out is still waiting (○), because only one of its inputs has come. Press . twice more.
//   If you miss something, press , to unfire.
// show: fire 2
//
// step: The order of the lines means nothing. Press < to start again, move to difference, and
//   press P to fire it first. Then press x: the result is the same.
// show: moment 0; pick difference; continue
//
// step: Change the graph so that it computes (a + b) + (a - b). Type :kind out AddV2 and press
//   } to have it checked.
// show: kind out AddV2
// goal: a=5 b=3 -> out=10
// goal: a=1 b=9 -> out=2

func.func @main(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "a,b", outputs = "out"}} {
  %result = tf_executor.graph {
    %sum, %sum_done = tf_executor.island wraps "tf.AddV2"(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("sum")
    %difference, %difference_done = tf_executor.island wraps "tf.Sub"(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("difference")
    %out, %out_done = tf_executor.island wraps "tf.Mul"(%sum, %difference) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
