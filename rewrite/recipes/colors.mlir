// Colours, which lie along the last axis.

!float = tensor<*xf32>
!bool = tensor<*xi1>
!int = tensor<*xi32>

func.func @adjust_contrast(%images: !float, %factor: !float) -> !float attributes {
    replaces = "AdjustContrastv2", dtypes = [f32],
    why = "It scales the distance of each value from the mean of its channel."} {
  %axes = "tf.Const"() {value = dense<[-3, -2]> : tensor<2xi32>} : () -> !int
  %mean = "tf.Mean"(%images, %axes) {keep_dims = true} : (!float, !int) -> !float
  %distance = "tf.Sub"(%images, %mean) : (!float, !float) -> !float
  %scaled = "tf.Mul"(%distance, %factor) : (!float, !float) -> !float
  %y = "tf.AddV2"(%scaled, %mean) : (!float, !float) -> !float
  return %y : !float
}

func.func @rgb_to_hsv(%rgb: !float) -> !float attributes {
    replaces = "RGBToHSV",
    why = "The value is the largest channel, and the hue says how the other two differ."} {
  %red, %green, %blue = "tf.Unpack"(%rgb) {axis = -1 : i64} : (!float) -> (!float, !float, !float)
  %warm_most = "tf.Maximum"(%red, %green) : (!float, !float) -> !float
  %value = "tf.Maximum"(%warm_most, %blue) : (!float, !float) -> !float
  %warm_least = "tf.Minimum"(%red, %green) : (!float, !float) -> !float
  %least = "tf.Minimum"(%warm_least, %blue) : (!float, !float) -> !float
  %range = "tf.Sub"(%value, %least) : (!float, !float) -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %is_lit = "tf.Greater"(%value, %zero) : (!float, !float) -> !bool
  %share = "tf.RealDiv"(%range, %value) : (!float, !float) -> !float
  %saturation = "tf.SelectV2"(%is_lit, %share, %zero) : (!bool, !float, !float) -> !float
  %is_red = "tf.Equal"(%red, %value) : (!float, !float) -> !bool
  %is_green = "tf.Equal"(%green, %value) : (!float, !float) -> !bool
  %red_turn = "tf.Sub"(%green, %blue) : (!float, !float) -> !float
  %green_turn = "tf.Sub"(%blue, %red) : (!float, !float) -> !float
  %blue_turn = "tf.Sub"(%red, %green) : (!float, !float) -> !float
  %cool_turn = "tf.SelectV2"(%is_green, %green_turn, %blue_turn) : (!bool, !float, !float) -> !float
  %turn = "tf.SelectV2"(%is_red, %red_turn, %cool_turn) : (!bool, !float, !float) -> !float
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> !float
  %four = "tf.Const"() {value = dense<4.0> : tensor<f32>} : () -> !float
  %cool_start = "tf.SelectV2"(%is_green, %two, %four) : (!bool, !float, !float) -> !float
  %start = "tf.SelectV2"(%is_red, %zero, %cool_start) : (!bool, !float, !float) -> !float
  %offset = "tf.RealDiv"(%turn, %range) : (!float, !float) -> !float
  %sixths = "tf.AddV2"(%start, %offset) : (!float, !float) -> !float
  %six = "tf.Const"() {value = dense<6.0> : tensor<f32>} : () -> !float
  %signed = "tf.RealDiv"(%sixths, %six) : (!float, !float) -> !float
  %is_coloured = "tf.Greater"(%range, %zero) : (!float, !float) -> !bool
  %defined = "tf.SelectV2"(%is_coloured, %signed, %zero) : (!bool, !float, !float) -> !float
  %is_negative = "tf.Less"(%defined, %zero) : (!float, !float) -> !bool
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %wrapped = "tf.AddV2"(%defined, %one) : (!float, !float) -> !float
  %hue = "tf.SelectV2"(%is_negative, %wrapped, %defined) : (!bool, !float, !float) -> !float
  %hsv = "tf.Pack"(%hue, %saturation, %value) {axis = -1 : i64} : (!float, !float, !float) -> !float
  return %hsv : !float
}

func.func @hsv_to_rgb(%hsv: !float) -> !float attributes {
    replaces = "HSVToRGB",
    why = "Each channel is a clipped triangle of the hue, mixed with white and scaled by the value."} {
  %last = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> !int
  %hue, %saturation, %value = "tf.Split"(%last, %hsv) : (!int, !float) -> (!float, !float, !float)
  %peaks = "tf.Const"() {value = dense<[3.0, 2.0, 4.0]> : tensor<3xf32>} : () -> !float
  %slopes = "tf.Const"() {value = dense<[1.0, -1.0, -1.0]> : tensor<3xf32>} : () -> !float
  %heights = "tf.Const"() {value = dense<[-1.0, 2.0, 2.0]> : tensor<3xf32>} : () -> !float
  %six = "tf.Const"() {value = dense<6.0> : tensor<f32>} : () -> !float
  %sixths = "tf.Mul"(%hue, %six) : (!float, !float) -> !float
  %offset = "tf.Sub"(%sixths, %peaks) : (!float, !float) -> !float
  %distance = "tf.Abs"(%offset) : (!float) -> !float
  %rise = "tf.Mul"(%distance, %slopes) : (!float, !float) -> !float
  %triangle = "tf.AddV2"(%rise, %heights) : (!float, !float) -> !float
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> !float
  %positive = "tf.Maximum"(%triangle, %zero) : (!float, !float) -> !float
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> !float
  %pure = "tf.Minimum"(%positive, %one) : (!float, !float) -> !float
  %white = "tf.Sub"(%one, %saturation) : (!float, !float) -> !float
  %tint = "tf.Mul"(%saturation, %pure) : (!float, !float) -> !float
  %mixed = "tf.AddV2"(%white, %tint) : (!float, !float) -> !float
  %rgb = "tf.Mul"(%mixed, %value) : (!float, !float) -> !float
  return %rgb : !float
}
