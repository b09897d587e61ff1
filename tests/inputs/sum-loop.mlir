// A loop of two variables that adds up 0 to n - 1.
func.func @main(%n: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "n", outputs = "out"}} {
  %result = tf_executor.graph {
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
    %i_enter, %i_enter_done = tf_executor.Enter %zero frame "loop" : tensor<i32> loc("i_enter")
    %i_next, %i_next_token, %i_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("i_next")
    %i, %i_index, %i_done = tf_executor.Merge %i_enter, %i_next : tensor<i32> loc("i")
    %sum_enter, %sum_enter_done = tf_executor.Enter %zero frame "loop" : tensor<i32> loc("sum_enter")
    %sum_next, %sum_next_token, %sum_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("sum_next")
    %sum, %sum_index, %sum_done = tf_executor.Merge %sum_enter, %sum_next : tensor<i32> loc("sum")
    %limit, %limit_done = tf_executor.Enter %n frame "loop" constant : tensor<i32> loc("limit")
    %test, %test_done = tf_executor.island wraps "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("test")
    %go, %go_done = tf_executor.LoopCond %test : tensor<i1> loc("go")
    %i_switch_false, %i_switch_true, %i_switch_done = tf_executor.Switch %i, %go : tensor<i32> loc("i_switch")
    %sum_switch_false, %sum_switch_true, %sum_switch_done = tf_executor.Switch %sum, %go : tensor<i32> loc("sum_switch")
    %body, %body_done = tf_executor.island wraps "tf.Identity"(%i_switch_true) : (tensor<i32>) -> tensor<i32> loc("body")
    %one, %one_done = tf_executor.island(%body_done) wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
    %i_plus, %i_plus_done = tf_executor.island wraps "tf.AddV2"(%body, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("i_plus")
    %sum_plus, %sum_plus_done = tf_executor.island wraps "tf.AddV2"(%sum_switch_true, %body) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("sum_plus")
    tf_executor.NextIteration.Sink [%i_next_token] %i_plus : tensor<i32> loc("i_next")
    tf_executor.NextIteration.Sink [%sum_next_token] %sum_plus : tensor<i32> loc("sum_next")
    %out, %out_done = tf_executor.Exit %sum_switch_false : tensor<i32> loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
