// Gradients of elementwise ops.

!float = tensor<*xf32>
!bool = tensor<*xi1>

func.func @relu_grad(%dy: !float, %x: !float) -> !float attributes {
    replaces = "ReluGrad", dtypes = [f16, bf16, f32, f64, i32, i64],
    why = "The gradient passes where x is above zero."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %passes = "tf.Greater"(%x, %zero) : (!float, !float) -> !bool
  %mask = "tf.Cast"(%passes) : (!bool) -> !float
  %dx = "tf.Mul"(%dy, %mask) : (!float, !float) -> !float
  return %dx : !float
}

func.func @relu6_grad(%dy: !float, %x: !float) -> !float attributes {
    replaces = "Relu6Grad", dtypes = [f16, bf16, f32, f64, i32, i64],
    why = "The gradient passes where x is between 0 and 6."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %above = "tf.Greater"(%x, %zero) : (!float, !float) -> !bool
  %six = "tf.Const"() {value = dense<6.0> : tensor<f32>} : () -> !float
  %below = "tf.Less"(%x, %six) : (!float, !float) -> !bool
  %passes = "tf.LogicalAnd"(%above, %below) : (!bool, !bool) -> !bool
  %mask = "tf.Cast"(%passes) : (!bool) -> !float
  %dx = "tf.Mul"(%dy, %mask) : (!float, !float) -> !float
  return %dx : !float
}

