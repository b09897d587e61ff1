// lesson: Control edges
// setup: feed x=4; start
// keep: *
//
// step: total is a variable. store writes x to it, and out reads it. No value goes from store to
//   out, so a data edge cannot put them in order. A control edge (╌╌ ▽) does: its token only says
//   "done".
// focus: store out
//
// step: Press . twice. out gets the variable's token at once, but is ready only after store. If it
//   read too early, TensorFlow would say "Could not find variable total".
// focus: out store
// until: store fired 1
// show: pick total; pick store
//
// step: bump adds 1 to the variable, and has a control edge from store too. But a run fires only
//   the nodes that its result, out, depends on.
// focus: bump out
// ask: x is 4. What will out give?
// answer: value of out
// hint: Does any edge lead from bump to out?
// because: No edge leads from bump to out, so bump never fires.
//
// step: Press x to finish the run. bump gets no ✓, and nor does the constant that only it needs.
// focus: bump out
// until: done
// show: continue
//
// step: Make out give x + 1, with one more control edge. :wait A B makes the node A wait for the
//   node B.
// focus: out bump
// hint: The variable must be read after the 1 is added.
// hint: Type :wait out bump
// show: wait out bump
// goal: x=4 -> out=5
// goal: x=20 -> out=21
// goal: at most 5 nodes

func.func @main(%x: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {
  %result = tf_executor.graph {
    %total, %total_done = tf_executor.island wraps "tf.VarHandleOp"() {container = "", shared_name = "total"} : () -> tensor<!tf_type.resource<tensor<i32>>> loc("total")
    %one, %one_done = tf_executor.island wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
    %store_done = tf_executor.island wraps "tf.AssignVariableOp"(%total, %x) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> () loc("store")
    %bump_done = tf_executor.island(%store_done) wraps "tf.AssignAddVariableOp"(%total, %one) : (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>) -> () loc("bump")
    %out, %out_done = tf_executor.island(%store_done) wraps "tf.ReadVariableOp"(%total) : (tensor<!tf_type.resource<tensor<i32>>>) -> tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
