!t = tensor<*xf32>

func.func @swish(%x: !t) -> !t attributes {
    replaces = "MySwish", when = {mode = "plain"}, why = "It is x sigmoid(beta x)."} {
  %beta = "tf.Const"() {value = #tf_type.placeholder<"beta">} : () -> !t
  %scaled = "tf.Mul"(%x, %beta) : (!t, !t) -> !t
  %gate = "tf.Sigmoid"(%scaled) : (!t) -> !t
  %y = "tf.Mul"(%x, %gate) : (!t, !t) -> !t
  return %y : !t
}

func.func @rough_erf(%x: !t) -> !t attributes {replaces = "Erf", absolute_error = 0.1} {
  %y = "tf.Tanh"(%x) : (!t) -> !t
  return %y : !t
}

func.func @matrix_softsign(%x: tensor<?x?xf32>) -> !t attributes {replaces = "Softsign"} {
  %y = "tf.LeakyRelu"(%x) {alpha = 0.5 : f32} : (tensor<?x?xf32>) -> !t
  return %y : !t
}
