// Trigonometric and hyperbolic functions, and their inverses. TFLite's converter makes Log1p and
// Expm1 into sums that lose small arguments, so no recipe here uses them. Its Atan2 does not
// broadcast.

!float = tensor<*xf32>
!bool = tensor<*xi1>

func.func @tan(%x: !float) -> !float attributes {
    replaces = "Tan",
    why = "It is sin(x) / cos(x)."} {
  %sine = "tf.Sin"(%x) : (!float) -> !float
  %cosine = "tf.Cos"(%x) : (!float) -> !float
  %y = "tf.RealDiv"(%sine, %cosine) : (!float, !float) -> !float
  return %y : !float
}

func.func @atan(%x: !float) -> !float attributes {
    replaces = "Atan",
    why = "It is atan2(x, 1)."} {
  %ones = "tf.OnesLike"(%x) : (!float) -> !float
  %y = "tf.Atan2"(%x, %ones) : (!float, !float) -> !float
  return %y : !float
}

func.func @asin(%x: !float) -> !float attributes {
    replaces = "Asin",
    why = "It is the angle whose sine is x and whose cosine is sqrt((1 - x) (1 + x))."} {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %below = "tf.Sub"(%one, %x) : (!float, !float) -> !float
  %above = "tf.AddV2"(%x, %one) : (!float, !float) -> !float
  %square = "tf.Mul"(%below, %above) : (!float, !float) -> !float
  %cosine = "tf.Sqrt"(%square) : (!float) -> !float
  %y = "tf.Atan2"(%x, %cosine) : (!float, !float) -> !float
  return %y : !float
}

func.func @acos(%x: !float) -> !float attributes {
    replaces = "Acos",
    why = "It is the angle whose cosine is x and whose sine is sqrt((1 - x) (1 + x))."} {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %below = "tf.Sub"(%one, %x) : (!float, !float) -> !float
  %above = "tf.AddV2"(%x, %one) : (!float, !float) -> !float
  %square = "tf.Mul"(%below, %above) : (!float, !float) -> !float
  %sine = "tf.Sqrt"(%square) : (!float) -> !float
  %y = "tf.Atan2"(%sine, %x) : (!float, !float) -> !float
  return %y : !float
}

func.func @atan2(%y: !float, %x: !float) -> !float attributes {
    replaces = "Atan2",
    why = "It is atan(|y / x|), moved to the quadrant of x and y."} {
  %height = "tf.Abs"(%y) : (!float) -> !float
  %width = "tf.Abs"(%x) : (!float) -> !float
  %ratio = "tf.RealDiv"(%height, %width) : (!float, !float) -> !float
  // 0 / 0 and inf / inf have angles too.
  %is_diagonal = "tf.Equal"(%height, %width) : (!float, !float) -> !bool
  %diagonal = "tf.Sign"(%height) : (!float) -> !float
  %slope = "tf.SelectV2"(%is_diagonal, %diagonal, %ratio) : (!bool, !float, !float) -> !float
  %acute = "tf.Atan"(%slope) : (!float) -> !float
  // Adding the reciprocal tells -0 from 0.
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %x_inverse = "tf.RealDiv"(%one, %x) : (!float, !float) -> !float
  %x_side = "tf.AddV2"(%x, %x_inverse) : (!float, !float) -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_left = "tf.Less"(%x_side, %zero) : (!float, !float) -> !bool
  %y_inverse = "tf.RealDiv"(%one, %y) : (!float, !float) -> !float
  %y_side = "tf.AddV2"(%y, %y_inverse) : (!float, !float) -> !float
  %is_below = "tf.Less"(%y_side, %zero) : (!float, !float) -> !bool
  %pi = "tf.Const"() {value = dense<3.141592653589793> : tensor<f32>} : () -> !float
  %obtuse = "tf.Sub"(%pi, %acute) : (!float, !float) -> !float
  %upper = "tf.SelectV2"(%is_left, %obtuse, %acute) : (!bool, !float, !float) -> !float
  %lower = "tf.Neg"(%upper) : (!float) -> !float
  %angle = "tf.SelectV2"(%is_below, %lower, %upper) : (!bool, !float, !float) -> !float
  return %angle : !float
}

func.func @cosh(%x: !float) -> !float attributes {
    replaces = "Cosh",
    why = "It is (exp(x) + exp(-x)) / 2, made from exp(|x| / 2) so that it overflows no sooner."} {
  %size = "tf.Abs"(%x) : (!float) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %exponent = "tf.Mul"(%size, %half) : (!float, !float) -> !float
  %root = "tf.Exp"(%exponent) : (!float) -> !float
  %inverse = "tf.RealDiv"(%half, %root) : (!float, !float) -> !float
  %small = "tf.RealDiv"(%inverse, %root) : (!float, !float) -> !float
  %halved = "tf.Mul"(%root, %half) : (!float, !float) -> !float
  %large = "tf.Mul"(%halved, %root) : (!float, !float) -> !float
  %y = "tf.AddV2"(%large, %small) : (!float, !float) -> !float
  return %y : !float
}

