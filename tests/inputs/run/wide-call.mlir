func.func @main() -> tensor<18xi32> {
  %c0 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %c1 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %c2 = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %c3 = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %c4 = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %c5 = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %c6 = "tf.Const"() {value = dense<6> : tensor<i32>} : () -> tensor<i32>
  %c7 = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %c8 = "tf.Const"() {value = dense<8> : tensor<i32>} : () -> tensor<i32>
  %c9 = "tf.Const"() {value = dense<9> : tensor<i32>} : () -> tensor<i32>
  %c10 = "tf.Const"() {value = dense<10> : tensor<i32>} : () -> tensor<i32>
  %c11 = "tf.Const"() {value = dense<11> : tensor<i32>} : () -> tensor<i32>
  %c12 = "tf.Const"() {value = dense<12> : tensor<i32>} : () -> tensor<i32>
  %c13 = "tf.Const"() {value = dense<13> : tensor<i32>} : () -> tensor<i32>
  %c14 = "tf.Const"() {value = dense<14> : tensor<i32>} : () -> tensor<i32>
  %c15 = "tf.Const"() {value = dense<15> : tensor<i32>} : () -> tensor<i32>
  %c16 = "tf.Const"() {value = dense<16> : tensor<i32>} : () -> tensor<i32>
  %c17 = "tf.Const"() {value = dense<17> : tensor<i32>} : () -> tensor<i32>
  %r = func.call @reversed(%c0, %c1, %c2, %c3, %c4, %c5, %c6, %c7, %c8, %c9, %c10, %c11, %c12, %c13, %c14, %c15, %c16, %c17)
    : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<18xi32>
  return %r : tensor<18xi32>
}

func.func private @reversed(%a0: tensor<i32>, %a1: tensor<i32>, %a2: tensor<i32>, %a3: tensor<i32>, %a4: tensor<i32>, %a5: tensor<i32>, %a6: tensor<i32>, %a7: tensor<i32>, %a8: tensor<i32>, %a9: tensor<i32>, %a10: tensor<i32>, %a11: tensor<i32>, %a12: tensor<i32>, %a13: tensor<i32>, %a14: tensor<i32>, %a15: tensor<i32>, %a16: tensor<i32>, %a17: tensor<i32>) -> tensor<18xi32> {
  %g = tf_executor.graph {
    %p:2 = tf_executor.island wraps "tf.Pack"(%a17, %a16, %a15, %a14, %a13, %a12, %a11, %a10, %a9, %a8, %a7, %a6, %a5, %a4, %a3, %a2, %a1, %a0)
      : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<18xi32>
    tf_executor.fetch %p#0 : tensor<18xi32>
  }
  return %g : tensor<18xi32>
}
