// Each constant would take petabytes if it were written out.
!huge = tensor<100000x100000x100000xf32>
func.func @main() -> !huge {
  %0 = tf_executor.graph {
    %c, %c_done = tf_executor.island wraps "tf.Const"() {value = dense<0.0> : !huge} : () -> !huge loc("c")
    %p, %p_done = tf_executor.island wraps "tf.Placeholder"() {dtype = f32} : () -> !huge loc("p")
    %y, %y_done = tf_executor.island wraps "tf.AddV2"(%c, %p) : (!huge, !huge) -> !huge loc("y")
    tf_executor.fetch %y : !huge
  }
  return %0 : !huge
}
