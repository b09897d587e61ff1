"""What `convert tflite` and `convert xla` run. islet embeds this file.

It converts $ISLET_MODEL and runs the result. In $ISLET_FOLDER it reads fed.npz, if that is there,
and writes model.tflite, inputs.npz and outputs.npz. Arrays are named after the graph's tensors.
"""

import os
import sys
import zipfile
from typing import Any, Dict, Iterable, List, NamedTuple, NoReturn, Optional, Sequence

FAILED, CANNOT_TRY = 1, 3
MODEL, FOLDER = os.environ["ISLET_MODEL"], os.environ["ISLET_FOLDER"]
TAGS = set(os.environ["ISLET_TAGS"].replace(",", " ").split())
# For dimensions that are unknown and not fed, until one of them runs.
SIZES_TO_TRY = (2, 32, 1)

Arrays = Dict[str, Any]


def leave(status: int, message: str = "") -> NoReturn:
    """Skips TensorFlow's slow shutdown, so the message is also the last line of the log."""
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)
    os._exit(status)


os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
try:
    import tensorflow as tf
    import numpy as np
    from tensorflow.python.saved_model import loader_impl
except ImportError as error:
    print(error, flush=True)
    leave(CANNOT_TRY, f"{sys.executable} has no TensorFlow; set ISLET_PYTHON to a Python with it")


class Model(NamedTuple):
    graph: Any
    inputs: List[str]
    outputs: List[str]
    signature: Optional[str] = None
    input_keys: Sequence[str] = ()
    output_keys: Sequence[str] = ()


def tensor_name(name: str) -> str:
    return name if ":" in name else name + ":0"


def short_names(tensors: Iterable[str]) -> List[str]:
    return [name[:-2] if name.endswith(":0") else name for name in tensors]


def declared(variable: str) -> List[str]:
    return [tensor_name(name.strip()) for name in os.environ[variable].split(",") if name.strip()]


def needed_inputs(graph: Any, outputs: List[str]) -> List[str]:
    """The declared inputs, and any other placeholders that the outputs depend on."""
    inputs = declared("ISLET_INPUTS")
    nodes = {node.name: node for node in graph.node}
    seen = {name.split(":")[0] for name in inputs}
    pending = outputs[::-1]
    while pending:
        name = pending.pop().lstrip("^").split(":")[0]
        if name in nodes and name not in seen:
            seen.add(name)
            pending += nodes[name].input[::-1]
            if nodes[name].op in ("Placeholder", "PlaceholderV2"):
                inputs.append(tensor_name(name))
    return inputs


def model_of_signature(meta: Any, key: str) -> Model:
    inputs, outputs = meta.signature_def[key].inputs, meta.signature_def[key].outputs
    names = [[side[name].name for name in sorted(side)] for side in (inputs, outputs)]
    return Model(meta.graph_def, names[0], names[1], key, sorted(inputs), sorted(outputs))


def read_saved_model(outputs: List[str]) -> Model:
    metas = loader_impl.parse_saved_model(MODEL).meta_graphs
    meta = next((each for each in metas if set(each.meta_info_def.tags) == TAGS), metas[0])
    keys = sorted(meta.signature_def, key=lambda key: (key != "serving_default", key))
    for model in (model_of_signature(meta, key) for key in keys if not key.startswith("__")):
        has_inputs = set(declared("ISLET_INPUTS")) <= set(model.inputs)
        if has_inputs and model.outputs and set(outputs or model.outputs) == set(model.outputs):
            return model
    if not outputs:
        leave(CANNOT_TRY, "no signature fits, and no outputs are declared; use outputs NODE")
    return Model(meta.graph_def, needed_inputs(meta.graph_def, outputs), outputs)


def read_model() -> Model:
    outputs = declared("ISLET_OUTPUTS")
    if os.path.isdir(MODEL):
        return read_saved_model(outputs)
    with open(MODEL, "rb") as file:
        graph = tf.compat.v1.GraphDef.FromString(file.read())
    return Model(graph, needed_inputs(graph, outputs), outputs)


# Arrays.


def read_fed() -> Arrays:
    path = os.path.join(FOLDER, "fed.npz")
    return {tensor_name(k): v for k, v in np.load(path).items()} if os.path.exists(path) else {}


def write_arrays(name: str, arrays: Arrays) -> None:
    """np.savez would take a node called `file` for its own argument."""
    with zipfile.ZipFile(os.path.join(FOLDER, name), "w") as archive:
        for key, value in arrays.items():
            array = np.asarray(value)
            with archive.open(key + ".npy", "w", force_zip64=True) as member:
                np.save(member, array.astype(bytes) if array.dtype == object else array)


