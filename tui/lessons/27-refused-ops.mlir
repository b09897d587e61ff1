// lesson: Debugging: refused ops
// setup: feed x=[1,3]; start
//
// step: This model stores x and its Softsign, x / (1 + |x|), in a TensorArray, and adds the two up.
//   With x = [1, 3], answer with }, then press x. Whatever you change later, the result must stay
//   the same.
// focus: squash out
// ask: What will the first element of out be?
// answer: 1.5
// because: That is 1 + 1 / 2. TensorFlow runs this graph without complaint.
// hint: The Softsign of 1 is 1 / 2.
// until: done
// show: continue
//
// step: But TFLite has fewer ops, and its converter says "'tf.Softsign' op is neither a custom op
//   nor a flex op", and the same of the array. Type :verify tflite to find them without converting,
//   and q to close the list.
// focus: squash array
// ask: How many nodes does TFLite refuse?
// answer: 5 | five
// because: The Softsign, and all four nodes that make, write or read the array.
// hint: The top line counts them.
//
// step: An op that is missing can often be built from others. With the cursor on squash, press f to
//   apply the fix that its error offers. The drawing shows what takes its place.
// focus: squash
// hint: Errors for TFLite show only after :verify tflite. Then type :fix squash
// show: replace Softsign
//
// step: The array cannot be replaced op by op, since its ops share state. It must become one
//   tensor, with a row for each item, that travels where the flow did. :adapt TARGET makes such
//   rewrites until nothing is refused, and then checks that the results agree. Use it.
// focus: out
// hint: Type :adapt tflite
// show: adapt tflite
// goal: no op=TensorArray*
// goal: no op=Softsign
// goal: x=[1,3] -> out=[1.5,3.75]
// goal: x=[-1,0] -> out=[-1.5,0]

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {
  %result = tf_executor.graph {
    %squash, %squash_done = tf_executor.island wraps "tf.Softsign"(%x) : (tensor<2xf32>) -> tensor<2xf32> loc("squash")
    %two, %two_done = tf_executor.island wraps "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32> loc("two")
    %zero, %zero_done = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32> loc("zero")
    %one, %one_done = tf_executor.island wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32> loc("one")
    %both, %both_done = tf_executor.island wraps "tf.Const"() {value = dense<[0, 1]> : tensor<2xi32>} : () -> tensor<2xi32> loc("both")
    %array, %array_flow, %array_done = tf_executor.island wraps "tf.TensorArrayV3"(%two) {dtype = f32, element_shape = #tf_type.shape<2>} : (tensor<i32>) -> (tensor<2x!tf_type.resource>, tensor<f32>) loc("array")
    %write_0, %write_0_done = tf_executor.island wraps "tf.TensorArrayWriteV3"(%array, %zero, %x, %array_flow) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<2xf32>, tensor<f32>) -> tensor<f32> loc("write_0")
    %write_1, %write_1_done = tf_executor.island wraps "tf.TensorArrayWriteV3"(%array, %one, %squash, %write_0) : (tensor<2x!tf_type.resource>, tensor<i32>, tensor<2xf32>, tensor<f32>) -> tensor<f32> loc("write_1")
    %rows, %rows_done = tf_executor.island wraps "tf.TensorArrayGatherV3"(%array, %both, %write_1) {element_shape = #tf_type.shape<2>} : (tensor<2x!tf_type.resource>, tensor<2xi32>, tensor<f32>) -> tensor<2x2xf32> loc("rows")
    %out, %out_done = tf_executor.island wraps "tf.Sum"(%rows, %zero) : (tensor<2x2xf32>, tensor<i32>) -> tensor<2xf32> loc("out")
    tf_executor.fetch %out : tensor<2xf32>
  }
  func.return %result : tensor<2xf32>
}
