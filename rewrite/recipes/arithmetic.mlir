// Division, rounding and tests of floats, and a few ops that work along an axis.

!float = tensor<*xf32>
!bool = tensor<*xi1>
!int = tensor<*xi32>

func.func @reciprocal(%x: !float) -> !float attributes {
    replaces = "Reciprocal",
    why = "It is 1 / x."} {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %y = "tf.RealDiv"(%one, %x) : (!float, !float) -> !float
  return %y : !float
}

func.func @rsqrt(%x: !float) -> !float attributes {
    replaces = "Rsqrt",
    why = "It is 1 / sqrt(x)."} {
  %root = "tf.Sqrt"(%x) : (!float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %y = "tf.RealDiv"(%one, %root) : (!float, !float) -> !float
  return %y : !float
}

func.func @square(%x: !float) -> !float attributes {
    replaces = "Square", dtypes = [f16, bf16, f32, f64, i8, i16, i32, i64, complex<f32>, complex<f64>],
    why = "It is x x."} {
  %y = "tf.Mul"(%x, %x) : (!float, !float) -> !float
  return %y : !float
}

func.func @squared_difference(%x: !float, %y: !float) -> !float attributes {
    replaces = "SquaredDifference", dtypes = [f16, bf16, f32, f64, i32, i64],
    why = "It is (x - y)^2."} {
  %difference = "tf.Sub"(%x, %y) : (!float, !float) -> !float
  %z = "tf.Mul"(%difference, %difference) : (!float, !float) -> !float
  return %z : !float
}

func.func @div_no_nan(%x: !float, %y: !float) -> !float attributes {
    replaces = "DivNoNan",
    why = "It is x / y, or 0 where y is 0."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_zero = "tf.Equal"(%y, %zero) : (!float, !float) -> !bool
  %quotient = "tf.RealDiv"(%x, %y) : (!float, !float) -> !float
  %z = "tf.SelectV2"(%is_zero, %zero, %quotient) : (!bool, !float, !float) -> !float
  return %z : !float
}

func.func @mul_no_nan(%x: !float, %y: !float) -> !float attributes {
    replaces = "MulNoNan",
    why = "It is x y, or 0 where y is 0."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_zero = "tf.Equal"(%y, %zero) : (!float, !float) -> !bool
  %product = "tf.Mul"(%x, %y) : (!float, !float) -> !float
  %z = "tf.SelectV2"(%is_zero, %zero, %product) : (!bool, !float, !float) -> !float
  return %z : !float
}

func.func @xdivy(%x: !float, %y: !float) -> !float attributes {
    replaces = "Xdivy",
    why = "It is x / y, or 0 where x is 0."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_zero = "tf.Equal"(%x, %zero) : (!float, !float) -> !bool
  %quotient = "tf.RealDiv"(%x, %y) : (!float, !float) -> !float
  %z = "tf.SelectV2"(%is_zero, %zero, %quotient) : (!bool, !float, !float) -> !float
  return %z : !float
}

func.func @xlogy(%x: !float, %y: !float) -> !float attributes {
    replaces = "Xlogy",
    why = "It is x log(y), or 0 where x is 0."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_zero = "tf.Equal"(%x, %zero) : (!float, !float) -> !bool
  %log = "tf.Log"(%y) : (!float) -> !float
  %product = "tf.Mul"(%x, %log) : (!float, !float) -> !float
  %z = "tf.SelectV2"(%is_zero, %zero, %product) : (!bool, !float, !float) -> !float
  return %z : !float
}

func.func @xlog1py(%x: !float, %y: !float) -> !float attributes {
    replaces = "Xlog1py",
    why = "It is x log1p(y), or 0 where x is 0."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_zero = "tf.Equal"(%x, %zero) : (!float, !float) -> !bool
  %log = "tf.Log1p"(%y) : (!float) -> !float
  %product = "tf.Mul"(%x, %log) : (!float, !float) -> !float
  %z = "tf.SelectV2"(%is_zero, %zero, %product) : (!bool, !float, !float) -> !float
  return %z : !float
}

func.func @mod(%x: !float, %y: !float) -> !float attributes {
    replaces = "Mod",
    why = "It is the remainder of |x| by |y|, with the sign of x."} {
  %dividend = "tf.Abs"(%x) : (!float) -> !float
  %divisor = "tf.Abs"(%y) : (!float) -> !float
  %remainder = "tf.FloorMod"(%dividend, %divisor) : (!float, !float) -> !float
  %sign = "tf.Sign"(%x) : (!float) -> !float
  %z = "tf.Mul"(%remainder, %sign) : (!float, !float) -> !float
  return %z : !float
}

func.func @truncate_mod(%x: !float, %y: !float) -> !float attributes {
    replaces = "TruncateMod", dtypes = [f32, f64, i32, i64],
    why = "It is another name of Mod."} {
  %z = "tf.Mod"(%x, %y) : (!float, !float) -> !float
  return %z : !float
}

func.func @truncate_div(%x: !float, %y: !float) -> !float attributes {
    replaces = "TruncateDiv",
    why = "It is x / y, rounded towards zero."} {
  %quotient = "tf.RealDiv"(%x, %y) : (!float, !float) -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_negative = "tf.Less"(%quotient, %zero) : (!float, !float) -> !bool
  %up = "tf.Ceil"(%quotient) : (!float) -> !float
  %down = "tf.Floor"(%quotient) : (!float) -> !float
  %z = "tf.SelectV2"(%is_negative, %up, %down) : (!bool, !float, !float) -> !float
  return %z : !float
}

func.func @rint(%x: !float) -> !float attributes {
    replaces = "Rint",
    why = "Round too takes a half to the even number."} {
  %y = "tf.Round"(%x) : (!float) -> !float
  return %y : !float
}

func.func @round(%x: !float) -> !float attributes {
    replaces = "Round",
    why = "It is the floor, or the next number if that is nearer, or as near and even."} {
  %down = "tf.Floor"(%x) : (!float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %up = "tf.AddV2"(%down, %one) : (!float, !float) -> !float
  %fraction = "tf.Sub"(%x, %down) : (!float, !float) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %is_nearer = "tf.Greater"(%fraction, %half) : (!float, !float) -> !bool
  %is_tie = "tf.Equal"(%fraction, %half) : (!float, !float) -> !bool
  %halved = "tf.Mul"(%down, %half) : (!float, !float) -> !float
  %pairs = "tf.Floor"(%halved) : (!float) -> !float
  %is_odd = "tf.Less"(%pairs, %halved) : (!float, !float) -> !bool
  %breaks_tie = "tf.LogicalAnd"(%is_tie, %is_odd) : (!bool, !bool) -> !bool
  %goes_up = "tf.LogicalOr"(%is_nearer, %breaks_tie) : (!bool, !bool) -> !bool
  %y = "tf.SelectV2"(%goes_up, %up, %down) : (!bool, !float, !float) -> !float
  return %y : !float
}

func.func @is_nan(%x: !float) -> !bool attributes {
    replaces = "IsNan",
    why = "Only NaN differs from itself."} {
  %y = "tf.NotEqual"(%x, %x) : (!float, !float) -> !bool
  return %y : !bool
}

func.func @is_inf(%x: !float) -> !bool attributes {
    replaces = "IsInf",
    why = "Above 1, only infinity is its own half."} {
  // TFLite's converter would make a constant infinity finite.
  %size = "tf.Abs"(%x) : (!float) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %halved = "tf.Mul"(%size, %half) : (!float, !float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %is_large = "tf.Greater"(%size, %one) : (!float, !float) -> !bool
  %stays = "tf.Equal"(%halved, %size) : (!float, !float) -> !bool
  %y = "tf.LogicalAnd"(%is_large, %stays) : (!bool, !bool) -> !bool
  return %y : !bool
}

func.func @is_finite(%x: !float) -> !bool attributes {
    replaces = "IsFinite",
    why = "A finite size is below 1, or above its own half."} {
  %size = "tf.Abs"(%x) : (!float) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %halved = "tf.Mul"(%size, %half) : (!float, !float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %is_small = "tf.Less"(%size, %one) : (!float, !float) -> !bool
  %shrinks = "tf.Less"(%halved, %size) : (!float, !float) -> !bool
  %y = "tf.LogicalOr"(%is_small, %shrinks) : (!bool, !bool) -> !bool
  return %y : !bool
}

func.func @approximate_equal(%x: !float, %y: !float) -> !bool attributes {
    replaces = "ApproximateEqual",
    why = "It asks whether |x - y| is below the tolerance."} {
  %tolerance = "tf.Const"() {value = #tf_type.placeholder<"tolerance">} : () -> !float
  %difference = "tf.Sub"(%x, %y) : (!float, !float) -> !float
  %distance = "tf.Abs"(%difference) : (!float) -> !float
  %z = "tf.Less"(%distance, %tolerance) : (!float, !float) -> !bool
  return %z : !bool
}

func.func @ones_like(%x: !float) -> !float attributes {
    replaces = "OnesLike", dtypes = [f16, bf16, f32, f64, i1, i8, i16, i32, i64, ui8],
    why = "It fills the shape of x with ones."} {
  %shape = "tf.Shape"(%x) : (!float) -> !int
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %y = "tf.Fill"(%shape, %one) : (!int, !float) -> !float
  return %y : !float
}

func.func @zeros_like(%x: !float) -> !float attributes {
    replaces = "ZerosLike", dtypes = [f16, bf16, f32, f64, i1, i8, i16, i32, i64, ui8],
    why = "It fills the shape of x with zeros."} {
  %shape = "tf.Shape"(%x) : (!float) -> !int
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %y = "tf.Fill"(%shape, %zero) : (!int, !float) -> !float
  return %y : !float
}

func.func @clip(%x: !float, %low: !float, %high: !float) -> !float attributes {
    replaces = "ClipByValue",
    why = "It is max(min(x, high), low), by comparisons that let a NaN through."} {
  %is_above = "tf.Greater"(%x, %high) : (!float, !float) -> !bool
  %capped = "tf.SelectV2"(%is_above, %high, %x) : (!bool, !float, !float) -> !float
  %is_below = "tf.Less"(%capped, %low) : (!float, !float) -> !bool
  %y = "tf.SelectV2"(%is_below, %low, %capped) : (!bool, !float, !float) -> !float
  return %y : !float
}

func.func @clip_integer(%x: !int, %low: !int, %high: !int) -> !int attributes {
    replaces = "ClipByValue", dtypes = [i8, i16, i32, i64, ui8],
    why = "It is max(min(x, high), low)."} {
  %capped = "tf.Minimum"(%x, %high) : (!int, !int) -> !int
  %y = "tf.Maximum"(%capped, %low) : (!int, !int) -> !int
  return %y : !int
}

func.func @l2_loss(%x: !float) -> !float attributes {
    replaces = "L2Loss",
    why = "It is half of the sum of the squares."} {
  %all = "tf.Const"() {value = dense<[-1]> : tensor<1xi32>} : () -> !int
  %axis = "tf.Const"() {value = dense<[0]> : tensor<1xi32>} : () -> !int
  %flat = "tf.Reshape"(%x, %all) : (!float, !int) -> !float
  %squares = "tf.Square"(%flat) : (!float) -> !float
  %total = "tf.Sum"(%squares, %axis) : (!float, !int) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %y = "tf.Mul"(%total, %half) : (!float, !float) -> !float
  return %y : !float
}

func.func @cross(%a: !float, %b: !float) -> !float attributes {
    replaces = "Cross", dtypes = [f16, bf16, f32, f64, i32, i64],
    why = "Each part of the product is a difference of two products of the other parts."} {
  %a0, %a1, %a2 = "tf.Unpack"(%a) {axis = -1 : i64} : (!float) -> (!float, !float, !float)
  %b0, %b1, %b2 = "tf.Unpack"(%b) {axis = -1 : i64} : (!float) -> (!float, !float, !float)
  %p12 = "tf.Mul"(%a1, %b2) : (!float, !float) -> !float
  %p21 = "tf.Mul"(%a2, %b1) : (!float, !float) -> !float
  %c0 = "tf.Sub"(%p12, %p21) : (!float, !float) -> !float
  %p20 = "tf.Mul"(%a2, %b0) : (!float, !float) -> !float
  %p02 = "tf.Mul"(%a0, %b2) : (!float, !float) -> !float
  %c1 = "tf.Sub"(%p20, %p02) : (!float, !float) -> !float
  %p01 = "tf.Mul"(%a0, %b1) : (!float, !float) -> !float
  %p10 = "tf.Mul"(%a1, %b0) : (!float, !float) -> !float
  %c2 = "tf.Sub"(%p01, %p10) : (!float, !float) -> !float
  %c = "tf.Pack"(%c0, %c1, %c2) {axis = -1 : i64} : (!float, !float, !float) -> !float
  return %c : !float
}
