// Error and gamma functions. Each polynomial is a minimax fit or a series, in Horner's form: %p_c2
// is the coefficient of degree 2 in %p.

!float = tensor<*xf32>
!bool = tensor<*xi1>

func.func @erf(%x: !float) -> !float attributes {
    replaces = "Erf", dtypes = [f32, f64], relative_error = 1.0e-6,
    why = "It is tanh(x p(x^2)) for a fitted polynomial p."} {
  %square = "tf.Square"(%x) : (!float) -> !float
  %limit = "tf.Const"() {value = dense<16.0> : tensor<f32>} : () -> !float
  %bounded = "tf.Minimum"(%square, %limit) : (!float, !float) -> !float
  %p_c6 = "tf.Const"() {value = dense<1.418521290e-07> : tensor<f32>} : () -> !float
  %p_m5 = "tf.Mul"(%p_c6, %bounded) : (!float, !float) -> !float
  %p_c5 = "tf.Const"() {value = dense<-5.668473395e-06> : tensor<f32>} : () -> !float
  %p_s5 = "tf.AddV2"(%p_m5, %p_c5) : (!float, !float) -> !float
  %p_m4 = "tf.Mul"(%p_s5, %bounded) : (!float, !float) -> !float
  %p_c4 = "tf.Const"() {value = dense<8.763730970e-05> : tensor<f32>} : () -> !float
  %p_s4 = "tf.AddV2"(%p_m4, %p_c4) : (!float, !float) -> !float
  %p_m3 = "tf.Mul"(%p_s4, %bounded) : (!float, !float) -> !float
  %p_c3 = "tf.Const"() {value = dense<-6.197845992e-04> : tensor<f32>} : () -> !float
  %p_s3 = "tf.AddV2"(%p_m3, %p_c3) : (!float, !float) -> !float
  %p_m2 = "tf.Mul"(%p_s3, %bounded) : (!float, !float) -> !float
  %p_c2 = "tf.Const"() {value = dense<-1.918308887e-04> : tensor<f32>} : () -> !float
  %p_s2 = "tf.AddV2"(%p_m2, %p_c2) : (!float, !float) -> !float
  %p_m1 = "tf.Mul"(%p_s2, %bounded) : (!float, !float) -> !float
  %p_c1 = "tf.Const"() {value = dense<1.027690558e-01> : tensor<f32>} : () -> !float
  %p_s1 = "tf.AddV2"(%p_m1, %p_c1) : (!float, !float) -> !float
  %p_m0 = "tf.Mul"(%p_s1, %bounded) : (!float, !float) -> !float
  %p_c0 = "tf.Const"() {value = dense<1.128379274e+00> : tensor<f32>} : () -> !float
  %p = "tf.AddV2"(%p_m0, %p_c0) : (!float, !float) -> !float
  %argument = "tf.Mul"(%p, %x) : (!float, !float) -> !float
  %y = "tf.Tanh"(%argument) : (!float) -> !float
  return %y : !float
}

