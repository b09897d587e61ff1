!size = tensor<1xi32>
!row = tensor<?xi32>
func.func @main(%n: !size, %x: tensor<9xi32>) -> (!row, !row, !row, !row, !row) {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %nine = "tf.Const"() {value = dense<9> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : !size} : () -> !size
  %random = "tf.RandomUniformInt"(%one, %zero, %nine) : (!size, tensor<i32>, tensor<i32>) -> !size
  %a = "tf.Fill"(%n, %zero) : (!size, tensor<i32>) -> !row loc("from_input")
  %b = "tf.Fill"(%random, %zero) : (!size, tensor<i32>) -> !row loc("bad_random")
  %c = "tf.Slice"(%x, %random, %one) : (tensor<9xi32>, !size, !size) -> !row loc("tolerant")
  %shape = "tf.Shape"(%random) : (!size) -> !size
  %loop:3 = "tf.While"(%one, %n, %shape) {cond = @test, body = @step, is_stateless = true} : (!size, !size, !size) -> (!size, !size, !size)
  %d = "tf.Fill"(%loop#0, %zero) : (!size, tensor<i32>) -> !row loc("bad_after_loop")
  %e = "tf.Fill"(%loop#1, %zero) : (!size, tensor<i32>) -> !row loc("unchanged_by_loop")
  return %a, %b, %c, %d, %e : !row, !row, !row, !row, !row
}
func.func private @test(%i: !size, %n: !size, %shape: !size) -> tensor<i1> {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %less = "tf.Less"(%i, %n) : (!size, !size) -> tensor<1xi1>
  %all = "tf.All"(%less, %zero) : (tensor<1xi1>, tensor<i32>) -> tensor<i1>
  return %all : tensor<i1>
}
func.func private @step(%i: !size, %n: !size, %shape: !size) -> (!size, !size, !size) {
  %a = "tf.Tile"(%i, %i) : (!size, !size) -> !row loc("bad_counter")
  %b = "tf.Tile"(%i, %n) : (!size, !size) -> !row loc("bad_passed")
  %c = "tf.Tile"(%i, %shape) : (!size, !size) -> !row loc("from_shape")
  %next = "tf.AddV2"(%i, %i) : (!size, !size) -> !size
  return %next, %n, %shape : !size, !size, !size
}
