// Counts the steps that the Collatz rule takes from a number down to 1.
func.func @main() -> tensor<i32> attributes {tf.entry_function = {inputs = "", outputs = "steps", control_outputs = ""}} {
  %result = tf_executor.graph {
    %64:2 = tf_executor.island wraps "tf.Const"() {value = dense<27> : tensor<i32>} : () -> tensor<i32> loc(fused["Const:", "n"])
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc(fused["Const:", "nought"])

    // Two loop variables: the number, and the steps taken so far.
    %n_in:2 = tf_executor.Enter %64#0 frame "loop" : tensor<i32> loc("loop/Enter")
    %n_back:3 = tf_executor.NextIteration.Source : tensor<i32> loc("loop/NextIteration")
    %n:3 = tf_executor.Merge %n_in#0, %n_back#0 : tensor<i32> loc("loop/Merge")
    %steps_in:2 = tf_executor.Enter %zero frame "loop" : tensor<i32> loc("loop/Enter_1")
    %steps_back:3 = tf_executor.NextIteration.Source : tensor<i32> loc("loop/NextIteration_1")
    %steps:3 = tf_executor.Merge %steps_in#0, %steps_back#0 : tensor<i32> loc("loop/Merge_1")

    // The condition. A constant has no data input, so a control edge keeps it in the frame.
    %limit, %limit_done = tf_executor.island(%n#2) wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("loop/limit")
    %more, %more_done = tf_executor.island wraps "tf.Less"(%limit, %n#0) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("loop/Less")
    %go:2 = tf_executor.LoopCond %more : tensor<i1> loc("loop/LoopCond")
    %n_last, %n_on, %n_sent = tf_executor.Switch %n#0, %go#0 : tensor<i32> loc("loop/Switch")
    %steps_last, %steps_on, %steps_sent = tf_executor.Switch %steps#0, %go#0 : tensor<i32> loc("loop/Switch_1")

    // The body.
    %x, %x_done = tf_executor.island wraps "tf.Identity"(%n_on) : (tensor<i32>) -> tensor<i32> loc("loop/n")
    %one, %one_done = tf_executor.island(%x_done) wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("loop/one")
    %two, %two_done = tf_executor.island(%x_done) wraps "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32> loc("loop/two")
    %rest, %rest_done = tf_executor.island wraps "tf.FloorMod"(%x, %two) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("loop/rest")
    %odd, %odd_done = tf_executor.island wraps "tf.Equal"(%rest, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("loop/is_odd")

    // A cond: triple an odd number and add one, or halve an even one.
    %if_even, %if_odd, %picked = tf_executor.Switch %x, %odd : tensor<i32> loc("loop/cond/Switch")
    %three, %three_done = tf_executor.island(%x_done) wraps "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32> loc("loop/three")
    %triple, %triple_done = tf_executor.island wraps "tf.Mul"(%if_odd, %three) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("loop/cond/triple")
    %up, %up_done = tf_executor.island wraps "tf.AddV2"(%triple, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("loop/cond/add")
    %half, %half_done = tf_executor.island wraps "tf.FloorDiv"(%if_even, %two) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("loop/cond/halve")
    %next:3 = tf_executor.Merge %half, %up : tensor<i32> loc("loop/cond/Merge")

    %count, %count_done = tf_executor.island wraps "tf.AddV2"(%steps_on, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("loop/count")
    tf_executor.NextIteration.Sink[%n_back#1] %next#0 : tensor<i32> loc("loop/NextIteration")
    tf_executor.NextIteration.Sink[%steps_back#1] %count : tensor<i32> loc("loop/NextIteration_1")
    %total:2 = tf_executor.Exit %steps_last : tensor<i32> loc("loop/Exit_1")
    // This island does nothing, and `step` removes it.
    %out, %out_done = tf_executor.island(%total#1) wraps "tf.Identity"(%total#0) : (tensor<i32>) -> tensor<i32> loc("steps")
    tf_executor.fetch %out : tensor<i32>
  }
  return %result : tensor<i32>
}