func.func @erfc(%x: !float) -> !float attributes {
    replaces = "Erfc", dtypes = [f32, f64], relative_error = 2.0e-6,
    why = "It is t exp(p(t - 1/2) - x^2) for t = 2 / (2 + |x|) and a fitted polynomial p."} {
  %limit = "tf.Const"() {value = dense<28.0> : tensor<f32>} : () -> !float
  %size = "tf.Abs"(%x) : (!float) -> !float
  %is_beyond = "tf.Greater"(%size, %limit) : (!float, !float) -> !bool
  %z = "tf.SelectV2"(%is_beyond, %limit, %size) : (!bool, !float, !float) -> !float
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> !float
  %divisor = "tf.AddV2"(%z, %two) : (!float, !float) -> !float
  %t = "tf.RealDiv"(%two, %divisor) : (!float, !float) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %centred = "tf.Sub"(%t, %half) : (!float, !float) -> !float
  %p_c10 = "tf.Const"() {value = dense<-5.772318562e-02> : tensor<f32>} : () -> !float
  %p_m9 = "tf.Mul"(%p_c10, %centred) : (!float, !float) -> !float
  %p_c9 = "tf.Const"() {value = dense<1.995892213e-01> : tensor<f32>} : () -> !float
  %p_s9 = "tf.AddV2"(%p_m9, %p_c9) : (!float, !float) -> !float
  %p_m8 = "tf.Mul"(%p_s9, %centred) : (!float, !float) -> !float
  %p_c8 = "tf.Const"() {value = dense<-2.794172694e-02> : tensor<f32>} : () -> !float
  %p_s8 = "tf.AddV2"(%p_m8, %p_c8) : (!float, !float) -> !float
  %p_m7 = "tf.Mul"(%p_s8, %centred) : (!float, !float) -> !float
  %p_c7 = "tf.Const"() {value = dense<-2.746048152e-01> : tensor<f32>} : () -> !float
  %p_s7 = "tf.AddV2"(%p_m7, %p_c7) : (!float, !float) -> !float
  %p_m6 = "tf.Mul"(%p_s7, %centred) : (!float, !float) -> !float
  %p_c6 = "tf.Const"() {value = dense<1.099570175e-01> : tensor<f32>} : () -> !float
  %p_s6 = "tf.AddV2"(%p_m6, %p_c6) : (!float, !float) -> !float
  %p_m5 = "tf.Mul"(%p_s6, %centred) : (!float, !float) -> !float
  %p_c5 = "tf.Const"() {value = dense<2.802845714e-01> : tensor<f32>} : () -> !float
  %p_s5 = "tf.AddV2"(%p_m5, %p_c5) : (!float, !float) -> !float
  %p_m4 = "tf.Mul"(%p_s5, %centred) : (!float, !float) -> !float
  %p_c4 = "tf.Const"() {value = dense<-1.577673518e-01> : tensor<f32>} : () -> !float
  %p_s4 = "tf.AddV2"(%p_m4, %p_c4) : (!float, !float) -> !float
  %p_m3 = "tf.Mul"(%p_s4, %centred) : (!float, !float) -> !float
  %p_c3 = "tf.Const"() {value = dense<-3.750910543e-01> : tensor<f32>} : () -> !float
  %p_s3 = "tf.AddV2"(%p_m3, %p_c3) : (!float, !float) -> !float
  %p_m2 = "tf.Mul"(%p_s3, %centred) : (!float, !float) -> !float
  %p_c2 = "tf.Const"() {value = dense<1.893686607e-01> : tensor<f32>} : () -> !float
  %p_s2 = "tf.AddV2"(%p_m2, %p_c2) : (!float, !float) -> !float
  %p_m1 = "tf.Mul"(%p_s2, %centred) : (!float, !float) -> !float
  %p_c1 = "tf.Const"() {value = dense<1.345285705e+00> : tensor<f32>} : () -> !float
  %p_s1 = "tf.AddV2"(%p_m1, %p_c1) : (!float, !float) -> !float
  %p_m0 = "tf.Mul"(%p_s1, %centred) : (!float, !float) -> !float
  %p_c0 = "tf.Const"() {value = dense<-6.717940683e-01> : tensor<f32>} : () -> !float
  %p = "tf.AddV2"(%p_m0, %p_c0) : (!float, !float) -> !float
  // The square of a head of few bits is exact, so the exponent's rounding does not grow with x.
  %steps = "tf.Const"() {value = dense<64.0> : tensor<f32>} : () -> !float
  %scaled = "tf.Mul"(%z, %steps) : (!float, !float) -> !float
  %whole = "tf.Floor"(%scaled) : (!float) -> !float
  %head = "tf.RealDiv"(%whole, %steps) : (!float, !float) -> !float
  %rest = "tf.Sub"(%z, %head) : (!float, !float) -> !float
  %sum = "tf.AddV2"(%z, %head) : (!float, !float) -> !float
  %remainder = "tf.Mul"(%rest, %sum) : (!float, !float) -> !float
  %exponent = "tf.Sub"(%p, %remainder) : (!float, !float) -> !float
  %fine = "tf.Exp"(%exponent) : (!float) -> !float
  %square = "tf.Square"(%head) : (!float) -> !float
  %negated = "tf.Neg"(%square) : (!float) -> !float
  %coarse = "tf.Exp"(%negated) : (!float) -> !float
  %factor = "tf.Mul"(%t, %fine) : (!float, !float) -> !float
  %upper = "tf.Mul"(%factor, %coarse) : (!float, !float) -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_negative = "tf.Less"(%x, %zero) : (!float, !float) -> !bool
  %lower = "tf.Sub"(%two, %upper) : (!float, !float) -> !float
  %y = "tf.SelectV2"(%is_negative, %lower, %upper) : (!bool, !float, !float) -> !float
  return %y : !float
}

