// lesson: Control loops
// setup: feed x=2; start
// keep: *
//
// step: The CPU loops while p < 10, and sends p to a GPU to be doubled. A Recv has no data input,
//   so a control edge must start it in each iteration. The edge to gpu_recv_p comes from a plain
//   Enter. Answer with }, then press x.
// focus: gpu_recv_p gpu_tick_enter
// ask: How many times will gpu_recv_p fire?
// answer: 1 | one | once
// because: Only in iteration 0. So recv_twice waits for ever, and TensorFlow hangs.
// hint: Which iterations get a token from an Enter that is not constant?
// until: done
// show: continue
//
// step: The GPU must learn how many iterations there are. So TensorFlow gives it a control loop: a
//   ring, here gpu_tick, that carries a dummy value. Its Switch is steered by the CPU's predicate,
//   which gpu_recv_go receives. In a sound run p is 2, 4, 8 and 16.
// focus: gpu_tick gpu_recv_go
// ask: How many predicates must the GPU receive?
// answer: 4 | four
// because: Three are true, and the last, false one ends the GPU's ring too.
// hint: The CPU tests each value of p, and sends each result.
//
// step: Let the control loop start gpu_recv_p in every iteration. Remove its control edge with
//   :unwait NODE SOURCE, and add the right one with :wait NODE SOURCE. Its source must be on the
//   GPU too. Then press R.
// focus: gpu_recv_p gpu_tick
// hint: Which node of the ring fires in every iteration? See what starts gpu_recv_go.
// hint: Type :unwait gpu_recv_p gpu_tick_enter and :wait gpu_recv_p gpu_tick
// until: gpu_tick fired 2
// show: unwait gpu_recv_p gpu_tick_enter; wait gpu_recv_p gpu_tick; run
// goal: has name=gpu_recv_p op=_Recv frame=loop
// goal: x=2 -> out=16
// goal: x=3 -> out=12

func.func @main(%x: tensor<i32>) -> tensor<i32> attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {
  %result = tf_executor.graph {
    %p_enter, %p_enter_done = tf_executor.Enter %x frame "loop" : tensor<i32> {device = "/device:CPU:0"} loc("p_enter")
    %p_next, %p_next_token, %p_next_done = tf_executor.NextIteration.Source : tensor<i32> {device = "/device:CPU:0"} loc("p_next")
    %p, %p_index, %p_done = tf_executor.Merge %p_enter, %p_next : tensor<i32> {device = "/device:CPU:0"} loc("p")
    %ten, %ten_done = tf_executor.island(%p_done) wraps "tf.Const"() {device = "/device:CPU:0", value = dense<10> : tensor<i32>} : () -> tensor<i32> loc("ten")
    %test, %test_done = tf_executor.island wraps "tf.Less"(%p, %ten) {device = "/device:CPU:0"} : (tensor<i32>, tensor<i32>) -> tensor<i1> loc("test")
    %go, %go_done = tf_executor.LoopCond %test : tensor<i1> {device = "/device:CPU:0"} loc("go")
    %send_go_done = tf_executor.island wraps "tf._Send"(%go) {device = "/device:CPU:0", recv_device = "/device:GPU:0", send_device = "/device:CPU:0", send_device_incarnation = 1 : i64, tensor_name = "go"} : (tensor<i1>) -> () loc("send_go")
    %p_switch_false, %p_switch_true, %p_switch_done = tf_executor.Switch %p, %go : tensor<i32> {device = "/device:CPU:0"} loc("p_switch")
    %send_p_done = tf_executor.island wraps "tf._Send"(%p_switch_true) {device = "/device:CPU:0", recv_device = "/device:GPU:0", send_device = "/device:CPU:0", send_device_incarnation = 1 : i64, tensor_name = "p"} : (tensor<i32>) -> () loc("send_p")
    %recv_twice, %recv_twice_done = tf_executor.island(%p_done) wraps "tf._Recv"() {device = "/device:CPU:0", recv_device = "/device:CPU:0", send_device = "/device:GPU:0", send_device_incarnation = 1 : i64, tensor_name = "twice"} : () -> tensor<i32> loc("recv_twice")
    tf_executor.NextIteration.Sink [%p_next_token] %recv_twice : tensor<i32> {device = "/device:CPU:0"} loc("p_next")
    %out, %out_done = tf_executor.Exit %p_switch_false : tensor<i32> {device = "/device:CPU:0"} loc("out")

    %gpu_dummy, %gpu_dummy_done = tf_executor.island wraps "tf.Const"() {device = "/device:GPU:0", value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("gpu_dummy")
    %gpu_tick_enter, %gpu_tick_enter_done = tf_executor.Enter %gpu_dummy frame "loop" : tensor<i32> {device = "/device:GPU:0"} loc("gpu_tick_enter")
    %gpu_tick_next, %gpu_tick_next_token, %gpu_tick_next_done = tf_executor.NextIteration.Source : tensor<i32> {device = "/device:GPU:0"} loc("gpu_tick_next")
    %gpu_tick, %gpu_tick_index, %gpu_tick_done = tf_executor.Merge %gpu_tick_enter, %gpu_tick_next : tensor<i32> {device = "/device:GPU:0"} loc("gpu_tick")
    %gpu_recv_go, %gpu_recv_go_done = tf_executor.island(%gpu_tick_done) wraps "tf._Recv"() {device = "/device:GPU:0", recv_device = "/device:GPU:0", send_device = "/device:CPU:0", send_device_incarnation = 1 : i64, tensor_name = "go"} : () -> tensor<i1> loc("gpu_recv_go")
    %gpu_tick_switch_false, %gpu_tick_switch_true, %gpu_tick_switch_done = tf_executor.Switch %gpu_tick, %gpu_recv_go : tensor<i32> {device = "/device:GPU:0"} loc("gpu_tick_switch")
    tf_executor.NextIteration.Sink [%gpu_tick_next_token] %gpu_tick_switch_true : tensor<i32> {device = "/device:GPU:0"} loc("gpu_tick_next")
    %gpu_recv_p, %gpu_recv_p_done = tf_executor.island(%gpu_tick_enter_done) wraps "tf._Recv"() {device = "/device:GPU:0", recv_device = "/device:GPU:0", send_device = "/device:CPU:0", send_device_incarnation = 1 : i64, tensor_name = "p"} : () -> tensor<i32> loc("gpu_recv_p")
    %gpu_twice, %gpu_twice_done = tf_executor.island wraps "tf.AddV2"(%gpu_recv_p, %gpu_recv_p) {device = "/device:GPU:0"} : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("gpu_twice")
    %gpu_send_twice_done = tf_executor.island wraps "tf._Send"(%gpu_twice) {device = "/device:GPU:0", recv_device = "/device:CPU:0", send_device = "/device:GPU:0", send_device_incarnation = 1 : i64, tensor_name = "twice"} : (tensor<i32>) -> () loc("gpu_send_twice")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
