// lesson: A loop
// setup: feed x=3; start
// keep: *
//
// step: This graph is: while x < 10: x = x + x. Each round is an iteration. An Enter brings the
//   first value into the loop, and a Merge lets it in. Press . twice.
// focus: x_enter x_merge
// until: x_merge fired 1
// show: fire 2
//
// step: The constant limit waits for the Merge, so it fires in each iteration. test compares x with
//   it, and a LoopCond marks that as the loop's predicate. Press . until x_switch has fired.
// focus: test limit go x_switch
// until: x_switch fired 1
// show: fire 4
//
// step: 3 < 10, so the value went to add, the loop's body. A NextIteration takes the sum up the
//   back edge (══) to the Merge, which closes the ring. Press . until x_merge fires again: there
//   iteration #0 gives way to #1.
// focus: x_next add
// until: x_merge fired 2
// show: iterate
//
// step: So far the Exit has got only a dead token, which it holds back. Once test is false it gets
//   the value. The body then gets the dead token, which NextIteration drops, so the loop ends.
// focus: out x_switch
// ask: x began as 3, and is now 6. What will out give?
// answer: value of out
// hint: Double it until it is no longer less than 10.
// because: 6 < 10, so it is doubled once more. 12 is not, so it leaves.
//
// step: Press t to go on by one iteration, and x to finish. Watch the value leave by the Exit.
// focus: out
// until: done
// show: continue
//
// step: Make the loop go on while x <= 20. You know :kind, and :set NODE value=N changes a
//   constant.
// focus: test limit
// hint: Two nodes change. The op for <= is LessEqual.
// hint: Type :kind test LessEqual and then :set limit value=20
// show: kind test LessEqual; set limit value=20
// goal: x=3 -> out=24
// goal: x=5 -> out=40
// goal: x=21 -> out=21
// goal: at most 1 op=Const

func.func @main(%x: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {
  %result = tf_executor.graph {
    %x_enter, %x_enter_done = tf_executor.Enter %x frame "loop" : tensor<i32> loc("x_enter")
    %x_next, %x_next_token, %x_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("x_next")
    %x_merge, %x_merge_index, %x_merge_done = tf_executor.Merge %x_enter, %x_next : tensor<i32> loc("x_merge")
    %limit, %limit_done = tf_executor.island(%x_merge_done) wraps "tf.Const"() {value = dense<10> : tensor<i32>} : () -> tensor<i32> loc("limit")
    %test, %test_done = tf_executor.island wraps "tf.Less"(%x_merge, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("test")
    %go, %go_done = tf_executor.LoopCond %test : tensor<i1> loc("go")
    %x_switch_false, %x_switch_true, %x_switch_done = tf_executor.Switch %x_merge, %go : tensor<i32> loc("x_switch")
    %add, %add_done = tf_executor.island wraps "tf.AddV2"(%x_switch_true, %x_switch_true) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("add")
    tf_executor.NextIteration.Sink [%x_next_token] %add : tensor<i32> loc("x_next")
    %out, %out_done = tf_executor.Exit %x_switch_false : tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