func.func @leaky_relu_grad(%dy: !float, %x: !float) -> !float attributes {
    replaces = "LeakyReluGrad",
    why = "The slope is 1 above zero, and alpha elsewhere."} {
  %alpha = "tf.Const"() {value = #tf_type.placeholder<"alpha">} : () -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_positive = "tf.Greater"(%x, %zero) : (!float, !float) -> !bool
  %leak = "tf.Mul"(%dy, %alpha) : (!float, !float) -> !float
  %dx = "tf.SelectV2"(%is_positive, %dy, %leak) : (!bool, !float, !float) -> !float
  return %dx : !float
}

func.func @elu_grad(%dy: !float, %y: !float) -> !float attributes {
    replaces = "EluGrad",
    why = "The slope is y + 1 below zero, and 1 elsewhere."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_negative = "tf.Less"(%y, %zero) : (!float, !float) -> !bool
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %slope = "tf.AddV2"(%y, %one) : (!float, !float) -> !float
  %left = "tf.Mul"(%slope, %dy) : (!float, !float) -> !float
  %dx = "tf.SelectV2"(%is_negative, %left, %dy) : (!bool, !float, !float) -> !float
  return %dx : !float
}

func.func @selu_grad(%dy: !float, %y: !float) -> !float attributes {
    replaces = "SeluGrad",
    why = "The slope is y + scale alpha below zero, and scale elsewhere."} {
  %scale = "tf.Const"() {value = dense<1.0507009873554805> : tensor<f32>} : () -> !float
  %scaled_alpha = "tf.Const"() {value = dense<1.7580993408473768> : tensor<f32>} : () -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_negative = "tf.Less"(%y, %zero) : (!float, !float) -> !bool
  %curve = "tf.AddV2"(%y, %scaled_alpha) : (!float, !float) -> !float
  %slope = "tf.SelectV2"(%is_negative, %curve, %scale) : (!bool, !float, !float) -> !float
  %dx = "tf.Mul"(%dy, %slope) : (!float, !float) -> !float
  return %dx : !float
}

func.func @softplus_grad(%dy: !float, %x: !float) -> !float attributes {
    replaces = "SoftplusGrad",
    why = "The slope is 1 / (1 + exp(-x))."} {
  %exponent = "tf.Neg"(%x) : (!float) -> !float
  %power = "tf.Exp"(%exponent) : (!float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %divisor = "tf.AddV2"(%power, %one) : (!float, !float) -> !float
  %dx = "tf.RealDiv"(%dy, %divisor) : (!float, !float) -> !float
  return %dx : !float
}

func.func @softsign_grad(%dy: !float, %x: !float) -> !float attributes {
    replaces = "SoftsignGrad",
    why = "The slope is 1 / (1 + |x|)^2."} {
  %size = "tf.Abs"(%x) : (!float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %base = "tf.AddV2"(%size, %one) : (!float, !float) -> !float
  %divisor = "tf.Square"(%base) : (!float) -> !float
  %dx = "tf.RealDiv"(%dy, %divisor) : (!float, !float) -> !float
  return %dx : !float
}

func.func @tanh_grad(%y: !float, %dy: !float) -> !float attributes {
    replaces = "TanhGrad",
    why = "The slope is 1 - y^2."} {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %below = "tf.Sub"(%one, %y) : (!float, !float) -> !float
  %above = "tf.AddV2"(%y, %one) : (!float, !float) -> !float
  %slope = "tf.Mul"(%below, %above) : (!float, !float) -> !float
  %dx = "tf.Mul"(%dy, %slope) : (!float, !float) -> !float
  return %dx : !float
}

func.func @sigmoid_grad(%y: !float, %dy: !float) -> !float attributes {
    replaces = "SigmoidGrad",
    why = "The slope is y (1 - y)."} {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %rest = "tf.Sub"(%one, %y) : (!float, !float) -> !float
  %slope = "tf.Mul"(%y, %rest) : (!float, !float) -> !float
  %dx = "tf.Mul"(%dy, %slope) : (!float, !float) -> !float
  return %dx : !float
}

func.func @sqrt_grad(%y: !float, %dy: !float) -> !float attributes {
    replaces = "SqrtGrad",
    why = "The slope is 1 / (2 y)."} {
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %halved = "tf.Mul"(%dy, %half) : (!float, !float) -> !float
  %scaled = "tf.RealDiv"(%halved, %y) : (!float, !float) -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_zero = "tf.Equal"(%dy, %zero) : (!float, !float) -> !bool
  %dx = "tf.SelectV2"(%is_zero, %zero, %scaled) : (!bool, !float, !float) -> !float
  return %dx : !float
}

func.func @rsqrt_grad(%y: !float, %dy: !float) -> !float attributes {
    replaces = "RsqrtGrad",
    why = "The slope is -y^3 / 2."} {
  %minus_half = "tf.Const"() {value = dense<-0.5> : tensor<f32>} : () -> !float
  %square = "tf.Square"(%y) : (!float) -> !float
  %halved = "tf.Mul"(%square, %minus_half) : (!float, !float) -> !float
  %part = "tf.Mul"(%dy, %y) : (!float, !float) -> !float
  %scaled = "tf.Mul"(%halved, %part) : (!float, !float) -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_zero = "tf.Equal"(%dy, %zero) : (!float, !float) -> !bool
  %dx = "tf.SelectV2"(%is_zero, %zero, %scaled) : (!bool, !float, !float) -> !float
  return %dx : !float
}

func.func @reciprocal_grad(%y: !float, %dy: !float) -> !float attributes {
    replaces = "ReciprocalGrad",
    why = "The slope is -y^2."} {
  %square = "tf.Square"(%y) : (!float) -> !float
  %slope = "tf.Neg"(%square) : (!float) -> !float
  %scaled = "tf.Mul"(%dy, %slope) : (!float, !float) -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_zero = "tf.Equal"(%dy, %zero) : (!float, !float) -> !bool
  %dx = "tf.SelectV2"(%is_zero, %zero, %scaled) : (!bool, !float, !float) -> !float
  return %dx : !float
}

func.func @inv_grad(%y: !float, %dy: !float) -> !float attributes {
    replaces = "InvGrad",
    why = "It is the older name of ReciprocalGrad."} {
  %dx = "tf.ReciprocalGrad"(%y, %dy) : (!float, !float) -> !float
  return %dx : !float
}
