// lesson: The gradient of a loop
// setup: feed x=2 dy=1; start
// keep: *
//
// step: The loop called forward squares p until it reaches 100: 2, 4, 16, 256. Its gradient is a
//   second loop, backward, with as many iterations. That number is known only in the run, so i
//   counts them. Answer with }, then press * to stop at count, and x.
// focus: count i square
// ask: Which value will count give?
// answer: value of count
// because: The body runs for 2, 4 and 16. The backward loop counts this down in left.
// hint: How often is p squared?
// until: count fired 1
// show: break count; continue
//
// step: The slope of p * p is 2 * p, so each backward iteration needs the p of a forward one. Those
//   tokens are gone by then, so push saves each on a stack, and pop takes them off. Answer with },
//   then press * to stop at pop, and x.
// focus: pop push
// ask: Which value will pop give first?
// answer: 16 | 16.0
// because: The last one pushed. The gradient goes through the iterations in reverse.
// hint: push saves what goes into square, and a stack gives back the newest first.
// until: pop fired 1
// show: unbreak; break pop; continue
//
// step: The stack grows with each iteration, and none of it is freed before the backward loop
//   begins. That is why long loops run out of memory in training. With swap_memory=True, TensorFlow
//   can move a GPU's stack to the host's memory.
// focus: stack push
//
// step: Here y is x to the 8th power, so dx should be 8 * 128 = 1024, but it comes out as 64. Each
//   backward iteration should multiply d by 2 * p, with the p of its own forward iteration. Find
//   what times_p uses instead, and mend it with :rewire NODE INPUT SOURCE.
// focus: times_p pop
// hint: Input 1 of times_p is first_p, which is x in every iteration.
// hint: Type :rewire times_p 1 pop
// show: unbreak; rewire times_p 1 pop
// goal: x=2 dy=1 -> y=256 dx=1024
// goal: x=3 dy=1 -> y=6561 dx=17496
// goal: x=20 dy=2 -> y=400 dx=80

