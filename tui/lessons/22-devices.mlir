// lesson: Send and Recv
// setup: feed x=3 flag=true; start
// keep: *
//
// step: This cond squares x on a GPU if flag is true, and else negates it on the CPU. Each device
//   runs its own part of the graph, so TensorFlow cuts each edge between them into a Send and a
//   Recv. No edge joins the two: they meet by a name. Press x to run it.
// focus: gpu_recv_x send_x
// until: done
// show: continue
//
// step: The GPU has no Switch, and never sees flag. Its Recv has no input, so it waits for a
//   message whichever branch is taken. Answer with }, then type :feed flag=false and press R.
// focus: gpu_recv_x gpu_square
// ask: Will gpu_square be live, dead or stuck?
// answer: dead
// because: A Send passes on even a dead token, or its Recv would wait for ever.
// hint: The run cannot end while a Recv still waits. What must send_x tell it?
// until: gpu_square dead
// show: feed flag=false; run
//
// step: Deadness crosses to the GPU and comes back, so only the CPU needs to know the predicate.
//   Swap the branches, to square when flag is false and negate when it is true, and leave the GPU's
//   part as it is. Use :rewire NODE 0 SOURCE. The false output of choose is choose:0, and the true
//   one choose:1.
// focus: choose send_x negated
// hint: Two nodes read choose, and each needs its other output.
// hint: Type :rewire send_x 0 choose:0 and :rewire negated 0 choose:1
// show: rewire send_x 0 choose:0; rewire negated 0 choose:1
// goal: x=3 flag=false -> out=9
// goal: x=3 flag=true -> out=-3
// goal: x=-5 flag=false -> out=25

func.func @main(%x: tensor<i32>, %flag: tensor<i1>) -> tensor<i32> attributes {tf.entry_function = {inputs = "x,flag", outputs = "out"}} {
  %result = tf_executor.graph {
    %choose_false, %choose_true, %choose_done = tf_executor.Switch %x, %flag : tensor<i32> {device = "/device:CPU:0"} loc("choose")
    %send_x_done = tf_executor.island wraps "tf._Send"(%choose_true) {device = "/device:CPU:0", recv_device = "/device:GPU:0", send_device = "/device:CPU:0", send_device_incarnation = 1 : i64, tensor_name = "x"} : (tensor<i32>) -> () loc("send_x")
    %negated, %negated_done = tf_executor.island wraps "tf.Neg"(%choose_false) {device = "/device:CPU:0"} : (tensor<i32>) -> tensor<i32> loc("negated")

    %gpu_recv_x, %gpu_recv_x_done = tf_executor.island wraps "tf._Recv"() {device = "/device:GPU:0", recv_device = "/device:GPU:0", send_device = "/device:CPU:0", send_device_incarnation = 1 : i64, tensor_name = "x"} : () -> tensor<i32> loc("gpu_recv_x")
    %gpu_square, %gpu_square_done = tf_executor.island wraps "tf.Square"(%gpu_recv_x) {device = "/device:GPU:0"} : (tensor<i32>) -> tensor<i32> loc("gpu_square")
    %gpu_send_y_done = tf_executor.island wraps "tf._Send"(%gpu_square) {device = "/device:GPU:0", recv_device = "/device:CPU:0", send_device = "/device:GPU:0", send_device_incarnation = 1 : i64, tensor_name = "y"} : (tensor<i32>) -> () loc("gpu_send_y")

    %recv_y, %recv_y_done = tf_executor.island wraps "tf._Recv"() {device = "/device:CPU:0", recv_device = "/device:CPU:0", send_device = "/device:GPU:0", send_device_incarnation = 1 : i64, tensor_name = "y"} : () -> tensor<i32> loc("recv_y")
    %out, %out_index, %out_done = tf_executor.Merge %negated, %recv_y : tensor<i32> {device = "/device:CPU:0"} loc("out")
    tf_executor.fetch %out : tensor<i32>
  }
  func.return %result : tensor<i32>
}