func.func @erfinv(%x: !float) -> !float attributes {
    replaces = "Erfinv", dtypes = [f32, f64], relative_error = 1.0e-6,
    why = "It is x times one of two fitted polynomials in w = -log(1 - x^2)."} {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %below = "tf.Sub"(%one, %x) : (!float, !float) -> !float
  %above = "tf.AddV2"(%x, %one) : (!float, !float) -> !float
  %product = "tf.Mul"(%below, %above) : (!float, !float) -> !float
  %log = "tf.Log"(%product) : (!float) -> !float
  %w = "tf.Neg"(%log) : (!float) -> !float
  %five = "tf.Const"() {value = dense<5.0> : tensor<f32>} : () -> !float
  %inner = "tf.Minimum"(%w, %five) : (!float, !float) -> !float
  %middle = "tf.Const"() {value = dense<2.5> : tensor<f32>} : () -> !float
  %u = "tf.Sub"(%inner, %middle) : (!float, !float) -> !float
  %centre_c8 = "tf.Const"() {value = dense<2.853069752e-08> : tensor<f32>} : () -> !float
  %centre_m7 = "tf.Mul"(%centre_c8, %u) : (!float, !float) -> !float
  %centre_c7 = "tf.Const"() {value = dense<3.437230605e-07> : tensor<f32>} : () -> !float
  %centre_s7 = "tf.AddV2"(%centre_m7, %centre_c7) : (!float, !float) -> !float
  %centre_m6 = "tf.Mul"(%centre_s7, %u) : (!float, !float) -> !float
  %centre_c6 = "tf.Const"() {value = dense<-3.528816808e-06> : tensor<f32>} : () -> !float
  %centre_s6 = "tf.AddV2"(%centre_m6, %centre_c6) : (!float, !float) -> !float
  %centre_m5 = "tf.Mul"(%centre_s6, %u) : (!float, !float) -> !float
  %centre_c5 = "tf.Const"() {value = dense<-4.396745111e-06> : tensor<f32>} : () -> !float
  %centre_s5 = "tf.AddV2"(%centre_m5, %centre_c5) : (!float, !float) -> !float
  %centre_m4 = "tf.Mul"(%centre_s5, %u) : (!float, !float) -> !float
  %centre_c4 = "tf.Const"() {value = dense<2.186020593e-04> : tensor<f32>} : () -> !float
  %centre_s4 = "tf.AddV2"(%centre_m4, %centre_c4) : (!float, !float) -> !float
  %centre_m3 = "tf.Mul"(%centre_s4, %u) : (!float, !float) -> !float
  %centre_c3 = "tf.Const"() {value = dense<-1.253707605e-03> : tensor<f32>} : () -> !float
  %centre_s3 = "tf.AddV2"(%centre_m3, %centre_c3) : (!float, !float) -> !float
  %centre_m2 = "tf.Mul"(%centre_s3, %u) : (!float, !float) -> !float
  %centre_c2 = "tf.Const"() {value = dense<-4.177707616e-03> : tensor<f32>} : () -> !float
  %centre_s2 = "tf.AddV2"(%centre_m2, %centre_c2) : (!float, !float) -> !float
  %centre_m1 = "tf.Mul"(%centre_s2, %u) : (!float, !float) -> !float
  %centre_c1 = "tf.Const"() {value = dense<2.466407262e-01> : tensor<f32>} : () -> !float
  %centre_s1 = "tf.AddV2"(%centre_m1, %centre_c1) : (!float, !float) -> !float
  %centre_m0 = "tf.Mul"(%centre_s1, %u) : (!float, !float) -> !float
  %centre_c0 = "tf.Const"() {value = dense<1.501409422e+00> : tensor<f32>} : () -> !float
  %centre = "tf.AddV2"(%centre_m0, %centre_c0) : (!float, !float) -> !float
  // TFLite's square root of infinity is NaN, so an infinity or a NaN goes round it as the excess.
  %limit = "tf.Const"() {value = dense<1000.0> : tensor<f32>} : () -> !float
  %bounded = "tf.Minimum"(%w, %limit) : (!float, !float) -> !float
  %excess = "tf.Sub"(%w, %bounded) : (!float, !float) -> !float
  %outer = "tf.Maximum"(%bounded, %five) : (!float, !float) -> !float
  %root = "tf.Sqrt"(%outer) : (!float) -> !float
  %inverse = "tf.RealDiv"(%one, %root) : (!float, !float) -> !float
  %quarter = "tf.Const"() {value = dense<0.25> : tensor<f32>} : () -> !float
  %v = "tf.Sub"(%inverse, %quarter) : (!float, !float) -> !float
  %q_c9 = "tf.Const"() {value = dense<9.099991881e+02> : tensor<f32>} : () -> !float
  %q_m8 = "tf.Mul"(%q_c9, %v) : (!float, !float) -> !float
  %q_c8 = "tf.Const"() {value = dense<-4.511326692e+02> : tensor<f32>} : () -> !float
  %q_s8 = "tf.AddV2"(%q_m8, %q_c8) : (!float, !float) -> !float
  %q_m7 = "tf.Mul"(%q_s8, %v) : (!float, !float) -> !float
  %q_c7 = "tf.Const"() {value = dense<-7.435892690e+01> : tensor<f32>} : () -> !float
  %q_s7 = "tf.AddV2"(%q_m7, %q_c7) : (!float, !float) -> !float
  %q_m6 = "tf.Mul"(%q_s7, %v) : (!float, !float) -> !float
  %q_c6 = "tf.Const"() {value = dense<2.984090230e+01> : tensor<f32>} : () -> !float
  %q_s6 = "tf.AddV2"(%q_m6, %q_c6) : (!float, !float) -> !float
  %q_m5 = "tf.Mul"(%q_s6, %v) : (!float, !float) -> !float
  %q_c5 = "tf.Const"() {value = dense<8.031036479e+00> : tensor<f32>} : () -> !float
  %q_s5 = "tf.AddV2"(%q_m5, %q_c5) : (!float, !float) -> !float
  %q_m4 = "tf.Mul"(%q_s5, %v) : (!float, !float) -> !float
  %q_c4 = "tf.Const"() {value = dense<-5.169824991e-01> : tensor<f32>} : () -> !float
  %q_s4 = "tf.AddV2"(%q_m4, %q_c4) : (!float, !float) -> !float
  %q_m3 = "tf.Mul"(%q_s4, %v) : (!float, !float) -> !float
  %q_c3 = "tf.Const"() {value = dense<5.528045205e-01> : tensor<f32>} : () -> !float
  %q_s3 = "tf.AddV2"(%q_m3, %q_c3) : (!float, !float) -> !float
  %q_m2 = "tf.Mul"(%q_s3, %v) : (!float, !float) -> !float
  %q_c2 = "tf.Const"() {value = dense<8.047960815e-02> : tensor<f32>} : () -> !float
  %q_s2 = "tf.AddV2"(%q_m2, %q_c2) : (!float, !float) -> !float
  %q_m1 = "tf.Mul"(%q_s2, %v) : (!float, !float) -> !float
  %q_c1 = "tf.Const"() {value = dense<-1.981665736e-01> : tensor<f32>} : () -> !float
  %q_s1 = "tf.AddV2"(%q_m1, %q_c1) : (!float, !float) -> !float
  %q_m0 = "tf.Mul"(%q_s1, %v) : (!float, !float) -> !float
  %q_c0 = "tf.Const"() {value = dense<9.599460232e-01> : tensor<f32>} : () -> !float
  %q = "tf.AddV2"(%q_m0, %q_c0) : (!float, !float) -> !float
  %tail = "tf.Mul"(%q, %root) : (!float, !float) -> !float
  %is_central = "tf.Less"(%w, %five) : (!float, !float) -> !bool
  %weight = "tf.Cast"(%is_central) : (!bool) -> !float
  %other_weight = "tf.Sub"(%one, %weight) : (!float, !float) -> !float
  %centre_part = "tf.Mul"(%centre, %weight) : (!float, !float) -> !float
  %tail_part = "tf.Mul"(%tail, %other_weight) : (!float, !float) -> !float
  %finite = "tf.AddV2"(%centre_part, %tail_part) : (!float, !float) -> !float
  %factor = "tf.AddV2"(%finite, %excess) : (!float, !float) -> !float
  %y = "tf.Mul"(%factor, %x) : (!float, !float) -> !float
  return %y : !float
}

