// Activations.

!float = tensor<*xf32>
!bool = tensor<*xi1>
!int = tensor<*xi32>

func.func @softsign(%x: !float) -> !float attributes {
    replaces = "Softsign",
    why = "It is x / (1 + |x|)."} {
  %size = "tf.Abs"(%x) : (!float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %divisor = "tf.AddV2"(%size, %one) : (!float, !float) -> !float
  %y = "tf.RealDiv"(%x, %divisor) : (!float, !float) -> !float
  return %y : !float
}

func.func @softplus(%x: !float) -> !float attributes {
    replaces = "Softplus",
    why = "It is max(x, 0) + log1p(exp(-|x|)), which cannot overflow."} {
  %size = "tf.Abs"(%x) : (!float) -> !float
  %exponent = "tf.Neg"(%size) : (!float) -> !float
  %power = "tf.Exp"(%exponent) : (!float) -> !float
  %excess = "tf.Log1p"(%power) : (!float) -> !float
  %positive = "tf.Relu"(%x) : (!float) -> !float
  %y = "tf.AddV2"(%positive, %excess) : (!float, !float) -> !float
  return %y : !float
}

func.func @elu(%x: !float) -> !float attributes {
    replaces = "Elu",
    why = "It is expm1(x) below zero, and x elsewhere."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_negative = "tf.Less"(%x, %zero) : (!float, !float) -> !bool
  %curve = "tf.Expm1"(%x) : (!float) -> !float
  %y = "tf.SelectV2"(%is_negative, %curve, %x) : (!bool, !float, !float) -> !float
  return %y : !float
}

func.func @selu(%x: !float) -> !float attributes {
    replaces = "Selu",
    why = "It is an Elu whose two sides are scaled."} {
  %scale = "tf.Const"() {value = dense<1.0507009873554805> : tensor<f32>} : () -> !float
  %scaled_alpha = "tf.Const"() {value = dense<1.7580993408473768> : tensor<f32>} : () -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_negative = "tf.Less"(%x, %zero) : (!float, !float) -> !bool
  %curve = "tf.Expm1"(%x) : (!float) -> !float
  %left = "tf.Mul"(%curve, %scaled_alpha) : (!float, !float) -> !float
  %right = "tf.Mul"(%x, %scale) : (!float, !float) -> !float
  %y = "tf.SelectV2"(%is_negative, %left, %right) : (!bool, !float, !float) -> !float
  return %y : !float
}

func.func @leaky_relu(%x: !float) -> !float attributes {
    replaces = "LeakyRelu",
    why = "It is x above zero, and alpha x elsewhere."} {
  %alpha = "tf.Const"() {value = #tf_type.placeholder<"alpha">} : () -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_positive = "tf.Greater"(%x, %zero) : (!float, !float) -> !bool
  %leak = "tf.Mul"(%x, %alpha) : (!float, !float) -> !float
  %y = "tf.SelectV2"(%is_positive, %x, %leak) : (!bool, !float, !float) -> !float
  return %y : !float
}

func.func @relu(%x: !float) -> !float attributes {
    replaces = "Relu", dtypes = [f16, bf16, f32, f64, i8, i16, i32, i64],
    why = "It is max(x, 0)."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %y = "tf.Maximum"(%x, %zero) : (!float, !float) -> !float
  return %y : !float
}

func.func @relu6(%x: !float) -> !float attributes {
    replaces = "Relu6", dtypes = [f16, bf16, f32, f64, i8, i16, i32, i64],
    why = "It is min(max(x, 0), 6)."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %positive = "tf.Maximum"(%x, %zero) : (!float, !float) -> !float
  %six = "tf.Const"() {value = dense<6.0> : tensor<f32>} : () -> !float
  %y = "tf.Minimum"(%positive, %six) : (!float, !float) -> !float
  return %y : !float
}

func.func @log_softmax(%x: !float) -> !float attributes {
    replaces = "LogSoftmax",
    why = "It is x - log(sum(exp(x))) along the last axis, with the largest taken out first."} {
  %axis = "tf.Const"() {value = dense<[-1]> : tensor<1xi32>} : () -> !int
  %largest = "tf.Max"(%x, %axis) {keep_dims = true} : (!float, !int) -> !float
  %shifted = "tf.Sub"(%x, %largest) : (!float, !float) -> !float
  %power = "tf.Exp"(%shifted) : (!float) -> !float
  %total = "tf.Sum"(%power, %axis) {keep_dims = true} : (!float, !int) -> !float
  %log = "tf.Log"(%total) : (!float) -> !float
  %y = "tf.Sub"(%shifted, %log) : (!float, !float) -> !float
  return %y : !float
}

func.func @softmax_cross_entropy(%logits: !float, %labels: !float) -> (!float, !float) attributes {
    replaces = "SoftmaxCrossEntropyWithLogits",
    why = "The loss is -sum(labels log_softmax(logits)), and its gradient is softmax(logits) - labels."} {
  %axis = "tf.Const"() {value = dense<[-1]> : tensor<1xi32>} : () -> !int
  %zeros = "tf.ZerosLike"(%labels) : (!float) -> !float
  %wide = "tf.Sub"(%logits, %zeros) : (!float, !float) -> !float
  %logs = "tf.LogSoftmax"(%wide) : (!float) -> !float
  %surprise = "tf.Neg"(%logs) : (!float) -> !float
  %terms = "tf.Mul"(%labels, %surprise) : (!float, !float) -> !float
  %loss = "tf.Sum"(%terms, %axis) : (!float, !int) -> !float
  %chances = "tf.Softmax"(%wide) : (!float) -> !float
  %gradient = "tf.Sub"(%chances, %labels) : (!float, !float) -> !float
  return %loss, %gradient : !float, !float
}
