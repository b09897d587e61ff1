"""What `convert tflite` and `convert xla` run. islet embeds this file; see docs/converting.md."""

import os
import sys
from typing import Any, List, NoReturn

CANNOT_TRY = 3
MODEL = os.environ["ISLET_MODEL"]
FOLDER = os.environ["ISLET_FOLDER"]


def give_up(reason: str) -> NoReturn:
    print(reason, flush=True)
    os._exit(CANNOT_TRY)


os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
try:
    import tensorflow as tf
except ImportError as error:
    give_up(f"{sys.executable} has no TensorFlow ({error}); set ISLET_PYTHON to a Python that has")


def declared(variable: str) -> List[str]:
    return [name.strip() for name in os.environ[variable].split(",") if name.strip()]


def make_converter() -> Any:
    if os.path.isdir(MODEL):
        return tf.lite.TFLiteConverter.from_saved_model(MODEL)
    graph = tf.compat.v1.GraphDef()
    with open(MODEL, "rb") as file:
        graph.ParseFromString(file.read())
    inputs = declared("ISLET_INPUTS") or [n.name for n in graph.node if n.op == "Placeholder"]
    outputs = declared("ISLET_OUTPUTS")
    return tf.compat.v1.lite.TFLiteConverter.from_frozen_graph(MODEL, inputs, outputs)


make_converter().convert()