def random_array(random: Any, dtype: Any, shape: Iterable[Optional[int]], size: int) -> Any:
    sizes = [size if each is None or each < 0 else each for each in shape]
    if np.dtype(dtype).kind == "b" and not sizes:  # most often a switch for training
        return np.asarray(False)
    if np.dtype(dtype).kind in "iubSO":
        numbers = np.asarray(random.randint(0, 3, sizes))
        return numbers.astype(bytes if np.dtype(dtype).kind in "SO" else dtype)
    return np.asarray(random.uniform(-1, 1, sizes)).astype(dtype)


def run_and_record(model: Model, types: List[Any], run: Any) -> None:
    """`types` has a dtype and a shape for each input."""
    fed = read_fed()
    for size in SIZES_TO_TRY:
        random = np.random.RandomState(0)
        inputs = [
            fed[name] if name in fed else random_array(random, dtype, shape, size)
            for name, (dtype, shape) in zip(model.inputs, types)
        ]
        try:
            outputs = run(inputs)
            break
        except (RuntimeError, ValueError, tf.errors.OpError):
            unfed = [shape for name, (_, shape) in zip(model.inputs, types) if name not in fed]
            if size == SIZES_TO_TRY[-1] or not any(None in s or -1 in s for s in unfed):
                raise
    write_arrays("inputs.npz", dict(zip(model.inputs, inputs)))
    write_arrays("outputs.npz", dict(zip(model.outputs, outputs)))


# TFLite.


def tflite_converter(model: Model) -> Any:
    inputs, outputs = short_names(model.inputs), short_names(model.outputs)
    old = tf.compat.v1.lite.TFLiteConverter
    if model.signature:
        return tf.lite.TFLiteConverter.from_saved_model(MODEL, [model.signature], TAGS)
    if not os.path.isdir(MODEL):
        return old.from_frozen_graph(MODEL, inputs, outputs)
    with tf.compat.v1.Session(graph=tf.Graph()) as session:
        tf.compat.v1.saved_model.load(session, TAGS, MODEL)
        sides = (model.inputs, model.outputs)
        tensors = [[session.graph.get_tensor_by_name(name) for name in side] for side in sides]
        return old.from_session(session, *tensors)


def tflite_slots(model: Model, interpreter: Any) -> List[List[Any]]:
    """The details of the inputs and of the outputs, in the model's order."""
    if not model.signature:
        return [interpreter.get_input_details(), interpreter.get_output_details()]
    runner = interpreter.get_signature_runner(model.signature)
    inputs, outputs = runner.get_input_details(), runner.get_output_details()
    return [[inputs[key] for key in model.input_keys], [outputs[key] for key in model.output_keys]]


def convert_to_tflite(model: Model) -> None:
    flatbuffer = tflite_converter(model).convert()
    with open(os.path.join(FOLDER, "model.tflite"), "wb") as file:
        file.write(flatbuffer)
    input_slots, output_slots = tflite_slots(model, tf.lite.Interpreter(model_content=flatbuffer))

    def run(inputs: List[Any]) -> List[Any]:
        interpreter = tf.lite.Interpreter(model_content=flatbuffer)
        for slot, value in zip(input_slots, inputs):
            interpreter.resize_tensor_input(slot["index"], value.shape)
        interpreter.allocate_tensors()
        for slot, value in zip(input_slots, inputs):
            interpreter.set_tensor(slot["index"], value)
        interpreter.invoke()
        return [interpreter.get_tensor(slot["index"]) for slot in output_slots]

    run_and_record(model, [(s["dtype"], list(s["shape_signature"])) for s in input_slots], run)


# XLA.


def function_of_graph(model: Model) -> Any:
    if os.path.isdir(MODEL):
        leave(CANNOT_TRY, "these outputs are no signature's, so freeze the graph first")
    whole = tf.compat.v1.wrap_function(lambda: tf.import_graph_def(model.graph, name=""), [])
    return whole.prune(model.inputs, model.outputs)


def compile_with_xla(model: Model) -> None:
    # This owns the variables, so it has to outlive the calls.
    loaded: Any = tf.saved_model.load(MODEL, TAGS) if model.signature else None
    function = loaded.signatures[model.signature] if model.signature else function_of_graph(model)

    def call(*inputs: Any) -> Any:
        if not model.signature:
            return function(*inputs)
        outputs = function(**dict(zip(model.input_keys, inputs)))
        return [outputs[key] for key in model.output_keys]

    compiled = tf.function(call, jit_compile=True, autograph=False)
    specs = function.inputs
    if model.signature:
        specs = [function.structured_input_signature[1][key] for key in model.input_keys]
    types = [(s.dtype.as_numpy_dtype, s.shape.as_list() if s.shape.rank else []) for s in specs]
    run_and_record(model, types, lambda inputs: compiled(*map(tf.constant, inputs)))


def main() -> None:
    try:
        {"tflite": convert_to_tflite, "xla": compile_with_xla}[sys.argv[1]](read_model())
    except Exception as error:  # the frames of a traceback say nothing about the model
        leave(FAILED, f"{type(error).__name__}: {error}")
    leave(0)


main()
