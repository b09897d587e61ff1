// lesson: Debugging: an unfed flag
// setup: feed x=[3,-1] is_training=false; start
// keep: out
//
// step: Converting this model to TFLite, with x as its input, fails: loc(fused["Placeholder:",
//   "is_training"]): 'tf.Placeholder' op is neither a custom op nor a flex op. The log advises TF
//   Select ops, but the clue is the name in loc. The cursor is on that node.
// focus: is_training choose
// ask: Which kind of op reads is_training?
// answer: Switch | a Switch | tf_executor.Switch
// because: It is a second input, which the converter was not told of. It only picks a branch.
// hint: Follow the edge down from is_training, with j.
//
// step: In training, this cond multiplies x by noise. A deployed model should not. Run without the
//   flag, it fails with "You must feed a value for placeholder tensor 'is_training'". Here the flag
//   is fed false. Answer with }, then press x.
// focus: noise choose
// ask: Will noise be live or dead?
// answer: state of noise
// because: The whole training branch is dead, so a deployed model can do without it.
// hint: Which output of choose does its input come from?
// until: done
// show: continue
//
// step: A feed is not part of the graph. Make is_training a constant, with the value that a
//   deployed model needs: :bind NODE=VALUE. That is enough for the converter. Then type :fold to
//   erase the dead branch and the Switch, and :prune to drop what nothing reads.
// focus: is_training
// hint: With true, the model converts too, but adds noise to every result.
// hint: Type :bind is_training=false and then :fold and :prune. To start again, type :undo all
// show: bind is_training=false; fold; prune
// goal: no op=Placeholder
// goal: no op=Switch
// goal: no op=RandomUniform
// goal: no name=is_training
// goal: x=[3,-1] -> out=[3,0]
// goal: x=[-2,5] -> out=[0,5]

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> attributes {tf.entry_function = {inputs = "x", outputs = "out"}} {
  %result = tf_executor.graph {
    %is_training, %is_training_done = tf_executor.island wraps "tf.Placeholder"() {shape = #tf_type.shape<>} : () -> tensor<i1> loc("is_training")
    %choose_false, %choose_true, %choose_done = tf_executor.Switch %x, %is_training : tensor<2xf32> loc("choose")
    %size, %size_done = tf_executor.island wraps "tf.Shape"(%choose_true) : (tensor<2xf32>) -> tensor<1xi32> loc("size")
    %noise, %noise_done = tf_executor.island wraps "tf.RandomUniform"(%size) : (tensor<1xi32>) -> tensor<2xf32> loc("noise")
    %noisy, %noisy_done = tf_executor.island wraps "tf.Mul"(%choose_true, %noise) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> loc("noisy")
    %hidden, %hidden_index, %hidden_done = tf_executor.Merge %choose_false, %noisy : tensor<2xf32> loc("hidden")
    %out, %out_done = tf_executor.island wraps "tf.Relu"(%hidden) : (tensor<2xf32>) -> tensor<2xf32> loc("out")
    tf_executor.fetch %out : tensor<2xf32>
  }
  func.return %result : tensor<2xf32>
}
