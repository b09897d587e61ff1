"""Writes tests/inputs/kernels/FAMILY.pb from FAMILY.py, with the values that TensorFlow computes.

Usage: python tests/kernels/make_cases.py FAMILY...

Each case is a scope. Its node `run` waits for `got_0`, `got_1`... and for the constants `want_0`,
`want_1`... that they must equal. A case that must fail has `fail` in place of `run`.
"""

import os
import pathlib
import runpy
import sys

# Some processors get oneDNN's kernels by default, which pad a few convolutions differently.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
sys.dont_write_bytecode = True
import cases  # noqa: E402
import tensorflow.compat.v1 as tf  # noqa: E402

HERE = pathlib.Path(__file__).parent


def add_answer(session, scope, outputs, must_fail):
    try:
        values = session.run(outputs)
    except tf.errors.OpError as error:
        if not must_fail:
            sys.exit(f"{scope} fails in TensorFlow: {error.message[:600]}")
        tf.group(outputs, name="fail")
        return
    if must_fail:
        sys.exit(f"{scope} does not fail in TensorFlow")
    wanted = [tf.constant(v, outputs[i].dtype, name=f"want_{i}") for i, v in enumerate(values)]
    tf.group(outputs + wanted, name="run")


def plain_session():
    """One that runs the ops as they are written."""
    config = tf.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
    return tf.Session(config=config)


def write_family(family):
    cases.stated.clear()
    with tf.Graph().as_default() as graph:
        runpy.run_path(str(HERE / f"{family}.py"))
        with plain_session() as session:
            for scope, outputs, must_fail in cases.stated:
                with tf.name_scope(scope):
                    add_answer(session, scope, outputs, must_fail)
    data = graph.as_graph_def().SerializeToString(deterministic=True)
    (HERE.parent / "inputs" / "kernels" / f"{family}.pb").write_bytes(data)
    print(f"{family}: {len(cases.stated)} cases, {len(data)} bytes")


for argument in sys.argv[1:]:
    write_family(argument)
