// Colours, which lie along the last axis.

!float = tensor<*xf32>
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
