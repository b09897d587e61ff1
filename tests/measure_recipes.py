"""Measures each built-in recipe against TensorFlow's own op, in TensorFlow and in TFLite.

    python tests/measure_recipes.py build/islet [REGEX]

A line gives the largest error, as a share of what the recipe states, and the inputs that have it.
A recipe that states none may be off by 1e-6 of the value. Where TensorFlow's own f32 kernel is the
poorer one, its f64 kernel counts. The Python must have TensorFlow.
"""

import pathlib
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1
ROUNDING = 1e-6
COUNT = 3 << 17
DTYPES = {"float": "float32", "int": "int32", "short": "int16", "complex": "complex64"}
DTYPES |= {"ubyte": "uint8", "ushort": "uint16", "uint": "uint32"}
ALONG_AXIS = "AdjustContrastv2 Cross L2Loss LogSoftmax".split()
ALONG_AXIS += ["SoftmaxCrossEntropyWithLogits"]
# TensorFlow's own kernels lose a small result of these, so only the absolute error tells.
CANCELLING = ALONG_AXIS + ["Elu", "Selu", "Erfinv"]
CORNERS = [sign * x for x in (0.0, 1e-30, 0.5, 1, 2.5, 3e38, np.inf) for sign in (1, -1)] + [np.nan]


@dataclass
class Recipe:
    name: str
    kind: str
    dtypes: list[str]
    relative: float
    absolute: float


def stated(field: str, heading: str) -> float:
    found = re.search(field + r"_error = ([\d.e-]+)", heading)
    return float(found[1]) if found else 0


def read_recipes() -> list[Recipe]:
    text = "".join(path.read_text() for path in pathlib.Path("rewrite/recipes").glob("*.mlir"))
    headings = re.findall(r'@(\w+)\((.*?)\).*\n *replaces = "(\w+)"(.*)', text)
    return [
        Recipe(
            name,
            kind,
            [DTYPES[alias] for alias in re.findall(r"!(\w+)", arguments)],
            stated("relative", rest),
            stated("absolute", rest),
        )
        for name, arguments, kind, rest in headings
    ]


def floats(random: Any, index: int) -> Any:
    """Every exponent, the usual range, both sides of 1, and each pair of corners."""
    part = COUNT // 6
    signs = random.choice([-1, 1], part)
    parts = [
        np.repeat(CORNERS, len(CORNERS)) if index == 0 else np.tile(CORNERS, len(CORNERS)),
        random.integers(1 << 23, 255 << 23, part, np.uint32).view(np.float32) * signs,
        random.uniform(-1, 1, part),
        random.uniform(-12, 12, part),
        random.uniform(-110, 110, part),
        (1 + 10 ** random.uniform(-7.5, 0, part) * random.choice([-1, 1], part)) * signs,
        10 ** random.uniform(-6, 6, part) * signs,
    ]
    return np.concatenate(parts)[:COUNT].astype(np.float32)


def integers(random: Any, dtype: str, index: int, divides: bool) -> Any:
    limits = np.iinfo(dtype)
    values = random.integers(limits.min, limits.max, COUNT, dtype, endpoint=True)
    values >>= random.integers(0, limits.bits, COUNT, dtype)
    corners = np.array([limits.min, limits.max, 0, 1, 2, -1, -2]).astype(dtype)
    values[:49] = np.repeat(corners, 7) if index == 0 else np.tile(corners, 7)
    return np.where(np.isin(values, [0, -1]), 3, values) if divides and index else values


def sample(recipe: Recipe, index: int) -> Any:
    random, dtype = np.random.default_rng(index), recipe.dtypes[index]
    if recipe.kind in ALONG_AXIS:
        shape = (64, 3) if recipe.kind.startswith("Softmax") else (8, 8, 3)
        is_scalar = index and recipe.kind == "AdjustContrastv2"
        return np.array(random.integers(0, 17, () if is_scalar else shape) / 16, dtype)
    if dtype == "complex64":
        return random.uniform(-50, 50, 2 * COUNT).astype(np.float32).view(dtype)
    if dtype == "float32":
        return floats(random, index)
    return integers(random, dtype, index, recipe.kind in ("Mod", "TruncateDiv")).astype(dtype)


def graph_for(recipe: Recipe, feeds: dict[str, Any]) -> tuple[Any, list[str]]:
    with tf.Graph().as_default() as graph:
        inputs = [v1.placeholder(x.dtype, x.shape, name) for name, x in feeds.items()]
        make = getattr(tf.raw_ops, recipe.kind)
        names = [argument.name for argument in graph.op_def_for_type(recipe.kind).input_arg]
        results = tf.nest.flatten(make(**dict(zip(names, inputs)), name="op"))
        outputs = [tf.identity(result).op.name for result in results]
    return graph.as_graph_def(), outputs


