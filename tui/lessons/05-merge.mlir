// lesson: Merge and cond
// setup: feed x=7 flag=true; start
// keep: *
//
// step: A Merge joins two branches. It is the exception to the firing rule: it passes on its first
//   live input, and is dead only if all are. A Switch, two branches and a Merge make an if, which
//   TensorFlow calls a cond.
// focus: out choose
//
// step: This cond should give x * x if flag is true, and else 100. x is 7 and flag is true. A
//   constant has no inputs, so hundred is ready already.
// focus: hundred out
// ask: What will out really give?
// answer: value of out
// hint: Can a dead token ever reach hundred?
// because: No dead token can reach hundred, so it is live and gets to the Merge first.
//
// step: Press . until out fires. islet marks this Merge with ✗, because both its inputs can be
//   live. TensorFlow reports nothing, and gives the wrong number.
// focus: out
// until: out fired 1
// show: continue
//
// step: A control edge from a dead node carries a dead token too. Use :wait to make hundred live
//   only if flag is false.
// focus: hundred on_false
// hint: choose itself fires live either way. Which node is live only on its F side?
// hint: on_false is an Identity, which just passes its input on. Type :wait hundred on_false
// show: wait hundred on_false
// goal: x=7 flag=true -> out=49
// goal: x=3 flag=true -> out=9
// goal: x=7 flag=false -> out=100
// goal: at most 5 nodes

func.func @main(%x: tensor<i32>, %flag: tensor<i1>) -> tensor<i32> attributes {tf.entry_function = {inputs = "x,flag", outputs = "out"}} {
  %result = tf_executor.graph {
    %hundred, %hundred_done = tf_executor.island wraps "tf.Const"() {value = dense<100> : tensor<i32>} : () -> tensor<i32> loc("hundred")
    %choose_false, %choose_true, %choose_done = tf_executor.Switch %x, %flag : tensor<i32> loc("choose")
    %on_false, %on_false_done = tf_executor.island wraps "tf.Identity"(%choose_false) : (tensor<i32>) -> tensor<i32> loc("on_false")
    %squared, %squared_done = tf_executor.island wraps "tf.Mul"(%choose_true, %choose_true) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("squared")
    %out, %out_index, %out_done = tf_executor.Merge %hundred, %squared : tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
