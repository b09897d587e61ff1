func.func @main() {
  tf_executor.graph {
    %0:2 = tf_executor.island wraps "tf.Const"() {value = dense_resource<sizes> : tensor<2xi32>} : () -> tensor<2xi32> loc("sizes")
    %1:2 = tf_executor.island wraps "tf.Const"() {value = dense_resource<half> : tensor<f32>} : () -> tensor<f32> loc("half")
    %2:2 = tf_executor.island wraps "tf.Fill"(%0#0, %1#0) : (tensor<2xi32>, tensor<f32>) -> tensor<*xf32> loc("filled")
    %3:2 = tf_executor.island wraps "tf.Const"() {value = dense_resource<flags> : tensor<3xi1>} : () -> tensor<3xi1> loc("flags")
    tf_executor.fetch
  }
  return
}
{-#
  dialect_resources: {
    builtin: {
      sizes: "0x040000000100000003000000",
      half: "0x400000000000003F",
      flags: "0x01000000010001"
    }
  },
  external_resources: {
    other: {half: "no blob", verified: true}
  }
#-}
// {-# dialect_resources: {builtin: {half: "0x0400000000000000"}} #-}
