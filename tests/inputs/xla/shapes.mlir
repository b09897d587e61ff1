!list = tensor<!tf_type.variant<tensor<*xf32>>>
!row = tensor<?xf32>
!any = tensor<*xf32>
func.func @main(%x: tensor<2xf32>, %p: tensor<i1>) -> (!any, !any, !any, !row, !any) {
  %open = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %unbounded = "tf.EmptyTensorList"(%open, %open) {element_dtype = f32} : (tensor<i32>, tensor<i32>) -> !list loc("bad_unbounded")
  %pushed = "tf.TensorListPushBack"(%unbounded, %x) : (!list, tensor<2xf32>) -> !list
  %a = "tf.TensorListStack"(%pushed, %open) : (!list, tensor<i32>) -> !any loc("stacked")
  %fresh = "tf.TensorListReserve"(%open, %one) {element_dtype = f32} : (tensor<i32>, tensor<i32>) -> !list
  %b = "tf.TensorListGetItem"(%fresh, %zero, %open) : (!list, tensor<i32>, tensor<i32>) -> !any loc("bad_unwritten")
  %written = "tf.TensorListSetItem"(%fresh, %zero, %x) : (!list, tensor<i32>, tensor<2xf32>) -> !list
  %c = "tf.TensorListGetItem"(%written, %zero, %open) : (!list, tensor<i32>, tensor<i32>) -> !any loc("read")
  %d = "tf.While"(%x) {cond = @is_short, body = @doubled, is_stateless = true, shape_invariant} : (tensor<2xf32>) -> !row loc("bad_growing")
  %e = "tf.If"(%p, %x) {then_branch = @total, else_branch = @same, is_stateless = true} : (tensor<i1>, tensor<2xf32>) -> !any loc("bad_ranks")
  return %a, %b, %c, %d, %e : !any, !any, !any, !row, !any
}
func.func private @is_short(%x: !row) -> tensor<i1> {
  %nine = "tf.Const"() {value = dense<9> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Size"(%x) : (!row) -> tensor<i32>
  %less = "tf.Less"(%size, %nine) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %less : tensor<i1>
}
func.func private @doubled(%x: !row) -> !row {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %twice = "tf.ConcatV2"(%x, %x, %zero) : (!row, !row, tensor<i32>) -> !row
  return %twice : !row
}
func.func private @total(%x: !row) -> !any {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %sum = "tf.Sum"(%x, %zero) : (!row, tensor<i32>) -> !any
  return %sum : !any
}
func.func private @same(%x: !row) -> !row {
  return %x : !row
}
