"""Has TensorFlow write the models in this folder. Run it here."""

import pathlib
import shutil
import tempfile

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1


def training_checkpoint():
    """Two shards, with partitioned, renamed, text and unsaved variables, and a mutable table."""
    with tf.Graph().as_default():
        with tf.device("/cpu:0"):
            rows = v1.get_variable(
                "rows",
                initializer=tf.constant(np.arange(400, dtype="f").reshape(200, 2)),
                partitioner=v1.fixed_size_partitioner(3),
                use_resource=False,
            )
            words = v1.Variable(["", "two words"], name="words", use_resource=False)
            table = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1, name="seen")
        with tf.device("/cpu:1"):
            scale = v1.Variable([0.5, 2.0], name="scale", use_resource=True)
            flags = v1.Variable([True, False], name="flags", use_resource=False)
        v1.Variable(1, name="unsaved", use_resource=False)
        ids = v1.placeholder(tf.int32, [None], name="ids")
        tf.multiply(tf.gather(tf.convert_to_tensor(rows), ids), scale, name="y")
        tf.identity(table.lookup(tf.constant(["a", "z"])), name="counts")
        saved = {"rows": rows, "words": words, "old/gain": scale, "flags": flags}
        saved["seen"] = v1.get_collection(v1.GraphKeys.SAVEABLE_OBJECTS)[0]
        fill = table.insert(tf.constant(["a"]), tf.constant([7], tf.int64))
        saver = v1.train.Saver(saved, sharded=True, save_relative_paths=True)
        with v1.Session(config=v1.ConfigProto(device_count={"CPU": 2})) as session:
            session.run([v1.global_variables_initializer(), fill])
            saver.save(session, "training/model", global_step=3)


def stateful_models():
    """The same writes in a branch and a loop, as Switch and Merge and as If and While."""
    for name, control_flow in (
        ("v1", v1.disable_control_flow_v2),
        ("v2", v1.enable_control_flow_v2),
    ):
        control_flow()
        with tf.Graph().as_default():
            x = v1.placeholder(tf.float32, [2], name="x")
            gain = v1.Variable([2.0, 3.0], name="gain", use_resource=True)
            total = v1.Variable([1.0, 1.0], name="total", use_resource=name == "v2")
            steps = v1.Variable([0, 0], name="steps", use_resource=True)

            def step(i, value):
                with tf.control_dependencies([v1.scatter_add(steps, [1], 1)]):
                    return i + 1, value * tf.gather(gain, i)

            added = tf.cond(x[0] > 0, lambda: v1.assign_add(total, x) + 0, lambda: x * gain)
            looped = tf.while_loop(lambda i, _: i < 2, step, [0, added])[1]
            with tf.control_dependencies([looped]):
                tf.add(looped, total.read_value(), name="y")
            with v1.Session() as session:
                session.run(v1.global_variables_initializer())
                v1.train.Saver().save(session, f"stateful/{name}", write_state=False)


class Tagger(tf.Module):
    def __init__(self, vocabulary):
        lines = tf.lookup.TextFileInitializer(
            vocabulary,
            tf.string,
            tf.lookup.TextFileIndex.WHOLE_LINE,
            tf.int64,
            tf.lookup.TextFileIndex.LINE_NUMBER,
        )
        self.table = tf.lookup.StaticHashTable(lines, 0)
        self.layers = [tf.Variable([10.0, 20.0, 30.0], name="w"), tf.Variable(0.25, name="w")]

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string, "words")])
    def __call__(self, words):
        return tf.gather(self.layers[0], self.table.lookup(words)) + self.layers[1]


def object_models():
    """A SavedModel with an asset and two variables of one name, and a checkpoint with no graph."""
    vocabulary = pathlib.Path(tempfile.gettempdir()) / "vocabulary.txt"
    vocabulary.write_text("none\nred\nblue\n")
    tagger = Tagger(str(vocabulary))
    tf.saved_model.save(tagger, "tagger", signatures=tagger.__call__)
    tf.train.Checkpoint(bias=tf.Variable([1, 2], dtype=tf.int16)).write("alone/weights")


def streaming_model():
    """It keeps a sum from call to call, with an op that TFLite lacks."""
    model = tf.Module()
    model.total = tf.Variable([0.0, 0.0])
    step = tf.function(
        lambda x: tf.nn.softsign(model.total.assign_add(x)),
        input_signature=[tf.TensorSpec([2], name="x")],
    )
    tf.saved_model.save(model, "streaming", signatures=step)
    pathlib.Path("streaming/assets").rmdir()


for folder in ("training", "tagger", "alone", "stateful", "streaming"):
    shutil.rmtree(folder, ignore_errors=True)
tf.config.set_logical_device_configuration(
    tf.config.list_physical_devices("CPU")[0], [tf.config.LogicalDeviceConfiguration()] * 2
)
pathlib.Path("training").mkdir()
pathlib.Path("stateful").mkdir()
training_checkpoint()
stateful_models()
object_models()
streaming_model()
