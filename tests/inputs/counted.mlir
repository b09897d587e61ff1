// Loops whose trip counts are known, bounded and unknown.
func.func @main(%x: tensor<4xf32>, %n: tensor<i32>) -> tensor<4xf32> {
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32> loc("two")
  %nine = "tf.Const"() {value = dense<9> : tensor<i32>} : () -> tensor<i32> loc("nine")
  %a:3 = "tf.While"(%two, %nine, %x) {cond = @below, body = @step, is_stateless = true} : (tensor<i32>, tensor<i32>, tensor<4xf32>) -> (tensor<i32>, tensor<i32>, tensor<4xf32>) loc("known")
  %b:3 = "tf.While"(%two, %n, %a#2) {cond = @below, body = @step, is_stateless = true} : (tensor<i32>, tensor<i32>, tensor<4xf32>) -> (tensor<i32>, tensor<i32>, tensor<4xf32>) loc("open")
  %c:3 = "tf.While"(%two, %n, %b#2) {cond = @below_both, body = @step, is_stateless = true} : (tensor<i32>, tensor<i32>, tensor<4xf32>) -> (tensor<i32>, tensor<i32>, tensor<4xf32>) loc("bounded")
  %d:3 = "tf.While"(%nine, %two, %c#2) {cond = @below, body = @step, is_stateless = true} : (tensor<i32>, tensor<i32>, tensor<4xf32>) -> (tensor<i32>, tensor<i32>, tensor<4xf32>) loc("never")
  %e:3 = "tf.While"(%two, %nine, %d#2) {cond = @below, body = @chase, is_stateless = true} : (tensor<i32>, tensor<i32>, tensor<4xf32>) -> (tensor<i32>, tensor<i32>, tensor<4xf32>) loc("moving")
  return %e#2 : tensor<4xf32>
}
func.func private @below(%i: tensor<i32>, %limit: tensor<i32>, %x: tensor<4xf32>) -> tensor<i1> {
  %less = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %less : tensor<i1>
}
func.func private @below_both(%i: tensor<i32>, %limit: tensor<i32>, %x: tensor<4xf32>) -> tensor<i1> {
  %most = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %less = "tf.Less"(%i, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %within = "tf.GreaterEqual"(%most, %i) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %both = "tf.LogicalAnd"(%less, %within) : (tensor<i1>, tensor<i1>) -> tensor<i1>
  return %both : tensor<i1>
}
func.func private @step(%i: tensor<i32>, %limit: tensor<i32>, %x: tensor<4xf32>) -> (tensor<i32>, tensor<i32>, tensor<4xf32>) {
  %three = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%three, %i) : (tensor<i32>, tensor<i32>) -> tensor<i32> loc("next")
  %y = "tf.LeakyRelu"(%x) {alpha = 0.2 : f32} : (tensor<4xf32>) -> tensor<4xf32> loc("usual")
  %z = "tf.LeakyRelu"(%y) {alpha = 0.25 : f32} : (tensor<4xf32>) -> tensor<4xf32> loc("steep")
  return %next, %limit, %z : tensor<i32>, tensor<i32>, tensor<4xf32>
}
func.func private @chase(%i: tensor<i32>, %limit: tensor<i32>, %x: tensor<4xf32>) -> (tensor<i32>, tensor<i32>, tensor<4xf32>) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %next = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %nearer = "tf.Sub"(%limit, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %next, %nearer, %x : tensor<i32>, tensor<i32>, tensor<4xf32>
}
