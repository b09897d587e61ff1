!f = tensor<f32>
!v = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%x: !f, %v: !v) -> !f {
  %r = tf_executor.graph {
    %first:2 = tf_executor.island wraps "tf.StatefulPartitionedCall"(%x, %v) {f = @add} : (!f, !v) -> !f loc("first")
    %between:2 = tf_executor.island wraps "tf.Tanh"(%first#0) : (!f) -> !f loc("between")
    %second:2 = tf_executor.island(%first#1) wraps "tf.StatefulPartitionedCall"(%between#0, %v) {f = @add} : (!f, !v) -> !f loc("second")
    tf_executor.fetch %second#0 : !f
  }
  return %r : !f
}
func.func private @add(%x: !f, %v: !v) -> !f {
  "tf.AssignAddVariableOp"(%v, %x) : (!v, !f) -> ()
  %sum = "tf.ReadVariableOp"(%v) : (!v) -> !f
  return %sum : !f
}
