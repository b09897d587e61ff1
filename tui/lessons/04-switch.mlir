// lesson: Switch and dead tokens
// setup: feed x=7 flag=true; start doubled squared
// keep: *
//
// step: A graph has no jumps, so how can it skip work? A Switch takes a value and a predicate,
//   which is true or false. It sends the value to that output, T or F, and a dead token (†) to the
//   other. Press . to fire choose.
// focus: choose
// until: choose fired 1
// show: fire
//
// step: A token with a value is live. A node that gets a dead token still fires, but computes
//   nothing and sends dead tokens on.
// focus: doubled negated
// ask: Will doubled be live or dead?
// answer: state of doubled
// hint: Follow the † from the F output of choose.
// because: negated gets the dead token, and hands one to doubled.
//
// step: Press x to finish. The whole false branch is dead. Then type :why doubled to trace the dead
//   token to its cause. q closes the trace.
// focus: doubled
// until: doubled dead
// show: continue
//
// step: Type :feed flag=false and press R to run again. Now squared is dead. If you ask TensorFlow
//   for a dead result, it fails with "Retval[0] does not have value".
// focus: squared
// until: squared dead
// show: feed flag=false; run
//
// step: Move negated and doubled to the true branch. :rewire NODE 0 SOURCE changes a node's first
//   input; the T output of choose is called choose:1. Then press R: while flag is false, doubled
//   must be dead.
// focus: negated choose
// hint: doubled follows negated, so only the input of negated has to change.
// hint: Type :rewire negated 0 choose:1
// until: doubled dead
// show: rewire negated 0 choose:1; feed flag=false; run
// goal: x=7 flag=true -> doubled=-14
// goal: x=2 flag=true -> doubled=-4
// goal: x=7 flag=false -> doubled=dead
// goal: at most 4 nodes

func.func @main(%x: tensor<i32>, %flag: tensor<i1>) attributes {tf.entry_function = {inputs = "x,flag", outputs = "", control_outputs = "doubled,squared"}} {
  tf_executor.graph {
    %choose_false, %choose_true, %choose_done = tf_executor.Switch %x, %flag : tensor<i32> loc("choose")
    %negated, %negated_done = tf_executor.island wraps "tf.Neg"(%choose_false) : (tensor<i32>) -> tensor<i32> loc("negated")
    %doubled, %doubled_done = tf_executor.island wraps "tf.AddV2"(%negated, %negated) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("doubled")
    %squared, %squared_done = tf_executor.island wraps "tf.Mul"(%choose_true, %choose_true) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("squared")
    tf_executor.fetch %doubled_done, %squared_done : !tf_executor.control, !tf_executor.control
  }
  func.return
}