def run_tensorflow(graph: Any, feeds: dict[str, Any], outputs: list[str]) -> Any:
    with tf.Graph().as_default(), v1.Session() as session:
        tf.import_graph_def(graph, name="")
        return session.run([y + ":0" for y in outputs], {x + ":0": v for x, v in feeds.items()})


def run_tflite(path: str, feeds: dict[str, Any], outputs: list[str]) -> Any:
    graph = v1.GraphDef.FromString(pathlib.Path(path).read_bytes())
    inputs = [node.name for node in graph.node if node.name in feeds]
    model = v1.lite.TFLiteConverter.from_frozen_graph(path, inputs, outputs).convert()
    interpreter = tf.lite.Interpreter(model_content=model)
    interpreter.allocate_tensors()
    for slot in interpreter.get_input_details():
        interpreter.set_tensor(slot["index"], feeds[slot["name"]])
    interpreter.invoke()
    return [interpreter.get_tensor(slot["index"]) for slot in interpreter.get_output_details()]


def flat(results: Any) -> Any:
    return np.concatenate([y.ravel() for y in results]).astype(np.complex128)


def share_of_error(recipe: Recipe, got: Any, reference: Any) -> Any:
    wanted = flat(reference)
    relative = (recipe.relative or ROUNDING) if reference[0].dtype.kind in "fc" else 0
    absolute = recipe.absolute or (ROUNDING if recipe.kind in CANCELLING else 2.0**-124)
    share = np.nan_to_num(abs(got - wanted) / (relative * abs(wanted) + absolute), nan=np.inf)
    return np.where((got == wanted) | (np.isnan(got) & np.isnan(wanted)), 0, share)


def references_for(recipe: Recipe, feeds: dict[str, Any]) -> list[Any]:
    choices = [feeds]
    if recipe.dtypes[0] == "float32" and recipe.kind not in ALONG_AXIS:
        choices.append({name: x.astype(np.float64) for name, x in feeds.items()})
    graphs = [graph_for(recipe, choice) for choice in choices]
    return [run_tensorflow(graph, x, outputs) for (graph, outputs), x in zip(graphs, choices)]


def verdict(recipe: Recipe, feeds: dict[str, Any], results: Any, references: list[Any]) -> str:
    got, wanted = flat(results), flat(references[0])
    share = np.min([share_of_error(recipe, got, reference) for reference in references], axis=0)
    worst = int(share.argmax())
    if share[worst] <= 1:
        return f"{share[worst]:.2f}"
    inputs = ", ".join(str(x.flat[worst % x.size]) for x in feeds.values())
    return (
        f"{share[worst]:.3g} ({(share > 1).sum()} beyond; "
        f"{got[worst].real:.9g} for {wanted[worst].real:.9g} at {inputs})"
    )


def measure(islet: str, recipe: Recipe, folder: str) -> str:
    feeds = {f"x{i}": sample(recipe, i) for i in range(len(recipe.dtypes))}
    graph, outputs = graph_for(recipe, feeds)
    old, new, lite = (f"{folder}/{name}.pb" for name in ("old", "new", "lite"))
    pathlib.Path(old).write_bytes(graph.SerializeToString())
    commands = f"outputs {' '.join(outputs)}; replace {recipe.name}; save {new}; adapt tflite"
    subprocess.run([islet, "-c", f"{commands}; save {lite}", old], capture_output=True)
    wanted = references_for(recipe, feeds)
    graph = v1.GraphDef.FromString(pathlib.Path(new).read_bytes())
    line = "TensorFlow " + verdict(recipe, feeds, run_tensorflow(graph, feeds, outputs), wanted)
    try:
        return f"{line}  TFLite {verdict(recipe, feeds, run_tflite(lite, feeds, outputs), wanted)}"
    except Exception as error:
        return f"{line}  TFLite refuses: {str(error).strip()[:100]!r}"


def main() -> None:
    np.seterr(all="ignore")
    for recipe in read_recipes():
        if re.search(sys.argv[2] if len(sys.argv) > 2 else "", recipe.name):
            with tempfile.TemporaryDirectory() as folder:
                print(f"{recipe.name:22} {measure(sys.argv[1], recipe, folder)}", flush=True)


if __name__ == "__main__":
    main()