func.func @sinh(%x: !float) -> !float attributes {
    replaces = "Sinh",
    why = "It is tanh(x) cosh(x), in which nothing cancels."} {
  %ratio = "tf.Tanh"(%x) : (!float) -> !float
  %cosine = "tf.Cosh"(%x) : (!float) -> !float
  %y = "tf.Mul"(%ratio, %cosine) : (!float, !float) -> !float
  return %y : !float
}

func.func @atanh(%x: !float) -> !float attributes {
    replaces = "Atanh", dtypes = [f32, f64], relative_error = 1.0e-6,
    why = "It is log((1 + x) / (1 - x)) / 2, or its series near zero."} {
  %square = "tf.Square"(%x) : (!float) -> !float
  %series_c5 = "tf.Const"() {value = dense<0.09090909090909091> : tensor<f32>} : () -> !float
  %series_m4 = "tf.Mul"(%series_c5, %square) : (!float, !float) -> !float
  %series_c4 = "tf.Const"() {value = dense<0.1111111111111111> : tensor<f32>} : () -> !float
  %series_s4 = "tf.AddV2"(%series_m4, %series_c4) : (!float, !float) -> !float
  %series_m3 = "tf.Mul"(%series_s4, %square) : (!float, !float) -> !float
  %series_c3 = "tf.Const"() {value = dense<0.14285714285714285> : tensor<f32>} : () -> !float
  %series_s3 = "tf.AddV2"(%series_m3, %series_c3) : (!float, !float) -> !float
  %series_m2 = "tf.Mul"(%series_s3, %square) : (!float, !float) -> !float
  %series_c2 = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> !float
  %series_s2 = "tf.AddV2"(%series_m2, %series_c2) : (!float, !float) -> !float
  %series_m1 = "tf.Mul"(%series_s2, %square) : (!float, !float) -> !float
  %series_c1 = "tf.Const"() {value = dense<0.3333333333333333> : tensor<f32>} : () -> !float
  %series_s1 = "tf.AddV2"(%series_m1, %series_c1) : (!float, !float) -> !float
  %series_m0 = "tf.Mul"(%series_s1, %square) : (!float, !float) -> !float
  %series_c0 = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %series = "tf.AddV2"(%series_m0, %series_c0) : (!float, !float) -> !float
  %near = "tf.Mul"(%series, %x) : (!float, !float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %above = "tf.AddV2"(%x, %one) : (!float, !float) -> !float
  %below = "tf.Sub"(%one, %x) : (!float, !float) -> !float
  %ratio = "tf.RealDiv"(%above, %below) : (!float, !float) -> !float
  %log = "tf.Log"(%ratio) : (!float) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %far = "tf.Mul"(%log, %half) : (!float, !float) -> !float
  %size = "tf.Abs"(%x) : (!float) -> !float
  %quarter = "tf.Const"() {value = dense<0.25> : tensor<f32>} : () -> !float
  %is_near = "tf.Less"(%size, %quarter) : (!float, !float) -> !bool
  %y = "tf.SelectV2"(%is_near, %near, %far) : (!bool, !float, !float) -> !float
  return %y : !float
}

func.func @asinh(%x: !float) -> !float attributes {
    replaces = "Asinh", dtypes = [f32, f64], relative_error = 1.0e-6,
    why = "It is log(|x| + sqrt(x^2 + 1)) with the sign of x, or its series near zero."} {
  %square = "tf.Square"(%x) : (!float) -> !float
  %series_c4 = "tf.Const"() {value = dense<0.030381944444444444> : tensor<f32>} : () -> !float
  %series_m3 = "tf.Mul"(%series_c4, %square) : (!float, !float) -> !float
  %series_c3 = "tf.Const"() {value = dense<-0.044642857142857144> : tensor<f32>} : () -> !float
  %series_s3 = "tf.AddV2"(%series_m3, %series_c3) : (!float, !float) -> !float
  %series_m2 = "tf.Mul"(%series_s3, %square) : (!float, !float) -> !float
  %series_c2 = "tf.Const"() {value = dense<0.075> : tensor<f32>} : () -> !float
  %series_s2 = "tf.AddV2"(%series_m2, %series_c2) : (!float, !float) -> !float
  %series_m1 = "tf.Mul"(%series_s2, %square) : (!float, !float) -> !float
  %series_c1 = "tf.Const"() {value = dense<-0.16666666666666666> : tensor<f32>} : () -> !float
  %series_s1 = "tf.AddV2"(%series_m1, %series_c1) : (!float, !float) -> !float
  %series_m0 = "tf.Mul"(%series_s1, %square) : (!float, !float) -> !float
  %series_c0 = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %series = "tf.AddV2"(%series_m0, %series_c0) : (!float, !float) -> !float
  %near = "tf.Mul"(%series, %x) : (!float, !float) -> !float
  %size = "tf.Abs"(%x) : (!float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %radicand = "tf.AddV2"(%square, %one) : (!float, !float) -> !float
  %root = "tf.Sqrt"(%radicand) : (!float) -> !float
  %sum = "tf.AddV2"(%size, %root) : (!float, !float) -> !float
  %middle = "tf.Log"(%sum) : (!float) -> !float
  // The square of a huge number overflows.
  %huge = "tf.Const"() {value = dense<1.0e9> : tensor<f32>} : () -> !float
  %is_huge = "tf.Greater"(%size, %huge) : (!float, !float) -> !bool
  %log = "tf.Log"(%size) : (!float) -> !float
  %log_two = "tf.Const"() {value = dense<0.6931471805599453> : tensor<f32>} : () -> !float
  %outer = "tf.AddV2"(%log, %log_two) : (!float, !float) -> !float
  %magnitude = "tf.SelectV2"(%is_huge, %outer, %middle) : (!bool, !float, !float) -> !float
  %sign = "tf.Sign"(%x) : (!float) -> !float
  %far = "tf.Mul"(%magnitude, %sign) : (!float, !float) -> !float
  %quarter = "tf.Const"() {value = dense<0.25> : tensor<f32>} : () -> !float
  %is_near = "tf.Less"(%size, %quarter) : (!float, !float) -> !bool
  %y = "tf.SelectV2"(%is_near, %near, %far) : (!bool, !float, !float) -> !float
  return %y : !float
}

func.func @acosh(%x: !float) -> !float attributes {
    replaces = "Acosh",
    why = "It is 2 asinh(sqrt((x - 1) / 2)), in which nothing cancels."} {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %excess = "tf.Sub"(%x, %one) : (!float, !float) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %halved = "tf.Mul"(%excess, %half) : (!float, !float) -> !float
  %root = "tf.Sqrt"(%halved) : (!float) -> !float
  %angle = "tf.Asinh"(%root) : (!float) -> !float
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> !float
  %near = "tf.Mul"(%angle, %two) : (!float, !float) -> !float
  // TFLite's square root of infinity is NaN.
  %huge = "tf.Const"() {value = dense<1.0e9> : tensor<f32>} : () -> !float
  %is_huge = "tf.Greater"(%x, %huge) : (!float, !float) -> !bool
  %log = "tf.Log"(%x) : (!float) -> !float
  %log_two = "tf.Const"() {value = dense<0.6931471805599453> : tensor<f32>} : () -> !float
  %far = "tf.AddV2"(%log, %log_two) : (!float, !float) -> !float
  %y = "tf.SelectV2"(%is_huge, %far, %near) : (!bool, !float, !float) -> !float
  return %y : !float
}

func.func @expm1(%x: !float) -> !float attributes {
    replaces = "Expm1",
    why = "It is tanh(x / 2) (exp(x) + 1), in which nothing cancels."} {
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %halved = "tf.Mul"(%x, %half) : (!float, !float) -> !float
  %ratio = "tf.Tanh"(%halved) : (!float) -> !float
  %power = "tf.Exp"(%x) : (!float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %sum = "tf.AddV2"(%power, %one) : (!float, !float) -> !float
  %y = "tf.Mul"(%ratio, %sum) : (!float, !float) -> !float
  return %y : !float
}

func.func @log1p(%x: !float) -> !float attributes {
    replaces = "Log1p",
    why = "It is log(1 + x), or 2 atanh(x / (2 + x)) near zero."} {
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> !float
  %divisor = "tf.AddV2"(%x, %two) : (!float, !float) -> !float
  %ratio = "tf.RealDiv"(%x, %divisor) : (!float, !float) -> !float
  %angle = "tf.Atanh"(%ratio) : (!float) -> !float
  %near = "tf.Mul"(%angle, %two) : (!float, !float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %sum = "tf.AddV2"(%x, %one) : (!float, !float) -> !float
  %far = "tf.Log"(%sum) : (!float) -> !float
  %size = "tf.Abs"(%x) : (!float) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %is_near = "tf.Less"(%size, %half) : (!float, !float) -> !bool
  %y = "tf.SelectV2"(%is_near, %near, %far) : (!bool, !float, !float) -> !float
  return %y : !float
}
