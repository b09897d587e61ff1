// lesson: To dataflow, and back
// setup: feed n=4; start
// keep: zero out
//
// step: TensorFlow 2 writes a loop as one While op, which calls a function for its condition and
//   one for its body. This one adds up n, n - 1 and so on down to 1.
// focus: loop
// ask: n is 4. What will out give?
// answer: value of out
// hint: Add 4, 3, 2 and 1.
// because: 4 + 3 + 2 + 1 is 10.
//
// step: Press . three times. The whole loop is a single firing, so its iterations cannot overlap.
// focus: loop
// until: done
// show: continue
//
// step: To let them overlap, TensorFlow lowers a While: it copies the functions into a frame, and
//   gives each loop variable its ring of Enter, Merge, Switch and NextIteration. Do that with
//   :lower, and run it with R.
// focus: loop
// hint: Type :lower and Enter.
// show: lower
// goal: n=4 -> out=10
// goal: n=6 -> out=21
// goal: no op=While
// goal: has op=NextIteration*
//
// step: Compilers and converters want a While, so they have to functionalize such a frame: the
//   reverse of lowering. Do that, and then :check that the results still agree.
// hint: Type :functionalize and Enter.
// show: functionalize; check
// goal: n=4 -> out=10
// goal: n=6 -> out=21
// goal: has op=While
// goal: has name=loop/Exit*
// goal: no op=Switch

func.func @main(%n: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "n", outputs = "out"}} {
  %result = tf_executor.graph {
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
    %loop:2, %loop_done = tf_executor.island wraps "tf.While"(%n, %zero) {body = @body, cond = @condition, is_stateless = true} : (tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>) loc("loop")
    %out, %out_done = tf_executor.island wraps "tf.Identity"(%loop#1) : (tensor<i32>) -> tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}

func.func private @condition(%i: tensor<i32>, %sum: tensor<i32>) -> tensor<i1> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
  %more = "tf.Greater"(%i, %zero) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("more")
  func.return %more : tensor<i1>
}

func.func private @body(%i: tensor<i32>, %sum: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
  %less = "tf.Sub"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("less")
  %more = "tf.AddV2"(%sum, %i) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("more")
  func.return %less, %more : tensor<i32>, tensor<i32>
}
