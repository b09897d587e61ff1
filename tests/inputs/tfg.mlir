tfg.graph #tf_type.version<producer = 7, min_consumer = 0> {
  %Neg, %ctl = Neg(%Placeholder) [%ctl_0] name("minus") {T = f32} : (tensor<f32>) -> (tensor<f32>)
  %Placeholder, %ctl_0 = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
}
tfg.func @square(%side: tensor<f32> {tfg.name = "side"})
     -> (tensor<f32> {tfg.name = "area"})
 attributes {is_stateful} {
  %Square, %ctl = Square(%side) [%side.ctl] name("times") {T = f32} : (tensor<f32>) -> (tensor<f32>)
  return(%Square) [%ctl {tfg.name = "done"}] : tensor<f32>
}
