// A loop whose vector keeps its size for three rounds and then doubles, under an elementwise op.
!i = tensor<i32>
!v = tensor<?xi32>
func.func @main(%x: !v, %divisor: !i, %step: !v) -> !v {
  %zero = "tf.Const"() {value = dense<0> : !i} : () -> !i
  %loop:4 = "tf.While"(%zero, %x, %divisor, %step) {cond = @goes_on, body = @round, is_stateless = true} : (!i, !v, !i, !v) -> (!i, !v, !i, !v)
  func.return %loop#1 : !v
}
func.func private @goes_on(%i: !i, %x: !v, %divisor: !i, %step: !v) -> tensor<i1> {
  %five = "tf.Const"() {value = dense<5> : !i} : () -> !i
  %less = "tf.Less"(%i, %five) : (!i, !i) -> tensor<i1>
  func.return %less : tensor<i1>
}
func.func private @round(%i: !i, %x: !v, %divisor: !i, %step: !v) -> (!i, !v, !i, !v) {
  %one = "tf.Const"() {value = dense<1> : !i} : () -> !i
  %ones = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %three = "tf.Const"() {value = dense<3> : !i} : () -> !i
  %is_fourth = "tf.Equal"(%i, %three) : (!i, !i) -> tensor<i1>
  %more = "tf.Cast"(%is_fourth) : (tensor<i1>) -> !i
  %times = "tf.AddV2"(%ones, %more) : (tensor<1xi32>, !i) -> tensor<1xi32>
  %tiled = "tf.Tile"(%x, %times) : (!v, tensor<1xi32>) -> !v
  %sum = "tf.AddV2"(%tiled, %step) : (!v, !v) -> !v
  %less = "tf.Sub"(%divisor, %one) : (!i, !i) -> !i
  %rest = "tf.FloorMod"(%sum, %less) : (!v, !i) -> !v
  %next = "tf.AddV2"(%i, %one) : (!i, !i) -> !i
  func.return %next, %rest, %less, %step : !i, !v, !i, !v
}
