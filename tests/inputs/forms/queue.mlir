// A graph that reads its inputs from a queue.
func.func @main() -> (tensor<*xf32>) {
  %0 = "tf.FIFOQueueV2"() {component_types = [f32, f32], shapes = [#tf_type.shape<3>, #tf_type.shape<1>]} : () -> tensor<!tf_type.resource>
  %1 = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %2:2 = "tf.QueueDequeueManyV2"(%0, %1) : (tensor<!tf_type.resource>, tensor<i32>) -> (tensor<*xf32>, tensor<*xf32>) loc("batch")
  %3 = "tf.Mul"(%2#0, %2#1) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %3 : tensor<*xf32>
}
