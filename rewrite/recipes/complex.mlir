// Complex numbers by their parts.

!float = tensor<*xf32>
!bool = tensor<*xi1>
!complex = tensor<*xcomplex<f32>>

func.func @angle(%z: !complex) -> !float attributes {
    replaces = "Angle", dtypes = [complex<f32>],
    why = "It is atan2 of the two parts."} {
  %real = "tf.Real"(%z) : (!complex) -> !float
  %imaginary = "tf.Imag"(%z) : (!complex) -> !float
  %y = "tf.Atan2"(%imaginary, %real) : (!float, !float) -> !float
  return %y : !float
}

func.func @conj(%z: !complex) -> !complex attributes {
    replaces = "Conj", dtypes = [complex<f32>],
    why = "It negates the imaginary part."} {
  %real = "tf.Real"(%z) : (!complex) -> !float
  %imaginary = "tf.Imag"(%z) : (!complex) -> !float
  %negated = "tf.Neg"(%imaginary) : (!float) -> !float
  %y = "tf.Complex"(%real, %negated) : (!float, !float) -> !complex
  return %y : !complex
}

func.func @exp_complex(%z: !complex) -> !complex attributes {
    replaces = "Exp", dtypes = [complex<f32>],
    why = "It is exp(a) (cos(b) + i sin(b)) for z = a + i b."} {
  %a = "tf.Real"(%z) : (!complex) -> !float
  %b = "tf.Imag"(%z) : (!complex) -> !float
  %size = "tf.Exp"(%a) : (!float) -> !float
  %cosine = "tf.Cos"(%b) : (!float) -> !float
  %sine = "tf.Sin"(%b) : (!float) -> !float
  %real = "tf.Mul"(%size, %cosine) : (!float, !float) -> !float
  %height = "tf.Mul"(%size, %sine) : (!float, !float) -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_real = "tf.Equal"(%b, %zero) : (!float, !float) -> !bool
  %imaginary = "tf.SelectV2"(%is_real, %b, %height) : (!bool, !float, !float) -> !float
  %y = "tf.Complex"(%real, %imaginary) : (!float, !float) -> !complex
  return %y : !complex
}