func.func @ndtri(%p: !float) -> !float attributes {
    replaces = "Ndtri", dtypes = [f32], relative_error = 1.0e-6,
    why = "It is 2 p - 1 times one of two fitted polynomials in w = -log(4 p (1 - p))."} {
  %doubled = "tf.AddV2"(%p, %p) : (!float, !float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %x = "tf.Sub"(%doubled, %one) : (!float, !float) -> !float
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> !float
  %rest = "tf.Sub"(%two, %doubled) : (!float, !float) -> !float
  %product = "tf.Mul"(%doubled, %rest) : (!float, !float) -> !float
  %log = "tf.Log"(%product) : (!float) -> !float
  %w = "tf.Neg"(%log) : (!float) -> !float
  %five = "tf.Const"() {value = dense<5.0> : tensor<f32>} : () -> !float
  %inner = "tf.Minimum"(%w, %five) : (!float, !float) -> !float
  %middle = "tf.Const"() {value = dense<2.5> : tensor<f32>} : () -> !float
  %u = "tf.Sub"(%inner, %middle) : (!float, !float) -> !float
  %centre_c8 = "tf.Const"() {value = dense<4.034849938e-08> : tensor<f32>} : () -> !float
  %centre_m7 = "tf.Mul"(%centre_c8, %u) : (!float, !float) -> !float
  %centre_c7 = "tf.Const"() {value = dense<4.860978139e-07> : tensor<f32>} : () -> !float
  %centre_s7 = "tf.AddV2"(%centre_m7, %centre_c7) : (!float, !float) -> !float
  %centre_m6 = "tf.Mul"(%centre_s7, %u) : (!float, !float) -> !float
  %centre_c6 = "tf.Const"() {value = dense<-4.990500589e-06> : tensor<f32>} : () -> !float
  %centre_s6 = "tf.AddV2"(%centre_m6, %centre_c6) : (!float, !float) -> !float
  %centre_m5 = "tf.Mul"(%centre_s6, %u) : (!float, !float) -> !float
  %centre_c5 = "tf.Const"() {value = dense<-6.217936566e-06> : tensor<f32>} : () -> !float
  %centre_s5 = "tf.AddV2"(%centre_m5, %centre_c5) : (!float, !float) -> !float
  %centre_m4 = "tf.Mul"(%centre_s5, %u) : (!float, !float) -> !float
  %centre_c4 = "tf.Const"() {value = dense<3.091499970e-04> : tensor<f32>} : () -> !float
  %centre_s4 = "tf.AddV2"(%centre_m4, %centre_c4) : (!float, !float) -> !float
  %centre_m3 = "tf.Mul"(%centre_s4, %u) : (!float, !float) -> !float
  %centre_c3 = "tf.Const"() {value = dense<-1.773010298e-03> : tensor<f32>} : () -> !float
  %centre_s3 = "tf.AddV2"(%centre_m3, %centre_c3) : (!float, !float) -> !float
  %centre_m2 = "tf.Mul"(%centre_s3, %u) : (!float, !float) -> !float
  %centre_c2 = "tf.Const"() {value = dense<-5.908170770e-03> : tensor<f32>} : () -> !float
  %centre_s2 = "tf.AddV2"(%centre_m2, %centre_c2) : (!float, !float) -> !float
  %centre_m1 = "tf.Mul"(%centre_s2, %u) : (!float, !float) -> !float
  %centre_c1 = "tf.Const"() {value = dense<3.488026600e-01> : tensor<f32>} : () -> !float
  %centre_s1 = "tf.AddV2"(%centre_m1, %centre_c1) : (!float, !float) -> !float
  %centre_m0 = "tf.Mul"(%centre_s1, %u) : (!float, !float) -> !float
  %centre_c0 = "tf.Const"() {value = dense<2.123313567e+00> : tensor<f32>} : () -> !float
  %centre = "tf.AddV2"(%centre_m0, %centre_c0) : (!float, !float) -> !float
  // TFLite's square root of infinity is NaN, so an infinity or a NaN goes round it as the excess.
  %limit = "tf.Const"() {value = dense<1000.0> : tensor<f32>} : () -> !float
  %bounded = "tf.Minimum"(%w, %limit) : (!float, !float) -> !float
  %excess = "tf.Sub"(%w, %bounded) : (!float, !float) -> !float
  %outer = "tf.Maximum"(%bounded, %five) : (!float, !float) -> !float
  %root = "tf.Sqrt"(%outer) : (!float) -> !float
  %inverse = "tf.RealDiv"(%one, %root) : (!float, !float) -> !float
  %quarter = "tf.Const"() {value = dense<0.25> : tensor<f32>} : () -> !float
  %v = "tf.Sub"(%inverse, %quarter) : (!float, !float) -> !float
  %q_c9 = "tf.Const"() {value = dense<1.286933194e+03> : tensor<f32>} : () -> !float
  %q_m8 = "tf.Mul"(%q_c9, %v) : (!float, !float) -> !float
  %q_c8 = "tf.Const"() {value = dense<-6.379979392e+02> : tensor<f32>} : () -> !float
  %q_s8 = "tf.AddV2"(%q_m8, %q_c8) : (!float, !float) -> !float
  %q_m7 = "tf.Mul"(%q_s8, %v) : (!float, !float) -> !float
  %q_c7 = "tf.Const"() {value = dense<-1.051594029e+02> : tensor<f32>} : () -> !float
  %q_s7 = "tf.AddV2"(%q_m7, %q_c7) : (!float, !float) -> !float
  %q_m6 = "tf.Mul"(%q_s7, %v) : (!float, !float) -> !float
  %q_c6 = "tf.Const"() {value = dense<4.220140875e+01> : tensor<f32>} : () -> !float
  %q_s6 = "tf.AddV2"(%q_m6, %q_c6) : (!float, !float) -> !float
  %q_m5 = "tf.Mul"(%q_s6, %v) : (!float, !float) -> !float
  %q_c5 = "tf.Const"() {value = dense<1.135760071e+01> : tensor<f32>} : () -> !float
  %q_s5 = "tf.AddV2"(%q_m5, %q_c5) : (!float, !float) -> !float
  %q_m4 = "tf.Mul"(%q_s5, %v) : (!float, !float) -> !float
  %q_c4 = "tf.Const"() {value = dense<-7.311236617e-01> : tensor<f32>} : () -> !float
  %q_s4 = "tf.AddV2"(%q_m4, %q_c4) : (!float, !float) -> !float
  %q_m3 = "tf.Mul"(%q_s4, %v) : (!float, !float) -> !float
  %q_c3 = "tf.Const"() {value = dense<7.817836502e-01> : tensor<f32>} : () -> !float
  %q_s3 = "tf.AddV2"(%q_m3, %q_c3) : (!float, !float) -> !float
  %q_m2 = "tf.Mul"(%q_s3, %v) : (!float, !float) -> !float
  %q_c2 = "tf.Const"() {value = dense<1.138153533e-01> : tensor<f32>} : () -> !float
  %q_s2 = "tf.AddV2"(%q_m2, %q_c2) : (!float, !float) -> !float
  %q_m1 = "tf.Mul"(%q_s2, %v) : (!float, !float) -> !float
  %q_c1 = "tf.Const"() {value = dense<-2.802498560e-01> : tensor<f32>} : () -> !float
  %q_s1 = "tf.AddV2"(%q_m1, %q_c1) : (!float, !float) -> !float
  %q_m0 = "tf.Mul"(%q_s1, %v) : (!float, !float) -> !float
  %q_c0 = "tf.Const"() {value = dense<1.357568685e+00> : tensor<f32>} : () -> !float
  %q = "tf.AddV2"(%q_m0, %q_c0) : (!float, !float) -> !float
  %tail = "tf.Mul"(%q, %root) : (!float, !float) -> !float
  %is_central = "tf.Less"(%w, %five) : (!float, !float) -> !bool
  %weight = "tf.Cast"(%is_central) : (!bool) -> !float
  %other_weight = "tf.Sub"(%one, %weight) : (!float, !float) -> !float
  %centre_part = "tf.Mul"(%centre, %weight) : (!float, !float) -> !float
  %tail_part = "tf.Mul"(%tail, %other_weight) : (!float, !float) -> !float
  %finite = "tf.AddV2"(%centre_part, %tail_part) : (!float, !float) -> !float
  %factor = "tf.AddV2"(%finite, %excess) : (!float, !float) -> !float
  %y = "tf.Mul"(%factor, %x) : (!float, !float) -> !float
  return %y : !float
}

func.func @lgamma(%x: !float) -> !float attributes {
    replaces = "Lgamma", dtypes = [f32, f64], relative_error = 1.0e-6, absolute_error = 5.0e-6,
    why = "It is (x - 1) (x - 2) p(log(x)) or Stirling's series, after a reflection for x below 1/2."} {
  // This is a pole, as every float below it is.
  %lowest = "tf.Const"() {value = dense<-4503599627370496.0> : tensor<f32>} : () -> !float
  %bounded = "tf.Maximum"(%x, %lowest) : (!float, !float) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %is_reflected = "tf.Less"(%x, %half) : (!float, !float) -> !bool
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %mirrored = "tf.Sub"(%one, %bounded) : (!float, !float) -> !float
  %a = "tf.SelectV2"(%is_reflected, %mirrored, %x) : (!bool, !float, !float) -> !float
  %log = "tf.Log"(%a) : (!float) -> !float
  %p_c7 = "tf.Const"() {value = dense<3.782089430e-06> : tensor<f32>} : () -> !float
  %p_m6 = "tf.Mul"(%p_c7, %log) : (!float, !float) -> !float
  %p_c6 = "tf.Const"() {value = dense<-3.019688927e-05> : tensor<f32>} : () -> !float
  %p_s6 = "tf.AddV2"(%p_m6, %p_c6) : (!float, !float) -> !float
  %p_m5 = "tf.Mul"(%p_s6, %log) : (!float, !float) -> !float
  %p_c5 = "tf.Const"() {value = dense<3.726576968e-05> : tensor<f32>} : () -> !float
  %p_s5 = "tf.AddV2"(%p_m5, %p_c5) : (!float, !float) -> !float
  %p_m4 = "tf.Mul"(%p_s5, %log) : (!float, !float) -> !float
  %p_c4 = "tf.Const"() {value = dense<-2.707778561e-05> : tensor<f32>} : () -> !float
  %p_s4 = "tf.AddV2"(%p_m4, %p_c4) : (!float, !float) -> !float
  %p_m3 = "tf.Mul"(%p_s4, %log) : (!float, !float) -> !float
  %p_c3 = "tf.Const"() {value = dense<-5.866531972e-04> : tensor<f32>} : () -> !float
  %p_s3 = "tf.AddV2"(%p_m3, %p_c3) : (!float, !float) -> !float
  %p_m2 = "tf.Mul"(%p_s3, %log) : (!float, !float) -> !float
  %p_c2 = "tf.Const"() {value = dense<3.280800601e-02> : tensor<f32>} : () -> !float
  %p_s2 = "tf.AddV2"(%p_m2, %p_c2) : (!float, !float) -> !float
  %p_m1 = "tf.Mul"(%p_s2, %log) : (!float, !float) -> !float
  %p_c1 = "tf.Const"() {value = dense<-2.452514131e-01> : tensor<f32>} : () -> !float
  %p_s1 = "tf.AddV2"(%p_m1, %p_c1) : (!float, !float) -> !float
  %p_m0 = "tf.Mul"(%p_s1, %log) : (!float, !float) -> !float
  %p_c0 = "tf.Const"() {value = dense<5.772156828e-01> : tensor<f32>} : () -> !float
  %p = "tf.AddV2"(%p_m0, %p_c0) : (!float, !float) -> !float
  %from_one = "tf.Sub"(%a, %one) : (!float, !float) -> !float
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> !float
  %from_two = "tf.Sub"(%a, %two) : (!float, !float) -> !float
  %roots = "tf.Mul"(%from_one, %from_two) : (!float, !float) -> !float
  %near = "tf.Mul"(%roots, %p) : (!float, !float) -> !float
  %inverse = "tf.RealDiv"(%one, %a) : (!float, !float) -> !float
  %square = "tf.Square"(%inverse) : (!float) -> !float
  %series_c2 = "tf.Const"() {value = dense<0.0007936507936507937> : tensor<f32>} : () -> !float
  %series_m1 = "tf.Mul"(%series_c2, %square) : (!float, !float) -> !float
  %series_c1 = "tf.Const"() {value = dense<-0.002777777777777778> : tensor<f32>} : () -> !float
  %series_s1 = "tf.AddV2"(%series_m1, %series_c1) : (!float, !float) -> !float
  %series_m0 = "tf.Mul"(%series_s1, %square) : (!float, !float) -> !float
  %series_c0 = "tf.Const"() {value = dense<0.08333333333333333> : tensor<f32>} : () -> !float
  %series = "tf.AddV2"(%series_m0, %series_c0) : (!float, !float) -> !float
  %correction = "tf.Mul"(%series, %inverse) : (!float, !float) -> !float
  %reduced = "tf.Sub"(%log, %one) : (!float, !float) -> !float
  %weight = "tf.Sub"(%a, %half) : (!float, !float) -> !float
  %main = "tf.Mul"(%weight, %reduced) : (!float, !float) -> !float
  %offset = "tf.Const"() {value = dense<0.4189385332046727> : tensor<f32>} : () -> !float
  %small_terms = "tf.AddV2"(%correction, %offset) : (!float, !float) -> !float
  %far = "tf.AddV2"(%main, %small_terms) : (!float, !float) -> !float
  %four = "tf.Const"() {value = dense<4.0> : tensor<f32>} : () -> !float
  %is_near = "tf.Less"(%a, %four) : (!float, !float) -> !bool
  %direct = "tf.SelectV2"(%is_near, %near, %far) : (!bool, !float, !float) -> !float
  %nearest = "tf.Round"(%bounded) : (!float) -> !float
  %fraction = "tf.Sub"(%bounded, %nearest) : (!float, !float) -> !float
  %pi = "tf.Const"() {value = dense<3.141592653589793> : tensor<f32>} : () -> !float
  %angle = "tf.Mul"(%fraction, %pi) : (!float, !float) -> !float
  %sine = "tf.Sin"(%angle) : (!float) -> !float
  %height = "tf.Abs"(%sine) : (!float) -> !float
  %log_sine = "tf.Log"(%height) : (!float) -> !float
  %log_pi = "tf.Const"() {value = dense<1.1447298858494002> : tensor<f32>} : () -> !float
  %pole = "tf.Sub"(%log_pi, %log_sine) : (!float, !float) -> !float
  %reflected = "tf.Sub"(%pole, %direct) : (!float, !float) -> !float
  %y = "tf.SelectV2"(%is_reflected, %reflected, %direct) : (!bool, !float, !float) -> !float
  return %y : !float
}

func.func @digamma(%x: !float) -> !float attributes {
    replaces = "Digamma", dtypes = [f32, f64], relative_error = 1.0e-6, absolute_error = 3.0e-6,
    why = "It is the asymptotic series, after a shift by 4 and a reflection for negative x."} {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_reflected = "tf.LessEqual"(%x, %zero) : (!float, !float) -> !bool
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %mirrored = "tf.Sub"(%one, %x) : (!float, !float) -> !float
  %a = "tf.SelectV2"(%is_reflected, %mirrored, %x) : (!bool, !float, !float) -> !float
  %a1 = "tf.AddV2"(%a, %one) : (!float, !float) -> !float
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> !float
  %a2 = "tf.AddV2"(%a, %two) : (!float, !float) -> !float
  %three = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> !float
  %a3 = "tf.AddV2"(%a, %three) : (!float, !float) -> !float
  %four = "tf.Const"() {value = dense<4.0> : tensor<f32>} : () -> !float
  %z = "tf.AddV2"(%a, %four) : (!float, !float) -> !float
  %r0 = "tf.RealDiv"(%one, %a) : (!float, !float) -> !float
  %r1 = "tf.RealDiv"(%one, %a1) : (!float, !float) -> !float
  %r2 = "tf.RealDiv"(%one, %a2) : (!float, !float) -> !float
  %r3 = "tf.RealDiv"(%one, %a3) : (!float, !float) -> !float
  %inverse = "tf.RealDiv"(%one, %z) : (!float, !float) -> !float
  %square = "tf.Square"(%inverse) : (!float) -> !float
  %series_c3 = "tf.Const"() {value = dense<-0.004166666666666667> : tensor<f32>} : () -> !float
  %series_m2 = "tf.Mul"(%series_c3, %square) : (!float, !float) -> !float
  %series_c2 = "tf.Const"() {value = dense<0.003968253968253968> : tensor<f32>} : () -> !float
  %series_s2 = "tf.AddV2"(%series_m2, %series_c2) : (!float, !float) -> !float
  %series_m1 = "tf.Mul"(%series_s2, %square) : (!float, !float) -> !float
  %series_c1 = "tf.Const"() {value = dense<-0.008333333333333333> : tensor<f32>} : () -> !float
  %series_s1 = "tf.AddV2"(%series_m1, %series_c1) : (!float, !float) -> !float
  %series_m0 = "tf.Mul"(%series_s1, %square) : (!float, !float) -> !float
  %series_c0 = "tf.Const"() {value = dense<0.08333333333333333> : tensor<f32>} : () -> !float
  %series = "tf.AddV2"(%series_m0, %series_c0) : (!float, !float) -> !float
  %correction = "tf.Mul"(%series, %square) : (!float, !float) -> !float
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> !float
  %first = "tf.Mul"(%inverse, %half) : (!float, !float) -> !float
  %s4 = "tf.AddV2"(%correction, %first) : (!float, !float) -> !float
  %s3 = "tf.AddV2"(%s4, %r3) : (!float, !float) -> !float
  %s2 = "tf.AddV2"(%s3, %r2) : (!float, !float) -> !float
  %s1 = "tf.AddV2"(%s2, %r1) : (!float, !float) -> !float
  %s0 = "tf.AddV2"(%s1, %r0) : (!float, !float) -> !float
  %log = "tf.Log"(%z) : (!float) -> !float
  %direct = "tf.Sub"(%log, %s0) : (!float, !float) -> !float
  %nearest = "tf.Round"(%x) : (!float) -> !float
  %fraction = "tf.Sub"(%x, %nearest) : (!float, !float) -> !float
  %pi = "tf.Const"() {value = dense<3.141592653589793> : tensor<f32>} : () -> !float
  %angle = "tf.Mul"(%fraction, %pi) : (!float, !float) -> !float
  %sine = "tf.Sin"(%angle) : (!float) -> !float
  %cosine = "tf.Cos"(%angle) : (!float) -> !float
  %side = "tf.Sign"(%fraction) : (!float) -> !float
  // At a pole this is 0 / 0, and so NaN.
  %numerator = "tf.Mul"(%cosine, %side) : (!float, !float) -> !float
  %height = "tf.Abs"(%sine) : (!float) -> !float
  %cotangent = "tf.RealDiv"(%numerator, %height) : (!float, !float) -> !float
  %pole = "tf.Mul"(%cotangent, %pi) : (!float, !float) -> !float
  %reflected = "tf.Sub"(%direct, %pole) : (!float, !float) -> !float
  %y = "tf.SelectV2"(%is_reflected, %reflected, %direct) : (!bool, !float, !float) -> !float
  return %y : !float
}