func.func @main(%x: tensor<f32>, %dy: tensor<f32>) -> (tensor<f32>, tensor<f32>) attributes {tf.entry_function = {inputs = "x,dy", outputs = "y,dx"}} {
  %result:2 = tf_executor.graph {
    %no_limit, %no_limit_done = tf_executor.island wraps "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32> loc("no_limit")
    %stack, %stack_done = tf_executor.island wraps "tf.StackV2"(%no_limit) {elem_type = f32} : (tensor<i32>) -> tensor<2x!tf_type.resource> loc("stack")
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")

    %p_enter, %p_enter_done = tf_executor.Enter %x frame "forward" : tensor<f32> loc("p_enter")
    %p_next, %p_next_token, %p_next_done = tf_executor.NextIteration.Source : tensor<f32> loc("p_next")
    %p, %p_index, %p_done = tf_executor.Merge %p_enter, %p_next : tensor<f32> loc("p")
    %hundred, %hundred_done = tf_executor.island(%p_done) wraps "tf.Const"() {value = dense<100.0> : tensor<f32>} : () -> tensor<f32> loc("hundred")
    %test, %test_done = tf_executor.island wraps "tf.Less"(%p, %hundred) : (tensor<f32>, tensor<f32>) -> tensor<i1> loc("test")
    %go, %go_done = tf_executor.LoopCond %test : tensor<i1> loc("go")
    %p_switch_false, %p_switch_true, %p_switch_done = tf_executor.Switch %p, %go : tensor<f32> loc("p_switch")
    %square, %square_done = tf_executor.island wraps "tf.Square"(%p_switch_true) : (tensor<f32>) -> tensor<f32> loc("square")
    tf_executor.NextIteration.Sink [%p_next_token] %square : tensor<f32> loc("p_next")
    %y, %y_done = tf_executor.Exit %p_switch_false : tensor<f32> loc("y")
    %push_stack, %push_stack_done = tf_executor.Enter %stack frame "forward" constant : tensor<2x!tf_type.resource> loc("push_stack")
    %i_enter, %i_enter_done = tf_executor.Enter %zero frame "forward" : tensor<i32> loc("i_enter")
    %i_next, %i_next_token, %i_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("i_next")
    %i, %i_index, %i_done = tf_executor.Merge %i_enter, %i_next : tensor<i32> loc("i")
    %i_switch_false, %i_switch_true, %i_switch_done = tf_executor.Switch %i, %go : tensor<i32> loc("i_switch")
    %push, %push_done = tf_executor.island(%i_done) wraps "tf.StackPushV2"(%push_stack, %p_switch_true) : (tensor<2x!tf_type.resource>, tensor<f32>) -> tensor<f32> loc("push")
    %one, %one_done = tf_executor.island(%push_done) wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
    %i_plus, %i_plus_done = tf_executor.island wraps "tf.AddV2"(%i_switch_true, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("i_plus")
    tf_executor.NextIteration.Sink [%i_next_token] %i_plus : tensor<i32> loc("i_next")
    %count, %count_done = tf_executor.Exit %i_switch_false : tensor<i32> loc("count")

    %left_enter, %left_enter_done = tf_executor.Enter %count frame "backward" : tensor<i32> loc("left_enter")
    %left_next, %left_next_token, %left_next_done = tf_executor.NextIteration.Source : tensor<i32> loc("left_next")
    %left, %left_index, %left_done = tf_executor.Merge %left_enter, %left_next : tensor<i32> loc("left")
    %none, %none_done = tf_executor.island(%left_done) wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("none")
    %more, %more_done = tf_executor.island wraps "tf.Greater"(%left, %none) : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("more")
    %go_back, %go_back_done = tf_executor.LoopCond %more : tensor<i1> loc("go_back")
    %left_switch_false, %left_switch_true, %left_switch_done = tf_executor.Switch %left, %go_back : tensor<i32> loc("left_switch")
    %d_enter, %d_enter_done = tf_executor.Enter %dy frame "backward" : tensor<f32> loc("d_enter")
    %d_next, %d_next_token, %d_next_done = tf_executor.NextIteration.Source : tensor<f32> loc("d_next")
    %d, %d_index, %d_done = tf_executor.Merge %d_enter, %d_next : tensor<f32> loc("d")
    %d_switch_false, %d_switch_true, %d_switch_done = tf_executor.Switch %d, %go_back : tensor<f32> loc("d_switch")
    %body, %body_done = tf_executor.island wraps "tf.Identity"(%left_switch_true) : (tensor<i32>) -> tensor<i32> loc("body")
    %pop_stack, %pop_stack_done = tf_executor.Enter %stack frame "backward" constant : tensor<2x!tf_type.resource> loc("pop_stack")
    %pop, %pop_done = tf_executor.island(%body_done) wraps "tf.StackPopV2"(%pop_stack) : (tensor<2x!tf_type.resource>) -> tensor<f32> loc("pop")
    %minus_one, %minus_one_done = tf_executor.island(%pop_done) wraps "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32> loc("minus_one")
    %fewer, %fewer_done = tf_executor.island wraps "tf.AddV2"(%body, %minus_one) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("fewer")
    tf_executor.NextIteration.Sink [%left_next_token] %fewer : tensor<i32> loc("left_next")
    %first_p, %first_p_done = tf_executor.Enter %x frame "backward" constant : tensor<f32> loc("first_p")
    %times_p, %times_p_done = tf_executor.island wraps "tf.Mul"(%d_switch_true, %first_p) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc("times_p")
    %times_2, %times_2_done = tf_executor.island wraps "tf.AddV2"(%times_p, %times_p) : (tensor<f32>, tensor<f32>) -> tensor<f32> loc("times_2")
    tf_executor.NextIteration.Sink [%d_next_token] %times_2 : tensor<f32> loc("d_next")
    %dx, %dx_done = tf_executor.Exit %d_switch_false : tensor<f32> loc("dx")
    tf_executor.fetch %y, %dx : tensor<f32>, tensor<f32>
  }
  func.return %result#0, %result#1 : tensor<f32>, tensor<f32>
}
