"""Writes the graphs of test_tflite.c. The nodes that the converter refuses are called bad_*.

Usage: python tests/inputs/tflite/make.py

Each result is converted alone first, and the script fails unless the converter agrees with that.
"""

import pathlib

import tensorflow.compat.v1 as tf

raw = tf.raw_ops


def fed(*shape, dtype=tf.float32, name=None):
    return tf.placeholder(dtype, shape, name)


def limits():
    image = fed(1, 4, 4, 2)
    yield tf.sinh(image, "bad_kind")
    yield raw.Add(x=fed(2, dtype=tf.int8), y=fed(2, dtype=tf.int8), name="bad_dtype")
    yield tf.transpose(fed(*[2] * 7), name="bad_rank")
    yield tf.transpose(fed(*[2] * 6))
    yield tf.gather(image, [0], axis=fed(dtype=tf.int32), name="bad_axis")
    yield tf.gather(image, fed(2, dtype=tf.int32), axis=tf.rank(image) - 1)
    yield tf.nn.depth_to_space(fed(1, 4, 2, 2), 2, "bad_layout", "NCHW")
    yield raw.Roll(input=fed(2, None, name="text"), shift=1, axis=1, name="bad_size")


def rules():
    image, cube = fed(1, 4, 4, 2), fed(2, 2, 2, 2, 2)
    across = [1, 1, 1, 2]
    yield raw.MaxPool(input=image, ksize=across, strides=across, padding="VALID", name="bad_pool")
    yield tf.nn.max_pool(image, 2, 2, "SAME")
    yield tf.strided_slice(cube, [0], [0], [1], new_axis_mask=1, name="bad_slice")
    yield cube[1]
    yield raw.Einsum(inputs=[fed(2, 3), fed(3, 4)], equation="ab,bc->a", name="bad_einsum")
    yield tf.einsum("ab,bc->ca", fed(2, 3), fed(3, 4))
    yield tf.linalg.diag(fed(3), "bad_diagonal", k=1)
    yield tf.linalg.diag(fed(3))
    yield tf.quantization.fake_quant_with_min_max_args(image, num_bits=4, name="bad_bits")
    yield tf.atan2(fed(3), fed(2, 3), "bad_broadcast")


def rewritten():
    x, wide = fed(2, 3), fed(2, 3, dtype=tf.float64)
    yield 0.5 * x * (1 + tf.math.erf(x / 2**0.5))
    yield 0.5 * x * tf.math.erfc(-x * 0.5**0.5)
    yield 0.5 * x * (1 + tf.math.erf(x / 2, "bad_gelu"))
    yield tf.transpose(wide * 1, [0, 1])
    yield tf.multiply(wide, 2, "bad_product")
    yield x + tf.sinh(tf.cast(tf.shape(x)[0], tf.float32))
    yield tf.sinh(tf.cast(tf.shape(fed(None, 3))[0], tf.float32), "bad_dynamic")
    with tf.control_dependencies([raw.Assert(condition=tf.cosh(fed()) > 2, data=[x])]):
        checked = x + 1
    yield checked
    with tf.control_dependencies([raw.PrintV2(input="here", name="bad_print")]):
        printed = x + 2
    yield printed


def control_flow():
    x = fed(2)
    training = tf.placeholder_with_default(False, ())
    yield tf.cond(training, lambda: tf.sinh(x), lambda: x)
    yield tf.cond(fed(dtype=tf.bool), lambda: tf.sinh(x, "bad_branch"), lambda: x)
    yield tf.while_loop(
        lambda i, a, b: i < 3, lambda i, a, b: (i + 1, a + 1, tf.cosh(b)), [0, x, x]
    )[1]
    sides = raw.Switch(data=x, pred=fed(dtype=tf.bool))
    yield raw.Merge(inputs=[sides[0] + 1, sides[1] * 2], name="bad_index")[1]


def filled(item, element_shape, name=None):
    empty = raw.TensorListReserve(
        element_shape=element_shape, num_elements=3, element_dtype=item.dtype, name=name
    )

    def step(i, items):
        return i + 1, raw.TensorListSetItem(input_handle=items, index=i, item=item)

    full = tf.while_loop(lambda i, _: i < 3, step, [0, empty])[1]
    return raw.TensorListStack(
        input_handle=full, element_shape=element_shape, element_dtype=item.dtype, num_elements=3
    )


def state():
    yield filled(fed(2, 3), [2, 3])
    yield filled(fed(2, 3), -1)
    yield filled(fed(2, None, name="text"), [2, -1], "bad_list")
    yield filled(fed(2, 3), [-1, 3], "bad_declared")
    yield raw.VariableV2(shape=[2], dtype=tf.float32, name="bad_variable") + fed(2)


def converts(result):
    graph = tf.graph_util.extract_sub_graph(result.graph.as_graph_def(), [result.op.name])
    inputs = [op.outputs[0] for op in result.graph.get_operations() if op.type == "Placeholder"]
    names = {node.name for node in graph.node}
    try:
        tf.lite.TFLiteConverter(
            graph, [i for i in inputs if i.op.name in names], [result]
        ).convert()
    except Exception:
        return False
    return True


def write(family):
    with tf.Graph().as_default() as graph:
        for index, result in enumerate(family()):
            output = tf.identity(result, f"out_{index}")
            written = graph.as_graph_def()
            used = tf.graph_util.extract_sub_graph(written, [output.op.name])
            names = {node.name for node in used.node}
            functions = {a.func.name for node in used.node for a in node.attr.values()}
            for function in written.library.function:
                if function.signature.name in functions:
                    names |= {node.name for node in function.node_def}
            assert converts(output) != any("bad_" in name for name in names), output.name
    path = pathlib.Path(__file__).with_name(f"{family.__name__}.pb")
    path.write_bytes(graph.as_graph_def().SerializeToString(deterministic=True))


for family in (limits, rules, rewritten, control_flow, state):
    write(family)
